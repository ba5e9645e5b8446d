# Written by `make promises`. Never edit it: later versions must take it up as it is.
---
apiVersion: v1
data:
  token: b2xk
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T12:03:01Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:token: {}
    manager: testbed
    operation: Apply
    time: "2026-12-25T12:03:01Z"
  name: registry
  namespace: fleetgen-sources
  uid: db5c99a8-3d03-4da8-9bd9-693c512d7907
type: Opaque
---
apiVersion: v1
data:
  key: WlFUMkRGVkg2SFg1UUFFMzJSUFE2R1Q1T0RGTlZOUEtYNVRLMzNaWjdIREFGM0tINVpGRw==
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T12:03:01Z"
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
    time: "2026-12-25T12:03:01Z"
  name: fleetgen-random-key
  namespace: fleetgen-system
  uid: 00110938-7cad-47c7-92c9-22d29d212504
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2026-12-25T12:02:57Z"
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
    time: "2026-12-25T12:02:57Z"
  name: member-1
  namespace: fleetgen-system
  uid: 64aee9a4-0412-42cc-b751-39ce94a83b1b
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
  creationTimestamp: "2026-12-25T12:03:01Z"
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
    time: "2026-12-25T12:03:01Z"
  name: deny-b89eb48d2861
  namespace: fleetgen-system
  uid: c6f9f4c8-90f7-4be8-b077-653026012074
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
  creationTimestamp: "2026-12-25T12:03:01Z"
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
    time: "2026-12-25T12:03:01Z"
  name: password-59ec25973f36
  namespace: fleetgen-system
  uid: 9865cae6-a667-4b8b-adfd-f29d585e3d51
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
  creationTimestamp: "2026-12-25T12:03:01Z"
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
    time: "2026-12-25T12:03:01Z"
  name: priority-a04bed3ee972
  namespace: fleetgen-system
  uid: f5cd55f0-9d71-46d2-8998-588d1ad276cf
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
  creationTimestamp: "2026-12-25T12:03:01Z"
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
    time: "2026-12-25T12:03:01Z"
  name: registry-2a5f8a94a0bd
  namespace: fleetgen-system
  uid: 2d7d9b4c-6a40-4c4a-9a0d-334faa69aa24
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
  creationTimestamp: "2026-12-25T12:03:02Z"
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
    time: "2026-12-25T12:03:02Z"
  name: renamed-99bb823e9046
  namespace: fleetgen-system
  uid: 3b508875-f03b-487e-822c-5788b9f1f368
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
  creationTimestamp: "2026-12-25T12:03:01Z"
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
    time: "2026-12-25T12:03:01Z"
  name: settings-23f5d15912e2
  namespace: fleetgen-system
  uid: 3cbc3548-bb96-4102-b14d-4f8e0182c3d3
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
  creationTimestamp: "2026-12-25T12:03:01Z"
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
    time: "2026-12-25T12:03:01Z"
  name: welcome-e51a37da21ca
  namespace: fleetgen-system
  uid: 15b0c532-2ed5-493a-85c9-f7ff49904f92
revision: 1
---
apiVersion: fleetgen.io/v1
kind: MemberCluster
metadata:
  annotations:
    fleetgen.io/registration: '{"from":"secret","namespace":"fleetgen-system","name":"member-1","labels":["testbed/name"],"since":"2026-12-25T12:02:57Z","digest":"a8586ace3d"}'
  creationTimestamp: "2026-12-25T12:03:00Z"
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
    time: "2026-12-25T12:03:00Z"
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
    time: "2026-12-25T12:03:00Z"
  name: member-1
  uid: 114cc07a-9520-4668-9e44-1aeb168b9821
spec:
  secretRef:
    format: Kubeconfig
    name: member-1
    namespace: fleetgen-system
