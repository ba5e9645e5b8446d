# Written by `make promises`. Never edit it: later versions must take it up as it is.
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-25T12:02:51Z"
  labels:
    kubernetes.io/metadata.name: kube-system
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:kubernetes.io/metadata.name: {}
    manager: kube-apiserver
    operation: Update
    time: "2026-12-25T12:02:51Z"
  name: kube-system
  uid: 7d687158-b36a-4006-985d-99d34bf29da5
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-25T12:03:01Z"
  labels:
    kubernetes.io/metadata.name: mail
    team: mail
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:team: {}
    manager: testbed
    operation: Apply
    time: "2026-12-25T12:03:01Z"
  name: mail
  uid: 73a46bc4-d4e2-49f1-b447-70c7d2bb44e4
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-25T12:03:00Z"
  labels:
    kubernetes.io/metadata.name: shop
    team: shop
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:team: {}
    manager: testbed
    operation: Apply
    time: "2026-12-25T12:03:00Z"
  name: shop
  uid: ad259f88-22c2-4f74-a188-b66dde741bd0
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/owner: '{"hub":"hub","clusterID":"7d687158-b36a-4006-985d-99d34bf29da5","policy":"fleetgen.io/GeneratingPolicy//password","member":"member-1","object":"ConfigMap/default/shared","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"ad259f88-22c2-4f74-a188-b66dde741bd0"},"shared":true,"random":"10fbb03d7cf2a2e4"}'
  creationTimestamp: "2026-12-25T12:03:01Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 7d687158-b36a-4006-985d-99d34bf29da5
    fleetgen.io/hub: hub
    fleetgen.io/policy: password
    fleetgen.io/trigger-uid: ad259f88-22c2-4f74-a188-b66dde741bd0
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/owner: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/cluster-id: {}
          f:fleetgen.io/hub: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/trigger-uid: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:01Z"
  name: shared
  namespace: default
  uid: 2e55eab9-23c9-4a9e-8e52-c316e26d0047
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/owner: '{"hub":"hub","clusterID":"7d687158-b36a-4006-985d-99d34bf29da5","policy":"fleetgen.io/GeneratingPolicy//renamed","member":"member-1","object":"ConfigMap/mail/after","trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"73a46bc4-d4e2-49f1-b447-70c7d2bb44e4"}}'
  creationTimestamp: "2026-12-25T12:03:02Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 7d687158-b36a-4006-985d-99d34bf29da5
    fleetgen.io/hub: hub
    fleetgen.io/policy: renamed
    fleetgen.io/trigger-uid: 73a46bc4-d4e2-49f1-b447-70c7d2bb44e4
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/owner: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/cluster-id: {}
          f:fleetgen.io/hub: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/trigger-uid: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:02Z"
  name: after
  namespace: mail
  uid: ca40aea0-0c65-458d-a159-0288b0b96732
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/owner: '{"hub":"hub","clusterID":"7d687158-b36a-4006-985d-99d34bf29da5","policy":"fleetgen.io/GeneratingPolicy//renamed","member":"member-1","object":"ConfigMap/mail/before","trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"73a46bc4-d4e2-49f1-b447-70c7d2bb44e4"}}'
  creationTimestamp: "2026-12-25T12:03:01Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 7d687158-b36a-4006-985d-99d34bf29da5
    fleetgen.io/hub: hub
    fleetgen.io/policy: renamed
    fleetgen.io/trigger-uid: 73a46bc4-d4e2-49f1-b447-70c7d2bb44e4
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/owner: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/cluster-id: {}
          f:fleetgen.io/hub: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/trigger-uid: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:01Z"
  name: before
  namespace: mail
  uid: 9ad3a711-6d6f-4fb9-a043-640f70d45654
