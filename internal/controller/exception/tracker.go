package exception

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	toolscache "k8s.io/client-go/tools/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgen/fleetgen/internal/telemetry/status"
)

const (
	// A survey is taken every so often though no event has come, since a watch that fails tells nobody.
	surveyPeriod  = 20 * time.Second
	surveyRetry   = time.Second
	surveyTimeout = 10 * time.Second
	// renamePeriod is the period while an exception holds for a name that it has dropped.
	renamePeriod = 3 * time.Second
	// failureGrace is how long surveys may fail before policies say so. A CRD that is new cannot be listed at once.
	failureGrace = 3 * time.Second
)

// tracker keeps a current Survey. It asks the API server, and uses the cache's events only to know when: two caches cannot
// tell whether an exception went before its CRD or with it.
type tracker struct {
	live   client.Reader
	writer client.Writer
	// namespace is the hub's. Only a tracker that stores writes the copy there.
	namespace string
	stores    bool
	now       func() time.Time
	compile   func(context.Context, *unstructured.Unstructured) (*Exception, error)
	policies  func(context.Context) ([]unstructured.Unstructured, error)

	// events counts those of exceptions and their CRDs. Each signals wake.
	events atomic.Int64
	wake   chan struct{}
	latest atomic.Pointer[state]

	// turn is held while a survey is taken, and guards the rest. It is a channel of one element, since fake time stands
	// still while anyone waits for a mutex.
	turn chan struct{}
	// kept outlasts a Secret that is damaged or cannot be written. secret is the UID of the one that was last read.
	kept      []kept
	secret    types.UID
	listeners []func()
}

// state is the outcome of one survey. It is never modified.
type state struct {
	Survey
	// events is the tracker's count when it began.
	events int64
	// known is false until a survey has succeeded.
	known bool
	// failure is nil if this one has. overdue is true if none has for failureGrace.
	failure      error
	failingSince time.Time
	overdue      bool
}

func (t *tracker) changed() {
	t.events.Add(1)
	signal(t.wake)
}

func signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

func (t *tracker) onChange(listener func()) {
	t.turn <- struct{}{}
	defer func() { <-t.turn }()
	t.listeners = append(t.listeners, listener)
}

// current returns a state that is no older than any event so far.
func (t *tracker) current(ctx context.Context) *state { return t.after(ctx, t.events.Load()) }

// after returns a state that is no older than the first so many events.
func (t *tracker) after(ctx context.Context, events int64) *state {
	if s := t.latest.Load(); s.events >= events {
		return s
	}
	t.turn <- struct{}{}
	defer func() { <-t.turn }()
	if t.latest.Load().events < events {
		t.survey(ctx)
	}
	return t.latest.Load()
}

// run takes the surveys that nobody asks for, until ctx ends.
func (t *tracker) run(ctx context.Context, informers cache.Informers) error {
	secrets, err := informers.GetInformer(ctx, &corev1.Secret{})
	if err != nil {
		return err
	}
	secretChanged := make(chan struct{}, 1)
	onSecret := func(object any) {
		if name, _ := toolscache.DeletionHandlingObjectToName(object); name == toolscache.NewObjectName(t.namespace, CopySecret) {
			signal(secretChanged)
		}
	}
	_, err = secrets.AddEventHandler(toolscache.ResourceEventHandlerFuncs{UpdateFunc: func(_, now any) { onSecret(now) }, AddFunc: onSecret, DeleteFunc: onSecret})
	if err != nil {
		return err
	}
	for {
		wait := surveyPeriod
		switch s := t.current(ctx); {
		case s.failure != nil:
			wait = surveyRetry
		case slices.ContainsFunc(s.All, func(e *Exception) bool { return len(e.dropped) > 0 }):
			wait = renamePeriod
		}
		select {
		case <-ctx.Done():
			return nil
		case <-t.wake:
			continue
		case <-secretChanged:
		case <-time.After(wait):
		}
		t.turn <- struct{}{}
		t.survey(ctx)
		<-t.turn
	}
}

// survey makes the next state, and tells the listeners if that is news. The caller holds t.turn.
func (t *tracker) survey(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, surveyTimeout)
	defer cancel()
	last, began := t.latest.Load(), time.Now()
	next := &state{events: t.events.Load()}
	next.Survey, next.failure = t.take(ctx, last)
	next.known = last.known || next.failure == nil
	if next.failure != nil {
		next.failingSince = began
		if last.failure != nil {
			next.failingSince = last.failingSince
		}
		next.overdue = time.Since(next.failingSince) >= failureGrace
	}
	t.latest.Store(next)
	if next.overdue && !last.overdue {
		ctrl.Log.Error(next.failure, "Cannot read the exceptions; retrying")
	}
	if next.known != last.known || next.overdue != last.overdue || !next.equals(last.Survey) {
		for _, listener := range t.listeners {
			listener()
		}
	}
}

// take reads the exceptions, and stores their copy. What cannot be read stays as it was. The caller holds t.turn.
func (t *tracker) take(ctx context.Context, last *state) (Survey, error) {
	stored, err := readCopy(ctx, t.live, t.namespace)
	if err != nil {
		return last.Survey, fmt.Errorf("read the hub's copy of them: %w", err)
	}
	if stored.damage != nil && !last.known {
		return last.Survey, stored.damage
	}
	if deleted := t.secret != "" && t.secret != stored.secret.UID; deleted { // which is how a person ends those that are lost
		t.kept = slices.DeleteFunc(t.kept, func(k kept) bool { return k.lost })
	}
	t.secret = stored.secret.UID

	found, failure := list(ctx, t.live, slices.Concat(stored.exceptions, t.kept), t.now())
	t.endDropped(ctx, found)
	var survey Survey
	survey, t.kept = surveyOf(found, t.now(), func(object *unstructured.Unstructured) (*Exception, error) { return t.compile(ctx, object) })
	if t.stores {
		err = client.IgnoreAlreadyExists(status.IgnoreStale(stored.replace(ctx, t.writer, t.kept)))
	}
	if err != nil && ctx.Err() == nil {
		ctrl.Log.Error(err, "Cannot store the copy of the exceptions; retrying", "secret", CopySecret)
	}
	return survey, failure
}

// endDropped takes from some exceptions the dropped names for which they no longer hold. While a kind of policy cannot be
// listed the names stay, and the rest of the survey goes on.
func (t *tracker) endDropped(ctx context.Context, exceptions []kept) {
	if !slices.ContainsFunc(exceptions, func(k kept) bool { return len(k.Dropped) > 0 }) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	policies, err := t.policies(ctx)
	if err != nil {
		ctrl.Log.Error(err, "Cannot list the policies that exceptions no longer name; retrying")
		return
	}
	for i, k := range exceptions {
		exceptions[i].Dropped = k.stillHeld(policies, t.now())
	}
}
