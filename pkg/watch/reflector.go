package watch

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"
	metainternal "k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	apiwatch "k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"

	"github.com/fleetgen/fleetgen/internal/kube/request"
)

const (
	// A watch is asked to last for watchLength and up to a fifth more, and is cut off watchGrace after that.
	watchLength = 90 * time.Second
	watchGrace  = 10 * time.Second
)

// retries never pause for more than 15 s.
var retries = wait.Backoff{Duration: 200 * time.Millisecond, Factor: 2, Jitter: 0.5, Steps: 10, Cap: 10 * time.Second}

var (
	// emptyWatch is what client-go returns, with no error, once its connections keep closing before any answer.
	emptyWatch    = reflect.TypeOf(apiwatch.NewEmptyWatch())
	errUnanswered = errors.New("the connection closes before the watch begins")
	errBreaks     = errors.New("the watch keeps breaking off; check any proxy on the way")
)

// run lists and watches until ctx ends. Errors are reported through Err, not logged.
func (w *Watcher[S]) run(ctx context.Context) {
	defer w.manager.bodies.removeScope(&w.scope)
	ctx = logr.NewContext(ctx, logr.Discard())
	backoff, breaks := retries, 0
	for ctx.Err() == nil {
		attempt, end := context.WithCancel(ctx)
		w.mu.Lock()
		w.endAttempt = end
		w.mu.Unlock()

		source := &source[S]{Watcher: w}
		err := source.reflect(attempt)
		if attempt.Err() != nil || err == nil && time.Since(source.listed) > retries.Cap {
			backoff, breaks = retries, 0
		} else if err == nil {
			// The reflector only logs an error within a watch. One, such as a 410, is mended by the next list.
			if breaks++; breaks > 2 {
				err = w.failed("watch", errBreaks)
			}
		}
		if err != nil && attempt.Err() == nil {
			w.setErr(err)
		}
		select {
		case <-attempt.Done():
		case <-time.After(backoff.Step()):
		}
		end()
	}
}

func (w *Watcher[S]) restart() {
	w.mu.RLock()
	defer w.mu.RUnlock()
	w.endAttempt()
}

// reflect lists once, and then watches until that fails.
func (s *source[S]) reflect(ctx context.Context) error {
	options := cache.ReflectorOptions{Name: s.scope.Resource.Resource, Backoff: new(retries)}
	err := cache.NewReflectorWithOptions(s, nil, s, options).ListAndWatchWithContext(ctx)
	if failed := request.Cause(err); failed != nil {
		return failed
	}
	return err
}

// source is both ends of one reflector: where it reads from, and where it stores to.
type source[S any] struct {
	*Watcher[S]
	// listed is when the list ended, and the watch began.
	listed time.Time
}

func (*source[S]) IsWatchListSemanticsUnSupported() bool { return true }

func (s *source[S]) List(options metav1.ListOptions) (runtime.Object, error) {
	return s.ListWithContext(s.manager.ctx, options)
}

func (s *source[S]) Watch(options metav1.ListOptions) (apiwatch.Interface, error) {
	return s.WatchWithContext(s.manager.ctx, options)
}

// listed is an object of a list, already reduced to its entry.
type listed[S any] struct {
	metav1.TypeMeta
	name  types.NamespacedName
	entry *Entry[S]
}

func (l *listed[S]) DeepCopyObject() runtime.Object { return new(*l) }

// ListWithContext returns the whole scope, whatever the options. The reflector's resourceVersion would admit a stale
// answer, and once a continue token has expired its pager takes the next answer for the whole list.
func (s *source[S]) ListWithContext(ctx context.Context, _ metav1.ListOptions) (runtime.Object, error) {
	s.mu.Lock()
	s.observed = map[types.NamespacedName]struct{}{}
	s.mu.Unlock()
	list := &metainternal.List{}
	add := func(object *unstructured.Unstructured) {
		name := nameOf(object)
		entry := s.Entry(name)
		if entry == nil || entry.ResourceVersion != object.GetResourceVersion() || entry.UID != object.GetUID() {
			entry = s.compact(object)
		}
		list.Items = append(list.Items, &listed[S]{name: name, entry: entry})
	}
	for page, err := range request.Pages(ctx, s.listPage, s.narrow(metav1.ListOptions{})) {
		if err == nil {
			list.ResourceVersion = page.GetResourceVersion()
			err = meta.EachListItem(page, func(item runtime.Object) error { return withObject(item, add) })
		}
		if err != nil {
			return nil, s.failed("list", err)
		}
	}
	return list, nil
}

type page interface {
	runtime.Object
	metav1.ListInterface
}

func (w *Watcher[S]) listPage(ctx context.Context, options metav1.ListOptions) (page, error) {
	clients, scope := w.manager.clients, w.scope
	if scope.MetadataOnly {
		return clients.Metadata(scope.User).Resource(scope.Resource).Namespace(scope.Namespace).List(ctx, options)
	}
	return clients.Dynamic(scope.User).Resource(scope.Resource).Namespace(scope.Namespace).List(ctx, options)
}

func (s *source[S]) WatchWithContext(ctx context.Context, options metav1.ListOptions) (apiwatch.Interface, error) {
	clients, scope := s.manager.clients, s.scope
	open := clients.Dynamic(scope.User).Resource(scope.Resource).Namespace(scope.Namespace).Watch
	if scope.MetadataOnly {
		open = clients.Metadata(scope.User).Resource(scope.Resource).Namespace(scope.Namespace).Watch
	}
	length := wait.Jitter(watchLength, 0.2)
	options.TimeoutSeconds = new(int64(length.Seconds()))
	bounded, cancel := context.WithTimeout(ctx, length+watchGrace)
	stream, err := open(bounded, s.narrow(options))
	if reflect.TypeOf(stream) == emptyWatch {
		err = errUnanswered
	}
	if err = s.failed("watch", err); err != nil {
		if cancel(); ctx.Err() == nil {
			s.setErr(err) // the reflector retries a 429 by itself, and would never say
		}
		return nil, err
	}
	s.setErr(nil)
	return boundedWatch{stream, cancel}, nil
}

type boundedWatch struct {
	apiwatch.Interface
	cancel context.CancelFunc
}

func (b boundedWatch) Stop() {
	b.Interface.Stop()
	b.cancel()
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

func (s *source[S]) Add(item any) error    { return withObject(item, s.watched) }
func (s *source[S]) Update(item any) error { return withObject(item, s.watched) }
func (s *source[S]) Delete(item any) error { return withObject(item, s.left) }
func (s *source[S]) Resync() error         { return nil }

func (s *source[S]) Replace(items []any, version string) error {
	index := make(map[types.NamespacedName]*Entry[S], len(items))
	for _, item := range items {
		object := item.(*listed[S])
		index[object.name] = object.entry
	}
	s.replace(index, version)
	s.listed = time.Now()
	return nil
}

// withObject gives whole and metadata-only objects one form.
func withObject(item any, use func(*unstructured.Unstructured)) error {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(item)
	if err != nil {
		return fmt.Errorf("read watched object: %w", err)
	}
	use(&unstructured.Unstructured{Object: fields})
	return nil
}
