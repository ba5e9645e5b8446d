package crds

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

// keywords are a JSON Schema, or a part of one.
type keywords = map[string]any

// JSONSchema returns one schema for editors, which picks that of a document's kind. It lets any other kind pass, and leaves
// out the rules that are written in CEL.
func JSONSchema(definitions []*apiextensionsv1.CustomResourceDefinition) ([]byte, error) {
	var cases []keywords
	shared, kinds, apiVersions := keywords{}, sets.New[string](), sets.New[string]()
	for _, crd := range definitions {
		for _, version := range crd.Spec.Versions {
			var root keywords
			text, err := json.Marshal(version.Schema.OpenAPIV3Schema)
			if err == nil {
				err = json.Unmarshal(text, &root)
			}
			if err != nil {
				return nil, err
			}
			kind, apiVersion := crd.Spec.Names.Kind, crd.Spec.Group+"/"+version.Name
			name := kind + "." + crd.Spec.Group // The versions of a kind do not differ.
			shared[name] = forEditors(root)
			kinds.Insert(kind)
			apiVersions.Insert(apiVersion)
			cases = append(cases, keywords{
				"if": keywords{
					"required":   []string{"apiVersion", "kind"},
					"properties": keywords{"apiVersion": keywords{"const": apiVersion}, "kind": keywords{"const": kind}},
				},
				"then": keywords{"$ref": "#/definitions/" + name},
			})
		}
	}
	return json.MarshalIndent(keywords{
		"$schema": "http://json-schema.org/draft-07/schema#", "title": "fleetgen", "allOf": cases, "definitions": shared,
		"properties": keywords{"apiVersion": keywords{"examples": sets.List(apiVersions)}, "kind": keywords{"examples": sets.List(kinds)}},
	}, "", "  ")
}

// forEditors has a schema refuse the fields that the API server would drop. It modifies that.
func forEditors(s keywords) keywords {
	properties, _ := s["properties"].(keywords)
	if properties != nil && s["x-kubernetes-preserve-unknown-fields"] != true {
		s["additionalProperties"] = false
	}
	for _, inner := range append(slices.Collect(maps.Values(properties)), s["items"], s["additionalProperties"]) {
		if inner, isSchema := inner.(keywords); isSchema {
			forEditors(inner)
		}
	}
	maps.DeleteFunc(s, func(keyword string, _ any) bool { return strings.HasPrefix(keyword, "x-kubernetes-") })
	return s
}
