package policy

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/rollout"
)

var (
	created = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	on      = v1.Toggle{Enabled: new(true)}
)

func ready(reason string) []metav1.Condition {
	condition := metav1.Condition{Type: v1.ConditionReady, Status: metav1.ConditionFalse, Reason: reason, Message: "why"}
	if reason == v1.ReasonEnforced || reason == v1.ReasonConnected {
		condition.Status, condition.LastTransitionTime = metav1.ConditionTrue, metav1.NewTime(created)
	}
	return []metav1.Condition{condition}
}

// converged is a synchronized policy that members a and b enforce at revision r1. Each has a label with its name.
func converged(changes ...func(*situation)) situation {
	s := situation{
		policy: &v1.GeneratingPolicy{
			ObjectMeta: metav1.ObjectMeta{Name: "p", UID: "uid", Generation: 5, CreationTimestamp: metav1.NewTime(created)},
			Spec:       v1.PolicySpec{Evaluation: v1.Evaluation{Synchronize: on}},
		},
		inForce: inForce{Revision: "r1", Stable: "r1"}, strategy: &rollout.Strategy{}, now: created.Add(time.Hour),
		awaitedPeers: func() ([]awaitedPeer, error) { return nil, nil },
	}
	for _, name := range []string{"a", "b"} {
		s.members = append(s.members, v1.MemberCluster{
			ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(name), Labels: map[string]string{"name": name}},
			Status:     v1.MemberClusterStatus{Conditions: ready(v1.ReasonConnected)},
		})
		s.assignments = append(s.assignments, v1.PolicyAssignment{
			Spec:   v1.PolicyAssignmentSpec{PolicyUID: "uid", Member: name, MemberUID: types.UID(name), Revision: "r1", Prune: &v1.Prune{}},
			Status: v1.PolicyAssignmentStatus{Conditions: ready(v1.ReasonEnforced), Kinds: []metav1.GroupVersionResource{{Resource: "secrets"}}},
		})
	}
	for _, change := range changes {
		change(&s)
	}
	return s
}

type changes = []func(*situation)

func edited(s *situation)       { s.inForce.Revision = "r2" }
func unusable(s *situation)     { s.strategy = nil }
func deleted(s *situation)      { s.policy.DeletionTimestamp = &metav1.Time{} }
func paused(s *situation)       { s.policy.Spec.Suspend = true }
func orphaning(s *situation)    { s.policy.Spec.Evaluation.OrphanDownstreamOnPolicyDelete = on }
func onlyA(s *situation)        { s.inForce.Selector = "name=a" }
func bJoins(s *situation)       { s.assignments = s.assignments[:1] }
func bAway(s *situation)        { s.members[1].Status.Conditions = ready(v1.ReasonUnreachable) }
func bUnwritten(s *situation)   { s.assignments[1].Status.Kinds = nil }
func aUpdated(s *situation)     { s.assignments[0].Spec.Revision = "r2" }
func aFails(s *situation)       { s.assignments[0].Status.Conditions = ready(v1.ReasonConflict) }
func neverStored(s *situation)  { s.inForce = inForce{} }
func bIsDuplicate(s *situation) { s.members[1].Status.Conditions = ready(v1.ReasonDuplicate) }

func bIsNew(s *situation)    { s.members[1].UID = "new" }
func noMembers(s *situation) { s.members, s.assignments = nil, nil }

func bHasLeft(s *situation) {
	s.assignments[1].Spec.Removal, s.assignments[1].Status.Conditions = v1.RemovalDeselected, ready(v1.ReasonRemoved)
}

func aGoesFirst(s *situation) {
	s.policy.Spec.Rollout = &v1.Rollout{Waves: []v1.Wave{
		{Name: "canary", ClusterSelector: &v1.ClusterSelector{MatchLabels: map[string]v1.LabelValue{"name": "a"}}},
	}}
	strategy, _ := rollout.Parse(s.policy.Spec.Rollout)
	s.strategy = &strategy
}

