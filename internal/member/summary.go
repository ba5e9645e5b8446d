package member

import (
	"unique"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/edits"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

type (
	watcher = watch.Watcher[summary]
	holder  = watch.Holder[summary]
	event   = watch.Event[summary]
	entry   = watch.Entry[summary]
)

// summary is what the index keeps of every object: enough to take up a trigger, and to see that a downstream is as
// wanted, without its body.
type summary struct {
	edits.Times
	// owner is zero, and the fields after terminating mean nothing, unless the object has marks.
	owner                   unique.Handle[downstream.Owner]
	terminating             bool
	released, shared, plain bool
	content                 uint64
}

func summarize(object *unstructured.Unstructured) summary {
	s := summary{Times: edits.TimesOf(object), terminating: object.GetDeletionTimestamp() != nil}
	if marks := downstream.MarksOf(object); marks != nil {
		s.owner, s.released, s.shared = unique.Make(marks.Owner), marks.Released, marks.Shared
		s.content, s.plain = downstream.Content(object, marks), downstream.Plain(object, marks)
	}
	return s
}
