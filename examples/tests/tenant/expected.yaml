apiVersion: v1
kind: Namespace
metadata:
  labels:
    example.com/tenant: mail
    team: mail
  name: mail
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tenant-default-deny
  namespace: mail
spec:
  podSelector: {}
  policyTypes:
  - Ingress
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: tenant
  namespace: mail
spec:
  hard:
    pods: "50"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: tenant
  namespace: mail
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: edit
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: Group
  name: team:mail
