package sweep

import (
	"cmp"
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/downstream/patch"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/plan"
	"github.com/fleetgen/fleetgen/internal/member/tenant"
	"github.com/fleetgen/fleetgen/internal/telemetry/audit"
	"github.com/fleetgen/fleetgen/internal/telemetry/metrics"
)

// sweepers bounds a sweep's requests in flight.
const sweepers = 8

// ErrDoubt says that the API server and an index disagree. Nothing is done until the watch has caught up.
var ErrDoubt = errors.New("the index is behind")

// Sighting is one look at a stray. It is never modified.
type Sighting struct {
	Marks   *downstream.Marks
	Version string
	// State, Heir and Foreign are as in a decide.Stray.
	State, Heir string
	Foreign     bool
	// Evidence is nil if the policy is leaving, or if none could be had.
	Evidence *decide.Evidence
}

// Worker does the requests of one sweep.
type Worker struct {
	Plan    *plan.Plan
	Outputs *outputs.Set
	Report  health.Reporter
	Tenants *tenant.Outbox
	// Heir, if set, names another policy that is to have an object. It fails while one of them cannot tell.
	Heir func(key downstream.Key, givenUp time.Time) (string, error)
}

// Each calls do for a few jobs at a time, and then done with each result. A panic fails only its own job.
func (w Worker) Each(jobs []*Job, do func(*Job) error, done func(*Job, error)) {
	var group errgroup.Group
	group.SetLimit(sweepers)
	for _, job := range jobs {
		group.Go(func() error {
			var err error
			if problem := w.Report.Survive(func() { err = do(job) }); problem != nil {
				err = problem
			}
			_ = w.Report.Survive(func() { done(job, err) }) // logged; the stray stays due, and so is reported
			return nil
		})
	}
	_ = group.Wait() // it has no errors: all jobs are to be tried
}

// Look sets each job's Sighting and Err. Both stay nil for an object that is no longer the policy's to prune.
func (w Worker) Look(ctx context.Context, jobs []*Job) {
	inquiry := w.Plan.View.Inquire()
	w.Each(jobs, func(job *Job) error { return w.look(ctx, inquiry, job) }, func(job *Job, err error) { job.Err = err })
}

func (w Worker) look(ctx context.Context, inquiry *access.Inquiry, job *Job) error {
	heir, undecided := w.heirOf(job) // first, since an heir may take the object by itself
	object, err := w.get(ctx, job)
	if err != nil || object == nil || object.GetUID() != job.UID {
		return err
	}
	seen, err := inquiry.Examine(ctx, job.Key, object)
	if err == nil && seen.Marks == nil {
		return nil
	}
	// Another installation's object keeps a policy from leaving, unless someone has asked for that to wait for nothing.
	if err == nil && seen.Foreign && (w.Plan.Removal == v1.RemovalOrphan || w.Plan.Removal == v1.RemovalDrained) {
		w.Report.Event(corev1.EventTypeWarning, v1.ReasonLeftBehind, downstream.Key{}, job.Key.String()+" stays as it is: another installation of this hub name wrote it")
		return nil
	}
	if err := cmp.Or(undecided, err); err != nil {
		return err
	}
	job.Sighting = &Sighting{
		Marks: seen.Marks, Version: object.GetResourceVersion(),
		State: seen.State, Heir: cmp.Or(heir, seen.Heir), Foreign: seen.Foreign,
	}
	if w.Plan.Removal == "" {
		job.Sighting.Evidence, err = inquiry.Evidence(ctx, job.Key, seen.Marks, object)
	}
	return err
}

func (w Worker) heirOf(job *Job) (string, error) {
	if w.Heir == nil || job.givenUp.IsZero() {
		return "", nil
	}
	return w.Heir(job.Key, job.givenUp)
}

// get returns nil if the object, or its kind, has gone.
func (w Worker) get(ctx context.Context, job *Job) (*unstructured.Unstructured, error) {
	if !w.Plan.InForce() {
		return nil, health.ErrSuperseded
	}
	watcher := w.Outputs.Watcher(outputs.KindOf(job.Resource, job.Key))
	if watcher == nil {
		return nil, nil
	}
	return watcher.Get(ctx, job.Key.Name)
}

