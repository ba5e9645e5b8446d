apiVersion: v1
kind: Namespace
metadata: {name: vault, labels: {team: security, pod-security.kubernetes.io/enforce: restricted}}
---
apiVersion: v1
kind: Namespace
metadata: {name: shop, labels: {team: retail}}
---
apiVersion: v1
kind: Namespace
metadata: {name: scratch}