func TestPlan(t *testing.T) {
	for name, c := range map[string]struct {
		changes changes
		want    string
	}{
		"converged":                                      {nil, "[a:r1 b:r1] stable r1"},
		"an edit goes to all":                            {changes{edited}, "[a:r2 b:r2] stable r2"},
		"the first wave goes first":                      {changes{edited, aGoesFirst}, "[a:r2 b:r1] stable r1"},
		"the next follows once it is Ready":              {changes{edited, aGoesFirst, aUpdated}, "[a:r2 b:r2] stable r1"},
		"a failure halts it":                             {changes{edited, aGoesFirst, aUpdated, aFails}, "[a:r2 b:r1] stable r1"},
		"a joiner of a later wave gets the stable one":   {changes{edited, aGoesFirst, bJoins}, "[a:r2 b:r1] stable r1"},
		"an unusable spec leaves a rollout as it is":     {changes{edited, aGoesFirst, aUpdated, unusable}, "[a:r2 b:r1] stable r1"},
		"a joiner gets the last good revision":           {changes{unusable, bJoins}, "[a:r1 b:r1] stable r1"},
		"nothing moves without a good revision":          {changes{unusable, neverStored, bJoins}, "[a:r1] stable "},
		"suspension needs no usable spec":                {changes{unusable, paused}, "[a:r1:suspended b:r1:suspended] stable r1"},
		"deselection":                                    {changes{onlyA}, "[a:r1 b:r1:Deselected] stable r1"},
		"a finished removal ends":                        {changes{onlyA, bHasLeft}, "[a:r1 b:delete] stable r1"},
		"deletion finishes no rollout":                   {changes{edited, aGoesFirst, aUpdated, deleted}, "[a:r2:PolicyDeleted b:r1:PolicyDeleted] stable r1"},
		"without waves an edit reaches a deleted policy": {changes{edited, deleted}, "[a:r2:PolicyDeleted b:r2:PolicyDeleted] stable r2"},
		"but not a member that it drops":                 {changes{edited, onlyA}, "[a:r2 b:r1:Deselected] stable r2"},
		"no rollout finishes without a member":           {changes{edited, aGoesFirst, noMembers}, "[] stable r1"},
		"a member that is registered anew is not left":   {changes{onlyA, bIsNew}, "[a:r1 b:delete] stable r1"},
		"and starts afresh if it is selected":            {changes{bIsNew}, "[a:r1 b:r1 b:delete] stable r1"},
		"deletion waits for an absent member":            {changes{deleted, bAway}, "[a:r1:PolicyDeleted b:r1:PolicyDeleted] stable r1"},
		"unless nothing was written there":               {changes{deleted, bAway, bUnwritten}, "[a:r1:PolicyDeleted b:delete] stable r1"},
		"or the policy orphans":                          {changes{deleted, bAway, orphaning}, "[a:r1:Orphan b:delete] stable r1"},
		"a duplicate has no assignment":                  {changes{bIsDuplicate}, "[a:r1 b:delete] stable r1"},
		"a namesake's assignment is replaced": {
			changes{func(s *situation) { s.assignments[1].Spec.PolicyUID = "other" }}, "[a:r1 b:r1 b:delete] stable r1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := makePlan(converged(c.changes...))
			var got []string
			for _, s := range p.slots {
				text := s.member.Name + ":" + s.wanted.Revision
				if s.toldToLeave() {
					text += ":" + string(s.wanted.Removal)
				}
				if s.wanted.Suspend {
					text += ":suspended"
				}
				got = append(got, text)
			}
			for _, a := range p.obsolete {
				got = append(got, a.Spec.Member+":delete")
			}
			require.Equal(t, c.want, fmt.Sprint(got, " stable ", p.inForce.Stable))
		})
	}
}

func TestNoEditBringsBackAPolicyThatIsLeaving(t *testing.T) {
	for name, c := range map[string]struct {
		told        v1.Removal
		downstreams int32
		want        v1.Removal
	}{
		"one that releases its objects goes on with that": {v1.RemovalOrphan, 3, v1.RemovalOrphan},
		"one that has left needs no permit":               {v1.RemovalDeselected, 0, v1.RemovalOrphan},
		"but a new brake stops one that is deleting":      {v1.RemovalDeselected, 3, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := converged(onlyA)
			b := &s.assignments[1]
			b.Spec.Removal, b.Spec.Prune, b.Status.Downstreams = c.told, &v1.Prune{Limit: new(int32(0))}, c.downstreams
			wanted := makePlan(s).slots[1].wanted
			require.Equal(t, c.want, decide.Leaving(&wanted))
			require.Equal(t, v1.RemovalDeselected, wanted.Removal, "Orphan would have a later deletion orphan in every member")
		})
	}
}

