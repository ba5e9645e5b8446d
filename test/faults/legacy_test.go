package faults

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// In a legacy rule here, ID stands for the scenario's, and MATCH for its usual triggers.
const (
	legacyMatch = `match: {any: [{resources: {kinds: [ConfigMap], selector: {matchLabels: {trigger: ID}}}}]}`
	validating  = `{name: check, MATCH, validate: {message: kept, pattern: {data: {value: "?*"}}, newInKyverno: true}}`
)

// dataRule generates NAME-SUFFIX with the trigger's value.
func dataRule(suffix, options string) string {
	return `{name: ` + suffix + `, MATCH, generate: {apiVersion: v1, kind: ConfigMap, name: "{{request.object.metadata.name}}-` + suffix +
		`", namespace: ID, data: {data: {value: "{{request.object.data.value}}"}}, ` + options + `}}`
}

func (s *scenario) clusterPolicy() testbed.Ref {
	return testbed.Ref{APIVersion: "kyverno.io/v1", Kind: "ClusterPolicy", Name: s.id}
}

func (s *scenario) legacyText(rules ...string) string {
	return `{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: ID}, spec: {background: false, rules: [` + strings.Join(rules, ", ") + `]}}`
}

// file writes a legacy manifest.
func (s *scenario) file(document string) string {
	s.t.Helper()
	path := filepath.Join(s.t.TempDir(), "legacy.yaml")
	text := strings.ReplaceAll(strings.ReplaceAll(document, "MATCH", legacyMatch), "ID", s.id)
	require.NoError(s.t, os.WriteFile(path, []byte("---\n"+strings.ReplaceAll(text, "\t", " ")), 0o600))
	return path
}

// kubectlApply applies a manifest on the hub, until the test ends.
func (s *scenario) kubectlApply(ref testbed.Ref, document string) {
	s.t.Helper()
	_, err := s.HubCluster.Kubectl("apply", "--validate=strict", "-f", s.file(document))
	require.NoError(s.t, err)
	s.t.Cleanup(func() {
		if s.HubCluster.Delete(context.Background(), ref) == nil && !s.t.Failed() {
			assert.NoError(s.t, s.HubCluster.AwaitGone(context.Background(), ref))
		}
	})
}

// applyRules applies the scenario's ClusterPolicy, and waits until it passes a check.
func (s *scenario) applyRules(check testbed.Check, rules ...string) {
	s.t.Helper()
	s.kubectlApply(s.clusterPolicy(), s.legacyText(rules...))
	s.hub.Await(s.clusterPolicy(), check)
}

func (s *scenario) deleteLegacy() {
	s.t.Helper()
	s.hub.Delete(s.clusterPolicy())
	s.hub.AwaitGone(s.clusterPolicy())
}

func TestLegacyRulesComeAndGoWithoutTouchingEachOther(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	m, other := s.join(east, "east"), s.join(west, "west")
	out, more := dataRule("out", "synchronize: true"), dataRule("more", "synchronize: true, generateExisting: true")
	s.applyRules(testbed.Ready, out)
	first := m.serve("a")
	other.serve("a")

	assert.Contains(t, s.diffOf("-f", s.file(s.legacyText(more, out))), "create configmaps "+s.id+"/a-more")
	s.applyRules(testbed.Ready, more, validating, out)
	m.Await(m.trigger("a-more"), hasValue("first"))
	m.verifyUnchanged(first)
	stored := s.hub.Await(s.clusterPolicy(), hasStatus("downstreams: 4, members: 2"), testbed.Condition(v1.ConditionReady, "True", "", "rule check is not run"))
	assert.Contains(t, fmt.Sprint(stored.Object["spec"]), "newInKyverno")
	assert.Regexp(t, "(?s)"+s.id+": Ready.*more.rule: Ready.*east.*out.rule: Ready", s.command("status", s.id))
	assert.Contains(t, s.command("explain", "--member=east", "-n", s.id, "configmap/a-out"), s.id+".out.rule")

	m.Patch(m.output("a"), value("drifted"))
	first = []*testbed.Object{m.Await(m.output("a"), hasValue("first"))}
	assert.Contains(t, s.diffOf("-f", s.file(s.legacyText(out))), "delete configmaps "+s.id+"/a-more")
	s.applyRules(testbed.Ready, out)
	m.VerifyAbsent(m.trigger("a-more"))
	m.verifyUnchanged(first)

	s.command("suspend", s.id)
	s.hub.Await(s.clusterPolicy(), testbed.NotReady(v1.ReasonSuspended))
	s.command("resume", s.id)
	s.hub.Patch(s.clusterPolicy(), `metadata: {annotations: {fleetgen.io/cluster-selector: "testbed/name!=west"}}`)
	other.AwaitGone(other.output("a"))
	s.deleteLegacy()
	m.VerifyAbsent(m.output("a"))
}

