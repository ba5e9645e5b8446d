apiVersion: v1
kind: Secret
metadata:
  name: fleetgen-hub-token
  namespace: fleetgen-system
  annotations:
    kubernetes.io/service-account.name: fleetgen-hub
type: kubernetes.io/service-account-token
