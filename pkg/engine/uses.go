package engine

import (
	"slices"
	"strings"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/pkg/engine/internal/template"
	"github.com/fleetgen/fleetgen/pkg/engine/internal/uses"
)

// UsedKind is a kind that a policy names by its Kind or by its Resource. The zero value stands for one that is computed.
type UsedKind struct {
	APIVersion, Kind, Resource string
	// Role and RoleKind are of the role that a binding refers to, if they are spelt out.
	Role, RoleKind string
	// Owned is true if the object has ownerReferences.
	Owned bool
	// Trigger stands for whatever kind the trigger has.
	Trigger bool
}

// Uses are the kinds that a policy may act on in a member, beside its triggers.
type Uses struct {
	Reads, Generates, Patches []UsedKind
	// Blocks are the kinds of the owners whose deletion its objects may block.
	Blocks []UsedKind
}

// UsesOf goes by the text of a policy that compiles.
func UsesOf(spec *v1.PolicySpec) (Uses, error) {
	language, err := clusterLanguage()
	if err != nil {
		return Uses{}, err
	}
	survey := &uses.Survey{Variables: map[string]uses.Kinds{}}
	of := func(expression string) uses.Kinds { return survey.Of(language.Syntax(expression)) }
	for _, condition := range spec.MatchConditions {
		of(condition.Expression)
	}
	for _, variable := range spec.Variables {
		survey.Variables[variable.Name] = of(variable.Expression)
	}
	for _, annotation := range spec.AuditAnnotations {
		of(annotation.ValueExpression)
	}
	for _, g := range spec.Generate {
		var made uses.Kinds
		switch {
		case g.Template != nil:
			made, err = kindsOfTemplate(g.Template, survey, of)
		case g.Object != nil || g.Copy != nil:
			made, err = kindOfShortForm(g, survey)
		default:
			of(g.Expression)
		}
		switch {
		case err != nil:
			return Uses{}, err
		case g.Patch:
			survey.Patches = survey.Patches.With(made)
		default:
			survey.Generates = survey.Generates.With(made)
		}
	}
	return Uses{
		Reads: exported(survey.Reads), Generates: exported(survey.Generates), Patches: exported(survey.Patches), Blocks: exported(survey.Blocks),
	}, nil
}

// MaySpellOutASecret reports whether a Secret's value may be written in a policy's variables, or in what it generates. That
// is so if it makes a Secret other than by copying one, or makes a kind that is computed. The spec need not compile.
func MaySpellOutASecret(spec *v1.PolicySpec) bool {
	if _, err := Compile(spec, Options{}); err != nil && mentionsSecret(spec) {
		return true
	}
	own := *spec
	own.Generate = slices.DeleteFunc(slices.Clone(spec.Generate), func(g v1.Generation) bool { return g.Copy != nil })
	used, _ := UsesOf(&own) // A text that cannot be parsed, and does not mention the kind, makes no Secret.
	return slices.ContainsFunc(slices.Concat(used.Generates, used.Patches), func(k UsedKind) bool {
		return strings.EqualFold(k.Kind, "Secret") || k == UsedKind{}
	})
}

// MayWrite reports false only if the policy's text shows that it neither generates nor patches a kind with this plural.
func (p *Policy) MayWrite(kind, plural string) bool {
	used, err := p.uses()
	return err != nil || slices.ContainsFunc(slices.Concat(used.Generates, used.Patches), func(k UsedKind) bool {
		isComputed := k.Kind == "" && k.Resource == ""
		return isComputed || strings.EqualFold(k.Kind, kind) || strings.HasPrefix(k.Resource, plural)
	})
}

func kindsOfTemplate(t *v1.Template, survey *uses.Survey, of func(expression string) uses.Kinds) (made uses.Kinds, err error) {
	parsed, err := template.Parse(t.Value, t.Interpolate == v1.InterpolateCEL)
	if err != nil {
		return nil, err
	}
	for _, placeholder := range parsed.Placeholders {
		of(placeholder.Expression)
	}
	for _, outline := range parsed.Outlines(uses.OutlineDepth) {
		if outline.Whole != nil {
			made = made.With(of(outline.Whole.Expression))
		} else {
			made = made.With(survey.OfOutline(outline.Fields))
		}
	}
	return made, nil
}

func exported(kinds uses.Kinds) (all []UsedKind) {
	for _, kind := range kinds {
		all = append(all, UsedKind(kind))
	}
	return all
}
