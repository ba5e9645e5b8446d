// Package sources watches whatever a policy's triggers read, and says which of them a change concerns.
package sources

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// maxExactScopes is how many reads of one kind get a watcher each. Further ones share one that sees only metadata.
const maxExactScopes = 8

// maxNamedReads keeps what OnHub returns small enough for an assignment's status.
const maxNamedReads = 2000

// Dependent is something that reads sources, such as a trigger. Its Set guards its dependencies.
type Dependent[T any] struct {
	// Of is handed back in each Change that concerns it.
	Of           T
	dependencies []*dependency[T]
}

// ReadsAnything reports whether it has any dependencies. No Reader of it may be in use.
func (d *Dependent[T]) ReadsAnything() bool { return len(d.dependencies) > 0 }

// Change is an event on a source.
type Change[T any] struct {
	index.Event
	Hub bool
	// Getters read that very object, and Listers a list that it is or was in. There are none for an event about health.
	Getters, Listers []T
}

// Set is the sources of one policy in one member. It is safe for concurrent use.
type Set[T any] struct {
	member, hub *index.Manager
	changed     func(Change[T])

	// mu guards sources and all dependencies. It is not held across a read, or while changed runs.
	mu      sync.Mutex
	sources map[scope]*source[T]
}

type scope struct {
	hub bool
	watch.Scope
}

// source is one watcher, and what is read through it.
type source[T any] struct {
	scope   scope
	holder  *index.Holder
	watcher *index.Watcher
	// dependencies are by their name, and then by their selector.
	dependencies map[types.NamespacedName]map[string]*dependency[T]
	// answered is true once a trigger has been evaluated from it. Until then its readers fail by themselves.
	answered atomic.Bool
}

// dependency is one read of a source, with all who have made it.
type dependency[T any] struct {
	source *source[T]
	// name is that of an object. For a list it has only a namespace, or is empty.
	name types.NamespacedName
	// selector is that of a list. It is empty, and parsed is nil, if the source's scope has it already.
	selector   string
	parsed     labels.Selector
	dependents sets.Set[*Dependent[T]]
}

// New returns a Set that watches nothing yet. changed must not block. The caller must Close the result.
func New[T any](member, hub *index.Manager, changed func(Change[T])) *Set[T] {
	return &Set[T]{member: member, hub: hub, changed: changed, sources: map[scope]*source[T]{}}
}

// watch returns the source of a scope, and starts it if need be.
func (s *Set[T]) watch(in scope) *source[T] {
	if existing := s.sources[in]; existing != nil {
		return existing
	}
	manager := s.member
	if in.hub {
		manager = s.hub
	}
	started := &source[T]{scope: in, dependencies: map[types.NamespacedName]map[string]*dependency[T]{}}
	started.holder = manager.NewHolder(func(e index.Event) {
		if !index.Immaterial(e) {
			s.changed(s.changeOf(started, e))
		}
	})
	started.watcher = started.holder.Hold(in.Scope)[in.Scope]
	s.sources[in] = started
	return started
}

