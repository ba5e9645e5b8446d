package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func holding(count int) testbed.Check {
	return testbed.Has(fmt.Sprintf(`status: {heldDeletions: %d}`, count))
}

func TestVanishedHubSourceNeedsApprovalThoughAConditionGuardsIt(t *testing.T) {
	s := begin(t)
	s.origin = fromHub
	s.enforce(`matchConditions: [{name: there, expression: 'hub.get("v1", "configmaps", "fleetgen-sources", "$ID-a") != null'}]`)
	clone := s.serve("a")
	s.hub.Delete(s.source("a"))
	s.awaitPolicy(holding(1))
	s.one.Verify(s.output("a"), testbed.Unchanged(clone))
}

func TestApprovalIsUsedUp(t *testing.T) {
	s := begin(t)
	s.origin = fromHub
	s.enforce()
	clone := s.serve("a")
	s.hub.Delete(s.source("a"))
	s.awaitPolicy(holding(1))
	assignment := s.assignment(s.one)
	id := testbed.Text(s.hub.Verify(assignment), "status", "held", "id")

	s.addSource("a")
	s.awaitPolicy(testbed.Ready)
	s.hub.edit(assignment, fmt.Sprintf(`spec: {approved: %q}`, id))
	s.hub.Await(assignment, testbed.Has(`spec: {approved: null}`), testbed.Ready)
	s.hub.Delete(s.source("a"))
	s.awaitPolicy(holding(1))
	s.one.Verify(s.output("a"), testbed.SameAs(clone))
}

func TestTriggersThatRecoverOneByOneDoNotSlipPastTheBrake(t *testing.T) {
	s := begin(t)
	const limited = `prune: {limit: 2}`
	s.enforce(limited)
	for _, name := range []string{"a", "b", "c"} {
		s.serve(name)
	}
	s.submit(limited, outputNamed(`object.data.renamed`))
	s.awaitPolicy(testbed.Has(`status: {failedTriggers: 3}`))
	for _, name := range []string{"a", "b"} {
		s.one.edit(s.trigger(name), `data: {renamed: new-`+name+`}`)
		s.one.AwaitGone(s.output(name))
	}
	s.one.edit(s.trigger("c"), `data: {renamed: new-c}`)
	s.awaitPolicy(holding(1))
	s.one.Verify(s.output("c"))
}

func TestDownstreamThatAFinalizerKeepsIsStillRepaired(t *testing.T) {
	s := begin(t)
	s.enforce()
	original := s.serve("a")
	s.one.edit(s.output("a"), `metadata: {finalizers: [example.com/keep]}`)
	s.one.Delete(s.output("a"))
	s.one.edit(s.output("a"), value("edited"))
	s.one.Await(s.output("a"), hasValue("first"), testbed.SameAs(original))
	s.awaitPolicy(testbed.Problem(v1.ReasonWaiting, "finalizers"))

	s.one.edit(s.output("a"), `metadata: {finalizers: null}`)
	s.awaitPolicy(testbed.Ready)
	assert.NotEqual(t, original.GetUID(), s.one.Verify(s.output("a")).GetUID())
}

func TestMarksThatGoWhileNoHubRunsAreAConflictUntilTheyArePutBack(t *testing.T) {
	s := beginAlone(t)
	s.enforce()
	owner := s.serve("a").GetAnnotations()[v1.AnnotationOwner]
	restartHub(t, func() { s.one.edit(s.output("a"), `metadata: {annotations: null, labels: null}`) })
	s.awaitPolicy(testbed.Problem(v1.ReasonConflict))
	s.one.edit(s.output("a"), fmt.Sprintf(`metadata: {annotations: {%s: %q}}`, v1.AnnotationOwner, owner))
	s.awaitPolicy(testbed.Ready)
}

func TestAdoptedObjectIsReplacedOnAnImmutableField(t *testing.T) {
	s := begin(t)
	downstream := ref(rbac+"RoleBinding", s.id, "binding")
	s.one.put(downstream, `roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: admin}`)
	s.enforce(binding("view", "User"), recreating, `adopt: Always`)
	s.addTrigger("a")
	s.one.Await(downstream, testbed.Has(`roleRef: {name: view}`))
}

func TestFailureCountsForATriggerThatOnlyItsDownstreamTakesUp(t *testing.T) {
	s := beginAlone(t)
	s.addTrigger("a")
	testbed.NextSecond()
	s.enforce(generateExisting)
	original := s.one.Await(s.output("a"))
	s.enforce()
	restartHub(t, func() { s.submit(valued(`object.data.misspelt`)) })
	s.awaitPolicy(testbed.Problem(v1.ReasonEvaluationFailed, "misspelt"))
	s.one.Verify(s.output("a"), testbed.Unchanged(original))
}

func TestPolicyThatWasNeverAllowedToWriteCanBeDeleted(t *testing.T) {
	s := begin(t)
	s.policy = ref("fleetgen.io/v1/NamespacedGeneratingPolicy", s.id, s.id)
	s.hub.put(testbed.Namespace(s.id))
	s.putOnHub(s.policy, "spec: "+s.hub.merge(selecting(s.one.name), synchronized, `oncePerCluster: true`,
		expression(`generator.apply([{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}])`)))
	s.awaitPolicy(testbed.Problem(v1.ReasonForbidden))
	s.deletePolicy()
}

func TestHubSourceIsNotClonedOntoItselfWhereTheHubIsAMember(t *testing.T) {
	s := beginAlone(t)
	require.NoError(t, fleet.Register(t.Context(), s.id, fleet.HubCluster.Kubeconfig(fleet.HubCluster.Token(testbed.HubUser)), nil))
	defer func() { assert.NoError(t, fleet.Unregister(t.Context(), s.id)) }()
	s.origin = fromHub
	source := s.hub.put(s.source("a"), value("first"))
	s.hub.put(testbed.Namespace(s.id))
	s.putOnHub(s.policy, "spec: "+s.hub.merge(selecting(s.id), synchronized, `{oncePerCluster: true, adopt: Always}`,
		expression(`["$ID", "fleetgen-sources"].all(to, generator.apply(to, [hub.get("v1", "configmaps", "fleetgen-sources", "$ID-a")]))`)))
	s.awaitPolicy(testbed.Ready, testbed.Has(`status: {members: 1, downstreams: 1}`))
	s.hub.Verify(s.source("a"), testbed.Unchanged(source))
}
