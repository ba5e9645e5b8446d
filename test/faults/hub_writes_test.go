package faults

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// asking matches the requests of one method whose path has a part, but for writes of status.
func asking(method, part string) testbed.Match {
	return func(r *http.Request) bool {
		return r.Method == method && strings.Contains(r.URL.Path, part) && !strings.HasSuffix(r.URL.Path, "/status")
	}
}

func statusOf(resource string) testbed.Match {
	return func(r *http.Request) bool {
		return strings.Contains(r.URL.Path, "/"+resource+"/") && strings.HasSuffix(r.URL.Path, "/status")
	}
}

// saying generates the usual output with a fixed value.
func saying(text string) change {
	return generating("ConfigMap", fmt.Sprintf(`"data": {"value": %q}`, text))
}

func suspending(spec *v1.PolicySpec) { spec.Suspend = true }

var notCompiling = applying("does not compile")

// assignment names the policy's assignment in a member, once there is one.
func (m *member) assignment() (ref testbed.Ref) {
	m.s.t.Helper()
	awaitTrue(m.s.t, m.name+" has an assignment", func() bool {
		all, err := m.s.HubCluster.Assignments(m.s.t.Context(), m.s.policy.Name)
		require.NoError(m.s.t, err)
		for _, a := range all {
			if a.Spec.Member == m.name {
				ref = testbed.Ref{APIVersion: v1.GroupVersion.String(), Kind: "PolicyAssignment", Name: a.Name}
			}
		}
		return ref.Name != ""
	})
	return ref
}

func revisionIn(object *testbed.Object) testbed.Ref {
	return testbed.Ref{APIVersion: "apps/v1", Kind: "ControllerRevision", Namespace: testbed.HubNamespace, Name: testbed.Text(object, "status", "revision")}
}

func TestRevisionThatCannotBeStoredIsReportedAndHoldsUpNothingElse(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]testbed.Fault{"refused": testbed.Fail(http.StatusForbidden), "hanging": testbed.Hang} {
		t.Run(name, func(t *testing.T) {
			s := begin(t)
			proxy := s.proxyHubCluster()
			m := s.join(east, "east")
			s.enforce()
			m.serve("a")

			proxy.Inject(asking(http.MethodPost, "/controllerrevisions"), fault)
			s.submit(saying("second"))
			s.await(testbed.NotReady(v1.ReasonRequestFailed, "cannot store ControllerRevision"))
			joiner := s.join(west, "west")
			s.hub.Await(joiner.assignment(), testbed.Ready)
			joiner.serve("a")

			s.submit(saying("second"), suspending)
			s.hub.Await(m.assignment(), testbed.NotReady(v1.ReasonSuspended))
			s.submit(saying("second"), selecting("east"))
			joiner.awaitDownstreams("ConfigMap")
			s.await(testbed.NotReady(v1.ReasonRequestFailed), hasStatus("members: 1"))

			s.hub.Delete(s.policy)
			s.hub.AwaitGone(s.policy)
			m.awaitDownstreams("ConfigMap")
		})
	}
}

func TestEachRefusedWriteOfAGenerationIsReportedUntilItSucceeds(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	proxy := s.proxyHubCluster()
	first, second := s.join(east, "east"), s.join(west, "west")
	refused := testbed.Fail(http.StatusForbidden)

	heal := proxy.Inject(asking(http.MethodPatch, "/generatingpolicies/"), refused)
	s.submit()
	s.await(testbed.NotReady(v1.ReasonRequestFailed, "add the policy's finalizer"))
	healCreate := proxy.Inject(asking(http.MethodPost, "/policyassignments"), refused)
	heal()
	s.await(testbed.NotReady(v1.ReasonRequestFailed, "member east", "write PolicyAssignment"))
	healCreate()
	s.await(testbed.Ready)
	first.serve("a")
	second.serve("a")

	heal = proxy.Inject(asking(http.MethodPatch, first.assignment().Name), testbed.Hang)
	s.submit(saying("second"))
	second.Await(second.output("a"), hasValue("second"))
	s.await(testbed.NotReady(v1.ReasonRequestFailed, "member east", "no answer"), hasStatus("readyMembers: 1"))
	heal()
	s.await(testbed.Ready)

	heal = proxy.Inject(asking(http.MethodDelete, "/policyassignments/"), refused)
	s.submit(saying("second"), selecting("east"))
	s.await(testbed.NotReady(v1.ReasonRequestFailed, "delete PolicyAssignment"))
	heal()
	s.await(testbed.Ready)

	heal = proxy.Inject(asking(http.MethodPatch, "/generatingpolicies/"), refused)
	s.hub.Delete(s.policy)
	s.await(testbed.NotReady(v1.ReasonRequestFailed, "remove the policy's finalizer"))
	heal()
	s.hub.AwaitGone(s.policy)
}

