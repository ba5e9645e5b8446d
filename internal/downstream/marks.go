package downstream

import (
	"encoding/json"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/legacy"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Owner is one policy of one hub in one cluster. It holds no UID of the hub's, so a rebuilt hub is the same owner.
type Owner struct {
	Hub       string    `json:"hub"`
	ClusterID types.UID `json:"clusterID"`
	// Policy is a v1.PolicyReference as text.
	Policy string `json:"policy"`
}

// SamePolicy reports whether two owners differ at most in their cluster.
func (o Owner) SamePolicy(other Owner) bool { return o.Hub == other.Hub && o.Policy == other.Policy }

// Replaces reports whether another owner is one of the named policies, with this one's hub, kind and namespace.
func (o Owner) Replaces(other Owner, names []string) bool {
	if len(names) == 0 || o.Hub != other.Hub || o.Policy == other.Policy {
		return false
	}
	own, theirs := strings.Split(o.Policy, "/"), strings.Split(other.Policy, "/")
	return len(own) == 4 && len(theirs) == 4 && slices.Equal(own[1:3], theirs[1:3]) && slices.Contains(names, theirs[3])
}

// BothLegacyRules reports whether two owners are the policies by which one hub runs legacy rules.
func (o Owner) BothLegacyRules(other Owner) bool {
	return o.Hub == other.Hub && o.isLegacyRule() && other.isLegacyRule()
}

func (o Owner) isLegacyRule() bool {
	parts := strings.Split(o.Policy, "/")
	if len(parts) != 4 {
		return false
	}
	_, isRule := legacy.RuleOf(v1.PolicyReference{Group: parts[0], Kind: parts[1], Namespace: parts[2], Name: parts[3]})
	return isRule
}

// PolicyName returns the policy's name, after its namespace if it has one.
func (o Owner) PolicyName() string {
	parts := strings.SplitN(o.Policy, "/", 3)
	return strings.TrimPrefix(parts[len(parts)-1], "/")
}

// Marks are the content of a downstream's owner annotation. This is a stored format: fields may only be added.
type Marks struct {
	Owner
	Member string `json:"member"`
	// Object is the downstream itself, as kind.group/namespace/name, so that a copy of it is nobody's.
	Object string `json:"object"`
	// Trigger has only a UID for a oncePerCluster policy.
	Trigger Reference  `json:"trigger"`
	Source  *Reference `json:"source,omitempty"`
	// Released objects are never pruned. OneShot ones are released from the start, yet still their policy's.
	Released bool `json:"released,omitempty"`
	OneShot  bool `json:"oneShot,omitempty"`
	// ToReplace says that the object has only been given these marks, and is otherwise as its earlier owner left it. So its
	// next write is an adoption, which is all or nothing.
	ToReplace bool `json:"toReplace,omitempty"`
	// Shared says that other triggers than Trigger may produce the object too.
	Shared bool `json:"shared,omitempty"`
	// Protection says what the member is to refuse others. It has a label and an annotation of its own too.
	Protection Protection `json:"protection,omitempty"`
	// Random identifies the key behind any random values in the object.
	Random string `json:"random,omitempty"`
	// Draws say which calls of random() have given them.
	Draws []engine.Draw `json:"draws,omitempty"`
	// Secrecy says whether the object's values may be shown.
	Secrecy Secrecy `json:"secrecy,omitempty"`
	// Lineage names the policies whose downstreams have led to this one's trigger, the earliest first.
	Lineage []string `json:"lineage,omitempty"`
	// EmptyLists stand for the hub lists that were empty when the object was computed, or whose being so was approved.
	EmptyLists []string `json:"emptyLists,omitempty"`
	// Installation and Seed go in annotations of their own. MarksOf leaves them empty.
	Installation string `json:"-"`
	Seed         string `json:"-"`
	// FormerRandom is the Random of a replaced policy whose values the object is to keep. It is not stored.
	FormerRandom string `json:"-"`
	// Declared is the policy's part of the metadata. Without it nobody could tell what the policy stopped declaring
	// from what others added.
	Declared Declared `json:"declared,omitzero"`
}

// Declared lists metadata by key, name or UID.
type Declared struct {
	Labels      []string `json:"labels,omitempty"`
	Annotations []string `json:"annotations,omitempty"`
	Finalizers  []string `json:"finalizers,omitempty"`
	Owners      []string `json:"owners,omitempty"`
	// Status is true if the policy gives a status, which it can only for a kind without that subresource. Otherwise the
	// status is left to others.
	Status bool `json:"status,omitempty"`
}

// Kind returns the kind of the object, without its group.
func (m *Marks) Kind() string {
	kind, _, _ := strings.Cut(m.Object, "/")
	return schema.ParseGroupKind(kind).Kind
}

// Reference names a trigger or a source.
type Reference struct {
	Hub       bool      `json:"hub,omitempty"`
	Group     string    `json:"group,omitempty"`
	Version   string    `json:"version,omitempty"`
	Resource  string    `json:"resource,omitempty"`
	Namespace string    `json:"namespace,omitempty"`
	Name      string    `json:"name,omitempty"`
	UID       types.UID `json:"uid"`
	// Created is set for a trigger on the hub, in Unix seconds. It tells one that went with an earlier CRD.
	Created int64 `json:"created,omitempty"`
}

// Refer makes a reference to an object in the member.
func Refer(resource schema.GroupVersionResource, name types.NamespacedName, uid types.UID) Reference {
	return Reference{
		Group: resource.Group, Version: resource.Version, Resource: resource.Resource,
		Namespace: name.Namespace, Name: name.Name, UID: uid,
	}
}

// GVR returns the referent's resource.
func (r Reference) GVR() schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: r.Group, Version: r.Version, Resource: r.Resource}
}

