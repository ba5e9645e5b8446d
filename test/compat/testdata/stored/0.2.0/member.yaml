# Written by `make promises`. Never edit it: later versions must take it up as it is.
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-29T20:25:03Z"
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
    time: "2026-12-29T20:25:03Z"
  name: kube-system
  uid: 97918a81-bc5f-4817-a54f-0f79df7457ba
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
    fleetgen.io/patches: '[{"hub":"hub","clusterID":"97918a81-bc5f-4817-a54f-0f79df7457ba","policy":"fleetgen.io/GeneratingPolicy//patched","id":279455376383151,"trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"5492af29-f13b-45b8-afa6-c4ee95bc4191"},"since":[1798575909,1798575909],"moment":{"state":"ec4a5528f48b","time":"2026-12-29T20:25:09.442876893Z","resourceVersion":"203"},"edits":[{"path":["f:metadata","f:labels","f:patched"],"value":"6c76a9331e7f"}],"signature":"d461e06ec8319f069c5bb85e0834f847"}]'
  creationTimestamp: "2026-12-29T20:25:09Z"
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
    time: "2026-12-29T20:25:09Z"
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
    time: "2026-12-29T20:25:09Z"
  name: mail
  uid: 5492af29-f13b-45b8-afa6-c4ee95bc4191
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
    fleetgen.io/patches: '[{"hub":"hub","clusterID":"97918a81-bc5f-4817-a54f-0f79df7457ba","policy":"fleetgen.io/GeneratingPolicy//patched","id":82944871876489,"trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"37e9d476-3932-44ba-a364-11216b63c6cb"},"since":[1798575909,1798575908],"moment":{"state":"0e32eed9af3a","time":"2026-12-29T20:25:09.441129663Z","resourceVersion":"200"},"edits":[{"path":["f:metadata","f:labels","f:patched"],"value":"6c76a9331e7f"}],"signature":"9d673bdc6dbc44e4528b8e9374413f80"}]'
  creationTimestamp: "2026-12-29T20:25:08Z"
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
    time: "2026-12-29T20:25:08Z"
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
    time: "2026-12-29T20:25:09Z"
  name: shop
  uid: 37e9d476-3932-44ba-a364-11216b63c6cb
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
    fleetgen.io/installation: ad1e80a6-f675-46de-ab85-0ad62e2903b0
    fleetgen.io/owner: '{"hub":"hub","clusterID":"97918a81-bc5f-4817-a54f-0f79df7457ba","policy":"fleetgen.io/GeneratingPolicy//password","member":"member-1","object":"ConfigMap/default/shared","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"37e9d476-3932-44ba-a364-11216b63c6cb"},"shared":true,"random":"ee796f534b3cb457"}'
    fleetgen.io/seed: fleetgen.io/GeneratingPolicy//password 37e9d476-3932-44ba-a364-11216b63c6cb
      446b8d6f9df4c5169c552c4586c1108a
  creationTimestamp: "2026-12-29T20:25:09Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 97918a81-bc5f-4817-a54f-0f79df7457ba
    fleetgen.io/hub: hub
    fleetgen.io/policy: password
    fleetgen.io/trigger-uid: 37e9d476-3932-44ba-a364-11216b63c6cb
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
    time: "2026-12-29T20:25:09Z"
  name: shared
  namespace: default
  uid: 33ddad1d-ade3-496d-8373-518f031d7110
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/installation: ad1e80a6-f675-46de-ab85-0ad62e2903b0
    fleetgen.io/owner: '{"hub":"hub","clusterID":"97918a81-bc5f-4817-a54f-0f79df7457ba","policy":"fleetgen.io/GeneratingPolicy//renamed","member":"member-1","object":"ConfigMap/mail/after","trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"5492af29-f13b-45b8-afa6-c4ee95bc4191"}}'
  creationTimestamp: "2026-12-29T20:25:10Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 97918a81-bc5f-4817-a54f-0f79df7457ba
    fleetgen.io/hub: hub
    fleetgen.io/policy: renamed
    fleetgen.io/trigger-uid: 5492af29-f13b-45b8-afa6-c4ee95bc4191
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
    time: "2026-12-29T20:25:10Z"
  name: after
  namespace: mail
  uid: fda74127-d8ec-43d2-aeff-d2e32aecb2ec
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/installation: ad1e80a6-f675-46de-ab85-0ad62e2903b0
    fleetgen.io/owner: '{"hub":"hub","clusterID":"97918a81-bc5f-4817-a54f-0f79df7457ba","policy":"fleetgen.io/GeneratingPolicy//renamed","member":"member-1","object":"ConfigMap/mail/before","trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"5492af29-f13b-45b8-afa6-c4ee95bc4191"}}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 97918a81-bc5f-4817-a54f-0f79df7457ba
    fleetgen.io/hub: hub
    fleetgen.io/policy: renamed
    fleetgen.io/trigger-uid: 5492af29-f13b-45b8-afa6-c4ee95bc4191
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
    time: "2026-12-29T20:25:09Z"
  name: before
  namespace: mail
  uid: 6750baf7-f5e6-482c-b5f9-ca09d2d5c706
