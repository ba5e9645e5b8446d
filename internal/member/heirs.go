package member

import (
	"slices"
	"time"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/serve"
	"github.com/fleetgen/fleetgen/internal/member/sweep"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// What one policy gives up passes in place to another in the same member: the first releases it, and the second adopts it.
// An Assignment asks another only while it holds no lock of its own.

// hearingLag is how much later than one policy another may hear of the same change.
const hearingLag = 250 * time.Millisecond

// heirFinder returns a sweep.Worker's Heir, or nil if no policy in the member could be one.
func (a *Assignment) heirFinder() func(downstream.Key, time.Time) (string, error) {
	all, _ := a.loop.state()
	heirs := slices.DeleteFunc(all, func(other *Assignment) bool { return other.kinshipTo(a.policy) == decide.Unrelated })
	if len(heirs) == 0 {
		return nil
	}
	return func(key downstream.Key, givenUp time.Time) (heir string, undecided error) {
		for _, other := range heirs {
			name := words.PolicyName(other.policy)
			switch other.heirTo(a.policy, key, givenUp).Interest() {
			case decide.Takes:
				return name, nil
			case decide.Blocks:
				undecided = health.Waiting(health.WithBackoff, "policy "+name+", which replaces this one, to be able to tell what it wants; `hub explain` says why it cannot")
			case decide.Considers:
				undecided = sweep.ErrDoubt
			}
		}
		return "", undecided
	}
}

func (a *Assignment) kinshipTo(giver v1.PolicyReference) decide.Kinship {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.config.Removal != "" {
		return decide.Unrelated
	}
	return decide.KinshipOf(a.policy, a.plan.Spec(), giver)
}

func (a *Assignment) heirTo(giver v1.PolicyReference, key downstream.Key, givenUp time.Time) decide.Heir {
	heir := decide.Heir{Kinship: a.kinshipTo(giver), Waited: time.Since(givenUp)}
	a.mu.Lock()
	defer a.mu.Unlock()
	claim, others := a.claims.Get(key), a.triggers.Others()
	heir.Wants = claim != nil && key.Patch == 0
	work := a.agenda.Unevaluated()
	if !a.plan.View.Synchronized() || key.Patch != 0 { // it has taken what it wants once its writes are done
		work = a.agenda.Unfinished()
	}
	heir.CaughtUp = heir.Waited > hearingLag && a.pass.surveyed && work.Passed(givenUp.Add(hearingLag))
	faulty := slices.ContainsFunc(a.setup.faults, func(fault *health.Problem) bool { return !a.plan.Skips(fault) })
	heir.Blind = a.config.Suspended || faulty || others.Failing || others.Waiting || a.triggers.AnyUntold()
	return heir
}

// askForHeld tells the other policies which of their objects this one would adopt. One whose deletion is held would not
// otherwise be looked at again.
func (a *Assignment) askForHeld(s *serving, results []serve.Result) {
	for i, result := range results {
		if result.Refusal != decide.NameTaken || s.worker.Plan.Spec().Adopt != v1.AdoptAlways {
			continue
		}
		key := downstream.KeyOf(s.orders[i].Desired)
		all, _ := a.loop.state()
		for _, other := range all {
			other.handle(func() {
				for _, table := range other.tables() {
					if found := table.Reconsider(key); found {
						other.sweepSoon()
					}
				}
			})
		}
	}
}
