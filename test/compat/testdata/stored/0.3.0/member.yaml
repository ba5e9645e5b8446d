# Written by `make sample`. Never edit it: later versions must take it up as it is.
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2027-01-04T14:25:41Z"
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
    time: "2027-01-04T14:25:41Z"
  name: kube-system
  uid: a5e34c36-9d26-42b1-8bae-479c164f81f5
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    fleetgen.io/patches: '[{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/GeneratingPolicy//patched","id":279455376383151,"trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"57c99847-667a-48d4-a86f-94fd92e3b2dc"},"since":[1799072747,1799072748],"secrecy":"public","moment":{"state":"c3b584b07bf7","time":"2027-01-04T14:25:48.422307676Z","resourceVersion":"212"},"edits":[{"path":["f:metadata","f:labels","f:patched"],"value":"6c76a9331e7f"}],"signature":"90b70fbd9dce19c39fe31818a56a82f6"}]'
  creationTimestamp: "2027-01-04T14:25:48Z"
  labels:
    kubernetes.io/metadata.name: mail
    patched: "yes"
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
    time: "2027-01-04T14:25:48Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/patches: {}
        f:labels:
          f:patched: {}
    manager: fleetgen-patch
    operation: Update
    time: "2027-01-04T14:25:48Z"
  name: mail
  uid: 57c99847-667a-48d4-a86f-94fd92e3b2dc
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    requester.fleetgen.io/hub: '"admin" "admin" "system:masters" "system:authenticated"'
  creationTimestamp: "2027-01-04T14:25:55Z"
  labels:
    kubernetes.io/metadata.name: mine
    requested: "yes"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:requested: {}
    manager: testbed
    operation: Apply
    time: "2027-01-04T14:25:55Z"
  name: mine
  uid: a58ac806-9110-4a7f-9b7d-959af6dee98b
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    fleetgen.io/patches: '[{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/GeneratingPolicy//patched","id":82944871876489,"trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"09d52dc4-1b65-4ef2-acb9-f2e09418617a"},"since":[1799072747,1799072746],"secrecy":"public","moment":{"state":"b300fdba22f6","time":"2027-01-04T14:25:47.432200879Z","resourceVersion":"200"},"edits":[{"path":["f:metadata","f:labels","f:patched"],"value":"6c76a9331e7f"}],"signature":"f1b053ca236b22f2fdbaab9cc4dbd3fc"}]'
  creationTimestamp: "2027-01-04T14:25:46Z"
  labels:
    kubernetes.io/metadata.name: shop
    patched: "yes"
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
    time: "2027-01-04T14:25:46Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/patches: {}
        f:labels:
          f:patched: {}
    manager: fleetgen-patch
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: shop
  uid: 09d52dc4-1b65-4ef2-acb9-f2e09418617a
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
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/GeneratingPolicy//password","member":"member-1","object":"ConfigMap/default/shared","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"09d52dc4-1b65-4ef2-acb9-f2e09418617a"},"shared":true,"random":"ed4eff7d8d47bff9","secrecy":"secret"}'
    fleetgen.io/seed: fleetgen.io/GeneratingPolicy//password 09d52dc4-1b65-4ef2-acb9-f2e09418617a
      ec9b9871bbf62595b5755bc49ff06940
  creationTimestamp: "2027-01-04T14:25:47Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: password
    fleetgen.io/trigger-uid: 09d52dc4-1b65-4ef2-acb9-f2e09418617a
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/installation: {}
          f:fleetgen.io/owner: {}
          f:fleetgen.io/seed: {}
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
    time: "2027-01-04T14:25:48Z"
  name: shared
  namespace: default
  uid: c7de5e38-a386-4855-9998-765b0916dac7
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/GeneratingPolicy//renamed","member":"member-1","object":"ConfigMap/mail/after","trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"57c99847-667a-48d4-a86f-94fd92e3b2dc"},"secrecy":"public"}'
  creationTimestamp: "2027-01-04T14:25:48Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: renamed
    fleetgen.io/trigger-uid: 57c99847-667a-48d4-a86f-94fd92e3b2dc
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/installation: {}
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
    time: "2027-01-04T14:25:48Z"
  name: after
  namespace: mail
  uid: dcff5a43-c788-4413-a66d-f8f4493d3119
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/GeneratingPolicy//renamed","member":"member-1","object":"ConfigMap/mail/before","trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"57c99847-667a-48d4-a86f-94fd92e3b2dc"},"secrecy":"public"}'
  creationTimestamp: "2027-01-04T14:25:48Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: renamed
    fleetgen.io/trigger-uid: 57c99847-667a-48d4-a86f-94fd92e3b2dc
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/installation: {}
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
    time: "2027-01-04T14:25:48Z"
  name: before
  namespace: mail
  uid: 6f9a0c72-20ce-429f-85cf-737ea4003f0e
