package memory

import (
	"maps"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// fieldSet is a set of fields in the form of fieldsV1: each key is "f:" and a name, and a leaf is empty. It is never
// modified once it is made.
type fieldSet = map[string]any

const (
	operationUpdate = "Update"
	operationApply  = "Apply"
)

// recordUpdate gives object its managedFields: the manager takes the fields that it changed from whoever had them.
func recordUpdate(old, object *unstructured.Unstructured, manager string) {
	entries := entriesOf(object)
	if len(entries) == 0 {
		entries = entriesOf(old)
	}
	before, after := managedPart(old), managedPart(object)
	changed := differing(after, before)
	lost := differing(before, after)
	mine := union(without(fieldsOf(entries, manager, operationUpdate), lost), changed)
	own := entry{manager, operationUpdate, mine, len(changed) > 0}
	own.enter(object, entries, union(changed, lost))
}

// mergeApplied returns what an apply makes of an object, and names a manager from whom it takes a field, if any.
func mergeApplied(old, applied *unstructured.Unstructured, manager string) (object *unstructured.Unstructured, rival string) {
	entries, declared := entriesOf(old), managedPart(applied)
	mine, changed := differing(declared, nil), differing(declared, managedPart(old))
	dropped := without(fieldsOf(entries, manager, operationApply), mine)
	for _, other := range entries {
		if other["manager"] == manager && other["operation"] == operationApply {
			continue
		}
		theirs, _ := other["fieldsV1"].(fieldSet)
		dropped = without(dropped, theirs)
		if !reflect.DeepEqual(without(theirs, changed), theirs) {
			rival, _ = other["manager"].(string)
		}
	}
	object = old.DeepCopy()
	remove(object.Object, dropped)
	overlay(object.Object, declared)
	own := entry{manager, operationApply, mine, len(changed)+len(dropped) > 0}
	own.enter(object, entries, changed)
	return object, rival
}

// entry is the writer's own part of managedFields.
type entry struct {
	manager, operation string
	fields             fieldSet
	// changed says that the write moves the entry's time.
	changed bool
}

// enter sets an object's managedFields to the entries with this one among them, and with the others short of taken.
func (e entry) enter(object *unstructured.Unstructured, entries []map[string]any, taken fieldSet) {
	own := map[string]any{
		"manager": e.manager, "operation": e.operation, "apiVersion": object.GetAPIVersion(), "time": timestamp(),
		"fieldsType": "FieldsV1", "fieldsV1": e.fields,
	}
	var all []any
	keep := func(entry map[string]any) {
		if len(entry["fieldsV1"].(fieldSet)) > 0 {
			all = append(all, entry)
		}
	}
	known := false
	for _, old := range entries {
		if old["manager"] != e.manager || old["operation"] != e.operation {
			other := maps.Clone(old)
			theirs, _ := old["fieldsV1"].(fieldSet)
			other["fieldsV1"] = without(theirs, taken)
			keep(other)
			continue
		}
		known = true
		if !e.changed {
			own["time"] = old["time"]
		}
		keep(own)
	}
	if !known {
		keep(own)
	}
	delete(metadataOf(object), "managedFields")
	if len(all) > 0 {
		metadataOf(object)["managedFields"] = all
	}
}

func entriesOf(object *unstructured.Unstructured) []map[string]any {
	list, _ := metadataOf(object)["managedFields"].([]any)
	entries := make([]map[string]any, len(list))
	for i, element := range list {
		entries[i], _ = element.(map[string]any)
	}
	return entries
}

func fieldsOf(entries []map[string]any, manager, operation string) fieldSet {
	for _, entry := range entries {
		if entry["manager"] == manager && entry["operation"] == operation {
			fields, _ := entry["fieldsV1"].(fieldSet)
			return fields
		}
	}
	return nil
}

// managedPart returns the fields of an object that can have a manager.
func managedPart(object *unstructured.Unstructured) map[string]any {
	metadata := map[string]any{}
	for _, field := range []string{"labels", "annotations", "finalizers", "ownerReferences"} {
		if value := metadataOf(object)[field]; value != nil {
			metadata[field] = value
		}
	}
	part := map[string]any{"metadata": metadata}
	for field, value := range object.Object {
		if field != "apiVersion" && field != "kind" && field != "metadata" {
			part[field] = value
		}
	}
	return part
}

// differing returns the leaves of a that b lacks, or has otherwise.
func differing(a, b map[string]any) fieldSet {
	set := fieldSet{}
	for name, value := range a {
		inner, isMap := value.(map[string]any)
		if !isMap {
			if !reflect.DeepEqual(value, b[name]) {
				set["f:"+name] = fieldSet{}
			}
			continue
		}
		other, _ := b[name].(map[string]any)
		if below := differing(inner, other); len(below) > 0 {
			set["f:"+name] = below
		}
	}
	return set
}

func union(a, b fieldSet) fieldSet {
	if len(a) == 0 {
		return b
	}
	set := maps.Clone(a)
	for name, below := range b {
		known, _ := set[name].(fieldSet)
		set[name] = union(known, below.(fieldSet))
	}
	return set
}

func without(a, b fieldSet) fieldSet {
	set := fieldSet{}
	for name, below := range a {
		gone, both := b[name].(fieldSet)
		if !both {
			set[name] = below
		} else if rest := without(below.(fieldSet), gone); len(rest) > 0 {
			set[name] = rest
		}
	}
	return set
}

func remove(object map[string]any, fields fieldSet) {
	for key, below := range fields {
		name := strings.TrimPrefix(key, "f:")
		inner, _ := object[name].(map[string]any)
		remove(inner, below.(fieldSet))
		if len(inner) == 0 {
			delete(object, name)
		}
	}
}

func overlay(object, declared map[string]any) {
	for name, value := range declared {
		inner, isMap := value.(map[string]any)
		existing, hasMap := object[name].(map[string]any)
		if isMap && hasMap {
			overlay(existing, inner)
		} else {
			object[name] = value
		}
	}
}
