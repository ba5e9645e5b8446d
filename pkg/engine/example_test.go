package engine_test

import (
	"context"
	"fmt"
	"log"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// emptyMember is a Reader that has no objects, and takes every kind for ConfigMap.
type emptyMember struct{}

func (emptyMember) Read(context.Context, engine.Read) ([]*unstructured.Unstructured, error) {
	return nil, nil
}

func (emptyMember) Namespace(context.Context, string) (*unstructured.Unstructured, error) {
	return nil, nil
}

func (emptyMember) LacksKind(error) bool { return false }

func (emptyMember) MapValues(context.Context, schema.GroupVersionKind, []string) (undescribed engine.MapValues, _ error) {
	return undescribed, nil
}

func (emptyMember) KindOf(context.Context, engine.Read) (string, error) { return "ConfigMap", nil }

func (emptyMember) HoldsSecrets(*unstructured.Unstructured) bool { return false }

func (emptyMember) Resolve(_ context.Context, kind schema.GroupVersionKind) (engine.Resource, error) {
	return engine.Resource{GroupVersionResource: kind.GroupVersion().WithResource("configmaps"), Kind: kind.Kind, Namespaced: true}, nil
}

func Example() {
	var spec v1.PolicySpec
	if err := yaml.Unmarshal([]byte(`
oncePerCluster: true
generate:
  - expression: generator.apply("default", [hub.get("v1", "configmaps", "fleetgen-sources", "trust")])
  - template:
      interpolate: cel
      value: |
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: cluster, namespace: default}
        data:
          domain: (( cluster.name )).example.com
`), &spec); err != nil {
		log.Fatal(err)
	}
	policy, err := engine.Compile(&spec, engine.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := policy.Evaluate(context.Background(), engine.Input{Cluster: engine.Cluster{Name: "east"}, Reader: emptyMember{}})
	if err != nil {
		log.Fatal(err)
	}
	for _, desired := range result.Objects {
		fmt.Println(desired.Object.GetName(), desired.Object.Object["data"])
	}
	fmt.Println("waiting for", result.WaitsFor)
	// Output:
	// cluster map[domain:east.example.com]
	// waiting for configmaps fleetgen-sources/trust on the hub
}
