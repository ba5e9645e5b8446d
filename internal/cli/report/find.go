package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/legacy"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// ErrNoPolicy is for a name that no policy has.
var ErrNoPolicy = errors.New("there is no policy")

// Named is what a policy's name stands for.
type Named struct {
	// Legacy is nil unless it is a legacy policy's. Policies are then those of its rules, and otherwise the one of that name.
	Legacy   *v1.GeneratingPolicy
	Policies []v1.GeneratingPolicy
}

// Find looks a policy up by NAME or NAMESPACE/NAME, and by GROUP: before that if several groups have one. A bare name is
// looked for in the namespace first, and among legacy policies last.
func (s *Snapshot) Find(name, namespace string) (Named, error) {
	group, bare, qualified := strings.Cut(name, ":")
	if !qualified {
		group, bare = "", name
	}
	for _, wanted := range []string{namespace + "/" + bare, bare} {
		isOther := func(p v1.GeneratingPolicy) bool {
			reference := policy.ReferenceTo(&p)
			return words.PolicyName(reference) != wanted || reference.Group != cmp.Or(group, reference.Group)
		}
		found, old := slices.DeleteFunc(slices.Clone(s.Policies), isOther), slices.DeleteFunc(slices.Clone(s.Legacy), isOther)
		switch {
		case len(found) > 1:
			return Named{}, fmt.Errorf("both API groups have a policy %s: say %s:%[1]s or %[3]s:%[1]s", wanted, v1.Group, v1.KyvernoGroup)
		case len(found) == 1:
			return Named{Policies: found}, nil
		case len(old) == 1:
			return Named{Legacy: &old[0], Policies: s.RulesOf(old[0].Namespace, old[0].Name)}, nil
		}
	}
	return Named{}, fmt.Errorf("%w %s", ErrNoPolicy, name)
}

// RulesOf returns the policies by which the hub runs a legacy one.
func (s *Snapshot) RulesOf(namespace, name string) []v1.GeneratingPolicy {
	return slices.DeleteFunc(slices.Clone(s.Policies), func(p v1.GeneratingPolicy) bool {
		_, named := legacy.RuleOf(policy.ReferenceTo(&p))
		return !named || p.Namespace != namespace || p.Labels[v1.LabelLegacyPolicy] != name
	})
}

// Policy is Find where one policy must be meant.
func (s *Snapshot) Policy(name, namespace string) (*v1.GeneratingPolicy, error) {
	named, err := s.Find(name, namespace)
	switch {
	case err != nil:
		return nil, err
	case len(named.Policies) != 1:
		return nil, fmt.Errorf("%s is a legacy policy, and runs as %d policies; name one of those, which `hub status %[1]s` lists", name, len(named.Policies))
	}
	return &named.Policies[0], nil
}
