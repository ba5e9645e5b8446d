package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/google/cel-go/cel"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/pkg/engine/internal/expr"
	"github.com/fleetgen/fleetgen/pkg/engine/internal/template"
)

// expressionSite, followed by an index, is the site of a generate expression.
const expressionSite = "generate/"

// compiler compiles the expressions of one policy or exception. The sites that it gives them are part of the stored
// format of random().
type compiler struct {
	*expr.Compiler
	refusals refusals
	words    sets.Set[string]
	cluster  clusterReads
	// isNamespaced is true for a NamespacedGeneratingPolicy.
	isNamespaced bool
	// These are true once an expression does.
	patches, attempts, readsRequester bool
}

func newCompiler(language func() (*expr.Language, error), refused refusals, withhold bool) (*compiler, error) {
	l, err := language()
	if err != nil {
		return nil, err
	}
	c, err := l.NewCompiler(withhold)
	return &compiler{Compiler: c, refusals: refused, words: sets.New[string](), cluster: clusterReads{}}, err
}

func (p *Policy) newCompiler() (*compiler, error) {
	language, refused := clusterLanguage, neverSupported
	if p.namespace != "" {
		language = namespacedLanguage
		refused = refused.with(errNoHub.Error(), "hub.get()", "hub.list()")
	}
	if p.onHub || p.match == nil {
		refused = refused.with("only an object in a member has a known creator; name the owner in a field of the trigger", requesterName)
	}
	if !p.match.namesDelete() {
		refused = refused.with("oldObject is set only for a rule that lists DELETE: results depend on an object's state, "+
			"not on how it changed; use object", "oldObject", "request.oldObject")
	}
	return newCompiler(language, refused, p.mentionsSecret)
}

func (c *compiler) compile(source expr.Source) (*expr.Program, error) {
	if source.Refuse == nil {
		source.Refuse = c.refusals.reason
	}
	program, err := c.Compile(source)
	if err == nil {
		maps.Copy(c.words, program.Words)
		c.cluster.add(program)
		c.patches = c.patches || program.Names.HasAny("generator.patch()", "generator.Patch()")
		c.attempts = c.attempts || program.Names.Has("legacy.attempt()")
		c.readsRequester = c.readsRequester || program.Names.Has(requesterName)
	}
	return program, err
}

// unique checks the name of an entry of a list against those before it.
func unique(seen sets.Set[string], path, name string) error {
	if name == "" || seen.Has(name) {
		return fmt.Errorf("%s: %q is empty or already used", path, name)
	}
	seen.Insert(name)
	return nil
}

func (c *compiler) conditions(conditions []admissionv1.MatchCondition, site string) ([]named, error) {
	refused := c.refusals.with("a match condition cannot read variables; repeat the expression, or use cel.bind", "variables")
	out, seen := make([]named, len(conditions)), sets.New[string]()
	for i, condition := range conditions {
		path := fmt.Sprintf("spec.matchConditions[%d]", i)
		if err := unique(seen, path+".name", condition.Name); err != nil {
			return nil, err
		}
		program, err := c.compile(expr.Source{
			Path: path + ".expression", Text: condition.Expression, Site: site + condition.Name,
			Results: []*cel.Type{cel.BoolType}, Refuse: refused.reason,
		})
		if err != nil {
			return nil, err
		}
		out[i] = named{condition.Name, program}
	}
	return out, nil
}

func (c *compiler) variables(variables []v1.Variable) error {
	seen := sets.New[string]()
	for i, variable := range variables {
		path := fmt.Sprintf("spec.variables[%d]", i)
		if err := unique(seen, path+".name", variable.Name); err != nil {
			return err
		}
		program, err := c.compile(expr.Source{Path: path + ".expression", Text: variable.Expression, Site: "variable/" + variable.Name})
		if err != nil {
			return err
		}
		c.Define(variable.Name, program)
	}
	return nil
}

func (c *compiler) steps(generate []v1.Generation) ([]step, error) {
	if len(generate) == 0 {
		return nil, errors.New("spec.generate: needs at least one entry")
	}
	out := make([]step, len(generate))
	for i, g := range generate {
		var err error
		path, mode := fmt.Sprintf("spec.generate[%d]", i), whole
		if g.Patch {
			c.patches, mode = true, partial
		}
		forms := []bool{g.Object != nil, g.Copy != nil, g.Template != nil, g.Expression != ""}
		switch {
		case len(slices.DeleteFunc(forms, func(isSet bool) bool { return !isSet })) != 1:
			err = fmt.Errorf("%s: set one of object, copy, template and expression", path)
		case g.Object != nil:
			out[i], err = c.object(outlet{path + ".object", mode}, g.Object.Raw)
		case g.Template != nil:
			out[i], err = c.template(outlet{path + ".template", mode}, g.Template)
		case g.Patch:
			err = fmt.Errorf("%s.patch: is for an object or a template; in an expression, call generator.patch", path)
		case g.Copy != nil:
			out[i], err = c.copy(path+".copy", *g.Copy.DeepCopy())
		default:
			out[i], err = c.expression(path+".expression", g.Expression, fmt.Sprint(expressionSite, i))
		}
		if err != nil {
			return nil, err
		}
	}
	return out, nil
}

func (c *compiler) expression(path, text, site string) (step, error) {
	program, err := c.compile(expr.Source{Path: path, Text: text, Site: site, Results: []*cel.Type{cel.BoolType}})
	return step{outlet: outlet{path: path}, programs: []*expr.Program{program}}, err
}

func (c *compiler) template(to outlet, t *v1.Template) (step, error) {
	if !slices.Contains([]v1.Interpolation{"", v1.InterpolateNone, v1.InterpolateCEL}, t.Interpolate) {
		return step{}, fmt.Errorf("%s.interpolate: %q is neither none nor cel", to.path, t.Interpolate)
	}
	s := step{outlet: outlet{to.path + ".value", to.mode}}
	var err error
	s.template, err = template.Parse(t.Value, t.Interpolate == v1.InterpolateCEL)
	if err != nil {
		return step{}, fmt.Errorf("%s: %w", s.path, err)
	}
	c.words.Insert(s.template.Words...)
	for _, p := range s.template.Placeholders {
		program, err := c.compile(expr.Source{Path: s.path, Text: p.Expression, Site: "template/" + p.Site, Locate: p.Locate})
		if err != nil {
			return step{}, err
		}
		s.programs = append(s.programs, program)
	}
	return s, nil
}

func (c *compiler) audit(annotations []admissionv1.AuditAnnotation) ([]named, error) {
	out, seen := make([]named, len(annotations)), sets.New[string]()
	for i, annotation := range annotations {
		path := fmt.Sprintf("spec.auditAnnotations[%d]", i)
		if err := unique(seen, path+".key", annotation.Key); err != nil {
			return nil, err
		}
		program, err := c.compile(expr.Source{
			Path: path + ".valueExpression", Text: annotation.ValueExpression, Site: "audit/" + annotation.Key,
			Results: []*cel.Type{cel.StringType, cel.NullType},
		})
		if err != nil {
			return nil, err
		}
		out[i] = named{annotation.Key, program}
	}
	return out, nil
}
