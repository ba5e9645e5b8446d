# Written by `make sample`. Never edit it: later versions must take it up as it is.
---
apiVersion: v1
data:
  size: small
kind: ConfigMap
metadata:
  creationTimestamp: "2027-01-04T14:25:49Z"
  labels:
    order: "yes"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:size: {}
      f:metadata:
        f:labels:
          f:order: {}
    manager: testbed
    operation: Apply
    time: "2027-01-04T14:25:49Z"
  name: order
  namespace: fleetgen-sources
  uid: 5324bfe0-e705-4678-9fb9-9ce1d1432457
---
apiVersion: v1
data:
  installation: 54817507-3d64-44f0-9a0f-e80b7e5b8afe
  settings.json: '{"hubName":"hub","sourceNamespaces":["fleetgen-sources"],"exceptionNamespaces":null,"excludedNamespaces":["kube-system","kube-public","kube-node-lease","kyverno"],"clusterAPINamespaces":null,"argoCDNamespace":"","maxTriggerKinds":64,"limits":{"Cost":10000000,"Timeout":5000000000,"Objects":5000,"Bytes":67108864},"prune":{"brakePolicyDeletion":true,"fleetLimit":100}}'
kind: ConfigMap
metadata:
  creationTimestamp: "2027-01-04T14:25:45Z"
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
    time: "2027-01-04T14:25:45Z"
  name: fleetgen-settings
  namespace: fleetgen-system
  uid: e3c91b00-5df1-45d1-b8eb-2e51315bc5c1
---
apiVersion: v1
data:
  token: b2xk
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:token: {}
    manager: testbed
    operation: Apply
    time: "2027-01-04T14:25:47Z"
  name: registry
  namespace: fleetgen-sources
  uid: 7d0a7e8b-62f1-416b-925c-83d7c0302d14
type: Opaque
---
apiVersion: v1
data:
  token: b2xk
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:token: {}
    manager: testbed
    operation: Apply
    time: "2027-01-04T14:25:47Z"
  name: staged
  namespace: fleetgen-sources
  uid: 15a5ce48-2126-405c-b8f9-3dfd80671b67
type: Opaque
---
apiVersion: v1
data:
  exceptions.json.gz: H4sIAAAAAAAA/1SQu27CMBhGXwV9s03jJIIkElNVda06dAEGX/6AW+JYsVuBkN+9MqESHX07/zneXqEngw5Fq2VV6ZKLgkpeN6uKy1YoLoxcVUo2pJsaDKP6JB3RXSG9/aAp2NGhQ38iigdySzs+/QgwfFmXqW/jyerLy1mTj/kmw0BRGhllRhzI0SRvB51gcHIgdAjH0WNeBS81PeB5uIRIAxi+bcZrUbR9uy75ulYlr4vacGV6zVVFK9OodUuiRWIInnQeOMioj8+jMzYPDei2V9DZTxTuHXPe8k9ymSUWm81id7PaAf8t057B3xLfqZ9x9/DXe5o7zF/w8JBi3g5I+5TS/jcAAP//itaJF4EBAAA=
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T14:25:48Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:exceptions.json.gz: {}
      f:metadata:
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:48Z"
  name: fleetgen-exceptions
  namespace: fleetgen-system
  uid: a7138996-6d15-4f5d-8729-0cddaa48e2b2
type: fleetgen.io/exceptions
---
apiVersion: v1
data:
  in-force.json: eyJyZXZpc2lvbiI6Im9yZGVyZWQtMzc3MThkYmFlYmQ2Iiwic3RhYmxlIjoib3JkZXJlZC0zNzcxOGRiYWViZDYiLCJwb2xpY3lVSUQiOiI0MzkwZGRlNS01MDEwLTRiYTItYjEyYi02NWQyNmY4OTNhYWQiLCJnZW5lcmF0aW9uIjoxfQ==
kind: Secret
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"ordered"}'
  creationTimestamp: "2027-01-04T14:25:50Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:in-force.json: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:50Z"
  name: fleetgen-in-force-00cff2ff2f3c96bc90cf
  namespace: fleetgen-system
  uid: d5c4216c-9173-42c0-89b4-91364e283325
type: fleetgen.io/in-force
---
apiVersion: v1
data:
  in-force.json: eyJyZXZpc2lvbiI6IndlbGNvbWUtZTUxYTM3ZGEyMWNhIiwic3RhYmxlIjoid2VsY29tZS1lNTFhMzdkYTIxY2EiLCJwb2xpY3lVSUQiOiI1NTA5YTA4Ny00Mzg2LTQzYTgtYTI5Mi04ZjkxMWRiYjY0NDYiLCJnZW5lcmF0aW9uIjoxfQ==
kind: Secret
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"welcome"}'
  creationTimestamp: "2027-01-04T14:25:47Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:in-force.json: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: fleetgen-in-force-191380f0c32cc9162545
  namespace: fleetgen-system
  uid: 4395a749-e1ce-4071-ac06-7d2aa180f6e5
type: fleetgen.io/in-force
---
apiVersion: v1
data:
  in-force.json: eyJyZXZpc2lvbiI6ImxlZ2FjeS5ub3RlLnJ1bGUtM2UyY2Q3ZjJlNTQ1Iiwic3RhYmxlIjoibGVnYWN5Lm5vdGUucnVsZS0zZTJjZDdmMmU1NDUiLCJwb2xpY3lVSUQiOiI0NWIxMGE1ZC00ODM1LTQxYjItOGZiYi1kM2IzYzc5ZTNjYmUiLCJnZW5lcmF0aW9uIjoxfQ==
kind: Secret
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"legacy.note.rule"}'
  creationTimestamp: "2027-01-04T14:25:47Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:in-force.json: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: fleetgen-in-force-229d220e0561c0eeb0de
  namespace: fleetgen-system
  uid: 7edd48c3-f83c-4ece-b3c5-f11494b84a40
type: fleetgen.io/in-force
---
apiVersion: v1
data:
  in-force.json: eyJyZXZpc2lvbiI6InN0YWdlZC1mM2YzZWQwODQxODQiLCJzdGFibGUiOiJzdGFnZWQtZjNmM2VkMDg0MTg0Iiwic291cmNlcyI6ImZsZWV0Z2VuLXNvdXJjZXMtc3RhZ2VkLTQ1ZDIzYzM2NDc3OC0xIiwic3RhYmxlU291cmNlcyI6ImZsZWV0Z2VuLXNvdXJjZXMtc3RhZ2VkLTQ1ZDIzYzM2NDc3OC0xIiwicG9saWN5VUlEIjoiYzMyYjc3NDAtYzI3Yy00YmU0LThjNGEtNzZkMjFlMGU3Mzc1IiwiZ2VuZXJhdGlvbiI6MX0=
kind: Secret
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"staged"}'
  creationTimestamp: "2027-01-04T14:25:47Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:in-force.json: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:48Z"
  name: fleetgen-in-force-45d23c364778e8415074
  namespace: fleetgen-system
  uid: 70062ec3-8b5c-412a-8892-7f97813a165e
type: fleetgen.io/in-force
---
apiVersion: v1
data:
  in-force.json: eyJyZXZpc2lvbiI6InRlbmFudC01ZGU1NTUxNjI4MWEiLCJzdGFibGUiOiJ0ZW5hbnQtNWRlNTU1MTYyODFhIiwicG9saWN5VUlEIjoiNjA2NzJjYTQtNWM4OC00ZjNjLThjNGEtMjcxMmRmZDUyZjI5IiwiZ2VuZXJhdGlvbiI6MX0=
kind: Secret
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"NamespacedGeneratingPolicy","namespace":"shop","name":"tenant"}'
  creationTimestamp: "2027-01-04T14:25:50Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:in-force.json: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:50Z"
  name: fleetgen-in-force-4700907de35dbb37ae6c
  namespace: fleetgen-system
  uid: 1715e77b-4f9f-4f5c-8ae5-c19341c4ccdb
type: fleetgen.io/in-force
---
apiVersion: v1
data:
  in-force.json: eyJyZXZpc2lvbiI6InBhdGNoZWQtMmU1NWVkYTQ4YmM1Iiwic3RhYmxlIjoicGF0Y2hlZC0yZTU1ZWRhNDhiYzUiLCJwb2xpY3lVSUQiOiJiNmZlMzQ0OC1iYWU1LTQzMDAtYTAwZS03Y2Y4NzZiYzhiNGUiLCJnZW5lcmF0aW9uIjoxfQ==
kind: Secret
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"patched"}'
  creationTimestamp: "2027-01-04T14:25:47Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:in-force.json: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: fleetgen-in-force-47a0bdc5a65133c3c56d
  namespace: fleetgen-system
  uid: 4c941261-f619-462c-9458-6f20cbf1ed34
type: fleetgen.io/in-force
---
apiVersion: v1
data:
  in-force.json: eyJyZXZpc2lvbiI6InJlbmFtZWQtOTliYjgyM2U5MDQ2Iiwic3RhYmxlIjoicmVuYW1lZC05OWJiODIzZTkwNDYiLCJwb2xpY3lVSUQiOiJhMDQ5YjJkOC1lOTU5LTRhMDYtOGYzZC1hODVmMGM4MTI2ZjEiLCJnZW5lcmF0aW9uIjoyfQ==
kind: Secret
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"renamed"}'
  creationTimestamp: "2027-01-04T14:25:47Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:in-force.json: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:48Z"
  name: fleetgen-in-force-4852fecd3879a4ae8c26
  namespace: fleetgen-system
  uid: 0c333d9d-cf08-4ddb-8f7b-bf6903d0cce2
type: fleetgen.io/in-force
---
apiVersion: v1
data:
  in-force.json: eyJyZXZpc2lvbiI6ImRlbnktYjg5ZWI0OGQyODYxIiwic3RhYmxlIjoiZGVueS1iODllYjQ4ZDI4NjEiLCJwb2xpY3lVSUQiOiI3MGQxZDE2MS1kZjhjLTQ3ZmUtOTJiMS04MTg2NTMwNzYwMGQiLCJnZW5lcmF0aW9uIjoxfQ==
kind: Secret
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"policies.kyverno.io","kind":"GeneratingPolicy","name":"deny"}'
  creationTimestamp: "2027-01-04T14:25:47Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:in-force.json: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: fleetgen-in-force-5bbbaf50085f772c231a
  namespace: fleetgen-system
  uid: 5a7833bc-75f3-4a0a-ad02-436019247dae
type: fleetgen.io/in-force
---
apiVersion: v1
data:
  in-force.json: eyJyZXZpc2lvbiI6InN1Y2Nlc3Nvci1jMDlkZDgzMjljZmEiLCJzdGFibGUiOiJzdWNjZXNzb3ItYzA5ZGQ4MzI5Y2ZhIiwicG9saWN5VUlEIjoiOWZhNDk4ODQtNmY3Yi00ZWFkLWFjMzAtMjliOTg5MmRiNmU5IiwiZ2VuZXJhdGlvbiI6MX0=
kind: Secret
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"successor"}'
  creationTimestamp: "2027-01-04T14:25:55Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:in-force.json: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:55Z"
  name: fleetgen-in-force-6884ded8e3347a6c1eb2
  namespace: fleetgen-system
  uid: ec746fe5-75a9-4c7e-a347-ed3b11146a16
