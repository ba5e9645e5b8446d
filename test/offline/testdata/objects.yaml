apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: shop
      labels: {tenant: "yes", team: sales, size: large}
      annotations: {example.com/share: all, example.com/readers: "Audit,system:masters,Ops"}
  - {apiVersion: v1, kind: Namespace, metadata: {name: ci-7, labels: {tenant: "yes", size: huge}}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: blog, labels: {tenant: "yes"}}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: other}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: sizes, namespace: platform}, data: {small: "5", large: "50"}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: motd, namespace: platform, labels: {shared: "true"}}, data: {text: hello}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: next, namespace: platform, labels: {shared: "true", stage: draft}}}
  - {apiVersion: v1, kind: Secret, metadata: {name: registry, namespace: platform, finalizers: [example.com/keep]}, stringData: {token: example}}
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: own, namespace: shop}
    spec: {selector: {matchLabels: {app: db}}}
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db, namespace: shop}
    spec: {replicas: 3, selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: shop}
    spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: blog}
    spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: single, namespace: shop}
    spec: {replicas: 1, selector: {matchLabels: {app: single}}, template: {metadata: {labels: {app: single}}}}
