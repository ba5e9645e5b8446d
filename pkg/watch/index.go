package watch

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	"github.com/fleetgen/fleetgen/internal/kube/digest"
)

// answerLag is how long the answer to a write may be behind the watch event of that write.
const answerLag = 20 * time.Millisecond

// Expect says that an object is being written, and that Observe will be given the answer before done is called. A watch event
// that is quicker then waits a moment for that, so that the new version is decoded only once.
func (w *Watcher[S]) Expect(name types.NamespacedName) (done func()) {
	answered := make(chan struct{})
	w.expected.Store(name, answered)
	return func() {
		w.expected.Delete(name)
		close(answered)
	}
}

func (w *Watcher[S]) awaitAnswer(name types.NamespacedName) {
	if answered, isExpected := w.expected.Load(name); isExpected {
		select {
		case <-answered.(chan struct{}):
		case <-time.After(answerLag):
		}
	}
}

// Observe enters the API server's answer to a write, so that the index is never behind the caller's own writes. It does
// nothing if the watch has already passed that version.
func (w *Watcher[S]) Observe(object *unstructured.Unstructured) {
	name := nameOf(object)
	if !w.covers(object) || w.Entry(name).isOf(object) {
		return
	}
	if w.scope.MetadataOnly {
		object = &unstructured.Unstructured{Object: map[string]any{"metadata": object.Object["metadata"]}}
	}
	if !w.observe(name, object) {
		// Either the watch was quicker than the answer, and the object has changed again, or the versions went back.
		w.doubtVersion.raise()
	}
}

// observe reports whether the index has this version of the object now.
func (w *Watcher[S]) observe(name types.NamespacedName, object *unstructured.Unstructured) bool {
	if w.knows(name, object.GetResourceVersion()) {
		return w.Entry(name).isOf(object)
	}
	entry := w.compact(object)
	w.mu.Lock()
	var events []Event[S]
	if newer(entry.ResourceVersion, w.version) {
		events = w.enter(name, entry)
		if w.observed != nil {
			w.observed[name] = struct{}{}
		}
	}
	entered := w.index[name].isOf(object)
	w.mu.Unlock()
	w.emit(events...)
	return entered
}

func (w *Watcher[S]) covers(object *unstructured.Unstructured) bool {
	inNamespace := w.scope.Namespace == "" || w.scope.Namespace == object.GetNamespace()
	named := w.scope.Name == "" || w.scope.Name == object.GetName()
	return inNamespace && named && w.selector.Matches(labels.Set(object.GetLabels()))
}

// knows reports whether the index has this version of an object, or a later one.
func (w *Watcher[S]) knows(name types.NamespacedName, version string) bool {
	entry := w.Entry(name)
	if entry == nil {
		return false
	}
	return entry.ResourceVersion == version || newer(entry.ResourceVersion, version)
}

// advance notes that the watch has nothing more to deliver up to a version.
func (w *Watcher[S]) advance(version string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.version = version
}

// watched enters an object that the watch delivered.
func (w *Watcher[S]) watched(object *unstructured.Unstructured) {
	entry := w.compact(object)
	w.mu.Lock()
	w.version = entry.ResourceVersion
	events := w.enter(nameOf(object), entry)
	w.mu.Unlock()
	w.emit(events...)
}

// left removes an object that the watch saw leave the scope.
func (w *Watcher[S]) left(object *unstructured.Unstructured) {
	name, version := nameOf(object), object.GetResourceVersion()
	w.mu.Lock()
	w.version = version
	old := w.index[name]
	gone := old != nil && !newer(old.ResourceVersion, version)
	if gone {
		delete(w.index, name)
		w.count(old, -1)
	}
	w.mu.Unlock()
	if gone {
		w.manager.bodies.remove(w.keyOf(name))
		w.emit(Event[S]{Name: name, Old: old, Last: object})
	}
}

// replace makes a whole list the index, but for what was observed after the list was taken. No version from before
// the list began is compared or kept, so it does not matter if versions have gone back.
func (w *Watcher[S]) replace(index map[types.NamespacedName]*Entry[S], version string) {
	w.mu.Lock()
	for name := range w.observed {
		if entry := w.index[name]; entry != nil && newer(entry.ResourceVersion, version) {
			index[name] = entry
		}
	}
	var events []Event[S]
	if w.listed {
		for name, old := range w.index {
			if index[name] == nil {
				events = append(events, Event[S]{Name: name, Old: old})
			}
		}
		for name, entry := range index {
			events = append(events, changes(name, w.index[name], entry)...)
		}
	}
	w.index, w.version, w.observed, w.listed = index, version, nil, true
	clear(w.counts)
	for _, entry := range index {
		w.count(entry, 1)
	}
	w.mu.Unlock()
	for i, event := range events {
		events[i].Listed = true
		if w.Entry(event.Name) == nil {
			w.manager.bodies.remove(w.keyOf(event.Name))
		}
	}
	w.emit(events...)
}

// enter stores an entry unless a later one is there. The caller holds w.mu.
func (w *Watcher[S]) enter(name types.NamespacedName, entry *Entry[S]) []Event[S] {
	old := w.index[name]
	if old != nil && newer(old.ResourceVersion, entry.ResourceVersion) {
		return nil
	}
	w.index[name] = entry
	w.count(entry, 1)
	w.count(old, -1)
	return changes(name, old, entry)
}

func changes[S any](name types.NamespacedName, old, entry *Entry[S]) []Event[S] {
	switch {
	case old == nil:
		return []Event[S]{{Name: name, New: entry}}
	case old.UID != entry.UID:
		return []Event[S]{{Name: name, Old: old}, {Name: name, New: entry}}
	case old.ResourceVersion != entry.ResourceVersion, old.Digest != entry.Digest, old.StatusDigest != entry.StatusDigest:
		return []Event[S]{{Name: name, Old: old, New: entry}}
	}
	return nil
}

// compact reduces an object to its entry, and offers the body to the cache.
func (w *Watcher[S]) compact(object *unstructured.Unstructured) *Entry[S] {
	metadata, _ := object.Object["metadata"].(map[string]any)
	entry := &Entry[S]{
		UID:             object.GetUID(),
		ResourceVersion: object.GetResourceVersion(),
		Digest: digest.Join(
			digest.Without(object.Object, "metadata", "status"),
			digest.Without(metadata, "resourceVersion", "generation", "managedFields")),
		StatusDigest: digest.Of(object.Object["status"]),
	}
	if summarize := w.manager.options.Summarize; summarize != nil {
		entry.Summary = summarize(object)
	}
	// Either way no earlier body stays, which after a restore could have this very version.
	if w.isWorthCaching(entry) {
		w.keep(object)
	} else {
		w.manager.bodies.remove(w.keyOf(nameOf(object)))
	}
	return entry
}

func (w *Watcher[S]) isWorthCaching(entry *Entry[S]) bool {
	if w.scope.MetadataOnly {
		return false
	}
	seldomRead := w.manager.options.SeldomRead
	return seldomRead == nil || !seldomRead(w.scope, entry.Summary)
}

func nameOf(object metav1.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}
}

// newer is false for versions that have no order, as an aggregated API's may not. Then the watch alone is believed.
func newer(a, b string) bool {
	order, err := resourceversion.CompareResourceVersion(a, b)
	return err == nil && order > 0
}
