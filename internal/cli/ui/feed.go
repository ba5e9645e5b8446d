package ui

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/controller/shard"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

const (
	readEvery   = 2 * time.Second
	readTimeout = 10 * time.Second
	// firstWait is how long the first Reading waits for the assignments.
	firstWait = 500 * time.Millisecond
)

// Reading is the hub at one time. It is never modified.
type Reading struct {
	// Snapshot and Status are as the hub has left them, if that is down. Status.Hub says so.
	*report.Snapshot
	Status     report.Status
	Exceptions []unstructured.Unstructured
	At         time.Time
	// Partial is true until the assignments, which are many, have come.
	Partial bool
	// Failure says why there is no later Reading.
	Failure string

	// named has the policies of each name, which are several if the name is in several groups.
	named map[string][]*v1.GeneratingPolicy
}

// Feed reads the hub again and again. It watches the assignments, and lists the rest.
type Feed struct {
	Config       *rest.Config
	Client       client.Reader
	Leases       *shard.Leases
	HubNamespace string

	latest atomic.Pointer[Reading]
	watch  *assignmentWatch
}

// Latest may be called once Start has succeeded.
func (f *Feed) Latest() *Reading { return f.latest.Load() }

// Start takes the first Reading, and goes on until ctx ends.
func (f *Feed) Start(ctx context.Context) error {
	if err := f.read(ctx); err != nil {
		return err
	}
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(readEvery):
				f.refresh(ctx)
			}
		}
	}()
	return nil
}

// refresh gives the watch up after any failure: one that is reconnecting would serve old data in silence.
func (f *Feed) refresh(ctx context.Context) {
	err := f.read(ctx)
	if err == nil {
		return
	}
	old := *f.Latest()
	old.Failure = err.Error()
	f.latest.Store(&old)
	if f.watch != nil {
		f.watch.stop()
		f.watch = nil
	}
}

func (f *Feed) read(lasting context.Context) (err error) {
	ctx, cancel := context.WithTimeout(lasting, readTimeout)
	defer cancel()
	if f.watch == nil {
		f.watch, err = watchAssignments(lasting, f.Config)
	}
	if err != nil {
		_, plain := report.Read(ctx, f.Client) // it explains a cluster that is no hub
		return errors.Join(plain, err)
	}
	if failure := f.watch.failure.Load(); failure != nil {
		return *failure
	}
	from := reader{Reader: f.Client}
	if f.watch.informer.HasSynced() {
		from.assignments = f.watch.cache
	}
	next, err := take(ctx, from, func(s *report.Snapshot) error { return s.ReadHeartbeats(ctx, f.Leases, f.HubNamespace) })
	if err != nil {
		return err
	}
	next.Partial = from.assignments == nil
	if last := f.Latest(); !next.Partial || last == nil || last.Partial {
		f.latest.Store(next)
	}
	return nil
}

func take(ctx context.Context, from client.Reader, complete func(*report.Snapshot) error) (r *Reading, err error) {
	r = &Reading{At: time.Now()}
	r.Snapshot, err = report.Read(ctx, from)
	if err != nil {
		return nil, err
	}
	exceptions, passedOver, err := report.Exceptions(ctx, from)
	if err := errors.Join(err, complete(r.Snapshot)); err != nil {
		return nil, err
	}
	r.Exceptions, r.PassedOver = exceptions, append(r.PassedOver, passedOver...)
	if r.Status = r.Snapshot.Status(nil); r.Status.Hub.State == report.HubDown {
		hub := r.Status.Hub
		r.Snapshot = r.AsLeft()
		r.Status = r.Snapshot.Status(nil)
		r.Status.Hub = hub
	}
	r.named = map[string][]*v1.GeneratingPolicy{}
	for _, policies := range [][]v1.GeneratingPolicy{r.Policies, r.Legacy} {
		for i := range policies {
			name := words.PolicyName(policy.ReferenceTo(&policies[i]))
			r.named[name] = append(r.named[name], &policies[i])
		}
	}
	return r, nil
}

// reader has no assignments while that is nil.
type reader struct {
	client.Reader
	assignments client.Reader
}

func (r reader) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	switch _, watched := list.(*v1.PolicyAssignmentList); {
	case !watched:
		return r.Reader.List(ctx, list, options...)
	case r.assignments == nil:
		return nil
	}
	return r.assignments.List(ctx, list, client.UnsafeDisableDeepCopy)
}

type assignmentWatch struct {
	cache    cache.Cache
	informer cache.Informer
	failure  atomic.Pointer[error]
	stop     context.CancelFunc
}

func watchAssignments(ctx context.Context, config *rest.Config) (w *assignmentWatch, err error) {
	w = &assignmentWatch{}
	w.cache, err = cache.New(config, cache.Options{
		Scheme: app.Scheme(), DefaultTransform: cache.TransformStripManagedFields(),
		DefaultWatchErrorHandler: func(_ context.Context, _ *toolscache.Reflector, err error) { w.failure.Store(&err) },
	})
	if err == nil {
		w.informer, err = w.cache.GetInformer(ctx, &v1.PolicyAssignment{}, cache.BlockUntilSynced(false))
	}
	if err != nil {
		return nil, err
	}
	ctx, w.stop = context.WithCancel(ctx)
	go func() { _ = w.cache.Start(ctx) }() // it fails only if it is started twice
	brief, cancel := context.WithTimeout(ctx, firstWait)
	defer cancel()
	w.cache.WaitForCacheSync(brief)
	return w, nil
}
