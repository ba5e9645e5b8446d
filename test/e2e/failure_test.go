package e2e

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestBrokenExpressionFailsOnlyItsTrigger(t *testing.T) {
	s := begin(t)
	s.enforce(inBothMembers)
	s.addTriggerIn(s.two, "broken", `data: {value: null}`)
	s.awaitPolicy(testbed.Problem(v1.ReasonEvaluationFailed, s.two.name, "broken", "generate[0]", "no such key"))
	s.awaitPolicy(testbed.NotReady(v1.ReasonEvaluationFailed, s.two.name, "broken"))
	for _, member := range s.members() {
		s.addTriggerIn(member, "sound")
		member.Await(s.output("sound"))
	}
	s.awaitPolicy(testbed.Has(`status: {readyMembers: 1, failedMembers: 1, failedTriggers: 1, downstreams: 2}`))

	s.two.edit(s.trigger("broken"), value("mended"))
	s.two.Await(s.output("broken"), hasValue("mended"))
	s.awaitPolicy(testbed.Ready, testbed.Has(`status: {problems: null}`))
}

func TestFailedEvaluationDeletesNothing(t *testing.T) {
	s := begin(t)
	s.enforce()
	original := s.serve("a")
	s.one.edit(s.trigger("a"), `data: {output: null}`)
	s.awaitPolicy(testbed.Problem(v1.ReasonEvaluationFailed))
	s.one.Verify(s.output("a"), testbed.Unchanged(original))
}

func TestFailedWriteDeletesNothingAndIsRetried(t *testing.T) {
	s := begin(t)
	s.enforce()
	original := s.serve("a")
	allow := s.refuseWrites(s.output("renamed"))
	s.one.edit(s.trigger("a"), `data: {output: renamed}`)
	s.awaitPolicy(testbed.NotReady(""), testbed.Has(`status: {failedTriggers: 1}`))
	s.one.Verify(s.output("a"), testbed.Unchanged(original))

	allow()
	s.one.Await(s.output("renamed"))
	s.one.AwaitGone(s.output("a"))
}

// The source's annotations are within the API server's limit, but leave no room for the owner annotation.
func TestCloneOverTheAnnotationLimitIsReportedAndKept(t *testing.T) {
	forEach(t, clones, func(_ *testing.T, s *scenario) {
		s.enforce()
		original := s.serve("a")
		filler := strings.Repeat("x", validation.TotalAnnotationSizeLimitB-len("filler"))
		s.sources().edit(s.source("a"), fmt.Sprintf(`{metadata: {annotations: {filler: %s}}, data: {value: second}}`, filler))
		s.awaitPolicy(testbed.NotReady("", "metadata.annotations", fmt.Sprint(validation.TotalAnnotationSizeLimitB)))
		s.one.Verify(s.output("a"), testbed.Unchanged(original))

		s.sources().edit(s.source("a"), `metadata: {annotations: {filler: null}}`)
		s.one.Await(s.output("a"), hasValue("second"), testbed.SameAs(original))
		s.awaitPolicy(testbed.Ready)
	})
}

func TestFailedOneShotWriteIsRetried(t *testing.T) {
	s := begin(t)
	s.enforce(oneShot)
	allow := s.refuseWrites(s.output("a"))
	s.addTrigger("a")
	s.awaitPolicy(testbed.NotReady(""), testbed.Has(`status: {failedTriggers: 1}`))
	allow()
	s.one.Await(s.output("a"))
	s.awaitPolicy(testbed.Ready)
}

func TestFailedOneShotEvaluationIsRetried(t *testing.T) {
	s := begin(t)
	createOnly := rule("configmaps", "CREATE")
	s.enforce(oneShot, createOnly, valued(`object.data.misspelt`))
	s.addTrigger("a")
	s.awaitPolicy(testbed.Problem(v1.ReasonEvaluationFailed))
	s.enforce(oneShot, createOnly)
	s.one.Await(s.output("a"), hasValue("first"))
}

// refuseWrites has admission in the first member refuse to create one ConfigMap, until allow is called.
func (s *scenario) refuseWrites(configMap testbed.Ref) (allow func()) {
	s.t.Helper()
	binding := ref("admissionregistration.k8s.io/v1/ValidatingAdmissionPolicyBinding", "", s.id)
	s.one.put(ref("admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy", "", s.id), `
		spec:
		  matchConstraints:
		    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE], resourceNames: [`+configMap.Name+`]}]
		  validations: [{expression: "object.metadata.namespace != '`+configMap.Namespace+`'"}]`)
	s.one.put(binding, `spec: {policyName: $ID, validationActions: [Deny]}`)
	testbed.Eventually(s.t, func() error {
		if err := s.one.Cluster.Client.Create(s.t.Context(), configMap.Object(), client.DryRunAll); !apierrors.IsInvalid(err) {
			return errors.Join(errors.New("admission does not refuse it yet"), err)
		}
		return nil
	})
	return func() { s.one.Delete(binding) }
}

func TestLastGoodRevisionRunsWhileThePolicyDoesNotCompile(t *testing.T) {
	s := begin(t)
	s.origin = fromHub
	s.enforce()
	s.serve("a")
	s.submit(expression(`generator.apply(`))
	s.awaitPolicy(refused(), testbed.NotReady(v1.ReasonInvalid))

	s.one.edit(s.output("a"), value("edited"))
	s.one.Await(s.output("a"), hasValue("first"))
	s.serve("b")
	assert.Empty(t, s.one.requests(s.output("a")).Verb("delete"))
}
