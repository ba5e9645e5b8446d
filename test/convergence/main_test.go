// Package convergence makes seeded random changes in a fleet of two members, amid crashes and network faults.
//
// A run goes in rounds. After each, the faults end and the members must come to hold exactly what model_test.go says,
// which shares no code with the hub, and be Ready just where it says. The members' audit logs must show no write to
// another's object, and no deletion of a downstream that stayed wanted. Between rounds come operations by themselves,
// of which brake_test.go knows what must be held. A seed fixes the operations and faults, but not how they interleave
// with the hub.
//
// This is the check on test/simulation, which runs far more operations against an API server of its own making.
package convergence

import (
	"flag"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/test/testbed"
)

var (
	firstSeed  = flag.Uint64("seed", 1, "the first seed; even ones run with a tiny cache")
	seeds      = flag.Uint64("seeds", 2, "how many seeds to run")
	operations = flag.Int("operations", 120, "operations for each seed")
)

func TestFleetConvergesThroughFaults(t *testing.T) {
	clusters, err := testbed.StartClusters(t.Context(), 1+len(members), testbed.ClusterOptions{})
	require.NoError(t, err)
	for _, cluster := range clusters {
		t.Cleanup(cluster.Stop)
	}
	require.NoError(t, clusters[0].InstallHub(t.Context()))

	holds := 0
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := newRun(t, seed, clusters[0], clusters[1:])
			for r.operations < *operations {
				r.playRound()
			}
			t.Logf("%d operations, %d faults; the hub made %d writes, of which %d deletions, and %d holds that the model demanded",
				r.operations, r.faults, r.writes, r.deletions, r.holds)
			holds += r.holds
		})
	}
	if *seeds > 1 {
		require.NotZero(t, holds, "no operation had to be held, so the brake was not tested")
	}
}
