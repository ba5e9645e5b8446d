package fleet

import (
	"fmt"
	"testing"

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
