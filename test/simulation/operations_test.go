package simulation

import (
	"fmt"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/test/simulation/memory"
	"github.com/fleetgen/fleetgen/test/simulation/model"
)

// The world in which operations pick their objects. It is small, so that they often meet.
var (
	namespaces  = []string{"red", "green", "blue"}
	orderNames  = []string{"a", "b"}
	sourceNames = []string{"source-1", "source-2", "source-3"}
	teams       = []string{"x", "y", "z"}

	example = schema.GroupVersion{Group: "example.com", Version: "v1"}
	orders  = memory.Namespaced(example.WithResource("orders"), model.Order)
	gadgets = memory.Namespaced(example.WithResource("gadgets"), model.Gadget).Defaulting("mode", "automatic")
	kinds   = map[string]memory.Kind{
		model.Namespace: memory.Namespaces, model.Order: orders,
		model.ConfigMap: memory.ConfigMaps, model.Secret: memory.Secrets, model.Gadget: gadgets,
	}
)

const (
	mostCopies = 3
	finalizer  = "example.com/keep"
)

// An operation is one thing that a user does. How many numbers it draws never depends on what the hub has done.
type operation func(*run)

var (
	ofTriggers = slices.Concat(
		slices.Repeat([]operation{(*run).putTrigger}, 12),
		slices.Repeat([]operation{(*run).deleteTrigger}, 2),
	)
	mix = slices.Concat(
		ofTriggers,
		slices.Repeat([]operation{(*run).changeSource, (*run).editPolicy, (*run).editDownstream}, 4),
		slices.Repeat([]operation{(*run).deleteDownstream, (*run).clearAway, (*run).restorePolicy}, 3),
		[]operation{(*run).toggleException, (*run).obstruct, (*run).stripDownstream, (*run).interrupt},
	)
)

func (r *run) operate(o operation) {
	before := r.changes
	o(r)
	if r.changes > before {
		r.operations++
	}
}

// interrupt is one of the operations that keep a policy from its work for some time, and are therefore rare.
func (r *run) interrupt() {
	pick[operation](r, (*run).suspend, (*run).removePolicy, (*run).removePolicy, (*run).deleteNamespace)(r)
}

func (r *run) makeWorld() {
	for _, namespace := range []string{model.Sources, model.Commons, model.Vault} {
		r.put(r.member, memory.Namespaces.New("", namespace))
		r.put(r.hub, memory.Namespaces.New("", namespace))
	}
	r.put(r.member, orders.Definition())
	r.putSettings(mostCopies, r.fresh())
	r.put(r.hub, withValue(model.Fetched, r.fresh()))
	for _, name := range sourceNames[1:] {
		r.put(r.listed(), withValue(model.Key{Kind: model.Secret, Namespace: model.Sources, Name: name}, r.fresh()))
	}
	for _, namespace := range namespaces {
		r.putTriggerAt(model.Key{Kind: model.Namespace, Name: namespace})
		r.putTriggerAt(model.Key{Kind: model.Order, Namespace: namespace, Name: pick(r, orderNames...)})
	}
}

func withValue(key model.Key, value string) *unstructured.Unstructured {
	object := kinds[key.Kind].New(key.Namespace, key.Name)
	object.Object["data"] = map[string]any{"value": value}
	return object
}

// put is refused in a namespace that is missing or Terminating.
func (r *run) put(server *memory.Server, object *unstructured.Unstructured) {
	r.history.add(func() string {
		return fmt.Sprintf("put %s %s/%s %v %v", object.GetKind(), object.GetNamespace(), object.GetName(), object.GetLabels(), object.Object["data"])
	})
	if err := server.Put(object); err != nil {
		r.history.note("which is refused: %v", err)
		return
	}
	r.changes++
	if server == r.hub {
		r.rollOutSources()
	}
}

