package fleet

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/login/rotation"
	"github.com/fleetgen/fleetgen/internal/telemetry/notice"
	"github.com/fleetgen/fleetgen/pkg/clusters"
)

// renewal waits for the time at which one version of a member's token is to be replaced, and does that. The new Secret
// then reaches the connection like any other.
type renewal struct {
	of   string
	stop context.CancelFunc
}

// followRenewal keeps a renewal for the Secret that was last read. A suspended member's token is renewed too.
func (r *runner) followRenewal(registered *v1.MemberCluster) {
	if r.renewal.of == r.offered {
		return
	}
	r.stopRenewal()
	if r.rotation.Lifetime == 0 {
		return
	}
	ctx, stop := context.WithCancel(r.fleet.ctx)
	r.renewal = renewal{r.offered, stop}
	go r.fleet.renew(ctx, registered, r.connection, r.rotation)
}

func (r *runner) stopRenewal() {
	if r.renewal.stop != nil {
		r.renewal.stop()
	}
	r.renewal = renewal{}
}

func (f *Fleet) renew(ctx context.Context, registered *v1.MemberCluster, connection *clusters.Connection, schedule rotation.Schedule) {
	select {
	case <-time.After(schedule.Due.Sub(f.Now())):
	case <-ctx.Done():
		return
	}
	pace := wait.Backoff{Duration: time.Second, Factor: 2, Steps: 10, Cap: time.Minute}.DelayFunc()
	_ = pace.Until(ctx, true, true, func(ctx context.Context) (bool, error) { // it ends only with success, or with ctx
		token, err := rotation.Request(ctx, connection.Dynamic(""), schedule.Lifetime)
		if err == nil {
			err = retry.RetryOnConflict(retry.DefaultRetry, func() error { return f.storeToken(ctx, registered, schedule, token) })
		}
		if err != nil && ctx.Err() == nil {
			_, message := describe(err)
			f.Notices.Record(notice.OnMember(registered), corev1.EventTypeWarning, v1.ReasonRenewalFailed, "cannot renew its token: "+message)
		}
		return err == nil, nil
	})
}

// storeToken leaves a Secret alone that someone has given other credentials meanwhile. The cache has only a part of it.
func (f *Fleet) storeToken(ctx context.Context, registered *v1.MemberCluster, schedule rotation.Schedule, token rotation.Token) error {
	var secret corev1.Secret
	if err := f.Live.Get(ctx, SecretOf(registered, f.Trust.HubNamespace), &secret); err != nil {
		return client.IgnoreNotFound(err)
	}
	if rotation.ScheduleOf(&secret) != schedule {
		return nil
	}
	if err := token.StoreIn(&secret, f.Now()); err != nil {
		return err
	}
	return f.Client.Update(ctx, &secret)
}
