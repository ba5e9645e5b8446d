package member

import (
	"iter"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/write"
)

// comparePatches is merge for a policy that observes.
func (c *claim) comparePatches(due queue.Horizon) {
	a, plan, kind, patches, stamp := c.a, c.a.plan, c.kind(), c.mergeable(), index.Stamp(c.entry())
	var bodies []write.Patch
	for _, p := range patches {
		bodies = append(bodies, p.Patch)
	}
	var results []write.Result
	err := a.attempt(func() (err error) {
		results, err = plan.ComparePatches(a.ctx, kind, c.name, bodies)
		return err
	})
	for i, p := range patches {
		result := write.Result{Problem: health.Explain(err, p.Sensitive)}
		if err == nil {
			result = results[i]
		}
		switch {
		case c.patches[p.Body.Key.Patch] != p: // A later evaluation has replaced it, or given it up.
		case result.Problem.Pending():
			p.state = unmerged
			c.wait(due)
		default:
			if p.state, p.stamp, p.comparison = compared, stamp, result.Comparison; result.Problem != nil {
				p.state = failed
			}
			a.noteWrite(p.trigger, p.Body.Key, p.Body.Fields, result)
		}
	}
}

// comparisons returns how the member has each object and patch that a policy which observes wants.
func (a *Assignment) comparisons() iter.Seq2[downstream.Key, downstream.Comparison] {
	return func(yield func(downstream.Key, downstream.Comparison) bool) {
		if !a.plan.Observes() || a.plan.Leaving != "" {
			return
		}
		for c, comparison := range a.claims.compared {
			if !yield(c.key(), comparison) {
				return
			}
		}
		for c := range a.claims.patched {
			for _, p := range c.patches {
				if p.comparison.Detail != "" && p.state != failed && !yield(p.Body.Key, p.comparison) {
					return
				}
			}
		}
	}
}

func (a *Assignment) countComparisons() v1.Observed {
	var counts [downstream.Missing + 1]int32
	for _, comparison := range a.comparisons() {
		counts[comparison.Likeness]++
	}
	return v1.Observed{
		Compliant: counts[downstream.Compliant], Missing: counts[downstream.Missing],
		Different: counts[downstream.Different], Undecided: counts[downstream.Undecided],
	}
}
