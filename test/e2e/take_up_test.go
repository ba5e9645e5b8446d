package e2e

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// addOldTriggers creates triggers that are older than whatever follows.
func (s *scenario) addOldTriggers(names ...string) {
	s.t.Helper()
	for _, name := range names {
		s.addTrigger(name)
	}
	testbed.NextSecond()
}

func TestExistingObjectIsTakenUpOnlyByGenerateExisting(t *testing.T) {
	t.Parallel()
	for name, mode := range map[string]string{"synchronized": synchronized, "one-shot": oneShot} {
		t.Run(name, func(t *testing.T) {
			s := begin(t)
			s.addOldTriggers("old")
			s.enforce(mode)
			s.serve("new")
			s.one.VerifyAbsent(s.output("old"))

			s.enforce(mode, generateExisting)
			s.one.Verify(s.output("old"))
		})
	}
}

func TestOperationsDecideWhichEventsCount(t *testing.T) {
	s := begin(t)
	onUpdate := s.other()
	s.addOldTriggers("changed")
	s.enforce(rule("configmaps", "CREATE"), valued(`request.operation`))
	onUpdate.enforce(rule("configmaps", "UPDATE"), valued(`request.operation`), outputNamed(`"update-" + object.metadata.name`))

	s.addTrigger("created")
	s.one.edit(s.trigger("changed"), value("second"))
	s.one.Await(s.output("created"), hasValue("CREATE"))
	s.one.Await(s.output("update-changed"), hasValue("UPDATE"))
	s.one.settle()
	s.one.VerifyAbsent(s.output("changed"))
	s.one.VerifyAbsent(s.output("update-created"))
}

func TestResultDependsOnStateAndNotOnTheEvent(t *testing.T) {
	s := begin(t)
	s.enforce(rule("configmaps", "UPDATE", "CREATE"), valued(`request.operation + " " + object.data.value`))
	s.addTrigger("a")
	s.one.Await(s.output("a"), hasValue("CREATE first"))
	s.one.edit(s.trigger("a"), value("second"))
	s.one.Await(s.output("a"), hasValue("CREATE second"))
}

func TestChangeOfStatusCountsOnlyForAStatusRule(t *testing.T) {
	s := begin(t)
	onStatus, budget := s.other(), ref("policy/v1/PodDisruptionBudget", s.id, "a")
	s.one.put(budget, `metadata: {labels: {trigger: $ID}}`, `spec: {minAvailable: 1}`)
	testbed.NextSecond()
	expected := valued(`string(object.status.expectedPods)`)
	s.enforce(groupRule("policy", "poddisruptionbudgets", "UPDATE"), outputNamed(`"spec"`), expected)
	onStatus.enforce(groupRule("policy", "poddisruptionbudgets/status", "UPDATE"), outputNamed(`"status"`), expected)

	s.one.PatchStatus(budget, `status: {expectedPods: 3}`)
	s.one.Await(s.output("status"), hasValue("3"))
	s.one.settle()
	s.one.VerifyAbsent(s.output("spec"))

	s.one.edit(budget, `spec: {minAvailable: 2}`)
	s.one.Await(s.output("spec"), hasValue("3"))
}

func TestPolicyStartsWhenAMemberComesToMatch(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	registration := testbed.Secret(testbed.HubNamespace, s.one.name)
	s.submit(`clusterSelector: {matchExpressions: null, matchLabels: {$ID: selected}}`)
	s.awaitPolicy(testbed.Condition(v1.ConditionAccepted, metav1.ConditionTrue, ""))
	s.addOldTriggers("before")

	s.hub.edit(registration, `metadata: {labels: {$ID: selected}}`)
	s.awaitPolicy(testbed.Ready, testbed.Has(`status: {readyMembers: 1}`))
	s.serve("after")
	s.one.VerifyAbsent(s.output("before"))

	s.hub.edit(registration, `metadata: {labels: {$ID: null}}`)
	s.one.AwaitGone(s.output("after"))
}

