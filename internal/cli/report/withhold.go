package report

import (
	"bytes"
	"regexp"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/legacy"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// faultInBody finds where an error of the compiler says which expression or template is at fault, and all that follows.
var faultInBody = regexp.MustCompile(`(?s)(spec\.(?:generate|variables|rules)[^:]*:(?: line \d+(?:, column \d+)?:)?).*`)

// withholdCompileError shortens the status of a policy that does not compile, if that may quote a Secret's value from the
// policy's text. stored is the same policy, with its whole spec.
func withholdCompileError(p *v1.GeneratingPolicy, stored *unstructured.Unstructured) {
	if !meta.IsStatusConditionFalse(p.Status.Conditions, v1.ConditionAccepted) {
		return
	}
	mayQuote := engine.MaySpellOutASecret(&p.Spec)
	if stored.GroupVersionKind().Group == legacy.Group { // The engine never sees a rule that cannot be converted.
		text, _ := stored.MarshalJSON() // It was decoded from JSON.
		mayQuote = bytes.Contains(text, []byte("Secret"))
	}
	if !mayQuote {
		return
	}
	const shortened = "$1 the rest is withheld, since it may quote a Secret's value; `kubectl describe` shows it"
	for i := range p.Status.Conditions {
		p.Status.Conditions[i].Message = faultInBody.ReplaceAllString(p.Status.Conditions[i].Message, shortened)
	}
}
