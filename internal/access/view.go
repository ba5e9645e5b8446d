package access

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/pkg/engine"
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
	// Created is when the policy was.
	Created time.Time
	// RandomKey returns the hub's key for random(), and for signing patches.
	RandomKey func(context.Context) ([]byte, error)
	// HubSources, if set, decides what reads of the hub find.
	HubSources HubSources
	// MemoryLimiter, if set, is shared by all evaluations of the process.
	MemoryLimiter *MemoryLimiter
	// Offline, if set, stands in for Hub and Member. Such a View evaluates, but has no Client and no Live.
	Offline *Offline
}

// Offline is what an evaluation needs to know of clusters that are not there.
type Offline struct {
	MemberID types.UID
	Kinds    Discovery
	// Requester, unless it is zero, has created every trigger.
	Requester engine.User
}

func (v *View) memberID() types.UID {
	if v.Offline != nil {
		return v.Offline.MemberID
	}
	return v.Member.ID()
}

func (v *View) discovery(cluster Cluster) Discovery {
	if v.Offline != nil {
		return v.Offline.Kinds
	}
	return cluster.Discovery()
}

// Owner returns the owner of the policy's downstreams.
func (v *View) Owner() downstream.Owner {
	return downstream.Owner{Hub: v.Trust.HubName, ClusterID: v.memberID(), Policy: v.Policy.String()}
}

// AnswersFor reports whether the policy is to prune the downstreams and patches that name an owner.
func (v *View) AnswersFor(owner downstream.Owner) bool {
	own := v.Owner()
	return owner == own || owner.ClusterID == own.ClusterID && own.Replaces(owner, v.Departed)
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

// Client acts as the policy.
func (v *View) Client() dynamic.Interface { return v.Member.Dynamic(v.User()) }

// Synchronized reports whether the policy repairs, updates and prunes its downstreams.
func (v *View) Synchronized() bool { return v.Revision.Spec.Evaluation.Synchronize.On() }

// Spec returns the revision's, with the hub's defaults for what that leaves out. It must not be modified.
func (v *View) Spec() *v1.PolicySpec { return v.Trust.Prune.Fill(v.Revision.Spec) }

func (v *View) onHub() bool { return v.memberID() == v.Trust.HubID }

// Excluded says why an object can be no trigger wherever it is and whatever it holds, or returns "".
func (v *View) Excluded(key downstream.Key) string {
	namespace := key.Name.Namespace
	if key.Resource == Namespaces.GroupResource() {
		namespace = key.Name.Name
	}
	switch {
	case v.HubTriggers() && (!v.Trust.Reaches(key.Resource, key.Name.Namespace) || v.Trust.protects(key.Resource, key.Name.Namespace)):
		return "it is outside the hub's --source-namespaces and --source-kinds, or is protected"
	case v.HubTriggers() && key.Resource != Namespaces.GroupResource():
	case namespace == v.Trust.HubNamespace || slices.Contains(v.Trust.ExcludedNamespaces, namespace):
		return "namespace " + namespace + " holds no triggers"
	case v.onHub() && (v.Trust.HoldsCredentials(namespace) || v.Trust.steers(key.Resource)):
		return "the hub's credentials and its own objects are no triggers"
	}
	return ""
}

const skippedAsGenerated = "the hub generated it, and skipBackgroundRequests is not false"

func (v *View) skipped(resource schema.GroupResource, trigger *unstructured.Unstructured) string {
	if why := v.Excluded(downstream.Key{Resource: resource, Name: downstream.NameOf(trigger)}); why != "" {
		return why
	}
	skipGenerated := v.Revision.Spec.Evaluation.SkipBackgroundRequests
	switch marks := downstream.MarksOf(trigger); {
	case (v.onHub() || v.HubTriggers()) && v.Trust.hides(resource, trigger):
		return "a member's credentials are no trigger"
	case marks == nil || marks.Hub != v.Trust.HubName:
		return ""
	case marks.Policy == v.Policy.String(), v.Owner().Replaces(marks.Owner, v.Revision.Spec.Replaces):
		return "a downstream never triggers its own policy"
	case marks.Trigger.Hub:
		// Someone asked for this object on the hub, as they might have made it by hand. Its lineage still stops a loop.
		return ""
	case skipGenerated == nil || *skipGenerated:
		return skippedAsGenerated
	}
	return ""
}

// Trigger is an object to evaluate a policy for. For a oncePerCluster policy it is the zero value.
type Trigger struct {
	Resource engine.Resource
	Object   *unstructured.Unstructured
	Deleted  bool
	// seed is where its random values come from, if not the usual place.
	seed Seed
	// matchOnly is true if nothing will be written for it, so that only whether it matches is of interest.
	matchOnly bool
}

// Key returns where the trigger is. It is zero for the cluster.
func (t Trigger) Key() downstream.Key {
	if t.Object == nil {
		return downstream.Key{}
	}
	return downstream.Key{Resource: t.Resource.GroupResource(), Name: downstream.NameOf(t.Object)}
}

// WithStanding returns the trigger as the decision for an object sees it.
func (t Trigger) WithStanding(standing decide.Standing) *decide.Trigger {
	seen := &decide.Trigger{Key: t.Key(), Standing: standing}
	if t.Object != nil {
		seen.Created = t.Object.GetCreationTimestamp().Unix()
	}
	return seen
}

// Older is decide.Older for triggers.
func Older(a, b Trigger) int {
	return decide.Older(a.WithStanding(decide.Unevaluated), b.WithStanding(decide.Unevaluated))
}

// Ending reports whether the trigger is a namespace that is being deleted. Nothing can be made in it, and what is in it
// is going anyway.
func (t Trigger) Ending() bool {
	return t.Resource.GroupVersionResource == Namespaces && !t.Deleted && t.Object.GetDeletionTimestamp() != nil
}
