package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/pkg/engine/internal/expr"
)

// Exception is a compiled PolicyException. It is immutable, and may be used with any policy.
type Exception struct {
	name           string
	conditions     []named
	images, values []string
	downstreams    []v1.ExceptedDownstream
	cost           uint64
	readsRequester bool
	cluster        clusterReads
}

// CompileException prepares an exception's conditions. Which policies and members it is for, and until when, is the
// caller's to decide. It has its own limits.Cost, so that it cannot spend a policy's, but shares the policy's timeout.
func CompileException(name string, spec *v1.PolicyExceptionSpec, limits Limits) (*Exception, error) {
	refused := neverSupported.
		with("an exception cannot generate; do that in a policy", "generator.apply()", "generator.patch()").
		with("an exception cannot read exceptions; do that in the policy", "exceptions")
	c, err := newCompiler(exceptionLanguage, refused, false)
	if err != nil {
		return nil, err
	}
	conditions, err := c.conditions(spec.MatchConditions, "exception/"+name+"/")
	if err != nil {
		return nil, err
	}
	return &Exception{
		name: name, conditions: conditions, cost: limits.orDefaults().Cost, readsRequester: c.readsRequester, cluster: c.cluster,
		images: slices.Clone(spec.Images), values: slices.Clone(spec.AllowedValues), downstreams: slices.Clone(spec.Downstreams),
	}, nil
}

// Exemptions has the name of the exception for each downstream that one names.
type Exemptions map[v1.ExceptedDownstream]string

// Of returns the exception that covers an object, or "". Such an object is to be left as it is, or absent.
func (x Exemptions) Of(kind, name string) string {
	if len(x) == 0 {
		return ""
	}
	kind = strings.ToLower(kind)
	return cmp.Or(x[v1.ExceptedDownstream{Kind: kind, Name: name}], x[v1.ExceptedDownstream{Kind: kind}])
}

// applyExceptions finds the first exception that covers the trigger in full, and gathers what partial ones allow.
func (e *evaluation) applyExceptions() error {
	for _, x := range e.in.Exceptions {
		unmet, err := firstUnmet(e.newRun(x.cost), x.conditions)
		switch {
		case expr.IsFatal(err):
			// A failed read says nothing of the exception, and to go on without it could undo a tenant's edit.
			return fmt.Errorf("exception %s: %w", x.name, err)
		case err != nil:
			put(&e.result.ExceptionErrors, x.name, err)
		case unmet != nil:
		case len(x.images)+len(x.values)+len(x.downstreams) == 0:
			e.result.ExemptBy = x.name
			return nil
		default:
			e.allowedImages = append(e.allowedImages, x.images...)
			e.allowedValues = append(e.allowedValues, x.values...)
			for _, downstream := range x.downstreams {
				downstream.Kind = strings.ToLower(downstream.Kind) // As for kubectl, its case does not count.
				put((*map[v1.ExceptedDownstream]string)(&e.result.Exemptions), downstream, x.name)
			}
		}
	}
	return nil
}
