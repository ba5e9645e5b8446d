package faults

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// member is a cluster as one scenario's hub reaches it: through a proxy, as a ServiceAccount that may do anything.
type member struct {
	testbed.Driver
	s     *scenario
	name  string
	proxy *testbed.Proxy
	token string
}

// prepare readies a cluster to be a member.
func (s *scenario) prepare(cluster *testbed.Cluster, name string) *member {
	s.t.Helper()
	proxy, err := testbed.StartProxy(cluster.Endpoint)
	require.NoError(s.t, err)
	s.t.Cleanup(proxy.Stop)
	require.NoError(s.t, cluster.ApplyObjects(s.t.Context(), testbed.Namespace(s.id).Object()))
	m := &member{Driver: cluster.For(s.t), s: s, name: name, proxy: proxy}
	m.useAccount("hub", "cluster-admin")
	return m
}

// join prepares and registers a member.
func (s *scenario) join(cluster *testbed.Cluster, name string) *member {
	s.t.Helper()
	m := s.prepare(cluster, name)
	m.register()
	m.await(testbed.Ready)
	return m
}

// useAccount makes a ServiceAccount with a ClusterRole, for the next register.
func (m *member) useAccount(name, role string) {
	m.s.t.Helper()
	var err error
	m.token, err = m.Cluster.ServiceAccountToken(m.s.t.Context(), m.s.id, name)
	require.NoError(m.s.t, err)
	m.Apply(fmt.Sprintf(`
		apiVersion: rbac.authorization.k8s.io/v1
		kind: ClusterRoleBinding
		metadata: {name: %[1]s-%[2]s}
		subjects: [{kind: ServiceAccount, namespace: %[1]s, name: %[2]s}]
		roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %[3]s}`, m.s.id, name, role))
}

func (m *member) register() {
	m.s.t.Helper()
	require.NoError(m.s.t, m.s.Register(m.s.t.Context(), m.name, m.proxy.Kubeconfig(m.token), nil))
}

func (m *member) unregister() {
	m.s.t.Helper()
	require.NoError(m.s.t, m.s.Unregister(m.s.t.Context(), m.name))
}

// await waits until the MemberCluster passes the checks.
func (m *member) await(checks ...testbed.Check) {
	m.s.t.Helper()
	m.s.hub.Await(testbed.MemberCluster(m.name), checks...)
}

// leave puts the member out of service, and waits until the hub knows. Its requests are refused, which the hub takes for
// an outage 20 s sooner than broken connections: client-go tries those again.
func (m *member) leave() (comeBack func()) {
	m.s.t.Helper()
	comeBack = m.proxy.Inject(testbed.Everything, testbed.Fail(http.StatusServiceUnavailable))
	reconnect := m.proxy.Cut()
	reconnect()
	m.await(testbed.NotReady(v1.ReasonUnreachable))
	return comeBack
}

func (m *member) trigger(name string) testbed.Ref { return testbed.ConfigMap(m.s.id, name) }

func (m *member) output(name string) testbed.Ref { return m.trigger(name + "-out") }

// put creates or changes a trigger.
func (m *member) put(name, text string) *testbed.Object {
	m.s.t.Helper()
	return m.Apply(fmt.Sprintf(
		`{apiVersion: v1, kind: ConfigMap, metadata: {namespace: %s, name: %q, labels: {trigger: %[1]s}}, %[3]s}`, m.s.id, name, value(text)))
}

// serve adds triggers with the value "first", and returns their downstreams.
func (m *member) serve(names ...string) (downstreams []*testbed.Object) {
	m.s.t.Helper()
	for _, name := range names {
		m.put(name, "first")
	}
	for _, name := range names {
		downstreams = append(downstreams, m.Await(m.output(name), hasValue("first")))
	}
	return downstreams
}

// verifyUnchanged requires that objects are still exactly as they were read.
func (m *member) verifyUnchanged(objects []*testbed.Object) {
	m.s.t.Helper()
	for _, object := range objects {
		m.Verify(testbed.RefOf(object), testbed.Unchanged(object))
	}
}

// awaitDownstreams waits until the hub's objects of a core kind are exactly those named.
func (m *member) awaitDownstreams(kind string, names ...string) {
	m.s.t.Helper()
	testbed.Eventually(m.s.t, func() error {
		list := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: kind + "List"}}
		err := m.Cluster.Client.List(m.s.t.Context(), list, client.MatchingLabels{v1.LabelHub: m.s.id})
		var found []string
		for _, object := range list.Items {
			found = append(found, object.Name)
		}
		if err == nil && !slices.Equal(found, names) {
			return fmt.Errorf("the %ss in %s are %q, want %q", kind, m.name, found, names)
		}
		return err
	})
}

// requests returns what the scenario's hub has asked of the cluster.
func (m *member) requests() testbed.Requests {
	m.s.t.Helper()
	return m.Requests().Where(func(r testbed.Request) bool { return strings.HasPrefix(r.User, "system:serviceaccount:"+m.s.id+":") })
}

// record returns a function that gives the hub's requests from now on.
func (m *member) record() func() testbed.Requests {
	start := time.Now()
	return func() testbed.Requests { return m.requests().Where(since(start)) }
}

func since(start time.Time) func(testbed.Request) bool {
	return func(r testbed.Request) bool { return r.Time.After(start) }
}

// numbered returns n names that sort in order.
func numbered(prefix string, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprintf("%s%04d", prefix, i)
	}
	return names
}
