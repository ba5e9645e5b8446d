package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestOneShotDownstreamIsLeftAlone(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	s.enforce(oneShot)
	names := []string{"edited", "deleted", "trigger-deleted", "trigger-unlabelled"}
	for _, name := range names {
		require.NoError(t, released(s.serve(name)))
	}
	s.one.edit(s.output("edited"), value("edited"))
	s.one.Delete(s.output("deleted"))
	s.one.Delete(s.trigger("trigger-deleted"))
	s.one.edit(s.trigger("trigger-unlabelled"), `metadata: {labels: null}`)
	s.enforce(oneShot, outputNamed(`"renamed"`))
	s.one.settle()

	s.one.VerifyAbsent(s.output("renamed"))
	for _, name := range names {
		assert.Len(t, s.one.requests(s.output(name)).WriteAttempts(), 1, name)
	}
}

func TestOneShotCloneIgnoresItsSource(t *testing.T) {
	forEach(t, clones, func(_ *testing.T, s *scenario) {
		s.enforce(oneShot)
		changed, deleted := s.serve("changed"), s.serve("deleted")
		s.sources().edit(s.source("changed"), value("second"))
		s.sources().Delete(s.source("deleted"))
		s.awaitFullPass()
		s.one.settle()
		s.one.Verify(s.output("changed"), testbed.Unchanged(changed))
		s.one.Verify(s.output("deleted"), testbed.Unchanged(deleted))
	})
}

func TestOneShotTriggerWaitsForItsSource(t *testing.T) {
	forEach(t, clones, func(_ *testing.T, s *scenario) {
		s.enforce(oneShot)
		s.addTriggerIn(s.one, "a")
		s.awaitPolicy(testbed.Problem(v1.ReasonWaiting, s.source("a").Name))
		s.addSource("a")
		s.one.Await(s.output("a"), hasValue("first"))
	})
}

func TestLaterChangeOfAOneShotTriggerCreatesOnlyWhatIsMissing(t *testing.T) {
	s := begin(t)
	s.enforce(oneShot)
	s.serve("missing")
	s.serve("present")
	s.one.Delete(s.output("missing"))
	edited := s.one.edit(s.output("present"), value("edited"))

	s.one.edit(s.trigger("present"), value("second"))
	s.one.edit(s.trigger("missing"), value("second"))
	s.one.Await(s.output("missing"))
	s.one.settle()
	s.one.Verify(s.output("present"), testbed.Unchanged(edited))
}

func TestLaterChangeOfAOneShotTriggerReappliesWithServerSideApply(t *testing.T) {
	s := begin(t)
	s.enforce(oneShot, serverSideApply)
	original := s.serve("a")
	s.one.edit(s.trigger("a"), value("second"))
	s.one.Await(s.output("a"), hasValue("second"), testbed.SameAs(original))
}

func TestUnderACreateRuleOnlyARemadeTriggerIsServedAgain(t *testing.T) {
	s := begin(t)
	s.enforce(oneShot, rule("configmaps", "CREATE"))
	s.serve("a")
	s.one.Delete(s.output("a"))
	s.one.edit(s.trigger("a"), value("second"))
	s.one.settle()
	s.one.VerifyAbsent(s.output("a"))

	s.one.Delete(s.trigger("a"))
	s.serve("a")
}

func TestOneShotEditsSurviveARestartAndARemadeNamespaceIsServed(t *testing.T) {
	testbed.NeedControllerManager(t)
	s := beginAlone(t)
	enforce := func(text string) {
		s.enforce(oneShot, rule("namespaces", "CREATE", "UPDATE"), template(`
			{apiVersion: v1, kind: ConfigMap, metadata: {namespace: (( object.metadata.name )), name: out}, `+value(text)+`}`))
	}
	serve := func(namespace, want string) testbed.Ref {
		s.one.put(testbed.Namespace(namespace), `metadata: {labels: {trigger: $ID}}`)
		return testbed.RefOf(s.one.Await(testbed.ConfigMap(namespace, "out"), hasValue(want)))
	}
	enforce("first")
	edited, deleted := serve(s.id+"-edited", "first"), serve(s.id+"-deleted", "first")
	s.one.edit(edited, value("edited"))
	s.one.Delete(deleted)
	testbed.NextSecond() // what was served in the second of a crash may be served again
	enforce("second")

	restartHub(t, nil)
	s.awaitFullPass()
	s.one.settle()
	s.one.Verify(edited, hasValue("edited"))
	s.one.VerifyAbsent(deleted)

	s.one.Delete(testbed.Namespace(edited.Namespace))
	s.one.AwaitGone(testbed.Namespace(edited.Namespace))
	serve(edited.Namespace, "second")
}

func TestTurningSynchronizeOffPausesEnforcement(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	s.enforce()
	original := s.serve("edited")
	s.serve("deleted")

	s.enforce(oneShot)
	s.one.edit(s.output("edited"), value("edited"))
	s.one.Delete(s.output("deleted"))
	s.one.settle()
	s.one.Verify(s.output("edited"), hasValue("edited"))
	s.one.VerifyAbsent(s.output("deleted"))

	s.enforce()
	s.one.Await(s.output("edited"), hasValue("first"), testbed.SameAs(original))
	s.one.Await(s.output("deleted"))
}
