package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyWhatIsMadeAfterSecretValuesWereSeenIsTainted(t *testing.T) {
	member := objects(
		`{apiVersion: v1, kind: Secret, metadata: {name: db, namespace: team}, data: {password: YWRtaW4=}}`,
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: copied, namespace: team, labels: {holds: secrets}}}`,
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: plain, namespace: team}}`)
	for source, tainted := range map[string]bool{
		`resource.get("v1", "secrets", "team", "db")`:        true,
		`resource.get("v1", "configmaps", "team", "copied")`: true,
		`random()`: true,
		`resource.get("v1", "configmaps", "team", "plain")`: false,
		`resource.get("v1", "secrets", "team", "missing")`:  false,
	} {
		result, err := (&world{member: member}).evaluate(t, generating(t, `generator.apply("team", [`+configMap(`"before"`)+`]) &&
			generator.apply("team", [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "after"}, "value": `+source+`}])`))
		require.NoError(t, err)
		assert.Nil(t, result.Objects[0].Taint, source)
		assert.Equal(t, tainted, result.Objects[1].Taint != nil, source)
		assert.Equal(t, tainted, result.Sensitive, source)
	}
}

func TestTaintSparesWholeLiteralsThatAreNoSecretsValue(t *testing.T) {
	member := objects(`{apiVersion: v1, kind: Secret, metadata: {name: db, namespace: team}, data: {password: YWRtaW4=}}`)
	result, err := (&world{member: member}).evaluate(t, computing(t, `[resource.get("v1", "secrets", "team", "db").data, "admin", "written", 80]`))
	require.NoError(t, err)
	for text, spared := range map[string]bool{"written": true, "80": true, "east": true, "writ": false, "admin": false, "YWRtaW4=": false} {
		assert.Equal(t, spared, result.Objects[0].Taint.Spares(text), text)
	}
}

func TestOnlyLookingAtASecretsValuesCountsAsSeeingThem(t *testing.T) {
	member := objects(`{apiVersion: v1, kind: Secret, data: {password: YWRtaW4=},
		metadata: {name: db, namespace: team, labels: {tier: web}, annotations: {copy: admin}}}`)
	const secret, all = `resource.get("v1", "secrets", "team", "db")`, `resource.list("v1", "secrets", "team")`
	for expression, sees := range map[string]bool{
		`generator.apply("other", [` + secret + `])`:                                                                                 false,
		`generator.apply("other", [` + all + `])`:                                                                                    false,
		`generator.apply("other", ` + all + `.items.filter(s, has(s.data)))`:                                                         false,
		`generator.apply("other", [` + secret + `, dyn(` + configMap(`"b"`) + `)])`:                                                  false,
		`generator.apply("other", [{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}, "data": ` + secret + `.data}])`: false,
		secret + `.metadata.labels.tier == "web"`:                                                                                    false,
		secret + `.data.exists(key, key == "password")`:                                                                              false,
		secret + `.data.password == "a"`:                                                                                             true,
		secret + `["da" + "ta"]["password"] == "a"`:                                                                                  true,
		secret + `.?data.?password.orValue("") == "a"`:                                                                               true,
		secret + `.data == {"password": "a"}`:                                                                                        true,
		`{"password": "a"} == ` + secret + `.data`:                                                                                   true,
		secret + `.data in [{"password": "a"}]`:                                                                                      true,
		secret + `.data.exists(key, value, value == "a")`:                                                                            true,
		secret + `.metadata.annotations.copy == "a"`:                                                                                 true,
		`json.marshal(` + all + `) == "a"`:                                                                                           true,
		`"%s".format([` + secret + `]) == "a"`:                                                                                       true,
		`generator.apply("other", [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": ` + secret + `.data}])`: true,
	} {
		result, err := (&world{member: member}).evaluate(t, generating(t, `[`+expression+`].size() == 1 && generator.apply("team", [`+configMap(`"after"`)+`])`))
		require.NoError(t, err, expression)
		assert.Equal(t, sees, result.SawSecrets, expression)
		assert.Equal(t, sees, result.Objects[len(result.Objects)-1].Taint != nil, expression)
		assert.True(t, result.Sensitive, expression)
	}
}
