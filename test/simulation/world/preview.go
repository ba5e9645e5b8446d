package world

import (
	"context"
	"encoding/json"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/cli/ask"
	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/manifest"
	"github.com/fleetgen/fleetgen/pkg/clusters"
)

// RedactedDiff previews applying an object or, if that is nil, deleting the policy of some name. It does so as `hub serve`
// does, over a network with no faults, and returns the diffs in JSON.
func (w *World) RedactedDiff(applied *unstructured.Unstructured, name string) (diffs string, complete bool, err error) {
	question := ask.Diff{Deleted: []string{name}}
	if applied != nil {
		question = ask.Diff{Documents: []manifest.Document{{Object: applied}}}
	}
	preview, err := w.askRedacted(question)
	if err != nil {
		return "", false, err
	}
	encoded, err := json.Marshal(preview.Diffs)
	return string(encoded), preview.Summary.Complete, err
}

func (w *World) askRedacted(question ask.Diff) (ask.Preview, error) {
	network := w.connect(nil)
	defer network.close()
	ctx, cancel := context.WithCancel(clusters.WithNetwork(context.Background(), network))
	defer cancel()
	return ask.Once(ctx, &ask.Hub{Open: func(ctx context.Context) (*inspect.Hub, error) {
		config, err := clientcmd.BuildConfigFromFlags("", network.publish(w.t))
		if err != nil {
			return nil, err
		}
		config.QPS = -1
		hub, err := client.New(config, client.Options{Scheme: app.Scheme()})
		if err != nil {
			return nil, err
		}
		snapshot, err := report.Read(ctx, hub)
		if err != nil {
			return nil, err
		}
		return inspect.Open(ctx, inspect.Options{Config: config, Client: hub, Namespace: HubNamespace, Redact: true}, snapshot)
	}}, question)
}
