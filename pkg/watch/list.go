package watch

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"

	"github.com/fleetgen/fleetgen/internal/kube/decode"
	"github.com/fleetgen/fleetgen/internal/kube/request"
)

// maxObjects ends a list that never does.
const maxObjects = 1_000_000

var errTooMany = errors.New("there are more than 1,000,000 objects; narrow the policy with an objectSelector")

// list makes the whole scope the index, or changes nothing. It names no version, which would admit a stale answer.
// Every object is read anew: after a restore, a UID and version that are known may stand for other content.
func (w *Watcher[S]) list(ctx context.Context) error {
	w.mu.Lock()
	w.observed = map[types.NamespacedName]struct{}{}
	before := w.version
	w.mu.Unlock()
	// The list answers any doubt so far.
	w.doubtIndex.lower()
	w.doubtVersion.lower()

	index, version := map[types.NamespacedName]*Entry[S]{}, ""
	add := func(item runtime.Object) error {
		if len(index) >= maxObjects {
			return errTooMany
		}
		object, err := decode.Unstructured(item)
		if err == nil {
			index[nameOf(object)] = w.compact(object)
		}
		return err
	}
	for page, err := range request.Pages(ctx, w.listPage, w.narrow(metav1.ListOptions{})) {
		if err == nil {
			version = page.GetResourceVersion()
			err = meta.EachListItem(page, add)
		}
		if err != nil {
			return w.failed("list", err)
		}
	}
	if newer(before, version) {
		w.manager.doubtAllBut(w)
	}
	w.replace(index, version)
	return nil
}

type page interface {
	runtime.Object
	metav1.ListInterface
}

func (w *Watcher[S]) listPage(ctx context.Context, options metav1.ListOptions) (page, error) {
	if w.scope.MetadataOnly {
		return w.metadata().List(ctx, options)
	}
	return w.wholeObjects().List(ctx, options)
}

func (w *Watcher[S]) wholeObjects() dynamic.ResourceInterface {
	return w.manager.clients.Dynamic(w.scope.User).Resource(w.scope.Resource).Namespace(w.scope.Namespace)
}

func (w *Watcher[S]) metadata() metadata.ResourceInterface {
	return w.manager.clients.Metadata(w.scope.User).Resource(w.scope.Resource).Namespace(w.scope.Namespace)
}

func (w *Watcher[S]) narrow(options metav1.ListOptions) metav1.ListOptions {
	options.LabelSelector = w.scope.Selector
	if w.scope.Name != "" {
		options.FieldSelector = fields.OneTermEqualSelector("metadata.name", w.scope.Name).String()
	}
	return options
}

func (w *Watcher[S]) failed(verb string, err error) error {
	return request.Failed(verb, w.scope.Resource, types.NamespacedName{Namespace: w.scope.Namespace, Name: w.scope.Name}, err)
}
