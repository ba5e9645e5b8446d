package faults

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// canaryThenProd has the member east go first, and the others wait for a promotion.
func canaryThenProd(stage ...v1.Stage) change {
	return func(spec *v1.PolicySpec) {
		spec.Rollout = &v1.Rollout{
			Stage: stage, Waves: []v1.Wave{{Name: "canary", ClusterSelector: labelled(testbed.LabelName, "east")}, {Name: "prod", Manual: true}},
		}
	}
}

func valued(expression string) change {
	return generating("ConfigMap", `"data": {"value": `+expression+`}`)
}

func (s *scenario) awaitGate(gate string) {
	s.t.Helper()
	s.await(testbed.NotReady(""), hasStatus("rollout: {gate: %s}", gate))
}

func (s *scenario) promote(flags ...string) {
	s.t.Helper()
	s.command(append([]string{"rollout", "promote", s.id}, flags...)...)
}

// enforceInWaves takes a new policy through canaryThenProd.
func (s *scenario) enforceInWaves(changes ...change) {
	s.t.Helper()
	s.submit(changes...)
	s.awaitGate("wave/prod")
	s.promote()
	s.await(testbed.Ready)
}

func (s *scenario) rollout() (r report.Rollout) {
	s.t.Helper()
	require.NoError(s.t, json.Unmarshal([]byte(s.command("rollout", "status", s.id, "-o", "json")), &r))
	return r
}

// verifyEnforces shows that a member repairs from a value, and serves a new trigger with it.
func (m *member) verifyEnforces(text, old, fresh string) {
	m.s.t.Helper()
	m.Verify(m.output(old), hasValue(text))
	m.Patch(m.output(old), value("drifted"))
	m.Await(m.output(old), hasValue(text))
	m.put(fresh, text)
	m.Verify(testbed.RefOf(m.Await(m.output(fresh))), hasValue(text))
}

func (s *scenario) awaitKeptCopies(count int) (copies []corev1.Secret) {
	s.t.Helper()
	awaitTrue(s.t, fmt.Sprint("the hub keeps ", count, " copies of the sources"), func() bool {
		var list corev1.SecretList
		require.NoError(s.t, s.HubCluster.Client.List(s.t.Context(), &list, client.HasLabels{v1.LabelPolicyKey}))
		copies = list.Items
		return len(copies) == count
	})
	return copies
}

func TestSelectorTypoIsKeptFromTheWavesUntilPromoted(t *testing.T) {
	s := begin(t)
	canary, prod := s.join(east, "east"), s.join(west, "west")
	staged := canaryThenProd(v1.StageSelector)
	s.enforceInWaves(staged)
	first := canary.serve("a")
	prod.serve("a")

	s.submit(staged, selecting("typo"))
	s.await(testbed.NotReady(v1.ReasonRolloutHalted, "matches no member"))
	canary.verifyUnchanged(first)
	s.refuses("wave prod is not waiting", "rollout", "promote", s.id, "--wave=prod")
	s.promote()
	canary.awaitDownstreams("ConfigMap")
	s.awaitGate("wave/prod")
	s.crash(nothing)
	prod.verifyEnforces("first", "a", "b")
	assert.Equal(t, report.Paused, s.rollout().Phase)

	s.command("rollout", "undo", s.id)
	s.await(testbed.Ready, hasStatus("members: 2"))
	assert.Empty(t, prod.requests().Verb("delete"))
	s.refuses("no rollout is under way", "rollout", "promote", s.id)
}

func TestBadRotationIsKeptFromALaterWaveAcrossRestartsAndShards(t *testing.T) {
	s := begin(t, "--shards=2")
	second := s.startHub("--shards=2", "--shard=1")
	canary, prod := s.prepare(east, "east"), s.prepare(west, "west")
	canary.pin(0)
	prod.pin(1)
	prod.await(testbed.Ready)
	canary.await(testbed.Ready)
	source := s.putSource("source", "good")
	s.enforceInWaves(canaryThenProd(v1.StageSources), valued(`string(base64.decode(`+hubSource("source")+`.data.value))`))
	for _, m := range []*member{canary, prod} {
		m.put("a", "first")
		m.Await(m.output("a"), hasValue("good"))
	}
	s.await(testbed.Ready, hasStatus("downstreams: 2"))

	s.putSource("source", "bad")
	canary.Await(canary.output("a"), hasValue("bad"))
	s.awaitGate("wave/prod")
	second.Kill()
	s.crash(nothing)
	s.startHub("--shards=2", "--shard=1")
	prod.verifyEnforces("good", "a", "b")
	r := s.rollout()
	require.Len(t, r.Behind, 1)
	assert.Equal(t, report.Behind{Member: "west", Wave: "prod", Reason: "AwaitingWave", Message: "it has earlier values of the hub's sources"}, r.Behind[0])
	for _, kept := range s.awaitKeptCopies(2) {
		assert.Equal(t, testbed.HubNamespace, kept.Namespace)
	}

	rotated := s.hub.Verify(source)
	s.command("rollout", "undo", s.id)
	canary.Await(canary.output("a"), hasValue("good"))
	s.await(testbed.NotReady(v1.ReasonRolloutHalted, "undone"))
	assert.Equal(t, 1, strings.Count(s.command("rollout", "history", s.id), "rotation of secrets "+source.Namespace+"/"+source.Name))
	s.hub.Verify(source, testbed.Unchanged(rotated))
	s.refuses("aborted already", "rollout", "undo", s.id)

	s.putSource("source", "better")
	canary.Await(canary.output("a"), hasValue("better"))
	s.awaitGate("wave/prod")
	prod.verifyEnforces("good", "b", "c")
	s.promote("--wave=prod")
	s.command("rollout", "status", s.id)
	prod.verifyEnforces("better", "a", "d")
	s.awaitKeptCopies(1)
	s.hub.Delete(s.policy)
	s.awaitKeptCopies(0)
}

