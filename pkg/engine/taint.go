package engine

import (
	"encoding/base64"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
)

// Taint goes with an object that was made after its evaluation had looked at a Secret's values or called random(), and
// with a Secret that was made after one was read. Nobody can tell which of the object's values came from those, so each is
// secret unless it is known from somewhere else.
type Taint struct {
	// literals are the policy's, and names are those of the member, the trigger and its namespace.
	literals sets.Set[string]
	names    []string
	secrets  []*unstructured.Unstructured
}

// Spares reports whether a key or a value of the object may be shown. A nil Taint spares all.
func (t *Taint) Spares(text string) bool {
	if t == nil {
		return true
	}
	known := t.literals.Has(text) || slices.Contains(t.names, text)
	return known && !slices.ContainsFunc(t.secrets, func(secret *unstructured.Unstructured) bool {
		return slices.Contains(formsOfValues(secret), strings.TrimRight(text, "="))
	})
}

// formsOfValues returns a Secret's values, raw and in base64, without padding.
func formsOfValues(secret *unstructured.Unstructured) (forms []string) {
	data, _ := secret.Object["data"].(map[string]any)
	for _, value := range data {
		encoded, _ := value.(string)
		raw, _ := base64.StdEncoding.DecodeString(encoded)
		forms = append(forms, strings.TrimRight(encoded, "="), strings.TrimRight(strings.TrimSpace(string(raw)), "="))
	}
	return slices.DeleteFunc(forms, func(form string) bool { return form == "" })
}

// taintOutputs is called as secret values come within the policy's reach. The objects that it has made so far stay clean.
func (e *evaluation) taintOutputs() {
	e.result.Sensitive = true
	if e.taint != nil {
		return
	}
	e.taint = &Taint{literals: e.policy.words, names: []string{e.in.Cluster.Name, e.triggerNamespace()}}
	if e.in.Trigger != nil {
		e.taint.names = append(e.taint.names, e.in.Trigger.GetName())
	}
}

// noteSecrets looks at an object that the policy can see.
func (e *evaluation) noteSecrets(read Read, object *unstructured.Unstructured) {
	switch {
	case read.Resource.GroupResource() == secrets:
		e.taintOutputs()
		e.taint.secrets = append(e.taint.secrets, object)
	case e.in.Reader.HoldsSecrets(object):
		e.taintOutputs()
		e.sawCopiedSecrets = true
	}
}
