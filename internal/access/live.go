package access

import (
	"context"
	"errors"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Live is a Source that asks the API servers, once for each read. It is safe for concurrent use.
type Live struct {
	view    *View
	answers once[engine.Read, []*unstructured.Unstructured]
}

// Live returns a Source that knows nothing yet.
func (v *View) Live() *Live { return &Live{view: v} }

// Read implements Source.
func (l *Live) Read(ctx context.Context, read engine.Read) ([]*unstructured.Unstructured, error) {
	client := l.view.Client()
	if read.Hub {
		client = l.view.Hub.Dynamic("")
	}
	return l.answers.get(read, func() ([]*unstructured.Unstructured, error) {
		if read.Name == "" {
			ctx, _ := request.WithAllowance(ctx, request.MaxAllowance) // The answer serves other evaluations too.
			return request.List(ctx, client, read.Resource, read.Namespace, metav1.ListOptions{LabelSelector: read.Selector})
		}
		return AsList(request.Get(ctx, client, read.Resource, downstream.NameOfRead(read), strings.Fields(read.Subresource)...))
	})
}

// Namespace implements Source.
func (l *Live) Namespace(ctx context.Context, name string) (*unstructured.Unstructured, error) {
	return request.Get(ctx, l.view.Member.Dynamic(""), Namespaces, types.NamespacedName{Name: name})
}

// AsList turns the result of a get into that of a read.
func AsList(object *unstructured.Unstructured, err error) ([]*unstructured.Unstructured, error) {
	if object == nil {
		return nil, err
	}
	return []*unstructured.Unstructured{object}, err
}

// once computes one answer for each key. Later callers wait on a channel: under testing/synctest, time stands still for
// those who wait on a sync.Once.
type once[K comparable, V any] struct{ answers sync.Map }

// answer is the result for one key. Its other fields are set before done is closed.
type answer[V any] struct {
	done  chan struct{}
	value V
	err   error
}

// errCutShort is what later callers get if the first one panics.
var errCutShort = errors.New("the read was cut short")

func (o *once[K, V]) get(key K, compute func() (V, error)) (V, error) {
	stored, asked := o.answers.LoadOrStore(key, &answer[V]{done: make(chan struct{}), err: errCutShort})
	a := stored.(*answer[V])
	if asked {
		<-a.done
		return a.value, a.err
	}
	defer close(a.done)
	a.value, a.err = compute()
	return a.value, a.err
}
