//go:debug randseednop=0

// Package simulation runs the real member loop, watch layer and engine on fake time against an in-memory member, with
// seeded changes, restarts and faults, and holds them to a model.
//
//	memory/   the API server
//	process/  the hub's process around the loop
//	model/    what must happen
//
// A run goes in rounds, each from one quiet point to the next: see rounds_test.go. The seed fixes the operations, the
// faults, each request's latency and the hub's jitter. It cannot fix the order in which Go ranges over a map.
package simulation

import (
	"flag"
	"fmt"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"github.com/fleetgen/fleetgen/test/simulation/model"
)

var (
	firstSeed    = flag.Uint64("seed", 1, "the first seed")
	seeds        = flag.Uint64("seeds", shortRun, "how many seeds to run")
	operations   = flag.Int("operations", 250, "operations for each seed")
	steps        = flag.Int("steps", 60, "how many of a failing seed's last steps to show")
	hubLog       = flag.Bool("log", false, "show the hub's requests, log and Events among the steps")
	mostFailures = flag.Int("failures", 3, "after how many failing seeds to stop")
)

const shortRun = 24

// mustMeet are the cases without which a run proves too little.
var mustMeet = []string{
	"exact predictions", "holds that were demanded", "answers: Approve", "answers: Keep", "counted deletions that passed", "released", "removals",
	"restarts", "quiet points at which a policy is enforced while it waits to leave",
	"one-shot services", "quiet points: Enforced", "quiet points: Conflict", "quiet points: EvaluationFailed", "quiet points: Waiting",
}

// rareSeeds meet races that about one seed in a thousand does.
var rareSeeds = map[string][]uint64{
	"the oldest trigger of a shared object is made anew, and fails":      {208},
	"a served one-shot trigger enters the selector just after a restart": {258},
	"two triggers fail at one shared object at once":                     {398, 893},
	"a trigger is read before the event of its change has come":          {404, 3290, 3308},
	"a request fails for a trigger that its downstreams would take up":   {2360, 3720},
	"an object drifts while its trigger's slow run is under way":         {3671},
	"a source is read in a state that its silent watch never tells of":   {4018},
	"a sweep hangs while a kept object comes to be unwanted":             {4484},
	"a read fails for an exempt trigger that shares an object":           {4690, 4710, 5084, 7391},
	"a one-shot trigger's object is deleted while its watch is silent":   {7149},
	"approved deletions wait for an exempt trigger that fails":           {7938},
}

func TestRareRaces(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for race, seeds := range rareSeeds {
		for _, seed := range seeds {
			assert.NoError(t, playSeed(t, seed, model.Tally{}), "seed %d: %s", seed, race)
		}
	}
}

// playSeed adds what it has met to total.
func playSeed(t *testing.T, seed uint64, total model.Tally) (err error) {
	synctest.Test(t, func(*testing.T) {
		r := newRun(seed)
		err = r.play(*operations)
		total["operations"] += r.operations
		for name, count := range r.model.Tally() {
			total[name] += count
		}
	})
	return err
}

func TestLoopFollowsTheModel(t *testing.T) {
	// With one thread, goroutines that wake at the same instant mostly run in the same order. It is faster, too.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	defer debug.SetGCPercent(debug.SetGCPercent(800))

	total, failures := model.Tally{}, 0
	for seed := *firstSeed; seed < *firstSeed+*seeds && failures < *mostFailures; seed++ {
		err := playSeed(t, seed, total)
		if err != nil {
			failures++
			t.Errorf("seed %d: %v\nto run it again: go test ./test/simulation -run Model -seed %d -seeds 1 -operations %d -count 5 -log",
				seed, err, seed, *operations)
		}
	}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(total)) {
		lines = append(lines, fmt.Sprintf("%9d %s", total[name], name))
	}
	t.Log("\n" + strings.Join(lines, "\n"))
	if *seeds >= shortRun && failures == 0 {
		for _, name := range mustMeet {
			assert.NotZero(t, total[name], "the run met no %s", name)
		}
	}
}
