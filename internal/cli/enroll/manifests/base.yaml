apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fleetgen-hub-base
  labels: {rbac.fleetgen.io/aggregate-to-hub: "true"}
rules:
  - {apiGroups: [""], resources: [namespaces], verbs: [get, list, watch]}
  - {apiGroups: [apps], resources: [deployments], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [events], verbs: [create, list]}
  - apiGroups: [""]
    resources: [configmaps, secrets, serviceaccounts, resourcequotas, limitranges]
    verbs: [get, list, watch, create, update, patch, delete]
  - {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [get, list, watch, create, update, patch, delete]}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [get, list, watch, create, update, patch, delete]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [get, list, watch, create, update, patch, delete]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles], resourceNames: [view, edit, admin], verbs: [bind]}
  # It tells a custom trigger that was deleted from one that went with its CRD.
  - {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [get]}
  # A NamespacedGeneratingPolicy acts as the ServiceAccount of this name in its namespace.
  - {apiGroups: [""], resources: [serviceaccounts], resourceNames: [fleetgen], verbs: [impersonate]}
