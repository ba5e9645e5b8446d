package main

import (
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/manifest/crds"
)

// standard are the fields whose insides are Kubernetes' own, with the type that its documentation has them under.
var standard = map[string]string{
	"clusterSelector":  "LabelSelector",
	"matchConstraints": "MatchResources",
	"matchConditions":  "list of MatchCondition",
	"auditAnnotations": "list of AuditAnnotation",
	"validations":      "list of Validation",
	"conditions":       "list of Condition",
}

func writeAPI(p *page) error {
	all, err := crds.All(false)
	if err != nil {
		return err
	}
	p.paragraph("# API")
	p.paragraph("The kinds of " + code(v1.GroupVersion.String()) + ". [Policies](../policies.md) has examples. A type in capitals is Kubernetes' own.")
	for _, crd := range all {
		schema := crd.Spec.Versions[0].Schema.OpenAPIV3Schema
		p.paragraph("## " + crd.Spec.Names.Kind)
		p.paragraph(prose(schema.Description))
		switch crd.Spec.Names.Kind {
		case v1.KindNamespacedGeneratingPolicy:
			p.paragraph("It has the fields of a [GeneratingPolicy](#generatingpolicy).")
		case "PolicyRecord":
			p.paragraph("`kubectl explain policyrecord` has its fields.")
		case "PolicyAssignment":
			p.paragraph("`hub status POLICY` shows what they hold, and `kubectl explain policyassignment` has their fields.")
		default:
			for _, part := range []string{"spec", "status"} {
				p.table([]string{"In " + code(part), "Type", "Meaning"}, fields("", schema.Properties[part]))
			}
		}
	}
	return nil
}

// fields returns a row for each field of an object, at any depth.
func fields(prefix string, object apiextensionsv1.JSONSchemaProps) (rows [][]string) {
	for _, name := range slices.Sorted(maps.Keys(object.Properties)) {
		field := object.Properties[name]
		kind, isStandard := standard[name]
		if !isStandard {
			kind = typeOf(field)
		}
		if slices.Contains(object.Required, name) {
			kind += ", required"
		}
		rows = append(rows, []string{code(prefix + name), kind, prose(field.Description)})
		switch {
		case isStandard:
		case field.Items != nil:
			rows = append(rows, fields(prefix+name+"[].", *field.Items.Schema)...)
		default:
			rows = append(rows, fields(prefix+name+".", field)...)
		}
	}
	return rows
}

func typeOf(field apiextensionsv1.JSONSchemaProps) string {
	switch {
	case len(field.Enum) > 0:
		var values []string
		for _, value := range field.Enum {
			values = append(values, code(strings.Trim(string(value.Raw), `"`)))
		}
		return strings.Join(values, " or ")
	case field.XIntOrString:
		return "integer or string"
	case field.Items != nil:
		return "list of " + typeOf(*field.Items.Schema)
	case field.Format == "date-time":
		return "time"
	}
	return field.Type
}
