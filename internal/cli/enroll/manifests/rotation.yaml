# The hub renews its own token.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: fleetgen-hub-token
  namespace: fleetgen-system
rules:
  - {apiGroups: [""], resources: [serviceaccounts/token], resourceNames: [fleetgen-hub], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: fleetgen-hub-token
  namespace: fleetgen-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fleetgen-hub-token}
subjects:
  - {kind: ServiceAccount, namespace: fleetgen-system, name: fleetgen-hub}
