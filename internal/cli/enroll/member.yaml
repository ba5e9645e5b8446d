apiVersion: v1
kind: Namespace
metadata:
  name: fleetgen-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: fleetgen-hub
  namespace: fleetgen-system
automountServiceAccountToken: false
---
apiVersion: v1
kind: Secret
metadata:
  name: fleetgen-hub-token
  namespace: fleetgen-system
  annotations:
    kubernetes.io/service-account.name: fleetgen-hub
type: kubernetes.io/service-account-token
---
# To let policies use more kinds, add a ClusterRole with this label.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fleetgen-hub
aggregationRule:
  clusterRoleSelectors:
    - matchLabels: {rbac.fleetgen.io/aggregate-to-hub: "true"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fleetgen-hub-base
  labels: {rbac.fleetgen.io/aggregate-to-hub: "true"}
rules:
  - {apiGroups: [""], resources: [namespaces], verbs: [get, list, watch]}
  - {apiGroups: [apps], resources: [deployments], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
  - apiGroups: [""]
    resources: [configmaps, secrets, serviceaccounts, resourcequotas, limitranges]
    verbs: [get, list, watch, create, update, patch, delete]
  - {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [get, list, watch, create, update, patch, delete]}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [get, list, watch, create, update, patch, delete]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [get, list, watch, create, update, patch, delete]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles], resourceNames: [view, edit, admin], verbs: [bind]}
  # A NamespacedGeneratingPolicy acts as the ServiceAccount of this name in its namespace.
  - {apiGroups: [""], resources: [serviceaccounts], resourceNames: [fleetgen], verbs: [impersonate]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: fleetgen-hub
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fleetgen-hub}
subjects:
  - {kind: ServiceAccount, namespace: fleetgen-system, name: fleetgen-hub}
