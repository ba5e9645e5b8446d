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
              team: '(( legacy.label(jmespath("request.object.metadata.labels.team || ''nobody''", {"request": {"object": object}})) ))'
          spec:
            podSelector: {}
            policyTypes: [Ingress, Egress]
  replaces: [tenant-defaults]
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
    - name: preconditions
      expression: 'legacy.holds(jmespath("request.object.metadata.labels.size || ''''", {"request": {"object": object}}), "AnyIn", ["small", "large"])'
  variables:
    - name: sizes
      expression: 'jmespath("{data: data, metadata: metadata}", legacy.required(resource.get("v1", "configmaps", "platform", "sizes"), "sizes"))'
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
              pods: '(( jmespath("sizes.data.\"{{0}}\"", {"sizes": variables.sizes}, [object.metadata.labels.size]) ))'
  replaces: [tenant-defaults]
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
  replaces: [tenant-defaults]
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
  replaces: [tenant-defaults]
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
        legacy.elements(jmespath("request.object.metadata.annotations.\"example.com/readers\" | split(@, ',')", {"request": {"object": object}})).all(elementIndex, element, element == null ||
          legacy.attempt(cel.bind(_group, legacy.required(jmespath("to_lower(element)", {"element": element}), "group"),
          legacy.holds(element, "NotEquals", "system:*") ? generator.apply(object.metadata.name, [{
            "apiVersion": "rbac.authorization.k8s.io/v1",
            "kind": "RoleBinding",
            "metadata": {"name": "reader-" + legacy.text(elementIndex)},
            "roleRef": {"kind": "ClusterRole", "name": "view", "apiGroup": "rbac.authorization.k8s.io"},
            "subjects": [{"kind": "Group", "name": _group}]
          }]) : true)))
  replaces: [tenant-defaults]
---
apiVersion: fleetgen.io/v1
kind: NamespacedGeneratingPolicy
metadata:
  name: budget-budget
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
    - name: preconditions
      expression: |-
        cel.bind(_budgets, jmespath("items[?label_match(spec.selector.matchLabels, `{{0}}`)] | length(@)", legacy.required(resource.list("policy/v1", "poddisruptionbudgets"), "budgets"), [jmespath("request.object.spec.template.metadata.labels", {"request": {"object": object}})]),
        legacy.holds(jmespath("request.object.spec.replicas", {"request": {"object": object}}), "GreaterThan", 1) ? legacy.holds(_budgets, "Equals", 0) : false)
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
              matchLabels: '(( jmespath("request.object.spec.selector.matchLabels", {"request": {"object": object}}) ))'
  replaces: [budget]
