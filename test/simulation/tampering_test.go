package simulation

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
	"github.com/fleetgen/fleetgen/test/simulation/model"
)

// The operations in this file are what the member's users do to downstreams.

// somePlace picks a place in which one of the policies generates, and one that is taken if it finds one in a few tries.
func (r *run) somePlace() model.Key {
	var places [4]model.Key
	for i := range places {
		places[i] = r.placeOf(pick(r, r.roles...))
	}
	for _, key := range places {
		if r.member.Object(kinds[key.Kind], key.Namespace, key.Name) != nil {
			return key
		}
	}
	return places[0]
}

func (r *run) placeOf(role model.Role) model.Key {
	namespace, order, number := pick(r, namespaces...), pick(r, orderNames...), pick(r, "0", "0", "1", "2")
	kind := model.ConfigMap
	if policy, exists := r.model.Policy(role); exists {
		kind = policy.Kind
	}
	switch role {
	case model.Copier:
		return model.Key{Kind: kind, Namespace: namespace, Name: order + "-copy-" + number}
	case model.Fetcher:
		return pick(r, model.Key{Kind: kind, Namespace: namespace, Name: "part-" + number},
			model.Key{Kind: model.Secret, Namespace: namespace, Name: model.Fetched.Name})
	case model.Sharer:
		return model.Key{Kind: kind, Namespace: model.Commons, Name: "team-" + pick(r, teams...)}
	case model.Lister:
		return model.Key{Kind: model.Secret, Namespace: namespace, Name: pick(r, sourceNames...)}
	}
	key := model.Key{Kind: model.ConfigMap, Namespace: namespace, Name: greeting}
	if trigger := r.member.Object(orders, namespace, order); trigger != nil {
		key.Name += trigger.GetLabels()["serial"]
	}
	return key
}

const greeting = "greeting-"

func (r *run) editDownstream() {
	key, value := r.somePlace(), r.fresh()
	set := func(path ...string) {
		r.edit(key, "set "+strings.Join(path, ".")+" of", func(o *unstructured.Unstructured) {
			_ = unstructured.SetNestedField(o.Object, value, path...) // all on the way are maps
		})
	}
	switch r.random.IntN(5) {
	case 0:
		set("data", model.Added)
	case 1:
		set("metadata", "labels", model.Added)
	case 2:
		r.edit(key, "empty", func(o *unstructured.Unstructured) { delete(o.Object, "data") })
	default:
		set("data", "value")
	}
}

func (r *run) deleteDownstream() { r.remove(r.member, r.somePlace()) }

func (r *run) stripDownstream() {
	r.edit(r.somePlace(), "strip the labels of", func(o *unstructured.Unstructured) { o.SetLabels(nil) })
}

func addFinalizer(o *unstructured.Unstructured) { o.SetFinalizers([]string{finalizer}) }

// obstruct puts something in the way of a synchronized policy, until clearAway.
func (r *run) obstruct() {
	key, how := r.somePlace(), r.random.IntN(5)
	if strings.HasPrefix(key.Name, greeting) {
		return
	}
	switch how {
	case 0:
		r.edit(key, "disown", func(o *unstructured.Unstructured) { o.SetAnnotations(nil) })
	case 1:
		r.edit(key, "put a finalizer on", addFinalizer)
	case 2:
		r.edit(key, "put a finalizer on", addFinalizer)
		r.remove(r.member, key)
	case 3:
		r.copyWithMarks(key)
	default:
		r.remove(r.member, key)
		r.put(r.member, withValue(key, "mine"))
	}
}

const lookalike = "lookalike"

func (r *run) copyWithMarks(key model.Key) {
	original := r.member.Object(kinds[key.Kind], key.Namespace, key.Name)
	if original == nil {
		return
	}
	key.Name = lookalike
	object := withValue(key, "mine")
	object.SetLabels(original.GetLabels())
	object.SetAnnotations(original.GetAnnotations())
	r.put(r.member, object)
}

// clearAway removes one finalizer or foreign object, or else changes a trigger.
func (r *run) clearAway() {
	fallback, value := r.someTrigger(), r.fresh()
	for _, kind := range []memory.Kind{memory.Namespaces, memory.ConfigMaps, gadgets, memory.Secrets} {
		for _, object := range r.member.Objects(kind) {
			key := model.Key{Kind: kind.Kind, Namespace: object.GetNamespace(), Name: object.GetName()}
			if len(object.GetFinalizers()) > 0 {
				r.edit(key, "take the finalizer off", func(o *unstructured.Unstructured) { o.SetFinalizers(nil) })
				return
			}
			if kind.Namespaced && key.Namespace != model.Sources && object.GetAnnotations()[v1.AnnotationOwner] == "" {
				r.remove(r.member, key)
				return
			}
		}
	}
	r.edit(fallback, "change the value of", func(o *unstructured.Unstructured) {
		_ = unstructured.SetNestedField(o.Object, value, "metadata", "labels", "value") // all on the way are maps
	})
}