type: fleetgen.io/in-force
---
apiVersion: v1
data:
  in-force.json: eyJyZXZpc2lvbiI6Im9ic2VydmVkLWFhY2E5ODNmOGYzNCIsInN0YWJsZSI6Im9ic2VydmVkLWFhY2E5ODNmOGYzNCIsInBvbGljeVVJRCI6IjFlMzNmMWU1LTA4MTctNGE4Ni1iNjM1LWVhNDM2NjUxYTlmNCIsImdlbmVyYXRpb24iOjF9
kind: Secret
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"observed"}'
  creationTimestamp: "2027-01-04T14:25:50Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:in-force.json: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:50Z"
  name: fleetgen-in-force-79fc0ca709cef78440ab
  namespace: fleetgen-system
  uid: bee8b98c-d207-4d72-b841-d7001c12dcc0
type: fleetgen.io/in-force
---
apiVersion: v1
data:
  in-force.json: eyJyZXZpc2lvbiI6IndhaXRpbmctMTVmODE3MWU0NDYxIiwic3RhYmxlIjoid2FpdGluZy04NDM2MzBkODVmNzAiLCJwb2xpY3lVSUQiOiI4MzZjNDc0Zi02ODdiLTQxOWYtOGY5YS0xMjE2NmQzZTRkYTEiLCJnZW5lcmF0aW9uIjozfQ==
kind: Secret
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"waiting"}'
  creationTimestamp: "2027-01-04T14:25:50Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:in-force.json: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:59Z"
  name: fleetgen-in-force-8c13e94fa6761738346f
  namespace: fleetgen-system
  uid: 57dc68ad-b7cd-439b-af62-cdd257ddc7e6
type: fleetgen.io/in-force
---
apiVersion: v1
data:
  in-force.json: eyJyZXZpc2lvbiI6InJlcXVlc3RlZC1mNjlmZWMyMTJiNzIiLCJzdGFibGUiOiJyZXF1ZXN0ZWQtZjY5ZmVjMjEyYjcyIiwicG9saWN5VUlEIjoiNjliODYwOWMtZTEzNy00YTE2LWFkYTQtNDM2MWE5YmM3ZTRmIiwiZ2VuZXJhdGlvbiI6MX0=
kind: Secret
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"requested"}'
  creationTimestamp: "2027-01-04T14:25:50Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:in-force.json: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:50Z"
  name: fleetgen-in-force-8edde98d9832db2581a2
  namespace: fleetgen-system
  uid: 27d92d81-7116-441c-bf0b-a7c4b454a39d
type: fleetgen.io/in-force
---
apiVersion: v1
data:
  in-force.json: eyJyZXZpc2lvbiI6InBhc3N3b3JkLTU5ZWMyNTk3M2YzNiIsInN0YWJsZSI6InBhc3N3b3JkLTU5ZWMyNTk3M2YzNiIsInBvbGljeVVJRCI6ImQ2MzQwODhiLTJhZTItNDBhNy04YmRhLWZiNWZmZjc1YWZlYSIsImdlbmVyYXRpb24iOjF9
kind: Secret
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"password"}'
  creationTimestamp: "2027-01-04T14:25:47Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:in-force.json: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: fleetgen-in-force-a88e53d0ff43fafc37f4
  namespace: fleetgen-system
  uid: e0a95c5c-70d4-40e3-b1aa-960e536513b8
type: fleetgen.io/in-force
---
apiVersion: v1
data:
  in-force.json: eyJyZXZpc2lvbiI6InJlZ2lzdHJ5LTJhNWY4YTk0YTBiZCIsInN0YWJsZSI6InJlZ2lzdHJ5LTJhNWY4YTk0YTBiZCIsInBvbGljeVVJRCI6IjFlYTFkNDM1LTUzZDMtNDhjMy1iYjlhLTJkMTMwNGFmZjY1YyIsImdlbmVyYXRpb24iOjF9
kind: Secret
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"registry"}'
  creationTimestamp: "2027-01-04T14:25:47Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:in-force.json: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: fleetgen-in-force-ac241e26bb846a5015a3
  namespace: fleetgen-system
  uid: c837a464-1a4d-479e-8529-15c0966ccbdd
type: fleetgen.io/in-force
---
apiVersion: v1
data:
  in-force.json: eyJyZXZpc2lvbiI6InNldHRpbmdzLTIzZjVkMTU5MTJlMiIsInN0YWJsZSI6InNldHRpbmdzLTIzZjVkMTU5MTJlMiIsInBvbGljeVVJRCI6IjdmMjYxNDY1LWRjNWEtNGYwMi04Mzg0LTFhZGRiMDAzYWFmMiIsImdlbmVyYXRpb24iOjF9
kind: Secret
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"settings"}'
  creationTimestamp: "2027-01-04T14:25:47Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:in-force.json: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: fleetgen-in-force-b526511a1dd408f0eb5f
  namespace: fleetgen-system
  uid: 3db2805e-b4f1-4f50-afad-5431c4f1223a
type: fleetgen.io/in-force
---
apiVersion: v1
data:
  in-force.json: eyJyZXZpc2lvbiI6InByaW9yaXR5LWEwNGJlZDNlZTk3MiIsInN0YWJsZSI6InByaW9yaXR5LWEwNGJlZDNlZTk3MiIsInBvbGljeVVJRCI6IjdjYWNjZDMzLWU1MjMtNDJhNi05OTQzLTk3ZjY3YTIxYjRmNiIsImdlbmVyYXRpb24iOjF9
kind: Secret
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"priority"}'
  creationTimestamp: "2027-01-04T14:25:47Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:in-force.json: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:48Z"
  name: fleetgen-in-force-b7e93151e679631baebf
  namespace: fleetgen-system
  uid: 019f56bc-516e-46eb-9302-99afec5c554a
type: fleetgen.io/in-force
---
apiVersion: v1
data:
  in-force.json: eyJyZXZpc2lvbiI6ImRpYWwtNmRjMmEzZTRhMjg2Iiwic3RhYmxlIjoiZGlhbC02ZGMyYTNlNGEyODYiLCJwb2xpY3lVSUQiOiJkNmMyZDM4OC1mMjAzLTQ2NjctOTdjMS1iNTU2N2E4MjFjZjAiLCJnZW5lcmF0aW9uIjoxfQ==
kind: Secret
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"dial"}'
  creationTimestamp: "2027-01-04T14:25:50Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:in-force.json: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:50Z"
  name: fleetgen-in-force-e0b9ca92781a00afdd1f
  namespace: fleetgen-system
  uid: 3bf5b3dc-f69e-4b34-b198-872d41d553c8
type: fleetgen.io/in-force
---
apiVersion: v1
data:
  in-force.json: eyJyZXZpc2lvbiI6InByb3RlY3RlZC0wNzI4ZWI1NTM2YTIiLCJzdGFibGUiOiJwcm90ZWN0ZWQtMDcyOGViNTUzNmEyIiwicG9saWN5VUlEIjoiYmJkMDg4NWQtODc3Yy00YzYzLTg5NmItOWY5ZDNiMzViNDliIiwiZ2VuZXJhdGlvbiI6MX0=
kind: Secret
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"protected"}'
  creationTimestamp: "2027-01-04T14:25:49Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:in-force.json: {}
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/policy: {}
        f:labels:
          .: {}
          f:app.kubernetes.io/managed-by: {}
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:49Z"
  name: fleetgen-in-force-e8686617b43db961a0d2
  namespace: fleetgen-system
  uid: e1340128-bcd1-4931-ac40-e6e909706c15
type: fleetgen.io/in-force
---
apiVersion: v1
data:
  key: UERBWU9KVU1FQ1A1Q0lNQjJaQkVDUUEzWUs0R1lNVExMT1pZN1ZPQllNWlJXN0FPUEhDUQ==
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
  name: fleetgen-random-key
  namespace: fleetgen-system
  uid: 06e3f0a3-7692-4801-88db-fd0600822726
type: Opaque
---
apiVersion: v1
data:
  sources.json.gz: H4sIAAAAAAAA/5SQzU7EIBSF3+WsISnYP3kJF05caGZB6W2DtQWBTjSTvrthJs3EuDCzvfec735wRjTOU4R6O2MMbvVQAMOJQrRugcJJgCFQdGswBIVIJlCKYFj0TNHry3T4IEojLfya29c5n/RIPbYjg+veyaTrrRvxzrvbzslN7e3L70avk86b5CbKw05+Tbkz2aWHwvOFAoaZkt6zJpBO1i0HO1NMes4uspANLwQvyoMolaxU2bz+edS/f7D73yRlXYNhtVlGVLoyVLZcClnzsqgM79rhkT/0Q98WdSO6usnu6dtn/pPXnyth247bTwAAAP//zoXF17cBAAA=
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/policy-key: 45d23c364778e8415074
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
      f:type: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: fleetgen-sources-staged-45d23c364778-1
  namespace: fleetgen-system
  uid: 2512587a-9a2f-4073-85dd-eacbaab7322e
type: fleetgen.io/sources
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    fleetgen.io/requester: "true"
  creationTimestamp: "2027-01-04T14:25:45Z"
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
    time: "2027-01-04T14:25:45Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fleetgen.io/requester: {}
    manager: kubectl-edit
    operation: Update
    time: "2027-01-04T14:25:49Z"
  name: member-1
  namespace: fleetgen-system
  uid: ac37a779-e00c-4e60-97c1-47e0ad4077ee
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
  creationTimestamp: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
  name: deny-b89eb48d2861
  namespace: fleetgen-system
  uid: dd04e8cd-cd0d-48b6-accc-25ab264a2624
revision: 1
---
apiVersion: apps/v1
data:
  eachNamespace:
    matchLabels:
      team: shop
  generate:
  - object:
      apiVersion: example.com/v1
      kind: Dial
      metadata:
        name: dial
      status:
        phase: Open
kind: ControllerRevision
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"dial"}'
  creationTimestamp: "2027-01-04T14:25:50Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/policy-key: e0b9ca92781a00afdd1f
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
    time: "2027-01-04T14:25:50Z"
  name: dial-6dc2a3e4a286
  namespace: fleetgen-system
  uid: 958a3b79-783d-4c96-9188-d7001727c7bb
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
  creationTimestamp: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
  name: legacy.note.rule-3e2cd7f2e545
  namespace: fleetgen-system
  uid: 06383f2f-9450-4d0a-bc26-81a18b846b13
revision: 1
---
apiVersion: apps/v1
data:
  eachNamespace:
    matchLabels:
      team: shop
  generate:
  - object:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: observed
  mode: Observe
kind: ControllerRevision
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"observed"}'
  creationTimestamp: "2027-01-04T14:25:49Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/policy-key: 79fc0ca709cef78440ab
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
    time: "2027-01-04T14:25:49Z"
  name: observed-aaca983f8f34
  namespace: fleetgen-system
  uid: 0ea33ce4-5b91-43e0-b02a-c8d84a285c57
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
  - expression: 'generator.apply("shop", [{"apiVersion": "v1", "kind": "ConfigMap",
      "metadata": {"name": "ordered"}, "data": object.data}])'
  matchConstraints:
    objectSelector:
      matchLabels:
        order: "yes"
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - configmaps
  triggerSource: Hub
