package redact

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
)

// secret is a clone if it is given a source.
func secret(uid, source types.UID, value string) *unstructured.Unstructured {
	s := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "Secret", "type": "Opaque", "data": map[string]any{"key": value}}}
	s.SetName("a")
	s.SetUID(uid)
	if source != "" {
		marks, _ := json.Marshal(downstream.Marks{Object: downstream.Identity(s), Source: &downstream.Reference{UID: source}})
		s.SetAnnotations(map[string]string{v1.AnnotationOwner: string(marks)})
	}
	return s
}

func TestOnlyACloneCanBeComparedWithItsSource(t *testing.T) {
	r := New()
	stored := func(s *unstructured.Unstructured) *unstructured.Unstructured {
		require.True(t, r.Stored(s))
		return s
	}
	source, claimed := stored(secret("s", "", "dmFsdWU=")), secret("s", "s", "dmFsdWU=")
	r.Assumed(claimed)
	for name, c := range map[string]struct {
		other          *unstructured.Unstructured
		equal, differs bool
	}{
		"a clone":                            {stored(secret("c", "s", "dmFsdWU=")), true, false},
		"a stale clone":                      {stored(secret("c", "s", "b2xk")), false, true},
		"another Secret with the same value": {stored(secret("o", "", "dmFsdWU=")), false, false},
		"a guess":                            {secret("s", "", "dmFsdWU="), false, false},
		"a guess that claims to be a clone":  {claimed, false, false},
	} {
		assert.Equal(t, c.equal, dataOf(source)["key"] == dataOf(c.other)["key"], name)
		assert.Equal(t, c.differs, SurelyDiffers(source, c.other), name)
	}
}

func TestAnImmutableSecretRefusesOnlyWhatSurelyDiffers(t *testing.T) {
	stored, next := secret("s", "", "dmFsdWU="), secret("s", "", "Z3Vlc3M=")
	stored.Object["immutable"], next.Object["immutable"] = true, true
	New().Stored(stored)
	_, err := answer(stored, next)
	require.NoError(t, err)
	dataOf(next)["further"] = "YQ=="
	_, err = answer(stored, next)
	assert.True(t, apierrors.IsInvalid(err))
}

func TestApplyTakesAwayOnlyWhatItsManagerAloneHasSet(t *testing.T) {
	s := secret("s", "", "")
	s.Object["data"] = map[string]any{"ours": "", "shared": "", "theirs": ""}
	s.SetManagedFields([]metav1.ManagedFieldsEntry{
		{Manager: v1.ManagedBy, FieldsV1: metav1.NewFieldsV1(`{"f:data": {"f:ours": {}, "f:shared": {}}, "f:type": {}}`)},
		{Manager: "other", FieldsV1: metav1.NewFieldsV1(`{"f:data": {"f:shared": {}, "f:theirs": {}}}`)},
	})
	require.NoError(t, dropOwnFields(s, v1.ManagedBy))
	assert.Equal(t, map[string]any{"shared": "", "theirs": ""}, s.Object["data"])
	assert.Equal(t, "Opaque", s.Object["type"])
}
