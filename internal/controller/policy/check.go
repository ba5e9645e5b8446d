package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide/rollout"
)

// Checked is a spec in which nothing is wrong.
type Checked struct {
	Revision *access.Revision
	Selector labels.Selector
	Strategy rollout.Strategy
}

// Check finds all that is wrong with a spec, beyond what its schema refuses. others are as for CheckReplaces.
func Check(policy *v1.GeneratingPolicy, others []*v1.GeneratingPolicy, compile func() (*access.Revision, error)) (*Checked, error) {
	selector, err := policy.Spec.ClusterSelector.Selector()
	if err != nil {
		return nil, fmt.Errorf("spec.clusterSelector: %w", err)
	}
	strategy, err := rollout.Parse(policy.Spec.Rollout)
	if err != nil {
		return nil, err
	}
	if err := CheckReplaces(policy, others); err != nil {
		return nil, err
	}
	compiled, err := compile()
	if err != nil {
		return nil, err
	}
	return &Checked{compiled, selector, strategy}, nil
}

// DroppedNames returns the policies, gone or going, that a policy has stood for until now and that its spec does not replace:
// those that its revision in force replaces, and those that its predecessors do. replacedInForce has the first of those.
// others may be of any kind and namespace.
func DroppedNames(policy *v1.GeneratingPolicy, replacedInForce []string, others []*v1.GeneratingPolicy) []string {
	former, kept := sets.New(replacedInForce...), sets.New(policy.Spec.Replaces...)
	for _, other := range others {
		if other.Kind != policy.Kind || other.Namespace != policy.Namespace {
			continue
		}
		if slices.Contains(policy.Spec.Replaces, other.Name) {
			former.Insert(other.Spec.Replaces...)
		}
		if !deleting(other) {
			kept.Insert(other.Name)
		}
	}
	return sets.List(former.Difference(kept))
}

// CheckReplaces refuses a policy that would come to replace itself. others may be of any kind and namespace.
func CheckReplaces(policy *v1.GeneratingPolicy, others []*v1.GeneratingPolicy) error {
	if slices.Contains(policy.Spec.Replaces, policy.Name) {
		return errors.New("spec.replaces: a policy cannot replace itself")
	}
	replaces := map[string][]string{}
	for _, other := range others {
		if other.Kind == policy.Kind && other.Namespace == policy.Namespace && other.Name != policy.Name && !deleting(other) {
			replaces[other.Name] = append(replaces[other.Name], other.Spec.Replaces...)
		}
	}
	replaces[policy.Name] = policy.Spec.Replaces
	seen := sets.New[string]()
	for chains := [][]string{{policy.Name}}; len(chains) > 0; chains = chains[1:] {
		chain := chains[0]
		for _, next := range replaces[chain[len(chain)-1]] {
			longer := append(slices.Clip(chain), next)
			if next == policy.Name {
				return fmt.Errorf("spec.replaces: policies would replace each other in a cycle (%s); keep replaces only on the newest", strings.Join(longer, ", "))
			}
			if !seen.Has(next) {
				seen.Insert(next)
				chains = append(chains, longer)
			}
		}
	}
	return nil
}
