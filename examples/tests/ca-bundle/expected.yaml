apiVersion: v1
data:
  ca.crt: |
    certificate of root-1
    certificate of root-2
kind: ConfigMap
metadata:
  name: ca-bundle
  namespace: shop
