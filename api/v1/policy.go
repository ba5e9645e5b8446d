package v1

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// GeneratingPolicy creates objects in every selected member for each object that it matches there.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=gpol,categories=fleetgen
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name=Members,type=integer,JSONPath=`.status.members`
// +kubebuilder:printcolumn:name=Members-Ready,type=integer,JSONPath=`.status.readyMembers`
// +kubebuilder:printcolumn:name=Downstreams,type=integer,JSONPath=`.status.downstreams`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name=Message,type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type GeneratingPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says what to generate, for which objects, in which members.
	Spec PolicySpec `json:"spec"`
	// Status sums up the policy over all members.
	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status PolicyStatus `json:"status,omitzero"`
}

// NamespacedGeneratingPolicy is a GeneratingPolicy confined to the members' namespace of the same name as its own.
// It acts there as the ServiceAccount "fleetgen", and cannot read the hub.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=ngpol,categories=fleetgen
// +kubebuilder:validation:XValidation:rule="!has(self.spec.mode) || self.spec.mode != 'Protect'",message="a namespaced policy cannot have mode Protect, or a tenant could lock others out; use a GeneratingPolicy",fieldPath=".spec.mode"
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name=Members,type=integer,JSONPath=`.status.members`
// +kubebuilder:printcolumn:name=Members-Ready,type=integer,JSONPath=`.status.readyMembers`
// +kubebuilder:printcolumn:name=Downstreams,type=integer,JSONPath=`.status.downstreams`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name=Message,type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type NamespacedGeneratingPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says what to generate, for which objects, in which members.
	Spec PolicySpec `json:"spec"`
	// Status sums up the policy over all members.
	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status PolicyStatus `json:"status,omitzero"`
}

// GeneratingPolicyList is a list of GeneratingPolicies.
//
// +kubebuilder:object:root=true
type GeneratingPolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []GeneratingPolicy `json:"items"`
}

// NamespacedGeneratingPolicyList is a list of NamespacedGeneratingPolicies.
//
// +kubebuilder:object:root=true
type NamespacedGeneratingPolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []NamespacedGeneratingPolicy `json:"items"`
}

