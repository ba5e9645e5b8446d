package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// asKyvernoLeftIt creates a trigger, and its downstream as Kyverno would have generated it.
func (s *scenario) asKyvernoLeftIt(name string) *testbed.Object {
	s.t.Helper()
	trigger := s.addTrigger(name)
	return s.one.put(s.output(name), value("first"), fmt.Sprintf(`
		metadata:
		  labels:
		    app.kubernetes.io/managed-by: kyverno
		    generate.kyverno.io/policy-name: $ID
		    generate.kyverno.io/trigger-group: ""
		    generate.kyverno.io/trigger-version: v1
		    generate.kyverno.io/trigger-kind: ConfigMap
		    generate.kyverno.io/trigger-namespace: $ID
		    generate.kyverno.io/trigger-name: %s
		    generate.kyverno.io/trigger-uid: %q`, name, trigger.GetUID()))
}

var adopted = testbed.Has(`metadata: {labels: {app.kubernetes.io/managed-by: fleetgen}}`)

func TestCutOverFromKyvernoDeletesAndRecreatesNothing(t *testing.T) {
	forEach(t, everyOrigin, func(t *testing.T, s *scenario) {
		original := s.asKyvernoLeftIt("a")
		s.addTrigger("never-served")
		testbed.NextSecond()

		s.enforce(`adopt: Kyverno`)
		s.one.Await(s.output("a"), adopted, testbed.SameAs(original), hasValue("first"))
		s.one.VerifyAbsent(s.output("never-served"))
		s.one.edit(s.output("a"), value("edited"))
		s.one.Await(s.output("a"), testbed.SameAs(original), hasValue("first"))
		assert.Empty(t, s.one.writes(s.output("a")).Verb("create", "delete"))

		s.one.Delete(s.trigger("a"))
		s.one.AwaitGone(s.output("a"))
	})
}

func TestAdoptTakesOnlyWhatItsModeAllows(t *testing.T) {
	s := begin(t)
	other := s.other()
	other.enforce(`matchConditions: [{name: own, expression: 'object.metadata.name == "owned"'}]`)
	owned := s.serve("owned")
	kyvernos := s.asKyvernoLeftIt("kyvernos")
	handmade := s.one.put(s.output("handmade"), value("theirs"))
	s.addTrigger("handmade")
	adoptWith := func(mode v1.AdoptMode, conflicts int) {
		s.submit(generateExisting, "adopt: "+string(mode))
		s.awaitPolicy(testbed.NotReady(v1.ReasonConflict), testbed.Has(fmt.Sprintf(`status: {failedTriggers: %d}`, conflicts)))
	}

	adoptWith(v1.AdoptNever, 3)
	s.one.Verify(s.output("kyvernos"), testbed.Unchanged(kyvernos))
	adoptWith(v1.AdoptKyverno, 2)
	s.one.Verify(s.output("kyvernos"), adopted, testbed.SameAs(kyvernos))
	s.one.Verify(s.output("handmade"), testbed.Unchanged(handmade))
	adoptWith(v1.AdoptAlways, 1)
	s.one.Verify(s.output("handmade"), adopted, testbed.SameAs(handmade), hasValue("first"))
	s.one.Verify(s.output("owned"), testbed.Unchanged(owned))
}

func TestBindingToAnotherRoleIsLeftAloneUntilItsNameIsFree(t *testing.T) {
	s := begin(t)
	downstream := ref(rbac+"RoleBinding", s.id, "binding")
	theirs := s.one.put(downstream, `{roleRef: {kind: ClusterRole, name: admin}, subjects: [{kind: Group, name: old-team}]}`)
	s.enforce(binding("view", "User"), `adopt: Always`)
	s.addTrigger("a")
	s.awaitPolicy(testbed.Problem(v1.ReasonImmutable, "left as it is", "roleRef"))
	s.one.Verify(downstream, testbed.Unchanged(theirs))
	s.one.Delete(downstream)
	s.one.Await(downstream, testbed.Has(`roleRef: {name: view}`))
}
