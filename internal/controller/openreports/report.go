package openreports

import (
	"cmp"
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/internal/telemetry/notice"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

const (
	// These keep a report well within what etcd stores.
	resultsShown, longestMessage = 500, 300

	digestAnnotation = v1.Group + "/digest"
)

// verdicts are in the order in which results are kept.
var verdicts = []string{"fail", "error", "warn", "skip", "pass"}

// severities has one for each verdict, since Policy Reporter sends a result that has none to no target with a least severity.
var severities = map[string]string{"fail": "high", "error": "high", "warn": "low", "skip": "info", "pass": "info"}

// report is a Report or a ClusterReport.
type report struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Source string `json:"source"`
	// Summary counts all results, those that are left out too.
	Summary map[string]int64 `json:"summary"`
	Results []result         `json:"results,omitempty"`
}

type result struct {
	Source     string                   `json:"source"`
	Policy     string                   `json:"policy"`
	Result     string                   `json:"result"`
	Severity   string                   `json:"severity"`
	Message    string                   `json:"message"`
	Timestamp  timestamp                `json:"timestamp"`
	Resources  []corev1.ObjectReference `json:"resources"`
	Properties map[string]string        `json:"properties"`
}

type timestamp struct {
	Seconds int64 `json:"seconds"`
	Nanos   int64 `json:"nanos"`
}

// placement is a policy in one member.
type placement struct {
	*v1.PolicyAssignment
	member *v1.MemberCluster
}

// verdict passes only a member that enforces the policy as it is written, or is observed to comply with it. One that is on its way there is
// skipped, since Policy Reporter notifies of every warning.
func (at placement) verdict(p *v1.GeneratingPolicy) (string, metav1.Condition) {
	if health := status.Health(at.member); health.Reason == v1.ReasonConnecting {
		return "skip", health
	} else if health.Status != metav1.ConditionTrue {
		return "error", health
	}
	ready := status.Current(at.Status.Conditions, at.PolicyAssignment, v1.ConditionReady)
	observes := at.Status.Mode == v1.ModeObserve && ready.Status == metav1.ConditionTrue
	if observes {
		ready.Message = at.Status.Observed.String()
	}
	switch {
	case observes && at.Status.Observed.Deviates():
		ready.Reason = v1.ReasonNotCompliant
		return "fail", ready
	case observes && at.Status.Observed.Undecided > 0:
		ready.Reason = v1.ReasonUndecided
		return "warn", ready
	case slices.Contains([]string{"", v1.ReasonProgressing, v1.ReasonSkipped, v1.ReasonSuspended, v1.ReasonRemoved}, ready.Reason):
		return "skip", ready
	case ready.Status != metav1.ConditionTrue:
		return "fail", ready
	case at.Spec.Revision != p.Status.Revision || at.Spec.Sources != p.Status.Sources || p.Status.ObservedGeneration != p.Generation:
		ready.Reason, ready.Message = v1.ReasonProgressing, "the latest change has not reached it"
		return "skip", ready
	}
	return "pass", ready
}

func reportOn(p *v1.GeneratingPolicy, placements []placement) *report {
	reference := policy.ReferenceTo(p)
	r := &report{Source: v1.ManagedBy, Summary: map[string]int64{}}
	r.SetGroupVersionKind(groupVersion.WithKind("ClusterReport"))
	if p.Namespace != "" {
		r.Kind, r.Namespace = "Report", p.Namespace
	}
	r.Name = digest.Suffixed(v1.ManagedBy+"-"+p.Name, content.DNS1123SubdomainMaxLength, reference.String())
	r.Labels = map[string]string{v1.LabelManagedBy: v1.ManagedBy}
	r.OwnerReferences = []metav1.OwnerReference{{APIVersion: p.APIVersion, Kind: p.Kind, Name: p.Name, UID: p.UID}}
	add := func(verdict string, why metav1.Condition, about *corev1.ObjectReference) {
		properties := map[string]string{"reason": why.Reason, "resultID": digest.Stable(20, reference.String(), about.Kind, about.Name, verdict)}
		resource := *about
		if about.Namespace != p.Namespace { // A result about an object with no namespace would pass every tenant's filter.
			resource, properties["member"] = *notice.OnPolicy(reference, p.UID), about.Name
			why.Message = "member " + about.Name + ": " + why.Message
		}
		r.Results = append(r.Results, result{
			Source: v1.ManagedBy, Policy: words.PolicyName(reference), Result: verdict, Severity: severities[verdict], Message: words.Clip(why.Message, longestMessage),
			Timestamp: timestamp{Seconds: max(why.LastTransitionTime.Unix(), p.CreationTimestamp.Unix())}, Resources: []corev1.ObjectReference{resource},
			Properties: properties,
		})
		r.Summary[verdict]++
	}
	if accepted := status.Current(p.Status.Conditions, p, v1.ConditionAccepted); accepted.Reason == v1.ReasonInvalid {
		add("fail", accepted, notice.OnPolicy(reference, p.UID))
	}
	for _, at := range placements {
		verdict, why := at.verdict(p)
		add(verdict, why, notice.OnMember(at.member))
	}
	slices.SortFunc(r.Results, func(a, b result) int {
		return cmp.Or(slices.Index(verdicts, a.Result)-slices.Index(verdicts, b.Result),
			cmp.Compare(a.Resources[0].Name, b.Resources[0].Name), cmp.Compare(a.Properties["member"], b.Properties["member"]))
	})
	r.Results = r.Results[:min(len(r.Results), resultsShown)]
	encoded, _ := json.Marshal(r) // these types always encode
	r.Annotations = map[string]string{digestAnnotation: digest.Stable(20, string(encoded))}
	return r
}
