package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/pkg/engine/internal/expr"
	"github.com/fleetgen/fleetgen/pkg/engine/internal/template"
)

// Policy is a compiled policy. It is immutable, and safe for concurrent use.
type Policy struct {
	namespace string
	limits    Limits
	timedOut  error
	// onHub is true if its triggers are the hub's, and patches if it may patch.
	onHub, patches bool
	// attempts is true if it calls legacy.attempt.
	attempts, readsRequester bool
	// skipsKinds is true under onKindMissing: Skip.
	skipsKinds bool
	// dropsAllNulls is true under adopt: Kyverno, which every legacy rule has. Such a policy must make what Kyverno made.
	dropsAllNulls bool
	// match is nil for a oncePerCluster policy.
	match      *matcher
	conditions []named
	steps      []step
	audit      []named
	// mentionsSecret is true if the policy may make a Secret from its own text.
	mentionsSecret bool
	// words are the policy's literals.
	words   sets.Set[string]
	cluster clusterReads
	// uses is worked out when it is first needed.
	uses func() (Uses, error)
}

// named is a condition or an audit annotation.
type named struct {
	name string
	*expr.Program
}

// step is an entry of spec.generate: an object, a copy, one program, or a template with a program for each placeholder.
type step struct {
	outlet
	object   map[string]any
	copy     *v1.Copy
	template *template.Template
	programs []*expr.Program
}

// Compile checks a policy and prepares it for evaluation. The Policy does not refer to spec afterwards.
func Compile(spec *v1.PolicySpec, opts Options) (*Policy, error) {
	p := &Policy{namespace: opts.Namespace, limits: opts.Limits.orDefaults(), mentionsSecret: mentionsSecret(spec)}
	p.timedOut = fmt.Errorf("the evaluation took longer than %s; simplify the policy or raise --evaluation-timeout: %w",
		p.limits.Timeout, context.DeadlineExceeded)
	var err error
	p.match, err = compileMatcher(spec)
	if err != nil {
		return nil, err
	}
	p.uses = sync.OnceValues(func() (Uses, error) { return UsesOf(spec) })
	p.skipsKinds = spec.OnKindMissing == v1.KindMissingSkip
	p.dropsAllNulls = spec.Adopt == v1.AdoptKyverno
	p.onHub = spec.TriggerSource == v1.TriggerSourceHub
	if err := cmp.Or(p.checkTriggerSource(spec), p.checkMode(spec), checkIgnoreFields(spec.IgnoreFields)); err != nil {
		return nil, err
	}
	c, err := p.newCompiler()
	if err != nil {
		return nil, err
	}
	c.isNamespaced = p.namespace != ""
	p.conditions, err = c.conditions(spec.MatchConditions, "condition/")
	if err != nil {
		return nil, err
	}
	if err := c.variables(spec.Variables); err != nil {
		return nil, err
	}
	p.steps, err = c.steps(spec.Generate)
	if err != nil {
		return nil, err
	}
	p.audit, err = c.audit(spec.AuditAnnotations)
	if err != nil {
		return nil, err
	}
	p.words, p.patches, p.attempts, p.readsRequester = c.words, c.patches, c.attempts, c.readsRequester
	p.cluster = c.cluster
	return p, nil
}

func (p *Policy) checkTriggerSource(spec *v1.PolicySpec) error {
	switch {
	case !p.onHub && cmp.Or(spec.TriggerSource, v1.TriggerSourceMember) != v1.TriggerSourceMember:
		return fmt.Errorf("spec.triggerSource: %q is neither Member nor Hub", spec.TriggerSource)
	case p.onHub && p.namespace != "":
		return errors.New("spec.triggerSource: a NamespacedGeneratingPolicy cannot read the hub; use a GeneratingPolicy")
	case spec.EachNamespace != nil && p.namespace != "":
		return errors.New("spec.eachNamespace: a NamespacedGeneratingPolicy has only its own namespace; use oncePerCluster")
	case p.onHub && spec.OncePerCluster:
		return errors.New("spec.triggerSource: with oncePerCluster the member is the one trigger; set only one of the two")
	}
	return nil
}

func (p *Policy) checkMode(spec *v1.PolicySpec) error {
	switch mode := cmp.Or(spec.Mode, v1.ModeRepair); {
	case mode == v1.ModeRepair:
	case mode != v1.ModeObserve && mode != v1.ModeProtect:
		return fmt.Errorf("spec.mode: %q is not Observe, Repair or Protect", mode)
	case !spec.Synchronizes():
		return fmt.Errorf("spec.mode: %s needs evaluation.synchronize.enabled: true", mode)
	case mode == v1.ModeProtect && p.namespace != "":
		return errors.New("spec.mode: a namespaced policy cannot have mode Protect, or a tenant could lock others out; use a GeneratingPolicy")
	}
	return nil
}

func (l Limits) orDefaults() Limits {
	d := DefaultLimits()
	return Limits{
		Cost: cmp.Or(l.Cost, d.Cost), Timeout: cmp.Or(l.Timeout, d.Timeout),
		Objects: cmp.Or(l.Objects, d.Objects), Bytes: cmp.Or(l.Bytes, d.Bytes),
	}
}

var secretKind = regexp.MustCompile(`\bSecret\b`)

func mentionsSecret(spec *v1.PolicySpec) bool {
	return slices.ContainsFunc(spec.Variables, func(v v1.Variable) bool { return secretKind.MatchString(v.Expression) }) ||
		slices.ContainsFunc(spec.Generate, func(g v1.Generation) bool {
			return secretKind.MatchString(g.Expression) || g.Template != nil && secretKind.MatchString(g.Template.Value) ||
				g.Object != nil && secretKind.Match(g.Object.Raw)
		})
}

// maxIgnored bounds the work of comparing one object.
const maxIgnored = 500

func checkIgnoreFields(pointers []string) error {
	if len(pointers) > maxIgnored {
		return fmt.Errorf("spec.ignoreFields: has more than %d entries; name the map that holds them, or use useServerSideApply", maxIgnored)
	}
	for i, pointer := range pointers {
		if !strings.HasPrefix(pointer, "/") {
			return fmt.Errorf("spec.ignoreFields[%d]: %q is not a JSON pointer to a field, such as /spec/replicas", i, pointer)
		}
		for _, identity := range []string{"/apiVersion/", "/kind/", "/metadata/name/", "/metadata/namespace/"} {
			if strings.HasPrefix(identity, pointer+"/") || strings.HasPrefix(pointer, identity) {
				return fmt.Errorf("spec.ignoreFields[%d]: %s cannot be ignored, because it says which object is meant; "+
					"name a field of the body, or one label or annotation", i, pointer)
			}
		}
	}
	return nil
}