kind: ControllerRevision
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"ordered"}'
  creationTimestamp: "2027-01-04T14:25:50Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/policy-key: 00cff2ff2f3c96bc90cf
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
    time: "2027-01-04T14:25:50Z"
  name: ordered-37718dbaebd6
  namespace: fleetgen-system
  uid: 3d4fe1fa-2167-4240-b571-b13e1a6d6ce7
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
  creationTimestamp: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
  name: password-59ec25973f36
  namespace: fleetgen-system
  uid: f48e5f31-6600-42f4-a179-fb7ba25a8b8a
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
  creationTimestamp: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
  name: patched-2e55eda48bc5
  namespace: fleetgen-system
  uid: 664cb035-0653-4af7-b9af-f96590e4f4df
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
  creationTimestamp: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
  name: priority-a04bed3ee972
  namespace: fleetgen-system
  uid: 678baea3-6b7c-4dfe-938b-4c45af64a394
revision: 1
---
apiVersion: apps/v1
data:
  eachNamespace:
    matchLabels:
      team: shop
  generate:
  - object:
      apiVersion: v1
      data:
        value: wanted
      kind: ConfigMap
      metadata:
        name: protected
  mode: Protect
kind: ControllerRevision
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"protected"}'
  creationTimestamp: "2027-01-04T14:25:49Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/policy-key: e8686617b43db961a0d2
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
    time: "2027-01-04T14:25:49Z"
  name: protected-0728eb5536a2
  namespace: fleetgen-system
  uid: 566f4755-726f-404d-a5f2-bb0748ece8f3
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
  creationTimestamp: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
  name: registry-2a5f8a94a0bd
  namespace: fleetgen-system
  uid: 130cda1b-9fde-4663-93ee-a0b707e4377f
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
  creationTimestamp: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
  name: renamed-1e009488bc03
  namespace: fleetgen-system
  uid: 8a074177-0206-4125-87d6-1b6e150ed2b2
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
  creationTimestamp: "2027-01-04T14:25:48Z"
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
    time: "2027-01-04T14:25:48Z"
  name: renamed-99bb823e9046
  namespace: fleetgen-system
  uid: 7e005f68-7029-44f1-903d-53b02eae2c94
revision: 2
---
apiVersion: apps/v1
data:
  eachNamespace:
    matchLabels:
      requested: "yes"
  generate:
  - expression: |-
      generator.apply(object.metadata.name,
        [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "creator"}, "data": {"user": request.userInfo.username}}])
kind: ControllerRevision
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"requested"}'
  creationTimestamp: "2027-01-04T14:25:49Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/policy-key: 8edde98d9832db2581a2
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
    time: "2027-01-04T14:25:49Z"
  name: requested-f69fec212b72
  namespace: fleetgen-system
  uid: ab26e2c2-ef27-496d-9822-4709556dc1a1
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
  creationTimestamp: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
  name: settings-23f5d15912e2
  namespace: fleetgen-system
  uid: bf58c595-6725-44ac-9a09-7361afba2a69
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
  creationTimestamp: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
  name: staged-f3f3ed084184
  namespace: fleetgen-system
  uid: d2d924ad-0761-4325-9f29-609978d5d525
revision: 1
---
apiVersion: apps/v1
data:
  eachNamespace:
    matchLabels:
      team: shop
  evaluation:
    orphanDownstreamOnPolicyDelete:
      enabled: true
  generate:
  - expression: |-
      generator.apply(object.metadata.name,
        [{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "inherited"}, "stringData": {"password": random("[a-z]{20}")}}])
  replaces:
  - former
kind: ControllerRevision
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"successor"}'
  creationTimestamp: "2027-01-04T14:25:55Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/policy-key: 6884ded8e3347a6c1eb2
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
    time: "2027-01-04T14:25:55Z"
  name: successor-c09dd8329cfa
  namespace: fleetgen-system
  uid: 72b06a1f-9628-4334-bb83-b1ebb46c92d1
revision: 1
---
apiVersion: apps/v1
data:
  evaluation:
    synchronize:
      enabled: true
  generate:
  - object:
      apiVersion: v1
      data:
        value: wanted
      kind: ConfigMap
      metadata:
        name: tenant
  oncePerCluster: true
kind: ControllerRevision
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"NamespacedGeneratingPolicy","namespace":"shop","name":"tenant"}'
  creationTimestamp: "2027-01-04T14:25:50Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/policy-key: 4700907de35dbb37ae6c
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
    time: "2027-01-04T14:25:50Z"
  name: tenant-5de55516281a
  namespace: fleetgen-system
  uid: 55abcfb1-86b2-4fa4-a209-0182f09a6ec8
revision: 1
---
apiVersion: apps/v1
data:
  eachNamespace:
    matchLabels:
      team: shop
  generate:
  - object:
      apiVersion: v1
      data:
        value: new
      kind: ConfigMap
      metadata:
        name: waiting
kind: ControllerRevision
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"waiting"}'
  creationTimestamp: "2027-01-04T14:25:59Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/policy-key: 8c13e94fa6761738346f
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
    time: "2027-01-04T14:25:59Z"
  name: waiting-15f8171e4461
  namespace: fleetgen-system
  uid: 27c9d48e-365a-46f1-a123-13c86beabaad
revision: 3
---
apiVersion: apps/v1
data:
  eachNamespace:
    matchLabels:
      team: shop
  generate:
  - object:
      apiVersion: v1
      data:
        value: old
      kind: ConfigMap
      metadata:
        name: waiting
  - object:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: spent
kind: ControllerRevision
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"waiting"}'
  creationTimestamp: "2027-01-04T14:25:50Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/policy-key: 8c13e94fa6761738346f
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
    time: "2027-01-04T14:25:50Z"
  name: waiting-16be590448c0
  namespace: fleetgen-system
  uid: 21a00ed7-f573-4e83-b329-94297c05f955
revision: 1
---
apiVersion: apps/v1
data:
  eachNamespace:
    matchLabels:
      team: shop
  generate:
  - object:
      apiVersion: v1
      data:
        value: old
      kind: ConfigMap
      metadata:
        name: waiting
kind: ControllerRevision
metadata:
  annotations:
    fleetgen.io/policy: '{"group":"fleetgen.io","kind":"GeneratingPolicy","name":"waiting"}'
  creationTimestamp: "2027-01-04T14:25:57Z"
  labels:
    app.kubernetes.io/managed-by: fleetgen
    fleetgen.io/policy-key: 8c13e94fa6761738346f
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
    time: "2027-01-04T14:25:57Z"
  name: waiting-843630d85f70
  namespace: fleetgen-system
  uid: f8c43752-1e29-4ef9-94a4-8e6af4097aaf
revision: 2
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
  creationTimestamp: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
  name: welcome-e51a37da21ca
  namespace: fleetgen-system
  uid: 5213057a-e7a2-4b1a-8ab2-21329aaad1e2
revision: 1
---
apiVersion: fleetgen.io/v1
kind: MemberCluster
metadata:
  annotations:
    fleetgen.io/registration: '{"from":"secret","namespace":"fleetgen-system","name":"member-1","crd":"504dedff-bab6-4563-bb21-84b41ce1c471","values":{"testbed/name":"member-1"},"requester":true,"since":"2027-01-04T14:25:45Z","digest":"a8586ace3d"}'
  creationTimestamp: "2027-01-04T14:25:46Z"
  generation: 2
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
        f:requester: {}
        f:secretRef:
          .: {}
          f:format: {}
          f:name: {}
          f:namespace: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:49Z"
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
        f:requester: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2027-01-04T14:25:49Z"
  name: member-1
  uid: 161466d2-ff7d-4df2-b471-4fec48958d88
spec:
  requester: true
  secretRef:
    format: Kubeconfig
    name: member-1
    namespace: fleetgen-system
status:
  clusterID: a5e34c36-9d26-42b1-8bae-479c164f81f5
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:46Z"
    message: the cluster answers
    observedGeneration: 2
    reason: Connected
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T14:25:46Z"
    message: the cluster answers
    observedGeneration: 2
    reason: Connected
    status: "True"
    type: CredentialsValid
  kubernetesVersion: v1.34.3
  observedGeneration: 2
  registeredAt: "2027-01-04T14:25:45Z"
  requester: true
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
  - apiVersion: kyverno.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  - apiVersion: kyverno.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:conditions: {}
        f:downstreams: {}
        f:members: {}
        f:observedGeneration: {}
        f:readyMembers: {}
        f:rules: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2027-01-04T14:25:48Z"
  name: legacy
  uid: 5ffc4392-c788-4c87-af3a-f3d160c9b6f6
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
  - lastTransitionTime: "2027-01-04T14:25:47Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2027-01-04T14:25:48Z"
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
  creationTimestamp: "2027-01-04T14:25:49Z"
  finalizers:
  - fleetgen.io/downstreams
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:eachNamespace: {}
        f:generate: {}
    manager: testbed
    operation: Apply
    time: "2027-01-04T14:25:49Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:50Z"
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
    time: "2027-01-04T14:25:52Z"
  name: dial
  uid: d6c2d388-f203-4667-97c1-b5567a821cf0
spec:
  eachNamespace:
    matchLabels:
      team: shop
  generate:
  - object:
      apiVersion: example.com/v1
      kind: Dial
      metadata:
        name: dial
      status:
        phase: Open
status:
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:50Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2027-01-04T14:25:52Z"
    message: enforced in 1 of 1 members
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 1
  failedMembers: 0
  history:
  - number: 1
    revision: dial-6dc2a3e4a286
    time: "2027-01-04T14:25:50Z"
  members: 1
  observedGeneration: 1
  readyMembers: 1
  revision: dial-6dc2a3e4a286
  stableRevision: dial-6dc2a3e4a286
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  annotations:
    fleetgen.io/rule-created: "2027-01-04T14:25:47Z"
  creationTimestamp: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:48Z"
  name: legacy.note.rule
  uid: 45b10a5d-4835-41b2-8fbb-d3b3c79e3cbe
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
  - lastTransitionTime: "2027-01-04T14:25:47Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2027-01-04T14:25:48Z"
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
    time: "2027-01-04T14:25:47Z"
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
  creationTimestamp: "2027-01-04T14:25:49Z"
  finalizers:
  - fleetgen.io/downstreams
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:eachNamespace: {}
        f:generate: {}
        f:mode: {}
    manager: testbed
    operation: Apply
    time: "2027-01-04T14:25:49Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:49Z"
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
          k:{"type":"Compliant"}:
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
        f:observed:
          .: {}
          f:compliant: {}
          f:different: {}
          f:missing: {}
        f:observedGeneration: {}
        f:readyMembers: {}
        f:revision: {}
        f:stableRevision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2027-01-04T14:25:50Z"
  name: observed
  uid: 1e33f1e5-0817-4a86-b635-ea436651a9f4
spec:
  eachNamespace:
    matchLabels:
      team: shop
  generate:
  - object:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: observed
  mode: Observe
