apiVersion: cli.kyverno.io/v1alpha1
kind: Test
metadata: {name: team-access}
policies: [../../team-access.yaml]
resources: [resources.yaml]
results:
  - {policy: team-access, kind: Namespace, resources: [shop], result: pass, generatedResource: expected.yaml}
  - {policy: team-access, kind: Namespace, resources: [scratch], result: skip}
