package inspect

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

func object(t *testing.T, kind, annotation, data string) *unstructured.Unstructured {
	o := &unstructured.Unstructured{}
	text := "{apiVersion: v1, kind: " + kind + ", metadata: {name: a, uid: u, annotations: {note: " + annotation + "}}, data: {" + data + "}}"
	require.NoError(t, yaml.Unmarshal([]byte(text), &o.Object))
	return o
}

func TestSecretsValuesAreMaskedAndChangesStillShow(t *testing.T) {
	before := object(t, "Secret", "MARKER1", "same: MARKER2, changed: MARKER3, dropped: MARKER4")
	after := object(t, "Secret", "MARKER5", "same: MARKER2, changed: MARKER6")
	diff := maskOf(engine.Desired{Object: object(t, "Secret", "other", "changed: MARKER6")}).diff(before, after)
	require.NotContains(t, diff, "MARKER", "a Secret's data is masked even where the policy spells it out")
	for _, line := range []string{"-  changed: '*** (before)'", "+  changed: '*** (after)'", "-  dropped: '***'", "   same: '***'"} {
		require.Contains(t, diff, "\n"+line+"\n")
	}
	require.Empty(t, mask{}.diff(before, before))
}

func TestOtherKindsAreMaskedOnlyWhereASecretWasAtHand(t *testing.T) {
	created := object(t, "ConfigMap", "MARKER", "list: [MARKER], pin: 4711")
	require.Contains(t, maskOf(engine.Desired{Object: created}).diff(nil, created), "MARKER")
	require.NotRegexp(t, "MARKER|4711", maskOf(engine.Desired{Object: created, Taint: &engine.Taint{}}).diff(nil, created))
}

func TestEarlierValuesAreShownOnlyIfTheMarksCallThemPublic(t *testing.T) {
	marked := func(secrecy downstream.Secrecy) *unstructured.Unstructured {
		return downstream.Mark(engine.Desired{Object: object(t, "ConfigMap", "a", "password: admin")}, downstream.Marks{Secrecy: secrecy}).Object
	}
	annotated := func(key, text string) *unstructured.Unstructured {
		live := object(t, "ConfigMap", "a", "password: admin")
		live.SetAnnotations(map[string]string{key: text})
		return live
	}
	stripped := marked(downstream.Public)
	stripped.SetAnnotations(nil)
	for name, c := range map[string]struct {
		live  *unstructured.Unstructured
		shown bool
	}{
		"someone else's":           {object(t, "ConfigMap", "a", "password: admin"), true},
		"public":                   {marked(downstream.Public), true},
		"secret":                   {marked(downstream.Secret), false},
		"of an earlier release":    {annotated("fleetgen.io/owner", `{"object": "ConfigMap//a"}`), false},
		"without its annotation":   {stripped, false},
		"with a public patch":      {annotated("fleetgen.io/patches", `[{"secrecy": "public"}]`), true},
		"with a secret patch":      {annotated("fleetgen.io/patches", `[{"secrecy": "public"}, {"secrecy": "secret"}]`), false},
		"with an unrecorded patch": {annotated("fleetgen.io/patches", `[{"id": 1}]`), false},
	} {
		// That the new revision spells the same text elsewhere does not make the password public.
		wanted := object(t, "ConfigMap", "a", "user: admin")
		diff := maskOf(engine.Desired{Object: wanted}).diff(c.live, wanted)
		require.Contains(t, diff, "+  user: admin", name)
		require.Equal(t, c.shown, strings.Contains(diff, "password: admin"), "%s:\n%s", name, diff)
	}
}
