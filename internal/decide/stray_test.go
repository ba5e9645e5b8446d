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
		"nothing is known":            {Stray{Inspection: Inspection{Marks: computed}}, nil, Investigate, Unbraked},
		"its trigger is not taken up": {Stray{Inspection: Inspection{Marks: computed}, Trigger: NotTakenUp}, &dropped, TakeUpTrigger, Unbraked},
		"its trigger is not served":   {Stray{Inspection: Inspection{Marks: computed}, Trigger: Wanting, Substitutes: Unwritten}, &dropped, Postpone, Unbraked},
		"that, but it has an heir":    {Stray{Inspection: Inspection{Marks: computed}, Trigger: Wanting, Substitutes: Unwritten, Heir: "heir"}, &dropped, HandOver, Unbraked},
		"it is wanted after all":      {Stray{Inspection: Inspection{Marks: computed}}, &Evidence{Standing: Wanting, Wanted: true}, Doubt, Unbraked},
		"its trigger matches again":   {Stray{Inspection: Inspection{Marks: computed}, Trigger: Unmatched}, &dropped, Doubt, Unbraked},
		"its trigger is exempt":       {Stray{Inspection: Inspection{Marks: computed}}, &Evidence{Standing: Exempt}, Keep, Unbraked},
		"its trigger is going":        {Stray{Inspection: Inspection{Marks: computed}}, &Evidence{Standing: Ending}, Keep, Unbraked},
		"its trigger reads it":        {Stray{Inspection: Inspection{Marks: computed}}, &Evidence{Standing: Unmatched, Read: true}, Keep, Unbraked},
		"another random key":          {Stray{Inspection: Inspection{Marks: computed}}, &Evidence{Standing: Wanting, OtherRandom: true}, Keep, Unbraked},
		"its trigger lacks a source":  {Stray{Inspection: Inspection{Marks: computed}}, &Evidence{Standing: Wanting, Incomplete: true}, Postpone, Unbraked},

		"shared, and another fails":        {Stray{Inspection: Inspection{Marks: shared}, Others: Others{Failing: true}}, &gone, Postpone, Unbraked},
		"shared, and another waits":        {Stray{Inspection: Inspection{Marks: shared}, Others: Others{Waiting: true}}, &gone, Postpone, Unbraked},
		"not shared, though another fails": {Stray{Inspection: Inspection{Marks: computed}, Others: Others{Failing: true}}, &gone, Delete, Unbraked},

		"its trigger was deleted":            {Stray{Inspection: Inspection{Marks: computed}}, &gone, Delete, Unbraked},
		"under a DELETE rule":                {Stray{Inspection: Inspection{Marks: computed}}, &Evidence{Trigger: Gone, Outlived: true}, Release, Unbraked},
		"a stateful kind":                    {Stray{Inspection: Inspection{Marks: computed}, Key: volume}, &gone, Release, Unbraked},
		"its trigger was made anew":          {Stray{Inspection: Inspection{Marks: computed}}, &Evidence{Trigger: Remade, Standing: Wanting}, Delete, Unbraked},
		"its trigger went with its CRD":      {Stray{Inspection: Inspection{Marks: computed}}, &Evidence{Trigger: Gone, KindInDoubt: true}, Delete, Counted},
		"its trigger on the hub was deleted": {Stray{Inspection: Inspection{Marks: ofHubTrigger}}, &gone, Delete, Counted},
		"that went with its CRD":             {Stray{Inspection: Inspection{Marks: ofHubTrigger}}, &Evidence{Trigger: Gone, KindInDoubt: true}, Delete, SourceGone},
		"its trigger no longer produces it":  {Stray{Inspection: Inspection{Marks: computed}}, &dropped, Delete, Counted},
		"its trigger no longer matches":      {Stray{Inspection: Inspection{Marks: computed}}, &Evidence{Standing: Unmatched}, Delete, Counted},
		"it was found at the start":          {Stray{Inspection: Inspection{Marks: computed}, Inherited: true}, &dropped, Delete, Inherited},
		"its source in the member went":      {Stray{Inspection: Inspection{Marks: clone}}, &Evidence{Standing: Wanting, Source: Gone}, Delete, Counted},

		"its source on the hub went":          {Stray{Inspection: Inspection{Marks: hubClone}}, &Evidence{Standing: Wanting, Source: Gone}, Delete, SourceGone},
		"its source on the hub is hidden":     {Stray{Inspection: Inspection{Marks: hubClone}}, &Evidence{Standing: Wanting, Source: Unreadable}, Delete, SourceGone},
		"its source left a hub list":          {Stray{Inspection: Inspection{Marks: hubClone}}, &Evidence{Standing: Wanting, Source: Unlisted, HubList: true}, Delete, SourceGone},
		"that, and its trigger was made anew": {Stray{Inspection: Inspection{Marks: computed}}, &Evidence{Trigger: Remade, Standing: Wanting, HubMiss: true}, Delete, SourceInDoubt},
		"its source is still listed":          {Stray{Inspection: Inspection{Marks: hubClone}}, &Evidence{Standing: Wanting, HubList: true}, Delete, Counted},
		"computed from what the hub lost":     {Stray{Inspection: Inspection{Marks: computed}}, &Evidence{Standing: Unmatched, HubMiss: true}, Delete, SourceInDoubt},
		"a clone whose condition misses that": {Stray{Inspection: Inspection{Marks: clone}}, &Evidence{Standing: Unmatched, HubMiss: true}, Delete, SourceInDoubt},
		"computed from a hub list":            {Stray{Inspection: Inspection{Marks: computed}}, &Evidence{Standing: Wanting, HubList: true}, Delete, SourceInDoubt},

		"another policy wants it":               {Stray{Inspection: Inspection{Marks: computed}, Heir: "other"}, &dropped, HandOver, Unbraked},
		"another wants it, but it's exempt":     {Stray{Inspection: Inspection{Marks: computed}, Heir: "other"}, &Evidence{Standing: Exempt}, Keep, Unbraked},
		"another patch keeps its fields":        {Stray{Inspection: Inspection{Marks: computed, Keeper: "other"}}, &dropped, Release, Unbraked},
		"another policy is busy":                {Stray{Inspection: Inspection{Marks: computed}, Peers: PeerIsBusy}, &gone, AwaitPeers, Unbraked},
		"another wants it, and a third is busy": {Stray{Inspection: Inspection{Marks: computed}, Heir: "other", Peers: PeerIsBusy}, &dropped, AwaitPeers, Unbraked},
		"its successor fails":                   {Stray{Inspection: Inspection{Marks: computed}, Peers: SuccessorIsBlind}, &gone, AwaitSuccessor, Unbraked},
		"it is only counted for leaving":        {Stray{Inspection: Inspection{Marks: computed}, Need: IfLeaving}, nil, Keep, Unbraked},
		"to be replaced, whoever wants it":      {Stray{Inspection: Inspection{Marks: computed}, Need: Replacement, Heir: "other"}, &wanted, Delete, Counted},

		"to be replaced":                 {Stray{Inspection: Inspection{Marks: computed}, Need: Replacement}, &Evidence{Standing: Wanting, Wanted: true}, Delete, Counted},
		"to be replaced, but not wanted": {Stray{Inspection: Inspection{Marks: computed}, Need: Replacement}, &dropped, Doubt, Unbraked},

		"its successor finds no room":     {Stray{Inspection: Inspection{Marks: computed}, Substitutes: CrowdedOut}, &dropped, Delete, MakesRoom},
		"it owns claims":                  {Stray{Inspection: Inspection{Marks: computed, State: "claims"}}, &gone, Release, Unbraked},
		"to be replaced, and owns claims": {Stray{Inspection: Inspection{Marks: computed, State: "claims"}, Need: Replacement}, &wanted, Doubt, Unbraked},
		"another hub wrote it":            {Stray{Inspection: Inspection{Marks: computed, Foreign: true}}, &gone, Report, Unbraked},
		"a copy of a Helm release":        {Stray{Inspection: Inspection{Marks: clone}, Key: release}, &dropped, Release, Unbraked},
		"that, and its trigger has gone":  {Stray{Inspection: Inspection{Marks: clone}, Key: release}, &gone, Delete, Unbraked},
		"a hub list is empty":             {Stray{Inspection: Inspection{Marks: computed}, Need: Emptying}, &emptied, Overwrite, SourceGone},
		"to be replaced, but exempt":      {Stray{Inspection: Inspection{Marks: computed}, Need: Replacement}, &Evidence{Standing: Exempt, Wanted: true}, Keep, Unbraked},
		"it is no longer empty":           {Stray{Inspection: Inspection{Marks: computed}, Need: Emptying}, &wanted, Doubt, Unbraked},
	} {
		c.stray.Evidence = c.evidence
		decision := ForStray(synchronized, "", c.stray)
		assert.Equal(t, c.action, decision.Action, name)
		assert.Equal(t, c.braking, decision.Braking, name)
		assert.Equal(t, decision.Writes() || c.action == Report, decision.Why != "", name)
		assert.Equal(t, Keep, ForStray(oneShot, "", c.stray).Action, name)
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
		"deleted":                    {hubDefaults.Fill(synchronized), v1.RemovalPolicyDeleted, Stray{Inspection: Inspection{Marks: computed}}, Delete, Counted},
		"deleted, with no brake":     {synchronized, v1.RemovalPolicyDeleted, Stray{Inspection: Inspection{Marks: computed}}, Delete, Unbraked},
		"deselected":                 {synchronized, v1.RemovalDeselected, Stray{Inspection: Inspection{Marks: computed}}, Delete, Counted},
		"a clone that another wants": {synchronized, v1.RemovalPolicyDeleted, Stray{Inspection: Inspection{Marks: clone}, Heir: "other"}, HandOver, Unbraked},
		"orphaned, though wanted":    {synchronized, v1.RemovalOrphan, Stray{Inspection: Inspection{Marks: computed}, Heir: "other"}, Release, Unbraked},
		"under an exception":         {synchronized, v1.RemovalDeselected, Stray{Inspection: Inspection{Marks: computed, Evidence: &Evidence{Excepted: true}}}, Release, Unbraked},
		"told to orphan":             {synchronized, v1.RemovalOrphan, Stray{Inspection: Inspection{Marks: computed}}, Release, Unbraked},
		"orphaning":                  {orphaning, v1.RemovalDrained, Stray{Inspection: Inspection{Marks: computed}}, Release, Unbraked},
		"no longer synchronized":     {oneShot, v1.RemovalPolicyDeleted, Stray{Inspection: Inspection{Marks: computed}}, Release, Unbraked},
		"a clone":                    {synchronized, v1.RemovalPolicyDeleted, Stray{Inspection: Inspection{Marks: clone}}, Release, Unbraked},
		"a clone, drained":           {synchronized, v1.RemovalDrained, Stray{Inspection: Inspection{Marks: clone}}, Delete, Unbraked},
		"a clone, prune.clones":      {thorough, v1.RemovalPolicyDeleted, Stray{Inspection: Inspection{Marks: clone}}, Delete, Unbraked},
		"stateful, drained":          {synchronized, v1.RemovalDrained, Stray{Inspection: Inspection{Marks: computed}, Key: volume}, Release, Unbraked},
		"it owns claims":             {synchronized, v1.RemovalPolicyDeleted, Stray{Inspection: Inspection{Marks: computed, State: "claims"}}, Release, Unbraked},
		"another hub wrote it":       {orphaning, v1.RemovalPolicyDeleted, Stray{Inspection: Inspection{Marks: computed, Foreign: true}}, Report, Unbraked},
		"stateful, prune.stateful":   {thorough, v1.RemovalPolicyDeleted, Stray{Inspection: Inspection{Marks: computed}, Key: volume}, Delete, Unbraked},
	} {
		decision := ForStray(c.spec, c.removal, c.stray)
		assert.Equal(t, c.action, decision.Action, name)
		assert.Equal(t, c.braking, decision.Braking, name)
	}
}
