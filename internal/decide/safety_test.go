package decide_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
)

func TestFleetBrake(t *testing.T) {
	for name, c := range map[string]struct {
		decide.FleetCount
		want decide.Signal
	}{
		"all have answered":          {decide.FleetCount{Waiting: 5}, decide.Go},
		"with too many":              {decide.FleetCount{Waiting: 6}, decide.Hold},
		"a latecomer adds to it":     {decide.FleetCount{Passed: 5, Waiting: 1}, decide.Hold},
		"or follows a hold":          {decide.FleetCount{Exceeded: true, Waiting: 1}, decide.Hold},
		"a silent one may yet":       {decide.FleetCount{Waiting: 5, Silent: 1, Waited: decide.Patience}, decide.Wait},
		"but not for long":           {decide.FleetCount{Waiting: 5, Silent: 1, Waited: 7 * time.Second}, decide.Go},
		"a busy one is waited for":   {decide.FleetCount{Waiting: 5, Busy: 1, Waited: 30 * time.Second}, decide.Wait},
		"until it is a latecomer":    {decide.FleetCount{Waiting: 5, Busy: 1, Waited: time.Minute}, decide.Go},
		"it does not put off a hold": {decide.FleetCount{Waiting: 6, Busy: 1, Waited: 7 * time.Second}, decide.Hold},
	} {
		assert.Equal(t, c.want, decide.FleetBrake(5, c.FleetCount), name)
	}
}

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

func TestDefaultsFillOnlyWhatAPolicyLeavesOut(t *testing.T) {
	defaults := decide.PruneDefaults{BrakePolicyDeletion: true, FleetLimit: 7}
	assert.Equal(t, v1.Prune{OnPolicyDelete: v1.PolicyDeleteBrake, FleetLimit: new(int32(7))}, defaults.Fill(&v1.PolicySpec{}).Prune)
	own := v1.Prune{OnPolicyDelete: v1.PolicyDeleteDelete, FleetLimit: new(int32(0))}
	assert.Equal(t, own, defaults.Fill(&v1.PolicySpec{Prune: own}).Prune)
}
