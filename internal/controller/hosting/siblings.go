package hosting

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/convert"
	"github.com/fleetgen/fleetgen/internal/legacy"
)

// mostReplaced is the most names that the schema allows in replaces.
const mostReplaced = 16

// siblings is what a rule's policy takes from the other rules of its legacy policy.
type siblings struct {
	present []convert.Rule
	// departed are the policies whose rules are no longer in the legacy policy.
	departed  rules
	suspended bool
}

// replacedByNewRule names the policies of the rules that are leaving as a new one comes, since it may be one of them renamed.
func (s siblings) replacedByNewRule() (names []string) {
	for _, rule := range s.departed.names() {
		if hosted := s.departed[rule]; isOurs(hosted) && len(names) < mostReplaced {
			names = append(names, hosted.Name)
		}
	}
	return names
}

// stillReplaced returns what is to stay of the names that a rule's policy replaces. A rule that has come back is dropped,
// and so is any name that the hub cannot have put there.
func (s siblings) stillReplaced(rule legacy.Rule, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		reference := rule.Reference()
		reference.Name = name
		replaced, isRule := legacy.RuleOf(reference)
		isBack := slices.ContainsFunc(s.present, func(r convert.Rule) bool { return r.Rule == replaced })
		return !isRule || replaced.Policy != rule.Policy || isBack
	})
}

// isSuspended reports whether a legacy policy is suspended. It has no such field, so that is when the policies of all its
// rules are. While it has none, as when its only one is being made anew, its status tells how the last ones were.
func isSuspended(object *unstructured.Unstructured, existing rules) bool {
	var ours []*v1.GeneratingPolicy
	for _, hosted := range existing {
		if isOurs(hosted) {
			ours = append(ours, hosted)
		}
	}
	if len(ours) == 0 {
		suspended, _, _ := unstructured.NestedBool(object.Object, "status", "suspended")
		return suspended
	}
	// A rule that has left may wait for a long time, and does not speak for those that stay.
	if staying := slices.DeleteFunc(slices.Clone(ours), isDeleted); len(staying) > 0 {
		ours = staying
	}
	return !slices.ContainsFunc(ours, func(hosted *v1.GeneratingPolicy) bool { return !hosted.Spec.Suspend })
}

func isDeleted(hosted *v1.GeneratingPolicy) bool { return hosted.DeletionTimestamp != nil }
