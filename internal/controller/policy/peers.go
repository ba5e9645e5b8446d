package policy

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/controller/revision"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
)

// A policy's peers are the other policies of its kind and namespace, in either group. Objects change hands only among
// peers, so that no tenant can hold up or catch another's deletions.

// peers returns those that are not being deleted and that pass a test.
func (c *Controller) peers(ctx context.Context, of v1.PolicyReference, test func(*unstructured.Unstructured) bool) ([]*v1.GeneratingPolicy, error) {
	return c.allPeers(ctx, of, func(peer *unstructured.Unstructured) bool { return peer.GetDeletionTimestamp() == nil && test(peer) })
}

// allPeers returns all that pass a test. Decoding is what costs, so the test comes first.
func (c *Controller) allPeers(ctx context.Context, of v1.PolicyReference, test func(*unstructured.Unstructured) bool) (peers []*v1.GeneratingPolicy, err error) {
	for _, gvk := range Kinds {
		kind := c.Kinds[gvk.GroupKind()]
		if kind == nil || kind.Kind != of.Kind {
			continue
		}
		objects, err := kind.List(ctx)
		if err != nil {
			return nil, err
		}
		for i := range objects {
			object := &objects[i]
			if object.GetNamespace() == of.Namespace && ReferenceTo(object) != of && test(object) {
				peer, _ := optional.DecodeReadable[v1.GeneratingPolicy](object) // Its own status says what cannot be read.
				peers = append(peers, peer)
			}
		}
	}
	return peers, nil
}

func replacesAny(policy *unstructured.Unstructured) bool {
	_, found, _ := unstructured.NestedFieldNoCopy(policy.Object, "spec", "replaces")
	return found
}

// awaitedPeer is one that may take over what a policy gives up. Whether it wants any of that is known only in the member.
type awaitedPeer struct {
	policy   *v1.GeneratingPolicy
	selector labels.Selector
	// revision is that of its latest spec, whether or not that has been stored.
	revision string
	// successor is true if it names the policy in replaces.
	successor bool
}

// awaitedPeers returns the peers that a policy may have to wait for, the successors first. A successor counts whatever is wrong
// with it, so that a rename with a typo loses nothing. Any other peer counts only if it can be about to run.
func awaitedPeers(policy *v1.GeneratingPolicy, peers []*v1.GeneratingPolicy) []awaitedPeer {
	var successors, others []awaitedPeer
	for _, peer := range peers {
		selector, err := peer.Spec.ClusterSelector.Selector()
		if err != nil {
			selector = labels.Everything()
		}
		h := awaitedPeer{
			policy: peer, selector: selector, revision: revision.Name(ReferenceTo(peer), &peer.Spec),
			successor: slices.Contains(peer.Spec.Replaces, policy.Name),
		}
		invalid := status.Current(peer.Status.Conditions, peer, v1.ConditionAccepted).Reason == v1.ReasonInvalid
		switch {
		case h.successor:
			successors = append(successors, h)
		case !invalid && !peer.Spec.Suspend:
			others = append(others, h)
		}
	}
	return append(successors, others...)
}

// assignmentOf returns a policy's assignment in a member from the cache, or nil. The result must not be modified.
func (c *Controller) assignmentOf(ctx context.Context, policy v1.PolicyReference, member string) *v1.PolicyAssignment {
	var a v1.PolicyAssignment
	if c.Client.Get(ctx, client.ObjectKey{Name: assignmentName(policy, member)}, &a, client.UnsafeDisableDeepCopy) != nil {
		return nil
	}
	return &a
}
