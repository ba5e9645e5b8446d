package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// except applies a PolicyException for the scenario's trigger "exempt", with changes to its spec.
func (s *scenario) except(apiGroup, namespace string, changes ...string) testbed.Ref {
	s.t.Helper()
	exception := ref(apiGroup+"/v1/PolicyException", namespace, s.id)
	usual := `
		policyRefs: [{name: $ID, kind: GeneratingPolicy}]
		matchConditions: [{name: exempt, expression: 'object.metadata.name == "exempt"'}]`
	s.putOnHub(exception, "spec: "+s.hub.merge(append([]string{usual}, changes...)...))
	return exception
}

func TestExceptionLetsOneTriggerKeepAnEditUntilItExpires(t *testing.T) {
	s := begin(t)
	s.enforce()
	original := s.serve("exempt")
	s.serve("enforced")
	exception := s.except(v1.Group, testbed.HubNamespace)
	s.hub.Await(exception, testbed.Ready)
	s.one.settle()

	s.one.edit(s.output("exempt"), value("edited"))
	s.one.edit(s.output("enforced"), value("edited"))
	s.one.Await(s.output("enforced"), hasValue("first"))
	s.one.settle()
	s.one.Verify(s.output("exempt"), hasValue("edited"))

	expiry := time.Now().Add(2 * time.Second).Truncate(time.Second)
	s.hub.edit(exception, fmt.Sprintf(`spec: {expiresAt: %q}`, expiry.Format(time.RFC3339)))
	s.one.Await(s.output("exempt"), hasValue("first"), testbed.SameAs(original))
	assert.False(s.t, time.Now().Before(expiry), "enforcement resumed early")
	s.hub.Await(exception, testbed.NotReady(v1.ReasonExpired))
}

func TestExceptionHoldsInItsMembersUntilItIsDeleted(t *testing.T) {
	s := begin(t)
	exception := s.except(v1.KyvernoGroup, testbed.HubNamespace, selecting(s.one.name))
	s.enforce(inBothMembers)
	s.hub.Await(exception, testbed.Ready)
	s.addTriggerIn(s.one, "exempt")
	s.addTriggerIn(s.two, "exempt")
	s.two.Await(s.output("exempt"))
	s.one.settle()
	s.one.VerifyAbsent(s.output("exempt"))

	s.hub.Delete(exception)
	s.one.Await(s.output("exempt"))
}

func TestSharedOutputStaysWhileAnExemptTriggerMayWantIt(t *testing.T) {
	s := beginAlone(t)
	s.enforce()
	original := s.serve("earlier")
	s.addTrigger("exempt", `data: {output: earlier}`)
	s.awaitPolicy(testbed.Ready, testbed.Has(`status: {triggers: 2}`))
	s.except(v1.Group, testbed.HubNamespace)
	s.awaitPolicy(testbed.Ready, testbed.Has(`status: {triggers: 1}`))

	restartHub(t, func() { s.one.Delete(s.trigger("earlier")) })
	s.awaitFullPass()
	s.one.Verify(s.output("earlier"), testbed.SameAs(original))
	s.one.Delete(s.trigger("exempt"))
	s.one.AwaitGone(s.output("earlier"))
}

func TestPartialExceptionPassesItsValuesToThePolicy(t *testing.T) {
	s := begin(t)
	s.enforce(valued(`"allowed:" + exceptions.allowedValues.join(",")`))
	s.addTrigger("exempt")
	s.one.Await(s.output("exempt"), hasValue("allowed:"))
	s.except(v1.Group, testbed.HubNamespace, `allowedValues: [red, blue]`)
	s.one.Await(s.output("exempt"), hasValue("allowed:red,blue"))
}

func TestFaultyExceptionReportsItselfAndStopsNothing(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		namespace, condition string
		reported             testbed.Check
	}{
		"does not compile":     {testbed.HubNamespace, `object.`, refused("matchConditions[0]")},
		"fails to evaluate":    {testbed.HubNamespace, `object.data.misspelt == ""`, testbed.NotReady(v1.ReasonEvaluationFailed, "no such key")},
		"in another namespace": {"default", `true`, refused("--exception-namespaces")},
	} {
		t.Run(name, func(t *testing.T) {
			s := begin(t)
			exception := s.except(v1.Group, test.namespace, fmt.Sprintf(`matchConditions: [{name: faulty, expression: %q}]`, test.condition))
			s.enforce()
			s.serve("exempt")
			s.hub.Await(exception, test.reported)
			s.serve("later")
			s.awaitPolicy(testbed.Ready)
		})
	}
}

func TestExceptionForOneDownstreamLeavesTheOthersEnforced(t *testing.T) {
	s := begin(t)
	s.enforce(`generate: [{expression: 'generator.apply("$ID", ["a", "b"].map(suffix,
		{"apiVersion": dyn("v1"), "kind": dyn("ConfigMap"), "metadata": dyn({"name": object.metadata.name + suffix}), "data": dyn({"value": "first"})}))'}]`)
	s.addTrigger("exempt")
	free, kept := testbed.ConfigMap(s.id, "exempta"), testbed.ConfigMap(s.id, "exemptb")
	original := s.one.Await(free)
	s.one.Await(kept)
	exception := s.except(v1.Group, testbed.HubNamespace, `downstreams: [{kind: configmap, name: exempta}]`)
	s.hub.Await(exception, testbed.Ready)
	s.one.settle()

	s.one.edit(free, value("edited"))
	s.one.edit(kept, value("edited"))
	s.one.Await(kept, hasValue("first"))
	s.one.settle()
	s.one.Verify(free, hasValue("edited"))
	s.hub.Delete(exception)
	s.one.Await(free, hasValue("first"), testbed.SameAs(original))
}

func TestExceptionThatNamesNoPolicySaysSo(t *testing.T) {
	s := begin(t)
	exception := s.except(v1.Group, testbed.HubNamespace)
	s.hub.Await(exception, testbed.NotReady(v1.ReasonNoPolicy, s.id))
	s.enforce()
	s.hub.Await(exception, testbed.Ready)
}
