package policy

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/controller/deletion"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/controller/pinned"
	"github.com/fleetgen/fleetgen/internal/decide/rollout"
	"github.com/fleetgen/fleetgen/internal/member"
)

// memory is what the controller keeps of a policy between passes. Only that policy's Reconcile uses it.
type memory struct {
	reference v1.PolicyReference
	writes    *writer
	// record is the last that was read or stored. A write that outlasts its pass sets it too.
	record atomic.Pointer[record]
	// revisions keeps those in use compiled, so that each can be stored again.
	revisions map[string]*access.Revision
	// sources is nil unless they are staged.
	sources *member.SourceWatch
	// keptSources has the versions of the last pass, so that one which is lost can be stored again.
	keptSources []pinned.Version
	// waitingSince has, by assignment, when the wait for peers began.
	waitingSince map[types.UID]time.Time
}

func (c *Controller) memoryOf(reference v1.PolicyReference) *memory {
	if m, known := c.memories.Load(reference); known {
		return m.(*memory)
	}
	passIn := func(wait time.Duration) { c.queue.AddAfter(reference, wait) }
	m := &memory{reference: reference, writes: newWriter(c.ctx, passIn), revisions: map[string]*access.Revision{}}
	c.memories.Store(reference, m)
	return m
}

// Reconcile brings a policy's assignments, revisions and status in line with its spec.
func (c *Controller) Reconcile(ctx context.Context, reference v1.PolicyReference) (ctrl.Result, error) {
	kind := c.Kinds[schema.GroupKind{Group: reference.Group, Kind: reference.Kind}]
	if kind == nil {
		return ctrl.Result{}, nil
	}
	object, abandoned, err := Find(ctx, kind, client.ObjectKey{Namespace: reference.Namespace, Name: reference.Name})
	if err != nil {
		return ctrl.Result{}, err
	}
	m := c.memoryOf(reference)
	if abandoned {
		err = c.abandon(ctx, m, object)
		if m.writes.endPass() && err == nil {
			c.memories.Delete(reference)
		}
		return ctrl.Result{}, err
	}
	defer m.writes.endPass()
	again, err := c.reconcile(ctx, m, kind, object)
	return ctrl.Result{RequeueAfter: again}, err
}

// abandon removes all that the hub holds of a policy, and nothing in any member. The object is nil if it is gone.
func (c *Controller) abandon(ctx context.Context, m *memory, object *unstructured.Unstructured) error {
	c.tally.set(m.reference, nil)
	assignments, err := c.stored(ctx, m.reference)
	if err != nil {
		return err
	}
	var obsolete []*v1.PolicyAssignment
	for i := range assignments {
		obsolete = append(obsolete, &assignments[i])
	}
	outcomes := c.unassign(m, obsolete)
	if errors.Join(outcomes...) == nil && object != nil {
		outcomes = append(outcomes, c.removeFinalizer(m, object))
	}
	outcomes = append(outcomes, c.forgetRecords(ctx, m)...)
	m.stopWatching()
	_, versions, err := c.Pins.List(ctx, c.Client, m.reference)
	if err != nil {
		return err
	}
	outcomes = append(outcomes, c.forgetInForce(ctx, m), c.collect(ctx, m, nil, sets.New(versions...)))
	if failed := failure(errors.Join(outcomes...)); failed != nil {
		ctrl.LoggerFrom(ctx).Error(failed, "Cannot clean up after a deleted policy; retrying")
	}
	return nil
}