status:
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:50Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2027-01-04T14:25:50Z"
    message: 0 compliant, 1 missing, 0 different; observed, and not enforced, in 1
      of 1 members
    observedGeneration: 1
    reason: Observing
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-04T14:25:50Z"
    message: 0 compliant, 1 missing, 0 different; not as wanted in member-1; `hub
      inventory --policy observed` lists them
    observedGeneration: 1
    reason: NotCompliant
    status: "False"
    type: Compliant
  downstreams: 0
  failedMembers: 0
  history:
  - number: 1
    revision: observed-aaca983f8f34
    time: "2027-01-04T14:25:49Z"
  members: 1
  observed:
    compliant: 0
    different: 0
    missing: 1
  observedGeneration: 1
  readyMembers: 1
  revision: observed-aaca983f8f34
  stableRevision: observed-aaca983f8f34
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  creationTimestamp: "2027-01-04T14:25:49Z"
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
        f:triggerSource: {}
    manager: testbed
    operation: Apply
    time: "2027-01-04T14:25:49Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:49Z"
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
    time: "2027-01-04T14:25:55Z"
  name: ordered
  uid: 4390dde5-5010-4ba2-b12b-65d26f893aad
spec:
  evaluation:
    generateExisting:
      enabled: true
    synchronize:
      enabled: true
  generate:
  - expression: 'generator.apply("shop", [{"apiVersion": "v1", "kind": "ConfigMap",
      "metadata": {"name": "ordered"}, "data": object.data}])'
  matchConstraints:
    objectSelector:
      matchLabels:
        order: "yes"
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - configmaps
  triggerSource: Hub
status:
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:50Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2027-01-04T14:25:55Z"
    message: enforced in 1 of 1 members
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 1
  failedMembers: 0
  history:
  - number: 1
    revision: ordered-37718dbaebd6
    time: "2027-01-04T14:25:49Z"
  members: 1
  observedGeneration: 1
  readyMembers: 1
  revision: ordered-37718dbaebd6
  stableRevision: ordered-37718dbaebd6
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:48Z"
  name: password
  uid: d634088b-2ae2-40a7-8bda-fb5fff75afea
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
  - lastTransitionTime: "2027-01-04T14:25:47Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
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
  creationTimestamp: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:48Z"
  name: patched
  uid: b6fe3448-bae5-4300-a00e-7cf876bc8b4e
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
  - lastTransitionTime: "2027-01-04T14:25:47Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2027-01-04T14:25:48Z"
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
    time: "2027-01-04T14:25:47Z"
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
  creationTimestamp: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:48Z"
  name: priority
  uid: 7caccd33-e523-42a6-9943-97f67a21b4f6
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
  - lastTransitionTime: "2027-01-04T14:25:47Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2027-01-04T14:25:48Z"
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
    time: "2027-01-04T14:25:47Z"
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
  creationTimestamp: "2027-01-04T14:25:49Z"
  finalizers:
  - fleetgen.io/downstreams
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:eachNamespace: {}
        f:generate: {}
        f:mode: {}
    manager: testbed
    operation: Apply
    time: "2027-01-04T14:25:49Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:49Z"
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
    time: "2027-01-04T14:25:53Z"
  name: protected
  uid: bbd0885d-877c-4c63-896b-9f9d3b35b49b
spec:
  eachNamespace:
    matchLabels:
      team: shop
  generate:
  - object:
      apiVersion: v1
      data:
        value: wanted
      kind: ConfigMap
      metadata:
        name: protected
  mode: Protect
status:
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:49Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2027-01-04T14:25:53Z"
    message: enforced and protected in 1 of 1 members
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 1
  failedMembers: 0
  history:
  - number: 1
    revision: protected-0728eb5536a2
    time: "2027-01-04T14:25:49Z"
  members: 1
  observedGeneration: 1
  readyMembers: 1
  revision: protected-0728eb5536a2
  stableRevision: protected-0728eb5536a2
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:48Z"
  name: registry
  uid: 1ea1d435-53d3-48c3-bb9a-2d1304aff65c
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
  - lastTransitionTime: "2027-01-04T14:25:47Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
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
  creationTimestamp: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:variables:
          k:{"name":"name"}:
            f:expression: {}
    manager: kubectl-edit
    operation: Update
    time: "2027-01-04T14:25:48Z"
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
    time: "2027-01-04T14:25:50Z"
  name: renamed
  uid: a049b2d8-e959-4a06-8f3d-a85f0c8126f1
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
  - lastTransitionTime: "2027-01-04T14:25:47Z"
    message: compiled
    observedGeneration: 2
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2027-01-04T14:25:48Z"
    message: 'member member-1: 2 deletions are held because they exceed prune.limit
      (1); undo the change, or keep the objects with `hub keep renamed`. To go ahead,
      run `hub approve renamed`'
    observedGeneration: 2
    reason: DeletionsHeld
    status: "False"
    type: Ready
  - lastTransitionTime: "2027-01-04T14:25:50Z"
    message: 'member member-1: 2 deletions are held because they exceed prune.limit
      (1); undo the change, or keep the objects with `hub keep renamed`. To go ahead,
      run `hub approve renamed`'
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
    time: "2027-01-04T14:25:47Z"
  - number: 2
    revision: renamed-99bb823e9046
    time: "2027-01-04T14:25:48Z"
  members: 1
  observedGeneration: 2
  problems:
  - member: member-1
    message: 2 deletions are held because they exceed prune.limit (1); undo the change,
      or keep the objects with `hub keep renamed`. To go ahead, run `hub approve renamed`
    reason: DeletionsHeld
  readyMembers: 0
  revision: renamed-99bb823e9046
  stableRevision: renamed-99bb823e9046
  triggers: 2
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  creationTimestamp: "2027-01-04T14:25:49Z"
  finalizers:
  - fleetgen.io/downstreams
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:eachNamespace: {}
        f:generate: {}
    manager: testbed
    operation: Apply
    time: "2027-01-04T14:25:49Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:49Z"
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
    time: "2027-01-04T14:25:56Z"
  name: requested
  uid: 69b8609c-e137-4a16-ada4-4361a9bc7e4f
spec:
  eachNamespace:
    matchLabels:
      requested: "yes"
  generate:
  - expression: |-
      generator.apply(object.metadata.name,
        [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "creator"}, "data": {"user": request.userInfo.username}}])
status:
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:50Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2027-01-04T14:25:55Z"
    message: enforced in 1 of 1 members
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 1
  failedMembers: 0
  history:
  - number: 1
    revision: requested-f69fec212b72
    time: "2027-01-04T14:25:49Z"
  members: 1
  observedGeneration: 1
  readyMembers: 1
  revision: requested-f69fec212b72
  stableRevision: requested-f69fec212b72
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:48Z"
  name: settings
  uid: 7f261465-dc5a-4f02-8384-1addb003aaf2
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
  - lastTransitionTime: "2027-01-04T14:25:47Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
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
  creationTimestamp: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:48Z"
  name: staged
  uid: c32b7740-c27c-4be4-8c4a-76d21e0e7375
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
  - lastTransitionTime: "2027-01-04T14:25:47Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2027-01-04T14:25:48Z"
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
    time: "2027-01-04T14:25:47Z"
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
  creationTimestamp: "2027-01-04T14:25:55Z"
  finalizers:
  - fleetgen.io/downstreams
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:eachNamespace: {}
        f:evaluation:
          f:orphanDownstreamOnPolicyDelete:
            f:enabled: {}
        f:generate: {}
        f:replaces:
          v:"former": {}
    manager: testbed
    operation: Apply
    time: "2027-01-04T14:25:55Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:55Z"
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
    time: "2027-01-04T14:25:56Z"
  name: successor
  uid: 9fa49884-6f7b-4ead-ac30-29b9892db6e9
spec:
  eachNamespace:
    matchLabels:
      team: shop
  evaluation:
    orphanDownstreamOnPolicyDelete:
      enabled: true
  generate:
  - expression: |-
      generator.apply(object.metadata.name,
        [{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "inherited"}, "stringData": {"password": random("[a-z]{20}")}}])
  replaces:
  - former
status:
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:55Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2027-01-04T14:25:56Z"
    message: enforced in 1 of 1 members
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 1
  failedMembers: 0
  history:
  - number: 1
    revision: successor-c09dd8329cfa
    time: "2027-01-04T14:25:55Z"
  members: 1
  observedGeneration: 1
  readyMembers: 1
  revision: successor-c09dd8329cfa
  stableRevision: successor-c09dd8329cfa
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  creationTimestamp: "2027-01-04T14:25:49Z"
  finalizers:
  - fleetgen.io/downstreams
  generation: 3
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:eachNamespace: {}
    manager: testbed
    operation: Apply
    time: "2027-01-04T14:25:49Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:50Z"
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
          k:{"type":"Reconciling"}:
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
        f:pruned:
          .: {}
          f:count: {}
        f:readyMembers: {}
        f:revision: {}
        f:rollout:
          .: {}
          f:change: {}
          f:failedMembers: {}
          f:gate: {}
          f:updatedMembers: {}
          f:waitingFor: {}
          f:wave: {}
        f:stableRevision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2027-01-04T14:25:59Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:generate: {}
        f:rollout:
          .: {}
          f:waves:
            .: {}
            k:{"name":"all"}:
              .: {}
              f:manual: {}
              f:name: {}
    manager: kubectl-edit
    operation: Update
    time: "2027-01-04T14:25:59Z"
  name: waiting
  uid: 836c474f-687b-419f-8f9a-12166d3e4da1
spec:
  eachNamespace:
    matchLabels:
      team: shop
  generate:
  - object:
      apiVersion: v1
      data:
        value: new
      kind: ConfigMap
      metadata:
        name: waiting
  rollout:
    waves:
    - manual: true
      name: all
status:
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:50Z"
    message: compiled
    observedGeneration: 3
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2027-01-04T14:25:59Z"
    message: before the first wave, waiting for `hub rollout promote`, to begin wave
      all
    observedGeneration: 3
    reason: Progressing
    status: "False"
    type: Ready
  - lastTransitionTime: "2027-01-04T14:25:59Z"
    message: before the first wave, waiting for `hub rollout promote`, to begin wave
      all
    observedGeneration: 3
    reason: Progressing
    status: "True"
    type: Reconciling
  downstreams: 1
  failedMembers: 0
  history:
  - number: 1
    revision: waiting-16be590448c0
    time: "2027-01-04T14:25:50Z"
  - number: 2
    revision: waiting-843630d85f70
    time: "2027-01-04T14:25:57Z"
  - number: 3
    revision: waiting-15f8171e4461
    time: "2027-01-04T14:25:59Z"
  members: 1
  observedGeneration: 3
  pruned:
    count: 1
  readyMembers: 0
  revision: waiting-15f8171e4461
  rollout:
    change: f5588ad92055
    failedMembers: 0
    gate: wave/all
    updatedMembers: 0
    waitingFor: '`hub rollout promote`, to begin wave all'
    wave: ""
  stableRevision: waiting-843630d85f70
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:48Z"
  name: welcome
  uid: 5509a087-4386-43a8-a292-8f911dbb6446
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
  - lastTransitionTime: "2027-01-04T14:25:47Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2027-01-04T14:25:47Z"
    message: served once, and not kept in sync, in 1 of 1 members
    observedGeneration: 1
    reason: Served
    status: "True"
    type: Ready
  downstreams: 1
  failedMembers: 0
  history:
  - number: 1
    revision: welcome-e51a37da21ca
    time: "2027-01-04T14:25:47Z"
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
  creationTimestamp: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
  - apiVersion: policies.kyverno.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  - apiVersion: policies.kyverno.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:conditionStatus:
          .: {}
          f:message: {}
          f:ready: {}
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
    time: "2027-01-04T14:25:48Z"
  name: deny
  uid: 70d1d161-df8c-47fe-92b1-81865307600d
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
  conditionStatus:
    message: enforced in 1 of 1 members
    ready: true
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:47Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2027-01-04T14:25:47Z"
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
    time: "2027-01-04T14:25:47Z"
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
  creationTimestamp: "2027-01-04T14:25:48Z"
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
    time: "2027-01-04T14:25:48Z"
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
        f:observedGeneration: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2027-01-04T14:25:48Z"
  name: shop
  namespace: fleetgen-system
  uid: c109f972-74b2-404d-bdfc-b3e6d8b79e19