status:
  clusterID: 7d687158-b36a-4006-985d-99d34bf29da5
  conditions:
  - lastTransitionTime: "2026-12-25T12:03:00Z"
    message: the cluster answers
    observedGeneration: 1
    reason: Connected
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-25T12:03:00Z"
    message: the cluster answers
    observedGeneration: 1
    reason: Connected
    status: "True"
    type: CredentialsValid
  kubernetesVersion: v1.34.3
  observedGeneration: 1
  registeredAt: "2026-12-25T12:02:57Z"
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  creationTimestamp: "2026-12-25T12:03:01Z"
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
    time: "2026-12-25T12:03:01Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:01Z"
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
        f:members: {}
        f:observedGeneration: {}
        f:readyMembers: {}
        f:revision: {}
        f:stableRevision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-25T12:03:01Z"
  name: password
  uid: 37f5fdb7-fce6-49fd-831d-5a0c019b60c9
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
  - lastTransitionTime: "2026-12-25T12:03:01Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2026-12-25T12:03:01Z"
    message: enforced in 1 of 1 members
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 3
  failedMembers: 0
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
  creationTimestamp: "2026-12-25T12:03:01Z"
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
    time: "2026-12-25T12:03:01Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:01Z"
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
        f:members: {}
        f:observedGeneration: {}
        f:readyMembers: {}
        f:revision: {}
        f:stableRevision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-25T12:03:02Z"
  name: priority
  uid: 15ec25c8-db1a-44b5-988d-232cef2cffd8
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
  - lastTransitionTime: "2026-12-25T12:03:01Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2026-12-25T12:03:02Z"
    message: enforced in 1 of 1 members
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 1
  failedMembers: 0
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
  creationTimestamp: "2026-12-25T12:03:01Z"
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
    time: "2026-12-25T12:03:01Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:01Z"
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
        f:members: {}
        f:observedGeneration: {}
        f:readyMembers: {}
        f:revision: {}
        f:stableRevision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-25T12:03:01Z"
  name: registry
  uid: 5a7712d4-b3c9-40f6-aae0-fc70524ac75d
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
  - lastTransitionTime: "2026-12-25T12:03:01Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2026-12-25T12:03:01Z"
    message: enforced in 1 of 1 members
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 2
  failedMembers: 0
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
  creationTimestamp: "2026-12-25T12:03:01Z"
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
    time: "2026-12-25T12:03:01Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:01Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:variables:
          k:{"name":"name"}:
            f:expression: {}
    manager: kubectl-edit
    operation: Update
    time: "2026-12-25T12:03:02Z"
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
    time: "2026-12-25T12:03:03Z"
  name: renamed
  uid: 21b2a915-fd27-4b80-adfc-0f874c2d5bdb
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
  - lastTransitionTime: "2026-12-25T12:03:01Z"
    message: compiled
    observedGeneration: 2
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2026-12-25T12:03:02Z"
    message: 'member member-1: 2 deletions are held because they exceed prune.limit
      (1); undo the change, or run `hub approve renamed`'
    observedGeneration: 2
    reason: DeletionsHeld
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-25T12:03:03Z"
    message: 'member member-1: 2 deletions are held because they exceed prune.limit
      (1); undo the change, or run `hub approve renamed`'
    observedGeneration: 2
    reason: DeletionsHeld
    status: "True"
    type: Stalled
  downstreams: 4
  failedMembers: 1
  heldDeletions: 2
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
  creationTimestamp: "2026-12-25T12:03:01Z"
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
    time: "2026-12-25T12:03:01Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:01Z"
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
        f:members: {}
        f:observedGeneration: {}
        f:readyMembers: {}
        f:revision: {}
        f:stableRevision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-25T12:03:02Z"
  name: settings
  uid: 1ed76490-b037-4198-8c7f-24562e1adb66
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
  - lastTransitionTime: "2026-12-25T12:03:01Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2026-12-25T12:03:01Z"
    message: enforced in 1 of 1 members
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 2
  failedMembers: 0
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
  creationTimestamp: "2026-12-25T12:03:01Z"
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
    time: "2026-12-25T12:03:01Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:01Z"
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
        f:members: {}
        f:observedGeneration: {}
        f:readyMembers: {}
        f:revision: {}
        f:stableRevision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-25T12:03:02Z"
  name: welcome
  uid: 2f228762-70ae-496b-af77-3ef97c104cbc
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
  - lastTransitionTime: "2026-12-25T12:03:01Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2026-12-25T12:03:01Z"
    message: enforced in 1 of 1 members
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 1
  failedMembers: 0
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
  creationTimestamp: "2026-12-25T12:03:01Z"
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
    time: "2026-12-25T12:03:01Z"
  - apiVersion: policies.kyverno.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:01Z"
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
        f:members: {}
        f:observedGeneration: {}
        f:readyMembers: {}
        f:revision: {}
        f:stableRevision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2026-12-25T12:03:02Z"
  name: deny
  uid: 6e2fefcf-7a57-4034-bedc-172fc7d5b8fa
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
  - lastTransitionTime: "2026-12-25T12:03:01Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2026-12-25T12:03:02Z"
    message: enforced in 1 of 1 members
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 2
  failedMembers: 0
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
  creationTimestamp: "2026-12-25T12:03:02Z"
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
    time: "2026-12-25T12:03:02Z"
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
    time: "2026-12-25T12:03:02Z"
  name: shop
  namespace: fleetgen-system
  uid: 04212f69-fa33-4030-90d5-4e37a01cb437