---
apiVersion: v1
data:
  owner: platform
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/owner: '{"hub":"hub","clusterID":"7d687158-b36a-4006-985d-99d34bf29da5","policy":"fleetgen.io/GeneratingPolicy//settings","member":"member-1","object":"ConfigMap/mail/settings","trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"73a46bc4-d4e2-49f1-b447-70c7d2bb44e4"},"declared":{"labels":["tier"]}}'
  creationTimestamp: "2026-12-25T12:03:01Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 7d687158-b36a-4006-985d-99d34bf29da5
    fleetgen.io/hub: hub
    fleetgen.io/policy: settings
    fleetgen.io/trigger-uid: 73a46bc4-d4e2-49f1-b447-70c7d2bb44e4
    tier: base
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:owner: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/owner: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/cluster-id: {}
          f:fleetgen.io/hub: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/trigger-uid: {}
          f:tier: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:01Z"
  name: settings
  namespace: mail
  uid: 49689cbc-0fff-4ed9-b980-8f206547eafb
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/owner: '{"hub":"hub","clusterID":"7d687158-b36a-4006-985d-99d34bf29da5","policy":"fleetgen.io/GeneratingPolicy//welcome","member":"member-1","object":"ConfigMap/mail/welcome","trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"73a46bc4-d4e2-49f1-b447-70c7d2bb44e4"},"released":true,"oneShot":true}'
  creationTimestamp: "2026-12-25T12:03:01Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 7d687158-b36a-4006-985d-99d34bf29da5
    fleetgen.io/hub: hub
    fleetgen.io/policy: welcome
    fleetgen.io/trigger-uid: 73a46bc4-d4e2-49f1-b447-70c7d2bb44e4
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/owner: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/cluster-id: {}
          f:fleetgen.io/hub: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/trigger-uid: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:01Z"
  name: welcome
  namespace: mail
  uid: 3f0078bf-03b7-4d9f-b88e-c35a5a300856
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/owner: '{"hub":"hub","clusterID":"7d687158-b36a-4006-985d-99d34bf29da5","policy":"fleetgen.io/GeneratingPolicy//renamed","member":"member-1","object":"ConfigMap/shop/after","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"ad259f88-22c2-4f74-a188-b66dde741bd0"}}'
  creationTimestamp: "2026-12-25T12:03:02Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 7d687158-b36a-4006-985d-99d34bf29da5
    fleetgen.io/hub: hub
    fleetgen.io/policy: renamed
    fleetgen.io/trigger-uid: ad259f88-22c2-4f74-a188-b66dde741bd0
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/owner: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/cluster-id: {}
          f:fleetgen.io/hub: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/trigger-uid: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:02Z"
  name: after
  namespace: shop
  uid: 61907938-1a08-4a44-8200-d12825605272
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/owner: '{"hub":"hub","clusterID":"7d687158-b36a-4006-985d-99d34bf29da5","policy":"fleetgen.io/GeneratingPolicy//renamed","member":"member-1","object":"ConfigMap/shop/before","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"ad259f88-22c2-4f74-a188-b66dde741bd0"}}'
  creationTimestamp: "2026-12-25T12:03:01Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 7d687158-b36a-4006-985d-99d34bf29da5
    fleetgen.io/hub: hub
    fleetgen.io/policy: renamed
    fleetgen.io/trigger-uid: ad259f88-22c2-4f74-a188-b66dde741bd0
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/owner: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/cluster-id: {}
          f:fleetgen.io/hub: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/trigger-uid: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:01Z"
  name: before
  namespace: shop
  uid: 638aecab-b9ce-4892-a516-d758c1a92809
---
apiVersion: v1
data:
  owner: tenant
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/owner: '{"hub":"hub","clusterID":"7d687158-b36a-4006-985d-99d34bf29da5","policy":"fleetgen.io/GeneratingPolicy//settings","member":"member-1","object":"ConfigMap/shop/settings","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"ad259f88-22c2-4f74-a188-b66dde741bd0"},"declared":{"labels":["tier"]}}'
  creationTimestamp: "2026-12-25T12:03:01Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 7d687158-b36a-4006-985d-99d34bf29da5
    fleetgen.io/hub: hub
    fleetgen.io/policy: settings
    fleetgen.io/trigger-uid: ad259f88-22c2-4f74-a188-b66dde741bd0
    tier: base
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/owner: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/cluster-id: {}
          f:fleetgen.io/hub: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/trigger-uid: {}
          f:tier: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:01Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:owner: {}
    manager: kubectl-edit
    operation: Update
    time: "2026-12-25T12:03:02Z"
  name: settings
  namespace: shop
  uid: c0fdbaf8-acaa-4cc6-8f3b-827a3d49bc4f