---
apiVersion: v1
data:
  owner: platform
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/installation: ad1e80a6-f675-46de-ab85-0ad62e2903b0
    fleetgen.io/owner: '{"hub":"hub","clusterID":"97918a81-bc5f-4817-a54f-0f79df7457ba","policy":"fleetgen.io/GeneratingPolicy//settings","member":"member-1","object":"ConfigMap/mail/settings","trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"5492af29-f13b-45b8-afa6-c4ee95bc4191"},"declared":{"labels":["tier"]}}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 97918a81-bc5f-4817-a54f-0f79df7457ba
    fleetgen.io/hub: hub
    fleetgen.io/policy: settings
    fleetgen.io/trigger-uid: 5492af29-f13b-45b8-afa6-c4ee95bc4191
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
    time: "2026-12-29T20:25:09Z"
  name: settings
  namespace: mail
  uid: e4b0b26c-bc63-4d27-a439-98e9f4d69174
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/installation: ad1e80a6-f675-46de-ab85-0ad62e2903b0
    fleetgen.io/owner: '{"hub":"hub","clusterID":"97918a81-bc5f-4817-a54f-0f79df7457ba","policy":"fleetgen.io/GeneratingPolicy//welcome","member":"member-1","object":"ConfigMap/mail/welcome","trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"5492af29-f13b-45b8-afa6-c4ee95bc4191"},"released":true,"oneShot":true}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 97918a81-bc5f-4817-a54f-0f79df7457ba
    fleetgen.io/hub: hub
    fleetgen.io/policy: welcome
    fleetgen.io/trigger-uid: 5492af29-f13b-45b8-afa6-c4ee95bc4191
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
    time: "2026-12-29T20:25:09Z"
  name: welcome
  namespace: mail
  uid: 87adaaaf-ae17-4c8e-94fa-704b0796cc0b
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/installation: ad1e80a6-f675-46de-ab85-0ad62e2903b0
    fleetgen.io/owner: '{"hub":"hub","clusterID":"97918a81-bc5f-4817-a54f-0f79df7457ba","policy":"fleetgen.io/GeneratingPolicy//renamed","member":"member-1","object":"ConfigMap/shop/after","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"37e9d476-3932-44ba-a364-11216b63c6cb"}}'
  creationTimestamp: "2026-12-29T20:25:10Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 97918a81-bc5f-4817-a54f-0f79df7457ba
    fleetgen.io/hub: hub
    fleetgen.io/policy: renamed
    fleetgen.io/trigger-uid: 37e9d476-3932-44ba-a364-11216b63c6cb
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
    time: "2026-12-29T20:25:10Z"
  name: after
  namespace: shop
  uid: b03fb906-d3e5-44eb-8c6d-fb753c0b6f96
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/installation: ad1e80a6-f675-46de-ab85-0ad62e2903b0
    fleetgen.io/owner: '{"hub":"hub","clusterID":"97918a81-bc5f-4817-a54f-0f79df7457ba","policy":"fleetgen.io/GeneratingPolicy//renamed","member":"member-1","object":"ConfigMap/shop/before","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"37e9d476-3932-44ba-a364-11216b63c6cb"}}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 97918a81-bc5f-4817-a54f-0f79df7457ba
    fleetgen.io/hub: hub
    fleetgen.io/policy: renamed
    fleetgen.io/trigger-uid: 37e9d476-3932-44ba-a364-11216b63c6cb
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
    time: "2026-12-29T20:25:09Z"
  name: before
  namespace: shop
  uid: 99ff8176-113e-4143-af38-5aca575360e9
