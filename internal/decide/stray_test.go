package decide

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
)

var (
	computed     = &downstream.Marks{}
	shared       = &downstream.Marks{Shared: true}
	clone        = &downstream.Marks{Source: &downstream.Reference{Name: "source"}}
	hubClone     = &downstream.Marks{Source: &downstream.Reference{Hub: true, Name: "source"}}
	ofHubTrigger = &downstream.Marks{Trigger: downstream.Reference{Hub: true}}
	volume       = downstream.Key{Resource: schema.GroupResource{Resource: "persistentvolumeclaims"}}
)

func TestDecisionWhileThePolicyRuns(t *testing.T) {
	dropped, gone := Evidence{Standing: Wanting}, Evidence{Trigger: Gone}
	wanted, emptied := Evidence{Standing: Wanting, Wanted: true}, Evidence{Standing: Wanting, Wanted: true, EmptyLists: []string{"roots"}}
	release := downstream.Key{Resource: schema.GroupResource{Resource: "secrets"}, Name: types.NamespacedName{Name: "sh.helm.release.v1.shop.v1"}}
	for name, c := range map[string]struct {
		stray    Stray
		evidence *Evidence
		action   Action
		braking  Braking
	}{
		"nothing is known":            {Stray{Marks: computed}, nil, Investigate, Unbraked},
		"its trigger is not taken up": {Stray{Marks: computed, Trigger: NotTakenUp}, &dropped, TakeUpTrigger, Unbraked},
		"its trigger is not served":   {Stray{Marks: computed, Trigger: Wanting, Successors: Unwritten}, &dropped, Postpone, Unbraked},
		"it is wanted after all":      {Stray{Marks: computed}, &Evidence{Standing: Wanting, Wanted: true}, Doubt, Unbraked},
		"its trigger matches again":   {Stray{Marks: computed, Trigger: Unmatched}, &dropped, Doubt, Unbraked},
		"its trigger is exempt":       {Stray{Marks: computed}, &Evidence{Standing: Exempt}, Keep, Unbraked},
		"its trigger is going":        {Stray{Marks: computed}, &Evidence{Standing: Ending}, Keep, Unbraked},
		"its trigger reads it":        {Stray{Marks: computed}, &Evidence{Standing: Unmatched, Read: true}, Keep, Unbraked},
		"another random key":          {Stray{Marks: computed}, &Evidence{Standing: Wanting, OtherRandom: true}, Keep, Unbraked},
		"its trigger lacks a source":  {Stray{Marks: computed}, &Evidence{Standing: Wanting, Incomplete: true}, Postpone, Unbraked},

		"shared, and another fails":        {Stray{Marks: shared, Others: Others{Failing: true}}, &gone, Postpone, Unbraked},
		"shared, and another waits":        {Stray{Marks: shared, Others: Others{Waiting: true}}, &gone, Postpone, Unbraked},
		"not shared, though another fails": {Stray{Marks: computed, Others: Others{Failing: true}}, &gone, Delete, Unbraked},

		"its trigger was deleted":            {Stray{Marks: computed}, &gone, Delete, Unbraked},
		"under a DELETE rule":                {Stray{Marks: computed}, &Evidence{Trigger: Gone, Outlived: true}, Release, Unbraked},
		"a stateful kind":                    {Stray{Key: volume, Marks: computed}, &gone, Release, Unbraked},
		"its trigger was made anew":          {Stray{Marks: computed}, &Evidence{Trigger: Remade, Standing: Wanting}, Delete, Unbraked},
		"its trigger went with its CRD":      {Stray{Marks: computed}, &Evidence{Trigger: Gone, KindInDoubt: true}, Delete, Counted},
		"its trigger on the hub was deleted": {Stray{Marks: ofHubTrigger}, &gone, Delete, Counted},
		"that went with its CRD":             {Stray{Marks: ofHubTrigger}, &Evidence{Trigger: Gone, KindInDoubt: true}, Delete, SourceGone},
		"its trigger no longer produces it":  {Stray{Marks: computed}, &dropped, Delete, Counted},
		"its trigger no longer matches":      {Stray{Marks: computed}, &Evidence{Standing: Unmatched}, Delete, Counted},
		"it was found at the start":          {Stray{Marks: computed, Inherited: true}, &dropped, Delete, Inherited},
		"its source in the member went":      {Stray{Marks: clone}, &Evidence{Standing: Wanting, Source: Gone}, Delete, Counted},

		"its source on the hub went":          {Stray{Marks: hubClone}, &Evidence{Standing: Wanting, Source: Gone}, Delete, SourceGone},
		"its source on the hub is hidden":     {Stray{Marks: hubClone}, &Evidence{Standing: Wanting, Source: Unreadable}, Delete, SourceGone},
		"its source left a hub list":          {Stray{Marks: hubClone}, &Evidence{Standing: Wanting, Source: Unlisted, HubList: true}, Delete, SourceGone},
		"its source is still listed":          {Stray{Marks: hubClone}, &Evidence{Standing: Wanting, HubList: true}, Delete, Counted},
		"computed from what the hub lost":     {Stray{Marks: computed}, &Evidence{Standing: Unmatched, HubMiss: true}, Delete, SourceInDoubt},
		"a clone whose condition misses that": {Stray{Marks: clone}, &Evidence{Standing: Unmatched, HubMiss: true}, Delete, SourceInDoubt},
		"computed from a hub list":            {Stray{Marks: computed}, &Evidence{Standing: Wanting, HubList: true}, Delete, SourceInDoubt},

		"to be replaced":                 {Stray{Marks: computed, Need: Replacement}, &Evidence{Standing: Wanting, Wanted: true}, Delete, Counted},
		"to be replaced, but not wanted": {Stray{Marks: computed, Need: Replacement}, &dropped, Doubt, Unbraked},

		"its successor finds no room":     {Stray{Marks: computed, Successors: CrowdedOut}, &dropped, Delete, MakesRoom},
		"it owns claims":                  {Stray{Marks: computed, State: "claims"}, &gone, Release, Unbraked},
		"to be replaced, and owns claims": {Stray{Marks: computed, Need: Replacement, State: "claims"}, &wanted, Doubt, Unbraked},
		"another hub wrote it":            {Stray{Marks: computed, Foreign: true}, &gone, Report, Unbraked},
		"a copy of a Helm release":        {Stray{Key: release, Marks: clone}, &dropped, Release, Unbraked},
		"that, and its trigger has gone":  {Stray{Key: release, Marks: clone}, &gone, Delete, Unbraked},
		"a hub list is empty":             {Stray{Marks: computed, Need: Blanking}, &emptied, Overwrite, SourceGone},
		"to be replaced, but exempt":      {Stray{Marks: computed, Need: Replacement}, &Evidence{Standing: Exempt, Wanted: true}, Keep, Unbraked},
		"it is no longer empty":           {Stray{Marks: computed, Need: Blanking}, &wanted, Doubt, Unbraked},
	} {
		decision := DecisionOn(synchronized, "", c.stray, c.evidence)
		assert.Equal(t, c.action, decision.Action, name)
		assert.Equal(t, c.braking, decision.Braking, name)
		assert.Equal(t, decision.Writes() || c.action == Report, decision.Why != "", name)
		assert.Equal(t, Keep, DecisionOn(oneShot, "", c.stray, c.evidence).Action, name)
	}
}

