//go:debug randseednop=0

// Package simulation runs the whole hub on fake time against clusters in memory, with seeded users, faults and crashes. It
// reaches the hub only through API objects and the commands, and holds it to these properties:
//
//	No loss  Nothing is deleted or overwritten that is foreign, wanted as it is, or exempt. No owner's edit is lost to a patch
//	Budget   No more is deleted in any 10 minutes than the limits allow, beside what was approved
//	Waves    No member gets a revision, a selector or a staged value before its wave
//	Truth    Ready implies enforced, and a quiet, healthy fleet becomes Ready
//	Modes    A policy that observes writes nothing, and counts right. Only what is to be protected is
//	Rest     A converged fleet gets no write
//	Preview  What `hub diff` showed is what then happens
//	Crash    With a crash at any step, the end state is the same
//
// A run goes in rounds, each from one quiet point to the next. language_test.go says what the policies mean, and
// window_test.go what the hub may have seen. writes_test.go judges each write, and quiet_test.go each quiet point.
//
// A seed fixes the operations, the faults and each request's latency. It cannot fix the order in which Go ranges over a map.
package simulation

import (
	"flag"
	"fmt"
	"maps"
	"math/rand"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fleetgen/fleetgen/test/simulation/world"
)

var (
	firstSeed    = flag.Uint64("seed", 1, "the first seed")
	seeds        = flag.Uint64("seeds", shortRun, "how many seeds to run")
	operations   = flag.Int("operations", 250, "operations for each seed")
	steps        = flag.Int("steps", 60, "how many of a failing seed's last steps to show")
	showAll      = flag.Bool("log", false, "show the hub's log, and its writes to its own cluster, among the steps")
	mostFailures = flag.Int("failures", 3, "after how many failing seeds to stop")
)

const (
	shortRun = 120
	// One seed in twinEvery is played twice, with a tenth of the operations.
	twinEvery = 8
)

// mustHappen are the cases without which a run proves too little.
var mustHappen = []string{
	"counted deletions", "approved deletions", "releases", "changes of hands", "withdrawals", "one-shot services",
	"protections", "protections taken off", "counts of observed objects", "quiet points at which a member does not protect",
	"hub approve", "hub keep", "hub rollout", "policies in the short form", "rests", "rounds compared with and without a crash",
	"previewed objects that were created", "previewed objects that were changed", "previewed objects that were deleted",
	"complete previews without Secrets' values", "quiet points at which a policy is Ready", "quiet points at which deletions are held",
}

func TestHubKeepsItsProperties(t *testing.T) {
	// With one thread, goroutines that wake at the same instant mostly run in the same order. It is faster, too.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	defer debug.SetGCPercent(debug.SetGCPercent(1000))

	total, failures := tally{}, 0
	for seed := *firstSeed; seed < *firstSeed+*seeds && failures < *mostFailures; seed++ {
		if broken := playSeed(t, seed, total); broken != nil {
			failures++
			t.Errorf("seed %d: %s\nto run it again: go test ./test/simulation -seed %d -seeds 1 -operations %d -count 5 -log",
				seed, broken, seed, *operations)
		}
	}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(total)) {
		if !strings.HasPrefix(name, "pair: ") || testing.Verbose() {
			lines = append(lines, fmt.Sprintf("%9d %s", total[name], name))
		}
	}
	t.Log("\n" + strings.Join(lines, "\n"))
	if *seeds >= shortRun && failures < *mostFailures {
		assert.Empty(t, total.unmetPairs(), "some features never met")
		for _, name := range mustHappen {
			assert.NotZero(t, total[name], "the run met no %s", name)
		}
	}
}

// playSeed adds what it has met to total.
func playSeed(t *testing.T, seed uint64, total tally) *violation {
	if seed%twinEvery != 0 {
		return playOnce(t, seed, total, nil, *operations)
	}
	first := &twin{}
	if broken := playOnce(t, seed, total, first, *operations/10); broken != nil {
		return broken
	}
	return playOnce(t, seed, total, first.again(seed), *operations/10)
}

func playOnce(t *testing.T, seed uint64, total tally, twin *twin, operations int) (broken *violation) {
	defer watchForStall(seed)()
	rand.Seed(int64(seed)) //nolint:staticcheck // The libraries draw their jitter from the global source.
	world.InBubble(t, func(t *testing.T) { broken = newRun(t, seed, total, twin).play(operations) })
	return broken
}