spec:
  matchConditions:
  - expression: object.metadata.name == "shop"
    name: shop
  policyRefs:
  - kind: GeneratingPolicy
    name: settings
status:
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:48Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2027-01-04T14:25:48Z"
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
  creationTimestamp: "2027-01-04T14:25:47Z"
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
        f:memberUID: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:prune:
          .: {}
          f:fleetLimit: {}
          f:onPolicyDelete: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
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
          f:start: {}
        f:observedGeneration: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2027-01-04T14:25:49Z"
  name: deny.member-1-1068a8550546
  uid: b202db43-2048-4810-8761-c7416ad92ab3
spec:
  member: member-1
  memberUID: 161466d2-ff7d-4df2-b471-4fec48958d88
  policy:
    group: policies.kyverno.io
    kind: GeneratingPolicy
    name: deny
  policyCreated: "2027-01-04T14:25:47Z"
  policyUID: 70d1d161-df8c-47fe-92b1-81865307600d
  prune:
    fleetLimit: 100
    onPolicyDelete: Brake
  revision: deny-b89eb48d2861
  start: "2027-01-04T14:25:47Z"
status:
  clusterID: a5e34c36-9d26-42b1-8bae-479c164f81f5
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:47Z"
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
    start: "2027-01-04T14:25:47Z"
  observedGeneration: 1
  revision: deny-b89eb48d2861
  triggers: 2
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  creationTimestamp: "2027-01-04T14:25:50Z"
  generation: 1
  labels:
    fleetgen.io/cluster: member-1
    fleetgen.io/policy: dial
    fleetgen.io/policy-key: e0b9ca92781a00afdd1f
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
        f:memberUID: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:prune:
          .: {}
          f:fleetLimit: {}
          f:onPolicyDelete: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:50Z"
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
          f:start: {}
        f:observedGeneration: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2027-01-04T14:25:52Z"
  name: dial.member-1-a285bb112cd5
  uid: c04fb7df-088d-4055-9ffe-29b9b5e22844
spec:
  member: member-1
  memberUID: 161466d2-ff7d-4df2-b471-4fec48958d88
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: dial
  policyCreated: "2027-01-04T14:25:49Z"
  policyUID: d6c2d388-f203-4667-97c1-b5567a821cf0
  prune:
    fleetLimit: 100
    onPolicyDelete: Brake
  revision: dial-6dc2a3e4a286
  start: "2027-01-04T14:25:49Z"
status:
  clusterID: a5e34c36-9d26-42b1-8bae-479c164f81f5
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:52Z"
    message: every trigger is served
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 1
  kinds:
  - group: example.com
    resource: dials
    version: v1
  ledger:
    start: "2027-01-04T14:25:49Z"
  observedGeneration: 1
  revision: dial-6dc2a3e4a286
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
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
        f:labels:
          .: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/policy-key: {}
      f:spec:
        .: {}
        f:member: {}
        f:memberUID: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:prune:
          .: {}
          f:fleetLimit: {}
          f:onPolicyDelete: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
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
          f:start: {}
        f:observedGeneration: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2027-01-04T14:25:50Z"
  name: legacy.note.rule.member-1-138e787e9255
  uid: 84322534-a7e1-4ff4-8c46-19e4cc960ee1
spec:
  member: member-1
  memberUID: 161466d2-ff7d-4df2-b471-4fec48958d88
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: legacy.note.rule
  policyCreated: "2027-01-04T14:25:47Z"
  policyUID: 45b10a5d-4835-41b2-8fbb-d3b3c79e3cbe
  prune:
    fleetLimit: 100
    onPolicyDelete: Brake
  revision: legacy.note.rule-3e2cd7f2e545
  start: "2027-01-04T14:25:47Z"
status:
  clusterID: a5e34c36-9d26-42b1-8bae-479c164f81f5
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:47Z"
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
    start: "2027-01-04T14:25:47Z"
  observedGeneration: 1
  revision: legacy.note.rule-3e2cd7f2e545
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  creationTimestamp: "2027-01-04T14:25:50Z"
  generation: 1
  labels:
    fleetgen.io/cluster: member-1
    fleetgen.io/policy: observed
    fleetgen.io/policy-key: 79fc0ca709cef78440ab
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
        f:memberUID: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:prune:
          .: {}
          f:fleetLimit: {}
          f:onPolicyDelete: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:50Z"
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
          f:start: {}
        f:mode: {}
        f:observed:
          .: {}
          f:compliant: {}
          f:different: {}
          f:missing: {}
        f:observedGeneration: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2027-01-04T14:25:50Z"
  name: observed.member-1-ab7060360dd5
  uid: 68e5780a-1eac-4330-8c26-e9c64789a59d
spec:
  member: member-1
  memberUID: 161466d2-ff7d-4df2-b471-4fec48958d88
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: observed
  policyCreated: "2027-01-04T14:25:49Z"
  policyUID: 1e33f1e5-0817-4a86-b635-ea436651a9f4
  prune:
    fleetLimit: 100
    onPolicyDelete: Brake
  revision: observed-aaca983f8f34
  start: "2027-01-04T14:25:49Z"
status:
  clusterID: a5e34c36-9d26-42b1-8bae-479c164f81f5
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:50Z"
    message: every trigger's objects are compared, and none is written
    observedGeneration: 1
    reason: Observing
    status: "True"
    type: Ready
  downstreams: 0
  ledger:
    start: "2027-01-04T14:25:49Z"
  mode: Observe
  observed:
    compliant: 0
    different: 0
    missing: 1
  observedGeneration: 1
  revision: observed-aaca983f8f34
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  creationTimestamp: "2027-01-04T14:25:50Z"
  generation: 1
  labels:
    fleetgen.io/cluster: member-1
    fleetgen.io/policy: ordered
    fleetgen.io/policy-key: 00cff2ff2f3c96bc90cf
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
        f:memberUID: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:prune:
          .: {}
          f:fleetLimit: {}
          f:onPolicyDelete: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:50Z"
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
          f:start: {}
        f:observedGeneration: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2027-01-04T14:25:55Z"
  name: ordered.member-1-81f8428c2cd1
  uid: 5e187ebe-22f1-4046-ab20-fc3f0cbb0621
spec:
  member: member-1
  memberUID: 161466d2-ff7d-4df2-b471-4fec48958d88
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: ordered
  policyCreated: "2027-01-04T14:25:49Z"
  policyUID: 4390dde5-5010-4ba2-b12b-65d26f893aad
  prune:
    fleetLimit: 100
    onPolicyDelete: Brake
  revision: ordered-37718dbaebd6
  start: "2027-01-04T14:25:49Z"
status:
  clusterID: a5e34c36-9d26-42b1-8bae-479c164f81f5
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:55Z"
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
    start: "2027-01-04T14:25:49Z"
  observedGeneration: 1
  revision: ordered-37718dbaebd6
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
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
        f:memberUID: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:prune:
          .: {}
          f:fleetLimit: {}
          f:onPolicyDelete: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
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
          f:start: {}
        f:observedGeneration: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2027-01-04T14:25:49Z"
  name: password.member-1-3634e513f7b7
  uid: 2d7e2d31-0794-4c84-8093-c45bafad6b80
spec:
  member: member-1
  memberUID: 161466d2-ff7d-4df2-b471-4fec48958d88
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: password
  policyCreated: "2027-01-04T14:25:47Z"
  policyUID: d634088b-2ae2-40a7-8bda-fb5fff75afea
  prune:
    fleetLimit: 100
    onPolicyDelete: Brake
  revision: password-59ec25973f36
  start: "2027-01-04T14:25:47Z"
status:
  clusterID: a5e34c36-9d26-42b1-8bae-479c164f81f5
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:47Z"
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
    start: "2027-01-04T14:25:47Z"
  observedGeneration: 1
  revision: password-59ec25973f36
  triggers: 2
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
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
        f:labels:
          .: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/policy-key: {}
      f:spec:
        .: {}
        f:member: {}
        f:memberUID: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:prune:
          .: {}
          f:fleetLimit: {}
          f:onPolicyDelete: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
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
          f:start: {}
        f:observedGeneration: {}
        f:patchedKinds: {}
        f:patches: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2027-01-04T14:25:49Z"
  name: patched.member-1-6f7333a635b2
  uid: 520304e0-ba05-4652-b6b9-8a830b6a4994
spec:
  member: member-1
  memberUID: 161466d2-ff7d-4df2-b471-4fec48958d88
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: patched
  policyCreated: "2027-01-04T14:25:47Z"
  policyUID: b6fe3448-bae5-4300-a00e-7cf876bc8b4e
  prune:
    fleetLimit: 100
    onPolicyDelete: Brake
  revision: patched-2e55eda48bc5
  start: "2027-01-04T14:25:47Z"
status:
  clusterID: a5e34c36-9d26-42b1-8bae-479c164f81f5
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:47Z"
    message: every trigger is served
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 0
  ledger:
    start: "2027-01-04T14:25:47Z"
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
  creationTimestamp: "2027-01-04T14:25:47Z"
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
        f:baseline: {}
        f:member: {}
        f:memberUID: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:prune:
          .: {}
          f:fleetLimit: {}
          f:onPolicyDelete: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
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
          f:start: {}
        f:observedGeneration: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2027-01-04T14:25:47Z"
  name: priority.member-1-1f08f3c893e4
  uid: 0550c77a-10fd-4837-9263-afac5b61e858
spec:
  baseline: {}
  member: member-1
  memberUID: 161466d2-ff7d-4df2-b471-4fec48958d88
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: priority
  policyCreated: "2027-01-04T14:25:47Z"
  policyUID: 7caccd33-e523-42a6-9943-97f67a21b4f6
  prune:
    fleetLimit: 100
    onPolicyDelete: Brake
  revision: priority-a04bed3ee972
  start: "2027-01-04T14:25:47Z"
status:
  clusterID: a5e34c36-9d26-42b1-8bae-479c164f81f5
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:47Z"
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
    start: "2027-01-04T14:25:47Z"
  observedGeneration: 1
  revision: priority-a04bed3ee972
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  creationTimestamp: "2027-01-04T14:25:49Z"
  generation: 1
  labels:
    fleetgen.io/cluster: member-1
    fleetgen.io/policy: protected
    fleetgen.io/policy-key: e8686617b43db961a0d2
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
        f:memberUID: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:prune:
          .: {}
          f:fleetLimit: {}
          f:onPolicyDelete: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:49Z"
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
          f:start: {}
        f:mode: {}
        f:observedGeneration: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2027-01-04T14:25:53Z"
  name: protected.member-1-44c261cb61ed
  uid: e22e3e4c-d2b8-497f-a1ef-ccbf2e383bb2
