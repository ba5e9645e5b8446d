package downstream

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Wanted is a desired object with its marks on.
type Wanted struct {
	Object   *unstructured.Unstructured
	Resource schema.GroupVersionResource
	Marks    Marks
	// Content equals the Content of a live object that is exactly as wanted.
	Content uint64

	// authored, taint and draws are as in an engine.Desired.
	authored bool
	taint    *engine.Taint
	draws    map[engine.Draw]string
	// unknownMetadata is what UnknownMetadata has found.
	unknownMetadata []string
}

// KeyOf returns where a desired object belongs.
func KeyOf(desired engine.Desired) Key {
	return Key{Resource: desired.Resource.GroupResource(), Name: NameOf(desired.Object), Patch: desired.Patch}
}

// NameOfRead returns the namespace and name that a read asks for.
func NameOfRead(read engine.Read) types.NamespacedName {
	return types.NamespacedName{Namespace: read.Namespace, Name: read.Name}
}

// Mark completes marks from a desired object, and puts them on it.
func Mark(desired engine.Desired, marks Marks) *Wanted {
	object := desired.Object
	marks.Object, marks.Secrecy = Identity(object), SecrecyFor(desired, marks.Secrecy)
	marks.Draws = slices.Sorted(maps.Keys(desired.Draws))
	if !marks.OneShot {
		keepFinished(object)
	}
	if source := desired.Source; source != nil {
		marks.Source = new(Refer(source.Read.Resource, NameOfRead(source.Read), source.UID))
		marks.Source.Hub = source.Read.Hub
	}
	delete(stringMap(object, "labels"), v1.LabelManagedBy)
	marks.Declared = Declared{
		Labels:      slices.Sorted(maps.Keys(stringMap(object, "labels"))),
		Annotations: slices.Sorted(maps.Keys(stringMap(object, "annotations"))),
		Finalizers:  object.GetFinalizers(),
		Status:      object.Object["status"] != nil,
	}
	for _, owner := range object.GetOwnerReferences() {
		marks.Declared.Owners = append(marks.Declared.Owners, string(owner.UID))
	}
	marks.put(object)
	return &Wanted{
		Object: object, Resource: desired.Resource.GroupVersionResource, Marks: marks, Content: Content(object, &marks),
		authored: desired.Authored(), taint: desired.Taint, draws: desired.Draws, unknownMetadata: UnknownMetadata(object),
	}
}

// Key returns where the object belongs.
func (w *Wanted) Key() Key { return Key{Resource: w.Resource.GroupResource(), Name: NameOf(w.Object)} }

// marksOf is MarksOf for the object in the wanted one's place. Mostly they are the wanted marks, and need no parsing.
func (w *Wanted) marksOf(live *unstructured.Unstructured) *Marks {
	if ownerAnnotation(live) == ownerAnnotation(w.Object) {
		return &w.Marks
	}
	return MarksOf(live)
}

// declaredBefore returns what the policy declared when it last wrote the object in the wanted one's place.
func (w *Wanted) declaredBefore(live *unstructured.Unstructured) Declared {
	if marks := w.marksOf(live); marks != nil {
		return marks.Declared
	}
	return Declared{}
}

// declaresStatus reports whether an object is a downstream whose status is its policy's.
func declaresStatus(object *unstructured.Unstructured) bool {
	marks := MarksOf(object)
	return marks != nil && marks.Declared.Status
}

// markLabels are the labels that the hub sets.
var markLabels = []string{
	v1.LabelManagedBy, v1.LabelHub, v1.LabelCluster, v1.LabelClusterID, v1.LabelPolicy, v1.LabelTriggerUID, v1.LabelSourceUID, v1.LabelProtected,
}

// markAnnotations are the annotations that the hub sets. The provenanceAnnotations among them are no part of an object's
// Content: no write is ever made for their sake alone.
var (
	markAnnotations       = append([]string{v1.AnnotationOwner, v1.AnnotationProtection}, provenanceAnnotations...)
	provenanceAnnotations = []string{v1.AnnotationInstallation, v1.AnnotationSeed}
)

