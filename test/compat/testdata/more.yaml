# The kinds of stored state that 0.1.0 did not have: a patch's record, staged sources, and a legacy rule's policy.
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: patched}
spec:
  evaluation: {synchronize: {enabled: true}, generateExisting: {enabled: true}}
  matchConstraints:
    objectSelector: {matchExpressions: [{key: team, operator: Exists}]}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE]}]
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
---
{apiVersion: v1, kind: Secret, metadata: {name: staged, namespace: fleetgen-sources}, data: {token: b2xk}}
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: staged}
spec:
  rollout: {stage: [Selector, Sources], waves: [{name: all}]}
  evaluation: {synchronize: {enabled: true}, generateExisting: {enabled: true}}
  matchConstraints:
    objectSelector: {matchExpressions: [{key: team, operator: Exists}]}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE]}]
  generate:
    - expression: generator.apply(object.metadata.name, [hub.get("v1", "secrets", "fleetgen-sources", "staged")])
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: legacy}
spec:
  rules:
    - name: note
      match: {any: [{resources: {kinds: [Namespace], names: [shop]}}]}
      generate:
        apiVersion: v1
        kind: ConfigMap
        name: legacy
        namespace: "{{request.object.metadata.name}}"
        synchronize: true
        generateExisting: true
        data: {data: {note: kept}}
