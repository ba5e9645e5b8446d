---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    fleetgen.io/crd: "true"
  name: generatingpolicies.fleetgen.io
spec:
  group: fleetgen.io
  names:
    categories:
    - fleetgen
    kind: GeneratingPolicy
    listKind: GeneratingPolicyList
    plural: generatingpolicies
    shortNames:
    - gpol
    singular: generatingpolicy
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.members
      name: Members
      type: integer
    - jsonPath: .status.readyMembers
      name: Members-Ready
      type: integer
    - jsonPath: .status.downstreams
      name: Downstreams
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: GeneratingPolicy creates objects in every selected member for
          each object that it matches there.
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
            description: Spec says what to generate, for which objects, in which members.
            properties:
              adopt:
                description: |-
                  Adopt says which existing objects the policy may take over when it wants their name: Never (the default),
                  Identical (those that are as it wants them), Kyverno (those that Kyverno generated) or Always (any that no other policy
                  or hub owns).
                enum:
                - Never
                - Identical
                - Kyverno
                - Always
                type: string
              auditAnnotations:
                description: AuditAnnotations are shown on the Event that reports
                  what was generated.
                items:
                  description: AuditAnnotation describes how to produce an audit annotation
                    for an API request.
                  properties:
                    key:
                      description: |-
                        key specifies the audit annotation key. The audit annotation keys of
                        a ValidatingAdmissionPolicy must be unique. The key must be a qualified
                        name ([A-Za-z0-9][-A-Za-z0-9_.]*) no more than 63 bytes in length.

                        The key is combined with the resource name of the
                        ValidatingAdmissionPolicy to construct an audit annotation key:
                        "{ValidatingAdmissionPolicy name}/{key}".

                        If an admission webhook uses the same resource name as this ValidatingAdmissionPolicy
                        and the same audit annotation key, the annotation key will be identical.
                        In this case, the first annotation written with the key will be included
                        in the audit event and all subsequent annotations with the same key
                        will be discarded.

                        Required.
                      type: string
                    valueExpression:
                      description: |-
                        valueExpression represents the expression which is evaluated by CEL to
                        produce an audit annotation value. The expression must evaluate to either
                        a string or null value. If the expression evaluates to a string, the
                        audit annotation is included with the string value. If the expression
                        evaluates to null or empty string the audit annotation will be omitted.
                        The valueExpression may be no longer than 5kb in length.
                        If the result of the valueExpression is more than 10kb in length, it
                        will be truncated to 10kb.

                        If multiple ValidatingAdmissionPolicyBinding resources match an
                        API request, then the valueExpression will be evaluated for
                        each binding. All unique values produced by the valueExpressions
                        will be joined together in a comma-separated list.

                        Required.
                      type: string
                  required:
                  - key
                  - valueExpression
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              clusterSelector:
                description: ClusterSelector picks members by their labels. Without
                  it the policy runs in all of them.
                properties:
                  matchExpressions:
                    description: MatchExpressions are requirements that a member's
                      labels must all meet.
                    items:
                      description: SelectorRequirement relates one label to a set
                        of values.
                      properties:
                        key:
                          description: Key is the label's name.
                          maxLength: 317
                          pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          type: string
                        operator:
                          description: Operator is In, NotIn, Exists or DoesNotExist.
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          type: string
                        values:
                          description: Values go with In and NotIn.
                          items:
                            description: LabelValue is the value of a label.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                      x-kubernetes-validations:
                      - message: In and NotIn need values; Exists and DoesNotExist
                          take none
                        rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                          && size(self.values) > 0)
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      description: LabelValue is the value of a label.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                      type: string
                    description: MatchLabels are labels that a member must have.
                    maxProperties: 32
                    type: object
                    x-kubernetes-validations:
                    - message: keys must be label names
                      rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                type: object
                x-kubernetes-map-type: atomic
              eachNamespace:
                description: |-
                  EachNamespace makes the namespaces with some labels the triggers, in place of matchConstraints. {} picks all. With it,
                  synchronize and generateExisting are on and skipBackgroundRequests is off, unless they are set.
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
                          type: string
                        operator:
                          description: |-
                            operator represents a key's relationship to a set of values.
                            Valid operators are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: |-
                            values is an array of string values. If the operator is In or NotIn,
                            the values array must be non-empty. If the operator is Exists or DoesNotExist,
                            the values array must be empty. This array is replaced during a strategic
                            merge patch.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: |-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                      map is equivalent to an element of matchExpressions, whose key field is "key", the
                      operator is "In", and the values array contains only "value". The requirements are ANDed.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              evaluation:
                description: Evaluation says when the policy runs and whether its
                  downstreams are kept in sync.
                properties:
                  admission:
                    description: Admission, on by default, takes up objects that are
                      created, changed or deleted after the policy starts.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  generateExisting:
                    description: GenerateExisting also takes up objects that were
                      there before the policy started.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  orphanDownstreamOnPolicyDelete:
                    description: |-
                      OrphanDownstreamOnPolicyDelete leaves synchronized downstreams in place when the policy is deleted or stops
                      selecting a member.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  orphanDownstreamOnTriggerDelete:
                    description: OrphanDownstreamOnTriggerDelete leaves a trigger's
                      synchronized downstreams in place when the trigger is deleted.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                      kinds:
                        description: Kinds, such as ConfigMap, are those of the triggers
                          that it holds for. Without any it holds for all.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  skipBackgroundRequests:
                    description: |-
                      SkipBackgroundRequests, true by default, keeps objects that the hub generated from being triggers, but for
                      those made for a trigger on the hub. Even when it is false, a downstream never triggers its own policy.
                    type: boolean
                  synchronize:
                    description: |-
                      Synchronize keeps downstreams as the policy says: repaired, updated and pruned. Without it each trigger is
                      served once.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                type: object
              generate:
                description: Generate lists what to make for each trigger. Nothing
                  is written unless every entry evaluates.
                items:
                  description: Generation is one step of generating.
                  properties:
                    copy:
                      description: Copy clones objects from the hub.
                      properties:
                        apiVersion:
                          description: APIVersion may be left out for a built-in kind.
                          type: string
                        kind:
                          description: Kind is such as Secret.
                          minLength: 1
                          type: string
                        labels:
                          additionalProperties:
                            type: string
                          description: Labels picks every source that has them all.
                          minProperties: 1
                          type: object
                        name:
                          description: Name picks one source. The policy waits for
                            it while it is missing.
                          minLength: 1
                          type: string
                        namespace:
                          description: Namespace is where the sources are. The default
                            is the first of the hub's source namespaces.
                          type: string
                        toNamespace:
                          description: ToNamespace is where the clones go. The default
                            is the trigger's namespace.
                          type: string
                      required:
                      - kind
                      type: object
                      x-kubernetes-validations:
                      - message: set either name or labels
                        rule: has(self.name) != has(self.labels)
                    expression:
                      description: Expression is CEL that calls generator.apply or
                        generator.patch.
                      minLength: 1
                      type: string
                    object:
                      description: Object is one object as plain YAML, which is never
                        interpolated. It goes into the trigger's namespace unless
                        it names another.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    patch:
                      description: Patch makes the object, or the template's documents,
                        partial objects, whose fields are kept in objects that are
                        someone else's.
                      type: boolean
                    template:
                      description: Template gives the objects as YAML, with placeholders.
                      properties:
                        interpolate:
                          description: Interpolate is "cel" to evaluate (( … )) placeholders,
                            or "none" (the default) to take the text as it is.
                          enum:
                          - none
                          - cel
                          type: string
                        value:
                          description: Value holds the YAML documents.
                          minLength: 1
                          type: string
                      required:
                      - value
                      type: object
                  type: object
                  x-kubernetes-validations:
                  - message: set one of object, copy, template and expression
                    rule: 'has(self.object) == has(self.copy) ? !has(self.copy) &&
                      has(self.expression) != has(self.template) : !has(self.expression)
                      && !has(self.template)'
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
              ignoreFields:
                description: |-
                  IgnoreFields are JSON pointers, such as /spec/replicas, to fields that are set at creation and then left
                  to others.
                items:
                  pattern: ^(/([^/~]|~[01])+)+$
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              matchConditions:
                description: MatchConditions are CEL expressions that must all be
                  true for a trigger.
                items:
                  description: MatchCondition represents a condition which must by
                    fulfilled for a request to be sent to a webhook.
                  properties:
                    expression:
                      description: |-
                        expression represents the expression which will be evaluated by CEL. Must evaluate to bool.
                        CEL expressions have access to the contents of the AdmissionRequest and Authorizer, organized into CEL variables:

                        'object' - The object from the incoming request. The value is null for DELETE requests.
                        'oldObject' - The existing object. The value is null for CREATE requests.
                        'request' - Attributes of the admission request(/pkg/apis/admission/types.go#AdmissionRequest).
                        'authorizer' - A CEL Authorizer. May be used to perform authorization checks for the principal (user or service account) of the request.
                          See https://pkg.go.dev/k8s.io/apiserver/pkg/cel/library#Authz
                        'authorizer.requestResource' - A CEL ResourceCheck constructed from the 'authorizer' and configured with the
                          request resource.
                        Documentation on CEL: https://kubernetes.io/docs/reference/using-api/cel/

                        Required.
                      type: string
                    name:
                      description: |-
                        name is an identifier for this match condition, used for strategic merging of MatchConditions,
                        as well as providing an identifier for logging purposes. A good name should be descriptive of
                        the associated expression.
                        Name must be a qualified name consisting of alphanumeric characters, '-', '_' or '.', and
                        must start and end with an alphanumeric character (e.g. 'MyName',  or 'my.name',  or
                        '123-abc', regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]') with an
                        optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')

                        Required.
                      type: string
                  required:
                  - expression
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              matchConstraints:
                description: 'MatchConstraints picks the triggers: the objects in
                  a member for which the policy generates.'
                properties:
                  excludeResourceRules:
                    description: |-
                      excludeResourceRules describes what operations on what resources/subresources the ValidatingAdmissionPolicy should not care about.
                      The exclude rules take precedence over include rules (if a resource matches both, it is excluded)
                    items:
                      description: NamedRuleWithOperations is a tuple of Operations
                        and Resources with ResourceNames.
                      properties:
                        apiGroups:
                          description: |-
                            apiGroups is the API groups the resources belong to. '*' is all groups.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        apiVersions:
                          description: |-
                            apiVersions is the API versions the resources belong to. '*' is all versions.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        operations:
                          description: |-
                            operations is the operations the admission hook cares about - CREATE, UPDATE, DELETE, CONNECT or *
                            for all of those operations and any future admission operations that are added.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            description: OperationType specifies an operation for
                              a request.
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resourceNames:
                          description: resourceNames is an optional white list of
                            names that the rule applies to.  An empty set means that
                            everything is allowed.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resources:
                          description: |-
                            resources is a list of resources this rule applies to.

                            For example:
                            'pods' means pods.
                            'pods/log' means the log subresource of pods.
                            '*' means all resources, but not subresources.
                            'pods/*' means all subresources of pods.
                            '*/scale' means all scale subresources.
                            '*/*' means all resources and their subresources.

                            If wildcard is present, the validation rule will ensure resources do not
                            overlap with each other.

                            Depending on the enclosing object, subresources might not be allowed.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        scope:
                          description: |-
                            scope specifies the scope of this rule.
                            Valid values are "Cluster", "Namespaced", and "*"
                            "Cluster" means that only cluster-scoped resources will match this rule.
                            Namespace API objects are cluster-scoped.
                            "Namespaced" means that only namespaced resources will match this rule.
                            "*" means that there are no scope restrictions.
                            Subresources match the scope of their parent resource.
                            Default is "*".
                          type: string
                      type: object
                      x-kubernetes-map-type: atomic
                    type: array
                    x-kubernetes-list-type: atomic
                  matchPolicy:
                    description: |-
                      matchPolicy defines how the "MatchResources" list is used to match incoming requests.
                      Allowed values are "Exact" or "Equivalent".

                      - Exact: match a request only if it exactly matches a specified rule.
                      For example, if deployments can be modified via apps/v1, apps/v1beta1, and extensions/v1beta1,
                      but "rules" only included `apiGroups:["apps"], apiVersions:["v1"], resources: ["deployments"]`,
                      a request to apps/v1beta1 or extensions/v1beta1 would not be sent to the ValidatingAdmissionPolicy.

                      - Equivalent: match a request if modifies a resource listed in rules, even via another API group or version.
                      For example, if deployments can be modified via apps/v1, apps/v1beta1, and extensions/v1beta1,
                      and "rules" only included `apiGroups:["apps"], apiVersions:["v1"], resources: ["deployments"]`,
                      a request to apps/v1beta1 or extensions/v1beta1 would be converted to apps/v1 and sent to the ValidatingAdmissionPolicy.

                      Defaults to "Equivalent"
                    type: string
                  namespaceSelector:
                    description: |-
                      namespaceSelector decides whether to run the admission control policy on an object based
                      on whether the namespace for that object matches the selector. If the
                      object itself is a namespace, the matching is performed on
                      object.metadata.labels. If the object is another cluster scoped resource,
                      it never skips the policy.

                      For example, to run the webhook on any objects whose namespace is not
                      associated with "runlevel" of "0" or "1";  you will set the selector as
                      follows:
                      "namespaceSelector": {
                        "matchExpressions": [
                          {
                            "key": "runlevel",
                            "operator": "NotIn",
                            "values": [
                              "0",
                              "1"
                            ]
                          }
                        ]
                      }

                      If instead you want to only run the policy on any objects whose
                      namespace is associated with the "environment" of "prod" or "staging";
                      you will set the selector as follows:
                      "namespaceSelector": {
                        "matchExpressions": [
                          {
                            "key": "environment",
                            "operator": "In",
                            "values": [
                              "prod",
                              "staging"
                            ]
                          }
                        ]
                      }

                      See
                      https://kubernetes.io/docs/concepts/overview/working-with-objects/labels/
                      for more examples of label selectors.

                      Default to the empty LabelSelector, which matches everything.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  objectSelector:
                    description: |-
                      objectSelector decides whether to run the validation based on if the
                      object has matching labels. objectSelector is evaluated against both
                      the oldObject and newObject that would be sent to the cel validation, and
                      is considered to match if either object matches the selector. A null
                      object (oldObject in the case of create, or newObject in the case of
                      delete) or an object that cannot have labels (like a
                      DeploymentRollback or a PodProxyOptions object) is not considered to
                      match.
                      Use the object selector only if the webhook is opt-in, because end
                      users may skip the admission webhook by setting the labels.
                      Default to the empty LabelSelector, which matches everything.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  resourceRules:
                    description: |-
                      resourceRules describes what operations on what resources/subresources the ValidatingAdmissionPolicy matches.
                      The policy cares about an operation if it matches _any_ Rule.
                    items:
                      description: NamedRuleWithOperations is a tuple of Operations
                        and Resources with ResourceNames.
                      properties:
                        apiGroups:
                          description: |-
                            apiGroups is the API groups the resources belong to. '*' is all groups.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        apiVersions:
                          description: |-
                            apiVersions is the API versions the resources belong to. '*' is all versions.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        operations:
                          description: |-
                            operations is the operations the admission hook cares about - CREATE, UPDATE, DELETE, CONNECT or *
                            for all of those operations and any future admission operations that are added.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            description: OperationType specifies an operation for
                              a request.
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resourceNames:
                          description: resourceNames is an optional white list of
                            names that the rule applies to.  An empty set means that
                            everything is allowed.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resources:
                          description: |-
                            resources is a list of resources this rule applies to.

                            For example:
                            'pods' means pods.
                            'pods/log' means the log subresource of pods.
                            '*' means all resources, but not subresources.
                            'pods/*' means all subresources of pods.
                            '*/scale' means all scale subresources.
                            '*/*' means all resources and their subresources.

                            If wildcard is present, the validation rule will ensure resources do not
                            overlap with each other.

                            Depending on the enclosing object, subresources might not be allowed.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        scope:
                          description: |-
                            scope specifies the scope of this rule.
                            Valid values are "Cluster", "Namespaced", and "*"
                            "Cluster" means that only cluster-scoped resources will match this rule.
                            Namespace API objects are cluster-scoped.
                            "Namespaced" means that only namespaced resources will match this rule.
                            "*" means that there are no scope restrictions.
                            Subresources match the scope of their parent resource.
                            Default is "*".
                          type: string
                      type: object
                      x-kubernetes-map-type: atomic
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-validations:
                - message: resourceRules needs at least one entry
                  rule: has(self.resourceRules) && size(self.resourceRules) > 0
              mode:
                description: |-
                  Mode says what a synchronized policy does about an object that is not as wanted: Observe only counts it, Repair (the
                  default) writes it, and Protect also has the member refuse other people's edits and deletions.
                enum:
                - Observe
                - Repair
                - Protect
                type: string
              onKindMissing:
                description: |-
                  OnKindMissing says what becomes of a member that lacks a kind which the policy matches, reads or generates:
                  Fail (the default) reports it, and Skip counts it as skipped and Ready.
                enum:
                - Fail
                - Skip
                type: string
              oncePerCluster:
                description: OncePerCluster makes the member itself the one trigger,
                  in place of matchConstraints.
                type: boolean
              prune:
                description: Prune limits what the policy may delete.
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
              recreateOnImmutable:
                description: |-
                  RecreateOnImmutable replaces a downstream when an immutable field is all that refuses its update. The
                  deletion obeys prune.stateful and prune.limit.
                type: boolean
              replaces:
                description: |-
                  Replaces names policies of the same kind and namespace. This one takes their downstreams over in place where it
                  wants them, with their random values, and needs no generateExisting for that.
                items:
                  maxLength: 253
                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                  type: string
                maxItems: 16
                type: array
                x-kubernetes-list-type: set
              rollout:
                description: Rollout stages each new revision over the members. Without
                  it all get the revision at once.
                properties:
                  haltOn:
                    description: |-
                      HaltOn says when a member has failed: on AnyProblem (the default), or only on NewProblems that it did not report
                      before. With NewProblems one that was already unreachable is passed over, and catches up.
                    enum:
                    - AnyProblem
                    - NewProblems
                    type: string
                  stage:
                    description: |-
                      Stage with Sources has a change of a source on the hub follow the waves, as a new revision and an edit of
                      clusterSelector always do. Selector is accepted, and changes nothing.
                    items:
                      description: Stage is a kind of change that can follow the waves.
                      enum:
                      - Selector
                      - Sources
                      type: string
                    maxItems: 2
                    type: array
                    x-kubernetes-list-type: set
                  tolerateFailures:
                    anyOf:
                    - type: integer
                    - type: string
                    description: |-
                      TolerateFailures is how many members may fail before the rollout halts: a count, or a percentage of the
                      selected members, rounded down. The default is 0.
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: must be a count or a percentage such as 10%
                      rule: 'type(self) == int ? self >= 0 : self.matches(''^(100|[1-9]?[0-9])%$'')'
                  waves:
                    description: Waves go in order. A member is in the first that
                      selects it, and members in none go last.
                    items:
                      description: Wave is one stage of a rollout.
                      properties:
                        clusterSelector:
                          description: ClusterSelector picks the wave's members. Without
                            it the wave takes all that are in no earlier wave.
                          properties:
                            matchExpressions:
                              description: MatchExpressions are requirements that
                                a member's labels must all meet.
                              items:
                                description: SelectorRequirement relates one label
                                  to a set of values.
                                properties:
                                  key:
                                    description: Key is the label's name.
                                    maxLength: 317
                                    pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    type: string
                                  operator:
                                    description: Operator is In, NotIn, Exists or
                                      DoesNotExist.
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                    type: string
                                  values:
                                    description: Values go with In and NotIn.
                                    items:
                                      description: LabelValue is the value of a label.
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                                x-kubernetes-validations:
                                - message: In and NotIn need values; Exists and DoesNotExist
                                    take none
                                  rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                                    && size(self.values) > 0)
                              maxItems: 32
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                description: LabelValue is the value of a label.
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                type: string
                              description: MatchLabels are labels that a member must
                                have.
                              maxProperties: 32
                              type: object
                              x-kubernetes-validations:
                              - message: keys must be label names
                                rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                          type: object
                          x-kubernetes-map-type: atomic
                        manual:
                          description: Manual makes the wave wait for `hub rollout
                            promote`.
                          type: boolean
                        name:
                          description: Name is shown in status.
                          maxLength: 63
                          pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                          type: string
                        soak:
                          description: Soak is how long the wave's members must have
                            been Ready before the next wave begins, such as 10m.
                          maxLength: 32
                          pattern: ^(0|([0-9]{1,5}(\.[0-9]+)?(ms|s|m|h))+)$
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 16
                    minItems: 1
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                required:
                - waves
                type: object
              suspend:
                description: Suspend stops every write, repairs included, until it
                  is unset.
                type: boolean
              triggerSource:
                description: |-
                  TriggerSource says where matchConstraints look: in each Member (the default), or on the Hub. Each selected member
                  evaluates every trigger of the hub.
                enum:
                - Member
                - Hub
                type: string
              useServerSideApply:
                description: |-
                  UseServerSideApply makes the policy own only the fields that it declares. By default it owns a
                  downstream's whole body, and fields that others add are removed.
                type: boolean
              variables:
                description: |-
                  Variables are named CEL expressions, read as variables.NAME. Each is evaluated on first use and sees the
                  ones before it.
                items:
                  description: Variable is a named CEL expression.
                  properties:
                    expression:
                      description: Expression gives the value.
                      minLength: 1
                      type: string
                    name:
                      description: Name is a CEL identifier.
                      minLength: 1
                      type: string
                  required:
                  - expression
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              webhookConfiguration:
                description: WebhookConfiguration is accepted so that Kyverno's manifests
                  apply. It has no effect.
                properties:
                  timeoutSeconds:
                    description: TimeoutSeconds has no effect.
                    format: int32
                    type: integer
                type: object
            required:
            - generate
            type: object
            x-kubernetes-validations:
            - message: set one of eachNamespace, matchConstraints and oncePerCluster
              rule: has(self.eachNamespace) || (has(self.oncePerCluster) && self.oncePerCluster)
                != has(self.matchConstraints)
            - fieldPath: .eachNamespace
              message: it stands for matchConstraints, so it cannot be set beside
                that or oncePerCluster
              rule: '!has(self.eachNamespace) || !has(self.matchConstraints) && !self.?oncePerCluster.orValue(false)'
            - fieldPath: .mode
              message: 'the modes Observe and Protect need evaluation.synchronize.enabled:
                true'
              rule: '!has(self.mode) || self.mode == ''Repair'' || self.?evaluation.?synchronize.?enabled.orValue(has(self.eachNamespace))'
          status:
            default:
              observedGeneration: -1
            description: Status sums up the policy over all members.
            properties:
              clusterSelector:
                description: ClusterSelector is the selector in force, as text.
                type: string
              conditionStatus:
                description: |-
                  ConditionStatus repeats Ready where Kyverno has it, for the tools that look there. It is set only in Kyverno's group, and
                  is absent while the policy is Progressing.
                properties:
                  message:
                    description: Message is that of the condition.
                    type: string
                  ready:
                    description: Ready is that of the condition.
                    type: boolean
                type: object
              conditions:
                description: |-
                  Conditions are Accepted (the spec compiles) and Ready (every selected member enforces this generation
                  without error). While Ready is false, Reconciling or Stalled says whether waiting can help. A policy that observes also
                  has Compliant (nothing is missing or different).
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
              failedMembers:
                description: FailedMembers counts those that are unreachable or report
                  a problem.
                format: int32
                type: integer
              failedTriggers:
                description: FailedTriggers counts those with any other problem.
                format: int32
                type: integer
              formerClusterSelector:
                description: FormerClusterSelector still holds in the waves that a
                  staged edit of the selector has not reached.
                type: string
              heldDeletions:
                description: HeldDeletions counts the deletions that wait for approval.
                format: int32
                type: integer
              history:
                description: History has the last ten edits of the revision or the
                  selector, the latest last.
                items:
                  description: HistoryEntry is one state of a policy that `hub rollout
                    undo` can go back to.
                  properties:
                    cause:
                      description: Cause is the policy's kubernetes.io/change-cause
                        annotation at the time.
                      type: string
                    clusterSelector:
                      description: ClusterSelector is the spec's at the time.
                      properties:
                        matchExpressions:
                          description: MatchExpressions are requirements that a member's
                            labels must all meet.
                          items:
                            description: SelectorRequirement relates one label to
                              a set of values.
                            properties:
                              key:
                                description: Key is the label's name.
                                maxLength: 317
                                pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                type: string
                              operator:
                                description: Operator is In, NotIn, Exists or DoesNotExist.
                                enum:
                                - In
                                - NotIn
                                - Exists
                                - DoesNotExist
                                type: string
                              values:
                                description: Values go with In and NotIn.
                                items:
                                  description: LabelValue is the value of a label.
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - key
                            - operator
                            type: object
                            x-kubernetes-validations:
                            - message: In and NotIn need values; Exists and DoesNotExist
                                take none
                              rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                                && size(self.values) > 0)
                          maxItems: 32
                          type: array
                          x-kubernetes-list-type: atomic
                        matchLabels:
                          additionalProperties:
                            description: LabelValue is the value of a label.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          description: MatchLabels are labels that a member must have.
                          maxProperties: 32
                          type: object
                          x-kubernetes-validations:
                          - message: keys must be label names
                            rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                      type: object
                      x-kubernetes-map-type: atomic
                    number:
                      description: Number grows by one with each entry.
                      format: int64
                      type: integer
                    revision:
                      description: Revision names the ControllerRevision.
                      type: string
                    sources:
                      description: Sources named the staged values of hub sources
                        at the time.
                      type: string
                    time:
                      description: Time is when the hub took it up.
                      format: date-time
                      type: string
                  required:
                  - number
                  - revision
                  - time
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              members:
                description: Members counts the members that the policy selects or
                  is still leaving.
                format: int32
                type: integer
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
              patches:
                description: Patches counts those that are in place in other people's
                  objects.
                format: int32
                type: integer
              problems:
                description: Problems are the first few, over all members.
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
              pruned:
                description: Pruned counts recent deletions towards prune.fleetLimit.
                properties:
                  count:
                    description: Count is the number of deletions that it was granted
                      in the last 10 minutes, over all members.
                    format: int32
                    type: integer
                  departed:
                    description: Departed has the part of them that was spent by assignments
                      which are gone, or about to go.
                    items:
                      description: DepartedSpending is what one assignment had spent
                        when it ended.
                      properties:
                        assignment:
                          description: Assignment is the UID of the PolicyAssignment.
                          type: string
                        count:
                          description: Count is their number.
                          format: int32
                          type: integer
                        member:
                          description: Member names the MemberCluster.
                          type: string
                        time:
                          description: Time is one by which they had all been made.
                          format: date-time
                          type: string
                      required:
                      - assignment
                      - count
                      - member
                      - time
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - count
                type: object
              readyMembers:
                description: ReadyMembers counts those that enforce the current revision
                  without error.
                format: int32
                type: integer
              revision:
                description: Revision names the ControllerRevision of the last spec
                  that compiled.
                type: string
              rollout:
                description: Rollout is present while a staged rollout is under way.
                properties:
                  behindMembers:
                    description: BehindMembers counts the members that were given
                      the change, and cannot be heard from.
                    format: int32
                    type: integer
                  change:
                    description: Change identifies what is rolled out. A promotion
                      holds only for it.
                    type: string
                  failedMembers:
                    description: FailedMembers counts the failures in the waves that
                      have begun.
                    format: int32
                    type: integer
                  gate:
                    description: 'Gate is what `hub rollout promote` would open now,
                      if anything: wave/NAME, past/NAME, selector or retry.'
                    type: string
                  halted:
                    description: |-
                      Halted is true while there are more failures than tolerateFailures, a whole wave is not Ready, a staged selector
                      matches nothing, or the rollout was undone.
                    type: boolean
                  updatedMembers:
                    description: UpdatedMembers counts the members that have taken
                      the change up.
                    format: int32
                    type: integer
                  waitingFor:
                    description: WaitingFor says what must happen next.
                    type: string
                  wave:
                    description: Wave is the latest wave to have begun. It is empty
                      before the first.
                    type: string
                required:
                - failedMembers
                - updatedMembers
                - waitingFor
                - wave
                type: object
              rotations:
                description: Rotations has the last ten changes of staged sources,
                  the latest last.
                items:
                  description: Rotation is one change of a policy's staged sources.
                  properties:
                    changed:
                      description: Changed names the first few sources that have changed,
                        come or gone. It is empty if the earlier values were lost.
                      type: string
                    sources:
                      description: Sources names the values that it has put in force.
                      type: string
                    time:
                      description: Time is when the hub took it up.
                      format: date-time
                      type: string
                  required:
                  - sources
                  - time
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              skippedMembers:
                description: 'SkippedMembers counts the Ready ones that lack a kind,
                  under onKindMissing: Skip.'
                format: int32
                type: integer
              skippedTriggers:
                description: SkippedTriggers counts the objects that match, and are
                  passed over because the hub generated them.
                format: int32
                type: integer
              sources:
                description: Sources names the latest staged values of hub sources.
                type: string
              stableRevision:
                description: StableRevision is the last revision whose rollout finished.
                type: string
              stableSources:
                description: StableSources names the last that reached every member.
                type: string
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    fleetgen.io/crd: "true"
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    fleetgen.io/crd: "true"
  name: namespacedgeneratingpolicies.fleetgen.io
