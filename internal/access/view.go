package access

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// ServiceAccount is who a namespaced policy acts as, in its namespace.
const ServiceAccount = "fleetgen"

// Revision is what a member needs of one version of a policy. It is never modified.
type Revision struct {
	Name string
	// Spec lacks the fields that steer the fleet: changing them makes no new revision.
	Spec   *v1.PolicySpec
	Policy *engine.Policy
}

// HubTriggers reports whether its triggers are the hub's objects.
func (r *Revision) HubTriggers() bool { return r.Spec.TriggerSource == v1.TriggerSourceHub }

// WithPrune returns the revision with the prune rules of a later spec, which hold in every member at once. prune may be nil.
func (r *Revision) WithPrune(prune *v1.Prune) *Revision {
	if prune == nil || equality.Semantic.DeepEqual(*prune, r.Spec.Prune) {
		return r
	}
	spec := *r.Spec
	spec.Prune = *prune
	return &Revision{Name: r.Name, Spec: &spec, Policy: r.Policy}
}

// View is one revision of one policy in one member. It is never modified.
type View struct {
	Trust       *Trust
	Hub, Member Cluster
	Cluster     engine.Cluster
	Policy      v1.PolicyReference
	Revision    *Revision
	Exceptions  []*engine.Exception
	// Requester is true if the member may be made to record who creates triggers.
	Requester bool
	// Departed names the policies that this one replaces and that no longer run in the member. What they left is its own.
	Departed []string
	// Created is when the policy was created.
	Created time.Time
	// RandomKey returns the hub's key for random(), and for signing patches.
	RandomKey func(context.Context) ([]byte, error)
	// HubSources, if set, decides what reads of the hub find.
	HubSources HubSources
	// MemoryLimiter, if set, is shared by all evaluations of the process.
	MemoryLimiter *MemoryLimiter
	// AssumedRequester, if set, says who created every trigger. It is for a member that exists only as files.
	AssumedRequester func() (engine.User, error)
}

// Owner returns the owner of the policy's downstreams.
func (v *View) Owner() downstream.Owner {
	return downstream.Owner{Hub: v.Trust.HubName, ClusterID: v.Member.ID(), Policy: v.Policy.String()}
}

// AnswersFor reports whether the policy is to prune the downstreams and patches that name an owner.
func (v *View) AnswersFor(owner downstream.Owner) bool {
	own := v.Owner()
	return owner == own || owner.ClusterID == own.ClusterID && own.Replaces(owner, v.Departed)
}

// owns reports whether an object is the policy's downstream. Those of a policy that it replaces count, since it will take them over.
func (v *View) owns(object *unstructured.Unstructured) bool {
	marks := downstream.MarksOf(object)
	return marks != nil && (v.Owner().SamePolicy(marks.Owner) || v.Owner().Replaces(marks.Owner, v.Revision.Spec.Replaces))
}

// Prunable returns the marks of a synchronized downstream of the policy, and nil for any other object or one that is
// being deleted.
func (v *View) Prunable(object *unstructured.Unstructured) *downstream.Marks {
	marks := downstream.MarksOf(object)
	if marks == nil || !v.AnswersFor(marks.Owner) || marks.Released || object.GetDeletionTimestamp() != nil {
		return nil
	}
	return marks
}

// ByAnother reports whether another installation of the hub wrote an object last.
func (v *View) ByAnother(object *unstructured.Unstructured) bool {
	return downstream.ByAnother(downstream.InstallationOf(object), v.Trust.Installation)
}

// User returns who the policy acts as in the member, or "" for the hub itself.
func (v *View) User() string {
	if v.Policy.Namespace == "" {
		return ""
	}
	return "system:serviceaccount:" + v.Policy.Namespace + ":" + ServiceAccount
}

// Client returns a client of the member that acts as the policy.
func (v *View) Client() dynamic.Interface { return v.Member.Dynamic(v.User()) }

// Synchronized reports whether the policy repairs, updates and prunes its downstreams.
func (v *View) Synchronized() bool { return v.Revision.Spec.Synchronizes() }

// Observes reports whether the policy only compares the objects that it wants.
func (v *View) Observes() bool { return v.Revision.Spec.Mode == v1.ModeObserve }

// Spec returns the revision's spec, with the hub's defaults for what that leaves out. It must not be modified.
func (v *View) Spec() *v1.PolicySpec { return v.Trust.Prune.Fill(v.Revision.Spec) }

// HubTriggers reports whether the policy's triggers are the hub's objects.
func (v *View) HubTriggers() bool { return v.Revision.HubTriggers() }

// NamespaceScope returns where the member's namespaces are. They are never narrowed by label, so that all policies share
// one watcher of them; and the hub watches them as itself, as a namespaced policy cannot.
func (v *View) NamespaceScope() watch.Scope {
	return watch.Scope{Resource: Namespaces, Name: v.Policy.Namespace}
}

// onHub reports whether the member is the hub's own cluster.
func (v *View) onHub() bool { return v.Member.ID() == v.Trust.HubID }
