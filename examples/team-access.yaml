# The group "team:NAME" may edit every namespace that is labelled team=NAME. Whoever may label namespaces so decides
# who works in them. The hub's account in each member needs the verb "bind" on the ClusterRole.
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  name: team-access
spec:
  # A binding's role cannot be updated. With this, changing it below replaces the bindings.
  recreateOnImmutable: true
  eachNamespace:
    matchExpressions: [{key: team, operator: Exists}]
  generate:
    - template:
        interpolate: cel
        value: |
          apiVersion: rbac.authorization.k8s.io/v1
          kind: RoleBinding
          metadata:
            name: team-access
            namespace: (( object.metadata.name ))
          roleRef:
            apiGroup: rbac.authorization.k8s.io
            kind: ClusterRole
            name: edit
          subjects:
            - apiGroup: rbac.authorization.k8s.io
              kind: Group
              name: team:(( object.metadata.labels.team ))
