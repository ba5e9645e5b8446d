package memory

import (
	"context"
	"slices"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
)

// Mishap is what can befall an open watch.
type Mishap int

const (
	// Cut ends it, and loses the events that were on their way.
	Cut Mishap = iota + 1
	// Expire ends it with 410 Gone.
	Expire
	// Silence leaves it open, with nothing more to say, until the client gives up or another mishap ends it.
	Silence
)

// Disturb has a mishap befall the open watches that match.
func (s *Server) Disturb(mishap Mishap, match func(Request) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.watches {
		if match(w.request) {
			w.suffer(mishap)
		}
	}
}

// stream is one open watch.
type stream struct {
	server   *Server
	table    *table
	request  Request
	selected selection
	// lag is how long each event is on its way.
	lag time.Duration
	// present gives the client its own copy of an object.
	present func(*unstructured.Unstructured) runtime.Object
	events  chan watch.Event
	wake    chan struct{}
	stop    context.CancelFunc

	// The Server's mutex guards these.
	queue  []change
	mishap Mishap
}

// change is an event that has yet to be delivered.
type change struct {
	kind    watch.EventType
	object  *unstructured.Unstructured
	version int64
	due     time.Time
}

func (w *stream) Stop()                          { w.stop() }
func (w *stream) ResultChan() <-chan watch.Event { return w.events }

// open begins to deliver what has happened since the version in options. The caller holds the Server's mutex.
func (w *stream) open(ctx context.Context, options metav1.ListOptions) {
	s := w.server
	w.events, w.wake = make(chan watch.Event), make(chan struct{}, 1)
	ctx, w.stop = context.WithCancel(ctx)
	s.watches = append(s.watches, w)
	go w.run(ctx, options)

	from, _ := strconv.ParseInt(options.ResourceVersion, 10, 64)
	streamsList := options.SendInitialEvents != nil && *options.SendInitialEvents
	if from == 0 || streamsList {
		for _, object := range w.selected.of(w.table.objects) {
			w.enqueue(watch.Added, object, s.version)
		}
		if streamsList {
			end := w.table.New("", "")
			end.SetAnnotations(map[string]string{metav1.InitialEventsAnnotationKey: "true"})
			w.enqueue(watch.Bookmark, end, s.version)
		}
		return
	}
	missed, known := s.since(from)
	if !known {
		w.suffer(Expire)
	}
	for i, write := range missed {
		w.offer(write, from+int64(i)+1)
	}
}

// offer queues the event that a write is to this watch, if any.
func (w *stream) offer(write Write, version int64) {
	if write.Resource != w.table.GroupVersionResource {
		return
	}
	was, is := w.selected.has(write.Before), w.selected.has(write.After)
	switch {
	case was && is:
		w.enqueue(watch.Modified, write.After, version)
	case is:
		w.enqueue(watch.Added, write.After, version)
	case was:
		w.enqueue(watch.Deleted, write.Before, version)
	}
}

func (w *stream) enqueue(kind watch.EventType, object *unstructured.Unstructured, version int64) {
	if w.mishap == 0 {
		w.queue = append(w.queue, change{kind, object, version, time.Now().Add(w.lag)})
		w.signal()
	}
}

func (w *stream) suffer(mishap Mishap) {
	w.mishap, w.queue = mishap, nil
	w.signal()
}

func (w *stream) signal() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *stream) run(ctx context.Context, options metav1.ListOptions) {
	defer w.close()
	var timeout <-chan time.Time
	if options.TimeoutSeconds != nil {
		timeout = time.After(time.Duration(*options.TimeoutSeconds) * time.Second)
	}
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.wake:
			if !w.deliver(ctx) {
				return
			}
		case <-timeout:
			w.timeOut(options.AllowWatchBookmarks)
		}
	}
}

// timeOut queues the end of the watch, which a silent one never tells.
func (w *stream) timeOut(bookmark bool) {
	w.server.mu.Lock()
	defer w.server.mu.Unlock()
	if bookmark {
		w.enqueue(watch.Bookmark, w.table.New("", ""), w.server.version)
	}
	w.enqueue(timedOut, nil, 0)
}

// timedOut stands in the queue for the end of the watch.
const timedOut watch.EventType = "timed out"

// deliver sends what is queued, and reports whether the watch goes on.
func (w *stream) deliver(ctx context.Context) bool {
	w.server.mu.Lock()
	queue, mishap := w.queue, w.mishap
	w.queue = nil
	w.server.mu.Unlock()

	if mishap == Expire {
		w.send(ctx, watch.Event{Type: watch.Error, Object: &apierrors.NewResourceExpired("too old resource version").ErrStatus})
	}
	for _, next := range queue {
		if sleep(ctx, time.Until(next.due)) != nil || next.kind == timedOut {
			return false
		}
		object := w.present(next.object)
		if next.kind == watch.Deleted || next.kind == watch.Bookmark {
			object.(metav1.Object).SetResourceVersion(strconv.FormatInt(next.version, 10))
		}
		w.send(ctx, watch.Event{Type: next.kind, Object: object})
	}
	return mishap != Cut && mishap != Expire
}

func (w *stream) send(ctx context.Context, event watch.Event) {
	select {
	case w.events <- event:
	case <-ctx.Done():
	}
}

func (w *stream) close() {
	w.stop()
	close(w.events)
	w.server.mu.Lock()
	defer w.server.mu.Unlock()
	w.server.watches = slices.DeleteFunc(w.server.watches, func(other *stream) bool { return other == w })
}
