package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	apitypes "k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/pkg/engine/internal/expr"
	"github.com/fleetgen/fleetgen/pkg/engine/internal/plain"
	"github.com/fleetgen/fleetgen/pkg/engine/internal/random"
)

// evaluation is the state of one call of Evaluate, and the host of its expressions.
type evaluation struct {
	ctx    context.Context
	policy *Policy
	in     Input
	result Result
	runs   []*expr.Run

	operations                   Operations
	allowedImages, allowedValues []string
	seed                         []byte
	// ordinals counts the calls of random() for each site and pattern.
	ordinals map[random.Call]uint64
	// draws has those calls by their values.
	draws map[string]Draw

	namespace *unstructured.Unstructured
	reads     map[Read]ref.Val
	kinds     map[schema.GroupVersionKind]Resource
	// given holds the trigger and every object that was read, and sources indexes them.
	given   []*unstructured.Unstructured
	sources map[apitypes.UID]source

	// taint is nil until secret values have come within the policy's reach. sawCopiedSecrets says that some were in an
	// object that is no Secret, and openedSecret that an expression has looked at those of a Secret.
	taint                          *Taint
	sawCopiedSecrets, openedSecret bool

	skippedNull bool

	outputs []output
	// A placeholder's value is copied twice, into its document and out of it, so each copy has its own budget.
	outputBudget, placeholderBudget, textBudget plain.Budget
}

// Evaluate returns what the policy wants for one trigger. It modifies nothing in the input.
//
// An error of in.Reader or in.Seed fails it, unless onKindMissing allows that error, and can be found with errors.Is and errors.As.
func (p *Policy) Evaluate(ctx context.Context, in Input) (Result, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, p.limits.Timeout, p.timedOut)
	defer cancel()
	in.LimitDivisor = max(in.LimitDivisor, 1)
	size := plain.Budget(p.limits.Bytes / in.LimitDivisor)
	e := &evaluation{ctx: ctx, policy: p, in: in, outputBudget: size, placeholderBudget: size, textBudget: size}
	if err := cmp.Or(e.evaluate(), context.Cause(ctx)); err != nil {
		r := e.result
		return Result{
			Reads: r.Reads, Missing: r.Missing, Lacks: r.Lacks, Random: r.Random, Sensitive: e.Withhold(), ExceptionErrors: r.ExceptionErrors,
			SawSecrets: r.SawSecrets, Outgrew: e.outgrew(),
		}, err
	}
	e.result.Outgrew, e.result.OutputShare = e.outgrew(), float64(size-e.outputBudget)/float64(p.limits.Bytes)
	return e.result, nil
}

func (e *evaluation) newRun(cost uint64) *expr.Run {
	run := expr.NewRun(e.ctx, e, cost/uint64(e.in.LimitDivisor))
	e.runs = append(e.runs, run)
	return run
}

func (e *evaluation) outgrew() bool {
	return min(e.outputBudget, e.placeholderBudget, e.textBudget) < 0 || slices.ContainsFunc(e.runs, (*expr.Run).Spent)
}

func (e *evaluation) evaluate() (err error) {
	e.result.Skipped, err = e.checkConstraints()
	if err != nil || e.result.Skipped != "" {
		return err
	}
	defer func() { e.result.SawSecrets = e.sawSecrets() }() // The constraints go by labels alone.
	if err := e.applyExceptions(); err != nil || e.result.ExemptBy != "" {
		return err
	}
	run := e.newRun(e.policy.limits.Cost)
	unmet, err := firstUnmet(run, e.policy.conditions)
	if err != nil {
		return err
	}
	if unmet != nil {
		e.result.Skipped = fmt.Sprintf("match condition %q is false", unmet.name)
		return nil
	}
	if e.in.MatchOnly {
		return nil
	}
	var skippedStep error
	for _, s := range e.policy.steps {
		err := e.generate(run, s)
		switch {
		case e.skips(err):
			skippedStep = cmp.Or(skippedStep, err)
			run.Resume()
		case err != nil:
			return err
		}
	}
	if err := e.audit(run); err != nil {
		return err
	}
	if e.skippedNull {
		e.result.WaitsFor = cmp.Or(strings.Join(e.result.Lacks, ", "), "an object that generator.apply was given as null")
	}
	e.result.Objects, err = e.desired()
	// Nobody knows what a skipped entry would have made, so none of the trigger's objects may pass for unwanted.
	e.result.Failed, e.result.LacksKind = cmp.Or(e.result.Failed, skippedStep), cmp.Or(e.result.LacksKind, skippedStep)
	return err
}

// skips reports whether an error, which may be nil, is only that the member lacks a kind, and the policy allows that.
func (e *evaluation) skips(err error) bool {
	return err != nil && e.policy.skipsKinds && e.in.Reader.LacksKind(err)
}

// checkConstraints says why the trigger is outside the policy's matchConstraints, or returns "".
func (e *evaluation) checkConstraints() (string, error) {
	p, trigger := e.policy, e.in.Trigger
	switch {
	case p.match == nil && trigger == nil:
		e.operations.Create = true
		return "", nil
	case p.match == nil:
		return "the policy is oncePerCluster, and no object triggers it", nil
	case trigger == nil:
		return "", errors.New("the policy has matchConstraints, and needs a trigger")
	}
	e.remember(Read{Hub: p.onHub, Resource: e.in.Resource.GroupVersionResource}, trigger)
	e.operations = p.Operations(e.in.Resource, trigger.GetName())
	switch ops := e.operations; {
	case p.namespace != "" && e.triggerNamespace() != p.namespace:
		return fmt.Sprintf("the object is outside the policy's namespace %q", p.namespace), nil
	case e.in.Deleted && !ops.Delete:
		return "no resource rule matches the object's deletion, or an exclusion does", nil
	case !e.in.Deleted && !ops.Create && !ops.Update && !ops.Status:
		return "no resource rule matches the object's creation or update, or an exclusion does", nil
	case !selects(p.match.objects, trigger):
		return fmt.Sprintf("the object's labels do not match the objectSelector %q", p.match.objects), nil
	case p.match.namespaces.Empty():
		return "", nil
	}
	namespace, err := e.namespaceObject()
	if err != nil {
		return "", fmt.Errorf("spec.matchConstraints.namespaceSelector: %w", err)
	}
	if namespace != nil && !selects(p.match.namespaces, namespace) {
		return fmt.Sprintf("the labels of namespace %q do not match the namespaceSelector %q", namespace.GetName(), p.match.namespaces), nil
	}
	return "", nil
}

func selects(selector labels.Selector, object *unstructured.Unstructured) bool {
	return selector.Empty() || selector.Matches(labels.Set(object.GetLabels()))
}

// firstUnmet returns the first condition that is false. That outweighs the error of another, unless it ended the run.
func firstUnmet(run *expr.Run, conditions []named) (*named, error) {
	var failed error
	for i := range conditions {
		value, err := run.Eval(conditions[i].Program)
		switch {
		case run.Ended():
			return nil, err
		case err != nil:
			failed = cmp.Or(failed, err)
		case value == types.False:
			return &conditions[i], nil
		}
	}
	return nil, failed
}

// put sets a key of a map that is made on first use.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
