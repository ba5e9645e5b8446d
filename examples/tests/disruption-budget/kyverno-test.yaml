apiVersion: cli.kyverno.io/v1alpha1
kind: Test
metadata: {name: disruption-budget}
policies: [../../disruption-budget.yaml]
resources: [resources.yaml]
results:
  - {policy: disruption-budget, kind: Deployment, resources: [shop/web], result: pass, generatedResource: expected.yaml}
  - {policy: disruption-budget, kind: Deployment, resources: [shop/cron], result: skip}
