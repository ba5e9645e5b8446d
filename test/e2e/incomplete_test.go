package e2e

import (
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestWhatAdmissionStripsIsReportedUntilItIsKept(t *testing.T) {
	s := begin(t)
	var lifted atomic.Bool
	s.one.Mutate(s.id, func(object *testbed.Object, _ bool) {
		if !lifted.Load() {
			unstructured.RemoveNestedField(object.Object, "metadata", "labels", v1.LabelHub)
		}
	})
	s.enforce()
	original := s.serve("a")
	s.awaitPolicy(testbed.Problem(v1.ReasonIncomplete, s.output("a").Name, v1.LabelHub))

	s.one.edit(s.output("a"), value("edited"))
	s.one.Await(s.output("a"), hasValue("first"), testbed.SameAs(original))

	lifted.Store(true)
	s.awaitPolicy(testbed.Ready)
	assert.Contains(t, s.one.Verify(s.output("a"), testbed.SameAs(original)).GetLabels(), v1.LabelHub)
}

func TestMisspeltFieldIsReportedAndNotWritten(t *testing.T) {
	t.Parallel()
	const misspelt = `("$ID", [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": variables.name}, "data": {"value": "ours"}, "imutable": true}])`
	for name, c := range map[string]struct {
		changes []string
		exists  bool
	}{
		"one-shot":          {[]string{expression("generator.apply" + misspelt), oneShot}, false},
		"one-shot adoption": {[]string{expression("generator.apply" + misspelt), oneShot, `adopt: Always`}, true},
		"patch":             {[]string{expression("generator.patch" + misspelt)}, true},
	} {
		t.Run(name, func(t *testing.T) {
			s := begin(t)
			if c.exists {
				s.one.put(s.output("a"), value("theirs"))
			}
			s.enforce(c.changes...)
			s.addTrigger("a")
			s.awaitPolicy(testbed.Problem(v1.ReasonUnknownField, `unknown field "imutable"`))
			assert.Empty(t, s.one.writes(s.output("a")))
		})
	}
}
