package offline

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"
)

func TestPrintedRoleHasWhatAdmissionAsksForAndNoMore(t *testing.T) {
	const (
		binding = `{"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "RoleBinding", "metadata": {"name": "a"}, "roleRef": {"kind": "%s", "name": "logs"}}`
		owned   = `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a", "ownerReferences": [{"apiVersion": "apps/v1", "kind": "Deployment", "blockOwnerDeletion": %t}]}}`
		claim   = `{"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "a"}}`
		space   = `{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "a"}}`
		policy  = `{"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingAdmissionPolicy", "metadata": {"name": "a"}}`
	)
	for _, c := range []struct{ object, more, has, lacks, warning string }{
		{object: fmt.Sprintf(binding, "Role"), has: "bind roles[logs]", lacks: "bind clusterroles[logs]"},
		{object: fmt.Sprintf(binding, "ClusterRole"), has: "bind clusterroles[logs]", lacks: "bind roles[logs]"},
		{object: fmt.Sprintf(owned, true), has: "update deployments/finalizers[]", lacks: "update deployments[]"},
		{object: fmt.Sprintf(owned, false), more: "evaluation: {synchronize: {enabled: false}}", has: "delete configmaps[]", lacks: "update deployments/finalizers[]"},
		{object: fmt.Sprintf(owned, true), more: "mode: Observe", has: "get configmaps[]", lacks: "update deployments/finalizers[]"},
		{object: space, has: "create namespaces[]", lacks: "delete namespaces[]"},
		{object: claim, has: "update persistentvolumeclaims[]", lacks: "delete persistentvolumeclaims[]"},
		{object: claim, more: "prune: {stateful: true}", has: "delete persistentvolumeclaims[]"},
		{object: policy, has: "create validatingadmissionpolicies[]", warning: "paramKind"},
	} {
		for _, form := range []string{`{object: %s}`, `{template: {value: '%s'}}`, `{expression: 'generator.apply("a", [%s])'}`} {
			text := short("eachNamespace: {}", c.more, "generate: ["+fmt.Sprintf(form, c.object)+"]")
			rights, warnings := printedRights(t, text)
			assert.Contains(t, rights, c.has, text)
			assert.NotContains(t, rights, c.lacks, text)
			assert.Contains(t, warnings, c.warning, text)
			assert.Equal(t, c.warning == "", warnings == "", text)
		}
	}

	for _, owners := range []string{"(( object.metadata.ownerReferences ))", "[(( object.metadata.ownerReferences[0] ))]"} {
		template := `{template: {interpolate: cel, value: "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, ownerReferences: OWNERS}}"}}`
		_, warnings := printedRights(t, short("eachNamespace: {}", "generate: ["+strings.Replace(template, "OWNERS", strings.NewReplacer("((", "'((", "))", "))'").Replace(owners), 1)+"]"))
		assert.Contains(t, warnings, "finalizers", owners)
	}
}

// printedRights returns what `hub rbac` grants, each right as VERB RESOURCE[NAMES].
func printedRights(t *testing.T, policy string) (rights []string, warnings string) {
	t.Helper()
	printed, warnings, err := hub(t, policy, "rbac", "-f", "-")
	require.NoError(t, err, policy)
	var role rbacv1.ClusterRole
	require.NoError(t, yaml.Unmarshal([]byte(printed), &role))
	for _, rule := range role.Rules {
		for _, resource := range rule.Resources {
			for _, verb := range rule.Verbs {
				rights = append(rights, fmt.Sprint(verb, " ", resource, rule.ResourceNames))
			}
		}
	}
	return rights, warnings
}
