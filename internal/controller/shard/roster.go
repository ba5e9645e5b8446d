package shard

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/edits"
)

// Beat is a shard's last sign of life. Its zero value is for a shard that has given none.
type Beat struct {
	// At is by the API server's clock.
	At    time.Time
	Alive bool
	// Count is the number of shards that its process was given, or 0 if that is not known.
	Count int
}

// Roster has the Beat of each shard, by index.
type Roster []Beat

// maxShards bounds the work that a mistaken annotation can cause.
const maxShards = 1024

// Read returns the roster of the hub in a namespace. It begins with what is known, and has as many shards as any of
// their heartbeats tells of.
func (l *Leases) Read(ctx context.Context, namespace string, known ...Beat) (Roster, error) {
	roster := Roster(known)
	for len(roster) < roster.size() {
		beat, err := l.beat(ctx, namespace, len(roster))
		if err != nil {
			return nil, err
		}
		roster = append(roster, beat)
	}
	return roster, nil
}

func (r Roster) size() int {
	size := 1
	for _, beat := range r {
		size = max(size, beat.Count)
	}
	return size
}

// beat falls back on the election Lease, which is all that version 0.1 leaves.
func (l *Leases) beat(ctx context.Context, namespace string, index int) (Beat, error) {
	heartbeat, err := l.renewal(ctx, namespace, heartbeatLease(index))
	if err != nil || heartbeat.Alive {
		return heartbeat, err
	}
	election, err := l.renewal(ctx, namespace, ElectionLease(index))
	if election.Alive || heartbeat.At.IsZero() {
		return election, err
	}
	return heartbeat, err
}

func (l *Leases) renewal(ctx context.Context, namespace, name string) (Beat, error) {
	now := time.Now() // stands only if a proxy drops the Date
	lease, err := l.client.Leases(namespace).Get(context.WithValue(ctx, dateKey{}, &now), name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return Beat{}, nil
	} else if err != nil {
		return Beat{}, err
	}
	at := edits.LastChange(lease)
	if len(lease.ManagedFields) == 0 && lease.Spec.RenewTime != nil {
		at = lease.Spec.RenewTime.Time
	}
	count, _ := strconv.Atoi(lease.Annotations[v1.AnnotationShardCount]) // 0 on an election Lease
	return Beat{At: at, Alive: now.Sub(at) <= lifetime, Count: min(max(count, 0), maxShards)}, nil
}

// Namespaces returns those in which a hub has run.
func (l *Leases) Namespaces(ctx context.Context) ([]string, error) {
	var namespaces []string
	for _, name := range []string{heartbeatLease(0), ElectionLease(0)} {
		list, err := l.client.Leases(metav1.NamespaceAll).List(ctx, metav1.ListOptions{FieldSelector: "metadata.name=" + name})
		if err != nil {
			return nil, err
		}
		for i := range list.Items {
			namespaces = append(namespaces, list.Items[i].Namespace)
		}
	}
	slices.Sort(namespaces)
	return slices.Compact(namespaces), nil
}

// Unserved says why no process runs a member, or returns "" if one does. Each shard is taken to go by its own count, as
// it does while the count changes.
func (r Roster) Unserved(member *v1.MemberCluster) string {
	count := r[0].Count
	if count == 0 {
		return "" // nothing tells which shard has the member
	}
	for index, beat := range r {
		if beat.Alive && (Shard{Index: index, Count: cmp.Or(beat.Count, count)}).Has(member) {
			return ""
		}
	}
	index := Of(member, count)
	if index < len(r) && r[index].Alive {
		return fmt.Sprintf("no shard takes it, since shard 0 runs with --shards=%d and shard %d with --shards=%d; give all the same",
			count, index, r[index].Count)
	}
	return r.Down(index)
}

// Down describes a shard that is not alive.
func (r Roster) Down(index int) string {
	if index >= len(r) || r[index].At.IsZero() {
		return fmt.Sprintf("shard %d has never left a heartbeat; start a process with --shard=%[1]d", index)
	}
	return fmt.Sprintf("shard %d has left no heartbeat since %s; check its process", index, r[index].At.UTC().Format(time.RFC3339))
}
