package deletion

import (
	"cmp"
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
)

// The witnesses' names end in these. The unowned one is made last and, since it sorts first, is deleted first with its
// namespace or CRD. So only the garbage collector leaves it standing alone.
const (
	ownedSuffix   = ".owned"
	unownedSuffix = ".kept"
)

func (r *Records) witnessKey(policy client.Object, suffix string) client.ObjectKey {
	return client.ObjectKey{Namespace: cmp.Or(policy.GetNamespace(), r.Namespace), Name: string(policy.GetUID()) + suffix}
}

func isOwnedBy(record *v1.PolicyRecord, policy client.Object) bool {
	return record != nil && slices.ContainsFunc(record.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.UID == policy.GetUID() })
}

// NeedsWitnesses reports whether StoreWitnesses has work to do, as far as the cache can tell.
func (r *Records) NeedsWitnesses(ctx context.Context, policy client.Object) bool {
	if policy.GetDeletionTimestamp() != nil {
		return false // it is too late, and what is there is evidence
	}
	owned, _ := r.cached(ctx, r.witnessKey(policy, ownedSuffix))
	if !isOwnedBy(owned, policy) {
		return true
	}
	unowned, _ := r.cached(ctx, r.witnessKey(policy, unownedSuffix))
	return unowned == nil
}

// StoreWitnesses makes or repairs a policy's witnesses, and removes those of earlier policies of its name.
func (r *Records) StoreWitnesses(ctx context.Context, reference v1.PolicyReference, policy *unstructured.Unstructured) error {
	owned, err := r.live(ctx, r.witnessKey(policy, ownedSuffix))
	if err != nil {
		return err
	}
	// The policy is read after its witness. If it is still alive, it was not the collector that took the reference off.
	alive, err := r.isAlive(ctx, policy)
	if err != nil || !alive {
		return err
	}
	owners := []metav1.OwnerReference{{APIVersion: policy.GetAPIVersion(), Kind: policy.GetKind(), Name: policy.GetName(), UID: policy.GetUID()}}
	create := func(suffix string, owners []metav1.OwnerReference) error {
		key := r.witnessKey(policy, suffix)
		return client.IgnoreAlreadyExists(r.create(ctx, &v1.PolicyRecord{
			ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name, OwnerReferences: owners},
			Spec:       v1.PolicyRecordSpec{Policy: reference, PolicyUID: policy.GetUID()},
		}))
	}
	switch {
	case owned == nil:
		err = create(ownedSuffix, owners)
	case !isOwnedBy(owned, policy):
		owned.OwnerReferences = owners
		err = r.Client.Update(ctx, owned)
	}
	if err != nil {
		return err
	}
	unowned, err := r.live(ctx, r.witnessKey(policy, unownedSuffix))
	if err == nil && unowned == nil {
		err = create(unownedSuffix, nil)
	}
	if err != nil {
		return err
	}
	return r.removeWitnesses(ctx, reference, policy.GetUID())
}

func (r *Records) isAlive(ctx context.Context, policy *unstructured.Unstructured) (bool, error) {
	current := &metav1.PartialObjectMetadata{}
	current.SetGroupVersionKind(policy.GroupVersionKind())
	err := r.Live.Get(ctx, client.ObjectKeyFromObject(policy), current)
	return err == nil && current.UID == policy.GetUID() && current.DeletionTimestamp == nil, client.IgnoreNotFound(err)
}

// RemoveWitnesses removes those of every policy that has had a name. None of them may still need its own.
func (r *Records) RemoveWitnesses(ctx context.Context, reference v1.PolicyReference) error {
	return r.removeWitnesses(ctx, reference, "")
}

func (r *Records) removeWitnesses(ctx context.Context, reference v1.PolicyReference, except types.UID) error {
	listing, cancel := context.WithTimeout(ctx, cacheTimeout)
	defer cancel()
	all, err := r.kind.List(listing)
	if err != nil {
		return err
	}
	for i := range all {
		if name, _, _ := unstructured.NestedString(all[i].Object, "spec", "policy", "name"); name != reference.Name {
			continue
		}
		record, _ := optional.DecodeReadable[v1.PolicyRecord](&all[i])
		if record.Spec.Policy == reference && record.Spec.PolicyUID != except && client.ObjectKeyFromObject(record) != r.startsKey(reference) {
			err = errors.Join(err, client.IgnoreNotFound(r.Client.Delete(ctx, record)))
		}
	}
	return err
}
