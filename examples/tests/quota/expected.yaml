apiVersion: v1
kind: ResourceQuota
metadata:
  name: team
  namespace: shop
spec:
  hard:
    pods: 50
    requests.cpu: 4
    requests.memory: 8Gi
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: team
  namespace: search
spec:
  hard:
    pods: 200
    requests.cpu: 16
    requests.memory: 32Gi
