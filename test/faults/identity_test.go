package faults

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestSecondRegistrationOfAClusterIsInert(t *testing.T) {
	s := begin(t)
	m := s.join(east, "original")
	s.enforce()
	downstreams := m.serve("a")

	again := s.prepare(east, "again") // it sorts first, so only its age speaks against it
	again.register()
	again.await(testbed.NotReady(v1.ReasonDuplicate, "original"))
	s.crash(nothing)
	s.awaitNewPass(testbed.Ready, hasStatus("members: 1"))
	again.await(testbed.NotReady(v1.ReasonDuplicate, "original"))
	again.unregister()

	s.awaitNewPass(testbed.Ready)
	m.verifyUnchanged(downstreams)
}

func TestTwoHubsLeaveEachOthersDownstreamsAlone(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce()
	downstreams := m.serve("a")

	rival := newScenario(t)
	rival.policy = s.policy
	theirs := rival.join(east, "east")
	rival.submit(func(spec *v1.PolicySpec) {
		spec.MatchConstraints, spec.Evaluation.GenerateExisting, spec.Adopt = testbed.Matching("", "configmaps", "trigger", s.id), on, v1.AdoptAlways
	})
	rival.await(testbed.Problem(v1.ReasonConflict, "a-out", "of hub "+s.id))
	rival.hub.Delete(rival.policy)
	rival.hub.AwaitGone(rival.policy)

	assert.Empty(t, theirs.requests().Writes().ButEvents())
	m.verifyUnchanged(downstreams)
}

func TestRebuiltHubKnowsItsDownstreams(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	policy := applying(output("ConfigMap", sameData) + ", " + hubSource("source"))
	s.putSource("source", "first")
	s.enforce(policy)
	m.serve("a", "b")
	s.await(testbed.Ready, hasStatus("downstreams: 3"))
	testbed.NextSecond() // the triggers are then older than the new policy

	requests := m.record()
	s.crash(func() {
		require.NoError(t, s.HubCluster.ClearHub(t.Context()))
		m.register()
		s.submit(policy)
	})
	s.await(testbed.NotReady("", "source"))
	assert.Empty(t, requests().Writes().ButEvents())

	s.putSource("source", "first")
	s.await(testbed.Ready, hasStatus("triggers: 2, downstreams: 3"))
	assert.Empty(t, requests().Resource("configmaps").Writes())
	assert.Empty(t, requests().Verb("delete"))
	m.Delete(m.trigger("a"))
	m.awaitDownstreams("ConfigMap", "b-out")
}

func TestDeletingOurCRDsDeletesNoDownstreamAndHangsOnNoFinalizer(t *testing.T) {
	t.Parallel()
	for name, order := range map[string][]string{
		"policies first": {"generatingpolicies", "policyassignments", "memberclusters"},
		"policies last":  {"memberclusters", "policyassignments", "generatingpolicies"},
	} {
		t.Run(name, func(t *testing.T) {
			s := begin(t)
			m := s.join(east, "east")
			s.enforce()
			downstreams := m.serve("a", "b")

			for _, plural := range order {
				crd := testbed.Ref{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition", Name: plural + "." + v1.Group}
				s.hub.Delete(crd)
				s.hub.AwaitGone(crd)
			}
			awaitTrue(t, "the hub has let go of the member", func() bool { return m.proxy.Connections() == 0 })
			require.NoError(t, s.Hub.Err())

			s.crash(func() { require.NoError(t, s.HubCluster.InstallHub(t.Context())) })
			m.await(testbed.Ready)
			s.enforce()
			m.verifyUnchanged(downstreams)
		})
	}
}

// restore copies objects into another cluster, as a backup tool would, and registers that under the member's name.
func (m *member) restore(cluster *testbed.Cluster, refs ...testbed.Ref) (restored *member, copies []*testbed.Object) {
	m.s.t.Helper()
	restored = m.s.prepare(cluster, m.name)
	for _, ref := range refs {
		object := m.Await(ref)
		object.SetUID("")
		object.SetResourceVersion("")
		object.SetManagedFields(nil)
		require.NoError(m.s.t, cluster.Client.Create(m.s.t.Context(), object))
		copies = append(copies, object)
	}
	testbed.NextSecond() // the copies are then older than the registration
	restored.register()
	return restored, copies
}

func TestRestoredDownstreamsAreReclaimedInPlace(t *testing.T) {
	s := begin(t)
	old := s.join(east, "prod")
	s.enforce()
	originals := old.serve("a", "without-trigger")

	m, copies := old.restore(west, old.trigger("a"), old.output("a"), old.output("without-trigger"))
	id := string(m.Verify(testbed.Namespace("kube-system")).GetUID())
	m.Await(m.output("a"), testbed.SameAs(copies[1]), testbed.Has(
		`metadata: {labels: {`+v1.LabelClusterID+`: "`+id+`", `+v1.LabelTriggerUID+`: "`+string(copies[0].GetUID())+`"}}`))
	m.put("a", "second")
	m.Await(m.output("a"), hasValue("second"), testbed.SameAs(copies[1]))

	s.awaitNewPass(testbed.Ready)
	m.verifyUnchanged(copies[2:])
	old.verifyUnchanged(originals)
}
