// Package sources watches whatever a policy's triggers read, and says which of them a change concerns.
package sources

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// maxExactScopes is how many reads of one kind get a watcher each. Further ones share one that sees only metadata.
const maxExactScopes = 8

// maxNamedReads keeps what OnHub returns small enough for an assignment's status.
const maxNamedReads = 2000

// Dependent is one who reads sources. Its Set guards its dependencies.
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
	member, hub Subscription

	// mu guards the fields below. It is not held across a read, or while a Change is told.
	mu           sync.Mutex
	watched      map[scope]*source
	dependencies map[place]*dependency[T]
	// selective has the dependencies whose places have a selector, under the same places without it.
	selective map[place]sets.Set[*dependency[T]]
}

type scope struct {
	hub bool
	watch.Scope
}

type source struct {
	objects Objects
	// places counts the dependencies in its scope.
	places int
	// answered is true once a trigger has been evaluated from it. Until then its readers fail by themselves.
	answered bool
}

// place is what was read of a scope: one object, the objects of a namespace, or all.
type place struct {
	scope scope
	name  types.NamespacedName
	// selector is that of a list, where the scope does not have it.
	selector string
}

func (p place) unselective() place { return place{scope: p.scope, name: p.name} }

type dependency[T any] struct {
	place      place
	selector   labels.Selector
	source     *source
	dependents sets.Set[*Dependent[T]]
}

// New returns a Set that watches nothing yet. changed must not block. The caller must Close the result.
func New[T any](member, hub Feed, changed func(Change[T])) *Set[T] {
	s := &Set[T]{watched: map[scope]*source{}, dependencies: map[place]*dependency[T]{}, selective: map[place]sets.Set[*dependency[T]]{}}
	subscribe := func(feed Feed, hub bool) Subscription {
		return feed.Subscribe(func(e index.Event) {
			if !index.Immaterial(e) {
				changed(s.changeOf(hub, e))
			}
		})
	}
	s.member, s.hub = subscribe(member, false), subscribe(hub, true)
	return s
}

