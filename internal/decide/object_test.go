package decide

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

func policy(name string, created int64, changes ...func(*Policy)) *Policy {
	p := &Policy{Reference: v1.PolicyReference{Kind: v1.KindGeneratingPolicy, Name: name}, Created: created, Spec: synchronized.DeepCopy()}
	for _, change := range changes {
		change(p)
	}
	return p
}

func TestForObject(t *testing.T) {
	var (
		old          = policy("old", 1)
		other        = policy("other", 2)
		younger      = policy("younger", 3)
		successor    = policy("successor", 4, func(p *Policy) { p.Spec.Replaces = []string{"old"} })
		leaving      = policy("old", 1, func(p *Policy) { p.Leaving = v1.RemovalPolicyDeleted })
		asking       = policy("old", 1, func(p *Policy) { p.Asking = v1.RemovalPolicyDeleted })
		askingToo    = policy("other", 2, func(p *Policy) { p.Asking = v1.RemovalDeselected })
		once         = policy("once", 5, func(p *Policy) { p.Spec = oneShot })
		observer     = policy("observer", 0, func(p *Policy) { p.Spec.Mode = v1.ModeObserve })
		nextObserver = policy("next", 7, func(p *Policy) { p.Spec.Mode, p.Spec.Replaces = v1.ModeObserve, []string{"old"} })
		protector    = policy("protector", 6, func(p *Policy) { p.Spec.Mode = v1.ModeProtect })
		tenant       = policy("tenant", 1, func(p *Policy) {
			p.Reference.Kind, p.Reference.Namespace, p.Spec.Replaces = v1.KindNamespacedGeneratingPolicy, "shop", []string{"old"}
		})

		wants    = Wishes{wish("a", 1, Wanting, 7)}
		exempt   = Wishes{wish("a", 1, Exempt, 8)}
		excepted = Wishes{{Trigger: wants[0].Trigger, Content: 7, Passive: true}}
		dormant  = Wishes{wish("z", 0, NotTakenUp, 7)}

		leave, write = Verdict{}, Verdict{Step: Write, Wishes: wants}
		yield        = func(to *Policy) Verdict { return Verdict{Step: Yield, Wishes: wants, Owner: to} }
		giveUp       = func(patch uint64, heir *Policy) Verdict {
			return Verdict{Proposals: []Proposal{{patch, Unwanted, heir}}}
		}
		merge, compare, unprotect = Verdict{Step: Merge, Wishes: wants}, Verdict{Step: Compare, Wishes: wants}, Verdict{Unprotect: true}
	)
	for name, c := range map[string]struct {
		claims []Claim
		want   []Verdict
	}{
		"wanted":                       {[]Claim{{Policy: old, Wishes: wants}}, []Verdict{write}},
		"exempt":                       {[]Claim{{Policy: old, Wishes: exempt, Ownership: Owned}}, []Verdict{leave}},
		"named by an exception":        {[]Claim{{Policy: old, Wishes: excepted, Ownership: Owned}}, []Verdict{leave}},
		"an older trigger may want it": {[]Claim{{Policy: old, Wishes: wants, Ownership: Owned, Early: true}}, []Verdict{{Step: Wait, Wishes: wants}}},
		"wanted once":                  {[]Claim{{Policy: once, Wishes: wants}}, []Verdict{leave}},
		"no longer wanted":             {[]Claim{{Policy: old, Ownership: Owned}}, []Verdict{giveUp(0, nil)}},
		"its policy leaves":            {[]Claim{{Policy: leaving, Wishes: wants, Ownership: Owned}}, []Verdict{giveUp(0, nil)}},
		"its policy asks to leave": {
			[]Claim{{Policy: asking, Wishes: wants, Ownership: Owned}}, []Verdict{{Step: Write, Wishes: wants, Proposals: []Proposal{{Need: IfLeaving}}}},
		},
		"that, and so does its heir": {
			[]Claim{{Policy: asking, Wishes: wants, Ownership: Owned}, {Policy: askingToo, Wishes: wants, Ownership: OwnedByOther}},
			[]Verdict{{Step: Write, Wishes: wants, Proposals: []Proposal{{Need: IfLeaving}}}, yield(asking)},
		},
		"an idle trigger wants it":       {[]Claim{{Policy: old, Wishes: dormant, Ownership: Owned, TakesUp: true}}, []Verdict{{Step: TakeUpTriggers}}},
		"that, but it is someone else's": {[]Claim{{Policy: old, Wishes: dormant, Ownership: OwnedByOther}}, []Verdict{leave}},

		"its owner keeps it from an older policy": {
			[]Claim{{Policy: old, Wishes: wants, Ownership: OwnedByOther}, {Policy: other, Wishes: wants, Ownership: Owned}}, []Verdict{yield(other), write},
		},
		"a successor takes it at once": {
			[]Claim{{Policy: old, Wishes: wants, Ownership: Owned}, {Policy: successor, Wishes: wants, Ownership: OwnedByOther}}, []Verdict{write, write},
		},
		"forged marks are drift": {
			[]Claim{{Policy: old, Wishes: wants, Ownership: Tampered}, {Policy: other, Ownership: Owned}}, []Verdict{write, giveUp(0, old)},
		},
		"it passes to the oldest that wants it": {
			[]Claim{{Policy: old, Ownership: Owned}, {Policy: younger, Wishes: exempt}, {Policy: other, Wishes: exempt}}, []Verdict{giveUp(0, other), leave, leave},
		},
		"but first to a successor": {
			[]Claim{{Policy: old, Ownership: Owned}, {Policy: successor, Wishes: exempt}, {Policy: other, Wishes: exempt}}, []Verdict{giveUp(0, successor), leave, leave},
		},
		"never to a tenant": {
			[]Claim{{Policy: old, Ownership: Owned}, {Policy: tenant, Wishes: wants, Ownership: OwnedByOther}}, []Verdict{giveUp(0, nil), yield(old)},
		},
		"but to one whose trigger is idle": {
			[]Claim{{Policy: old, Ownership: Owned}, {Policy: other, Wishes: dormant, Ownership: OwnedByOther}}, []Verdict{giveUp(0, other), leave},
		},
		"not to one that leaves": {[]Claim{{Policy: other, Ownership: Owned}, {Policy: leaving, Wishes: wants}}, []Verdict{giveUp(0, nil), leave}},
		"nor to one that patches it": {
			[]Claim{{Policy: old, Ownership: Owned}, {Policy: other, Patches: true, Wishes: wants}}, []Verdict{giveUp(0, nil), merge},
		},

		"it has lost its marks, and is wanted": {[]Claim{{Policy: old, Wishes: wants, Ownership: Lost}}, []Verdict{write}},
		"that, and another policy wants it too": {
			[]Claim{{Policy: old, Wishes: wants, Ownership: Lost}, {Policy: other, Wishes: wants}}, []Verdict{write, yield(old)},
		},
		"that, but it is exempt":                    {[]Claim{{Policy: old, Wishes: exempt, Ownership: Lost}}, []Verdict{leave}},
		"that, but its one trigger is not taken up": {[]Claim{{Policy: old, Wishes: dormant, Ownership: Lost}}, []Verdict{{Step: Recover}}},
		"that, but nothing wants it":                {[]Claim{{Policy: old, Ownership: Lost}}, []Verdict{{Step: Recover}}},
		"an idle trigger wants one that is released, or being deleted": {
			[]Claim{{Policy: old, Wishes: dormant, TakesUp: true}}, []Verdict{{Step: TakeUpTriggers}},
		},

		"a successor has taken it over": {
			[]Claim{{Policy: old, Wishes: wants, Ownership: Tampered}, {Policy: successor, Wishes: wants, Ownership: Owned}}, []Verdict{yield(successor), write},
		},
		"patches are left to a successor": {
			[]Claim{{Policy: old, Patches: true, Wishes: wants}, {Policy: successor, Patches: true, Wishes: wants}}, []Verdict{yield(successor), merge},
		},
		"but not to an exempt one": {
			[]Claim{{Policy: old, Patches: true, Wishes: wants}, {Policy: successor, Patches: true, Wishes: exempt}}, []Verdict{merge, leave},
		},
		"an edited patch": {
			[]Claim{{Policy: old, Patches: true, Wishes: wants, Recorded: []uint64{6}}}, []Verdict{{Step: Merge, Wishes: wants, Proposals: giveUp(6, nil).Proposals}},
		},
		"an exempt patch stays": {[]Claim{{Policy: old, Patches: true, Wishes: exempt, Recorded: []uint64{8}}}, []Verdict{leave}},
		"a patch passes to one with the same": {
			[]Claim{{Policy: old, Patches: true, Recorded: []uint64{7, 9}}, {Policy: other, Patches: true, Wishes: wants}},
			[]Verdict{{Proposals: []Proposal{{7, Unwanted, other}, {9, Unwanted, nil}}}, merge},
		},
		"any passes to an exempt successor": {
			[]Claim{{Policy: old, Patches: true, Recorded: []uint64{9}}, {Policy: successor, Patches: true, Wishes: exempt}}, []Verdict{giveUp(9, successor), leave},
		},

		"observed":                     {[]Claim{{Policy: observer, Wishes: wants}}, []Verdict{compare}},
		"an observed patch":            {[]Claim{{Policy: observer, Patches: true, Wishes: wants, Recorded: []uint64{6}}}, []Verdict{compare}},
		"an observer gives nothing up": {[]Claim{{Policy: observer, Ownership: Owned}}, []Verdict{leave}},
		"nor does it put marks back":   {[]Claim{{Policy: observer, Ownership: Lost}}, []Verdict{leave}},
		"it may observe another's object": {
			[]Claim{{Policy: observer, Wishes: wants, Ownership: OwnedByOther}, {Policy: other, Wishes: wants, Ownership: Owned}}, []Verdict{compare, write},
		},
		"it keeps no object from being deleted": {
			[]Claim{{Policy: old, Ownership: Owned}, {Policy: observer, Wishes: wants}}, []Verdict{giveUp(0, nil), compare},
		},
		"unless it is the successor": {
			[]Claim{{Policy: old, Ownership: Owned}, {Policy: nextObserver, Wishes: wants}}, []Verdict{giveUp(0, nextObserver), compare},
		},
		"it lifts its protection": {
			[]Claim{{Policy: observer, Wishes: wants, Ownership: Owned, Protected: true}}, []Verdict{{Step: Compare, Wishes: wants, Unprotect: true}},
		},
		"a write lifts that anyway":  {[]Claim{{Policy: old, Wishes: wants, Ownership: Owned, Protected: true}}, []Verdict{write}},
		"protected":                  {[]Claim{{Policy: protector, Wishes: wants, Ownership: Owned, Protected: true}}, []Verdict{write}},
		"protected, and then exempt": {[]Claim{{Policy: protector, Wishes: exempt, Ownership: Owned, Protected: true}}, []Verdict{unprotect}},
		"exempt, but another trigger may want it": {
			[]Claim{{Policy: protector, Wishes: exempt, Ownership: Owned, Protected: true, Outdated: true}}, []Verdict{{Step: Wait}},
		},
		"protected, and its part fails": {[]Claim{{Policy: protector, Wishes: excepted, Ownership: Owned, Protected: true}}, []Verdict{leave}},
	} {
		assert.Equal(t, c.want, ForObject(c.claims), name)
	}
}

