package e2e

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// register registers a further member, named by the scenario's ID, for as long as the test runs.
func (s *scenario) register(kubeconfig []byte) testbed.Ref {
	s.t.Helper()
	require.NoError(s.t, fleet.Register(s.t.Context(), s.id, kubeconfig, nil))
	s.t.Cleanup(func() { assert.NoError(s.t, fleet.Unregister(context.Background(), s.id)) })
	return testbed.MemberCluster(s.id)
}

func TestBadKubeconfigIsACondition(t *testing.T) {
	t.Parallel()
	member, file := fleet.Members[0], filepath.Join(t.TempDir(), "missing")
	withUser := func(user string) string { return strings.Replace(string(member.Kubeconfig("")), `token: ""`, user, 1) }
	for name, test := range map[string]struct{ kubeconfig, reason, mention string }{
		"not YAML":      {"{", v1.ReasonInvalidCredentials, "not a kubeconfig"},
		"exec":          {withUser(`exec: {apiVersion: client.authentication.k8s.io/v1, command: "false"}`), v1.ReasonInvalidCredentials, "--allow-exec"},
		"auth-provider": {withUser(`auth-provider: {name: none}`), v1.ReasonInvalidCredentials, "auth-provider"},
		"file path":     {withUser(`tokenFile: ` + file), v1.ReasonInvalidCredentials, "tokenFile"},
		"insecure TLS": {
			strings.Replace(withUser(`token: any`), `server:`, `insecure-skip-tls-verify: true, server:`, 1),
			v1.ReasonInvalidCredentials, "--insecure-kubeconfig-tls",
		},
		"wrong token":  {withUser(`token: wrong`), v1.ReasonUnauthorized, ""},
		"same cluster": {string(member.HubKubeconfig()), v1.ReasonDuplicate, member.Name},
	} {
		t.Run(name, func(t *testing.T) {
			s := begin(t)
			s.hub.Await(s.register([]byte(test.kubeconfig)), testbed.NotReady(test.reason, test.mention))
		})
	}
}

func TestUnreachableMemberIsReportedAndStallsNoOther(t *testing.T) {
	s := begin(t)
	proxy, err := testbed.StartProxy(fleet.Members[0].Endpoint)
	require.NoError(t, err)
	t.Cleanup(proxy.Stop)
	proxy.Cut()
	s.hub.Await(s.register(proxy.Kubeconfig("any")), testbed.NotReady(v1.ReasonUnreachable))

	s.submit(selecting(s.one.name, s.id))
	s.awaitPolicy(testbed.Problem(v1.ReasonMemberNotReady, s.id), testbed.Has(`status: {members: 2, readyMembers: 1, failedMembers: 1}`))
	s.serve("a")
}

func TestMemberWithoutItsSecretSaysSo(t *testing.T) {
	s := begin(t)
	s.putOnHub(testbed.MemberCluster(s.id), `spec: {secretRef: {name: $ID}}`)
	s.hub.Await(testbed.MemberCluster(s.id), testbed.NotReady(v1.ReasonSecretMissing, s.id))
}
