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
		state           ledger.State
		found, standing Standing
	}{
		"no event":                       {ledger.NotDue, Wanting, NotTakenUp},
		"no event, and it fails":         {ledger.NotDue, Failing, NotTakenUp},
		"no event, but exempt":           {ledger.NotDue, Exempt, Exempt},
		"an event":                       {ledger.Unserved, Wanting, Wanting},
		"an event, and it fails":         {ledger.Unserved, Failing, Failing},
		"an event, but no match":         {ledger.Unserved, Unmatched, Unmatched},
		"an event, but being deleted":    {ledger.Unserved, Ending, Ending},
		"served once":                    {ledger.Served, Wanting, ServedOnce},
		"served once, and would fail":    {ledger.Served, Failing, ServedOnce},
		"served, and no longer matching": {ledger.Served, Unmatched, Unmatched},
	} {
		assert.Equal(t, c.standing, TakeUp(c.state, c.found), name)
	}
}