---
apiVersion: v1
data:
  password: Z3drd3ZrZ2psdHNldmRzcnBsdGU=
kind: Secret
metadata:
  annotations:
    fleetgen.io/owner: '{"hub":"hub","clusterID":"7d687158-b36a-4006-985d-99d34bf29da5","policy":"fleetgen.io/GeneratingPolicy//password","member":"member-1","object":"Secret/mail/password","trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"73a46bc4-d4e2-49f1-b447-70c7d2bb44e4"},"random":"10fbb03d7cf2a2e4"}'
  creationTimestamp: "2026-12-25T12:03:01Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 7d687158-b36a-4006-985d-99d34bf29da5
    fleetgen.io/hub: hub
    fleetgen.io/policy: password
    fleetgen.io/trigger-uid: 73a46bc4-d4e2-49f1-b447-70c7d2bb44e4
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:password: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/owner: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/cluster-id: {}
          f:fleetgen.io/hub: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/trigger-uid: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:01Z"
  name: password
  namespace: mail
  uid: 282d7aa2-6b56-4f4e-89b2-19d569d731a2
type: Opaque
---
apiVersion: v1
data:
  token: b2xk
kind: Secret
metadata:
  annotations:
    fleetgen.io/owner: '{"hub":"hub","clusterID":"7d687158-b36a-4006-985d-99d34bf29da5","policy":"fleetgen.io/GeneratingPolicy//registry","member":"member-1","object":"Secret/mail/registry","trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"73a46bc4-d4e2-49f1-b447-70c7d2bb44e4"},"source":{"hub":true,"version":"v1","resource":"secrets","namespace":"fleetgen-sources","name":"registry","uid":"db5c99a8-3d03-4da8-9bd9-693c512d7907"}}'
  creationTimestamp: "2026-12-25T12:03:01Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 7d687158-b36a-4006-985d-99d34bf29da5
    fleetgen.io/hub: hub
    fleetgen.io/policy: registry
    fleetgen.io/source-uid: db5c99a8-3d03-4da8-9bd9-693c512d7907
    fleetgen.io/trigger-uid: 73a46bc4-d4e2-49f1-b447-70c7d2bb44e4
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:token: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/owner: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/cluster-id: {}
          f:fleetgen.io/hub: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/source-uid: {}
          f:fleetgen.io/trigger-uid: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:01Z"
  name: registry
  namespace: mail
  uid: 20a7b385-2804-454d-87d6-8de654f72649
type: Opaque
---
apiVersion: v1
data:
  password: cnF3ZnFweG9la3BudXNpaGh0cW0=
kind: Secret
metadata:
  annotations:
    fleetgen.io/owner: '{"hub":"hub","clusterID":"7d687158-b36a-4006-985d-99d34bf29da5","policy":"fleetgen.io/GeneratingPolicy//password","member":"member-1","object":"Secret/shop/password","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"ad259f88-22c2-4f74-a188-b66dde741bd0"},"random":"10fbb03d7cf2a2e4"}'
  creationTimestamp: "2026-12-25T12:03:01Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 7d687158-b36a-4006-985d-99d34bf29da5
    fleetgen.io/hub: hub
    fleetgen.io/policy: password
    fleetgen.io/trigger-uid: ad259f88-22c2-4f74-a188-b66dde741bd0
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:password: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/owner: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/cluster-id: {}
          f:fleetgen.io/hub: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/trigger-uid: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:01Z"
  name: password
  namespace: shop
  uid: b252052d-3c17-4783-87d5-e0a42b4f310e
type: Opaque
---
apiVersion: v1
data:
  token: b2xk
