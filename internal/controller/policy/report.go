package policy

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide/rollout"
	"github.com/fleetgen/fleetgen/internal/telemetry/notice"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
)

// report stores a status, if it is new.
func (c *Controller) report(m *memory, object *unstructured.Unstructured, policy *v1.GeneratingPolicy, next v1.PolicyStatus) {
	c.tally.set(m.reference, &next)
	if equality.Semantic.DeepEqual(next, policy.Status) {
		return
	}
	c.warn(m, policy, m.writes.do("store the policy's status", "", func(ctx context.Context) error {
		err := status.Write(ctx, c.Client, object.GroupVersionKind(), object, next)
		if err == nil {
			c.announce(policy, next)
		}
		return status.IgnoreStale(err)
	}))
}

// warnOfWrites records an Event for the first write that failed, since status may not be written either.
func (c *Controller) warnOfWrites(m *memory, policy *v1.GeneratingPolicy, p *plan, o obstacles) {
	if len(o.failed) > 0 {
		c.warn(m, policy, o.failed[0])
	} else if i := slices.IndexFunc(p.slots, func(s *slot) bool { return s.unwritten != nil }); i >= 0 {
		c.warn(m, policy, p.slots[i].unwritten)
	}
}

// warn records an Event if a write has failed.
func (c *Controller) warn(m *memory, policy *v1.GeneratingPolicy, outcome error) {
	if err := ignoreUnderWay(outcome); err != nil {
		c.Notices.Record(notice.OnPolicy(m.reference, policy.UID), corev1.EventTypeWarning, v1.ReasonRequestFailed, err.Error())
	}
}

// announce records an Event for what is new in a status. Members announce their own problems.
func (c *Controller) announce(policy *v1.GeneratingPolicy, next v1.PolicyStatus) {
	on := notice.OnPolicy(ReferenceTo(policy), policy.UID)
	before := status.Current(policy.Status.Conditions, policy, v1.ConditionReady)
	now := status.Current(next.Conditions, policy, v1.ConditionReady)
	if now.Reason != before.Reason {
		switch now.Reason {
		case v1.ReasonInvalid, v1.ReasonRolloutHalted, v1.ReasonMemberNotReady, v1.ReasonTriggersDisagree:
			c.Notices.Record(on, corev1.EventTypeWarning, now.Reason, now.Message)
		case v1.ReasonEnforced, v1.ReasonServed, v1.ReasonObserving, v1.ReasonNoMembers, v1.ReasonSuspended:
			c.Notices.Record(on, corev1.EventTypeNormal, now.Reason, now.Message)
		}
	}
	if waveBegun(policy.Status, next) {
		c.Notices.Record(on, corev1.EventTypeNormal, v1.ReasonWaveBegun, "the change (revision "+next.Revision+") goes to wave "+next.Rollout.Wave)
	}
}

func waveBegun(before, now v1.PolicyStatus) bool {
	if now.Rollout == nil || now.Rollout.Wave == "" {
		return false
	}
	return before.Rollout == nil || before.Rollout.Wave != now.Rollout.Wave || before.Rollout.Change != now.Rollout.Change
}

// retirePromotion takes from a policy what `hub rollout` recorded for an earlier change, since the same one may come again.
func (c *Controller) retirePromotion(m *memory, object *unstructured.Unstructured, s situation) error {
	recorded := s.promotion
	current := recorded
	if s.strategy != nil && (recorded.Change != s.change() || !s.underWay()) {
		current = rollout.Promotion{Aborted: recorded.Aborted}
	}
	if s.strategy != nil && recorded.Aborted != s.inForce.Sources {
		current.Aborted = ""
	}
	if current.String() == recorded.String() {
		return nil
	}
	return m.writes.do("clear the policy's promotion", "", func(ctx context.Context) error {
		return status.IgnoreStale(Promote(ctx, c.Client, object, current))
	})
}

// Promote records a promotion on a policy, if that has not changed since it was read.
func Promote(ctx context.Context, c client.Client, policy client.Object, promotion rollout.Promotion) error {
	before := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{
		Namespace: policy.GetNamespace(), Name: policy.GetName(), ResourceVersion: policy.GetResourceVersion(), Annotations: policy.GetAnnotations(),
	}}
	before.SetGroupVersionKind(policy.GetObjectKind().GroupVersionKind())
	after := before.DeepCopy()
	metav1.SetMetaDataAnnotation(&after.ObjectMeta, v1.AnnotationPromotion, promotion.String())
	if promotion.String() == "" {
		delete(after.Annotations, v1.AnnotationPromotion)
	}
	return c.Patch(ctx, after, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
}

// tellOfLeftovers records an Event if an assignment that has been deleted had yet to take the policy off its member. One that
// observes takes nothing off.
func (c *Controller) tellOfLeftovers(a *v1.PolicyAssignment) {
	ready := meta.FindStatusCondition(a.Status.Conditions, v1.ConditionReady)
	if left := a.Status.Downstreams + a.Status.Patches; left > 0 && ready != nil && (ready.Reason != v1.ReasonRemoved || a.Status.Mode == v1.ModeObserve) {
		c.Notices.Record(notice.OnPolicy(a.Spec.Policy, a.Spec.PolicyUID), corev1.EventTypeWarning, v1.ReasonLeftBehind,
			fmt.Sprintf("member %s: its assignment has ended, and %d objects and patches stay there as they are", a.Spec.Member, left))
	}
}
