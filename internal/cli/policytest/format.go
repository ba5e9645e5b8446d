// Package policytest runs tests of policies that are written in the format of Kyverno's kyverno-test.yaml, with no cluster.
//
// A test's files are read once (suite.go). Each of its results names a policy and some triggers, which package render
// evaluates (run.go). What those generate is then compared with the files that the results name (compare.go).
package policytest

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgen/fleetgen/pkg/engine"
)

// unused is a field that is only for other kinds of policy.
type unused = json.RawMessage

// head is what any of the format's files may begin with.
type head struct {
	metav1.TypeMeta
	Metadata metav1.ObjectMeta `json:"metadata"`
}

// testFile is a kyverno-test.yaml. Its paths begin at its own folder.
type testFile struct {
	head
	Name             string   `json:"name"`
	Policies         []string `json:"policies"`
	Resources        []string `json:"resources"`
	Exceptions       []string `json:"exceptions"`
	Context          string   `json:"context"`
	ClusterResources []string `json:"clusterResources"`
	// TargetResources exist in the cluster, so that a policy may patch them.
	TargetResources []string `json:"targetResources"`
	UserInfo        string   `json:"userinfo"`
	// Variables is a file that has Values.
	Variables string   `json:"variables"`
	Values    *values  `json:"values"`
	Results   []result `json:"results"`

	// These are fleetgen's own.
	Cluster          cluster  `json:"cluster"`
	HubResources     []string `json:"hubResources"`
	SourceNamespaces []string `json:"sourceNamespaces"`

	Checks               []unused `json:"checks"`
	ParamResources       unused   `json:"paramResources"`
	JSONPayload          unused   `json:"jsonPayload"`
	JSONPayloads         unused   `json:"jsonPayloads"`
	HTTPPayloads         unused   `json:"httpPayloads"`
	EnvoyPayloads        unused   `json:"envoyPayloads"`
	APICallResponses     unused   `json:"apiCallResponses"`
	GlobalContextEntries unused   `json:"globalContextEntries"`
}

// cluster is the member.
type cluster struct {
	Name              string            `json:"name"`
	Labels            map[string]string `json:"labels"`
	Annotations       map[string]string `json:"annotations"`
	KubernetesVersion string            `json:"kubernetesVersion"`
}

// result is what one policy, or one legacy rule, is to do for some triggers.
type result struct {
	Policy string `json:"policy"`
	Rule   string `json:"rule"`
	Kind   string `json:"kind"`
	// Resources are NAME or NAMESPACE/NAME. With none at all, the result is for every resource of its Kind.
	Resources           []string       `json:"resources"`
	ResourceSpecs       []resourceSpec `json:"resourceSpecs"`
	Result              string         `json:"result"`
	GeneratedResource   string         `json:"generatedResource"`
	CloneSourceResource string         `json:"cloneSourceResource"`
	IsGeneratingPolicy  bool           `json:"isGeneratingPolicy"`

	// Older files have these, for the Result, one of the Resources, and the policy's namespace.
	Status    string `json:"status"`
	Resource  string `json:"resource"`
	Namespace string `json:"namespace"`

	PatchedResource             unused `json:"patchedResource"`
	PatchedResources            unused `json:"patchedResources"`
	FailOnMissingResources      unused `json:"failOnMissingResources"`
	IsValidatingPolicy          bool   `json:"isValidatingPolicy"`
	IsMutatingPolicy            bool   `json:"isMutatingPolicy"`
	IsDeletingPolicy            bool   `json:"isDeletingPolicy"`
	IsImageValidatingPolicy     bool   `json:"isImageValidatingPolicy"`
	IsValidatingAdmissionPolicy bool   `json:"isValidatingAdmissionPolicy"`
	IsMutatingAdmissionPolicy   bool   `json:"isMutatingAdmissionPolicy"`
}

func (r result) isForAnotherKindOfPolicy() bool {
	return r.IsValidatingPolicy || r.IsMutatingPolicy || r.IsDeletingPolicy || r.IsImageValidatingPolicy ||
		r.IsValidatingAdmissionPolicy || r.IsMutatingAdmissionPolicy
}

type resourceSpec struct {
	Group     string `json:"group"`
	Version   string `json:"version"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// resourcesFile is of the kind Context or ClusterResource.
type resourcesFile struct {
	head
	Spec struct {
		Resources []map[string]any `json:"resources"`
		CRDs      []string         `json:"crds"`
		Images    unused           `json:"images"`
	} `json:"spec"`
}

// userFile is of the kind UserInfo.
type userFile struct {
	head
	UserInfo struct {
		engine.User
		Extra unused `json:"extra"`
	} `json:"userInfo"`
	Roles        unused `json:"roles"`
	ClusterRoles unused `json:"clusterRoles"`
}

// variables have the values of a legacy rule's variables, by their paths.
type variables map[string]any

// values is of the kind Values.
type values struct {
	head
	GlobalValues variables `json:"globalValues"`
	Policies     []struct {
		Name  string `json:"name"`
		Rules []struct {
			namedVariables
			ForeachValues variables `json:"foreachValues"`
		} `json:"rules"`
		Resources []namedVariables `json:"resources"`
	} `json:"policies"`
	NamespaceSelector []struct {
		Name   string            `json:"name"`
		Labels map[string]string `json:"labels"`
	} `json:"namespaceSelector"`
	Namespaces   []map[string]any `json:"namespaces"`
	Subresources unused           `json:"subresources"`
}

type namedVariables struct {
	Name   string    `json:"name"`
	Values variables `json:"values"`
}