func TestSummary(t *testing.T) {
	refused := &writeError{"store it", errors.New("no")}
	for name, c := range map[string]struct {
		changes         changes
		obstacles       obstacles
		reason, mention string
		ready           int32
	}{
		"converged":       {nil, obstacles{}, v1.ReasonEnforced, "2 of 2", 2},
		"edited":          {changes{edited}, obstacles{}, v1.ReasonProgressing, "waiting for a, b", 0},
		"in a wave":       {changes{edited, aGoesFirst}, obstacles{}, v1.ReasonProgressing, "in wave canary", 0},
		"halted":          {changes{edited, aGoesFirst, aUpdated, aFails}, obstacles{}, v1.ReasonRolloutHalted, "member a: why", 0},
		"member away":     {changes{bAway}, obstacles{}, v1.ReasonMemberNotReady, "member b: Unreachable", 1},
		"two fail":        {changes{aFails, bAway}, obstacles{}, v1.ReasonConflict, "also failing: b", 0},
		"invalid":         {changes{unusable, aFails}, obstacles{invalid: errors.New("typo")}, v1.ReasonInvalid, "typo", 1},
		"write refused":   {changes{unusable}, obstacles{failed: []*writeError{refused}}, v1.ReasonRequestFailed, "cannot store it: no", 2},
		"write under way": {changes{unusable}, obstacles{underWay: true}, v1.ReasonProgressing, "API server", 2},
		"being deleted":   {changes{deleted, bAway}, obstacles{invalid: errors.New("typo")}, v1.ReasonMemberNotReady, "being deleted", 0},
		"report on another cluster": {
			changes{func(s *situation) { s.members[1].Status.ClusterID = "new" }}, obstacles{}, v1.ReasonProgressing, "waiting for b", 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := converged(c.changes...)
			summary := summarize(s.policy, makePlan(s), c.obstacles)
			condition := meta.FindStatusCondition(summary.Conditions, v1.ConditionReady)
			require.Equal(t, c.reason, condition.Reason)
			require.Equal(t, c.reason == v1.ReasonEnforced, condition.Status == metav1.ConditionTrue)
			require.Contains(t, condition.Message, c.mention)
			require.Equal(t, c.ready, summary.ReadyMembers)
		})
	}
}

func TestStatusOfAThousandFailingMembersIsSmallAndExact(t *testing.T) {
	s := converged(aFails, bAway)
	s.assignments[0].Status.Counts = v1.Counts{Triggers: 7, FailedTriggers: 5}
	for range 5 {
		problem := v1.Problem{Trigger: "namespaces shop", Reason: v1.ReasonConflict, Message: strings.Repeat("long ", 200)}
		s.assignments[0].Status.Problems = append(s.assignments[0].Status.Problems, problem)
	}
	for i := 2; i < 1000; i++ {
		member, assignment := s.members[i%2], s.assignments[i%2]
		member.Name = fmt.Sprintf("%s-%d", strings.Repeat("m", 50), i)
		assignment.Spec.Member = member.Name
		s.members, s.assignments = append(s.members, member), append(s.assignments, assignment)
	}
	slices.SortFunc(s.members, func(a, b v1.MemberCluster) int { return cmp.Compare(a.Name, b.Name) })
	summary := summarize(s.policy, makePlan(s), obstacles{})
	require.Equal(t, []int32{1000, 0, 1000}, []int32{summary.Members, summary.ReadyMembers, summary.FailedMembers})
	require.Equal(t, v1.Counts{Triggers: 3500, FailedTriggers: 2500}, summary.Counts)
	text, err := json.Marshal(summary)
	require.NoError(t, err)
	require.Less(t, len(text), 16<<10)
}

func TestEveryMemberGetsTheLatestPruneRules(t *testing.T) {
	for name, c := range map[string]changes{"it waits in a wave": {edited, aGoesFirst}, "it is leaving": {edited, onlyA}, "the spec is invalid": {unusable}} {
		s := converged(c...)
		s.prune.Approval = v1.ApprovalAlways
		b := makePlan(s).slots[1]
		require.Equal(t, "r1", b.wanted.Revision, name)
		require.Equal(t, v1.ApprovalAlways, b.wanted.Prune.Approval, name)
		require.False(t, b.upToDate(), name)
	}
}

