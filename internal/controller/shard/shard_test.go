package shard

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

func shardOf(t *testing.T, name, pin string, count int) int {
	var shards []int
	for i := range count {
		if (Shard{i, count}).Has(&v1.MemberCluster{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{v1.LabelShard: pin}}}) {
			shards = append(shards, i)
		}
	}
	require.Len(t, shards, 1)
	return shards[0]
}

func TestMembersSpreadEvenlyAndMoveOnlyToANewShard(t *testing.T) {
	sizes := make([]int, 4)
	for i := range 1000 {
		name := fmt.Sprint("member-", i)
		before, after := shardOf(t, name, "", 3), shardOf(t, name, "", 4)
		require.Contains(t, []int{before, 3}, after)
		sizes[after]++
	}
	for _, size := range sizes {
		require.InDelta(t, 250, size, 50)
	}
}

func TestPinHoldsOnlyForAShardThatExists(t *testing.T) {
	for pin := range 3 {
		require.Equal(t, pin, shardOf(t, "a", fmt.Sprint(pin), 3))
	}
	require.Equal(t, shardOf(t, "a", "", 3), shardOf(t, "a", "7", 3))
}

func TestMemberIsServedOnlyByALiveShardThatTakesIt(t *testing.T) {
	alive := func(count int) Beat { return Beat{At: time.Now(), Alive: true, Count: count} }
	dead := Beat{At: time.Now(), Count: 2}
	pinned := func(pin string) *v1.MemberCluster {
		return &v1.MemberCluster{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{v1.LabelShard: pin}}}
	}
	for name, c := range map[string]struct {
		roster    Roster
		pin, want string
	}{
		"alive":                     {Roster{alive(2), alive(2)}, "1", "^$"},
		"dead":                      {Roster{alive(2), dead}, "1", "shard 1 has left no heartbeat"},
		"another is dead":           {Roster{alive(2), dead}, "0", "^$"},
		"never started":             {Roster{alive(2), {}}, "1", "shard 1 has never"},
		"only shard 0 is dead":      {Roster{dead, alive(2)}, "1", "^$"},
		"no longer wanted":          {Roster{alive(1), dead}, "1", "^$"},
		"only an election Lease":    {Roster{alive(2), alive(0)}, "1", "^$"},
		"no count at all":           {Roster{alive(0)}, "1", "^$"},
		"ahead of shard 0 in count": {Roster{alive(2), alive(3), alive(3)}, "2", "^$"},
		"counts that leave a gap":   {Roster{alive(2), alive(1)}, "1", "give all the same"},
	} {
		require.Regexp(t, c.want, c.roster.Unserved(pinned(c.pin)), name)
	}
}