---
apiVersion: v1
data:
  owner: platform
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/GeneratingPolicy//settings","member":"member-1","object":"ConfigMap/mail/settings","trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"57c99847-667a-48d4-a86f-94fd92e3b2dc"},"secrecy":"public","declared":{"labels":["tier"]}}'
  creationTimestamp: "2027-01-04T14:25:48Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: settings
    fleetgen.io/trigger-uid: 57c99847-667a-48d4-a86f-94fd92e3b2dc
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
          f:fleetgen.io/installation: {}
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
    time: "2027-01-04T14:25:48Z"
  name: settings
  namespace: mail
  uid: 3532f859-ed24-424f-950d-a6adf84c7a11
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/GeneratingPolicy//welcome","member":"member-1","object":"ConfigMap/mail/welcome","trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"57c99847-667a-48d4-a86f-94fd92e3b2dc"},"released":true,"oneShot":true,"secrecy":"public"}'
  creationTimestamp: "2027-01-04T14:25:48Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: welcome
    fleetgen.io/trigger-uid: 57c99847-667a-48d4-a86f-94fd92e3b2dc
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/installation: {}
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
    time: "2027-01-04T14:25:48Z"
  name: welcome
  namespace: mail
  uid: ebe334b8-b89f-4f88-a367-7a6014c15918
---
apiVersion: v1
data:
  user: admin
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/GeneratingPolicy//requested","member":"member-1","object":"ConfigMap/mine/creator","trigger":{"version":"v1","resource":"namespaces","name":"mine","uid":"a58ac806-9110-4a7f-9b7d-959af6dee98b"},"secrecy":"public"}'
  creationTimestamp: "2027-01-04T14:25:55Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: requested
    fleetgen.io/trigger-uid: a58ac806-9110-4a7f-9b7d-959af6dee98b
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:user: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/installation: {}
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
    time: "2027-01-04T14:25:55Z"
  name: creator
  namespace: mine
  uid: 20ac49a7-5a5d-4f4d-98a6-17bb6d3f8f6c
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/GeneratingPolicy//renamed","member":"member-1","object":"ConfigMap/shop/after","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"09d52dc4-1b65-4ef2-acb9-f2e09418617a"},"secrecy":"public"}'
  creationTimestamp: "2027-01-04T14:25:48Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: renamed
    fleetgen.io/trigger-uid: 09d52dc4-1b65-4ef2-acb9-f2e09418617a
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/installation: {}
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
    time: "2027-01-04T14:25:48Z"
  name: after
  namespace: shop
  uid: d15df128-ec19-44c9-88e4-bb3f97559c1e
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/GeneratingPolicy//renamed","member":"member-1","object":"ConfigMap/shop/before","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"09d52dc4-1b65-4ef2-acb9-f2e09418617a"},"secrecy":"public"}'
  creationTimestamp: "2027-01-04T14:25:47Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: renamed
    fleetgen.io/trigger-uid: 09d52dc4-1b65-4ef2-acb9-f2e09418617a
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/installation: {}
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
    time: "2027-01-04T14:25:47Z"
  name: before
  namespace: shop
  uid: ea000e4f-9cab-4364-80f9-364c422cdd86
---
apiVersion: v1
data:
  note: kept
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/GeneratingPolicy//legacy.note.rule","member":"member-1","object":"ConfigMap/shop/legacy","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"09d52dc4-1b65-4ef2-acb9-f2e09418617a"},"secrecy":"public"}'
  creationTimestamp: "2027-01-04T14:25:47Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: legacy.note.rule
    fleetgen.io/trigger-uid: 09d52dc4-1b65-4ef2-acb9-f2e09418617a
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:note: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/installation: {}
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
    time: "2027-01-04T14:25:47Z"
  name: legacy
  namespace: shop
  uid: 81bb4ed6-e734-4a0d-b49c-32602c7d184c
---
apiVersion: v1
data:
  size: small
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/GeneratingPolicy//ordered","member":"member-1","object":"ConfigMap/shop/ordered","trigger":{"hub":true,"version":"v1","resource":"configmaps","namespace":"fleetgen-sources","name":"order","uid":"5324bfe0-e705-4678-9fb9-9ce1d1432457","created":1799072749},"secrecy":"public"}'
  creationTimestamp: "2027-01-04T14:25:55Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: ordered
    fleetgen.io/trigger-uid: 5324bfe0-e705-4678-9fb9-9ce1d1432457
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:size: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/installation: {}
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
    time: "2027-01-04T14:25:55Z"
  name: ordered
  namespace: shop
  uid: 8f98e040-530e-4f6f-8636-96ad39bdc49c
