package watch

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func key(i int) bodyKey { return bodyKey{name: uint64(i)} }

func sized(bytes int) body { return body{"1", strings.Repeat("x", bytes-bodyOverhead)} }

func TestCacheStaysWithinItsBudget(t *testing.T) {
	const budget = 20_000
	cache, random := NewCache(budget), rand.New(rand.NewPCG(1, 2))
	shards := []*shard{cache.newShard(), cache.newShard(), cache.newShard()}
	for range 5000 {
		shards[random.IntN(3)].put(key(random.IntN(50)), sized(bodyOverhead+random.IntN(budget*2)/(1+random.IntN(20))))
		require.LessOrEqual(t, cache.Stats().Bytes, int64(budget))
	}
	require.Positive(t, cache.Stats().Evictions)
	for _, s := range shards {
		s.close()
		s.put(key(0), sized(1000))
	}
	require.Zero(t, cache.Stats().Bytes)
}

func TestOneClusterCannotPushOutAnother(t *testing.T) {
	cache := NewCache(10_000)
	greedy, modest := cache.newShard(), cache.newShard()
	for i := range 100 {
		greedy.put(key(i), sized(1000))
		if i >= 50 && i < 54 {
			modest.put(key(i), sized(1000))
		}
	}
	require.Equal(t, 4, modest.lru.Len())
	require.Equal(t, 6, greedy.lru.Len(), "it may use what the other leaves")
}

func TestBodyOfAnotherVersionIsAMiss(t *testing.T) {
	s := NewCache(10_000).newShard()
	s.put(key(0), sized(1000))
	_, hit := s.get(key(0), "2")
	require.False(t, hit)
	_, hit = s.get(key(0), "1")
	require.True(t, hit)
}