func TestWhatAnAssignmentHasSpentOutlastsIt(t *testing.T) {
	s := converged(onlyA, bHasLeft)
	s.assignments[1].UID = "b"
	s.assignments[1].Spec.Budget.Permits = []v1.Permit{{Type: v1.PermitGrant, Count: 20, Leaving: true}}
	p := makePlan(s)
	require.Empty(t, p.obsolete, "until status has it")
	s.policy.Status.Pruned = p.pruned
	require.Len(t, makePlan(s).obsolete, 1)

	s.assignments = s.assignments[:1]
	require.EqualValues(t, 20, makePlan(s).pruned.Count)
	s.now = s.now.Add(11 * time.Minute)
	require.Nil(t, makePlan(s).pruned)
}

func TestRemoval(t *testing.T) {
	drained := func(s *situation) { s.members[0].Spec.Drain = true }
	oneShot := func(s *situation) { s.policy.Spec.Evaluation.Synchronize = v1.Toggle{} }
	for _, c := range []struct {
		changes changes
		want    v1.Removal
	}{
		{nil, v1.RemovalDeselected},
		{changes{deleted}, v1.RemovalPolicyDeleted},
		{changes{deleted, drained}, v1.RemovalDrained},
		{changes{drained, orphaning}, v1.RemovalOrphan},
		{changes{deleted, oneShot}, v1.RemovalOrphan},
	} {
		s := converged(c.changes...)
		require.Equal(t, c.want, Removal(s.policy, &s.members[0]))
	}
}

func TestStartIsTheLatestOfCreationSelectionAndRegistration(t *testing.T) {
	earlier, later := created.Add(-time.Hour), created.Add(time.Hour)
	for _, c := range []struct{ reselected, registered, want time.Time }{
		{time.Time{}, earlier, created},
		{time.Time{}, later, later},
		{later.Add(time.Millisecond), earlier, later},
	} {
		member := &v1.MemberCluster{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.NewTime(c.registered)}}
		require.WithinDuration(t, c.want, Start(converged().policy, member, c.reselected, nil).Time, 0)
	}
}

func TestStatusCountsOnlyWithoutARecordOfThisPolicy(t *testing.T) {
	policy := converged().policy
	policy.Status.Revision = "told"
	for stored, want := range map[string]string{
		`{"policyUID": "uid", "revision": "recorded"}`:      "recorded",
		`{"policyUID": "namesake", "revision": "recorded"}`: "told",
		`damaged`: "told",
		``:        "told",
	} {
		require.Equal(t, want, recordOf(policy, []byte(stored)).Revision, stored)
	}
}

func TestEditOfTheSelector(t *testing.T) {
	for name, c := range map[string]struct {
		waves        bool
		before       inForce
		selector     string
		former       *string
		isReselected bool
	}{
		"the first is no edit":           {true, inForce{}, "a", nil, false},
		"without waves it is not staged": {false, inForce{Revision: "r", Selector: "ab"}, "a", nil, true},
		"with waves it is":               {true, inForce{Revision: "r", Selector: "ab"}, "a", new("ab"), true},
		"a second keeps the stable one":  {true, inForce{Revision: "r", Selector: "ab", FormerSelector: new("c")}, "a", new("c"), true},
		"going back ends the rollout":    {true, inForce{Revision: "r", Selector: "ab", FormerSelector: new("c")}, "c", nil, true},
	} {
		s := converged()
		if c.waves {
			aGoesFirst(&s)
		}
		after := c.before.withSelector(s.policy, c.selector, s.now)
		require.Equal(t, c.selector, after.Selector, name)
		require.Equal(t, c.former, after.FormerSelector, name)
		require.Equal(t, c.isReselected, after.Reselected.Time.Equal(s.now), name)
	}
}

func TestProblemIsNewByItsTriggerAndReason(t *testing.T) {
	known := v1.Problem{Trigger: "a", Reason: v1.ReasonEvaluationFailed, Message: "in the first expression"}
	baseline := &v1.Baseline{Problems: []string{digestOf(known)}, Triggers: 1}
	for problem, isKnown := range map[v1.Problem]bool{
		{Trigger: "a", Reason: v1.ReasonEvaluationFailed, Message: "in the second"}: true,
		{Trigger: "b", Reason: v1.ReasonEvaluationFailed, Message: known.Message}:   false,
		{Trigger: "a", Reason: v1.ReasonConflict, Message: known.Message}:           false,
	} {
		require.Equal(t, isKnown, hasOnlyKnownProblems(&v1.PolicyAssignmentStatus{Problems: []v1.Problem{problem}}, baseline), problem)
	}
}
