package model

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
)

// The kinds. An Order or a Namespace is a trigger. A Gadget has a field that the API server defaults.
const (
	Namespace = "Namespace"
	Order     = "Order"
	ConfigMap = "ConfigMap"
	Secret    = "Secret"
	Gadget    = "Gadget"
)

// Namespaces that hold no triggers, and are never deleted.
const (
	// Sources, in the member, has Settings and the Secrets that the Lister clones. On the hub it has those Secrets too.
	Sources = "sources"
	// Commons, in the member, has what the Sharer makes.
	Commons = "commons"
	// Vault, on the hub, has Fetched.
	Vault = "vault"
)

// The sources that are read by name.
var (
	// Settings has the data "most", which caps the Copier's copies, and "stamp", which they carry.
	Settings = Key{ConfigMap, Sources, "settings"}
	Fetched  = Key{Secret, Vault, "fetched"}
)

// Key is the place of an object.
type Key struct{ Kind, Namespace, Name string }

// String gives the key as a status does.
func (k Key) String() string {
	resource := strings.ToLower(k.Kind) + "s"
	if k.Kind == Order || k.Kind == Gadget {
		resource += ".example.com"
	}
	return resource + " " + strings.TrimPrefix(k.Namespace+"/"+k.Name, "/")
}

// content is the data that a policy declares in a downstream.
type content struct{ value, version, stamp string }

// object is what the model knows of one version of an object.
type object struct {
	Key
	uid types.UID
	// created and changed are in Unix seconds. changed is 0 until it has been.
	created, changed int64
	labels, data     map[string]any
	terminating      bool
	// updatedByHub is true if managedFields has an update by the hub, as against an apply.
	updatedByHub bool
	// marks is nil unless the object is a downstream.
	marks *marks
	// lostMarks are those that a user has taken off. A hub that remembers the object puts them back.
	lostMarks *marks
}

// marks is the owner annotation.
type marks struct {
	Policy   string
	Object   string
	Released bool
	Shared   bool
	Trigger  reference
	Source   *reference
}

type reference struct {
	Hub                       bool
	Resource, Namespace, Name string
	UID                       types.UID
}

func (r reference) key() Key {
	kind := Secret
	switch r.Resource {
	case "namespaces":
		kind = Namespace
	case "orders":
		kind = Order
	}
	return Key{kind, r.Namespace, r.Name}
}

func keyOf(u *unstructured.Unstructured) Key { return Key{u.GetKind(), u.GetNamespace(), u.GetName()} }

// read returns the next version of an object, whose last is nil if it is new.
func read(u *unstructured.Unstructured, last *object) *object {
	if u == nil {
		return nil
	}
	metadata := u.Object["metadata"].(map[string]any)
	o := &object{Key: keyOf(u), uid: u.GetUID(), created: time.Now().Unix(), terminating: metadata["deletionTimestamp"] != nil}
	if last != nil {
		o.created, o.changed = last.created, time.Now().Unix()
	}
	o.labels, _ = metadata["labels"].(map[string]any)
	o.data, _ = u.Object["data"].(map[string]any)
	entries, _ := metadata["managedFields"].([]any)
	o.updatedByHub = slices.ContainsFunc(entries, func(entry any) bool {
		fields := entry.(map[string]any)
		return fields["manager"] == "fleetgen" && fields["operation"] == "Update"
	})
	annotations, _ := metadata["annotations"].(map[string]any)
	text, _ := annotations["fleetgen.io/owner"].(string)
	var found marks
	if text != "" && json.Unmarshal([]byte(text), &found) == nil && strings.HasSuffix(found.Object, "/"+o.Namespace+"/"+o.Name) {
		found.Policy = found.Policy[strings.LastIndexByte(found.Policy, '/')+1:]
		o.marks = &found
	} else if last != nil {
		o.lostMarks = cmp.Or(last.marks, last.lostMarks)
	}
	return o
}

func (o *object) label(name string) string {
	value, _ := o.labels[name].(string)
	return value
}

func (o *object) field(name string) string {
	value, _ := o.data[name].(string)
	return value
}

func (o *object) content() content {
	return content{o.field("value"), o.field("version"), o.field("stamp")}
}

// belongsTo is false for no object.
func (o *object) belongsTo(role Role) bool {
	return o != nil && o.marks != nil && o.marks.Policy == string(role)
}

// visible reports whether a downstream has the label by which the hub watches it.
func (o *object) visible() bool { return o.label("fleetgen.io/hub") != "" }

// world is what the two clusters hold.
type world struct{ member, hub map[Key]*object }

// triggerOf returns the very trigger that a downstream names, or nil if that is gone.
func (w world) triggerOf(o *object) *object {
	trigger := w.member[o.marks.Trigger.key()]
	if trigger == nil || trigger.uid != o.marks.Trigger.UID {
		return nil
	}
	return trigger
}

func (o *object) clonedFromHub() bool { return o.marks.Source != nil && o.marks.Source.Hub }

// hubSourceGone reports whether a downstream is the clone of something that the hub no longer has.
func (w world) hubSourceGone(o *object) bool {
	return o.clonedFromHub() && w.hub[o.marks.Source.key()] == nil
}
