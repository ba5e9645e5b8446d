package policy

import (
	"fmt"

	"k8s.io/apimachinery/pkg/labels"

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