func TestStagedSourceThatIsReadForTheFirstTimeReachesALaterWaveAmongManyOthers(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	s.join(east, "east")
	prod := s.join(west, "west")
	own := strings.Replace(hubSource("NAME"), `"NAME"`, "object.metadata.name", 1)
	s.enforceInWaves(canaryThenProd(v1.StageSources), valued(`string(base64.decode(`+own+`.data.value))`))
	var name string
	for i := range 12 {
		name = fmt.Sprint("own-", i)
		s.putSource(name, "good")
		prod.put(name, "first")
		prod.Await(prod.output(name), hasValue("good"))
	}
	s.await(testbed.Ready)
	s.putSource(name, "rotated")
	s.awaitGate("wave/prod")
	prod.Verify(prod.output(name), hasValue("good"))
}

func TestRolloutFinishesWithAMemberOfflineWhichThenCatchesUp(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	present, offline := s.join(east, "east"), s.join(west, "west")
	newProblems := func(spec *v1.PolicySpec) {
		spec.Rollout.HaltOn, spec.Rollout.Waves[1].Manual = v1.HaltOnNewProblems, false
	}
	s.enforce(canaryThenProd(), newProblems)
	present.serve("a")
	offline.serve("a")
	received := testbed.Text(s.await(testbed.Ready), "status", "revision")
	comeBack := offline.leave()

	s.submit(canaryThenProd(), newProblems, valued(`"second"`))
	present.Await(present.output("a"), hasValue("second"))
	s.await(testbed.NotReady(v1.ReasonMemberNotReady), hasStatus("rollout: null, readyMembers: 1"))
	r := s.rollout()
	assert.Equal(t, report.Complete, r.Phase)
	assert.Equal(t, 1, r.UpdatedMembers)
	require.Len(t, r.Behind, 1)
	assert.Equal(t, v1.ReasonUnreachable, r.Behind[0].Reason)
	testbed.NextSecond() // A status would be stored within half a second.
	testbed.NextSecond()
	s.hub.Verify(offline.assignment(), hasStatus("revision: %s", received))
	out, _ := s.try("status", s.id)
	assert.Regexp(t, `west .*\(old\) +`+received+` \(behind\)`, out)

	s.crash(comeBack)
	offline.Await(offline.output("a"), hasValue("second"))
	s.await(testbed.Ready)
}

func TestOldProblemHoldsNoRolloutUpButAFailedCanaryDoes(t *testing.T) {
	s := begin(t)
	canary, prod := s.join(east, "east"), s.join(west, "west")
	lenient := func(spec *v1.PolicySpec) {
		canaryThenProd()(spec)
		spec.Rollout.HaltOn, spec.Rollout.Waves[1].Manual = v1.HaltOnNewProblems, false
	}
	s.enforce(lenient)
	canary.serve("a")
	prod.serve("a")
	prod.Apply(fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {namespace: %s, name: empty, labels: {trigger: %[1]s}}}`, s.id))
	s.await(testbed.Problem(v1.ReasonEvaluationFailed, "west"))

	s.submit(lenient, valued(`object.data.value + "!"`))
	prod.Await(prod.output("a"), hasValue("first!"))
	s.await(testbed.Problem(v1.ReasonEvaluationFailed, "west"), hasStatus("rollout: null"))

	s.submit(lenient, valued(`cluster.name == "east" ? object.misspelt : "third"`))
	s.hub.Patch(s.policy, `spec: {rollout: {tolerateFailures: 100%}}`)
	s.awaitGate("past/canary")
	prod.Verify(prod.output("a"), hasValue("first!"))
	s.promote()
	prod.Await(prod.output("a"), hasValue("third"))
}

func TestHistoryKeepsTenRevisionsToGoBackTo(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	m := s.join(east, "east")
	s.enforce()
	m.serve("a")
	s.refuses("no earlier revision", "rollout", "undo", s.id)
	for number := 2; number <= 12; number++ {
		s.enforce(valued(fmt.Sprintf(`"edit %d"`, number)))
	}
	var history []v1.HistoryEntry
	require.NoError(t, json.Unmarshal([]byte(s.command("rollout", "history", s.id, "-o", "json")), &history))
	require.Len(t, history, 10)
	assert.EqualValues(t, 3, history[0].Number)
	s.refuses("not in the history", "rollout", "undo", s.id, "--to-revision=2")

	s.crash(nothing)
	s.command("rollout", "undo", s.id, "--to-revision=3")
	m.Await(m.output("a"), hasValue("edit 3"))
	s.await(testbed.Ready)
	s.command("rollout", "undo", s.id)
	m.Await(m.output("a"), hasValue("edit 12"))
}
