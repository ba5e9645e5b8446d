apiVersion: cli.kyverno.io/v1alpha1
kind: Test
metadata: {name: tenant}
policies: [../../tenant]
resources: [resources.yaml]
hubResources: [hub.yaml]
cluster: {name: prod-1}
results:
  - {policy: tenant-namespace, kind: Tenant, resources: [mail], result: pass, generatedResource: expected.yaml}
  - {policy: tenant-baseline, kind: Tenant, resources: [mail], result: pass, generatedResource: expected.yaml}
  - {policy: tenant-baseline, kind: Tenant, resources: [elsewhere, taken], result: skip}
