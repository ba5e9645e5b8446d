package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/pkg/engine"
)

func TestCompileRefuses(t *testing.T) {
	rule := func(fields string) string {
		return `matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], ` + fields + `}]}`
	}
	variable := func(expression string) string { return `variables: [{name: a, expression: '` + expression + `'}]` }
	const inVariable = "spec.variables[0].expression: line 1, column "
	for _, c := range []struct{ name, spec, namespace, want string }{
		{"syntax", `generate: [{expression: "true &&\n  1 + * 2"}]`, "", "spec.generate[0].expression: line 2, column 7: Syntax error"},
		{"unknown name", variable(`1 + nope`), "", inVariable + "5: undeclared reference to 'nope'"},
		{"unknown field", variable(`cluster.region`), "", "undefined field 'region'"},
		{"later variable", `variables: [{name: a, expression: variables.b}, {name: b, expression: "1"}]`, "", "undefined field 'b'"},
		{"variable's type", `variables: [{name: a, expression: "1"}, {name: b, expression: "variables.a + 'x'"}]`, "", "no matching overload"},
		{"repeated variable", `variables: [{name: a, expression: "1"}, {name: a, expression: "1"}]`, "", `spec.variables[1].name: "a" is empty or already used`},
		{"loop over a number", variable(`  1.all(x, true)`), "", inVariable + "3: expression of type 'int' cannot be range"},
		{"bad pattern", variable(`"a".matches("(")`), "", inVariable + "12: error parsing regexp"},
		{"condition's type", `matchConditions: [{name: c, expression: "1"}]`, "", "spec.matchConditions[0].expression: line 1, column 1: the result must be of type bool, not int"},
		{"variable in a condition", `matchConditions: [{name: c, expression: variables.a}]`, "", "a match condition cannot read variables"},
		{"objects without apply", `generate: [{expression: "[{}]"}]`, "", "must be of type bool, not list"},
		{"audit's type", `auditAnnotations: [{key: k, valueExpression: "1"}]`, "", "spec.auditAnnotations[0].valueExpression: line 1, column 1: the result must be of type string"},
		{"nothing to generate", `generate: []`, "", "spec.generate: needs at least one entry"},
		{"empty step", `generate: [{}]`, "", "spec.generate[0]: set one of object, copy, template and expression"},
		{"interpolation", `generate: [{template: {value: "a: b", interpolate: go}}]`, "", "spec.generate[0].template.interpolate"},
		{"placeholder", `generate: [{template: {value: "a: b\nc: x-(( 1 + nope ))", interpolate: cel}}]`, "", "spec.generate[0].template.value: line 2, column 13: undeclared reference"},

		{"optional requester", variable(`request.?userInfo`), "", "undefined field 'userInfo'"},
		{"old object", variable(`oldObject.kind`), "", "oldObject is set only for a rule that lists DELETE"},
		{"request's old object", variable(`request.oldObject`), "", "oldObject is set only"},
		{"http", variable(`http.Get("x")`), "", "use hub.get or resource.get"},
		{"http client", variable(`http.client("").post("x", {})`), "", "http is not supported"},
		{"post", variable(`resource.Post("v1", "pods", {})`), "", "use generator.apply"},
		{"global context", variable(`globalContext.get("x")`), "", "use resource.list or hub.list"},
		{"image metadata", variable(`image.GetMetadata("x")`), "", "a registry cannot be watched"},
		{"hub from a namespace", variable(`hub.get("v1", "secrets", "a", "b")`), "team", "cannot read the hub"},
		{"namespace from a namespace", variable(`resource.get("v1", "secrets", "a", "b")`), "team", "no matching overload"},
		{"no namespace from the cluster", variable(`generator.apply([])`), "", "no matching overload"},

		{"CONNECT", rule(`resources: [pods], operations: [CREATE, CONNECT]`), "", "spec.matchConstraints.resourceRules[0].operations[1]: CONNECT is not supported"},
		{"exec", rule(`resources: [pods/exec], operations: [CREATE]`), "", "resources[0]: pods/exec is not supported"},
		{"operation", rule(`resources: [pods], operations: [PATCH]`), "", `operations[0]: "PATCH" is not one of`},
		{"no operation", rule(`resources: [pods]`), "", "operations: needs at least one entry"},
		{"scope", rule(`resources: [pods], operations: [CREATE], scope: Global`), "", `scope: "Global" is not one of`},
		{"no rule", `matchConstraints: {}`, "", "resourceRules: needs at least one entry"},
		{"rules once per cluster", "oncePerCluster: true\n" + rule(`resources: [pods], operations: [CREATE]`), "", "set one of eachNamespace, matchConstraints and oncePerCluster"},
		{"selector", rule(`resources: [pods], operations: [CREATE]}], objectSelector: {matchExpressions: [{key: a, operator: In}]}, excludeResourceRules: [{apiGroups: [a], apiVersions: [v1], resources: [a], operations: [CONNECT]`), "", "spec.matchConstraints.objectSelector: "},

		{"ignoring metadata", `ignoreFields: [/metadata/labels/a, /metadata]`, "", "spec.ignoreFields[1]: /metadata cannot be ignored"},
		{"ignoring the name", `ignoreFields: [/kinds, /metadata/name]`, "", "spec.ignoreFields[1]: /metadata/name cannot"},
		{"ignoring everything", `ignoreFields: [""]`, "", "is not a JSON pointer"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := engine.Compile(specOf(t, c.spec), engine.Options{Namespace: c.namespace})
			assert.ErrorContains(t, err, c.want)
		})
	}
}

func TestRefusedWordsAreFineAsData(t *testing.T) {
	result, err := new(world).evaluate(t, computing(t, `[{"userInfo": "http.get(oldObject)"}].map(http, http.userInfo)`))
	assert.Equal(t, []any{"http.get(oldObject)"}, computed(t, result, err))
}

func TestPolicyDoesNotFollowItsSpec(t *testing.T) {
	spec := specOf(t, "")
	policy, err := engine.Compile(spec, engine.Options{})
	require.NoError(t, err)
	spec.MatchConstraints.ResourceRules[0].Resources[0] = "pods"
	assert.True(t, policy.Operations(served[0], "team").Create)
}