func TestWaitFor(t *testing.T) {
	givenUp := time.Unix(1000, 0)
	before, after := givenUp.Add(-time.Minute), givenUp.Add(time.Minute)
	for name, c := range map[string]struct {
		peer   Peer
		waited time.Duration
		want   PeerWait
	}{
		"it may not have heard yet":       {Peer{}, 100 * time.Millisecond, PeerIsBusy},
		"it has nothing to do":            {Peer{}, time.Second, NoPeerWait},
		"its work came later":             {Peer{DueSince: givenUp.Add(time.Second), InPass: true}, 2 * time.Second, NoPeerWait},
		"it is behind":                    {Peer{DueSince: before}, time.Second, PeerIsBusy},
		"it stays behind":                 {Peer{DueSince: before}, 2 * time.Second, NoPeerWait},
		"it is new":                       {Peer{DueSince: before, InPass: true}, 29 * time.Second, PeerIsBusy},
		"it is new, and too slow":         {Peer{DueSince: before, InPass: true}, 31 * time.Second, NoPeerWait},
		"it came while the object waited": {Peer{Began: after, DueSince: after, InPass: true}, 70 * time.Second, PeerIsBusy},
		"a successor is slow":             {Peer{DueSince: before, Successor: true}, time.Hour, PeerIsBusy},
		"it fails":                        {Peer{DueSince: before, Blind: true}, 0, NoPeerWait},
		"a successor fails":               {Peer{Blind: true, Successor: true}, time.Hour, SuccessorIsBlind},
	} {
		assert.Equal(t, c.want, WaitFor(c.peer, givenUp, givenUp.Add(c.waited)), name)
	}
}