func TestSuspendWaitsForThePolicyOfARuleThatWasJustAdded(t *testing.T) {
	s := begin(t)
	proxy := s.proxyHubCluster()
	out, more := dataRule("out", "synchronize: true"), dataRule("more", "synchronize: true")
	s.join(east, "east")
	s.applyRules(testbed.Ready, out)
	heal := proxy.Inject(func(r *http.Request) bool {
		return r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/generatingpolicies")
	}, testbed.Fail(http.StatusInternalServerError))
	s.applyRules(testbed.NotReady(v1.ReasonRequestFailed), out, more)
	s.command("suspend", s.id+".out.rule")

	_, err := s.try("resume", s.id, "--timeout=3s")
	require.ErrorContains(t, err, "done for the rules which have a policy, but gave up waiting")
	heal()
	s.command("suspend", s.id)
	s.hub.Verify(testbed.Policy(s.id+".more.rule"), testbed.Has("spec: {suspend: true}"))
}

// diffOf returns what `hub diff` prints of changes that there must be.
func (s *scenario) diffOf(args ...string) string {
	s.t.Helper()
	out, err := s.try(append([]string{"diff"}, args...)...)
	require.ErrorContains(s.t, err, "exit status 1", out)
	return out
}

func TestObjectsOfALegacyRuleThatLeavesOutDeleteOutliveTheirTrigger(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	m := s.join(east, "east")
	creating := strings.Replace(legacyMatch, "kinds:", "operations: [CREATE, UPDATE], kinds:", 1)
	s.applyRules(testbed.Ready, strings.Replace(dataRule("out", "synchronize: true"), "MATCH", creating, 1), dataRule("more", "synchronize: true"))
	downstreams := m.serve("a", "b")
	m.Await(m.trigger("a-more"))
	released := func(object *testbed.Object) error {
		if marks := downstream.MarksOf(object); marks == nil || !marks.Released {
			return errors.New("it is not released")
		}
		return nil
	}
	m.Delete(m.trigger("a"))
	m.AwaitGone(m.trigger("a-more"))
	m.Await(m.output("a"), testbed.SameAs(downstreams[0]), released)

	// This is how release 0.2.0 stored the rule's policy.
	hosted := testbed.Policy(s.id + ".out.rule")
	s.crash(func() { s.hub.Patch(hosted, `spec: {evaluation: {orphanDownstreamOnTriggerDelete: null}}`) })
	s.hub.Await(hosted, testbed.Has(`spec: {evaluation: {orphanDownstreamOnTriggerDelete: {enabled: true}}}`), testbed.Ready)
	m.verifyUnchanged(downstreams[1:])
	m.Delete(m.trigger("b"))
	m.Await(m.output("b"), testbed.SameAs(downstreams[1]), released)
}

func TestLegacyRuleKeepsItsObjectsWhenOnlyItsPolicyIsDeletedOrItComesBack(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	m := s.join(east, "east")
	rule, hosted := dataRule("out", "synchronize: true"), testbed.Policy(s.id+".out.rule")
	s.applyRules(testbed.Ready, rule)
	downstreams := m.serve("a")
	for _, mistake := range []func(){
		func() { s.hub.Delete(hosted) },
		func() {
			s.kubectlApply(s.clusterPolicy(), s.legacyText(validating))
			s.hub.Await(hosted, func(object *testbed.Object) error {
				if object.GetDeletionTimestamp() == nil {
					return errors.New("it is not being deleted")
				}
				return nil
			})
			s.kubectlApply(s.clusterPolicy(), s.legacyText(rule))
		},
	} {
		before := s.hub.Verify(hosted)
		comeBack := m.leave() // so that the deletion is still under way when the hub sees that the rule is there
		mistake()
		s.hub.Await(hosted, testbed.Has(`spec: {evaluation: {orphanDownstreamOnPolicyDelete: {enabled: true}}}`))
		s.crash(comeBack)
		s.hub.Await(hosted, testbed.Ready, hasStatus("downstreams: 1"), testbed.Has(`metadata: {deletionTimestamp: null}`))
		assert.NotEqual(t, before.GetUID(), s.hub.Verify(hosted).GetUID())
		m.verifyTakenOver(downstreams)
	}
}

