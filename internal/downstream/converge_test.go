package downstream_test

import (
	"fmt"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func whatTheServerFilledInStaysAtAnyDepth(s *site) {
	const volume = `{apiVersion: v1, kind: PersistentVolume, spec: {capacity: {storage: %dGi}, accessModes: [ReadWriteOnce],
		hostPath: {path: /data}, claimRef: {namespace: $ID, name: %s}}}`
	k := s.keep(fmt.Sprintf(volume, 1, "first"))
	k.sync()
	s.Patch(k.ref, `spec: {claimRef: {uid: bound, kind: PersistentVolumeClaim}}`)
	k.syncQuietly()
	k.restart()
	k.syncQuietly()
	k.redeclare(fmt.Sprintf(volume, 2, "first"))
	assert.Equal(s, "bound", testbed.Field(k.sync().After, "spec", "claimRef", "uid"))
	if !s.spec.UseServerSideApply { // under which it is the binder's
		k.redeclare(fmt.Sprintf(volume, 2, "second"))
		assert.Nil(s, testbed.Field(k.sync().After, "spec", "claimRef", "uid"), "the UID is not another claim's")
	}

	document := fmt.Sprintf(deployment, "scaled")
	k = s.keep(document + "\n\t  replicas: 5")
	k.sync()
	k.redeclare(document)
	assert.EqualValues(s, 5, testbed.Field(k.sync().After, "spec", "replicas"))
	s.Patch(k.ref, `spec: {replicas: 7}`)
	k.restart()
	k.syncQuietly()
}

func neighboursAreNotFought(s *site) {
	for document, edit := range map[string]string{
		fmt.Sprintf(deployment, "a"): `spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: now}}}}`,

		`{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}, imagePullSecrets: [{name: ours}]}`: `imagePullSecrets: [{name: ours}, {name: a-dockercfg-x7k2p}]`,

		`{apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: {service.beta.openshift.io/inject-cabundle: "true"}}}`: `data: {service-ca.crt: pem}`,

		`{apiVersion: v1, kind: ConfigMap, metadata: {name: b, labels: {config.openshift.io/inject-trusted-cabundle: "true"}}, data: {ca-bundle.crt: ""}}`: `data: {ca-bundle.crt: pem}`,
	} {
		k := s.keep(document)
		k.sync()
		s.Patch(k.ref, edit)
		k.syncQuietly()
		k.restart()
		k.syncQuietly()
		s.Patch(k.ref, `metadata: {labels: {fleetgen.io/policy: edited}}`)
		assert.True(s, k.sync().Written())
		s.Verify(k.ref, testbed.Has(edit))
	}
	account := s.keep(`{apiVersion: v1, kind: ServiceAccount, metadata: {name: b}, imagePullSecrets: [{name: ours}]}`)
	original := account.sync().After
	s.Patch(account.ref, `imagePullSecrets: [{name: ours}, {name: a-dockercfg-x7k2p}]`)
	assert.Equal(s, original.Object["imagePullSecrets"], account.sync().After.Object["imagePullSecrets"], "another account's is drift")
}

// stuck requires that a write is reported, and that trying again stores nothing.
func (k *kept) stuck(remedy downstream.Remedy) {
	k.Helper()
	var immutable *downstream.ImmutableError
	_, err := k.trySync()
	require.ErrorAs(k, err, &immutable)
	assert.Equal(k, remedy, immutable.Remedy)
	before := k.Verify(k.ref)
	_, err = k.trySync()
	require.ErrorAs(k, err, &immutable)
	k.Verify(k.ref, testbed.Unchanged(before))
}

func fieldThatCannotChangeBlocksNoOther(s *site) {
	const set = `{apiVersion: apps/v1, kind: StatefulSet, metadata: {labels: {v: %[1]s}}, spec: {serviceName: %[1]s, selector: {matchLabels: {app: a}},
		template: {metadata: {labels: {app: a}}, spec: {containers: [{name: main, image: %[1]s}]}}}}`
	k := s.keep(fmt.Sprintf(set, "old"))
	k.sync()
	k.redeclare(fmt.Sprintf(set, "new"))
	k.stuck(downstream.Manual)
	stored := s.Verify(k.ref, testbed.Has(`{metadata: {labels: {v: new}}, spec: {serviceName: old}}`))
	assert.Equal(s, "new", podSpec(stored)["containers"].([]any)[0].(map[string]any)["image"])

	s.spec.RecreateOnImmutable = true
	s.defineWidgets(`colour: {type: string}, size: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: order a new one}]}`)
	k = s.keep(widget + `spec: {size: small, colour: red}`)
	k.sync()
	k.redeclare(widget + `spec: {size: large, colour: blue}`)
	_, err := k.trySync()
	require.ErrorContains(s, err, "order a new one")
	require.NotErrorAs(s, err, new(*downstream.ImmutableError), "unknown words are no reason to replace it")
	s.Verify(k.ref, testbed.Has(`spec: {size: small, colour: blue}`))
}

func bindingThatCannotChangeGrantsNothingNew(s *site) {
	const binding = `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: {kind: ClusterRole, name: %s},
		subjects: [{kind: Group, name: staying}, {kind: Group, name: %s}]}`
	k := s.keep(fmt.Sprintf(binding, "admin", "leaving"))
	k.sync()
	k.redeclare(fmt.Sprintf(binding, "view", "coming"))
	k.stuck(downstream.Manual)
	assert.Equal(s, []any{map[string]any{"apiGroup": "rbac.authorization.k8s.io", "kind": "Group", "name": "staying"}}, s.Verify(k.ref).Object["subjects"])
}

func headlessServiceIsReported(s *site) {
	s.spec.RecreateOnImmutable = true
	k := s.keep(`{apiVersion: v1, kind: Service, spec: {clusterIP: None, ports: [{port: 80}]}}`)
	k.sync()
	k.redeclare(`{apiVersion: v1, kind: Service, spec: {ports: [{port: 81}]}}`)
	k.stuck(downstream.Replace)
	k.restart()
	k.stuck(downstream.Replace)
	assert.EqualValues(s, 81, testbed.Field(s.Verify(k.ref), "spec", "ports").([]any)[0].(map[string]any)["port"])
}

func fieldsThatExcludeEachOtherConverge(s *site) {
	document := strings.Replace(fmt.Sprintf(deployment, "a"), "image: ours", "image: ours, livenessProbe: {httpGet: {port: 80}}", 1)
	k := s.keep(document)
	k.sync()
	s.Patch(k.ref, `spec: {paused: true, template: {spec: {containers: [{name: main, image: ours, livenessProbe: {tcpSocket: {port: 80}}}]}}}`)
	assert.Contains(s, podSpec(k.sync().After)["containers"].([]any)[0].(map[string]any)["livenessProbe"], "httpGet")
	k.redeclare(document + "\n\t  strategy: {type: Recreate}")
	stored := k.sync().After
	assert.Equal(s, map[string]any{"type": "Recreate"}, testbed.Field(stored, "spec", "strategy"))
	assert.Equal(s, s.spec.UseServerSideApply, testbed.Field(stored, "spec", "paused") == true, "an apply keeps what is no obstacle")
	k.restart()
	k.syncQuietly()

	k = s.keep(`{apiVersion: v1, kind: Service, spec: {ports: [{name: web, port: 80}]}}`)
	k.sync()
	s.Patch(k.ref, `spec: {ports: [{name: web, port: 8080}]}`)
	assert.EqualValues(s, 80, testbed.Field(k.sync().After, "spec", "ports").([]any)[0].(map[string]any)["port"])
}

func objectThatIsInItsOwnWayIsAdopted(s *site) {
	s.spec.Adopt, s.spec.RecreateOnImmutable = v1.AdoptAlways, true
	port := map[bool]int{false: 30081, true: 30082}[s.spec.UseServerSideApply]
	const service = `{apiVersion: v1, kind: Service, metadata: {name: a, namespace: %s}, spec: {type: LoadBalancer, loadBalancerClass: %s, ports: [{port: 80, nodePort: %d}]}}`
	s.Apply(fmt.Sprintf(service, s.id, "first", port))
	k := s.keep(fmt.Sprintf(service, s.id, "first", port))
	assert.NotNil(s, k.sync().Before)
	k.redeclare(fmt.Sprintf(service, s.id, "second", port))
	k.stuck(downstream.MakeRoom)
}

func whatCannotBeMadeRightIsNotAdopted(s *site) {
	s.spec.Adopt, s.spec.RecreateOnImmutable = v1.AdoptAlways, true
	s.Mutate(s.id, func(o *testbed.Object, _ bool) { unstructured.RemoveNestedField(o.Object, "data", "stripped") })
	const kyvernos = `metadata: {name: a, namespace: $ID, labels: {app.kubernetes.io/managed-by: kyverno, generate.kyverno.io/policy-name: p}}`
	const binding = `apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: {kind: ClusterRole, name: %s}, subjects: [{kind: Group, name: %[1]s}]`
	for _, c := range []struct {
		theirs, ours string
		refusal      any
	}{
		{`apiVersion: v1, kind: ConfigMap, data: {a: theirs}`, `apiVersion: v1, kind: ConfigMap, data: {stripped: ours}`, new(*downstream.IncompleteError)},
		{`apiVersion: v1, kind: ServiceAccount`, `apiVersion: v1, kind: ServiceAccount, misspelt: true`, new(*downstream.UnknownFieldError)},
		{fmt.Sprintf(binding, "admin"), fmt.Sprintf(binding, "view"), new(*downstream.ImmutableError)},
	} {
		s.Apply("{" + strings.ReplaceAll(kyvernos, "$ID", s.id) + ", " + c.theirs + "}")
		k := s.keep("{metadata: {name: a}, " + c.ours + "}")
		before := s.Verify(k.ref)
		_, err := k.trySync()
		require.ErrorAs(s, err, c.refusal)
		s.Verify(k.ref, testbed.Unchanged(before))
	}

	// While its replacement waits, it has only gained marks.
	k := s.keep("{metadata: {name: a}, " + fmt.Sprintf(binding, "view") + "}")
	marked, err := k.writer.AdoptToReplace(s.Context(), k.wanted, s.Verify(k.ref))
	require.NoError(s, err)
	k.stuck(downstream.Replace)
	assert.Len(s, s.Verify(k.ref, testbed.Unchanged(marked)).Object["subjects"], 1)
}
