package install

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/test/testbed"
)

// tunnel is an HTTP proxy that knows one server, under a name that nobody else can resolve.
func tunnel(t *testing.T, name string, server testbed.Endpoint) (url string, opened *atomic.Int32) {
	opened = new(atomic.Int32)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect || r.Host != name {
			http.Error(w, "no such host", http.StatusBadGateway)
			return
		}
		far, err := net.Dial("tcp", strings.TrimPrefix(server.URL, "https://"))
		if !assert.NoError(t, err) {
			return
		}
		defer far.Close()
		near, _, err := http.NewResponseController(w).Hijack()
		if !assert.NoError(t, err) {
			return
		}
		defer near.Close()
		opened.Add(1)
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(far, near) }()
		_, _ = io.Copy(near, far)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL, opened
}

// rejoin takes the member west, which has left, through the other ways of joining, and leaves nothing of the hub in it.
func (s *site) rejoin(t *testing.T) {
	hub, west := s.cluster.For(t), s.west.For(t)
	member, stored := testbed.MemberCluster("west"), testbed.Secret(testbed.HubNamespace, "west")
	token := testbed.Secret(testbed.HubNamespace, "fleetgen-hub-token")

	t.Log("a dead token is not copied again")
	dead := west.Patch(token, "data: {token: ZGVhZA==}")
	s.command(t, 0, "", "join west --member-context west")
	require.NotEqual(t, dead.GetUID(), west.Verify(token).GetUID())

	t.Log("the admin comes through a proxy with its own certificate and its own login")
	gate, err := testbed.StartProxy(s.west.Endpoint)
	require.NoError(t, err)
	defer gate.Stop()
	gate.Guard(func(string) string { return s.west.Token(testbed.AdminUser) })
	before, through := hub.Verify(stored), "join west --member-kubeconfig "+s.file(t, string(gate.Kubeconfig("anything")))
	require.Contains(t, s.command(t, 1, "", through), "it is taken for admin")
	hub.Verify(stored, testbed.Unchanged(before))
	s.command(t, 0, "", through+" --server "+s.west.URL)

	t.Log("the hub reaches it only through a proxy")
	proxy, opened := tunnel(t, "localhost:1", s.west.Endpoint)
	role := s.command(t, 0, "", "rbac -f examples/quota.yaml")
	s.command(t, 0, role, "join west --member-context west --server https://localhost:1 --proxy-url "+proxy+" --role - --rotate")
	testbed.Eventually(t, func() error {
		_, err := s.cluster.Verify(t.Context(), member, testbed.Ready)
		if opened.Load() < 2 { // the first is the command's own
			return assert.AnError
		}
		return err
	})
	west.VerifyAbsent(token)
	s.command(t, 0, "", "join west --member-context west")
	hub.Verify(stored, testbed.Has("metadata: {annotations: {fleetgen.io/token-lifetime: 24h0m0s}}"))
	testbed.Eventually(t, func() error {
		out, _ := s.west.Kubectl("auth", "can-i", "list", "secrets", "--as=system:serviceaccount:fleetgen-system:fleetgen-hub")
		return map[bool]error{false: assert.AnError}[out == "no\n"]
	})

	require.Contains(t, s.command(t, 1, "", "leave west --revoke --member-context hub"), "another cluster")
	s.command(t, 0, "", "leave west --revoke --member-context west")
	west.AwaitGone(testbed.Namespace(testbed.HubNamespace))
	left, err := s.west.Kubectl("get", "clusterroles,clusterrolebindings", "-o", "name")
	require.NoError(t, err)
	require.NotContains(t, left, "fleetgen")
}

func (s *site) check(t *testing.T) {
	require.Regexp(t, `(?s)✓ crds.*✓ shards.*✓ webhook`, s.command(t, 0, "", "check"))
	require.Contains(t, s.command(t, 0, "", "check --pre --context east"), "✓ kubernetes")
	require.Contains(t, s.command(t, 1, "", "check --context east"), "✗ crds")
	require.Contains(t, s.command(t, 1, "", "check -n default"), "✗ shards")
}
