package e2e

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestBackfillAmidEditsCreatesEachDownstreamOnce(t *testing.T) {
	const count = 200
	s := beginAlone(t)
	namespace := func(i int) string { return fmt.Sprintf("%s-%d", s.id, i) }
	for i := range count {
		s.two.put(testbed.Namespace(namespace(i)), `metadata: {labels: {trigger: $ID}}`)
	}
	s.submit(selecting(s.two.name), generateExisting, rule("namespaces", "CREATE", "UPDATE"),
		template(`{apiVersion: v1, kind: ConfigMap, metadata: {namespace: (( object.metadata.name )), name: $ID}}`))
	for i := range count {
		s.two.edit(testbed.Namespace(namespace(i)), `metadata: {labels: {edited: meanwhile}}`)
	}
	s.awaitPolicy(testbed.Ready, testbed.Has(fmt.Sprintf(`status: {triggers: %d, downstreams: %[1]d}`, count)))
	s.two.settle()

	requests := func() testbed.Requests {
		return s.two.Requests().Where(func(r testbed.Request) bool { return strings.HasPrefix(r.Namespace, s.id) })
	}
	converged := requests()
	assert.Len(t, converged.Resource("configmaps").Writes(), count)
	assert.Empty(t, converged.Verb("delete"))
	s.two.settle()
	assert.Empty(t, requests()[len(converged):], "a converged policy is silent")
	s.hub.edit(s.policy, `spec: {prune: {onPolicyDelete: Delete}}`)
	s.deletePolicy() // here, so that the next test does not share the hub with the pruning
}

func TestEachChangeCostsOneUpdateAndAResyncNone(t *testing.T) {
	useFlags(t, "--resync-period=2s")
	s := beginAlone(t)
	s.enforce()
	original := s.serve("a")

	s.one.edit(s.trigger("a"), value("second"))
	s.one.Await(s.output("a"), hasValue("second"), testbed.SameAs(original))
	s.enforce(valued(`"now " + object.data.value`))
	s.one.Await(s.output("a"), hasValue("now second"), testbed.SameAs(original))

	filledIn := generateWhatControllersFillIn(beginAlone(t))

	awaitResyncs(s.one, "configmaps", "serviceaccounts", "jobs", "persistentvolumeclaims", "clusterroles", "resourcequotas")
	s.one.settle()
	assert.Len(t, s.one.writes(s.output("a")), 3, "one create and two updates")
	for _, ref := range filledIn {
		assert.Len(t, s.one.requests(ref).WriteAttempts(), 1, ref)
	}
}

// awaitResyncs waits until the hub has listed each resource twice more, so that one whole resync lies in between.
func awaitResyncs(member site, resources ...string) {
	member.t.Helper()
	since := len(member.Requests())
	testbed.Eventually(member.t, func() error {
		lists := member.Requests()[since:].Verb("list")
		for _, resource := range resources {
			if len(lists.Resource(resource)) < 2 {
				return fmt.Errorf("%s have not been listed twice", resource)
			}
		}
		return nil
	})
}

// generateWhatControllersFillIn generates objects that defaults, admission or controllers add to.
func generateWhatControllersFillIn(s *scenario) []testbed.Ref {
	s.t.Helper()
	s.enforce(template(`
		{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: $ID, name: $ID}}
		---
		apiVersion: v1
		kind: Secret
		metadata: {namespace: $ID, name: $ID, annotations: {kubernetes.io/service-account.name: default}}
		type: kubernetes.io/service-account-token
		---
		{apiVersion: v1, kind: Service, metadata: {namespace: $ID, name: $ID}, spec: {type: NodePort, ports: [{port: 80}]}}
		---
		apiVersion: batch/v1
		kind: Job
		metadata: {namespace: $ID, name: $ID}
		spec:
		  template:
		    spec:
		      restartPolicy: Never
		      containers: [{name: main, image: none, resources: {requests: {cpu: 0.5, memory: 1024Mi}}}]
		---
		apiVersion: v1
		kind: PersistentVolumeClaim
		metadata: {namespace: $ID, name: $ID}
		spec: {storageClassName: $ID, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}
		---
		apiVersion: rbac.authorization.k8s.io/v1
		kind: ClusterRole
		metadata: {name: $ID}
		aggregationRule: {clusterRoleSelectors: [{matchLabels: {aggregate: $ID}}]}
		---
		{apiVersion: v1, kind: ResourceQuota, metadata: {namespace: $ID, name: $ID}, spec: {hard: {requests.memory: 8192Mi, pods: 10}}}`))
	s.one.put(ref(rbac+"ClusterRole", "", s.id+"-part"), `
		metadata: {labels: {aggregate: $ID}}
		rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]`)
	s.one.put(ref("v1/PersistentVolume", "", s.id), `
		spec: {storageClassName: $ID, accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: none, volumeHandle: $ID}}`)
	s.addTrigger("a")
	refs := []testbed.Ref{ref(rbac+"ClusterRole", "", s.id)}
	for _, kind := range []string{"v1/ServiceAccount", "v1/Secret", "v1/Service", "batch/v1/Job", "v1/PersistentVolumeClaim", "v1/ResourceQuota"} {
		refs = append(refs, ref(kind, s.id, s.id))
	}
	for _, ref := range refs {
		s.one.Await(ref)
	}
	return refs
}

