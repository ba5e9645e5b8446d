package policy

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/controller/deletion"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/controller/pinned"
	"github.com/fleetgen/fleetgen/internal/member"
)

// memory is what the controller keeps of a policy between passes. Only that policy's Reconcile uses it.
type memory struct {
	reference v1.PolicyReference
	writes    *writes
	// revisions keeps those in use compiled, so that each can be stored again.
	revisions map[string]*access.Revision
	// sources is nil unless they are staged. lastSources is the number of the last version that this process stored.
	sources     *member.SourceWatch
	lastSources int
	// keptSources has the versions of the last pass, so that one which is lost can be stored again.
	keptSources []pinned.Version

	// uid is the policy that the rest is about. It is empty until a pass has made a plan.
	uid types.UID
	// inForce is never behind this process's own writes, as the cache can be.
	inForce    inForce
	reselected time.Time
	// waitingSince has, by member, when the wait for heirs began.
	waitingSince map[string]time.Time
}

func (c *Controller) memoryOf(reference v1.PolicyReference) *memory {
	if m, known := c.memories.Load(reference); known {
		return m.(*memory)
	}
	m := &memory{reference: reference, writes: newWrites(c.ctx), revisions: map[string]*access.Revision{}}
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
	var soak time.Duration
	if abandoned {
		err = c.abandon(ctx, m, object)
	} else {
		soak, err = c.reconcile(ctx, m, kind, object)
	}
	retry := m.writes.endPass()
	if err != nil {
		return ctrl.Result{}, err
	}
	if abandoned && retry == 0 {
		c.memories.Delete(reference)
	}
	return ctrl.Result{RequeueAfter: sooner(soak, retry)}, nil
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
	outcomes := c.unassign(m.writes, obsolete)
	if errors.Join(outcomes...) == nil && object != nil {
		outcomes = append(outcomes, c.removeFinalizer(m, object))
	}
	outcomes = append(outcomes, c.forgetRecords(ctx, m)...)
	m.stopWatching()
	_, versions, err := c.Pins.List(ctx, c.Client, m.reference)
	if err != nil {
		return err
	}
	outcomes = append(outcomes, c.collect(ctx, m, nil, nil), c.collectSources(m, sets.New(versions...)))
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
			return 0, nil // the change brings the next pass
		}
		o.note(outcome)
	}
	policy, unreadable := optional.DecodeReadable[v1.GeneratingPolicy](object)
	peers, err := c.peers(ctx, m.reference, replacesAny)
	if err != nil {
		return 0, err
	}
	checked, invalid := Check(policy, peers, func() (*access.Revision, error) { return c.Revisions.Compile(m.reference, &policy.Spec) })
	o.invalid = cmp.Or(unreadable, invalid)

	s, err := c.look(ctx, m, kind, policy)
	if err != nil {
		return 0, err
	}
	s.orphaning, err = c.orphansByRequest(ctx, s)
	if err != nil {
		return 0, deletion.IgnoreWatchBehind(err)
	}
	predecessor, startsUnknown := c.readPredecessor(ctx, m, m.reference)
	if startsUnknown == nil {
		s.inheritedStarts, startsUnknown = c.inheritedStarts(ctx, m, predecessor, policy)
	}
	o.note(c.keepWitnesses(ctx, m, object), startsUnknown)
	needsRevision := !deleting(policy) || len(s.assignments) > 0
	var latest string
	if o.invalid == nil && needsRevision {
		latest = checked.Revision.Name
		outcome := c.store(ctx, m, checked.Revision, policy.Generation)
		o.note(outcome)
		s.takeSpec(checked, outcome)
	}
	o.note(c.missingInputs(ctx, m.reference)...)
	versions, err := c.listSources(ctx, m, &s)
	if err != nil {
		return 0, err
	}
	o.note(c.stageSources(ctx, m, &s, versions)...)
	s.prune = c.Prune.Fill(&policy.Spec).Prune
	var peersUnknown error
	s.heirs = sync.OnceValue(func() []heir {
		peers, peersUnknown = c.peers(ctx, m.reference, anyPolicy)
		return heirs(policy, peers)
	})
	p := makePlan(s)
	if peersUnknown != nil {
		return 0, peersUnknown
	}
	m.remember(s, p)
	o.note(c.keepStarts(m, predecessor, s, p))

	// Without the finalizer, deleting the policy would leave a new member's downstreams behind.
	c.assign(m.writes, p, protected && startsUnknown == nil)
	o.note(c.unassign(m.writes, p.obsolete)...)
	if needsRevision {
		o.note(c.restore(ctx, m, p.revisions().Delete(latest), policy.Generation)...)
	}
	if deleting(policy) && len(p.slots) == 0 && len(o.failed) == 0 {
		outcome := c.finish(ctx, m, object)
		if failure(outcome) == nil {
			return 0, ignoreUnderWay(outcome)
		}
		o.note(outcome)
	}
	c.report(m, object, policy, summarize(policy, p, o))
	c.warnOfWrites(m, policy, p, o)

	wanted := p.revisions().Insert(latest, policy.Status.Revision, policy.Status.StableRevision) // a restart may go by status
	for _, entry := range p.history {
		wanted.Insert(entry.Revision)
	}
	c.warn(m, policy, c.collect(ctx, m, wanted, s.assignments))
	c.warn(m, policy, c.settleSources(m, versions, p, s.assignments))
	c.warn(m, policy, c.retirePromotion(m, object, s))
	return p.wait, nil
}

