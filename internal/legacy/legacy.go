// Package legacy names the kinds of kyverno.io, and the policies by which the hub runs their generate rules.
package legacy

import (
	"cmp"
	"encoding/hex"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// Group is that of the legacy kinds.
const Group = "kyverno.io"

// The legacy kinds, in the versions that are stored.
var (
	ClusterPolicy = schema.GroupVersionKind{Group: Group, Version: "v1", Kind: "ClusterPolicy"}
	Policy        = schema.GroupVersionKind{Group: Group, Version: "v1", Kind: "Policy"}
	Exception     = schema.GroupVersionKind{Group: Group, Version: "v2", Kind: v1.KindPolicyException}
)

// IsPolicy reports whether a kind is ClusterPolicy or Policy, in any version.
func IsPolicy(kind schema.GroupVersionKind) bool {
	return kind.GroupKind() == ClusterPolicy.GroupKind() || kind.GroupKind() == Policy.GroupKind()
}

// IsException is IsPolicy for the legacy PolicyException.
func IsException(kind schema.GroupVersionKind) bool { return kind.GroupKind() == Exception.GroupKind() }

// Rule identifies a generate rule, and so its downstreams. Namespace is empty in a ClusterPolicy.
type Rule struct{ Namespace, Policy, Name string }

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// Slug returns what of a rule's name may stand in an object's. That may be nothing.
func Slug(rule string) string {
	return strings.Trim(notInName.ReplaceAllString(strings.ToLower(rule), "-"), "-")
}

const (
	plainEnding = "rule"
	// longestSlug leaves room in a name for a policy's 63 bytes, and for a rule's 63 in hexadecimal.
	longestSlug = 40
)

// Reference returns the policy by which the hub runs the rule: POLICY.RULE.rule. If the rule's name cannot stand there as
// it is, it is spelt out in hexadecimal at the end. Downstreams are marked with this name, so it is a stored format.
func (r Rule) Reference() v1.PolicyReference {
	slug, ending := Slug(r.Name), plainEnding
	if slug != r.Name {
		slug = strings.TrimRight(slug[:min(len(slug), longestSlug)], "-")
		ending = hex.EncodeToString([]byte(r.Name))
	}
	reference := v1.PolicyReference{
		Group: v1.Group, Kind: v1.KindGeneratingPolicy, Namespace: r.Namespace, Name: r.Policy + "." + cmp.Or(slug, "x") + "." + ending,
	}
	if r.Namespace != "" {
		reference.Kind = v1.KindNamespacedGeneratingPolicy
	}
	return reference
}

// RuleOf undoes Reference. It reports false for any other policy.
func RuleOf(policy v1.PolicyReference) (Rule, bool) {
	parts := strings.Split(policy.Name, ".")
	if len(parts) < 3 {
		return Rule{}, false
	}
	last := len(parts) - 1
	rule := Rule{Namespace: policy.Namespace, Policy: strings.Join(parts[:last-1], "."), Name: parts[last-1]}
	if spelt, err := hex.DecodeString(parts[last]); err == nil {
		rule.Name = string(spelt)
	}
	return rule, rule.Reference() == policy
}
