package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

func TestUsesFollowsObjectsAsFarAsTheirKindsAreSpeltOut(t *testing.T) {
	const secret, secrets = `resource.get("v1", "secrets", "a", "b")`, `resource.List("v1", "secrets", "a")`
	spell := func(kinds []engine.UsedKind) (words []string) {
		for _, k := range kinds {
			words = append(words, map[bool]string{true: "trigger"}[k.Trigger]+k.Kind+k.Resource+k.Role)
		}
		return words
	}
	for objects, want := range map[string]string{
		`[` + configMap(secret+`.data.name`) + `]`:                                  `reads ["secrets"], generates ["ConfigMap"]`,
		`[hub.get("v1", "configmaps", "a", "b"), ` + secrets + `]`:                  `reads ["secrets"], generates ["configmaps" "secrets"]`,
		secrets + `.items.filter(s, has(s.data))`:                                   `reads ["secrets"], generates ["secrets"]`,
		secrets + `.items.map(s, ` + configMap(`s.metadata.name`) + `)`:             `reads ["secrets"], generates ["ConfigMap"]`,
		`[cel.bind(s, ` + secret + `, s == null ? s : s.transformMap(k, v, v))]`:    `reads ["secrets"], generates ["secrets"]`,
		`[resource.get(resource.toGVR("a.b/v1", "Mouse"), "a", "b"), object]`:       `reads ["Mouse"], generates ["Mouse" "trigger"]`,
		`[{"apiVersion": dyn("a/v1"), "kind": "B", "roleRef": dyn({"name": "c"})}]`: `reads [], generates ["Bc"]`,
		`[yaml.parse(object.data.text)]`:                                            `reads [], generates [""]`,
		`[{"apiVersion": "v1", "kind": object.kind}]`:                               `reads [], generates [""]`,
	} {
		used, err := engine.UsesOf(generating(t, `generator.apply("team", `+objects+`)`))
		require.NoError(t, err)
		assert.Equal(t, want, strings.TrimSpace(fmt.Sprintf("reads %q, generates %q", spell(used.Reads), spell(used.Generates))), objects)
	}
}

func TestMaySpellOutASecretGoesByWhatIsMade(t *testing.T) {
	for spec, may := range map[*v1.PolicySpec]bool{
		generating(t, `generator.apply("a", [{"apiVersion": "v1", "kind": "Secret", "data"  : {"a": "b"}}])`):          true,
		generating(t, `generator.apply("a", [{"apiVersion": "v1", "kind": "Secret", "string" + "Data": {"a": "b"}}])`): true,
		generating(t, `generator.apply("a", [{"apiVersion": "v1", "kind": "Sec" + "ret", "data": {"a": "b"}}])`):       true,
		generating(t, `generator.apply("a", [{"apiVersion": "v1", "kind": "Secret", "data": {"a": unquoted}}])`):       true,
		generating(t, `generator.apply("a", [{"apiVersion": "v1", "kind": "Secret", "data": {"a": "b}}])`):             true,
		templating(t, "apiVersion: v1\nkind: Secret\nstringdata: {a: b}"):                                              true,
		templating(t, "# no Secret\napiVersion: v1\nkind: ConfigMap\ndata: {a: b}"):                                    false,
		generating(t, `generator.apply("a", [hub.get("v1", "secrets", "b", "c")])`):                                    false,
		specOf(t, `generate: [{copy: {kind: Secret, name: a}}]`):                                                       false,
	} {
		assert.Equal(t, may, engine.MaySpellOutASecret(spec), spec.Generate)
	}
}
