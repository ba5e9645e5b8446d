package policy

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// remakeWindow is how soon after a policy has gone one of its name counts as the same, as with `kubectl replace --force`.
const remakeWindow = 10 * time.Minute

// noteDeletion sees every version of a policy, in order. `kubectl delete --cascade=orphan` shows only as a finalizer, which
// the garbage collector takes off before a pass might read it.
func (c *Controller) noteDeletion(policy client.Object) {
	if policy.GetDeletionTimestamp() == nil {
		return
	}
	before, _ := c.deletions.Get(policy.GetUID())
	orphans := before == true || slices.Contains(policy.GetFinalizers(), metav1.FinalizerOrphanDependents)
	c.deletions.Set(policy.GetUID(), orphans, 24*time.Hour)
}

// orphansByRequest reports whether a policy's deletion was asked to leave the downstreams. known is false until the watch
// has shown that deletion, which brings another pass.
func (c *Controller) orphansByRequest(policy *v1.GeneratingPolicy, assignments []v1.PolicyAssignment) (orphans, known bool) {
	if !deleting(policy) {
		return false, true
	}
	seen, known := c.deletions.Get(policy.UID)
	begun := slices.ContainsFunc(assignments, func(a v1.PolicyAssignment) bool { // by an earlier leader, perhaps
		return a.Spec.PolicyUID == policy.UID && a.Spec.Removal == v1.RemovalOrphan
	})
	if known {
		c.deletions.Set(policy.UID, seen, 24*time.Hour) // a member that is away can make a deletion last
	}
	return seen == true || begun, known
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
