# Written by `make promises`. Never edit it: later versions must take it up as it is.
---
apiVersion: v1
data:
  installation: ad1e80a6-f675-46de-ab85-0ad62e2903b0
  settings.json: '{"hubName":"hub","sourceNamespaces":["fleetgen-sources"],"exceptionNamespaces":null,"excludedNamespaces":["kube-system","kube-public","kube-node-lease","kyverno"],"clusterAPINamespaces":null,"argoCDNamespace":"","maxTriggerKinds":64,"limits":{"Cost":10000000,"Timeout":5000000000,"Objects":5000,"Bytes":67108864}}'
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-29T20:25:07Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:installation: {}
        f:settings.json: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:07Z"
  name: fleetgen-settings
  namespace: fleetgen-system
  uid: baeb2667-c3c9-4ef9-862b-829cacffe71d
---
apiVersion: v1
data:
  token: b2xk
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T20:25:09Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:token: {}
    manager: testbed
    operation: Apply
    time: "2026-12-29T20:25:09Z"
  name: registry
  namespace: fleetgen-sources
  uid: 94df97da-b602-42bd-8576-7fde6d52f752
type: Opaque
---
apiVersion: v1
data:
  token: b2xk
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T20:25:09Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:token: {}
    manager: testbed
    operation: Apply
    time: "2026-12-29T20:25:09Z"
  name: staged
  namespace: fleetgen-sources
  uid: 5e7e6974-4065-46d3-b9c3-90b9c66dca9e
type: Opaque
---
apiVersion: v1
data:
  key: M0xYRDU1TUU1RU9ZNkhWNjQzNE03QzcyN0I2SlZHV0xQVVFJVzM3TFNTUlo0TkZHNUFXUA==
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T20:25:09Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:key: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  name: fleetgen-random-key
  namespace: fleetgen-system
  uid: 9c52ed11-a97f-4b16-bd53-da30383127d9
type: Opaque
---
apiVersion: v1
data:
  sources.json.gz: H4sIAAAAAAAA/5SQwW7rIBBF9+8z7hokB9tY8BNv0aiLVllgPLWoa0MBR60i/3tFIiuquqi6nbn3zIELkvWBEvTzBWP0a4AGGM4Uk/MLNM4HMERKfo2WoJHIRsoJDIuZKQVznb68EeWRFn7L7euSz2akAduJwfevZPPt1p34x7vbzilNE9zj98Zgsimb7Ccqw158TKUzuWWAxsOVAoaZstmzNpLJzi9HN1PKZi4uohKSHwQX6igqLVpdqacfj/r1D3b/u6ToajCsrsi01JFUXcObSra8kUPNe2VrrqpeWSkHaxQV9/wZCv9/MO8rYdtO27+vAAAA///7hKomuAEAAA==
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T20:25:09Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/policy-key: 45d23c364778e8415074
    fleetgen.io/sources-stable: "true"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:sources.json.gz: {}
      f:metadata:
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/policy-key: {}
          f:fleetgen.io/sources-stable: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  name: fleetgen-sources-staged-45d23c364778-1
  namespace: fleetgen-system
  uid: b5496779-312a-444b-be3e-f24b8052e074
type: fleetgen.io/sources
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T20:25:05Z"
  labels:
    fleetgen.io/member: "true"
    testbed/name: member-1
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:fleetgen.io/member: {}
          f:testbed/name: {}
      f:stringData:
        f:kubeconfig: {}
    manager: testbed
    operation: Apply
    time: "2026-12-29T20:25:05Z"
  name: member-1
  namespace: fleetgen-system
  uid: a6f4d440-2ad3-4f4f-8c58-d3f1abd313c2
type: Opaque
---
apiVersion: apps/v1
data:
  evaluation:
    generateExisting:
      enabled: true
    synchronize:
      enabled: true
  generate:
  - template:
      interpolate: cel
      value: |
        {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: deny, namespace: (( object.metadata.name ))}, spec: {podSelector: {}}}
  matchConstraints:
    objectSelector:
      matchExpressions:
      - key: team
        operator: Exists
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - namespaces
  useServerSideApply: true
kind: ControllerRevision
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"policies.kyverno.io","kind":"GeneratingPolicy","name":"deny"}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/policy-key: 5bbbaf50085f772c231a
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/policy-key: {}
      f:revision: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  name: deny-b89eb48d2861
  namespace: fleetgen-system
  uid: 075fffc7-7b35-4aa3-babd-ab9033114ef9
revision: 1
---
apiVersion: apps/v1
data:
  adopt: Kyverno
  evaluation:
    generateExisting:
      enabled: true
    synchronize:
      enabled: true
  generate:
  - template:
      interpolate: cel
      value: |
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: legacy
          namespace: (( object.metadata.name ))
        data:
          note: kept
  matchConditions:
  - expression: request.name == "shop"
    name: match
  matchConstraints:
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resources:
      - namespaces
kind: ControllerRevision
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"legacy.note.rule"}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/policy-key: 229d220e0561c0eeb0de
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/policy-key: {}
      f:revision: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  name: legacy.note.rule-3e2cd7f2e545
  namespace: fleetgen-system
  uid: 8e59f4ae-1ac7-4376-afcd-0a6aeda58419
revision: 1
---
apiVersion: apps/v1
data:
  evaluation:
    generateExisting:
      enabled: true
    synchronize:
      enabled: true
  generate:
  - template:
      interpolate: cel
      value: |
        apiVersion: v1
        kind: Secret
        metadata: {name: password, namespace: (( object.metadata.name ))}
        stringData:
          password: (( random("[a-z]{20}") ))
        ---
        {apiVersion: v1, kind: ConfigMap, metadata: {name: shared, namespace: default}}
  matchConstraints:
    objectSelector:
      matchExpressions:
      - key: team
        operator: Exists
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - namespaces
kind: ControllerRevision
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"password"}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/policy-key: a88e53d0ff43fafc37f4
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/policy-key: {}
      f:revision: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  name: password-59ec25973f36
  namespace: fleetgen-system
  uid: 413ac3c0-5e7c-4366-a383-6ee6764a2d74
revision: 1
---
apiVersion: apps/v1
data:
  evaluation:
    generateExisting:
      enabled: true
    synchronize:
      enabled: true
  generate:
  - patch: true
    template:
      interpolate: cel
      value: |
        apiVersion: v1
        kind: Namespace
        metadata:
          name: (( object.metadata.name ))
          labels: {patched: "yes"}
  matchConstraints:
    objectSelector:
      matchExpressions:
      - key: team
        operator: Exists
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - namespaces
kind: ControllerRevision
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"patched"}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/policy-key: 47a0bdc5a65133c3c56d
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/policy-key: {}
      f:revision: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  name: patched-2e55eda48bc5
  namespace: fleetgen-system
  uid: 1809a67f-ab59-4f4f-a015-a62825ba13de
