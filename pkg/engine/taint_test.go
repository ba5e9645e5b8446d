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