// PolicySpec is the spec of both policy kinds.
//
// +kubebuilder:validation:XValidation:rule="has(self.eachNamespace) || (has(self.oncePerCluster) && self.oncePerCluster) != has(self.matchConstraints)",message="set one of eachNamespace, matchConstraints and oncePerCluster"
// +kubebuilder:validation:XValidation:rule="!has(self.eachNamespace) || !has(self.matchConstraints) && !self.?oncePerCluster.orValue(false)",message="it stands for matchConstraints, so it cannot be set beside that or oncePerCluster",fieldPath=".eachNamespace"
// +kubebuilder:validation:XValidation:rule="!has(self.mode) || self.mode == 'Repair' || self.?evaluation.?synchronize.?enabled.orValue(has(self.eachNamespace))",message="the modes Observe and Protect need evaluation.synchronize.enabled: true",fieldPath=".mode"
type PolicySpec struct {
	// ClusterSelector picks members by their labels. Without it the policy runs in all of them.
	// +optional
	ClusterSelector *ClusterSelector `json:"clusterSelector,omitempty"`

	// EachNamespace makes the namespaces with some labels the triggers, in place of matchConstraints. {} picks all. With it,
	// synchronize and generateExisting are on and skipBackgroundRequests is off, unless they are set.
	// +optional
	EachNamespace *metav1.LabelSelector `json:"eachNamespace,omitempty"`

	// MatchConstraints picks the triggers: the objects in a member for which the policy generates.
	// +kubebuilder:validation:XValidation:rule="has(self.resourceRules) && size(self.resourceRules) > 0",message="resourceRules needs at least one entry"
	// +optional
	MatchConstraints *admissionv1.MatchResources `json:"matchConstraints,omitempty"`

	// TriggerSource says where matchConstraints look: in each Member (the default), or on the Hub. Each selected member
	// evaluates every trigger of the hub.
	// +optional
	TriggerSource TriggerSource `json:"triggerSource,omitempty"`

	// OncePerCluster makes the member itself the one trigger, in place of matchConstraints.
	// +optional
	OncePerCluster bool `json:"oncePerCluster,omitempty"`

	// MatchConditions are CEL expressions that must all be true for a trigger.
	// +listType=map
	// +listMapKey=name
	// +optional
	MatchConditions []admissionv1.MatchCondition `json:"matchConditions,omitempty"`

	// Variables are named CEL expressions, read as variables.NAME. Each is evaluated on first use and sees the
	// ones before it.
	// +listType=map
	// +listMapKey=name
	// +optional
	Variables []Variable `json:"variables,omitempty"`

	// Generate lists what to make for each trigger. Nothing is written unless every entry evaluates.
	// +kubebuilder:validation:MinItems=1
	// +listType=atomic
	Generate []Generation `json:"generate"`

	// Evaluation says when the policy runs and whether its downstreams are kept in sync.
	// +optional
	Evaluation Evaluation `json:"evaluation,omitzero"`

	// Mode says what a synchronized policy does about an object that is not as wanted: Observe only counts it, Repair (the
	// default) writes it, and Protect also has the member refuse other people's edits and deletions.
	// +optional
	Mode Mode `json:"mode,omitempty"`

	// UseServerSideApply makes the policy own only the fields that it declares. By default it owns a
	// downstream's whole body, and fields that others add are removed.
	// +optional
	UseServerSideApply bool `json:"useServerSideApply,omitempty"`

	// IgnoreFields are JSON pointers, such as /spec/replicas, to fields that are set at creation and then left
	// to others.
	// +kubebuilder:validation:items:Pattern=`^(/([^/~]|~[01])+)+$`
	// +listType=atomic
	// +optional
	IgnoreFields []string `json:"ignoreFields,omitempty"`

	// RecreateOnImmutable replaces a downstream when an immutable field is all that refuses its update. The
	// deletion obeys prune.stateful and prune.limit.
	// +optional
	RecreateOnImmutable bool `json:"recreateOnImmutable,omitempty"`

	// Adopt says which existing objects the policy may take over when it wants their name: Never (the default),
	// Identical (those that are as it wants them), Kyverno (those that Kyverno generated) or Always (any that no other policy
	// or hub owns).
	// +optional
	Adopt AdoptMode `json:"adopt,omitempty"`

	// Replaces names policies of the same kind and namespace. This one takes their downstreams over in place where it
	// wants them, with their random values, and needs no generateExisting for that.
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=253
	// +kubebuilder:validation:items:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	// +listType=set
	// +optional
	Replaces []string `json:"replaces,omitempty"`

	// OnKindMissing says what becomes of a member that lacks a kind which the policy matches, reads or generates:
	// Fail (the default) reports it, and Skip counts it as skipped and Ready.
	// +optional
	OnKindMissing KindMissingAction `json:"onKindMissing,omitempty"`

	// Prune limits what the policy may delete.
	// +optional
	Prune Prune `json:"prune,omitzero"`

	// Rollout stages each new revision over the members. Without it all get the revision at once.
	// +optional
	Rollout *Rollout `json:"rollout,omitempty"`

	// Suspend stops every write, repairs included, until it is unset.
	// +optional
	Suspend bool `json:"suspend,omitempty"`

	// AuditAnnotations are shown on the Event that reports what was generated.
	// +listType=atomic
	// +optional
	AuditAnnotations []admissionv1.AuditAnnotation `json:"auditAnnotations,omitempty"`

	// WebhookConfiguration is accepted so that Kyverno's manifests apply. It has no effect.
	// +optional
	WebhookConfiguration *WebhookConfiguration `json:"webhookConfiguration,omitempty"`
}

// Mode says what a synchronized policy does about an object that is not as wanted.
//
// +kubebuilder:validation:Enum=Observe;Repair;Protect
type Mode string

// The values of Mode.
const (
	ModeObserve Mode = "Observe"
	ModeRepair  Mode = "Repair"
	ModeProtect Mode = "Protect"
)

// TriggerSource says where a policy's triggers are.
//
// +kubebuilder:validation:Enum=Member;Hub
type TriggerSource string

// The values of TriggerSource.
const (
	TriggerSourceMember TriggerSource = "Member"
	TriggerSourceHub    TriggerSource = "Hub"
)

// Variable is a named CEL expression.
type Variable struct {
	// Name is a CEL identifier.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// Expression gives the value.
	// +kubebuilder:validation:MinLength=1
	Expression string `json:"expression"`
}

// Generation is one step of generating.
//
// +kubebuilder:validation:XValidation:rule="has(self.object) == has(self.copy) ? !has(self.copy) && has(self.expression) != has(self.template) : !has(self.expression) && !has(self.template)",message="set one of object, copy, template and expression"
type Generation struct {
	// Object is one object as plain YAML, which is never interpolated. It goes into the trigger's namespace unless it names another.
	// +optional
	Object *runtime.RawExtension `json:"object,omitempty"`
	// Copy clones objects from the hub.
	// +optional
	Copy *Copy `json:"copy,omitempty"`
	// Template gives the objects as YAML, with placeholders.
	// +optional
	Template *Template `json:"template,omitempty"`
	// Expression is CEL that calls generator.apply or generator.patch.
	// +kubebuilder:validation:MinLength=1
	// +optional
	Expression string `json:"expression,omitempty"`
	// Patch makes the object, or the template's documents, partial objects, whose fields are kept in objects that are someone else's.
	// +optional
	Patch bool `json:"patch,omitempty"`
}

