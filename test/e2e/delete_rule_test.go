package e2e

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/fleetgen/fleetgen/test/testbed"
)

// farewell generates the usual output for a live trigger, and the output "farewell" for a deleted one.
var farewell = []string{
	rule("configmaps", "CREATE", "DELETE"),
	outputNamed(`(request.operation == "DELETE" ? "farewell" : object.data.output)`),
	valued(`request.operation == "DELETE" ? oldObject.data.value : object.data.value`),
}

func TestDeleteRuleGeneratesOnceAndReleasesEarlierDownstreams(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	s.enforce(farewell...)
	earlier := s.serve("a")
	s.one.edit(s.trigger("a"), value("last"))
	s.one.Await(s.output("a"), hasValue("last"))

	s.one.Delete(s.trigger("a"))
	s.one.Await(s.output("farewell"), hasValue("last"), released)
	s.one.Await(s.output("a"), testbed.SameAs(earlier), released)

	s.one.Delete(s.output("farewell"))
	s.one.settle()
	s.one.VerifyAbsent(s.output("farewell"))
	s.deletePolicy()
	s.one.Verify(s.output("a"))
}

func TestDeleteRuleSeesAnObjectOlderThanThePolicy(t *testing.T) {
	s := begin(t)
	s.addOldTriggers("deleted", "unlabelled")
	s.enforce(rule("configmaps", "DELETE"), outputNamed(`oldObject.data.output`), valued(`oldObject.data.value`))
	s.one.edit(s.trigger("unlabelled"), `metadata: {labels: null}`)
	s.one.Delete(s.trigger("deleted"))
	s.one.Await(s.output("deleted"), hasValue("first"))
	s.one.settle()
	s.one.VerifyAbsent(s.output("unlabelled"))
}

func TestWildcardOperationDoesNotNameDelete(t *testing.T) {
	s := begin(t)
	s.enforce(rule("configmaps", "*"), outputNamed(`request.operation.lowerAscii()`), valued(`"first"`))
	s.addTrigger("a")
	s.one.Await(s.output("create"))
	s.one.Delete(s.trigger("a"))
	s.one.AwaitGone(s.output("create"))
	s.one.settle()
	s.one.VerifyAbsent(s.output("delete"))
}

func TestErrorOnDeleteIsAnEventAndNoRetry(t *testing.T) {
	s := begin(t)
	onDelete := []string{rule("configmaps", "DELETE"), outputNamed(`oldObject.data.output`)}
	s.enforce(append(onDelete, valued(`oldObject.data.misspelt`))...)
	s.addTrigger("a")
	s.one.Delete(s.trigger("a"))
	s.hub.awaitEvent("default", func(e corev1.Event) bool {
		return e.InvolvedObject.Name == s.id && e.Type == corev1.EventTypeWarning && strings.Contains(e.Message, "no such key")
	})

	s.enforce(append(onDelete, valued(`oldObject.data.value`))...)
	s.one.settle()
	s.one.VerifyAbsent(s.output("a"))
}
