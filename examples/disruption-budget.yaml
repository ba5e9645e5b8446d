# In namespaces with a "team" label, every Deployment with more than one replica gets a PodDisruptionBudget, so that a
# node drain takes its pods one at a time. The budget goes when the Deployment is deleted or scaled to one.
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  name: disruption-budget
spec:
  evaluation:
    synchronize: {enabled: true}
    generateExisting: {enabled: true}
  matchConstraints:
    resourceRules:
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [deployments]
        operations: [CREATE, UPDATE]
    namespaceSelector:
      matchExpressions:
        - {key: team, operator: Exists}
  matchConditions:
    - name: replicated
      expression: object.spec.replicas > 1
  generate:
    - template:
        interpolate: cel
        value: |
          apiVersion: policy/v1
          kind: PodDisruptionBudget
          metadata:
            name: (( object.metadata.name ))
            namespace: (( object.metadata.namespace ))
          spec:
            maxUnavailable: 1
            # A placeholder that is the whole value keeps its type: here, a map.
            selector: (( object.spec.selector ))
