package decide

import (
	"testing"

	"github.com/stretchr/testify/assert"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
)

var (
	on           = v1.Toggle{Enabled: new(true)}
	synchronized = &v1.PolicySpec{Evaluation: v1.Evaluation{Synchronize: on}}
	oneShot      = &v1.PolicySpec{}
)

func TestTakeUp(t *testing.T) {
	for name, c := range map[string]struct {
		spec     *v1.PolicySpec
		history  History
		found    Standing
		standing Standing
		state    ledger.State
	}{
		"no event":                       {synchronized, History{}, Wanting, NotTakenUp, ledger.NotDue},
		"no event, and it fails":         {synchronized, History{}, Failing, NotTakenUp, ledger.NotDue},
		"no event, but a downstream":     {synchronized, History{Generated: true}, Wanting, Wanting, ledger.Pending},
		"an event":                       {oneShot, History{Ledger: ledger.Pending}, Wanting, Wanting, ledger.Pending},
		"an event, and it fails":         {oneShot, History{Ledger: ledger.Pending}, Failing, Failing, ledger.Pending},
		"an event, but no match":         {oneShot, History{Ledger: ledger.Pending}, Unmatched, Unmatched, ledger.PassedOver},
		"an event, but exempt":           {oneShot, History{Ledger: ledger.Pending}, Exempt, Exempt, ledger.PassedOver},
		"an event, but being deleted":    {synchronized, History{Ledger: ledger.Pending}, Ending, Ending, ledger.PassedOver},
		"comes to match later":           {oneShot, History{Ledger: ledger.PassedOver}, Wanting, Wanting, ledger.Pending},
		"served, and kept in sync":       {synchronized, History{Ledger: ledger.Served}, Wanting, Wanting, ledger.Served},
		"served once":                    {oneShot, History{Ledger: ledger.Served}, Wanting, ServedOnce, ledger.Served},
		"served once, and would fail":    {oneShot, History{Ledger: ledger.Served}, Failing, ServedOnce, ledger.Served},
		"served, and no longer matching": {oneShot, History{Ledger: ledger.Served}, Unmatched, Unmatched, ledger.Served},
		"under the mark":                 {oneShot, History{Ledger: ledger.Covered}, Wanting, ServedOnce, ledger.Served},
		"under the mark, with no match":  {oneShot, History{Ledger: ledger.Covered}, Unmatched, Unmatched, ledger.PassedOver},
		"under the mark, kept in sync":   {synchronized, History{Ledger: ledger.Covered}, Wanting, Wanting, ledger.Served},
	} {
		standing, state := TakeUp(c.spec, c.history, c.found)
		assert.Equal(t, c.standing, standing, name)
		assert.Equal(t, c.state, state, name)
	}
}

func TestAForegoneTriggerWouldNeverBeWrittenFor(t *testing.T) {
	foregone := 0
	for _, spec := range []*v1.PolicySpec{synchronized, oneShot, {Adopt: v1.AdoptKyverno}} {
		for state := ledger.NotDue; state <= ledger.Served; state++ {
			for was := Unevaluated; was <= Wanting; was++ {
				standing := Foregone(spec, History{Ledger: state}, was)
				if standing == Unevaluated {
					continue
				}
				foregone++
				evaluated, _ := TakeUp(spec, History{Ledger: state, Generated: Adopts(spec)}, Wanting)
				assert.NotEqual(t, Wanting, evaluated, "%+v %d %d", spec, state, was)
				assert.NotContains(t, []Standing{Wanting, Failing}, standing)
			}
		}
	}
	assert.Positive(t, foregone)
}
