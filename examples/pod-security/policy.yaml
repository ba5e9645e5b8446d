# Every namespace with a "team" label enforces the baseline Pod Security Standard, and warns of what the restricted one
# would refuse. The namespaces stay their owners'. Without the policy, each label goes back to what it was.
#
# The hub's account in each member needs this rule besides:
#
#   {apiGroups: [""], resources: [namespaces], verbs: [update]}
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  name: pod-security
spec:
  eachNamespace:
    matchExpressions: [{key: team, operator: Exists}]
  matchConditions:
    # The policy sees the namespace without its own patch.
    - name: not-stricter-already
      expression: object.metadata.labels[?"pod-security.kubernetes.io/enforce"].orValue("") != "restricted"
  generate:
    # A Namespace without a name is the trigger's.
    - patch: true
      object:
        apiVersion: v1
        kind: Namespace
        metadata:
          labels:
            pod-security.kubernetes.io/enforce: baseline
            pod-security.kubernetes.io/warn: restricted
