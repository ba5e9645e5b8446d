// Package dryrun lets a program run against a cluster without changing it.
//
// The clients of an Overlay send each write as a dry run, keep the API server's answer, and show that in place of the stored
// object to every later get, list and watch. A watch shows nothing else, so the cluster seems to stand still.
package dryrun

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
)

// Overlay is what the writes to one cluster would have stored. The zero value is ready, and is safe for concurrent use.
type Overlay struct {
	// mu guards all fields. It is held while an event is delivered, and during no request.
	mu      sync.Mutex
	objects map[place]written
	watches []*stream
	// rehearsed has the answers to the latest dry runs that callers have asked for.
	rehearsed *lru.Cache[uint64, *unstructured.Unstructured]
	// writes and pages count the changes, and the pages of lists that have been read.
	writes, pages int
}

type place struct {
	resource schema.GroupVersionResource
	name     types.NamespacedName
}

// written is what has become of one place. Its object is never modified.
type written struct {
	object  *unstructured.Unstructured
	deleted bool
	// stored is the version that the API server has of that object. It is empty for one that was created here.
	stored string
	// replaced is true if the API server has another object there, and so would refuse to create one.
	replaced bool
}

// Progress grows with each write and each page of a list. Once it has returned, the watches have delivered all earlier writes.
func (o *Overlay) Progress() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.writes + o.pages
}

// Assume puts an object in the place of whatever the cluster has under its name. It must not be modified afterwards.
func (o *Overlay) Assume(resource schema.GroupVersionResource, object *unstructured.Unstructured) {
	o.put(place{resource, nameOf(object)}, written{object: object, replaced: true})
}

func nameOf(object metav1.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}
}

// version is later than any of an API server's, which have at most 19 digits. The caller holds o.mu.
func (o *Overlay) version() string { return fmt.Sprintf("1%019d", o.writes) }

func (o *Overlay) get(at place) (w written, found bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	w, found = o.objects[at]
	return w, found
}

// put gives the object a new version, and returns once every watch has dealt with that.
func (o *Overlay) put(at place, w written) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.objects == nil {
		o.objects = map[place]written{}
	}
	o.writes++
	w.object.SetResourceVersion(o.version())
	o.objects[at] = w
	o.watches = slices.DeleteFunc(o.watches, func(s *stream) bool { return s.covers(at) && !s.deliver(w) })
}

// scope is what a list or a watch asks for.
type scope struct {
	resource  schema.GroupVersionResource
	namespace string
	labels    labels.Selector
	fields    fields.Selector
}

func scopeOf(resource schema.GroupVersionResource, namespace string, options metav1.ListOptions) (scope, error) {
	byLabels, badLabels := labels.Parse(options.LabelSelector)
	byFields, badFields := fields.ParseSelector(options.FieldSelector)
	return scope{resource, namespace, byLabels, byFields}, cmp.Or(badLabels, badFields)
}

func (s scope) covers(at place) bool {
	inNamespace := s.namespace == "" || s.namespace == at.name.Namespace
	return s.resource == at.resource && inNamespace && s.fields.Matches(fields.Set{"metadata.name": at.name.Name})
}

func (s scope) has(w written) bool {
	return !w.deleted && s.labels.Matches(labels.Set(w.object.GetLabels()))
}

// changesIn returns what has become of the places in a scope, the earliest first. The caller holds o.mu.
func (o *Overlay) changesIn(s scope) []written {
	covered := maps.Clone(o.objects)
	maps.DeleteFunc(covered, func(at place, _ written) bool { return !s.covers(at) })
	return slices.SortedFunc(maps.Values(covered), func(a, b written) int {
		return cmp.Compare(a.object.GetResourceVersion(), b.object.GetResourceVersion())
	})
}

// form gives a caller its own copy of an object, whole or as metadata.
type form func(*unstructured.Unstructured) runtime.Object

// stream is one watch.
type stream struct {
	scope
	*watch.ProxyWatcher
	events chan watch.Event
	form   form
}

// deliver reports false if the watch has been stopped. A bookmark follows each event: once that is taken, the receiver is
// done with the event.
func (s *stream) deliver(w written) bool {
	change := watch.Deleted
	if s.has(w) {
		change = watch.Modified
	}
	for _, eventType := range []watch.EventType{change, watch.Bookmark} {
		select {
		case s.events <- watch.Event{Type: eventType, Object: s.form(w.object)}:
		case <-s.StopChan():
			return false
		}
	}
	return true
}

// watch begins with the writes that came after the version that is asked for.
func (o *Overlay) watch(resource schema.GroupVersionResource, namespace string, options metav1.ListOptions, as form) (watch.Interface, error) {
	in, err := scopeOf(resource, namespace, options)
	if err != nil {
		return nil, err
	}
	events := make(chan watch.Event)
	s := &stream{scope: in, ProxyWatcher: watch.NewProxyWatcher(events), events: events, form: as}
	o.mu.Lock()
	o.watches = append(o.watches, s)
	go func() {
		defer o.mu.Unlock()
		for _, w := range o.changesIn(in) {
			if w.object.GetResourceVersion() > options.ResourceVersion {
				s.deliver(w)
			}
		}
	}()
	if options.TimeoutSeconds != nil {
		time.AfterFunc(time.Duration(*options.TimeoutSeconds)*time.Second, func() { o.end(s) })
	}
	return s, nil
}

func (o *Overlay) end(s *stream) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.watches = slices.DeleteFunc(o.watches, func(other *stream) bool { return other == s })
	close(s.events)
}
