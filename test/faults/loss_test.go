package faults

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestNamespacedPolicyFailsClosedBehindAProxyThatDropsImpersonation(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	heal := m.proxy.DropImpersonation()
	m.useAccount("fleetgen", "cluster-admin")
	require.NoError(t, s.HubCluster.ApplyObjects(t.Context(), testbed.Namespace(s.id).Object()))
	s.policy = testbed.RefOf(s.hub.Apply(fmt.Sprintf(`
		apiVersion: fleetgen.io/v1
		kind: NamespacedGeneratingPolicy
		metadata: {namespace: %s, name: tenant}
		spec:
		  oncePerCluster: true
		  generate: [{expression: 'generator.apply([{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a-out"}}])'}]`, s.id)))
	s.await(testbed.Problem(v1.ReasonRequestFailed, "drops the Impersonate headers"))
	assert.Empty(t, m.requests().Resource("configmaps"))

	heal()
	m.Await(m.output("a"))
	s.hub.Delete(s.policy)
	s.hub.AwaitGone(s.policy)
}

func TestOverwriteFromAnEmptiedHubListIsHeldEachTime(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	source := s.putSource("root", "first")
	s.enforce(generating("ConfigMap", `"data": {"value": hub.list("v1", "secrets", "`+testbed.SourceNamespace+
		`").items.map(s, string(base64.decode(s.data.value))).join()}`))
	bundles := m.serve("a", "b")

	s.hub.Delete(source)
	s.awaitHeld(2, "2 overwrites", "source on the hub is gone")
	s.putSource("root", "first")
	s.await(testbed.Ready)
	s.crash(func() { s.hub.Delete(source) })
	s.awaitHeld(2)
	m.verifyUnchanged(bundles)

	s.approve()
	m.Await(m.output("a"), hasValue(""))
	s.await(testbed.Ready)
	s.crash(nothing)
	s.awaitNewPass(testbed.Ready)

	s.putSource("root", "second")
	bundles = []*testbed.Object{m.Await(m.output("a"), hasValue("second")), m.Await(m.output("b"), hasValue("second"))}
	s.hub.Delete(source)
	s.awaitHeld(2)
	m.verifyUnchanged(bundles)
}

func TestImmutableHubSecretThatIsMadeAgainReleasesItsOwnHold(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	put := func(text string) testbed.Ref {
		source := s.putSource("source", text)
		s.hub.Patch(source, `immutable: true`)
		return source
	}
	source, clone := put("first"), testbed.Secret(s.id, "source")
	s.enforce(applying(hubSource("source")), func(spec *v1.PolicySpec) { spec.RecreateOnImmutable = true })
	m.put("a", "first")
	m.Await(clone, testbed.Has(`immutable: true`))

	s.hub.Delete(source)
	s.awaitHeld(1)
	put("second")
	m.Await(clone, hasValue(encoded("second")))

	s.hub.Delete(source)
	s.awaitHeld(1)
	s.crash(func() { put("third") })
	m.Await(clone, hasValue(encoded("third")))
}

// twin starts a second hub, on a cluster of its own, with the scenario's hub name, policy name and triggers.
func (s *scenario) twin() *scenario {
	s.t.Helper()
	cluster := borrowHubCluster(s.t)
	twin := &scenario{Fleet: testbed.Fleet{HubCluster: cluster}, t: s.t, id: s.id, hub: cluster.For(s.t), policy: s.policy}
	twin.Hub = twin.startHub()
	return twin
}

func existing(spec *v1.PolicySpec) { spec.Evaluation.GenerateExisting = on }

func TestTwoHubsOfOneNameDeleteNothingOfEachOthers(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce()
	downstreams := m.serve("a")

	twin := s.twin()
	twin.join(east, "east")
	twin.submit(existing, applying(`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "theirs"}}`))
	twin.await(testbed.Problem(v1.ReasonConflict, "a-out", "another installation"))
	s.await(testbed.Problem(v1.ReasonConflict, "theirs", "another installation"))

	twin.hub.Delete(twin.policy)
	s.await(testbed.Ready)
	twin.await(testbed.NotReady(v1.ReasonConflict, "being deleted", "a-out", "hub keep"))
	twin.command("keep", twin.id)
	twin.hub.AwaitGone(twin.policy)
	m.verifyUnchanged(downstreams)
}