func TestLegacyRuleThatStopsConvertingStaysInForce(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	m := s.join(east, "east")
	good := dataRule("out", "synchronize: true")
	s.applyRules(testbed.Ready, good)
	downstreams := m.serve("a")
	for mistake, rules := range map[string][]string{
		"not JMESPath":     {strings.Replace(good, "data.value", "data.[", 1)},
		"none of generate": {strings.Replace(good, "generate:", "genrate:", 1)},
		"synchronise":      {strings.Replace(good, "synchronize", "synchronise", 1)},
		"used twice":       {dataRule("x", ""), dataRule("x", "")},
	} {
		s.applyRules(testbed.NotReady(v1.ReasonInvalid, mistake, "last good revision"), rules...)
		m.verifyTakenOver(downstreams)
	}
	s.applyRules(testbed.NotReady(v1.ReasonNotRun, "no generate rule"), validating)
	m.VerifyAbsent(m.output("a"))
}

func TestLegacyFormsAndWhatTheirDeletionLeaves(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	m := s.join(east, "east")
	store := s.id + "-store"
	m.Apply(`{apiVersion: v1, kind: Namespace, metadata: {name: ` + store + `}}`)
	putSecret(m.Driver, store, "one", "first")
	m.Apply(`{apiVersion: v1, kind: Secret, metadata: {namespace: ` + store + `, name: listed, labels: {share: "yes"}}}`)
	m.put("old", "x")
	testbed.NextSecond()
	testbed.NextSecond()
	s.applyRules(testbed.Ready,
		dataRule("once", ""), dataRule("orphan", "synchronize: true, orphanDownstreamOnPolicyDelete: true"),
		`{name: Clone it, MATCH, generate: {apiVersion: v1, kind: Secret, name: copy, namespace: ID, synchronize: true, clone: {namespace: ID-store, name: one}}}`,
		`{name: list, MATCH, generate: {namespace: ID, synchronize: true, cloneList: {namespace: ID-store, kinds: [v1/Secret], selector: {matchLabels: {share: "yes"}}}}}`,
		`{name: each, MATCH, generate: {synchronize: true, foreach: [{list: "split(request.object.data.value, ',')",
			apiVersion: v1, kind: ConfigMap, name: "each-{{elementIndex}}", namespace: ID, data: {data: {value: "{{base64_decode(element)}}"}}}]}}`)

	m.put("a", encoded("p")+","+encoded("q"))
	once, clone, listed := m.Await(m.trigger("a-once")), testbed.Secret(s.id, "copy"), testbed.Secret(s.id, "listed")
	m.Await(listed)
	m.Await(m.trigger("each-1"), hasValue("q"))
	putSecret(m.Driver, store, "one", "second")
	m.Await(clone, hasValue(encoded("second")))

	m.put("a", "not base64,"+encoded("r"))
	m.Await(m.trigger("each-1"), hasValue("r"))
	s.hub.Await(s.clusterPolicy(), testbed.Problem(v1.ReasonEvaluationFailed, "base64_decode"))
	m.Verify(m.trigger("each-0"), hasValue("p"))
	m.put("a", encoded("s"))
	m.AwaitGone(m.trigger("each-1"))
	s.hub.Await(s.clusterPolicy(), testbed.Ready)
	m.verifyUnchanged([]*testbed.Object{once})
	m.VerifyAbsent(m.trigger("old-once"))

	s.deleteLegacy()
	for _, stays := range []testbed.Ref{m.trigger("a-once"), m.trigger("a-orphan"), clone} {
		m.Verify(stays)
	}
	m.VerifyAbsent(listed)
	m.VerifyAbsent(m.trigger("each-0"))
}

func TestLegacyPolicyCountsFromWhenItWasAppliedAndCanBeOrphaned(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	m := s.join(east, "east")
	rule := dataRule("out", "synchronize: true")
	s.crash(func() {
		s.kubectlApply(s.clusterPolicy(), s.legacyText(rule))
		m.put("a", "first")
		testbed.NextSecond()
		testbed.NextSecond()
	})
	m.Await(m.output("a"))

	s.crash(func() {
		s.kubectlApply(s.clusterPolicy(), s.legacyText(dataRule("out", "synchronize: true, orphanDownstreamOnPolicyDelete: true")))
		s.hub.Delete(s.clusterPolicy())
	})
	s.hub.AwaitGone(s.clusterPolicy())
	m.Verify(m.output("a"))

	s.applyRules(testbed.Ready, rule)
	m.serve("b")
	_, err := s.HubCluster.Kubectl("delete", "clusterpolicy", s.id, "--cascade=orphan", "--wait=false")
	require.NoError(t, err)
	s.hub.Await(s.clusterPolicy(), testbed.Has(`metadata: {finalizers: [orphan]}`))
	s.hub.Patch(s.clusterPolicy(), `metadata: {finalizers: null}`) // as the garbage collector would
	m.Verify(m.output("b"))

	s.applyRules(testbed.Ready, rule)
	m.serve("c")
	s.crash(func() {
		s.hub.Patch(s.clusterPolicy(), `metadata: {finalizers: null}`)
		s.hub.Delete(s.clusterPolicy())
	})
	s.hub.AwaitGone(testbed.Policy(s.id + ".out.rule"))
	m.Verify(m.output("c"))
}