func TestWhatControllersFillInIsNoDrift(t *testing.T) {
	testbed.NeedControllerManager(t)
	s := begin(t)
	generated := generateWhatControllersFillIn(s)
	filledIn := map[testbed.Ref]testbed.Check{
		ref(rbac+"ClusterRole", "", s.id):           testbed.Has(`rules: [{resources: [pods]}]`),
		ref("v1/PersistentVolumeClaim", s.id, s.id): testbed.Has(`spec: {volumeName: ` + s.id + `}`),
		ref("batch/v1/Job", s.id, s.id):             testbed.Has(`status: {active: 1}`),
		ref("v1/ResourceQuota", s.id, s.id):         testbed.Has(`status: {hard: {requests.memory: 8Gi}}`),
		testbed.Secret(s.id, s.id):                  testbed.Has(`data: {namespace: ` + base64.StdEncoding.EncodeToString([]byte(s.id)) + `}`),
	}
	for ref, check := range filledIn {
		s.one.Await(ref, check)
	}
	s.awaitFullPass()
	s.one.settle()
	for ref, check := range filledIn {
		s.one.Verify(ref, check)
	}
	for _, ref := range generated {
		assert.Len(t, s.one.requests(ref).WriteAttempts(), 1, ref)
	}
}

func TestClusterRoleWithAStrayNamespaceIsCreatedOnce(t *testing.T) {
	s := begin(t)
	role := ref(rbac+"ClusterRole", "", s.id)
	s.enforce(template(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {namespace: $ID, name: $ID}}`))
	s.addTrigger("a")
	s.one.Await(role)
	s.one.edit(s.trigger("a"), value("second"))
	s.awaitFullPass()
	s.one.settle()
	assert.Len(t, s.one.writes(role), 1)
}

func TestRandomValueIsStable(t *testing.T) {
	s := beginAlone(t)
	s.enforce(inBothMembers, valued(`random("[a-z]{20}")`))
	generate := func(member site, name string) string {
		s.addTriggerIn(member, name)
		return testbed.Text(member.Await(s.output(name)), "data", "value")
	}
	first := generate(s.one, "a")
	assert.Regexp(t, `^[a-z]{20}$`, first)
	assert.NotEqual(t, first, generate(s.one, "b"))
	assert.NotEqual(t, first, generate(s.two, "a"))

	restartHub(t, func() { s.one.Delete(s.output("a")) })
	s.one.Await(s.output("a"), hasValue(first))
}

func TestOwnWriteOfTheTimeCausesNoLoop(t *testing.T) {
	s := begin(t)
	s.enforce(valued(`string(time.now())`))
	s.addTrigger("a")
	first := s.one.Await(s.output("a"))
	testbed.NextSecond()
	s.one.settle()
	s.one.Verify(s.output("a"), testbed.Unchanged(first))
}

func TestTerminatingNamespaceIsNoError(t *testing.T) {
	t.Parallel()
	for trigger, resource := range map[string]string{"itself the trigger": "namespaces", "of another trigger": "configmaps"} {
		t.Run(trigger, func(t *testing.T) {
			s := begin(t)
			held, downstream := testbed.Namespace(s.id+"-held"), testbed.ConfigMap(s.id+"-held", s.id)
			s.enforce(rule(resource, "CREATE", "UPDATE"),
				template(`{apiVersion: v1, kind: ConfigMap, metadata: {namespace: $ID-held, name: $ID}}`))
			s.one.put(held, `metadata: {labels: {trigger: $ID}, finalizers: [example.com/hold]}`)
			s.addTrigger("a")
			s.one.Await(downstream)

			s.one.Delete(held)
			require.NoError(t, client.IgnoreNotFound(s.one.Cluster.Delete(t.Context(), downstream)))
			s.one.settle()
			s.awaitFullPass()
			s.one.settle()
			attempts := s.one.Requests().WriteAttempts().Where(func(r testbed.Request) bool { return r.Namespace == held.Name })
			assert.LessOrEqual(t, len(attempts), 5, "a retry storm: %v", attempts)
			s.hub.Verify(s.policy, testbed.Ready)
		})
	}
}