spec:
  group: fleetgen.io
  names:
    categories:
    - fleetgen
    kind: NamespacedGeneratingPolicy
    listKind: NamespacedGeneratingPolicyList
    plural: namespacedgeneratingpolicies
    shortNames:
    - ngpol
    singular: namespacedgeneratingpolicy
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.members
      name: Members
      type: integer
    - jsonPath: .status.readyMembers
      name: Members-Ready
      type: integer
    - jsonPath: .status.downstreams
      name: Downstreams
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          NamespacedGeneratingPolicy is a GeneratingPolicy confined to the members' namespace of the same name as its own.
          It acts there as the ServiceAccount "fleetgen", and cannot read the hub.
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
            description: Spec says what to generate, for which objects, in which members.
            properties:
              adopt:
                description: |-
                  Adopt says which existing objects the policy may take over when it wants their name: Never (the default),
                  Identical (those that are as it wants them), Kyverno (those that Kyverno generated) or Always (any that no other policy
                  or hub owns).
                enum:
                - Never
                - Identical
                - Kyverno
                - Always
                type: string
              auditAnnotations:
                description: AuditAnnotations are shown on the Event that reports
                  what was generated.
                items:
                  description: AuditAnnotation describes how to produce an audit annotation
                    for an API request.
                  properties:
                    key:
                      description: |-
                        key specifies the audit annotation key. The audit annotation keys of
                        a ValidatingAdmissionPolicy must be unique. The key must be a qualified
                        name ([A-Za-z0-9][-A-Za-z0-9_.]*) no more than 63 bytes in length.

                        The key is combined with the resource name of the
                        ValidatingAdmissionPolicy to construct an audit annotation key:
                        "{ValidatingAdmissionPolicy name}/{key}".

                        If an admission webhook uses the same resource name as this ValidatingAdmissionPolicy
                        and the same audit annotation key, the annotation key will be identical.
                        In this case, the first annotation written with the key will be included
                        in the audit event and all subsequent annotations with the same key
                        will be discarded.

                        Required.
                      type: string
                    valueExpression:
                      description: |-
                        valueExpression represents the expression which is evaluated by CEL to
                        produce an audit annotation value. The expression must evaluate to either
                        a string or null value. If the expression evaluates to a string, the
                        audit annotation is included with the string value. If the expression
                        evaluates to null or empty string the audit annotation will be omitted.
                        The valueExpression may be no longer than 5kb in length.
                        If the result of the valueExpression is more than 10kb in length, it
                        will be truncated to 10kb.

                        If multiple ValidatingAdmissionPolicyBinding resources match an
                        API request, then the valueExpression will be evaluated for
                        each binding. All unique values produced by the valueExpressions
                        will be joined together in a comma-separated list.

                        Required.
                      type: string
                  required:
                  - key
                  - valueExpression
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              clusterSelector:
                description: ClusterSelector picks members by their labels. Without
                  it the policy runs in all of them.
                properties:
                  matchExpressions:
                    description: MatchExpressions are requirements that a member's
                      labels must all meet.
                    items:
                      description: SelectorRequirement relates one label to a set
                        of values.
                      properties:
                        key:
                          description: Key is the label's name.
                          maxLength: 317
                          pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          type: string
                        operator:
                          description: Operator is In, NotIn, Exists or DoesNotExist.
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          type: string
                        values:
                          description: Values go with In and NotIn.
                          items:
                            description: LabelValue is the value of a label.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                      x-kubernetes-validations:
                      - message: In and NotIn need values; Exists and DoesNotExist
                          take none
                        rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                          && size(self.values) > 0)
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      description: LabelValue is the value of a label.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                      type: string
                    description: MatchLabels are labels that a member must have.
                    maxProperties: 32
                    type: object
                    x-kubernetes-validations:
                    - message: keys must be label names
                      rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                type: object
                x-kubernetes-map-type: atomic
              eachNamespace:
                description: |-
                  EachNamespace makes the namespaces with some labels the triggers, in place of matchConstraints. {} picks all. With it,
                  synchronize and generateExisting are on and skipBackgroundRequests is off, unless they are set.
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
                          type: string
                        operator:
                          description: |-
                            operator represents a key's relationship to a set of values.
                            Valid operators are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: |-
                            values is an array of string values. If the operator is In or NotIn,
                            the values array must be non-empty. If the operator is Exists or DoesNotExist,
                            the values array must be empty. This array is replaced during a strategic
                            merge patch.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: |-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                      map is equivalent to an element of matchExpressions, whose key field is "key", the
                      operator is "In", and the values array contains only "value". The requirements are ANDed.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              evaluation:
                description: Evaluation says when the policy runs and whether its
                  downstreams are kept in sync.
                properties:
                  admission:
                    description: Admission, on by default, takes up objects that are
                      created, changed or deleted after the policy starts.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  generateExisting:
                    description: GenerateExisting also takes up objects that were
                      there before the policy started.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  orphanDownstreamOnPolicyDelete:
                    description: |-
                      OrphanDownstreamOnPolicyDelete leaves synchronized downstreams in place when the policy is deleted or stops
                      selecting a member.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  orphanDownstreamOnTriggerDelete:
                    description: OrphanDownstreamOnTriggerDelete leaves a trigger's
                      synchronized downstreams in place when the trigger is deleted.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                      kinds:
                        description: Kinds, such as ConfigMap, are those of the triggers
                          that it holds for. Without any it holds for all.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  skipBackgroundRequests:
                    description: |-
                      SkipBackgroundRequests, true by default, keeps objects that the hub generated from being triggers, but for
                      those made for a trigger on the hub. Even when it is false, a downstream never triggers its own policy.
                    type: boolean
                  synchronize:
                    description: |-
                      Synchronize keeps downstreams as the policy says: repaired, updated and pruned. Without it each trigger is
                      served once.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                type: object
              generate:
                description: Generate lists what to make for each trigger. Nothing
                  is written unless every entry evaluates.
                items:
                  description: Generation is one step of generating.
                  properties:
                    copy:
                      description: Copy clones objects from the hub.
                      properties:
                        apiVersion:
                          description: APIVersion may be left out for a built-in kind.
                          type: string
                        kind:
                          description: Kind is such as Secret.
                          minLength: 1
                          type: string
                        labels:
                          additionalProperties:
                            type: string
                          description: Labels picks every source that has them all.
                          minProperties: 1
                          type: object
                        name:
                          description: Name picks one source. The policy waits for
                            it while it is missing.
                          minLength: 1
                          type: string
                        namespace:
                          description: Namespace is where the sources are. The default
                            is the first of the hub's source namespaces.
                          type: string
                        toNamespace:
                          description: ToNamespace is where the clones go. The default
                            is the trigger's namespace.
                          type: string
                      required:
                      - kind
                      type: object
                      x-kubernetes-validations:
                      - message: set either name or labels
                        rule: has(self.name) != has(self.labels)
                    expression:
                      description: Expression is CEL that calls generator.apply or
                        generator.patch.
                      minLength: 1
                      type: string
                    object:
                      description: Object is one object as plain YAML, which is never
                        interpolated. It goes into the trigger's namespace unless
                        it names another.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    patch:
                      description: Patch makes the object, or the template's documents,
                        partial objects, whose fields are kept in objects that are
                        someone else's.
                      type: boolean
                    template:
                      description: Template gives the objects as YAML, with placeholders.
                      properties:
                        interpolate:
                          description: Interpolate is "cel" to evaluate (( … )) placeholders,
                            or "none" (the default) to take the text as it is.
                          enum:
                          - none
                          - cel
                          type: string
                        value:
                          description: Value holds the YAML documents.
                          minLength: 1
                          type: string
                      required:
                      - value
                      type: object
                  type: object
                  x-kubernetes-validations:
                  - message: set one of object, copy, template and expression
                    rule: 'has(self.object) == has(self.copy) ? !has(self.copy) &&
                      has(self.expression) != has(self.template) : !has(self.expression)
                      && !has(self.template)'
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
              ignoreFields:
                description: |-
                  IgnoreFields are JSON pointers, such as /spec/replicas, to fields that are set at creation and then left
                  to others.
                items:
                  pattern: ^(/([^/~]|~[01])+)+$
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              matchConditions:
                description: MatchConditions are CEL expressions that must all be
                  true for a trigger.
                items:
                  description: MatchCondition represents a condition which must by
                    fulfilled for a request to be sent to a webhook.
                  properties:
                    expression:
                      description: |-
                        expression represents the expression which will be evaluated by CEL. Must evaluate to bool.
                        CEL expressions have access to the contents of the AdmissionRequest and Authorizer, organized into CEL variables:

                        'object' - The object from the incoming request. The value is null for DELETE requests.
                        'oldObject' - The existing object. The value is null for CREATE requests.
                        'request' - Attributes of the admission request(/pkg/apis/admission/types.go#AdmissionRequest).
                        'authorizer' - A CEL Authorizer. May be used to perform authorization checks for the principal (user or service account) of the request.
                          See https://pkg.go.dev/k8s.io/apiserver/pkg/cel/library#Authz
                        'authorizer.requestResource' - A CEL ResourceCheck constructed from the 'authorizer' and configured with the
                          request resource.
                        Documentation on CEL: https://kubernetes.io/docs/reference/using-api/cel/

                        Required.
                      type: string
                    name:
                      description: |-
                        name is an identifier for this match condition, used for strategic merging of MatchConditions,
                        as well as providing an identifier for logging purposes. A good name should be descriptive of
                        the associated expression.
                        Name must be a qualified name consisting of alphanumeric characters, '-', '_' or '.', and
                        must start and end with an alphanumeric character (e.g. 'MyName',  or 'my.name',  or
                        '123-abc', regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]') with an
                        optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')

                        Required.
                      type: string
                  required:
                  - expression
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              matchConstraints:
                description: 'MatchConstraints picks the triggers: the objects in
                  a member for which the policy generates.'
                properties:
                  excludeResourceRules:
                    description: |-
                      excludeResourceRules describes what operations on what resources/subresources the ValidatingAdmissionPolicy should not care about.
                      The exclude rules take precedence over include rules (if a resource matches both, it is excluded)
                    items:
                      description: NamedRuleWithOperations is a tuple of Operations
                        and Resources with ResourceNames.
                      properties:
                        apiGroups:
                          description: |-
                            apiGroups is the API groups the resources belong to. '*' is all groups.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        apiVersions:
                          description: |-
                            apiVersions is the API versions the resources belong to. '*' is all versions.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        operations:
                          description: |-
                            operations is the operations the admission hook cares about - CREATE, UPDATE, DELETE, CONNECT or *
                            for all of those operations and any future admission operations that are added.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            description: OperationType specifies an operation for
                              a request.
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resourceNames:
                          description: resourceNames is an optional white list of
                            names that the rule applies to.  An empty set means that
                            everything is allowed.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resources:
                          description: |-
                            resources is a list of resources this rule applies to.

                            For example:
                            'pods' means pods.
                            'pods/log' means the log subresource of pods.
                            '*' means all resources, but not subresources.
                            'pods/*' means all subresources of pods.
                            '*/scale' means all scale subresources.
                            '*/*' means all resources and their subresources.

                            If wildcard is present, the validation rule will ensure resources do not
                            overlap with each other.

                            Depending on the enclosing object, subresources might not be allowed.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        scope:
                          description: |-
                            scope specifies the scope of this rule.
                            Valid values are "Cluster", "Namespaced", and "*"
                            "Cluster" means that only cluster-scoped resources will match this rule.
                            Namespace API objects are cluster-scoped.
                            "Namespaced" means that only namespaced resources will match this rule.
                            "*" means that there are no scope restrictions.
                            Subresources match the scope of their parent resource.
                            Default is "*".
                          type: string
                      type: object
                      x-kubernetes-map-type: atomic
                    type: array
                    x-kubernetes-list-type: atomic
                  matchPolicy:
                    description: |-
                      matchPolicy defines how the "MatchResources" list is used to match incoming requests.
                      Allowed values are "Exact" or "Equivalent".

                      - Exact: match a request only if it exactly matches a specified rule.
                      For example, if deployments can be modified via apps/v1, apps/v1beta1, and extensions/v1beta1,
                      but "rules" only included `apiGroups:["apps"], apiVersions:["v1"], resources: ["deployments"]`,
                      a request to apps/v1beta1 or extensions/v1beta1 would not be sent to the ValidatingAdmissionPolicy.

                      - Equivalent: match a request if modifies a resource listed in rules, even via another API group or version.
                      For example, if deployments can be modified via apps/v1, apps/v1beta1, and extensions/v1beta1,
                      and "rules" only included `apiGroups:["apps"], apiVersions:["v1"], resources: ["deployments"]`,
                      a request to apps/v1beta1 or extensions/v1beta1 would be converted to apps/v1 and sent to the ValidatingAdmissionPolicy.

                      Defaults to "Equivalent"
                    type: string
                  namespaceSelector:
                    description: |-
                      namespaceSelector decides whether to run the admission control policy on an object based
                      on whether the namespace for that object matches the selector. If the
                      object itself is a namespace, the matching is performed on
                      object.metadata.labels. If the object is another cluster scoped resource,
                      it never skips the policy.

                      For example, to run the webhook on any objects whose namespace is not
                      associated with "runlevel" of "0" or "1";  you will set the selector as
                      follows:
                      "namespaceSelector": {
                        "matchExpressions": [
                          {
                            "key": "runlevel",
                            "operator": "NotIn",
                            "values": [
                              "0",
                              "1"
                            ]
                          }
                        ]
                      }

                      If instead you want to only run the policy on any objects whose
                      namespace is associated with the "environment" of "prod" or "staging";
                      you will set the selector as follows:
                      "namespaceSelector": {
                        "matchExpressions": [
                          {
                            "key": "environment",
                            "operator": "In",
                            "values": [
                              "prod",
                              "staging"
                            ]
                          }
                        ]
                      }

                      See
                      https://kubernetes.io/docs/concepts/overview/working-with-objects/labels/
                      for more examples of label selectors.

                      Default to the empty LabelSelector, which matches everything.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  objectSelector:
                    description: |-
                      objectSelector decides whether to run the validation based on if the
                      object has matching labels. objectSelector is evaluated against both
                      the oldObject and newObject that would be sent to the cel validation, and
                      is considered to match if either object matches the selector. A null
                      object (oldObject in the case of create, or newObject in the case of
                      delete) or an object that cannot have labels (like a
                      DeploymentRollback or a PodProxyOptions object) is not considered to
                      match.
                      Use the object selector only if the webhook is opt-in, because end
                      users may skip the admission webhook by setting the labels.
                      Default to the empty LabelSelector, which matches everything.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  resourceRules:
                    description: |-
                      resourceRules describes what operations on what resources/subresources the ValidatingAdmissionPolicy matches.
                      The policy cares about an operation if it matches _any_ Rule.
                    items:
                      description: NamedRuleWithOperations is a tuple of Operations
                        and Resources with ResourceNames.
                      properties:
                        apiGroups:
                          description: |-
                            apiGroups is the API groups the resources belong to. '*' is all groups.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        apiVersions:
                          description: |-
                            apiVersions is the API versions the resources belong to. '*' is all versions.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        operations:
                          description: |-
                            operations is the operations the admission hook cares about - CREATE, UPDATE, DELETE, CONNECT or *
                            for all of those operations and any future admission operations that are added.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            description: OperationType specifies an operation for
                              a request.
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resourceNames:
                          description: resourceNames is an optional white list of
                            names that the rule applies to.  An empty set means that
                            everything is allowed.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resources:
                          description: |-
                            resources is a list of resources this rule applies to.

                            For example:
                            'pods' means pods.
                            'pods/log' means the log subresource of pods.
                            '*' means all resources, but not subresources.
                            'pods/*' means all subresources of pods.
                            '*/scale' means all scale subresources.
                            '*/*' means all resources and their subresources.

                            If wildcard is present, the validation rule will ensure resources do not
                            overlap with each other.

                            Depending on the enclosing object, subresources might not be allowed.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        scope:
                          description: |-
                            scope specifies the scope of this rule.
                            Valid values are "Cluster", "Namespaced", and "*"
                            "Cluster" means that only cluster-scoped resources will match this rule.
                            Namespace API objects are cluster-scoped.
                            "Namespaced" means that only namespaced resources will match this rule.
                            "*" means that there are no scope restrictions.
                            Subresources match the scope of their parent resource.
                            Default is "*".
                          type: string
                      type: object
                      x-kubernetes-map-type: atomic
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-validations:
                - message: resourceRules needs at least one entry
                  rule: has(self.resourceRules) && size(self.resourceRules) > 0
              mode:
                description: |-
                  Mode says what a synchronized policy does about an object that is not as wanted: Observe only counts it, Repair (the
                  default) writes it, and Protect also has the member refuse other people's edits and deletions.
                enum:
                - Observe
                - Repair
                - Protect
                type: string
              onKindMissing:
                description: |-
                  OnKindMissing says what becomes of a member that lacks a kind which the policy matches, reads or generates:
                  Fail (the default) reports it, and Skip counts it as skipped and Ready.
                enum:
                - Fail
                - Skip
                type: string
              oncePerCluster:
                description: OncePerCluster makes the member itself the one trigger,
                  in place of matchConstraints.
                type: boolean
              prune:
                description: Prune limits what the policy may delete.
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
              recreateOnImmutable:
                description: |-
                  RecreateOnImmutable replaces a downstream when an immutable field is all that refuses its update. The
                  deletion obeys prune.stateful and prune.limit.
                type: boolean
              replaces:
                description: |-
                  Replaces names policies of the same kind and namespace. This one takes their downstreams over in place where it
                  wants them, with their random values, and needs no generateExisting for that.
                items:
                  maxLength: 253
                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                  type: string
                maxItems: 16
                type: array
                x-kubernetes-list-type: set
              rollout:
                description: Rollout stages each new revision over the members. Without
                  it all get the revision at once.
                properties:
                  haltOn:
                    description: |-
                      HaltOn says when a member has failed: on AnyProblem (the default), or only on NewProblems that it did not report
                      before. With NewProblems one that was already unreachable is passed over, and catches up.
                    enum:
                    - AnyProblem
                    - NewProblems
                    type: string
                  stage:
                    description: |-
                      Stage with Sources has a change of a source on the hub follow the waves, as a new revision and an edit of
                      clusterSelector always do. Selector is accepted, and changes nothing.
                    items:
                      description: Stage is a kind of change that can follow the waves.
                      enum:
                      - Selector
                      - Sources
                      type: string
                    maxItems: 2
                    type: array
                    x-kubernetes-list-type: set
                  tolerateFailures:
                    anyOf:
                    - type: integer
                    - type: string
                    description: |-
                      TolerateFailures is how many members may fail before the rollout halts: a count, or a percentage of the
                      selected members, rounded down. The default is 0.
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: must be a count or a percentage such as 10%
                      rule: 'type(self) == int ? self >= 0 : self.matches(''^(100|[1-9]?[0-9])%$'')'
                  waves:
                    description: Waves go in order. A member is in the first that
                      selects it, and members in none go last.
                    items:
                      description: Wave is one stage of a rollout.
                      properties:
                        clusterSelector:
                          description: ClusterSelector picks the wave's members. Without
                            it the wave takes all that are in no earlier wave.
                          properties:
                            matchExpressions:
                              description: MatchExpressions are requirements that
                                a member's labels must all meet.
                              items:
                                description: SelectorRequirement relates one label
                                  to a set of values.
                                properties:
                                  key:
                                    description: Key is the label's name.
                                    maxLength: 317
                                    pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    type: string
                                  operator:
                                    description: Operator is In, NotIn, Exists or
                                      DoesNotExist.
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                    type: string
                                  values:
                                    description: Values go with In and NotIn.
                                    items:
                                      description: LabelValue is the value of a label.
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                                x-kubernetes-validations:
                                - message: In and NotIn need values; Exists and DoesNotExist
                                    take none
                                  rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                                    && size(self.values) > 0)
                              maxItems: 32
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                description: LabelValue is the value of a label.
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                type: string
                              description: MatchLabels are labels that a member must
                                have.
                              maxProperties: 32
                              type: object
                              x-kubernetes-validations:
                              - message: keys must be label names
                                rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                          type: object
                          x-kubernetes-map-type: atomic
                        manual:
                          description: Manual makes the wave wait for `hub rollout
                            promote`.
                          type: boolean
                        name:
                          description: Name is shown in status.
                          maxLength: 63
                          pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                          type: string
                        soak:
                          description: Soak is how long the wave's members must have
                            been Ready before the next wave begins, such as 10m.
                          maxLength: 32
                          pattern: ^(0|([0-9]{1,5}(\.[0-9]+)?(ms|s|m|h))+)$
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 16
                    minItems: 1
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                required:
                - waves
                type: object
              suspend:
                description: Suspend stops every write, repairs included, until it
                  is unset.
                type: boolean
              triggerSource:
                description: |-
                  TriggerSource says where matchConstraints look: in each Member (the default), or on the Hub. Each selected member
                  evaluates every trigger of the hub.
                enum:
                - Member
                - Hub
                type: string
              useServerSideApply:
                description: |-
                  UseServerSideApply makes the policy own only the fields that it declares. By default it owns a
                  downstream's whole body, and fields that others add are removed.
                type: boolean
              variables:
                description: |-
                  Variables are named CEL expressions, read as variables.NAME. Each is evaluated on first use and sees the
                  ones before it.
                items:
                  description: Variable is a named CEL expression.
                  properties:
                    expression:
                      description: Expression gives the value.
                      minLength: 1
                      type: string
                    name:
                      description: Name is a CEL identifier.
                      minLength: 1
                      type: string
                  required:
                  - expression
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              webhookConfiguration:
                description: WebhookConfiguration is accepted so that Kyverno's manifests
                  apply. It has no effect.
                properties:
                  timeoutSeconds:
                    description: TimeoutSeconds has no effect.
                    format: int32
                    type: integer
                type: object
            required:
            - generate
            type: object
            x-kubernetes-validations:
            - message: set one of eachNamespace, matchConstraints and oncePerCluster
              rule: has(self.eachNamespace) || (has(self.oncePerCluster) && self.oncePerCluster)
                != has(self.matchConstraints)
            - fieldPath: .eachNamespace
              message: it stands for matchConstraints, so it cannot be set beside
                that or oncePerCluster
              rule: '!has(self.eachNamespace) || !has(self.matchConstraints) && !self.?oncePerCluster.orValue(false)'
            - fieldPath: .mode
              message: 'the modes Observe and Protect need evaluation.synchronize.enabled:
                true'
              rule: '!has(self.mode) || self.mode == ''Repair'' || self.?evaluation.?synchronize.?enabled.orValue(has(self.eachNamespace))'
          status:
            default:
              observedGeneration: -1
            description: Status sums up the policy over all members.
            properties:
              clusterSelector:
                description: ClusterSelector is the selector in force, as text.
                type: string
              conditionStatus:
                description: |-
                  ConditionStatus repeats Ready where Kyverno has it, for the tools that look there. It is set only in Kyverno's group, and
                  is absent while the policy is Progressing.
                properties:
                  message:
                    description: Message is that of the condition.
                    type: string
                  ready:
                    description: Ready is that of the condition.
                    type: boolean
                type: object
              conditions:
                description: |-
                  Conditions are Accepted (the spec compiles) and Ready (every selected member enforces this generation
                  without error). While Ready is false, Reconciling or Stalled says whether waiting can help. A policy that observes also
                  has Compliant (nothing is missing or different).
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
              failedMembers:
                description: FailedMembers counts those that are unreachable or report
                  a problem.
                format: int32
                type: integer
              failedTriggers:
                description: FailedTriggers counts those with any other problem.
                format: int32
                type: integer
              formerClusterSelector:
                description: FormerClusterSelector still holds in the waves that a
                  staged edit of the selector has not reached.
                type: string
              heldDeletions:
                description: HeldDeletions counts the deletions that wait for approval.
                format: int32
                type: integer
              history:
                description: History has the last ten edits of the revision or the
                  selector, the latest last.
                items:
                  description: HistoryEntry is one state of a policy that `hub rollout
                    undo` can go back to.
                  properties:
                    cause:
                      description: Cause is the policy's kubernetes.io/change-cause
                        annotation at the time.
                      type: string
                    clusterSelector:
                      description: ClusterSelector is the spec's at the time.
                      properties:
                        matchExpressions:
                          description: MatchExpressions are requirements that a member's
                            labels must all meet.
                          items:
                            description: SelectorRequirement relates one label to
                              a set of values.
                            properties:
                              key:
                                description: Key is the label's name.
                                maxLength: 317
                                pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                type: string
                              operator:
                                description: Operator is In, NotIn, Exists or DoesNotExist.
                                enum:
                                - In
                                - NotIn
                                - Exists
                                - DoesNotExist
                                type: string
                              values:
                                description: Values go with In and NotIn.
                                items:
                                  description: LabelValue is the value of a label.
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - key
                            - operator
                            type: object
                            x-kubernetes-validations:
                            - message: In and NotIn need values; Exists and DoesNotExist
                                take none
                              rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                                && size(self.values) > 0)
                          maxItems: 32
                          type: array
                          x-kubernetes-list-type: atomic
                        matchLabels:
                          additionalProperties:
                            description: LabelValue is the value of a label.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          description: MatchLabels are labels that a member must have.
                          maxProperties: 32
                          type: object
                          x-kubernetes-validations:
                          - message: keys must be label names
                            rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                      type: object
                      x-kubernetes-map-type: atomic
                    number:
                      description: Number grows by one with each entry.
                      format: int64
                      type: integer
                    revision:
                      description: Revision names the ControllerRevision.
                      type: string
                    sources:
                      description: Sources named the staged values of hub sources
                        at the time.
                      type: string
                    time:
                      description: Time is when the hub took it up.
                      format: date-time
                      type: string
                  required:
                  - number
                  - revision
                  - time
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              members:
                description: Members counts the members that the policy selects or
                  is still leaving.
                format: int32
                type: integer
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
              patches:
                description: Patches counts those that are in place in other people's
                  objects.
                format: int32
                type: integer
              problems:
                description: Problems are the first few, over all members.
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
              pruned:
                description: Pruned counts recent deletions towards prune.fleetLimit.
                properties:
                  count:
                    description: Count is the number of deletions that it was granted
                      in the last 10 minutes, over all members.
                    format: int32
                    type: integer
                  departed:
                    description: Departed has the part of them that was spent by assignments
                      which are gone, or about to go.
                    items:
                      description: DepartedSpending is what one assignment had spent
                        when it ended.
                      properties:
                        assignment:
                          description: Assignment is the UID of the PolicyAssignment.
                          type: string
                        count:
                          description: Count is their number.
                          format: int32
                          type: integer
                        member:
                          description: Member names the MemberCluster.
                          type: string
                        time:
                          description: Time is one by which they had all been made.
                          format: date-time
                          type: string
                      required:
                      - assignment
                      - count
                      - member
                      - time
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - count
                type: object
              readyMembers:
                description: ReadyMembers counts those that enforce the current revision
                  without error.
                format: int32
                type: integer
              revision:
                description: Revision names the ControllerRevision of the last spec
                  that compiled.
                type: string
              rollout:
                description: Rollout is present while a staged rollout is under way.
                properties:
                  behindMembers:
                    description: BehindMembers counts the members that were given
                      the change, and cannot be heard from.
                    format: int32
                    type: integer
                  change:
                    description: Change identifies what is rolled out. A promotion
                      holds only for it.
                    type: string
                  failedMembers:
                    description: FailedMembers counts the failures in the waves that
                      have begun.
                    format: int32
                    type: integer
                  gate:
                    description: 'Gate is what `hub rollout promote` would open now,
                      if anything: wave/NAME, past/NAME, selector or retry.'
                    type: string
                  halted:
                    description: |-
                      Halted is true while there are more failures than tolerateFailures, a whole wave is not Ready, a staged selector
                      matches nothing, or the rollout was undone.
                    type: boolean
                  updatedMembers:
                    description: UpdatedMembers counts the members that have taken
                      the change up.
                    format: int32
                    type: integer
                  waitingFor:
                    description: WaitingFor says what must happen next.
                    type: string
                  wave:
                    description: Wave is the latest wave to have begun. It is empty
                      before the first.
                    type: string
                required:
                - failedMembers
                - updatedMembers
                - waitingFor
                - wave
                type: object
              rotations:
                description: Rotations has the last ten changes of staged sources,
                  the latest last.
                items:
                  description: Rotation is one change of a policy's staged sources.
                  properties:
                    changed:
                      description: Changed names the first few sources that have changed,
                        come or gone. It is empty if the earlier values were lost.
                      type: string
                    sources:
                      description: Sources names the values that it has put in force.
                      type: string
                    time:
                      description: Time is when the hub took it up.
                      format: date-time
                      type: string
                  required:
                  - sources
                  - time
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              skippedMembers:
                description: 'SkippedMembers counts the Ready ones that lack a kind,
                  under onKindMissing: Skip.'
                format: int32
                type: integer
              skippedTriggers:
                description: SkippedTriggers counts the objects that match, and are
                  passed over because the hub generated them.
                format: int32
                type: integer
              sources:
                description: Sources names the latest staged values of hub sources.
                type: string
              stableRevision:
                description: StableRevision is the last revision whose rollout finished.
                type: string
              stableSources:
                description: StableSources names the last that reached every member.
                type: string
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
        x-kubernetes-validations:
        - fieldPath: .spec.mode
          message: a namespaced policy cannot have mode Protect, or a tenant could
            lock others out; use a GeneratingPolicy
          rule: '!has(self.spec.mode) || self.spec.mode != ''Protect'''
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    fleetgen.io/crd: "true"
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    fleetgen.io/crd: "true"
  name: policyexceptions.fleetgen.io
