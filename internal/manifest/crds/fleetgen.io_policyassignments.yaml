---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: policyassignments.fleetgen.io
spec:
  group: fleetgen.io
  names:
    categories:
    - fleetgen
    kind: PolicyAssignment
    listKind: PolicyAssignmentList
    plural: policyassignments
    shortNames:
    - assignment
    - assignments
    singular: policyassignment
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.policy.name
      name: Policy
      type: string
    - jsonPath: .spec.member
      name: Member
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.triggers
      name: Triggers
      type: integer
    - jsonPath: .status.downstreams
      name: Downstreams
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.revision
      name: Revision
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
          PolicyAssignment is one policy in one member. The hub writes it: the spec says which revision the member runs, and
          the status holds the result and all that must survive a restart. Deleting it deletes nothing in the member.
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
            description: Spec says what the member is to do.
            properties:
              approved:
                description: Approved, set to the ID of the held deletions, approves
                  them. The hub turns it into a permit.
                type: string
              baseline:
                description: Baseline is how the member did before a rollout reached
                  it.
                properties:
                  away:
                    description: Away is true if it was unreachable or suspended.
                    type: boolean
                  problems:
                    description: Problems are digests of those in its status.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  triggers:
                    description: Triggers counts those that were failing or waiting.
                    format: int32
                    type: integer
                type: object
              budget:
                description: Budget says which deletions may go ahead, and how many
                  have.
                properties:
                  hold:
                    description: Hold is set once the member's deletions are over
                      a limit. They then all wait for a person.
                    properties:
                      cause:
                        description: Cause says so in words.
                        type: string
                      limit:
                        description: Limit names it.
                        enum:
                        - prune.limit
                        - prune.fleetLimit
                        type: string
                    required:
                    - cause
                    - limit
                    type: object
                  permits:
                    description: Permits last until the member has finished with them.
                    items:
                      description: Permit is the answer to one set of held deletions.
                      properties:
                        count:
                          description: Count is the size of the set.
                          format: int32
                          type: integer
                        filter:
                          description: Filter is that of the set.
                          format: byte
                          type: string
                        id:
                          description: ID is that of the set.
                          type: string
                        leaving:
                          description: Leaving lets the policy leave the member. A
                            person's answer then covers all that the policy has there.
                          type: boolean
                        type:
                          description: Type says who gave the answer, and what it
                            is.
                          enum:
                          - Grant
                          - Approve
                          - Keep
                          type: string
                      required:
                      - count
                      - id
                      - type
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  spent:
                    description: Spent has the deletions of the grants that have finished.
                      Each entry counts for 10 minutes.
                    items:
                      description: Spending is some deletions that count against the
                        limits.
                      properties:
                        count:
                          description: Count is their number.
                          format: int32
                          type: integer
                        time:
                          description: Time is one by which they had all been made.
                          format: date-time
                          type: string
                      required:
                      - count
                      - time
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              member:
                description: Member names the MemberCluster.
                type: string
              memberUID:
                description: MemberUID tells the MemberCluster from an earlier one
                  of the same name.
                type: string
              policy:
                description: Policy names the policy.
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
              policyCreated:
                description: PolicyCreated is when the policy was made. Of two that
                  patch one field, the older wins.
                format: date-time
                type: string
              policyUID:
                description: PolicyUID tells the policy from an earlier one of the
                  same name.
                type: string
              prune:
                description: Prune is that of the policy's latest spec, with the hub's
                  defaults. It counts in place of the revision's.
                properties:
                  approval:
                    description: 'Approval says which of those deletions wait for
                      `hub approve`: those that are OverLimit (the default), or Always.'
                    enum:
                    - OverLimit
                    - Always
                    type: string
                  clones:
                    description: Clones deletes clones too when the policy is deleted
                      or stops selecting a member.
                    type: boolean
                  fleetLimit:
                    description: |-
                      FleetLimit is the same over all members, and 0 is none. The default is the hub's --prune-fleet-limit of 100, or
                      limit if that is higher. There is none by default where limit is 0.
                    format: int32
                    minimum: 0
                    type: integer
                  limit:
                    description: |-
                      Limit is the most deletions, replacements and withdrawals that the policy makes in one member in any 10 minutes
                      without approval. Those whose trigger in the member is gone do not count. The default is 25, and 0 turns the brake off.
                    format: int32
                    minimum: 0
                    type: integer
                  onPolicyDelete:
                    description: |-
                      OnPolicyDelete is Brake to count what deleting the policy deletes like any other deletions, or Delete to remove it
                      all at once. The default is Brake, unless the hub has --brake-policy-deletion=false.
                    enum:
                    - Delete
                    - Brake
                    type: string
                  stateful:
                    description: |-
                      Stateful allows deleting Namespaces, CustomResourceDefinitions, PersistentVolumes and
                      PersistentVolumeClaims. Otherwise they are released.
                    type: boolean
                type: object
              removal:
                description: Removal is set while the policy leaves the member.
                enum:
                - PolicyDeleted
                - Deselected
                - Drained
                - Orphan
                type: string
              revision:
                description: Revision names the ControllerRevision to enforce. It
                  is empty until the first rollout reaches the member.
                type: string
              sources:
                description: Sources names the Secret with the values of hub sources
                  that the member is to see. It is empty unless they are staged.
                type: string
              start:
                description: Start is when the policy started on the member, by the
                  clock of the hub's API server.
                format: date-time
                type: string
              suspend:
                description: Suspend follows the policy's.
                type: boolean
            required:
            - member
            - policy
            - policyUID
            - start
            type: object
          status:
            description: Status says what it has done.
            properties:
              clusterID:
                description: ClusterID is the cluster that ledger and kinds belong
                  to.
                type: string
              conditions:
                description: Conditions holds Ready.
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
              downstreams:
                description: Downstreams counts the generated objects that exist.
                format: int32
                type: integer
              exemptTriggers:
                description: ExemptTriggers counts those that an exception covers,
                  in full or for some objects.
                format: int32
                type: integer
              failedTriggers:
                description: FailedTriggers counts those with any other problem.
                format: int32
                type: integer
              firstPass:
                description: FirstPass is true until the policy has been through all
                  that it found in the member when it started there.
                type: boolean
              held:
                description: Held describes the deletions that wait for a permit.
                properties:
                  cause:
                    description: Cause says why it is held.
                    type: string
                  count:
                    description: Count is the size of the set.
                    format: int32
                    type: integer
                  counting:
                    description: Counting is true while the set waits only to be counted
                      against the limits, and not for a person.
                    type: boolean
                  filter:
                    description: Filter is a Bloom filter of all the objects, of at
                      most 128 KiB.
                    format: byte
                    type: string
                  id:
                    description: ID stands for exactly this set of objects.
                    type: string
                  leaving:
                    description: Leaving is true if the set is what the policy deletes
                      by leaving the member.
                    type: boolean
                  objects:
                    description: Objects are the first few.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  overwrites:
                    description: Overwrites counts those of them that would stay,
                      and be written from a list on the hub that has become empty.
                    format: int32
                    type: integer
                  readsHub:
                    description: ReadsHub is true if the policy has sources or triggers
                      on the hub, whose changes reach all members.
                    type: boolean
                  replacements:
                    description: Replacements counts those of them that would be made
                      anew.
                    format: int32
                    type: integer
                  since:
                    description: Since is when deletions began to wait.
                    format: date-time
                    type: string
                  undecided:
                    description: Undecided counts further objects that will be judged,
                      at once or after an outage.
                    format: int32
                    type: integer
                  unreadable:
                    description: Unreadable counts further objects that seem unwanted,
                      and cannot be judged while a request is refused.
                    format: int32
                    type: integer
                required:
                - cause
                - count
                - id
                type: object
              hubSources:
                description: HubSources is what the policy reads on the hub. It is
                  told only while that is staged.
                items:
                  description: 'SourceScope is what a policy reads of one kind in
                    one namespace of the hub: one object, those with some labels,
                    or all.'
                  properties:
                    group:
                      type: string
                    name:
                      description: Name is that of the one object.
                      type: string
                    namespace:
                      description: Namespace is one of the hub's source namespaces.
                      type: string
                    resource:
                      type: string
                    selector:
                      description: Selector is a label selector.
                      type: string
                    version:
                      type: string
                  required:
                  - group
                  - namespace
                  - resource
                  - version
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              inheritedKinds:
                description: InheritedKinds are those of either list in which the
                  policy found objects of its name that it has yet to claim or remove.
                items:
                  description: |-
                    GroupVersionResource unambiguously identifies a resource.  It doesn't anonymously include GroupVersion
                    to avoid automatic coercion.  It doesn't use a GroupVersion to avoid custom marshalling
                  properties:
                    group:
                      type: string
                    resource:
                      type: string
                    version:
                      type: string
                  required:
                  - group
                  - resource
                  - version
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              kinds:
                description: Kinds are the resources that may hold downstreams. Each
                  is recorded before it is first written.
                items:
                  description: |-
                    GroupVersionResource unambiguously identifies a resource.  It doesn't anonymously include GroupVersion
                    to avoid automatic coercion.  It doesn't use a GroupVersion to avoid custom marshalling
                  properties:
                    group:
                      type: string
                    resource:
                      type: string
                    version:
                      type: string
                  required:
                  - group
                  - resource
                  - version
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              ledger:
                description: Ledger records which triggers have been served.
                properties:
                  events:
                    description: Events covers creations and changes since the start.
                      Only releases up to 0.2.0 wrote it.
                    properties:
                      pending:
                        description: Pending are digests of the triggers that are
                          still to be served.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      served:
                        description: Served are digests of later triggers that have
                          been served.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      servedBefore:
                        description: ServedBefore is the time before which all triggers
                          but the pending ones have been served.
                        format: date-time
                        type: string
                    type: object
                  existing:
                    description: Existing likewise covers the objects that were there
                      before the start.
                    properties:
                      pending:
                        description: Pending are digests of the triggers that are
                          still to be served.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      served:
                        description: Served are digests of later triggers that have
                          been served.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      servedBefore:
                        description: ServedBefore is the time before which all triggers
                          but the pending ones have been served.
                        format: date-time
                        type: string
                    type: object
                  start:
                    description: Start is when the policy started on the member.
                    format: date-time
                    type: string
                  triggers:
                    description: |-
                      Triggers has 12 bytes for each trigger that was served with synchronize off, or that is due for an event which its
                      metadata does not show.
                    format: byte
                    type: string
                required:
                - start
                type: object
              mode:
                description: Mode is that revision's.
                enum:
                - Observe
                - Repair
                - Protect
                type: string
              observed:
                description: Observed counts the objects and patches that the policy
                  wants where its mode is Observe.
                properties:
                  compliant:
                    description: Compliant ones are as wanted, whoever made them.
                    format: int32
                    type: integer
                  different:
                    description: Different ones exist, and are not as wanted.
                    format: int32
                    type: integer
                  missing:
                    description: Missing ones do not exist.
                    format: int32
                    type: integer
                  undecided:
                    description: Undecided ones hold all that is wanted, and more.
                      Only a dry run could tell whether that is the API server's own
                      work.
                    format: int32
                    type: integer
                type: object
              observedGeneration:
                description: ObservedGeneration is the generation that this status
                  describes.
                format: int64
                type: integer
              olderTriggers:
                description: OlderTriggers counts the objects that match a policy
                  which observes or does not synchronize, and are passed over because
                  they were there before it.
                format: int32
                type: integer
              patchedKinds:
                description: PatchedKinds are those that may hold patches, likewise.
                items:
                  description: |-
                    GroupVersionResource unambiguously identifies a resource.  It doesn't anonymously include GroupVersion
                    to avoid automatic coercion.  It doesn't use a GroupVersion to avoid custom marshalling
                  properties:
                    group:
                      type: string
                    resource:
                      type: string
                    version:
                      type: string
                  required:
                  - group
                  - resource
                  - version
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              patches:
                description: Patches counts those that are in place in other people's
                  objects.
                format: int32
                type: integer
              problems:
                description: Problems are the first few.
                items:
                  description: Problem is one thing that keeps a policy from being
                    Ready.
                  properties:
                    member:
                      description: Member is where it happened.
                      type: string
                    message:
                      description: Message gives the cause and what to do.
                      type: string
                    reason:
                      description: Reason is the kind of problem.
                      type: string
                    trigger:
                      description: Trigger is the object that was being served, if
                        any.
                      type: string
                  required:
                  - message
                  - reason
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              remainders:
                description: Remainders say what is left of each permit that no longer
                  covers its whole set.
                items:
                  description: Remainder is what a permit still covers. An object
                    that has gone, or is wanted again, drops out of it for good.
                  properties:
                    count:
                      description: Count is the number of objects that are left. At
                        0 the permit is finished.
                      format: int32
                      type: integer
                    filter:
                      description: Filter is a Bloom filter of them.
                      format: byte
                      type: string
                    id:
                      description: ID is that of the permit.
                      type: string
                  required:
                  - count
                  - id
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              revision:
                description: Revision is the revision that this status describes.
                type: string
              skippedTriggers:
                description: SkippedTriggers counts the objects that match, and are
                  passed over because the hub generated them.
                format: int32
                type: integer
              sources:
                description: Sources are the staged values of hub sources that this
                  status describes.
                type: string
              surveying:
                description: Surveying is true while the member has yet to find out
                  all that the latest change deletes.
                type: boolean
              triggers:
                description: Triggers counts the objects that the policy has taken
                  up.
                format: int32
                type: integer
              waitingTriggers:
                description: WaitingTriggers counts those that wait for a source or
                  a namespace.
                format: int32
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