---
apiVersion: v1
data:
  value: wanted
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/GeneratingPolicy//protected","member":"member-1","object":"ConfigMap/shop/protected","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"09d52dc4-1b65-4ef2-acb9-f2e09418617a"},"protection":"whole","secrecy":"public"}'
    fleetgen.io/protection: protected ConfigMap/shop/protected
  creationTimestamp: "2027-01-04T14:25:50Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: protected
    fleetgen.io/protected: whole
    fleetgen.io/trigger-uid: 09d52dc4-1b65-4ef2-acb9-f2e09418617a
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:value: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/installation: {}
          f:fleetgen.io/owner: {}
          f:fleetgen.io/protection: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/cluster-id: {}
          f:fleetgen.io/hub: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/protected: {}
          f:fleetgen.io/trigger-uid: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:50Z"
  name: protected
  namespace: shop
  uid: 818a6e2d-ee65-4519-97ab-ead3b4f5d786
---
apiVersion: v1
data:
  owner: tenant
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/GeneratingPolicy//settings","member":"member-1","object":"ConfigMap/shop/settings","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"09d52dc4-1b65-4ef2-acb9-f2e09418617a"},"secrecy":"public","declared":{"labels":["tier"]}}'
  creationTimestamp: "2027-01-04T14:25:47Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: settings
    fleetgen.io/trigger-uid: 09d52dc4-1b65-4ef2-acb9-f2e09418617a
    tier: base
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/installation: {}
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
    time: "2027-01-04T14:25:47Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:owner: {}
    manager: kubectl-edit
    operation: Update
    time: "2027-01-04T14:25:48Z"
  name: settings
  namespace: shop
  uid: 2dfc162f-1770-4ebb-956e-541b9d9b984d
---
apiVersion: v1
data:
  value: wanted
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/NamespacedGeneratingPolicy/shop/tenant","member":"member-1","object":"ConfigMap/shop/tenant","trigger":{"uid":"a5e34c36-9d26-42b1-8bae-479c164f81f5"},"secrecy":"public"}'
  creationTimestamp: "2027-01-04T14:25:50Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: tenant
    fleetgen.io/trigger-uid: a5e34c36-9d26-42b1-8bae-479c164f81f5
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:value: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/installation: {}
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
    time: "2027-01-04T14:25:50Z"
  name: tenant
  namespace: shop
  uid: 03eacefe-f489-45b6-b513-f0d88125ae39
---
apiVersion: v1
data:
  value: old
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/GeneratingPolicy//waiting","member":"member-1","object":"ConfigMap/shop/waiting","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"09d52dc4-1b65-4ef2-acb9-f2e09418617a"},"secrecy":"public"}'
  creationTimestamp: "2027-01-04T14:25:50Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: waiting
    fleetgen.io/trigger-uid: 09d52dc4-1b65-4ef2-acb9-f2e09418617a
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:value: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/installation: {}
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
    time: "2027-01-04T14:25:50Z"
  name: waiting
  namespace: shop
  uid: e8476cfb-2031-4138-9e70-138515aa1db4
---
apiVersion: v1
data:
  password: cnNqbXlteXhieHZvdm5qZWVzZ3Y=
kind: Secret
metadata:
  annotations:
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/GeneratingPolicy//password","member":"member-1","object":"Secret/mail/password","trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"57c99847-667a-48d4-a86f-94fd92e3b2dc"},"random":"ed4eff7d8d47bff9","draws":["f27c46/e39348"]}'
    fleetgen.io/seed: fleetgen.io/GeneratingPolicy//password 57c99847-667a-48d4-a86f-94fd92e3b2dc
      0f2de7e15877a6d055bb5af6a1f32f98
  creationTimestamp: "2027-01-04T14:25:48Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: password
    fleetgen.io/trigger-uid: 57c99847-667a-48d4-a86f-94fd92e3b2dc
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
          f:fleetgen.io/installation: {}
          f:fleetgen.io/owner: {}
          f:fleetgen.io/seed: {}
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
    time: "2027-01-04T14:25:48Z"
  name: password
  namespace: mail
  uid: efdff47c-92b4-4f55-9457-be62d8309860
type: Opaque
---
apiVersion: v1
data:
  token: b2xk
