package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// approve waits for a hold with these mentions, and runs `hub approve`.
func (s *scenario) approve(mentions ...string) {
	s.t.Helper()
	s.awaitPolicy(testbed.Problem(v1.ReasonDeletionsHeld, mentions...))
	_, err := testbed.RunHub("approve", s.policy.Name, "--yes", "--kubeconfig="+fleet.HubCluster.KubeconfigFile())
	require.NoError(s.t, err)
}

func statefulSet(size string) string {
	return template(`
		apiVersion: apps/v1
		kind: StatefulSet
		metadata: {namespace: $ID, name: db}
		spec:
		  replicas: 0
		  selector: {matchLabels: {app: db}}
		  template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: db}]}}
		  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
		  volumeClaimTemplates:
		  - {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: ` + size + `}}}}`)
}

func TestStatefulSetThatWouldTakeItsClaimsIsNeitherReplacedNorDeleted(t *testing.T) {
	s := begin(t)
	set := ref("apps/v1/StatefulSet", s.id, "db")
	s.enforce(statefulSet("1Gi"), recreating)
	s.addTrigger("a")
	original := s.one.Await(set)

	s.submit(statefulSet("2Gi"), recreating)
	s.awaitPolicy(testbed.Problem(v1.ReasonImmutable, "its PersistentVolumeClaims", "prune.stateful"))
	s.one.Delete(s.trigger("a"))
	s.one.Await(set, testbed.SameAs(original), released)
	assert.Empty(t, s.one.requests(set).Verb("delete"))

	s.enforce(statefulSet("2Gi"), recreating, `prune: {stateful: true}`)
	s.addTrigger("b")
	testbed.Eventually(t, func() error {
		if len(s.one.writes(set).Verb("delete")) == 0 {
			return fmt.Errorf("%s was not replaced", set)
		}
		return nil
	})
}

func TestIndirectOwnerOfAClaimIsReleased(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	s.enforce(template(`
		apiVersion: apps/v1
		kind: ControllerRevision
		metadata: {namespace: $ID, name: (( object.metadata.name ))}
		data: {}
		revision: 1`))
	owner, other := ref("apps/v1/ControllerRevision", s.id, "owner"), ref("apps/v1/ControllerRevision", s.id, "other")
	s.addTrigger("owner")
	s.addTrigger("other")
	ownedBy := func(o *testbed.Object) string {
		return fmt.Sprintf(`metadata: {ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %s}]}`, o.GetAPIVersion(), o.GetKind(), o.GetName(), o.GetUID())
	}
	between := s.one.put(testbed.ConfigMap(s.id, "between"), ownedBy(s.one.Await(owner)))
	s.one.put(ref("v1/PersistentVolumeClaim", s.id, "data"), ownedBy(between), `spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}`)
	s.one.Await(other)

	s.deletePolicy()
	s.one.Verify(owner, released)
	s.one.VerifyAbsent(other)
}

func TestDeletingAPolicyWithCascadeOrphanReleasesItsDownstreams(t *testing.T) {
	s := begin(t)
	s.enforce()
	original := s.serve("a")
	require.NoError(t, fleet.HubCluster.Client.Delete(t.Context(), s.policy.Object(), client.PropagationPolicy(metav1.DeletePropagationOrphan)))
	s.one.Await(s.output("a"), testbed.SameAs(original), released)
}

func TestPolicyThatIsMadeAgainServesTheTriggersThatItServed(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	s.addTrigger("older")
	testbed.NextSecond()
	s.enforce()
	s.serve("a")
	testbed.NextSecond()
	s.deletePolicy()
	s.one.VerifyAbsent(s.output("a"))

	s.enforce()
	s.one.Verify(s.output("a"), hasValue("first"))
	s.one.VerifyAbsent(s.output("older"))
}

func TestFailedOutputHoldsUpOnlyItsOwnKindAndNamespace(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	elsewhere := s.id + "-elsewhere"
	s.one.put(testbed.Namespace(elsewhere))
	s.one.put(s.output("taken"))
	s.enforce(expression(`["$ID", "$ID-elsewhere", "$ID-absent"].all(n, generator.apply(n, [
		{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": variables.name}},
		{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": variables.name}}]))`))
	s.addTrigger("a")
	old := s.output("a").Name
	kept := s.one.Await(s.output("a"))
	s.one.Await(testbed.Secret(elsewhere, old))

	s.one.edit(s.trigger("a"), `data: {output: taken}`)
	s.one.AwaitGone(testbed.Secret(s.id, old))
	s.one.AwaitGone(testbed.ConfigMap(elsewhere, old))
	s.one.settle()
	s.one.Verify(s.output("a"), testbed.Unchanged(kept))

	s.one.Delete(s.output("taken"))
	s.one.AwaitGone(s.output("a"))
}

