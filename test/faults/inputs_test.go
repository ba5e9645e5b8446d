package faults

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// removeCRD deletes one of the hub's CRDs until the test ends.
func (s *scenario) removeCRD(name string) {
	s.t.Helper()
	crd := testbed.Ref{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition", Name: name}
	s.t.Cleanup(func() { assert.NoError(s.t, s.HubCluster.InstallHub(context.Background())) })
	s.hub.Delete(crd)
	s.hub.AwaitGone(crd)
}

// exceptTrigger applies an exception of a group for one trigger, and waits until it is in force.
func (s *scenario) exceptTrigger(group, trigger string) testbed.Ref {
	s.t.Helper()
	exception := testbed.RefOf(s.hub.Apply(fmt.Sprintf(`
		apiVersion: %s/v1
		kind: PolicyException
		metadata: {namespace: fleetgen-system, name: %s-%s}
		spec:
		  policyRefs: [{name: %[2]s, kind: GeneratingPolicy}]
		  matchConditions: [{name: one, expression: 'object.metadata.name == "%[3]s"'}]`, group, s.id, trigger)))
	s.hub.Await(exception, testbed.Ready)
	return exception
}

// verifyRepairs shows that the running hub is at work in the member.
func (m *member) verifyRepairs(trigger string) {
	m.s.t.Helper()
	m.Patch(m.output(trigger), value("drifted"))
	m.Await(m.output(trigger), hasValue("first"))
}

func TestExceptionsThatGoWithTheirCRDStayInForce(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce()
	m.serve("ours", "kyvernos", "enforced")
	s.exceptTrigger(v1.Group, "ours")
	s.exceptTrigger(v1.KyvernoGroup, "kyvernos")
	s.await(testbed.Ready, hasStatus("exemptTriggers: 2"))
	edits := []*testbed.Object{m.Patch(m.output("ours"), value("edited")), m.Patch(m.output("kyvernos"), value("edited"))}

	s.removeCRD("policyexceptions." + v1.Group)
	s.await(testbed.NotReady(v1.ReasonInputMissing, s.id+"-ours", "delete secret fleetgen-exceptions"))
	assert.Contains(t, s.command("explain", "--member=east", "-n", s.id, "configmaps/ours"), "exempt")

	// Both CRDs are new and empty when the hub starts.
	s.crash(func() {
		s.removeCRD("policyexceptions." + v1.KyvernoGroup)
		require.NoError(t, s.HubCluster.InstallHub(t.Context()))
	})
	s.await(testbed.NotReady(v1.ReasonInputMissing, s.id+"-ours", s.id+"-kyvernos"))
	m.verifyRepairs("enforced")
	m.verifyUnchanged(edits)

	applied := s.exceptTrigger(v1.Group, "ours")
	s.hub.Delete(testbed.Secret(testbed.HubNamespace, "fleetgen-exceptions"))
	m.Await(m.output("kyvernos"), hasValue("first"))
	s.await(testbed.Ready, hasStatus("exemptTriggers: 1"))
	m.verifyUnchanged(edits[:1])

	s.crash(func() { s.hub.Delete(applied) })
	m.Await(m.output("ours"), hasValue("first"))
	s.await(testbed.Ready)
}

func TestNothingIsRevertedOrReadyWhileExceptionsCannotBeListed(t *testing.T) {
	s := begin(t)
	proxy := s.proxyHubCluster()
	m := s.join(east, "east")
	s.enforce()
	m.serve("excepted")
	exception := s.exceptTrigger(v1.Group, "excepted")
	s.await(testbed.Ready, hasStatus("exemptTriggers: 1"))
	edited := m.Patch(m.output("excepted"), value("edited"))

	var heal func()
	s.crash(func() {
		heal = proxy.Inject(func(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/policyexceptions") }, testbed.Fail(http.StatusForbidden))
	})
	s.await(testbed.NotReady(v1.ReasonInputMissing, "policyexceptions."+v1.Group))
	heal()
	s.await(testbed.Ready)
	m.Verify(m.output("excepted"), testbed.Unchanged(edited))
	s.hub.Delete(exception)
}

func TestPolicyIsNotReadyWithoutTheCRDOfMembers(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce()
	downstreams := m.serve("a")

	s.removeCRD("memberclusters." + v1.Group)
	s.await(testbed.NotReady(v1.ReasonInputMissing, "memberclusters."+v1.Group, "hub crds"))
	m.verifyUnchanged(downstreams)
}

func TestListOnTheHubDoesNotShrinkWithItsCRD(t *testing.T) {
	s := begin(t, openTenants)
	m := s.join(east, "east")
	s.installTenants()
	s.putTenant("gone")
	slow := s.putTenant("slow")
	s.hub.Patch(slow, `metadata: {finalizers: [example.com/slowly]}`)
	s.enforce(valued(`string(size(hub.list("example.com/v1", "tenants", "").items))`))
	m.put("a", "first")
	counted := m.Await(m.output("a"), hasValue("2"))

	s.hub.Delete(tenantCRD)
	s.await(testbed.Problem(v1.ReasonKindMissing, "on the hub", "being deleted"))
	m.Verify(m.output("a"), testbed.Unchanged(counted))
	s.hub.Patch(slow, `metadata: {finalizers: null}`)
	s.hub.AwaitGone(tenantCRD)
}

func TestLostStagedValuesReachNoLaterWave(t *testing.T) {
	s := begin(t)
	canary, prod := s.join(east, "east"), s.join(west, "west")
	s.putSource("source", "good")
	s.enforceInWaves(canaryThenProd(v1.StageSources), valued(`string(base64.decode(`+hubSource("source")+`.data.value))`))
	canary.put("a", "first")
	prod.put("a", "first")
	good := prod.Await(prod.output("a"), hasValue("good"))
	s.await(testbed.Ready, hasStatus("downstreams: 2"))
	stable := func() testbed.Ref {
		return testbed.Secret(testbed.HubNamespace, testbed.Text(s.hub.Verify(s.policy), "status", "stableSources"))
	}
	verifyWaits := func(text string, earlier *testbed.Object) {
		canary.Await(canary.output("a"), hasValue(text))
		s.await(testbed.NotReady(v1.ReasonInputMissing, stable().Name, "hub rollout promote"), hasStatus("rollout: {gate: wave/prod}"))
		prod.Verify(prod.output("a"), testbed.Unchanged(earlier))
	}

	// The only version is lost, and the source changes, while no hub runs.
	s.crash(func() {
		s.hub.Delete(stable())
		s.putSource("source", "second")
	})
	verifyWaits("second", good)
	s.promote()
	second := prod.Await(prod.output("a"), hasValue("second"))
	s.await(testbed.Ready)

	// A running hub stores again what is lost in mid-rollout.
	s.putSource("source", "third")
	s.awaitGate("wave/prod")
	s.hub.Delete(stable())
	s.hub.Await(stable())
	prod.Patch(prod.output("a"), value("drifted"))
	second = prod.Await(prod.output("a"), hasValue("second"), testbed.SameAs(second))

	s.crash(func() { s.hub.Patch(stable(), `data: {sources.json.gz: ZGFtYWdlZA==}`) })
	verifyWaits("third", second)
}
