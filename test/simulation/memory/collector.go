package memory

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
)

// This file is the garbage collector. It acts at once, with the Server's mutex held.

// Orphan deletes an object as `kubectl delete --cascade=orphan` does. It reports false if there is none.
func (s *Server) Orphan(kind Kind, namespace, name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.orphan(s.tables[kind.GroupVersionResource], types.NamespacedName{Namespace: namespace, Name: name}, nil, author{}) == nil
}

// orphan marks an object as deleted with the orphan finalizer, frees its dependents, and then takes the finalizer off.
func (s *Server) orphan(t *table, name types.NamespacedName, preconditions *metav1.Preconditions, by author) error {
	old, err := t.satisfying(name, preconditions)
	if err != nil || by.dryRun {
		return err
	}
	marked := t.markedDeleted(old)
	marked.SetFinalizers(append(old.GetFinalizers(), metav1.FinalizerOrphanDependents))
	s.store(t, old, marked, by)
	s.eachDependent(old, func(t *table, dependent *unstructured.Unstructured) {
		freed := shallowCopy(dependent)
		freed.SetOwnerReferences(slices.DeleteFunc(dependent.GetOwnerReferences(), refersTo(old)))
		t.fillIn(freed)
		s.store(t, dependent, freed, author{})
	})
	done := shallowCopy(marked)
	done.SetFinalizers(old.GetFinalizers())
	s.replace(t, marked, done, author{})
	return nil
}

func refersTo(owner *unstructured.Unstructured) func(metav1.OwnerReference) bool {
	return func(reference metav1.OwnerReference) bool { return reference.UID == owner.GetUID() }
}

func (s *Server) eachDependent(owner *unstructured.Unstructured, visit func(*table, *unstructured.Unstructured)) {
	for _, kind := range s.kinds {
		t := s.tables[kind.GroupVersionResource]
		for _, object := range t.objects {
			if metadataOf(object)["ownerReferences"] != nil && slices.ContainsFunc(object.GetOwnerReferences(), refersTo(owner)) {
				visit(t, object)
			}
		}
	}
}

func (s *Server) collectDependents(gone *unstructured.Unstructured) {
	s.eachDependent(gone, s.collectIfOwnerless)
}

// collectIfOwnerless deletes an object that names owners of which none exists.
func (s *Server) collectIfOwnerless(t *table, object *unstructured.Unstructured) {
	owners := object.GetOwnerReferences()
	if len(owners) == 0 {
		return
	}
	for _, other := range s.tables {
		for _, candidate := range other.objects {
			if slices.ContainsFunc(owners, refersTo(candidate)) {
				return
			}
		}
	}
	_ = s.delete(t, nameOf(object), nil, author{}) // It may have gone with another owner.
}
