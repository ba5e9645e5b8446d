package ui

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/legacy"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
)

type exceptionRow struct {
	Group, Name string
	report.State
	Badge badge
	// Expiry is zero for one that never ends.
	Expiry time.Time
	Spec   v1.PolicyExceptionSpec
	// Policies are the names that it gives, as commands take them. Selector picks its members.
	Policies []string
	Selector string
}

// exceptionsOf puts the broken ones first, then those that end soonest, and the expired ones last.
func exceptionsOf(reading *Reading) (rows []exceptionRow) {
	for i := range reading.Exceptions {
		rows = append(rows, exceptionOf(reading, &reading.Exceptions[i]))
	}
	never := time.Now().AddDate(1000, 0, 0)
	slices.SortFunc(rows, func(a, b exceptionRow) int {
		return cmp.Or(cmp.Compare(a.Badge.Tone, b.Badge.Tone), // Bad, busy, good and idle are in the alphabet's order.
			cmp.Or(a.Expiry, never).Compare(cmp.Or(b.Expiry, never)), cmp.Compare(a.Name, b.Name))
	})
	return rows
}

func exceptionOf(reading *Reading, stored *unstructured.Unstructured) exceptionRow {
	e, _ := optional.DecodeReadable[v1.PolicyException](stored) // Its status says what cannot be read.
	ready := status.Current(e.Status.Conditions, e, v1.ConditionReady)
	row := exceptionRow{
		Group: stored.GroupVersionKind().Group, Name: client.ObjectKeyFromObject(e).String(), Spec: e.Spec,
		State: report.State{Ready: ready.Status == metav1.ConditionTrue, Reason: ready.Reason, Message: ready.Message, Since: ready.LastTransitionTime.Time},
	}
	switch {
	case row.Ready && len(e.Spec.Downstreams)+len(e.Spec.Images)+len(e.Spec.AllowedValues) > 0:
		row.Badge = badge{"good", "In force, in part"}
	case row.Ready:
		row.Badge = badge{"good", "In force"}
	case row.Reason == "":
		row.Badge = badge{"busy", v1.ReasonProgressing}
	case row.Reason == v1.ReasonExpired:
		row.Badge = badge{"idle", row.Reason}
	default:
		row.Badge = badge{"bad", row.Reason}
	}
	if selector, err := e.Spec.ClusterSelector.Selector(); err == nil {
		row.Selector = selector.String()
	}
	if e.Spec.ExpiresAt != nil {
		row.Expiry = e.Spec.ExpiresAt.Time
	}
	for _, named := range e.Spec.PolicyRefs {
		row.Policies = append(row.Policies, reading.namesOf(named)...)
	}
	if row.Group == legacy.Group {
		row.Selector = stored.GetAnnotations()[v1.AnnotationClusterSelector]
		entries, _, _ := unstructured.NestedSlice(stored.Object, "spec", "exceptions")
		for _, entry := range entries {
			fields, _ := entry.(map[string]any)
			name, _ := fields["policyName"].(string)
			row.Policies = append(row.Policies, name)
		}
	}
	return row
}

// namesOf returns the policies that an exception names or, if there are none, the name as it is given.
func (r *Reading) namesOf(named v1.ExceptedPolicy) (names []string) {
	for i := range r.Policies {
		if p := &r.Policies[i]; p.Kind == named.Kind && p.Name == named.Name {
			names = append(names, r.referTo(p))
		}
	}
	if len(names) == 0 {
		return []string{named.Name}
	}
	return names
}

func (s *Server) exceptions(_ *http.Request, p *page) (any, error) {
	p.Title = "Exceptions"
	return exceptionsOf(p.Reading), nil
}