func TestWhatHappensWhileTheHubIsDownIsTakenUp(t *testing.T) {
	synced, once, onDelete := beginAlone(t), beginAlone(t), beginAlone(t)
	for _, s := range []*scenario{synced, once} {
		s.addOldTriggers("changed", "untouched")
	}
	synced.enforce()
	once.enforce(oneShot)
	onDelete.enforce(farewell...)
	onDelete.serve("deleted")

	restartHub(t, func() {
		for _, s := range []*scenario{synced, once} {
			s.addTrigger("created")
			s.one.edit(s.trigger("changed"), value("second"))
		}
		onDelete.one.Delete(onDelete.trigger("deleted"))
	})
	for _, s := range []*scenario{synced, once} {
		s.one.Await(s.output("created"))
		s.one.Await(s.output("changed"), hasValue("second"))
		s.awaitFullPass()
		s.one.VerifyAbsent(s.output("untouched"))
	}
	// A deletion that no watch saw generates nothing, and only releases.
	onDelete.one.Await(onDelete.output("deleted"), released)
	onDelete.awaitFullPass()
	onDelete.one.VerifyAbsent(onDelete.output("farewell"))
}

func TestWithAdmissionOffOnlyExistingObjectsCount(t *testing.T) {
	s := begin(t)
	s.addOldTriggers("old")
	s.enforce(generateExisting, `evaluation: {admission: {enabled: false}}`)
	s.one.Verify(s.output("old"))

	testbed.NextSecond()
	s.addTrigger("new")
	s.one.settle()
	s.one.VerifyAbsent(s.output("new"))
}

func TestGeneratedObjectTriggersOnlyAnotherPolicyThatAsksForIt(t *testing.T) {
	const chaining = `evaluation: {skipBackgroundRequests: false}`
	s := begin(t)
	skipping, following := s.other(), s.other()
	following.policy.Name += "-following"
	skipping.enforce(outputNamed(`"skipping-" + object.data.output`))
	following.enforce(chaining, outputNamed(`"following-" + object.data.output`))
	s.enforce(chaining, template(`
		apiVersion: v1
		kind: ConfigMap
		metadata: {namespace: $ID, name: (( variables.name )), labels: {trigger: $ID}}
		data: {output: (( object.data.output ))-again, value: first}`))

	s.serve("a")
	s.one.Await(s.output("skipping-a"))
	s.one.Await(s.output("following-a-again"))
	s.one.settle()
	s.one.VerifyAbsent(s.output("skipping-a-again"))
	s.one.VerifyAbsent(s.output("a-again"))
	skipping.awaitPolicy(testbed.Ready, testbed.Has(`status: {skippedTriggers: 1}`))
}

func TestSystemNamespacesHoldNoTriggers(t *testing.T) {
	s := begin(t)
	namespaces := []string{"kube-system", "kube-public", "kube-node-lease", "kyverno", testbed.HubNamespace}
	onNamespaces := s.other()
	s.enforce(generateExisting, outputNamed(`object.metadata.namespace`), valued(`"first"`))
	onNamespaces.enforce(generateExisting, rule("namespaces", "CREATE", "UPDATE"), outputNamed(`"is-" + object.metadata.name`), valued(`"first"`))
	for _, namespace := range append(namespaces, s.id) {
		s.one.put(testbed.Namespace(namespace), `metadata: {labels: {trigger: $ID}}`)
		s.one.put(testbed.ConfigMap(namespace, s.id), `metadata: {labels: {trigger: $ID}}`)
	}
	s.one.Await(s.output(s.id))
	s.one.Await(s.output("is-" + s.id))
	s.one.settle()
	for _, namespace := range namespaces {
		s.one.VerifyAbsent(s.output(namespace))
		s.one.VerifyAbsent(s.output("is-" + namespace))
	}
}

func TestNamesAndExclusionsNarrowARule(t *testing.T) {
	s := begin(t)
	s.enforce(`matchConstraints:
		  resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: ["*"], resourceNames: [named, excluded]}]
		  excludeResourceRules: [{apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], operations: ["*"], resourceNames: [excluded]}]`)
	s.addTrigger("unnamed")
	s.addTrigger("excluded")
	s.serve("named")
	s.one.settle()
	s.one.VerifyAbsent(s.output("unnamed"))
	s.one.VerifyAbsent(s.output("excluded"))
}
