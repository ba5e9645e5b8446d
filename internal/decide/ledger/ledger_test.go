package ledger

import (
	"encoding/hex"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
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

func TestEntryState(t *testing.T) {
	create, update := engine.Operations{Create: true}, engine.Operations{Create: true, Update: true}
	for name, c := range map[string]struct {
		entry        Entry
		due          int64
		synchronized bool
		want         State
	}{
		"no event":                          {None, 0, false, NotDue},
		"an event":                          {None, 1005, false, Unserved},
		"one that its metadata hides":       {Pending, 0, true, Unserved},
		"served":                            {ServedAt(1005, start, update), 1005, false, Served},
		"served, and changed since":         {ServedAt(1005, start, update), 1006, false, Unserved},
		"served for its objects alone":      {ServedAt(0, start, update), 0, false, Served},
		"that, and changed at the start":    {ServedAt(0, start, update), start, false, Unserved},
		"served, and kept in sync":          {ServedAt(1005, start, create), 1005, true, Unserved},
		"changed before a rule named that":  {ServedAt(1005, start, create).Under(1009, start, update), 1009, false, Served},
		"changed after a rule came to name": {ServedAt(1005, start, create).Under(1009, start, update), 1010, false, Unserved},
	} {
		require.Equal(t, c.want, c.entry.State(c.due, c.synchronized), name)
	}
}

func TestRecordKeepsItsStoredForm(t *testing.T) {
	stored := Record{IDOf("b"): Final, IDOf("a"): 1005}.Encode()
	require.Equal(t, "3e23e8160039594a00000002ca978112ca1bbdca000003ed", hex.EncodeToString(stored))
	require.Equal(t, Record{IDOf("a"): 1005, IDOf("b"): Final}, Decode(stored))
}

func TestMergeKeepsTheEarlierStartAndTheLaterService(t *testing.T) {
	own := v1.Ledger{Start: metav1.Unix(start, 0), Triggers: Record{1: 1005, 2: Pending, 3: 1009}.Encode()}
	other := v1.Ledger{Start: metav1.Unix(start-1, 0), Triggers: Record{1: 1007, 2: 1007, 3: Pending, 4: Final}.Encode()}
	merged := Merge(own, other)
	require.Equal(t, other.Start, merged.Start)
	require.Equal(t, Record{1: 1007, 2: Pending, 3: 1009, 4: Final}, Decode(merged.Triggers))
}

func TestMarksOfAnEarlierReleaseAreRead(t *testing.T) {
	stored := &v1.Ledger{Start: metav1.Unix(start, 0), Events: v1.Mark{
		ServedBefore: metav1.Unix(1010, 0), Pending: []string{digest.Stable(10, "failing")}, Served: []string{digest.Stable(10, "listed", "1012")},
	}}
	for uid, c := range map[types.UID]struct {
		due    int64
		served bool
	}{"passed": {1005, true}, "failing": {1005, false}, "listed": {1012, true}, "later": {1012, false}, "existing": {900, false}, "never due": {0, false}} {
		require.Equal(t, c.served, FromMarks(stored, uid, c.due), uid)
	}
}
