apiVersion: cli.kyverno.io/v1alpha1
kind: Test
metadata: {name: default-deny}
policies: [../../default-deny.yaml]
resources: [resources.yaml]
results:
  - {policy: default-deny, kind: Namespace, resources: [shop], result: pass, generatedResource: expected.yaml}
  - {policy: default-deny, kind: Namespace, resources: [scratch], result: skip}
