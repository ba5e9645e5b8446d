package faults

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// proposal writes the usual policy to a file, under some name and with some changes.
func (s *scenario) proposal(name string, changes ...change) string {
	s.t.Helper()
	object := testbed.Policy(name).Object()
	object.Object["spec"] = s.spec(changes...)
	text, err := json.Marshal(object.Object)
	require.NoError(s.t, err)
	return s.file(string(text))
}

func TestMemberThatAPolicyLeavesIsShownOnItsOwnRevisionWithTheLatestPruneRules(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce()
	m.serve("a", "b")
	secrets := generating("Secret", `"type": "Opaque"`)
	assert.NotContains(t, s.diffOf("-f", s.proposal(s.id, selecting("none"), secrets)), "held")
	assert.Contains(t, s.diffOf("-f", s.proposal(s.id, selecting("none"), secrets, limited(1))), "2 deletions would be held")

	s.submit(selecting("none"), secrets, limited(1))
	s.awaitHeld(2)
	listed := s.command("inventory")
	assert.Regexp(t, `(?s)a-out +held +its deletion waits.*b-out +held`, listed)
	assert.NotContains(t, listed, "Secret", "the member never gets the revision that leaves it")
}

func TestPreviewKnowsWhatAPersonHasAnswered(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce(limited(1))
	m.serve("a", "b")
	s.submit(limited(1), above("z"))
	s.awaitHeld(2)
	assert.Regexp(t, `(?s)delete configmaps .*2 deletions would be held`, s.diffOf("-f", s.storedPolicy()))
	s.crash(func() {
		s.command("keep", s.id)
		preview := s.diffOf("-f", s.storedPolicy())
		assert.Contains(t, preview, "Summary: 2 to release")
		assert.NotContains(t, preview, "held")
	})
	s.await(testbed.Ready)
	m.awaitDownstreams("ConfigMap", "a-out", "b-out")
}

func TestPreviewHoldsAnOverwriteFromAnEmptiedHubList(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	source := s.putSource("root", "first")
	s.enforce(generating("ConfigMap", `"data": {"value": hub.list("v1", "secrets", "`+testbed.SourceNamespace+`").items.map(s, s.metadata.name).join() + object.data.value}`))
	m.put("a", "1")
	m.Await(m.output("a"), hasValue("root1"))
	s.crash(func() {
		s.hub.Delete(source)
		assert.Regexp(t, `(?s)update configmaps .*1 overwrites would be held .*a source on the hub is gone`, s.diffOf("-f", s.storedPolicy()))
	})
	s.awaitHeld(1)
	m.put("b", "2")
	m.Await(m.output("b"), hasValue("2"))
	s.Hub.Kill()
	m.put("b", "3")
	assert.Regexp(t, `(?s)a-out +held +its overwrite waits.*b-out +stale`, s.command("inventory"), "b-out has never had the list's content")
}

func TestPreviewOfARenameShowsObjectsPassingOn(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce()
	m.serve("a", "b")
	testbed.NextSecond()
	renamed := s.id + "-v2"

	preview := s.diffOf("--delete", s.id, "-f", s.proposal(renamed, existing, above("a"), valued(`"second"`)))
	assert.Regexp(t, `(?s)adopt configmaps \S+/b-out\n.*\+  value: second.*delete configmaps \S+/a-out.*release configmaps \S+/b-out: .*passes to policy `+renamed, preview)
	assert.Contains(t, preview, "Summary: 1 to adopt, 1 to delete, 1 to release\n")
	assert.Contains(t, s.command("diff", "--summary", "-f", s.proposal(renamed, existing)), "2 conflicts", "nothing passes on while the first policy wants it")

	// Only a successor serves the triggers that are older than itself.
	secrets := generating("Secret", `"type": "Opaque"`)
	assert.Contains(t, s.diffOf("--delete", s.id, "-f", s.proposal(renamed, secrets)), "Summary: 2 to delete\n")
	assert.Contains(t, s.diffOf("--delete", s.id, "-f", s.proposal(renamed, secrets, replacing(s.id))), "Summary: 2 to create, 2 to delete\n")

	preview, err := s.try("diff", "--delete", s.id, "-f", s.proposal(renamed, replacing(s.id), generating("ConfigMap", `"data": object.misspelt`)))
	require.ErrorContains(t, err, "exit status 2")
	assert.NotContains(t, preview, "to delete")
	assert.Contains(t, preview, "would wait for policy "+renamed+", which replaces this one")

	s.hub.Apply(fmt.Sprintf(`{apiVersion: fleetgen.io/v1, kind: PolicyException, metadata: {namespace: %s, name: %s}, spec: {
		policyRefs: [{name: %[2]s, kind: GeneratingPolicy}], matchConditions: [{name: a, expression: "object.metadata.name == 'a'"}]}}`, testbed.HubNamespace, s.id))
	assert.Regexp(t, `(?s)release configmaps \S+/a-out: .*an exception covers.*delete configmaps \S+/b-out`, s.diffOf("--delete", s.id))
}