func (m *Marks) put(object *unstructured.Unstructured) {
	labels := ensureMap(object, "labels")
	labels[v1.LabelManagedBy] = v1.ManagedBy
	labels[v1.LabelHub] = LabelValue(m.Hub)
	labels[v1.LabelCluster] = LabelValue(m.Member)
	labels[v1.LabelClusterID] = string(m.ClusterID)
	labels[v1.LabelPolicy] = LabelValue(m.bareName())
	labels[v1.LabelTriggerUID] = string(m.Trigger.UID)
	delete(labels, v1.LabelSourceUID)
	if m.Source != nil {
		labels[v1.LabelSourceUID] = string(m.Source.UID)
	}
	ensureMap(object, "annotations")[v1.AnnotationOwner] = m.encode()
	m.putProtection(object)
	if m.Installation != "" {
		stringMap(object, "annotations")[v1.AnnotationInstallation] = m.Installation
	}
	if m.Seed != "" {
		stringMap(object, "annotations")[v1.AnnotationSeed] = m.Seed
	}
}

// bareName returns the policy's name without its namespace.
func (o Owner) bareName() string { return o.Policy[strings.LastIndexByte(o.Policy, '/')+1:] }

func ensureMap(object *unstructured.Unstructured, field string) map[string]any {
	values := stringMap(object, field)
	if values == nil {
		values = map[string]any{}
		object.Object["metadata"].(map[string]any)[field] = values
	}
	return values
}

// LabelValue fits the name of a hub, member or policy into a label.
func LabelValue(name string) string { return digest.Shorten(name, content.LabelValueMaxLength) }

// Selector selects all downstreams of a hub.
func Selector(hub string) string { return v1.LabelHub + "=" + LabelValue(hub) }

// PolicySelector selects a hub's downstreams of the policies with one name.
func PolicySelector(hub, policy string) string {
	return Selector(hub) + "," + v1.LabelPolicy + "=" + LabelValue(policy)
}

// Content digests what a policy has a say in: the body, the marks, and the metadata that the marks declare.
func Content(object *unstructured.Unstructured, marks *Marks) uint64 {
	return digest.Join(marks.Declared.body(object), ownMetadata(object, marks))
}

// body digests all of an object but its metadata, and a status that is left to others.
func (d *Declared) body(object *unstructured.Unstructured) uint64 {
	if d.Status {
		return digest.Without(object.Object, "metadata")
	}
	return digest.Without(object.Object, "metadata", "status")
}

// body digests the part of an object that the wanted one has a say in, outside its metadata.
func (w *Wanted) body(object *unstructured.Unstructured) uint64 { return w.Marks.Declared.body(object) }

func ownMetadata(object *unstructured.Unstructured, marks *Marks) uint64 {
	labels, annotations := stringMap(object, "labels"), stringMap(object, "annotations")
	sum := digest.Join(digest.Of(annotations[v1.AnnotationOwner]), digest.Of(annotations[v1.AnnotationProtection]))
	for _, key := range slices.Concat(markLabels, marks.Declared.Labels) {
		sum = digest.Join(sum, digest.Of(labels[key]))
	}
	for _, key := range marks.Declared.Annotations {
		sum = digest.Join(sum, digest.Of(annotations[key]))
	}
	for _, finalizer := range marks.Declared.Finalizers {
		sum = digest.Join(sum, digest.Of(slices.Contains(object.GetFinalizers(), finalizer)))
	}
	if len(marks.Declared.Owners) > 0 {
		for _, owner := range object.GetOwnerReferences() {
			if slices.Contains(marks.Declared.Owners, string(owner.UID)) {
				sum += digest.Of(owner.String())
			}
		}
	}
	return sum
}
