package clusters_test

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func Example() {
	ctx, stop := context.WithTimeout(context.Background(), testbed.Patience)
	defer stop()
	cluster := must(testbed.StartCluster(ctx, testbed.ClusterOptions{})) // an API server on loopback
	defer cluster.Stop()

	changed := make(chan struct{}, 1)
	member := clusters.NewMember(ctx, func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	})
	offer := func(token string) clusters.State {
		secret := map[string][]byte{"kubeconfig": cluster.Kubeconfig(token)}
		member.Offer(must(clusters.Credentials{}.FromKubeconfig(secret)))
		<-changed
		return member.State()
	}

	discovery := offer(cluster.Token(testbed.HubUser)).Connection.Discovery()
	fmt.Println(must(discovery.ByKind(ctx, schema.GroupVersionKind{Group: "batch", Version: "v1", Kind: "Job"})).Resource)
	_, err := discovery.ByKind(ctx, schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Widget"})
	fmt.Println("not served:", errors.Is(err, clusters.ErrNotServed))

	state := offer("expired")
	fmt.Println("credentials refused:", state.CredentialsErr != nil, "- still connected:", state.Err == nil)
	// Output:
	// jobs
	// not served: true
	// credentials refused: true - still connected: true
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
