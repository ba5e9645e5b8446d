---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: policyrecords.fleetgen.io
spec:
  group: fleetgen.io
  names:
    kind: PolicyRecord
    listKind: PolicyRecordList
    plural: policyrecords
    singular: policyrecord
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.policy.kind
      name: Kind
      type: string
    - jsonPath: .spec.policy.name
      name: Policy
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          PolicyRecord is something about a policy's deletion that the policy itself cannot hold: whether that was asked to
          orphan, and when the policy had started. Only the hub writes it, and it needs no backup.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: Spec is what is recorded.
            properties:
              ended:
                description: Ended is when the hub found that policy gone.
                format: date-time
                type: string
              policy:
                description: Policy names the policy, which may also be a ClusterPolicy
                  or Policy of kyverno.io.
                properties:
                  group:
                    description: Group is fleetgen.io or policies.kyverno.io.
                    type: string
                  kind:
                    description: Kind is GeneratingPolicy or NamespacedGeneratingPolicy.
                    type: string
                  name:
                    description: Name is the policy's name.
                    type: string
                  namespace:
                    description: Namespace is that of a NamespacedGeneratingPolicy.
                    type: string
                required:
                - group
                - kind
                - name
                type: object
              policyUID:
                description: PolicyUID tells the policy from another of the same name.
                type: string
              starts:
                additionalProperties:
                  format: date-time
                  type: string
                description: Starts has, by member, when a deleted policy had started
                  there.
                type: object
            required:
            - policy
            - policyUID
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