---
apiVersion: v1
data:
  note: kept
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/installation: ad1e80a6-f675-46de-ab85-0ad62e2903b0
    fleetgen.io/owner: '{"hub":"hub","clusterID":"97918a81-bc5f-4817-a54f-0f79df7457ba","policy":"fleetgen.io/GeneratingPolicy//legacy.note.rule","member":"member-1","object":"ConfigMap/shop/legacy","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"37e9d476-3932-44ba-a364-11216b63c6cb"}}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 97918a81-bc5f-4817-a54f-0f79df7457ba
    fleetgen.io/hub: hub
    fleetgen.io/policy: legacy.note.rule
    fleetgen.io/trigger-uid: 37e9d476-3932-44ba-a364-11216b63c6cb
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
    time: "2026-12-29T20:25:09Z"
  name: legacy
  namespace: shop
  uid: c885c565-0c07-4b20-9b6d-5744eba7506e
---
apiVersion: v1
data:
  owner: tenant
kind: ConfigMap
metadata:
  annotations:
    fleetgen.io/installation: ad1e80a6-f675-46de-ab85-0ad62e2903b0
    fleetgen.io/owner: '{"hub":"hub","clusterID":"97918a81-bc5f-4817-a54f-0f79df7457ba","policy":"fleetgen.io/GeneratingPolicy//settings","member":"member-1","object":"ConfigMap/shop/settings","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"37e9d476-3932-44ba-a364-11216b63c6cb"},"declared":{"labels":["tier"]}}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 97918a81-bc5f-4817-a54f-0f79df7457ba
    fleetgen.io/hub: hub
    fleetgen.io/policy: settings
    fleetgen.io/trigger-uid: 37e9d476-3932-44ba-a364-11216b63c6cb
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
    time: "2026-12-29T20:25:09Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:owner: {}
    manager: kubectl-edit
    operation: Update
    time: "2026-12-29T20:25:10Z"
  name: settings
  namespace: shop
  uid: 9034fabc-6db0-4207-bde9-5c8d409ae0ca
---
apiVersion: v1
data:
  password: c3RnYmV2dXV3YWxzbGNwdXptY3A=
kind: Secret
metadata:
  annotations:
    fleetgen.io/installation: ad1e80a6-f675-46de-ab85-0ad62e2903b0
    fleetgen.io/owner: '{"hub":"hub","clusterID":"97918a81-bc5f-4817-a54f-0f79df7457ba","policy":"fleetgen.io/GeneratingPolicy//password","member":"member-1","object":"Secret/mail/password","trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"5492af29-f13b-45b8-afa6-c4ee95bc4191"},"random":"ee796f534b3cb457"}'
    fleetgen.io/seed: fleetgen.io/GeneratingPolicy//password 5492af29-f13b-45b8-afa6-c4ee95bc4191
      837edffbba393b76fd594445640b0884
  creationTimestamp: "2026-12-29T20:25:09Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 97918a81-bc5f-4817-a54f-0f79df7457ba
    fleetgen.io/hub: hub
    fleetgen.io/policy: password
    fleetgen.io/trigger-uid: 5492af29-f13b-45b8-afa6-c4ee95bc4191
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
    time: "2026-12-29T20:25:09Z"
  name: password
  namespace: mail
  uid: d1586b98-5f4e-44a8-9a6a-e48cc0cac68b
type: Opaque
---
apiVersion: v1
data:
  token: b2xk
kind: Secret
metadata:
  annotations:
    fleetgen.io/installation: ad1e80a6-f675-46de-ab85-0ad62e2903b0
    fleetgen.io/owner: '{"hub":"hub","clusterID":"97918a81-bc5f-4817-a54f-0f79df7457ba","policy":"fleetgen.io/GeneratingPolicy//registry","member":"member-1","object":"Secret/mail/registry","trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"5492af29-f13b-45b8-afa6-c4ee95bc4191"},"source":{"hub":true,"version":"v1","resource":"secrets","namespace":"fleetgen-sources","name":"registry","uid":"94df97da-b602-42bd-8576-7fde6d52f752"}}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 97918a81-bc5f-4817-a54f-0f79df7457ba
    fleetgen.io/hub: hub
    fleetgen.io/policy: registry
    fleetgen.io/source-uid: 94df97da-b602-42bd-8576-7fde6d52f752
    fleetgen.io/trigger-uid: 5492af29-f13b-45b8-afa6-c4ee95bc4191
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
    time: "2026-12-29T20:25:09Z"
  name: registry
  namespace: mail
  uid: 1dc56b8f-f440-4c7a-b9a7-61fa5363a9fb
