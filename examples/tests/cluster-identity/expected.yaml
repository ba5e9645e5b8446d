apiVersion: v1
data:
  environment: prod
  id: 13605eeb-b047-548e-875a-d9cdc8878c69
  kubernetesVersion: v1.34.0
  name: prod-1
kind: ConfigMap
metadata:
  name: cluster-identity
  namespace: default
