package engine

import (
	"maps"
	"slices"

	"github.com/fleetgen/fleetgen/pkg/engine/internal/expr"
)

const clusterName = "cluster"

// clusterReads are the parts of `cluster` that some expressions may look at.
type clusterReads map[expr.Path]bool

func (r clusterReads) add(program *expr.Program) {
	for path := range program.Paths {
		if path.Global == clusterName {
			r[path] = true
		}
	}
}

func (r clusterReads) cover(field, key string) bool {
	return r[expr.Path{Global: clusterName}] || r[expr.Path{Global: clusterName, Field: field}] ||
		r[expr.Path{Global: clusterName, Field: field, Key: key}]
}

// Sees returns a cluster without the labels and annotations that neither the policy nor an exception can read. Two
// clusters that it makes equal give equal results.
func (p *Policy) Sees(c Cluster, exceptions []*Exception) Cluster {
	seen := func(field string, all map[string]string) map[string]string {
		kept := map[string]string{}
		maps.Copy(kept, all)
		maps.DeleteFunc(kept, func(key, _ string) bool {
			byException := slices.ContainsFunc(exceptions, func(x *Exception) bool { return x.cluster.cover(field, key) })
			return !byException && !p.cluster.cover(field, key)
		})
		return kept
	}
	c.Labels, c.Annotations = seen("labels", c.Labels), seen("annotations", c.Annotations)
	return c
}