spec:
  group: fleetgen.io
  names:
    categories:
    - fleetgen
    kind: PolicyException
    listKind: PolicyExceptionList
    plural: policyexceptions
    singular: policyexception
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.expiresAt
      name: Expires
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          PolicyException exempts some triggers from policies. What was generated for them is left as it is, and
          enforcement resumes when the exception ends. It counts only in one of the hub's exception namespaces.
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
            description: Spec says which triggers are exempt from which policies.
            properties:
              allowedValues:
                description: 'AllowedValues makes the exception partial: the policy
                  still runs, and sees these in exceptions.allowedValues.'
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              clusterSelector:
                description: ClusterSelector picks members by their labels. Without
                  it the exception holds in all of them.
                properties:
                  matchExpressions:
                    description: MatchExpressions are requirements that a member's
                      labels must all meet.
                    items:
                      description: SelectorRequirement relates one label to a set
                        of values.
                      properties:
                        key:
                          description: Key is the label's name.
                          maxLength: 317
                          pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          type: string
                        operator:
                          description: Operator is In, NotIn, Exists or DoesNotExist.
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          type: string
                        values:
                          description: Values go with In and NotIn.
                          items:
                            description: LabelValue is the value of a label.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                      x-kubernetes-validations:
                      - message: In and NotIn need values; Exists and DoesNotExist
                          take none
                        rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                          && size(self.values) > 0)
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      description: LabelValue is the value of a label.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                      type: string
                    description: MatchLabels are labels that a member must have.
                    maxProperties: 32
                    type: object
                    x-kubernetes-validations:
                    - message: keys must be label names
                      rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                type: object
                x-kubernetes-map-type: atomic
              downstreams:
                description: Downstreams makes the exception cover only these objects
                  of a trigger. Its others are still enforced.
                items:
                  description: ExceptedDownstream names generated objects exactly,
                    with no wildcard.
                  properties:
                    kind:
                      description: Kind is such as NetworkPolicy.
                      minLength: 1
                      type: string
                    name:
                      description: Name is the object's. Without it all of the kind
                        are covered.
                      type: string
                  required:
                  - kind
                  type: object
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
              evaluationMode:
                description: EvaluationMode is accepted so that Kyverno's manifests
                  apply. It has no effect.
                type: string
              expiresAt:
                description: ExpiresAt is when the exception ends.
                format: date-time
                type: string
              images:
                description: 'Images makes the exception partial: the policy still
                  runs, and sees these in exceptions.allowedImages.'
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              matchConditions:
                description: MatchConditions are CEL expressions that must all be
                  true for a trigger. With none, every trigger is covered.
                items:
                  description: MatchCondition represents a condition which must by
                    fulfilled for a request to be sent to a webhook.
                  properties:
                    expression:
                      description: |-
                        expression represents the expression which will be evaluated by CEL. Must evaluate to bool.
                        CEL expressions have access to the contents of the AdmissionRequest and Authorizer, organized into CEL variables:

                        'object' - The object from the incoming request. The value is null for DELETE requests.
                        'oldObject' - The existing object. The value is null for CREATE requests.
                        'request' - Attributes of the admission request(/pkg/apis/admission/types.go#AdmissionRequest).
                        'authorizer' - A CEL Authorizer. May be used to perform authorization checks for the principal (user or service account) of the request.
                          See https://pkg.go.dev/k8s.io/apiserver/pkg/cel/library#Authz
                        'authorizer.requestResource' - A CEL ResourceCheck constructed from the 'authorizer' and configured with the
                          request resource.
                        Documentation on CEL: https://kubernetes.io/docs/reference/using-api/cel/

                        Required.
                      type: string
                    name:
                      description: |-
                        name is an identifier for this match condition, used for strategic merging of MatchConditions,
                        as well as providing an identifier for logging purposes. A good name should be descriptive of
                        the associated expression.
                        Name must be a qualified name consisting of alphanumeric characters, '-', '_' or '.', and
                        must start and end with an alphanumeric character (e.g. 'MyName',  or 'my.name',  or
                        '123-abc', regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]') with an
                        optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')

                        Required.
                      type: string
                  required:
                  - expression
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              policyRefs:
                description: PolicyRefs name the policies, in either API group. They
                  also stand for the policies that replace those.
                items:
                  description: ExceptedPolicy names a policy exactly, with no wildcard.
                  properties:
                    kind:
                      description: Kind is GeneratingPolicy or NamespacedGeneratingPolicy.
                        Other kinds are passed over.
                      minLength: 1
                      type: string
                    name:
                      description: Name is the policy's name.
                      minLength: 1
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
              properties:
                additionalProperties:
                  type: string
                description: Properties are free-form notes, such as a ticket. They
                  have no effect.
                type: object
              reportResult:
                description: ReportResult is accepted so that Kyverno's manifests
                  apply. It has no effect.
                enum:
                - skip
                - pass
                type: string
              validations:
                description: Validations is accepted so that Kyverno's manifests apply.
                  As there, it has no effect on what is generated.
                items:
                  description: Validation specifies the CEL expression which is used
                    to apply the validation.
                  properties:
                    expression:
                      description: "expression represents the expression which will
                        be evaluated by CEL.\nref: https://github.com/google/cel-spec\nCEL
                        expressions have access to the contents of the API request/response,
                        organized into CEL variables as well as some other useful
                        variables:\n\n- 'object' - The object from the incoming request.
                        The value is null for DELETE requests.\n- 'oldObject' - The
                        existing object. The value is null for CREATE requests.\n-
                        'request' - Attributes of the API request([ref](/pkg/apis/admission/types.go#AdmissionRequest)).\n-
                        'params' - Parameter resource referred to by the policy binding
                        being evaluated. Only populated if the policy has a ParamKind.\n-
                        'namespaceObject' - The namespace object that the incoming
                        object belongs to. The value is null for cluster-scoped resources.\n-
                        'variables' - Map of composited variables, from its name to
                        its lazily evaluated value.\n  For example, a variable named
                        'foo' can be accessed as 'variables.foo'.\n- 'authorizer'
                        - A CEL Authorizer. May be used to perform authorization checks
                        for the principal (user or service account) of the request.\n
                        \ See https://pkg.go.dev/k8s.io/apiserver/pkg/cel/library#Authz\n-
                        'authorizer.requestResource' - A CEL ResourceCheck constructed
                        from the 'authorizer' and configured with the\n  request resource.\n\nThe
                        `apiVersion`, `kind`, `metadata.name` and `metadata.generateName`
                        are always accessible from the root of the\nobject. No other
                        metadata properties are accessible.\n\nOnly property names
                        of the form `[a-zA-Z_.-/][a-zA-Z0-9_.-/]*` are accessible.\nAccessible
                        property names are escaped according to the following rules
                        when accessed in the expression:\n- '__' escapes to '__underscores__'\n-
                        '.' escapes to '__dot__'\n- '-' escapes to '__dash__'\n- '/'
                        escapes to '__slash__'\n- Property names that exactly match
                        a CEL RESERVED keyword escape to '__{keyword}__'. The keywords
                        are:\n\t  \"true\", \"false\", \"null\", \"in\", \"as\", \"break\",
                        \"const\", \"continue\", \"else\", \"for\", \"function\",
                        \"if\",\n\t  \"import\", \"let\", \"loop\", \"package\", \"namespace\",
                        \"return\".\nExamples:\n  - Expression accessing a property
                        named \"namespace\": {\"Expression\": \"object.__namespace__
                        > 0\"}\n  - Expression accessing a property named \"x-prop\":
                        {\"Expression\": \"object.x__dash__prop > 0\"}\n  - Expression
                        accessing a property named \"redact__d\": {\"Expression\":
                        \"object.redact__underscores__d > 0\"}\n\nEquality on arrays
                        with list type of 'set' or 'map' ignores element order, i.e.
                        [1, 2] == [2, 1].\nConcatenation on arrays with x-kubernetes-list-type
                        use the semantics of the list type:\n  - 'set': `X + Y` performs
                        a union where the array positions of all elements in `X` are
                        preserved and\n    non-intersecting elements in `Y` are appended,
                        retaining their partial order.\n  - 'map': `X + Y` performs
                        a merge where the array positions of all keys in `X` are preserved
                        but the values\n    are overwritten by values in `Y` when
                        the key sets of `X` and `Y` intersect. Elements in `Y` with\n
                        \   non-intersecting keys are appended, retaining their partial
                        order.\nRequired."
                      type: string
                    message:
                      description: |-
                        message represents the message displayed when validation fails. The message is required if the Expression contains
                        line breaks. The message must not contain line breaks.
                        If unset, the message is "failed rule: {Rule}".
                        e.g. "must be a URL with the host matching spec.host"
                        If the Expression contains line breaks. Message is required.
                        The message must not contain line breaks.
                        If unset, the message is "failed Expression: {Expression}".
                      type: string
                    messageExpression:
                      description: |-
                        messageExpression declares a CEL expression that evaluates to the validation failure message that is returned when this rule fails.
                        Since messageExpression is used as a failure message, it must evaluate to a string.
                        If both message and messageExpression are present on a validation, then messageExpression will be used if validation fails.
                        If messageExpression results in a runtime error, the runtime error is logged, and the validation failure message is produced
                        as if the messageExpression field were unset. If messageExpression evaluates to an empty string, a string with only spaces, or a string
                        that contains line breaks, then the validation failure message will also be produced as if the messageExpression field were unset, and
                        the fact that messageExpression produced an empty string/string with only spaces/string with line breaks will be logged.
                        messageExpression has access to all the same variables as the `expression` except for 'authorizer' and 'authorizer.requestResource'.
                        Example:
                        "object.x must be less than max ("+string(params.max)+")"
                      type: string
                    reason:
                      description: |-
                        reason represents a machine-readable description of why this validation failed.
                        If this is the first validation in the list to fail, this reason, as well as the
                        corresponding HTTP response code, are used in the
                        HTTP response to the client.
                        The currently supported reasons are: "Unauthorized", "Forbidden", "Invalid", "RequestEntityTooLarge".
                        If not set, StatusReasonInvalid is used in the response to the client.
                      type: string
                  required:
                  - expression
                  type: object
                type: array
                x-kubernetes-list-type: atomic
            required:
            - policyRefs
            type: object
          status:
            default:
              observedGeneration: -1
            description: Status says whether the exception is in force.
            properties:
              conditions:
                description: |-
                  Conditions are Accepted (it compiles and is in an exception namespace) and Ready (it has not expired, names a
                  policy that exists, and evaluates without error).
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
              observedGeneration:
                description: ObservedGeneration is the generation that this status
                  describes.
                format: int64
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    fleetgen.io/crd: "true"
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    fleetgen.io/crd: "true"
  name: generatingpolicies.policies.kyverno.io
spec:
  group: policies.kyverno.io
  names:
    categories:
    - fleetgen
    - kyverno
    kind: GeneratingPolicy
    listKind: GeneratingPolicyList
    plural: generatingpolicies
    singular: generatingpolicy
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.members
      name: Members
      type: integer
    - jsonPath: .status.readyMembers
      name: Members-Ready
      type: integer
    - jsonPath: .status.downstreams
      name: Downstreams
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: GeneratingPolicy creates objects in every selected member for
          each object that it matches there.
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
            description: Spec says what to generate, for which objects, in which members.
            properties:
              adopt:
                description: |-
                  Adopt says which existing objects the policy may take over when it wants their name: Never (the default),
                  Identical (those that are as it wants them), Kyverno (those that Kyverno generated) or Always (any that no other policy
                  or hub owns).
                enum:
                - Never
                - Identical
                - Kyverno
                - Always
                type: string
              auditAnnotations:
                description: AuditAnnotations are shown on the Event that reports
                  what was generated.
                items:
                  description: AuditAnnotation describes how to produce an audit annotation
                    for an API request.
                  properties:
                    key:
                      description: |-
                        key specifies the audit annotation key. The audit annotation keys of
                        a ValidatingAdmissionPolicy must be unique. The key must be a qualified
                        name ([A-Za-z0-9][-A-Za-z0-9_.]*) no more than 63 bytes in length.

                        The key is combined with the resource name of the
                        ValidatingAdmissionPolicy to construct an audit annotation key:
                        "{ValidatingAdmissionPolicy name}/{key}".

                        If an admission webhook uses the same resource name as this ValidatingAdmissionPolicy
                        and the same audit annotation key, the annotation key will be identical.
                        In this case, the first annotation written with the key will be included
                        in the audit event and all subsequent annotations with the same key
                        will be discarded.

                        Required.
                      type: string
                    valueExpression:
                      description: |-
                        valueExpression represents the expression which is evaluated by CEL to
                        produce an audit annotation value. The expression must evaluate to either
                        a string or null value. If the expression evaluates to a string, the
                        audit annotation is included with the string value. If the expression
                        evaluates to null or empty string the audit annotation will be omitted.
                        The valueExpression may be no longer than 5kb in length.
                        If the result of the valueExpression is more than 10kb in length, it
                        will be truncated to 10kb.

                        If multiple ValidatingAdmissionPolicyBinding resources match an
                        API request, then the valueExpression will be evaluated for
                        each binding. All unique values produced by the valueExpressions
                        will be joined together in a comma-separated list.

                        Required.
                      type: string
                  required:
                  - key
                  - valueExpression
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              clusterSelector:
                description: ClusterSelector picks members by their labels. Without
                  it the policy runs in all of them.
                properties:
                  matchExpressions:
                    description: MatchExpressions are requirements that a member's
                      labels must all meet.
                    items:
                      description: SelectorRequirement relates one label to a set
                        of values.
                      properties:
                        key:
                          description: Key is the label's name.
                          maxLength: 317
                          pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          type: string
                        operator:
                          description: Operator is In, NotIn, Exists or DoesNotExist.
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          type: string
                        values:
                          description: Values go with In and NotIn.
                          items:
                            description: LabelValue is the value of a label.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                      x-kubernetes-validations:
                      - message: In and NotIn need values; Exists and DoesNotExist
                          take none
                        rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                          && size(self.values) > 0)
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      description: LabelValue is the value of a label.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                      type: string
                    description: MatchLabels are labels that a member must have.
                    maxProperties: 32
                    type: object
                    x-kubernetes-validations:
                    - message: keys must be label names
                      rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                type: object
                x-kubernetes-map-type: atomic
              eachNamespace:
                description: |-
                  EachNamespace makes the namespaces with some labels the triggers, in place of matchConstraints. {} picks all. With it,
                  synchronize and generateExisting are on and skipBackgroundRequests is off, unless they are set.
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
                          type: string
                        operator:
                          description: |-
                            operator represents a key's relationship to a set of values.
                            Valid operators are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: |-
                            values is an array of string values. If the operator is In or NotIn,
                            the values array must be non-empty. If the operator is Exists or DoesNotExist,
                            the values array must be empty. This array is replaced during a strategic
                            merge patch.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: |-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                      map is equivalent to an element of matchExpressions, whose key field is "key", the
                      operator is "In", and the values array contains only "value". The requirements are ANDed.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              evaluation:
                description: Evaluation says when the policy runs and whether its
                  downstreams are kept in sync.
                properties:
                  admission:
                    description: Admission, on by default, takes up objects that are
                      created, changed or deleted after the policy starts.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  generateExisting:
                    description: GenerateExisting also takes up objects that were
                      there before the policy started.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  orphanDownstreamOnPolicyDelete:
                    description: |-
                      OrphanDownstreamOnPolicyDelete leaves synchronized downstreams in place when the policy is deleted or stops
                      selecting a member.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  orphanDownstreamOnTriggerDelete:
                    description: OrphanDownstreamOnTriggerDelete leaves a trigger's
                      synchronized downstreams in place when the trigger is deleted.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                      kinds:
                        description: Kinds, such as ConfigMap, are those of the triggers
                          that it holds for. Without any it holds for all.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  skipBackgroundRequests:
                    description: |-
                      SkipBackgroundRequests, true by default, keeps objects that the hub generated from being triggers, but for
                      those made for a trigger on the hub. Even when it is false, a downstream never triggers its own policy.
                    type: boolean
                  synchronize:
                    description: |-
                      Synchronize keeps downstreams as the policy says: repaired, updated and pruned. Without it each trigger is
                      served once.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                type: object
              generate:
                description: Generate lists what to make for each trigger. Nothing
                  is written unless every entry evaluates.
                items:
                  description: Generation is one step of generating.
                  properties:
                    copy:
                      description: Copy clones objects from the hub.
                      properties:
                        apiVersion:
                          description: APIVersion may be left out for a built-in kind.
                          type: string
                        kind:
                          description: Kind is such as Secret.
                          minLength: 1
                          type: string
                        labels:
                          additionalProperties:
                            type: string
                          description: Labels picks every source that has them all.
                          minProperties: 1
                          type: object
                        name:
                          description: Name picks one source. The policy waits for
                            it while it is missing.
                          minLength: 1
                          type: string
                        namespace:
                          description: Namespace is where the sources are. The default
                            is the first of the hub's source namespaces.
                          type: string
                        toNamespace:
                          description: ToNamespace is where the clones go. The default
                            is the trigger's namespace.
                          type: string
                      required:
                      - kind
                      type: object
                      x-kubernetes-validations:
                      - message: set either name or labels
                        rule: has(self.name) != has(self.labels)
                    expression:
                      description: Expression is CEL that calls generator.apply or
                        generator.patch.
                      minLength: 1
                      type: string
                    object:
                      description: Object is one object as plain YAML, which is never
                        interpolated. It goes into the trigger's namespace unless
                        it names another.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    patch:
                      description: Patch makes the object, or the template's documents,
                        partial objects, whose fields are kept in objects that are
                        someone else's.
                      type: boolean
                    template:
                      description: Template gives the objects as YAML, with placeholders.
                      properties:
                        interpolate:
                          description: Interpolate is "cel" to evaluate (( … )) placeholders,
                            or "none" (the default) to take the text as it is.
                          enum:
                          - none
                          - cel
                          type: string
                        value:
                          description: Value holds the YAML documents.
                          minLength: 1
                          type: string
                      required:
                      - value
                      type: object
                  type: object
                  x-kubernetes-validations:
                  - message: set one of object, copy, template and expression
                    rule: 'has(self.object) == has(self.copy) ? !has(self.copy) &&
                      has(self.expression) != has(self.template) : !has(self.expression)
                      && !has(self.template)'
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
              ignoreFields:
                description: |-
                  IgnoreFields are JSON pointers, such as /spec/replicas, to fields that are set at creation and then left
                  to others.
                items:
                  pattern: ^(/([^/~]|~[01])+)+$
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              matchConditions:
                description: MatchConditions are CEL expressions that must all be
                  true for a trigger.
                items:
                  description: MatchCondition represents a condition which must by
                    fulfilled for a request to be sent to a webhook.
                  properties:
                    expression:
                      description: |-
                        expression represents the expression which will be evaluated by CEL. Must evaluate to bool.
                        CEL expressions have access to the contents of the AdmissionRequest and Authorizer, organized into CEL variables:

                        'object' - The object from the incoming request. The value is null for DELETE requests.
                        'oldObject' - The existing object. The value is null for CREATE requests.
                        'request' - Attributes of the admission request(/pkg/apis/admission/types.go#AdmissionRequest).
                        'authorizer' - A CEL Authorizer. May be used to perform authorization checks for the principal (user or service account) of the request.
                          See https://pkg.go.dev/k8s.io/apiserver/pkg/cel/library#Authz
                        'authorizer.requestResource' - A CEL ResourceCheck constructed from the 'authorizer' and configured with the
                          request resource.
                        Documentation on CEL: https://kubernetes.io/docs/reference/using-api/cel/

                        Required.
                      type: string
                    name:
                      description: |-
                        name is an identifier for this match condition, used for strategic merging of MatchConditions,
                        as well as providing an identifier for logging purposes. A good name should be descriptive of
                        the associated expression.
                        Name must be a qualified name consisting of alphanumeric characters, '-', '_' or '.', and
                        must start and end with an alphanumeric character (e.g. 'MyName',  or 'my.name',  or
                        '123-abc', regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]') with an
                        optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')

                        Required.
                      type: string
                  required:
                  - expression
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              matchConstraints:
                description: 'MatchConstraints picks the triggers: the objects in
                  a member for which the policy generates.'
                properties:
                  excludeResourceRules:
                    description: |-
                      excludeResourceRules describes what operations on what resources/subresources the ValidatingAdmissionPolicy should not care about.
                      The exclude rules take precedence over include rules (if a resource matches both, it is excluded)
                    items:
                      description: NamedRuleWithOperations is a tuple of Operations
                        and Resources with ResourceNames.
                      properties:
                        apiGroups:
                          description: |-
                            apiGroups is the API groups the resources belong to. '*' is all groups.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        apiVersions:
                          description: |-
                            apiVersions is the API versions the resources belong to. '*' is all versions.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        operations:
                          description: |-
                            operations is the operations the admission hook cares about - CREATE, UPDATE, DELETE, CONNECT or *
                            for all of those operations and any future admission operations that are added.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            description: OperationType specifies an operation for
                              a request.
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resourceNames:
                          description: resourceNames is an optional white list of
                            names that the rule applies to.  An empty set means that
                            everything is allowed.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resources:
                          description: |-
                            resources is a list of resources this rule applies to.

                            For example:
                            'pods' means pods.
                            'pods/log' means the log subresource of pods.
                            '*' means all resources, but not subresources.
                            'pods/*' means all subresources of pods.
                            '*/scale' means all scale subresources.
                            '*/*' means all resources and their subresources.

                            If wildcard is present, the validation rule will ensure resources do not
                            overlap with each other.

                            Depending on the enclosing object, subresources might not be allowed.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        scope:
                          description: |-
                            scope specifies the scope of this rule.
                            Valid values are "Cluster", "Namespaced", and "*"
                            "Cluster" means that only cluster-scoped resources will match this rule.
                            Namespace API objects are cluster-scoped.
                            "Namespaced" means that only namespaced resources will match this rule.
                            "*" means that there are no scope restrictions.
                            Subresources match the scope of their parent resource.
                            Default is "*".
                          type: string
                      type: object
                      x-kubernetes-map-type: atomic
                    type: array
                    x-kubernetes-list-type: atomic
                  matchPolicy:
                    description: |-
                      matchPolicy defines how the "MatchResources" list is used to match incoming requests.
                      Allowed values are "Exact" or "Equivalent".

                      - Exact: match a request only if it exactly matches a specified rule.
                      For example, if deployments can be modified via apps/v1, apps/v1beta1, and extensions/v1beta1,
                      but "rules" only included `apiGroups:["apps"], apiVersions:["v1"], resources: ["deployments"]`,
                      a request to apps/v1beta1 or extensions/v1beta1 would not be sent to the ValidatingAdmissionPolicy.

                      - Equivalent: match a request if modifies a resource listed in rules, even via another API group or version.
                      For example, if deployments can be modified via apps/v1, apps/v1beta1, and extensions/v1beta1,
                      and "rules" only included `apiGroups:["apps"], apiVersions:["v1"], resources: ["deployments"]`,
                      a request to apps/v1beta1 or extensions/v1beta1 would be converted to apps/v1 and sent to the ValidatingAdmissionPolicy.

                      Defaults to "Equivalent"
                    type: string
                  namespaceSelector:
                    description: |-
                      namespaceSelector decides whether to run the admission control policy on an object based
                      on whether the namespace for that object matches the selector. If the
                      object itself is a namespace, the matching is performed on
                      object.metadata.labels. If the object is another cluster scoped resource,
                      it never skips the policy.

                      For example, to run the webhook on any objects whose namespace is not
                      associated with "runlevel" of "0" or "1";  you will set the selector as
                      follows:
                      "namespaceSelector": {
                        "matchExpressions": [
                          {
                            "key": "runlevel",
                            "operator": "NotIn",
                            "values": [
                              "0",
                              "1"
                            ]
                          }
                        ]
                      }

                      If instead you want to only run the policy on any objects whose
                      namespace is associated with the "environment" of "prod" or "staging";
                      you will set the selector as follows:
                      "namespaceSelector": {
                        "matchExpressions": [
                          {
                            "key": "environment",
                            "operator": "In",
                            "values": [
                              "prod",
                              "staging"
                            ]
                          }
                        ]
                      }

                      See
                      https://kubernetes.io/docs/concepts/overview/working-with-objects/labels/
                      for more examples of label selectors.

                      Default to the empty LabelSelector, which matches everything.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  objectSelector:
                    description: |-
                      objectSelector decides whether to run the validation based on if the
                      object has matching labels. objectSelector is evaluated against both
                      the oldObject and newObject that would be sent to the cel validation, and
                      is considered to match if either object matches the selector. A null
                      object (oldObject in the case of create, or newObject in the case of
                      delete) or an object that cannot have labels (like a
                      DeploymentRollback or a PodProxyOptions object) is not considered to
                      match.
                      Use the object selector only if the webhook is opt-in, because end
                      users may skip the admission webhook by setting the labels.
                      Default to the empty LabelSelector, which matches everything.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  resourceRules:
                    description: |-
                      resourceRules describes what operations on what resources/subresources the ValidatingAdmissionPolicy matches.
                      The policy cares about an operation if it matches _any_ Rule.
                    items:
                      description: NamedRuleWithOperations is a tuple of Operations
                        and Resources with ResourceNames.
                      properties:
                        apiGroups:
                          description: |-
                            apiGroups is the API groups the resources belong to. '*' is all groups.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        apiVersions:
                          description: |-
                            apiVersions is the API versions the resources belong to. '*' is all versions.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        operations:
                          description: |-
                            operations is the operations the admission hook cares about - CREATE, UPDATE, DELETE, CONNECT or *
                            for all of those operations and any future admission operations that are added.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            description: OperationType specifies an operation for
                              a request.
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resourceNames:
                          description: resourceNames is an optional white list of
                            names that the rule applies to.  An empty set means that
                            everything is allowed.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resources:
                          description: |-
                            resources is a list of resources this rule applies to.

                            For example:
                            'pods' means pods.
                            'pods/log' means the log subresource of pods.
                            '*' means all resources, but not subresources.
                            'pods/*' means all subresources of pods.
                            '*/scale' means all scale subresources.
                            '*/*' means all resources and their subresources.

                            If wildcard is present, the validation rule will ensure resources do not
                            overlap with each other.

                            Depending on the enclosing object, subresources might not be allowed.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        scope:
                          description: |-
                            scope specifies the scope of this rule.
                            Valid values are "Cluster", "Namespaced", and "*"
                            "Cluster" means that only cluster-scoped resources will match this rule.
                            Namespace API objects are cluster-scoped.
                            "Namespaced" means that only namespaced resources will match this rule.
                            "*" means that there are no scope restrictions.
                            Subresources match the scope of their parent resource.
                            Default is "*".
                          type: string
                      type: object
                      x-kubernetes-map-type: atomic
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-validations:
                - message: resourceRules needs at least one entry
                  rule: has(self.resourceRules) && size(self.resourceRules) > 0
              mode:
                description: |-
                  Mode says what a synchronized policy does about an object that is not as wanted: Observe only counts it, Repair (the
                  default) writes it, and Protect also has the member refuse other people's edits and deletions.
                enum:
                - Observe
                - Repair
                - Protect
                type: string
              onKindMissing:
                description: |-
                  OnKindMissing says what becomes of a member that lacks a kind which the policy matches, reads or generates:
                  Fail (the default) reports it, and Skip counts it as skipped and Ready.
                enum:
                - Fail
                - Skip
                type: string
              oncePerCluster:
                description: OncePerCluster makes the member itself the one trigger,
                  in place of matchConstraints.
                type: boolean
              prune:
                description: Prune limits what the policy may delete.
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
              recreateOnImmutable:
                description: |-
                  RecreateOnImmutable replaces a downstream when an immutable field is all that refuses its update. The
                  deletion obeys prune.stateful and prune.limit.
                type: boolean
              replaces:
                description: |-
                  Replaces names policies of the same kind and namespace. This one takes their downstreams over in place where it
                  wants them, with their random values, and needs no generateExisting for that.
                items:
                  maxLength: 253
                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                  type: string
                maxItems: 16
                type: array
                x-kubernetes-list-type: set
              rollout:
                description: Rollout stages each new revision over the members. Without
                  it all get the revision at once.
                properties:
                  haltOn:
                    description: |-
                      HaltOn says when a member has failed: on AnyProblem (the default), or only on NewProblems that it did not report
                      before. With NewProblems one that was already unreachable is passed over, and catches up.
                    enum:
                    - AnyProblem
                    - NewProblems
                    type: string
                  stage:
                    description: |-
                      Stage with Sources has a change of a source on the hub follow the waves, as a new revision and an edit of
                      clusterSelector always do. Selector is accepted, and changes nothing.
                    items:
                      description: Stage is a kind of change that can follow the waves.
                      enum:
                      - Selector
                      - Sources
                      type: string
                    maxItems: 2
                    type: array
                    x-kubernetes-list-type: set
                  tolerateFailures:
                    anyOf:
                    - type: integer
                    - type: string
                    description: |-
                      TolerateFailures is how many members may fail before the rollout halts: a count, or a percentage of the
                      selected members, rounded down. The default is 0.
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: must be a count or a percentage such as 10%
                      rule: 'type(self) == int ? self >= 0 : self.matches(''^(100|[1-9]?[0-9])%$'')'
                  waves:
                    description: Waves go in order. A member is in the first that
                      selects it, and members in none go last.
                    items:
                      description: Wave is one stage of a rollout.
                      properties:
                        clusterSelector:
                          description: ClusterSelector picks the wave's members. Without
                            it the wave takes all that are in no earlier wave.
                          properties:
                            matchExpressions:
                              description: MatchExpressions are requirements that
                                a member's labels must all meet.
                              items:
                                description: SelectorRequirement relates one label
                                  to a set of values.
                                properties:
                                  key:
                                    description: Key is the label's name.
                                    maxLength: 317
                                    pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    type: string
                                  operator:
                                    description: Operator is In, NotIn, Exists or
                                      DoesNotExist.
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                    type: string
                                  values:
                                    description: Values go with In and NotIn.
                                    items:
                                      description: LabelValue is the value of a label.
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                                x-kubernetes-validations:
                                - message: In and NotIn need values; Exists and DoesNotExist
                                    take none
                                  rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                                    && size(self.values) > 0)
                              maxItems: 32
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                description: LabelValue is the value of a label.
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                type: string
                              description: MatchLabels are labels that a member must
                                have.
                              maxProperties: 32
                              type: object
                              x-kubernetes-validations:
                              - message: keys must be label names
                                rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                          type: object
                          x-kubernetes-map-type: atomic
                        manual:
                          description: Manual makes the wave wait for `hub rollout
                            promote`.
                          type: boolean
                        name:
                          description: Name is shown in status.
                          maxLength: 63
                          pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                          type: string
                        soak:
                          description: Soak is how long the wave's members must have
                            been Ready before the next wave begins, such as 10m.
                          maxLength: 32
                          pattern: ^(0|([0-9]{1,5}(\.[0-9]+)?(ms|s|m|h))+)$
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 16
                    minItems: 1
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                required:
                - waves
                type: object
              suspend:
                description: Suspend stops every write, repairs included, until it
                  is unset.
                type: boolean
              triggerSource:
                description: |-
                  TriggerSource says where matchConstraints look: in each Member (the default), or on the Hub. Each selected member
                  evaluates every trigger of the hub.
                enum:
                - Member
                - Hub
                type: string
              useServerSideApply:
                description: |-
                  UseServerSideApply makes the policy own only the fields that it declares. By default it owns a
                  downstream's whole body, and fields that others add are removed.
                type: boolean
              variables:
                description: |-
                  Variables are named CEL expressions, read as variables.NAME. Each is evaluated on first use and sees the
                  ones before it.
                items:
                  description: Variable is a named CEL expression.
                  properties:
                    expression:
                      description: Expression gives the value.
                      minLength: 1
                      type: string
                    name:
                      description: Name is a CEL identifier.
                      minLength: 1
                      type: string
                  required:
                  - expression
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              webhookConfiguration:
                description: WebhookConfiguration is accepted so that Kyverno's manifests
                  apply. It has no effect.
                properties:
                  timeoutSeconds:
                    description: TimeoutSeconds has no effect.
                    format: int32
                    type: integer
                type: object
            required:
            - generate
            type: object
            x-kubernetes-validations:
            - message: set one of eachNamespace, matchConstraints and oncePerCluster
              rule: has(self.eachNamespace) || (has(self.oncePerCluster) && self.oncePerCluster)
                != has(self.matchConstraints)
            - fieldPath: .eachNamespace
              message: it stands for matchConstraints, so it cannot be set beside
                that or oncePerCluster
              rule: '!has(self.eachNamespace) || !has(self.matchConstraints) && !self.?oncePerCluster.orValue(false)'
            - fieldPath: .mode
              message: 'the modes Observe and Protect need evaluation.synchronize.enabled:
                true'
              rule: '!has(self.mode) || self.mode == ''Repair'' || self.?evaluation.?synchronize.?enabled.orValue(has(self.eachNamespace))'
          status:
            default:
              observedGeneration: -1
            description: Status sums up the policy over all members.
            properties:
              clusterSelector:
                description: ClusterSelector is the selector in force, as text.
                type: string
              conditionStatus:
                description: |-
                  ConditionStatus repeats Ready where Kyverno has it, for the tools that look there. It is set only in Kyverno's group, and
                  is absent while the policy is Progressing.
                properties:
                  message:
                    description: Message is that of the condition.
                    type: string
                  ready:
                    description: Ready is that of the condition.
                    type: boolean
                type: object
              conditions:
                description: |-
                  Conditions are Accepted (the spec compiles) and Ready (every selected member enforces this generation
                  without error). While Ready is false, Reconciling or Stalled says whether waiting can help. A policy that observes also
                  has Compliant (nothing is missing or different).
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
              failedMembers:
                description: FailedMembers counts those that are unreachable or report
                  a problem.
                format: int32
                type: integer
              failedTriggers:
                description: FailedTriggers counts those with any other problem.
                format: int32
                type: integer
              formerClusterSelector:
                description: FormerClusterSelector still holds in the waves that a
                  staged edit of the selector has not reached.
                type: string
              heldDeletions:
                description: HeldDeletions counts the deletions that wait for approval.
                format: int32
                type: integer
              history:
                description: History has the last ten edits of the revision or the
                  selector, the latest last.
                items:
                  description: HistoryEntry is one state of a policy that `hub rollout
                    undo` can go back to.
                  properties:
                    cause:
                      description: Cause is the policy's kubernetes.io/change-cause
                        annotation at the time.
                      type: string
                    clusterSelector:
                      description: ClusterSelector is the spec's at the time.
                      properties:
                        matchExpressions:
                          description: MatchExpressions are requirements that a member's
                            labels must all meet.
                          items:
                            description: SelectorRequirement relates one label to
                              a set of values.
                            properties:
                              key:
                                description: Key is the label's name.
                                maxLength: 317
                                pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                type: string
                              operator:
                                description: Operator is In, NotIn, Exists or DoesNotExist.
                                enum:
                                - In
                                - NotIn
                                - Exists
                                - DoesNotExist
                                type: string
                              values:
                                description: Values go with In and NotIn.
                                items:
                                  description: LabelValue is the value of a label.
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - key
                            - operator
                            type: object
                            x-kubernetes-validations:
                            - message: In and NotIn need values; Exists and DoesNotExist
                                take none
                              rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                                && size(self.values) > 0)
                          maxItems: 32
                          type: array
                          x-kubernetes-list-type: atomic
                        matchLabels:
                          additionalProperties:
                            description: LabelValue is the value of a label.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          description: MatchLabels are labels that a member must have.
                          maxProperties: 32
                          type: object
                          x-kubernetes-validations:
                          - message: keys must be label names
                            rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                      type: object
                      x-kubernetes-map-type: atomic
                    number:
                      description: Number grows by one with each entry.
                      format: int64
                      type: integer
                    revision:
                      description: Revision names the ControllerRevision.
                      type: string
                    sources:
                      description: Sources named the staged values of hub sources
                        at the time.
                      type: string
                    time:
                      description: Time is when the hub took it up.
                      format: date-time
                      type: string
                  required:
                  - number
                  - revision
                  - time
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              members:
                description: Members counts the members that the policy selects or
                  is still leaving.
                format: int32
                type: integer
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
              patches:
                description: Patches counts those that are in place in other people's
                  objects.
                format: int32
                type: integer
              problems:
                description: Problems are the first few, over all members.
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
              pruned:
                description: Pruned counts recent deletions towards prune.fleetLimit.
                properties:
                  count:
                    description: Count is the number of deletions that it was granted
                      in the last 10 minutes, over all members.
                    format: int32
                    type: integer
                  departed:
                    description: Departed has the part of them that was spent by assignments
                      which are gone, or about to go.
                    items:
                      description: DepartedSpending is what one assignment had spent
                        when it ended.
                      properties:
                        assignment:
                          description: Assignment is the UID of the PolicyAssignment.
                          type: string
                        count:
                          description: Count is their number.
                          format: int32
                          type: integer
                        member:
                          description: Member names the MemberCluster.
                          type: string
                        time:
                          description: Time is one by which they had all been made.
                          format: date-time
                          type: string
                      required:
                      - assignment
                      - count
                      - member
                      - time
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - count
                type: object
              readyMembers:
                description: ReadyMembers counts those that enforce the current revision
                  without error.
                format: int32
                type: integer
              revision:
                description: Revision names the ControllerRevision of the last spec
                  that compiled.
                type: string
              rollout:
                description: Rollout is present while a staged rollout is under way.
                properties:
                  behindMembers:
                    description: BehindMembers counts the members that were given
                      the change, and cannot be heard from.
                    format: int32
                    type: integer
                  change:
                    description: Change identifies what is rolled out. A promotion
                      holds only for it.
                    type: string
                  failedMembers:
                    description: FailedMembers counts the failures in the waves that
                      have begun.
                    format: int32
                    type: integer
                  gate:
                    description: 'Gate is what `hub rollout promote` would open now,
                      if anything: wave/NAME, past/NAME, selector or retry.'
                    type: string
                  halted:
                    description: |-
                      Halted is true while there are more failures than tolerateFailures, a whole wave is not Ready, a staged selector
                      matches nothing, or the rollout was undone.
                    type: boolean
                  updatedMembers:
                    description: UpdatedMembers counts the members that have taken
                      the change up.
                    format: int32
                    type: integer
                  waitingFor:
                    description: WaitingFor says what must happen next.
                    type: string
                  wave:
                    description: Wave is the latest wave to have begun. It is empty
                      before the first.
                    type: string
                required:
                - failedMembers
                - updatedMembers
                - waitingFor
                - wave
                type: object
              rotations:
                description: Rotations has the last ten changes of staged sources,
                  the latest last.
                items:
                  description: Rotation is one change of a policy's staged sources.
                  properties:
                    changed:
                      description: Changed names the first few sources that have changed,
                        come or gone. It is empty if the earlier values were lost.
                      type: string
                    sources:
                      description: Sources names the values that it has put in force.
                      type: string
                    time:
                      description: Time is when the hub took it up.
                      format: date-time
                      type: string
                  required:
                  - sources
                  - time
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              skippedMembers:
                description: 'SkippedMembers counts the Ready ones that lack a kind,
                  under onKindMissing: Skip.'
                format: int32
                type: integer
              skippedTriggers:
                description: SkippedTriggers counts the objects that match, and are
                  passed over because the hub generated them.
                format: int32
                type: integer
              sources:
                description: Sources names the latest staged values of hub sources.
                type: string
              stableRevision:
                description: StableRevision is the last revision whose rollout finished.
                type: string
              stableSources:
                description: StableSources names the last that reached every member.
                type: string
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
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.members
      name: Members
      type: integer
    - jsonPath: .status.readyMembers
      name: Members-Ready
      type: integer
    - jsonPath: .status.downstreams
      name: Downstreams
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: GeneratingPolicy creates objects in every selected member for
          each object that it matches there.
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
            description: Spec says what to generate, for which objects, in which members.
            properties:
              adopt:
                description: |-
                  Adopt says which existing objects the policy may take over when it wants their name: Never (the default),
                  Identical (those that are as it wants them), Kyverno (those that Kyverno generated) or Always (any that no other policy
                  or hub owns).
                enum:
                - Never
                - Identical
                - Kyverno
                - Always
                type: string
              auditAnnotations:
                description: AuditAnnotations are shown on the Event that reports
                  what was generated.
                items:
                  description: AuditAnnotation describes how to produce an audit annotation
                    for an API request.
                  properties:
                    key:
                      description: |-
                        key specifies the audit annotation key. The audit annotation keys of
                        a ValidatingAdmissionPolicy must be unique. The key must be a qualified
                        name ([A-Za-z0-9][-A-Za-z0-9_.]*) no more than 63 bytes in length.

                        The key is combined with the resource name of the
                        ValidatingAdmissionPolicy to construct an audit annotation key:
                        "{ValidatingAdmissionPolicy name}/{key}".

                        If an admission webhook uses the same resource name as this ValidatingAdmissionPolicy
                        and the same audit annotation key, the annotation key will be identical.
                        In this case, the first annotation written with the key will be included
                        in the audit event and all subsequent annotations with the same key
                        will be discarded.

                        Required.
                      type: string
                    valueExpression:
                      description: |-
                        valueExpression represents the expression which is evaluated by CEL to
                        produce an audit annotation value. The expression must evaluate to either
                        a string or null value. If the expression evaluates to a string, the
                        audit annotation is included with the string value. If the expression
                        evaluates to null or empty string the audit annotation will be omitted.
                        The valueExpression may be no longer than 5kb in length.
                        If the result of the valueExpression is more than 10kb in length, it
                        will be truncated to 10kb.

                        If multiple ValidatingAdmissionPolicyBinding resources match an
                        API request, then the valueExpression will be evaluated for
                        each binding. All unique values produced by the valueExpressions
                        will be joined together in a comma-separated list.

                        Required.
                      type: string
                  required:
                  - key
                  - valueExpression
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              clusterSelector:
                description: ClusterSelector picks members by their labels. Without
                  it the policy runs in all of them.
                properties:
                  matchExpressions:
                    description: MatchExpressions are requirements that a member's
                      labels must all meet.
                    items:
                      description: SelectorRequirement relates one label to a set
                        of values.
                      properties:
                        key:
                          description: Key is the label's name.
                          maxLength: 317
                          pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          type: string
                        operator:
                          description: Operator is In, NotIn, Exists or DoesNotExist.
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          type: string
                        values:
                          description: Values go with In and NotIn.
                          items:
                            description: LabelValue is the value of a label.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                      x-kubernetes-validations:
                      - message: In and NotIn need values; Exists and DoesNotExist
                          take none
                        rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                          && size(self.values) > 0)
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      description: LabelValue is the value of a label.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                      type: string
                    description: MatchLabels are labels that a member must have.
                    maxProperties: 32
                    type: object
                    x-kubernetes-validations:
                    - message: keys must be label names
                      rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                type: object
                x-kubernetes-map-type: atomic
              eachNamespace:
                description: |-
                  EachNamespace makes the namespaces with some labels the triggers, in place of matchConstraints. {} picks all. With it,
                  synchronize and generateExisting are on and skipBackgroundRequests is off, unless they are set.
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
                          type: string
                        operator:
                          description: |-
                            operator represents a key's relationship to a set of values.
                            Valid operators are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: |-
                            values is an array of string values. If the operator is In or NotIn,
                            the values array must be non-empty. If the operator is Exists or DoesNotExist,
                            the values array must be empty. This array is replaced during a strategic
                            merge patch.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: |-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                      map is equivalent to an element of matchExpressions, whose key field is "key", the
                      operator is "In", and the values array contains only "value". The requirements are ANDed.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              evaluation:
                description: Evaluation says when the policy runs and whether its
                  downstreams are kept in sync.
                properties:
                  admission:
                    description: Admission, on by default, takes up objects that are
                      created, changed or deleted after the policy starts.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  generateExisting:
                    description: GenerateExisting also takes up objects that were
                      there before the policy started.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  orphanDownstreamOnPolicyDelete:
                    description: |-
                      OrphanDownstreamOnPolicyDelete leaves synchronized downstreams in place when the policy is deleted or stops
                      selecting a member.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  orphanDownstreamOnTriggerDelete:
                    description: OrphanDownstreamOnTriggerDelete leaves a trigger's
                      synchronized downstreams in place when the trigger is deleted.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                      kinds:
                        description: Kinds, such as ConfigMap, are those of the triggers
                          that it holds for. Without any it holds for all.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  skipBackgroundRequests:
                    description: |-
                      SkipBackgroundRequests, true by default, keeps objects that the hub generated from being triggers, but for
                      those made for a trigger on the hub. Even when it is false, a downstream never triggers its own policy.
                    type: boolean
                  synchronize:
                    description: |-
                      Synchronize keeps downstreams as the policy says: repaired, updated and pruned. Without it each trigger is
                      served once.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                type: object
              generate:
                description: Generate lists what to make for each trigger. Nothing
                  is written unless every entry evaluates.
                items:
                  description: Generation is one step of generating.
                  properties:
                    copy:
                      description: Copy clones objects from the hub.
                      properties:
                        apiVersion:
                          description: APIVersion may be left out for a built-in kind.
                          type: string
                        kind:
                          description: Kind is such as Secret.
                          minLength: 1
                          type: string
                        labels:
                          additionalProperties:
                            type: string
                          description: Labels picks every source that has them all.
                          minProperties: 1
                          type: object
                        name:
                          description: Name picks one source. The policy waits for
                            it while it is missing.
                          minLength: 1
                          type: string
                        namespace:
                          description: Namespace is where the sources are. The default
                            is the first of the hub's source namespaces.
                          type: string
                        toNamespace:
                          description: ToNamespace is where the clones go. The default
                            is the trigger's namespace.
                          type: string
                      required:
                      - kind
                      type: object
                      x-kubernetes-validations:
                      - message: set either name or labels
                        rule: has(self.name) != has(self.labels)
                    expression:
                      description: Expression is CEL that calls generator.apply or
                        generator.patch.
                      minLength: 1
                      type: string
                    object:
                      description: Object is one object as plain YAML, which is never
                        interpolated. It goes into the trigger's namespace unless
                        it names another.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    patch:
                      description: Patch makes the object, or the template's documents,
                        partial objects, whose fields are kept in objects that are
                        someone else's.
                      type: boolean
                    template:
                      description: Template gives the objects as YAML, with placeholders.
                      properties:
                        interpolate:
                          description: Interpolate is "cel" to evaluate (( … )) placeholders,
                            or "none" (the default) to take the text as it is.
                          enum:
                          - none
                          - cel
                          type: string
                        value:
                          description: Value holds the YAML documents.
                          minLength: 1
                          type: string
                      required:
                      - value
                      type: object
                  type: object
                  x-kubernetes-validations:
                  - message: set one of object, copy, template and expression
                    rule: 'has(self.object) == has(self.copy) ? !has(self.copy) &&
                      has(self.expression) != has(self.template) : !has(self.expression)
                      && !has(self.template)'
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
              ignoreFields:
                description: |-
                  IgnoreFields are JSON pointers, such as /spec/replicas, to fields that are set at creation and then left
                  to others.
                items:
                  pattern: ^(/([^/~]|~[01])+)+$
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              matchConditions:
                description: MatchConditions are CEL expressions that must all be
                  true for a trigger.
                items:
                  description: MatchCondition represents a condition which must by
                    fulfilled for a request to be sent to a webhook.
                  properties:
                    expression:
                      description: |-
                        expression represents the expression which will be evaluated by CEL. Must evaluate to bool.
                        CEL expressions have access to the contents of the AdmissionRequest and Authorizer, organized into CEL variables:

                        'object' - The object from the incoming request. The value is null for DELETE requests.
                        'oldObject' - The existing object. The value is null for CREATE requests.
                        'request' - Attributes of the admission request(/pkg/apis/admission/types.go#AdmissionRequest).
                        'authorizer' - A CEL Authorizer. May be used to perform authorization checks for the principal (user or service account) of the request.
                          See https://pkg.go.dev/k8s.io/apiserver/pkg/cel/library#Authz
                        'authorizer.requestResource' - A CEL ResourceCheck constructed from the 'authorizer' and configured with the
                          request resource.
                        Documentation on CEL: https://kubernetes.io/docs/reference/using-api/cel/

                        Required.
                      type: string
                    name:
                      description: |-
                        name is an identifier for this match condition, used for strategic merging of MatchConditions,
                        as well as providing an identifier for logging purposes. A good name should be descriptive of
                        the associated expression.
                        Name must be a qualified name consisting of alphanumeric characters, '-', '_' or '.', and
                        must start and end with an alphanumeric character (e.g. 'MyName',  or 'my.name',  or
                        '123-abc', regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]') with an
                        optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')

                        Required.
                      type: string
                  required:
                  - expression
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              matchConstraints:
                description: 'MatchConstraints picks the triggers: the objects in
                  a member for which the policy generates.'
                properties:
                  excludeResourceRules:
                    description: |-
                      excludeResourceRules describes what operations on what resources/subresources the ValidatingAdmissionPolicy should not care about.
                      The exclude rules take precedence over include rules (if a resource matches both, it is excluded)
                    items:
                      description: NamedRuleWithOperations is a tuple of Operations
                        and Resources with ResourceNames.
                      properties:
                        apiGroups:
                          description: |-
                            apiGroups is the API groups the resources belong to. '*' is all groups.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        apiVersions:
                          description: |-
                            apiVersions is the API versions the resources belong to. '*' is all versions.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        operations:
                          description: |-
                            operations is the operations the admission hook cares about - CREATE, UPDATE, DELETE, CONNECT or *
                            for all of those operations and any future admission operations that are added.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            description: OperationType specifies an operation for
                              a request.
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resourceNames:
                          description: resourceNames is an optional white list of
                            names that the rule applies to.  An empty set means that
                            everything is allowed.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resources:
                          description: |-
                            resources is a list of resources this rule applies to.

                            For example:
                            'pods' means pods.
                            'pods/log' means the log subresource of pods.
                            '*' means all resources, but not subresources.
                            'pods/*' means all subresources of pods.
                            '*/scale' means all scale subresources.
                            '*/*' means all resources and their subresources.

                            If wildcard is present, the validation rule will ensure resources do not
                            overlap with each other.

                            Depending on the enclosing object, subresources might not be allowed.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        scope:
                          description: |-
                            scope specifies the scope of this rule.
                            Valid values are "Cluster", "Namespaced", and "*"
                            "Cluster" means that only cluster-scoped resources will match this rule.
                            Namespace API objects are cluster-scoped.
                            "Namespaced" means that only namespaced resources will match this rule.
                            "*" means that there are no scope restrictions.
                            Subresources match the scope of their parent resource.
                            Default is "*".
                          type: string
                      type: object
                      x-kubernetes-map-type: atomic
                    type: array
                    x-kubernetes-list-type: atomic
                  matchPolicy:
                    description: |-
                      matchPolicy defines how the "MatchResources" list is used to match incoming requests.
                      Allowed values are "Exact" or "Equivalent".

                      - Exact: match a request only if it exactly matches a specified rule.
                      For example, if deployments can be modified via apps/v1, apps/v1beta1, and extensions/v1beta1,
                      but "rules" only included `apiGroups:["apps"], apiVersions:["v1"], resources: ["deployments"]`,
                      a request to apps/v1beta1 or extensions/v1beta1 would not be sent to the ValidatingAdmissionPolicy.

                      - Equivalent: match a request if modifies a resource listed in rules, even via another API group or version.
                      For example, if deployments can be modified via apps/v1, apps/v1beta1, and extensions/v1beta1,
                      and "rules" only included `apiGroups:["apps"], apiVersions:["v1"], resources: ["deployments"]`,
                      a request to apps/v1beta1 or extensions/v1beta1 would be converted to apps/v1 and sent to the ValidatingAdmissionPolicy.

                      Defaults to "Equivalent"
                    type: string
                  namespaceSelector:
                    description: |-
                      namespaceSelector decides whether to run the admission control policy on an object based
                      on whether the namespace for that object matches the selector. If the
                      object itself is a namespace, the matching is performed on
                      object.metadata.labels. If the object is another cluster scoped resource,
                      it never skips the policy.

                      For example, to run the webhook on any objects whose namespace is not
                      associated with "runlevel" of "0" or "1";  you will set the selector as
                      follows:
                      "namespaceSelector": {
                        "matchExpressions": [
                          {
                            "key": "runlevel",
                            "operator": "NotIn",
                            "values": [
                              "0",
                              "1"
                            ]
                          }
                        ]
                      }

                      If instead you want to only run the policy on any objects whose
                      namespace is associated with the "environment" of "prod" or "staging";
                      you will set the selector as follows:
                      "namespaceSelector": {
                        "matchExpressions": [
                          {
                            "key": "environment",
                            "operator": "In",
                            "values": [
                              "prod",
                              "staging"
                            ]
                          }
                        ]
                      }

                      See
                      https://kubernetes.io/docs/concepts/overview/working-with-objects/labels/
                      for more examples of label selectors.

                      Default to the empty LabelSelector, which matches everything.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  objectSelector:
                    description: |-
                      objectSelector decides whether to run the validation based on if the
                      object has matching labels. objectSelector is evaluated against both
                      the oldObject and newObject that would be sent to the cel validation, and
                      is considered to match if either object matches the selector. A null
                      object (oldObject in the case of create, or newObject in the case of
                      delete) or an object that cannot have labels (like a
                      DeploymentRollback or a PodProxyOptions object) is not considered to
                      match.
                      Use the object selector only if the webhook is opt-in, because end
                      users may skip the admission webhook by setting the labels.
                      Default to the empty LabelSelector, which matches everything.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  resourceRules:
                    description: |-
                      resourceRules describes what operations on what resources/subresources the ValidatingAdmissionPolicy matches.
                      The policy cares about an operation if it matches _any_ Rule.
                    items:
                      description: NamedRuleWithOperations is a tuple of Operations
                        and Resources with ResourceNames.
                      properties:
                        apiGroups:
                          description: |-
                            apiGroups is the API groups the resources belong to. '*' is all groups.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        apiVersions:
                          description: |-
                            apiVersions is the API versions the resources belong to. '*' is all versions.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        operations:
                          description: |-
                            operations is the operations the admission hook cares about - CREATE, UPDATE, DELETE, CONNECT or *
                            for all of those operations and any future admission operations that are added.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            description: OperationType specifies an operation for
                              a request.
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resourceNames:
                          description: resourceNames is an optional white list of
                            names that the rule applies to.  An empty set means that
                            everything is allowed.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resources:
                          description: |-
                            resources is a list of resources this rule applies to.

                            For example:
                            'pods' means pods.
                            'pods/log' means the log subresource of pods.
                            '*' means all resources, but not subresources.
                            'pods/*' means all subresources of pods.
                            '*/scale' means all scale subresources.
                            '*/*' means all resources and their subresources.

                            If wildcard is present, the validation rule will ensure resources do not
                            overlap with each other.

                            Depending on the enclosing object, subresources might not be allowed.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        scope:
                          description: |-
                            scope specifies the scope of this rule.
                            Valid values are "Cluster", "Namespaced", and "*"
                            "Cluster" means that only cluster-scoped resources will match this rule.
                            Namespace API objects are cluster-scoped.
                            "Namespaced" means that only namespaced resources will match this rule.
                            "*" means that there are no scope restrictions.
                            Subresources match the scope of their parent resource.
                            Default is "*".
                          type: string
                      type: object
                      x-kubernetes-map-type: atomic
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-validations:
                - message: resourceRules needs at least one entry
                  rule: has(self.resourceRules) && size(self.resourceRules) > 0
              mode:
                description: |-
                  Mode says what a synchronized policy does about an object that is not as wanted: Observe only counts it, Repair (the
                  default) writes it, and Protect also has the member refuse other people's edits and deletions.
                enum:
                - Observe
                - Repair
                - Protect
                type: string
              onKindMissing:
                description: |-
                  OnKindMissing says what becomes of a member that lacks a kind which the policy matches, reads or generates:
                  Fail (the default) reports it, and Skip counts it as skipped and Ready.
                enum:
                - Fail
                - Skip
                type: string
              oncePerCluster:
                description: OncePerCluster makes the member itself the one trigger,
                  in place of matchConstraints.
                type: boolean
              prune:
                description: Prune limits what the policy may delete.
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
              recreateOnImmutable:
                description: |-
                  RecreateOnImmutable replaces a downstream when an immutable field is all that refuses its update. The
                  deletion obeys prune.stateful and prune.limit.
                type: boolean
              replaces:
                description: |-
                  Replaces names policies of the same kind and namespace. This one takes their downstreams over in place where it
                  wants them, with their random values, and needs no generateExisting for that.
                items:
                  maxLength: 253
                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                  type: string
                maxItems: 16
                type: array
                x-kubernetes-list-type: set
              rollout:
                description: Rollout stages each new revision over the members. Without
                  it all get the revision at once.
                properties:
                  haltOn:
                    description: |-
                      HaltOn says when a member has failed: on AnyProblem (the default), or only on NewProblems that it did not report
                      before. With NewProblems one that was already unreachable is passed over, and catches up.
                    enum:
                    - AnyProblem
                    - NewProblems
                    type: string
                  stage:
                    description: |-
                      Stage with Sources has a change of a source on the hub follow the waves, as a new revision and an edit of
                      clusterSelector always do. Selector is accepted, and changes nothing.
                    items:
                      description: Stage is a kind of change that can follow the waves.
                      enum:
                      - Selector
                      - Sources
                      type: string
                    maxItems: 2
                    type: array
                    x-kubernetes-list-type: set
                  tolerateFailures:
                    anyOf:
                    - type: integer
                    - type: string
                    description: |-
                      TolerateFailures is how many members may fail before the rollout halts: a count, or a percentage of the
                      selected members, rounded down. The default is 0.
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: must be a count or a percentage such as 10%
                      rule: 'type(self) == int ? self >= 0 : self.matches(''^(100|[1-9]?[0-9])%$'')'
                  waves:
                    description: Waves go in order. A member is in the first that
                      selects it, and members in none go last.
                    items:
                      description: Wave is one stage of a rollout.
                      properties:
                        clusterSelector:
                          description: ClusterSelector picks the wave's members. Without
                            it the wave takes all that are in no earlier wave.
                          properties:
                            matchExpressions:
                              description: MatchExpressions are requirements that
                                a member's labels must all meet.
                              items:
                                description: SelectorRequirement relates one label
                                  to a set of values.
                                properties:
                                  key:
                                    description: Key is the label's name.
                                    maxLength: 317
                                    pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    type: string
                                  operator:
                                    description: Operator is In, NotIn, Exists or
                                      DoesNotExist.
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                    type: string
                                  values:
                                    description: Values go with In and NotIn.
                                    items:
                                      description: LabelValue is the value of a label.
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                                x-kubernetes-validations:
                                - message: In and NotIn need values; Exists and DoesNotExist
                                    take none
                                  rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                                    && size(self.values) > 0)
                              maxItems: 32
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                description: LabelValue is the value of a label.
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                type: string
                              description: MatchLabels are labels that a member must
                                have.
                              maxProperties: 32
                              type: object
                              x-kubernetes-validations:
                              - message: keys must be label names
                                rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                          type: object
                          x-kubernetes-map-type: atomic
                        manual:
                          description: Manual makes the wave wait for `hub rollout
                            promote`.
                          type: boolean
                        name:
                          description: Name is shown in status.
                          maxLength: 63
                          pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                          type: string
                        soak:
                          description: Soak is how long the wave's members must have
                            been Ready before the next wave begins, such as 10m.
                          maxLength: 32
                          pattern: ^(0|([0-9]{1,5}(\.[0-9]+)?(ms|s|m|h))+)$
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 16
                    minItems: 1
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                required:
                - waves
                type: object
              suspend:
                description: Suspend stops every write, repairs included, until it
                  is unset.
                type: boolean
              triggerSource:
                description: |-
                  TriggerSource says where matchConstraints look: in each Member (the default), or on the Hub. Each selected member
                  evaluates every trigger of the hub.
                enum:
                - Member
                - Hub
                type: string
              useServerSideApply:
                description: |-
                  UseServerSideApply makes the policy own only the fields that it declares. By default it owns a
                  downstream's whole body, and fields that others add are removed.
                type: boolean
              variables:
                description: |-
                  Variables are named CEL expressions, read as variables.NAME. Each is evaluated on first use and sees the
                  ones before it.
                items:
                  description: Variable is a named CEL expression.
                  properties:
                    expression:
                      description: Expression gives the value.
                      minLength: 1
                      type: string
                    name:
                      description: Name is a CEL identifier.
                      minLength: 1
                      type: string
                  required:
                  - expression
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              webhookConfiguration:
                description: WebhookConfiguration is accepted so that Kyverno's manifests
                  apply. It has no effect.
                properties:
                  timeoutSeconds:
                    description: TimeoutSeconds has no effect.
                    format: int32
                    type: integer
                type: object
            required:
            - generate
            type: object
            x-kubernetes-validations:
            - message: set one of eachNamespace, matchConstraints and oncePerCluster
              rule: has(self.eachNamespace) || (has(self.oncePerCluster) && self.oncePerCluster)
                != has(self.matchConstraints)
            - fieldPath: .eachNamespace
              message: it stands for matchConstraints, so it cannot be set beside
                that or oncePerCluster
              rule: '!has(self.eachNamespace) || !has(self.matchConstraints) && !self.?oncePerCluster.orValue(false)'
            - fieldPath: .mode
              message: 'the modes Observe and Protect need evaluation.synchronize.enabled:
                true'
              rule: '!has(self.mode) || self.mode == ''Repair'' || self.?evaluation.?synchronize.?enabled.orValue(has(self.eachNamespace))'
          status:
            default:
              observedGeneration: -1
            description: Status sums up the policy over all members.
            properties:
              clusterSelector:
                description: ClusterSelector is the selector in force, as text.
                type: string
              conditionStatus:
                description: |-
                  ConditionStatus repeats Ready where Kyverno has it, for the tools that look there. It is set only in Kyverno's group, and
                  is absent while the policy is Progressing.
                properties:
                  message:
                    description: Message is that of the condition.
                    type: string
                  ready:
                    description: Ready is that of the condition.
                    type: boolean
                type: object
              conditions:
                description: |-
                  Conditions are Accepted (the spec compiles) and Ready (every selected member enforces this generation
                  without error). While Ready is false, Reconciling or Stalled says whether waiting can help. A policy that observes also
                  has Compliant (nothing is missing or different).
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
              failedMembers:
                description: FailedMembers counts those that are unreachable or report
                  a problem.
                format: int32
                type: integer
              failedTriggers:
                description: FailedTriggers counts those with any other problem.
                format: int32
                type: integer
              formerClusterSelector:
                description: FormerClusterSelector still holds in the waves that a
                  staged edit of the selector has not reached.
                type: string
              heldDeletions:
                description: HeldDeletions counts the deletions that wait for approval.
                format: int32
                type: integer
              history:
                description: History has the last ten edits of the revision or the
                  selector, the latest last.
                items:
                  description: HistoryEntry is one state of a policy that `hub rollout
                    undo` can go back to.
                  properties:
                    cause:
                      description: Cause is the policy's kubernetes.io/change-cause
                        annotation at the time.
                      type: string
                    clusterSelector:
                      description: ClusterSelector is the spec's at the time.
                      properties:
                        matchExpressions:
                          description: MatchExpressions are requirements that a member's
                            labels must all meet.
                          items:
                            description: SelectorRequirement relates one label to
                              a set of values.
                            properties:
                              key:
                                description: Key is the label's name.
                                maxLength: 317
                                pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                type: string
                              operator:
                                description: Operator is In, NotIn, Exists or DoesNotExist.
                                enum:
                                - In
                                - NotIn
                                - Exists
                                - DoesNotExist
                                type: string
                              values:
                                description: Values go with In and NotIn.
                                items:
                                  description: LabelValue is the value of a label.
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - key
                            - operator
                            type: object
                            x-kubernetes-validations:
                            - message: In and NotIn need values; Exists and DoesNotExist
                                take none
                              rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                                && size(self.values) > 0)
                          maxItems: 32
                          type: array
                          x-kubernetes-list-type: atomic
                        matchLabels:
                          additionalProperties:
                            description: LabelValue is the value of a label.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          description: MatchLabels are labels that a member must have.
                          maxProperties: 32
                          type: object
                          x-kubernetes-validations:
                          - message: keys must be label names
                            rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                      type: object
                      x-kubernetes-map-type: atomic
                    number:
                      description: Number grows by one with each entry.
                      format: int64
                      type: integer
                    revision:
                      description: Revision names the ControllerRevision.
                      type: string
                    sources:
                      description: Sources named the staged values of hub sources
                        at the time.
                      type: string
                    time:
                      description: Time is when the hub took it up.
                      format: date-time
                      type: string
                  required:
                  - number
                  - revision
                  - time
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              members:
                description: Members counts the members that the policy selects or
                  is still leaving.
                format: int32
                type: integer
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
              patches:
                description: Patches counts those that are in place in other people's
                  objects.
                format: int32
                type: integer
              problems:
                description: Problems are the first few, over all members.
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
              pruned:
                description: Pruned counts recent deletions towards prune.fleetLimit.
                properties:
                  count:
                    description: Count is the number of deletions that it was granted
                      in the last 10 minutes, over all members.
                    format: int32
                    type: integer
                  departed:
                    description: Departed has the part of them that was spent by assignments
                      which are gone, or about to go.
                    items:
                      description: DepartedSpending is what one assignment had spent
                        when it ended.
                      properties:
                        assignment:
                          description: Assignment is the UID of the PolicyAssignment.
                          type: string
                        count:
                          description: Count is their number.
                          format: int32
                          type: integer
                        member:
                          description: Member names the MemberCluster.
                          type: string
                        time:
                          description: Time is one by which they had all been made.
                          format: date-time
                          type: string
                      required:
                      - assignment
                      - count
                      - member
                      - time
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - count
                type: object
              readyMembers:
                description: ReadyMembers counts those that enforce the current revision
                  without error.
                format: int32
                type: integer
              revision:
                description: Revision names the ControllerRevision of the last spec
                  that compiled.
                type: string
              rollout:
                description: Rollout is present while a staged rollout is under way.
                properties:
                  behindMembers:
                    description: BehindMembers counts the members that were given
                      the change, and cannot be heard from.
                    format: int32
                    type: integer
                  change:
                    description: Change identifies what is rolled out. A promotion
                      holds only for it.
                    type: string
                  failedMembers:
                    description: FailedMembers counts the failures in the waves that
                      have begun.
                    format: int32
                    type: integer
                  gate:
                    description: 'Gate is what `hub rollout promote` would open now,
                      if anything: wave/NAME, past/NAME, selector or retry.'
                    type: string
                  halted:
                    description: |-
                      Halted is true while there are more failures than tolerateFailures, a whole wave is not Ready, a staged selector
                      matches nothing, or the rollout was undone.
                    type: boolean
                  updatedMembers:
                    description: UpdatedMembers counts the members that have taken
                      the change up.
                    format: int32
                    type: integer
                  waitingFor:
                    description: WaitingFor says what must happen next.
                    type: string
                  wave:
                    description: Wave is the latest wave to have begun. It is empty
                      before the first.
                    type: string
                required:
                - failedMembers
                - updatedMembers
                - waitingFor
                - wave
                type: object
              rotations:
                description: Rotations has the last ten changes of staged sources,
                  the latest last.
                items:
                  description: Rotation is one change of a policy's staged sources.
                  properties:
                    changed:
                      description: Changed names the first few sources that have changed,
                        come or gone. It is empty if the earlier values were lost.
                      type: string
                    sources:
                      description: Sources names the values that it has put in force.
                      type: string
                    time:
                      description: Time is when the hub took it up.
                      format: date-time
                      type: string
                  required:
                  - sources
                  - time
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              skippedMembers:
                description: 'SkippedMembers counts the Ready ones that lack a kind,
                  under onKindMissing: Skip.'
                format: int32
                type: integer
              skippedTriggers:
                description: SkippedTriggers counts the objects that match, and are
                  passed over because the hub generated them.
                format: int32
                type: integer
              sources:
                description: Sources names the latest staged values of hub sources.
                type: string
              stableRevision:
                description: StableRevision is the last revision whose rollout finished.
                type: string
              stableSources:
                description: StableSources names the last that reached every member.
                type: string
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
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.members
      name: Members
      type: integer
    - jsonPath: .status.readyMembers
      name: Members-Ready
      type: integer
    - jsonPath: .status.downstreams
      name: Downstreams
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: GeneratingPolicy creates objects in every selected member for
          each object that it matches there.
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
            description: Spec says what to generate, for which objects, in which members.
            properties:
              adopt:
                description: |-
                  Adopt says which existing objects the policy may take over when it wants their name: Never (the default),
                  Identical (those that are as it wants them), Kyverno (those that Kyverno generated) or Always (any that no other policy
                  or hub owns).
                enum:
                - Never
                - Identical
                - Kyverno
                - Always
                type: string
              auditAnnotations:
                description: AuditAnnotations are shown on the Event that reports
                  what was generated.
                items:
                  description: AuditAnnotation describes how to produce an audit annotation
                    for an API request.
                  properties:
                    key:
                      description: |-
                        key specifies the audit annotation key. The audit annotation keys of
                        a ValidatingAdmissionPolicy must be unique. The key must be a qualified
                        name ([A-Za-z0-9][-A-Za-z0-9_.]*) no more than 63 bytes in length.

                        The key is combined with the resource name of the
                        ValidatingAdmissionPolicy to construct an audit annotation key:
                        "{ValidatingAdmissionPolicy name}/{key}".

                        If an admission webhook uses the same resource name as this ValidatingAdmissionPolicy
                        and the same audit annotation key, the annotation key will be identical.
                        In this case, the first annotation written with the key will be included
                        in the audit event and all subsequent annotations with the same key
                        will be discarded.

                        Required.
                      type: string
                    valueExpression:
                      description: |-
                        valueExpression represents the expression which is evaluated by CEL to
                        produce an audit annotation value. The expression must evaluate to either
                        a string or null value. If the expression evaluates to a string, the
                        audit annotation is included with the string value. If the expression
                        evaluates to null or empty string the audit annotation will be omitted.
                        The valueExpression may be no longer than 5kb in length.
                        If the result of the valueExpression is more than 10kb in length, it
                        will be truncated to 10kb.

                        If multiple ValidatingAdmissionPolicyBinding resources match an
                        API request, then the valueExpression will be evaluated for
                        each binding. All unique values produced by the valueExpressions
                        will be joined together in a comma-separated list.

                        Required.
                      type: string
                  required:
                  - key
                  - valueExpression
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              clusterSelector:
                description: ClusterSelector picks members by their labels. Without
                  it the policy runs in all of them.
                properties:
                  matchExpressions:
                    description: MatchExpressions are requirements that a member's
                      labels must all meet.
                    items:
                      description: SelectorRequirement relates one label to a set
                        of values.
                      properties:
                        key:
                          description: Key is the label's name.
                          maxLength: 317
                          pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          type: string
                        operator:
                          description: Operator is In, NotIn, Exists or DoesNotExist.
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          type: string
                        values:
                          description: Values go with In and NotIn.
                          items:
                            description: LabelValue is the value of a label.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                      x-kubernetes-validations:
                      - message: In and NotIn need values; Exists and DoesNotExist
                          take none
                        rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                          && size(self.values) > 0)
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      description: LabelValue is the value of a label.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                      type: string
                    description: MatchLabels are labels that a member must have.
                    maxProperties: 32
                    type: object
                    x-kubernetes-validations:
                    - message: keys must be label names
                      rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                type: object
                x-kubernetes-map-type: atomic
              eachNamespace:
                description: |-
                  EachNamespace makes the namespaces with some labels the triggers, in place of matchConstraints. {} picks all. With it,
                  synchronize and generateExisting are on and skipBackgroundRequests is off, unless they are set.
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
                          type: string
                        operator:
                          description: |-
                            operator represents a key's relationship to a set of values.
                            Valid operators are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: |-
                            values is an array of string values. If the operator is In or NotIn,
                            the values array must be non-empty. If the operator is Exists or DoesNotExist,
                            the values array must be empty. This array is replaced during a strategic
                            merge patch.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: |-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                      map is equivalent to an element of matchExpressions, whose key field is "key", the
                      operator is "In", and the values array contains only "value". The requirements are ANDed.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              evaluation:
                description: Evaluation says when the policy runs and whether its
                  downstreams are kept in sync.
                properties:
                  admission:
                    description: Admission, on by default, takes up objects that are
                      created, changed or deleted after the policy starts.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  generateExisting:
                    description: GenerateExisting also takes up objects that were
                      there before the policy started.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  orphanDownstreamOnPolicyDelete:
                    description: |-
                      OrphanDownstreamOnPolicyDelete leaves synchronized downstreams in place when the policy is deleted or stops
                      selecting a member.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  orphanDownstreamOnTriggerDelete:
                    description: OrphanDownstreamOnTriggerDelete leaves a trigger's
                      synchronized downstreams in place when the trigger is deleted.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                      kinds:
                        description: Kinds, such as ConfigMap, are those of the triggers
                          that it holds for. Without any it holds for all.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  skipBackgroundRequests:
                    description: |-
                      SkipBackgroundRequests, true by default, keeps objects that the hub generated from being triggers, but for
                      those made for a trigger on the hub. Even when it is false, a downstream never triggers its own policy.
                    type: boolean
                  synchronize:
                    description: |-
                      Synchronize keeps downstreams as the policy says: repaired, updated and pruned. Without it each trigger is
                      served once.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                type: object
              generate:
                description: Generate lists what to make for each trigger. Nothing
                  is written unless every entry evaluates.
                items:
                  description: Generation is one step of generating.
                  properties:
                    copy:
                      description: Copy clones objects from the hub.
                      properties:
                        apiVersion:
                          description: APIVersion may be left out for a built-in kind.
                          type: string
                        kind:
                          description: Kind is such as Secret.
                          minLength: 1
                          type: string
                        labels:
                          additionalProperties:
                            type: string
                          description: Labels picks every source that has them all.
                          minProperties: 1
                          type: object
                        name:
                          description: Name picks one source. The policy waits for
                            it while it is missing.
                          minLength: 1
                          type: string
                        namespace:
                          description: Namespace is where the sources are. The default
                            is the first of the hub's source namespaces.
                          type: string
                        toNamespace:
                          description: ToNamespace is where the clones go. The default
                            is the trigger's namespace.
                          type: string
                      required:
                      - kind
                      type: object
                      x-kubernetes-validations:
                      - message: set either name or labels
                        rule: has(self.name) != has(self.labels)
                    expression:
                      description: Expression is CEL that calls generator.apply or
                        generator.patch.
                      minLength: 1
                      type: string
                    object:
                      description: Object is one object as plain YAML, which is never
                        interpolated. It goes into the trigger's namespace unless
                        it names another.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    patch:
                      description: Patch makes the object, or the template's documents,
                        partial objects, whose fields are kept in objects that are
                        someone else's.
                      type: boolean
                    template:
                      description: Template gives the objects as YAML, with placeholders.
                      properties:
                        interpolate:
                          description: Interpolate is "cel" to evaluate (( … )) placeholders,
                            or "none" (the default) to take the text as it is.
                          enum:
                          - none
                          - cel
                          type: string
                        value:
                          description: Value holds the YAML documents.
                          minLength: 1
                          type: string
                      required:
                      - value
                      type: object
                  type: object
                  x-kubernetes-validations:
                  - message: set one of object, copy, template and expression
                    rule: 'has(self.object) == has(self.copy) ? !has(self.copy) &&
                      has(self.expression) != has(self.template) : !has(self.expression)
                      && !has(self.template)'
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
              ignoreFields:
                description: |-
                  IgnoreFields are JSON pointers, such as /spec/replicas, to fields that are set at creation and then left
                  to others.
                items:
                  pattern: ^(/([^/~]|~[01])+)+$
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              matchConditions:
                description: MatchConditions are CEL expressions that must all be
                  true for a trigger.
                items:
                  description: MatchCondition represents a condition which must by
                    fulfilled for a request to be sent to a webhook.
                  properties:
                    expression:
                      description: |-
                        expression represents the expression which will be evaluated by CEL. Must evaluate to bool.
                        CEL expressions have access to the contents of the AdmissionRequest and Authorizer, organized into CEL variables:

                        'object' - The object from the incoming request. The value is null for DELETE requests.
                        'oldObject' - The existing object. The value is null for CREATE requests.
                        'request' - Attributes of the admission request(/pkg/apis/admission/types.go#AdmissionRequest).
                        'authorizer' - A CEL Authorizer. May be used to perform authorization checks for the principal (user or service account) of the request.
                          See https://pkg.go.dev/k8s.io/apiserver/pkg/cel/library#Authz
                        'authorizer.requestResource' - A CEL ResourceCheck constructed from the 'authorizer' and configured with the
                          request resource.
                        Documentation on CEL: https://kubernetes.io/docs/reference/using-api/cel/

                        Required.
                      type: string
                    name:
                      description: |-
                        name is an identifier for this match condition, used for strategic merging of MatchConditions,
                        as well as providing an identifier for logging purposes. A good name should be descriptive of
                        the associated expression.
                        Name must be a qualified name consisting of alphanumeric characters, '-', '_' or '.', and
                        must start and end with an alphanumeric character (e.g. 'MyName',  or 'my.name',  or
                        '123-abc', regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]') with an
                        optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')

                        Required.
                      type: string
                  required:
                  - expression
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              matchConstraints:
                description: 'MatchConstraints picks the triggers: the objects in
                  a member for which the policy generates.'
                properties:
                  excludeResourceRules:
                    description: |-
                      excludeResourceRules describes what operations on what resources/subresources the ValidatingAdmissionPolicy should not care about.
                      The exclude rules take precedence over include rules (if a resource matches both, it is excluded)
                    items:
                      description: NamedRuleWithOperations is a tuple of Operations
                        and Resources with ResourceNames.
                      properties:
                        apiGroups:
                          description: |-
                            apiGroups is the API groups the resources belong to. '*' is all groups.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        apiVersions:
                          description: |-
                            apiVersions is the API versions the resources belong to. '*' is all versions.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        operations:
                          description: |-
                            operations is the operations the admission hook cares about - CREATE, UPDATE, DELETE, CONNECT or *
                            for all of those operations and any future admission operations that are added.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            description: OperationType specifies an operation for
                              a request.
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resourceNames:
                          description: resourceNames is an optional white list of
                            names that the rule applies to.  An empty set means that
                            everything is allowed.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resources:
                          description: |-
                            resources is a list of resources this rule applies to.

                            For example:
                            'pods' means pods.
                            'pods/log' means the log subresource of pods.
                            '*' means all resources, but not subresources.
                            'pods/*' means all subresources of pods.
                            '*/scale' means all scale subresources.
                            '*/*' means all resources and their subresources.

                            If wildcard is present, the validation rule will ensure resources do not
                            overlap with each other.

                            Depending on the enclosing object, subresources might not be allowed.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        scope:
                          description: |-
                            scope specifies the scope of this rule.
                            Valid values are "Cluster", "Namespaced", and "*"
                            "Cluster" means that only cluster-scoped resources will match this rule.
                            Namespace API objects are cluster-scoped.
                            "Namespaced" means that only namespaced resources will match this rule.
                            "*" means that there are no scope restrictions.
                            Subresources match the scope of their parent resource.
                            Default is "*".
                          type: string
                      type: object
                      x-kubernetes-map-type: atomic
                    type: array
                    x-kubernetes-list-type: atomic
                  matchPolicy:
                    description: |-
                      matchPolicy defines how the "MatchResources" list is used to match incoming requests.
                      Allowed values are "Exact" or "Equivalent".

                      - Exact: match a request only if it exactly matches a specified rule.
                      For example, if deployments can be modified via apps/v1, apps/v1beta1, and extensions/v1beta1,
                      but "rules" only included `apiGroups:["apps"], apiVersions:["v1"], resources: ["deployments"]`,
                      a request to apps/v1beta1 or extensions/v1beta1 would not be sent to the ValidatingAdmissionPolicy.

                      - Equivalent: match a request if modifies a resource listed in rules, even via another API group or version.
                      For example, if deployments can be modified via apps/v1, apps/v1beta1, and extensions/v1beta1,
                      and "rules" only included `apiGroups:["apps"], apiVersions:["v1"], resources: ["deployments"]`,
                      a request to apps/v1beta1 or extensions/v1beta1 would be converted to apps/v1 and sent to the ValidatingAdmissionPolicy.

                      Defaults to "Equivalent"
                    type: string
                  namespaceSelector:
                    description: |-
                      namespaceSelector decides whether to run the admission control policy on an object based
                      on whether the namespace for that object matches the selector. If the
                      object itself is a namespace, the matching is performed on
                      object.metadata.labels. If the object is another cluster scoped resource,
                      it never skips the policy.

                      For example, to run the webhook on any objects whose namespace is not
                      associated with "runlevel" of "0" or "1";  you will set the selector as
                      follows:
                      "namespaceSelector": {
                        "matchExpressions": [
                          {
                            "key": "runlevel",
                            "operator": "NotIn",
                            "values": [
                              "0",
                              "1"
                            ]
                          }
                        ]
                      }

                      If instead you want to only run the policy on any objects whose
                      namespace is associated with the "environment" of "prod" or "staging";
                      you will set the selector as follows:
                      "namespaceSelector": {
                        "matchExpressions": [
                          {
                            "key": "environment",
                            "operator": "In",
                            "values": [
                              "prod",
                              "staging"
                            ]
                          }
                        ]
                      }

                      See
                      https://kubernetes.io/docs/concepts/overview/working-with-objects/labels/
                      for more examples of label selectors.

                      Default to the empty LabelSelector, which matches everything.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  objectSelector:
                    description: |-
                      objectSelector decides whether to run the validation based on if the
                      object has matching labels. objectSelector is evaluated against both
                      the oldObject and newObject that would be sent to the cel validation, and
                      is considered to match if either object matches the selector. A null
                      object (oldObject in the case of create, or newObject in the case of
                      delete) or an object that cannot have labels (like a
                      DeploymentRollback or a PodProxyOptions object) is not considered to
                      match.
                      Use the object selector only if the webhook is opt-in, because end
                      users may skip the admission webhook by setting the labels.
                      Default to the empty LabelSelector, which matches everything.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  resourceRules:
                    description: |-
                      resourceRules describes what operations on what resources/subresources the ValidatingAdmissionPolicy matches.
                      The policy cares about an operation if it matches _any_ Rule.
                    items:
                      description: NamedRuleWithOperations is a tuple of Operations
                        and Resources with ResourceNames.
                      properties:
                        apiGroups:
                          description: |-
                            apiGroups is the API groups the resources belong to. '*' is all groups.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        apiVersions:
                          description: |-
                            apiVersions is the API versions the resources belong to. '*' is all versions.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        operations:
                          description: |-
                            operations is the operations the admission hook cares about - CREATE, UPDATE, DELETE, CONNECT or *
                            for all of those operations and any future admission operations that are added.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            description: OperationType specifies an operation for
                              a request.
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resourceNames:
                          description: resourceNames is an optional white list of
                            names that the rule applies to.  An empty set means that
                            everything is allowed.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resources:
                          description: |-
                            resources is a list of resources this rule applies to.

                            For example:
                            'pods' means pods.
                            'pods/log' means the log subresource of pods.
                            '*' means all resources, but not subresources.
                            'pods/*' means all subresources of pods.
                            '*/scale' means all scale subresources.
                            '*/*' means all resources and their subresources.

                            If wildcard is present, the validation rule will ensure resources do not
                            overlap with each other.

                            Depending on the enclosing object, subresources might not be allowed.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        scope:
                          description: |-
                            scope specifies the scope of this rule.
                            Valid values are "Cluster", "Namespaced", and "*"
                            "Cluster" means that only cluster-scoped resources will match this rule.
                            Namespace API objects are cluster-scoped.
                            "Namespaced" means that only namespaced resources will match this rule.
                            "*" means that there are no scope restrictions.
                            Subresources match the scope of their parent resource.
                            Default is "*".
                          type: string
                      type: object
                      x-kubernetes-map-type: atomic
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-validations:
                - message: resourceRules needs at least one entry
                  rule: has(self.resourceRules) && size(self.resourceRules) > 0
              mode:
                description: |-
                  Mode says what a synchronized policy does about an object that is not as wanted: Observe only counts it, Repair (the
                  default) writes it, and Protect also has the member refuse other people's edits and deletions.
                enum:
                - Observe
                - Repair
                - Protect
                type: string
              onKindMissing:
                description: |-
                  OnKindMissing says what becomes of a member that lacks a kind which the policy matches, reads or generates:
                  Fail (the default) reports it, and Skip counts it as skipped and Ready.
                enum:
                - Fail
                - Skip
                type: string
              oncePerCluster:
                description: OncePerCluster makes the member itself the one trigger,
                  in place of matchConstraints.
                type: boolean
              prune:
                description: Prune limits what the policy may delete.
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
              recreateOnImmutable:
                description: |-
                  RecreateOnImmutable replaces a downstream when an immutable field is all that refuses its update. The
                  deletion obeys prune.stateful and prune.limit.
                type: boolean
              replaces:
                description: |-
                  Replaces names policies of the same kind and namespace. This one takes their downstreams over in place where it
                  wants them, with their random values, and needs no generateExisting for that.
                items:
                  maxLength: 253
                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                  type: string
                maxItems: 16
                type: array
                x-kubernetes-list-type: set
              rollout:
                description: Rollout stages each new revision over the members. Without
                  it all get the revision at once.
                properties:
                  haltOn:
                    description: |-
                      HaltOn says when a member has failed: on AnyProblem (the default), or only on NewProblems that it did not report
                      before. With NewProblems one that was already unreachable is passed over, and catches up.
                    enum:
                    - AnyProblem
                    - NewProblems
                    type: string
                  stage:
                    description: |-
                      Stage with Sources has a change of a source on the hub follow the waves, as a new revision and an edit of
                      clusterSelector always do. Selector is accepted, and changes nothing.
                    items:
                      description: Stage is a kind of change that can follow the waves.
                      enum:
                      - Selector
                      - Sources
                      type: string
                    maxItems: 2
                    type: array
                    x-kubernetes-list-type: set
                  tolerateFailures:
                    anyOf:
                    - type: integer
                    - type: string
                    description: |-
                      TolerateFailures is how many members may fail before the rollout halts: a count, or a percentage of the
                      selected members, rounded down. The default is 0.
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: must be a count or a percentage such as 10%
                      rule: 'type(self) == int ? self >= 0 : self.matches(''^(100|[1-9]?[0-9])%$'')'
                  waves:
                    description: Waves go in order. A member is in the first that
                      selects it, and members in none go last.
                    items:
                      description: Wave is one stage of a rollout.
                      properties:
                        clusterSelector:
                          description: ClusterSelector picks the wave's members. Without
                            it the wave takes all that are in no earlier wave.
                          properties:
                            matchExpressions:
                              description: MatchExpressions are requirements that
                                a member's labels must all meet.
                              items:
                                description: SelectorRequirement relates one label
                                  to a set of values.
                                properties:
                                  key:
                                    description: Key is the label's name.
                                    maxLength: 317
                                    pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    type: string
                                  operator:
                                    description: Operator is In, NotIn, Exists or
                                      DoesNotExist.
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                    type: string
                                  values:
                                    description: Values go with In and NotIn.
                                    items:
                                      description: LabelValue is the value of a label.
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                                x-kubernetes-validations:
                                - message: In and NotIn need values; Exists and DoesNotExist
                                    take none
                                  rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                                    && size(self.values) > 0)
                              maxItems: 32
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                description: LabelValue is the value of a label.
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                type: string
                              description: MatchLabels are labels that a member must
                                have.
                              maxProperties: 32
                              type: object
                              x-kubernetes-validations:
                              - message: keys must be label names
                                rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                          type: object
                          x-kubernetes-map-type: atomic
                        manual:
                          description: Manual makes the wave wait for `hub rollout
                            promote`.
                          type: boolean
                        name:
                          description: Name is shown in status.
                          maxLength: 63
                          pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                          type: string
                        soak:
                          description: Soak is how long the wave's members must have
                            been Ready before the next wave begins, such as 10m.
                          maxLength: 32
                          pattern: ^(0|([0-9]{1,5}(\.[0-9]+)?(ms|s|m|h))+)$
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 16
                    minItems: 1
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                required:
                - waves
                type: object
              suspend:
                description: Suspend stops every write, repairs included, until it
                  is unset.
                type: boolean
              triggerSource:
                description: |-
                  TriggerSource says where matchConstraints look: in each Member (the default), or on the Hub. Each selected member
                  evaluates every trigger of the hub.
                enum:
                - Member
                - Hub
                type: string
              useServerSideApply:
                description: |-
                  UseServerSideApply makes the policy own only the fields that it declares. By default it owns a
                  downstream's whole body, and fields that others add are removed.
                type: boolean
              variables:
                description: |-
                  Variables are named CEL expressions, read as variables.NAME. Each is evaluated on first use and sees the
                  ones before it.
                items:
                  description: Variable is a named CEL expression.
                  properties:
                    expression:
                      description: Expression gives the value.
                      minLength: 1
                      type: string
                    name:
                      description: Name is a CEL identifier.
                      minLength: 1
                      type: string
                  required:
                  - expression
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              webhookConfiguration:
                description: WebhookConfiguration is accepted so that Kyverno's manifests
                  apply. It has no effect.
                properties:
                  timeoutSeconds:
                    description: TimeoutSeconds has no effect.
                    format: int32
                    type: integer
                type: object
            required:
            - generate
            type: object
            x-kubernetes-validations:
            - message: set one of eachNamespace, matchConstraints and oncePerCluster
              rule: has(self.eachNamespace) || (has(self.oncePerCluster) && self.oncePerCluster)
                != has(self.matchConstraints)
            - fieldPath: .eachNamespace
              message: it stands for matchConstraints, so it cannot be set beside
                that or oncePerCluster
              rule: '!has(self.eachNamespace) || !has(self.matchConstraints) && !self.?oncePerCluster.orValue(false)'
            - fieldPath: .mode
              message: 'the modes Observe and Protect need evaluation.synchronize.enabled:
                true'
              rule: '!has(self.mode) || self.mode == ''Repair'' || self.?evaluation.?synchronize.?enabled.orValue(has(self.eachNamespace))'
          status:
            default:
              observedGeneration: -1
            description: Status sums up the policy over all members.
            properties:
              clusterSelector:
                description: ClusterSelector is the selector in force, as text.
                type: string
              conditionStatus:
                description: |-
                  ConditionStatus repeats Ready where Kyverno has it, for the tools that look there. It is set only in Kyverno's group, and
                  is absent while the policy is Progressing.
                properties:
                  message:
                    description: Message is that of the condition.
                    type: string
                  ready:
                    description: Ready is that of the condition.
                    type: boolean
                type: object
              conditions:
                description: |-
                  Conditions are Accepted (the spec compiles) and Ready (every selected member enforces this generation
                  without error). While Ready is false, Reconciling or Stalled says whether waiting can help. A policy that observes also
                  has Compliant (nothing is missing or different).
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
              failedMembers:
                description: FailedMembers counts those that are unreachable or report
                  a problem.
                format: int32
                type: integer
              failedTriggers:
                description: FailedTriggers counts those with any other problem.
                format: int32
                type: integer
              formerClusterSelector:
                description: FormerClusterSelector still holds in the waves that a
                  staged edit of the selector has not reached.
                type: string
              heldDeletions:
                description: HeldDeletions counts the deletions that wait for approval.
                format: int32
                type: integer
              history:
                description: History has the last ten edits of the revision or the
                  selector, the latest last.
                items:
                  description: HistoryEntry is one state of a policy that `hub rollout
                    undo` can go back to.
                  properties:
                    cause:
                      description: Cause is the policy's kubernetes.io/change-cause
                        annotation at the time.
                      type: string
                    clusterSelector:
                      description: ClusterSelector is the spec's at the time.
                      properties:
                        matchExpressions:
                          description: MatchExpressions are requirements that a member's
                            labels must all meet.
                          items:
                            description: SelectorRequirement relates one label to
                              a set of values.
                            properties:
                              key:
                                description: Key is the label's name.
                                maxLength: 317
                                pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                type: string
                              operator:
                                description: Operator is In, NotIn, Exists or DoesNotExist.
                                enum:
                                - In
                                - NotIn
                                - Exists
                                - DoesNotExist
                                type: string
                              values:
                                description: Values go with In and NotIn.
                                items:
                                  description: LabelValue is the value of a label.
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - key
                            - operator
                            type: object
                            x-kubernetes-validations:
                            - message: In and NotIn need values; Exists and DoesNotExist
                                take none
                              rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                                && size(self.values) > 0)
                          maxItems: 32
                          type: array
                          x-kubernetes-list-type: atomic
                        matchLabels:
                          additionalProperties:
                            description: LabelValue is the value of a label.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          description: MatchLabels are labels that a member must have.
                          maxProperties: 32
                          type: object
                          x-kubernetes-validations:
                          - message: keys must be label names
                            rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                      type: object
                      x-kubernetes-map-type: atomic
                    number:
                      description: Number grows by one with each entry.
                      format: int64
                      type: integer
                    revision:
                      description: Revision names the ControllerRevision.
                      type: string
                    sources:
                      description: Sources named the staged values of hub sources
                        at the time.
                      type: string
                    time:
                      description: Time is when the hub took it up.
                      format: date-time
                      type: string
                  required:
                  - number
                  - revision
                  - time
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              members:
                description: Members counts the members that the policy selects or
                  is still leaving.
                format: int32
                type: integer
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
              patches:
                description: Patches counts those that are in place in other people's
                  objects.
                format: int32
                type: integer
              problems:
                description: Problems are the first few, over all members.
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
              pruned:
                description: Pruned counts recent deletions towards prune.fleetLimit.
                properties:
                  count:
                    description: Count is the number of deletions that it was granted
                      in the last 10 minutes, over all members.
                    format: int32
                    type: integer
                  departed:
                    description: Departed has the part of them that was spent by assignments
                      which are gone, or about to go.
                    items:
                      description: DepartedSpending is what one assignment had spent
                        when it ended.
                      properties:
                        assignment:
                          description: Assignment is the UID of the PolicyAssignment.
                          type: string
                        count:
                          description: Count is their number.
                          format: int32
                          type: integer
                        member:
                          description: Member names the MemberCluster.
                          type: string
                        time:
                          description: Time is one by which they had all been made.
                          format: date-time
                          type: string
                      required:
                      - assignment
                      - count
                      - member
                      - time
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - count
                type: object
              readyMembers:
                description: ReadyMembers counts those that enforce the current revision
                  without error.
                format: int32
                type: integer
              revision:
                description: Revision names the ControllerRevision of the last spec
                  that compiled.
                type: string
              rollout:
                description: Rollout is present while a staged rollout is under way.
                properties:
                  behindMembers:
                    description: BehindMembers counts the members that were given
                      the change, and cannot be heard from.
                    format: int32
                    type: integer
                  change:
                    description: Change identifies what is rolled out. A promotion
                      holds only for it.
                    type: string
                  failedMembers:
                    description: FailedMembers counts the failures in the waves that
                      have begun.
                    format: int32
                    type: integer
                  gate:
                    description: 'Gate is what `hub rollout promote` would open now,
                      if anything: wave/NAME, past/NAME, selector or retry.'
                    type: string
                  halted:
                    description: |-
                      Halted is true while there are more failures than tolerateFailures, a whole wave is not Ready, a staged selector
                      matches nothing, or the rollout was undone.
                    type: boolean
                  updatedMembers:
                    description: UpdatedMembers counts the members that have taken
                      the change up.
                    format: int32
                    type: integer
                  waitingFor:
                    description: WaitingFor says what must happen next.
                    type: string
                  wave:
                    description: Wave is the latest wave to have begun. It is empty
                      before the first.
                    type: string
                required:
                - failedMembers
                - updatedMembers
                - waitingFor
                - wave
                type: object
              rotations:
                description: Rotations has the last ten changes of staged sources,
                  the latest last.
                items:
                  description: Rotation is one change of a policy's staged sources.
                  properties:
                    changed:
                      description: Changed names the first few sources that have changed,
                        come or gone. It is empty if the earlier values were lost.
                      type: string
                    sources:
                      description: Sources names the values that it has put in force.
                      type: string
                    time:
                      description: Time is when the hub took it up.
                      format: date-time
                      type: string
                  required:
                  - sources
                  - time
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              skippedMembers:
                description: 'SkippedMembers counts the Ready ones that lack a kind,
                  under onKindMissing: Skip.'
                format: int32
                type: integer
              skippedTriggers:
                description: SkippedTriggers counts the objects that match, and are
                  passed over because the hub generated them.
                format: int32
                type: integer
              sources:
                description: Sources names the latest staged values of hub sources.
                type: string
              stableRevision:
                description: StableRevision is the last revision whose rollout finished.
                type: string
              stableSources:
                description: StableSources names the last that reached every member.
                type: string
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
    storage: false
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    fleetgen.io/crd: "true"
  name: namespacedgeneratingpolicies.policies.kyverno.io
