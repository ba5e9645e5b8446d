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

// Change is an event on a source.
type Change[T any] struct {
	index.Event
	Hub bool
	// Getters read that very object, and Listers a list that it is or was in.
	Getters, Listers []T
}

// Set is the sources of one policy in one member. Its callers hold the lock that it is given, but for those of a Reader.
type Set[T any] struct {
	lock      sync.Locker
	watchesOf func(hub bool) *index.Manager
	changed   func(Change[T])
	sources   map[scope]*source[T]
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
	selector string
	parsed   labels.Selector
	// dependents has false for those that have not read it again since Reread.
	dependents map[*Dependent[T]]bool
}

// New returns a Set that watches nothing yet. changed is called with the lock held. The caller must Close the result.
func New[T any](lock sync.Locker, watchesOf func(hub bool) *index.Manager, changed func(Change[T])) *Set[T] {
	return &Set[T]{lock: lock, watchesOf: watchesOf, changed: changed, sources: map[scope]*source[T]{}}
}

// watch returns the source of a scope, and starts it if need be.
func (s *Set[T]) watch(in scope) *source[T] {
	if existing := s.sources[in]; existing != nil {
		return existing
	}
	started := &source[T]{scope: in, dependencies: map[types.NamespacedName]map[string]*dependency[T]{}}
	started.holder = s.watchesOf(in.hub).NewHolder(func(e index.Event) {
		s.lock.Lock()
		defer s.lock.Unlock()
		change := Change[T]{Event: e, Hub: in.hub, Getters: started.readersOf(e.Name, e), Listers: started.readersOf(types.NamespacedName{}, e)}
		if e.Name.Namespace != "" {
			change.Listers = append(change.Listers, started.readersOf(types.NamespacedName{Namespace: e.Name.Namespace}, e)...)
		}
		s.changed(change)
	})
	started.watcher = started.holder.Hold(in.Scope)[in.Scope]
	s.sources[in] = started
	return started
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
	return slices.ContainsFunc(slices.Collect(maps.Keys(s.sources)), func(in scope) bool { return in.hub })
}

// Close stops all watching. No Reader may be in use.
func (s *Set[T]) Close() {
	for _, source := range s.sources {
		source.holder.Hold()
	}
}

// depend enters a dependency on a name in the exact scope of a read. If too many of its kind have a watcher each, it is entered
// in the shared scope instead.
func (s *Set[T]) depend(dependent *Dependent[T], exact, shared scope, name types.NamespacedName) *source[T] {
	s.lock.Lock()
	defer s.lock.Unlock()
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
		d = &dependency[T]{source: source, name: name, selector: selector, dependents: map[*Dependent[T]]bool{}}
		if selector != "" {
			d.parsed, _ = labels.Parse(selector) // The engine has made it from a selector.
		}
		source.dependencies[name][selector] = d
	}
	if _, known := d.dependents[dependent]; !known {
		dependent.dependencies = append(dependent.dependencies, d)
	}
	d.dependents[dependent] = true
	return source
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

// Reread says that a dependent is about to read all that it needs again.
func (s *Set[T]) Reread(dependent *Dependent[T]) {
	for _, d := range dependent.dependencies {
		d.dependents[dependent] = false
	}
}

// DropUnread drops those of a dependent's dependencies that it has not read since Reread, or else all.
func (s *Set[T]) DropUnread(dependent *Dependent[T], all bool) {
	dependent.dependencies = slices.DeleteFunc(dependent.dependencies, func(d *dependency[T]) bool {
		if d.dependents[dependent] && !all {
			return false
		}
		if delete(d.dependents, dependent); len(d.dependents) == 0 {
			s.remove(d)
		}
		return true
	})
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
