package convert

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	rbacv1 "k8s.io/api/rbac/v1"
)

// The types here list every field of a kyverno.io policy, so that a misspelt one is refused.

// unread is a field whose content has no bearing on what is generated.
type unread = any

type legacyPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              legacySpec `json:"spec"`
	Status            unread     `json:"status"`

	// rules are read one by one, so that a mistake in one leaves the others.
	rules []legacyRule
	// unknown are the fields that were taken out of the spec.
	unknown []string
}

type legacySpec struct {
	Rules                          []map[string]any `json:"rules"`
	Background                     *bool            `json:"background"`
	ApplyRules                     string           `json:"applyRules"`
	Admission                      *bool            `json:"admission"`
	GenerateExisting               bool             `json:"generateExisting"`
	GenerateExistingOnPolicyUpdate bool             `json:"generateExistingOnPolicyUpdate"`
	UseServerSideApply             bool             `json:"useServerSideApply"`
	WebhookConfiguration           struct {
		MatchConditions []admissionv1.MatchCondition `json:"matchConditions"`
		FailurePolicy   unread                       `json:"failurePolicy"`
		TimeoutSeconds  unread                       `json:"timeoutSeconds"`
	} `json:"webhookConfiguration"`

	EmitWarning                      unread `json:"emitWarning"`
	FailurePolicy                    unread `json:"failurePolicy"`
	MutateExistingOnPolicyUpdate     unread `json:"mutateExistingOnPolicyUpdate"`
	SchemaValidation                 unread `json:"schemaValidation"`
	ValidationFailureAction          unread `json:"validationFailureAction"`
	ValidationFailureActionOverrides unread `json:"validationFailureActionOverrides"`
	WebhookTimeoutSeconds            unread `json:"webhookTimeoutSeconds"`
}

type legacyRule struct {
	Name                   string                       `json:"name"`
	Context                []contextEntry               `json:"context"`
	Match                  match                        `json:"match"`
	Exclude                match                        `json:"exclude"`
	Preconditions          preconditions                `json:"preconditions"`
	CELPreconditions       []admissionv1.MatchCondition `json:"celPreconditions"`
	Generate               generation                   `json:"generate"`
	SkipBackgroundRequests *bool                        `json:"skipBackgroundRequests"`
	ReportProperties       map[string]string            `json:"reportProperties"`

	ImageExtractors unread `json:"imageExtractors"`
	Mutate          unread `json:"mutate"`
	Validate        unread `json:"validate"`
	VerifyImages    unread `json:"verifyImages"`

	generates bool
	// unreadable says why the rule has nothing but its name.
	unreadable error
}

type match struct {
	Any   []block `json:"any"`
	All   []block `json:"all"`
	block `json:",inline"`
}

type block struct {
	Resources    resources        `json:"resources"`
	Subjects     []rbacv1.Subject `json:"subjects"`
	Roles        []string         `json:"roles"`
	ClusterRoles []string         `json:"clusterRoles"`
}

type resources struct {
	Kinds             []string                    `json:"kinds"`
	Operations        []admissionv1.OperationType `json:"operations"`
	Name              string                      `json:"name"`
	Names             []string                    `json:"names"`
	Namespaces        []string                    `json:"namespaces"`
	Annotations       map[string]string           `json:"annotations"`
	Selector          *metav1.LabelSelector       `json:"selector"`
	NamespaceSelector *metav1.LabelSelector       `json:"namespaceSelector"`
}

type preconditions struct {
	Any []precondition `json:"any"`
	All []precondition `json:"all"`
}

type precondition struct {
	Key      any    `json:"key"`
	Operator string `json:"operator"`
	Value    any    `json:"value"`
	Message  unread `json:"message"`
}

type contextEntry struct {
	Name            string           `json:"name"`
	Variable        *contextVariable `json:"variable"`
	ConfigMap       *objectName      `json:"configMap"`
	APICall         *apiCall         `json:"apiCall"`
	GlobalReference unread           `json:"globalReference"`
	ImageRegistry   unread           `json:"imageRegistry"`
}

type contextVariable struct {
	Value    any    `json:"value"`
	JMESPath string `json:"jmesPath"`
	Default  any    `json:"default"`
}

type apiCall struct {
	URLPath  string `json:"urlPath"`
	Method   string `json:"method"`
	JMESPath string `json:"jmesPath"`
	Default  any    `json:"default"`
	Data     unread `json:"data"`
	Service  unread `json:"service"`
}

type objectName struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

type generation struct {
	target                         `json:",inline"`
	ForEach                        []loop `json:"foreach"`
	Synchronize                    bool   `json:"synchronize"`
	GenerateExisting               *bool  `json:"generateExisting"`
	OrphanDownstreamOnPolicyDelete bool   `json:"orphanDownstreamOnPolicyDelete"`
}

type loop struct {
	target        `json:",inline"`
	List          string         `json:"list"`
	Context       []contextEntry `json:"context"`
	Preconditions preconditions  `json:"preconditions"`
}

// target says what to generate, and where.
type target struct {
	objectName `json:",inline"`
	APIVersion string     `json:"apiVersion"`
	Kind       string     `json:"kind"`
	UID        unread     `json:"uid"`
	Data       any        `json:"data"`
	Clone      objectName `json:"clone"`
	CloneList  cloneList  `json:"cloneList"`
}

type cloneList struct {
	Namespace string                `json:"namespace"`
	Kinds     []string              `json:"kinds"`
	Selector  *metav1.LabelSelector `json:"selector"`
}