func (s *Set[T]) changeOf(hub bool, e index.Event) Change[T] {
	change := Change[T]{Event: e, Hub: hub}
	if index.AboutHealth(e) {
		return change
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	in := scope{hub, e.Scope}
	change.Getters = s.dependentsOf(place{scope: in, name: e.Name})
	change.Listers = s.listersOf(place{scope: in}, e)
	if e.Name.Namespace != "" {
		change.Listers = append(change.Listers, s.listersOf(place{scope: in, name: types.NamespacedName{Namespace: e.Name.Namespace}}, e)...)
	}
	return change
}

// listersOf leaves out those whose selectors match the object neither before the event nor after.
func (s *Set[T]) listersOf(at place, e index.Event) []T {
	listers := s.dependentsOf(at)
	for d := range s.selective[at] {
		if index.MayMatch(e.Old, d.selector) || index.MayMatch(e.New, d.selector) {
			listers = append(listers, s.dependentsOf(d.place)...)
		}
	}
	return listers
}

func (s *Set[T]) dependentsOf(at place) (all []T) {
	if d := s.dependencies[at]; d != nil {
		for dependent := range d.dependents {
			all = append(all, dependent.Of)
		}
	}
	return all
}

// Stale returns the errors of the watchers that triggers were evaluated from, and that are no longer current.
func (s *Set[T]) Stale() (errs []error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, source := range s.watched {
		if err := source.objects.Err(); source.answered && err != nil {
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
	reads, watchers := sets.New[v1.SourceScope](), sets.New[v1.SourceScope]()
	for at := range s.dependencies {
		if in := at.scope; in.hub {
			scope := v1.SourceScope{
				GroupVersionResource: metav1.GroupVersionResource(in.Resource), Namespace: in.Namespace, Name: in.Name, Selector: in.Selector,
			}
			watchers.Insert(scope)
			scope.Name, scope.Selector = at.name.Name, cmp.Or(in.Selector, at.selector)
			reads.Insert(scope)
		}
	}
	if len(reads) > maxNamedReads {
		return watchers.UnsortedList()
	}
	return reads.UnsortedList()
}

// ReadsHub reports whether anything is read on the hub.
func (s *Set[T]) ReadsHub() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(slices.Collect(maps.Keys(s.watched)), func(in scope) bool { return in.hub })
}

// Forget leaves a dependent with no dependencies.
func (s *Set[T]) Forget(dependent *Dependent[T]) { s.replace(dependent, nil) }

// Close stops all watching. No Reader may be in use.
func (s *Set[T]) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.member.Hold()
	s.hub.Hold()
}

// depend enters a dependency on a name in the first of two scopes or, if there are too many like that, in the second.
func (s *Set[T]) depend(dependent *Dependent[T], exact, folded scope, name types.NamespacedName) *dependency[T] {
	s.mu.Lock()
	defer s.mu.Unlock()
	at, shared := place{scope: exact, name: name}, place{scope: folded, name: name, selector: exact.Selector}
	if s.watched[exact] == nil && s.mustFold(shared) {
		at = shared
	}
	d := s.dependencies[at]
	if d == nil {
		d = &dependency[T]{place: at, source: s.watch(at.scope), dependents: sets.New[*Dependent[T]]()}
		d.source.places++
		s.dependencies[at] = d
		s.enterSelective(d)
	}
	if !d.dependents.Has(dependent) {
		d.dependents.Insert(dependent)
		dependent.dependencies = append(dependent.dependencies, d)
	}
	return d
}

func (s *Set[T]) enterSelective(d *dependency[T]) {
	if d.place.selector == "" {
		return
	}
	d.selector, _ = labels.Parse(d.place.selector) // the engine has made it from a selector
	at := d.place.unselective()
	if s.selective[at] == nil {
		s.selective[at] = sets.New[*dependency[T]]()
	}
	s.selective[at].Insert(d)
}

func (s *Set[T]) mustFold(folded place) bool {
	exact := 0
	for in := range s.watched {
		if in.hub == folded.scope.hub && in.Resource == folded.scope.Resource && !in.MetadataOnly {
			exact++
		}
	}
	return exact >= maxExactScopes || s.dependencies[folded] != nil
}

func (s *Set[T]) watch(in scope) *source {
	if s.watched[in] == nil {
		s.watched[in] = &source{}
		s.hold(in.hub)
	}
	return s.watched[in]
}

// hold brings the subscription to the hub, or to the member, in line with s.watched.
func (s *Set[T]) hold(hub bool) {
	var scopes []watch.Scope
	for in := range s.watched {
		if in.hub == hub {
			scopes = append(scopes, in.Scope)
		}
	}
	subscription := s.member
	if hub {
		subscription = s.hub
	}
	for held, objects := range subscription.Hold(scopes...) {
		if source := s.watched[scope{hub, held}]; source.objects == nil {
			source.objects = objects
		}
	}
}

func (s *Set[T]) noteAnswer(d *dependency[T]) {
	s.mu.Lock()
	defer s.mu.Unlock()
	d.source.answered = true
}

// replace drops those of a dependent's dependencies that are not among kept.
func (s *Set[T]) replace(dependent *Dependent[T], kept []*dependency[T]) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.Equal(dependent.dependencies, kept) {
		return
	}
	keep := make(map[*dependency[T]]bool, len(kept))
	for _, d := range kept {
		keep[d] = true
	}
	var left []*dependency[T]
	for _, d := range dependent.dependencies {
		if keep[d] {
			left = append(left, d)
			continue
		}
		s.drop(dependent, d)
	}
	dependent.dependencies = left
}

func (s *Set[T]) drop(dependent *Dependent[T], d *dependency[T]) {
	delete(d.dependents, dependent)
	if len(d.dependents) > 0 {
		return
	}
	delete(s.dependencies, d.place)
	if at := d.place.unselective(); s.selective[at] != nil {
		delete(s.selective[at], d)
		if len(s.selective[at]) == 0 {
			delete(s.selective, at)
		}
	}
	d.source.places--
	if d.source.places == 0 {
		delete(s.watched, d.place.scope)
		s.hold(d.place.scope.hub)
	}
}