func TestTwoHubsOfOneNameDoNotFightOverAnObject(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	m := s.join(east, "east")
	s.enforce()
	m.serve("a")

	requests, twin := m.record(), s.twin()
	twin.join(east, "east")
	twin.submit(existing, generating("ConfigMap", `"data": {"value": "theirs"}`))
	twin.await(testbed.Problem(v1.ReasonConflict, "also written by another hub"))
	s.await(testbed.Problem(v1.ReasonConflict, "also written by another hub"))
	m.Verify(m.output("a"), hasValue("first"))
	assert.Len(t, requests().Resource("configmaps").Writes(), 2)
}

func TestHubThatIsRestoredElsewhereWithItsSettingsStillPrunes(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce()
	m.serve("a", "b")
	s.Hub.Kill()

	restored, settings := s.twin(), testbed.ConfigMap(testbed.HubNamespace, "fleetgen-settings")
	restored.hub.Await(settings)
	restored.crash(func() {
		restored.hub.Patch(settings, fmt.Sprintf(`data: {installation: %q}`, testbed.Text(s.hub.Verify(settings), "data", "installation")))
	})
	t.Cleanup(func() { assert.NoError(t, restored.HubCluster.Client.Delete(context.Background(), settings.Object())) })
	restored.join(east, "east")
	restored.enforce()
	m.Delete(m.trigger("a"))
	m.awaitDownstreams("ConfigMap", "b-out")
}

func TestApprovedDeletionsNeedNoRetiredVersionOfTheirTriggers(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	group := s.id + ".example.com"
	install := func(betaServed bool) {
		m.define("Team", fmt.Sprintf(`[%s, {name: v1beta1, served: %t, storage: false, %s}]`, plainV1, betaServed, emptySchema))
	}
	install(true)
	s.enforce(triggeredBy(group, "teams"), generating("ConfigMap", `"data": {}`), func(spec *v1.PolicySpec) {
		spec.MatchConstraints.ResourceRules[0].APIVersions = []string{"v1beta1"}
	})
	for _, name := range []string{"a", "b"} {
		m.Apply(fmt.Sprintf(`{apiVersion: %s/v1, kind: Team, metadata: {namespace: %s, name: %s, labels: {trigger: %[2]s}}}`, group, s.id, name))
		m.Await(m.output(name))
	}
	s.submit(triggeredBy(group, "teams"), limited(1), generating("Secret", `"data": {}`))
	s.awaitHeld(2)

	install(false)
	s.crash(nothing)
	s.awaitNewPass(testbed.Problem(v1.ReasonDeletionsHeld))
	s.approve()
	m.awaitDownstreams("ConfigMap")
}

func TestRefusalThatQuotesWhatAnObjectHeldIsWithheld(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.putSource("source", marker)
	s.enforce(generating("ConfigMap", `"data": {"value": string(base64.decode(`+hubSource("source")+`.data.value))}`))
	m.put("a", "first")
	m.Await(m.output("a"), hasValue(marker))
	m.Apply(fmt.Sprintf(`
		apiVersion: admissionregistration.k8s.io/v1
		kind: ValidatingAdmissionPolicy
		metadata: {name: %[1]s}
		spec:
		  matchConstraints:
		    objectSelector: {matchLabels: {fleetgen.io/hub: %[1]s}}
		    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [UPDATE, DELETE]}]
		  validations: [{expression: "false", messageExpression: '"in use: " + oldObject.data.value'}]
		---
		apiVersion: admissionregistration.k8s.io/v1
		kind: ValidatingAdmissionPolicyBinding
		metadata: {name: %[1]s}
		spec: {policyName: %[1]s, validationActions: [Deny]}`, s.id))
	awaitTrue(t, "admission refuses", func() bool {
		return east.Client.Delete(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: s.id, Name: "a-out"}}, client.DryRunAll) != nil
	})

	s.submit() // which reads no Secret
	told := fmt.Sprint(s.await(testbed.Problem(v1.ReasonRequestFailed, "update", "ValidatingAdmissionPolicy")).Object["status"])
	m.Delete(m.trigger("a"))
	told += fmt.Sprint(s.await(testbed.Problem(v1.ReasonRequestFailed, "delete", "ValidatingAdmissionPolicy")).Object["status"])
	assert.NotContains(t, told+s.Hub.Log()+dump(t, s.HubCluster, &corev1.EventList{}), marker)
}
