package compat

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/fleetgen/fleetgen/internal/manifest/crds"
)

func TestSchemasAreKept(t *testing.T) {
	definitions, err := crds.All(true)
	require.NoError(t, err)
	var offered, names []string
	var schemas [][]string
	for _, crd := range definitions {
		for _, short := range slices.Concat(crd.Spec.Names.ShortNames, crd.Spec.Names.Categories) {
			offered = append(offered, line(crd.Name, "answers to", short))
		}
		for _, version := range crd.Spec.Versions {
			require.True(t, version.Served)
			name, fields := crd.Name+"/"+version.Name, schemaFields("", *version.Schema.OpenAPIV3Schema)
			offered = append(offered, line(name, "is", string(crd.Spec.Scope), crd.Spec.Names.Kind))
			slices.Sort(fields)
			if same := slices.IndexFunc(schemas, func(other []string) bool { return reflect.DeepEqual(other, fields) }); same >= 0 {
				offered = append(offered, line(name, "has the schema of", names[same]))
				continue
			}
			names, schemas = append(names, name), append(schemas, fields)
			for _, field := range fields {
				offered = append(offered, line(name, field))
			}
		}
	}
	keep(t, "schemas", offered)
}

// schemaFields gives each field a line with all its constraints, so that a further one shows as a change. The values of
// an enum have a line each, so that a further one does not.
func schemaFields(path string, schema apiextensionsv1.JSONSchemaProps) (lines []string) {
	for name, property := range schema.Properties {
		lines = append(lines, schemaFields(path+"."+name, property)...)
	}
	if schema.Items != nil {
		lines = append(lines, schemaFields(path+"[]", *schema.Items.Schema)...)
	}
	if schema.AdditionalProperties != nil {
		lines = append(lines, schemaFields(path+".*", *schema.AdditionalProperties.Schema)...)
	}
	for _, value := range schema.Enum {
		lines = append(lines, line(path, "may be", string(value.Raw)))
	}
	closed := ""
	if schema.Enum != nil {
		closed = "enum"
	}
	schema.Description, schema.Properties, schema.Items, schema.AdditionalProperties, schema.Enum = "", nil, nil, nil, nil
	for i := range schema.XValidations {
		schema.XValidations[i].Message = ""
	}
	constraints, _ := json.Marshal(schema) // it was decoded from YAML
	return append(lines, line(path, string(constraints), closed))
}
