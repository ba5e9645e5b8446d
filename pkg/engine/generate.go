package engine

import (
	"errors"
	"fmt"

	"github.com/google/cel-go/common/types/ref"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/kube/tracking"
	"github.com/fleetgen/fleetgen/pkg/engine/internal/expr"
	"github.com/fleetgen/fleetgen/pkg/engine/internal/plain"
	"github.com/fleetgen/fleetgen/pkg/engine/internal/produced"
)

// outlet is the field of the policy that produces an output, and to what end.
type outlet struct {
	path string
	mode mode
}

// output is a normalized object whose kind is not yet resolved.
type output struct {
	outlet
	object *unstructured.Unstructured
	// source has no object unless this is a clone of something that was read.
	source source
	taint  *Taint
	// status has been taken off the object, until it is known whether its kind stores that with the rest.
	status any
}

func (e *evaluation) generate(run *expr.Run, s step) error {
	switch {
	case s.object != nil:
		return e.inStep(s, e.collectObject(s))
	case s.copy != nil:
		return e.inStep(s, e.collectCopies(s))
	case s.template == nil:
		_, err := run.Eval(s.programs[0])
		return err
	}
	values := make([]any, len(s.programs))
	for i, program := range s.programs {
		value, err := run.Eval(program)
		if err != nil {
			return err
		}
		values[i], err = e.placeholderBudget.Copy(value)
		if err != nil {
			return program.Fail(e.explainSize(err))
		}
	}
	return e.inStep(s, e.render(s, values))
}

// inStep has an error, which may be nil, name the entry of spec.generate.
func (e *evaluation) inStep(s step, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", s.path, e.explainSize(err))
	}
	return nil
}

func (e *evaluation) render(s step, values []any) error {
	documents, err := s.template.Render(values, &e.textBudget)
	if err != nil {
		return err
	}
	for i, document := range documents {
		if err := e.collectDocument(s.outlet, document); err != nil {
			return fmt.Errorf("document %d: %w", i+1, err)
		}
	}
	return nil
}

func (e *evaluation) collectDocument(to outlet, document any) error {
	document, err := e.outputBudget.Copy(document)
	if err != nil {
		return err
	}
	fields, _ := document.(map[string]any)
	value, _, _ := unstructured.NestedFieldNoCopy(fields, "metadata", "namespace")
	namespace, ok := value.(string)
	if !ok && value != nil {
		return fmt.Errorf("metadata.namespace must be a string, not %s", plain.TypeName(value))
	}
	return e.collect(to, namespace, document)
}

// apply is generator.apply and generator.patch.
func (e *evaluation) apply(to outlet, args []ref.Val) error {
	last := len(args) - 1
	texts, err := stringsOf(args[:last])
	if err != nil {
		return err
	}
	var namespace string
	if len(texts) > 0 {
		namespace = texts[0]
	}
	value, err := e.copyObjects(args[last])
	if err != nil {
		return e.explainSize(err)
	}
	elements, ok := value.([]any)
	if !ok {
		return fmt.Errorf("want a list of objects, not %s; put it in [ ]", plain.TypeName(value))
	}
	for i, element := range elements {
		if err := e.collect(to, namespace, element); err != nil {
			return fmt.Errorf("element %d: %w", i, err)
		}
	}
	return nil
}

// mayGoOnAfter reports whether an object that is malformed is only left out, as it is in a policy that makes attempts.
func (e *evaluation) mayGoOnAfter(err error) bool {
	return e.policy.attempts && !expr.IsFatal(err) && e.outputBudget >= 0 && len(e.outputs) < e.policy.limits.Objects
}

func (e *evaluation) explainSize(err error) error {
	if errors.Is(err, plain.ErrTooLarge) {
		return fmt.Errorf("the output is larger than %d bytes; generate less or raise --max-output-size", e.policy.limits.Bytes)
	}
	return err
}

// collect takes an object, null or a list of those.
func (e *evaluation) collect(to outlet, namespace string, element any) error {
	namespace, err := e.confine(namespace)
	if err != nil {
		return err
	}
	fields, _ := element.(map[string]any)
	items, ok := fields["items"].([]any)
	if !ok {
		return e.collectOne(to, namespace, element)
	}
	for i, item := range items {
		if err := e.collectOne(to, namespace, item); err != nil {
			return fmt.Errorf("item %d: %w", i, err)
		}
	}
	return nil
}

func (e *evaluation) collectOne(to outlet, namespace string, element any) error {
	fields, ok := element.(map[string]any)
	switch limit := e.policy.limits.Objects; {
	case element == nil:
		e.skippedNull = true
		return nil
	case !ok:
		return fmt.Errorf("want an object, not %s", plain.TypeName(element))
	case len(e.outputs) >= limit:
		return fmt.Errorf("the policy generates more than %d objects for one trigger; generate less or raise --max-objects", limit)
	}
	o := output{outlet: to, object: &unstructured.Unstructured{Object: fields}}
	o.taint = e.taintOf(o.object)
	e.result.Sensitive = e.result.Sensitive || produced.IsSecret(o.object)
	clone, uid, from := o.object.GetResourceVersion() != "", o.object.GetUID(), o.object.GetNamespace()
	if err := e.fillNulls(o.object); err != nil {
		return err
	}
	if to.mode == partial {
		if err := produced.CheckPatch(o.object, e.quote); err != nil {
			return err
		}
	}
	if !clone && !e.policy.dropsAllNulls {
		if err := produced.CheckNulls(o.object, e.show); err != nil {
			return err
		}
	}
	if err := produced.Normalize(o.object, e.quote); err != nil {
		return err
	}
	o.status = produced.TakeStatus(o.object)
	switch {
	case clone && produced.IsToken(o.object):
		return nil
	case clone && e.sources[uid].listed && tracking.Local(e.sources[uid].read.Resource.GroupResource(), o.object.GetName()):
		return nil
	case clone:
		o.source = e.sources[uid]
		produced.CleanClone(o.object, o.source.object)
	case from != "" && from != namespace:
		// The garbage collector deletes an object whose owner is in another namespace.
		o.object.SetOwnerReferences(nil)
	}
	if to.mode == partial && namespace == "" {
		namespace = from
	}
	o.object.SetNamespace(namespace)
	e.outputs = append(e.outputs, o)
	return nil
}
