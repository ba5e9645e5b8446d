# Policies that between them leave every kind of stored state.
{apiVersion: v1, kind: Secret, metadata: {name: registry, namespace: fleetgen-sources}, data: {token: b2xk}}
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: registry}
spec:
  evaluation: {synchronize: {enabled: true}, generateExisting: {enabled: true}}
  matchConstraints:
    objectSelector: {matchExpressions: [{key: team, operator: Exists}]}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE]}]
  generate:
    - expression: generator.apply(object.metadata.name, [hub.get("v1", "secrets", "fleetgen-sources", "registry")])
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: password}
spec:
  evaluation: {synchronize: {enabled: true}, generateExisting: {enabled: true}}
  matchConstraints:
    objectSelector: {matchExpressions: [{key: team, operator: Exists}]}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE]}]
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
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: settings}
spec:
  evaluation: {synchronize: {enabled: true}, generateExisting: {enabled: true}}
  matchConstraints:
    objectSelector: {matchExpressions: [{key: team, operator: Exists}]}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE]}]
  generate:
    - template:
        interpolate: cel
        value: |
          apiVersion: v1
          kind: ConfigMap
          metadata: {name: settings, namespace: (( object.metadata.name )), labels: {tier: base}}
          data: {owner: platform}
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: welcome}
spec:
  evaluation: {generateExisting: {enabled: true}}
  matchConstraints:
    objectSelector: {matchExpressions: [{key: team, operator: Exists}]}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE]}]
  generate:
    - template:
        interpolate: cel
        value: |
          {apiVersion: v1, kind: ConfigMap, metadata: {name: welcome, namespace: (( object.metadata.name ))}}
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: renamed}
spec:
  evaluation: {synchronize: {enabled: true}, generateExisting: {enabled: true}}
  matchConstraints:
    objectSelector: {matchExpressions: [{key: team, operator: Exists}]}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE]}]
  prune: {limit: 1}
  variables: [{name: name, expression: '"before"'}]
  generate:
    - template:
        interpolate: cel
        value: |
          {apiVersion: v1, kind: ConfigMap, metadata: {name: (( variables.name )), namespace: (( object.metadata.name ))}}
---
apiVersion: policies.kyverno.io/v1
kind: GeneratingPolicy
metadata: {name: deny}
spec:
  evaluation: {synchronize: {enabled: true}, generateExisting: {enabled: true}}
  matchConstraints:
    objectSelector: {matchExpressions: [{key: team, operator: Exists}]}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE]}]
  useServerSideApply: true
  generate:
    - template:
        interpolate: cel
        value: |
          {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: deny, namespace: (( object.metadata.name ))}, spec: {podSelector: {}}}
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: priority}
spec:
  oncePerCluster: true
  evaluation: {synchronize: {enabled: true}}
  rollout: {waves: [{name: all}]}
  generate:
    - template:
        interpolate: cel
        value: |
          {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: batch}, value: 10}
