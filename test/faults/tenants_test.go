package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

const openTenants = "--source-kinds=tenants.example.com"

var tenantCRD = testbed.Ref{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition", Name: "tenants.example.com"}

func (s *scenario) applyExample(name string) {
	s.t.Helper()
	text, err := os.ReadFile(filepath.Join("..", "..", "examples", name+".yaml"))
	require.NoError(s.t, err)
	s.hub.Apply(string(text))
}

// installTenants starts from a CRD with no objects, whatever an earlier test has left on the hub's cluster.
func (s *scenario) installTenants() {
	s.t.Helper()
	if s.HubCluster.VerifyAbsent(s.t.Context(), tenantCRD) != nil {
		s.hub.Delete(tenantCRD)
		s.hub.AwaitGone(tenantCRD)
	}
	s.applyExample("tenant/crd")
}

func (s *scenario) putTenant(name string, members ...string) testbed.Ref {
	s.t.Helper()
	return testbed.RefOf(s.hub.Apply(fmt.Sprintf(
		`{apiVersion: example.com/v1, kind: Tenant, metadata: {name: %s}, spec: {clusters: [%s]}}`, name, strings.Join(members, ","))))
}

func baselineOf(tenant string) []testbed.Ref {
	return []testbed.Ref{
		{APIVersion: "v1", Kind: "ResourceQuota", Namespace: tenant, Name: "tenant"},
		{APIVersion: "networking.k8s.io/v1", Kind: "NetworkPolicy", Namespace: tenant, Name: "tenant-default-deny"},
		{APIVersion: "rbac.authorization.k8s.io/v1", Kind: "RoleBinding", Namespace: tenant, Name: "tenant"},
	}
}

func fromTheHub(group, resource string) change {
	return func(spec *v1.PolicySpec) {
		triggeredBy(group, resource)(spec)
		spec.TriggerSource, spec.MatchConstraints.ObjectSelector = v1.TriggerSourceHub, nil
	}
}

func TestTenantIsOnboardedMovedAndRemovedFromOneObject(t *testing.T) {
	testbed.Long(t)
	s := begin(t, openTenants)
	first, second := s.join(east, "east"), s.join(west, "west")
	s.installTenants()
	s.applyExample("tenant/policies")
	s.applyExample("pod-security/policy")
	name, baseline := s.id+"-shop", testbed.Policy("tenant-baseline")
	s.enforce(func(spec *v1.PolicySpec) {
		spec.MatchConstraints = testbed.Matching("", "namespaces", "team", name)
		spec.Generate[0].Expression = `generator.apply(object.metadata.name, [` + output("ConfigMap", `"data": {}`) + `])`
	})

	tenant := s.putTenant(name, "east")
	s.putTenant(s.id, "east") // someone else has this namespace
	for _, ref := range baselineOf(name) {
		first.Await(ref)
	}
	first.Await(testbed.Namespace(name), testbed.Has(`metadata: {labels: {pod-security.kubernetes.io/enforce: baseline}}`))
	s.hub.Await(baseline, testbed.Ready, hasStatus("downstreams: 3"))
	s.hub.Await(testbed.Policy("tenant-namespace"), testbed.Problem(v1.ReasonConflict, s.id))
	second.VerifyAbsent(testbed.Namespace(name))
	first.Await(testbed.ConfigMap(name, name+"-out"))
	s.await(testbed.Ready, hasStatus("triggers: 1, skippedTriggers: null"))
	assert.Regexp(t, `(?s)trigger: +tenants.example.com .* on the hub.*patched: +by policy pod-security`,
		s.command("explain", "--member=east", "namespace/"+name))
	assert.Contains(t, s.command("explain", "--member=west", "tenant/"+name), `"wants-this-member" is false`)

	s.putTenant(name, "west")
	for _, ref := range baselineOf(name) {
		second.Await(ref)
		first.AwaitGone(ref)
	}
	s.crash(func() { s.hub.Delete(tenant) })
	for _, ref := range baselineOf(name) {
		second.AwaitGone(ref)
	}
	s.hub.Await(baseline, testbed.Ready, hasStatus("downstreams: 0"))
	for _, m := range []*member{first, second} {
		m.Verify(testbed.Namespace(name), testbed.Has(`metadata: {deletionTimestamp: null}`))
	}
}

// perTenant generates a ConfigMap for each Tenant.
func (s *scenario) perTenant(spec *v1.PolicySpec) {
	fromTheHub("example.com", "tenants")(spec)
	spec.Generate[0].Expression = fmt.Sprintf(`generator.apply(%q, [%s])`, s.id, output("ConfigMap", `"data": {"value": cluster.name}`))
}

func TestTenantsThatGoWithTheirCRDLoseNothing(t *testing.T) {
	s := begin(t, openTenants)
	m := s.join(east, "east")
	s.installTenants()
	s.enforce(s.perTenant)
	s.putTenant("a")
	s.putTenant("b")
	downstreams := []*testbed.Object{m.Await(m.output("a")), m.Await(m.output("b"))}
	testbed.NextSecond()

	s.hub.Patch(tenantCRD, `metadata: {finalizers: [example.com/slowly]}`)
	s.hub.Delete(tenantCRD)
	s.await(testbed.Problem(v1.ReasonKindMissing, "on the hub", "being deleted"))
	s.hub.Patch(tenantCRD, `metadata: {finalizers: null}`)
	s.hub.AwaitGone(tenantCRD)
	s.crash(nothing)
	s.awaitNewPass(testbed.Problem(v1.ReasonKindMissing, "on the hub"))

	s.installTenants()
	s.awaitHeld(2)
	m.verifyUnchanged(downstreams)
	s.putTenant("a")
	s.awaitHeld(1)
	s.approve()
	m.awaitDownstreams("ConfigMap", "a-out")
	m.Verify(m.output("a"), testbed.SameAs(downstreams[0]))
}

func TestMemberThatJoinsLaterGetsTheHubTriggersThatTheOthersGot(t *testing.T) {
	s := begin(t, openTenants)
	first := s.join(east, "east")
	s.installTenants()
	s.putTenant("older")
	testbed.NextSecond()
	s.enforce(s.perTenant)
	s.putTenant("a")
	first.awaitDownstreams("ConfigMap", "a-out")
	testbed.NextSecond()
	s.join(west, "west").awaitDownstreams("ConfigMap", "a-out")
}

func TestDeletionsOfHubTriggersAreBraked(t *testing.T) {
	s := begin(t, openTenants)
	m := s.join(east, "east")
	s.installTenants()
	s.enforce(s.perTenant, limited(1))
	tenants := []testbed.Ref{s.putTenant("a"), s.putTenant("b")}
	m.awaitDownstreams("ConfigMap", "a-out", "b-out")
	s.hub.Delete(tenants[0])
	m.awaitDownstreams("ConfigMap", "b-out")
	s.hub.Delete(tenants[1])
	s.awaitHeld(1, "prune.limit")
}

func TestHubTriggersReachOnlyWhatIsOpened(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.installTenants()
	s.submit(s.perTenant)
	s.await(testbed.Problem(v1.ReasonForbidden, "tenants.example.com", "--source-kinds"))
	s.submit(fromTheHub(v1.Group, "memberclusters"))
	s.await(testbed.NotReady("", "out of every policy's reach"))

	s.enforce(s.perTenant, fromTheHub("", "secrets"), func(spec *v1.PolicySpec) {
		spec.Evaluation.GenerateExisting = on
		spec.MatchConstraints.NamespaceSelector = testbed.Matching("", "", "kubernetes.io/metadata.name", testbed.SourceNamespace).ObjectSelector
	})
	s.hub.Apply(`{apiVersion: v1, kind: Secret, metadata: {namespace: fleetgen-sources, name: astray, labels: {fleetgen.io/member: "true"}}}`)
	s.putSource("open", "first")
	m.awaitDownstreams("ConfigMap", "open-out")
	s.await(testbed.Ready, hasStatus("triggers: 1"))
}
