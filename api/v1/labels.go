package v1

// Labels on a downstream. They only select: AnnotationOwner decides whose an object is. A value that does not fit a
// label is shortened with a hash.
const (
	// LabelManagedBy has the value ManagedBy.
	LabelManagedBy  = "app.kubernetes.io/managed-by"
	LabelHub        = "fleetgen.io/hub"
	LabelCluster    = "fleetgen.io/cluster"
	LabelClusterID  = "fleetgen.io/cluster-id"
	LabelPolicy     = "fleetgen.io/policy"
	LabelTriggerUID = "fleetgen.io/trigger-uid"
	LabelSourceUID  = "fleetgen.io/source-uid"
)

// Marks of the requester in a member.
const (
	// AnnotationRequesterPrefix, followed by a hub's name, is where a member records an object's creator for that hub.
	AnnotationRequesterPrefix = "requester.fleetgen.io/"
	// LabelRequesterOf, on the admission policy and the binding that do so, is the hub's name.
	LabelRequesterOf = "fleetgen.io/requester-of"
)

// AskGroup is the API group in which `hub serve` answers questions. It has no objects.
const AskGroup = "ask." + Group

// ManagedBy is the value of LabelManagedBy, and the hub's field manager.
const ManagedBy = "fleetgen"

// AnnotationOwner, on a downstream, is a JSON object that names its hub, cluster, policy, trigger and source, and the
// downstream itself. A running hub knows its downstreams by their UIDs too, and repairs an edit of it.
const AnnotationOwner = "fleetgen.io/owner"

// AnnotationInstallation, on a downstream, identifies the installation of the hub that last wrote it. Two hubs of one name
// do not delete each other's objects.
const AnnotationInstallation = "fleetgen.io/installation"

// AnnotationSeed, on a downstream with random values, names the trigger's UID that they were derived from, and is signed
// by the hub. With it a trigger that is restored from a backup keeps them.
const AnnotationSeed = "fleetgen.io/seed"

// Marks of a protected downstream. The member's admission policy acts only on an object that has both.
const (
	// LabelProtected is "whole", or "marks" if only the object's marks and its deletion are protected.
	LabelProtected = "fleetgen.io/protected"
	// AnnotationProtection is the policy's name, a space, and the object as kind.group/namespace/name. So a copy of the
	// labels and annotations protects no other object.
	AnnotationProtection = "fleetgen.io/protection"
)

// AnnotationPatches, on an object that policies have patched, is a JSON list of what each patch has changed, signed by the hub.
const AnnotationPatches = "fleetgen.io/patches"

// Marks on the hub's own objects.
const (
	// LabelMember, set to "true" on a Secret in the hub's namespace, registers a member.
	LabelMember = "fleetgen.io/member"
	// LabelCRD, set to "true", tells the hub's CRDs in Kyverno's groups from Kyverno's own.
	LabelCRD = "fleetgen.io/crd"
	// AnnotationClusterSelector, on a legacy policy or exception, is a label selector of members, such as env=prod.
	AnnotationClusterSelector = "fleetgen.io/cluster-selector"
	// AnnotationMode, on a legacy policy, is the Mode of all its generate rules.
	AnnotationMode = "fleetgen.io/mode"
	// LabelLegacyPolicy, on a policy that the hub keeps for a legacy rule, is the name of that rule's policy.
	LabelLegacyPolicy = "fleetgen.io/legacy-policy"
	// AnnotationRuleCreated, on such a policy, is when its rule was written. It counts in place of the policy's creation.
	AnnotationRuleCreated = "fleetgen.io/rule-created"
	// AnnotationRuleRemoved, on such a policy, is its UID once the hub is about to delete it for its rule's sake. Any other
	// deletion of it leaves its objects.
	AnnotationRuleRemoved = "fleetgen.io/rule-removed"
	// AnnotationRequester, set to "true" on what registers a member, sets the member's spec.requester.
	AnnotationRequester = "fleetgen.io/requester"
	// AnnotationTokenLifetime, on a member's Secret, is how long the tokens are to last with which the hub replaces its own.
	AnnotationTokenLifetime = "fleetgen.io/token-lifetime"
	// AnnotationTokenRenewal, beside it, is when the next is due.
	AnnotationTokenRenewal = "fleetgen.io/token-renewal"
	// LabelArgoCDProject, on a member, is the project to which Argo CD confines the cluster.
	LabelArgoCDProject = "fleetgen.io/argocd-project"
	// LabelShard, on a member, pins it to the shard of that number.
	LabelShard = "fleetgen.io/shard"
	// LabelPolicyKey, on an assignment, a revision or a Secret with staged sources, is a digest of its policy's reference.
	LabelPolicyKey = "fleetgen.io/policy-key"
	// AnnotationPolicy, on a revision or the record of what is in force, is its policy's reference as JSON.
	AnnotationPolicy = "fleetgen.io/policy"
	// AnnotationPromotion, on a policy, is a JSON object in which `hub rollout` records a promotion or an abort.
	AnnotationPromotion = "fleetgen.io/promotion"
	// AnnotationShardCount, on a shard's heartbeat, is the number of shards that its process was given.
	AnnotationShardCount = "fleetgen.io/shard-count"
	// AnnotationRegistration, on a MemberCluster that the hub made, is a JSON object that names its source.
	AnnotationRegistration = "fleetgen.io/registration"
	// Finalizer keeps a policy until it has left every member.
	Finalizer = "fleetgen.io/downstreams"
)
