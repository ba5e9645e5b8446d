package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestWhatIsNoLongerProducedIsDeleted(t *testing.T) {
	forEach(t, everyOrigin, func(_ *testing.T, s *scenario) {
		s.enforce()
		s.serve("a")
		s.addSource("by-trigger")
		s.addSource("by-policy")

		s.one.edit(s.trigger("a"), `data: {output: by-trigger}`)
		s.one.Await(s.output("by-trigger"))
		s.one.AwaitGone(s.output("a"))

		s.enforce(outputNamed(`"by-policy"`))
		s.one.Await(s.output("by-policy"))
		s.one.AwaitGone(s.output("by-trigger"))
	})
}

func TestWhatIsStillProducedSurvivesAChangeOfTriggerOrPolicy(t *testing.T) {
	s := begin(t)
	s.enforce()
	original := s.serve("a")
	s.one.edit(s.trigger("a"), `data: {unread: key}`)
	s.enforce(outputNamed(`object.metadata.name`))
	s.one.settle()
	s.one.Verify(s.output("a"), testbed.Unchanged(original))
}

func TestDownstreamGoesWithItsTrigger(t *testing.T) {
	s := begin(t)
	s.enforce(`matchConditions: [{name: wanted, expression: '!has(object.data.unwanted)'}]`)
	for _, name := range []string{"deleted", "unlabelled", "unwanted"} {
		s.serve(name)
	}
	kept := s.serve("kept")

	s.one.Delete(s.trigger("deleted"))
	s.one.edit(s.trigger("unlabelled"), `metadata: {labels: null}`)
	s.one.edit(s.trigger("unwanted"), `data: {unwanted: now}`)
	for _, name := range []string{"deleted", "unlabelled", "unwanted"} {
		s.one.AwaitGone(s.output(name))
	}
	s.one.Verify(s.output("kept"), testbed.Unchanged(kept))
}

func TestDownstreamFollowsTheLabelsOfItsTriggersNamespace(t *testing.T) {
	s := begin(t)
	s.one.edit(testbed.Namespace(s.id), `metadata: {labels: {wanted: $ID}}`)
	s.enforce(`matchConstraints: {namespaceSelector: {matchLabels: {wanted: $ID}}}`)
	s.serve("a")
	s.one.edit(testbed.Namespace(s.id), `metadata: {labels: {wanted: null}}`)
	s.one.AwaitGone(s.output("a"))
}

func TestPolicyLeavingAMember(t *testing.T) {
	t.Parallel()
	ways := map[string]func(*scenario){
		"deleted": (*scenario).deletePolicy,
		"deselected": func(s *scenario) {
			assignment := s.assignment(s.one)
			s.hub.edit(s.policy, "spec:\n  "+selecting("none"))
			s.hub.AwaitGone(assignment)
		},
	}
	for _, test := range []struct {
		name   string
		origin origin
		spec   []string
		pruned bool
	}{
		{"prunes data", fromData, nil, true},
		{"keeps clones", fromHub, nil, false},
		{"prunes clones if told to", fromMember, []string{pruningClones}, true},
		{"keeps orphans", fromData, []string{orphaning, pruningClones}, false},
		{"keeps one-shot objects", fromMember, []string{oneShot, pruningClones}, false},
	} {
		for way, leave := range ways {
			t.Run(way+" "+test.name, func(t *testing.T) {
				s := begin(t)
				s.origin = test.origin
				s.enforce(test.spec...)
				original := s.serve("a")
				leave(s)
				if test.pruned {
					s.one.VerifyAbsent(s.output("a"))
				} else {
					s.one.Verify(s.output("a"), testbed.SameAs(original), hasValue("first"), released)
				}
			})
		}
	}
}

func TestOrphanIsReclaimedByAPolicyOfTheSameName(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	s.enforce(orphaning)
	original := s.serve("a")
	s.deletePolicy()
	s.one.edit(s.output("a"), value("edited"))

	s.enforce(generateExisting)
	s.one.Await(s.output("a"), hasValue("first"), testbed.SameAs(original))
	s.deletePolicy()
	s.one.VerifyAbsent(s.output("a"))
}

func TestStatefulKindsAreReleasedUnlessPruningThemIsAllowed(t *testing.T) {
	s := begin(t)
	stateful := template(`
		{apiVersion: v1, kind: Namespace, metadata: {name: (( variables.name ))}}
		---
		apiVersion: v1
		kind: PersistentVolumeClaim
		metadata: {namespace: $ID, name: (( variables.name ))}
		spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}`)
	generateAndAbandon := func(name string) []testbed.Ref {
		refs := []testbed.Ref{testbed.Namespace(s.output(name).Name), ref("v1/PersistentVolumeClaim", s.id, s.output(name).Name)}
		s.addTrigger(name)
		for _, ref := range refs {
			s.one.Await(ref)
		}
		s.one.Delete(s.trigger(name))
		return refs
	}

	s.enforce(stateful)
	kept := generateAndAbandon("kept")
	for _, ref := range kept {
		s.one.Await(ref, released)
	}
	s.hub.awaitEvent("default", func(e corev1.Event) bool {
		return e.InvolvedObject.Name == s.id && e.Reason != "Generated" && strings.Contains(e.Message, s.output("kept").Name)
	})

	s.enforce(stateful, `prune: {stateful: true}`)
	for _, ref := range generateAndAbandon("pruned") {
		require.Eventually(t, func() bool { return len(s.one.writes(ref).Verb("delete")) > 0 }, testbed.Patience, 100*time.Millisecond, ref)
	}
	for _, ref := range kept {
		assert.Empty(t, s.one.requests(ref).Verb("delete"), "what was released is never pruned")
	}
}
