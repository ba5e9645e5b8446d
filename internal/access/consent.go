package access

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/kube/request"
)

// consentLifetime is how long a namespace that has opted out may still be evaluated.
const consentLifetime = time.Minute

// ErrNotOptedIn keeps a namespaced policy from a member. The hub reads the Namespace and the member's labels for it with
// its own rights, and an expression could tell of them in an error.
var ErrNotOptedIn = errors.New("has not opted in to namespaced policies")

// requireConsent fails for a namespaced policy until its namespace has opted in.
func (v *View) requireConsent(ctx context.Context) error {
	if v.Policy.Namespace == "" || v.Offline != nil {
		return nil
	}
	optedIn, err := v.Member.MayCreate(ctx, v.User(), v.Policy.Namespace)
	if err != nil || optedIn {
		return err
	}
	return fmt.Errorf("namespace %s %w: %s may create nothing there; bind a Role to that ServiceAccount", v.Policy.Namespace, ErrNotOptedIn, v.User())
}

// MayCreate asks the member, as the user. It remembers only a yes.
func (c connected) MayCreate(ctx context.Context, user, namespace string) (bool, error) {
	key := [2]string{user, namespace}
	if _, known := c.consents.Get(key); known {
		return true, nil
	}
	resource := authorizationv1.SchemeGroupVersion.WithResource("selfsubjectrulesreviews")
	question := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"namespace": namespace}}}
	question.SetGroupVersionKind(authorizationv1.SchemeGroupVersion.WithKind("SelfSubjectRulesReview"))
	answer, err := c.Dynamic(user).Resource(resource).Create(ctx, question, metav1.CreateOptions{})
	if err != nil {
		return false, request.Failed("create", resource, types.NamespacedName{}, err)
	}
	var review authorizationv1.SelfSubjectRulesReview
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(answer.Object, &review); err != nil {
		return false, err
	}
	if !slices.ContainsFunc(review.Status.ResourceRules, createsObjects) {
		return false, nil
	}
	c.consents.Set(key, true, consentLifetime)
	return true, nil
}

// createsObjects passes over what clusters let every user create: reviews, and on OpenShift the subresources of builds.
func createsObjects(rule authorizationv1.ResourceRule) bool {
	creates := slices.Contains(rule.Verbs, "create") || slices.Contains(rule.Verbs, "*")
	return creates && slices.ContainsFunc(rule.Resources, func(resource string) bool {
		return !strings.HasSuffix(resource, "reviews") && !strings.Contains(resource, "/")
	})
}

// Allows implements Cluster.
func (c connected) Allows(ctx context.Context, user string, asked authorizationv1.ResourceAttributes) (bool, error) {
	asked.Resource, asked.Subresource, _ = strings.Cut(asked.Resource, "/")
	question, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&authorizationv1.SelfSubjectAccessReview{
		TypeMeta: metav1.TypeMeta{APIVersion: authorizationv1.SchemeGroupVersion.String(), Kind: "SelfSubjectAccessReview"},
		Spec:     authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: &asked},
	})
	if err != nil {
		return false, err
	}
	reviews := c.Dynamic(user).Resource(authorizationv1.SchemeGroupVersion.WithResource("selfsubjectaccessreviews"))
	answer, err := reviews.Create(ctx, &unstructured.Unstructured{Object: question}, metav1.CreateOptions{})
	if err != nil {
		return false, err
	}
	allowed, _, err := unstructured.NestedBool(answer.Object, "status", "allowed")
	return allowed, err
}
