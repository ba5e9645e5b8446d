apiVersion: v1
data:
  .dockerconfigjson: e30=
kind: Secret
metadata:
  name: regcred
  namespace: shop
type: kubernetes.io/dockerconfigjson
---
apiVersion: v1
imagePullSecrets:
- name: their-own
- name: regcred
kind: ServiceAccount
metadata:
  name: default
  namespace: shop