func TestStatusThatLagsRollsNoMemberBack(t *testing.T) {
	s := begin(t)
	proxy := s.proxyHubCluster()
	kept, dropped := s.join(east, "east"), s.join(west, "west")
	s.enforce()
	kept.serve("a")
	dropped.serve("a")

	heal := proxy.Inject(statusOf("generatingpolicies"), testbed.Fail(http.StatusInternalServerError))
	s.submit(saying("second"))
	second := kept.Await(kept.output("a"), hasValue("second"))
	s.submit(saying("second"), selecting("east"))
	dropped.awaitDownstreams("ConfigMap")
	good := revisionIn(s.hub.Await(kept.assignment(), testbed.Ready))

	s.crash(func() {
		s.submit(notCompiling)
		heal()
	})
	s.await(testbed.NotReady(v1.ReasonInvalid), hasStatus("revision: %s, clusterSelector: testbed/name=east, members: 1", good.Name))
	kept.verifyUnchanged([]*testbed.Object{second})
	dropped.awaitDownstreams("ConfigMap")
	s.hub.Verify(good)
}

func TestNoMemberGetsAnEditBeforeItIsRecorded(t *testing.T) {
	s := begin(t)
	proxy := s.proxyHubCluster()
	m := s.join(east, "east")
	s.enforce()
	downstreams := m.serve("a")

	heal := proxy.Inject(asking(http.MethodPut, "/secrets/fleetgen-in-force-"), testbed.Fail(http.StatusForbidden))
	s.submit(saying("second"))
	s.await(testbed.NotReady(v1.ReasonRequestFailed, "cannot store what is in force"))
	s.submit(saying("second"), suspending)
	s.hub.Await(m.assignment(), testbed.NotReady(v1.ReasonSuspended))
	m.verifyUnchanged(downstreams)
	s.submit(saying("second"))
	heal()
	m.Await(m.output("a"), hasValue("second"))

	records := func() int {
		var secrets corev1.SecretList
		require.NoError(t, s.HubCluster.Client.List(t.Context(), &secrets, client.MatchingFields{"type": "fleetgen.io/in-force"}))
		return len(secrets.Items)
	}
	require.Equal(t, 1, records())
	s.hub.Delete(s.policy)
	awaitTrue(t, "the record has gone with its policy", func() bool { return records() == 0 })
}

func TestRevisionsInUseAreKeptAndRestored(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce()
	m.serve("a")
	first := revisionIn(s.await(testbed.Ready))

	// The member's status names the first revision for as long as the member is not run.
	s.hub.Patch(testbed.Secret(testbed.HubNamespace, m.name), "data: {kubeconfig: null}")
	s.crash(nothing)
	m.await(testbed.NotReady(v1.ReasonInvalidCredentials))
	s.submit(saying("skipped"))
	skipped := revisionIn(s.await(testbed.NotReady(v1.ReasonMemberNotReady)))
	for edit := range 9 { // which takes both out of the history
		s.submit(saying(fmt.Sprint(edit)))
		s.await(testbed.NotReady(v1.ReasonMemberNotReady))
	}
	s.submit(saying("second"))
	s.hub.AwaitGone(skipped)
	s.hub.Verify(first)
	m.register()
	current := revisionIn(s.await(testbed.Ready))
	s.hub.AwaitGone(first)

	stored := s.hub.Verify(current)
	intact := testbed.Has(fmt.Sprintf("{metadata: {labels: {%s: %s}}, data: {suspend: null, useServerSideApply: null}}", v1.LabelManagedBy, v1.ManagedBy))
	s.crash(func() {
		s.hub.Delete(current)
		stored.SetUID("")
		stored.SetResourceVersion("")
		stored.Object["data"].(map[string]any)["useServerSideApply"] = true
		require.NoError(t, s.HubCluster.Client.Create(t.Context(), stored))
	})
	s.hub.Await(current, intact)
	s.hub.Patch(current, "metadata: {labels: null}")
	s.hub.Await(current, intact)

	s.submit(notCompiling)
	s.await(testbed.NotReady(v1.ReasonInvalid))
	s.hub.Delete(current)
	s.hub.Await(current, intact)
	m.put("b", "first")
	m.Await(m.output("b"), hasValue("second"))
}

func TestPolicyThatCannotBeReadIsInvalidAndStillObeys(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce()
	m.serve("a")

	// The schema takes any integer here, and the Go type only 32 bits.
	s.hub.Patch(s.policy, "spec: {suspend: true, rollout: {waves: [{name: all}], tolerateFailures: 99999999999}}")
	s.await(testbed.NotReady(v1.ReasonInvalid, "spec.rollout"))
	s.hub.Await(m.assignment(), testbed.NotReady(v1.ReasonSuspended))
	out, err := s.status()
	require.NoError(t, err)
	require.Contains(t, out, v1.ReasonInvalid)

	s.hub.Patch(s.policy, "spec: {suspend: false}")
	s.hub.Delete(s.policy)
	s.hub.AwaitGone(s.policy)
	m.awaitDownstreams("ConfigMap")
}
