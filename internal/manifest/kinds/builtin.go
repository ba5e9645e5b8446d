package kinds

// builtIn lists the stable kinds of Kubernetes that can be watched. In a group, the preferred version comes first.
var builtIn = []struct{ apiVersion, namespaced, clusterScoped string }{
	{"v1", "ConfigMap Endpoints Event LimitRange PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota " +
		"Secret Service ServiceAccount", "Namespace Node PersistentVolume"},
	{"admissionregistration.k8s.io/v1", "", "MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration " +
		"ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration"},
	{"apiextensions.k8s.io/v1", "", "CustomResourceDefinition"},
	{"apiregistration.k8s.io/v1", "", "APIService"},
	{"apps/v1", "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet", ""},
	{"autoscaling/v2", "HorizontalPodAutoscaler", ""},
	{"autoscaling/v1", "HorizontalPodAutoscaler", ""},
	{"batch/v1", "CronJob Job", ""},
	{"certificates.k8s.io/v1", "PodCertificateRequest", "CertificateSigningRequest ClusterTrustBundle"},
	{"coordination.k8s.io/v1", "Lease", ""},
	{"discovery.k8s.io/v1", "EndpointSlice", ""},
	{"events.k8s.io/v1", "Event", ""},
	{"flowcontrol.apiserver.k8s.io/v1", "", "FlowSchema PriorityLevelConfiguration"},
	{"networking.k8s.io/v1", "Ingress NetworkPolicy", "IngressClass IPAddress ServiceCIDR"},
	{"node.k8s.io/v1", "", "RuntimeClass"},
	{"policy/v1", "PodDisruptionBudget", ""},
	{"rbac.authorization.k8s.io/v1", "Role RoleBinding", "ClusterRole ClusterRoleBinding"},
	{"resource.k8s.io/v1", "ResourceClaim ResourceClaimTemplate", "DeviceClass DeviceTaintRule ResourceSlice"},
	{"scheduling.k8s.io/v1", "", "PriorityClass"},
	{"storage.k8s.io/v1", "CSIStorageCapacity", "CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass"},
}
