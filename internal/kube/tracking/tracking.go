// Package tracking knows the labels and annotations by which deployers and copiers find their objects. An object that
// inherited one would be pruned, overwritten or copied onward by that tool.
package tracking

import (
	"slices"
	"strings"
)

var keys = []string{
	"app.kubernetes.io/instance", "app.kubernetes.io/managed-by", "kubectl.kubernetes.io/last-applied-configuration",
	"argocd.argoproj.io/instance", "argocd.argoproj.io/tracking-id", "argocd.argoproj.io/installation-id",
}

var prefixes = []string{
	"applyset.kubernetes.io/", "kustomize.toolkit.fluxcd.io/", "helm.toolkit.fluxcd.io/", "meta.helm.sh/", "helm.sh/",
	"objectset.rio.cattle.io/", "fleet.cattle.io/", "kapp.k14s.io/",
	"reflector.v1.k8s.emberstack.com/", "replicator.v1.mittwald.de/", "kubed.appscode.com/",
}

// Is reports whether the key of a label or an annotation is such a mark.
func Is(key string) bool {
	return slices.Contains(keys, key) || slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}