spec:
  member: member-1
  memberUID: 161466d2-ff7d-4df2-b471-4fec48958d88
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: protected
  policyCreated: "2027-01-04T14:25:49Z"
  policyUID: bbd0885d-877c-4c63-896b-9f9d3b35b49b
  prune:
    fleetLimit: 100
    onPolicyDelete: Brake
  revision: protected-0728eb5536a2
  start: "2027-01-04T14:25:49Z"
status:
  clusterID: a5e34c36-9d26-42b1-8bae-479c164f81f5
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:53Z"
    message: every trigger is served, and the member refuses other people's changes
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
    start: "2027-01-04T14:25:49Z"
  mode: Protect
  observedGeneration: 1
  revision: protected-0728eb5536a2
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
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
        f:memberUID: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:prune:
          .: {}
          f:fleetLimit: {}
          f:onPolicyDelete: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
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
          f:start: {}
        f:observedGeneration: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2027-01-04T14:25:50Z"
  name: registry.member-1-b8a6f60d8efe
  uid: 0052e7d3-6a4d-4d85-999c-7cc2e77b8ab6
spec:
  member: member-1
  memberUID: 161466d2-ff7d-4df2-b471-4fec48958d88
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: registry
  policyCreated: "2027-01-04T14:25:47Z"
  policyUID: 1ea1d435-53d3-48c3-bb9a-2d1304aff65c
  prune:
    fleetLimit: 100
    onPolicyDelete: Brake
  revision: registry-2a5f8a94a0bd
  start: "2027-01-04T14:25:47Z"
status:
  clusterID: a5e34c36-9d26-42b1-8bae-479c164f81f5
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:47Z"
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
    start: "2027-01-04T14:25:47Z"
  observedGeneration: 1
  revision: registry-2a5f8a94a0bd
  triggers: 2
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 3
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
        f:budget:
          .: {}
          f:hold:
            .: {}
            f:cause: {}
            f:limit: {}
        f:member: {}
        f:memberUID: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:prune:
          .: {}
          f:fleetLimit: {}
          f:limit: {}
          f:onPolicyDelete: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:49Z"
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
          f:filter: {}
          f:id: {}
          f:objects: {}
          f:since: {}
        f:kinds: {}
        f:ledger:
          .: {}
          f:start: {}
        f:observedGeneration: {}
        f:problems: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2027-01-04T14:25:50Z"
  name: renamed.member-1-87683127cfb6
  uid: 85b9882c-a8fa-4cbb-9052-354ffdaf21b0
spec:
  budget:
    hold:
      cause: they exceed prune.limit (1)
      limit: prune.limit
  member: member-1
  memberUID: 161466d2-ff7d-4df2-b471-4fec48958d88
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: renamed
  policyCreated: "2027-01-04T14:25:47Z"
  policyUID: a049b2d8-e959-4a06-8f3d-a85f0c8126f1
  prune:
    fleetLimit: 100
    limit: 1
    onPolicyDelete: Brake
  revision: renamed-99bb823e9046
  start: "2027-01-04T14:25:47Z"
status:
  clusterID: a5e34c36-9d26-42b1-8bae-479c164f81f5
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:48Z"
    message: 2 deletions are held because they exceed prune.limit (1); undo the change,
      or keep the objects with `hub keep renamed`. To go ahead, run `hub approve renamed`
    observedGeneration: 3
    reason: DeletionsHeld
    status: "False"
    type: Ready
  downstreams: 4
  held:
    cause: they exceed prune.limit (1)
    count: 2
    filter: BCAAEICAgBAAAAAAAABIAAAYAAIAAAABIGAAAAAAAAA=
    id: aa44a9abe9b781a1
    objects:
    - configmaps mail/before
    - configmaps shop/before
    since: "2027-01-04T14:25:48.826994Z"
  kinds:
  - group: ""
    resource: configmaps
    version: v1
  ledger:
    start: "2027-01-04T14:25:47Z"
  observedGeneration: 3
  problems:
  - message: 2 deletions are held because they exceed prune.limit (1); undo the change,
      or keep the objects with `hub keep renamed`. To go ahead, run `hub approve renamed`
    reason: DeletionsHeld
  revision: renamed-99bb823e9046
  triggers: 2
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  creationTimestamp: "2027-01-04T14:25:50Z"
  generation: 1
  labels:
    fleetgen.io/cluster: member-1
    fleetgen.io/policy: requested
    fleetgen.io/policy-key: 8edde98d9832db2581a2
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
        f:memberUID: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:prune:
          .: {}
          f:fleetLimit: {}
          f:onPolicyDelete: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:50Z"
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
          f:start: {}
        f:observedGeneration: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2027-01-04T14:25:55Z"
  name: requested.member-1-abecb9ade17a
  uid: a0ba543a-382b-4fc5-b087-cc3c7d9bcf51
spec:
  member: member-1
  memberUID: 161466d2-ff7d-4df2-b471-4fec48958d88
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: requested
  policyCreated: "2027-01-04T14:25:49Z"
  policyUID: 69b8609c-e137-4a16-ada4-4361a9bc7e4f
  prune:
    fleetLimit: 100
    onPolicyDelete: Brake
  revision: requested-f69fec212b72
  start: "2027-01-04T14:25:49Z"
status:
  clusterID: a5e34c36-9d26-42b1-8bae-479c164f81f5
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:55Z"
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
    start: "2027-01-04T14:25:49Z"
  observedGeneration: 1
  revision: requested-f69fec212b72
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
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
        f:memberUID: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:prune:
          .: {}
          f:fleetLimit: {}
          f:onPolicyDelete: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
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
          f:start: {}
        f:observedGeneration: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2027-01-04T14:25:49Z"
  name: settings.member-1-f3514a88ce2e
  uid: 126e8449-4d72-4906-b9d9-9491359c299a
spec:
  member: member-1
  memberUID: 161466d2-ff7d-4df2-b471-4fec48958d88
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: settings
  policyCreated: "2027-01-04T14:25:47Z"
  policyUID: 7f261465-dc5a-4f02-8384-1addb003aaf2
  prune:
    fleetLimit: 100
    onPolicyDelete: Brake
  revision: settings-23f5d15912e2
  start: "2027-01-04T14:25:47Z"
status:
  clusterID: a5e34c36-9d26-42b1-8bae-479c164f81f5
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:47Z"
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
    start: "2027-01-04T14:25:47Z"
  observedGeneration: 1
  revision: settings-23f5d15912e2
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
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
        f:labels:
          .: {}
          f:fleetgen.io/cluster: {}
          f:fleetgen.io/policy: {}
          f:fleetgen.io/policy-key: {}
      f:spec:
        .: {}
        f:baseline: {}
        f:member: {}
        f:memberUID: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:prune:
          .: {}
          f:fleetLimit: {}
          f:onPolicyDelete: {}
        f:revision: {}
        f:sources: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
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
          f:start: {}
        f:observedGeneration: {}
        f:revision: {}
        f:sources: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2027-01-04T14:25:50Z"
  name: staged.member-1-64eb9595e841
  uid: 863ccac6-fc41-4ce3-93f4-c37d67836e9f
spec:
  baseline: {}
  member: member-1
  memberUID: 161466d2-ff7d-4df2-b471-4fec48958d88
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: staged
  policyCreated: "2027-01-04T14:25:47Z"
  policyUID: c32b7740-c27c-4be4-8c4a-76d21e0e7375
  prune:
    fleetLimit: 100
    onPolicyDelete: Brake
  revision: staged-f3f3ed084184
  sources: fleetgen-sources-staged-45d23c364778-1
  start: "2027-01-04T14:25:47Z"
status:
  clusterID: a5e34c36-9d26-42b1-8bae-479c164f81f5
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:48Z"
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
    start: "2027-01-04T14:25:47Z"
  observedGeneration: 1
  revision: staged-f3f3ed084184
  sources: fleetgen-sources-staged-45d23c364778-1
  triggers: 2
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  creationTimestamp: "2027-01-04T14:25:55Z"
  generation: 1
  labels:
    fleetgen.io/cluster: member-1
    fleetgen.io/policy: successor
    fleetgen.io/policy-key: 6884ded8e3347a6c1eb2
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
        f:memberUID: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:prune:
          .: {}
          f:fleetLimit: {}
          f:onPolicyDelete: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:55Z"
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
          f:start: {}
        f:observedGeneration: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2027-01-04T14:25:57Z"
  name: successor.member-1-13465a791ffd
  uid: 7a2c727b-ac88-4019-88bd-26a7a843d513
spec:
  member: member-1
  memberUID: 161466d2-ff7d-4df2-b471-4fec48958d88
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: successor
  policyCreated: "2027-01-04T14:25:55Z"
  policyUID: 9fa49884-6f7b-4ead-ac30-29b9892db6e9
  prune:
    fleetLimit: 100
    onPolicyDelete: Brake
  revision: successor-c09dd8329cfa
  start: "2027-01-04T14:25:55Z"
status:
  clusterID: a5e34c36-9d26-42b1-8bae-479c164f81f5
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:56Z"
    message: every trigger is served
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 1
  kinds:
  - group: ""
    resource: secrets
    version: v1
  ledger:
    start: "2027-01-04T14:25:49Z"
  observedGeneration: 1
  revision: successor-c09dd8329cfa
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  creationTimestamp: "2027-01-04T14:25:50Z"
  generation: 1
  labels:
    fleetgen.io/cluster: member-1
    fleetgen.io/policy: tenant
    fleetgen.io/policy-key: 4700907de35dbb37ae6c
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
        f:memberUID: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
          f:namespace: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:prune:
          .: {}
          f:fleetLimit: {}
          f:onPolicyDelete: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:50Z"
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
          f:start: {}
        f:observedGeneration: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2027-01-04T14:25:50Z"
  name: tenant.member-1-0cfb1875a304
  uid: ca2332f6-3ead-41b4-95ff-77af3c895b33
spec:
  member: member-1
  memberUID: 161466d2-ff7d-4df2-b471-4fec48958d88
  policy:
    group: fleetgen.io
    kind: NamespacedGeneratingPolicy
    name: tenant
    namespace: shop
  policyCreated: "2027-01-04T14:25:49Z"
  policyUID: 60672ca4-5c88-4f3c-8c4a-2712dfd52f29
  prune:
    fleetLimit: 100
    onPolicyDelete: Brake
  revision: tenant-5de55516281a
  start: "2027-01-04T14:25:49Z"
