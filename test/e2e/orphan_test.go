package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// records returns the PolicyRecords of the scenario's policy.
func (s *scenario) records() []v1.PolicyRecord {
	s.t.Helper()
	var all v1.PolicyRecordList
	require.NoError(s.t, fleet.HubCluster.Client.List(s.t.Context(), &all))
	return slices.DeleteFunc(all.Items, func(r v1.PolicyRecord) bool { return r.Spec.Policy.Name != s.policy.Name })
}

// submitOfKind applies the scenario's policy, or a legacy one that does the same, as one of the six kinds.
func (s *scenario) submitOfKind(kind string, namespaced bool) {
	s.t.Helper()
	s.policy = ref(kind, "", s.id)
	if namespaced {
		s.policy.Namespace = s.id
		s.hub.put(testbed.Namespace(s.id))
		s.grantOwnNamespace("configmaps")
	}
	if s.policy.APIVersion != "kyverno.io/v1" {
		s.submit()
		return
	}
	s.putOnHub(s.policy, fmt.Sprintf(`metadata: {annotations: {%s: %s=%s}}`, v1.AnnotationClusterSelector, testbed.LabelName, s.one.name), `
		spec: {rules: [{name: out, match: {any: [{resources: {kinds: [ConfigMap], selector: {matchLabels: {trigger: $ID}}}}]},
		  generate: {apiVersion: v1, kind: ConfigMap, namespace: $ID, name: $ID-a, synchronize: true, data: {data: {value: first}}}}]}`)
}

func TestDeletionWhileNoHubRunsDoesWhatWasAsked(t *testing.T) {
	testbed.Long(t)
	testbed.NeedControllerManager(t)
	const (
		ours, theirs, legacy               = v1.Group + "/v1/", v1.KyvernoGroup + "/v1/", "kyverno.io/v1/"
		orphan, background, foreground     = metav1.DeletePropagationOrphan, metav1.DeletePropagationBackground, metav1.DeletePropagationForeground
		clusterWide, namespaced, rulesKind = v1.KindGeneratingPolicy, v1.KindNamespacedGeneratingPolicy, "ClusterPolicy"
	)
	tests := []struct {
		*scenario
		kind        string
		namespaced  bool
		propagation metav1.DeletionPropagation
		// recordsLost is also how an earlier release leaves its policies.
		recordsLost bool
		original    *testbed.Object
	}{
		{kind: ours + clusterWide, propagation: orphan},
		{kind: ours + namespaced, namespaced: true, propagation: orphan},
		{kind: theirs + clusterWide, propagation: orphan},
		{kind: theirs + namespaced, namespaced: true, propagation: orphan},
		{kind: legacy + rulesKind, propagation: orphan},
		{kind: legacy + "Policy", namespaced: true, propagation: orphan},
		{kind: ours + clusterWide, propagation: orphan, recordsLost: true},
		{kind: legacy + rulesKind, propagation: orphan, recordsLost: true},
		{kind: ours + clusterWide, propagation: background},
		{kind: ours + namespaced, namespaced: true, propagation: foreground},
		{kind: legacy + rulesKind, propagation: foreground},
	}
	for i := range tests {
		tests[i].scenario = beginAlone(t)
		tests[i].submitOfKind(tests[i].kind, tests[i].namespaced)
	}
	for i, test := range tests {
		test.awaitPolicy(testbed.Ready)
		tests[i].original = test.serve("a")
	}
	tests[0].awaitCollector()

	restartHub(t, func() {
		for _, test := range tests {
			if test.recordsLost {
				for _, record := range test.records() {
					require.NoError(t, fleet.HubCluster.Client.Delete(t.Context(), &record))
				}
			}
			require.NoError(t, fleet.HubCluster.Client.Delete(t.Context(), test.policy.Object(), client.PropagationPolicy(test.propagation)))
		}
		for _, test := range tests {
			test.awaitPolicy(testbed.Has("metadata: {finalizers: [" + v1.Finalizer + "]}"))
			// In the foreground the collector may get to the owned witness before it lets the policy go, or it may not.
			// The other cases have the witness still there.
			for _, record := range test.records() {
				if test.propagation == foreground && isOwned(record) {
					require.NoError(t, client.IgnoreNotFound(fleet.HubCluster.Client.Delete(t.Context(), &record)))
				}
			}
		}
	})

	for _, test := range tests {
		test.hub.AwaitGone(test.policy)
		if test.propagation == orphan {
			test.one.Verify(test.output("a"), testbed.SameAs(test.original))
		} else {
			test.one.VerifyAbsent(test.output("a"))
		}
		test.awaitRecords(0, isWitness)
	}
}

func isWitness(record v1.PolicyRecord) bool { return len(record.Spec.Starts) == 0 }

func isOwned(record v1.PolicyRecord) bool { return len(record.OwnerReferences) > 0 }

// awaitRecords waits until the policy has so many records of some sort.
func (s *scenario) awaitRecords(want int, counts func(v1.PolicyRecord) bool) {
	s.t.Helper()
	testbed.Eventually(s.t, func() error {
		if found := slices.DeleteFunc(s.records(), func(r v1.PolicyRecord) bool { return !counts(r) }); len(found) != want {
			return fmt.Errorf("%s has the records %v; want %d", s.policy, found, want)
		}
		return nil
	})
}

// awaitCollector waits until the garbage collector knows the hub's kinds. It looks for new ones every 30 seconds.
func (s *scenario) awaitCollector() {
	s.t.Helper()
	garbage := ref("fleetgen.io/v1/PolicyRecord", testbed.HubNamespace, s.id)
	s.hub.put(garbage, `
		metadata: {ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: absent, uid: absent}]}
		spec: {policy: {group: none, kind: None, name: none}, policyUID: none}`)
	s.hub.AwaitGone(garbage)
}

func TestWitnessesOfALivingPolicyAreRepairedAndSoOrphanNothing(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	s.enforce()
	s.serve("a")
	require.Len(t, s.records(), 2, "a Ready policy has its witnesses")
	for _, record := range s.records() {
		witness := ref("fleetgen.io/v1/PolicyRecord", record.Namespace, record.Name)
		if isOwned(record) {
			s.hub.edit(witness, `metadata: {ownerReferences: null}`) // as some tools do when they restore
		} else {
			s.hub.Delete(witness)
		}
	}
	s.awaitRecords(1, isOwned)
	s.awaitRecords(2, isWitness)
	s.deletePolicy()
	s.one.VerifyAbsent(s.output("a"))
}

func TestPolicyThatIsMadeAgainWhileNoHubRunsServesTheTriggersThatItServed(t *testing.T) {
	s := beginAlone(t)
	s.enforce()
	s.serve("a")
	testbed.NextSecond()
	s.deletePolicy()
	s.one.VerifyAbsent(s.output("a"))

	restartHub(t, func() { s.submit() })
	s.awaitPolicy(testbed.Ready)
	s.one.Verify(s.output("a"), hasValue("first"))
}
