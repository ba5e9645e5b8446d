package memory

import (
	"errors"
	"fmt"
	"hash/fnv"
	"reflect"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
)

// The methods in this file are called with the Server's mutex held. They keep the object that they are given, and
// return one that must not be modified.

// author is who writes, and how.
type author struct {
	manager        string
	remote, dryRun bool
}

// serverFields are the parts of metadata that no client sets.
var serverFields = []string{"uid", "resourceVersion", "creationTimestamp", "deletionTimestamp"}

var errModified = errors.New("the object has been modified; please apply your changes to the latest version and try again")

func (s *Server) create(t *table, object *unstructured.Unstructured, by author) (*unstructured.Unstructured, error) {
	if object.GetResourceVersion() != "" {
		return nil, apierrors.NewBadRequest("resourceVersion should not be set on objects to be created")
	}
	t.fillIn(object)
	recordUpdate(&unstructured.Unstructured{}, object, by.manager)
	return s.insert(t, object, by)
}

func (s *Server) insert(t *table, object *unstructured.Unstructured, by author) (*unstructured.Unstructured, error) {
	if t.GroupVersionResource == Events.GroupVersionResource {
		return object, nil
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
	if !by.dryRun {
		t.created[name]++
		s.store(t, nil, object, by)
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
	t.fillIn(object)
	recordUpdate(old, object, by.manager)
	return s.replace(t, old, object, by), nil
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

func (s *Server) delete(t *table, name types.NamespacedName, preconditions *metav1.Preconditions, by author) error {
	var uid types.UID
	var version string
	if preconditions != nil && preconditions.UID != nil {
		uid = *preconditions.UID
	}
	if preconditions != nil && preconditions.ResourceVersion != nil {
		version = *preconditions.ResourceVersion
	}
	old, err := t.expect(name, uid, version)
	if err != nil || by.dryRun || terminating(old) {
		return err
	}
	if !t.holdsNamespaces() && len(old.GetFinalizers()) == 0 {
		s.store(t, old, nil, by)
		return nil
	}
	marked := old.DeepCopy()
	metadataOf(marked)["deletionTimestamp"] = timestamp()
	s.store(t, old, marked, by)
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
