package decide_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
)

func TestKinshipStaysWithinKindAndNamespace(t *testing.T) {
	spec := &v1.PolicySpec{Replaces: []string{"old"}, Adopt: v1.AdoptAlways, Evaluation: v1.Evaluation{Synchronize: v1.Toggle{Enabled: new(true)}}}
	in := func(namespace, name string) v1.PolicyReference {
		return v1.PolicyReference{Kind: map[bool]string{true: v1.KindNamespacedGeneratingPolicy, false: v1.KindGeneratingPolicy}[namespace != ""], Namespace: namespace, Name: name}
	}
	assert.Equal(t, decide.Successor, decide.KinshipOf(in("a", "new"), spec, in("a", "old")))
	assert.Equal(t, decide.Adopter, decide.KinshipOf(in("", "new"), spec, in("", "other")))
	assert.Equal(t, decide.Unrelated, decide.KinshipOf(in("a", "new"), spec, in("b", "old")))
	assert.Equal(t, decide.Unrelated, decide.KinshipOf(in("a", "new"), spec, in("", "old")))
	assert.Equal(t, decide.Unrelated, decide.KinshipOf(in("", "new"), spec, in("a", "old")))
}