spec:
  matchConditions:
  - expression: object.metadata.name == "shop"
    name: shop
  policyRefs:
  - kind: GeneratingPolicy
    name: settings
status:
  conditions:
  - lastTransitionTime: "2026-12-25T12:03:02Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2026-12-25T12:03:02Z"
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
  creationTimestamp: "2026-12-25T12:03:01Z"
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
        f:policyUID: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:01Z"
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
    time: "2026-12-25T12:03:02Z"
  name: deny.member-1-1068a8550546
  uid: 8e93596b-61aa-4b50-8b25-1e1115f70e56
spec:
  member: member-1
  policy:
    group: policies.kyverno.io
    kind: GeneratingPolicy
    name: deny
  policyUID: 6e2fefcf-7a57-4034-bedc-172fc7d5b8fa
  revision: deny-b89eb48d2861
  start: "2026-12-25T12:03:01Z"
status:
  clusterID: 7d687158-b36a-4006-985d-99d34bf29da5
  conditions:
  - lastTransitionTime: "2026-12-25T12:03:02Z"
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
      - bb56dab909
    existing:
      served:
      - fbf50c36cf
    start: "2026-12-25T12:03:01Z"
  observedGeneration: 1
  revision: deny-b89eb48d2861
  triggers: 2
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  creationTimestamp: "2026-12-25T12:03:01Z"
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
        f:policyUID: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:01Z"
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
    time: "2026-12-25T12:03:01Z"
  name: password.member-1-3634e513f7b7
  uid: b081d692-8443-4c8d-94d6-ee043b122661
spec:
  member: member-1
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: password
  policyUID: 37f5fdb7-fce6-49fd-831d-5a0c019b60c9
  revision: password-59ec25973f36
  start: "2026-12-25T12:03:01Z"
status:
  clusterID: 7d687158-b36a-4006-985d-99d34bf29da5
  conditions:
  - lastTransitionTime: "2026-12-25T12:03:01Z"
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
      - bb56dab909
    existing:
      served:
      - fbf50c36cf
    start: "2026-12-25T12:03:01Z"
  observedGeneration: 1
  revision: password-59ec25973f36
  triggers: 2
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  creationTimestamp: "2026-12-25T12:03:01Z"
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
        f:policyUID: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:01Z"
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
    time: "2026-12-25T12:03:02Z"
  name: priority.member-1-1f08f3c893e4
  uid: 72c71465-7804-41d3-bbeb-1dd2986a5714
spec:
  member: member-1
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: priority
  policyUID: 15ec25c8-db1a-44b5-988d-232cef2cffd8
  revision: priority-a04bed3ee972
  start: "2026-12-25T12:03:01Z"
