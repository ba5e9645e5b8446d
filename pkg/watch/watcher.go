package watch

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"
	"weak"

	"golang.org/x/sync/singleflight"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
)

// ErrListing is a Watcher's state until its first list has ended and its watch has begun. Later, Err wraps it while
// the watcher is catching up and no request has failed.
var ErrListing = errors.New("still listing")

// patience is how long after a watcher's start Wait still blocks.
const patience = 2 * time.Second

// Entry is what a Watcher always knows of an object.
type Entry[S any] struct {
	UID             types.UID
	ResourceVersion string
	// Digest covers all but the status and the server's bookkeeping; StatusDigest covers the status. They can be
	// compared within one process.
	Digest, StatusDigest uint64
	Summary              S
}

// Event reports a change to one object or, if Old and New are both nil, to the result of Watcher.Err.
type Event[S any] struct {
	Scope Scope
	Name  types.NamespacedName
	// Old is nil for an object that entered the scope, and New for one that left it. They never differ in UID.
	Old, New *Entry[S]
	// Last is the final state of an object that left, if the watch saw it go. It must not be modified.
	Last *unstructured.Unstructured
	// Listed is true if a list found the change. The object may then have had other states between Old and New.
	Listed bool
}

// Watcher follows the objects of one Scope.
type Watcher[S any] struct {
	manager *Manager[S]
	scope   Scope
	// selector is the scope's.
	selector labels.Selector
	stop     context.CancelFunc
	started  time.Time
	tried    chan struct{} // closed when err first stops being ErrListing
	fetches  singleflight.Group
	// expected has, by the name of each object that is being written, a channel that is closed when that has ended.
	expected sync.Map
	// doubtIndex asks for an audit of every entry, and doubtVersion for one of the version alone.
	doubtIndex, doubtVersion flag

	mu sync.RWMutex
	// holders is replaced, never modified, so that it can be read after unlocking. So are entries.
	holders []*Holder[S]
	index   map[types.NamespacedName]*Entry[S]
	// counts has the size of each group in the index.
	counts map[any]int
	// listed is true once the first list has ended.
	listed bool
	// version is how far the latest list and its watches have come.
	version string
	// observed holds the names given to Observe since the latest list began.
	observed map[types.NamespacedName]struct{}
	err      error
	wasTried bool // tried is closed
	// endAttempt ends the current list and watch, or the pause after them.
	endAttempt context.CancelFunc
	// lastShared is weak, so that it takes no memory beyond the cache's budget.
	lastShared weak.Pointer[thawed]
}

func (m *Manager[S]) start(scope Scope) *Watcher[S] {
	selector, err := labels.Parse(scope.Selector)
	if err != nil { // the list fails on it too, and says why
		selector = labels.Nothing()
	}
	ctx, stop := context.WithCancel(m.ctx)
	w := &Watcher[S]{
		manager: m, scope: scope, selector: selector, stop: stop, started: time.Now(), tried: make(chan struct{}),
		index: map[types.NamespacedName]*Entry[S]{}, counts: map[any]int{}, err: ErrListing, endAttempt: func() {},
		doubtIndex: newFlag(), doubtVersion: newFlag(),
	}
	go w.run(ctx)
	return w
}

// Err is nil while the index is complete and being kept current. Otherwise it says why not. An interruption that is
// mended within three seconds, with no request failing, does not show.
func (w *Watcher[S]) Err() error {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return w.err
}

// Wait is Err, but gives a new watcher a moment to finish its first list. After that moment it no longer blocks, so a
// kind that hangs cannot tie up its callers; an Event follows when the list ends.
func (w *Watcher[S]) Wait(ctx context.Context) error {
	if err := w.Err(); !errors.Is(err, ErrListing) {
		return err
	}
	select {
	case <-w.tried:
	case <-time.After(patience - time.Since(w.started)):
	case <-ctx.Done():
	}
	return w.Err()
}

// Entry returns the entry of an object, or nil if it is not in the scope. It must not be modified.
func (w *Watcher[S]) Entry(name types.NamespacedName) *Entry[S] {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return w.index[name]
}

// All returns a snapshot of the index.
func (w *Watcher[S]) All() map[types.NamespacedName]*Entry[S] {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return maps.Clone(w.index)
}

// Names returns those of the entries that match, in no order. matches must not use the Watcher.
func (w *Watcher[S]) Names(matches func(*Entry[S]) bool) (names []types.NamespacedName) {
	w.mu.RLock()
	defer w.mu.RUnlock()
	for name, entry := range w.index {
		if matches(entry) {
			names = append(names, name)
		}
	}
	return names
}

// Count returns the number of entries in one of the Options' groups.
func (w *Watcher[S]) Count(group any) int {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return w.counts[group]
}

// count adds to the group of an entry, which may be nil. The caller holds w.mu.
func (w *Watcher[S]) count(entry *Entry[S], added int) {
	if groupOf := w.manager.options.Group; groupOf != nil && entry != nil {
		group := groupOf(entry.Summary)
		if w.counts[group] += added; w.counts[group] == 0 {
			delete(w.counts, group)
		}
	}
}

func (w *Watcher[S]) currentVersion() string {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return w.version
}

func (w *Watcher[S]) setErr(err error) {
	w.mu.Lock()
	old := w.err
	w.err = err
	if !w.wasTried {
		w.wasTried = true
		close(w.tried)
	}
	w.mu.Unlock()
	if !sameError(old, err) {
		w.emit(Event[S]{})
	}
}

// setErrIfNil leaves an earlier error in place, which tells more.
func (w *Watcher[S]) setErrIfNil(err error) {
	w.mu.Lock()
	wasNil := w.err == nil
	if wasNil {
		w.err = err
	}
	w.mu.Unlock()
	if wasNil {
		w.emit(Event[S]{})
	}
}

func sameError(a, b error) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return a.Error() == b.Error()
}

func (w *Watcher[S]) emit(events ...Event[S]) {
	holders := w.currentHolders()
	for _, event := range events {
		event.Scope = w.scope
		if handle := w.manager.options.Handle; handle != nil {
			handle(event)
		}
		for _, holder := range holders {
			holder.handle(event)
		}
	}
}

func (w *Watcher[S]) currentHolders() []*Holder[S] {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return w.holders
}

func (w *Watcher[S]) setHolders(holders []*Holder[S]) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.holders = holders
}
