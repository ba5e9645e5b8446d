package policy

import (
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
)

// remakeWindow is how soon after a policy has gone one of its name counts as the same, as with `kubectl replace --force`.
const remakeWindow = 10 * time.Minute

// Deletions knows, by UID, which policies' deletions were asked to leave the downstreams.
type Deletions struct{ orphans *cache.Expiring }

// NewDeletions returns one that knows of none.
func NewDeletions() Deletions { return Deletions{cache.NewExpiring()} }

// Note must see every version of a policy, in order. `kubectl delete --cascade=orphan` shows only as a finalizer, which
// the garbage collector takes off before a pass might read it.
func (d Deletions) Note(policy client.Object) {
	if policy.GetDeletionTimestamp() == nil {
		return
	}
	before, _ := d.orphans.Get(policy.GetUID())
	orphans := before == true || slices.Contains(policy.GetFinalizers(), metav1.FinalizerOrphanDependents)
	d.orphans.Set(policy.GetUID(), orphans, 24*time.Hour)
}

// Orphans says what was asked. known is false until the watch has shown the deletion.
func (d Deletions) Orphans(policy types.UID) (orphans, known bool) {
	seen, known := d.orphans.Get(policy)
	if known {
		d.orphans.Set(policy, seen, 24*time.Hour) // a member that is away can make a deletion last
	}
	return seen == true, known
}

// orphansByRequest is Orphans for any policy. If it is not known, the watch brings another pass.
func (c *Controller) orphansByRequest(policy *v1.GeneratingPolicy, assignments []v1.PolicyAssignment) (orphans, known bool) {
	if !deleting(policy) {
		return false, true
	}
	orphans, known = c.deletions.Orphans(policy.UID)
	begun := slices.ContainsFunc(assignments, func(a v1.PolicyAssignment) bool { // by an earlier leader, perhaps
		return a.Spec.PolicyUID == policy.UID && a.Spec.Removal == v1.RemovalOrphan
	})
	return orphans || begun, known
}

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

// starts has the time at which a policy started in each member.
type starts map[string]metav1.Time

// rememberStarts keeps when a policy that is being deleted had started, wherever that deletes its downstreams.
func (c *Controller) rememberStarts(reference v1.PolicyReference, p *plan) {
	remembered := c.startsOf(reference)
	for _, slot := range p.slots {
		if slot.wanted.Removal == v1.RemovalPolicyDeleted {
			remembered[slot.member.Name] = slot.wanted.Start
		}
	}
	c.predecessors.Set(reference, remembered, remakeWindow)
}

// startsOf returns those of a policy of this name that was deleted a short while ago.
func (c *Controller) startsOf(reference v1.PolicyReference) starts {
	if remembered, found := c.predecessors.Get(reference); found {
		return remembered.(starts)
	}
	return starts{}
}
