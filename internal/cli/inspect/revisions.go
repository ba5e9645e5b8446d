package inspect

import (
	"context"
	"fmt"

	"github.com/aymanbagabas/go-udiff"
	"sigs.k8s.io/yaml"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Edit is the difference between two entries of a policy's history.
type Edit struct {
	From, To int64
	// Diff is a unified diff of their specs. If Withheld is true, that leaves out what they generate, and their variables.
	Diff     string
	Withheld bool
}

// EditOf compares an entry of a policy's history with the one before it.
func (h *Hub) EditOf(ctx context.Context, p *v1.GeneratingPolicy, number int64) (*Edit, error) {
	history := policy.HistoryOf(p)
	for i := 1; i < len(history); i++ {
		if history[i].Number != number {
			continue
		}
		var specs []*v1.PolicySpec
		for _, entry := range history[i-1 : i+1] {
			revision, err := h.revisions.Load(ctx, policy.ReferenceTo(p), entry.Revision)
			if err != nil {
				return nil, withWayOut(err)
			}
			spec := revision.Spec.DeepCopy()
			spec.ClusterSelector, specs = entry.ClusterSelector, append(specs, spec)
		}
		texts, withheld := SpecsAsText(specs...)
		return &Edit{history[i-1].Number, number, udiff.Unified("before", "after", texts[0], texts[1]), withheld}, nil
	}
	return nil, fmt.Errorf("the history does not have both revision %d and the one before it", number)
}

// SpecsAsText returns specs in YAML. If a Secret's value may be written in any, all lack what they generate, and their variables.
func SpecsAsText(specs ...*v1.PolicySpec) (texts []string, withheld bool) {
	for _, spec := range specs {
		withheld = withheld || engine.MaySpellOutASecret(spec)
	}
	for _, spec := range specs {
		shown := *spec
		if withheld {
			shown.Generate, shown.Variables = nil, nil
		}
		text, _ := yaml.Marshal(shown) // API types always encode.
		texts = append(texts, string(text))
	}
	return texts, withheld
}