status:
  clusterID: a5e34c36-9d26-42b1-8bae-479c164f81f5
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:50Z"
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
    start: "2027-01-04T14:25:49Z"
  observedGeneration: 1
  revision: tenant-5de55516281a
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  creationTimestamp: "2027-01-04T14:25:50Z"
  generation: 4
  labels:
    fleetgen.io/cluster: member-1
    fleetgen.io/policy: waiting
    fleetgen.io/policy-key: 8c13e94fa6761738346f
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
        f:budget:
          .: {}
          f:spent: {}
        f:member: {}
        f:memberUID: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:prune:
          .: {}
          f:fleetLimit: {}
          f:onPolicyDelete: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:59Z"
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
          f:start: {}
        f:observedGeneration: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2027-01-04T14:25:59Z"
  name: waiting.member-1-15658235dc42
  uid: 8065895e-4a32-44d0-a3f7-db5d82cbdf24
spec:
  budget:
    spent:
    - count: 1
      time: "2027-01-04T14:26:00Z"
  member: member-1
  memberUID: 161466d2-ff7d-4df2-b471-4fec48958d88
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: waiting
  policyCreated: "2027-01-04T14:25:49Z"
  policyUID: 836c474f-687b-419f-8f9a-12166d3e4da1
  prune:
    fleetLimit: 100
    onPolicyDelete: Brake
  revision: waiting-843630d85f70
  start: "2027-01-04T14:25:49Z"
status:
  clusterID: a5e34c36-9d26-42b1-8bae-479c164f81f5
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:59Z"
    message: every trigger is served
    observedGeneration: 4
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 1
  kinds:
  - group: ""
    resource: configmaps
    version: v1
  ledger:
    start: "2027-01-04T14:25:49Z"
  observedGeneration: 4
  revision: waiting-843630d85f70
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: PolicyAssignment
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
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
        f:memberUID: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyCreated: {}
        f:policyUID: {}
        f:prune:
          .: {}
          f:fleetLimit: {}
          f:onPolicyDelete: {}
        f:revision: {}
        f:start: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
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
          f:start: {}
          f:triggers: {}
        f:observedGeneration: {}
        f:revision: {}
        f:triggers: {}
    manager: fleetgen
    operation: Update
    subresource: status
    time: "2027-01-04T14:25:49Z"
  name: welcome.member-1-b91ef3d6baa0
  uid: 06213703-6907-4f85-822f-139c18ee17e5
spec:
  member: member-1
  memberUID: 161466d2-ff7d-4df2-b471-4fec48958d88
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: welcome
  policyCreated: "2027-01-04T14:25:47Z"
  policyUID: 5509a087-4386-43a8-a292-8f911dbb6446
  prune:
    fleetLimit: 100
    onPolicyDelete: Brake
  revision: welcome-e51a37da21ca
  start: "2027-01-04T14:25:47Z"
status:
  clusterID: a5e34c36-9d26-42b1-8bae-479c164f81f5
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:47Z"
    message: every trigger was served once
    observedGeneration: 1
    reason: Served
    status: "True"
    type: Ready
  downstreams: 1
  kinds:
  - group: ""
    resource: configmaps
    version: v1
  ledger:
    start: "2027-01-04T14:25:47Z"
    triggers: FoJFZkord4QAAAACdCpZPcUR/1cAAAAC
  observedGeneration: 1
  revision: welcome-e51a37da21ca
  triggers: 2
---
apiVersion: fleetgen.io/v1
kind: NamespacedGeneratingPolicy
metadata:
  creationTimestamp: "2027-01-04T14:25:49Z"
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
    manager: testbed
    operation: Apply
    time: "2027-01-04T14:25:49Z"
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"fleetgen.io/downstreams": {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:50Z"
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
    time: "2027-01-04T14:25:50Z"
  name: tenant
  namespace: shop
  uid: 60672ca4-5c88-4f3c-8c4a-2712dfd52f29
spec:
  evaluation:
    synchronize:
      enabled: true
  generate:
  - object:
      apiVersion: v1
      data:
        value: wanted
      kind: ConfigMap
      metadata:
        name: tenant
  oncePerCluster: true
status:
  conditions:
  - lastTransitionTime: "2027-01-04T14:25:50Z"
    message: compiled
    observedGeneration: 1
    reason: Compiled
    status: "True"
    type: Accepted
  - lastTransitionTime: "2027-01-04T14:25:50Z"
    message: enforced in 1 of 1 members
    observedGeneration: 1
    reason: Enforced
    status: "True"
    type: Ready
  downstreams: 1
  failedMembers: 0
  history:
  - number: 1
    revision: tenant-5de55516281a
    time: "2027-01-04T14:25:50Z"
  members: 1
  observedGeneration: 1
  readyMembers: 1
  revision: tenant-5de55516281a
  stableRevision: tenant-5de55516281a
  triggers: 1
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:49Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:49Z"
  name: 1e33f1e5-0817-4a86-b635-ea436651a9f4.kept
  namespace: fleetgen-system
  uid: d46b6f64-5ec8-4b79-9019-7ae5a189724b
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: observed
  policyUID: 1e33f1e5-0817-4a86-b635-ea436651a9f4
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:49Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"1e33f1e5-0817-4a86-b635-ea436651a9f4"}: {}
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:49Z"
  name: 1e33f1e5-0817-4a86-b635-ea436651a9f4.owned
  namespace: fleetgen-system
  ownerReferences:
  - apiVersion: fleetgen.io/v1
    kind: GeneratingPolicy
    name: observed
    uid: 1e33f1e5-0817-4a86-b635-ea436651a9f4
  uid: a7be0387-c73d-4299-bac3-263feeb26789
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: observed
  policyUID: 1e33f1e5-0817-4a86-b635-ea436651a9f4
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: 1ea1d435-53d3-48c3-bb9a-2d1304aff65c.kept
  namespace: fleetgen-system
  uid: 655d3ab5-980b-440d-9fcb-80c1c363d750
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: registry
  policyUID: 1ea1d435-53d3-48c3-bb9a-2d1304aff65c
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"1ea1d435-53d3-48c3-bb9a-2d1304aff65c"}: {}
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: 1ea1d435-53d3-48c3-bb9a-2d1304aff65c.owned
  namespace: fleetgen-system
  ownerReferences:
  - apiVersion: fleetgen.io/v1
    kind: GeneratingPolicy
    name: registry
    uid: 1ea1d435-53d3-48c3-bb9a-2d1304aff65c
  uid: 2f156dec-608b-4eed-b344-14581593bc7c
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: registry
  policyUID: 1ea1d435-53d3-48c3-bb9a-2d1304aff65c
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:50Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:50Z"
  name: 4390dde5-5010-4ba2-b12b-65d26f893aad.kept
  namespace: fleetgen-system
  uid: f536f0bf-a697-45da-b82b-bde5fe7947fd
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: ordered
  policyUID: 4390dde5-5010-4ba2-b12b-65d26f893aad
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:49Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"4390dde5-5010-4ba2-b12b-65d26f893aad"}: {}
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:49Z"
  name: 4390dde5-5010-4ba2-b12b-65d26f893aad.owned
  namespace: fleetgen-system
  ownerReferences:
  - apiVersion: fleetgen.io/v1
    kind: GeneratingPolicy
    name: ordered
    uid: 4390dde5-5010-4ba2-b12b-65d26f893aad
  uid: 34036738-1a32-48ee-8f59-0e493cab1490
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: ordered
  policyUID: 4390dde5-5010-4ba2-b12b-65d26f893aad
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: 45b10a5d-4835-41b2-8fbb-d3b3c79e3cbe.kept
  namespace: fleetgen-system
  uid: 13dfdc25-320d-4738-9746-b130576f7d5d
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: legacy.note.rule
  policyUID: 45b10a5d-4835-41b2-8fbb-d3b3c79e3cbe
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"45b10a5d-4835-41b2-8fbb-d3b3c79e3cbe"}: {}
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: 45b10a5d-4835-41b2-8fbb-d3b3c79e3cbe.owned
  namespace: fleetgen-system
  ownerReferences:
  - apiVersion: fleetgen.io/v1
    kind: GeneratingPolicy
    name: legacy.note.rule
    uid: 45b10a5d-4835-41b2-8fbb-d3b3c79e3cbe
  uid: 8e2ff9a9-bd7c-426d-96b7-c3daeb287b02
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: legacy.note.rule
  policyUID: 45b10a5d-4835-41b2-8fbb-d3b3c79e3cbe
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: 5509a087-4386-43a8-a292-8f911dbb6446.kept
  namespace: fleetgen-system
  uid: 9a35b8f0-39dc-4bcd-99f7-c2b7ccf02e76
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: welcome
  policyUID: 5509a087-4386-43a8-a292-8f911dbb6446
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"5509a087-4386-43a8-a292-8f911dbb6446"}: {}
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: 5509a087-4386-43a8-a292-8f911dbb6446.owned
  namespace: fleetgen-system
  ownerReferences:
  - apiVersion: fleetgen.io/v1
    kind: GeneratingPolicy
    name: welcome
    uid: 5509a087-4386-43a8-a292-8f911dbb6446
  uid: 71e8ac1d-0e98-45ce-a0b5-634b6b3a5762
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: welcome
  policyUID: 5509a087-4386-43a8-a292-8f911dbb6446
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: 5ffc4392-c788-4c87-af3a-f3d160c9b6f6.kept
  namespace: fleetgen-system
  uid: cceae5b8-2b49-48b6-9a39-3a902433c7a3
spec:
  policy:
    group: kyverno.io
    kind: ClusterPolicy
    name: legacy
  policyUID: 5ffc4392-c788-4c87-af3a-f3d160c9b6f6
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"5ffc4392-c788-4c87-af3a-f3d160c9b6f6"}: {}
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: 5ffc4392-c788-4c87-af3a-f3d160c9b6f6.owned
  namespace: fleetgen-system
  ownerReferences:
  - apiVersion: kyverno.io/v1
    kind: ClusterPolicy
    name: legacy
    uid: 5ffc4392-c788-4c87-af3a-f3d160c9b6f6
  uid: 47285218-fad2-4c40-b6b7-71ca751f2f09
spec:
  policy:
    group: kyverno.io
    kind: ClusterPolicy
    name: legacy
  policyUID: 5ffc4392-c788-4c87-af3a-f3d160c9b6f6
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:49Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:49Z"
  name: 69b8609c-e137-4a16-ada4-4361a9bc7e4f.kept
  namespace: fleetgen-system
  uid: 4c826277-dd05-43ba-bd0a-9b74a9649c14
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: requested
  policyUID: 69b8609c-e137-4a16-ada4-4361a9bc7e4f
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:49Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"69b8609c-e137-4a16-ada4-4361a9bc7e4f"}: {}
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:49Z"
  name: 69b8609c-e137-4a16-ada4-4361a9bc7e4f.owned
  namespace: fleetgen-system
  ownerReferences:
  - apiVersion: fleetgen.io/v1
    kind: GeneratingPolicy
    name: requested
    uid: 69b8609c-e137-4a16-ada4-4361a9bc7e4f
  uid: 5d78a1ed-737f-48ae-ae02-ead10b63ceb6
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: requested
  policyUID: 69b8609c-e137-4a16-ada4-4361a9bc7e4f
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: 70d1d161-df8c-47fe-92b1-81865307600d.kept
  namespace: fleetgen-system
  uid: af7c6d2f-0efc-4c84-ad5e-ec2b08972727
