package ui

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/internal/legacy"
)

// cause is a report.Cause with only a few of its places.
type cause struct {
	report.Cause
	Places few[place]
}

type place struct {
	Member string
	// Trigger has no Text if there is none, and InTheWay unless the cause is a conflict.
	Trigger, InTheWay link
}

// objectInTheWay finds that in the message of a conflict.
var objectInTheWay = regexp.MustCompile(`^(\S+ \S+) exists and `)

// causesOf leaves out the problems that a member's card or a hold's tells of.
func (s *Server) causesOf(all report.Status, p report.PolicyStatus, places int) (causes []cause) {
	problems, _ := all.Problems(p)
	problems = slices.DeleteFunc(problems, func(p v1.Problem) bool {
		return p.Reason == v1.ReasonMemberNotReady || p.Reason == v1.ReasonDeletionsHeld
	})
	for _, grouped := range report.Group(problems) {
		shown := first(places, grouped.Problems)
		c := cause{grouped, few[place]{More: shown.More}}
		for _, problem := range shown.Items {
			at := place{Member: problem.Member, Trigger: link{problem.Trigger, s.triggerLink(problem.Member, p.Name, problem.Trigger)}}
			if found := objectInTheWay.FindStringSubmatch(problem.Message); found != nil && problem.Reason == v1.ReasonConflict {
				at.InTheWay = link{found[1], s.objectLink(problem.Member, found[1])}
			}
			c.Places.Items = append(c.Places.Items, at)
		}
		causes = append(causes, c)
	}
	return causes
}

// conflictSteps has an exception for the first conflict among some causes, if there is one.
func (s *Server) conflictSteps(reading *Reading, p *v1.GeneratingPolicy, causes []cause) []step {
	at := slices.IndexFunc(causes, func(c cause) bool { return c.Reason == v1.ReasonConflict })
	if at < 0 || p.GroupVersionKind().Group == legacy.Group {
		return nil
	}
	problem := causes[at].Problems[0]
	condition := fmt.Sprintf("cluster.name == %q", problem.Member)
	if trigger, isObject := addressOf(problem.Trigger); isObject {
		condition += fmt.Sprintf(" && object.metadata.name == %q", trigger.Name)
		if namespace := cmp.Or(trigger.Namespace, p.Namespace); namespace != "" {
			condition += fmt.Sprintf(" && request.namespace == %q", namespace)
		}
	}
	exception := struct {
		metav1.TypeMeta
		Metadata metav1.ObjectMeta      `json:"metadata"`
		Spec     v1.PolicyExceptionSpec `json:"spec"`
	}{
		metav1.TypeMeta{APIVersion: v1.GroupVersion.String(), Kind: v1.KindPolicyException},
		metav1.ObjectMeta{Namespace: exceptionNamespace(reading), Name: digest.Suffixed(p.Name, 63, condition)},
		v1.PolicyExceptionSpec{
			PolicyRefs:      []v1.ExceptedPolicy{{Kind: p.Kind, Name: p.Name}},
			MatchConditions: []admissionv1.MatchCondition{{Name: "conflict", Expression: condition}},
		},
	}
	text, _ := yaml.Marshal(exception) // API types always encode.
	return []step{{
		Says:    fmt.Sprintf("To leave the objects of %s in %s to their owner:", cmp.Or(problem.Trigger, "the policy"), problem.Member),
		Command: s.command("kubectl", "apply", "-f", "-") + " <<'EOF'\n" + string(text) + "EOF", Effect: changes,
	}}
}

// exceptionNamespace returns one in which exceptions are known to count, or else the default.
func exceptionNamespace(reading *Reading) string {
	for _, e := range exceptionsOf(reading) {
		if namespace, _, _ := strings.Cut(e.Name, "/"); e.Ready {
			return namespace
		}
	}
	return cmp.Or(reading.HubNamespace(), app.DefaultNamespace)
}
