// Package report reads the state of a hub's policies and members, and shows it to people.
package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/controller/shard"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// Snapshot is a hub's objects at one moment.
type Snapshot struct {
	// Policies are of both kinds and both groups.
	Policies    []v1.GeneratingPolicy
	Members     []v1.MemberCluster
	assignments map[slot]*v1.PolicyAssignment

	// These are set by ReadHeartbeats. The roster is nil if it is not known.
	hub    HubStatus
	roster shard.Roster
}

type slot struct {
	policy v1.PolicyReference
	member string
}

// Read takes a snapshot.
func Read(ctx context.Context, hub client.Reader) (*Snapshot, error) {
	var members v1.MemberClusterList
	var assignments v1.PolicyAssignmentList
	if err := hub.List(ctx, &members); meta.IsNoMatchError(err) {
		return nil, errors.New("this cluster is no hub: it lacks fleetgen's CRDs; check --context")
	} else if err != nil {
		return nil, err
	}
	cluster, clusterErr := ListServed[v1.GeneratingPolicy](ctx, hub, v1.KindGeneratingPolicy)
	namespaced, namespacedErr := ListServed[v1.GeneratingPolicy](ctx, hub, v1.KindNamespacedGeneratingPolicy)
	if err := errors.Join(clusterErr, namespacedErr, hub.List(ctx, &assignments)); err != nil {
		return nil, err
	}
	s := &Snapshot{Policies: append(cluster, namespaced...), Members: members.Items, assignments: map[slot]*v1.PolicyAssignment{}}
	for i := range assignments.Items {
		a := &assignments.Items[i]
		s.assignments[slot{a.Spec.Policy, a.Spec.Member}] = a
	}
	return s, nil
}

// ListServed lists one of the policy kinds in our group and, if its CRD there is ours, in Kyverno's.
func ListServed[T any](ctx context.Context, hub client.Reader, kind string) (all []T, err error) {
	for _, group := range []string{v1.Group, v1.KyvernoGroup} {
		gvk := schema.GroupVersionKind{Group: group, Version: "v1", Kind: kind}
		if group == v1.KyvernoGroup {
			if served, err := optional.Served(ctx, hub, gvk); err != nil && !apierrors.IsForbidden(err) {
				return nil, err
			} else if !served {
				continue
			}
		}
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(gvk.GroupVersion().WithKind(kind + "List"))
		if err := hub.List(ctx, list); err != nil {
			return nil, err
		}
		for i := range list.Items {
			typed, err := optional.DecodeReadable[T](&list.Items[i])
			if err != nil && kind == v1.KindPolicyException {
				continue // it is not in force; a policy's last good revision is, and its status says what is wrong
			}
			all = append(all, *typed)
		}
	}
	return all, nil
}

// Assignment returns a policy's assignment in a member, or nil.
func (s *Snapshot) Assignment(policy v1.PolicyReference, member string) *v1.PolicyAssignment {
	return s.assignments[slot{policy, member}]
}

// Policy finds a policy by NAME or NAMESPACE/NAME, and by GROUP: before that if both groups have one. A bare name is
// looked for in the namespace first.
func (s *Snapshot) Policy(name, namespace string) (*v1.GeneratingPolicy, error) {
	group, bare, qualified := strings.Cut(name, ":")
	if !qualified {
		group, bare = "", name
	}
	for _, wanted := range []string{namespace + "/" + bare, bare} {
		found := slices.DeleteFunc(slices.Clone(s.Policies), func(p v1.GeneratingPolicy) bool {
			reference := policy.ReferenceTo(&p)
			return words.PolicyName(reference) != wanted || reference.Group != cmp.Or(group, reference.Group)
		})
		if len(found) > 1 {
			return nil, fmt.Errorf("both API groups have a policy %s: say %s:%[1]s or %[3]s:%[1]s", wanted, v1.Group, v1.KyvernoGroup)
		} else if len(found) == 1 {
			return &found[0], nil
		}
	}
	return nil, fmt.Errorf("there is no policy %s", name)
}

// Member finds a member.
func (s *Snapshot) Member(name string) (*v1.MemberCluster, error) {
	if i := slices.IndexFunc(s.Members, func(m v1.MemberCluster) bool { return m.Name == name }); i >= 0 {
		return &s.Members[i], nil
	}
	return nil, fmt.Errorf("there is no member %s", name)
}