var errCacheBehind = errors.New("the cache has an earlier generation of the policy than its members have")

// look gathers the situation, with what was last in force.
func (c *Controller) look(ctx context.Context, m *memory, kind *optional.Kind, policy *v1.GeneratingPolicy) (situation, error) {
	var members v1.MemberClusterList
	var assignments v1.PolicyAssignmentList
	if err := errors.Join(
		c.Client.List(ctx, &members, client.UnsafeDisableDeepCopy),
		c.Client.List(ctx, &assignments, client.UnsafeDisableDeepCopy, client.MatchingFields{byPolicy: m.reference.String()}),
	); err != nil {
		return situation{}, err
	}
	slices.SortFunc(members.Items, func(a, b v1.MemberCluster) int { return cmp.Compare(a.Name, b.Name) })
	s := situation{policy: policy, members: members.Items, assignments: assignments.Items, now: c.Now()}
	s.assignmentOf = func(policy v1.PolicyReference, member string) *v1.PolicyAssignment {
		return c.assignmentOf(ctx, policy, member)
	}

	record := m.inForce
	if m.uid == policy.UID {
		s.reselected, s.waitingSince = m.reselected, m.waitingSince
	} else {
		record = inForce{}
		if policy.Generation > 1 && policy.Status.ObservedGeneration != policy.Generation {
			// An earlier leader may have written what neither status nor this cache shows yet.
			live, err := c.stored(ctx, m.reference)
			if err != nil {
				return s, err
			}
			record = recorded(policy, live, record)
		}
	}
	record = recorded(policy, s.assignments, record)
	if max(record.RevisionGeneration, record.SelectorGeneration) > policy.Generation {
		live, err := kind.GetLive(ctx, client.ObjectKeyFromObject(policy))
		if err != nil || live == nil || live.GetGeneration() != policy.Generation {
			return s, cmp.Or(err, errCacheBehind)
		}
		record = inForce{} // the hub's cluster was restored, or the record is not ours
	}
	s.inForce = lastInForce(policy, record)
	return s, nil
}

// takeSpec puts a valid spec in force, as far as the outcome of storing its revision allows. The selector does not
// depend on the revision, but waits for one that is on its way, so that the members which it adds start with that.
func (s *situation) takeSpec(checked *Checked, stored error) {
	if errors.Is(stored, errUnderWay) {
		return
	}
	selector := checked.Selector.String()
	if s.inForce.Revision != "" && s.inForce.Selector != selector {
		s.reselected = selectorEdited(s.policy, s.inForce.Selector, selector, s.now)
		s.inForce.FormerSelector = cmp.Or(s.inForce.FormerSelector, new(s.inForce.Selector))
	}
	if s.policy.Spec.Rollout == nil || ptr.Equal(s.inForce.FormerSelector, &selector) {
		s.inForce.FormerSelector = nil
	}
	s.inForce.Selector, s.inForce.SelectorGeneration = selector, s.policy.Generation
	if stored == nil {
		s.inForce.Revision, s.inForce.RevisionGeneration = checked.Revision.Name, s.policy.Generation
		s.strategy = &checked.Strategy
	}
}

func (m *memory) remember(s situation, p *plan) {
	m.uid, m.inForce, m.reselected = s.policy.UID, p.inForce, time.Time{}
	if slices.ContainsFunc(p.slots, func(slot *slot) bool { return slot.current == nil }) {
		m.reselected = s.reselected
	}
	// A wait that is over is remembered until the assignment shows that, or it would begin again.
	m.waitingSince = map[string]time.Time{}
	for _, slot := range p.slots {
		name := slot.member.Name
		if slot.handover != nil && !slot.handover.since.IsZero() {
			m.waitingSince[name] = slot.handover.since
		} else if since, waited := s.waitingSince[name]; waited && slot.leaving() && slot.current.Spec.Removal == "" {
			m.waitingSince[name] = since
		}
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
