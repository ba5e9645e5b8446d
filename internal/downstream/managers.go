package downstream

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// setter is who set a value, going by managedFields. Whoever may edit an object may edit those too, so it is never proof.
type setter uint8

const (
	// byNobody is for what the API server added to a request after decoding it, which is mostly admission's work.
	byNobody setter = iota
	// byHub covers the defaults of an object that the hub sent whole.
	byHub
	byOthers
	// withinHubs values lie inside a map or struct that the hub has as a whole, and withinHubsList ones inside such a list.
	// Who put them there is not recorded. Nor is it in an object without managedFields, which counts as one such map.
	withinHubs
	withinHubsList
)

func (s setter) isWithinHubs() bool { return s == withinHubs || s == withinHubsList }

// fieldSet is a part of an entry's fieldsV1. One that is empty stands for all that is below it. It is walked as it
// was decoded, since making a fieldpath.Set of it would nearly double the cost of comparing an object.
type fieldSet = map[string]any

// managers is what managedFields says at one place of a stored object.
type managers struct {
	hub, others []fieldSet
	// unlisted is the setter of a value that no set names.
	unlisted setter
}

func managersOf(stored *unstructured.Unstructured) (m managers) {
	field, _, _ := unstructured.NestedFieldNoCopy(stored.Object, "metadata", "managedFields")
	entries, _ := field.([]any)
	if len(entries) == 0 {
		return managers{unlisted: withinHubs}
	}
	for _, entry := range entries {
		entry, _ := entry.(map[string]any)
		set, _ := entry["fieldsV1"].(fieldSet)
		switch {
		case len(set) == 0:
		case entry["manager"] == v1.ManagedBy:
			m.hub = append(m.hub, set)
		default:
			m.others = append(m.others, set)
		}
	}
	return m
}

func (m managers) setter() setter {
	switch {
	case len(m.hub) > 0:
		return byHub
	case len(m.others) > 0:
		return byOthers
	}
	return m.unlisted
}

func (m managers) field(name string) managers { return m.below("f:"+name, withinHubs) }

// below takes one step. within is the setter of all that lies there if the hub has this place as a whole.
func (m managers) below(step string, within setter) managers {
	next := managers{hub: setsBelow(m.hub, step), others: setsBelow(m.others, step), unlisted: m.unlisted}
	isWhole := func(set fieldSet) bool { return len(set) == 0 }
	switch {
	case slices.ContainsFunc(m.hub, isWhole):
		next.unlisted = within
	case slices.ContainsFunc(m.others, isWhole):
		next.unlisted = byOthers
	}
	return next
}

func setsBelow(sets []fieldSet, step string) (below []fieldSet) {
	for _, set := range sets {
		if inner, ok := set[step].(fieldSet); ok {
			below = append(below, inner)
		}
	}
	return below
}

// listManagers is managers at a list.
type listManagers struct {
	managers
	// keys are the fields that identify an element, if the schema names any.
	keys []string
	// steps leads from an element's identity to its name in a fieldSet.
	steps fieldpath.PathElementMap
}

func (m managers) list() listManagers {
	list := listManagers{managers: m}
	for _, set := range slices.Concat(m.hub, m.others) {
		for step := range set {
			identity, err := fieldpath.DeserializePathElement(step)
			if err != nil {
				continue // the step that stands for the list itself
			}
			list.steps.Insert(identity, step)
			if identity.Key != nil && len(*identity.Key) > len(list.keys) {
				list.keys = nil
				for _, key := range *identity.Key {
					list.keys = append(list.keys, key.Name)
				}
			}
		}
	}
	return list
}

func (l listManagers) element(element any) managers {
	identity := fieldpath.ValueElement(value.NewValueInterface(element))
	if fields, isMap := l.identity(element).(map[string]any); isMap && len(l.keys) > 0 {
		var keysAndValues []any
		for key, field := range fields {
			keysAndValues = append(keysAndValues, key, field)
		}
		identity = fieldpath.KeyElementByFields(keysAndValues...)
	}
	found, _ := l.steps.Get(identity)
	step, _ := found.(string)
	return l.below(step, withinHubsList)
}

// identity reduces an element to its keys. In a list without keys it is the element.
func (l listManagers) identity(element any) any {
	fields, isMap := element.(map[string]any)
	if !isMap || len(l.keys) == 0 {
		return element
	}
	identity := map[string]any{}
	for _, key := range l.keys {
		if fields[key] != nil {
			identity[key] = fields[key]
		}
	}
	return identity
}