revision: 1
---
apiVersion: apps/v1
data:
  evaluation:
    synchronize:
      enabled: true
  generate:
  - template:
      interpolate: cel
      value: |
        {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: batch}, value: 10}
  oncePerCluster: true
kind: ControllerRevision
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"priority"}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/policy-key: b7e93151e679631baebf
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/policy-key: {}
      f:revision: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  name: priority-a04bed3ee972
  namespace: fleetgen-system
  uid: f21bfb30-5ed4-4fb2-97cf-129aa4ed73e3
revision: 1
---
apiVersion: apps/v1
data:
  evaluation:
    generateExisting:
      enabled: true
    synchronize:
      enabled: true
  generate:
  - expression: generator.apply(object.metadata.name, [hub.get("v1", "secrets", "fleetgen-sources",
      "registry")])
  matchConstraints:
    objectSelector:
      matchExpressions:
      - key: team
        operator: Exists
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - namespaces
kind: ControllerRevision
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"registry"}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/policy-key: ac241e26bb846a5015a3
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/policy-key: {}
      f:revision: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  name: registry-2a5f8a94a0bd
  namespace: fleetgen-system
  uid: f637dbad-85b4-487c-baba-816962518319
revision: 1
---
apiVersion: apps/v1
data:
  evaluation:
    generateExisting:
      enabled: true
    synchronize:
      enabled: true
  generate:
  - template:
      interpolate: cel
      value: |
        {apiVersion: v1, kind: ConfigMap, metadata: {name: (( variables.name )), namespace: (( object.metadata.name ))}}
  matchConstraints:
    objectSelector:
      matchExpressions:
      - key: team
        operator: Exists
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - namespaces
  prune:
    limit: 1
  variables:
  - expression: '"before"'
    name: name
kind: ControllerRevision
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"renamed"}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/policy-key: 4852fecd3879a4ae8c26
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/policy-key: {}
      f:revision: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  name: renamed-1e009488bc03
  namespace: fleetgen-system
  uid: a330933f-24bd-45b8-82a7-f1b126d28649
revision: 1
---
apiVersion: apps/v1
data:
  evaluation:
    generateExisting:
      enabled: true
    synchronize:
      enabled: true
  generate:
  - template:
      interpolate: cel
      value: |
        {apiVersion: v1, kind: ConfigMap, metadata: {name: (( variables.name )), namespace: (( object.metadata.name ))}}
  matchConstraints:
    objectSelector:
      matchExpressions:
      - key: team
        operator: Exists
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - namespaces
  prune:
    limit: 1
  variables:
  - expression: '"after"'
    name: name
kind: ControllerRevision
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"renamed"}'
  creationTimestamp: "2026-12-29T20:25:10Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/policy-key: 4852fecd3879a4ae8c26
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/policy-key: {}
      f:revision: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:10Z"
  name: renamed-99bb823e9046
  namespace: fleetgen-system
  uid: a4f55cc4-d4d5-4e92-b26f-89bd5c63ba76
revision: 2
---
apiVersion: apps/v1
data:
  evaluation:
    generateExisting:
      enabled: true
    synchronize:
      enabled: true
  generate:
  - template:
      interpolate: cel
      value: |
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: settings, namespace: (( object.metadata.name )), labels: {tier: base}}
        data: {owner: platform}
  matchConstraints:
    objectSelector:
      matchExpressions:
      - key: team
        operator: Exists
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - namespaces
kind: ControllerRevision
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"settings"}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/policy-key: b526511a1dd408f0eb5f
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/policy-key: {}
      f:revision: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  name: settings-23f5d15912e2
  namespace: fleetgen-system
  uid: e2391e0a-afbc-4936-91c6-6c244a61bb63
revision: 1
---
apiVersion: apps/v1
data:
  evaluation:
    generateExisting:
      enabled: true
    synchronize:
      enabled: true
  generate:
  - expression: generator.apply(object.metadata.name, [hub.get("v1", "secrets", "fleetgen-sources",
      "staged")])
  matchConstraints:
    objectSelector:
      matchExpressions:
      - key: team
        operator: Exists
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - namespaces
kind: ControllerRevision
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"staged"}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/policy-key: 45d23c364778e8415074
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/policy-key: {}
      f:revision: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  name: staged-f3f3ed084184
  namespace: fleetgen-system
  uid: c0084bab-dc19-4aa0-9cbe-52030c3a812f
revision: 1
---
apiVersion: apps/v1
data:
  evaluation:
    generateExisting:
      enabled: true
  generate:
  - template:
      interpolate: cel
      value: |
        {apiVersion: v1, kind: ConfigMap, metadata: {name: welcome, namespace: (( object.metadata.name ))}}
  matchConstraints:
    objectSelector:
      matchExpressions:
      - key: team
        operator: Exists
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - namespaces
kind: ControllerRevision
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"welcome"}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/policy-key: 191380f0c32cc9162545
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
          f:fleetgen.io/policy-key: {}
      f:revision: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  name: welcome-e51a37da21ca
  namespace: fleetgen-system
  uid: 8ed5d9cc-05c8-4fb6-8d17-ed482b21d239
