package watch

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	apiwatch "k8s.io/apimachinery/pkg/watch"

	"github.com/fleetgen/fleetgen/internal/kube/decode"
	"github.com/fleetgen/fleetgen/internal/kube/request"
)

const (
	// A watch is asked to last for watchLength and up to a fifth more, and is cut off watchGrace after that.
	watchLength = 90 * time.Second
	watchGrace  = 10 * time.Second
	// moment is how long a watcher may be without a watch before Err says so.
	moment = 3 * time.Second
	// A watch that ends within shortestWatch, having delivered nothing, did not work.
	shortestWatch = time.Second
	// Proxies cut idle connections, but hardly any sooner than shortestIdleLimit.
	shortestIdleLimit = 25 * time.Second
	// toleratedBreaks is how many watches in a row may break at once. One, as by a 410, is mended by the next list.
	toleratedBreaks = 2
)

// retries never pause for more than 15 s.
var retries = wait.Backoff{Duration: 200 * time.Millisecond, Factor: 2, Jitter: 0.5, Steps: 10, Cap: 10 * time.Second}

var (
	// emptyWatch is what client-go returns, with no error, once its connections keep closing before any answer.
	emptyWatch     = reflect.TypeOf(apiwatch.NewEmptyWatch())
	errUnanswered  = errors.New("the connection closes before the watch begins")
	errBreaks      = errors.New("the watch keeps breaking off; check any proxy on the way")
	errInterrupted = fmt.Errorf("%w, since the watch was interrupted", ErrListing)
	errWentBack    = fmt.Errorf("%w, since the cluster went back to an earlier state", ErrListing)
)

// ending is how one watch ended.
type ending int

const (
	// onTime: the server ended it when it was asked to, and so was there until then. The next watch carries on.
	onTime ending = iota
	// cut: it ended early or fell silent, with no error. The next watch carries on, but may reach a server that has been
	// restored meanwhile, so the index is audited.
	cut
	// throttled: the server asked for a pause. After that it is as if cut.
	throttled
	// broken: it failed. Nothing is known of the server any more, so the scope is listed afresh.
	broken
)

// follower keeps a Watcher's index current. It belongs to one goroutine.
type follower[S any] struct {
	*Watcher[S]
	backoff wait.Backoff
	// breaks counts the watches in a row that broke within a moment.
	breaks int
	// gap runs while there is no watch.
	gap *alarm
	// doubt, unless nil, is raised once the next watch is open. Only then is it known which server there is to audit.
	doubt flag
}

// run lists and watches until ctx ends. Errors are reported through Err, not logged.
func (w *Watcher[S]) run(ctx context.Context) {
	defer w.manager.bodies.removeScope(&w.scope)
	ctx = logr.NewContext(ctx, logr.Discard())
	f := &follower[S]{Watcher: w, backoff: retries}
	for ctx.Err() == nil {
		attempt, end := context.WithCancel(ctx)
		w.mu.Lock()
		w.endAttempt = end
		w.mu.Unlock()

		f.listAndWatch(attempt)
		f.pause(attempt)
		if attempt.Err() != nil { // a fresh start was asked for
			f.backoff, f.breaks = retries, 0
		}
		end()
	}
	f.closeGap()
}

// restart has the scope listed afresh now.
func (w *Watcher[S]) restart() {
	w.mu.RLock()
	defer w.mu.RUnlock()
	w.endAttempt()
}

// listAndWatch lists once, and then keeps a watch open until one breaks.
func (f *follower[S]) listAndWatch(ctx context.Context) {
	if err := f.list(ctx); err != nil {
		f.fail(ctx, err)
		return
	}
	f.doubt = nil
	stopAudits := f.startAudits(ctx)
	defer stopAudits()

	for previous := onTime; ctx.Err() == nil; {
		began := time.Now()
		ended := f.watch(ctx)
		switch ended {
		case broken:
			return
		case throttled:
			f.doubt = f.doubtIndex
			f.pause(ctx)
		case cut:
			f.doubt = f.doubtAfterCut(previous, time.Since(began))
		}
		previous = ended
	}
}

// doubtAfterCut spares a cluster behind a proxy that cuts every watch a whole audit each time.
func (f *follower[S]) doubtAfterCut(previous ending, lasted time.Duration) flag {
	if previous == cut && lasted >= shortestIdleLimit {
		return f.doubtVersion
	}
	return f.doubtIndex
}

// watch runs one watch, from where the index is.
func (f *follower[S]) watch(ctx context.Context) ending {
	length := wait.Jitter(watchLength, 0.2).Truncate(time.Second)
	bounded, cancel := context.WithTimeout(ctx, length+watchGrace)
	defer cancel()
	bounded, meter := request.WithMeter(bounded, request.MaxAnswer)
	asked := time.Now()
	stream, err := f.open(bounded, length)
	if err != nil {
		f.fail(ctx, f.failed("watch", err))
		return endingOf(err)
	}
	defer stream.Stop()

	opened := time.Now()
	delivered, err := f.receive(bounded, stream, meter)
	lasted := time.Since(opened)
	f.openGap()
	if lasted > moment {
		f.breaks = 0
	}
	if lasted > retries.Cap {
		f.backoff = retries
	}
	if err == nil && !delivered && lasted < shortestWatch {
		err = errBreaks
	}
	switch {
	case err != nil:
		f.noteBreak(ctx, err)
		return endingOf(err)
	case bounded.Err() != nil || time.Since(asked) < length-time.Second:
		return cut
	}
	return onTime
}

