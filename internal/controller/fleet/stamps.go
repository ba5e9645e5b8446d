package fleet

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access/stamp"
	"github.com/fleetgen/fleetgen/internal/telemetry/notice"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
	"github.com/fleetgen/fleetgen/pkg/clusters"
)

// RecordsRequester reports whether the hub may keep admission policies in a member.
func RecordsRequester(registered *v1.MemberCluster) bool {
	return registered.Spec.Requester && !registered.Spec.Drain
}

// stampRemoval takes the hub's admission policies out of a member. It runs apart, so that a slow member holds up no other.
type stampRemoval struct {
	stop context.CancelFunc
	done atomic.Bool
}

// mayHaveStamps is the next value of status.requester, which is what makes a removal outlast this process.
func (r *runner) mayHaveStamps(registered *v1.MemberCluster) bool {
	removed := r.stampRemoval != nil && r.stampRemoval.done.Load()
	leftOver := registered.Status.Requester && !removed
	return leftOver || RecordsRequester(registered)
}

// followRequester starts or ends the removal.
func (r *runner) followRequester(registered *v1.MemberCluster) {
	due := registered.Status.Requester && !RecordsRequester(registered) && !status.Suspended(registered)
	switch {
	case !due:
		r.stopStampRemoval()
	case r.stampRemoval == nil:
		ctx, stop := context.WithCancel(r.fleet.ctx)
		r.stampRemoval = &stampRemoval{stop: stop}
		go r.fleet.removeStamps(ctx, registered, r.connection, r.stampRemoval)
	}
}

func (r *runner) stopStampRemoval() {
	if r.stampRemoval != nil {
		r.stampRemoval.stop()
		r.stampRemoval = nil
	}
}

// removeStamps ends once a later look finds none, since a policy may have been about to make one.
func (f *Fleet) removeStamps(ctx context.Context, registered *v1.MemberCluster, connection *clusters.Connection, removal *stampRemoval) {
	looks := 0
	pace := wait.Backoff{Duration: time.Second, Factor: 2, Steps: 8, Cap: time.Minute}.DelayFunc()
	err := pace.Until(ctx, true, true, func(ctx context.Context) (bool, error) {
		looks++
		var found bool
		member, err := stamp.In(ctx, connection.Dynamic(""), connection.Discovery())
		if err == nil {
			found, err = member.RemoveAll(ctx, f.Trust.HubName)
		}
		if err != nil && !errors.Is(err, stamp.ErrUnknown) { // a member that lacks the API has none
			reason, message := describe(err)
			f.Notices.Record(notice.OnMember(registered), corev1.EventTypeWarning, reason, "cannot remove the requester's admission policies: "+message)
			return false, nil
		}
		return !found && looks > 1, nil
	})
	if err == nil {
		removal.done.Store(true)
		f.queue.Add(registered.Name)
	}
}
