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
kind: ClusterRoleBinding
metadata:
  name: fleetgen-hub
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fleetgen-hub}
subjects:
  - {kind: ServiceAccount, namespace: fleetgen-system, name: fleetgen-hub}