kind: Secret
metadata:
  annotations:
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/GeneratingPolicy//registry","member":"member-1","object":"Secret/mail/registry","trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"57c99847-667a-48d4-a86f-94fd92e3b2dc"},"source":{"hub":true,"version":"v1","resource":"secrets","namespace":"fleetgen-sources","name":"registry","uid":"7d0a7e8b-62f1-416b-925c-83d7c0302d14"}}'
  creationTimestamp: "2027-01-04T14:25:48Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: registry
    fleetgen.io/source-uid: 7d0a7e8b-62f1-416b-925c-83d7c0302d14
    fleetgen.io/trigger-uid: 57c99847-667a-48d4-a86f-94fd92e3b2dc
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
          f:fleetgen.io/installation: {}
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
    time: "2027-01-04T14:25:48Z"
  name: registry
  namespace: mail
  uid: ac2c272a-f331-4571-a701-77bc904b5445
type: Opaque
---
apiVersion: v1
data:
  token: b2xk
kind: Secret
metadata:
  annotations:
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/GeneratingPolicy//staged","member":"member-1","object":"Secret/mail/staged","trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"57c99847-667a-48d4-a86f-94fd92e3b2dc"},"source":{"hub":true,"version":"v1","resource":"secrets","namespace":"fleetgen-sources","name":"staged","uid":"15a5ce48-2126-405c-b8f9-3dfd80671b67"}}'
  creationTimestamp: "2027-01-04T14:25:48Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: staged
    fleetgen.io/source-uid: 15a5ce48-2126-405c-b8f9-3dfd80671b67
    fleetgen.io/trigger-uid: 57c99847-667a-48d4-a86f-94fd92e3b2dc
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
          f:fleetgen.io/installation: {}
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
    time: "2027-01-04T14:25:48Z"
  name: staged
  namespace: mail
  uid: c8f86025-7e32-4b22-95a3-52772d59ac5f
type: Opaque
---
apiVersion: v1
data:
  password: ZWF6cm95dGpjb3dob2tuaHBxY2g=
kind: Secret
metadata:
  annotations:
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/GeneratingPolicy//successor","member":"member-1","object":"Secret/shop/inherited","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"09d52dc4-1b65-4ef2-acb9-f2e09418617a"},"random":"a689d6d146dfb9e1","draws":["e89dad/7e566a"]}'
    fleetgen.io/seed: fleetgen.io/GeneratingPolicy//former 09d52dc4-1b65-4ef2-acb9-f2e09418617a
      700215ebaf79919c45469a4e44a52618
  creationTimestamp: "2027-01-04T14:25:50Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: successor
    fleetgen.io/trigger-uid: 09d52dc4-1b65-4ef2-acb9-f2e09418617a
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
          f:fleetgen.io/installation: {}
          f:fleetgen.io/owner: {}
          f:fleetgen.io/seed: {}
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
    time: "2027-01-04T14:25:55Z"
  name: inherited
  namespace: shop
  uid: 81ef37e9-c86a-4d4e-b1d9-7f8065e7f8bb
type: Opaque
---
apiVersion: v1
data:
  password: dWNic2lrZnF0a2FqbnFrbmF2Y24=
kind: Secret
metadata:
  annotations:
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/GeneratingPolicy//password","member":"member-1","object":"Secret/shop/password","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"09d52dc4-1b65-4ef2-acb9-f2e09418617a"},"random":"ed4eff7d8d47bff9","draws":["f27c46/e39348"]}'
    fleetgen.io/seed: fleetgen.io/GeneratingPolicy//password 09d52dc4-1b65-4ef2-acb9-f2e09418617a
      ec9b9871bbf62595b5755bc49ff06940
  creationTimestamp: "2027-01-04T14:25:47Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: password
    fleetgen.io/trigger-uid: 09d52dc4-1b65-4ef2-acb9-f2e09418617a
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
          f:fleetgen.io/installation: {}
          f:fleetgen.io/owner: {}
          f:fleetgen.io/seed: {}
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
    time: "2027-01-04T14:25:47Z"
  name: password
  namespace: shop
  uid: f51bf29d-d27e-491b-9c82-cc4de80263ed
type: Opaque
---
apiVersion: v1
data:
  token: b2xk
kind: Secret
metadata:
  annotations:
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/GeneratingPolicy//registry","member":"member-1","object":"Secret/shop/registry","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"09d52dc4-1b65-4ef2-acb9-f2e09418617a"},"source":{"hub":true,"version":"v1","resource":"secrets","namespace":"fleetgen-sources","name":"registry","uid":"7d0a7e8b-62f1-416b-925c-83d7c0302d14"}}'
  creationTimestamp: "2027-01-04T14:25:47Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: registry
    fleetgen.io/source-uid: 7d0a7e8b-62f1-416b-925c-83d7c0302d14
    fleetgen.io/trigger-uid: 09d52dc4-1b65-4ef2-acb9-f2e09418617a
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
          f:fleetgen.io/installation: {}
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
    time: "2027-01-04T14:25:47Z"
  name: registry
  namespace: shop
  uid: cd39f7e1-06e7-446c-a41b-9e3353169d47
