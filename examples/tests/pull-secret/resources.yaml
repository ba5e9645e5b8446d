apiVersion: v1
kind: Namespace
metadata: {name: shop, labels: {team: retail}}
---
apiVersion: v1
kind: Namespace
metadata: {name: scratch}
---
apiVersion: v1
kind: ServiceAccount
metadata: {namespace: shop, name: default}
imagePullSecrets: [{name: their-own}]
