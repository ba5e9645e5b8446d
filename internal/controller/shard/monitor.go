package shard

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/telemetry/notice"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
)

// looksToBeSure is how many looks in a row must find a member unserved. That gives the shards 10 seconds to follow
// shard 0 in a start, in a change of their count, or after an outage of the API server.
const looksToBeSure = 3

// Monitor runs in shard 0, and marks the members that no process runs as not Ready. Their policies follow. The shard
// that takes such a member up again replaces the mark.
type Monitor struct {
	Client    client.Client
	Leases    *Leases
	Notices   *notice.Recorder
	Namespace string
	Count     int

	// unserved counts the looks in a row that found each member so.
	unserved map[types.UID]int
}

// Start looks until ctx ends.
func (m *Monitor) Start(ctx context.Context) error {
	if m.Count == 1 {
		return nil // this process has every member
	}
	failing := false
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		err := m.look(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			ctrl.Log.Error(err, "Cannot tell of shards that are down; retrying")
		}
		failing = err != nil
	}, beatEvery)
	return nil
}

func (m *Monitor) look(ctx context.Context) error {
	before := m.unserved
	m.unserved = map[types.UID]int{}
	roster, err := m.Leases.Read(ctx, m.Namespace, Beat{Alive: true, Count: m.Count})
	if err != nil {
		return err
	}
	var members v1.MemberClusterList
	if err := m.Client.List(ctx, &members, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	var marks errgroup.Group
	marks.SetLimit(16)
	for i := range members.Items {
		member := &members.Items[i]
		why := roster.Unserved(member)
		if why == "" {
			continue
		}
		m.unserved[member.UID] = before[member.UID] + 1
		if m.unserved[member.UID] >= looksToBeSure {
			marks.Go(func() error { return m.mark(ctx, member, why) })
		}
	}
	return marks.Wait()
}

func (m *Monitor) mark(ctx context.Context, member *v1.MemberCluster, why string) error {
	health := status.Health(member)
	// A duplicate runs nothing anyway, and would be given policies if it lost that reason.
	if health.Reason == v1.ReasonDuplicate {
		return nil
	}
	if health.Message == why && health.ObservedGeneration == member.Generation {
		return nil
	}
	next := member.Status.DeepCopy()
	next.ObservedGeneration = member.Generation
	status.Set(&next.Conditions, member, v1.ConditionReady, false, v1.ReasonShardDown, why)
	if err := status.Write(ctx, m.Client, v1.GroupVersion.WithKind("MemberCluster"), member, next); err != nil {
		return status.IgnoreStale(err)
	}
	m.Notices.Record(notice.OnMember(member), corev1.EventTypeWarning, v1.ReasonShardDown, why)
	return nil
}
