package exception

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

func TestDroppedNameHoldsOnlyInTheNamespacesWhereItsPolicyIsLeaving(t *testing.T) {
	const kind = v1.KindNamespacedGeneratingPolicy
	policyIn := func(namespace, name string, replaces ...any) unstructured.Unstructured {
		p := unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"replaces": replaces}}}
		p.SetGroupVersionKind(v1.GroupVersion.WithKind(kind))
		p.SetNamespace(namespace)
		p.SetName(name)
		return p
	}
	policies := []unstructured.Unstructured{
		policyIn("deleted", "old"),
		policyIn("staying", "old"),
		policyIn("replaced", "old"), policyIn("replaced", "new", "old"),
		policyIn("replaced-by-another", "old"), policyIn("replaced-by-another", "other", "old"),
		policyIn("gone", "new", "old"),
	}
	policies[0].SetDeletionTimestamp(new(metav1.Now()))
	edited := time.Now()
	k := kept{
		Object:  &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"policyRefs": []any{map[string]any{"kind": kind, "name": "new"}}}}},
		Dropped: []droppedName{{Policy: v1.ExceptedPolicy{Kind: kind, Name: "old"}, Since: edited}},
	}
	for namespace, isLeaving := range map[string]bool{"deleted": true, "replaced": true, "staying": false, "replaced-by-another": false, "gone": false} {
		old := v1.PolicyReference{Group: v1.Group, Kind: kind, Namespace: namespace, Name: "old"}
		holdsAt := func(now time.Time) bool { return (&Exception{}).alsoFor(k.stillHeld(policies, now)).Names(old) }
		assert.True(t, holdsAt(edited), namespace)
		assert.Equal(t, isLeaving, holdsAt(edited.Add(renameGrace)), namespace)
	}
}
