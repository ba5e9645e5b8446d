package fleet

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/controller/exception"
	"github.com/fleetgen/fleetgen/internal/controller/pinned"
	"github.com/fleetgen/fleetgen/internal/controller/registration"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
	"github.com/fleetgen/fleetgen/internal/member"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Inputs are what the hub knows of one member. The commands that look into members fill them in too, so that they and the
// controller cannot differ on what a policy is told there.
type Inputs struct {
	Member *v1.MemberCluster
	// Version is the member's version of Kubernetes.
	Version string
	// Assignments are all of the member's.
	Assignments []v1.PolicyAssignment
	Exceptions  []*exception.Exception
	Pins        *pinned.Store
	Now         time.Time
}

// Config returns what an assignment's policy is told, given its revision. It also returns the time until one of the
// policy's exceptions expires, or 0.
func (in Inputs) Config(ctx context.Context, a *v1.PolicyAssignment, revision *access.Revision) (config member.Config, expiry time.Duration, err error) {
	config = member.Config{
		Generation: a.Generation, Revision: revision, Removal: a.Spec.Removal,
		Prune: a.Spec.Prune, Budget: budget.Of(a), Created: a.Spec.PolicyCreated.Time,
		Cluster:   in.Cluster(),
		Suspended: a.Spec.Suspend || status.Suspended(in.Member),
		Requester: RecordsRequester(in.Member), Departed: in.departed(a.Spec.Policy, revision),
	}
	config.Exceptions, expiry = exception.InForce(in.Exceptions, a.Spec.Policy, revision.Spec.Replaces, registration.Labels(in.Member), in.Now)
	if a.Spec.Sources != "" {
		config.Pins, err = in.Pins.Load(ctx, a.Spec.Sources)
	}
	// A policy may leave a member without its staged sources. Its triggers then wait for them.
	if err != nil && a.Spec.Removal != "" {
		config.Pins, err = access.NewPins(a.Spec.Sources, "", nil, nil), nil
	}
	return config, expiry, err
}

// departed names the policies that a revision replaces, and that have none of the member's assignments.
func (in Inputs) departed(policy v1.PolicyReference, revision *access.Revision) []string {
	return slices.DeleteFunc(slices.Clone(revision.Spec.Replaces), func(name string) bool {
		return slices.ContainsFunc(in.Assignments, func(a v1.PolicyAssignment) bool {
			return a.Spec.Policy.Name == name && a.Spec.Policy.Kind == policy.Kind && a.Spec.Policy.Namespace == policy.Namespace
		})
	})
}

// Cluster returns the member as CEL sees it.
func (in Inputs) Cluster() engine.Cluster {
	registered, annotations := in.Member, map[string]string{}
	for key, value := range registered.Annotations {
		if key != v1.AnnotationRegistration && key != corev1.LastAppliedConfigAnnotation {
			annotations[key] = value
		}
	}
	return engine.Cluster{
		Name: registered.Name, ID: registered.Status.ClusterID, KubernetesVersion: in.Version,
		Labels: registration.Labels(registered), Annotations: annotations,
	}
}

// Resumed returns the status from which an assignment's work goes on. That is its last, unless that is of no cluster or
// another. startAt is as member.Start.
func Resumed(last v1.PolicyAssignmentStatus, a *v1.PolicyAssignment, registered *v1.MemberCluster, revision *access.Revision,
	startAt func(onHub time.Time, revision *access.Revision) metav1.Time,
) v1.PolicyAssignmentStatus {
	id, start := registered.Status.ClusterID, a.Spec.Start
	if last.ClusterID == id {
		return last
	}
	sameTriggers := revision.HubTriggers() && revision.Spec.Synchronizes()
	if last.ClusterID != "" && !sameTriggers && start.Before(&registered.Status.RegisteredAt) { // Another cluster is a new member.
		start = registered.Status.RegisteredAt
	}
	return v1.PolicyAssignmentStatus{ClusterID: id, FirstPass: true, Ledger: v1.Ledger{Start: startAt(start.Time, revision)}}
}
