package hosting

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/convert"
	"github.com/fleetgen/fleetgen/internal/kube/edits"
	"github.com/fleetgen/fleetgen/internal/legacy"
)

// rules has, by a rule's name, the policy that has the name of that rule's. It may be someone else's.
type rules map[string]*v1.GeneratingPolicy

func rulesOf(key client.ObjectKey, policies []unstructured.Unstructured) rules {
	found := rules{}
	for i := range policies {
		rule, named := legacy.RuleOf(policy.ReferenceTo(&policies[i]))
		if named && rule.Namespace == key.Namespace && rule.Policy == key.Name {
			found[rule.Name], _ = optional.DecodeReadable[v1.GeneratingPolicy](&policies[i]) // what cannot be read is written anew
		}
	}
	return found
}

func (r rules) names() []string { return slices.Sorted(maps.Keys(r)) }

func isOurs(hosted *v1.GeneratingPolicy) bool { return hosted.Labels[v1.LabelLegacyPolicy] != "" }

// keep makes or updates a rule's policy, which is nil if there is none. A rule that is refused keeps the one that it has.
func (c *Controller) keep(ctx context.Context, object *unstructured.Unstructured, r convert.Rule, hosted *v1.GeneratingPolicy, others siblings) (ruleState, error) {
	state := ruleState{RuleStatus: RuleStatus{Name: r.Name, Policy: r.Reference().Name}}
	switch {
	case hosted != nil && !isOurs(hosted):
		return state.is(v1.ReasonNameTaken, "someone else has written a policy "+hosted.Name+"; rename that, or the rule"), nil
	case hosted != nil && hosted.DeletionTimestamp != nil:
		// Someone has deleted the policy and not the rule, or has put the rule back. The rule still wants the objects, so
		// they stay, and its next policy takes them back.
		return c.remove(ctx, r.Name, hosted, true)
	case hosted != nil && policy.RuleRemoved(hosted): // the rule is back before its policy was deleted
		wanted := hosted.DeepCopy()
		delete(wanted.Annotations, v1.AnnotationRuleRemoved)
		return state.after(c.update(ctx, hosted, wanted))
	case r.Refusal != nil && hosted != nil:
		return stateOf(r.Name, hosted).is(v1.ReasonInvalid, fmt.Sprintf("%v; its last good revision stays in force", r.Refusal)), nil
	case r.Refusal != nil:
		return state.is(v1.ReasonInvalid, r.Refusal.Error()), nil
	case hosted == nil:
		wanted := r.Policy.DeepCopy()
		wanted.Labels = map[string]string{v1.LabelLegacyPolicy: object.GetName()}
		wanted.Annotations = map[string]string{v1.AnnotationRuleCreated: startOf(object).UTC().Format(time.RFC3339)}
		wanted.Spec.Suspend, wanted.Spec.Replaces = others.suspended, others.replacedByNewRule()
		return state.after(c.Client.Create(ctx, convert.Unstructured(wanted)))
	}
	wanted := hosted.DeepCopy()
	wanted.Spec = *r.Policy.Spec.DeepCopy()
	wanted.Spec.Suspend, wanted.Spec.Replaces = hosted.Spec.Suspend, others.stillReplaced(r.Rule, hosted.Spec.Replaces)
	if equality.Semantic.DeepEqual(wanted.Spec, hosted.Spec) {
		return stateOf(r.Name, hosted), nil
	}
	return stateOf(r.Name, hosted).after(c.update(ctx, hosted, wanted))
}

// startOf is when a rule that has no policy yet was written. The hub may have been down then.
func startOf(object *unstructured.Unstructured) time.Time {
	if object.GetGeneration() == 1 {
		return object.GetCreationTimestamp().Time
	}
	latest := object.GetCreationTimestamp().Unix()
	for edit := range edits.Of(object) {
		if !edit.Status && edit.Manager != v1.ManagedBy {
			latest = max(latest, edit.Time)
		}
	}
	return time.Unix(latest, 0)
}

func (c *Controller) update(ctx context.Context, from, to *v1.GeneratingPolicy) error {
	patch := client.MergeFromWithOptions(convert.Unstructured(from), client.MergeFromWithOptimisticLock{})
	return c.Client.Patch(ctx, convert.Unstructured(to), patch)
}

// remove deletes a rule's policy. What is to become of its objects is written first, and so outlasts this process.
func (c *Controller) remove(ctx context.Context, rule string, hosted *v1.GeneratingPolicy, orphan bool) (ruleState, error) {
	state := leaving(rule, hosted)
	if orphan && policy.Removal(hosted, &v1.MemberCluster{}) != v1.RemovalOrphan {
		orphaning := hosted.DeepCopy()
		orphaning.Spec.Evaluation.OrphanDownstreamOnPolicyDelete.Enabled = new(true)
		return state.after(c.update(ctx, hosted, orphaning))
	}
	if hosted.DeletionTimestamp != nil {
		return state, nil
	}
	if !orphan && !policy.RuleRemoved(hosted) {
		noted := hosted.DeepCopy()
		metav1.SetMetaDataAnnotation(&noted.ObjectMeta, v1.AnnotationRuleRemoved, string(hosted.UID))
		return state.after(c.update(ctx, hosted, noted))
	}
	current := client.Preconditions{UID: &hosted.UID}
	return state.after(c.Client.Delete(ctx, convert.Unstructured(hosted), current, client.PropagationPolicy(metav1.DeletePropagationBackground)))
}

// after returns a rule's state once its policy has been written. The watch brings the next pass, also if the cache was behind.
func (s ruleState) after(err error) (ruleState, error) {
	if err == nil || apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
		return s.is(v1.ReasonProgressing, "its policy has just been written"), nil
	}
	return s.is(v1.ReasonRequestFailed, "write its policy on the hub: "+err.Error()), err
}