func TestPreviewOfARenameExchangesPatchesWithoutAConflict(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	account := m.putAccount(`secrets: []`)
	s.enforce(patchingAccount(`"automountServiceAccountToken": false`))
	m.put("a", "first")
	m.Await(account, testbed.Has(`automountServiceAccountToken: false`))
	s.await(testbed.Ready, hasStatus("patches: 1"))

	opposite := s.proposal(s.id+"-v2", existing, patchingAccount(`"automountServiceAccountToken": true`))
	assert.Contains(t, s.command("diff", "--summary", "-f", opposite), "1 conflict")
	assert.Contains(t, s.diffOf("--delete", s.id, "-f", opposite), "Summary: 1 to patch, 1 to withdraw\n")
}

func TestPreviewOfASuccessorKnowsWhichTriggersWereServedOnce(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce(oneShot)
	m.serve("a")
	awaitTrue(t, "the trigger is recorded", func() bool { return testbed.Field(s.hub.Verify(m.assignment()), "status", "ledger", "triggers") != nil })
	s.Hub.Kill()
	m.Delete(m.output("a"))
	m.put("b", "first")
	preview := s.diffOf("-f", s.proposal(s.id+"-v2", oneShot, replacing(s.id)))
	assert.Contains(t, preview, "create configmaps "+s.id+"/b-out")
	assert.Contains(t, preview, "Summary: 1 to create\n")
}

func TestPreviewOfASuccessorPrunesWhatADepartedPolicyLeft(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce()
	m.serve("a", "b")
	s.await(testbed.Ready, hasStatus("downstreams: 2"))
	s.Hub.Kill()
	s.hub.Patch(s.policy, `metadata: {finalizers: null}`)
	s.hub.Delete(s.policy)
	preview := s.diffOf("-f", s.proposal(s.id+"-v2", replacing(s.id), above("a")))
	assert.Regexp(t, `(?s)adopt configmaps \S+/b-out.*delete configmaps \S+/a-out`, preview)
}

func TestMemberThatIsDownIsExplainedOnTheRevisionThatItReceived(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce()
	m.serve("a")
	comeBack := m.leave()
	s.submit(generating("Secret", `"type": "Opaque"`))
	latest := testbed.Text(s.await(hasStatus("observedGeneration: 2")), "status", "revision")
	s.hub.Await(m.assignment(), testbed.Has("spec: {revision: "+latest+"}"))
	s.Hub.Kill()
	comeBack()
	explanation := s.command("explain", "--member=east", "-n", s.id, "configmap/a")
	assert.Contains(t, explanation, "it generates configmaps "+s.id+"/a-out")
	assert.Contains(t, explanation, "has not reached this member")
}

func TestExplainingOneObjectGetsNoOtherThatIsPatched(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce(func(spec *v1.PolicySpec) {
		spec.Generate = []v1.Generation{{Expression: `generator.patch(object.metadata.namespace, [
			{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": object.metadata.name, "labels": {"seen": "yes"}}}])`}}
	})
	for _, name := range numbered("t", 5) {
		m.put(name, "first")
	}
	s.await(testbed.Ready, hasStatus("patches: 5"))
	s.Hub.Kill()
	requests := m.record()
	assert.Contains(t, s.command("explain", "--member=east", "-n", s.id, "configmap/t0003"), "patches it, and the fields are in place")
	gets := requests().Verb("get").Where(func(r testbed.Request) bool { return r.Resource == "configmaps" })
	assert.NotEmpty(t, gets)
	assert.Empty(t, gets.Where(func(r testbed.Request) bool { return r.Name != "t0003" }))
}
