package policy

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/event"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// soonest records the shortest wait that it is given.
type soonest struct {
	queue
	wait time.Duration
}

func (s *soonest) AddAfter(_ v1.PolicyReference, wait time.Duration) { s.wait = sooner(s.wait, wait) }

func TestLargeFleetsNewsWaitsUnlessAMemberStopsBeingReady(t *testing.T) {
	ready, unready := &v1.PolicyAssignment{}, &v1.PolicyAssignment{}
	ready.Status.Conditions = []metav1.Condition{{Type: v1.ConditionReady, Status: metav1.ConditionTrue}}
	for assignments, want := range map[int]time.Duration{400: coalesce, 2000: 500 * time.Millisecond, 20_000: 2 * time.Second} {
		handler := (&assignmentNews{}).handler()
		for range assignments {
			handler.Create(t.Context(), event.CreateEvent{Object: unready}, &soonest{})
		}
		var good, bad soonest
		handler.Update(t.Context(), event.UpdateEvent{ObjectOld: unready, ObjectNew: ready}, &good)
		handler.Update(t.Context(), event.UpdateEvent{ObjectOld: ready, ObjectNew: unready}, &bad)
		assert.Equal(t, want, good.wait)
		assert.Equal(t, coalesce, bad.wait)
	}
}
