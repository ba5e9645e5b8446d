package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestSomeoneElsesObjectIsNeverTouched(t *testing.T) {
	s := begin(t)
	theirs := s.one.put(s.output("a"), value("theirs"))
	s.enforce(inBothMembers)
	s.addTriggerIn(s.one, "a")
	s.addTriggerIn(s.two, "a")
	s.awaitPolicy(testbed.Problem(v1.ReasonConflict, s.one.name, theirs.GetName()))
	s.two.Await(s.output("a"), hasValue("first"))

	s.deletePolicy()
	s.one.Verify(s.output("a"), testbed.Unchanged(theirs))
	s.two.VerifyAbsent(s.output("a"))
}

func TestConflictingNameIsTakenOnceItIsFree(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	s.one.put(s.output("a"), value("theirs"))
	s.enforce()
	s.addTrigger("a")
	s.awaitPolicy(testbed.Problem(v1.ReasonConflict))
	s.one.Delete(s.output("a"))
	s.one.Await(s.output("a"), hasValue("first"))
	s.awaitPolicy(testbed.Ready)
}

func TestRenamedCopyOfADownstreamIsNeverPruned(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	s.enforce()
	original := s.serve("a")
	copied := s.output("copy").Object()
	copied.SetLabels(original.GetLabels())
	copied.SetAnnotations(original.GetAnnotations())
	require.NoError(t, s.one.Cluster.ApplyObjects(t.Context(), copied))

	s.awaitFullPass()
	s.one.Delete(s.trigger("a"))
	s.one.AwaitGone(s.output("a"))
	s.deletePolicy()
	s.one.Verify(s.output("copy"), testbed.Unchanged(copied))
}

func TestLongNamesWithOnePrefixStayApart(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	long := func(last string) string { return s.id + strings.Repeat("x", 253-len(s.id)-len(last)) + last }
	secret := func(namespace, last string) testbed.Ref { return testbed.Secret(namespace, long(last)) }
	first, second := s.other(), s.other()
	first.policy.Name, second.policy.Name = long("1"), long("2")
	for namespace, policy := range map[string]*scenario{s.id + "-1": first, s.id + "-2": second} {
		s.one.put(testbed.Namespace(namespace))
		policy.enforce(template(`{apiVersion: v1, kind: Secret, metadata: {namespace: ` + namespace + `, name: (( object.metadata.name ))}}`))
	}
	for _, last := range []string{"a", "b"} {
		s.addTrigger(long(last))
		s.one.Await(secret(s.id+"-1", last))
		s.one.Await(secret(s.id+"-2", last))
	}

	s.one.Delete(s.trigger(long("a")))
	s.one.AwaitGone(secret(s.id+"-1", "a"))
	s.one.AwaitGone(secret(s.id+"-2", "a"))
	s.one.Verify(secret(s.id+"-1", "b"))
	first.deletePolicy()
	s.one.VerifyAbsent(secret(s.id+"-1", "b"))
	assert.Len(t, s.one.writes(secret(s.id+"-2", "b")), 1)
}

func TestNamesWithAColonGenerateAndPrune(t *testing.T) {
	s := begin(t)
	role := func(name string) testbed.Ref { return ref(rbac+"Role", s.id, name) }
	s.enforce(groupRule("rbac.authorization.k8s.io", "roles", "CREATE"),
		template(`{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {namespace: $ID, name: "(( object.metadata.name )):out"}}`))
	for _, name := range []string{"team:a", "team:b"} {
		s.one.put(role(name), `metadata: {labels: {trigger: $ID}}`)
		s.one.Await(role(name + ":out"))
	}
	s.one.Delete(role("team:a"))
	s.one.AwaitGone(role("team:a:out"))
	assert.Len(t, s.one.writes(role("team:b:out")), 1)
}

func TestSharedOutputStaysUntilItsLastTriggerGoes(t *testing.T) {
	s := begin(t)
	s.enforce()
	original := s.serve("shared")
	for _, name := range []string{"second", "third"} {
		s.addTrigger(name, `data: {output: shared}`)
	}
	s.awaitPolicy(testbed.Ready, testbed.Has(`status: {triggers: 3, downstreams: 1}`))

	s.one.Delete(s.trigger("shared"))
	s.one.Delete(s.trigger("third"))
	s.one.settle()
	s.one.Verify(s.output("shared"), testbed.SameAs(original))
	s.one.Delete(s.trigger("second"))
	s.one.AwaitGone(s.output("shared"))
}

func TestOldestTriggerWinsADisagreement(t *testing.T) {
	s := begin(t)
	s.enforce()
	original := s.serve("older")
	testbed.NextSecond()
	s.addTrigger("newer", `data: {output: older, value: newer}`)
	s.awaitPolicy(testbed.Problem(v1.ReasonTriggersDisagree, s.output("older").Name))
	s.one.Verify(s.output("older"), hasValue("first"))

	s.one.Delete(s.trigger("older"))
	s.one.Await(s.output("older"), hasValue("newer"), testbed.SameAs(original))
	s.awaitPolicy(testbed.Ready)
}
