package downstream

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/kube/tracking"
)

// This file has what Kubernetes and well-known controllers set in a downstream's body. docs/drift.md has it as a table.

const restartedAt = "/spec/template/metadata/annotations/kubectl.kubernetes.io~1restartedAt"

// filledIn stays unless the policy declares it.
var filledIn = map[string][]path{
	"Service": parsePaths("/spec/clusterIP", "/spec/clusterIPs", "/spec/ipFamilies", "/spec/ipFamilyPolicy",
		"/spec/healthCheckNodePort", "/spec/ports/*/nodePort"),
	"ServiceAccount":        parsePaths("/secrets"),
	"PersistentVolumeClaim": parsePaths("/spec/volumeName", "/spec/storageClassName"),
	"PersistentVolume":      parsePaths("/spec/claimRef"),
	"Namespace":             parsePaths("/spec/finalizers"),
	"Deployment.apps":       parsePaths("/spec/replicas", restartedAt),
	"ReplicaSet.apps":       parsePaths("/spec/replicas"),
	"StatefulSet.apps":      parsePaths("/spec/replicas", restartedAt),
	"DaemonSet.apps":        parsePaths(restartedAt),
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

// takenOver is what others rewrite even if the policy declares it.
func takenOver(desired *unstructured.Unstructured) []path {
	switch kind := kindOf(desired); {
	case kind == "ClusterRole.rbac.authorization.k8s.io" && desired.Object["aggregationRule"] != nil:
		return aggregatedRules
	case kind == "Secret" && desired.Object["type"] == "kubernetes.io/service-account-token":
		return tokenData
	case kind == "Pod":
		return podAdditions
	default:
		return injected(kind, desired)
	}
}

var (
	// injectors are the annotations by which an object asks cert-manager or OpenShift for a CA bundle.
	injectors = []string{
		"cert-manager.io/inject-ca-from", "cert-manager.io/inject-ca-from-secret", "cert-manager.io/inject-apiserver-ca",
		"service.beta.openshift.io/inject-cabundle", "service.alpha.openshift.io/inject-cabundle",
	}
	bundles = map[string][]path{
		"ValidatingWebhookConfiguration.admissionregistration.k8s.io": parsePaths("/webhooks/*/clientConfig/caBundle"),
		"MutatingWebhookConfiguration.admissionregistration.k8s.io":   parsePaths("/webhooks/*/clientConfig/caBundle"),
		"CustomResourceDefinition.apiextensions.k8s.io":               parsePaths("/spec/conversion/webhook/clientConfig/caBundle"),
		"APIService.apiregistration.k8s.io":                           parsePaths("/spec/caBundle"),
		"ConfigMap":                                                   parsePaths("/data/service-ca.crt"),
	}
	trustedBundle = parsePaths("/data/ca-bundle.crt")
)

// injected returns where the CA bundles go that a policy asks for. It does not count if only the live object asks.
func injected(kind string, desired *unstructured.Unstructured) (paths []path) {
	annotations := stringMap(desired, "annotations")
	if slices.ContainsFunc(injectors, func(key string) bool { return annotations[key] != nil && annotations[key] != "false" }) {
		paths = bundles[kind]
	}
	if kind == "ConfigMap" && stringMap(desired, "labels")["config.openshift.io/inject-trusted-cabundle"] == "true" {
		return slices.Concat(paths, trustedBundle)
	}
	return paths
}

// keepPlatformSecrets gives the lists that a ServiceAccount's draft has the pull secret that OpenShift adds to them.
func keepPlatformSecrets(draft, live *unstructured.Unstructured, onlyDeclared bool) *unstructured.Unstructured {
	if kindOf(draft) != "ServiceAccount" {
		return draft
	}
	return graft(draft, where(additionsTo(draft, live, nil), func(a addition) bool {
		declared := draft.Object[a.at.String()] != nil
		return a.index != notInList && tracking.IsPullSecretOf(live, elementName(a.value)) && (declared || !onlyDeclared)
	}))
}

// keepFinished takes the time to live from a Job. The finished Job is the only record that it has run, and one that is
// deleted is made again.
func keepFinished(desired *unstructured.Unstructured) {
	if kindOf(desired) == "Job.batch" {
		unstructured.RemoveNestedField(desired.Object, "spec", "ttlSecondsAfterFinished")
	}
}

// staysHeadless reports whether a Service has no cluster IP although the policy leaves that to the API server. An update
// would be accepted, and change nothing.
func staysHeadless(desired, live *unstructured.Unstructured) bool {
	if kindOf(desired) != "Service" {
		return false
	}
	declared, _ := desired.Object["spec"].(map[string]any)
	stored, _ := live.Object["spec"].(map[string]any)
	address, _ := declared["clusterIP"].(string)
	wantsAddress := address == "" && declared["clusterIPs"] == nil && declared["type"] != "ExternalName"
	return wantsAddress && stored["clusterIP"] == "None"
}

// isSetByPlugin reports whether one of Kubernetes' admission plugins is known to set a field, other than those that are filledIn.
func isSetByPlugin(kind string, a addition) bool {
	return kind == "Ingress.networking.k8s.io" && a.String() == "spec.ingressClassName"
}

// isCommonDefault reports whether an addition is a default that nearly every object of its kind has inside an atomic list.
// Any update gets it again, so it is not worth a dry run.
func isCommonDefault(stored *unstructured.Unstructured, a addition) bool {
	field := a.at.steps[len(a.at.steps)-1]
	switch stored.GroupVersionKind().Group {
	case "networking.k8s.io":
		return field == "protocol" && a.value == "TCP"
	case "rbac.authorization.k8s.io":
		return field == "apiGroup"
	}
	return kindOf(stored) == "LimitRange" && isDerivedLimit(stored, a)
}

// limitSources are the fields of a LimitRange's item from which the API server fills in another.
var limitSources = map[any][]string{"default": {"max"}, "defaultRequest": {"default", "min"}}

// isDerivedLimit reports whether an addition at spec.limits[INDEX].FIELD.RESOURCE repeats a value from such a field.
func isDerivedLimit(stored *unstructured.Unstructured, a addition) bool {
	spec, _ := stored.Object["spec"].(map[string]any)
	limits, _ := spec["limits"].([]any)
	if len(a.at.steps) != 5 {
		return false
	}
	index, inList := a.at.steps[2].(int)
	if !inList || index >= len(limits) {
		return false
	}
	item, _ := limits[index].(map[string]any)
	resource, _ := a.at.steps[4].(string)
	return slices.ContainsFunc(limitSources[a.at.steps[3]], func(source string) bool {
		value, found, _ := unstructured.NestedString(item, source, resource)
		return found && a.value == value
	})
}
