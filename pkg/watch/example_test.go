package watch_test

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/watch"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func Example() {
	ctx, stop := context.WithTimeout(context.Background(), testbed.Patience)
	defer stop()
	cluster := must(testbed.StartCluster(ctx, testbed.ClusterOptions{})) // an API server on loopback
	defer cluster.Stop()
	connection := must(clusters.Connect(ctx, cluster.Config(cluster.Token(testbed.HubUser))))
	defer connection.Close()

	// The index keeps each object's team. Its body is in the cache, or else one request away.
	manager := watch.NewManager(ctx, connection, watch.Options[string]{
		Cache:     watch.NewCache(1 << 20),
		Summarize: func(object *unstructured.Unstructured) string { return object.GetLabels()["team"] },
	})
	events := make(chan watch.Event[string], 16)
	holder := manager.NewHolder(func(event watch.Event[string]) { events <- event })
	scope := watch.Scope{Resource: corev1.SchemeGroupVersion.WithResource("namespaces"), Selector: "team"}
	watcher := holder.Hold(scope)[scope]
	<-events // the end of the first list
	fmt.Println("error:", watcher.Err())

	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "shop", Labels: map[string]string{"team": "blue"}}}
	must(namespace, cluster.Client.Create(ctx, namespace))
	name := (<-events).Name
	fmt.Println(name.Name, watcher.Entry(name).Summary, must(watcher.Get(ctx, name)).Object["status"])

	holder.Hold()
	fmt.Println("watchers:", manager.Len())
	// Output:
	// error: <nil>
	// shop blue map[phase:Active]
	// watchers: 0
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
