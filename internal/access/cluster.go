package access

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"

	authorizationv1 "k8s.io/api/authorization/v1"

	"github.com/fleetgen/fleetgen/internal/kube/mapvalues"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// Cluster is a member or the hub. It is a connection everywhere but in the simulator, where it is held in memory.
type Cluster interface {
	watch.Clients
	// ID is the cluster's identity.
	ID() types.UID
	// Verify checks that the cluster answers, and is still the same one.
	Verify(context.Context) error
	// MayCreate reports whether a user may create any object in a namespace.
	MayCreate(ctx context.Context, user, namespace string) (bool, error)
	// Allows reports whether a user may make a request.
	Allows(ctx context.Context, user string, asked authorizationv1.ResourceAttributes) (bool, error)
	Clock() *clusters.Clock
	Discovery() Discovery
}

// Discovery tells which kinds a cluster serves. Its methods are those of clusters.Discovery.
type Discovery interface {
	ByKind(context.Context, schema.GroupVersionKind) (clusters.Resource, error)
	ByResource(context.Context, schema.GroupVersionResource) (clusters.Resource, error)
	Resources(context.Context, schema.GroupVersion) ([]clusters.Resource, error)
	Versions(ctx context.Context, group string) ([]schema.GroupVersion, error)
	ListKeys(ctx context.Context, kind schema.GroupVersionKind, fields []string) (map[string]any, error)
	MapValues(ctx context.Context, kind schema.GroupVersionKind, fields []string) (mapvalues.Type, error)
}

// Connected returns the Cluster at the far end of a connection.
func Connected(connection *clusters.Connection) Cluster {
	return connected{connection, cache.NewExpiring()}
}

type connected struct {
	*clusters.Connection
	consents *cache.Expiring
}

func (c connected) Discovery() Discovery { return c.Connection.Discovery() }
