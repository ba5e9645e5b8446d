---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  name: tenant-defaults-deny-all
  annotations:
    policies.kyverno.io/title: Tenant defaults
spec:
  adopt: Kyverno
  evaluation:
    generateExisting: {enabled: true}
    synchronize: {enabled: true}
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [namespaces]
        operations: [CREATE, UPDATE]
    objectSelector:
      matchLabels:
        tenant: "yes"
  matchConditions:
    - name: exclude
      expression: '!(request.namespace in ["default", "platform"] || request.namespace.startsWith("ci-"))'
  generate:
    - template:
        interpolate: cel
        value: |
          apiVersion: networking.k8s.io/v1
          kind: NetworkPolicy
          metadata:
            name: deny-all
            namespace: (( object.metadata.name ))
            labels:
              team: '(( object.metadata.?labels.team.orValue("") != "" ? object.metadata.labels.team : "nobody" ))'
          spec:
            podSelector: {}
            policyTypes: [Ingress, Egress]
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  name: tenant-defaults-quota
  annotations:
    policies.kyverno.io/title: Tenant defaults
spec:
  adopt: Kyverno
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [namespaces]
        operations: [CREATE, UPDATE]
  matchConditions:
    - name: precondition-2
      expression: object.metadata.?labels.size.orValue("") in ["small", "large"]
  variables:
    - name: sizes
      expression: resource.get("v1", "configmaps", "platform", "sizes")
  generate:
    - template:
        interpolate: cel
        value: |
          apiVersion: v1
          kind: ResourceQuota
          metadata:
            name: (( object.metadata.name ))-quota
            namespace: (( object.metadata.name ))
          spec:
            hard:
              pods: (( variables.sizes.data[object.metadata.labels.size] ))
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  name: tenant-defaults-pull-secret
  annotations:
    policies.kyverno.io/title: Tenant defaults
spec:
  adopt: Kyverno
  evaluation:
    generateExisting: {enabled: true}
    synchronize: {enabled: true}
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [namespaces]
        operations: [CREATE, UPDATE]
  matchConditions:
    - name: match
      expression: request.name.startsWith("shop")
  generate:
    - expression: |-
        generator.apply(object.metadata.name, [cel.bind(source, resource.get("v1", "secrets", "platform", "registry"),
          source == null ? source : dyn(source.transformMap(field, content, field != "metadata" ? content :
            dyn(content.transformMap(entry, old, entry == "name" ? dyn("pull") : old)))))])
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  name: tenant-defaults-shared
  annotations:
    policies.kyverno.io/title: Tenant defaults
spec:
  adopt: Kyverno
  evaluation:
    generateExisting: {enabled: true}
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [namespaces]
        operations: [CREATE, UPDATE]
  matchConditions:
    - name: match
      expression: object.metadata.?annotations["example.com/share"].orValue("") != ""
  generate:
    - expression: |-
        generator.apply(object.metadata.name, [
          {"items": resource.list("v1", "secrets", "platform", {"shared": "true"}).items.filter(source, !(source.?metadata.labels.stage.orValue(null) in ["draft"]))},
          {"items": resource.list("v1", "configmaps", "platform", {"shared": "true"}).items.filter(source, !(source.?metadata.labels.stage.orValue(null) in ["draft"]))}
        ])
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  name: tenant-defaults-readers
  annotations:
    policies.kyverno.io/title: Tenant defaults
spec:
  adopt: Kyverno
  evaluation:
    generateExisting: {enabled: true}
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [namespaces]
        operations: [CREATE, UPDATE]
  matchConditions:
    - name: match
      expression: object.metadata.?annotations["example.com/readers"].hasValue()
  generate:
    - expression: |-
        object.metadata.annotations["example.com/readers"].split(",").all(elementIndex, element,
          !element.startsWith("system:") ? generator.apply(object.metadata.name, [{
            "apiVersion": "rbac.authorization.k8s.io/v1",
            "kind": "RoleBinding",
            "metadata": {"name": "reader-" + json.marshal(elementIndex)},
            "roleRef": {"kind": "ClusterRole", "name": "view", "apiGroup": "rbac.authorization.k8s.io"},
            "subjects": [{"kind": "Group", "name": element.lowerAscii()}]
          }]) : true)
---
apiVersion: fleetgen.io/v1
kind: NamespacedGeneratingPolicy
metadata:
  name: budget
  namespace: shop
spec:
  adopt: Kyverno
  matchConstraints:
    resourceRules:
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [deployments, statefulsets]
        operations: [CREATE]
  matchConditions:
    - name: precondition-1
      expression: object.spec.replicas > 1
    - name: precondition-2
      expression: size(resource.list("policy/v1", "poddisruptionbudgets").items.filter(item, item.spec.selector.matchLabels.all(k, v, object.spec.template.metadata.labels[?k].orValue(null) == v))) == 0
  generate:
    - template:
        interpolate: cel
        value: |
          apiVersion: policy/v1
          kind: PodDisruptionBudget
          metadata:
            name: (( object.metadata.name ))-budget
            namespace: shop
          spec:
            minAvailable: 1
            selector:
              matchLabels: (( object.spec.selector.matchLabels ))
