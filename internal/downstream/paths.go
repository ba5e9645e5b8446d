package downstream

import (
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// path leads to a field. In a list, a step is an index, or "*" for every element.
type path []string

var unescape = strings.NewReplacer("~1", "/", "~0", "~")

// parsePaths reads JSON pointers.
func parsePaths(pointers ...string) []path {
	paths := make([]path, len(pointers))
	for i, pointer := range pointers {
		for step := range strings.SplitSeq(strings.TrimPrefix(pointer, "/"), "/") {
			paths[i] = append(paths[i], unescape.Replace(step))
		}
	}
	return paths
}

// filledIn is what Kubernetes' own controllers and admission set. It stays unless the policy declares it.
// docs/lifecycle.md has this table.
var filledIn = map[string][]path{
	"Service":               parsePaths("/spec/clusterIP", "/spec/clusterIPs", "/spec/ipFamilies", "/spec/healthCheckNodePort"),
	"ServiceAccount":        parsePaths("/secrets"),
	"PersistentVolumeClaim": parsePaths("/spec/volumeName", "/spec/storageClassName"),
	"PersistentVolume":      parsePaths("/spec/claimRef"),
	"Namespace":             parsePaths("/spec/finalizers"),
	"Deployment.apps":       parsePaths("/spec/replicas"),
	"ReplicaSet.apps":       parsePaths("/spec/replicas"),
	"StatefulSet.apps":      parsePaths("/spec/replicas"),
	"Job.batch": parsePaths("/spec/selector",
		"/spec/template/metadata/labels/controller-uid", "/spec/template/metadata/labels/batch.kubernetes.io~1controller-uid",
		"/spec/template/metadata/labels/job-name", "/spec/template/metadata/labels/batch.kubernetes.io~1job-name"),
	"Pod": parsePaths("/spec/nodeName", "/spec/serviceAccount", "/spec/serviceAccountName", "/spec/imagePullSecrets",
		"/spec/priority", "/spec/priorityClassName", "/spec/preemptionPolicy", "/spec/overhead",
		"/spec/containers/*/resources", "/spec/initContainers/*/resources"),
}

var (
	aggregatedRules = parsePaths("/rules")
	tokenData       = parsePaths("/data/token", "/data/ca.crt", "/data/namespace")
	podAdditions    = parsePaths("/spec/volumes", "/spec/tolerations", "/spec/ephemeralContainers",
		"/spec/containers/*/volumeMounts", "/spec/initContainers/*/volumeMounts")
)

// takenOver is what Kubernetes rewrites even if the policy declares it.
func takenOver(desired *unstructured.Unstructured) []path {
	switch kind := kindOf(desired); {
	case kind == "ClusterRole.rbac.authorization.k8s.io" && desired.Object["aggregationRule"] != nil:
		return aggregatedRules
	case kind == "Secret" && desired.Object["type"] == "kubernetes.io/service-account-token":
		return tokenData
	case kind == "Pod":
		return podAdditions
	}
	return nil
}

// carry returns to with the field at the path as it is in from, present or not. It modifies to. Maps on the way are
// made as needed and dropped if that empties them; lists keep their length. With keep, a field that to has stays.
func (p path) carry(to, from any, keep bool) any {
	if len(p) == 0 {
		if keep && to != nil {
			return to
		}
		return runtime.DeepCopyJSONValue(from)
	}
	if list, ok := to.([]any); ok {
		others, _ := from.([]any)
		for i := range min(len(list), len(others)) {
			if selects(p[0], i) {
				list[i] = p[1:].carry(list[i], others[i], keep)
			}
		}
		return list
	}
	fields, isMap := to.(map[string]any)
	if to != nil && !isMap {
		return to
	}
	others, _ := from.(map[string]any)
	old := fields[p[0]]
	switch value := p[1:].carry(old, others[p[0]], keep); {
	case value != nil && fields == nil:
		return map[string]any{p[0]: value}
	case value != nil:
		fields[p[0]] = value
	case old != nil:
		delete(fields, p[0])
		if len(fields) == 0 && from == nil {
			return nil
		}
	}
	return to
}

// selects reports whether a step of a path stands for the element with this index.
func selects(step string, index int) bool { return step == "*" || step == strconv.Itoa(index) }
