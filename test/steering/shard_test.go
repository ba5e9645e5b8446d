package steering

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestShardsSurviveALeadersDeathAndAChangeOfCount(t *testing.T) {
	testbed.Long(t)
	for i, member := range fleet.Members {
		register(t, member, map[string]string{v1.LabelShard: fmt.Sprint(i)}) // with two shards, the third goes by its hash
	}
	hub, config := fleet.HubCluster.For(t), testbed.ConfigMap("default", "sharded")
	policy := apply(t, settings("sharded", `"kept"`))
	hub.Await(policy, testbed.Ready)

	require.NoError(t, fleet.Hub.Stop())
	t.Cleanup(func() { require.NoError(t, fleet.Hub.Start()) })
	start := func(index, count int) *testbed.Hub {
		process, err := testbed.NewHub(fleet.HubCluster.Kubeconfig(fleet.HubCluster.Token(testbed.HubUser)),
			"--leader-elect=true", fmt.Sprint("--shard=", index), fmt.Sprint("--shards=", count))
		require.NoError(t, err)
		process.MetricsAddress, err = testbed.FreeAddress()
		require.NoError(t, err)
		require.NoError(t, process.Start())
		t.Cleanup(func() { require.NoError(t, process.Close()) })
		return process
	}
	// serves waits until a process has this member and, if alone, no other.
	serves := func(process *testbed.Hub, member *testbed.Member, alone bool) {
		testbed.Eventually(t, func() error {
			metrics, err := process.Metrics(t.Context())
			for series := range metrics {
				if alone && strings.HasPrefix(series, "fleetgen_watchers") && !strings.Contains(series, member.Name) {
					return fmt.Errorf("it has %s", series)
				}
			}
			if err == nil && metrics[fmt.Sprintf("fleetgen_watchers{member=%q}", member.Name)] == 0 {
				return fmt.Errorf("it does not watch %s", member.Name)
			}
			return err
		})
	}
	// converges drifts each member once. That repair must be the only write since the last time.
	writes := map[string]int{}
	stored := func(member *testbed.Member) int { return len(member.For(t).Requests().Resource("configmaps").Writes()) }
	for _, member := range fleet.Members {
		writes[member.Name] = stored(member)
	}
	converges := func() {
		for _, member := range fleet.Members {
			enforces(t, member, config, "kept")
			writes[member.Name]++
			testbed.Eventually(t, func() error {
				if got := stored(member); got != writes[member.Name] {
					return fmt.Errorf("%s has had %d writes, want %d", member.Name, got, writes[member.Name])
				}
				return nil
			})
		}
		hub.Await(policy, testbed.Ready, testbed.Has("status: {readyMembers: 3, downstreams: 3}"))
	}

	first, leader := start(0, 2), start(1, 2)
	serves(leader, fleet.Members[1], false)
	standby := start(1, 2)
	converges()
	leader.Kill()
	converges()
	serves(standby, fleet.Members[1], false)

	// As in a rolling update, the new shard is there before the old ones know of it.
	third := start(2, 3)
	serves(third, fleet.Members[2], true)
	for index, old := range []*testbed.Hub{first, standby} {
		replacement := start(index, 3)
		require.NoError(t, old.Stop())
		serves(replacement, fleet.Members[index], true)
	}
	converges()

	hub.Apply(settings("sharded", `"edited"`))
	hub.Await(policy, testbed.Ready, testbed.Has("status: {readyMembers: 3}"))
	fleet.Members[2].For(t).Verify(config, value("edited"))
}
