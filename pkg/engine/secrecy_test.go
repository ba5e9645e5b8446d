package engine_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

const storedSecret = `{apiVersion: v1, kind: Secret, metadata: {name: db, namespace: team}, data: {password: aHVudGVyMg==}}`

func withPassword(spec *v1.PolicySpec) *v1.PolicySpec {
	spec.Variables = append([]v1.Variable{
		{Name: "secret", Expression: `resource.get("v1", "secrets", "team", "db")`},
		{Name: "password", Expression: `string(base64.decode(variables.secret.data.password))`},
	}, spec.Variables...)
	return spec
}

func TestErrorsQuoteNoSecret(t *testing.T) {
	const hidden = " (details are withheld because a Secret is involved)"
	for expression, want := range map[string]string{
		`object[variables.password]`:                  "line 1, column 7: no such key" + hidden,
		`object[variables.password.upperAscii()]`:     "no such key" + hidden,
		`variables.secret.data.username`:              "line 1, column 22: no such key: username",
		`timestamp(variables.password)`:               "timestamp: failed" + hidden,
		`image(variables.password + " ")`:             "image: failed" + hidden,
		`json.unmarshal(variables.password)`:          "json.unmarshal: failed" + hidden,
		`random(variables.password + "(")`:            "random: invalid pattern: missing closing )",
		`1 / (size(variables.password) - 7)`:          "operator /: division by zero",
		`hub.list("v1", "a", variables.password+"/")`: "(withheld) is not a valid namespace",
		`resource.toGVR("v1", variables.password)`:    "unknown kind (withheld)",

		`generator.apply("", [` + configMap(`variables.password`) + `])`:                      "ConfigMap (withheld): the kind is namespaced",
		`generator.apply("", [` + configMap(`variables.secret.metadata.name`) + `])`:          `ConfigMap "db": the kind is namespaced`,
		`generator.apply("a", [` + configMap(`"a", "labels": {variables.password: 1}`) + `])`: "metadata.labels[(withheld)] must be a string",
	} {
		t.Run(expression, func(t *testing.T) {
			result, err := (&world{member: objects(storedSecret)}).evaluate(t, withPassword(computing(t, expression)))
			require.ErrorContains(t, err, want)
			assert.NotContains(t, strings.ToLower(err.Error()), "hunter")
			assert.True(t, result.Sensitive)
		})
	}
}

func TestAReadersErrorQuotesNoSecret(t *testing.T) {
	w := &world{fail: func(_ context.Context, read engine.Read) error {
		return fmt.Errorf("%s %q in %s: %w", read.Resource.Resource, read.Name, read.Namespace, errUnknownKind)
	}}
	_, err := evaluateWith(t, computing(t, `resource.get("apps/v1", "deployments", "team", object.data.password)`), engine.Options{}, w.input(object(storedSecret)))
	require.ErrorIs(t, err, errUnknownKind)
	assert.ErrorContains(t, err, `resource.get: deployments "(withheld)" in team`)
}

func TestAPolicysOwnSecretIsNotQuoted(t *testing.T) {
	_, err := new(world).evaluate(t, templating(t, "kind: Secret\nstringData: {a: '(( timestamp(\"hunter2\" + object.kind) ))'}"))
	require.ErrorContains(t, err, "line 2, column 30: timestamp: failed (details are withheld")

	for _, spec := range []*v1.PolicySpec{
		generating(t, `generator.apply("a", [{"kind": "Secret", "stringData": {"a" "hunter2"}}])`),
		templating(t, "kind: Secret\nstringData: {a: *hunter2}"),
		templating(t, "kind: Secret\nstringData: {a: !!int hunter2}"),
		templating(t, "kind: Secret\nstringData: {a: ((hunter2}"),
	} {
		_, err := engine.Compile(spec, engine.Options{})
		require.Error(t, err)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestAuditAnnotations(t *testing.T) {
	spec := withPassword(templating(t, `{apiVersion: v1, kind: Secret, metadata: {name: a, namespace: b}, stringData: {a: letmein}}`))
	for key, expression := range map[string]string{
		"plain":       `"for %s".format([object.metadata.name])`,
		"source":      `"from " + variables.secret.metadata.name`,
		"empty":       `""`,
		"null":        `null`,
		"transformed": `variables.password.upperAscii()`,
		"serialized":  `sha256(json.marshal(variables.secret))`,
		"raw":         `"is letmein"`,
		"encoded":     `base64.encode(b"letmein")`,
		"random":      `random().upperAscii()`,
	} {
		spec.AuditAnnotations = append(spec.AuditAnnotations, admissionv1.AuditAnnotation{Key: key, ValueExpression: expression})
	}
	result, err := (&world{member: objects(storedSecret)}).evaluate(t, spec)
	require.NoError(t, err)
	const masked = "(withheld)"
	assert.Equal(t, map[string]string{
		"plain": "for team", "source": "from db",
		"transformed": masked, "serialized": masked, "raw": masked, "encoded": masked, "random": masked,
	}, result.Audit)

	_, err = new(world).evaluate(t, specOf(t, `auditAnnotations: [{key: a, valueExpression: object.metadata}]`))
	assert.EqualError(t, err, "spec.auditAnnotations[0].valueExpression: line 1, column 1: the result must be of type string, not map")
}

func TestAMissingObjectIsNamedUnlessASecretMayHaveNamedIt(t *testing.T) {
	for name, want := range map[string]string{
		`object.metadata.name + "-tls"`: "configmaps team/team-tls",
		`variables.password`:            "configmaps team/(withheld)",
	} {
		spec := withPassword(generating(t, `generator.apply("team", [resource.get("v1", "configmaps", "team", `+name+`)])`))
		result, err := (&world{member: objects(storedSecret)}).evaluate(t, spec)
		require.NoError(t, err)
		assert.Equal(t, want, result.WaitsFor)
	}
}

func TestMakingASecretHidesNoNameOfAMissingOne(t *testing.T) {
	spec := generating(t, `generator.apply("team", [resource.get("v1", "secrets", "team", object.metadata.name + "-db")])`)
	spec.Generate = append([]v1.Generation{{Template: &v1.Template{Value: `{apiVersion: v1, kind: Secret, metadata: {name: a, namespace: team}}`}}}, spec.Generate...)
	result, err := new(world).evaluate(t, spec)
	require.NoError(t, err)
	assert.Equal(t, "secrets team/team-db", result.WaitsFor)
}