type: Opaque
---
apiVersion: v1
data:
  token: b2xk
kind: Secret
metadata:
  annotations:
    fleetgen.io/installation: ad1e80a6-f675-46de-ab85-0ad62e2903b0
    fleetgen.io/owner: '{"hub":"hub","clusterID":"97918a81-bc5f-4817-a54f-0f79df7457ba","policy":"fleetgen.io/GeneratingPolicy//staged","member":"member-1","object":"Secret/mail/staged","trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"5492af29-f13b-45b8-afa6-c4ee95bc4191"},"source":{"hub":true,"version":"v1","resource":"secrets","namespace":"fleetgen-sources","name":"staged","uid":"5e7e6974-4065-46d3-b9c3-90b9c66dca9e"}}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 97918a81-bc5f-4817-a54f-0f79df7457ba
    fleetgen.io/hub: hub
    fleetgen.io/policy: staged
    fleetgen.io/source-uid: 5e7e6974-4065-46d3-b9c3-90b9c66dca9e
    fleetgen.io/trigger-uid: 5492af29-f13b-45b8-afa6-c4ee95bc4191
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
    time: "2026-12-29T20:25:09Z"
  name: staged
  namespace: mail
  uid: 9aa03499-90dc-4623-9664-77c0d576be22
type: Opaque
---
apiVersion: v1
data:
  password: cWxtcXZ1ZHF2ZXZqeGFtd3Zmam0=
kind: Secret
metadata:
  annotations:
    fleetgen.io/installation: ad1e80a6-f675-46de-ab85-0ad62e2903b0
    fleetgen.io/owner: '{"hub":"hub","clusterID":"97918a81-bc5f-4817-a54f-0f79df7457ba","policy":"fleetgen.io/GeneratingPolicy//password","member":"member-1","object":"Secret/shop/password","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"37e9d476-3932-44ba-a364-11216b63c6cb"},"random":"ee796f534b3cb457"}'
    fleetgen.io/seed: fleetgen.io/GeneratingPolicy//password 37e9d476-3932-44ba-a364-11216b63c6cb
      446b8d6f9df4c5169c552c4586c1108a
  creationTimestamp: "2026-12-29T20:25:09Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 97918a81-bc5f-4817-a54f-0f79df7457ba
    fleetgen.io/hub: hub
    fleetgen.io/policy: password
    fleetgen.io/trigger-uid: 37e9d476-3932-44ba-a364-11216b63c6cb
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
    time: "2026-12-29T20:25:09Z"
  name: password
  namespace: shop
  uid: ca019c92-8fdc-4184-94b1-8c3fbf3e21d2
type: Opaque
---
apiVersion: v1
data:
  token: b2xk
kind: Secret
metadata:
  annotations:
    fleetgen.io/installation: ad1e80a6-f675-46de-ab85-0ad62e2903b0
    fleetgen.io/owner: '{"hub":"hub","clusterID":"97918a81-bc5f-4817-a54f-0f79df7457ba","policy":"fleetgen.io/GeneratingPolicy//registry","member":"member-1","object":"Secret/shop/registry","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"37e9d476-3932-44ba-a364-11216b63c6cb"},"source":{"hub":true,"version":"v1","resource":"secrets","namespace":"fleetgen-sources","name":"registry","uid":"94df97da-b602-42bd-8576-7fde6d52f752"}}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 97918a81-bc5f-4817-a54f-0f79df7457ba
    fleetgen.io/hub: hub
    fleetgen.io/policy: registry
    fleetgen.io/source-uid: 94df97da-b602-42bd-8576-7fde6d52f752
    fleetgen.io/trigger-uid: 37e9d476-3932-44ba-a364-11216b63c6cb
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
    time: "2026-12-29T20:25:09Z"
  name: registry
  namespace: shop
  uid: 2a7f0e41-b121-4529-bec7-2ca2de4c31b2
type: Opaque
---
apiVersion: v1
data:
  token: b2xk
