package webhook

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/controller/revision"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// A read that fails here only costs a warning.

func (v validator) warnOfSelector(ctx context.Context, p *v1.GeneratingPolicy, selector labels.Selector) (warnings []string) {
	var members v1.MemberClusterList
	if p.Spec.ClusterSelector == nil || v.hub.List(ctx, &members) != nil {
		return nil
	}
	selected := sets.New[string]()
	for i := range members.Items {
		if policy.Selects(p, selector, &members.Items[i]) {
			selected.Insert(members.Items[i].Name)
		}
	}
	if len(selected) == 0 {
		warnings = append(warnings, fmt.Sprintf("spec.clusterSelector (%s) matches no member", selector))
	}
	if decide.Brakes(v.prune.Fill(&p.Spec)) || orphans(p) {
		return warnings
	}
	var assignments v1.PolicyAssignmentList
	if v.hub.List(ctx, &assignments, client.MatchingLabels{v1.LabelPolicyKey: revision.PolicyKey(policy.ReferenceTo(p))}) != nil {
		return warnings
	}
	var objects, dropped int32
	for _, a := range assignments.Items {
		if !selected.Has(a.Spec.Member) && a.Status.Downstreams+a.Status.Patches > 0 {
			objects, dropped = objects+a.Status.Downstreams+a.Status.Patches, dropped+1
		}
	}
	if objects > 0 {
		warnings = append(warnings, fmt.Sprintf("this deletes up to %d objects in %d members that it no longer selects, and prune.limit is 0", objects, dropped))
	}
	return warnings
}

func orphans(p *v1.GeneratingPolicy) bool {
	return policy.Removal(p, &v1.MemberCluster{}) == v1.RemovalOrphan
}

func (v validator) warnOfDeletion(ctx context.Context, p *v1.GeneratingPolicy, request admission.Request) []string {
	var options metav1.DeleteOptions
	_ = json.Unmarshal(request.Options.Raw, &options) // without any, the deletion cascades
	spec := v.prune.Fill(&p.Spec)
	keeps := orphans(p) || policy.RuleMayRemain(p) || ptr.Deref(options.PropagationPolicy, "") == metav1.DeletePropagationOrphan
	if keeps || p.Status.Downstreams+p.Status.Patches == 0 {
		return nil
	}
	name := words.PolicyName(policy.ReferenceTo(p))
	if decide.BrakesRemoval(spec, v1.RemovalPolicyDeleted) && mayBeHeld(p, spec.Prune) { // `kubectl replace --force` would seem to hang.
		return []string{fmt.Sprintf("deleting policy %s may be held, and it then stays until `hub approve %[1]s` deletes its objects or "+
			"`hub keep %[1]s` keeps them; to change a policy, a plain apply is enough", name)}
	}
	warning := fmt.Sprintf("deleting policy %s deletes up to %d objects in %d members", name, p.Status.Downstreams, p.Status.Members)
	if p.Status.Patches > 0 {
		warning = fmt.Sprintf("%s, and withdraws %d patches", warning, p.Status.Patches)
	}
	for _, peer := range v.peers(ctx, p) {
		if slices.Contains(peer.Spec.Replaces, p.Name) {
			warning += ", but for those that policy " + peer.Name + " takes over"
			break
		}
	}
	return []string{warning}
}

// mayBeHeld takes all of a policy's objects to be in one member, since its status does not say where they are.
func mayBeHeld(p *v1.GeneratingPolicy, prune v1.Prune) bool {
	objects, spent := int(p.Status.Downstreams+p.Status.Patches), int(ptr.Deref(p.Status.Pruned, v1.PruneCount{}).Count)
	exceeds := func(limit int) bool { return budget.Check(limit, spent, budget.Demand{Likely: objects}) == budget.Hold }
	return exceeds(decide.PruneLimit(prune)) || exceeds(decide.FleetLimit(prune)) || prune.Approval == v1.ApprovalAlways
}

// peers returns the policies of the same group, kind and namespace.
func (v validator) peers(ctx context.Context, p *v1.GeneratingPolicy) (peers []*v1.GeneratingPolicy) {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(p.GroupVersionKind())
	if v.hub.List(ctx, list, client.InNamespace(p.Namespace)) != nil {
		return nil
	}
	for i := range list.Items {
		peer, _ := optional.DecodeReadable[v1.GeneratingPolicy](&list.Items[i]) // its own status says what cannot be read
		peers = append(peers, peer)
	}
	return peers
}
