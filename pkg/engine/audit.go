package engine

import (
	"slices"
	"strings"

	"github.com/google/cel-go/common/types"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/pkg/engine/internal/expr"
	"github.com/fleetgen/fleetgen/pkg/engine/internal/produced"
)

const maxAuditValue = 10 << 10

// These are names that an expression may mention: see expr.Program.Names.
var (
	randomNames  = []string{"random()", "random.random()", "jmespath()"}
	triggerNames = []string{"object", "oldObject", "request"}
	readNames    = []string{".get()", ".Get()", ".list()", ".List()"}
	// revealingNames are the ways from a Secret to its values. An annotation may hold a copy of them.
	revealingNames = []string{
		".data", ".stringData", ".annotations", expr.AnyField,
		"json.marshal()", "json.encode()", "legacy.text()", ".format()", "listObjToMap()", ".listObjToMap()",
	}
)

func (e *evaluation) audit(run *expr.Run) error {
	for _, annotation := range e.policy.audit {
		value, err := run.Eval(annotation.Program)
		switch {
		case e.skips(err):
			run.Resume()
		case err != nil:
			return err
		}
		if text, _ := value.(types.String); text != "" {
			put(&e.result.Audit, annotation.name, string(text))
		}
	}
	// Masking comes last, since any annotation may be the one that reads a Secret.
	for _, annotation := range e.policy.audit {
		text, ok := e.result.Audit[annotation.name]
		if !ok {
			continue
		}
		if e.result.Sensitive && (e.mayDeriveFromSecret(annotation.Program) || e.quotesSecret(text)) {
			text = withheld
		}
		e.result.Audit[annotation.name] = truncate(text, maxAuditValue)
	}
	return nil
}

// mayDeriveFromSecret judges by the expression, so that it also catches a value that was transformed.
func (e *evaluation) mayDeriveFromSecret(p *expr.Program) bool {
	triggerIsSecret := e.in.Resource.GroupResource() == secrets
	readSecret := slices.ContainsFunc(e.result.Reads, func(r Read) bool { return r.Resource.GroupResource() == secrets })
	viaTrigger := triggerIsSecret && p.Names.HasAny(triggerNames...)
	viaRead := readSecret && p.Names.HasAny(readNames...)
	reveals := (viaTrigger || viaRead) && p.Names.HasAny(revealingNames...)
	viaCopy := e.sawCopiedSecrets && (p.Names.HasAny(triggerNames...) || p.Names.HasAny(readNames...) || p.Names.Has("namespaceObject"))
	return reveals || viaCopy || p.Names.HasAny(randomNames...)
}

// quotesSecret reports whether a text holds a value of a Secret that was read or generated.
func (e *evaluation) quotesSecret(text string) bool {
	quotes := func(object *unstructured.Unstructured) bool {
		return produced.IsSecret(object) && slices.ContainsFunc(formsOfValues(object), func(form string) bool { return strings.Contains(text, form) })
	}
	return slices.ContainsFunc(e.given, quotes) || slices.ContainsFunc(e.outputs, func(o output) bool { return quotes(o.object) })
}