func TestLegacyPolicyInANamespaceWithAnExceptionAndAKindOnlyTheMemberHas(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	m := s.join(east, "east")
	m.useAccount("fleetgen", "cluster-admin")
	s.hub.Apply(`{apiVersion: v1, kind: Namespace, metadata: {name: ` + s.id + `}}`)
	mice := m.Apply(fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: mice.%[1]s.example.com},
		spec: {group: %[1]s.example.com, scope: Namespaced, names: {kind: Mouse, plural: mice},
			versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`, s.id))
	t.Cleanup(func() { assert.NoError(t, east.Delete(context.Background(), testbed.RefOf(mice))) })

	exception := testbed.Ref{APIVersion: "kyverno.io/v2", Kind: "PolicyException", Namespace: testbed.HubNamespace, Name: s.id}
	s.kubectlApply(exception, `{apiVersion: kyverno.io/v2beta1, kind: PolicyException, metadata: {namespace: fleetgen-system, name: ID}, spec: {
		exceptions: [{policyName: ID/ID, ruleNames: ["Feed *"]}], match: {any: [{resources: {kinds: [Mouse], names: ["wild-*"]}}]},
		conditions: {all: [{key: "{{request.object.metadata.name}}", operator: NotEquals, value: wild-pet}]}}}`)
	s.hub.Await(exception, testbed.NotReady(v1.ReasonNoPolicy))
	policy := testbed.Ref{APIVersion: "kyverno.io/v1", Kind: "Policy", Namespace: s.id, Name: s.id}
	s.kubectlApply(policy, `{apiVersion: kyverno.io/v1, kind: Policy, metadata: {namespace: ID, name: ID}, spec: {rules: [{name: Feed them,
		match: {any: [{resources: {kinds: [Mouse]}}]},
		generate: {apiVersion: v1, kind: ConfigMap, name: "{{request.name}}-out", namespace: ID, synchronize: true, data: {}}}]}}`)
	s.hub.Await(policy, testbed.Ready)
	s.hub.Await(exception, testbed.Ready)
	for _, name := range []string{"wild-1", "tame", "wild-pet"} {
		m.Apply(fmt.Sprintf(`{apiVersion: %[1]s.example.com/v1, kind: Mouse, metadata: {namespace: %[1]s, name: %s}}`, s.id, name))
	}
	m.awaitDownstreams("ConfigMap", "tame-out", "wild-pet-out")
	assert.Contains(t, s.command("explain", "--member=east", "-n", s.id, "mice/wild-1"), "exempt")
	s.hub.Delete(exception)
	m.Await(m.output("wild-1"))
}

func TestConvertedRulesTakeOverWhenASecondIsAddedAndShareNoPassword(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	password := func(name string) string {
		return strings.Replace(dataRule(name, "synchronize: true"), "request.object.data.value", "random('[a-z]{20}')", 1)
	}
	convert := func(rules ...string) {
		converted, err := testbed.RunHub("convert", "--name-by-rule=false", "-f", s.file(s.legacyText(rules...)))
		require.NoError(t, err)
		require.NoError(t, s.HubCluster.Apply(t.Context(), converted))
	}
	convert(password("out"))
	s.await(testbed.Ready)
	m.put("a", "x")
	before := m.Await(m.output("a"))

	convert(password("out"), password("more"))
	s.hub.Delete(s.policy)
	s.hub.AwaitGone(s.policy)
	s.hub.Await(testbed.Policy(s.id+"-out"), testbed.Ready)
	m.verifyTakenOver([]*testbed.Object{before})
	m.Delete(m.output("a"))
	m.Await(m.output("a"), hasValue(testbed.Text(before, "data", "value")))

	m.put("b", "x")
	assert.NotEqual(t, m.Await(m.output("b")).Object["data"], m.Await(m.trigger("b-more")).Object["data"])
}
