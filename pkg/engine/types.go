package engine

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fleetgen/fleetgen/internal/kube/request"
)

// Options say how to compile a policy.
type Options struct {
	// Namespace is that of a NamespacedGeneratingPolicy, and empty for a GeneratingPolicy.
	Namespace string
	Limits    Limits
}

// Limits bound one evaluation. A zero field takes its value from DefaultLimits.
type Limits struct {
	Cost    uint64
	Timeout time.Duration
	Objects int
	Bytes   int64
}

// DefaultLimits returns the limits that apply unless others are given.
func DefaultLimits() Limits {
	return Limits{Cost: 10_000_000, Timeout: 5 * time.Second, Objects: 5000, Bytes: 64 << 20}
}

// Resource is a kind as a cluster serves it.
type Resource struct {
	schema.GroupVersionResource
	Kind       string
	Namespaced bool
	// PlainStatus is true for a custom kind that has no status subresource, so that its status is written like any other field.
	PlainStatus bool
}

// Operations are the events on a trigger that a policy's rules name.
type Operations struct {
	Create, Update, Delete bool
	// Status is an update of the status alone.
	Status bool
}

// Cluster is the member as CEL sees it.
type Cluster struct {
	Name, ID, KubernetesVersion string
	Labels, Annotations         map[string]string
}

// User is who made a request.
type User struct {
	Username string   `json:"username"`
	UID      string   `json:"uid"`
	Groups   []string `json:"groups"`
}

// Read is one lookup by a policy.
type Read struct {
	// Hub is true for a read of the hub, and false for one of the member.
	Hub       bool
	Resource  schema.GroupVersionResource
	Namespace string
	// Name is empty for a list.
	Name string
	// Subresource may go with a name.
	Subresource string
	// Selector may go with a list. It is a label selector in canonical form.
	Selector string
}

// String names what the read asks for.
func (r Read) String() string {
	text := request.Describe(r.Resource.GroupResource(), types.NamespacedName{Namespace: r.Namespace, Name: r.Name})
	if r.Selector != "" {
		text += " with labels " + r.Selector
	}
	if r.Hub {
		text += " on the hub"
	}
	return text
}

// Reader is an evaluation's view of one member and the hub. The engine does not modify what it returns.
type Reader interface {
	// Read returns the objects that a read finds. A missing object is no error.
	Read(ctx context.Context, read Read) ([]*unstructured.Unstructured, error)
	// KindOf returns the kind of the objects that a read, which has succeeded, asks for.
	KindOf(ctx context.Context, read Read) (string, error)
	// Namespace returns a trigger's namespace, or nil. It is apart from Read because a namespaced policy sees its own
	// Namespace though it may read no cluster-scoped kind.
	Namespace(ctx context.Context, name string) (*unstructured.Unstructured, error)
	// Resolve finds a kind in the member.
	Resolve(ctx context.Context, kind schema.GroupVersionKind) (Resource, error)
	// LacksKind reports whether an error, which may wrap one of the Reader's, is only that the member does not serve a kind.
	LacksKind(err error) bool
	// MapValues tells what a map holds, in a kind that is not built in. The fields lead to it by their names alone.
	MapValues(ctx context.Context, kind schema.GroupVersionKind, fields []string) (MapValues, error)
	// HoldsSecrets reports whether an object that is no Secret may have been given values from one, or from random().
	HoldsSecrets(object *unstructured.Unstructured) bool
}

