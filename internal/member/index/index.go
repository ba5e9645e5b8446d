// Package index says what the loop's watchers keep of each object, and names their types.
package index

import (
	"time"
	"unique"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/downstream/patch"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/internal/kube/edits"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// The types of package watch, with a Summary in each entry.
type (
	Manager = watch.Manager[Summary]
	Watcher = watch.Watcher[Summary]
	Holder  = watch.Holder[Summary]
	Event   = watch.Event[Summary]
	Entry   = watch.Entry[Summary]
)

// Owner is a downstream.Owner that is cheap to keep and to compare.
type Owner = unique.Handle[downstream.Owner]

// Summary is enough to take up a trigger, and to see that a downstream is as wanted, without its body.
type Summary struct {
	edits.Times
	// labels are kept only of an object that is watched by its metadata alone, and patches is nil for any other.
	labels  unique.Handle[string]
	patches *patches

	// record digests the annotation in which hubs record their patches.
	record      uint32
	Terminating bool

	// The rest is zero unless the object has marks.
	Released, OneShot, Shared, Plain, Protected bool
	Secrecy                                     downstream.Secrecy
	Owner                                       Owner
	// Trigger is the DigestOf the trigger that the marks name.
	Trigger uint64
	Content uint64
	writer  unique.Handle[string]
}

// Writer returns the object's downstream.InstallationOf.
func (s Summary) Writer() string {
	if s.writer == (unique.Handle[string]{}) {
		return ""
	}
	return s.writer.Value()
}

// MayMatch reports false only if an entry, which may be nil, is known to be outside a selector.
func MayMatch(e *Entry, selector labels.Selector) bool {
	if e == nil || e.Summary.labels == (unique.Handle[string]{}) {
		return e != nil
	}
	set, err := labels.ConvertSelectorToLabelsMap(e.Summary.labels.Value())
	return err != nil || selector.Matches(set)
}

// Options returns the options for the watchers of a hub.
func Options(hubName string, cache *watch.Cache, resync time.Duration) watch.Options[Summary] {
	downstreams := downstream.Selector(hubName)
	return watch.Options[Summary]{
		Cache: cache, Resync: resync, Summarize: summarize, Group: func(s Summary) any { return s.Owner },
		SeldomRead: func(scope watch.Scope, s Summary) bool { return s.Plain && scope.Selector == downstreams },
	}
}

func summarize(object *unstructured.Unstructured) Summary {
	s := Summary{Times: edits.TimesOf(object), Terminating: object.GetDeletionTimestamp() != nil}
	s.record = uint32(digest.OfComparable(patch.RecordOf(object)))
	if kind := object.GetKind(); kind == "" || kind == "PartialObjectMetadata" {
		s.labels = unique.Make(labels.Set(object.GetLabels()).String())
		s.patches = patchesOf(object)
	}
	marks := downstream.MarksOf(object)
	if marks == nil {
		return s
	}
	s.Released, s.OneShot, s.Shared, s.Plain = marks.Released, marks.OneShot, marks.Shared, downstream.Plain(object, marks)
	s.Owner, s.Trigger, s.Secrecy = unique.Make(marks.Owner), DigestOf(marks.Trigger.Key()), marks.Secrecy
	s.Protected = marks.Protection != downstream.Unprotected
	s.Content, s.writer = downstream.Content(object, marks), unique.Make(downstream.InstallationOf(object))
	return s
}

// DigestOf returns a number that stands for a key within this process, and takes a ninth of its memory.
func DigestOf(key downstream.Key) uint64 { return digest.OfComparable(key) }

// Version returns the resourceVersion of an entry, or "" if that is nil.
func Version(e *Entry) string {
	if e == nil {
		return ""
	}
	return e.ResourceVersion
}

// Owned reports whether an entry, which may be nil, is that of an owner's downstream.
func Owned(e *Entry, owner Owner) bool { return e != nil && e.Summary.Owner == owner }

// Prunable reports whether an entry, which may be nil, is that of a downstream that one of some owners may yet delete.
func Prunable(e *Entry, owns func(Owner) bool) bool {
	return e != nil && e.Summary.Owner != (Owner{}) && !e.Summary.Released && !e.Summary.Terminating && owns(e.Summary.Owner)
}

// AboutHealth reports whether an event tells of a change in its watcher's Err, and of no object.
func AboutHealth(e Event) bool { return e.Old == nil && e.New == nil }

// Immaterial reports whether an event changed nothing but the API server's bookkeeping. One that a relist has found may
// hide a state that came between, and that someone has read.
func Immaterial(e Event) bool {
	if e.Old == nil || e.New == nil || e.Scope.MetadataOnly || e.Listed {
		return false
	}
	return e.Old.Digest == e.New.Digest && e.Old.StatusDigest == e.New.StatusDigest
}

// KeyOf returns the key of an event's object.
func KeyOf(e Event) downstream.Key {
	return downstream.Key{Resource: e.Scope.Resource.GroupResource(), Name: e.Name}
}
