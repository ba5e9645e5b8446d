package watch

import (
	"context"
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/fleetgen/fleetgen/internal/kube/request"
)

const (
	// deliveryTime is how long a watch is given to deliver a change that a list has shown.
	deliveryTime = time.Second
	// auditSpacing bounds the cost of doubts that keep coming.
	auditSpacing = 5 * time.Second
)

var errMissed = errors.New("the watch has missed a change")

// flag asks for an audit. Any goroutine may raise it, and many requests are one.
type flag chan struct{}

func newFlag() flag { return make(flag, 1) }

func (f flag) raise() {
	select {
	case f <- struct{}{}:
	default:
	}
}

func (f flag) lower() {
	select {
	case <-f:
	default:
	}
}

// startAudits checks the index beside the watch, from time to time and whenever it is in doubt, and has it listed
// afresh if it is found wanting. A watch cannot tell by itself: one from a version that the server has yet to reach is
// accepted, and stays silent. No audit is under way once stop has returned.
func (w *Watcher[S]) startAudits(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		err := w.auditUntilFailure(ctx)
		if ctx.Err() != nil {
			return
		}
		if errors.Is(err, errWentBack) {
			w.setErrIfNil(err)
		}
		w.restart()
	}()
	return func() {
		cancel()
		<-stopped
	}
}

func (w *Watcher[S]) auditUntilFailure(ctx context.Context) (err error) {
	resync := w.nextResync()
	for err == nil {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-resync:
			err = w.auditIndex(ctx)
			resync = w.nextResync()
			continue
		case <-w.doubtIndex:
			err = w.auditIndex(ctx)
		case <-w.doubtVersion:
			err = w.auditVersion(ctx)
		}
		if err == nil {
			sleep(ctx, auditSpacing)
		}
	}
	return err
}

// nextResync is nil, which never delivers, if resyncs are off.
func (w *Watcher[S]) nextResync() <-chan time.Time {
	period := w.manager.options.Resync
	if period <= 0 {
		return nil
	}
	return time.After(wait.Jitter(period*3/4, 2.0/3))
}

// auditVersion checks only that the server has come as far as the index, at the cost of one object's metadata.
func (w *Watcher[S]) auditVersion(ctx context.Context) error {
	version := w.currentVersion()
	list, err := w.metadata().List(ctx, w.narrow(metav1.ListOptions{Limit: 1}))
	if err == nil && newer(version, list.ResourceVersion) {
		return errWentBack
	}
	return err
}

// auditIndex compares the index with a list of metadata, which costs a small part of what whole objects do. So it also
// finds lost events, and a restored server whose versions have caught up.
func (w *Watcher[S]) auditIndex(ctx context.Context) error {
	differing, err := w.differences(ctx)
	if err != nil || len(differing) == 0 {
		return err
	}
	sleep(ctx, deliveryTime)
	for name, entry := range differing {
		if w.Entry(name) == entry {
			return errMissed
		}
	}
	return nil
}

// differences returns the entries, nil ones too, that a list does not bear out.
func (w *Watcher[S]) differences(ctx context.Context) (map[types.NamespacedName]*Entry[S], error) {
	// Both are from before the list, so a server that is in order has come at least as far.
	version, differing := w.currentVersion(), w.All()
	for page, err := range request.Pages(ctx, w.metadata().List, w.narrow(metav1.ListOptions{})) {
		if err != nil {
			return nil, err
		}
		if newer(version, page.ResourceVersion) {
			return nil, errWentBack
		}
		for i := range page.Items {
			object := &page.Items[i]
			name := types.NamespacedName{Namespace: object.Namespace, Name: object.Name}
			before := differing[name]
			if before.isOf(object) || w.Entry(name).isOf(object) {
				delete(differing, name)
			} else {
				differing[name] = before
			}
		}
	}
	return differing, nil
}

// isOf reports whether an entry, which may be nil, is of this version of this object.
func (e *Entry[S]) isOf(object metav1.Object) bool {
	return e != nil && e.UID == object.GetUID() && e.ResourceVersion == object.GetResourceVersion()
}
