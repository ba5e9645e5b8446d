package fleet

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/internal/kube/edits"
	"github.com/fleetgen/fleetgen/internal/login/rotation"
	"github.com/fleetgen/fleetgen/internal/member"
	"github.com/fleetgen/fleetgen/pkg/clusters"
)

// runner is one member in this process. Only that member's Reconcile uses it, but for the atomic fields, which metrics read.
type runner struct {
	fleet *Fleet
	name  string
	uid   types.UID

	// prober is nil while the member has no Secret.
	prober     *clusters.Member
	stopProber context.CancelFunc
	// offered identifies the version of the Secret that was last read, and refused says what is wrong with it.
	offered       string
	refused       error
	secretChanged time.Time
	rotation      rotation.Schedule
	renewal       renewal

	connection  *clusters.Connection
	loop        atomic.Pointer[member.Loop]
	stopLoop    context.CancelFunc
	assignments map[types.UID]*assignment
	ready       atomic.Bool
	// stampRemoval is nil unless one is due.
	stampRemoval *stampRemoval
}

func (r *runner) reconcile(ctx context.Context, registered *v1.MemberCluster) (ctrl.Result, error) {
	if err := r.readCredentials(ctx, registered); err != nil {
		return ctrl.Result{}, err
	}
	var state clusters.State
	if r.prober != nil {
		state = r.prober.State()
	}
	usable, err := r.reportHealth(ctx, registered, state)
	if !usable || state.Connection != r.connection {
		r.halt()
	}
	if !usable {
		return ctrl.Result{}, err
	}
	if r.connection == nil {
		var loopCtx context.Context
		loopCtx, r.stopLoop = context.WithCancel(ctrl.LoggerInto(r.fleet.ctx, ctrl.LoggerFrom(r.fleet.ctx).WithValues("member", r.name)))
		r.connection = state.Connection
		r.loop.Store(r.fleet.Hub.NewLoop(loopCtx, access.Connected(state.Connection)))
	}
	wait, failure := r.assign(ctx, registered, state)
	r.loop.Load().SetReachable(state.Err == nil) // A member that is back must first have what it missed.
	r.followRequester(registered)
	r.followRenewal(registered)
	if err := errors.Join(err, failure); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: wait}, nil
}

// readCredentials offers each new version of the Secret to the prober. A broken one leaves a working connection alone;
// taking the Secret away ends it.
func (r *runner) readCredentials(ctx context.Context, registered *v1.MemberCluster) error {
	secret, err := ReadSecret(ctx, r.fleet.Client, r.fleet.Trust, registered)
	if _, refused := errors.AsType[refusal](err); refused {
		r.stop()
		r.refused = err
		return nil
	} else if err != nil {
		return err
	}
	version := string(secret.UID) + secret.ResourceVersion + string(registered.Spec.SecretRef.Format)
	for _, offer := range registered.Spec.AccessProviders {
		version += digest.Stable(20, offer.Name, string(offer.Cluster.Raw))
	}
	if version == r.offered {
		return nil
	}
	if r.prober == nil {
		var proberCtx context.Context
		proberCtx, r.stopProber = context.WithCancel(r.fleet.ctx)
		r.prober = clusters.NewMember(proberCtx, func() { r.fleet.queue.Add(r.name) })
	}
	config, err := ParseSecret(r.fleet.Credentials, registered, secret)
	r.prober.Offer(config)
	r.offered, r.refused, r.secretChanged = version, err, edits.LastChange(secret)
	r.rotation = rotation.ScheduleOf(secret)
	return nil
}

// assign hands the loop the member's assignments. It returns the time until an exception expires, or 0.
func (r *runner) assign(ctx context.Context, registered *v1.MemberCluster, state clusters.State) (wait time.Duration, err error) {
	var list v1.PolicyAssignmentList
	if err := r.fleet.Client.List(ctx, &list, client.MatchingFields{byMember: r.name}); err != nil {
		return 0, err
	}
	exceptions, err := r.fleet.Exceptions.All(ctx)
	if err != nil {
		return 0, err
	}
	present := map[types.UID]bool{}
	for i := range list.Items {
		present[list.Items[i].UID] = true
	}
	for uid, a := range r.assignments { // first, as one of the same policy may be about to start
		if !present[uid] {
			a.end(deleted)
			delete(r.assignments, uid)
		}
	}
	// Those that leave come last, so that any heir of theirs is running by then.
	slices.SortFunc(list.Items, func(a, b v1.PolicyAssignment) int { return cmp.Compare(a.Spec.Removal, b.Spec.Removal) })
	inputs := Inputs{Member: registered, Version: state.Version, Assignments: list.Items, Exceptions: exceptions, Pins: r.fleet.Pins, Now: r.fleet.Now()}
	for i := range list.Items {
		stored := &list.Items[i]
		// A member that is down is handed no other revision or sources, so that status names those which it last received.
		isNew := stored.Spec.Revision != stored.Status.Revision || stored.Spec.Sources != stored.Status.Sources
		if !runnable(stored, registered) || isNew && state.Err != nil {
			continue
		}
		var config member.Config
		var left time.Duration
		revision, failure := r.fleet.Revisions.Load(ctx, stored.Spec.Policy, stored.Spec.Revision)
		if failure == nil {
			config, left, failure = inputs.Config(ctx, stored, revision)
		}
		if r.assignments[stored.UID] == nil {
			r.assignments[stored.UID] = r.fleet.newAssignment(stored)
		}
		a := r.assignments[stored.UID]
		if failure != nil {
			err = errors.Join(err, a.lacks(stored, failure))
			continue
		}
		if left > 0 {
			wait = min(cmp.Or(wait, left), left)
		}
		a.run(r.loop.Load(), registered, stored, config)
	}
	return wait, err
}

// runnable reports false for an assignment that the policy controller has yet to complete or replace. One that 0.2.0 left
// leaving its member lacks the staged sources with which the policy is to be enforced meanwhile.
func runnable(a *v1.PolicyAssignment, registered *v1.MemberCluster) bool {
	incomplete := a.Spec.Revision == "" || a.Spec.Removal != "" && a.Spec.Prune == nil
	return !incomplete && a.IsFor(registered)
}

// halt ends all work in the member. The assignments keep their state for the next connection.
func (r *runner) halt() {
	if r.connection == nil {
		return
	}
	r.stopLoop()
	r.stopStampRemoval()
	r.stopRenewal()
	for _, a := range r.assignments {
		a.stop()
	}
	r.connection = nil
	r.loop.Store(nil)
}

// release gives the member up, for another process to take.
func (r *runner) release() {
	if r.connection != nil {
		r.stopLoop() // so that no assignment goes on while another is waited for
	}
	for _, a := range r.assignments {
		a.end(released)
	}
	r.stop()
}

// stop drops the connection.
func (r *runner) stop() {
	r.halt()
	if r.prober != nil {
		r.stopProber()
		r.prober, r.offered = nil, ""
	}
}
