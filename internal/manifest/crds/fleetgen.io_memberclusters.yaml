---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: memberclusters.fleetgen.io
spec:
  group: fleetgen.io
  names:
    categories:
    - fleetgen
    kind: MemberCluster
    listKind: MemberClusterList
    plural: memberclusters
    shortNames:
    - member
    - members
    singular: membercluster
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.kubernetesVersion
      name: Version
      type: string
    - jsonPath: .spec.suspend
      name: Suspended
      type: boolean
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.clusterID
      name: Cluster-ID
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          MemberCluster is a cluster that policies run in. The hub makes one for each labelled Secret, Cluster API Cluster,
          ClusterProfile and Argo CD cluster, and users may write their own. Deleting it deletes nothing in the cluster.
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
            description: Spec says how to reach the cluster.
            properties:
              accessProviders:
                description: AccessProviders are those of the member's ClusterProfile.
                  They count only with that format of secretRef.
                items:
                  description: AccessProvider is one way to a cluster, with no credentials.
                  properties:
                    cluster:
                      description: Cluster is as in a kubeconfig.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    name:
                      description: Name chooses among the hub's --cluster-profile-providers.
                      type: string
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              drain:
                description: |-
                  Drain takes every policy off the member and deletes its synchronized downstreams, clones too, without
                  approval. Policies that orphan, and stateful kinds, still keep theirs. `hub leave --prune` sets it.
                type: boolean
              paused:
                description: |-
                  Paused acts like suspend. The hub sets it while the member's Cluster API Cluster is paused, or its Argo CD project
                  is not among the hub's --discover-argocd-projects.
                type: boolean
              requester:
                description: |-
                  Requester lets the hub keep admission policies in the member that record who creates triggers, for
                  request.userInfo. Unsetting it removes them.
                type: boolean
              secretRef:
                description: SecretRef names the Secret that holds the credentials.
                properties:
                  format:
                    description: |-
                      Format is Kubeconfig (the default), under the key kubeconfig, value or value.yaml; ArgoCD, for an
                      Argo CD cluster Secret; or ClusterProfile, for one with the key token, which a login program can stand in for.
                    enum:
                    - Kubeconfig
                    - ArgoCD
                    - ClusterProfile
                    type: string
                  name:
                    description: Name is the Secret's name.
                    minLength: 1
                    type: string
                  namespace:
                    description: Namespace is the hub's own (the default), or one
                      in which it discovers members.
                    type: string
                required:
                - name
                type: object
              suspend:
                description: Suspend stops every write to the member until it is unset.
                type: boolean
            required:
            - secretRef
            type: object
          status:
            default:
              observedGeneration: -1
            description: Status gives the cluster's identity and health.
            properties:
              clusterID:
                description: ClusterID is the UID of the cluster's kube-system namespace.
                type: string
              conditions:
                description: |-
                  Conditions are Ready (the hub is connected) and CredentialsValid (what the Secret holds now works). A member
                  stays Ready on its earlier credentials for as long as they work.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              kubernetesVersion:
                description: KubernetesVersion is the version of the cluster's API
                  server.
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation that this status
                  describes.
                format: int64
                type: integer
              registeredAt:
                description: RegisteredAt is when this member came to stand for that
                  cluster. Of two that do, the later is a Duplicate.
                format: date-time
                type: string
              requester:
                description: Requester is true for as long as the member may hold
                  the admission policies of spec.requester.
                type: boolean
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
