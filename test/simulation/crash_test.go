package simulation

import (
	"fmt"
	"maps"
	"math/rand/v2"
)

// twin is a seed that is played twice, with one operation in each round and no fault. The second time the hub crashes at
// some step of each round, and every round must end as it did the first time.
type twin struct {
	// crashes is nil the first time. It is apart from the run's random source, so that both runs draw the same.
	crashes *rand.Rand
	// ends has the members' objects after each operation, the first time.
	ends  []map[string]map[key]*object
	round int
}

// again returns the twin for the second time.
func (w *twin) again(seed uint64) *twin {
	return &twin{crashes: rand.New(rand.NewPCG(seed, 1)), ends: w.ends}
}

func (w *twin) playRound(r *run) {
	if w.crashes != nil {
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
		for name, expected := range w.ends[w.round-1] {
			all := maps.Clone(expected)
			maps.Copy(all, end[name])
			for _, k := range sortedKeys(all) {
				if with, without := end[name][k].summary(), expected[k].summary(); with != without {
					r.violate(crash, r.policyNamed(all[k].Policy), "%s in %s ends as %s, and without crashes as %s", k, name, with, without)
				}
			}
		}
	})
}

func (o *object) summary() string {
	if o == nil {
		return "missing"
	}
	return fmt.Sprintf("%v with the UID %s, of %q, released: %t", o.fields, o.uid, o.Policy, o.Released)
}
