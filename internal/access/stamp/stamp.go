// Package stamp is how a member's own API server records who created an object: a MutatingAdmissionPolicy writes the user
// into an annotation on creation, and puts it back on every update.
//
// A stamp is believed only on an object that was created while that policy was in force, if the policy has not been
// changed or remade since, and while the member is seen to apply such policies. So the expressions here are a stored format: under others, every older object's creator is unknown.
package stamp

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Delay is how long after the second of its creation every API server is taken to apply an admission policy. Each reloads
// them once a second.
const Delay = 3 * time.Second

// Stamp is that of one hub on one kind.
type Stamp struct {
	Hub  string
	Kind schema.GroupResource
}

func (s Stamp) key() string { return v1.AnnotationRequesterPrefix + hubLabel(s.Hub) }

func hubLabel(hub string) string { return digest.Shorten(hub, content.LabelValueMaxLength) }

func (s Stamp) name() string {
	if s.isProbe() {
		return digest.Suffixed("fleetgen-requester-probe", content.DNS1123SubdomainMaxLength, s.Hub)
	}
	return digest.Suffixed("fleetgen-requester."+s.Kind.String(), content.DNS1123SubdomainMaxLength, s.Hub)
}

// Creator reads the annotation, which may be anyone's unless the stamp was in force.
func (s Stamp) Creator(object *unstructured.Unstructured) (user engine.User, found bool) {
	var parts []string
	for rest := object.GetAnnotations()[s.key()]; rest != ""; rest = strings.TrimPrefix(rest, " ") {
		quoted, err := strconv.QuotedPrefix(rest)
		if err != nil {
			return user, false
		}
		part, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
		parts, rest = append(parts, part), rest[len(quoted):]
	}
	if len(parts) < 2 {
		return user, false
	}
	return engine.User{Username: parts[0], UID: parts[1], Groups: parts[2:]}, true
}

// In these expressions an empty stamp is none. Every field is tested before it is read, so that none can fail.
const (
	annotated = `has(%[1]s.metadata) && has(%[1]s.metadata.annotations)`
	stampOf   = `(` + annotated + ` && %[2]q in %[1]s.metadata.annotations ? string(%[1]s.metadata.annotations[%[2]q]) : "")`
	creator   = `([has(request.userInfo.username) ? request.userInfo.username : "", has(request.userInfo.uid) ? request.userInfo.uid : ""] + ` +
		`(has(request.userInfo.groups) ? request.userInfo.groups : [])).map(part, strings.quote(part)).join(" ")`
	// indirect is for the creation of such as pods/binding, whose annotations are copied to the pod.
	indirect = `has(request.subResource) && request.subResource != "" || request.resource.resource == "bindings" && request.resource.group == ""`
)

func (s Stamp) policySpec() map[string]any {
	if s.isProbe() {
		return s.probeSpec()
	}
	wanted := fmt.Sprintf(`(request.operation == "UPDATE" ? %s : %s ? "" : %s)`, fmt.Sprintf(stampOf, "oldObject", s.key()), indirect, creator)
	path := "/metadata/annotations/" + strings.ReplaceAll(s.key(), "/", "~1")
	patch := fmt.Sprintf(`variables.wanted == "" ? [JSONPatch{op: "remove", path: %q}] : `+
		`%s ? [JSONPatch{op: "add", path: %[1]q, value: variables.wanted}] : `+
		`[JSONPatch{op: "add", path: "/metadata/annotations", value: {%[3]q: variables.wanted}}]`, path, fmt.Sprintf(annotated, "object"), s.key())
	resources := []any{s.Kind.Resource, s.Kind.Resource + "/*"}
	if s.Kind == (schema.GroupResource{Resource: "pods"}) {
		resources = append(resources, "bindings")
	}
	return map[string]any{
		"failurePolicy": "Fail", "reinvocationPolicy": "IfNeeded",
		"matchConstraints": map[string]any{
			"matchPolicy": "Equivalent", "namespaceSelector": map[string]any{}, "objectSelector": map[string]any{},
			"resourceRules": []any{map[string]any{
				"apiGroups": []any{s.Kind.Group}, "apiVersions": []any{"*"}, "resources": resources, "scope": "*",
				"operations": []any{string(admissionv1.Create), string(admissionv1.Update)},
			}},
		},
		"matchConditions": []any{map[string]any{"name": "differs", "expression": fmt.Sprintf(stampOf, "object", s.key()) + " != " + wanted}},
		"variables":       []any{map[string]any{"name": "wanted", "expression": wanted}},
		"mutations":       []any{map[string]any{"patchType": "JSONPatch", "jsonPatch": map[string]any{"expression": patch}}},
	}
}

// part is one of the two objects that make a stamp.
type part struct {
	resource, kind string
	spec           func(Stamp) map[string]any
}

var parts = []part{
	{"mutatingadmissionpolicies", "MutatingAdmissionPolicy", Stamp.policySpec},
	{"mutatingadmissionpolicybindings", "MutatingAdmissionPolicyBinding", func(s Stamp) map[string]any { return map[string]any{"policyName": s.name()} }},
}

func (s Stamp) object(p part, version schema.GroupVersion) *unstructured.Unstructured {
	object := &unstructured.Unstructured{Object: map[string]any{"spec": p.spec(s)}}
	object.SetGroupVersionKind(version.WithKind(p.kind))
	object.SetName(s.name())
	object.SetLabels(labelsOf(s.Hub))
	return object
}

func labelsOf(hub string) map[string]string {
	return map[string]string{v1.LabelRequesterOf: hubLabel(hub)}
}

// intact reports whether a stored part, which may be nil, has always been as it should. A later server may add fields.
func (s Stamp) intact(p part, stored *unstructured.Unstructured) bool {
	if stored == nil || stored.GetGeneration() != 1 {
		return false
	}
	spec, _ := stored.Object["spec"].(map[string]any)
	for field, wanted := range p.spec(s) {
		if !equality.Semantic.DeepEqual(spec[field], wanted) {
			return false
		}
	}
	return spec["matchResources"] == nil && spec["paramKind"] == nil
}
