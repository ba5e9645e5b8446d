package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestCloneWaitsForItsSourceAndFollowsIt(t *testing.T) {
	forEach(t, clones, func(_ *testing.T, s *scenario) {
		s.enforce()
		s.addTriggerIn(s.one, "a")
		s.awaitPolicy(testbed.Problem(v1.ReasonWaiting, s.source("a").Name), testbed.Has(`status: {waitingTriggers: 1}`))

		s.addSource("a")
		original := s.one.Await(s.output("a"), hasValue("first"))
		s.sources().edit(s.source("a"), value("second"))
		s.one.Await(s.output("a"), hasValue("second"), testbed.SameAs(original))

		s.sources().Delete(s.source("a"))
		remade := s.sources().put(s.source("a"), value("remade"))
		s.one.Await(s.output("a"), hasValue("remade"), testbed.Has(fmt.Sprintf(`metadata: {labels: {%s: %q}}`, v1.LabelSourceUID, remade.GetUID())))
		s.awaitPolicy(testbed.Ready)
	})
}

func TestDataFollowsWhatThePolicyRead(t *testing.T) {
	s := begin(t)
	settings := testbed.ConfigMap(memberSources, s.id)
	s.enforce(valued(`[resource.get("v1", "configmaps", "sources", "$ID")].map(c, c == null ? "none" : c.data.value)[0] + " " +
		string(size(hub.list("v1", "configmaps", "fleetgen-sources", {"list": "$ID"}).items))`))
	s.addTrigger("a")
	original := s.one.Await(s.output("a"), hasValue("none 0"))

	s.one.put(settings, value("appeared"))
	s.one.Await(s.output("a"), hasValue("appeared 0"))
	s.one.edit(settings, value("changed"))
	s.one.Await(s.output("a"), hasValue("changed 0"))
	s.hub.put(testbed.ConfigMap(testbed.SourceNamespace, s.id), `metadata: {labels: {list: $ID}}`)
	s.one.Await(s.output("a"), hasValue("changed 1"), testbed.SameAs(original))
}

func TestDeletedSourceTakesOnlyItsOwnClone(t *testing.T) {
	s := begin(t)
	s.origin = fromMember
	s.enforce(expression(`generator.apply("$ID", ["a", "b"].map(n, resource.get("v1", "configmaps", "sources", "$ID-" + n)))`))
	s.addSource("b")
	sibling := s.serve("a")
	s.one.Await(s.output("b"))

	s.one.Delete(s.source("b"))
	s.one.AwaitGone(s.output("b"))
	s.awaitPolicy(testbed.Problem(v1.ReasonWaiting, s.source("b").Name))
	s.one.Verify(s.output("a"), testbed.Unchanged(sibling))
}

func TestDeletedHubSourceTakesItsClonesOnlyOnceApproved(t *testing.T) {
	s := begin(t)
	s.origin = fromHub
	s.enforce(inBothMembers)
	sibling := s.serve("sibling")
	s.serve("a")
	s.addTriggerIn(s.two, "a")
	s.two.Await(s.output("a"))
	approve := func(member site) {
		_, err := testbed.RunHub("approve", s.id, "--member", member.name, "--yes", "--kubeconfig", fleet.HubCluster.KubeconfigFile())
		require.NoError(t, err)
		member.AwaitGone(s.output("a"))
	}

	s.hub.Delete(s.source("a"))
	s.awaitPolicy(testbed.Problem(v1.ReasonDeletionsHeld), testbed.Has(`status: {heldDeletions: 2}`))
	s.one.Verify(s.output("a"))
	approve(s.one)
	s.two.Verify(s.output("a"))
	approve(s.two)
	s.one.Verify(s.output("sibling"), testbed.Unchanged(sibling))
}

func TestClonesOfAListFollowItsItems(t *testing.T) {
	s := begin(t)
	s.origin = fromMember
	const listed = `metadata: {labels: {list: $ID, color: red}}`
	s.enforce(rule("namespaces", "CREATE"),
		expression(`generator.apply(object.metadata.name, [resource.list("v1", "configmaps", "sources", {"list": "$ID"})])`))
	cloneIn := func(namespace, name string) testbed.Ref {
		return testbed.ConfigMap(s.id+"-"+namespace, s.source(name).Name)
	}
	for _, name := range []string{"a", "b", "c"} {
		s.one.put(s.source(name), listed, value(name))
	}
	s.one.put(testbed.Namespace(s.id+"-old"), `metadata: {labels: {trigger: $ID}}`)
	s.one.Await(cloneIn("old", "a"))
	s.one.Await(cloneIn("old", "b"))
	untouched := s.one.Await(cloneIn("old", "c"))

	s.one.Delete(s.source("b"))
	s.one.put(s.source("d"), listed, value("d"))
	s.one.edit(s.source("a"), `metadata: {labels: {color: null, shade: blue}}`)
	s.one.AwaitGone(cloneIn("old", "b"))
	s.one.Await(cloneIn("old", "d"), hasValue("d"))
	old := s.one.Await(cloneIn("old", "a"), testbed.Has(`metadata: {labels: {color: null, shade: blue}}`))
	s.one.Verify(cloneIn("old", "c"), testbed.Unchanged(untouched))

	s.one.put(testbed.Namespace(s.id+"-new"), `metadata: {labels: {trigger: $ID}}`)
	fresh := s.one.Await(cloneIn("new", "a"), hasValue("a"))
	oldLabels, freshLabels := old.GetLabels(), fresh.GetLabels()
	delete(oldLabels, v1.LabelTriggerUID)
	delete(freshLabels, v1.LabelTriggerUID)
	assert.Equal(t, freshLabels, oldLabels)
}

func TestListNeverReturnsThePolicysOwnDownstreams(t *testing.T) {
	s := begin(t)
	s.enforce(template(`
		apiVersion: v1
		kind: ConfigMap
		metadata: {namespace: $ID, name: $ID-a, labels: {list: $ID}}
		data:
		  value: '(( string(size(resource.list("v1", "configmaps", "$ID", {"list": "$ID"}).items)) ))'`))
	s.addTrigger("a")
	s.one.Await(s.output("a"), hasValue("0"))
	s.one.put(testbed.ConfigMap(s.id, "other"), `metadata: {labels: {list: $ID}}`)
	s.one.Await(s.output("a"), hasValue("1"))
	s.one.settle()
	assert.Len(t, s.one.writes(s.output("a")), 2)
}