func TestObjectThatBlocksItsSuccessorIsOfferedForDeletion(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	service := func(name string) testbed.Ref { return ref("v1/Service", s.id, s.output(name).Name) }
	s.enforce(`prune: {limit: 0}`, template(`
		apiVersion: v1
		kind: Service
		metadata: {namespace: $ID, name: (( variables.name ))}
		spec: {type: NodePort, ports: [{port: 80, nodePort: 30011}]}`))
	s.addTrigger("old")
	original := s.one.Await(service("old"))

	s.one.edit(s.trigger("old"), `data: {output: new}`)
	s.awaitPolicy(testbed.Problem(v1.ReasonDeletionsHeld))
	s.one.Verify(service("old"), testbed.Unchanged(original))
	s.approve("node port")
	s.one.Await(service("new"), testbed.Has(`spec: {ports: [{nodePort: 30011}]}`))
	s.awaitPolicy(testbed.Ready)
}

func TestPoliciesThatFeedEachOtherAreStoppedAndNamed(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	feeding := func(suffix string) []string {
		return []string{`evaluation: {skipBackgroundRequests: false}`, template(`
			apiVersion: v1
			kind: ConfigMap
			metadata: {namespace: $ID, name: (( object.metadata.name + "` + suffix + `" )), labels: {trigger: $ID}}`)}
	}
	other := s.other()
	s.enforce(feeding("-x")...)
	other.enforce(feeding("-y")...)
	s.addTrigger("a")
	s.awaitPolicy(testbed.Problem(v1.ReasonEvaluationFailed, "a-x-y", "feed each other", other.policy.Name))
	other.awaitPolicy(testbed.Problem(v1.ReasonEvaluationFailed, "a-y-x", "feed each other"))
	s.one.VerifyAbsent(s.trigger("a-x-y-x"))
}

func TestSourceWakesOnlyTheTriggersWhoseSelectorsMatchIt(t *testing.T) {
	s := begin(t)
	sources := s.id + "-sources"
	s.one.put(testbed.Namespace(sources))
	source := testbed.RefOf(s.one.put(testbed.ConfigMap(sources, "source"), `metadata: {labels: {for: t29}}`, value("first")))
	s.enforce(valued(`resource.list("v1", "configmaps", "$ID-sources", {"for": object.metadata.name}).items.map(s, s.data.value).join()`))
	for i := range 30 {
		s.addTrigger(fmt.Sprintf("t%02d", i))
		s.one.Await(s.output(fmt.Sprintf("t%02d", i)))
	}
	lists := func() int {
		s.one.settle()
		return len(s.one.Requests().Verb("list").Where(func(r testbed.Request) bool { return r.Namespace == sources }))
	}
	before := lists()
	s.one.edit(source, value("second"))
	s.one.Await(s.output("t29"), hasValue("second"))
	s.one.edit(source, `metadata: {labels: {for: t28}}`)
	s.one.Await(s.output("t28"), hasValue("second"))
	s.one.Await(s.output("t29"), hasValue(""))
	assert.LessOrEqual(t, lists()-before, 3)
}

func TestClonedListPassesOverWhatBelongsToItsNamespace(t *testing.T) {
	s := begin(t)
	sources := s.id + "-sources"
	s.one.put(testbed.Namespace(sources))
	s.one.put(testbed.Secret(sources, "sh.helm.release.v1.shop.v1"), `type: helm.sh/release.v1`)
	s.one.put(testbed.Secret(sources, "login"), `metadata: {labels: {team: shop, kapp.k14s.io/app: "1"},
		annotations: {reflector.v1.k8s.emberstack.com/reflection-allowed: "true"}}`)
	s.one.Await(testbed.ConfigMap(sources, "kube-root-ca.crt"))
	s.enforce(expression(`["secrets", "configmaps"].all(r, generator.apply("$ID", resource.list("v1", r, "$ID-sources").items))`))
	s.addTrigger("a")
	s.one.Await(testbed.Secret(s.id, "login"), testbed.Has(`metadata: {labels: {team: shop, kapp.k14s.io/app: null},
		annotations: {reflector.v1.k8s.emberstack.com/reflection-allowed: null}}`))
	s.awaitPolicy(testbed.Ready, testbed.Has(`status: {downstreams: 1}`))
}

func TestNamespacedPolicyEvaluatesNothingUntilItsNamespaceOptsIn(t *testing.T) {
	s := beginNamespaced(t)
	s.one.edit(testbed.Namespace(s.id), `metadata: {labels: {trigger: $ID}, annotations: {note: confidential}}`)
	s.submit(rule("namespaces", "CREATE"), generateExisting, expression(`{"a": true}[object.metadata.annotations.note]`))
	s.awaitPolicy(testbed.Problem(v1.ReasonForbidden, "has not opted in"))
	assert.NotContains(t, fmt.Sprint(s.hub.Verify(s.policy).Object["status"]), "confidential")

	s.grantOwnNamespace("configmaps")
	s.awaitPolicy(testbed.Problem(v1.ReasonEvaluationFailed, "confidential"))
}
