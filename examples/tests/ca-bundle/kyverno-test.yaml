apiVersion: cli.kyverno.io/v1alpha1
kind: Test
metadata: {name: ca-bundle}
policies: [../../ca-bundle.yaml]
resources: [resources.yaml]
hubResources: [hub.yaml]
results:
  - {policy: ca-bundle, kind: Namespace, resources: [shop], result: pass, generatedResource: expected.yaml}
  - {policy: ca-bundle, kind: Namespace, resources: [scratch], result: skip}
