package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestSharedOutputIsRepairedWhileItsOlderTriggerIsStuckTerminating(t *testing.T) {
	s := begin(t)
	older, shared := testbed.Namespace(s.id+"-older"), s.output("shared")
	s.enforce(rule("namespaces", "CREATE"), outputNamed(`"shared"`), valued(`"first"`))
	s.one.put(older, `metadata: {labels: {trigger: $ID}, finalizers: [example.com/hold]}`)
	original := s.one.Await(shared)
	testbed.NextSecond()
	s.one.put(testbed.Namespace(s.id+"-newer"), `metadata: {labels: {trigger: $ID}}`)

	s.one.Delete(older)
	s.one.settle()
	s.one.edit(shared, value("edited"))
	s.one.Await(shared, hasValue("first"), testbed.SameAs(original))
}

func TestWidenedOneShotPolicyServesOlderObjectsAndNoneTwice(t *testing.T) {
	t.Parallel()
	for name, narrowing := range map[string]string{
		"selector":  `matchConstraints: {objectSelector: {matchLabels: {tier: gold}}}`,
		"condition": `matchConditions: [{name: gold, expression: 'object.metadata.labels.tier == "gold"'}]`,
	} {
		t.Run(name, func(t *testing.T) {
			s := begin(t)
			s.addTrigger("silver", `metadata: {labels: {tier: silver}}`)
			testbed.NextSecond()
			const golden = 40 // more than the ledger lists, so that its mark passes the older object
			for i := range golden {
				s.addTrigger(fmt.Sprint("gold", i), `metadata: {labels: {tier: gold}}`)
			}
			testbed.NextSecond()
			s.enforce(oneShot, generateExisting, narrowing)
			s.one.VerifyAbsent(s.output("silver"))
			s.one.Delete(s.output("gold0"))

			s.enforce(oneShot, generateExisting)
			s.one.Verify(s.output("silver"))
			s.one.VerifyAbsent(s.output("gold0"))
		})
	}
}

func TestSomeoneElsesObjectStaysReportedThroughFurtherEdits(t *testing.T) {
	s := begin(t)
	s.enforce()
	s.one.put(s.output("a"), value("theirs"), fmt.Sprintf(`metadata: {labels: {%s: %q}}`, v1.LabelHub, s.serve("b").GetLabels()[v1.LabelHub]))
	s.addTrigger("a")
	s.awaitPolicy(testbed.Problem(v1.ReasonConflict))
	for _, edit := range []string{value("edited"), `metadata: {labels: null}`, value("first")} {
		edited := s.one.edit(s.output("a"), edit)
		s.serve(uniqueName())
		s.one.settle()
		s.awaitPolicy(testbed.Problem(v1.ReasonConflict))
		s.one.Verify(s.output("a"), testbed.Unchanged(edited))
	}
	assert.Empty(t, s.one.writes(s.output("a")))
}