status:
  clusterID: 7d687158-b36a-4006-985d-99d34bf29da5
  conditions:
  - lastTransitionTime: "2026-12-25T12:03:02Z"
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
      - 072e1897a1
    start: "2026-12-25T12:03:01Z"
  observedGeneration: 1
  revision: priority-a04bed3ee972
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  creationTimestamp: "2026-12-25T12:03:01Z"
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
        f:policyUID: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:01Z"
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
    time: "2026-12-25T12:03:01Z"
  name: registry.member-1-b8a6f60d8efe
  uid: e69d6423-daf2-4cba-a1b0-96ecc84dc5bf
spec:
  member: member-1
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: registry
  policyUID: 5a7712d4-b3c9-40f6-aae0-fc70524ac75d
  revision: registry-2a5f8a94a0bd
  start: "2026-12-25T12:03:01Z"
status:
  clusterID: 7d687158-b36a-4006-985d-99d34bf29da5
  conditions:
  - lastTransitionTime: "2026-12-25T12:03:01Z"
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
      - bb56dab909
    existing:
      served:
      - fbf50c36cf
    start: "2026-12-25T12:03:01Z"
  observedGeneration: 1
  revision: registry-2a5f8a94a0bd
  triggers: 2
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  creationTimestamp: "2026-12-25T12:03:01Z"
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
        f:policyUID: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:02Z"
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
    time: "2026-12-25T12:03:03Z"
  name: renamed.member-1-87683127cfb6
  uid: 342eb58f-6529-4afe-9f00-ff8519bd3ce3
spec:
  member: member-1
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: renamed
  policyUID: 21b2a915-fd27-4b80-adfc-0f874c2d5bdb
  revision: renamed-99bb823e9046
  start: "2026-12-25T12:03:01Z"
status:
  clusterID: 7d687158-b36a-4006-985d-99d34bf29da5
  conditions:
  - lastTransitionTime: "2026-12-25T12:03:02Z"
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
    id: 85623d1dbb81031c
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
      - bb56dab909
    existing:
      served:
      - fbf50c36cf
    start: "2026-12-25T12:03:01Z"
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
  creationTimestamp: "2026-12-25T12:03:01Z"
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
        f:policyUID: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:01Z"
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
    time: "2026-12-25T12:03:02Z"
  name: settings.member-1-f3514a88ce2e
  uid: dcdf190b-3ed3-4c20-85dc-41dde77d03a7
spec:
  member: member-1
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: settings
  policyUID: 1ed76490-b037-4198-8c7f-24562e1adb66
  revision: settings-23f5d15912e2
  start: "2026-12-25T12:03:01Z"
status:
  clusterID: 7d687158-b36a-4006-985d-99d34bf29da5
  conditions:
  - lastTransitionTime: "2026-12-25T12:03:01Z"
    message: every trigger is served
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 2
  kinds:
  - group: ""
    resource: configmaps
    version: v1
  ledger:
    events:
      served:
      - bb56dab909
    existing:
      served:
      - fbf50c36cf
    start: "2026-12-25T12:03:01Z"
  observedGeneration: 1
  revision: settings-23f5d15912e2
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  creationTimestamp: "2026-12-25T12:03:01Z"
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
        f:policyUID: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2026-12-25T12:03:01Z"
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
    time: "2026-12-25T12:03:02Z"
  name: welcome.member-1-b91ef3d6baa0
  uid: 77fb04e7-5987-4775-bc58-2fde420b5d5b
spec:
  member: member-1
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: welcome
  policyUID: 2f228762-70ae-496b-af77-3ef97c104cbc
  revision: welcome-e51a37da21ca
  start: "2026-12-25T12:03:01Z"
status:
  clusterID: 7d687158-b36a-4006-985d-99d34bf29da5
  conditions:
  - lastTransitionTime: "2026-12-25T12:03:01Z"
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
      - bb56dab909
    existing:
      served:
      - fbf50c36cf
    start: "2026-12-25T12:03:01Z"
  observedGeneration: 1
  revision: welcome-e51a37da21ca
  triggers: 2
