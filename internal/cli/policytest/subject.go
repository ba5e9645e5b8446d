package policytest

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/legacy"
	"github.com/fleetgen/fleetgen/internal/manifest"
	"github.com/fleetgen/fleetgen/internal/manifest/kinds"
)

// errNotRun is for a result whose policy or rule is not one that generates.
var errNotRun = errors.New("it is for a policy or a rule that does not generate")

// subject is the policy that a result is about. rule is its place among the rules of a legacy one, and otherwise -1.
type subject struct {
	manifest.Document
	rule int
}

// subjectOf returns an error that names one of the result's fields.
func (s *suite) subjectOf(r result) (subject, error) {
	if r.isForAnotherKindOfPolicy() {
		return subject{}, errNotRun
	}
	namespace, name, isQualified := strings.Cut(r.Policy, "/")
	if !isQualified {
		namespace, name = "", r.Policy
	}
	named := slices.DeleteFunc(slices.Clone(s.policies), func(d manifest.Document) bool {
		isPolicy := strings.HasSuffix(d.Object.GetKind(), "Policy") || d.IsMeantAsPolicy()
		return !isPolicy || d.Object.GetName() != name || isQualified && identityOf(d.Object).namespace != namespace
	})
	newer := slices.IndexFunc(named, manifest.Document.IsMeantAsPolicy)
	older := slices.IndexFunc(named, func(d manifest.Document) bool { return legacy.IsPolicy(d.Object.GroupVersionKind()) })
	switch {
	case newer >= 0 && (r.IsGeneratingPolicy || r.Rule == "" || older < 0):
		return subject{named[newer], -1}, nil
	case older >= 0:
		return ruleOf(named[older], r.Rule)
	case len(named) > 0 && !r.IsGeneratingPolicy:
		return subject{}, errNotRun
	}
	return subject{}, fmt.Errorf("policy: the test's files have no policy %q that generates", r.Policy)
}

func rulesOf(policy *unstructured.Unstructured) []any {
	found, _, _ := unstructured.NestedFieldNoCopy(policy.Object, "spec", "rules")
	rules, _ := found.([]any)
	return rules
}

func ruleOf(policy manifest.Document, name string) (subject, error) {
	// Kyverno derives such rules from those for Pods that validate or mutate.
	own := strings.TrimPrefix(strings.TrimPrefix(name, "autogen-cronjob-"), "autogen-")
	for i, rule := range rulesOf(policy.Object) {
		fields, _ := rule.(map[string]any)
		generate, _ := fields["generate"].(map[string]any)
		switch {
		case fields["name"] == name && len(generate) > 0:
			return subject{policy, i}, nil
		case (fields["name"] == name || fields["name"] == own) && len(generate) == 0:
			return subject{}, errNotRun
		}
	}
	return subject{}, fmt.Errorf("rule: policy %s has no rule %q", policy.Object.GetName(), name)
}

// companions returns the exceptions and the CRDs.
func (s *suite) companions() []manifest.Document {
	return slices.DeleteFunc(slices.Clone(s.policies), func(d manifest.Document) bool {
		return d.Object.GetKind() != v1.KindPolicyException && d.Object.GroupVersionKind() != kinds.Definition
	})
}

// variablesFor returns those that are set for a result's rule and one trigger, which may be nil. The most particular win.
func (s *suite) variablesFor(policy, rule string, trigger *unstructured.Unstructured) (variables, error) {
	all := variables{}
	maps.Copy(all, s.Values.GlobalValues)
	for i, p := range s.Values.Policies {
		if p.Name != policy {
			continue
		}
		for _, r := range p.Rules {
			if r.Name == rule && len(r.ForeachValues) > 0 {
				return nil, errors.New("foreachValues is not supported; give the objects that the rule reads with context")
			} else if r.Name == rule {
				maps.Copy(all, r.Values)
			}
		}
		if trigger != nil {
			maps.Copy(all, s.resourceValues[i][trigger.GetName()])
		}
	}
	return all, nil
}

// byResource gathers the variables that are set for each resource's name.
func byResource(entries []namedVariables) map[string]variables {
	all := map[string]variables{}
	for _, entry := range entries {
		if all[entry.Name] == nil {
			all[entry.Name] = variables{}
		}
		maps.Copy(all[entry.Name], entry.Values)
	}
	return all
}

// tree nests the variables by the dots in their paths.
func (v variables) tree() map[string]any {
	tree := map[string]any{}
	for _, path := range slices.Sorted(maps.Keys(v)) {
		// A key in quotes may have dots of its own.
		var steps []string
		for i, part := range strings.Split(path, `"`) {
			if i%2 == 1 {
				steps = append(steps, part)
			} else {
				steps = append(steps, strings.FieldsFunc(part, func(r rune) bool { return r == '.' })...)
			}
		}
		if len(steps) > 0 {
			_ = unstructured.SetNestedField(tree, v[path], steps...) // Below a value that is no map, nothing can be set.
		}
	}
	return tree
}

// with returns the policy to evaluate. Of a legacy one only the rule is left, and the variables stand in for its context entries.
func (s subject) with(tree map[string]any) manifest.Document {
	document := s.Document
	if s.rule < 0 {
		return document
	}
	document.Object = document.Object.DeepCopy()
	rule := rulesOf(document.Object)[s.rule].(map[string]any)
	entries, _ := rule["context"].([]any)
	for _, name := range slices.Sorted(maps.Keys(tree)) {
		given := map[string]any{"name": name, "variable": map[string]any{"value": asText(tree[name])}}
		at := slices.IndexFunc(entries, func(entry any) bool {
			fields, _ := entry.(map[string]any)
			return fields["name"] == name
		})
		if at >= 0 {
			entries[at] = given
		} else if !slices.Contains(builtInVariables, name) {
			entries = slices.Insert(entries, 0, any(given))
		}
	}
	if len(entries) > 0 {
		rule["context"] = entries
	}
	document.Object.Object["spec"].(map[string]any)["rules"] = []any{rule}
	return document
}

// builtInVariables are those that no context entry may be named like.
var builtInVariables = []string{"request", "serviceAccountName", "serviceAccountNamespace", "element", "elementIndex", "images", "image"}

// asText keeps a value's strings from being read as variables.
func asText(value any) any {
	switch value := value.(type) {
	case map[string]any:
		escaped := make(map[string]any, len(value))
		for key, inner := range value {
			escaped[key] = asText(inner)
		}
		return escaped
	case []any:
		escaped := make([]any, len(value))
		for i, inner := range value {
			escaped[i] = asText(inner)
		}
		return escaped
	case string:
		return strings.NewReplacer("{{", `\{{`, "$(", `\$(`).Replace(value)
	}
	return value
}
