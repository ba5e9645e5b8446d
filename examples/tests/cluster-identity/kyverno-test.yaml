apiVersion: cli.kyverno.io/v1alpha1
kind: Test
metadata: {name: cluster-identity}
policies: [../../cluster-identity.yaml]
cluster: {name: prod-1, labels: {env: prod}}
results:
  - {policy: cluster-identity, result: pass, generatedResource: expected.yaml}
