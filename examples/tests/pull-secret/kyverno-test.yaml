apiVersion: cli.kyverno.io/v1alpha1
kind: Test
metadata: {name: pull-secret}
policies: [../../pull-secret.yaml]
resources: [resources.yaml]
hubResources: [hub.yaml]
results:
  - {policy: pull-secret, kind: Namespace, resources: [shop], result: pass, generatedResource: expected.yaml}
  - {policy: pull-secret, kind: Namespace, resources: [scratch], result: skip}