revision: 1
---
apiVersion: fleetgen.io/v1
kind: MemberCluster
metadata:
  annotations:
    fleetgen.io/registration: '{"from":"secret","namespace":"fleetgen-system","name":"member-1","labels":["testbed/name"],"since":"2026-12-29T20:25:05Z","digest":"a8586ace3d"}'
  creationTimestamp: "2026-12-29T20:25:08Z"
  generation: 1
  labels:
    testbed/name: member-1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/registration: {}
        f:labels:
          .: {}
          f:testbed/name: {}
      f:spec:
        .: {}
        f:secretRef:
          .: {}
          f:format: {}
          f:name: {}
          f:namespace: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:08Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:clusterID: {}
        f:conditions:
          .: {}
          k:{"type":"CredentialsValid"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:kubernetesVersion: {}
        f:observedGeneration: {}
        f:registeredAt: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-29T20:25:08Z"
  name: member-1
  uid: bd665ac5-e811-47c1-8581-8607b831ba60
spec:
  secretRef:
    format: Kubeconfig
    name: member-1
    namespace: fleetgen-system
status:
  clusterID: 97918a81-bc5f-4817-a54f-0f79df7457ba
  conditions:
  - lastTransitionTime: "2026-12-29T20:25:08Z"
    message: the cluster answers
    observedGeneration: 1
    reason: Connected
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-29T20:25:08Z"
    message: the cluster answers
    observedGeneration: 1
    reason: Connected
    status: "True"
    type: CredentialsValid
  kubernetesVersion: v1.34.3
  observedGeneration: 1
  registeredAt: "2026-12-29T20:25:05Z"
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata:
  creationTimestamp: "2026-12-29T20:25:09Z"
  finalizers:
  - fleetgen.io/downstreams
  generation: 1
  managedFields:
  - apiVersion: kyverno.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:rules: {}
    manager: testbed
    operation: Apply
    time: "2026-12-29T20:25:09Z"
  - apiVersion: kyverno.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  - apiVersion: kyverno.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:downstreams: {}
        f:members: {}
        f:observedGeneration: {}
        f:readyMembers: {}
        f:rules: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-29T20:25:10Z"
  name: legacy
  uid: 340c4370-b29a-410a-8e74-288210223a18
spec:
  rules:
  - generate:
      apiVersion: v1
      data:
        data:
          note: kept
      generateExisting: true
      kind: ConfigMap
      name: legacy
      namespace: '{{request.object.metadata.name}}'
      synchronize: true
    match:
      any:
      - resources:
          kinds:
          - Namespace
          names:
          - shop
    name: note
status:
  conditions:
  - lastTransitionTime: "2026-12-29T20:25:09Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2026-12-29T20:25:10Z"
    message: every generate rule is enforced
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 1
  members: 1
  observedGeneration: 1
  readyMembers: 1
  rules:
  - message: enforced in 1 of 1 members
    name: note
    policy: legacy.note.rule
    reason: Enforced
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  annotations:
    fleetgen.io/rule-created: "2026-12-29T20:25:09Z"
  creationTimestamp: "2026-12-29T20:25:09Z"
  finalizers:
  - fleetgen.io/downstreams
  generation: 1
  labels:
    fleetgen.io/legacy-policy: legacy
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/rule-created: {}
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
        f:labels:
          .: {}
          f:fleetgen.io/legacy-policy: {}
      f:spec:
        .: {}
        f:adopt: {}
        f:evaluation:
          .: {}
          f:generateExisting:
            .: {}
            f:enabled: {}
          f:synchronize:
            .: {}
            f:enabled: {}
        f:generate: {}
        f:matchConditions:
          .: {}
          k:{"name":"match"}:
            .: {}
            f:expression: {}
            f:name: {}
        f:matchConstraints: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:conditions:
          .: {}
          k:{"type":"Accepted"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:downstreams: {}
        f:failedMembers: {}
        f:history: {}
        f:members: {}
        f:observedGeneration: {}
        f:readyMembers: {}
        f:revision: {}
        f:stableRevision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-29T20:25:10Z"
  name: legacy.note.rule
  uid: b74d1610-aadb-47b9-8647-e578bfd9aa47
spec:
  adopt: Kyverno
  evaluation:
    generateExisting:
      enabled: true
    synchronize:
      enabled: true
  generate:
  - template:
      interpolate: cel
      value: |
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: legacy
          namespace: (( object.metadata.name ))
        data:
          note: kept
  matchConditions:
  - expression: request.name == "shop"
    name: match
  matchConstraints:
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resources:
      - namespaces
status:
  conditions:
  - lastTransitionTime: "2026-12-29T20:25:09Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2026-12-29T20:25:10Z"
    message: enforced in 1 of 1 members
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 1
  failedMembers: 0
  history:
  - number: 1
    revision: legacy.note.rule-3e2cd7f2e545
    time: "2026-12-29T20:25:09Z"
  members: 1
  observedGeneration: 1
  readyMembers: 1
  revision: legacy.note.rule-3e2cd7f2e545
  stableRevision: legacy.note.rule-3e2cd7f2e545
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  creationTimestamp: "2026-12-29T20:25:09Z"
  finalizers:
  - fleetgen.io/downstreams
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:evaluation:
          f:generateExisting:
            f:enabled: {}
          f:synchronize:
            f:enabled: {}
        f:generate: {}
        f:matchConstraints: {}
    manager: testbed
    operation: Apply
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:conditions:
          .: {}
          k:{"type":"Accepted"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:downstreams: {}
        f:failedMembers: {}
        f:history: {}
        f:members: {}
        f:observedGeneration: {}
        f:readyMembers: {}
        f:revision: {}
        f:stableRevision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-29T20:25:09Z"
  name: password
  uid: 65fe272d-ea48-4fcd-9c19-023edfe51b44
spec:
  evaluation:
    generateExisting:
      enabled: true
    synchronize:
      enabled: true
  generate:
  - template:
      interpolate: cel
      value: |
        apiVersion: v1
        kind: Secret
        metadata: {name: password, namespace: (( object.metadata.name ))}
        stringData:
          password: (( random("[a-z]{20}") ))
        ---
        {apiVersion: v1, kind: ConfigMap, metadata: {name: shared, namespace: default}}
  matchConstraints:
    objectSelector:
      matchExpressions:
      - key: team
        operator: Exists
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - namespaces
status:
  conditions:
  - lastTransitionTime: "2026-12-29T20:25:09Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2026-12-29T20:25:09Z"
    message: enforced in 1 of 1 members
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 3
  failedMembers: 0
  history:
  - number: 1
    revision: password-59ec25973f36
    time: "2026-12-29T20:25:09Z"
  members: 1
  observedGeneration: 1
  readyMembers: 1
  revision: password-59ec25973f36
  stableRevision: password-59ec25973f36
  triggers: 2
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  creationTimestamp: "2026-12-29T20:25:09Z"
  finalizers:
  - fleetgen.io/downstreams
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:evaluation:
          f:generateExisting:
            f:enabled: {}
          f:synchronize:
            f:enabled: {}
        f:generate: {}
        f:matchConstraints: {}
    manager: testbed
    operation: Apply
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:conditions:
          .: {}
          k:{"type":"Accepted"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:downstreams: {}
        f:failedMembers: {}
        f:history: {}
        f:members: {}
        f:observedGeneration: {}
        f:patches: {}
        f:readyMembers: {}
        f:revision: {}
        f:stableRevision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-29T20:25:10Z"
  name: patched
  uid: 64784796-77e0-4368-a0c5-08131ce06b78
spec:
  evaluation:
    generateExisting:
      enabled: true
    synchronize:
      enabled: true
  generate:
  - patch: true
    template:
      interpolate: cel
      value: |
        apiVersion: v1
        kind: Namespace
        metadata:
          name: (( object.metadata.name ))
          labels: {patched: "yes"}
  matchConstraints:
    objectSelector:
      matchExpressions:
      - key: team
        operator: Exists
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - namespaces
status:
  conditions:
  - lastTransitionTime: "2026-12-29T20:25:09Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2026-12-29T20:25:10Z"
    message: enforced in 1 of 1 members
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 0
  failedMembers: 0
  history:
  - number: 1
    revision: patched-2e55eda48bc5
    time: "2026-12-29T20:25:09Z"
  members: 1
  observedGeneration: 1
  patches: 2
  readyMembers: 1
  revision: patched-2e55eda48bc5
  stableRevision: patched-2e55eda48bc5
  triggers: 2
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  creationTimestamp: "2026-12-29T20:25:09Z"
  finalizers:
  - fleetgen.io/downstreams
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:evaluation:
          f:synchronize:
            f:enabled: {}
        f:generate: {}
        f:oncePerCluster: {}
        f:rollout:
          f:waves:
            k:{"name":"all"}:
              .: {}
              f:name: {}
    manager: testbed
    operation: Apply
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:conditions:
          .: {}
          k:{"type":"Accepted"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:downstreams: {}
        f:failedMembers: {}
        f:history: {}
        f:members: {}
        f:observedGeneration: {}
        f:readyMembers: {}
        f:revision: {}
        f:stableRevision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-29T20:25:10Z"
  name: priority
  uid: a4e5e8a1-3512-4726-a6a4-1e389a9ee558
spec:
  evaluation:
    synchronize:
      enabled: true
  generate:
  - template:
      interpolate: cel
      value: |
        {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: batch}, value: 10}
  oncePerCluster: true
  rollout:
    waves:
    - name: all
status:
  conditions:
  - lastTransitionTime: "2026-12-29T20:25:09Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2026-12-29T20:25:10Z"
    message: enforced in 1 of 1 members
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 1
  failedMembers: 0
  history:
  - number: 1
    revision: priority-a04bed3ee972
    time: "2026-12-29T20:25:09Z"
  members: 1
  observedGeneration: 1
  readyMembers: 1
  revision: priority-a04bed3ee972
  stableRevision: priority-a04bed3ee972
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  creationTimestamp: "2026-12-29T20:25:09Z"
  finalizers:
  - fleetgen.io/downstreams
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:evaluation:
          f:generateExisting:
            f:enabled: {}
          f:synchronize:
            f:enabled: {}
        f:generate: {}
        f:matchConstraints: {}
    manager: testbed
    operation: Apply
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:conditions:
          .: {}
          k:{"type":"Accepted"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:downstreams: {}
        f:failedMembers: {}
        f:history: {}
        f:members: {}
        f:observedGeneration: {}
        f:readyMembers: {}
        f:revision: {}
        f:stableRevision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-29T20:25:09Z"
  name: registry
  uid: 06a18b4a-de69-4662-a25f-9812b27e5a3b
spec:
  evaluation:
    generateExisting:
      enabled: true
    synchronize:
      enabled: true
  generate:
  - expression: generator.apply(object.metadata.name, [hub.get("v1", "secrets", "fleetgen-sources",
      "registry")])
  matchConstraints:
    objectSelector:
      matchExpressions:
      - key: team
        operator: Exists
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - namespaces
status:
  conditions:
  - lastTransitionTime: "2026-12-29T20:25:09Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2026-12-29T20:25:09Z"
    message: enforced in 1 of 1 members
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 2
  failedMembers: 0
  history:
  - number: 1
    revision: registry-2a5f8a94a0bd
    time: "2026-12-29T20:25:09Z"
  members: 1
  observedGeneration: 1
  readyMembers: 1
  revision: registry-2a5f8a94a0bd
  stableRevision: registry-2a5f8a94a0bd
  triggers: 2
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  creationTimestamp: "2026-12-29T20:25:09Z"
  finalizers:
  - fleetgen.io/downstreams
  generation: 2
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:evaluation:
          f:generateExisting:
            f:enabled: {}
          f:synchronize:
            f:enabled: {}
        f:generate: {}
        f:matchConstraints: {}
        f:prune:
          f:limit: {}
        f:variables:
          k:{"name":"name"}:
            .: {}
            f:name: {}
    manager: testbed
    operation: Apply
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:variables:
          k:{"name":"name"}:
            f:expression: {}
    manager: kubectl-edit
    operation: Update
    time: "2026-12-29T20:25:10Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:conditions:
          .: {}
          k:{"type":"Accepted"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"Stalled"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:downstreams: {}
        f:failedMembers: {}
        f:heldDeletions: {}
        f:history: {}
        f:members: {}
        f:observedGeneration: {}
        f:problems: {}
        f:readyMembers: {}
        f:revision: {}
        f:stableRevision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-29T20:25:11Z"
  name: renamed
  uid: b314ba5c-2a56-40dd-8a77-081057331ce8
spec:
  evaluation:
    generateExisting:
      enabled: true
    synchronize:
      enabled: true
  generate:
  - template:
      interpolate: cel
      value: |
        {apiVersion: v1, kind: ConfigMap, metadata: {name: (( variables.name )), namespace: (( object.metadata.name ))}}
  matchConstraints:
    objectSelector:
      matchExpressions:
      - key: team
        operator: Exists
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - namespaces
  prune:
    limit: 1
  variables:
  - expression: '"after"'
    name: name
status:
  conditions:
  - lastTransitionTime: "2026-12-29T20:25:09Z"
    message: compiled
    observedGeneration: 2
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2026-12-29T20:25:10Z"
    message: 'member member-1: 2 deletions are held because they exceed prune.limit
      (1); undo the change, or run `hub approve renamed`'
    observedGeneration: 2
    reason: DeletionsHeld
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-29T20:25:11Z"
    message: 'member member-1: 2 deletions are held because they exceed prune.limit
      (1); undo the change, or run `hub approve renamed`'
    observedGeneration: 2
    reason: DeletionsHeld
    status: "True"
    type: Stalled
  downstreams: 4
  failedMembers: 1
  heldDeletions: 2
  history:
  - number: 1
    revision: renamed-1e009488bc03
    time: "2026-12-29T20:25:09Z"
  - number: 2
    revision: renamed-99bb823e9046
    time: "2026-12-29T20:25:10Z"
  members: 1
  observedGeneration: 2
  problems:
  - member: member-1
    message: 2 deletions are held because they exceed prune.limit (1); undo the change,
      or run `hub approve renamed`
    reason: DeletionsHeld
  readyMembers: 0
  revision: renamed-99bb823e9046
  stableRevision: renamed-99bb823e9046
  triggers: 2
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  creationTimestamp: "2026-12-29T20:25:09Z"
  finalizers:
  - fleetgen.io/downstreams
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:evaluation:
          f:generateExisting:
            f:enabled: {}
          f:synchronize:
            f:enabled: {}
        f:generate: {}
        f:matchConstraints: {}
    manager: testbed
    operation: Apply
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:conditions:
          .: {}
          k:{"type":"Accepted"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:downstreams: {}
        f:exemptTriggers: {}
        f:failedMembers: {}
        f:history: {}
        f:members: {}
        f:observedGeneration: {}
        f:readyMembers: {}
        f:revision: {}
        f:stableRevision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-29T20:25:10Z"
  name: settings
  uid: b0b8cee5-576e-4d7e-95e3-4d11b5c48d2b
spec:
  evaluation:
    generateExisting:
      enabled: true
    synchronize:
      enabled: true
  generate:
  - template:
      interpolate: cel
      value: |
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: settings, namespace: (( object.metadata.name )), labels: {tier: base}}
        data: {owner: platform}
  matchConstraints:
    objectSelector:
      matchExpressions:
      - key: team
        operator: Exists
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - namespaces
status:
  conditions:
  - lastTransitionTime: "2026-12-29T20:25:09Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2026-12-29T20:25:09Z"
    message: enforced in 1 of 1 members
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 2
  exemptTriggers: 1
  failedMembers: 0
  history:
  - number: 1
    revision: settings-23f5d15912e2
    time: "2026-12-29T20:25:09Z"
  members: 1
  observedGeneration: 1
  readyMembers: 1
  revision: settings-23f5d15912e2
  stableRevision: settings-23f5d15912e2
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  creationTimestamp: "2026-12-29T20:25:09Z"
  finalizers:
  - fleetgen.io/downstreams
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:evaluation:
          f:generateExisting:
            f:enabled: {}
          f:synchronize:
            f:enabled: {}
        f:generate: {}
        f:matchConstraints: {}
        f:rollout:
          f:stage:
            v:"Selector": {}
            v:"Sources": {}
          f:waves:
            k:{"name":"all"}:
              .: {}
              f:name: {}
    manager: testbed
    operation: Apply
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:conditions:
          .: {}
          k:{"type":"Accepted"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:downstreams: {}
        f:failedMembers: {}
        f:history: {}
        f:members: {}
        f:observedGeneration: {}
        f:readyMembers: {}
        f:revision: {}
        f:sources: {}
        f:stableRevision: {}
        f:stableSources: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-29T20:25:10Z"
  name: staged
  uid: 88e9df65-6e66-4d1f-93c9-77b666da8d79
spec:
  evaluation:
    generateExisting:
      enabled: true
    synchronize:
      enabled: true
  generate:
  - expression: generator.apply(object.metadata.name, [hub.get("v1", "secrets", "fleetgen-sources",
      "staged")])
  matchConstraints:
    objectSelector:
      matchExpressions:
      - key: team
        operator: Exists
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - namespaces
  rollout:
    stage:
    - Selector
    - Sources
    waves:
    - name: all
status:
  conditions:
  - lastTransitionTime: "2026-12-29T20:25:09Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2026-12-29T20:25:10Z"
    message: enforced in 1 of 1 members
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 2
  failedMembers: 0
  history:
  - number: 1
    revision: staged-f3f3ed084184
    sources: fleetgen-sources-staged-45d23c364778-1
    time: "2026-12-29T20:25:09Z"
  members: 1
  observedGeneration: 1
  readyMembers: 1
  revision: staged-f3f3ed084184
  sources: fleetgen-sources-staged-45d23c364778-1
  stableRevision: staged-f3f3ed084184
  stableSources: fleetgen-sources-staged-45d23c364778-1
  triggers: 2
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  creationTimestamp: "2026-12-29T20:25:09Z"
  finalizers:
  - fleetgen.io/downstreams
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:evaluation:
          f:generateExisting:
            f:enabled: {}
        f:generate: {}
        f:matchConstraints: {}
    manager: testbed
    operation: Apply
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:conditions:
          .: {}
          k:{"type":"Accepted"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:downstreams: {}
        f:failedMembers: {}
        f:history: {}
        f:members: {}
        f:observedGeneration: {}
        f:readyMembers: {}
        f:revision: {}
        f:stableRevision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-29T20:25:10Z"
  name: welcome
  uid: 7607720f-5b4a-403c-a0fb-6f8d2ce13597
spec:
  evaluation:
    generateExisting:
      enabled: true
  generate:
  - template:
      interpolate: cel
      value: |
        {apiVersion: v1, kind: ConfigMap, metadata: {name: welcome, namespace: (( object.metadata.name ))}}
  matchConstraints:
    objectSelector:
      matchExpressions:
      - key: team
        operator: Exists
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - namespaces
status:
  conditions:
  - lastTransitionTime: "2026-12-29T20:25:09Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2026-12-29T20:25:09Z"
    message: enforced in 1 of 1 members
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 1
  failedMembers: 0
  history:
  - number: 1
    revision: welcome-e51a37da21ca
    time: "2026-12-29T20:25:09Z"
  members: 1
  observedGeneration: 1
  readyMembers: 1
  revision: welcome-e51a37da21ca
  stableRevision: welcome-e51a37da21ca
  triggers: 2
---
apiVersion: policies.kyverno.io/v1beta1
kind: GeneratingPolicy
metadata:
  creationTimestamp: "2026-12-29T20:25:09Z"
  finalizers:
  - fleetgen.io/downstreams
  generation: 1
  managedFields:
  - apiVersion: policies.kyverno.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:evaluation:
          f:generateExisting:
            f:enabled: {}
          f:synchronize:
            f:enabled: {}
        f:generate: {}
        f:matchConstraints: {}
        f:useServerSideApply: {}
    manager: testbed
    operation: Apply
    time: "2026-12-29T20:25:09Z"
  - apiVersion: policies.kyverno.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  - apiVersion: policies.kyverno.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:conditions:
          .: {}
          k:{"type":"Accepted"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:downstreams: {}
        f:failedMembers: {}
        f:history: {}
        f:members: {}
        f:observedGeneration: {}
        f:readyMembers: {}
        f:revision: {}
        f:stableRevision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-29T20:25:09Z"
  name: deny
  uid: 1fd0303b-b7ee-4f6c-a54c-f1759ded97c0
spec:
  evaluation:
    generateExisting:
      enabled: true
    synchronize:
      enabled: true
  generate:
  - template:
      interpolate: cel
      value: |
        {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: deny, namespace: (( object.metadata.name ))}, spec: {podSelector: {}}}
  matchConstraints:
    objectSelector:
      matchExpressions:
      - key: team
        operator: Exists
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - namespaces
  useServerSideApply: true
status:
  conditions:
  - lastTransitionTime: "2026-12-29T20:25:09Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2026-12-29T20:25:09Z"
    message: enforced in 1 of 1 members
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 2
  failedMembers: 0
  history:
  - number: 1
    revision: deny-b89eb48d2861
    time: "2026-12-29T20:25:09Z"
  members: 1
  observedGeneration: 1
  readyMembers: 1
  revision: deny-b89eb48d2861
  stableRevision: deny-b89eb48d2861
  triggers: 2
---
apiVersion: fleetgen.io/v1
kind: PolicyException
metadata:
  creationTimestamp: "2026-12-29T20:25:10Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:matchConditions:
          k:{"name":"shop"}:
            .: {}
            f:expression: {}
            f:name: {}
        f:policyRefs: {}
    manager: testbed
    operation: Apply
    time: "2026-12-29T20:25:10Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions:
          .: {}
          k:{"type":"Accepted"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:observedGeneration: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-29T20:25:10Z"
  name: shop
  namespace: fleetgen-system
  uid: 676ee7e9-4210-469b-bdb0-2f4a176a1e27
spec:
  matchConditions:
  - expression: object.metadata.name == "shop"
    name: shop
  policyRefs:
  - kind: GeneratingPolicy
    name: settings
status:
  conditions:
  - lastTransitionTime: "2026-12-29T20:25:10Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2026-12-29T20:25:10Z"
    message: in force
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  observedGeneration: 1
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  annotations:
    fleetgen.io/in-force: '{"revision":"deny-b89eb48d2861","stable":"deny-b89eb48d2861","revisionGeneration":1,"selectorGeneration":1}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  generation: 1
  labels:
    fleetgen.io/cluster: member-1
    fleetgen.io/policy: deny
    fleetgen.io/policy-key: 5bbbaf50085f772c231a
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/in-force: {}
        f:labels:
          .: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/policy-key: {}
      f:spec:
        .: {}
        f:member: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:clusterID: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:downstreams: {}
        f:kinds: {}
        f:ledger:
          .: {}
          f:events:
            .: {}
            f:served: {}
          f:existing:
            .: {}
            f:served: {}
          f:start: {}
        f:observedGeneration: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-29T20:25:09Z"
  name: deny.member-1-1068a8550546
  uid: 4d644da5-ecf2-4245-a6aa-50671eeaf69d
spec:
  member: member-1
  policy:
    group: policies.kyverno.io
    kind: GeneratingPolicy
    name: deny
  policyCreated: "2026-12-29T20:25:09Z"
  policyUID: 1fd0303b-b7ee-4f6c-a54c-f1759ded97c0
  revision: deny-b89eb48d2861
  start: "2026-12-29T20:25:09Z"
status:
  clusterID: 97918a81-bc5f-4817-a54f-0f79df7457ba
  conditions:
  - lastTransitionTime: "2026-12-29T20:25:09Z"
    message: every trigger is served
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 2
  kinds:
  - group: networking.k8s.io
    resource: networkpolicies
    version: v1
  ledger:
    events:
      served:
      - 77a78e8553
    existing:
      served:
      - 10df3cd4f2
    start: "2026-12-29T20:25:09Z"
  observedGeneration: 1
  revision: deny-b89eb48d2861
  triggers: 2
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  annotations:
    fleetgen.io/in-force: '{"revision":"legacy.note.rule-3e2cd7f2e545","stable":"legacy.note.rule-3e2cd7f2e545","revisionGeneration":1,"selectorGeneration":1}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  generation: 1
  labels:
    fleetgen.io/cluster: member-1
    fleetgen.io/policy: legacy.note.rule
    fleetgen.io/policy-key: 229d220e0561c0eeb0de
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/in-force: {}
        f:labels:
          .: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/policy-key: {}
      f:spec:
        .: {}
        f:member: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:clusterID: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:downstreams: {}
        f:kinds: {}
        f:ledger:
          .: {}
          f:events:
            .: {}
            f:served: {}
          f:start: {}
        f:observedGeneration: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-29T20:25:10Z"
  name: legacy.note.rule.member-1-138e787e9255
  uid: 26888949-a379-43dc-b280-50d543529829
spec:
  member: member-1
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: legacy.note.rule
  policyCreated: "2026-12-29T20:25:09Z"
  policyUID: b74d1610-aadb-47b9-8647-e578bfd9aa47
  revision: legacy.note.rule-3e2cd7f2e545
  start: "2026-12-29T20:25:09Z"
status:
  clusterID: 97918a81-bc5f-4817-a54f-0f79df7457ba
  conditions:
  - lastTransitionTime: "2026-12-29T20:25:10Z"
    message: every trigger is served
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 1
  kinds:
  - group: ""
    resource: configmaps
    version: v1
  ledger:
    events:
      served:
      - 62d33b4cc3
    start: "2026-12-29T20:25:09Z"
  observedGeneration: 1
  revision: legacy.note.rule-3e2cd7f2e545
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  annotations:
    fleetgen.io/in-force: '{"revision":"password-59ec25973f36","stable":"password-59ec25973f36","revisionGeneration":1,"selectorGeneration":1}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  generation: 1
  labels:
    fleetgen.io/cluster: member-1
    fleetgen.io/policy: password
    fleetgen.io/policy-key: a88e53d0ff43fafc37f4
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/in-force: {}
        f:labels:
          .: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/policy-key: {}
      f:spec:
        .: {}
        f:member: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:clusterID: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:downstreams: {}
        f:kinds: {}
        f:ledger:
          .: {}
          f:events:
            .: {}
            f:served: {}
          f:existing:
            .: {}
            f:served: {}
          f:start: {}
        f:observedGeneration: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-29T20:25:09Z"
  name: password.member-1-3634e513f7b7
  uid: f9925fc7-422c-43e9-b6bd-4b42da741716
spec:
  member: member-1
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: password
  policyCreated: "2026-12-29T20:25:09Z"
  policyUID: 65fe272d-ea48-4fcd-9c19-023edfe51b44
  revision: password-59ec25973f36
  start: "2026-12-29T20:25:09Z"
status:
  clusterID: 97918a81-bc5f-4817-a54f-0f79df7457ba
  conditions:
  - lastTransitionTime: "2026-12-29T20:25:09Z"
    message: every trigger is served
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 3
  kinds:
  - group: ""
    resource: configmaps
    version: v1
  - group: ""
    resource: secrets
    version: v1
  ledger:
    events:
      served:
      - 77a78e8553
    existing:
      served:
      - 10df3cd4f2
    start: "2026-12-29T20:25:09Z"
  observedGeneration: 1
  revision: password-59ec25973f36
  triggers: 2
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  annotations:
    fleetgen.io/in-force: '{"revision":"patched-2e55eda48bc5","stable":"patched-2e55eda48bc5","revisionGeneration":1,"selectorGeneration":1}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  generation: 1
  labels:
    fleetgen.io/cluster: member-1
    fleetgen.io/policy: patched
    fleetgen.io/policy-key: 47a0bdc5a65133c3c56d
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/in-force: {}
        f:labels:
          .: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/policy-key: {}
      f:spec:
        .: {}
        f:member: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:clusterID: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:downstreams: {}
        f:ledger:
          .: {}
          f:events:
            .: {}
            f:served: {}
          f:existing:
            .: {}
            f:served: {}
          f:start: {}
        f:observedGeneration: {}
        f:patchedKinds: {}
        f:patches: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-29T20:25:09Z"
  name: patched.member-1-6f7333a635b2
  uid: 3ab0adf1-d0e1-4d61-9555-573eab5e6537
spec:
  member: member-1
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: patched
  policyCreated: "2026-12-29T20:25:09Z"
  policyUID: 64784796-77e0-4368-a0c5-08131ce06b78
  revision: patched-2e55eda48bc5
  start: "2026-12-29T20:25:09Z"
status:
  clusterID: 97918a81-bc5f-4817-a54f-0f79df7457ba
  conditions:
  - lastTransitionTime: "2026-12-29T20:25:09Z"
    message: every trigger is served
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 0
  ledger:
    events:
      served:
      - 77a78e8553
    existing:
      served:
      - 10df3cd4f2
    start: "2026-12-29T20:25:09Z"
  observedGeneration: 1
  patchedKinds:
  - group: ""
    resource: namespaces
    version: v1
  patches: 2
  revision: patched-2e55eda48bc5
  triggers: 2
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  annotations:
    fleetgen.io/in-force: '{"revision":"priority-a04bed3ee972","revisionGeneration":1,"selectorGeneration":1}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  generation: 1
  labels:
    fleetgen.io/cluster: member-1
    fleetgen.io/policy: priority
    fleetgen.io/policy-key: b7e93151e679631baebf
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/in-force: {}
        f:labels:
          .: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/policy-key: {}
      f:spec:
        .: {}
        f:baseline: {}
        f:member: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:clusterID: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:downstreams: {}
        f:kinds: {}
        f:ledger:
          .: {}
          f:events:
            .: {}
            f:served: {}
          f:start: {}
        f:observedGeneration: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-29T20:25:09Z"
  name: priority.member-1-1f08f3c893e4
  uid: a39066ae-95a6-4f1f-b478-1354eb17e3d6
spec:
  baseline: {}
  member: member-1
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: priority
  policyCreated: "2026-12-29T20:25:09Z"
  policyUID: a4e5e8a1-3512-4726-a6a4-1e389a9ee558
  revision: priority-a04bed3ee972
  start: "2026-12-29T20:25:09Z"
status:
  clusterID: 97918a81-bc5f-4817-a54f-0f79df7457ba
  conditions:
  - lastTransitionTime: "2026-12-29T20:25:09Z"
    message: every trigger is served
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 1
  kinds:
  - group: scheduling.k8s.io
    resource: priorityclasses
    version: v1
  ledger:
    events:
      served:
      - 69683d2d8c
    start: "2026-12-29T20:25:09Z"
  observedGeneration: 1
  revision: priority-a04bed3ee972
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  annotations:
    fleetgen.io/in-force: '{"revision":"registry-2a5f8a94a0bd","stable":"registry-2a5f8a94a0bd","revisionGeneration":1,"selectorGeneration":1}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  generation: 1
  labels:
    fleetgen.io/cluster: member-1
    fleetgen.io/policy: registry
    fleetgen.io/policy-key: ac241e26bb846a5015a3
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/in-force: {}
        f:labels:
          .: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/policy-key: {}
      f:spec:
        .: {}
        f:member: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:clusterID: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:downstreams: {}
        f:kinds: {}
        f:ledger:
          .: {}
          f:events:
            .: {}
            f:served: {}
          f:existing:
            .: {}
            f:served: {}
          f:start: {}
        f:observedGeneration: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-29T20:25:09Z"
  name: registry.member-1-b8a6f60d8efe
  uid: 0471eb83-bec8-47bd-8d52-8d4944c236e3
spec:
  member: member-1
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: registry
  policyCreated: "2026-12-29T20:25:09Z"
  policyUID: 06a18b4a-de69-4662-a25f-9812b27e5a3b
  revision: registry-2a5f8a94a0bd
  start: "2026-12-29T20:25:09Z"
status:
  clusterID: 97918a81-bc5f-4817-a54f-0f79df7457ba
  conditions:
  - lastTransitionTime: "2026-12-29T20:25:09Z"
    message: every trigger is served
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 2
  kinds:
  - group: ""
    resource: secrets
    version: v1
  ledger:
    events:
      served:
      - 77a78e8553
    existing:
      served:
      - 10df3cd4f2
    start: "2026-12-29T20:25:09Z"
  observedGeneration: 1
  revision: registry-2a5f8a94a0bd
  triggers: 2
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  annotations:
    fleetgen.io/in-force: '{"revision":"renamed-99bb823e9046","stable":"renamed-99bb823e9046","revisionGeneration":2,"selectorGeneration":2}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  generation: 2
  labels:
    fleetgen.io/cluster: member-1
    fleetgen.io/policy: renamed
    fleetgen.io/policy-key: 4852fecd3879a4ae8c26
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/in-force: {}
        f:labels:
          .: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/policy-key: {}
      f:spec:
        .: {}
        f:member: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:10Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:clusterID: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:downstreams: {}
        f:held:
          .: {}
          f:cause: {}
          f:count: {}
          f:id: {}
          f:objects: {}
        f:kinds: {}
        f:ledger:
          .: {}
          f:events:
            .: {}
            f:served: {}
          f:existing:
            .: {}
            f:served: {}
          f:start: {}
        f:observedGeneration: {}
        f:problems: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-29T20:25:11Z"
  name: renamed.member-1-87683127cfb6
  uid: efa9a1b3-29bd-4b37-973a-9fdb6871009b
spec:
  member: member-1
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: renamed
  policyCreated: "2026-12-29T20:25:09Z"
  policyUID: b314ba5c-2a56-40dd-8a77-081057331ce8
  revision: renamed-99bb823e9046
  start: "2026-12-29T20:25:09Z"
status:
  clusterID: 97918a81-bc5f-4817-a54f-0f79df7457ba
  conditions:
  - lastTransitionTime: "2026-12-29T20:25:10Z"
    message: 2 deletions are held because they exceed prune.limit (1); undo the change,
      or run `hub approve renamed`
    observedGeneration: 2
    reason: DeletionsHeld
    status: "False"
    type: Ready
  downstreams: 4
  held:
    cause: they exceed prune.limit (1)
    count: 2
    id: 206d0a4d0ce0c25a
    objects:
    - configmaps mail/before
    - configmaps shop/before
  kinds:
  - group: ""
    resource: configmaps
    version: v1
  ledger:
    events:
      served:
      - 77a78e8553
    existing:
      served:
      - 10df3cd4f2
    start: "2026-12-29T20:25:09Z"
  observedGeneration: 2
  problems:
  - message: 2 deletions are held because they exceed prune.limit (1); undo the change,
      or run `hub approve renamed`
    reason: DeletionsHeld
  revision: renamed-99bb823e9046
  triggers: 2
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  annotations:
    fleetgen.io/in-force: '{"revision":"settings-23f5d15912e2","stable":"settings-23f5d15912e2","revisionGeneration":1,"selectorGeneration":1}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  generation: 1
  labels:
    fleetgen.io/cluster: member-1
    fleetgen.io/policy: settings
    fleetgen.io/policy-key: b526511a1dd408f0eb5f
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/in-force: {}
        f:labels:
          .: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/policy-key: {}
      f:spec:
        .: {}
        f:member: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:clusterID: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:downstreams: {}
        f:exemptTriggers: {}
        f:kinds: {}
        f:ledger:
          .: {}
          f:events:
            .: {}
            f:served: {}
          f:existing:
            .: {}
            f:served: {}
          f:start: {}
        f:observedGeneration: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-29T20:25:10Z"
  name: settings.member-1-f3514a88ce2e
  uid: 50df163e-b1e5-4ba8-a605-1b4ba0f166f6
spec:
  member: member-1
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: settings
  policyCreated: "2026-12-29T20:25:09Z"
  policyUID: b0b8cee5-576e-4d7e-95e3-4d11b5c48d2b
  revision: settings-23f5d15912e2
  start: "2026-12-29T20:25:09Z"
status:
  clusterID: 97918a81-bc5f-4817-a54f-0f79df7457ba
  conditions:
  - lastTransitionTime: "2026-12-29T20:25:09Z"
    message: every trigger is served
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 2
  exemptTriggers: 1
  kinds:
  - group: ""
    resource: configmaps
    version: v1
  ledger:
    events:
      served:
      - 77a78e8553
    existing:
      served:
      - 10df3cd4f2
    start: "2026-12-29T20:25:09Z"
  observedGeneration: 1
  revision: settings-23f5d15912e2
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  annotations:
    fleetgen.io/in-force: '{"revision":"staged-f3f3ed084184","revisionGeneration":1,"selectorGeneration":1}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  generation: 1
  labels:
    fleetgen.io/cluster: member-1
    fleetgen.io/policy: staged
    fleetgen.io/policy-key: 45d23c364778e8415074
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/in-force: {}
        f:labels:
          .: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/policy-key: {}
      f:spec:
        .: {}
        f:baseline: {}
        f:member: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:revision: {}
        f:sources: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:clusterID: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:downstreams: {}
        f:hubSources: {}
        f:kinds: {}
        f:ledger:
          .: {}
          f:events:
            .: {}
            f:served: {}
          f:existing:
            .: {}
            f:served: {}
          f:start: {}
        f:observedGeneration: {}
        f:revision: {}
        f:sources: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-29T20:25:10Z"
  name: staged.member-1-64eb9595e841
  uid: 8eb7ab7c-e256-4b8e-980e-a0254e6ecb8d
spec:
  baseline: {}
  member: member-1
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: staged
  policyCreated: "2026-12-29T20:25:09Z"
  policyUID: 88e9df65-6e66-4d1f-93c9-77b666da8d79
  revision: staged-f3f3ed084184
  sources: fleetgen-sources-staged-45d23c364778-1
  start: "2026-12-29T20:25:09Z"
status:
  clusterID: 97918a81-bc5f-4817-a54f-0f79df7457ba
  conditions:
  - lastTransitionTime: "2026-12-29T20:25:10Z"
    message: every trigger is served
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 2
  hubSources:
  - group: ""
    name: staged
    namespace: fleetgen-sources
    resource: secrets
    version: v1
  kinds:
  - group: ""
    resource: secrets
    version: v1
  ledger:
    events:
      served:
      - 77a78e8553
    existing:
      served:
      - 10df3cd4f2
    start: "2026-12-29T20:25:09Z"
  observedGeneration: 1
  revision: staged-f3f3ed084184
  sources: fleetgen-sources-staged-45d23c364778-1
  triggers: 2
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  annotations:
    fleetgen.io/in-force: '{"revision":"welcome-e51a37da21ca","stable":"welcome-e51a37da21ca","revisionGeneration":1,"selectorGeneration":1}'
  creationTimestamp: "2026-12-29T20:25:09Z"
  generation: 1
  labels:
    fleetgen.io/cluster: member-1
    fleetgen.io/policy: welcome
    fleetgen.io/policy-key: 191380f0c32cc9162545
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/in-force: {}
        f:labels:
          .: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/policy-key: {}
      f:spec:
        .: {}
        f:member: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-29T20:25:09Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:clusterID: {}
        f:conditions:
          .: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:downstreams: {}
        f:kinds: {}
        f:ledger:
          .: {}
          f:events:
            .: {}
            f:served: {}
          f:existing:
            .: {}
            f:served: {}
          f:start: {}
        f:observedGeneration: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-29T20:25:10Z"
  name: welcome.member-1-b91ef3d6baa0
  uid: ec58257f-d589-4227-8626-7c00867d9846
spec:
  member: member-1
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: welcome
  policyCreated: "2026-12-29T20:25:09Z"
  policyUID: 7607720f-5b4a-403c-a0fb-6f8d2ce13597
  revision: welcome-e51a37da21ca
  start: "2026-12-29T20:25:09Z"
status:
  clusterID: 97918a81-bc5f-4817-a54f-0f79df7457ba
  conditions:
  - lastTransitionTime: "2026-12-29T20:25:09Z"
    message: every trigger is served
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 1
  kinds:
  - group: ""
    resource: configmaps
    version: v1
  ledger:
    events:
      served:
      - 77a78e8553
    existing:
      served:
      - 10df3cd4f2
    start: "2026-12-29T20:25:09Z"
  observedGeneration: 1
  revision: welcome-e51a37da21ca
  triggers: 2