spec:
  group: policies.kyverno.io
  names:
    categories:
    - fleetgen
    - kyverno
    kind: NamespacedGeneratingPolicy
    listKind: NamespacedGeneratingPolicyList
    plural: namespacedgeneratingpolicies
    singular: namespacedgeneratingpolicy
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.members
      name: Members
      type: integer
    - jsonPath: .status.readyMembers
      name: Members-Ready
      type: integer
    - jsonPath: .status.downstreams
      name: Downstreams
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          NamespacedGeneratingPolicy is a GeneratingPolicy confined to the members' namespace of the same name as its own.
          It acts there as the ServiceAccount "fleetgen", and cannot read the hub.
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
            description: Spec says what to generate, for which objects, in which members.
            properties:
              adopt:
                description: |-
                  Adopt says which existing objects the policy may take over when it wants their name: Never (the default),
                  Identical (those that are as it wants them), Kyverno (those that Kyverno generated) or Always (any that no other policy
                  or hub owns).
                enum:
                - Never
                - Identical
                - Kyverno
                - Always
                type: string
              auditAnnotations:
                description: AuditAnnotations are shown on the Event that reports
                  what was generated.
                items:
                  description: AuditAnnotation describes how to produce an audit annotation
                    for an API request.
                  properties:
                    key:
                      description: |-
                        key specifies the audit annotation key. The audit annotation keys of
                        a ValidatingAdmissionPolicy must be unique. The key must be a qualified
                        name ([A-Za-z0-9][-A-Za-z0-9_.]*) no more than 63 bytes in length.

                        The key is combined with the resource name of the
                        ValidatingAdmissionPolicy to construct an audit annotation key:
                        "{ValidatingAdmissionPolicy name}/{key}".

                        If an admission webhook uses the same resource name as this ValidatingAdmissionPolicy
                        and the same audit annotation key, the annotation key will be identical.
                        In this case, the first annotation written with the key will be included
                        in the audit event and all subsequent annotations with the same key
                        will be discarded.

                        Required.
                      type: string
                    valueExpression:
                      description: |-
                        valueExpression represents the expression which is evaluated by CEL to
                        produce an audit annotation value. The expression must evaluate to either
                        a string or null value. If the expression evaluates to a string, the
                        audit annotation is included with the string value. If the expression
                        evaluates to null or empty string the audit annotation will be omitted.
                        The valueExpression may be no longer than 5kb in length.
                        If the result of the valueExpression is more than 10kb in length, it
                        will be truncated to 10kb.

                        If multiple ValidatingAdmissionPolicyBinding resources match an
                        API request, then the valueExpression will be evaluated for
                        each binding. All unique values produced by the valueExpressions
                        will be joined together in a comma-separated list.

                        Required.
                      type: string
                  required:
                  - key
                  - valueExpression
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              clusterSelector:
                description: ClusterSelector picks members by their labels. Without
                  it the policy runs in all of them.
                properties:
                  matchExpressions:
                    description: MatchExpressions are requirements that a member's
                      labels must all meet.
                    items:
                      description: SelectorRequirement relates one label to a set
                        of values.
                      properties:
                        key:
                          description: Key is the label's name.
                          maxLength: 317
                          pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          type: string
                        operator:
                          description: Operator is In, NotIn, Exists or DoesNotExist.
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          type: string
                        values:
                          description: Values go with In and NotIn.
                          items:
                            description: LabelValue is the value of a label.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                      x-kubernetes-validations:
                      - message: In and NotIn need values; Exists and DoesNotExist
                          take none
                        rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                          && size(self.values) > 0)
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      description: LabelValue is the value of a label.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                      type: string
                    description: MatchLabels are labels that a member must have.
                    maxProperties: 32
                    type: object
                    x-kubernetes-validations:
                    - message: keys must be label names
                      rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                type: object
                x-kubernetes-map-type: atomic
              eachNamespace:
                description: |-
                  EachNamespace makes the namespaces with some labels the triggers, in place of matchConstraints. {} picks all. With it,
                  synchronize and generateExisting are on and skipBackgroundRequests is off, unless they are set.
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
                          type: string
                        operator:
                          description: |-
                            operator represents a key's relationship to a set of values.
                            Valid operators are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: |-
                            values is an array of string values. If the operator is In or NotIn,
                            the values array must be non-empty. If the operator is Exists or DoesNotExist,
                            the values array must be empty. This array is replaced during a strategic
                            merge patch.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: |-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                      map is equivalent to an element of matchExpressions, whose key field is "key", the
                      operator is "In", and the values array contains only "value". The requirements are ANDed.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              evaluation:
                description: Evaluation says when the policy runs and whether its
                  downstreams are kept in sync.
                properties:
                  admission:
                    description: Admission, on by default, takes up objects that are
                      created, changed or deleted after the policy starts.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  generateExisting:
                    description: GenerateExisting also takes up objects that were
                      there before the policy started.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  orphanDownstreamOnPolicyDelete:
                    description: |-
                      OrphanDownstreamOnPolicyDelete leaves synchronized downstreams in place when the policy is deleted or stops
                      selecting a member.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  orphanDownstreamOnTriggerDelete:
                    description: OrphanDownstreamOnTriggerDelete leaves a trigger's
                      synchronized downstreams in place when the trigger is deleted.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                      kinds:
                        description: Kinds, such as ConfigMap, are those of the triggers
                          that it holds for. Without any it holds for all.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  skipBackgroundRequests:
                    description: |-
                      SkipBackgroundRequests, true by default, keeps objects that the hub generated from being triggers, but for
                      those made for a trigger on the hub. Even when it is false, a downstream never triggers its own policy.
                    type: boolean
                  synchronize:
                    description: |-
                      Synchronize keeps downstreams as the policy says: repaired, updated and pruned. Without it each trigger is
                      served once.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                type: object
              generate:
                description: Generate lists what to make for each trigger. Nothing
                  is written unless every entry evaluates.
                items:
                  description: Generation is one step of generating.
                  properties:
                    copy:
                      description: Copy clones objects from the hub.
                      properties:
                        apiVersion:
                          description: APIVersion may be left out for a built-in kind.
                          type: string
                        kind:
                          description: Kind is such as Secret.
                          minLength: 1
                          type: string
                        labels:
                          additionalProperties:
                            type: string
                          description: Labels picks every source that has them all.
                          minProperties: 1
                          type: object
                        name:
                          description: Name picks one source. The policy waits for
                            it while it is missing.
                          minLength: 1
                          type: string
                        namespace:
                          description: Namespace is where the sources are. The default
                            is the first of the hub's source namespaces.
                          type: string
                        toNamespace:
                          description: ToNamespace is where the clones go. The default
                            is the trigger's namespace.
                          type: string
                      required:
                      - kind
                      type: object
                      x-kubernetes-validations:
                      - message: set either name or labels
                        rule: has(self.name) != has(self.labels)
                    expression:
                      description: Expression is CEL that calls generator.apply or
                        generator.patch.
                      minLength: 1
                      type: string
                    object:
                      description: Object is one object as plain YAML, which is never
                        interpolated. It goes into the trigger's namespace unless
                        it names another.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    patch:
                      description: Patch makes the object, or the template's documents,
                        partial objects, whose fields are kept in objects that are
                        someone else's.
                      type: boolean
                    template:
                      description: Template gives the objects as YAML, with placeholders.
                      properties:
                        interpolate:
                          description: Interpolate is "cel" to evaluate (( … )) placeholders,
                            or "none" (the default) to take the text as it is.
                          enum:
                          - none
                          - cel
                          type: string
                        value:
                          description: Value holds the YAML documents.
                          minLength: 1
                          type: string
                      required:
                      - value
                      type: object
                  type: object
                  x-kubernetes-validations:
                  - message: set one of object, copy, template and expression
                    rule: 'has(self.object) == has(self.copy) ? !has(self.copy) &&
                      has(self.expression) != has(self.template) : !has(self.expression)
                      && !has(self.template)'
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
              ignoreFields:
                description: |-
                  IgnoreFields are JSON pointers, such as /spec/replicas, to fields that are set at creation and then left
                  to others.
                items:
                  pattern: ^(/([^/~]|~[01])+)+$
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              matchConditions:
                description: MatchConditions are CEL expressions that must all be
                  true for a trigger.
                items:
                  description: MatchCondition represents a condition which must by
                    fulfilled for a request to be sent to a webhook.
                  properties:
                    expression:
                      description: |-
                        expression represents the expression which will be evaluated by CEL. Must evaluate to bool.
                        CEL expressions have access to the contents of the AdmissionRequest and Authorizer, organized into CEL variables:

                        'object' - The object from the incoming request. The value is null for DELETE requests.
                        'oldObject' - The existing object. The value is null for CREATE requests.
                        'request' - Attributes of the admission request(/pkg/apis/admission/types.go#AdmissionRequest).
                        'authorizer' - A CEL Authorizer. May be used to perform authorization checks for the principal (user or service account) of the request.
                          See https://pkg.go.dev/k8s.io/apiserver/pkg/cel/library#Authz
                        'authorizer.requestResource' - A CEL ResourceCheck constructed from the 'authorizer' and configured with the
                          request resource.
                        Documentation on CEL: https://kubernetes.io/docs/reference/using-api/cel/

                        Required.
                      type: string
                    name:
                      description: |-
                        name is an identifier for this match condition, used for strategic merging of MatchConditions,
                        as well as providing an identifier for logging purposes. A good name should be descriptive of
                        the associated expression.
                        Name must be a qualified name consisting of alphanumeric characters, '-', '_' or '.', and
                        must start and end with an alphanumeric character (e.g. 'MyName',  or 'my.name',  or
                        '123-abc', regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]') with an
                        optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')

                        Required.
                      type: string
                  required:
                  - expression
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              matchConstraints:
                description: 'MatchConstraints picks the triggers: the objects in
                  a member for which the policy generates.'
                properties:
                  excludeResourceRules:
                    description: |-
                      excludeResourceRules describes what operations on what resources/subresources the ValidatingAdmissionPolicy should not care about.
                      The exclude rules take precedence over include rules (if a resource matches both, it is excluded)
                    items:
                      description: NamedRuleWithOperations is a tuple of Operations
                        and Resources with ResourceNames.
                      properties:
                        apiGroups:
                          description: |-
                            apiGroups is the API groups the resources belong to. '*' is all groups.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        apiVersions:
                          description: |-
                            apiVersions is the API versions the resources belong to. '*' is all versions.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        operations:
                          description: |-
                            operations is the operations the admission hook cares about - CREATE, UPDATE, DELETE, CONNECT or *
                            for all of those operations and any future admission operations that are added.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            description: OperationType specifies an operation for
                              a request.
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resourceNames:
                          description: resourceNames is an optional white list of
                            names that the rule applies to.  An empty set means that
                            everything is allowed.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resources:
                          description: |-
                            resources is a list of resources this rule applies to.

                            For example:
                            'pods' means pods.
                            'pods/log' means the log subresource of pods.
                            '*' means all resources, but not subresources.
                            'pods/*' means all subresources of pods.
                            '*/scale' means all scale subresources.
                            '*/*' means all resources and their subresources.

                            If wildcard is present, the validation rule will ensure resources do not
                            overlap with each other.

                            Depending on the enclosing object, subresources might not be allowed.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        scope:
                          description: |-
                            scope specifies the scope of this rule.
                            Valid values are "Cluster", "Namespaced", and "*"
                            "Cluster" means that only cluster-scoped resources will match this rule.
                            Namespace API objects are cluster-scoped.
                            "Namespaced" means that only namespaced resources will match this rule.
                            "*" means that there are no scope restrictions.
                            Subresources match the scope of their parent resource.
                            Default is "*".
                          type: string
                      type: object
                      x-kubernetes-map-type: atomic
                    type: array
                    x-kubernetes-list-type: atomic
                  matchPolicy:
                    description: |-
                      matchPolicy defines how the "MatchResources" list is used to match incoming requests.
                      Allowed values are "Exact" or "Equivalent".

                      - Exact: match a request only if it exactly matches a specified rule.
                      For example, if deployments can be modified via apps/v1, apps/v1beta1, and extensions/v1beta1,
                      but "rules" only included `apiGroups:["apps"], apiVersions:["v1"], resources: ["deployments"]`,
                      a request to apps/v1beta1 or extensions/v1beta1 would not be sent to the ValidatingAdmissionPolicy.

                      - Equivalent: match a request if modifies a resource listed in rules, even via another API group or version.
                      For example, if deployments can be modified via apps/v1, apps/v1beta1, and extensions/v1beta1,
                      and "rules" only included `apiGroups:["apps"], apiVersions:["v1"], resources: ["deployments"]`,
                      a request to apps/v1beta1 or extensions/v1beta1 would be converted to apps/v1 and sent to the ValidatingAdmissionPolicy.

                      Defaults to "Equivalent"
                    type: string
                  namespaceSelector:
                    description: |-
                      namespaceSelector decides whether to run the admission control policy on an object based
                      on whether the namespace for that object matches the selector. If the
                      object itself is a namespace, the matching is performed on
                      object.metadata.labels. If the object is another cluster scoped resource,
                      it never skips the policy.

                      For example, to run the webhook on any objects whose namespace is not
                      associated with "runlevel" of "0" or "1";  you will set the selector as
                      follows:
                      "namespaceSelector": {
                        "matchExpressions": [
                          {
                            "key": "runlevel",
                            "operator": "NotIn",
                            "values": [
                              "0",
                              "1"
                            ]
                          }
                        ]
                      }

                      If instead you want to only run the policy on any objects whose
                      namespace is associated with the "environment" of "prod" or "staging";
                      you will set the selector as follows:
                      "namespaceSelector": {
                        "matchExpressions": [
                          {
                            "key": "environment",
                            "operator": "In",
                            "values": [
                              "prod",
                              "staging"
                            ]
                          }
                        ]
                      }

                      See
                      https://kubernetes.io/docs/concepts/overview/working-with-objects/labels/
                      for more examples of label selectors.

                      Default to the empty LabelSelector, which matches everything.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  objectSelector:
                    description: |-
                      objectSelector decides whether to run the validation based on if the
                      object has matching labels. objectSelector is evaluated against both
                      the oldObject and newObject that would be sent to the cel validation, and
                      is considered to match if either object matches the selector. A null
                      object (oldObject in the case of create, or newObject in the case of
                      delete) or an object that cannot have labels (like a
                      DeploymentRollback or a PodProxyOptions object) is not considered to
                      match.
                      Use the object selector only if the webhook is opt-in, because end
                      users may skip the admission webhook by setting the labels.
                      Default to the empty LabelSelector, which matches everything.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  resourceRules:
                    description: |-
                      resourceRules describes what operations on what resources/subresources the ValidatingAdmissionPolicy matches.
                      The policy cares about an operation if it matches _any_ Rule.
                    items:
                      description: NamedRuleWithOperations is a tuple of Operations
                        and Resources with ResourceNames.
                      properties:
                        apiGroups:
                          description: |-
                            apiGroups is the API groups the resources belong to. '*' is all groups.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        apiVersions:
                          description: |-
                            apiVersions is the API versions the resources belong to. '*' is all versions.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        operations:
                          description: |-
                            operations is the operations the admission hook cares about - CREATE, UPDATE, DELETE, CONNECT or *
                            for all of those operations and any future admission operations that are added.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            description: OperationType specifies an operation for
                              a request.
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resourceNames:
                          description: resourceNames is an optional white list of
                            names that the rule applies to.  An empty set means that
                            everything is allowed.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resources:
                          description: |-
                            resources is a list of resources this rule applies to.

                            For example:
                            'pods' means pods.
                            'pods/log' means the log subresource of pods.
                            '*' means all resources, but not subresources.
                            'pods/*' means all subresources of pods.
                            '*/scale' means all scale subresources.
                            '*/*' means all resources and their subresources.

                            If wildcard is present, the validation rule will ensure resources do not
                            overlap with each other.

                            Depending on the enclosing object, subresources might not be allowed.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        scope:
                          description: |-
                            scope specifies the scope of this rule.
                            Valid values are "Cluster", "Namespaced", and "*"
                            "Cluster" means that only cluster-scoped resources will match this rule.
                            Namespace API objects are cluster-scoped.
                            "Namespaced" means that only namespaced resources will match this rule.
                            "*" means that there are no scope restrictions.
                            Subresources match the scope of their parent resource.
                            Default is "*".
                          type: string
                      type: object
                      x-kubernetes-map-type: atomic
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-validations:
                - message: resourceRules needs at least one entry
                  rule: has(self.resourceRules) && size(self.resourceRules) > 0
              mode:
                description: |-
                  Mode says what a synchronized policy does about an object that is not as wanted: Observe only counts it, Repair (the
                  default) writes it, and Protect also has the member refuse other people's edits and deletions.
                enum:
                - Observe
                - Repair
                - Protect
                type: string
              onKindMissing:
                description: |-
                  OnKindMissing says what becomes of a member that lacks a kind which the policy matches, reads or generates:
                  Fail (the default) reports it, and Skip counts it as skipped and Ready.
                enum:
                - Fail
                - Skip
                type: string
              oncePerCluster:
                description: OncePerCluster makes the member itself the one trigger,
                  in place of matchConstraints.
                type: boolean
              prune:
                description: Prune limits what the policy may delete.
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
              recreateOnImmutable:
                description: |-
                  RecreateOnImmutable replaces a downstream when an immutable field is all that refuses its update. The
                  deletion obeys prune.stateful and prune.limit.
                type: boolean
              replaces:
                description: |-
                  Replaces names policies of the same kind and namespace. This one takes their downstreams over in place where it
                  wants them, with their random values, and needs no generateExisting for that.
                items:
                  maxLength: 253
                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                  type: string
                maxItems: 16
                type: array
                x-kubernetes-list-type: set
              rollout:
                description: Rollout stages each new revision over the members. Without
                  it all get the revision at once.
                properties:
                  haltOn:
                    description: |-
                      HaltOn says when a member has failed: on AnyProblem (the default), or only on NewProblems that it did not report
                      before. With NewProblems one that was already unreachable is passed over, and catches up.
                    enum:
                    - AnyProblem
                    - NewProblems
                    type: string
                  stage:
                    description: |-
                      Stage with Sources has a change of a source on the hub follow the waves, as a new revision and an edit of
                      clusterSelector always do. Selector is accepted, and changes nothing.
                    items:
                      description: Stage is a kind of change that can follow the waves.
                      enum:
                      - Selector
                      - Sources
                      type: string
                    maxItems: 2
                    type: array
                    x-kubernetes-list-type: set
                  tolerateFailures:
                    anyOf:
                    - type: integer
                    - type: string
                    description: |-
                      TolerateFailures is how many members may fail before the rollout halts: a count, or a percentage of the
                      selected members, rounded down. The default is 0.
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: must be a count or a percentage such as 10%
                      rule: 'type(self) == int ? self >= 0 : self.matches(''^(100|[1-9]?[0-9])%$'')'
                  waves:
                    description: Waves go in order. A member is in the first that
                      selects it, and members in none go last.
                    items:
                      description: Wave is one stage of a rollout.
                      properties:
                        clusterSelector:
                          description: ClusterSelector picks the wave's members. Without
                            it the wave takes all that are in no earlier wave.
                          properties:
                            matchExpressions:
                              description: MatchExpressions are requirements that
                                a member's labels must all meet.
                              items:
                                description: SelectorRequirement relates one label
                                  to a set of values.
                                properties:
                                  key:
                                    description: Key is the label's name.
                                    maxLength: 317
                                    pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    type: string
                                  operator:
                                    description: Operator is In, NotIn, Exists or
                                      DoesNotExist.
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                    type: string
                                  values:
                                    description: Values go with In and NotIn.
                                    items:
                                      description: LabelValue is the value of a label.
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                                x-kubernetes-validations:
                                - message: In and NotIn need values; Exists and DoesNotExist
                                    take none
                                  rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                                    && size(self.values) > 0)
                              maxItems: 32
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                description: LabelValue is the value of a label.
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                type: string
                              description: MatchLabels are labels that a member must
                                have.
                              maxProperties: 32
                              type: object
                              x-kubernetes-validations:
                              - message: keys must be label names
                                rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                          type: object
                          x-kubernetes-map-type: atomic
                        manual:
                          description: Manual makes the wave wait for `hub rollout
                            promote`.
                          type: boolean
                        name:
                          description: Name is shown in status.
                          maxLength: 63
                          pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                          type: string
                        soak:
                          description: Soak is how long the wave's members must have
                            been Ready before the next wave begins, such as 10m.
                          maxLength: 32
                          pattern: ^(0|([0-9]{1,5}(\.[0-9]+)?(ms|s|m|h))+)$
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 16
                    minItems: 1
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                required:
                - waves
                type: object
              suspend:
                description: Suspend stops every write, repairs included, until it
                  is unset.
                type: boolean
              triggerSource:
                description: |-
                  TriggerSource says where matchConstraints look: in each Member (the default), or on the Hub. Each selected member
                  evaluates every trigger of the hub.
                enum:
                - Member
                - Hub
                type: string
              useServerSideApply:
                description: |-
                  UseServerSideApply makes the policy own only the fields that it declares. By default it owns a
                  downstream's whole body, and fields that others add are removed.
                type: boolean
              variables:
                description: |-
                  Variables are named CEL expressions, read as variables.NAME. Each is evaluated on first use and sees the
                  ones before it.
                items:
                  description: Variable is a named CEL expression.
                  properties:
                    expression:
                      description: Expression gives the value.
                      minLength: 1
                      type: string
                    name:
                      description: Name is a CEL identifier.
                      minLength: 1
                      type: string
                  required:
                  - expression
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              webhookConfiguration:
                description: WebhookConfiguration is accepted so that Kyverno's manifests
                  apply. It has no effect.
                properties:
                  timeoutSeconds:
                    description: TimeoutSeconds has no effect.
                    format: int32
                    type: integer
                type: object
            required:
            - generate
            type: object
            x-kubernetes-validations:
            - message: set one of eachNamespace, matchConstraints and oncePerCluster
              rule: has(self.eachNamespace) || (has(self.oncePerCluster) && self.oncePerCluster)
                != has(self.matchConstraints)
            - fieldPath: .eachNamespace
              message: it stands for matchConstraints, so it cannot be set beside
                that or oncePerCluster
              rule: '!has(self.eachNamespace) || !has(self.matchConstraints) && !self.?oncePerCluster.orValue(false)'
            - fieldPath: .mode
              message: 'the modes Observe and Protect need evaluation.synchronize.enabled:
                true'
              rule: '!has(self.mode) || self.mode == ''Repair'' || self.?evaluation.?synchronize.?enabled.orValue(has(self.eachNamespace))'
          status:
            default:
              observedGeneration: -1
            description: Status sums up the policy over all members.
            properties:
              clusterSelector:
                description: ClusterSelector is the selector in force, as text.
                type: string
              conditionStatus:
                description: |-
                  ConditionStatus repeats Ready where Kyverno has it, for the tools that look there. It is set only in Kyverno's group, and
                  is absent while the policy is Progressing.
                properties:
                  message:
                    description: Message is that of the condition.
                    type: string
                  ready:
                    description: Ready is that of the condition.
                    type: boolean
                type: object
              conditions:
                description: |-
                  Conditions are Accepted (the spec compiles) and Ready (every selected member enforces this generation
                  without error). While Ready is false, Reconciling or Stalled says whether waiting can help. A policy that observes also
                  has Compliant (nothing is missing or different).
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
              failedMembers:
                description: FailedMembers counts those that are unreachable or report
                  a problem.
                format: int32
                type: integer
              failedTriggers:
                description: FailedTriggers counts those with any other problem.
                format: int32
                type: integer
              formerClusterSelector:
                description: FormerClusterSelector still holds in the waves that a
                  staged edit of the selector has not reached.
                type: string
              heldDeletions:
                description: HeldDeletions counts the deletions that wait for approval.
                format: int32
                type: integer
              history:
                description: History has the last ten edits of the revision or the
                  selector, the latest last.
                items:
                  description: HistoryEntry is one state of a policy that `hub rollout
                    undo` can go back to.
                  properties:
                    cause:
                      description: Cause is the policy's kubernetes.io/change-cause
                        annotation at the time.
                      type: string
                    clusterSelector:
                      description: ClusterSelector is the spec's at the time.
                      properties:
                        matchExpressions:
                          description: MatchExpressions are requirements that a member's
                            labels must all meet.
                          items:
                            description: SelectorRequirement relates one label to
                              a set of values.
                            properties:
                              key:
                                description: Key is the label's name.
                                maxLength: 317
                                pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                type: string
                              operator:
                                description: Operator is In, NotIn, Exists or DoesNotExist.
                                enum:
                                - In
                                - NotIn
                                - Exists
                                - DoesNotExist
                                type: string
                              values:
                                description: Values go with In and NotIn.
                                items:
                                  description: LabelValue is the value of a label.
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - key
                            - operator
                            type: object
                            x-kubernetes-validations:
                            - message: In and NotIn need values; Exists and DoesNotExist
                                take none
                              rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                                && size(self.values) > 0)
                          maxItems: 32
                          type: array
                          x-kubernetes-list-type: atomic
                        matchLabels:
                          additionalProperties:
                            description: LabelValue is the value of a label.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          description: MatchLabels are labels that a member must have.
                          maxProperties: 32
                          type: object
                          x-kubernetes-validations:
                          - message: keys must be label names
                            rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                      type: object
                      x-kubernetes-map-type: atomic
                    number:
                      description: Number grows by one with each entry.
                      format: int64
                      type: integer
                    revision:
                      description: Revision names the ControllerRevision.
                      type: string
                    sources:
                      description: Sources named the staged values of hub sources
                        at the time.
                      type: string
                    time:
                      description: Time is when the hub took it up.
                      format: date-time
                      type: string
                  required:
                  - number
                  - revision
                  - time
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              members:
                description: Members counts the members that the policy selects or
                  is still leaving.
                format: int32
                type: integer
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
              patches:
                description: Patches counts those that are in place in other people's
                  objects.
                format: int32
                type: integer
              problems:
                description: Problems are the first few, over all members.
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
              pruned:
                description: Pruned counts recent deletions towards prune.fleetLimit.
                properties:
                  count:
                    description: Count is the number of deletions that it was granted
                      in the last 10 minutes, over all members.
                    format: int32
                    type: integer
                  departed:
                    description: Departed has the part of them that was spent by assignments
                      which are gone, or about to go.
                    items:
                      description: DepartedSpending is what one assignment had spent
                        when it ended.
                      properties:
                        assignment:
                          description: Assignment is the UID of the PolicyAssignment.
                          type: string
                        count:
                          description: Count is their number.
                          format: int32
                          type: integer
                        member:
                          description: Member names the MemberCluster.
                          type: string
                        time:
                          description: Time is one by which they had all been made.
                          format: date-time
                          type: string
                      required:
                      - assignment
                      - count
                      - member
                      - time
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - count
                type: object
              readyMembers:
                description: ReadyMembers counts those that enforce the current revision
                  without error.
                format: int32
                type: integer
              revision:
                description: Revision names the ControllerRevision of the last spec
                  that compiled.
                type: string
              rollout:
                description: Rollout is present while a staged rollout is under way.
                properties:
                  behindMembers:
                    description: BehindMembers counts the members that were given
                      the change, and cannot be heard from.
                    format: int32
                    type: integer
                  change:
                    description: Change identifies what is rolled out. A promotion
                      holds only for it.
                    type: string
                  failedMembers:
                    description: FailedMembers counts the failures in the waves that
                      have begun.
                    format: int32
                    type: integer
                  gate:
                    description: 'Gate is what `hub rollout promote` would open now,
                      if anything: wave/NAME, past/NAME, selector or retry.'
                    type: string
                  halted:
                    description: |-
                      Halted is true while there are more failures than tolerateFailures, a whole wave is not Ready, a staged selector
                      matches nothing, or the rollout was undone.
                    type: boolean
                  updatedMembers:
                    description: UpdatedMembers counts the members that have taken
                      the change up.
                    format: int32
                    type: integer
                  waitingFor:
                    description: WaitingFor says what must happen next.
                    type: string
                  wave:
                    description: Wave is the latest wave to have begun. It is empty
                      before the first.
                    type: string
                required:
                - failedMembers
                - updatedMembers
                - waitingFor
                - wave
                type: object
              rotations:
                description: Rotations has the last ten changes of staged sources,
                  the latest last.
                items:
                  description: Rotation is one change of a policy's staged sources.
                  properties:
                    changed:
                      description: Changed names the first few sources that have changed,
                        come or gone. It is empty if the earlier values were lost.
                      type: string
                    sources:
                      description: Sources names the values that it has put in force.
                      type: string
                    time:
                      description: Time is when the hub took it up.
                      format: date-time
                      type: string
                  required:
                  - sources
                  - time
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              skippedMembers:
                description: 'SkippedMembers counts the Ready ones that lack a kind,
                  under onKindMissing: Skip.'
                format: int32
                type: integer
              skippedTriggers:
                description: SkippedTriggers counts the objects that match, and are
                  passed over because the hub generated them.
                format: int32
                type: integer
              sources:
                description: Sources names the latest staged values of hub sources.
                type: string
              stableRevision:
                description: StableRevision is the last revision whose rollout finished.
                type: string
              stableSources:
                description: StableSources names the last that reached every member.
                type: string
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
        x-kubernetes-validations:
        - fieldPath: .spec.mode
          message: a namespaced policy cannot have mode Protect, or a tenant could
            lock others out; use a GeneratingPolicy
          rule: '!has(self.spec.mode) || self.spec.mode != ''Protect'''
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.members
      name: Members
      type: integer
    - jsonPath: .status.readyMembers
      name: Members-Ready
      type: integer
    - jsonPath: .status.downstreams
      name: Downstreams
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: |-
          NamespacedGeneratingPolicy is a GeneratingPolicy confined to the members' namespace of the same name as its own.
          It acts there as the ServiceAccount "fleetgen", and cannot read the hub.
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
            description: Spec says what to generate, for which objects, in which members.
            properties:
              adopt:
                description: |-
                  Adopt says which existing objects the policy may take over when it wants their name: Never (the default),
                  Identical (those that are as it wants them), Kyverno (those that Kyverno generated) or Always (any that no other policy
                  or hub owns).
                enum:
                - Never
                - Identical
                - Kyverno
                - Always
                type: string
              auditAnnotations:
                description: AuditAnnotations are shown on the Event that reports
                  what was generated.
                items:
                  description: AuditAnnotation describes how to produce an audit annotation
                    for an API request.
                  properties:
                    key:
                      description: |-
                        key specifies the audit annotation key. The audit annotation keys of
                        a ValidatingAdmissionPolicy must be unique. The key must be a qualified
                        name ([A-Za-z0-9][-A-Za-z0-9_.]*) no more than 63 bytes in length.

                        The key is combined with the resource name of the
                        ValidatingAdmissionPolicy to construct an audit annotation key:
                        "{ValidatingAdmissionPolicy name}/{key}".

                        If an admission webhook uses the same resource name as this ValidatingAdmissionPolicy
                        and the same audit annotation key, the annotation key will be identical.
                        In this case, the first annotation written with the key will be included
                        in the audit event and all subsequent annotations with the same key
                        will be discarded.

                        Required.
                      type: string
                    valueExpression:
                      description: |-
                        valueExpression represents the expression which is evaluated by CEL to
                        produce an audit annotation value. The expression must evaluate to either
                        a string or null value. If the expression evaluates to a string, the
                        audit annotation is included with the string value. If the expression
                        evaluates to null or empty string the audit annotation will be omitted.
                        The valueExpression may be no longer than 5kb in length.
                        If the result of the valueExpression is more than 10kb in length, it
                        will be truncated to 10kb.

                        If multiple ValidatingAdmissionPolicyBinding resources match an
                        API request, then the valueExpression will be evaluated for
                        each binding. All unique values produced by the valueExpressions
                        will be joined together in a comma-separated list.

                        Required.
                      type: string
                  required:
                  - key
                  - valueExpression
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              clusterSelector:
                description: ClusterSelector picks members by their labels. Without
                  it the policy runs in all of them.
                properties:
                  matchExpressions:
                    description: MatchExpressions are requirements that a member's
                      labels must all meet.
                    items:
                      description: SelectorRequirement relates one label to a set
                        of values.
                      properties:
                        key:
                          description: Key is the label's name.
                          maxLength: 317
                          pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          type: string
                        operator:
                          description: Operator is In, NotIn, Exists or DoesNotExist.
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          type: string
                        values:
                          description: Values go with In and NotIn.
                          items:
                            description: LabelValue is the value of a label.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                      x-kubernetes-validations:
                      - message: In and NotIn need values; Exists and DoesNotExist
                          take none
                        rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                          && size(self.values) > 0)
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      description: LabelValue is the value of a label.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                      type: string
                    description: MatchLabels are labels that a member must have.
                    maxProperties: 32
                    type: object
                    x-kubernetes-validations:
                    - message: keys must be label names
                      rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                type: object
                x-kubernetes-map-type: atomic
              eachNamespace:
                description: |-
                  EachNamespace makes the namespaces with some labels the triggers, in place of matchConstraints. {} picks all. With it,
                  synchronize and generateExisting are on and skipBackgroundRequests is off, unless they are set.
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
                          type: string
                        operator:
                          description: |-
                            operator represents a key's relationship to a set of values.
                            Valid operators are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: |-
                            values is an array of string values. If the operator is In or NotIn,
                            the values array must be non-empty. If the operator is Exists or DoesNotExist,
                            the values array must be empty. This array is replaced during a strategic
                            merge patch.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: |-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                      map is equivalent to an element of matchExpressions, whose key field is "key", the
                      operator is "In", and the values array contains only "value". The requirements are ANDed.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              evaluation:
                description: Evaluation says when the policy runs and whether its
                  downstreams are kept in sync.
                properties:
                  admission:
                    description: Admission, on by default, takes up objects that are
                      created, changed or deleted after the policy starts.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  generateExisting:
                    description: GenerateExisting also takes up objects that were
                      there before the policy started.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  orphanDownstreamOnPolicyDelete:
                    description: |-
                      OrphanDownstreamOnPolicyDelete leaves synchronized downstreams in place when the policy is deleted or stops
                      selecting a member.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  orphanDownstreamOnTriggerDelete:
                    description: OrphanDownstreamOnTriggerDelete leaves a trigger's
                      synchronized downstreams in place when the trigger is deleted.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                      kinds:
                        description: Kinds, such as ConfigMap, are those of the triggers
                          that it holds for. Without any it holds for all.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  skipBackgroundRequests:
                    description: |-
                      SkipBackgroundRequests, true by default, keeps objects that the hub generated from being triggers, but for
                      those made for a trigger on the hub. Even when it is false, a downstream never triggers its own policy.
                    type: boolean
                  synchronize:
                    description: |-
                      Synchronize keeps downstreams as the policy says: repaired, updated and pruned. Without it each trigger is
                      served once.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                type: object
              generate:
                description: Generate lists what to make for each trigger. Nothing
                  is written unless every entry evaluates.
                items:
                  description: Generation is one step of generating.
                  properties:
                    copy:
                      description: Copy clones objects from the hub.
                      properties:
                        apiVersion:
                          description: APIVersion may be left out for a built-in kind.
                          type: string
                        kind:
                          description: Kind is such as Secret.
                          minLength: 1
                          type: string
                        labels:
                          additionalProperties:
                            type: string
                          description: Labels picks every source that has them all.
                          minProperties: 1
                          type: object
                        name:
                          description: Name picks one source. The policy waits for
                            it while it is missing.
                          minLength: 1
                          type: string
                        namespace:
                          description: Namespace is where the sources are. The default
                            is the first of the hub's source namespaces.
                          type: string
                        toNamespace:
                          description: ToNamespace is where the clones go. The default
                            is the trigger's namespace.
                          type: string
                      required:
                      - kind
                      type: object
                      x-kubernetes-validations:
                      - message: set either name or labels
                        rule: has(self.name) != has(self.labels)
                    expression:
                      description: Expression is CEL that calls generator.apply or
                        generator.patch.
                      minLength: 1
                      type: string
                    object:
                      description: Object is one object as plain YAML, which is never
                        interpolated. It goes into the trigger's namespace unless
                        it names another.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    patch:
                      description: Patch makes the object, or the template's documents,
                        partial objects, whose fields are kept in objects that are
                        someone else's.
                      type: boolean
                    template:
                      description: Template gives the objects as YAML, with placeholders.
                      properties:
                        interpolate:
                          description: Interpolate is "cel" to evaluate (( … )) placeholders,
                            or "none" (the default) to take the text as it is.
                          enum:
                          - none
                          - cel
                          type: string
                        value:
                          description: Value holds the YAML documents.
                          minLength: 1
                          type: string
                      required:
                      - value
                      type: object
                  type: object
                  x-kubernetes-validations:
                  - message: set one of object, copy, template and expression
                    rule: 'has(self.object) == has(self.copy) ? !has(self.copy) &&
                      has(self.expression) != has(self.template) : !has(self.expression)
                      && !has(self.template)'
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
              ignoreFields:
                description: |-
                  IgnoreFields are JSON pointers, such as /spec/replicas, to fields that are set at creation and then left
                  to others.
                items:
                  pattern: ^(/([^/~]|~[01])+)+$
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              matchConditions:
                description: MatchConditions are CEL expressions that must all be
                  true for a trigger.
                items:
                  description: MatchCondition represents a condition which must by
                    fulfilled for a request to be sent to a webhook.
                  properties:
                    expression:
                      description: |-
                        expression represents the expression which will be evaluated by CEL. Must evaluate to bool.
                        CEL expressions have access to the contents of the AdmissionRequest and Authorizer, organized into CEL variables:

                        'object' - The object from the incoming request. The value is null for DELETE requests.
                        'oldObject' - The existing object. The value is null for CREATE requests.
                        'request' - Attributes of the admission request(/pkg/apis/admission/types.go#AdmissionRequest).
                        'authorizer' - A CEL Authorizer. May be used to perform authorization checks for the principal (user or service account) of the request.
                          See https://pkg.go.dev/k8s.io/apiserver/pkg/cel/library#Authz
                        'authorizer.requestResource' - A CEL ResourceCheck constructed from the 'authorizer' and configured with the
                          request resource.
                        Documentation on CEL: https://kubernetes.io/docs/reference/using-api/cel/

                        Required.
                      type: string
                    name:
                      description: |-
                        name is an identifier for this match condition, used for strategic merging of MatchConditions,
                        as well as providing an identifier for logging purposes. A good name should be descriptive of
                        the associated expression.
                        Name must be a qualified name consisting of alphanumeric characters, '-', '_' or '.', and
                        must start and end with an alphanumeric character (e.g. 'MyName',  or 'my.name',  or
                        '123-abc', regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]') with an
                        optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')

                        Required.
                      type: string
                  required:
                  - expression
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              matchConstraints:
                description: 'MatchConstraints picks the triggers: the objects in
                  a member for which the policy generates.'
                properties:
                  excludeResourceRules:
                    description: |-
                      excludeResourceRules describes what operations on what resources/subresources the ValidatingAdmissionPolicy should not care about.
                      The exclude rules take precedence over include rules (if a resource matches both, it is excluded)
                    items:
                      description: NamedRuleWithOperations is a tuple of Operations
                        and Resources with ResourceNames.
                      properties:
                        apiGroups:
                          description: |-
                            apiGroups is the API groups the resources belong to. '*' is all groups.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        apiVersions:
                          description: |-
                            apiVersions is the API versions the resources belong to. '*' is all versions.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        operations:
                          description: |-
                            operations is the operations the admission hook cares about - CREATE, UPDATE, DELETE, CONNECT or *
                            for all of those operations and any future admission operations that are added.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            description: OperationType specifies an operation for
                              a request.
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resourceNames:
                          description: resourceNames is an optional white list of
                            names that the rule applies to.  An empty set means that
                            everything is allowed.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resources:
                          description: |-
                            resources is a list of resources this rule applies to.

                            For example:
                            'pods' means pods.
                            'pods/log' means the log subresource of pods.
                            '*' means all resources, but not subresources.
                            'pods/*' means all subresources of pods.
                            '*/scale' means all scale subresources.
                            '*/*' means all resources and their subresources.

                            If wildcard is present, the validation rule will ensure resources do not
                            overlap with each other.

                            Depending on the enclosing object, subresources might not be allowed.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        scope:
                          description: |-
                            scope specifies the scope of this rule.
                            Valid values are "Cluster", "Namespaced", and "*"
                            "Cluster" means that only cluster-scoped resources will match this rule.
                            Namespace API objects are cluster-scoped.
                            "Namespaced" means that only namespaced resources will match this rule.
                            "*" means that there are no scope restrictions.
                            Subresources match the scope of their parent resource.
                            Default is "*".
                          type: string
                      type: object
                      x-kubernetes-map-type: atomic
                    type: array
                    x-kubernetes-list-type: atomic
                  matchPolicy:
                    description: |-
                      matchPolicy defines how the "MatchResources" list is used to match incoming requests.
                      Allowed values are "Exact" or "Equivalent".

                      - Exact: match a request only if it exactly matches a specified rule.
                      For example, if deployments can be modified via apps/v1, apps/v1beta1, and extensions/v1beta1,
                      but "rules" only included `apiGroups:["apps"], apiVersions:["v1"], resources: ["deployments"]`,
                      a request to apps/v1beta1 or extensions/v1beta1 would not be sent to the ValidatingAdmissionPolicy.

                      - Equivalent: match a request if modifies a resource listed in rules, even via another API group or version.
                      For example, if deployments can be modified via apps/v1, apps/v1beta1, and extensions/v1beta1,
                      and "rules" only included `apiGroups:["apps"], apiVersions:["v1"], resources: ["deployments"]`,
                      a request to apps/v1beta1 or extensions/v1beta1 would be converted to apps/v1 and sent to the ValidatingAdmissionPolicy.

                      Defaults to "Equivalent"
                    type: string
                  namespaceSelector:
                    description: |-
                      namespaceSelector decides whether to run the admission control policy on an object based
                      on whether the namespace for that object matches the selector. If the
                      object itself is a namespace, the matching is performed on
                      object.metadata.labels. If the object is another cluster scoped resource,
                      it never skips the policy.

                      For example, to run the webhook on any objects whose namespace is not
                      associated with "runlevel" of "0" or "1";  you will set the selector as
                      follows:
                      "namespaceSelector": {
                        "matchExpressions": [
                          {
                            "key": "runlevel",
                            "operator": "NotIn",
                            "values": [
                              "0",
                              "1"
                            ]
                          }
                        ]
                      }

                      If instead you want to only run the policy on any objects whose
                      namespace is associated with the "environment" of "prod" or "staging";
                      you will set the selector as follows:
                      "namespaceSelector": {
                        "matchExpressions": [
                          {
                            "key": "environment",
                            "operator": "In",
                            "values": [
                              "prod",
                              "staging"
                            ]
                          }
                        ]
                      }

                      See
                      https://kubernetes.io/docs/concepts/overview/working-with-objects/labels/
                      for more examples of label selectors.

                      Default to the empty LabelSelector, which matches everything.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  objectSelector:
                    description: |-
                      objectSelector decides whether to run the validation based on if the
                      object has matching labels. objectSelector is evaluated against both
                      the oldObject and newObject that would be sent to the cel validation, and
                      is considered to match if either object matches the selector. A null
                      object (oldObject in the case of create, or newObject in the case of
                      delete) or an object that cannot have labels (like a
                      DeploymentRollback or a PodProxyOptions object) is not considered to
                      match.
                      Use the object selector only if the webhook is opt-in, because end
                      users may skip the admission webhook by setting the labels.
                      Default to the empty LabelSelector, which matches everything.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  resourceRules:
                    description: |-
                      resourceRules describes what operations on what resources/subresources the ValidatingAdmissionPolicy matches.
                      The policy cares about an operation if it matches _any_ Rule.
                    items:
                      description: NamedRuleWithOperations is a tuple of Operations
                        and Resources with ResourceNames.
                      properties:
                        apiGroups:
                          description: |-
                            apiGroups is the API groups the resources belong to. '*' is all groups.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        apiVersions:
                          description: |-
                            apiVersions is the API versions the resources belong to. '*' is all versions.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        operations:
                          description: |-
                            operations is the operations the admission hook cares about - CREATE, UPDATE, DELETE, CONNECT or *
                            for all of those operations and any future admission operations that are added.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            description: OperationType specifies an operation for
                              a request.
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resourceNames:
                          description: resourceNames is an optional white list of
                            names that the rule applies to.  An empty set means that
                            everything is allowed.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resources:
                          description: |-
                            resources is a list of resources this rule applies to.

                            For example:
                            'pods' means pods.
                            'pods/log' means the log subresource of pods.
                            '*' means all resources, but not subresources.
                            'pods/*' means all subresources of pods.
                            '*/scale' means all scale subresources.
                            '*/*' means all resources and their subresources.

                            If wildcard is present, the validation rule will ensure resources do not
                            overlap with each other.

                            Depending on the enclosing object, subresources might not be allowed.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        scope:
                          description: |-
                            scope specifies the scope of this rule.
                            Valid values are "Cluster", "Namespaced", and "*"
                            "Cluster" means that only cluster-scoped resources will match this rule.
                            Namespace API objects are cluster-scoped.
                            "Namespaced" means that only namespaced resources will match this rule.
                            "*" means that there are no scope restrictions.
                            Subresources match the scope of their parent resource.
                            Default is "*".
                          type: string
                      type: object
                      x-kubernetes-map-type: atomic
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-validations:
                - message: resourceRules needs at least one entry
                  rule: has(self.resourceRules) && size(self.resourceRules) > 0
              mode:
                description: |-
                  Mode says what a synchronized policy does about an object that is not as wanted: Observe only counts it, Repair (the
                  default) writes it, and Protect also has the member refuse other people's edits and deletions.
                enum:
                - Observe
                - Repair
                - Protect
                type: string
              onKindMissing:
                description: |-
                  OnKindMissing says what becomes of a member that lacks a kind which the policy matches, reads or generates:
                  Fail (the default) reports it, and Skip counts it as skipped and Ready.
                enum:
                - Fail
                - Skip
                type: string
              oncePerCluster:
                description: OncePerCluster makes the member itself the one trigger,
                  in place of matchConstraints.
                type: boolean
              prune:
                description: Prune limits what the policy may delete.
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
              recreateOnImmutable:
                description: |-
                  RecreateOnImmutable replaces a downstream when an immutable field is all that refuses its update. The
                  deletion obeys prune.stateful and prune.limit.
                type: boolean
              replaces:
                description: |-
                  Replaces names policies of the same kind and namespace. This one takes their downstreams over in place where it
                  wants them, with their random values, and needs no generateExisting for that.
                items:
                  maxLength: 253
                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                  type: string
                maxItems: 16
                type: array
                x-kubernetes-list-type: set
              rollout:
                description: Rollout stages each new revision over the members. Without
                  it all get the revision at once.
                properties:
                  haltOn:
                    description: |-
                      HaltOn says when a member has failed: on AnyProblem (the default), or only on NewProblems that it did not report
                      before. With NewProblems one that was already unreachable is passed over, and catches up.
                    enum:
                    - AnyProblem
                    - NewProblems
                    type: string
                  stage:
                    description: |-
                      Stage with Sources has a change of a source on the hub follow the waves, as a new revision and an edit of
                      clusterSelector always do. Selector is accepted, and changes nothing.
                    items:
                      description: Stage is a kind of change that can follow the waves.
                      enum:
                      - Selector
                      - Sources
                      type: string
                    maxItems: 2
                    type: array
                    x-kubernetes-list-type: set
                  tolerateFailures:
                    anyOf:
                    - type: integer
                    - type: string
                    description: |-
                      TolerateFailures is how many members may fail before the rollout halts: a count, or a percentage of the
                      selected members, rounded down. The default is 0.
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: must be a count or a percentage such as 10%
                      rule: 'type(self) == int ? self >= 0 : self.matches(''^(100|[1-9]?[0-9])%$'')'
                  waves:
                    description: Waves go in order. A member is in the first that
                      selects it, and members in none go last.
                    items:
                      description: Wave is one stage of a rollout.
                      properties:
                        clusterSelector:
                          description: ClusterSelector picks the wave's members. Without
                            it the wave takes all that are in no earlier wave.
                          properties:
                            matchExpressions:
                              description: MatchExpressions are requirements that
                                a member's labels must all meet.
                              items:
                                description: SelectorRequirement relates one label
                                  to a set of values.
                                properties:
                                  key:
                                    description: Key is the label's name.
                                    maxLength: 317
                                    pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    type: string
                                  operator:
                                    description: Operator is In, NotIn, Exists or
                                      DoesNotExist.
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                    type: string
                                  values:
                                    description: Values go with In and NotIn.
                                    items:
                                      description: LabelValue is the value of a label.
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                                x-kubernetes-validations:
                                - message: In and NotIn need values; Exists and DoesNotExist
                                    take none
                                  rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                                    && size(self.values) > 0)
                              maxItems: 32
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                description: LabelValue is the value of a label.
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                type: string
                              description: MatchLabels are labels that a member must
                                have.
                              maxProperties: 32
                              type: object
                              x-kubernetes-validations:
                              - message: keys must be label names
                                rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                          type: object
                          x-kubernetes-map-type: atomic
                        manual:
                          description: Manual makes the wave wait for `hub rollout
                            promote`.
                          type: boolean
                        name:
                          description: Name is shown in status.
                          maxLength: 63
                          pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                          type: string
                        soak:
                          description: Soak is how long the wave's members must have
                            been Ready before the next wave begins, such as 10m.
                          maxLength: 32
                          pattern: ^(0|([0-9]{1,5}(\.[0-9]+)?(ms|s|m|h))+)$
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 16
                    minItems: 1
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                required:
                - waves
                type: object
              suspend:
                description: Suspend stops every write, repairs included, until it
                  is unset.
                type: boolean
              triggerSource:
                description: |-
                  TriggerSource says where matchConstraints look: in each Member (the default), or on the Hub. Each selected member
                  evaluates every trigger of the hub.
                enum:
                - Member
                - Hub
                type: string
              useServerSideApply:
                description: |-
                  UseServerSideApply makes the policy own only the fields that it declares. By default it owns a
                  downstream's whole body, and fields that others add are removed.
                type: boolean
              variables:
                description: |-
                  Variables are named CEL expressions, read as variables.NAME. Each is evaluated on first use and sees the
                  ones before it.
                items:
                  description: Variable is a named CEL expression.
                  properties:
                    expression:
                      description: Expression gives the value.
                      minLength: 1
                      type: string
                    name:
                      description: Name is a CEL identifier.
                      minLength: 1
                      type: string
                  required:
                  - expression
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              webhookConfiguration:
                description: WebhookConfiguration is accepted so that Kyverno's manifests
                  apply. It has no effect.
                properties:
                  timeoutSeconds:
                    description: TimeoutSeconds has no effect.
                    format: int32
                    type: integer
                type: object
            required:
            - generate
            type: object
            x-kubernetes-validations:
            - message: set one of eachNamespace, matchConstraints and oncePerCluster
              rule: has(self.eachNamespace) || (has(self.oncePerCluster) && self.oncePerCluster)
                != has(self.matchConstraints)
            - fieldPath: .eachNamespace
              message: it stands for matchConstraints, so it cannot be set beside
                that or oncePerCluster
              rule: '!has(self.eachNamespace) || !has(self.matchConstraints) && !self.?oncePerCluster.orValue(false)'
            - fieldPath: .mode
              message: 'the modes Observe and Protect need evaluation.synchronize.enabled:
                true'
              rule: '!has(self.mode) || self.mode == ''Repair'' || self.?evaluation.?synchronize.?enabled.orValue(has(self.eachNamespace))'
          status:
            default:
              observedGeneration: -1
            description: Status sums up the policy over all members.
            properties:
              clusterSelector:
                description: ClusterSelector is the selector in force, as text.
                type: string
              conditionStatus:
                description: |-
                  ConditionStatus repeats Ready where Kyverno has it, for the tools that look there. It is set only in Kyverno's group, and
                  is absent while the policy is Progressing.
                properties:
                  message:
                    description: Message is that of the condition.
                    type: string
                  ready:
                    description: Ready is that of the condition.
                    type: boolean
                type: object
              conditions:
                description: |-
                  Conditions are Accepted (the spec compiles) and Ready (every selected member enforces this generation
                  without error). While Ready is false, Reconciling or Stalled says whether waiting can help. A policy that observes also
                  has Compliant (nothing is missing or different).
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
              failedMembers:
                description: FailedMembers counts those that are unreachable or report
                  a problem.
                format: int32
                type: integer
              failedTriggers:
                description: FailedTriggers counts those with any other problem.
                format: int32
                type: integer
              formerClusterSelector:
                description: FormerClusterSelector still holds in the waves that a
                  staged edit of the selector has not reached.
                type: string
              heldDeletions:
                description: HeldDeletions counts the deletions that wait for approval.
                format: int32
                type: integer
              history:
                description: History has the last ten edits of the revision or the
                  selector, the latest last.
                items:
                  description: HistoryEntry is one state of a policy that `hub rollout
                    undo` can go back to.
                  properties:
                    cause:
                      description: Cause is the policy's kubernetes.io/change-cause
                        annotation at the time.
                      type: string
                    clusterSelector:
                      description: ClusterSelector is the spec's at the time.
                      properties:
                        matchExpressions:
                          description: MatchExpressions are requirements that a member's
                            labels must all meet.
                          items:
                            description: SelectorRequirement relates one label to
                              a set of values.
                            properties:
                              key:
                                description: Key is the label's name.
                                maxLength: 317
                                pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                type: string
                              operator:
                                description: Operator is In, NotIn, Exists or DoesNotExist.
                                enum:
                                - In
                                - NotIn
                                - Exists
                                - DoesNotExist
                                type: string
                              values:
                                description: Values go with In and NotIn.
                                items:
                                  description: LabelValue is the value of a label.
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - key
                            - operator
                            type: object
                            x-kubernetes-validations:
                            - message: In and NotIn need values; Exists and DoesNotExist
                                take none
                              rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                                && size(self.values) > 0)
                          maxItems: 32
                          type: array
                          x-kubernetes-list-type: atomic
                        matchLabels:
                          additionalProperties:
                            description: LabelValue is the value of a label.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          description: MatchLabels are labels that a member must have.
                          maxProperties: 32
                          type: object
                          x-kubernetes-validations:
                          - message: keys must be label names
                            rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                      type: object
                      x-kubernetes-map-type: atomic
                    number:
                      description: Number grows by one with each entry.
                      format: int64
                      type: integer
                    revision:
                      description: Revision names the ControllerRevision.
                      type: string
                    sources:
                      description: Sources named the staged values of hub sources
                        at the time.
                      type: string
                    time:
                      description: Time is when the hub took it up.
                      format: date-time
                      type: string
                  required:
                  - number
                  - revision
                  - time
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              members:
                description: Members counts the members that the policy selects or
                  is still leaving.
                format: int32
                type: integer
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
              patches:
                description: Patches counts those that are in place in other people's
                  objects.
                format: int32
                type: integer
              problems:
                description: Problems are the first few, over all members.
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
              pruned:
                description: Pruned counts recent deletions towards prune.fleetLimit.
                properties:
                  count:
                    description: Count is the number of deletions that it was granted
                      in the last 10 minutes, over all members.
                    format: int32
                    type: integer
                  departed:
                    description: Departed has the part of them that was spent by assignments
                      which are gone, or about to go.
                    items:
                      description: DepartedSpending is what one assignment had spent
                        when it ended.
                      properties:
                        assignment:
                          description: Assignment is the UID of the PolicyAssignment.
                          type: string
                        count:
                          description: Count is their number.
                          format: int32
                          type: integer
                        member:
                          description: Member names the MemberCluster.
                          type: string
                        time:
                          description: Time is one by which they had all been made.
                          format: date-time
                          type: string
                      required:
                      - assignment
                      - count
                      - member
                      - time
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - count
                type: object
              readyMembers:
                description: ReadyMembers counts those that enforce the current revision
                  without error.
                format: int32
                type: integer
              revision:
                description: Revision names the ControllerRevision of the last spec
                  that compiled.
                type: string
              rollout:
                description: Rollout is present while a staged rollout is under way.
                properties:
                  behindMembers:
                    description: BehindMembers counts the members that were given
                      the change, and cannot be heard from.
                    format: int32
                    type: integer
                  change:
                    description: Change identifies what is rolled out. A promotion
                      holds only for it.
                    type: string
                  failedMembers:
                    description: FailedMembers counts the failures in the waves that
                      have begun.
                    format: int32
                    type: integer
                  gate:
                    description: 'Gate is what `hub rollout promote` would open now,
                      if anything: wave/NAME, past/NAME, selector or retry.'
                    type: string
                  halted:
                    description: |-
                      Halted is true while there are more failures than tolerateFailures, a whole wave is not Ready, a staged selector
                      matches nothing, or the rollout was undone.
                    type: boolean
                  updatedMembers:
                    description: UpdatedMembers counts the members that have taken
                      the change up.
                    format: int32
                    type: integer
                  waitingFor:
                    description: WaitingFor says what must happen next.
                    type: string
                  wave:
                    description: Wave is the latest wave to have begun. It is empty
                      before the first.
                    type: string
                required:
                - failedMembers
                - updatedMembers
                - waitingFor
                - wave
                type: object
              rotations:
                description: Rotations has the last ten changes of staged sources,
                  the latest last.
                items:
                  description: Rotation is one change of a policy's staged sources.
                  properties:
                    changed:
                      description: Changed names the first few sources that have changed,
                        come or gone. It is empty if the earlier values were lost.
                      type: string
                    sources:
                      description: Sources names the values that it has put in force.
                      type: string
                    time:
                      description: Time is when the hub took it up.
                      format: date-time
                      type: string
                  required:
                  - sources
                  - time
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              skippedMembers:
                description: 'SkippedMembers counts the Ready ones that lack a kind,
                  under onKindMissing: Skip.'
                format: int32
                type: integer
              skippedTriggers:
                description: SkippedTriggers counts the objects that match, and are
                  passed over because the hub generated them.
                format: int32
                type: integer
              sources:
                description: Sources names the latest staged values of hub sources.
                type: string
              stableRevision:
                description: StableRevision is the last revision whose rollout finished.
                type: string
              stableSources:
                description: StableSources names the last that reached every member.
                type: string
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
        x-kubernetes-validations:
        - fieldPath: .spec.mode
          message: a namespaced policy cannot have mode Protect, or a tenant could
            lock others out; use a GeneratingPolicy
          rule: '!has(self.spec.mode) || self.spec.mode != ''Protect'''
    served: true
    storage: true
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.members
      name: Members
      type: integer
    - jsonPath: .status.readyMembers
      name: Members-Ready
      type: integer
    - jsonPath: .status.downstreams
      name: Downstreams
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          NamespacedGeneratingPolicy is a GeneratingPolicy confined to the members' namespace of the same name as its own.
          It acts there as the ServiceAccount "fleetgen", and cannot read the hub.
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
            description: Spec says what to generate, for which objects, in which members.
            properties:
              adopt:
                description: |-
                  Adopt says which existing objects the policy may take over when it wants their name: Never (the default),
                  Identical (those that are as it wants them), Kyverno (those that Kyverno generated) or Always (any that no other policy
                  or hub owns).
                enum:
                - Never
                - Identical
                - Kyverno
                - Always
                type: string
              auditAnnotations:
                description: AuditAnnotations are shown on the Event that reports
                  what was generated.
                items:
                  description: AuditAnnotation describes how to produce an audit annotation
                    for an API request.
                  properties:
                    key:
                      description: |-
                        key specifies the audit annotation key. The audit annotation keys of
                        a ValidatingAdmissionPolicy must be unique. The key must be a qualified
                        name ([A-Za-z0-9][-A-Za-z0-9_.]*) no more than 63 bytes in length.

                        The key is combined with the resource name of the
                        ValidatingAdmissionPolicy to construct an audit annotation key:
                        "{ValidatingAdmissionPolicy name}/{key}".

                        If an admission webhook uses the same resource name as this ValidatingAdmissionPolicy
                        and the same audit annotation key, the annotation key will be identical.
                        In this case, the first annotation written with the key will be included
                        in the audit event and all subsequent annotations with the same key
                        will be discarded.

                        Required.
                      type: string
                    valueExpression:
                      description: |-
                        valueExpression represents the expression which is evaluated by CEL to
                        produce an audit annotation value. The expression must evaluate to either
                        a string or null value. If the expression evaluates to a string, the
                        audit annotation is included with the string value. If the expression
                        evaluates to null or empty string the audit annotation will be omitted.
                        The valueExpression may be no longer than 5kb in length.
                        If the result of the valueExpression is more than 10kb in length, it
                        will be truncated to 10kb.

                        If multiple ValidatingAdmissionPolicyBinding resources match an
                        API request, then the valueExpression will be evaluated for
                        each binding. All unique values produced by the valueExpressions
                        will be joined together in a comma-separated list.

                        Required.
                      type: string
                  required:
                  - key
                  - valueExpression
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              clusterSelector:
                description: ClusterSelector picks members by their labels. Without
                  it the policy runs in all of them.
                properties:
                  matchExpressions:
                    description: MatchExpressions are requirements that a member's
                      labels must all meet.
                    items:
                      description: SelectorRequirement relates one label to a set
                        of values.
                      properties:
                        key:
                          description: Key is the label's name.
                          maxLength: 317
                          pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          type: string
                        operator:
                          description: Operator is In, NotIn, Exists or DoesNotExist.
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          type: string
                        values:
                          description: Values go with In and NotIn.
                          items:
                            description: LabelValue is the value of a label.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                      x-kubernetes-validations:
                      - message: In and NotIn need values; Exists and DoesNotExist
                          take none
                        rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                          && size(self.values) > 0)
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      description: LabelValue is the value of a label.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                      type: string
                    description: MatchLabels are labels that a member must have.
                    maxProperties: 32
                    type: object
                    x-kubernetes-validations:
                    - message: keys must be label names
                      rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                type: object
                x-kubernetes-map-type: atomic
              eachNamespace:
                description: |-
                  EachNamespace makes the namespaces with some labels the triggers, in place of matchConstraints. {} picks all. With it,
                  synchronize and generateExisting are on and skipBackgroundRequests is off, unless they are set.
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
                          type: string
                        operator:
                          description: |-
                            operator represents a key's relationship to a set of values.
                            Valid operators are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: |-
                            values is an array of string values. If the operator is In or NotIn,
                            the values array must be non-empty. If the operator is Exists or DoesNotExist,
                            the values array must be empty. This array is replaced during a strategic
                            merge patch.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: |-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                      map is equivalent to an element of matchExpressions, whose key field is "key", the
                      operator is "In", and the values array contains only "value". The requirements are ANDed.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              evaluation:
                description: Evaluation says when the policy runs and whether its
                  downstreams are kept in sync.
                properties:
                  admission:
                    description: Admission, on by default, takes up objects that are
                      created, changed or deleted after the policy starts.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  generateExisting:
                    description: GenerateExisting also takes up objects that were
                      there before the policy started.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  orphanDownstreamOnPolicyDelete:
                    description: |-
                      OrphanDownstreamOnPolicyDelete leaves synchronized downstreams in place when the policy is deleted or stops
                      selecting a member.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                  orphanDownstreamOnTriggerDelete:
                    description: OrphanDownstreamOnTriggerDelete leaves a trigger's
                      synchronized downstreams in place when the trigger is deleted.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                      kinds:
                        description: Kinds, such as ConfigMap, are those of the triggers
                          that it holds for. Without any it holds for all.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  skipBackgroundRequests:
                    description: |-
                      SkipBackgroundRequests, true by default, keeps objects that the hub generated from being triggers, but for
                      those made for a trigger on the hub. Even when it is false, a downstream never triggers its own policy.
                    type: boolean
                  synchronize:
                    description: |-
                      Synchronize keeps downstreams as the policy says: repaired, updated and pruned. Without it each trigger is
                      served once.
                    properties:
                      enabled:
                        description: Enabled turns it on.
                        type: boolean
                    type: object
                type: object
              generate:
                description: Generate lists what to make for each trigger. Nothing
                  is written unless every entry evaluates.
                items:
                  description: Generation is one step of generating.
                  properties:
                    copy:
                      description: Copy clones objects from the hub.
                      properties:
                        apiVersion:
                          description: APIVersion may be left out for a built-in kind.
                          type: string
                        kind:
                          description: Kind is such as Secret.
                          minLength: 1
                          type: string
                        labels:
                          additionalProperties:
                            type: string
                          description: Labels picks every source that has them all.
                          minProperties: 1
                          type: object
                        name:
                          description: Name picks one source. The policy waits for
                            it while it is missing.
                          minLength: 1
                          type: string
                        namespace:
                          description: Namespace is where the sources are. The default
                            is the first of the hub's source namespaces.
                          type: string
                        toNamespace:
                          description: ToNamespace is where the clones go. The default
                            is the trigger's namespace.
                          type: string
                      required:
                      - kind
                      type: object
                      x-kubernetes-validations:
                      - message: set either name or labels
                        rule: has(self.name) != has(self.labels)
                    expression:
                      description: Expression is CEL that calls generator.apply or
                        generator.patch.
                      minLength: 1
                      type: string
                    object:
                      description: Object is one object as plain YAML, which is never
                        interpolated. It goes into the trigger's namespace unless
                        it names another.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    patch:
                      description: Patch makes the object, or the template's documents,
                        partial objects, whose fields are kept in objects that are
                        someone else's.
                      type: boolean
                    template:
                      description: Template gives the objects as YAML, with placeholders.
                      properties:
                        interpolate:
                          description: Interpolate is "cel" to evaluate (( … )) placeholders,
                            or "none" (the default) to take the text as it is.
                          enum:
                          - none
                          - cel
                          type: string
                        value:
                          description: Value holds the YAML documents.
                          minLength: 1
                          type: string
                      required:
                      - value
                      type: object
                  type: object
                  x-kubernetes-validations:
                  - message: set one of object, copy, template and expression
                    rule: 'has(self.object) == has(self.copy) ? !has(self.copy) &&
                      has(self.expression) != has(self.template) : !has(self.expression)
                      && !has(self.template)'
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
              ignoreFields:
                description: |-
                  IgnoreFields are JSON pointers, such as /spec/replicas, to fields that are set at creation and then left
                  to others.
                items:
                  pattern: ^(/([^/~]|~[01])+)+$
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              matchConditions:
                description: MatchConditions are CEL expressions that must all be
                  true for a trigger.
                items:
                  description: MatchCondition represents a condition which must by
                    fulfilled for a request to be sent to a webhook.
                  properties:
                    expression:
                      description: |-
                        expression represents the expression which will be evaluated by CEL. Must evaluate to bool.
                        CEL expressions have access to the contents of the AdmissionRequest and Authorizer, organized into CEL variables:

                        'object' - The object from the incoming request. The value is null for DELETE requests.
                        'oldObject' - The existing object. The value is null for CREATE requests.
                        'request' - Attributes of the admission request(/pkg/apis/admission/types.go#AdmissionRequest).
                        'authorizer' - A CEL Authorizer. May be used to perform authorization checks for the principal (user or service account) of the request.
                          See https://pkg.go.dev/k8s.io/apiserver/pkg/cel/library#Authz
                        'authorizer.requestResource' - A CEL ResourceCheck constructed from the 'authorizer' and configured with the
                          request resource.
                        Documentation on CEL: https://kubernetes.io/docs/reference/using-api/cel/

                        Required.
                      type: string
                    name:
                      description: |-
                        name is an identifier for this match condition, used for strategic merging of MatchConditions,
                        as well as providing an identifier for logging purposes. A good name should be descriptive of
                        the associated expression.
                        Name must be a qualified name consisting of alphanumeric characters, '-', '_' or '.', and
                        must start and end with an alphanumeric character (e.g. 'MyName',  or 'my.name',  or
                        '123-abc', regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]') with an
                        optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')

                        Required.
                      type: string
                  required:
                  - expression
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              matchConstraints:
                description: 'MatchConstraints picks the triggers: the objects in
                  a member for which the policy generates.'
                properties:
                  excludeResourceRules:
                    description: |-
                      excludeResourceRules describes what operations on what resources/subresources the ValidatingAdmissionPolicy should not care about.
                      The exclude rules take precedence over include rules (if a resource matches both, it is excluded)
                    items:
                      description: NamedRuleWithOperations is a tuple of Operations
                        and Resources with ResourceNames.
                      properties:
                        apiGroups:
                          description: |-
                            apiGroups is the API groups the resources belong to. '*' is all groups.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        apiVersions:
                          description: |-
                            apiVersions is the API versions the resources belong to. '*' is all versions.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        operations:
                          description: |-
                            operations is the operations the admission hook cares about - CREATE, UPDATE, DELETE, CONNECT or *
                            for all of those operations and any future admission operations that are added.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            description: OperationType specifies an operation for
                              a request.
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resourceNames:
                          description: resourceNames is an optional white list of
                            names that the rule applies to.  An empty set means that
                            everything is allowed.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resources:
                          description: |-
                            resources is a list of resources this rule applies to.

                            For example:
                            'pods' means pods.
                            'pods/log' means the log subresource of pods.
                            '*' means all resources, but not subresources.
                            'pods/*' means all subresources of pods.
                            '*/scale' means all scale subresources.
                            '*/*' means all resources and their subresources.

                            If wildcard is present, the validation rule will ensure resources do not
                            overlap with each other.

                            Depending on the enclosing object, subresources might not be allowed.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        scope:
                          description: |-
                            scope specifies the scope of this rule.
                            Valid values are "Cluster", "Namespaced", and "*"
                            "Cluster" means that only cluster-scoped resources will match this rule.
                            Namespace API objects are cluster-scoped.
                            "Namespaced" means that only namespaced resources will match this rule.
                            "*" means that there are no scope restrictions.
                            Subresources match the scope of their parent resource.
                            Default is "*".
                          type: string
                      type: object
                      x-kubernetes-map-type: atomic
                    type: array
                    x-kubernetes-list-type: atomic
                  matchPolicy:
                    description: |-
                      matchPolicy defines how the "MatchResources" list is used to match incoming requests.
                      Allowed values are "Exact" or "Equivalent".

                      - Exact: match a request only if it exactly matches a specified rule.
                      For example, if deployments can be modified via apps/v1, apps/v1beta1, and extensions/v1beta1,
                      but "rules" only included `apiGroups:["apps"], apiVersions:["v1"], resources: ["deployments"]`,
                      a request to apps/v1beta1 or extensions/v1beta1 would not be sent to the ValidatingAdmissionPolicy.

                      - Equivalent: match a request if modifies a resource listed in rules, even via another API group or version.
                      For example, if deployments can be modified via apps/v1, apps/v1beta1, and extensions/v1beta1,
                      and "rules" only included `apiGroups:["apps"], apiVersions:["v1"], resources: ["deployments"]`,
                      a request to apps/v1beta1 or extensions/v1beta1 would be converted to apps/v1 and sent to the ValidatingAdmissionPolicy.

                      Defaults to "Equivalent"
                    type: string
                  namespaceSelector:
                    description: |-
                      namespaceSelector decides whether to run the admission control policy on an object based
                      on whether the namespace for that object matches the selector. If the
                      object itself is a namespace, the matching is performed on
                      object.metadata.labels. If the object is another cluster scoped resource,
                      it never skips the policy.

                      For example, to run the webhook on any objects whose namespace is not
                      associated with "runlevel" of "0" or "1";  you will set the selector as
                      follows:
                      "namespaceSelector": {
                        "matchExpressions": [
                          {
                            "key": "runlevel",
                            "operator": "NotIn",
                            "values": [
                              "0",
                              "1"
                            ]
                          }
                        ]
                      }

                      If instead you want to only run the policy on any objects whose
                      namespace is associated with the "environment" of "prod" or "staging";
                      you will set the selector as follows:
                      "namespaceSelector": {
                        "matchExpressions": [
                          {
                            "key": "environment",
                            "operator": "In",
                            "values": [
                              "prod",
                              "staging"
                            ]
                          }
                        ]
                      }

                      See
                      https://kubernetes.io/docs/concepts/overview/working-with-objects/labels/
                      for more examples of label selectors.

                      Default to the empty LabelSelector, which matches everything.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  objectSelector:
                    description: |-
                      objectSelector decides whether to run the validation based on if the
                      object has matching labels. objectSelector is evaluated against both
                      the oldObject and newObject that would be sent to the cel validation, and
                      is considered to match if either object matches the selector. A null
                      object (oldObject in the case of create, or newObject in the case of
                      delete) or an object that cannot have labels (like a
                      DeploymentRollback or a PodProxyOptions object) is not considered to
                      match.
                      Use the object selector only if the webhook is opt-in, because end
                      users may skip the admission webhook by setting the labels.
                      Default to the empty LabelSelector, which matches everything.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  resourceRules:
                    description: |-
                      resourceRules describes what operations on what resources/subresources the ValidatingAdmissionPolicy matches.
                      The policy cares about an operation if it matches _any_ Rule.
                    items:
                      description: NamedRuleWithOperations is a tuple of Operations
                        and Resources with ResourceNames.
                      properties:
                        apiGroups:
                          description: |-
                            apiGroups is the API groups the resources belong to. '*' is all groups.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        apiVersions:
                          description: |-
                            apiVersions is the API versions the resources belong to. '*' is all versions.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        operations:
                          description: |-
                            operations is the operations the admission hook cares about - CREATE, UPDATE, DELETE, CONNECT or *
                            for all of those operations and any future admission operations that are added.
                            If '*' is present, the length of the slice must be one.
                            Required.
                          items:
                            description: OperationType specifies an operation for
                              a request.
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resourceNames:
                          description: resourceNames is an optional white list of
                            names that the rule applies to.  An empty set means that
                            everything is allowed.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        resources:
                          description: |-
                            resources is a list of resources this rule applies to.

                            For example:
                            'pods' means pods.
                            'pods/log' means the log subresource of pods.
                            '*' means all resources, but not subresources.
                            'pods/*' means all subresources of pods.
                            '*/scale' means all scale subresources.
                            '*/*' means all resources and their subresources.

                            If wildcard is present, the validation rule will ensure resources do not
                            overlap with each other.

                            Depending on the enclosing object, subresources might not be allowed.
                            Required.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        scope:
                          description: |-
                            scope specifies the scope of this rule.
                            Valid values are "Cluster", "Namespaced", and "*"
                            "Cluster" means that only cluster-scoped resources will match this rule.
                            Namespace API objects are cluster-scoped.
                            "Namespaced" means that only namespaced resources will match this rule.
                            "*" means that there are no scope restrictions.
                            Subresources match the scope of their parent resource.
                            Default is "*".
                          type: string
                      type: object
                      x-kubernetes-map-type: atomic
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-validations:
                - message: resourceRules needs at least one entry
                  rule: has(self.resourceRules) && size(self.resourceRules) > 0
              mode:
                description: |-
                  Mode says what a synchronized policy does about an object that is not as wanted: Observe only counts it, Repair (the
                  default) writes it, and Protect also has the member refuse other people's edits and deletions.
                enum:
                - Observe
                - Repair
                - Protect
                type: string
              onKindMissing:
                description: |-
                  OnKindMissing says what becomes of a member that lacks a kind which the policy matches, reads or generates:
                  Fail (the default) reports it, and Skip counts it as skipped and Ready.
                enum:
                - Fail
                - Skip
                type: string
              oncePerCluster:
                description: OncePerCluster makes the member itself the one trigger,
                  in place of matchConstraints.
                type: boolean
              prune:
                description: Prune limits what the policy may delete.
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
              recreateOnImmutable:
                description: |-
                  RecreateOnImmutable replaces a downstream when an immutable field is all that refuses its update. The
                  deletion obeys prune.stateful and prune.limit.
                type: boolean
              replaces:
                description: |-
                  Replaces names policies of the same kind and namespace. This one takes their downstreams over in place where it
                  wants them, with their random values, and needs no generateExisting for that.
                items:
                  maxLength: 253
                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                  type: string
                maxItems: 16
                type: array
                x-kubernetes-list-type: set
              rollout:
                description: Rollout stages each new revision over the members. Without
                  it all get the revision at once.
                properties:
                  haltOn:
                    description: |-
                      HaltOn says when a member has failed: on AnyProblem (the default), or only on NewProblems that it did not report
                      before. With NewProblems one that was already unreachable is passed over, and catches up.
                    enum:
                    - AnyProblem
                    - NewProblems
                    type: string
                  stage:
                    description: |-
                      Stage with Sources has a change of a source on the hub follow the waves, as a new revision and an edit of
                      clusterSelector always do. Selector is accepted, and changes nothing.
                    items:
                      description: Stage is a kind of change that can follow the waves.
                      enum:
                      - Selector
                      - Sources
                      type: string
                    maxItems: 2
                    type: array
                    x-kubernetes-list-type: set
                  tolerateFailures:
                    anyOf:
                    - type: integer
                    - type: string
                    description: |-
                      TolerateFailures is how many members may fail before the rollout halts: a count, or a percentage of the
                      selected members, rounded down. The default is 0.
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: must be a count or a percentage such as 10%
                      rule: 'type(self) == int ? self >= 0 : self.matches(''^(100|[1-9]?[0-9])%$'')'
                  waves:
                    description: Waves go in order. A member is in the first that
                      selects it, and members in none go last.
                    items:
                      description: Wave is one stage of a rollout.
                      properties:
                        clusterSelector:
                          description: ClusterSelector picks the wave's members. Without
                            it the wave takes all that are in no earlier wave.
                          properties:
                            matchExpressions:
                              description: MatchExpressions are requirements that
                                a member's labels must all meet.
                              items:
                                description: SelectorRequirement relates one label
                                  to a set of values.
                                properties:
                                  key:
                                    description: Key is the label's name.
                                    maxLength: 317
                                    pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    type: string
                                  operator:
                                    description: Operator is In, NotIn, Exists or
                                      DoesNotExist.
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                    type: string
                                  values:
                                    description: Values go with In and NotIn.
                                    items:
                                      description: LabelValue is the value of a label.
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                                x-kubernetes-validations:
                                - message: In and NotIn need values; Exists and DoesNotExist
                                    take none
                                  rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                                    && size(self.values) > 0)
                              maxItems: 32
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                description: LabelValue is the value of a label.
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                type: string
                              description: MatchLabels are labels that a member must
                                have.
                              maxProperties: 32
                              type: object
                              x-kubernetes-validations:
                              - message: keys must be label names
                                rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                          type: object
                          x-kubernetes-map-type: atomic
                        manual:
                          description: Manual makes the wave wait for `hub rollout
                            promote`.
                          type: boolean
                        name:
                          description: Name is shown in status.
                          maxLength: 63
                          pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                          type: string
                        soak:
                          description: Soak is how long the wave's members must have
                            been Ready before the next wave begins, such as 10m.
                          maxLength: 32
                          pattern: ^(0|([0-9]{1,5}(\.[0-9]+)?(ms|s|m|h))+)$
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 16
                    minItems: 1
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                required:
                - waves
                type: object
              suspend:
                description: Suspend stops every write, repairs included, until it
                  is unset.
                type: boolean
              triggerSource:
                description: |-
                  TriggerSource says where matchConstraints look: in each Member (the default), or on the Hub. Each selected member
                  evaluates every trigger of the hub.
                enum:
                - Member
                - Hub
                type: string
              useServerSideApply:
                description: |-
                  UseServerSideApply makes the policy own only the fields that it declares. By default it owns a
                  downstream's whole body, and fields that others add are removed.
                type: boolean
              variables:
                description: |-
                  Variables are named CEL expressions, read as variables.NAME. Each is evaluated on first use and sees the
                  ones before it.
                items:
                  description: Variable is a named CEL expression.
                  properties:
                    expression:
                      description: Expression gives the value.
                      minLength: 1
                      type: string
                    name:
                      description: Name is a CEL identifier.
                      minLength: 1
                      type: string
                  required:
                  - expression
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              webhookConfiguration:
                description: WebhookConfiguration is accepted so that Kyverno's manifests
                  apply. It has no effect.
                properties:
                  timeoutSeconds:
                    description: TimeoutSeconds has no effect.
                    format: int32
                    type: integer
                type: object
            required:
            - generate
            type: object
            x-kubernetes-validations:
            - message: set one of eachNamespace, matchConstraints and oncePerCluster
              rule: has(self.eachNamespace) || (has(self.oncePerCluster) && self.oncePerCluster)
                != has(self.matchConstraints)
            - fieldPath: .eachNamespace
              message: it stands for matchConstraints, so it cannot be set beside
                that or oncePerCluster
              rule: '!has(self.eachNamespace) || !has(self.matchConstraints) && !self.?oncePerCluster.orValue(false)'
            - fieldPath: .mode
              message: 'the modes Observe and Protect need evaluation.synchronize.enabled:
                true'
              rule: '!has(self.mode) || self.mode == ''Repair'' || self.?evaluation.?synchronize.?enabled.orValue(has(self.eachNamespace))'
          status:
            default:
              observedGeneration: -1
            description: Status sums up the policy over all members.
            properties:
              clusterSelector:
                description: ClusterSelector is the selector in force, as text.
                type: string
              conditionStatus:
                description: |-
                  ConditionStatus repeats Ready where Kyverno has it, for the tools that look there. It is set only in Kyverno's group, and
                  is absent while the policy is Progressing.
                properties:
                  message:
                    description: Message is that of the condition.
                    type: string
                  ready:
                    description: Ready is that of the condition.
                    type: boolean
                type: object
              conditions:
                description: |-
                  Conditions are Accepted (the spec compiles) and Ready (every selected member enforces this generation
                  without error). While Ready is false, Reconciling or Stalled says whether waiting can help. A policy that observes also
                  has Compliant (nothing is missing or different).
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
              failedMembers:
                description: FailedMembers counts those that are unreachable or report
                  a problem.
                format: int32
                type: integer
              failedTriggers:
                description: FailedTriggers counts those with any other problem.
                format: int32
                type: integer
              formerClusterSelector:
                description: FormerClusterSelector still holds in the waves that a
                  staged edit of the selector has not reached.
                type: string
              heldDeletions:
                description: HeldDeletions counts the deletions that wait for approval.
                format: int32
                type: integer
              history:
                description: History has the last ten edits of the revision or the
                  selector, the latest last.
                items:
                  description: HistoryEntry is one state of a policy that `hub rollout
                    undo` can go back to.
                  properties:
                    cause:
                      description: Cause is the policy's kubernetes.io/change-cause
                        annotation at the time.
                      type: string
                    clusterSelector:
                      description: ClusterSelector is the spec's at the time.
                      properties:
                        matchExpressions:
                          description: MatchExpressions are requirements that a member's
                            labels must all meet.
                          items:
                            description: SelectorRequirement relates one label to
                              a set of values.
                            properties:
                              key:
                                description: Key is the label's name.
                                maxLength: 317
                                pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                type: string
                              operator:
                                description: Operator is In, NotIn, Exists or DoesNotExist.
                                enum:
                                - In
                                - NotIn
                                - Exists
                                - DoesNotExist
                                type: string
                              values:
                                description: Values go with In and NotIn.
                                items:
                                  description: LabelValue is the value of a label.
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - key
                            - operator
                            type: object
                            x-kubernetes-validations:
                            - message: In and NotIn need values; Exists and DoesNotExist
                                take none
                              rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                                && size(self.values) > 0)
                          maxItems: 32
                          type: array
                          x-kubernetes-list-type: atomic
                        matchLabels:
                          additionalProperties:
                            description: LabelValue is the value of a label.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          description: MatchLabels are labels that a member must have.
                          maxProperties: 32
                          type: object
                          x-kubernetes-validations:
                          - message: keys must be label names
                            rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                      type: object
                      x-kubernetes-map-type: atomic
                    number:
                      description: Number grows by one with each entry.
                      format: int64
                      type: integer
                    revision:
                      description: Revision names the ControllerRevision.
                      type: string
                    sources:
                      description: Sources named the staged values of hub sources
                        at the time.
                      type: string
                    time:
                      description: Time is when the hub took it up.
                      format: date-time
                      type: string
                  required:
                  - number
                  - revision
                  - time
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              members:
                description: Members counts the members that the policy selects or
                  is still leaving.
                format: int32
                type: integer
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
              patches:
                description: Patches counts those that are in place in other people's
                  objects.
                format: int32
                type: integer
              problems:
                description: Problems are the first few, over all members.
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
              pruned:
                description: Pruned counts recent deletions towards prune.fleetLimit.
                properties:
                  count:
                    description: Count is the number of deletions that it was granted
                      in the last 10 minutes, over all members.
                    format: int32
                    type: integer
                  departed:
                    description: Departed has the part of them that was spent by assignments
                      which are gone, or about to go.
                    items:
                      description: DepartedSpending is what one assignment had spent
                        when it ended.
                      properties:
                        assignment:
                          description: Assignment is the UID of the PolicyAssignment.
                          type: string
                        count:
                          description: Count is their number.
                          format: int32
                          type: integer
                        member:
                          description: Member names the MemberCluster.
                          type: string
                        time:
                          description: Time is one by which they had all been made.
                          format: date-time
                          type: string
                      required:
                      - assignment
                      - count
                      - member
                      - time
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - count
                type: object
              readyMembers:
                description: ReadyMembers counts those that enforce the current revision
                  without error.
                format: int32
                type: integer
              revision:
                description: Revision names the ControllerRevision of the last spec
                  that compiled.
                type: string
              rollout:
                description: Rollout is present while a staged rollout is under way.
                properties:
                  behindMembers:
                    description: BehindMembers counts the members that were given
                      the change, and cannot be heard from.
                    format: int32
                    type: integer
                  change:
                    description: Change identifies what is rolled out. A promotion
                      holds only for it.
                    type: string
                  failedMembers:
                    description: FailedMembers counts the failures in the waves that
                      have begun.
                    format: int32
                    type: integer
                  gate:
                    description: 'Gate is what `hub rollout promote` would open now,
                      if anything: wave/NAME, past/NAME, selector or retry.'
                    type: string
                  halted:
                    description: |-
                      Halted is true while there are more failures than tolerateFailures, a whole wave is not Ready, a staged selector
                      matches nothing, or the rollout was undone.
                    type: boolean
                  updatedMembers:
                    description: UpdatedMembers counts the members that have taken
                      the change up.
                    format: int32
                    type: integer
                  waitingFor:
                    description: WaitingFor says what must happen next.
                    type: string
                  wave:
                    description: Wave is the latest wave to have begun. It is empty
                      before the first.
                    type: string
                required:
                - failedMembers
                - updatedMembers
                - waitingFor
                - wave
                type: object
              rotations:
                description: Rotations has the last ten changes of staged sources,
                  the latest last.
                items:
                  description: Rotation is one change of a policy's staged sources.
                  properties:
                    changed:
                      description: Changed names the first few sources that have changed,
                        come or gone. It is empty if the earlier values were lost.
                      type: string
                    sources:
                      description: Sources names the values that it has put in force.
                      type: string
                    time:
                      description: Time is when the hub took it up.
                      format: date-time
                      type: string
                  required:
                  - sources
                  - time
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              skippedMembers:
                description: 'SkippedMembers counts the Ready ones that lack a kind,
                  under onKindMissing: Skip.'
                format: int32
                type: integer
              skippedTriggers:
                description: SkippedTriggers counts the objects that match, and are
                  passed over because the hub generated them.
                format: int32
                type: integer
              sources:
                description: Sources names the latest staged values of hub sources.
                type: string
              stableRevision:
                description: StableRevision is the last revision whose rollout finished.
                type: string
              stableSources:
                description: StableSources names the last that reached every member.
                type: string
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
        x-kubernetes-validations:
        - fieldPath: .spec.mode
          message: a namespaced policy cannot have mode Protect, or a tenant could
            lock others out; use a GeneratingPolicy
          rule: '!has(self.spec.mode) || self.spec.mode != ''Protect'''
    served: true
    storage: false
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    fleetgen.io/crd: "true"
  name: policyexceptions.policies.kyverno.io
