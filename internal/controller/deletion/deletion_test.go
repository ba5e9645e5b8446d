package deletion

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

func TestWhatADeletionAskedFor(t *testing.T) {
	for name, test := range map[string]struct {
		evidence
		want request
	}{
		"the policy still owns its witness":         {evidence{owned: true, unowned: true}, cascade},
		"the second witness was not made yet":       {evidence{owned: true}, cascade},
		"the collector took the reference off":      {evidence{owned: true, unowned: true, referenceLost: true}, orphan},
		"the watch missed the finalizer":            {evidence{watched: history{alive: true}, owned: true, referenceLost: true}, orphan},
		"a held deletion is asked again, to orphan": {evidence{owned: true, referenceLost: true, pruning: true}, orphan},
		"the collector has not come yet":            {evidence{watched: history{orphanFinalizer: true}, owned: true, unowned: true}, orphan},
		"in the foreground":                         {evidence{unowned: true}, cascade},
		"no witness, but the hub was watching":      {evidence{watched: history{alive: true}}, cascade},
		"no witness, but an earlier hub has begun":  {evidence{pruning: true}, cascade},
		"no witness, and nobody was watching":       {evidence{}, unknown},
	} {
		assert.Equal(t, test.want, test.request(), name)
	}
}

func TestStartsAreKeptForAPolicyThatIsMadeAgain(t *testing.T) {
	minute := func(n int) time.Time { return time.Unix(0, 0).Add(time.Duration(n) * time.Minute) }
	east, west := Starts{"east": {Time: minute(1)}}, Starts{"west": {Time: minute(2)}}
	both := Starts{"east": east["east"], "west": west["west"]}
	leaving := func(uid types.UID, starts Starts) *v1.PolicyRecordSpec {
		return &v1.PolicyRecordSpec{PolicyUID: uid, Starts: starts}
	}
	ended := &v1.PolicyRecordSpec{PolicyUID: "old", Starts: east, Ended: &metav1.Time{Time: minute(100)}}
	inTime, late := minute(105), minute(111)

	for name, test := range map[string]struct {
		stored   *v1.PolicyRecordSpec
		holder   Holder
		now      int
		want     *v1.PolicyRecordSpec
		wait     time.Duration
		inherits Starts
	}{
		"nothing was deleted":   {holder: Holder{UID: "old"}},
		"a deletion begins":     {holder: Holder{UID: "old", Pruning: east}, want: leaving("old", east)},
		"one member has left":   {stored: leaving("old", east), holder: Holder{UID: "old", Pruning: west}, want: leaving("old", both), inherits: east},
		"a deletion lasts":      {stored: leaving("old", east), holder: Holder{UID: "old"}, now: 9999, want: leaving("old", east), inherits: east},
		"the policy has gone":   {stored: leaving("old", east), now: 100, want: ended, wait: remakeWindow, inherits: east},
		"none has followed":     {stored: ended, now: 110, inherits: east},
		"one follows":           {stored: ended, holder: Holder{UID: "new", Created: inTime, Assigned: true}, now: 106, want: ended, wait: 4 * time.Minute, inherits: east},
		"the hub comes late":    {stored: ended, holder: Holder{UID: "new", Created: inTime}, now: 9999, want: ended, inherits: east},
		"it has taken them":     {stored: ended, holder: Holder{UID: "new", Created: inTime, Assigned: true}, now: 110, inherits: east},
		"one follows too late":  {stored: ended, holder: Holder{UID: "new", Created: late}, now: 111},
		"that is deleted too":   {stored: ended, holder: Holder{UID: "new", Created: inTime, Pruning: west}, now: 106, want: leaving("new", both), inherits: east},
		"a late one is deleted": {stored: ended, holder: Holder{UID: "new", Created: late, Pruning: west}, now: 111, want: leaving("new", west)},
	} {
		var p Predecessor
		if test.stored != nil {
			p.record = &v1.PolicyRecord{Spec: *test.stored}
		}
		wanted, wait := p.Next(test.holder, minute(test.now))
		assert.Equal(t, test.want, wanted, name)
		assert.Equal(t, test.wait, wait, name)
		assert.Equal(t, test.inherits, p.StartsFor(test.holder.Created), name)
	}
}