func (r *run) edit(key model.Key, what string, change func(*unstructured.Unstructured)) {
	if r.member.Object(kinds[key.Kind], key.Namespace, key.Name) != nil {
		r.history.note("%s %s", what, key)
		r.member.Edit(kinds[key.Kind], key.Namespace, key.Name, change)
		r.changes++
	}
}

func (r *run) remove(server *memory.Server, key model.Key) {
	if server.Object(kinds[key.Kind], key.Namespace, key.Name) != nil {
		r.history.note("delete %s", key)
		server.Remove(kinds[key.Kind], key.Namespace, key.Name)
		r.changes++
		if server == r.hub {
			r.rollOutSources()
		}
	}
}

func (r *run) someTrigger() model.Key {
	namespace, name := pick(r, namespaces...), pick(r, orderNames...)
	if pick(r, r.roles...).TriggerKind() == model.Namespace {
		return model.Key{Kind: model.Namespace, Name: namespace}
	}
	return model.Key{Kind: model.Order, Namespace: namespace, Name: name}
}

// putTrigger makes the trigger's namespace instead, if that is missing.
func (r *run) putTrigger() {
	key := r.someTrigger()
	if key.Kind == model.Order && r.member.Object(memory.Namespaces, "", key.Namespace) == nil {
		key = model.Key{Kind: model.Namespace, Name: key.Namespace}
	}
	r.putTriggerAt(key)
}

func (r *run) putTriggerAt(key model.Key) {
	labels := map[string]string{
		"value": r.fresh(), "copies": strconv.Itoa(pick(r, 0, 1, 1, 2, 2, mostCopies)), "team": pick(r, teams...), "shade": "light",
		"tier": pick(r, "gold", "gold", "gold", "gold", "silver", "silver", "none"), "zone": pick(r, "near", "near", "near", "near", "far"),
	}
	if r.chance(14) {
		labels["copies"] = "many"
	}
	if r.chance(5) {
		labels["shade"] = "dark"
	}
	labels["serial"] = labels["value"]
	object := r.member.Object(kinds[key.Kind], key.Namespace, key.Name)
	if object == nil {
		object = kinds[key.Kind].New(key.Namespace, key.Name)
	} else {
		labels["serial"] = object.GetLabels()["serial"]
	}
	object.SetLabels(labels)
	r.put(r.member, object)
}

func (r *run) deleteTrigger() {
	if key := r.someTrigger(); key.Kind == model.Order {
		r.remove(r.member, key)
	} else {
		r.deleteNamespace()
	}
}

// deleteNamespace may leave it Terminating, until clearAway.
func (r *run) deleteNamespace() {
	key := model.Key{Kind: model.Namespace, Name: pick(r, namespaces...)}
	if r.chance(2) {
		r.edit(key, "put a finalizer on", addFinalizer)
	}
	r.remove(r.member, key)
}

// listed returns the cluster whose Secrets the Lister clones.
func (r *run) listed() *memory.Server {
	if r.fromHub {
		return r.hub
	}
	return r.member
}

func (r *run) changeSource() {
	server, key := r.listed(), model.Key{Kind: model.Secret, Namespace: model.Sources, Name: pick(r, sourceNames...)}
	switch pick(r, r.roles...) {
	case model.Copier:
		r.putSettings(pick(r, 0, 1, 2, mostCopies, mostCopies, mostCopies), pick(r, "old", "old", "new"))
		return
	case model.Fetcher:
		server, key = r.hub, model.Fetched
	case model.Sharer, model.Greeter:
		r.putTrigger()
		return
	}
	if r.chance(3) {
		r.remove(server, key)
	} else {
		r.put(server, withValue(key, r.fresh()))
	}
}

func (r *run) putSettings(most int, stamp string) {
	settings := memory.ConfigMaps.New(model.Settings.Namespace, model.Settings.Name)
	settings.Object["data"] = map[string]any{"most": strconv.Itoa(most), "stamp": stamp}
	r.put(r.member, settings)
}
