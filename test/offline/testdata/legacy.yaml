apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata:
  name: tenant-defaults
  annotations:
    policies.kyverno.io/title: Tenant defaults
    policies.kyverno.io/minversion: 1.6.0
spec:
  generateExisting: true
  rules:
    - name: Deny all
      match:
        any:
          - resources:
              kinds: [Namespace]
              selector: {matchLabels: {tenant: "yes"}}
      exclude:
        any:
          - resources:
              namespaces: [default, platform, "ci-*"]
      generate:
        apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        name: deny-all
        namespace: "{{request.object.metadata.name}}"
        synchronize: true
        data:
          metadata:
            labels:
              team: "{{ request.object.metadata.labels.team || 'nobody' }}"
          spec:
            podSelector: {}
            policyTypes: [Ingress, Egress]
    - name: quota
      match:
        resources:
          kinds: [Namespace]
      context:
        - name: sizes
          configMap: {name: sizes, namespace: platform}
      preconditions:
        all:
          - {key: "{{ request.operation || 'BACKGROUND' }}", operator: NotEquals, value: DELETE}
          - {key: "{{ request.object.metadata.labels.size || '' }}", operator: AnyIn, value: [small, large]}
      generate:
        apiVersion: v1
        kind: ResourceQuota
        name: "{{ request.object.metadata.name }}-quota"
        namespace: "{{ request.object.metadata.name }}"
        generateExisting: false
        data:
          spec:
            hard:
              pods: '{{ sizes.data."{{ request.object.metadata.labels.size }}" }}'
    - name: pull-secret
      match:
        any:
          - resources: {kinds: [v1/Namespace], names: ["shop*"]}
      generate:
        apiVersion: v1
        kind: Secret
        name: pull
        namespace: "{{request.object.metadata.name}}"
        synchronize: true
        clone: {namespace: platform, name: registry}
    - name: shared
      match:
        any:
          - resources: {kinds: [Namespace], annotations: {example.com/share: "?*"}}
      generate:
        namespace: "{{request.object.metadata.name}}"
        cloneList:
          namespace: platform
          kinds: [v1/Secret, v1/ConfigMap]
          selector:
            matchLabels: {shared: "true"}
            matchExpressions: [{key: stage, operator: NotIn, values: [draft]}]
    - name: readers
      match:
        any:
          - resources: {kinds: [Namespace], annotations: {example.com/readers: "*"}}
      generate:
        foreach:
          - list: request.object.metadata.annotations."example.com/readers" | split(@, ',')
            preconditions:
              any:
                - {key: "{{ element }}", operator: NotEquals, value: "system:*"}
            context:
              - name: group
                variable: {jmesPath: to_lower(element)}
            apiVersion: rbac.authorization.k8s.io/v1
            kind: RoleBinding
            name: "reader-{{ elementIndex }}"
            namespace: "{{ request.object.metadata.name }}"
            data:
              roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
              subjects: [{kind: Group, name: "{{ group }}"}]
---
apiVersion: kyverno.io/v1
kind: Policy
metadata:
  name: budget
  namespace: shop
spec:
  rules:
    - name: budget
      match:
        any:
          - resources: {kinds: [Deployment, StatefulSet], operations: [CREATE]}
      context:
        - name: budgets
          apiCall:
            urlPath: /apis/policy/v1/namespaces/{{request.namespace}}/poddisruptionbudgets
            jmesPath: items[?label_match(spec.selector.matchLabels, `{{request.object.spec.template.metadata.labels}}`)] | length(@)
      preconditions:
        - {key: "{{ request.object.spec.replicas }}", operator: GreaterThan, value: 1}
        - {key: "{{ budgets }}", operator: Equals, value: 0}
      generate:
        apiVersion: policy/v1
        kind: PodDisruptionBudget
        name: "{{request.object.metadata.name}}-budget"
        namespace: shop
        data:
          spec:
            minAvailable: 1
            selector:
              matchLabels: "{{request.object.spec.selector.matchLabels}}"
