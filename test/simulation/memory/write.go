package memory

import (
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"reflect"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

// The methods in this file are called with the Server's mutex held. They keep the object that they are given, and
// return one that must not be modified.

// author is who writes, and how.
type author struct {
	manager        string
	remote, dryRun bool
}

// serverFields are the parts of metadata that no client sets.
var serverFields = []string{"uid", "resourceVersion", "creationTimestamp", "deletionTimestamp", "generation"}

var errModified = errors.New("the object has been modified; please apply your changes to the latest version and try again")

func (s *Server) create(t *table, object *unstructured.Unstructured, by author) (*unstructured.Unstructured, error) {
	if object.GetResourceVersion() != "" {
		return nil, apierrors.NewBadRequest("resourceVersion should not be set on objects to be created")
	}
	if t.Status {
		delete(object.Object, "status")
	}
	t.fillIn(object)
	if err := t.validate(object); err != nil {
		return nil, err
	}
	recordUpdate(&unstructured.Unstructured{}, object, by.manager)
	return s.insert(t, object, by)
}

func (s *Server) insert(t *table, object *unstructured.Unstructured, by author) (*unstructured.Unstructured, error) {
	if t.GroupVersionResource == Events.GroupVersionResource {
		return object, nil
	}
	if object.GetName() == "" {
		object.SetName(fmt.Sprint(object.GetGenerateName(), s.version))
	}
	name := nameOf(object)
	if err := s.admit(t, name); err != nil {
		return nil, err
	}
	if t.objects[name] != nil {
		return nil, apierrors.NewAlreadyExists(t.GroupResource(), name.Name)
	}
	for _, field := range serverFields {
		delete(metadataOf(object), field)
	}
	hash := fnv.New64a()
	fmt.Fprint(hash, s.id, t.Kind.Kind, name)
	object.SetUID(types.UID(fmt.Sprintf("%x-%d", hash.Sum64(), t.created[name])))
	metadataOf(object)["creationTimestamp"] = timestamp()
	if t.Status {
		object.SetGeneration(1)
	}
	if !by.dryRun {
		t.created[name]++
		s.store(t, nil, object, by)
		s.collectIfOwnerless(t, object)
	}
	return object, nil
}

// admit refuses a new object whose namespace is missing or Terminating.
func (s *Server) admit(t *table, name types.NamespacedName) error {
	if !t.Namespaced {
		return nil
	}
	namespace := s.namespace(name.Namespace)
	if namespace == nil {
		return apierrors.NewNotFound(Namespaces.GroupResource(), name.Namespace)
	}
	if !terminating(namespace) {
		return nil
	}
	refusal := apierrors.NewForbidden(t.GroupResource(), name.Name,
		fmt.Errorf("unable to create new content in namespace %s because it is being terminated", name.Namespace))
	refusal.ErrStatus.Details.Causes = []metav1.StatusCause{{Type: corev1.NamespaceTerminatingCause, Field: "metadata.namespace"}}
	return refusal
}

func (s *Server) update(t *table, object *unstructured.Unstructured, by author) (*unstructured.Unstructured, error) {
	old, err := t.expect(nameOf(object), object.GetUID(), object.GetResourceVersion())
	if err != nil {
		return nil, err
	}
	if t.Status {
		copyStatus(old, object)
	}
	t.fillIn(object)
	if err := t.validate(object); err != nil {
		return nil, err
	}
	recordUpdate(old, object, by.manager)
	return s.replace(t, old, object, by), nil
}

// updateStatus takes only the status of the object. It leaves managedFields as they are.
func (s *Server) updateStatus(t *table, object *unstructured.Unstructured, by author) (*unstructured.Unstructured, error) {
	old, err := t.expect(nameOf(object), object.GetUID(), object.GetResourceVersion())
	if err != nil {
		return nil, err
	}
	next := shallowCopy(old)
	copyStatus(object, next)
	t.fillIn(next)
	if by.dryRun || reflect.DeepEqual(old.Object["status"], next.Object["status"]) {
		return next, nil
	}
	s.store(t, old, next, by)
	return next, nil
}

func copyStatus(from, to *unstructured.Unstructured) {
	delete(to.Object, "status")
	if status, has := from.Object["status"]; has {
		to.Object["status"] = status
	}
}

// shallowCopy returns an object whose top-level fields, and those of its metadata, may be replaced.
func shallowCopy(object *unstructured.Unstructured) *unstructured.Unstructured {
	fields := maps.Clone(object.Object)
	fields["metadata"] = maps.Clone(metadataOf(object))
	return &unstructured.Unstructured{Object: fields}
}

func (t *table) validate(object *unstructured.Unstructured) error {
	if t.Validate == nil {
		return nil
	}
	if problems := t.Validate(object); len(problems) > 0 {
		return apierrors.NewInvalid(object.GroupVersionKind().GroupKind(), object.GetName(), problems)
	}
	return nil
}

func (s *Server) apply(t *table, applied *unstructured.Unstructured, force bool, by author) (*unstructured.Unstructured, error) {
	name := nameOf(applied)
	if t.objects[name] == nil && applied.GetUID() == "" { // whatever resourceVersion it names
		object, _ := mergeApplied(t.New(name.Namespace, name.Name), applied, by.manager)
		t.fillIn(object)
		return s.insert(t, object, by)
	}
	old, err := t.expect(name, applied.GetUID(), applied.GetResourceVersion())
	if err != nil {
		return nil, err
	}
	object, rival := mergeApplied(old, applied, by.manager)
	if rival != "" && !force {
		return nil, apierrors.NewConflict(t.GroupResource(), name.Name, fmt.Errorf("conflict with %q", rival))
	}
	t.fillIn(object)
	return s.replace(t, old, object, by), nil
}

// replace stores nothing if nothing changes, and ends a deleted object with its last finalizer.
func (s *Server) replace(t *table, old, object *unstructured.Unstructured, by author) *unstructured.Unstructured {
	for _, field := range serverFields {
		delete(metadataOf(object), field)
		if value, set := metadataOf(old)[field]; set {
			metadataOf(object)[field] = value
		}
	}
	if t.Status && !reflect.DeepEqual(old.Object["spec"], object.Object["spec"]) {
		object.SetGeneration(old.GetGeneration() + 1)
	}
	if by.dryRun || reflect.DeepEqual(old.Object, object.Object) {
		return object
	}
	if terminating(object) && !s.lingers(t, object) {
		s.store(t, old, nil, by)
		s.finishNamespace(object.GetNamespace())
		return object
	}
	s.store(t, old, object, by)
	return object
}

// satisfying returns an object if it meets the preconditions, which may be nil.
func (t *table) satisfying(name types.NamespacedName, preconditions *metav1.Preconditions) (*unstructured.Unstructured, error) {
	if preconditions == nil {
		return t.expect(name, "", "")
	}
	return t.expect(name, ptr.Deref(preconditions.UID, ""), ptr.Deref(preconditions.ResourceVersion, ""))
}

// markedDeleted returns a copy of an object with a deletionTimestamp.
func (t *table) markedDeleted(object *unstructured.Unstructured) *unstructured.Unstructured {
	marked := shallowCopy(object)
	if terminating(marked) {
		return marked
	}
	metadataOf(marked)["deletionTimestamp"] = timestamp()
	if t.Status {
		marked.SetGeneration(object.GetGeneration() + 1)
	}
	return marked
}

func (s *Server) delete(t *table, name types.NamespacedName, preconditions *metav1.Preconditions, by author) error {
	old, err := t.satisfying(name, preconditions)
	if err != nil || by.dryRun || terminating(old) {
		return err
	}
	if !t.holdsNamespaces() && len(old.GetFinalizers()) == 0 {
		s.store(t, old, nil, by)
		return nil
	}
	s.store(t, old, t.markedDeleted(old), by)
	if t.holdsNamespaces() {
		s.emptyNamespace(name.Name)
		s.finishNamespace(name.Name)
	}
	return nil
}

func (s *Server) emptyNamespace(namespace string) {
	for _, kind := range s.kinds {
		t := s.tables[kind.GroupVersionResource]
		for _, object := range everything.in(namespace).of(t.objects) {
			_ = s.delete(t, nameOf(object), nil, author{}) // it exists, and there is no precondition
		}
	}
}

// finishNamespace ends a Terminating namespace that nothing keeps any more.
func (s *Server) finishNamespace(name string) {
	t, namespace := s.tables[Namespaces.GroupVersionResource], s.namespace(name)
	if namespace != nil && terminating(namespace) && !s.lingers(t, namespace) {
		s.store(t, namespace, nil, author{})
	}
}

// lingers reports whether something keeps a deleted object.
func (s *Server) lingers(t *table, object *unstructured.Unstructured) bool {
	if len(object.GetFinalizers()) > 0 {
		return true
	}
	if !t.holdsNamespaces() {
		return false
	}
	for _, other := range s.tables {
		if len(everything.in(object.GetName()).of(other.objects)) > 0 {
			return true
		}
	}
	return false
}

func (s *Server) namespace(name string) *unstructured.Unstructured {
	return s.tables[Namespaces.GroupVersionResource].objects[types.NamespacedName{Name: name}]
}

// expect returns an object if it has the UID and the version, each of which may be empty.
func (t *table) expect(name types.NamespacedName, uid types.UID, version string) (*unstructured.Unstructured, error) {
	object := t.objects[name]
	switch {
	case object == nil:
		return nil, apierrors.NewNotFound(t.GroupResource(), name.Name)
	case uid != "" && uid != object.GetUID():
		return nil, apierrors.NewConflict(t.GroupResource(), name.Name, fmt.Errorf("precondition failed: the UID is not %s", uid))
	case version != "" && version != object.GetResourceVersion():
		return nil, apierrors.NewConflict(t.GroupResource(), name.Name, errModified)
	}
	return object, nil
}

func (t *table) holdsNamespaces() bool {
	return t.GroupVersionResource == Namespaces.GroupVersionResource
}

// fillIn applies the kind's defaults, and drops what is empty in metadata.
func (t *table) fillIn(object *unstructured.Unstructured) {
	if t.Default != nil {
		t.Default(object)
	}
	metadata := metadataOf(object)
	for _, field := range []string{"labels", "annotations", "finalizers", "ownerReferences"} {
		if value := metadata[field]; value == nil || reflect.ValueOf(value).Len() == 0 {
			delete(metadata, field)
		}
	}
}

func terminating(object *unstructured.Unstructured) bool {
	return metadataOf(object)["deletionTimestamp"] != nil
}

func timestamp() string { return time.Now().UTC().Format(time.RFC3339) }
