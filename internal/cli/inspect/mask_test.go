package inspect

import (
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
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
	diff := mask{policy: "MARKER6"}.diff(before, after)
	require.NotContains(t, diff, "MARKER", "a Secret's data is masked even where the policy spells it out")
	for _, line := range []string{"-  changed: '*** (before)'", "+  changed: '*** (after)'", "-  dropped: '***'", "   same: '***'"} {
		require.Contains(t, diff, "\n"+line+"\n")
	}
	require.Empty(t, mask{}.diff(before, before))
}

func TestOtherKindsAreMaskedOnlyWhereASecretWasAtHand(t *testing.T) {
	created := object(t, "ConfigMap", "written", "list: [MARKER], pin: 4711")
	require.Contains(t, mask{}.diff(nil, created), "MARKER")
	diff := mask{tainted: true, policy: `"written"`}.diff(nil, created)
	require.Contains(t, diff, "note: written")
	require.NotRegexp(t, "MARKER|4711", diff)
}
