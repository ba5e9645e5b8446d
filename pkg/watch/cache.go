package watch

import (
	"math"
	"sync"

	"github.com/klauspost/compress/s2"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// Cache holds object bodies for any number of managers under one byte budget. Each manager has an LRU list of its own,
// and room is always taken from one that has more than an equal share, so that no cluster can push out the others.
type Cache struct {
	budget int64

	mu     sync.Mutex
	shards map[*shard]struct{}
	stats  CacheStats
}

// CacheStats are a Cache's size now and its counts since it was made.
type CacheStats struct {
	Bytes, Hits, Misses, Evictions int64
}

// NewCache returns a Cache that never holds more than budget bytes.
func NewCache(budget int64) *Cache {
	return &Cache{budget: budget, shards: map[*shard]struct{}{}}
}

// Stats returns the cache's figures.
func (c *Cache) Stats() CacheStats {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.stats
}

// shard is one manager's part of a Cache, guarded by the cache's mutex.
type shard struct {
	cache *Cache
	lru   *simplelru.LRU[bodyKey, body]
	bytes int64
}

// bodyKey includes the watcher's scope, which keeps apart what different users may see.
type bodyKey struct {
	scope *Scope
	// name is a digest.
	name uint64
}

// body is an object's JSON, compressed. So it cannot be changed by those it is handed to, and its size is known.
type body struct {
	resourceVersion, compressed string
}

// bodyOverhead is about what the list element, map slot and key of a body take.
const bodyOverhead = 160

func (b body) size() int64 { return int64(len(b.compressed)) + bodyOverhead }

// commonText is what most objects have in them. For a small one that is more than half.
var commonText = s2.MakeDict([]byte(`{"apiVersion":"v1","kind":"Namespace","data":{"metadata":{"annotations":{"kubectl.kubernetes.io/last-applied-configuration":"{\"apiVersion\":\"`+
	`"},"creationTimestamp":"202","generation":1,"labels":{"app.kubernetes.io/managed-by":"","kubernetes.io/metadata.name":"`+
	`"},"managedFields":[{"apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:data":{".":{}},"f:metadata":{"f:annotations":{".":{}},"f:labels":{".":{},"f:kubernetes.io/metadata.name":{}}},"f:spec":{`+
	`}},"manager":"kubectl-client-side-apply","operation":"Update","time":"202Z"}],"name":"","namespace":"","resourceVersion":"","uid":"`+
	`"},"spec":{"finalizers":["kubernetes"]},"status":{"phase":"Active"}}`), nil)

func newBody(resourceVersion string, json []byte) body {
	return body{resourceVersion, string(commonText.Encode(nil, json))}
}

func (b body) json() []byte {
	json, _ := commonText.Decode(nil, []byte(b.compressed)) // newBody has compressed it.
	return json
}

func (c *Cache) newShard() *shard {
	s := &shard{cache: c}
	s.lru, _ = simplelru.NewLRU(math.MaxInt, func(_ bodyKey, b body) { s.grow(-b.size()) }) // fails only on a size below 1
	c.mu.Lock()
	defer c.mu.Unlock()
	c.shards[s] = struct{}{}
	return s
}

func (s *shard) grow(bytes int64) {
	s.bytes += bytes
	s.cache.stats.Bytes += bytes
}

func (s *shard) get(key bodyKey, resourceVersion string) (body, bool) {
	c := s.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	if b, ok := s.lru.Get(key); ok && b.resourceVersion == resourceVersion {
		c.stats.Hits++
		return b, true
	}
	c.stats.Misses++
	return body{}, false
}

func (s *shard) put(key bodyKey, b body) {
	c := s.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	s.lru.Remove(key)
	if _, open := c.shards[s]; !open || b.size() > c.budget {
		return
	}
	s.lru.Add(key, b)
	s.grow(b.size())
	for c.stats.Bytes > c.budget {
		c.overShare(s).lru.RemoveOldest()
		c.stats.Evictions++
	}
}

// overShare picks the shard to evict from. While the cache is over budget some shard is over its share.
func (c *Cache) overShare(growing *shard) *shard {
	share := c.budget / int64(len(c.shards))
	if growing.bytes > share && growing.lru.Len() > 1 {
		return growing
	}
	for s := range c.shards {
		if s != growing && s.bytes > share {
			return s
		}
	}
	return growing
}

func (s *shard) remove(key bodyKey) {
	s.cache.mu.Lock()
	defer s.cache.mu.Unlock()
	s.lru.Remove(key)
}

func (s *shard) removeScope(scope *Scope) {
	s.cache.mu.Lock()
	defer s.cache.mu.Unlock()
	for _, key := range s.lru.Keys() {
		if key.scope == scope {
			s.lru.Remove(key)
		}
	}
}

func (s *shard) close() {
	s.cache.mu.Lock()
	defer s.cache.mu.Unlock()
	s.lru.Purge()
	delete(s.cache.shards, s)
}
