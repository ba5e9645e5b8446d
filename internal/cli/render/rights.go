package render

import (
	"context"
	"errors"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/convert"
)

// AggregateToHub is the label by which a ClusterRole in a member adds to the hub's rights.
const AggregateToHub = "rbac.fleetgen.io/aggregate-to-hub"

// Roles returns the least that the policies need in a member: a ClusterRole of some name for the hub, and for each namespace
// with policies its account. The notes say what the policies' text does not tell.
func Roles(ctx context.Context, in Input, name string) (*Output, error) {
	r := &run{Input: in}
	if err := errors.Join(r.compile(ctx), r.load(ctx)); err != nil {
		return nil, err
	}
	needed := map[string]sets.Set[access.Right]{"": {}}
	for _, policy := range r.policies {
		rights, err := access.RightsOf(ctx, r.view(policy))
		if err != nil {
			return nil, err
		}
		namespace := policy.reference.Namespace
		needed[namespace] = rights.Own.Union(needed[namespace])
		needed[""] = rights.Hub.Union(needed[""])
		if !r.view(policy).Observes() {
			needed[""].Insert(access.Right{GroupResource: corev1.Resource("events"), Verb: "create"})
		}
		for _, gap := range sets.List(rights.Gaps) {
			r.note("%s needs more than is printed: %s", policy, gap)
		}
	}
	r.print(&rbacv1.ClusterRole{
		TypeMeta: rbacKind("ClusterRole"), Rules: access.RulesOf(needed[""]),
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{AggregateToHub: "true"}},
	})
	for _, namespace := range slices.Sorted(maps.Keys(needed))[1:] {
		account := metav1.ObjectMeta{Namespace: namespace, Name: access.ServiceAccount}
		r.print(&corev1.ServiceAccount{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: rbacv1.ServiceAccountKind}, ObjectMeta: account})
		r.print(&rbacv1.Role{TypeMeta: rbacKind("Role"), ObjectMeta: account, Rules: access.RulesOf(needed[namespace])})
		r.print(&rbacv1.RoleBinding{
			TypeMeta: rbacKind("RoleBinding"), ObjectMeta: account,
			RoleRef:  rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: account.Name},
			Subjects: []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: account.Name}},
		})
	}
	return &r.Output, nil
}

func rbacKind(kind string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: kind}
}

func (r *run) print(object runtime.Object) {
	r.Output.Objects = append(r.Output.Objects, convert.Unstructured(object))
}
