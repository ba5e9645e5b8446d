package engine_test

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

const quotaTemplate = `
apiVersion: v1
kind: ConfigMap
metadata: {name: quota, namespace: (( object.metadata.name ))}
data: {cluster: in-(( cluster.name )), tier: (( object.metadata.labels.tier )), pods: "10"}`

func TestEvaluationsShareNothing(t *testing.T) {
	spec := templating(t, quotaTemplate)
	spec.Variables = []v1.Variable{{Name: "source", Expression: `hub.get("v1", "configmaps", "team", "settings")`}}
	spec.Generate = append(spec.Generate, v1.Generation{Expression: `["a", random()].all(n, generator.apply(n, [variables.source]))`})
	policy, err := engine.Compile(spec, engine.Options{})
	require.NoError(t, err)
	trigger, hub := team(), append(objects(), settings())
	want, err := policy.Evaluate(t.Context(), (&world{hub: hub}).input(trigger))
	require.NoError(t, err)
	require.Len(t, want.Objects, 3)

	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for range 50 {
				got, err := policy.Evaluate(t.Context(), (&world{hub: hub}).input(trigger))
				assert.NoError(t, err)
				assert.Equal(t, want, got)
				for _, d := range got.Objects {
					data, _ := d.Object.Object["data"].(map[string]any)
					clear(data)
				}
			}
		})
	}
	group.Wait()
}

func BenchmarkEvaluate(b *testing.B) {
	for _, c := range []struct {
		name string
		spec *v1.PolicySpec
	}{
		{"template", templating(b, quotaTemplate)},
		{"clone", generating(b, `generator.apply(object.metadata.name, [hub.get("v1", "configmaps", "team", "settings")])`)},
		{"500 objects", generating(b, manyConfigMaps("500"))},
		{"5000 objects", generating(b, manyConfigMaps("5000"))},
	} {
		b.Run(c.name, func(b *testing.B) {
			policy, err := engine.Compile(c.spec, engine.Options{})
			require.NoError(b, err)
			in := (&world{hub: append(objects(), settings())}).input(team())
			b.ReportAllocs()
			for b.Loop() {
				_, err = policy.Evaluate(b.Context(), in)
			}
			require.NoError(b, err)
		})
	}
}

func BenchmarkCompile(b *testing.B) {
	spec := templating(b, quotaTemplate)
	b.ReportAllocs()
	for b.Loop() {
		_, err := engine.Compile(spec, engine.Options{})
		require.NoError(b, err)
	}
}
