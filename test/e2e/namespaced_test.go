package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// beginNamespaced starts a scenario whose policy is a NamespacedGeneratingPolicy.
func beginNamespaced(t *testing.T) *scenario {
	t.Helper()
	s := begin(t)
	s.hub.put(testbed.Namespace(s.id))
	s.policy.Kind, s.policy.Namespace = v1.KindNamespacedGeneratingPolicy, s.id
	return s
}

// grant binds a ClusterRole to the ServiceAccount that the policy acts as.
func (s *scenario) grant(binding testbed.Ref, role string) {
	s.t.Helper()
	s.one.put(ref("v1/ServiceAccount", s.id, "fleetgen"))
	s.one.put(binding, `
		roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: `+role+`}
		subjects: [{kind: ServiceAccount, namespace: $ID, name: fleetgen}]`)
}

// grantOwnNamespace lets the policy do anything with some resources in its namespace, but bind or escalate.
func (s *scenario) grantOwnNamespace(resources ...string) {
	s.t.Helper()
	s.one.put(ref(rbac+"ClusterRole", "", s.id), `
		rules: [{apiGroups: ["*"], resources: [`+strings.Join(resources, ", ")+`], verbs: [get, list, watch, create, update, patch, delete]}]`)
	s.grant(ref(rbac+"RoleBinding", s.id, "fleetgen"), s.id)
}

func TestNamespacedPolicyActsAsItsServiceAccountOnceGranted(t *testing.T) {
	t.Parallel()
	for _, group := range []string{v1.Group, v1.KyvernoGroup} {
		t.Run(group, func(t *testing.T) {
			s := beginNamespaced(t)
			s.policy.APIVersion = group + "/v1"
			s.one.put(testbed.ConfigMap(s.id, "settings"), value("read"))
			s.submit(expression(`generator.apply([{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": variables.name},
				"data": resource.get("v1", "configmaps", "settings").data}])`))
			s.awaitPolicy(testbed.Problem(v1.ReasonForbidden, s.one.name,
				`in all, the policy lacks {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch, create, update, delete]}`))
			s.addTrigger("a")

			s.grantOwnNamespace("configmaps")
			s.one.Await(s.output("a"), hasValue("read"))
			s.one.edit(s.output("a"), value("edited"))
			s.one.Await(s.output("a"), hasValue("read"))
			s.deletePolicy()
			s.one.VerifyAbsent(s.output("a"))

			requests := s.one.Requests().Resource("configmaps").Where(func(r testbed.Request) bool { return r.Namespace == s.id })
			require.NotEmpty(t, requests.Writes())
			for _, request := range requests {
				assert.Equal(t, "system:serviceaccount:"+s.id+":fleetgen", request.As, request)
			}
		})
	}
}

func TestNamespacedPolicyStaysInItsNamespaceWhateverItsRights(t *testing.T) {
	testbed.Long(t)
	s := beginNamespaced(t)
	elsewhere := s.id + "-elsewhere"
	s.one.put(testbed.Namespace(elsewhere))
	s.grant(ref(rbac+"ClusterRoleBinding", "", s.id), "cluster-admin")
	s.enforce()
	s.one.put(testbed.ConfigMap(elsewhere, "a"), `{metadata: {labels: {trigger: $ID}}, data: {output: foreign, value: first}}`)
	s.serve("a")
	s.one.settle()
	s.one.VerifyAbsent(s.output("foreign"))

	for _, target := range []testbed.Ref{testbed.ConfigMap(elsewhere, s.id), ref(rbac+"ClusterRole", "", s.id), testbed.Namespace(s.id + "-made")} {
		s.submit(template(s.hub.merge(fmt.Sprintf(`{apiVersion: %s, kind: %s, metadata: {namespace: %q, name: %s}}`,
			target.APIVersion, target.Kind, target.Namespace, target.Name))))
		s.awaitPolicy(testbed.NotReady(v1.ReasonEvaluationFailed))
		s.one.VerifyAbsent(target)
	}
}

func TestNamespacedPolicyCannotReadBeyondItsNamespace(t *testing.T) {
	s := beginNamespaced(t)
	for _, read := range []string{
		`hub.get("v1", "configmaps", "fleetgen-sources", "any")`,
		`hub.list("v1", "configmaps", "fleetgen-sources")`,
		`resource.get("v1", "configmaps", "sources", "any")`,
	} {
		s.submit(expression(`generator.apply([` + read + `])`))
		s.awaitPolicy(refused("generate[0]"))
	}
}

func TestNamespacedPolicyCannotGrantItselfARole(t *testing.T) {
	s := beginNamespaced(t)
	s.grantOwnNamespace("configmaps", "rolebindings")
	s.enforce(template(`
		apiVersion: rbac.authorization.k8s.io/v1
		kind: RoleBinding
		metadata: {name: escalation}
		roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
		subjects: [{kind: ServiceAccount, namespace: $ID, name: fleetgen}]`))
	s.addTrigger("a")
	s.awaitPolicy(testbed.Problem(v1.ReasonForbidden, "bind"))
	s.one.VerifyAbsent(ref(rbac+"RoleBinding", s.id, "escalation"))
}

func TestNamespacedPolicyPatchesWithinItsAccountsRights(t *testing.T) {
	testbed.Long(t)
	s := beginNamespaced(t)
	s.grantOwnNamespace("configmaps")
	account := ref("v1/ServiceAccount", s.id, "fleetgen")
	s.enforce(expression(`generator.patch([{"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "fleetgen", "labels": {"a": "b"}}}])`))
	s.addTrigger("a")
	s.awaitPolicy(testbed.Problem(v1.ReasonForbidden, "serviceaccounts"))
	s.grantOwnNamespace("configmaps", "serviceaccounts")
	s.one.Await(account, testbed.Has(`metadata: {labels: {a: b}}`))
	s.deletePolicy()
	s.one.Verify(account, testbed.Has(`metadata: {labels: null}`))
}
