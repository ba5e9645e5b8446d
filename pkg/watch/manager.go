package watch

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
)

// Scope is a set of objects, and the way they are watched.
type Scope struct {
	Resource schema.GroupVersionResource
	// Namespace, Name and Selector (of labels) each narrow the set unless they are empty.
	Namespace, Name, Selector string
	// MetadataOnly keeps bodies off the wire until they are asked for.
	MetadataOnly bool
	// User is who to act as, or empty for the connection's own identity.
	User string
}

// Clients reach one cluster as a Scope's user.
type Clients interface {
	Dynamic(user string) dynamic.Interface
	Metadata(user string) metadata.Interface
}

// Options configure a Manager whose entries carry summaries of type S.
type Options[S any] struct {
	// Cache holds object bodies. It is required.
	Cache *Cache
	// Summarize, if set, picks what the index keeps of each object.
	Summarize func(*unstructured.Unstructured) S
	// SeldomRead, if set, picks objects whose bodies are cached only once they have been asked for.
	SeldomRead func(Scope, S) bool
	// Group, if set, returns a comparable value by which Watcher.Count counts an object.
	Group func(S) any
	// Handle, if set, is given each event of every watcher, once. It must not block.
	Handle func(Event[S])
	// Resync is about how often each watcher checks its index against the API server. Zero means never.
	Resync time.Duration
}

// Manager runs the watchers of one cluster.
type Manager[S any] struct {
	ctx     context.Context
	clients Clients
	options Options[S]
	bodies  *shard

	mu       sync.Mutex
	watchers map[Scope]*Watcher[S]
}

// NewManager returns a Manager whose watchers all stop when ctx ends.
func NewManager[S any](ctx context.Context, clients Clients, options Options[S]) *Manager[S] {
	bodies := options.Cache.newShard()
	context.AfterFunc(ctx, bodies.close)
	return &Manager[S]{ctx: ctx, clients: clients, options: options, bodies: bodies, watchers: map[Scope]*Watcher[S]{}}
}

// Len returns the number of running watchers.
func (m *Manager[S]) Len() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.watchers)
}

// Resync makes every watcher list afresh now, even one that is backing off.
func (m *Manager[S]) Resync() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, watcher := range m.watchers {
		watcher.restart()
	}
}

// doubtAllBut passes on one watcher's finding that the cluster went back. The others' watches may not have ended.
func (m *Manager[S]) doubtAllBut(finder *Watcher[S]) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, watcher := range m.watchers {
		if watcher != finder {
			watcher.doubtIndex.raise()
		}
	}
}

// Holder is one user of a Manager's watchers.
type Holder[S any] struct {
	manager *Manager[S]
	handle  func(Event[S])
	held    []*Watcher[S] // guarded by manager.mu
}

// NewHolder returns a Holder that holds nothing yet. The handler must not block.
func (m *Manager[S]) NewHolder(handle func(Event[S])) *Holder[S] {
	return &Holder[S]{manager: m, handle: handle}
}

// Hold makes scopes the holder's whole set, starting and stopping watchers as needed, and returns their watchers.
// With no scopes it lets go of everything.
func (h *Holder[S]) Hold(scopes ...Scope) map[Scope]*Watcher[S] {
	m := h.manager
	m.mu.Lock()
	defer m.mu.Unlock()

	held := make(map[Scope]*Watcher[S], len(scopes))
	for _, scope := range scopes {
		watcher := m.watchers[scope]
		if watcher == nil {
			watcher = m.start(scope)
			m.watchers[scope] = watcher
		}
		if holders := watcher.currentHolders(); !slices.Contains(holders, h) {
			watcher.setHolders(append(slices.Clip(holders), h))
		}
		held[scope] = watcher
	}
	for _, watcher := range h.held {
		if held[watcher.scope] != nil {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(watcher.currentHolders()), func(other *Holder[S]) bool { return other == h })
		watcher.setHolders(others)
		if len(others) == 0 {
			watcher.stop()
			delete(m.watchers, watcher.scope)
		}
	}
	h.held = slices.Collect(maps.Values(held))
	return held
}
