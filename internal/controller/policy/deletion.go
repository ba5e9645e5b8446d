package policy

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/deletion"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
)

// Find returns a policy, or nil on the API server's word. It is abandoned if it goes without leaving its members: it is gone,
// or someone took its finalizer, or its CRD is being deleted.
func Find(ctx context.Context, kind *optional.Kind, key client.ObjectKey) (object *unstructured.Unstructured, abandoned bool, err error) {
	object, err = kind.Get(ctx, key)
	if object == nil && err == nil {
		object, err = kind.GetLive(ctx, key)
	}
	switch {
	case object == nil:
		return nil, true, err
	case object.GetDeletionTimestamp() == nil:
		return object, false, nil
	case !controllerutil.ContainsFinalizer(object, v1.Finalizer):
		return object, true, nil
	}
	abandoned, err = kind.Leaving(ctx)
	return object, abandoned, err
}

// EditFinalizers adds or removes the hub's on a policy, unless that has changed since it was read.
func EditFinalizers(ctx context.Context, c client.Client, object *unstructured.Unstructured, edit func(client.Object, string) bool) error {
	next := object.DeepCopy()
	if !edit(next, v1.Finalizer) {
		return nil
	}
	return status.IgnoreStale(c.Patch(ctx, next, client.MergeFromWithOptions(object, client.MergeFromWithOptimisticLock{})))
}

// orphansByRequest reports whether a policy is being deleted in a way that leaves its objects. After an error the pass must
// end, which leaves the members as they are.
func (c *Controller) orphansByRequest(ctx context.Context, s situation) (bool, error) {
	if !deleting(s.policy) {
		return false, nil
	}
	var removals []v1.Removal // an earlier leader's, perhaps
	for i := range s.assignments {
		if spec := &s.assignments[i].Spec; spec.PolicyUID == s.policy.UID {
			removals = append(removals, spec.Removal)
		}
	}
	if slices.Contains(removals, v1.RemovalOrphan) {
		return true, nil
	}
	if len(removals) == 0 {
		return false, nil // there is nothing to decide
	}
	pruning := slices.Contains(removals, v1.RemovalPolicyDeleted)
	if RuleMayRemain(s.policy) && !pruning {
		return true, nil
	}
	return c.Records.Orphans(ctx, ReferenceTo(s.policy), s.policy, pruning)
}

// RuleMayRemain reports whether a policy is that of a legacy rule which may still want its objects. Deleting it keeps them.
func RuleMayRemain(policy *v1.GeneratingPolicy) bool {
	return policy.Labels[v1.LabelLegacyPolicy] != "" && !RuleRemoved(policy)
}

// RuleRemoved reports whether the hub has noted, on the policy of a legacy rule, that the rule has gone.
func RuleRemoved(policy *v1.GeneratingPolicy) bool {
	return policy.Annotations[v1.AnnotationRuleRemoved] == string(policy.UID)
}

// keepWitnesses returns the outcome of storing what will tell how a policy was deleted. Nothing waits for that, since a
// deletion of which nothing tells keeps the objects.
func (c *Controller) keepWitnesses(ctx context.Context, m *memory, object *unstructured.Unstructured) error {
	if !c.Records.NeedsWitnesses(ctx, object) {
		return nil
	}
	return m.writes.do("store the policy's PolicyRecords", string(object.GetUID()), func(ctx context.Context) error {
		return c.Records.StoreWitnesses(ctx, m.reference, object)
	})
}

// forgetRecords returns the outcomes of tidying the records of a policy that has gone.
func (c *Controller) forgetRecords(ctx context.Context, m *memory) []error {
	removed := m.writes.do("delete the policy's PolicyRecords", "", func(ctx context.Context) error {
		return c.Records.RemoveWitnesses(ctx, m.reference)
	})
	predecessor, unread := c.Records.Predecessor(ctx, m.reference)
	// After an outage, the starts may be overdue before a successor that was made in time has had its first pass.
	successors, err := c.peers(ctx, m.reference, replacesAny)
	unstarted := func(p *v1.GeneratingPolicy) bool {
		return slices.Contains(p.Spec.Replaces, m.reference.Name) && p.Status.Revision == "" && predecessor.StartsFor(Written(p)) != nil
	}
	if unread != nil || err != nil || slices.ContainsFunc(successors, unstarted) {
		m.writes.passIn(lastRetry)
		return []error{removed}
	}
	_, err = c.storeStarts(m, predecessor, deletion.Holder{})
	return []error{removed, err}
}

// keepStarts stores when a deleted policy had started, wherever it deletes its objects, and returns the outcome. Until the
// cache shows that, the plan keeps its assignments, which are the only other record.
func (c *Controller) keepStarts(m *memory, predecessor deletion.Predecessor, s situation, p *plan) error {
	holder := deletion.Holder{
		UID: s.policy.UID, Created: Written(s.policy), Pruning: deletion.Starts{},
		Assigned: p.inForce.Revision != "" && !slices.ContainsFunc(p.slots, func(slot *slot) bool { return slot.current == nil }),
	}
	for i := range s.assignments {
		spec, inLedger := &s.assignments[i].Spec, s.assignments[i].Status.Ledger.Start
		switch {
		case spec.PolicyUID != s.policy.UID || spec.Removal != v1.RemovalPolicyDeleted:
		case !inLedger.IsZero() && inLedger.Before(&spec.Start): // It has the start of a policy that it has replaced.
			holder.Pruning[spec.Member] = inLedger
		default:
			holder.Pruning[spec.Member] = spec.Start
		}
	}
	stored, outcome := c.storeStarts(m, predecessor, holder)
	if !stored && deleting(s.policy) {
		p.obsolete = nil
	}
	return outcome
}

// storeStarts reports whether the record was as it should be. If not, it returns the outcome of writing it.
func (c *Controller) storeStarts(m *memory, predecessor deletion.Predecessor, holder deletion.Holder) (stored bool, outcome error) {
	wanted, wait := predecessor.Next(holder, c.Now())
	if wait > 0 {
		m.writes.passIn(wait)
	}
	if predecessor.Is(wanted) {
		return true, nil
	}
	content, _ := json.Marshal(wanted) // API types always encode
	return false, m.writes.do("store the deleted policy's starts in a PolicyRecord", string(content), func(ctx context.Context) error {
		return c.Records.Replace(ctx, predecessor, wanted)
	})
}

// Written is when a policy was made, or the legacy rule that it runs, if that was earlier.
func Written(policy *v1.GeneratingPolicy) time.Time {
	rule, err := time.Parse(time.RFC3339, policy.Annotations[v1.AnnotationRuleCreated])
	if err == nil && rule.Before(policy.CreationTimestamp.Time) {
		return rule
	}
	return policy.CreationTimestamp.Time
}
