package view

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/fleetgen/fleetgen/pkg/engine"
)

// WaitsFor names what a Waiting evaluation lacks.
func (e Evaluation) WaitsFor() string {
	return cmp.Or(strings.Join(e.lacks, ", "), "an object that generator.apply was given as null")
}

// describeMissing names the objects that were not found. Once a Secret has been seen a name may be one of its values,
// and is withheld unless the policy or the trigger's own name spells it out.
func (v *View) describeMissing(trigger Trigger, result engine.Result) (missing []string) {
	seen := IsSecret(trigger.Resource.GroupResource())
	show := func(text string) string {
		if !seen || trigger.Object != nil && (text == trigger.Object.GetName() || text == trigger.Object.GetNamespace()) {
			return text
		}
		if spec, _ := json.Marshal(v.Revision.Spec); strings.Contains(string(spec), text) { // it was decoded from JSON
			return text
		}
		return "(withheld)"
	}
	for _, read := range result.Reads {
		if slices.Contains(result.Missing, read) {
			read.Namespace, read.Name = show(read.Namespace), show(read.Name)
			missing = append(missing, Describe(read))
		} else {
			seen = seen || IsSecret(read.Resource.GroupResource())
		}
	}
	return missing
}