func TestDecisionWhenThePolicyLeaves(t *testing.T) {
	orphaning := &v1.PolicySpec{Evaluation: v1.Evaluation{Synchronize: on, OrphanDownstreamOnPolicyDelete: on}}
	thorough := &v1.PolicySpec{Evaluation: synchronized.Evaluation, Prune: v1.Prune{Clones: true, Stateful: true}}
	for name, c := range map[string]struct {
		spec    *v1.PolicySpec
		removal v1.Removal
		stray   Stray
		action  Action
		braking Braking
	}{
		"deleted":                  {hubDefaults.Fill(synchronized), v1.RemovalPolicyDeleted, Stray{Marks: computed}, Delete, Counted},
		"deleted, with no brake":   {synchronized, v1.RemovalPolicyDeleted, Stray{Marks: computed}, Delete, Unbraked},
		"deselected":               {synchronized, v1.RemovalDeselected, Stray{Marks: computed}, Delete, Counted},
		"told to orphan":           {synchronized, v1.RemovalOrphan, Stray{Marks: computed}, Release, Unbraked},
		"orphaning":                {orphaning, v1.RemovalDrained, Stray{Marks: computed}, Release, Unbraked},
		"no longer synchronized":   {oneShot, v1.RemovalPolicyDeleted, Stray{Marks: computed}, Release, Unbraked},
		"a clone":                  {synchronized, v1.RemovalPolicyDeleted, Stray{Marks: clone}, Release, Unbraked},
		"a clone, drained":         {synchronized, v1.RemovalDrained, Stray{Marks: clone}, Delete, Unbraked},
		"a clone, prune.clones":    {thorough, v1.RemovalPolicyDeleted, Stray{Marks: clone}, Delete, Unbraked},
		"stateful, drained":        {synchronized, v1.RemovalDrained, Stray{Key: volume, Marks: computed}, Release, Unbraked},
		"it owns claims":           {synchronized, v1.RemovalPolicyDeleted, Stray{Marks: computed, State: "claims"}, Release, Unbraked},
		"another hub wrote it":     {orphaning, v1.RemovalPolicyDeleted, Stray{Marks: computed, Foreign: true}, Report, Unbraked},
		"stateful, prune.stateful": {thorough, v1.RemovalPolicyDeleted, Stray{Key: volume, Marks: computed}, Delete, Unbraked},
	} {
		decision := DecisionOn(c.spec, c.removal, c.stray, nil)
		assert.Equal(t, c.action, decision.Action, name)
		assert.Equal(t, c.braking, decision.Braking, name)
	}
}
