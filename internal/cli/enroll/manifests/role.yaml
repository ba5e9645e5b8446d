# With a role of your own, this is all that the hub is given besides.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fleetgen-hub-base
  labels: {rbac.fleetgen.io/aggregate-to-hub: "true"}
rules:
  - {apiGroups: [""], resources: [namespaces], resourceNames: [kube-system], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: fleetgen-hub-role
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "ROLE"}
subjects:
  - {kind: ServiceAccount, namespace: fleetgen-system, name: fleetgen-hub}