// Input is all that an evaluation depends on.
type Input struct {
	// Trigger is nil for a oncePerCluster policy.
	Trigger *unstructured.Unstructured
	// Resource is the trigger's.
	Resource Resource
	// Deleted says that Trigger is the last state of a deleted object.
	Deleted bool
	Cluster Cluster
	// SourceNamespaces are the hub's. A copy that names no namespace is from the first.
	SourceNamespaces []string
	Reader           Reader
	Exceptions       []*Exception
	// Seed returns the secret from which random() derives its values. It is called only if random() is.
	Seed func(ctx context.Context) ([]byte, error)
	// Requester returns who created the trigger. It is called only if request.userInfo is read, and its error always
	// fails the evaluation.
	Requester func(ctx context.Context) (User, error)
	// Now is what time.now() gives. If it is zero, that is the time of the first call.
	Now time.Time
	// MatchOnly ends the evaluation once the trigger is known to match.
	MatchOnly bool
	// LimitDivisor, unless 0, divides the limits on cost and output for this evaluation.
	LimitDivisor int64
}

// Result is what a policy wants for one trigger. After an error it holds no objects, but Reads and Sensitive are set.
type Result struct {
	// Skipped says why the trigger does not match. It is empty if it does.
	Skipped string
	// ExemptBy names the exception that covers the trigger in full, if any.
	ExemptBy string
	// Exemptions cover single objects, which are still among Objects.
	Exemptions Exemptions
	// Objects are in the order in which to write them.
	Objects []Desired
	// Reads are all the lookups made, misses and lists included.
	Reads []Read
	// Missing are the reads of one object that found none.
	Missing []Read
	// Lacks names those in words that may be shown.
	Lacks []string
	// Empty are the lists that found nothing.
	Empty []Read
	// WaitsFor is empty unless generator.apply skipped a null element, so that Objects is incomplete. It then names
	// what is missing, in words that may be shown.
	WaitsFor string
	// Failed is the first error that a policy with legacy.attempt went on after, or else that of an entry which was
	// skipped since it reads a kind that the member lacks. Objects is then incomplete too.
	Failed error
	// LacksKind is the first error that onKindMissing: Skip has passed over.
	LacksKind error
	// SkippedKinds are those of the objects that were left out of Objects for such an error.
	SkippedKinds sets.Set[string]
	// Random is true if random() was called.
	Random bool
	// Sensitive is true if the trigger, a source or an output is a Secret or holds secret values, or if random() was
	// called. Text that may echo the objects' values must then not be shown.
	Sensitive bool
	// SawSecrets is true if the result may depend on a Secret's values. Copying a Secret's data into another does not count.
	SawSecrets bool
	// Audit holds the audit annotations that are not empty.
	Audit map[string]string
	// ExceptionErrors holds, by name, the exceptions that could not be evaluated and so did not apply.
	ExceptionErrors map[string]error
	// Outgrew is true if a limit on cost or output was reached. Under a smaller LimitDivisor the result may differ.
	Outgrew bool
	// OutputShare is the part of the undivided limit on output that Objects take, from 0 to 1.
	OutputShare float64
}

// Desired is an object that a policy wants. It belongs to the caller.
type Desired struct {
	Object   *unstructured.Unstructured
	Resource Resource
	// HasStatus is true if it is of a custom kind, and the policy gives it a status. The Object has that only if its Resource has a PlainStatus.
	HasStatus bool
	// Source is set for a clone.
	Source *Source
	// Taint is set if the object may hold values from a Secret or random().
	Taint *Taint
	// Draws are the calls of random() whose values can be found in the object, with those values.
	Draws map[Draw]string
	// Patch is 0 unless Object is a partial one, whose fields are to be kept in someone else's. It then stands for that
	// content and the trigger, in every release.
	Patch uint64
}

// Authored reports whether the policy chose any of the fields of the object's body. Those of a plain clone are its source's.
func (d Desired) Authored() bool { return d.Source == nil || d.Source.Extended }

// ExemptionOf returns the exception that covers one of the Objects, or "".
func (r *Result) ExemptionOf(desired Desired) string {
	return r.Exemptions.Of(desired.Resource.Kind, desired.Object.GetName())
}

// Source is the object that a clone copies.
type Source struct {
	// Read finds that one object, even if the policy got it from a list.
	Read Read
	UID  types.UID
	// Extended is true if the policy has given the clone's body a field that the source lacks.
	Extended bool
}
