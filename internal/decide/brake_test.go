package decide

import (
	"testing"

	"github.com/stretchr/testify/assert"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

func TestBrake(t *testing.T) {
	held := &v1.HeldDeletions{Cause: "as before"}
	for name, c := range map[string]struct {
		deletions Deletions
		held      *v1.HeldDeletions
		signal    Signal
		why       string
	}{
		"none":                          {Deletions{}, held, Go, ""},
		"at the limit":                  {Deletions{Braked: 25}, nil, Go, ""},
		"past it":                       {Deletions{Braked: 26}, nil, Hold, "they exceed prune.limit (25)"},
		"with those that will follow":   {Deletions{Braked: 20, Postponed: 6}, nil, Hold, "they exceed prune.limit (25)"},
		"with those that went before":   {Deletions{Braked: 1, Passed: 25}, nil, Hold, "they exceed prune.limit (25)"},
		"with those yet to be judged":   {Deletions{Braked: 20, Undecided: 6}, nil, Wait, ""},
		"though those would not matter": {Deletions{Braked: 20, Undecided: 5}, nil, Go, ""},
		"one of a vanished hub source":  {Deletions{Braked: 1, Strictest: NeedsApproval}, nil, Hold, "a source on the hub is gone"},
		"a held set that has shrunk":    {Deletions{Braked: 1}, held, Hold, "as before"},
		"successors have found room":    {Deletions{Braked: 1}, &v1.HeldDeletions{Cause: inTheWay}, Go, ""},
		"a held set that is in doubt":   {Deletions{Postponed: 1}, held, Wait, ""},
	} {
		signal, why := Brake(synchronized, c.deletions, c.held)
		assert.Equal(t, c.signal, signal, name)
		assert.Equal(t, c.why, why, name)
		signal, _ = Brake(&v1.PolicySpec{Prune: v1.Prune{Limit: new(int32(0))}}, c.deletions, c.held)
		assert.Equal(t, Go, signal, "a limit of 0 turns it off: %s", name)
	}
}

func TestMakingRoomIsHeldThoughTheBrakeIsOff(t *testing.T) {
	signal, why := Brake(&v1.PolicySpec{Prune: v1.Prune{Limit: new(int32(0))}}, Deletions{Braked: 1, Strictest: MakesRoom}, nil)
	assert.Equal(t, Hold, signal)
	assert.Equal(t, inTheWay, why)
}

func TestWhatTheBrakeCounts(t *testing.T) {
	for action, want := range map[Action]Deletions{
		Investigate: {Undecided: 1}, Doubt: {Undecided: 1}, TakeUpTrigger: {Undecided: 1}, Postpone: {Postponed: 1},
		Keep: {}, Release: {}, Delete: {},
	} {
		var counted, own Deletions
		counted.Add(PolicyChanged, Decision{Action: action})
		own.Add(TriggerChanged, Decision{Action: action})
		assert.Equal(t, want, counted, action)
		assert.Zero(t, own, action)
	}
	var d Deletions
	d.Add(TriggerChanged, Decision{Action: Delete, Braking: NeedsApproval})
	d.Add(PolicyChanged, Decision{Action: Delete, Braking: Counted})
	assert.Equal(t, Deletions{Braked: 2, Strictest: NeedsApproval}, d)
}
