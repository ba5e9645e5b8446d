package policy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// heirPoll is how often a policy that waits for another to reach a member looks again.
const heirPoll = 500 * time.Millisecond

// heir is another policy that may take over what this one gives up. This one leaves a member only once the heir runs there.
type heir struct {
	policy   *v1.GeneratingPolicy
	selector labels.Selector
	// runsIn has the members in which it runs a revision that has that right.
	runsIn sets.Set[string]
}

// awaitedHeir names an heir that is to run in a member and does not yet, or returns "".
func (s situation) awaitedHeir(member *v1.MemberCluster) string {
	for _, h := range s.heirs {
		if Selects(h.policy, h.selector, member) && !h.runsIn.Has(member.Name) {
			return words.PolicyName(ReferenceTo(h.policy))
		}
	}
	return ""
}

// peers returns the other policies of the same kind and namespace that replace or adopt anything.
func (c *Controller) peers(ctx context.Context, of v1.PolicyReference) (peers []*v1.GeneratingPolicy, err error) {
	for _, kind := range c.Kinds {
		if kind.Kind != of.Kind {
			continue
		}
		objects, err := kind.List(ctx)
		if err != nil {
			return nil, err
		}
		for i := range objects {
			object := &objects[i]
			spec, _ := object.Object["spec"].(map[string]any)
			inherits := spec["replaces"] != nil || spec["adopt"] == string(v1.AdoptAlways)
			if inherits && object.GetNamespace() == of.Namespace && ReferenceTo(object) != of && object.GetDeletionTimestamp() == nil {
				peer, _ := optional.DecodeReadable[v1.GeneratingPolicy](object) // its own status says what cannot be read
				peers = append(peers, peer)
			}
		}
	}
	return peers, nil
}

// heirsAmong passes over a policy that is invalid and merely adopts. A successor is waited for whatever is wrong with it.
func (c *Controller) heirsAmong(ctx context.Context, peers []*v1.GeneratingPolicy, giver v1.PolicyReference) (heirs []heir, err error) {
	for _, peer := range peers {
		reference := ReferenceTo(peer)
		kinship := decide.KinshipOf(reference, &peer.Spec, giver)
		invalid := status.Current(peer.Status.Conditions, peer, v1.ConditionAccepted).Reason == v1.ReasonInvalid
		cannotAdopt := kinship == decide.Adopter && invalid
		if kinship == decide.Unrelated || cannotAdopt {
			continue
		}
		selector, err := peer.Spec.ClusterSelector.Selector()
		if err != nil {
			selector = labels.Everything()
		}
		var assignments v1.PolicyAssignmentList
		if err := c.Client.List(ctx, &assignments, client.UnsafeDisableDeepCopy, client.MatchingFields{byPolicy: reference.String()}); err != nil {
			return nil, err
		}
		h, entitled := heir{policy: peer, selector: selector, runsIn: sets.New[string]()}, map[string]bool{"": false}
		for i := range assignments.Items {
			spec := &assignments.Items[i].Spec
			if _, known := entitled[spec.Revision]; !known {
				revision, err := c.Revisions.Load(ctx, reference, spec.Revision)
				entitled[spec.Revision] = err == nil && decide.KinshipOf(reference, revision.Spec, giver) == kinship
			}
			if entitled[spec.Revision] && spec.Removal == "" && spec.PolicyUID == peer.UID {
				h.runsIn.Insert(spec.Member)
			}
		}
		heirs = append(heirs, h)
	}
	return heirs, nil
}

// CheckReplaces refuses a policy that would come to replace itself. others may be of any kind and namespace.
func CheckReplaces(policy *v1.GeneratingPolicy, others []*v1.GeneratingPolicy) error {
	if slices.Contains(policy.Spec.Replaces, policy.Name) {
		return errors.New("spec.replaces: a policy cannot replace itself")
	}
	replaces := map[string][]string{}
	for _, other := range others {
		if other.Kind == policy.Kind && other.Namespace == policy.Namespace && other.Name != policy.Name && !deleting(other) {
			replaces[other.Name] = append(replaces[other.Name], other.Spec.Replaces...)
		}
	}
	replaces[policy.Name] = policy.Spec.Replaces
	seen := sets.New[string]()
	for chains := [][]string{{policy.Name}}; len(chains) > 0; chains = chains[1:] {
		chain := chains[0]
		for _, next := range replaces[chain[len(chain)-1]] {
			longer := append(slices.Clip(chain), next)
			if next == policy.Name {
				return fmt.Errorf("spec.replaces: policies would replace each other in a cycle (%s); keep replaces only on the newest", strings.Join(longer, ", "))
			}
			if !seen.Has(next) {
				seen.Insert(next)
				chains = append(chains, longer)
			}
		}
	}
	return nil
}

// replacing returns the policies whose check for a cycle may have another result once some policy has changed.
func (c *Controller) replacing(ctx context.Context) (all []v1.PolicyReference) {
	for _, kind := range c.Kinds {
		objects, _ := kind.List(ctx) // a kind that cannot be listed yet queues its policies once it can
		for i := range objects {
			if _, found, _ := unstructured.NestedFieldNoCopy(objects[i].Object, "spec", "replaces"); found {
				all = append(all, ReferenceTo(&objects[i]))
			}
		}
	}
	return all
}