// CarryOut deletes or releases a stray, if it is still the version that was judged. stillDue is asked last of all.
func (w Worker) CarryOut(ctx context.Context, job *Job, stillDue func(*Job) bool) error {
	object, err := w.get(ctx, job)
	switch {
	case err != nil:
		return err
	case object == nil || object.GetResourceVersion() != job.Sighting.Version:
		return ErrDoubt
	case !stillDue(job):
		return health.ErrSuperseded
	}
	err = w.act(ctx, job, object)
	if apierrors.IsConflict(err) {
		return ErrDoubt
	}
	return err
}

func (w Worker) act(ctx context.Context, job *Job, object *unstructured.Unstructured) error {
	if job.Decision.Action == decide.Overwrite { // its trigger sees the change, and writes
		err := w.Plan.Writer.AcceptEmpty(ctx, job.Resource, object, job.Sighting.Evidence.EmptyLists)
		if err == nil {
			w.record(job, audit.Update)
		}
		return err
	}
	act, reason, counter := w.Plan.Writer.Delete, v1.ReasonDeleted, metrics.Deletes
	if job.Decision.Action == decide.Release {
		act, reason, counter = w.Plan.Writer.Release, v1.ReasonReleased, metrics.Releases
	}
	if job.Key.Patch != 0 {
		act = w.withdrawal(job)
	}
	if job.Key.Patch != 0 && job.Decision.Action == decide.Delete {
		reason, counter = v1.ReasonWithdrawn, metrics.Updates
	}
	if err := act(ctx, job.Resource, object); err != nil {
		return err
	}
	counter.Inc()
	w.tell(job, object, reason)
	return nil
}

func (w Worker) withdrawal(job *Job) func(context.Context, schema.GroupVersionResource, *unstructured.Unstructured) error {
	extent := patch.Fields
	if job.Decision.Action == decide.Release {
		extent = patch.Nothing
	}
	return func(ctx context.Context, resource schema.GroupVersionResource, object *unstructured.Unstructured) error {
		writer, err := w.Plan.View.PatchWriter(ctx, resource)
		if err != nil {
			return err
		}
		after, err := writer.Withdraw(ctx, job.Key, w.Plan.View.Owner(), object, extent)
		if watcher := w.Outputs.Watcher(outputs.KindOf(resource, job.Key)); err == nil && watcher != nil {
			watcher.Observe(after) // the object's next patch is judged from that
		}
		if request.Gone(err, object.GetName()) {
			return nil
		}
		return err
	}
}

// CatchUp enters in a kind's index all that the API server has of the policy, and reports whether that is nothing. A
// write whose answer was lost is in no index until the watch tells of it, and once the policy is done with a kind
// nothing would look again.
func (w Worker) CatchUp(ctx context.Context, kind outputs.Kind) (empty bool, err error) {
	view, watcher, resource := w.Plan.View, w.Outputs.Watcher(kind), kind.Resource
	if watcher == nil {
		return false, nil
	}
	if kind.Patched {
		patched, err := view.PatchedObjects(ctx, resource)
		for _, object := range patched {
			watcher.Observe(object)
			if entry := watcher.Entry(downstream.NameOf(object)); entry == nil || entry.ResourceVersion != object.GetResourceVersion() {
				return false, ErrDoubt
			}
		}
		return len(patched) == 0, err
	}
	list := view.Client().Resource(resource).Namespace(view.Policy.Namespace).List
	options := metav1.ListOptions{LabelSelector: downstream.PolicySelector(view.Trust.HubName, view.Policy.Name)}
	empty = true
	for page, err := range request.Pages(ctx, list, options) {
		if err != nil {
			return false, request.Failed("list", resource, types.NamespacedName{Namespace: view.Policy.Namespace}, err)
		}
		for i := range page.Items {
			object := &page.Items[i]
			watcher.Observe(object)
			if watcher.Entry(downstream.NameOf(object)) == nil {
				return false, ErrDoubt
			}
			if marks := downstream.MarksOf(object); marks != nil && marks.Owner == view.Owner() {
				empty = false
			}
		}
	}
	return empty, nil
}
