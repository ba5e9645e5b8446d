package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/pkg/engine"
)

func TestClonesLoseWhatIsTheSourcesAlone(t *testing.T) {
	for _, c := range []struct{ name, kind, metadata, body, wantMetadata, wantBody string }{
		{
			name: "marks", kind: "apiVersion: v1, kind: Secret", body: "data: {a: Yg==}", wantBody: "data: {a: Yg==}",
			metadata: `finalizers: [a/b], ownerReferences: [{uid: owner}], managedFields: [{manager: m}],
				labels: {app.kubernetes.io/instance: i, app.kubernetes.io/managed-by: Helm, helm.sh/chart: c,
					kustomize.toolkit.fluxcd.io/name: f, argocd.argoproj.io/secret-type: repository},
				annotations: {meta.helm.sh/release-name: r, argocd.argoproj.io/tracking-id: t, kubectl.kubernetes.io/last-applied-configuration: c}`,
			wantMetadata: "labels: {argocd.argoproj.io/secret-type: repository}",
		},
		{
			name: "Service", kind: "apiVersion: v1, kind: Service", wantBody: "spec: {ports: [{port: 80}]}",
			body: "spec: {clusterIP: 10.0.0.1, clusterIPs: [10.0.0.1], healthCheckNodePort: 30001, ports: [{port: 80, nodePort: 30000}]}",
		},
		{name: "headless Service", kind: "apiVersion: v1, kind: Service", body: "spec: {clusterIP: None}", wantBody: "spec: {clusterIP: None}"},
		{
			name: "claim", kind: "apiVersion: v1, kind: PersistentVolumeClaim", metadata: "annotations: {pv.kubernetes.io/bind-completed: ok}",
			body: "spec: {volumeName: v, volumeMode: Block}, status: {phase: Bound}", wantBody: "spec: {volumeMode: Block}",
		},
		{name: "ServiceAccount", kind: "apiVersion: v1, kind: ServiceAccount", body: "secrets: [{name: s}]"},
		{name: "Deployment", kind: "apiVersion: apps/v1, kind: Deployment", metadata: "annotations: {deployment.kubernetes.io/revision: r}"},
		{
			name: "Job", kind: "apiVersion: batch/v1, kind: Job", metadata: "labels: {controller-uid: u}",
			body:     "spec: {selector: {}, template: {metadata: {labels: {batch.kubernetes.io/job-name: a, k: v}}}}",
			wantBody: "spec: {template: {metadata: {labels: {k: v}}}}",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := "{" + c.kind + `, metadata: {name: a, namespace: shared, uid: u, resourceVersion: "9", ` + c.metadata + "}, " + c.body + "}"
			w := &world{hub: objects(text)}
			resource := resourceOf(w.hub[0].GetAPIVersion(), w.hub[0].GetKind(), true)
			result, err := w.evaluate(t, generating(t, `generator.apply("team", [hub.list("`+w.hub[0].GetAPIVersion()+`", "`+resource.Resource+`", "")])`))
			require.NoError(t, err)
			require.Len(t, result.Objects, 1)
			assert.Equal(t, resource.Kind == "Secret", result.Objects[0].Taint != nil)
			assert.Equal(t, []engine.Desired{{
				Taint:    result.Objects[0].Taint,
				Object:   object("{" + c.kind + ", metadata: {name: a, namespace: team, " + c.wantMetadata + "}, " + c.wantBody + "}"),
				Resource: resource,
				Source:   &engine.Source{UID: "u", Read: engine.Read{Hub: true, Resource: resource.GroupVersionResource, Namespace: "shared", Name: "a"}},
			}}, result.Objects)
			assert.Equal(t, objects(text), w.hub, "the source was modified")
		})
	}
}

func TestARebuiltCloneKeepsItsSourceAndItsOwnOwner(t *testing.T) {
	spec := generating(t, `generator.apply("team", [`+configMap(`"copy", "uid": object.metadata.uid, "resourceVersion": "2",
		"ownerReferences": [{"apiVersion": "v1", "kind": "ConfigMap", "name": "settings", "uid": object.metadata.uid}]`)+`])`)
	result, err := evaluateWith(t, spec, engine.Options{}, new(world).input(settings()))
	require.NoError(t, err)
	require.Len(t, result.Objects, 1)
	assert.Equal(t, &engine.Source{UID: "settings-uid", Read: engine.Read{Resource: configMaps, Namespace: "team", Name: "settings"}}, result.Objects[0].Source)
	assert.Len(t, result.Objects[0].Object.GetOwnerReferences(), 1)
}

func TestClonesThatAreSkipped(t *testing.T) {
	token := `{apiVersion: v1, kind: Secret, type: kubernetes.io/service-account-token, metadata: {name: t, namespace: team, uid: t, resourceVersion: "1"}}`
	w := &world{member: append(objects(token), settings()), hub: append(objects(), settings())}
	for expression, want := range map[string][]string{
		`["team", "ops"].all(n, generator.apply(n, [resource.list("v1", "configmaps", "team")]))`: {"ConfigMap ops/settings"},
		`generator.apply("team", [hub.get("v1", "configmaps", "team", "settings")])`:              {"ConfigMap team/settings"},
		`generator.apply("ops", [resource.list("v1", "secrets", "team")])`:                        nil,
		`generator.apply("", [object])`:                                                           nil,
	} {
		result, err := w.evaluate(t, generating(t, expression))
		require.NoError(t, err)
		assert.Equal(t, want, namesOf(result), expression)
		assert.Empty(t, result.WaitsFor)
	}
}

func TestADeletedTriggerCanBeRestored(t *testing.T) {
	spec := generating(t, `generator.apply("team", [oldObject])`)
	spec.MatchConstraints.ResourceRules[0].Operations[0] = "DELETE"
	in := new(world).input(settings())
	in.Deleted = true
	result, err := evaluateWith(t, spec, engine.Options{}, in)
	require.NoError(t, err)
	assert.Equal(t, []string{"ConfigMap team/settings"}, namesOf(result))
}
