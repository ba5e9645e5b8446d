package faults

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func fleetLimited(deletions int32) change {
	return func(spec *v1.PolicySpec) { spec.Prune.FleetLimit = &deletions }
}

func TestOneDeletionInEachOfThirtyMembersIsHeldOverShardsAndRestarts(t *testing.T) {
	flags := []string{"--shards=2", "--prune-fleet-limit=20"}
	s := newScenario(t, flags...)
	s.startHub(append(flags, "--shard=1")...)
	s.enforce()
	var members []*member
	for i, name := range numbered(s.id+"-", 30) {
		m := s.prepare(east, name)
		m.proxy.PoseAs(name)
		m.proxy.Confine(name)
		m.pin(i % 2)
		members = append(members, m)
	}
	s.await(testbed.Ready, hasStatus("members: 30"))
	for _, m := range members {
		m.Apply(fmt.Sprintf(`{apiVersion: v1, kind: Namespace, metadata: {name: %s}}`, m.name))
		m.Apply(fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {namespace: %s, name: a, labels: {trigger: %s}}, data: {a: b}}`, m.name, s.id))
	}
	s.await(testbed.Ready, hasStatus("downstreams: 30"))
	preview, err := s.try("diff", "--delete", s.id, "--summary")
	require.ErrorContains(t, err, "exit status 1")
	assert.Contains(t, preview, "Summary: 30 to delete")

	s.submit(above("a"))
	s.awaitHeld(30, "fleet")
	s.crash(nothing)
	s.awaitNewPass(testbed.Problem(v1.ReasonDeletionsHeld), hasStatus("heldDeletions: 30"))
	assert.Empty(t, members[0].requests().Verb("delete"), "all members have one account")

	assert.Contains(t, s.approve(), "Approved 30 deletions")
	s.await(testbed.Ready, hasStatus("downstreams: 0"))
	members[0].awaitDownstreams("ConfigMap")
}

func TestOfflineMemberBlocksNoDeletionAndAddsToTheCountLater(t *testing.T) {
	s := begin(t)
	present, late := s.join(east, "east"), s.join(west, "west")
	s.enforce(fleetLimited(3))
	present.serve("a", "b", "c")
	kept := late.serve("a", "b", "c")
	comeBack := late.leave()
	_, err := s.try("diff", "--delete", s.id)
	require.ErrorContains(t, err, "exit status 2")
	preview, err := s.try("diff", "--delete", s.id, "--skip-unreachable")
	require.ErrorContains(t, err, "exit status 1")
	assert.Regexp(t, `(?s)Summary: 3 to delete.*Skipped as unreachable: west`, preview)

	s.submit(fleetLimited(3), above("b"))
	present.awaitDownstreams("ConfigMap", "c-out")
	s.crash(comeBack)
	s.awaitHeld(2, "member west")
	late.verifyUnchanged(kept)

	late.Delete(late.trigger("c")) // A deleted trigger's object is free.
	late.AwaitGone(late.output("c"))
	s.approve()
	late.awaitDownstreams("ConfigMap")
}

func TestBrakedPolicyDeletionEndsByApprovalOrOrphaning(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	m := s.join(east, "east")
	always := func(spec *v1.PolicySpec) { spec.Prune.Approval = v1.ApprovalAlways }
	s.enforce(always)
	downstreams := m.serve("a")
	s.hub.Delete(s.policy)
	s.awaitHeld(1)
	s.crash(nothing)
	m.verifyUnchanged(downstreams)
	s.approve()
	s.hub.AwaitGone(s.policy)
	m.awaitDownstreams("ConfigMap")

	m.Delete(m.trigger("a"))
	s.enforce(limited(1))
	downstreams = m.serve("b", "c")
	s.hub.Delete(s.policy)
	s.awaitHeld(2)
	s.submit(limited(1), orphaning)
	s.hub.AwaitGone(s.policy)
	for _, object := range downstreams {
		m.Verify(testbed.RefOf(object), testbed.SameAs(object))
	}
}

func TestMemberThatLacksAKindIsSkippedIfThePolicySaysSo(t *testing.T) {
	s := begin(t)
	has, lacks := s.join(east, "east"), s.join(west, "west")
	group := s.id + ".example.com"
	crd := fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.%[1]s}, spec: {
		group: %[1]s, scope: Namespaced, names: {kind: Widget, plural: widgets},
		versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`, group)
	has.Apply(crd)
	widgets := applying(fmt.Sprintf(`{"apiVersion": "%s/v1", "kind": "Widget", "metadata": {"name": "w"}}`, group))
	widget := testbed.Ref{APIVersion: group + "/v1", Kind: "Widget", Namespace: s.id, Name: "w"}
	s.enforce(widgets)
	has.put("a", "first")
	lacks.put("a", "first")
	s.await(testbed.Problem(v1.ReasonKindMissing, "west"))

	s.submit(widgets, func(spec *v1.PolicySpec) { spec.OnKindMissing = v1.KindMissingSkip })
	s.await(testbed.Ready, hasStatus("skippedMembers: 1, downstreams: 1"))
	lacks.Apply(crd)
	lacks.Await(widget)
	s.await(testbed.Ready, hasStatus("skippedMembers: null, downstreams: 2"))
}

func TestWhatADroppedMemberHasSpentStillCountsOverTheFleet(t *testing.T) {
	s := begin(t)
	first, second := s.join(east, "east"), s.join(west, "west")
	s.enforce(fleetLimited(3))
	first.serve("a", "b")
	kept := second.serve("a", "b")

	s.submit(fleetLimited(3), selecting("west"))
	s.await(testbed.Ready, hasStatus("members: 1, pruned: {count: 2}"))
	s.crash(func() { s.submit(fleetLimited(3), selecting("none")) })
	s.awaitHeld(2, "prune.fleetLimit (3), with the 2 that went before")
	second.verifyUnchanged(kept)
}
