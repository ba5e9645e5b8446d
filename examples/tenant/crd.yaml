apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: tenants.example.com
spec:
  group: example.com
  scope: Cluster
  names: {kind: Tenant, plural: tenants, singular: tenant}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          x-kubernetes-validations:
            - rule: self.metadata.name.matches('^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$')
              message: the name must be that of a namespace
          properties:
            spec:
              type: object
              required: [clusters]
              properties:
                clusters:
                  description: The members in which the tenant has its namespace.
                  type: array
                  items: {type: string}
                group:
                  description: Who may edit it. The default is team:NAME.
                  type: string
                pods:
                  description: The quota. The default is 50.
                  type: integer
                  minimum: 0
