package simulation

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

// The members' kinds, as `hub diff` names them.
const (
	namespaces  = "namespaces"
	configMaps  = "configmaps"
	secrets     = "secrets"
	accounts    = "serviceaccounts"
	orders      = "orders.example.com"
	deployments = "deployments.apps"
)

var kinds = map[string]memory.Kind{
	namespaces: memory.Namespaces, configMaps: memory.ConfigMaps, secrets: memory.Secrets,
	accounts:    memory.Namespaced(schema.GroupVersionResource{Version: "v1", Resource: "serviceaccounts"}, "ServiceAccount"),
	orders:      memory.Namespaced(schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "orders"}, "Order"),
	deployments: deploymentKind(),
}

// deploymentKind respells a quantity, and refuses a variable with two values, as a real server does.
func deploymentKind() memory.Kind {
	kind := memory.Namespaced(schema.GroupVersionResource{Group: "apps", Version: "v1", Resource: "deployments"}, "Deployment")
	kind.Default = func(o *unstructured.Unstructured) {
		if size, set := scratchOf(o)["sizeLimit"].(string); set {
			scratchOf(o)["sizeLimit"] = new(resource.MustParse(size)).String()
		}
	}
	kind.Validate = func(o *unstructured.Unstructured) field.ErrorList {
		if variable := first(containerOf(o)["env"]); variable["value"] != nil && variable["valueFrom"] != nil {
			return field.ErrorList{field.Invalid(field.NewPath("env").Index(0).Child("valueFrom"), "", "may not be specified when `value` is not empty")}
		}
		return nil
	}
	return kind
}

func first(list any) map[string]any {
	if elements, _ := list.([]any); len(elements) > 0 {
		return elements[0].(map[string]any)
	}
	return nil
}

func mapAt(fields map[string]any, names ...string) map[string]any {
	for _, name := range names {
		fields, _ = fields[name].(map[string]any)
	}
	return fields
}

func containerOf(o *unstructured.Unstructured) map[string]any {
	return first(mapAt(o.Object, "spec", "template", "spec")["containers"])
}

func scratchOf(o *unstructured.Unstructured) map[string]any {
	return mapAt(first(mapAt(o.Object, "spec", "template", "spec")["volumes"]), "emptyDir")
}

// key names an object in a member, or on the hub.
type key struct {
	onHub                 bool
	kind, namespace, name string
}

func at(kind, namespace, name string) key { return key{kind: kind, namespace: namespace, name: name} }

func (k key) String() string {
	text := k.kind + " " + strings.TrimPrefix(k.namespace+"/"+k.name, "/")
	if k.onHub {
		return text + " on the hub"
	}
	return text
}

func sortedKeys[V any](byKey map[key]V) []key {
	return slices.SortedFunc(maps.Keys(byKey), func(a, b key) int {
		for _, order := range [...]int{strings.Compare(a.kind, b.kind), strings.Compare(a.namespace, b.namespace)} {
			if order != 0 {
				return order
			}
		}
		return strings.Compare(a.name, b.name)
	})
}

// fields are all that the simulation's policies and users set in an object, by names such as "label/on" and "data/value".
type fields map[string]string

// changed returns the names whose values differ.
func (f fields) changed(other fields) (names []string) {
	for name, value := range f {
		if other[name] != value {
			names = append(names, name)
		}
	}
	for name := range other {
		if f[name] == "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// object is one version of an object. It is never modified.
type object struct {
	uid     types.UID
	created time.Time
	fields  fields
	// labelled is true if it has the labels by which the hub finds its objects.
	labelled bool
	// protected is true if it has the label and the annotation that a member's admission policy goes by.
	protected bool
	// terminating is true if it was deleted, and a finalizer keeps it.
	terminating bool
	marks
}

// marks are what the owner annotation says. They are empty for an object that no policy made.
type marks struct {
	Policy, Object      string
	Released, ToReplace bool
	// LeftBehind is in no annotation. It stands for a release that the hub was asked for, and could not write.
	LeftBehind bool `json:"-"`
	// Hidden is in none either. The hub may have lost sight of the object, as when that lost its labels while no hub ran.
	Hidden  bool `json:"-"`
	Trigger struct {
		Name string
		UID  types.UID
	}
}

// clockPrefix begins the annotations that hold a time. Only their presence is compared.
const clockPrefix = "clock-"

func objectOf(u *unstructured.Unstructured) *object {
	if u == nil {
		return nil
	}
	o := &object{uid: u.GetUID(), created: u.GetCreationTimestamp().Time, terminating: u.GetDeletionTimestamp() != nil, fields: fields{}}
	o.labelled = mapAt(u.Object, "metadata", "labels")[v1.LabelPolicy] != nil
	o.protected = u.GetLabels()[v1.LabelProtected] != "" && strings.HasSuffix(u.GetAnnotations()[v1.AnnotationProtection], "/"+u.GetName())
	for name, value := range mapAt(u.Object, "metadata", "labels") {
		if !strings.Contains(name, "/") {
			o.fields["label/"+name] = value.(string)
		}
	}
	for name, value := range mapAt(u.Object, "metadata", "annotations") {
		switch {
		case name == v1.AnnotationOwner:
			_ = json.Unmarshal([]byte(value.(string)), &o.marks) // Marks that cannot be read are nobody's.
			if o.Policy = path.Base(o.Policy); path.Base(o.Object) != u.GetName() {
				o.marks = marks{} // So is a copy under another name.
			}
		case strings.HasPrefix(name, clockPrefix) && u.GetKind() == "Namespace":
			o.fields["annotation/"+name] = "set"
		case !strings.HasPrefix(name, clockPrefix) && !strings.Contains(name, "/"):
			o.fields["annotation/"+name] = value.(string)
		}
	}
	for name, value := range mapAt(u.Object, "data") {
		o.fields["data/"+name] = value.(string)
	}
	variable := first(containerOf(u)["env"])
	for name, value := range map[string]any{
		"image": containerOf(u)["image"], "size": scratchOf(u)["sizeLimit"],
		"variable": variable["value"], "variableFrom": mapAt(variable, "valueFrom", "secretKeyRef")["name"],
	} {
		if value != nil {
			o.fields[name] = value.(string)
		}
	}
	return o
}

// body returns the fields that a policy keeps in an object of its own. Labels that others add stay.
func (o *object) body() fields {
	body := maps.Clone(o.fields)
	maps.DeleteFunc(body, func(name, _ string) bool { return !strings.HasPrefix(name, "data/") })
	return body
}

// set changes one field, and removes it if the value is empty.
func set(u *unstructured.Unstructured, name, value string) {
	section, entry, _ := strings.Cut(name, "/")
	place := []string{"metadata", section + "s", entry}
	switch section {
	case "image":
		containerOf(u)["image"] = value
		return
	case "data":
		place = []string{section, entry}
	}
	if value == "" {
		unstructured.RemoveNestedField(u.Object, place...)
	} else {
		_ = unstructured.SetNestedField(u.Object, value, place...) // All on the way are maps.
	}
}