type: Opaque
---
apiVersion: v1
data:
  token: b2xk
kind: Secret
metadata:
  annotations:
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/GeneratingPolicy//staged","member":"member-1","object":"Secret/shop/staged","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"09d52dc4-1b65-4ef2-acb9-f2e09418617a"},"source":{"hub":true,"version":"v1","resource":"secrets","namespace":"fleetgen-sources","name":"staged","uid":"15a5ce48-2126-405c-b8f9-3dfd80671b67"}}'
  creationTimestamp: "2027-01-04T14:25:47Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: staged
    fleetgen.io/source-uid: 15a5ce48-2126-405c-b8f9-3dfd80671b67
    fleetgen.io/trigger-uid: 09d52dc4-1b65-4ef2-acb9-f2e09418617a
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
          f:fleetgen.io/installation: {}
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
    time: "2027-01-04T14:25:47Z"
  name: staged
  namespace: shop
  uid: 05cb149e-3f13-4d37-b3b1-db8abe726179
type: Opaque
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"policies.kyverno.io/GeneratingPolicy//deny","member":"member-1","object":"NetworkPolicy.networking.k8s.io/mail/deny","trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"57c99847-667a-48d4-a86f-94fd92e3b2dc"},"secrecy":"public"}'
  creationTimestamp: "2027-01-04T14:25:48Z"
  generation: 1
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: deny
    fleetgen.io/trigger-uid: 57c99847-667a-48d4-a86f-94fd92e3b2dc
  managedFields:
  - apiVersion: networking.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:fleetgen.io/installation: {}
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
    time: "2027-01-04T14:25:48Z"
  name: deny
  namespace: mail
  uid: c4f51e65-e1e2-4ebf-81c2-4ab3ba5eaadd
spec:
  podSelector: {}
  policyTypes:
  - Ingress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"policies.kyverno.io/GeneratingPolicy//deny","member":"member-1","object":"NetworkPolicy.networking.k8s.io/shop/deny","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"09d52dc4-1b65-4ef2-acb9-f2e09418617a"},"secrecy":"public"}'
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 1
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: deny
    fleetgen.io/trigger-uid: 09d52dc4-1b65-4ef2-acb9-f2e09418617a
  managedFields:
  - apiVersion: networking.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:fleetgen.io/installation: {}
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
    time: "2027-01-04T14:25:47Z"
  name: deny
  namespace: shop
  uid: f38e7793-d636-4904-b2cb-b3c13b1110ed
spec:
  podSelector: {}
  policyTypes:
  - Ingress
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  annotations:
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/GeneratingPolicy//priority","member":"member-1","object":"PriorityClass.scheduling.k8s.io//batch","trigger":{"uid":"a5e34c36-9d26-42b1-8bae-479c164f81f5"},"secrecy":"public"}'
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 1
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: priority
    fleetgen.io/trigger-uid: a5e34c36-9d26-42b1-8bae-479c164f81f5
  managedFields:
  - apiVersion: scheduling.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/installation: {}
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
    time: "2027-01-04T14:25:47Z"
  name: batch
  uid: 34890e96-8570-4101-a6c5-e9d69d213b99