spec:
  policy:
    group: policies.kyverno.io
    kind: GeneratingPolicy
    name: deny
  policyUID: 70d1d161-df8c-47fe-92b1-81865307600d
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"70d1d161-df8c-47fe-92b1-81865307600d"}: {}
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: 70d1d161-df8c-47fe-92b1-81865307600d.owned
  namespace: fleetgen-system
  ownerReferences:
  - apiVersion: policies.kyverno.io/v1
    kind: GeneratingPolicy
    name: deny
    uid: 70d1d161-df8c-47fe-92b1-81865307600d
  uid: 112e9e60-defa-408a-af56-8997e011e4d7
spec:
  policy:
    group: policies.kyverno.io
    kind: GeneratingPolicy
    name: deny
  policyUID: 70d1d161-df8c-47fe-92b1-81865307600d
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: 7caccd33-e523-42a6-9943-97f67a21b4f6.kept
  namespace: fleetgen-system
  uid: 6c4fa5e0-a9f2-4a76-9847-91c440fe7fbc
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: priority
  policyUID: 7caccd33-e523-42a6-9943-97f67a21b4f6
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"7caccd33-e523-42a6-9943-97f67a21b4f6"}: {}
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: 7caccd33-e523-42a6-9943-97f67a21b4f6.owned
  namespace: fleetgen-system
  ownerReferences:
  - apiVersion: fleetgen.io/v1
    kind: GeneratingPolicy
    name: priority
    uid: 7caccd33-e523-42a6-9943-97f67a21b4f6
  uid: 90691e06-9e9b-4379-9166-b31b17689da7
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: priority
  policyUID: 7caccd33-e523-42a6-9943-97f67a21b4f6
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: 7f261465-dc5a-4f02-8384-1addb003aaf2.kept
  namespace: fleetgen-system
  uid: 35fc1569-85a9-4264-b009-5a0b0d5f4ae5
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: settings
  policyUID: 7f261465-dc5a-4f02-8384-1addb003aaf2
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"7f261465-dc5a-4f02-8384-1addb003aaf2"}: {}
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: 7f261465-dc5a-4f02-8384-1addb003aaf2.owned
  namespace: fleetgen-system
  ownerReferences:
  - apiVersion: fleetgen.io/v1
    kind: GeneratingPolicy
    name: settings
    uid: 7f261465-dc5a-4f02-8384-1addb003aaf2
  uid: 01182ccf-4a47-45ac-abf0-39d0fcaaa11a
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: settings
  policyUID: 7f261465-dc5a-4f02-8384-1addb003aaf2
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:50Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:50Z"
  name: 836c474f-687b-419f-8f9a-12166d3e4da1.kept
  namespace: fleetgen-system
  uid: 692caa1e-3557-444e-8843-def8ae0fd2e7
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: waiting
  policyUID: 836c474f-687b-419f-8f9a-12166d3e4da1
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:50Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"836c474f-687b-419f-8f9a-12166d3e4da1"}: {}
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:50Z"
  name: 836c474f-687b-419f-8f9a-12166d3e4da1.owned
  namespace: fleetgen-system
  ownerReferences:
  - apiVersion: fleetgen.io/v1
    kind: GeneratingPolicy
    name: waiting
    uid: 836c474f-687b-419f-8f9a-12166d3e4da1
  uid: bb65dd6e-0ce2-48c2-b4d7-3dacbe12b245
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: waiting
  policyUID: 836c474f-687b-419f-8f9a-12166d3e4da1
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:55Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:55Z"
  name: 9fa49884-6f7b-4ead-ac30-29b9892db6e9.kept
  namespace: fleetgen-system
  uid: 9fdbb192-67d4-46e5-a64f-50eb47ae3fc5
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: successor
  policyUID: 9fa49884-6f7b-4ead-ac30-29b9892db6e9
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:55Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"9fa49884-6f7b-4ead-ac30-29b9892db6e9"}: {}
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:55Z"
  name: 9fa49884-6f7b-4ead-ac30-29b9892db6e9.owned
  namespace: fleetgen-system
  ownerReferences:
  - apiVersion: fleetgen.io/v1
    kind: GeneratingPolicy
    name: successor
    uid: 9fa49884-6f7b-4ead-ac30-29b9892db6e9
  uid: 5b388c56-9c0f-45ac-af7f-b27691c23dde
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: successor
  policyUID: 9fa49884-6f7b-4ead-ac30-29b9892db6e9
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: a049b2d8-e959-4a06-8f3d-a85f0c8126f1.kept
  namespace: fleetgen-system
  uid: 92e5421a-3f7b-48ee-974a-30295929e1a4
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: renamed
  policyUID: a049b2d8-e959-4a06-8f3d-a85f0c8126f1
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"a049b2d8-e959-4a06-8f3d-a85f0c8126f1"}: {}
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: a049b2d8-e959-4a06-8f3d-a85f0c8126f1.owned
  namespace: fleetgen-system
  ownerReferences:
  - apiVersion: fleetgen.io/v1
    kind: GeneratingPolicy
    name: renamed
    uid: a049b2d8-e959-4a06-8f3d-a85f0c8126f1
  uid: c7822586-7375-4ca7-9acb-8d975105892f
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: renamed
  policyUID: a049b2d8-e959-4a06-8f3d-a85f0c8126f1
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: b6fe3448-bae5-4300-a00e-7cf876bc8b4e.kept
  namespace: fleetgen-system
  uid: 13d43911-57cc-4413-9b66-f07485664e1a
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: patched
  policyUID: b6fe3448-bae5-4300-a00e-7cf876bc8b4e
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"b6fe3448-bae5-4300-a00e-7cf876bc8b4e"}: {}
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: b6fe3448-bae5-4300-a00e-7cf876bc8b4e.owned
  namespace: fleetgen-system
  ownerReferences:
  - apiVersion: fleetgen.io/v1
    kind: GeneratingPolicy
    name: patched
    uid: b6fe3448-bae5-4300-a00e-7cf876bc8b4e
  uid: 54cbe769-bda0-4d7f-829d-47da5a6955e0
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: patched
  policyUID: b6fe3448-bae5-4300-a00e-7cf876bc8b4e
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:49Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:49Z"
  name: bbd0885d-877c-4c63-896b-9f9d3b35b49b.kept
  namespace: fleetgen-system
  uid: 42ff20d1-eadc-46d5-9c0e-593f1163c298
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: protected
  policyUID: bbd0885d-877c-4c63-896b-9f9d3b35b49b
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:49Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"bbd0885d-877c-4c63-896b-9f9d3b35b49b"}: {}
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:49Z"
  name: bbd0885d-877c-4c63-896b-9f9d3b35b49b.owned
  namespace: fleetgen-system
  ownerReferences:
  - apiVersion: fleetgen.io/v1
    kind: GeneratingPolicy
    name: protected
    uid: bbd0885d-877c-4c63-896b-9f9d3b35b49b
  uid: 64d02410-119d-4765-9aaa-1e063988a00c
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: protected
  policyUID: bbd0885d-877c-4c63-896b-9f9d3b35b49b
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: c32b7740-c27c-4be4-8c4a-76d21e0e7375.kept
  namespace: fleetgen-system
  uid: 55881526-ab9c-46fe-8ec5-78c4438065b7
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: staged
  policyUID: c32b7740-c27c-4be4-8c4a-76d21e0e7375
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"c32b7740-c27c-4be4-8c4a-76d21e0e7375"}: {}
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: c32b7740-c27c-4be4-8c4a-76d21e0e7375.owned
  namespace: fleetgen-system
  ownerReferences:
  - apiVersion: fleetgen.io/v1
    kind: GeneratingPolicy
    name: staged
    uid: c32b7740-c27c-4be4-8c4a-76d21e0e7375
  uid: a9da3798-3e8b-45b5-b56b-5a2d487341a1
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: staged
  policyUID: c32b7740-c27c-4be4-8c4a-76d21e0e7375
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: d634088b-2ae2-40a7-8bda-fb5fff75afea.kept
  namespace: fleetgen-system
  uid: c99963fa-a27a-4cc9-858c-b80e1d2d2616
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: password
  policyUID: d634088b-2ae2-40a7-8bda-fb5fff75afea
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:47Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"d634088b-2ae2-40a7-8bda-fb5fff75afea"}: {}
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:47Z"
  name: d634088b-2ae2-40a7-8bda-fb5fff75afea.owned
  namespace: fleetgen-system
  ownerReferences:
  - apiVersion: fleetgen.io/v1
    kind: GeneratingPolicy
    name: password
    uid: d634088b-2ae2-40a7-8bda-fb5fff75afea
  uid: 6f35c441-75bc-4a22-9941-ddaa02906d7a
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: password
  policyUID: d634088b-2ae2-40a7-8bda-fb5fff75afea
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:50Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:50Z"
  name: d6c2d388-f203-4667-97c1-b5567a821cf0.kept
  namespace: fleetgen-system
  uid: fe1b30cc-26b0-47a8-bfc5-eb6d9b12ed5f
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: dial
  policyUID: d6c2d388-f203-4667-97c1-b5567a821cf0
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:50Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"d6c2d388-f203-4667-97c1-b5567a821cf0"}: {}
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:50Z"
  name: d6c2d388-f203-4667-97c1-b5567a821cf0.owned
  namespace: fleetgen-system
  ownerReferences:
  - apiVersion: fleetgen.io/v1
    kind: GeneratingPolicy
    name: dial
    uid: d6c2d388-f203-4667-97c1-b5567a821cf0
  uid: 0a14558a-ccb9-40d2-b488-aa615f7c9217
spec:
  policy:
    group: fleetgen.io
    kind: GeneratingPolicy
    name: dial
  policyUID: d6c2d388-f203-4667-97c1-b5567a821cf0
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:50Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
          f:namespace: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:50Z"
  name: 60672ca4-5c88-4f3c-8c4a-2712dfd52f29.kept
  namespace: shop
  uid: ad2b4f77-5c48-4696-9aea-18f69ef5d737
spec:
  policy:
    group: fleetgen.io
    kind: NamespacedGeneratingPolicy
    name: tenant
    namespace: shop
  policyUID: 60672ca4-5c88-4f3c-8c4a-2712dfd52f29
---
apiVersion: fleetgen.io/v1
kind: PolicyRecord
metadata:
  creationTimestamp: "2027-01-04T14:25:50Z"
  generation: 1
  managedFields:
  - apiVersion: fleetgen.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"60672ca4-5c88-4f3c-8c4a-2712dfd52f29"}: {}
      f:spec:
        .: {}
        f:policy:
          .: {}
          f:group: {}
          f:kind: {}
          f:name: {}
          f:namespace: {}
        f:policyUID: {}
    manager: fleetgen
    operation: Update
    time: "2027-01-04T14:25:50Z"
  name: 60672ca4-5c88-4f3c-8c4a-2712dfd52f29.owned
  namespace: shop
  ownerReferences:
  - apiVersion: fleetgen.io/v1
    kind: NamespacedGeneratingPolicy
    name: tenant
    uid: 60672ca4-5c88-4f3c-8c4a-2712dfd52f29
  uid: a4211e62-b598-4d4c-9b90-fc0fa1bd5982
spec:
  policy:
    group: fleetgen.io
    kind: NamespacedGeneratingPolicy
    name: tenant
    namespace: shop
  policyUID: 60672ca4-5c88-4f3c-8c4a-2712dfd52f29
