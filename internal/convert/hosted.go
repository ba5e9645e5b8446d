package convert

import (
	"context"
	"errors"
	"fmt"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/manifest"
	"github.com/fleetgen/fleetgen/internal/manifest/kinds"
)

// Hosted converts a legacy policy as the hub runs it. The hub knows only the built-in kinds, and each member finds the others.
func Hosted(ctx context.Context, document manifest.Document) (Conversion, error) {
	builtIn, err := kinds.NewTable(nil)
	if err != nil {
		return Conversion{}, err
	}
	converted, err := Policy(ctx, document, builtIn)
	for _, r := range converted.Rules {
		if r.Policy != nil {
			r.Policy.Spec.Prune.Clones = r.CloneLists && !r.Clones // as in Kyverno, only a clone's copies outlive their rule
		}
	}
	return converted, err
}

// HostedWhole is Hosted for those who need every rule. notes name what is not run.
func HostedWhole(ctx context.Context, document manifest.Document) (policies []*v1.GeneratingPolicy, notes []string, err error) {
	converted, err := Hosted(ctx, document)
	for _, r := range converted.Rules {
		if r.Refusal != nil {
			err = errors.Join(err, fmt.Errorf("%s: policy %s, rule %s: %w", document.Origin, r.Rule.Policy, r.Name, r.Refusal))
		}
		policies = append(policies, r.Policy)
	}
	if err != nil {
		return nil, nil, err
	}
	return policies, converted.Notes(), nil
}

// Notes name what of the policy has no effect.
func (c Conversion) Notes() (notes []string) {
	for _, name := range c.NotRun {
		notes = append(notes, fmt.Sprintf("rule %s is not run, since it is no generate rule", name))
	}
	for _, field := range c.Unknown {
		notes = append(notes, fmt.Sprintf("the unknown field %s has no effect", field))
	}
	return notes
}
