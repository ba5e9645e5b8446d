package produced

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/kube/tracking"
)

// IsToken reports whether an object is a ServiceAccount's token, which is of no use apart from that account.
func IsToken(object *unstructured.Unstructured) bool {
	return IsSecret(object) && object.Object["type"] == string(corev1.SecretTypeServiceAccountToken)
}

// CleanClone drops from a normalized copy what belongs to its source alone. The source is nil if it is unknown.
func CleanClone(clone, source *unstructured.Unstructured) {
	metadata := child(clone.Object, "metadata")
	delete(metadata, "finalizers")
	dropKeys(metadata, tracking.Is)
	dropInheritedOwners(clone, source)

	spec := child(clone.Object, "spec")
	switch clone.GroupVersionKind().GroupKind().String() {
	case "Service":
		cleanService(spec)
	case "PersistentVolumeClaim":
		delete(spec, "volumeName")
		marks{
			"pv.kubernetes.io/*", "volume.kubernetes.io/selected-node",
			"volume.kubernetes.io/storage-provisioner", "volume.beta.kubernetes.io/storage-provisioner",
		}.dropFrom(metadata)
	case "ServiceAccount":
		cleanServiceAccount(clone, cmp.Or(source, clone))
	case "Namespace":
		marks{corev1.LabelMetadataName}.dropFrom(metadata)
	case "Job.batch":
		cleanJob(metadata, spec)
	case "Deployment.apps":
		marks{"deployment.kubernetes.io/revision"}.dropFrom(metadata)
	case "DaemonSet.apps":
		marks{"deprecated.daemonset.template.generation"}.dropFrom(metadata)
	}
}

// Extends reports whether a clone's body has a field that its source's lacks.
func Extends(clone, source *unstructured.Unstructured) bool {
	for key, value := range clone.Object {
		original, found := source.Object[key]
		if key != "metadata" && (!found || hasFieldBeyond(value, original)) {
			return true
		}
	}
	return false
}

func hasFieldBeyond(value, original any) bool {
	switch value := value.(type) {
	case map[string]any:
		fields, _ := original.(map[string]any)
		for key, field := range value {
			if counterpart, found := fields[key]; !found || hasFieldBeyond(field, counterpart) {
				return true
			}
		}
	case []any:
		elements, _ := original.([]any)
		for i, element := range value {
			if i >= len(elements) || hasFieldBeyond(element, elements[i]) {
				return true
			}
		}
	}
	return false
}

func dropInheritedOwners(clone, source *unstructured.Unstructured) {
	owners := slices.DeleteFunc(clone.GetOwnerReferences(), func(owner metav1.OwnerReference) bool {
		return source == nil || slices.ContainsFunc(source.GetOwnerReferences(), func(inherited metav1.OwnerReference) bool {
			return inherited.UID == owner.UID
		})
	})
	if len(owners) == 0 {
		owners = nil
	}
	clone.SetOwnerReferences(owners)
}

func cleanService(spec map[string]any) {
	if spec["clusterIP"] != corev1.ClusterIPNone {
		delete(spec, "clusterIP")
		delete(spec, "clusterIPs")
	}
	delete(spec, "healthCheckNodePort")
	ports, _ := spec["ports"].([]any)
	for _, port := range ports {
		fields, _ := port.(map[string]any)
		delete(fields, "nodePort")
	}
}

func cleanServiceAccount(clone, source *unstructured.Unstructured) {
	delete(clone.Object, "secrets")
	secrets, _ := clone.Object["imagePullSecrets"].([]any)
	own := slices.DeleteFunc(slices.Clone(secrets), func(secret any) bool {
		fields, _ := secret.(map[string]any)
		name, _ := fields["name"].(string)
		return tracking.IsPullSecretOf(source, name)
	})
	if len(own) < len(secrets) {
		clone.Object["imagePullSecrets"] = own
	}
	marks{tracking.PullSecretAnnotation}.dropFrom(child(clone.Object, "metadata"))
}

func cleanJob(metadata, spec map[string]any) {
	if manual, _ := spec["manualSelector"].(bool); manual {
		return
	}
	delete(spec, "selector")
	generated := marks{"controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name"}
	generated.dropFrom(metadata)
	generated.dropFrom(child(child(spec, "template"), "metadata"))
}

// child returns the map under a key, or nil.
func child(parent map[string]any, key string) map[string]any {
	fields, _ := parent[key].(map[string]any)
	return fields
}
