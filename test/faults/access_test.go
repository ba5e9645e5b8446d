package faults

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestRotatedTokenCausesNoListAndNoWrite(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce()
	m.serve("a")
	m.awaitWatches()
	old, err := discovery.NewDiscoveryClientForConfig(east.Config(m.token))
	require.NoError(t, err)

	requests := m.record()
	m.useAccount("rotated", "cluster-admin")
	m.register()
	m.Delete(testbed.Ref{APIVersion: "v1", Kind: "ServiceAccount", Namespace: s.id, Name: "hub"})
	awaitTrue(t, "the old token is refused", func() bool {
		_, err := old.ServerVersion()
		return apierrors.IsUnauthorized(err)
	})
	assert.Empty(t, requests().WriteAttempts())

	m.serve("b")
	m.await(testbed.Ready)
	assert.Empty(t, requests().Verb("list"))
}

func TestBrokenKubeconfigLeavesTheConnectionWorking(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce()
	closed, err := testbed.FreeAddress()
	require.NoError(t, err)

	for i, broken := range []struct {
		kubeconfig []byte
		reason     string
	}{
		{[]byte("{"), v1.ReasonInvalidCredentials},
		{m.proxy.Kubeconfig("wrong"), v1.ReasonUnauthorized},
		{testbed.Endpoint{URL: "https://" + closed, CA: m.proxy.CA}.Kubeconfig("any"), v1.ReasonUnreachable},
	} {
		require.NoError(t, s.Register(t.Context(), m.name, broken.kubeconfig, nil))
		m.await(testbed.Condition(v1.ConditionCredentialsValid, metav1.ConditionFalse, broken.reason))
		s.hub.Verify(testbed.MemberCluster(m.name), testbed.Ready)
		m.serve(fmt.Sprint("t", i))
	}
	m.register()
	m.await(testbed.Ready, testbed.Condition(v1.ConditionCredentialsValid, metav1.ConditionTrue, ""))
}

func TestEachMissingPermissionIsNamedAndAGrantHeals(t *testing.T) {
	s := begin(t)
	m := s.prepare(east, "east")
	const (
		list   = `{apiGroups: [""], resources: [configmaps], verbs: [list]}`
		create = `{apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [create]}`
		bind   = `{apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles], verbs: [bind]}`
	)
	grant := func(rules ...string) {
		m.Apply(`
			apiVersion: rbac.authorization.k8s.io/v1
			kind: ClusterRole
			metadata: {name: ` + s.id + `}
			rules: [
			  {apiGroups: [""], resources: [namespaces, configmaps], verbs: [get, watch]},
			  {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [get, list, watch, update, delete]},
			  ` + strings.Join(rules, ", ") + `]`)
	}
	binding := func(name string) testbed.Ref {
		return testbed.Ref{APIVersion: "rbac.authorization.k8s.io/v1", Kind: "RoleBinding", Namespace: s.id, Name: name}
	}
	grant(list, create, bind)
	m.useAccount("limited", s.id)
	m.register()
	s.enforce(applying(`{"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "RoleBinding", "metadata": {"name": object.metadata.name},
		"roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "system:heapster"}}`))
	m.put("old", "first")
	old := m.Await(binding("old"))

	s.crash(func() {
		grant()
		m.put("new", "first")
	})
	s.await(testbed.Problem(v1.ReasonForbidden, "member east", "may not list configmaps", "resources: [configmaps], verbs: [get, list, watch]"))
	grant(list)
	s.await(testbed.Problem(v1.ReasonForbidden, "member east", "may not create rolebindings", "resources: [rolebindings], verbs: [create]"))
	grant(list, create)
	s.await(testbed.Problem(v1.ReasonForbidden, "member east", "rolebindings", "verbs: [bind]"))
	grant(list, create, bind)
	s.await(testbed.Ready, hasStatus("downstreams: 2"))
	m.Verify(binding("new"))
	m.Verify(binding("old"), testbed.Unchanged(old))
}