// reconcile makes one pass, and returns how soon the next is due, or 0. A write that fails ends no pass: it becomes an
// obstacle, and what does not depend on it goes on.
func (c *Controller) reconcile(ctx context.Context, m *memory, kind *optional.Kind, object *unstructured.Unstructured) (time.Duration, error) {
	var o obstacles
	protected := controllerutil.ContainsFinalizer(object, v1.Finalizer)
	if !protected {
		outcome := c.editFinalizers(m, "add the policy's finalizer", object, controllerutil.AddFinalizer)
		if outcome == nil {
			return 0, nil // The change brings the next pass.
		}
		o.note(outcome)
	}
	policy, unreadable := optional.DecodeReadable[v1.GeneratingPolicy](object)
	s, err := c.look(ctx, m, kind, policy)
	if err != nil {
		return 0, deletion.IgnoreWatchBehind(err)
	}
	successors, err := c.peers(ctx, m.reference, replacesAny)
	if err != nil {
		return 0, err
	}
	checked, invalid := Check(policy, successors, func() (*access.Revision, error) { return c.Revisions.Compile(m.reference, &policy.Spec) })
	o.invalid = cmp.Or(unreadable, invalid)
	if o.invalid == nil {
		o.invalid, err = c.checkLapse(ctx, s, checked.Revision.Name)
		if err != nil {
			return 0, err
		}
	}

	predecessor, startsUnknown := c.Records.Predecessor(ctx, m.reference)
	if startsUnknown == nil {
		s.inheritedStarts, startsUnknown = c.Records.InheritedStarts(ctx, m.reference, policy.Spec.Replaces, Written(policy))
	}
	if startsUnknown != nil { // No assignment may be made, since its start is not known.
		m.writes.passIn(lastRetry)
		o.note(&writeError{"read the policy's PolicyRecords", startsUnknown})
	}
	o.note(c.keepWitnesses(ctx, m, object))
	recorded, hasWork := s.inForce, !deleting(policy) || len(s.assignments) > 0
	var latest string
	if o.invalid == nil && hasWork {
		latest = checked.Revision.Name
		outcome := c.store(ctx, m, checked.Revision, policy.Generation)
		o.note(outcome)
		s.takeSpec(checked, outcome)
	}
	o.note(c.missingInputs(ctx, policy)...)
	versions, err := c.listSources(ctx, m, &s)
	if err != nil {
		return 0, err
	}
	o.note(c.stageSources(ctx, m, &s, versions)...)

	p := makePlan(s)
	if hasWork {
		// No member may get ahead of the record, nor see live values for want of a first version of the staged sources.
		unrecorded := errUnderWay
		if !s.stages() || s.inForce.Sources != "" {
			unrecorded = c.putInForce(m, policy, p.inForce)
		}
		if unrecorded != nil {
			o.note(unrecorded)
			versions.names = nil // One of them may be about to come in force, so none is collected.
			s.inForce, s.strategy = recorded, nil
			p = makePlan(s)
		}
		o.note(c.restore(ctx, m, p.revisions().Delete(latest), policy.Generation)...)
	}
	m.waitingSince = p.waitingSince(s)
	o.note(c.keepStarts(m, predecessor, s, p))

	// Without the finalizer, deleting the policy would leave a new member's downstreams behind.
	c.assign(m, p, protected && startsUnknown == nil)
	o.note(c.unassign(m, p.obsolete)...)
	if deleting(policy) && len(p.slots) == 0 && len(o.failed) == 0 {
		outcome := c.finish(ctx, m, object)
		if failure(outcome) == nil {
			return 0, ignoreUnderWay(outcome)
		}
		o.note(outcome)
	}
	summary := summarize(policy, p, o)
	summary.Rotations = s.rotations(summary.Sources, versions)
	c.report(m, object, policy, summary)
	c.warnOfWrites(m, policy, p, o)

	c.warn(m, policy, c.collect(ctx, m, p.keptRevisions(s).Insert(latest), p.unusedSources(s, versions)))
	c.warn(m, policy, c.retirePromotion(m, object, s))
	return p.wait, nil
}

// look gathers the situation, with what was last in force.
func (c *Controller) look(ctx context.Context, m *memory, kind *optional.Kind, policy *v1.GeneratingPolicy) (s situation, err error) {
	var members v1.MemberClusterList
	var assignments v1.PolicyAssignmentList
	if err := errors.Join(
		c.Client.List(ctx, &members, client.UnsafeDisableDeepCopy),
		c.Client.List(ctx, &assignments, client.UnsafeDisableDeepCopy, client.MatchingFields{byPolicy: m.reference.String()}),
	); err != nil {
		return s, err
	}
	slices.SortFunc(members.Items, func(a, b v1.MemberCluster) int { return cmp.Compare(a.Name, b.Name) })
	s = situation{
		policy: policy, members: members.Items, assignments: assignments.Items, now: c.Now(),
		prune: c.Prune.Fill(&policy.Spec).Prune, promotion: rollout.PromotionOf(policy), waitingSince: m.waitingSince,
		awaitedPeers: sync.OnceValues(func() ([]awaitedPeer, error) {
			peers, err := c.peers(ctx, m.reference, anyPolicy)
			return awaitedPeers(policy, peers), err
		}),
		assignmentOf: func(policy v1.PolicyReference, member string) *v1.PolicyAssignment {
			return c.assignmentOf(ctx, policy, member)
		},
	}
	s.inForce, err = c.readInForce(ctx, m, kind, policy)
	if err == nil {
		s.orphaning, err = c.orphansByRequest(ctx, s)
	}
	return s, err
}

// takeSpec puts a valid spec in force, as far as the outcome of storing its revision allows. The selector does not
// depend on the revision, but waits for one that is on its way, so that the members which it adds start with that.
func (s *situation) takeSpec(checked *Checked, stored error) {
	if !errors.Is(stored, errUnderWay) {
		s.inForce = s.inForce.withSelector(s.policy, checked.Selector.String(), s.now)
	}
	if stored == nil {
		s.inForce.Revision, s.strategy = checked.Revision.Name, &checked.Strategy
	}
}

// finish lets a deleted policy go once it has left every member.
func (c *Controller) finish(ctx context.Context, m *memory, object *unstructured.Unstructured) error {
	if m.writes.busyWith(writeAssignment) {
		return errUnderWay
	}
	left, err := c.stored(ctx, m.reference)
	if err != nil || len(left) > 0 {
		return err
	}
	return c.removeFinalizer(m, object)
}

func (c *Controller) removeFinalizer(m *memory, object *unstructured.Unstructured) error {
	return c.editFinalizers(m, "remove the policy's finalizer", object, controllerutil.RemoveFinalizer)
}

func (c *Controller) editFinalizers(m *memory, name string, object *unstructured.Unstructured, edit func(client.Object, string) bool) error {
	if !edit(object.DeepCopy(), v1.Finalizer) {
		return nil
	}
	return m.writes.do(name, "", func(ctx context.Context) error { return EditFinalizers(ctx, c.Client, object, edit) })
}

func ignoreUnderWay(outcome error) error {
	if errors.Is(outcome, errUnderWay) {
		return nil
	}
	return outcome
}
