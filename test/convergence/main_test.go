// Package convergence makes seeded random changes in a fleet of two members, amid crashes and network faults.
//
// A run goes in rounds. After each, the faults end and the members must come to hold exactly what model_test.go says,
// which shares no code with the hub. The members' audit logs must show no write to another's object, and no deletion
// of a downstream that stayed wanted. A seed fixes the operations and faults, but not how they interleave with the hub.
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
	operations = flag.Int("operations", 200, "operations for each seed")
)

func TestFleetConvergesThroughFaults(t *testing.T) {
	clusters, err := testbed.StartClusters(t.Context(), 1+len(members), testbed.ClusterOptions{})
	require.NoError(t, err)
	for _, cluster := range clusters {
		t.Cleanup(cluster.Stop)
	}
	require.NoError(t, clusters[0].InstallHub(t.Context()))

	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := newRun(t, seed, clusters[0], clusters[1:])
			for r.operations < *operations {
				r.playRound()
			}
			t.Logf("%d operations, %d faults; the hub made %d writes, of which %d deletions", r.operations, r.faults, r.writes, r.deletions)
		})
	}
}
