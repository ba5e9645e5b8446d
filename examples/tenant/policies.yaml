# A Tenant on the hub gets a namespace, a quota, a binding and a default-deny policy in the members that it names:
#
#   helm upgrade fleetgen charts/fleetgen --reuse-values --set 'sourceKinds={tenants.example.com}'
#   kubectl apply -f examples/tenant
#   echo '{apiVersion: example.com/v1, kind: Tenant, metadata: {name: shop}, spec: {clusters: [prod-1]}}' | kubectl apply -f -
#
# When it leaves a member, all goes but the namespace. The hub's account in each member needs this rule besides:
#
#   {apiGroups: [""], resources: [namespaces], verbs: [create, update, patch]}
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  name: tenant-namespace
spec:
  triggerSource: Hub
  # Others, and patches such as examples/pod-security, may add to the namespace.
  useServerSideApply: true
  evaluation:
    synchronize: {enabled: true}
    generateExisting: {enabled: true}
  matchConstraints:
    resourceRules:
      - {apiGroups: [example.com], apiVersions: [v1], resources: [tenants], operations: [CREATE, UPDATE]}
  matchConditions:
    - {name: wants-this-member, expression: cluster.name in object.spec.clusters}
  generate:
    - template:
        interpolate: cel
        value: |
          apiVersion: v1
          kind: Namespace
          metadata:
            name: (( object.metadata.name ))
            labels:
              team: (( object.metadata.name ))
              example.com/tenant: (( object.metadata.name ))
---
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  name: tenant-baseline
spec:
  triggerSource: Hub
  evaluation:
    synchronize: {enabled: true}
    generateExisting: {enabled: true}
  matchConstraints:
    resourceRules:
      - {apiGroups: [example.com], apiVersions: [v1], resources: [tenants], operations: [CREATE, UPDATE]}
  matchConditions:
    - {name: wants-this-member, expression: cluster.name in object.spec.clusters}
    # A Tenant that is named like someone else's namespace must get no access to it.
    - name: owns-the-namespace
      expression: |
        cel.bind(found, resource.get("v1", "namespaces", "", object.metadata.name),
          found == null || found.metadata.?labels[?"example.com/tenant"].orValue("") == object.metadata.name)
  generate:
    - template:
        interpolate: cel
        value: |
          apiVersion: v1
          kind: ResourceQuota
          metadata:
            name: tenant
            namespace: (( object.metadata.name ))
          spec:
            hard:
              pods: (( string(object.spec.?pods.orValue(50)) ))
          ---
          apiVersion: networking.k8s.io/v1
          kind: NetworkPolicy
          metadata:
            name: tenant-default-deny
            namespace: (( object.metadata.name ))
          spec:
            podSelector: {}
            policyTypes: [Ingress]
          ---
          apiVersion: rbac.authorization.k8s.io/v1
          kind: RoleBinding
          metadata:
            name: tenant
            namespace: (( object.metadata.name ))
          roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
          subjects:
            - apiGroup: rbac.authorization.k8s.io
              kind: Group
              name: (( object.spec.?group.orValue("team:" + object.metadata.name) ))
