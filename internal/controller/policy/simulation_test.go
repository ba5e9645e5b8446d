package policy

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
	"github.com/fleetgen/fleetgen/internal/decide/rollout"
)

// These runs put the controller's decisions between seeded users and members, with lost status writes. The
// model is two rules: the manual wave sees no part of a change before its promotion, and no more deletions are granted
// in any 10 minutes than the limit.

const simulatedLimit = 3

type simulation struct {
	*testing.T
	random *rand.Rand
	now    time.Time

	policy      *v1.GeneratingPolicy
	members     []v1.MemberCluster
	assignments []v1.PolicyAssignment
	revision    string
	inForce     inForce

	// doomed counts, by member, what the revision has it delete, and granted has the time of each that the controller let through.
	doomed  map[string]int32
	granted []time.Time
	// promoted is true if a person has let the present change into the manual wave. proven has what they ever let in.
	promoted bool
	proven   map[string]bool
	met      map[string]int
}

func newSimulation(t *testing.T, seed uint64, met map[string]int) *simulation {
	s := &simulation{
		T: t, random: rand.New(rand.NewPCG(seed, 0)), now: created, revision: "r0", inForce: inForce{Sources: "s0", StableSources: "s0"},
		doomed: map[string]int32{}, proven: map[string]bool{}, met: met,
		policy: &v1.GeneratingPolicy{ObjectMeta: metav1.ObjectMeta{Name: "p", UID: "uid", Generation: 1}},
	}
	in := func(wave v1.LabelValue) *v1.ClusterSelector {
		return &v1.ClusterSelector{MatchLabels: map[string]v1.LabelValue{"wave": wave}}
	}
	s.policy.Spec.Evaluation.Synchronize = on
	s.policy.Spec.Rollout = &v1.Rollout{
		Stage: []v1.Stage{v1.StageSources}, HaltOn: v1.HaltOnNewProblems,
		Waves: []v1.Wave{{Name: "canary", ClusterSelector: in("canary")}, {Name: "prod", ClusterSelector: in("prod"), Manual: true}},
	}
	for i, wave := range []string{"canary", "canary", "prod", "prod", "prod", "rest"} {
		s.members = append(s.members, v1.MemberCluster{
			ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint(wave, i), UID: "member", Labels: map[string]string{"wave": wave, "side": fmt.Sprint(i % 2)}},
			Status:     v1.MemberClusterStatus{Conditions: ready(v1.ReasonConnected)},
		})
	}
	slices.SortFunc(s.members, func(a, b v1.MemberCluster) int { return cmp.Compare(a.Name, b.Name) })
	return s
}

// pass is Controller.reconcile without its requests.
func (s *simulation) pass(storesStatus bool) {
	checked, err := Check(s.policy, nil, func() (*access.Revision, error) { return &access.Revision{Name: s.revision}, nil })
	require.NoError(s, err)
	now := situation{policy: s.policy, members: s.members, assignments: s.assignments, now: s.now, promotion: rollout.PromotionOf(s.policy), prune: v1.Prune{FleetLimit: new(int32(simulatedLimit))}}
	now.heirs = func() ([]heir, error) { return nil, nil }
	now.inForce = s.inForce
	now.takeSpec(checked, nil)
	p := makePlan(now)
	s.inForce = p.inForce

	var next []v1.PolicyAssignment
	for _, slot := range p.slots {
		a := v1.PolicyAssignment{ObjectMeta: metav1.ObjectMeta{UID: uuid.NewUUID()}}
		if slot.current != nil {
			a = *slot.current
		}
		if !slot.upToDate() {
			s.checkWave(slot)
			s.checkLimit(slot)
			a.Spec, a.Generation = slot.wanted, a.Generation+1
		}
		next = append(next, a)
	}
	for _, a := range s.assignments { // One that is neither placed nor obsolete is left as it is.
		isIt := func(other v1.PolicyAssignment) bool { return other.UID == a.UID }
		if !slices.ContainsFunc(next, isIt) && !slices.ContainsFunc(p.obsolete, func(other *v1.PolicyAssignment) bool { return isIt(*other) }) {
			next = append(next, a)
		}
	}
	if storesStatus {
		s.policy.Status = summarize(s.policy, p, obstacles{})
	}
	s.assignments = next
	if !now.underWay() || rollout.PromotionOf(s.policy).Change != now.change() {
		s.policy.Annotations = nil
	}
}

func (s *simulation) checkWave(slot *slot) {
	if slot.member.Labels["wave"] != "prod" {
		return
	}
	parts := []string{slot.wanted.Revision, slot.wanted.Sources, fmt.Sprint(slot.member.Name, " runs it: ", !slot.leaving())}
	for _, part := range parts {
		switch {
		case part == "" || slot.wanted.Revision == "":
		case s.promoted:
			s.proven[part] = true
		case part == s.inForce.Stable || part == s.inForce.StableSources: // all that it concerned have it
		default:
			require.True(s, s.proven[part], "%s got %q with no promotion", slot.member.Name, part)
		}
	}
}

func (s *simulation) checkLimit(slot *slot) {
	for _, permit := range slot.wanted.Budget.Permits {
		if permit.Type != v1.PermitGrant || slices.ContainsFunc(slot.current.Spec.Budget.Permits, func(p v1.Permit) bool { return p.ID == permit.ID }) {
			continue
		}
		s.granted = slices.DeleteFunc(s.granted, func(at time.Time) bool { return s.now.Sub(at) >= 10*time.Minute })
		s.granted = append(s.granted, slices.Repeat([]time.Time{s.now}, int(permit.Count))...)
		s.met["passed"]++
		require.LessOrEqual(s, len(s.granted), simulatedLimit, "deletions in 10 minutes")
	}
}

