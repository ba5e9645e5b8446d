package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/uuid"
)

var kinds = map[string]string{"namespaces": "Namespace", "configmaps": "ConfigMap", "secrets": "Secret", "events": "Event"}

type key struct{ resource, namespace, name string }

// object is never modified.
type object struct {
	key
	uid              types.UID
	created          metav1.Time
	version, atBirth int
	labels           labels.Set
	json             []byte
}

type member struct {
	*fleet
	index int

	mu      sync.Mutex
	version int
	objects map[key]*object
	watches map[*watch]struct{}
}

// watch has room for the whole of a member, so that a write never waits for it.
type watch struct {
	resource string
	selector labels.Selector
	events   chan *object
}

func newMember(f *fleet, index, namespaces int) *member {
	m := &member{fleet: f, index: index, objects: map[key]*object{}, watches: map[*watch]struct{}{}}
	for i := -1; i < namespaces; i++ {
		name := fmt.Sprint("team-", i)
		if i < 0 {
			name = metav1.NamespaceSystem
		}
		m.store(key{"namespaces", "", name}, "kubectl", &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "v1", "kind": "Namespace", "spec": map[string]any{"finalizers": []string{"kubernetes"}}, "status": map[string]any{"phase": "Active"},
			"metadata": map[string]any{"name": name, "labels": map[string]any{"bench": "yes", "kubernetes.io/metadata.name": name}},
		}})
	}
	return m
}

// store adds what a server would. managedFields names every label, annotation and data key, as a real one does.
func (m *member) store(at key, manager string, u *unstructured.Unstructured) *object {
	m.version++
	o := &object{key: at, uid: uuid.NewUUID(), created: metav1.Now(), version: m.version, atBirth: m.version, labels: u.GetLabels()}
	if old := m.objects[at]; old != nil {
		o.uid, o.created, o.atBirth = old.uid, old.created, old.atBirth
	}
	u.SetUID(o.uid)
	u.SetCreationTimestamp(o.created)
	u.SetResourceVersion(strconv.Itoa(o.version))
	metadata := u.Object["metadata"].(map[string]any)
	metadata["managedFields"] = []any{map[string]any{
		"manager": manager, "operation": "Update", "apiVersion": "v1", "time": metav1.Now(), "fieldsType": "FieldsV1",
		"fieldsV1": map[string]any{
			"f:data": fieldsOf(u.Object["data"]), "f:metadata": map[string]any{"f:labels": fieldsOf(metadata["labels"]), "f:annotations": fieldsOf(metadata["annotations"])},
		},
	}}
	o.json, _ = json.Marshal(u.Object) // it was decoded from JSON
	m.objects[at] = o
	for w := range m.watches {
		if w.resource == at.resource && w.selector.Matches(o.labels) {
			select {
			case w.events <- o:
			default: // it has fallen behind, and resumes from what it has seen
				close(w.events)
				delete(m.watches, w)
			}
		}
	}
	return o
}

func fieldsOf(value any) map[string]struct{} {
	fields := map[string]struct{}{".": {}}
	values, _ := value.(map[string]any)
	for name := range values {
		fields["f:"+name] = struct{}{}
	}
	return fields
}

func keyOf(r *http.Request) key {
	return key{r.PathValue("resource"), r.PathValue("space"), r.PathValue("name")}
}

func (m *member) get(w http.ResponseWriter, r *http.Request) {
	at := keyOf(r)
	if at.name != metav1.NamespaceSystem { // probes are counted as CPU, not as requests for objects
		m.gets.Add(1)
	}
	m.mu.Lock()
	o := m.objects[at]
	m.mu.Unlock()
	if o == nil {
		refuse(w, http.StatusNotFound, metav1.StatusReasonNotFound, at.name)
		return
	}
	_, _ = w.Write(o.json) // a client that has gone needs no answer
}

func (m *member) write(w http.ResponseWriter, r *http.Request) {
	at, u := keyOf(r), &unstructured.Unstructured{}
	if err := json.NewDecoder(r.Body).Decode(&u.Object); err != nil {
		refuse(w, http.StatusBadRequest, metav1.StatusReasonBadRequest, "")
		return
	}
	at.name = u.GetName()
	if at.resource == "events" {
		_ = json.NewEncoder(w).Encode(u.Object)
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	switch old, version := m.objects[at], u.GetResourceVersion(); {
	case r.Method == http.MethodPost && old != nil:
		refuse(w, http.StatusConflict, metav1.StatusReasonAlreadyExists, at.name)
	case r.Method == http.MethodPut && old == nil:
		refuse(w, http.StatusNotFound, metav1.StatusReasonNotFound, at.name)
	case old != nil && version != "" && version != strconv.Itoa(old.version):
		refuse(w, http.StatusConflict, metav1.StatusReasonConflict, at.name)
	default:
		_, _ = w.Write(m.store(at, r.UserAgent(), u).json)
		m.writes.Add(1)
		m.lastWrite.Store(time.Now().UnixNano())
	}
}

func (m *member) holding(text string) (count int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, o := range m.objects {
		if bytes.Contains(o.json, []byte(text)) {
			count++
		}
	}
	return count
}