preemptionPolicy: PreemptLowerPriority
value: 10
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  creationTimestamp: "2027-01-04T14:25:49Z"
  managedFields:
  - apiVersion: rbac.authorization.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:roleRef: {}
      f:subjects: {}
    manager: testbed
    operation: Apply
    time: "2027-01-04T14:25:49Z"
  name: fleetgen
  namespace: shop
  uid: 16fcea2e-606e-400f-b5c7-aaa0c3b0d379
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-admin
subjects:
- kind: ServiceAccount
  name: fleetgen
  namespace: shop
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  creationTimestamp: "2027-01-04T14:25:49Z"
  generation: 1
  managedFields:
  - apiVersion: apiextensions.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:group: {}
        f:names:
          f:kind: {}
          f:plural: {}
        f:scope: {}
        f:versions: {}
    manager: testbed
    operation: Apply
    time: "2027-01-04T14:25:49Z"
  - apiVersion: apiextensions.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:acceptedNames:
          f:kind: {}
          f:listKind: {}
          f:plural: {}
          f:singular: {}
        f:conditions:
          k:{"type":"Established"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"NamesAccepted"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:reason: {}
            f:status: {}
            f:type: {}
    manager: kube-apiserver
    operation: Update
    subresource: status
    time: "2027-01-04T14:25:49Z"
  name: dials.example.com
  uid: 0e792b17-c828-4829-a1d6-93f708b42d2b
spec:
  conversion:
    strategy: None
  group: example.com
  names:
    kind: Dial
    listKind: DialList
    plural: dials
    singular: dial
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-preserve-unknown-fields: true
    served: true
    storage: true
status:
  acceptedNames:
    kind: Dial
    listKind: DialList
    plural: dials
    singular: dial
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:49Z"
    message: no conflicts found
    reason: NoConflicts
    status: "True"
    type: NamesAccepted
  - lastTransitionTime: "2027-01-04T14:25:49Z"
    message: the initial names have been accepted
    reason: InitialNamesAccepted
    status: "True"
    type: Established
  storedVersions:
  - v1
---
apiVersion: example.com/v1
kind: Dial
metadata:
  annotations:
    fleetgen.io/installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
    fleetgen.io/owner: '{"hub":"hub","clusterID":"a5e34c36-9d26-42b1-8bae-479c164f81f5","policy":"fleetgen.io/GeneratingPolicy//dial","member":"member-1","object":"Dial.example.com/shop/dial","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"09d52dc4-1b65-4ef2-acb9-f2e09418617a"},"secrecy":"public","declared":{"status":true}}'
  creationTimestamp: "2027-01-04T14:25:52Z"
  generation: 1
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: a5e34c36-9d26-42b1-8bae-479c164f81f5
    fleetgen.io/hub: hub
    fleetgen.io/policy: dial
    fleetgen.io/trigger-uid: 09d52dc4-1b65-4ef2-acb9-f2e09418617a
  managedFields:
  - apiVersion: example.com/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/installation: {}
          f:fleetgen.io/owner: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/cluster-id: {}
          f:fleetgen.io/hub: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/trigger-uid: {}
      f:status:
        .: {}
        f:phase: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:52Z"
  name: dial
  namespace: shop
  uid: a05beecf-4994-4e25-8d9f-e9ac56fb19d9
status:
  phase: Open
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  creationTimestamp: "2027-01-04T14:25:49Z"
  generation: 1
  managedFields:
  - apiVersion: admissionregistration.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:failurePolicy: {}
        f:matchConditions:
          k:{"name":"may-not-override"}:
            .: {}
            f:expression: {}
            f:name: {}
        f:matchConstraints: {}
        f:validations: {}
        f:variables:
          k:{"name":"byControlPlane"}: {}
          k:{"name":"declared"}: {}
          k:{"name":"declaredAnnotations"}: {}
          k:{"name":"declaredLabels"}: {}
          k:{"name":"either"}: {}
          k:{"name":"ends"}: {}
          k:{"name":"identity"}: {}
          k:{"name":"isProtected"}: {}
          k:{"name":"keepsAnnotations"}: {}
          k:{"name":"keepsBody"}: {}
          k:{"name":"keepsLabels"}: {}
          k:{"name":"keepsMetadata"}: {}
          k:{"name":"new"}: {}
          k:{"name":"newAnnotations"}: {}
          k:{"name":"newLabels"}: {}
          k:{"name":"old"}: {}
          k:{"name":"oldAnnotations"}: {}
          k:{"name":"oldLabels"}: {}
          k:{"name":"wasProtected"}: {}
          k:{"name":"whole"}: {}
    manager: testbed
    operation: Apply
    time: "2027-01-04T14:25:49Z"
  name: fleetgen-protection
  uid: 86176929-c6ab-48e8-bfde-42ae73cedd4f
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: request.?options.?fieldManager.orValue("") == "fleetgen-probe" ||
      !authorizer.group("fleetgen.io").resource("downstreams").check("override").allowed()
    name: may-not-override
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector:
      matchExpressions:
      - key: fleetgen.io/protected
        operator: Exists
    resourceRules:
    - apiGroups:
      - '*'
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - '*/*'
      scope: '*'
  validations:
  - expression: variables.wasProtected || !variables.isProtected
    message: only a fleetgen hub may protect an object; remove the label fleetgen.io/protected
    reason: Forbidden
  - expression: '!variables.wasProtected || variables.byControlPlane || variables.ends
      || request.operation == "UPDATE" && variables.keepsMetadata && (!variables.whole
      || variables.keepsBody)'
    message: a fleetgen policy protects this object. To change or delete it, ask for
      a PolicyException
    messageExpression: '"the fleetgen policy " + string(variables.oldAnnotations["fleetgen.io/protection"]).split("
      ")[0] + " of hub " + string(variables.oldLabels[?"fleetgen.io/hub"].orValue("(unknown)"))
      + " protects this object. To change or delete it, ask whoever runs that hub
      for a PolicyException"'
    reason: Forbidden
  variables:
  - expression: 'oldObject == null ? dyn({}) : dyn(oldObject.metadata)'
    name: old
  - expression: 'object == null ? dyn({}) : dyn(object.metadata)'
    name: new
  - expression: variables.old.?labels.orValue({})
    name: oldLabels
  - expression: variables.new.?labels.orValue({})
    name: newLabels
  - expression: variables.old.?annotations.orValue({})
    name: oldAnnotations
  - expression: variables.new.?annotations.orValue({})
    name: newAnnotations
  - expression: 'oldObject == null ? variables.new : variables.old'
    name: either
  - expression: '" " + request.kind.kind + (request.kind.group == "" ? "" : "." +
      request.kind.group) + "/" + variables.either[?"namespace"].orValue("") + "/"
      + variables.either.?name.orValue("")'
    name: identity
  - expression: '"fleetgen.io/protected" in variables.oldLabels && variables.oldAnnotations[?"fleetgen.io/protection"].orValue("").endsWith(variables.identity)'
    name: wasProtected
  - expression: '"fleetgen.io/protected" in variables.newLabels && variables.newAnnotations[?"fleetgen.io/protection"].orValue("").endsWith(variables.identity)'
    name: isProtected
  - expression: request.userInfo.username in ["system:kube-controller-manager", "system:kube-scheduler",
      "system:apiserver"] || request.userInfo.username.startsWith("system:serviceaccount:kube-system:")
    name: byControlPlane
  - expression: variables.oldLabels["fleetgen.io/protected"] != "marks"
    name: whole
  - expression: 'variables.whole ? string(variables.oldAnnotations[?"fleetgen.io/owner"].orValue("")).find(''"declared":.*'')
      : ""'
    name: declared
  - expression: variables.declared.find('"labels":[^]]*').replace('"labels":', "")
    name: declaredLabels
  - expression: variables.declared.find('"annotations":[^]]*').replace('"annotations":',
      "")
    name: declaredAnnotations
  - expression: '[variables.oldLabels, variables.newLabels].all(labels, labels.all(key,
      variables.newLabels[?key] == variables.oldLabels[?key] || !(key.startsWith("fleetgen.io/")
      || key == "app.kubernetes.io/managed-by" || variables.declaredLabels.contains(''"''
      + key + ''"''))))'
    name: keepsLabels
  - expression: '[variables.oldAnnotations, variables.newAnnotations].all(annotations,
      annotations.all(key, variables.newAnnotations[?key] == variables.oldAnnotations[?key]
      || !(key.startsWith("fleetgen.io/") && key != "fleetgen.io/patches" || variables.declaredAnnotations.contains(''"''
      + key + ''"''))))'
    name: keepsAnnotations
  - expression: variables.keepsLabels && variables.keepsAnnotations && variables.new.?ownerReferences.orValue([])
      == variables.old.?ownerReferences.orValue([])
    name: keepsMetadata
  - expression: has(variables.old.deletionTimestamp) && size(variables.new.?finalizers.orValue([]))
      == 0
    name: ends
  - expression: dyn(object).all(key, key in ["metadata", "status"] || key in dyn(oldObject)
      && dyn(object)[key] == dyn(oldObject)[key]) && dyn(oldObject).all(key, key in
      ["metadata", "status"] || key in dyn(object))
    name: keepsBody
status: {}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  creationTimestamp: "2027-01-04T14:25:49Z"
  generation: 1
  managedFields:
  - apiVersion: admissionregistration.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:policyName: {}
        f:validationActions:
          v:"Deny": {}
    manager: testbed
    operation: Apply
    time: "2027-01-04T14:25:49Z"
  name: fleetgen-protection
  uid: 68af3a07-9fa1-4906-8c97-485a96ba694c
spec:
  policyName: fleetgen-protection
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  creationTimestamp: "2027-01-04T14:25:50Z"
  generation: 1
  labels:
    fleetgen.io/requester-of: hub
  managedFields:
  - apiVersion: admissionregistration.k8s.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:fleetgen.io/requester-of: {}
      f:spec:
        f:failurePolicy: {}
        f:matchConditions:
          .: {}
          k:{"name":"dry-run"}:
            .: {}
            f:expression: {}
            f:name: {}
        f:matchConstraints: {}
        f:mutations: {}
        f:reinvocationPolicy: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:50Z"
  name: fleetgen-requester-probe-08d33503ee27
  uid: 75d41069-6a8d-44e9-90d9-f7f136131c03
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: request.dryRun
    name: dry-run
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector:
      matchLabels:
        fleetgen.io/requester-of: hub
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - events
      scope: '*'
  mutations:
  - jsonPatch:
      expression: '[JSONPatch{op: "add", path: "/metadata/annotations", value: {"requester.fleetgen.io/hub":
        "probe"}}]'
    patchType: JSONPatch
  reinvocationPolicy: Never
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  creationTimestamp: "2027-01-04T14:25:51Z"
  generation: 1
  labels:
    fleetgen.io/requester-of: hub
  managedFields:
  - apiVersion: admissionregistration.k8s.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:fleetgen.io/requester-of: {}
      f:spec:
        f:failurePolicy: {}
        f:matchConditions:
          .: {}
          k:{"name":"differs"}:
            .: {}
            f:expression: {}
            f:name: {}
        f:matchConstraints: {}
        f:mutations: {}
        f:reinvocationPolicy: {}
        f:variables: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:51Z"
  name: fleetgen-requester.namespaces-08d33503ee27
  uid: 0e99580d-3248-47ed-8c53-92f0695df8bd
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: '(has(object.metadata) && has(object.metadata.annotations) && "requester.fleetgen.io/hub"
      in object.metadata.annotations ? string(object.metadata.annotations["requester.fleetgen.io/hub"])
      : "") != (request.operation == "UPDATE" ? (has(oldObject.metadata) && has(oldObject.metadata.annotations)
      && "requester.fleetgen.io/hub" in oldObject.metadata.annotations ? string(oldObject.metadata.annotations["requester.fleetgen.io/hub"])
      : "") : has(request.subResource) && request.subResource != "" || request.resource.resource
      == "bindings" && request.resource.group == "" ? "" : ([has(request.userInfo.username)
      ? request.userInfo.username : "", has(request.userInfo.uid) ? request.userInfo.uid
      : ""] + (has(request.userInfo.groups) ? request.userInfo.groups : [])).map(part,
      strings.quote(part)).join(" "))'
    name: differs
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      resources:
      - namespaces
      - namespaces/*
      scope: '*'
  mutations:
  - jsonPatch:
      expression: 'variables.wanted == "" ? [JSONPatch{op: "remove", path: "/metadata/annotations/requester.fleetgen.io~1hub"}]
        : has(object.metadata) && has(object.metadata.annotations) ? [JSONPatch{op:
        "add", path: "/metadata/annotations/requester.fleetgen.io~1hub", value: variables.wanted}]
        : [JSONPatch{op: "add", path: "/metadata/annotations", value: {"requester.fleetgen.io/hub":
        variables.wanted}}]'
    patchType: JSONPatch
  reinvocationPolicy: IfNeeded
  variables:
  - expression: '(request.operation == "UPDATE" ? (has(oldObject.metadata) && has(oldObject.metadata.annotations)
      && "requester.fleetgen.io/hub" in oldObject.metadata.annotations ? string(oldObject.metadata.annotations["requester.fleetgen.io/hub"])
      : "") : has(request.subResource) && request.subResource != "" || request.resource.resource
      == "bindings" && request.resource.group == "" ? "" : ([has(request.userInfo.username)
      ? request.userInfo.username : "", has(request.userInfo.uid) ? request.userInfo.uid
      : ""] + (has(request.userInfo.groups) ? request.userInfo.groups : [])).map(part,
      strings.quote(part)).join(" "))'
    name: wanted
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  creationTimestamp: "2027-01-04T14:25:50Z"
  generation: 1
  labels:
    fleetgen.io/requester-of: hub
  managedFields:
  - apiVersion: admissionregistration.k8s.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:fleetgen.io/requester-of: {}
      f:spec:
        f:policyName: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:50Z"
  name: fleetgen-requester-probe-08d33503ee27
  uid: 6facadd7-1428-45c3-bf1d-67001f2afbe9
spec:
  policyName: fleetgen-requester-probe-08d33503ee27
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  creationTimestamp: "2027-01-04T14:25:51Z"
  generation: 1
  labels:
    fleetgen.io/requester-of: hub
  managedFields:
  - apiVersion: admissionregistration.k8s.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:fleetgen.io/requester-of: {}
      f:spec:
        f:policyName: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:51Z"
  name: fleetgen-requester.namespaces-08d33503ee27
  uid: 6e169680-0b00-49ba-9014-f818d51849ab
spec:
  policyName: fleetgen-requester.namespaces-08d33503ee27