// report plays a member's loop.
func (s *simulation) report(a *v1.PolicyAssignment) {
	reason, name := v1.ReasonEnforced, a.Spec.Member
	if a.Spec.Revision == s.revision && a.Status.Revision != s.revision && a.Status.Revision != "" {
		s.doomed[name] = s.random.Int32N(3)
	}
	held := &v1.HeldDeletions{ID: fmt.Sprint(a.Spec.Revision, s.doomed[name]), Count: s.doomed[name], Counting: true}
	switch {
	case held.Count == 0 || a.Spec.Revision != s.revision:
		held = nil
	case budget.Answered(a.Spec.Budget, held):
		held, s.doomed[name] = nil, 0
	case a.Spec.Budget.Hold.InForce():
		held.Counting, reason = false, v1.ReasonDeletionsHeld
		s.met["held"]++
	default:
		reason = v1.ReasonProgressing
	}
	if a.Spec.Removal != "" && held == nil {
		reason = v1.ReasonRemoved
	}
	a.Status = v1.PolicyAssignmentStatus{
		ObservedGeneration: a.Generation, Revision: a.Spec.Revision, Sources: a.Spec.Sources, Held: held, Conditions: ready(reason),
		Kinds: []metav1.GroupVersionResource{{Resource: "secrets"}},
	}
	a.Status.Conditions[0].ObservedGeneration = a.Generation
	for _, permit := range a.Spec.Budget.Permits {
		a.Status.Remainders = append(a.Status.Remainders, v1.Remainder{ID: permit.ID})
	}
}

func (s *simulation) membersWork(oneIn int) {
	for i := range s.assignments {
		a := &s.assignments[i]
		at := slices.IndexFunc(s.members, func(m v1.MemberCluster) bool { return m.Name == a.Spec.Member })
		if a.Spec.Revision != "" && !(&slot{member: &s.members[at]}).away() && s.random.IntN(oneIn) == 0 {
			s.report(a)
		}
	}
}

// approveAndPromote does what the commands do.
func (s *simulation) approveAndPromote() {
	for i := range s.assignments {
		if a := &s.assignments[i]; budget.Awaiting(a) != nil {
			a.Spec.Budget, a.Generation = budget.WithPermit(a.Spec.Budget, v1.PermitApprove, a.Status.Held), a.Generation+1
		}
	}
	r := s.policy.Status.Rollout
	if r == nil || r.Gate == "" || s.policy.Status.ObservedGeneration != s.policy.Generation || s.policy.Status.Sources != s.inForce.Sources {
		return
	}
	promotion := rollout.PromotionOf(s.policy).For(r.Change)
	promotion.Change, promotion.Gates = r.Change, append(promotion.Gates, r.Gate)
	s.policy.Annotations = map[string]string{v1.AnnotationPromotion: promotion.String()}
	s.promoted = s.promoted || r.Gate == rollout.GateOf("prod")
	s.met[r.Gate]++
}

func (s *simulation) step(number int) {
	switch draw := s.random.IntN(60); {
	case draw == 0:
		s.revision, s.promoted = fmt.Sprint("r", number), false
		s.policy.Generation++
		clear(s.doomed)
	case draw == 1:
		s.inForce.Sources, s.promoted = fmt.Sprint("s", number), false
	case draw == 2:
		side := v1.LabelValue([]string{"0", "1", "typo"}[s.random.IntN(3)])
		s.policy.Spec.ClusterSelector = &v1.ClusterSelector{MatchLabels: map[string]v1.LabelValue{"side": side}}
		s.policy.Generation++
	case draw == 3:
		s.members[s.random.IntN(len(s.members))].Status.Conditions = ready(v1.ReasonUnreachable)
	case draw < 12:
		s.members[s.random.IntN(len(s.members))].Status.Conditions = ready(v1.ReasonConnected)
	case draw < 22:
		s.approveAndPromote()
	case draw == 22:
		s.now = s.now.Add(4 * time.Minute)
	}
	s.now = s.now.Add(time.Second)
	s.pass(s.random.IntN(8) > 0)
	s.membersWork(2)
}

func TestSeededChangesRespectWavesAndTheFleetLimit(t *testing.T) {
	met := map[string]int{}
	for seed := range uint64(200) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := newSimulation(t, seed, met)
			s.settle()
			for number := range 300 {
				s.step(number + 1)
			}
			s.settle()
		})
	}
	for _, what := range []string{"passed", "held", "wave/prod", "past/canary", "selector"} {
		require.NotZero(t, met[what], what)
	}
}

// settle requires that, with every member back and a person who agrees to everything, the change reaches just those selected.
func (s *simulation) settle() {
	for i := range s.members {
		s.members[i].Status.Conditions = ready(v1.ReasonConnected)
	}
	for range 60 {
		s.now = s.now.Add(time.Second)
		s.pass(true)
		s.approveAndPromote()
		s.membersWork(1)
	}
	selector, err := s.policy.Spec.ClusterSelector.Selector()
	require.NoError(s, err)
	var want, got []string
	for i := range s.members {
		if Selects(s.policy, selector, &s.members[i]) {
			want = append(want, fmt.Sprint(s.members[i].Name, s.revision, s.inForce.Sources))
		}
	}
	for _, a := range s.assignments {
		got = append(got, fmt.Sprint(a.Spec.Member, a.Spec.Revision, a.Spec.Sources, a.Spec.Removal))
	}
	require.ElementsMatch(s, want, got, s.policy.Status.Rollout)
	require.Nil(s, s.policy.Status.Rollout)
}
