# Every namespace with a "team" label, in every member, refuses incoming traffic until another NetworkPolicy allows it.
# The object is kept as it is written here: an added rule is removed, and a deleted object comes back.
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  name: default-deny
spec:
  eachNamespace:
    matchExpressions: [{key: team, operator: Exists}]
  generate:
    - object:
        apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata: {name: default-deny}
        spec:
          podSelector: {}
          policyTypes: [Ingress]