// Copy names sources on the hub, by their name or by their labels.
//
// +kubebuilder:validation:XValidation:rule="has(self.name) != has(self.labels)",message="set either name or labels"
type Copy struct {
	// APIVersion may be left out for a built-in kind.
	// +optional
	APIVersion string `json:"apiVersion,omitempty"`
	// Kind is such as Secret.
	// +kubebuilder:validation:MinLength=1
	Kind string `json:"kind"`
	// Name picks one source. The policy waits for it while it is missing.
	// +kubebuilder:validation:MinLength=1
	// +optional
	Name string `json:"name,omitempty"`
	// Labels picks every source that has them all.
	// +kubebuilder:validation:MinProperties=1
	// +optional
	Labels map[string]string `json:"labels,omitempty"`
	// Namespace is where the sources are. The default is the first of the hub's source namespaces.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// ToNamespace is where the clones go. The default is the trigger's namespace.
	// +optional
	ToNamespace string `json:"toNamespace,omitempty"`
}

// Template is one or more objects written as YAML.
type Template struct {
	// Value holds the YAML documents.
	// +kubebuilder:validation:MinLength=1
	Value string `json:"value"`
	// Interpolate is "cel" to evaluate (( … )) placeholders, or "none" (the default) to take the text as it is.
	// +optional
	Interpolate Interpolation `json:"interpolate,omitempty"`
}

// Interpolation says whether a template has placeholders.
//
// +kubebuilder:validation:Enum=none;cel
type Interpolation string

// The values of Interpolation.
const (
	InterpolateNone Interpolation = "none"
	InterpolateCEL  Interpolation = "cel"
)

// Evaluation says when a policy runs.
type Evaluation struct {
	// Admission, on by default, takes up objects that are created, changed or deleted after the policy starts.
	// +optional
	Admission Toggle `json:"admission,omitzero"`
	// GenerateExisting also takes up objects that were there before the policy started.
	// +optional
	GenerateExisting Toggle `json:"generateExisting,omitzero"`
	// Synchronize keeps downstreams as the policy says: repaired, updated and pruned. Without it each trigger is
	// served once.
	// +optional
	Synchronize Toggle `json:"synchronize,omitzero"`
	// OrphanDownstreamOnPolicyDelete leaves synchronized downstreams in place when the policy is deleted or stops
	// selecting a member.
	// +optional
	OrphanDownstreamOnPolicyDelete Toggle `json:"orphanDownstreamOnPolicyDelete,omitzero"`
	// OrphanDownstreamOnTriggerDelete leaves a trigger's synchronized downstreams in place when the trigger is deleted.
	// +optional
	OrphanDownstreamOnTriggerDelete KindsToggle `json:"orphanDownstreamOnTriggerDelete,omitzero"`
	// SkipBackgroundRequests, true by default, keeps objects that the hub generated from being triggers, but for
	// those made for a trigger on the hub. Even when it is false, a downstream never triggers its own policy.
	// +optional
	SkipBackgroundRequests *bool `json:"skipBackgroundRequests,omitempty"`
}

// Toggle turns a behaviour on or off.
type Toggle struct {
	// Enabled turns it on.
	// +optional
	Enabled *bool `json:"enabled,omitempty"`
}

// On reports whether the toggle is set to true.
func (t Toggle) On() bool { return t.Enabled != nil && *t.Enabled }

// Off reports whether the toggle is set to false. An unset toggle is neither on nor off.
func (t Toggle) Off() bool { return t.Enabled != nil && !*t.Enabled }

// KindsToggle turns a behaviour on for all of a policy's triggers, or for those of some kinds.
type KindsToggle struct {
	// Enabled turns it on.
	// +optional
	Enabled bool `json:"enabled,omitempty"`
	// Kinds, such as ConfigMap, are those of the triggers that it holds for. Without any it holds for all.
	// +listType=set
	// +optional
	Kinds []string `json:"kinds,omitempty"`
}

// OnFor reports whether the behaviour is on for triggers of a kind.
func (t KindsToggle) OnFor(kind string) bool {
	return t.Enabled && (len(t.Kinds) == 0 || slices.Contains(t.Kinds, kind))
}

// AdoptMode says which existing objects a policy may take over.
//
// +kubebuilder:validation:Enum=Never;Identical;Kyverno;Always
type AdoptMode string

// The values of AdoptMode.
const (
	AdoptNever     AdoptMode = "Never"
	AdoptIdentical AdoptMode = "Identical"
	AdoptKyverno   AdoptMode = "Kyverno"
	AdoptAlways    AdoptMode = "Always"
)

// KindMissingAction says what becomes of a member that lacks a kind.
//
// +kubebuilder:validation:Enum=Fail;Skip
type KindMissingAction string

// The values of KindMissingAction.
const (
	KindMissingFail KindMissingAction = "Fail"
	KindMissingSkip KindMissingAction = "Skip"
)

// WebhookConfiguration has no effect.
type WebhookConfiguration struct {
	// TimeoutSeconds has no effect.
	// +optional
	TimeoutSeconds *int32 `json:"timeoutSeconds,omitempty"`
}
