# Every namespace with a "team" label gets a clone of one Secret on the hub, and its pods use it. Rotate it there, and
# every clone follows.
#
#   kubectl -n fleetgen-sources create secret docker-registry regcred --from-file=.dockerconfigjson=config.json
#
# Until that Secret exists, the policy's status says that it waits for it. If the Secret is deleted, the clones stay
# until `hub approve pull-secret`.
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  name: pull-secret
spec:
  eachNamespace:
    matchExpressions: [{key: team, operator: Exists}]
  generate:
    - copy: {kind: Secret, name: regcred}
    # The account stays its owner's, and so do their own pull secrets.
    - patch: true
      object:
        apiVersion: v1
        kind: ServiceAccount
        metadata: {name: default}
        imagePullSecrets: [{name: regcred}]
