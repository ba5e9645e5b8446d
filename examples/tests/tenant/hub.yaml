apiVersion: example.com/v1
kind: Tenant
metadata: {name: mail}
spec: {clusters: [prod-1]}
---
apiVersion: example.com/v1
kind: Tenant
metadata: {name: elsewhere}
spec: {clusters: [prod-2]}
---
apiVersion: example.com/v1
kind: Tenant
metadata: {name: taken}
spec: {clusters: [prod-1]}
