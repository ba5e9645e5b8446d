package watch_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/watch"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestRestoredClusterIsWatchedAgain(t *testing.T) {
	cluster := testbed.NewCluster(t, testbed.ClusterOptions{})
	b := &bench{T: t, Driver: cluster.For(t), scope: watch.Scope{Resource: configMaps, Namespace: "default"}}
	b.put("kept", "red")
	restore, err := cluster.Backup()
	require.NoError(t, err)
	for i := range 100 {
		b.put("kept", fmt.Sprint("shade", i))
	}
	b.put("lost", "red")
	connection, err := clusters.Connect(t.Context(), cluster.Config(cluster.Token(testbed.HubUser)))
	require.NoError(t, err)
	t.Cleanup(connection.Close)
	b.manager = watch.NewManager(t.Context(), connection, watch.Options[string]{Cache: watch.NewCache(1 << 20), Summarize: color})
	_, watcher := b.hold()

	require.NoError(t, restore())
	b.awaitEvents("kept:shade99>red", "lost:red>-")
	b.put("kept", "blue")
	b.awaitEvents("kept:shade99>red", "lost:red>-", "kept:red>blue")
	require.Equal(t, "blue", color(b.get(watcher, "kept")))
	require.NoError(t, watcher.Err())
}