// Key returns where the referent is.
func (r Reference) Key() Key {
	return Key{Resource: r.GVR().GroupResource(), Name: types.NamespacedName{Namespace: r.Namespace, Name: r.Name}}
}

// Key is the place of an object in a cluster, whatever version it is read in. The zero Key stands for the cluster.
type Key struct {
	Resource schema.GroupResource
	Name     types.NamespacedName
	// Patch, unless 0, makes the Key that of one patch of the object.
	Patch uint64
}

// Whole returns the Key of the object itself.
func (k Key) Whole() Key { return Key{Resource: k.Resource, Name: k.Name} }

func (k Key) String() string {
	switch {
	case k == (Key{}):
		return "cluster"
	case k.Patch != 0:
		return "the patch of " + k.Whole().String()
	}
	return request.Describe(k.Resource, k.Name)
}

// NameOf returns an object's namespace and name.
func NameOf(object metav1.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}
}

// MarksOf returns an object's marks, or nil if it has none that speak of this very object.
func MarksOf(object *unstructured.Unstructured) *Marks {
	text := ownerAnnotation(object)
	if text == "" {
		return nil
	}
	var marks Marks
	err := json.Unmarshal([]byte(text), &marks)
	if err != nil || marks.Object != Identity(object) {
		return nil
	}
	return &marks
}

func ownerAnnotation(object *unstructured.Unstructured) string {
	text, _ := stringMap(object, "annotations")[v1.AnnotationOwner].(string)
	return text
}

func (m *Marks) encode() string {
	encoded, _ := json.Marshal(m) // it holds only strings and booleans
	return string(encoded)
}

// Identity is as in Marks.Object.
func Identity(object *unstructured.Unstructured) string {
	return kindOf(object) + "/" + object.GetNamespace() + "/" + object.GetName()
}

// kindOf returns an object's kind.group.
func kindOf(object *unstructured.Unstructured) string {
	return object.GroupVersionKind().GroupKind().String()
}

// stringMap returns an object's labels or annotations without copying them.
func stringMap(object *unstructured.Unstructured, field string) map[string]any {
	metadata, _ := object.Object["metadata"].(map[string]any)
	values, _ := metadata[field].(map[string]any)
	return values
}

// Ownership is what a policy may do with an object that has a name it wants.
type Ownership int

const (
	// Foreign objects are never written.
	Foreign Ownership = iota
	// Adoptable objects are someone else's, and the policy is allowed to take them over.
	Adoptable
	// Ours covers the policy's released objects too, and those restored from another cluster.
	Ours
)

// Ownership tells what the owner may do with an object.
func (o Owner) Ownership(object *unstructured.Unstructured, rules Rules) Ownership {
	return o.ownership(object, MarksOf(object), rules)
}

func (o Owner) ownership(object *unstructured.Unstructured, marks *Marks, rules Rules) Ownership {
	switch {
	case marks != nil && o.SamePolicy(marks.Owner):
		return Ours
	case marks != nil && o.Replaces(marks.Owner, rules.replaces):
		return Adoptable
	case marks != nil && !marks.isOrphanOf(o.Hub):
		return Foreign
	case marks != nil && o.BothLegacyRules(marks.Owner): // A legacy rule cannot say what it replaces or adopts.
		return Adoptable
	case rules.adopt == v1.AdoptAlways, rules.adopt == v1.AdoptIdentical, rules.adopt == v1.AdoptKyverno && ByKyverno(object):
		return Adoptable
	}
	return Foreign
}

// isOrphanOf reports whether a policy of this hub has let go of the object.
func (m *Marks) isOrphanOf(hub string) bool { return m.Hub == hub && m.Released && !m.OneShot }

const kyvernoPrefix = "generate.kyverno.io/"

// ByKyverno reports whether Kyverno generated an object.
func ByKyverno(object *unstructured.Unstructured) bool {
	labels := stringMap(object, "labels")
	return labels[v1.LabelManagedBy] == "kyverno" && labels[kyvernoPrefix+"policy-name"] != nil
}

// Holder says, for a message, whose a foreign object is.
func Holder(object *unstructured.Unstructured) string {
	if marks := MarksOf(object); marks != nil {
		return OwnedBy(marks.PolicyName(), marks.Hub)
	}
	if ByKyverno(object) {
		return "was generated by Kyverno; `adopt: Kyverno` takes it over"
	}
	return "was not generated by this hub, so someone may need what it holds; exempt it with a PolicyException, generate under another name, " +
		"let `adopt: Identical` take it if it is as wanted, or let `adopt: Always` overwrite it once `hub diff -f FILE` has shown what that loses"
}

// OwnedBy is Holder for the downstream of some policy.
func OwnedBy(policy, hub string) string {
	return "belongs to policy " + policy + " of hub " + hub + "; let only one policy generate it, or name the one in the other's `replaces`"
}

var statefulKinds = map[schema.GroupResource]bool{
	{Resource: "namespaces"}:                                               true,
	{Resource: "persistentvolumes"}:                                        true,
	{Resource: "persistentvolumeclaims"}:                                   true,
	{Group: "apiextensions.k8s.io", Resource: "customresourcedefinitions"}: true,
}

// Stateful reports whether deleting an object of this kind destroys data that no policy can make again.
func Stateful(resource schema.GroupResource) bool { return statefulKinds[resource] }
