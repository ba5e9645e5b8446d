package compat

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// recordSample has the hub run the files in testdata, and keeps all that it stored under the chart's version, unless that
// version has its sample.
func recordSample(t *testing.T) {
	text, err := os.ReadFile("../../charts/fleetgen/Chart.yaml")
	require.NoError(t, err)
	var chart struct{ AppVersion string }
	require.NoError(t, yaml.Unmarshal(text, &chart))
	dir := "testdata/stored/" + chart.AppVersion
	if _, err := os.Stat(dir); err == nil {
		return
	}
	fleet := testbed.NewFleet(t, testbed.FleetOptions{ClusterOptions: stamping, Members: 1, Metrics: true, Flags: []string{"--resync-period=1s"}})
	hub, member := fleet.HubCluster.For(t), fleet.Members[0].For(t)
	play(t, hub, member)
	playModes(t, hub, member)
	awaitIdle(t, fleet)
	require.NoError(t, fleet.Hub.Stop())

	require.NoError(t, os.MkdirAll(dir, 0o755))
	ours, admission := v1.GroupVersion.String()+" ", "admissionregistration.k8s.io/"
	dump(t, hub, dir+"/hub.yaml", "v1 ConfigMap", "v1 Secret", "apps/v1 ControllerRevision", ours+"MemberCluster", "kyverno.io/v1 ClusterPolicy",
		ours+"GeneratingPolicy", v1.KyvernoGroup+"/v1beta1 GeneratingPolicy", ours+"PolicyException", ours+"PolicyAssignment",
		ours+"NamespacedGeneratingPolicy", ours+"PolicyRecord")
	dump(t, member, dir+"/member.yaml", "v1 Namespace", "v1 ConfigMap", "v1 Secret", "networking.k8s.io/v1 NetworkPolicy",
		"scheduling.k8s.io/v1 PriorityClass", "rbac.authorization.k8s.io/v1 RoleBinding", "apiextensions.k8s.io/v1 CustomResourceDefinition", "example.com/v1 Dial",
		admission+"v1 ValidatingAdmissionPolicy", admission+"v1 ValidatingAdmissionPolicyBinding",
		admission+"v1beta1 MutatingAdmissionPolicy", admission+"v1beta1 MutatingAdmissionPolicyBinding")
}

// play leaves a deleted one-shot object, an edit under an exception, and held deletions.
func play(t *testing.T, hub, member testbed.Driver) {
	addTeam := func(name string) {
		member.Apply(fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {team: %[1]s}}}", name))
	}
	addTeam("shop")
	testbed.NextSecond()
	sample := append(load(t, "testdata/sample.yaml"), load(t, "testdata/more.yaml")...)
	applyAndAwait(t, hub, sample)
	addTeam("mail")
	member.Await(testbed.ConfigMap("mail", "welcome"))
	member.Await(testbed.ConfigMap("mail", "before"))
	member.Await(testbed.Secret("mail", "staged"))
	member.Await(testbed.Namespace("mail"), testbed.Has(`metadata: {labels: {patched: "yes"}}`))
	member.Delete(testbed.ConfigMap("shop", "welcome"))

	hub.Await(testbed.RefOf(hub.Apply(`
		apiVersion: fleetgen.io/v1
		kind: PolicyException
		metadata: {name: shop, namespace: fleetgen-system}
		spec:
		  policyRefs: [{name: settings, kind: GeneratingPolicy}]
		  matchConditions: [{name: shop, expression: object.metadata.name == "shop"}]`)), testbed.Ready)
	hub.Await(testbed.Policy("settings"), testbed.Has(`status: {triggers: 1}`))
	member.Patch(testbed.ConfigMap("shop", "settings"), `data: {owner: tenant}`)

	hub.Patch(testbed.Policy("renamed"), `spec: {variables: [{name: name, expression: '"after"'}]}`)
	hub.Await(testbed.Policy("renamed"), testbed.NotReady(v1.ReasonDeletionsHeld))
}

func applyAndAwait(t *testing.T, hub testbed.Driver, objects []*testbed.Object) {
	require.NoError(t, hub.Cluster.ApplyObjects(t.Context(), objects...))
	for _, object := range objects {
		if strings.HasSuffix(object.GetKind(), "Policy") {
			hub.Await(testbed.RefOf(object), testbed.Ready)
		}
	}
}

// dump leaves out what an API server makes for itself, but for kube-system, which is the cluster's identity.
func dump(t *testing.T, cluster testbed.Driver, path string, kinds ...string) {
	documents := []string{"# Written by `make sample`. Never edit it: later versions must take it up as it is.\n"}
	for _, kind := range kinds {
		list := &unstructured.UnstructuredList{}
		version, kind, _ := strings.Cut(kind, " ")
		list.SetAPIVersion(version)
		list.SetKind(kind + "List")
		require.NoError(t, cluster.Cluster.Client.List(t.Context(), list))
		for _, object := range list.Items {
			if strings.HasPrefix(object.GetNamespace(), "kube-") || strings.HasPrefix(object.GetName(), "system-") ||
				slices.Contains([]string{"default", "kube-public", "kube-node-lease"}, object.GetName()) {
				continue
			}
			object.SetResourceVersion("")
			if object.GetLabels()[v1.LabelMember] != "" {
				delete(object.Object, "data")
			}
			text, err := yaml.Marshal(object.Object)
			require.NoError(t, err)
			documents = append(documents, string(text))
		}
	}
	require.NoError(t, os.WriteFile(path, []byte(strings.Join(documents, "---\n")), 0o644))
}
