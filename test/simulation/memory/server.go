package memory

import (
	"fmt"
	"slices"
	"strconv"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

const (
	// UserManager is the field manager of Put and Edit.
	UserManager = "user"
	// historyLength is how many writes back a watch or a further page can begin.
	historyLength = 500
)

// Server is one cluster.
type Server struct {
	id    types.UID
	kinds []Kind

	// mu guards the rest, and is never held while time passes. An object is never modified once it is stored.
	mu      sync.Mutex
	tables  map[schema.GroupVersionResource]*table
	version int64
	// history holds the latest writes. The last has the current version, and each has one more than that before it.
	history []Write
	watches []*stream
	onWrite func(Write)
}

// table holds the objects of one kind.
type table struct {
	Kind
	objects map[types.NamespacedName]*unstructured.Unstructured
	// created counts the objects that each name has had, so that a UID does not depend on the order of other writes.
	created map[types.NamespacedName]int
}

// Write is a change that was stored. Its objects must not be modified.
type Write struct {
	Resource schema.GroupVersionResource
	// Before is nil for a creation. After is nil once the object is gone, which a finalizer can put off.
	Before, After *unstructured.Unstructured
	// Remote is true if it came through a Link.
	Remote bool
}

// NewServer returns an empty cluster that serves Namespaces, Events and the given kinds.
func NewServer(id types.UID, kinds ...Kind) *Server {
	// No object has version 1, as none has on a real server.
	s := &Server{id: id, kinds: append([]Kind{Namespaces, Events}, kinds...), tables: map[schema.GroupVersionResource]*table{}, version: 1}
	for _, kind := range s.kinds {
		s.tables[kind.GroupVersionResource] = &table{
			Kind: kind, objects: map[types.NamespacedName]*unstructured.Unstructured{}, created: map[types.NamespacedName]int{},
		}
	}
	return s
}

// OnWrite has see called for every later write, in order. It must not call the Server.
func (s *Server) OnWrite(see func(Write)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.onWrite = see
}

// Put creates an object, or replaces the one of its name.
func (s *Server) Put(object *unstructured.Unstructured) error { return s.put(object, true) }

// Create is Put for an object that must not exist.
func (s *Server) Create(object *unstructured.Unstructured) error { return s.put(object, false) }

func (s *Server) put(object *unstructured.Unstructured, replace bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := slices.IndexFunc(s.kinds, func(k Kind) bool { return k.GroupVersion().WithKind(k.Kind) == object.GroupVersionKind() })
	if at < 0 {
		return fmt.Errorf("%s is not served", object.GroupVersionKind())
	}
	t := s.tables[s.kinds[at].GroupVersionResource]
	write := s.update
	if !replace || t.objects[nameOf(object)] == nil {
		write = s.create
	}
	_, err := write(t, object.DeepCopy(), author{manager: UserManager})
	return err
}

// Edit changes an object, with no other write in between. It reports false if there is none.
func (s *Server) Edit(kind Kind, namespace, name string, change func(*unstructured.Unstructured)) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.tables[kind.GroupVersionResource]
	object := t.objects[types.NamespacedName{Namespace: namespace, Name: name}].DeepCopy()
	if object == nil {
		return false
	}
	change(object)
	_, err := s.update(t, object, author{manager: UserManager})
	return err == nil
}

// Remove deletes an object. It reports false if there is none.
func (s *Server) Remove(kind Kind, namespace, name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.delete(s.tables[kind.GroupVersionResource], types.NamespacedName{Namespace: namespace, Name: name}, nil, author{}) == nil
}

// Object returns a copy of an object, or nil.
func (s *Server) Object(kind Kind, namespace, name string) *unstructured.Unstructured {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tables[kind.GroupVersionResource].objects[types.NamespacedName{Namespace: namespace, Name: name}].DeepCopy()
}

// Objects returns copies of all objects of a kind, by namespace and name.
func (s *Server) Objects(kind Kind) []*unstructured.Unstructured {
	s.mu.Lock()
	defer s.mu.Unlock()
	objects := everything.of(s.tables[kind.GroupVersionResource].objects)
	for i, object := range objects {
		objects[i] = object.DeepCopy()
	}
	return objects
}

// store gives a change its version, and tells the watches and the hook.
func (s *Server) store(t *table, before, after *unstructured.Unstructured, by author) {
	s.version++
	if after == nil {
		delete(t.objects, nameOf(before))
	} else {
		after.SetResourceVersion(strconv.FormatInt(s.version, 10))
		t.objects[nameOf(after)] = after
	}
	write := Write{Resource: t.GroupVersionResource, Before: before, After: after, Remote: by.remote}
	s.history = append(s.history, write)
	if len(s.history) > historyLength {
		s.history = s.history[1:]
	}
	for _, w := range s.watches {
		w.offer(write, s.version)
	}
	if s.onWrite != nil {
		s.onWrite(write)
	}
	if after == nil {
		s.collectDependents(before)
	}
}

// since returns the writes after a version, or false if they are no longer all known.
func (s *Server) since(version int64) ([]Write, bool) {
	count := int(s.version - version)
	if count < 0 || count > len(s.history) {
		return nil, false
	}
	return s.history[len(s.history)-count:], true
}

func nameOf(object *unstructured.Unstructured) types.NamespacedName {
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}
}

func metadataOf(object *unstructured.Unstructured) map[string]any {
	metadata, _ := object.Object["metadata"].(map[string]any)
	return metadata
}
