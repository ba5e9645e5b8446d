package report

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/controller/shard"
)

// The states of a hub.
const (
	HubRunning = "Running"
	HubDown    = "Down"
	HubUnknown = "Unknown"
)

// HubStatus says whether shard 0 runs. Without it no policy's status is kept up, whatever that says.
type HubStatus struct {
	State     string `json:"state"`
	Namespace string `json:"namespace,omitempty"`
	Message   string `json:"message,omitempty"`
}

// ReadHeartbeats adds to the snapshot which shards are alive. An empty namespace has the hub looked for. A user who may
// not read Leases gets HubUnknown, and no error.
func (s *Snapshot) ReadHeartbeats(ctx context.Context, leases *shard.Leases, namespace string) error {
	var roster shard.Roster
	var err error
	if namespace == "" {
		namespace, roster, err = findHub(ctx, leases)
	} else {
		roster, err = leases.Read(ctx, namespace)
	}
	switch {
	case apierrors.IsForbidden(err):
		s.hub = HubStatus{State: HubUnknown, Message: fmt.Sprintf(
			"you may not get Leases in %s; ask for that right, or name the hub's namespace with --hub-namespace", namespace)}
	case err != nil:
		return fmt.Errorf("read the hub's heartbeats: %w", err)
	case roster[0].At.IsZero():
		s.hub = HubStatus{State: HubUnknown, Message: fmt.Sprintf(
			"there is no heartbeat in %s; none has run there, or it is version 0.1 without leader election; see --hub-namespace", namespace)}
	case roster[0].Alive:
		s.hub, s.roster = HubStatus{State: HubRunning, Namespace: namespace}, roster
	default:
		s.hub, s.roster = HubStatus{State: HubDown, Namespace: namespace, Message: roster.Down(0)}, roster
	}
	return nil
}

// AsLeft returns the snapshot as if every shard were alive. Its statuses are the last that a hub which is down has written.
func (s *Snapshot) AsLeft() *Snapshot {
	left := *s
	left.hub.State, left.roster = HubUnknown, nil
	return &left
}

// HubNamespace is where ReadHeartbeats found the hub, or "".
func (s *Snapshot) HubNamespace() string { return s.hub.Namespace }

// findHub prefers a hub that is alive, then the one that was so last. It looks beyond the default namespace only if it
// must, and may.
func findHub(ctx context.Context, leases *shard.Leases) (string, shard.Roster, error) {
	namespace := app.DefaultNamespace
	roster, err := leases.Read(ctx, namespace)
	if err != nil || roster[0].Alive {
		return namespace, roster, err
	}
	others, err := leases.Namespaces(ctx)
	if apierrors.IsForbidden(err) {
		return namespace, roster, nil
	} else if err != nil {
		return namespace, nil, err
	}
	for _, other := range others {
		found, err := leases.Read(ctx, other)
		if err != nil {
			return other, nil, err
		}
		if found[0].At.After(roster[0].At) {
			namespace, roster = other, found
		}
	}
	return namespace, roster, nil
}

// unserved says why no process runs a member, or returns "" if one does, for all that is known.
func (s *Snapshot) unserved(member *v1.MemberCluster) string {
	switch {
	case s.roster == nil:
		return ""
	case s.hub.State == HubDown && s.roster[0].Count == 0: // an election Lease tells of no other shard
		return s.hub.Message
	}
	return s.roster.Unserved(member)
}
