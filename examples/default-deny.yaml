# Every namespace with a "team" label, in every member, refuses incoming traffic until another NetworkPolicy allows it.
#
# synchronize keeps the object as it is written here: an added rule is removed, and a deleted object comes back.
# generateExisting covers the namespaces that are older than the policy.
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  name: default-deny
spec:
  evaluation:
    synchronize: {enabled: true}
    generateExisting: {enabled: true}
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [namespaces]
        operations: [CREATE, UPDATE]
    objectSelector:
      matchExpressions:
        - {key: team, operator: Exists}
  generate:
    - template:
        interpolate: cel
        value: |
          apiVersion: networking.k8s.io/v1
          kind: NetworkPolicy
          metadata:
            name: default-deny
            namespace: (( object.metadata.name ))
          spec:
            podSelector: {}
            policyTypes: [Ingress]
