package ledger

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/edits"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

const start = 1000

func TestDue(t *testing.T) {
	create, update, status := engine.Operations{Create: true}, engine.Operations{Update: true}, engine.Operations{Status: true}
	times := func(created, changed, status int64) edits.Times {
		return edits.Times{Created: created, Changed: changed, StatusChanged: status}
	}
	existing := v1.Evaluation{GenerateExisting: v1.Toggle{Enabled: new(true)}}
	noAdmission := existing
	noAdmission.Admission.Enabled = new(false)
	for name, c := range map[string]struct {
		times      edits.Times
		operations engine.Operations
		evaluation v1.Evaluation
		due        int64
	}{
		"created in the second of the start": {times(1000, 1000, 0), create, v1.Evaluation{}, 1000},
		"created before":                     {times(999, 1005, 0), create, v1.Evaluation{}, 0},
		"changed since":                      {times(999, 1005, 0), update, v1.Evaluation{}, 1005},
		"creation is no update":              {times(1005, 1005, 0), update, v1.Evaluation{}, 0},
		"status is no update":                {times(999, 999, 1005), update, v1.Evaluation{}, 0},
		"status under a status rule":         {times(999, 999, 1005), status, v1.Evaluation{}, 1005},
		"existing":                           {times(900, 950, 0), update, existing, 900},
		"existing under a DELETE rule":       {times(900, 950, 0), engine.Operations{Delete: true}, existing, 0},
		"new without admission":              {times(1001, 1001, 0), create, noAdmission, 0},
		"at the start without admission":     {times(1000, 1000, 0), create, noAdmission, 999},
	} {
		require.Equal(t, c.due, Due(c.times, c.operations, c.evaluation, start), name)
	}
}

func items(count int, pending func(i int) bool) (all []Item) {
	for i := range count {
		all = append(all, Item{UID: types.UID(fmt.Sprint("uid-", i)), Due: start - 20 + int64(i/10), Pending: pending(i)})
	}
	return all
}

func wouldServe(l *v1.Ledger, item Item) bool {
	return Recall(l, item.UID, item.Due) == Pending
}

func TestRestartServesExactlyWhatIsPending(t *testing.T) {
	empty := v1.Ledger{Start: metav1.Unix(start, 0)}
	all := items(5000, func(i int) bool { return i%60 == 0 })
	ledger, behind := Advance(empty, slices.Clone(all), 9999)
	require.False(t, behind)
	for _, item := range all {
		require.Equal(t, item.Pending, wouldServe(&ledger, item), item)
	}
	require.LessOrEqual(t, len(ledger.Events.Served), maxServed)
	again, _ := Advance(ledger, all, 99999)
	require.Equal(t, ledger, again, "time alone moves nothing")
}

func TestNothingPendingIsEverLost(t *testing.T) {
	random, ledger := rand.New(rand.NewPCG(1, 2)), v1.Ledger{Start: metav1.Unix(start, 0)}
	for range 50 {
		share := random.IntN(100)
		all := items(random.IntN(1000), func(int) bool { return random.IntN(100) < share })
		ledger, _ = Advance(ledger, all, start+random.Int64N(200))
		require.LessOrEqual(t, len(ledger.Events.Pending), maxPending)
		for _, item := range all {
			require.True(t, !item.Pending || wouldServe(&ledger, item), item)
		}
	}
}

func TestMarkWaitsForTheHorizon(t *testing.T) {
	ledger, behind := Advance(v1.Ledger{Start: metav1.Unix(start, 0)}, items(1000, func(int) bool { return false }), start+10)
	require.True(t, behind)
	require.True(t, wouldServe(&ledger, Item{UID: "not seen yet", Due: start + 10}))
}

func TestWhatIsRecordedStaysSoWhileTheMarkWaits(t *testing.T) {
	all := items(1000, func(int) bool { return false })
	recorded := slices.Concat(all[:490], all[495:500]) // five that sort before these come late
	ledger, _ := Advance(v1.Ledger{Start: metav1.Unix(start, 0)}, slices.Clone(recorded), 9999)
	ledger, behind := Advance(ledger, slices.Clone(all), 0)
	require.True(t, behind)
	require.LessOrEqual(t, len(ledger.Events.Served), maxServed)
	for _, item := range recorded {
		require.False(t, wouldServe(&ledger, item), item)
	}
}