kind: Secret
metadata:
  annotations:
    fleetgen.io/owner: '{"hub":"hub","clusterID":"7d687158-b36a-4006-985d-99d34bf29da5","policy":"fleetgen.io/GeneratingPolicy//registry","member":"member-1","object":"Secret/shop/registry","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"ad259f88-22c2-4f74-a188-b66dde741bd0"},"source":{"hub":true,"version":"v1","resource":"secrets","namespace":"fleetgen-sources","name":"registry","uid":"db5c99a8-3d03-4da8-9bd9-693c512d7907"}}'
  creationTimestamp: "2026-12-25T12:03:01Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 7d687158-b36a-4006-985d-99d34bf29da5
    fleetgen.io/hub: hub
    fleetgen.io/policy: registry
    fleetgen.io/source-uid: db5c99a8-3d03-4da8-9bd9-693c512d7907
    fleetgen.io/trigger-uid: ad259f88-22c2-4f74-a188-b66dde741bd0
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:token: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/owner: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/cluster-id: {}
          f:fleetgen.io/hub: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/source-uid: {}
          f:fleetgen.io/trigger-uid: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:01Z"
  name: registry
  namespace: shop
  uid: e03add52-b206-445b-ac01-cf22d9b26fa7
type: Opaque
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    fleetgen.io/owner: '{"hub":"hub","clusterID":"7d687158-b36a-4006-985d-99d34bf29da5","policy":"policies.kyverno.io/GeneratingPolicy//deny","member":"member-1","object":"NetworkPolicy.networking.k8s.io/mail/deny","trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"73a46bc4-d4e2-49f1-b447-70c7d2bb44e4"}}'
  creationTimestamp: "2026-12-25T12:03:01Z"
  generation: 1
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 7d687158-b36a-4006-985d-99d34bf29da5
    fleetgen.io/hub: hub
    fleetgen.io/policy: deny
    fleetgen.io/trigger-uid: 73a46bc4-d4e2-49f1-b447-70c7d2bb44e4
  managedFields:
  - apiVersion: networking.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:fleetgen.io/owner: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/cluster-id: {}
          f:fleetgen.io/hub: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/trigger-uid: {}
      f:spec:
        f:podSelector: {}
    manager: fleetgen
    operation: Apply
    time: "2026-12-25T12:03:01Z"
  name: deny
  namespace: mail
  uid: 0e2c09a9-9898-43c3-9a22-68bc0a50b090
spec:
  podSelector: {}
  policyTypes:
  - Ingress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    fleetgen.io/owner: '{"hub":"hub","clusterID":"7d687158-b36a-4006-985d-99d34bf29da5","policy":"policies.kyverno.io/GeneratingPolicy//deny","member":"member-1","object":"NetworkPolicy.networking.k8s.io/shop/deny","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"ad259f88-22c2-4f74-a188-b66dde741bd0"}}'
  creationTimestamp: "2026-12-25T12:03:01Z"
  generation: 1
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 7d687158-b36a-4006-985d-99d34bf29da5
    fleetgen.io/hub: hub
    fleetgen.io/policy: deny
    fleetgen.io/trigger-uid: ad259f88-22c2-4f74-a188-b66dde741bd0
  managedFields:
  - apiVersion: networking.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:fleetgen.io/owner: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/cluster-id: {}
          f:fleetgen.io/hub: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/trigger-uid: {}
      f:spec:
        f:podSelector: {}
    manager: fleetgen
    operation: Apply
    time: "2026-12-25T12:03:01Z"
  name: deny
  namespace: shop
  uid: 8a549c6a-f627-4f5f-ad40-82c62f7b04d4
spec:
  podSelector: {}
  policyTypes:
  - Ingress
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  annotations:
    fleetgen.io/owner: '{"hub":"hub","clusterID":"7d687158-b36a-4006-985d-99d34bf29da5","policy":"fleetgen.io/GeneratingPolicy//priority","member":"member-1","object":"PriorityClass.scheduling.k8s.io//batch","trigger":{"uid":"7d687158-b36a-4006-985d-99d34bf29da5"}}'
  creationTimestamp: "2026-12-25T12:03:01Z"
  generation: 1
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 7d687158-b36a-4006-985d-99d34bf29da5
    fleetgen.io/hub: hub
    fleetgen.io/policy: priority
    fleetgen.io/trigger-uid: 7d687158-b36a-4006-985d-99d34bf29da5
  managedFields:
  - apiVersion: scheduling.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/owner: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/cluster-id: {}
          f:fleetgen.io/hub: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/trigger-uid: {}
      f:preemptionPolicy: {}
      f:value: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:01Z"
  name: batch
  uid: b67bef9b-4b8f-4ef8-bddf-976d30793046
preemptionPolicy: PreemptLowerPriority
value: 10
