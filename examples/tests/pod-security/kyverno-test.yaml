apiVersion: cli.kyverno.io/v1alpha1
kind: Test
metadata: {name: pod-security}
policies: [../../pod-security/policy.yaml]
resources: [resources.yaml]
results:
  - {policy: pod-security, kind: Namespace, resources: [shop], result: pass, generatedResource: expected.yaml}
  - {policy: pod-security, kind: Namespace, resources: [scratch, vault], result: skip}
