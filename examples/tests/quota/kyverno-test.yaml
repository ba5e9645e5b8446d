apiVersion: cli.kyverno.io/v1alpha1
kind: Test
metadata: {name: quota}
policies: [../../quota.yaml]
resources: [resources.yaml]
results:
  - {policy: quota, kind: Namespace, resources: [shop, search], result: pass, generatedResource: expected.yaml}
  - {policy: quota, kind: Namespace, resources: [scratch], result: skip}
