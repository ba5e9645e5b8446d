package decide

import (
	"testing"

	"github.com/stretchr/testify/assert"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

var hubDefaults = PruneDefaults{BrakePolicyDeletion: true, FleetLimit: 100}

func TestDefaultsFillOnlyWhatAPolicyLeavesOut(t *testing.T) {
	for name, c := range map[string]struct {
		defaults   PruneDefaults
		own        v1.Prune
		fleetLimit int
		onDelete   v1.PolicyDeleteAction
	}{
		"nothing is said":         {hubDefaults, v1.Prune{}, 100, v1.PolicyDeleteBrake},
		"a higher limit":          {hubDefaults, v1.Prune{Limit: new(int32(500))}, 500, v1.PolicyDeleteBrake},
		"no limit":                {hubDefaults, v1.Prune{Limit: new(int32(0))}, 0, v1.PolicyDeleteBrake},
		"a lower one of its own":  {hubDefaults, v1.Prune{FleetLimit: new(int32(3))}, 3, v1.PolicyDeleteBrake},
		"both turned off":         {hubDefaults, v1.Prune{FleetLimit: new(int32(0)), OnPolicyDelete: v1.PolicyDeleteDelete}, 0, v1.PolicyDeleteDelete},
		"the hub has turned them": {PruneDefaults{}, v1.Prune{}, 0, v1.PolicyDeleteDelete},
	} {
		filled := c.defaults.Fill(&v1.PolicySpec{Prune: c.own})
		assert.Equal(t, c.fleetLimit, FleetLimit(filled.Prune), name)
		assert.Equal(t, c.onDelete, filled.Prune.OnPolicyDelete, name)
		assert.Equal(t, filled, PruneDefaults{FleetLimit: 7}.Fill(filled), "no other hub's defaults change it: %s", name)
	}
}

func TestPolicyLeavesOnlyWithThePermitThatItNeeds(t *testing.T) {
	leaving := func(answer v1.PermitType) []v1.Permit { return []v1.Permit{{Type: answer, Leaving: true}} }
	for name, c := range map[string]struct {
		prune         v1.Prune
		removal, want v1.Removal
		permits       []v1.Permit
	}{
		"it stays":                   {v1.Prune{}, "", "", leaving(v1.PermitKeep)},
		"deleted":                    {v1.Prune{}, v1.RemovalPolicyDeleted, "", nil},
		"deselected":                 {v1.Prune{}, v1.RemovalDeselected, "", nil},
		"other deletions are let go": {v1.Prune{}, v1.RemovalDeselected, "", []v1.Permit{{Type: v1.PermitApprove}}},
		"granted":                    {v1.Prune{}, v1.RemovalDeselected, v1.RemovalDeselected, leaving(v1.PermitGrant)},
		"approved":                   {v1.Prune{}, v1.RemovalPolicyDeleted, v1.RemovalPolicyDeleted, leaving(v1.PermitApprove)},
		"kept":                       {v1.Prune{}, v1.RemovalPolicyDeleted, v1.RemovalOrphan, leaving(v1.PermitKeep)},
		"drained":                    {v1.Prune{}, v1.RemovalDrained, v1.RemovalDrained, nil},
		"onPolicyDelete is Delete":   {v1.Prune{OnPolicyDelete: v1.PolicyDeleteDelete}, v1.RemovalPolicyDeleted, v1.RemovalPolicyDeleted, nil},
		"the brake is off":           {v1.Prune{Limit: new(int32(0))}, v1.RemovalDeselected, v1.RemovalDeselected, nil},
	} {
		assert.Equal(t, c.want, RemovalInEffect(hubDefaults.Fill(&v1.PolicySpec{Prune: c.prune}), c.removal, c.permits), name)
	}
}
