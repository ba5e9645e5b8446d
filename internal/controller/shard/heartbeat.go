package shard

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordinationclient "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

const (
	beatEvery = 5 * time.Second
	// lifetime is how long a heartbeat counts. It outlasts the wait for a beat and a failover, which takes 17 seconds.
	lifetime = 30 * time.Second
)

// ElectionLease names the Lease that a shard's replicas compete for.
func ElectionLease(index int) string { return fmt.Sprintf("fleetgen-shard-%d", index) }

func heartbeatLease(index int) string { return fmt.Sprintf("fleetgen-heartbeat-%d", index) }

// Leases reads and writes the shards' Leases. It measures their age by the API server's clock alone: the server stamps
// each write in managedFields, and each answer with its Date.
type Leases struct {
	client coordinationclient.LeasesGetter
}

// NewLeases connects to the hub's cluster.
func NewLeases(config *rest.Config) (*Leases, error) {
	config = rest.CopyConfig(config)
	config.Timeout = lifetime / 2
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return dating{next} })
	client, err := coordinationclient.NewForConfig(config)
	return &Leases{client}, err
}

// dating stores an answer's Date in the *time.Time that the request's context has under dateKey.
type dating struct{ next http.RoundTripper }

type dateKey struct{}

func (d dating) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := d.next.RoundTrip(request)
	if into, wanted := request.Context().Value(dateKey{}).(*time.Time); wanted && err == nil {
		if date, err := http.ParseTime(response.Header.Get("Date")); err == nil {
			*into = date
		}
	}
	return response, err
}

// Heart leaves a shard's heartbeat. A manager runs it only in the leader. The Lease stays when the process ends, so that
// a quick restart is not noticed.
type Heart struct {
	Leases    *Leases
	Namespace string
	Shard     Shard

	beating atomic.Bool
}

// Beating reports whether the last heartbeat was stored.
func (h *Heart) Beating() bool { return h.beating.Load() }

// Start beats until ctx ends.
func (h *Heart) Start(ctx context.Context) error {
	var lease *coordinationv1.Lease
	for failures := 0; ; {
		var err error
		lease, err = h.beat(ctx, lease)
		h.beating.Store(err == nil)
		pause := beatEvery
		if err == nil {
			failures = 0
		} else {
			lease, pause = nil, time.Second
			failures++
		}
		if failures == 3 { // not yet at the first, which may be a conflict with an outgoing process
			ctrl.Log.Error(err, "Cannot leave a heartbeat, so this shard will be taken for down; retrying", "lease", heartbeatLease(h.Shard.Index))
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pause):
		}
	}
}

// beat takes the Lease as it was last stored, or nil.
func (h *Heart) beat(ctx context.Context, lease *coordinationv1.Lease) (*coordinationv1.Lease, error) {
	leases, name := h.Leases.client.Leases(h.Namespace), heartbeatLease(h.Shard.Index)
	if lease == nil {
		var err error
		lease, err = leases.Get(ctx, name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			lease = &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Name: name}}
		} else if err != nil {
			return nil, err
		}
	}
	metav1.SetMetaDataLabel(&lease.ObjectMeta, v1.LabelManagedBy, v1.ManagedBy)
	metav1.SetMetaDataAnnotation(&lease.ObjectMeta, v1.AnnotationShardCount, strconv.Itoa(h.Shard.Count))
	lease.Spec.RenewTime, lease.Spec.LeaseDurationSeconds = new(metav1.NowMicro()), new(int32(lifetime.Seconds()))
	if lease.UID == "" {
		return leases.Create(ctx, lease, metav1.CreateOptions{FieldManager: v1.ManagedBy})
	}
	return leases.Update(ctx, lease, metav1.UpdateOptions{FieldManager: v1.ManagedBy})
}
