package enroll

import (
	"context"
	"fmt"
	"slices"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgen/fleetgen/internal/login/rotation"
)

// boundRole returns the Role and the Rules that an earlier join was given.
func boundRole(ctx context.Context, member client.Reader) (string, []rbacv1.PolicyRule, error) {
	var binding rbacv1.ClusterRoleBinding
	if err := member.Get(ctx, client.ObjectKey{Name: roleBinding}, &binding); err != nil || binding.RoleRef.Name != ownRole {
		return binding.RoleRef.Name, nil, client.IgnoreNotFound(err)
	}
	var role rbacv1.ClusterRole
	err := member.Get(ctx, client.ObjectKey{Name: ownRole}, &role)
	return ownRole, role.Rules, err
}

func (g Grant) apply(ctx context.Context, member client.Client) error {
	if g.Role != "" && g.Rules == nil {
		if err := member.Get(ctx, client.ObjectKey{Name: g.Role}, &rbacv1.ClusterRole{}); err != nil {
			return fmt.Errorf("--role names no file, and as a ClusterRole: %w", err)
		}
	}
	objects, err := g.objects()
	if err != nil {
		return err
	}
	for _, object := range objects {
		apply := func() error {
			return member.Apply(ctx, client.ApplyConfigurationFromUnstructured(object.DeepCopy()), client.ForceOwnership)
		}
		err := apply()
		// A ClusterRoleBinding's role cannot change, and an admission policy's binding cannot deny while it warns.
		if apierrors.IsInvalid(err) && strings.HasSuffix(object.GetKind(), "Binding") && member.Delete(ctx, object) == nil {
			err = apply()
		}
		if err != nil {
			return fmt.Errorf("apply %s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}
	return nil
}

// removeOthers deletes what an earlier join made and this one has not. The namespace is never among that.
func removeOthers(ctx context.Context, member client.Client, kept []*unstructured.Unstructured) error {
	all, err := everything()
	if err != nil {
		return err
	}
	for _, object := range slices.Backward(all) {
		same := func(other *unstructured.Unstructured) bool {
			return other.GetKind() == object.GetKind() && other.GetName() == object.GetName()
		}
		if object.GetKind() == "Namespace" || slices.ContainsFunc(kept, same) {
			continue
		}
		if err := member.Delete(ctx, object); client.IgnoreNotFound(err) != nil && !meta.IsNoMatchError(err) {
			return fmt.Errorf("delete %s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}
	return nil
}

// lastingToken returns the token that the member's controllers have issued. One that the member no longer accepts, as after a
// change of its keys or a year out of use, is issued anew.
func (g Grant) lastingToken(ctx context.Context, member client.Client) (token string, err error) {
	reissued := false
	err = Await(ctx, func(ctx context.Context) (string, error) {
		var secret corev1.Secret
		err := member.Get(ctx, client.ObjectKey{Namespace: rotation.Account.Namespace, Name: tokenSecret}, &secret)
		token = string(secret.Data[corev1.ServiceAccountTokenKey])
		if apierrors.IsNotFound(err) { // the controller deletes that of an account which has been made anew
			return "the token's Secret", g.apply(ctx, member)
		}
		if err != nil || token == "" {
			return "kube-controller-manager to issue the token", err
		}
		review := &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: token}}
		if err := member.Create(ctx, review); err != nil || review.Status.Authenticated {
			return "", err
		}
		if !reissued {
			reissued, err = true, client.IgnoreNotFound(member.Delete(ctx, &secret))
		}
		return "the member to accept its own token", err
	})
	return token, err
}
