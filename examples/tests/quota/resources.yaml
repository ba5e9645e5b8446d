apiVersion: v1
kind: Namespace
metadata: {name: search, labels: {team: retail, size: large}}
---
apiVersion: v1
kind: Namespace
metadata: {name: shop, labels: {team: retail}}
---
apiVersion: v1
kind: Namespace
metadata: {name: scratch}
