# Every namespace with a "team" label gets one bundle of all the certificate authorities that are kept on the hub.
# To rotate one, add the new beside the old, and delete the old once nothing depends on it.
#
#   kubectl -n fleetgen-sources create configmap root-2 --from-file=ca.crt
#   kubectl -n fleetgen-sources label configmap root-2 trust=ca
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  name: ca-bundle
spec:
  eachNamespace:
    matchExpressions: [{key: team, operator: Exists}]
  variables:
    - name: authorities
      expression: 'hub.list("v1", "configmaps", "fleetgen-sources", {"trust": "ca"}).items'
    - name: bundle
      expression: variables.authorities.map(a, a.data["ca.crt"].trim() + "\n").join("")
  generate:
    - template:
        interpolate: cel
        value: |
          apiVersion: v1
          kind: ConfigMap
          metadata:
            name: ca-bundle
            namespace: (( object.metadata.name ))
          data:
            ca.crt: (( variables.bundle ))
