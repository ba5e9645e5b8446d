package testbed

import (
	"context"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// Matching returns constraints for the creation of a group's resources of version v1 that have one label.
func Matching(group, resource, label, value string) *admissionv1.MatchResources {
	return &admissionv1.MatchResources{
		ObjectSelector: &metav1.LabelSelector{MatchLabels: map[string]string{label: value}},
		ResourceRules: []admissionv1.NamedRuleWithOperations{{RuleWithOperations: admissionv1.RuleWithOperations{
			Operations: []admissionv1.OperationType{admissionv1.Create},
			Rule:       admissionv1.Rule{APIGroups: []string{group}, APIVersions: []string{"v1"}, Resources: []string{resource}},
		}}},
	}
}

// PutPolicy creates a GeneratingPolicy, or replaces its spec.
func (c *Cluster) PutPolicy(ctx context.Context, name string, spec v1.PolicySpec) error {
	policy := &v1.GeneratingPolicy{ObjectMeta: metav1.ObjectMeta{Name: name}}
	_, err := controllerutil.CreateOrPatch(ctx, c.Client, policy, func() error {
		policy.Spec = spec
		return nil
	})
	return err
}

// Assignments returns a policy's PolicyAssignments.
func (c *Cluster) Assignments(ctx context.Context, policy string) ([]v1.PolicyAssignment, error) {
	var all v1.PolicyAssignmentList
	err := c.Client.List(ctx, &all)
	return slices.DeleteFunc(all.Items, func(a v1.PolicyAssignment) bool { return a.Spec.Policy.Name != policy }), err
}

// Remove deletes an object, if it is there, and waits until it has gone. A policy is first taken off its members, which
// spares the 10 seconds that a deleted one waits. A hub must be running.
func (c *Cluster) Remove(ctx context.Context, ref Ref) error {
	if strings.HasSuffix(ref.Kind, v1.KindGeneratingPolicy) {
		_, err := c.Patch(ctx, ref, `spec: {rollout: null, clusterSelector: {matchLabels: {`+LabelName+`: nobody}}}`)
		if err == nil {
			err = Until(ctx, func() error {
				_, err := c.Verify(ctx, ref, observed)
				return client.IgnoreNotFound(err)
			})
		}
		if client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	if err := c.Delete(ctx, ref); client.IgnoreNotFound(err) != nil {
		return err
	}
	return c.AwaitGone(ctx, ref)
}

func observed(object *Object) error {
	return Has(fmt.Sprintf(`status: {observedGeneration: %d}`, object.GetGeneration()))(object)
}

// ClearHub removes the GeneratingPolicies, the members, the Secrets and all that a hub stored, so that the cluster can
// serve another. No hub may be running on it.
func (c *Cluster) ClearHub(ctx context.Context) error {
	var policies v1.GeneratingPolicyList
	if err := c.Client.List(ctx, &policies); err != nil {
		return err
	}
	for _, policy := range policies.Items {
		if _, err := c.Patch(ctx, Policy(policy.Name), `metadata: {finalizers: null}`); err != nil {
			return err
		}
	}
	for namespace, kinds := range map[string][]client.Object{
		metav1.NamespaceNone:    {&v1.GeneratingPolicy{}, &v1.PolicyAssignment{}, &v1.MemberCluster{}},
		metav1.NamespaceDefault: {&corev1.Event{}},
		HubNamespace:            {&corev1.Secret{}, &appsv1.ControllerRevision{}, &coordinationv1.Lease{}, &v1.PolicyRecord{}},
		SourceNamespace:         {&corev1.Secret{}},
	} {
		for _, kind := range kinds {
			if err := c.Client.DeleteAllOf(ctx, kind, client.InNamespace(namespace)); err != nil {
				return err
			}
		}
	}
	return nil
}