func (s *Set[T]) changeOf(from *source[T], e index.Event) Change[T] {
	change := Change[T]{Event: e, Hub: from.scope.hub}
	if index.AboutHealth(e) {
		return change
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	change.Getters, change.Listers = from.readersOf(e.Name, e), from.readersOf(types.NamespacedName{}, e)
	if e.Name.Namespace != "" {
		change.Listers = append(change.Listers, from.readersOf(types.NamespacedName{Namespace: e.Name.Namespace}, e)...)
	}
	return change
}

// readersOf returns who depends on a name. It leaves out those whose selectors match an event's object neither before nor after.
func (s *source[T]) readersOf(name types.NamespacedName, e index.Event) (readers []T) {
	for _, d := range s.dependencies[name] {
		if d.parsed == nil || index.MayMatch(e.Old, d.parsed) || index.MayMatch(e.New, d.parsed) {
			for dependent := range d.dependents {
				readers = append(readers, dependent.Of)
			}
		}
	}
	return readers
}

// Stale returns the errors of the watchers that triggers were evaluated from, and that are no longer current.
func (s *Set[T]) Stale() (errs []error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, source := range s.sources {
		if err := source.watcher.Err(); err != nil && source.answered.Load() {
			errs = append(errs, err)
		}
	}
	return errs
}

// OnHub returns what is read on the hub, in no order. It names each read, also one that shares its watcher: if a whole kind
// were staged, a source that is read for the first time would count as a change of that, and wait for the waves.
func (s *Set[T]) OnHub() []v1.SourceScope {
	s.mu.Lock()
	defer s.mu.Unlock()
	reads, watched := sets.New[v1.SourceScope](), sets.New[v1.SourceScope]()
	for in, source := range s.sources {
		if !in.hub {
			continue
		}
		scope := v1.SourceScope{GroupVersionResource: metav1.GroupVersionResource(in.Resource), Namespace: in.Namespace, Name: in.Name, Selector: in.Selector}
		watched.Insert(scope)
		for name, bySelector := range source.dependencies {
			for selector := range bySelector {
				scope.Name, scope.Selector = name.Name, cmp.Or(in.Selector, selector)
				reads.Insert(scope)
			}
		}
	}
	if len(reads) > maxNamedReads {
		return watched.UnsortedList()
	}
	return reads.UnsortedList()
}

// ReadsHub reports whether anything is read on the hub.
func (s *Set[T]) ReadsHub() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(slices.Collect(maps.Keys(s.sources)), func(in scope) bool { return in.hub })
}

// Forget leaves a dependent with no dependencies.
func (s *Set[T]) Forget(dependent *Dependent[T]) { s.keepOnly(dependent, nil) }

// Close stops all watching. No Reader may be in use.
func (s *Set[T]) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, source := range s.sources {
		source.holder.Hold()
	}
}

// depend enters a dependency on a name in the exact scope of a read. If too many of its kind have a watcher each, it is entered
// in the shared scope instead.
func (s *Set[T]) depend(dependent *Dependent[T], exact, shared scope, name types.NamespacedName) *dependency[T] {
	s.mu.Lock()
	defer s.mu.Unlock()
	in, selector := exact, ""
	if s.sources[exact] == nil && s.mustShare(shared, name, exact.Selector) {
		in, selector = shared, exact.Selector
	}
	source := s.watch(in)
	if source.dependencies[name] == nil {
		source.dependencies[name] = map[string]*dependency[T]{}
	}
	d := source.dependencies[name][selector]
	if d == nil {
		d = &dependency[T]{source: source, name: name, selector: selector, dependents: sets.New[*Dependent[T]]()}
		if selector != "" {
			d.parsed, _ = labels.Parse(selector) // The engine has made it from a selector.
		}
		source.dependencies[name][selector] = d
	}
	if !d.dependents.Has(dependent) {
		d.dependents.Insert(dependent)
		dependent.dependencies = append(dependent.dependencies, d)
	}
	return d
}

// mustShare reports whether a read is in the shared scope already, or its kind has no exact scope to spare.
func (s *Set[T]) mustShare(shared scope, name types.NamespacedName, selector string) bool {
	if source := s.sources[shared]; source != nil && source.dependencies[name][selector] != nil {
		return true
	}
	exact := 0
	for in := range s.sources {
		if in.hub == shared.hub && in.Resource == shared.Resource && !in.MetadataOnly {
			exact++
		}
	}
	return exact >= maxExactScopes
}

// keepOnly drops those of a dependent's dependencies that are not among kept.
func (s *Set[T]) keepOnly(dependent *Dependent[T], kept []*dependency[T]) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.Equal(dependent.dependencies, kept) {
		return
	}
	keep := sets.New(kept...)
	var left []*dependency[T]
	for _, d := range dependent.dependencies {
		if keep.Has(d) {
			left = append(left, d)
		} else if delete(d.dependents, dependent); len(d.dependents) == 0 {
			s.remove(d)
		}
	}
	dependent.dependencies = left
}

// remove takes out a dependency that nobody has, and stops its source if nothing else is read through that.
func (s *Set[T]) remove(d *dependency[T]) {
	source := d.source
	delete(source.dependencies[d.name], d.selector)
	if len(source.dependencies[d.name]) == 0 {
		delete(source.dependencies, d.name)
	}
	if len(source.dependencies) == 0 {
		delete(s.sources, source.scope)
		source.holder.Hold()
	}
}
