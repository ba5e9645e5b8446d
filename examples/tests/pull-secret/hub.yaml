apiVersion: v1
kind: Secret
metadata: {namespace: fleetgen-sources, name: regcred}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: "{}"}