kind: Secret
metadata:
  annotations:
    fleetgen.io/installation: ad1e80a6-f675-46de-ab85-0ad62e2903b0
    fleetgen.io/owner: '{"hub":"hub","clusterID":"97918a81-bc5f-4817-a54f-0f79df7457ba","policy":"fleetgen.io/GeneratingPolicy//staged","member":"member-1","object":"Secret/shop/staged","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"37e9d476-3932-44ba-a364-11216b63c6cb"},"source":{"hub":true,"version":"v1","resource":"secrets","namespace":"fleetgen-sources","name":"staged","uid":"5e7e6974-4065-46d3-b9c3-90b9c66dca9e"}}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 97918a81-bc5f-4817-a54f-0f79df7457ba
    fleetgen.io/hub: hub
    fleetgen.io/policy: staged
    fleetgen.io/source-uid: 5e7e6974-4065-46d3-b9c3-90b9c66dca9e
    fleetgen.io/trigger-uid: 37e9d476-3932-44ba-a364-11216b63c6cb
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
    time: "2026-12-29T20:25:09Z"
  name: staged
  namespace: shop
  uid: 80842259-c2c7-4039-83f2-17a64ddfe749
type: Opaque
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    fleetgen.io/installation: ad1e80a6-f675-46de-ab85-0ad62e2903b0
    fleetgen.io/owner: '{"hub":"hub","clusterID":"97918a81-bc5f-4817-a54f-0f79df7457ba","policy":"policies.kyverno.io/GeneratingPolicy//deny","member":"member-1","object":"NetworkPolicy.networking.k8s.io/mail/deny","trigger":{"version":"v1","resource":"namespaces","name":"mail","uid":"5492af29-f13b-45b8-afa6-c4ee95bc4191"}}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  generation: 1
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 97918a81-bc5f-4817-a54f-0f79df7457ba
    fleetgen.io/hub: hub
    fleetgen.io/policy: deny
    fleetgen.io/trigger-uid: 5492af29-f13b-45b8-afa6-c4ee95bc4191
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
    time: "2026-12-29T20:25:09Z"
  name: deny
  namespace: mail
  uid: 8fbd440e-584d-4e51-a5c3-538220a65167
spec:
  podSelector: {}
  policyTypes:
  - Ingress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    fleetgen.io/installation: ad1e80a6-f675-46de-ab85-0ad62e2903b0
    fleetgen.io/owner: '{"hub":"hub","clusterID":"97918a81-bc5f-4817-a54f-0f79df7457ba","policy":"policies.kyverno.io/GeneratingPolicy//deny","member":"member-1","object":"NetworkPolicy.networking.k8s.io/shop/deny","trigger":{"version":"v1","resource":"namespaces","name":"shop","uid":"37e9d476-3932-44ba-a364-11216b63c6cb"}}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  generation: 1
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 97918a81-bc5f-4817-a54f-0f79df7457ba
    fleetgen.io/hub: hub
    fleetgen.io/policy: deny
    fleetgen.io/trigger-uid: 37e9d476-3932-44ba-a364-11216b63c6cb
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
    time: "2026-12-29T20:25:09Z"
  name: deny
  namespace: shop
  uid: 5a11a4d5-0524-46a9-94a9-a73f892a7010
spec:
  podSelector: {}
  policyTypes:
  - Ingress
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  annotations:
    fleetgen.io/installation: ad1e80a6-f675-46de-ab85-0ad62e2903b0
    fleetgen.io/owner: '{"hub":"hub","clusterID":"97918a81-bc5f-4817-a54f-0f79df7457ba","policy":"fleetgen.io/GeneratingPolicy//priority","member":"member-1","object":"PriorityClass.scheduling.k8s.io//batch","trigger":{"uid":"97918a81-bc5f-4817-a54f-0f79df7457ba"}}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  generation: 1
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/cluster: member-1
    fleetgen.io/cluster-id: 97918a81-bc5f-4817-a54f-0f79df7457ba
    fleetgen.io/hub: hub
    fleetgen.io/policy: priority
    fleetgen.io/trigger-uid: 97918a81-bc5f-4817-a54f-0f79df7457ba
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
    time: "2026-12-29T20:25:09Z"
  name: batch
  uid: 873810bb-98c9-4f78-842f-cafa93e2251e
preemptionPolicy: PreemptLowerPriority
value: 10
