package simulation

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/diff"
)

// checkRest leaves the fleet alone, and may restart the hub. No member may then get a write. Nor may the hub's own cluster,
// once all that is stored only for 10 minutes has gone.
func (r *run) checkRest() {
	time.Sleep(patience) // A policy that is excused for one member may have yet to leave another.
	if r.holdsForUnwatchedTriggers() {
		return
	}
	began, restarts := time.Now(), r.chance(2)
	r.say("the fleet rests; the hub restarts: %t", restarts)
	if restarts {
		r.locked(func() { r.crashed = true })
		r.world.Crash(r.random.IntN(r.shards))
		r.world.Start()
	}
	time.Sleep(recovery)
	var hubBegan time.Time
	if r.chance(8) && !r.anyAway() {
		time.Sleep(budgetWindow)
		hubBegan = time.Now()
		time.Sleep(pick(r, time.Minute, time.Minute, time.Minute, 70*time.Minute))
	}
	r.locked(func() {
		r.tally["rests"]++
		last, since := r.lastMemberWrite, began
		if !hubBegan.IsZero() && !last.at.After(since) {
			last, since = r.lastWrite, hubBegan
		}
		if last.at.After(since) {
			r.violate(rest, nil, "a fleet at rest got a write of %s:\n%s", last.what, diff.Diff(last.Before, last.After))
		}
	})
}

// holdsForUnwatchedTriggers reports whether a deletion that is held may have become free unseen. A trigger that has left its
// selector is not watched, unless it is a namespace. So only a restart or the hourly pass finds that it has been deleted.
func (r *run) holdsForUnwatchedTriggers() bool {
	told := r.readStatuses()
	return slices.ContainsFunc(r.policies, func(p *policy) bool {
		return told.holds(p) && p.family.triggerKind != namespaces && !p.family.triggersOnHub()
	})
}

// endlessWrites of one object in a round are more than any fault accounts for.
const endlessWrites = 500

// somePatcher returns one of the policies that have patched an object, or nil.
func (m *member) somePatcher(k key) *policy {
	for _, p := range m.patchedBy[k] {
		return p
	}
	return nil
}

// judgeCost allows one operation two writes of an object for each policy, or for each trigger if those share it.
func (r *run) judgeCost() {
	for _, m := range r.members {
		triggers := 0
		for k, past := range m.inputs {
			if !m.away && past.now().fields["label/on"] == "yes" && slices.ContainsFunc(r.families, func(f *family) bool {
				return f.triggerKind == k.kind && (f.shape == sharedObject || f.shape == registryPatch)
			}) {
				triggers++
			}
		}
		for k, writes := range m.writes {
			most := 2 * (len(r.policies) + 1)
			if k.namespace == commons {
				most += 2 * triggers
			}
			if writes > most && !m.away && len(r.features[nil]) == 0 {
				r.violate(rest, m.somePatcher(k), "%s in %s got %d writes for one operation", k, m.name, writes)
			}
		}
	}
}
