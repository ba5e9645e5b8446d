// Package report reads the state of a hub's policies and members, and shows it to people.
package report

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/controller/shard"
	"github.com/fleetgen/fleetgen/internal/legacy"
)

// Snapshot is a hub's objects at one moment.
type Snapshot struct {
	// Policies are of both kinds and both groups.
	Policies []v1.GeneratingPolicy
	// Legacy are the ClusterPolicies and Policies. Only their metadata and status mean anything.
	Legacy      []v1.GeneratingPolicy
	Members     []v1.MemberCluster
	assignments map[slot]*v1.PolicyAssignment
	// PassedOver has a note for each kind that the user may not list.
	PassedOver []string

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
	stored, passedOver, err := listServed(ctx, hub, slices.Concat(policy.Kinds, []schema.GroupVersionKind{legacy.ClusterPolicy, legacy.Policy})...)
	if err := errors.Join(err, hub.List(ctx, &assignments)); err != nil {
		return nil, err
	}
	s := &Snapshot{Members: members.Items, assignments: map[slot]*v1.PolicyAssignment{}, PassedOver: passedOver}
	for i := range stored {
		p, _ := optional.DecodeReadable[v1.GeneratingPolicy](&stored[i]) // Its status says what cannot be read.
		withholdCompileError(p, &stored[i])
		if stored[i].GroupVersionKind().Group == legacy.Group {
			s.Legacy = append(s.Legacy, *p)
		} else {
			s.Policies = append(s.Policies, *p)
		}
	}
	for i := range assignments.Items {
		a := &assignments.Items[i]
		s.assignments[slot{a.Spec.Policy, a.Spec.Member}] = a
	}
	return s, nil
}

// Exceptions lists those of every group that the hub serves. passedOver is as in a Snapshot.
func Exceptions(ctx context.Context, hub client.Reader) (all []unstructured.Unstructured, passedOver []string, err error) {
	return listServed(ctx, hub, v1.GroupVersion.WithKind(v1.KindPolicyException),
		schema.GroupVersionKind{Group: v1.KyvernoGroup, Version: "v1", Kind: v1.KindPolicyException}, legacy.Exception)
}

// listServed leaves out the kinds of other groups than ours whose CRDs are not ours. It has a note for each that the user
// may not read.
func listServed(ctx context.Context, hub client.Reader, kinds ...schema.GroupVersionKind) (all []unstructured.Unstructured, passedOver []string, err error) {
	for _, kind := range kinds {
		found, err := listIfServed(ctx, hub, kind)
		switch {
		case apierrors.IsForbidden(err) && kind.Group != v1.Group:
			passedOver = append(passedOver, fmt.Sprintf("%s is passed over, since you may not list it or get its CRD", kind.GroupKind()))
		case err != nil:
			return nil, nil, err
		}
		all = append(all, found...)
	}
	return all, passedOver, nil
}

func listIfServed(ctx context.Context, hub client.Reader, kind schema.GroupVersionKind) ([]unstructured.Unstructured, error) {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	if kind.Group != v1.Group {
		served, err := optional.Served(ctx, hub, kind)
		if apierrors.IsForbidden(err) && meta.IsNoMatchError(hub.List(ctx, list, client.Limit(1))) {
			return nil, nil // Discovery, which everyone may read, shows that there is no such CRD.
		}
		if !served {
			return nil, err
		}
	}
	err := hub.List(ctx, list)
	return list.Items, err
}

// Served is optional.Served for a user, who may not be allowed to read CRDs.
func Served(ctx context.Context, hub client.Reader, kind schema.GroupVersionKind) (bool, error) {
	served, err := optional.Served(ctx, hub, kind)
	if apierrors.IsForbidden(err) {
		return false, nil
	}
	return served, err
}

// Assignment returns a policy's assignment in a member, or nil.
func (s *Snapshot) Assignment(policy v1.PolicyReference, member string) *v1.PolicyAssignment {
	return s.assignments[slot{policy, member}]
}

// Member finds a member.
func (s *Snapshot) Member(name string) (*v1.MemberCluster, error) {
	if i := slices.IndexFunc(s.Members, func(m v1.MemberCluster) bool { return m.Name == name }); i >= 0 {
		return &s.Members[i], nil
	}
	return nil, fmt.Errorf("there is no member %s", name)
}

// AssignmentsOf returns a policy's assignment in one member, or if that is empty those in all.
func (s *Snapshot) AssignmentsOf(p *v1.GeneratingPolicy, member string) (found []*v1.PolicyAssignment) {
	for i := range s.Members {
		name := s.Members[i].Name
		if a := s.Assignment(policy.ReferenceTo(p), name); a != nil && (member == "" || name == member) {
			found = append(found, a)
		}
	}
	return found
}