spec:
  group: policies.kyverno.io
  names:
    categories:
    - fleetgen
    - kyverno
    kind: PolicyException
    listKind: PolicyExceptionList
    plural: policyexceptions
    singular: policyexception
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.expiresAt
      name: Expires
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          PolicyException exempts some triggers from policies. What was generated for them is left as it is, and
          enforcement resumes when the exception ends. It counts only in one of the hub's exception namespaces.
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
            description: Spec says which triggers are exempt from which policies.
            properties:
              allowedValues:
                description: 'AllowedValues makes the exception partial: the policy
                  still runs, and sees these in exceptions.allowedValues.'
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              clusterSelector:
                description: ClusterSelector picks members by their labels. Without
                  it the exception holds in all of them.
                properties:
                  matchExpressions:
                    description: MatchExpressions are requirements that a member's
                      labels must all meet.
                    items:
                      description: SelectorRequirement relates one label to a set
                        of values.
                      properties:
                        key:
                          description: Key is the label's name.
                          maxLength: 317
                          pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          type: string
                        operator:
                          description: Operator is In, NotIn, Exists or DoesNotExist.
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          type: string
                        values:
                          description: Values go with In and NotIn.
                          items:
                            description: LabelValue is the value of a label.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                      x-kubernetes-validations:
                      - message: In and NotIn need values; Exists and DoesNotExist
                          take none
                        rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                          && size(self.values) > 0)
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      description: LabelValue is the value of a label.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                      type: string
                    description: MatchLabels are labels that a member must have.
                    maxProperties: 32
                    type: object
                    x-kubernetes-validations:
                    - message: keys must be label names
                      rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                type: object
                x-kubernetes-map-type: atomic
              downstreams:
                description: Downstreams makes the exception cover only these objects
                  of a trigger. Its others are still enforced.
                items:
                  description: ExceptedDownstream names generated objects exactly,
                    with no wildcard.
                  properties:
                    kind:
                      description: Kind is such as NetworkPolicy.
                      minLength: 1
                      type: string
                    name:
                      description: Name is the object's. Without it all of the kind
                        are covered.
                      type: string
                  required:
                  - kind
                  type: object
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
              evaluationMode:
                description: EvaluationMode is accepted so that Kyverno's manifests
                  apply. It has no effect.
                type: string
              expiresAt:
                description: ExpiresAt is when the exception ends.
                format: date-time
                type: string
              images:
                description: 'Images makes the exception partial: the policy still
                  runs, and sees these in exceptions.allowedImages.'
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              matchConditions:
                description: MatchConditions are CEL expressions that must all be
                  true for a trigger. With none, every trigger is covered.
                items:
                  description: MatchCondition represents a condition which must by
                    fulfilled for a request to be sent to a webhook.
                  properties:
                    expression:
                      description: |-
                        expression represents the expression which will be evaluated by CEL. Must evaluate to bool.
                        CEL expressions have access to the contents of the AdmissionRequest and Authorizer, organized into CEL variables:

                        'object' - The object from the incoming request. The value is null for DELETE requests.
                        'oldObject' - The existing object. The value is null for CREATE requests.
                        'request' - Attributes of the admission request(/pkg/apis/admission/types.go#AdmissionRequest).
                        'authorizer' - A CEL Authorizer. May be used to perform authorization checks for the principal (user or service account) of the request.
                          See https://pkg.go.dev/k8s.io/apiserver/pkg/cel/library#Authz
                        'authorizer.requestResource' - A CEL ResourceCheck constructed from the 'authorizer' and configured with the
                          request resource.
                        Documentation on CEL: https://kubernetes.io/docs/reference/using-api/cel/

                        Required.
                      type: string
                    name:
                      description: |-
                        name is an identifier for this match condition, used for strategic merging of MatchConditions,
                        as well as providing an identifier for logging purposes. A good name should be descriptive of
                        the associated expression.
                        Name must be a qualified name consisting of alphanumeric characters, '-', '_' or '.', and
                        must start and end with an alphanumeric character (e.g. 'MyName',  or 'my.name',  or
                        '123-abc', regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]') with an
                        optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')

                        Required.
                      type: string
                  required:
                  - expression
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              policyRefs:
                description: PolicyRefs name the policies, in either API group. They
                  also stand for the policies that replace those.
                items:
                  description: ExceptedPolicy names a policy exactly, with no wildcard.
                  properties:
                    kind:
                      description: Kind is GeneratingPolicy or NamespacedGeneratingPolicy.
                        Other kinds are passed over.
                      minLength: 1
                      type: string
                    name:
                      description: Name is the policy's name.
                      minLength: 1
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
              properties:
                additionalProperties:
                  type: string
                description: Properties are free-form notes, such as a ticket. They
                  have no effect.
                type: object
              reportResult:
                description: ReportResult is accepted so that Kyverno's manifests
                  apply. It has no effect.
                enum:
                - skip
                - pass
                type: string
              validations:
                description: Validations is accepted so that Kyverno's manifests apply.
                  As there, it has no effect on what is generated.
                items:
                  description: Validation specifies the CEL expression which is used
                    to apply the validation.
                  properties:
                    expression:
                      description: "expression represents the expression which will
                        be evaluated by CEL.\nref: https://github.com/google/cel-spec\nCEL
                        expressions have access to the contents of the API request/response,
                        organized into CEL variables as well as some other useful
                        variables:\n\n- 'object' - The object from the incoming request.
                        The value is null for DELETE requests.\n- 'oldObject' - The
                        existing object. The value is null for CREATE requests.\n-
                        'request' - Attributes of the API request([ref](/pkg/apis/admission/types.go#AdmissionRequest)).\n-
                        'params' - Parameter resource referred to by the policy binding
                        being evaluated. Only populated if the policy has a ParamKind.\n-
                        'namespaceObject' - The namespace object that the incoming
                        object belongs to. The value is null for cluster-scoped resources.\n-
                        'variables' - Map of composited variables, from its name to
                        its lazily evaluated value.\n  For example, a variable named
                        'foo' can be accessed as 'variables.foo'.\n- 'authorizer'
                        - A CEL Authorizer. May be used to perform authorization checks
                        for the principal (user or service account) of the request.\n
                        \ See https://pkg.go.dev/k8s.io/apiserver/pkg/cel/library#Authz\n-
                        'authorizer.requestResource' - A CEL ResourceCheck constructed
                        from the 'authorizer' and configured with the\n  request resource.\n\nThe
                        `apiVersion`, `kind`, `metadata.name` and `metadata.generateName`
                        are always accessible from the root of the\nobject. No other
                        metadata properties are accessible.\n\nOnly property names
                        of the form `[a-zA-Z_.-/][a-zA-Z0-9_.-/]*` are accessible.\nAccessible
                        property names are escaped according to the following rules
                        when accessed in the expression:\n- '__' escapes to '__underscores__'\n-
                        '.' escapes to '__dot__'\n- '-' escapes to '__dash__'\n- '/'
                        escapes to '__slash__'\n- Property names that exactly match
                        a CEL RESERVED keyword escape to '__{keyword}__'. The keywords
                        are:\n\t  \"true\", \"false\", \"null\", \"in\", \"as\", \"break\",
                        \"const\", \"continue\", \"else\", \"for\", \"function\",
                        \"if\",\n\t  \"import\", \"let\", \"loop\", \"package\", \"namespace\",
                        \"return\".\nExamples:\n  - Expression accessing a property
                        named \"namespace\": {\"Expression\": \"object.__namespace__
                        > 0\"}\n  - Expression accessing a property named \"x-prop\":
                        {\"Expression\": \"object.x__dash__prop > 0\"}\n  - Expression
                        accessing a property named \"redact__d\": {\"Expression\":
                        \"object.redact__underscores__d > 0\"}\n\nEquality on arrays
                        with list type of 'set' or 'map' ignores element order, i.e.
                        [1, 2] == [2, 1].\nConcatenation on arrays with x-kubernetes-list-type
                        use the semantics of the list type:\n  - 'set': `X + Y` performs
                        a union where the array positions of all elements in `X` are
                        preserved and\n    non-intersecting elements in `Y` are appended,
                        retaining their partial order.\n  - 'map': `X + Y` performs
                        a merge where the array positions of all keys in `X` are preserved
                        but the values\n    are overwritten by values in `Y` when
                        the key sets of `X` and `Y` intersect. Elements in `Y` with\n
                        \   non-intersecting keys are appended, retaining their partial
                        order.\nRequired."
                      type: string
                    message:
                      description: |-
                        message represents the message displayed when validation fails. The message is required if the Expression contains
                        line breaks. The message must not contain line breaks.
                        If unset, the message is "failed rule: {Rule}".
                        e.g. "must be a URL with the host matching spec.host"
                        If the Expression contains line breaks. Message is required.
                        The message must not contain line breaks.
                        If unset, the message is "failed Expression: {Expression}".
                      type: string
                    messageExpression:
                      description: |-
                        messageExpression declares a CEL expression that evaluates to the validation failure message that is returned when this rule fails.
                        Since messageExpression is used as a failure message, it must evaluate to a string.
                        If both message and messageExpression are present on a validation, then messageExpression will be used if validation fails.
                        If messageExpression results in a runtime error, the runtime error is logged, and the validation failure message is produced
                        as if the messageExpression field were unset. If messageExpression evaluates to an empty string, a string with only spaces, or a string
                        that contains line breaks, then the validation failure message will also be produced as if the messageExpression field were unset, and
                        the fact that messageExpression produced an empty string/string with only spaces/string with line breaks will be logged.
                        messageExpression has access to all the same variables as the `expression` except for 'authorizer' and 'authorizer.requestResource'.
                        Example:
                        "object.x must be less than max ("+string(params.max)+")"
                      type: string
                    reason:
                      description: |-
                        reason represents a machine-readable description of why this validation failed.
                        If this is the first validation in the list to fail, this reason, as well as the
                        corresponding HTTP response code, are used in the
                        HTTP response to the client.
                        The currently supported reasons are: "Unauthorized", "Forbidden", "Invalid", "RequestEntityTooLarge".
                        If not set, StatusReasonInvalid is used in the response to the client.
                      type: string
                  required:
                  - expression
                  type: object
                type: array
                x-kubernetes-list-type: atomic
            required:
            - policyRefs
            type: object
          status:
            default:
              observedGeneration: -1
            description: Status says whether the exception is in force.
            properties:
              conditions:
                description: |-
                  Conditions are Accepted (it compiles and is in an exception namespace) and Ready (it has not expired, names a
                  policy that exists, and evaluates without error).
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
              observedGeneration:
                description: ObservedGeneration is the generation that this status
                  describes.
                format: int64
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.expiresAt
      name: Expires
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: |-
          PolicyException exempts some triggers from policies. What was generated for them is left as it is, and
          enforcement resumes when the exception ends. It counts only in one of the hub's exception namespaces.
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
            description: Spec says which triggers are exempt from which policies.
            properties:
              allowedValues:
                description: 'AllowedValues makes the exception partial: the policy
                  still runs, and sees these in exceptions.allowedValues.'
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              clusterSelector:
                description: ClusterSelector picks members by their labels. Without
                  it the exception holds in all of them.
                properties:
                  matchExpressions:
                    description: MatchExpressions are requirements that a member's
                      labels must all meet.
                    items:
                      description: SelectorRequirement relates one label to a set
                        of values.
                      properties:
                        key:
                          description: Key is the label's name.
                          maxLength: 317
                          pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          type: string
                        operator:
                          description: Operator is In, NotIn, Exists or DoesNotExist.
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          type: string
                        values:
                          description: Values go with In and NotIn.
                          items:
                            description: LabelValue is the value of a label.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                      x-kubernetes-validations:
                      - message: In and NotIn need values; Exists and DoesNotExist
                          take none
                        rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                          && size(self.values) > 0)
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      description: LabelValue is the value of a label.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                      type: string
                    description: MatchLabels are labels that a member must have.
                    maxProperties: 32
                    type: object
                    x-kubernetes-validations:
                    - message: keys must be label names
                      rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                type: object
                x-kubernetes-map-type: atomic
              downstreams:
                description: Downstreams makes the exception cover only these objects
                  of a trigger. Its others are still enforced.
                items:
                  description: ExceptedDownstream names generated objects exactly,
                    with no wildcard.
                  properties:
                    kind:
                      description: Kind is such as NetworkPolicy.
                      minLength: 1
                      type: string
                    name:
                      description: Name is the object's. Without it all of the kind
                        are covered.
                      type: string
                  required:
                  - kind
                  type: object
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
              evaluationMode:
                description: EvaluationMode is accepted so that Kyverno's manifests
                  apply. It has no effect.
                type: string
              expiresAt:
                description: ExpiresAt is when the exception ends.
                format: date-time
                type: string
              images:
                description: 'Images makes the exception partial: the policy still
                  runs, and sees these in exceptions.allowedImages.'
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              matchConditions:
                description: MatchConditions are CEL expressions that must all be
                  true for a trigger. With none, every trigger is covered.
                items:
                  description: MatchCondition represents a condition which must by
                    fulfilled for a request to be sent to a webhook.
                  properties:
                    expression:
                      description: |-
                        expression represents the expression which will be evaluated by CEL. Must evaluate to bool.
                        CEL expressions have access to the contents of the AdmissionRequest and Authorizer, organized into CEL variables:

                        'object' - The object from the incoming request. The value is null for DELETE requests.
                        'oldObject' - The existing object. The value is null for CREATE requests.
                        'request' - Attributes of the admission request(/pkg/apis/admission/types.go#AdmissionRequest).
                        'authorizer' - A CEL Authorizer. May be used to perform authorization checks for the principal (user or service account) of the request.
                          See https://pkg.go.dev/k8s.io/apiserver/pkg/cel/library#Authz
                        'authorizer.requestResource' - A CEL ResourceCheck constructed from the 'authorizer' and configured with the
                          request resource.
                        Documentation on CEL: https://kubernetes.io/docs/reference/using-api/cel/

                        Required.
                      type: string
                    name:
                      description: |-
                        name is an identifier for this match condition, used for strategic merging of MatchConditions,
                        as well as providing an identifier for logging purposes. A good name should be descriptive of
                        the associated expression.
                        Name must be a qualified name consisting of alphanumeric characters, '-', '_' or '.', and
                        must start and end with an alphanumeric character (e.g. 'MyName',  or 'my.name',  or
                        '123-abc', regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]') with an
                        optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')

                        Required.
                      type: string
                  required:
                  - expression
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              policyRefs:
                description: PolicyRefs name the policies, in either API group. They
                  also stand for the policies that replace those.
                items:
                  description: ExceptedPolicy names a policy exactly, with no wildcard.
                  properties:
                    kind:
                      description: Kind is GeneratingPolicy or NamespacedGeneratingPolicy.
                        Other kinds are passed over.
                      minLength: 1
                      type: string
                    name:
                      description: Name is the policy's name.
                      minLength: 1
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
              properties:
                additionalProperties:
                  type: string
                description: Properties are free-form notes, such as a ticket. They
                  have no effect.
                type: object
              reportResult:
                description: ReportResult is accepted so that Kyverno's manifests
                  apply. It has no effect.
                enum:
                - skip
                - pass
                type: string
              validations:
                description: Validations is accepted so that Kyverno's manifests apply.
                  As there, it has no effect on what is generated.
                items:
                  description: Validation specifies the CEL expression which is used
                    to apply the validation.
                  properties:
                    expression:
                      description: "expression represents the expression which will
                        be evaluated by CEL.\nref: https://github.com/google/cel-spec\nCEL
                        expressions have access to the contents of the API request/response,
                        organized into CEL variables as well as some other useful
                        variables:\n\n- 'object' - The object from the incoming request.
                        The value is null for DELETE requests.\n- 'oldObject' - The
                        existing object. The value is null for CREATE requests.\n-
                        'request' - Attributes of the API request([ref](/pkg/apis/admission/types.go#AdmissionRequest)).\n-
                        'params' - Parameter resource referred to by the policy binding
                        being evaluated. Only populated if the policy has a ParamKind.\n-
                        'namespaceObject' - The namespace object that the incoming
                        object belongs to. The value is null for cluster-scoped resources.\n-
                        'variables' - Map of composited variables, from its name to
                        its lazily evaluated value.\n  For example, a variable named
                        'foo' can be accessed as 'variables.foo'.\n- 'authorizer'
                        - A CEL Authorizer. May be used to perform authorization checks
                        for the principal (user or service account) of the request.\n
                        \ See https://pkg.go.dev/k8s.io/apiserver/pkg/cel/library#Authz\n-
                        'authorizer.requestResource' - A CEL ResourceCheck constructed
                        from the 'authorizer' and configured with the\n  request resource.\n\nThe
                        `apiVersion`, `kind`, `metadata.name` and `metadata.generateName`
                        are always accessible from the root of the\nobject. No other
                        metadata properties are accessible.\n\nOnly property names
                        of the form `[a-zA-Z_.-/][a-zA-Z0-9_.-/]*` are accessible.\nAccessible
                        property names are escaped according to the following rules
                        when accessed in the expression:\n- '__' escapes to '__underscores__'\n-
                        '.' escapes to '__dot__'\n- '-' escapes to '__dash__'\n- '/'
                        escapes to '__slash__'\n- Property names that exactly match
                        a CEL RESERVED keyword escape to '__{keyword}__'. The keywords
                        are:\n\t  \"true\", \"false\", \"null\", \"in\", \"as\", \"break\",
                        \"const\", \"continue\", \"else\", \"for\", \"function\",
                        \"if\",\n\t  \"import\", \"let\", \"loop\", \"package\", \"namespace\",
                        \"return\".\nExamples:\n  - Expression accessing a property
                        named \"namespace\": {\"Expression\": \"object.__namespace__
                        > 0\"}\n  - Expression accessing a property named \"x-prop\":
                        {\"Expression\": \"object.x__dash__prop > 0\"}\n  - Expression
                        accessing a property named \"redact__d\": {\"Expression\":
                        \"object.redact__underscores__d > 0\"}\n\nEquality on arrays
                        with list type of 'set' or 'map' ignores element order, i.e.
                        [1, 2] == [2, 1].\nConcatenation on arrays with x-kubernetes-list-type
                        use the semantics of the list type:\n  - 'set': `X + Y` performs
                        a union where the array positions of all elements in `X` are
                        preserved and\n    non-intersecting elements in `Y` are appended,
                        retaining their partial order.\n  - 'map': `X + Y` performs
                        a merge where the array positions of all keys in `X` are preserved
                        but the values\n    are overwritten by values in `Y` when
                        the key sets of `X` and `Y` intersect. Elements in `Y` with\n
                        \   non-intersecting keys are appended, retaining their partial
                        order.\nRequired."
                      type: string
                    message:
                      description: |-
                        message represents the message displayed when validation fails. The message is required if the Expression contains
                        line breaks. The message must not contain line breaks.
                        If unset, the message is "failed rule: {Rule}".
                        e.g. "must be a URL with the host matching spec.host"
                        If the Expression contains line breaks. Message is required.
                        The message must not contain line breaks.
                        If unset, the message is "failed Expression: {Expression}".
                      type: string
                    messageExpression:
                      description: |-
                        messageExpression declares a CEL expression that evaluates to the validation failure message that is returned when this rule fails.
                        Since messageExpression is used as a failure message, it must evaluate to a string.
                        If both message and messageExpression are present on a validation, then messageExpression will be used if validation fails.
                        If messageExpression results in a runtime error, the runtime error is logged, and the validation failure message is produced
                        as if the messageExpression field were unset. If messageExpression evaluates to an empty string, a string with only spaces, or a string
                        that contains line breaks, then the validation failure message will also be produced as if the messageExpression field were unset, and
                        the fact that messageExpression produced an empty string/string with only spaces/string with line breaks will be logged.
                        messageExpression has access to all the same variables as the `expression` except for 'authorizer' and 'authorizer.requestResource'.
                        Example:
                        "object.x must be less than max ("+string(params.max)+")"
                      type: string
                    reason:
                      description: |-
                        reason represents a machine-readable description of why this validation failed.
                        If this is the first validation in the list to fail, this reason, as well as the
                        corresponding HTTP response code, are used in the
                        HTTP response to the client.
                        The currently supported reasons are: "Unauthorized", "Forbidden", "Invalid", "RequestEntityTooLarge".
                        If not set, StatusReasonInvalid is used in the response to the client.
                      type: string
                  required:
                  - expression
                  type: object
                type: array
                x-kubernetes-list-type: atomic
            required:
            - policyRefs
            type: object
          status:
            default:
              observedGeneration: -1
            description: Status says whether the exception is in force.
            properties:
              conditions:
                description: |-
                  Conditions are Accepted (it compiles and is in an exception namespace) and Ready (it has not expired, names a
                  policy that exists, and evaluates without error).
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
              observedGeneration:
                description: ObservedGeneration is the generation that this status
                  describes.
                format: int64
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.expiresAt
      name: Expires
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          PolicyException exempts some triggers from policies. What was generated for them is left as it is, and
          enforcement resumes when the exception ends. It counts only in one of the hub's exception namespaces.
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
            description: Spec says which triggers are exempt from which policies.
            properties:
              allowedValues:
                description: 'AllowedValues makes the exception partial: the policy
                  still runs, and sees these in exceptions.allowedValues.'
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              clusterSelector:
                description: ClusterSelector picks members by their labels. Without
                  it the exception holds in all of them.
                properties:
                  matchExpressions:
                    description: MatchExpressions are requirements that a member's
                      labels must all meet.
                    items:
                      description: SelectorRequirement relates one label to a set
                        of values.
                      properties:
                        key:
                          description: Key is the label's name.
                          maxLength: 317
                          pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          type: string
                        operator:
                          description: Operator is In, NotIn, Exists or DoesNotExist.
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          type: string
                        values:
                          description: Values go with In and NotIn.
                          items:
                            description: LabelValue is the value of a label.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                      x-kubernetes-validations:
                      - message: In and NotIn need values; Exists and DoesNotExist
                          take none
                        rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                          && size(self.values) > 0)
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      description: LabelValue is the value of a label.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                      type: string
                    description: MatchLabels are labels that a member must have.
                    maxProperties: 32
                    type: object
                    x-kubernetes-validations:
                    - message: keys must be label names
                      rule: self.all(k, k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                type: object
                x-kubernetes-map-type: atomic
              downstreams:
                description: Downstreams makes the exception cover only these objects
                  of a trigger. Its others are still enforced.
                items:
                  description: ExceptedDownstream names generated objects exactly,
                    with no wildcard.
                  properties:
                    kind:
                      description: Kind is such as NetworkPolicy.
                      minLength: 1
                      type: string
                    name:
                      description: Name is the object's. Without it all of the kind
                        are covered.
                      type: string
                  required:
                  - kind
                  type: object
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
              evaluationMode:
                description: EvaluationMode is accepted so that Kyverno's manifests
                  apply. It has no effect.
                type: string
              expiresAt:
                description: ExpiresAt is when the exception ends.
                format: date-time
                type: string
              images:
                description: 'Images makes the exception partial: the policy still
                  runs, and sees these in exceptions.allowedImages.'
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              matchConditions:
                description: MatchConditions are CEL expressions that must all be
                  true for a trigger. With none, every trigger is covered.
                items:
                  description: MatchCondition represents a condition which must by
                    fulfilled for a request to be sent to a webhook.
                  properties:
                    expression:
                      description: |-
                        expression represents the expression which will be evaluated by CEL. Must evaluate to bool.
                        CEL expressions have access to the contents of the AdmissionRequest and Authorizer, organized into CEL variables:

                        'object' - The object from the incoming request. The value is null for DELETE requests.
                        'oldObject' - The existing object. The value is null for CREATE requests.
                        'request' - Attributes of the admission request(/pkg/apis/admission/types.go#AdmissionRequest).
                        'authorizer' - A CEL Authorizer. May be used to perform authorization checks for the principal (user or service account) of the request.
                          See https://pkg.go.dev/k8s.io/apiserver/pkg/cel/library#Authz
                        'authorizer.requestResource' - A CEL ResourceCheck constructed from the 'authorizer' and configured with the
                          request resource.
                        Documentation on CEL: https://kubernetes.io/docs/reference/using-api/cel/

                        Required.
                      type: string
                    name:
                      description: |-
                        name is an identifier for this match condition, used for strategic merging of MatchConditions,
                        as well as providing an identifier for logging purposes. A good name should be descriptive of
                        the associated expression.
                        Name must be a qualified name consisting of alphanumeric characters, '-', '_' or '.', and
                        must start and end with an alphanumeric character (e.g. 'MyName',  or 'my.name',  or
                        '123-abc', regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]') with an
                        optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')

                        Required.
                      type: string
                  required:
                  - expression
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              policyRefs:
                description: PolicyRefs name the policies, in either API group. They
                  also stand for the policies that replace those.
                items:
                  description: ExceptedPolicy names a policy exactly, with no wildcard.
                  properties:
                    kind:
                      description: Kind is GeneratingPolicy or NamespacedGeneratingPolicy.
                        Other kinds are passed over.
                      minLength: 1
                      type: string
                    name:
                      description: Name is the policy's name.
                      minLength: 1
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
              properties:
                additionalProperties:
                  type: string
                description: Properties are free-form notes, such as a ticket. They
                  have no effect.
                type: object
              reportResult:
                description: ReportResult is accepted so that Kyverno's manifests
                  apply. It has no effect.
                enum:
                - skip
                - pass
                type: string
              validations:
                description: Validations is accepted so that Kyverno's manifests apply.
                  As there, it has no effect on what is generated.
                items:
                  description: Validation specifies the CEL expression which is used
                    to apply the validation.
                  properties:
                    expression:
                      description: "expression represents the expression which will
                        be evaluated by CEL.\nref: https://github.com/google/cel-spec\nCEL
                        expressions have access to the contents of the API request/response,
                        organized into CEL variables as well as some other useful
                        variables:\n\n- 'object' - The object from the incoming request.
                        The value is null for DELETE requests.\n- 'oldObject' - The
                        existing object. The value is null for CREATE requests.\n-
                        'request' - Attributes of the API request([ref](/pkg/apis/admission/types.go#AdmissionRequest)).\n-
                        'params' - Parameter resource referred to by the policy binding
                        being evaluated. Only populated if the policy has a ParamKind.\n-
                        'namespaceObject' - The namespace object that the incoming
                        object belongs to. The value is null for cluster-scoped resources.\n-
                        'variables' - Map of composited variables, from its name to
                        its lazily evaluated value.\n  For example, a variable named
                        'foo' can be accessed as 'variables.foo'.\n- 'authorizer'
                        - A CEL Authorizer. May be used to perform authorization checks
                        for the principal (user or service account) of the request.\n
                        \ See https://pkg.go.dev/k8s.io/apiserver/pkg/cel/library#Authz\n-
                        'authorizer.requestResource' - A CEL ResourceCheck constructed
                        from the 'authorizer' and configured with the\n  request resource.\n\nThe
                        `apiVersion`, `kind`, `metadata.name` and `metadata.generateName`
                        are always accessible from the root of the\nobject. No other
                        metadata properties are accessible.\n\nOnly property names
                        of the form `[a-zA-Z_.-/][a-zA-Z0-9_.-/]*` are accessible.\nAccessible
                        property names are escaped according to the following rules
                        when accessed in the expression:\n- '__' escapes to '__underscores__'\n-
                        '.' escapes to '__dot__'\n- '-' escapes to '__dash__'\n- '/'
                        escapes to '__slash__'\n- Property names that exactly match
                        a CEL RESERVED keyword escape to '__{keyword}__'. The keywords
                        are:\n\t  \"true\", \"false\", \"null\", \"in\", \"as\", \"break\",
                        \"const\", \"continue\", \"else\", \"for\", \"function\",
                        \"if\",\n\t  \"import\", \"let\", \"loop\", \"package\", \"namespace\",
                        \"return\".\nExamples:\n  - Expression accessing a property
                        named \"namespace\": {\"Expression\": \"object.__namespace__
                        > 0\"}\n  - Expression accessing a property named \"x-prop\":
                        {\"Expression\": \"object.x__dash__prop > 0\"}\n  - Expression
                        accessing a property named \"redact__d\": {\"Expression\":
                        \"object.redact__underscores__d > 0\"}\n\nEquality on arrays
                        with list type of 'set' or 'map' ignores element order, i.e.
                        [1, 2] == [2, 1].\nConcatenation on arrays with x-kubernetes-list-type
                        use the semantics of the list type:\n  - 'set': `X + Y` performs
                        a union where the array positions of all elements in `X` are
                        preserved and\n    non-intersecting elements in `Y` are appended,
                        retaining their partial order.\n  - 'map': `X + Y` performs
                        a merge where the array positions of all keys in `X` are preserved
                        but the values\n    are overwritten by values in `Y` when
                        the key sets of `X` and `Y` intersect. Elements in `Y` with\n
                        \   non-intersecting keys are appended, retaining their partial
                        order.\nRequired."
                      type: string
                    message:
                      description: |-
                        message represents the message displayed when validation fails. The message is required if the Expression contains
                        line breaks. The message must not contain line breaks.
                        If unset, the message is "failed rule: {Rule}".
                        e.g. "must be a URL with the host matching spec.host"
                        If the Expression contains line breaks. Message is required.
                        The message must not contain line breaks.
                        If unset, the message is "failed Expression: {Expression}".
                      type: string
                    messageExpression:
                      description: |-
                        messageExpression declares a CEL expression that evaluates to the validation failure message that is returned when this rule fails.
                        Since messageExpression is used as a failure message, it must evaluate to a string.
                        If both message and messageExpression are present on a validation, then messageExpression will be used if validation fails.
                        If messageExpression results in a runtime error, the runtime error is logged, and the validation failure message is produced
                        as if the messageExpression field were unset. If messageExpression evaluates to an empty string, a string with only spaces, or a string
                        that contains line breaks, then the validation failure message will also be produced as if the messageExpression field were unset, and
                        the fact that messageExpression produced an empty string/string with only spaces/string with line breaks will be logged.
                        messageExpression has access to all the same variables as the `expression` except for 'authorizer' and 'authorizer.requestResource'.
                        Example:
                        "object.x must be less than max ("+string(params.max)+")"
                      type: string
                    reason:
                      description: |-
                        reason represents a machine-readable description of why this validation failed.
                        If this is the first validation in the list to fail, this reason, as well as the
                        corresponding HTTP response code, are used in the
                        HTTP response to the client.
                        The currently supported reasons are: "Unauthorized", "Forbidden", "Invalid", "RequestEntityTooLarge".
                        If not set, StatusReasonInvalid is used in the response to the client.
                      type: string
                  required:
                  - expression
                  type: object
                type: array
                x-kubernetes-list-type: atomic
            required:
            - policyRefs
            type: object
          status:
            default:
              observedGeneration: -1
            description: Status says whether the exception is in force.
            properties:
              conditions:
                description: |-
                  Conditions are Accepted (it compiles and is in an exception namespace) and Ready (it has not expired, names a
                  policy that exists, and evaluates without error).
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
              observedGeneration:
                description: ObservedGeneration is the generation that this status
                  describes.
                format: int64
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: false
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    fleetgen.io/crd: "true"
  name: clusterpolicies.kyverno.io
spec:
  group: kyverno.io
  names:
    categories:
    - fleetgen
    - kyverno
    kind: ClusterPolicy
    listKind: ClusterPolicyList
    plural: clusterpolicies
    shortNames:
    - cpol
    singular: clusterpolicy
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: A policy of Kyverno's. The hub runs its generate rules in the
          members, and no rule of another type.
        properties:
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
          status:
            default:
              observedGeneration: -1
            type: object
            x-kubernetes-preserve-unknown-fields: true
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v2beta1
    schema:
      openAPIV3Schema:
        description: A policy of Kyverno's. The hub runs its generate rules in the
          members, and no rule of another type.
        properties:
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
          status:
            default:
              observedGeneration: -1
            type: object
            x-kubernetes-preserve-unknown-fields: true
        required:
        - spec
        type: object
    served: true
    storage: false
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    fleetgen.io/crd: "true"
  name: policies.kyverno.io
spec:
  group: kyverno.io
  names:
    categories:
    - fleetgen
    - kyverno
    kind: Policy
    listKind: PolicyList
    plural: policies
    shortNames:
    - pol
    singular: policy
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: A policy of Kyverno's. The hub runs its generate rules in the
          members, and no rule of another type.
        properties:
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
          status:
            default:
              observedGeneration: -1
            type: object
            x-kubernetes-preserve-unknown-fields: true
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v2beta1
    schema:
      openAPIV3Schema:
        description: A policy of Kyverno's. The hub runs its generate rules in the
          members, and no rule of another type.
        properties:
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
          status:
            default:
              observedGeneration: -1
            type: object
            x-kubernetes-preserve-unknown-fields: true
        required:
        - spec
        type: object
    served: true
    storage: false
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    fleetgen.io/crd: "true"
  name: policyexceptions.kyverno.io
spec:
  group: kyverno.io
  names:
    categories:
    - fleetgen
    - kyverno
    kind: PolicyException
    listKind: PolicyExceptionList
    plural: policyexceptions
    shortNames:
    - polex
    singular: policyexception
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v2
    schema:
      openAPIV3Schema:
        description: Exempts some triggers from legacy generate rules.
        properties:
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
          status:
            default:
              observedGeneration: -1
            type: object
            x-kubernetes-preserve-unknown-fields: true
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v2beta1
    schema:
      openAPIV3Schema:
        description: Exempts some triggers from legacy generate rules.
        properties:
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
          status:
            default:
              observedGeneration: -1
            type: object
            x-kubernetes-preserve-unknown-fields: true
        required:
        - spec
        type: object
    served: true
    storage: false
    subresources:
      status: {}
