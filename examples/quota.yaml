# Every namespace with a "team" label gets a quota, four times as large if it is also labelled size=large.
# Changing that label updates the quota in place.
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  name: quota
spec:
  eachNamespace:
    matchExpressions: [{key: team, operator: Exists}]
  variables:
    - name: scale
      expression: 'object.metadata.labels.?size.orValue("") == "large" ? 4 : 1'
  generate:
    - template:
        interpolate: cel
        value: |
          apiVersion: v1
          kind: ResourceQuota
          metadata:
            name: team
            namespace: (( object.metadata.name ))
          spec:
            hard:
              requests.cpu: (( 4 * variables.scale ))
              requests.memory: (( 8 * variables.scale ))Gi
              pods: (( 50 * variables.scale ))
