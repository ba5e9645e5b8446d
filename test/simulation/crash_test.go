package simulation

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
)

// twin is a seed that is played twice, with one operation in each round and no fault. The second time the hub crashes at
// some step of each round, and every round must end as it did the first time.
type twin struct {
	// crashes is nil the first time. It is apart from the run's random source, so that both runs draw the same.
	crashes *rand.Rand
	// ends has the members' objects after each operation, the first time.
	ends  []map[string]map[key]*object
	round int
	// began is when the present round did.
	began time.Time
	// diverged has the families whose policies have come to stand otherwise than the first time, as they may.
	diverged sets.Set[*family]
}

// again returns the twin for the second time.
func (w *twin) again(seed uint64) *twin {
	return &twin{crashes: rand.New(rand.NewPCG(seed, 1)), ends: w.ends, diverged: sets.New[*family]()}
}

func (w *twin) playRound(r *run) {
	// How many numbers an operation draws can depend on the time, which a crash moves on. That must not shift the later rounds.
	r.random = rand.New(rand.NewPCG(r.seed, uint64(2+w.round)))
	if w.began = time.Now(); w.crashes != nil {
		r.crashSoon(w.crashes)
	}
	r.operate()
	r.endRound(1)
	r.awaitDepartures()
	r.answerAll() // When a budget is renewed depends on how long the hub was down.
	w.compare(r)
}

func (w *twin) compare(r *run) {
	end := r.snapshot()
	w.round++
	if w.crashes == nil {
		w.ends = append(w.ends, end)
		return
	}
	r.locked(func() {
		r.tally["rounds compared with and without a crash"]++
		for _, m := range r.members {
			name, expected := m.name, w.ends[w.round-1][m.name]
			all := maps.Clone(expected)
			maps.Copy(all, end[name])
			for _, k := range sortedKeys(all) {
				if with, without := end[name][k].summary(), expected[k].summary(); with != without && !w.mayDiffer(r, m, k, end[name][k], expected[k]) {
					r.violate(crash, r.policyNamed(all[k].Policy), "%s in %s ends as %s, and without crashes as %s", k, name, with, without)
				}
			}
		}
	})
}

// mayDiffer allows for two policies that want one object. A new one goes to whichever is quicker. And after a restart nobody
// knows what a suspended policy or a failing trigger last wanted, so that makes no heir. Nor does anybody
// know of an object that lost its labels while its policy could not put them back.
func (w *twin) mayDiffer(r *run, m *member, k key, with, without *object) bool {
	at := slices.IndexFunc(r.families, func(f *family) bool { return !f.shape.patches() && strings.HasPrefix(k.name, f.name) })
	if at < 0 { // It may be an object that they patch.
		at = slices.IndexFunc(r.families, func(f *family) bool {
			return slices.ContainsFunc(slices.Collect(maps.Values(m.patchedBy[k])), func(p *policy) bool { return p.family == f }) ||
				slices.ContainsFunc(r.wishesFor(m, k), func(w *wish) bool { return w.policy.family == f })
		})
	}
	if at < 0 {
		return false
	}
	f, relatives := r.families[at], r.policiesOf(r.families[at])
	isPaused := slices.ContainsFunc(relatives, func(p *policy) bool { return p.suspended || m.mayBePaused(p, cmp.Or(with, without)) })
	wasQuicker := with != nil && without != nil && with.Policy != without.Policy && !with.created.Before(w.began.Truncate(time.Second))
	isOutOfSight := with != nil && !with.labelled && !f.shape.patches() && (isPaused || r.policyNamed(with.Policy) == nil)
	if len(relatives) > 1 && (isPaused || wasQuicker) || isOutOfSight {
		w.diverged.Insert(f)
	}
	return w.diverged.Has(f)
}

func (o *object) summary() string {
	if o == nil {
		return "missing"
	}
	return fmt.Sprintf("%v with the UID %s, of %q, released: %t", o.fields, o.uid, o.Policy, o.Released)
}