func endingOf(err error) ending {
	if apierrors.IsTooManyRequests(err) {
		return throttled
	}
	return broken
}

func (f *follower[S]) open(ctx context.Context, length time.Duration) (apiwatch.Interface, error) {
	options := f.narrow(metav1.ListOptions{
		ResourceVersion: f.currentVersion(), TimeoutSeconds: new(int64(length.Seconds())), AllowWatchBookmarks: true,
	})
	open := f.wholeObjects().Watch
	if f.scope.MetadataOnly {
		open = f.metadata().Watch
	}
	asked := time.Now()
	stream, err := open(ctx, options)
	if utilnet.IsProbableEOF(err) || reflect.TypeOf(stream) == emptyWatch {
		return nil, errUnanswered
	}
	if err != nil {
		return nil, err
	}
	if time.Since(asked) > moment { // client-go and proxies retry in silence, perhaps across a restore
		f.doubt = f.doubtIndex
	}
	if f.doubt != nil {
		f.doubt.raise()
		f.doubt = nil
	}
	return stream, nil
}

// receive enters the events of a watch until it ends, and reports whether there were any.
func (f *follower[S]) receive(ctx context.Context, stream apiwatch.Interface, eventSize *request.Meter) (delivered bool, err error) {
	f.closeGap()
	// After several breaks a watch must last before it is believed, or Err would flap with each try.
	if f.breaks > toleratedBreaks {
		defer newAlarm(moment, func() { f.setErr(nil) }).stop()
	} else {
		f.setErr(nil)
	}
	for {
		select {
		case <-ctx.Done():
			return delivered, nil
		case event, open := <-stream.ResultChan():
			if !open || ctx.Err() != nil {
				return delivered, nil
			}
			eventSize.Reset()
			if err := f.handle(event); err != nil {
				return delivered, err
			}
			delivered = true
		}
	}
}

func (f *follower[S]) handle(event apiwatch.Event) error {
	if event.Type == apiwatch.Error {
		return apierrors.FromObject(event.Object)
	}
	metadata, err := meta.Accessor(event.Object)
	if err != nil {
		return err
	}
	version := metadata.GetResourceVersion()
	if newer(f.currentVersion(), version) {
		f.doubtIndex.raise() // only an aggregated API may deliver out of order for no such reason as a restore
	}
	if _, isUndecoded := event.Object.(*decode.Lazy); isUndecoded && !f.knows(nameOf(metadata), version) {
		f.awaitAnswer(nameOf(metadata))
	}
	if event.Type == apiwatch.Bookmark || event.Type != apiwatch.Deleted && f.knows(nameOf(metadata), version) {
		f.advance(version)
		return nil
	}
	object, err := decode.Unstructured(event.Object)
	switch {
	case err != nil:
	case event.Type == apiwatch.Deleted:
		f.left(object)
	default:
		f.watched(object)
	}
	return err
}

func (f *follower[S]) noteBreak(ctx context.Context, err error) {
	f.breaks++
	switch {
	case f.breaks <= toleratedBreaks:
	case apierrors.IsTooManyRequests(err):
		f.fail(ctx, f.failed("watch", err))
	default:
		f.fail(ctx, f.failed("watch", errBreaks))
	}
}

// fail reports an error, unless it only comes of the attempt having been ended.
func (f *follower[S]) fail(attempt context.Context, err error) {
	if attempt.Err() == nil {
		f.setErr(err)
	}
}

func (f *follower[S]) pause(ctx context.Context) { sleep(ctx, f.backoff.Step()) }

// openGap has Err say that the index is not current, unless a watch begins within a moment.
func (f *follower[S]) openGap() {
	f.gap = newAlarm(moment, func() { f.setErrIfNil(errInterrupted) })
}

func (f *follower[S]) closeGap() {
	if f.gap != nil {
		f.gap.stop()
		f.gap = nil
	}
}

// alarm is a timer whose function cannot run after stop has returned.
type alarm struct {
	timer *time.Timer
	rung  chan struct{}
}

func newAlarm(after time.Duration, ring func()) *alarm {
	rung := make(chan struct{})
	timer := time.AfterFunc(after, func() {
		defer close(rung)
		ring()
	})
	return &alarm{timer, rung}
}

// stop may be called only once.
func (a *alarm) stop() {
	if !a.timer.Stop() {
		<-a.rung
	}
}

// sleep returns early if ctx ends.
func sleep(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}
