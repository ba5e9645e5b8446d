# The kinds of stored state that 0.2.0's sample did not have: the modes, the short form, a hub trigger, the requester, a successor,
# a namespaced policy, a declared status, a rollout that waits, and spent budget.
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: protected}
spec:
  mode: Protect
  eachNamespace: {matchLabels: {team: shop}}
  generate:
    - object: {apiVersion: v1, kind: ConfigMap, metadata: {name: protected}, data: {value: wanted}}
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: observed}
spec:
  mode: Observe
  eachNamespace: {matchLabels: {team: shop}}
  generate:
    - object: {apiVersion: v1, kind: ConfigMap, metadata: {name: observed}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: order, namespace: fleetgen-sources, labels: {order: "yes"}}, data: {size: small}}
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: ordered}
spec:
  triggerSource: Hub
  evaluation: {synchronize: {enabled: true}, generateExisting: {enabled: true}}
  matchConstraints:
    objectSelector: {matchLabels: {order: "yes"}}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}]
  generate:
    - expression: 'generator.apply("shop", [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "ordered"}, "data": object.data}])'
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: requested}
spec:
  eachNamespace: {matchLabels: {requested: "yes"}}
  generate:
    - expression: >-
        generator.apply(object.metadata.name,
          [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "creator"}, "data": {"user": request.userInfo.username}}])
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: former}
spec:
  evaluation: {orphanDownstreamOnPolicyDelete: {enabled: true}}
  eachNamespace: {matchLabels: {team: shop}}
  generate:
    - expression: >-
        generator.apply(object.metadata.name,
          [{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "inherited"}, "stringData": {"password": random("[a-z]{20}")}}])
---
apiVersion: fleetgen.io/v1
kind: NamespacedGeneratingPolicy
metadata: {name: tenant, namespace: shop}
spec:
  oncePerCluster: true
  evaluation: {synchronize: {enabled: true}}
  generate:
    - object: {apiVersion: v1, kind: ConfigMap, metadata: {name: tenant}, data: {value: wanted}}
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: dial}
spec:
  eachNamespace: {matchLabels: {team: shop}}
  generate:
    - object: {apiVersion: example.com/v1, kind: Dial, metadata: {name: dial}, status: {phase: Open}}
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: waiting}
spec:
  eachNamespace: {matchLabels: {team: shop}}
  generate:
    - object: {apiVersion: v1, kind: ConfigMap, metadata: {name: waiting}, data: {value: old}}
    - object: {apiVersion: v1, kind: ConfigMap, metadata: {name: spent}}
