package steering

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func secret(namespace, name, labels string, data map[string]string) string {
	encoded, _ := json.Marshal(data)
	return fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {namespace: %s, name: %s, labels: {%s}}, stringData: %s}\n", namespace, name, labels, encoded)
}

func cluster(namespace, name, labels string) string {
	return fmt.Sprintf(`
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {namespace: %s, name: %s, labels: {%s}}
spec: {paused: false}`, namespace, name, labels)
}

const initialized = "status: {initialization: {controlPlaneInitialized: true}}"

func TestClusterAPIClusterBecomesAMember(t *testing.T) {
	member, hub := fleet.Members[0], fleet.HubCluster.For(t)
	in, config := member.For(t), testbed.ConfigMap("default", "from-capi")
	policy := apply(t, settings("from-capi", "cluster.name", "clusterSelector: {matchLabels: {env: prod}}"))
	hub.Await(policy, testbed.Ready) // the hub has run without the CRD so far

	// controller-gen makes this from Cluster API's types.
	crd, err := os.ReadFile("testdata/cluster.x-k8s.io_clusters.yaml")
	require.NoError(t, err)
	define(t, string(crd))
	for _, passedOver := range []string{cluster("elsewhere", "edge", ""), cluster("clusters", "opted-out", `unmanaged: "true"`)} {
		hub.PatchStatus(apply(t, passedOver), initialized)
	}
	apply(t, cluster("clusters", "unborn", ""))
	edge, registered := apply(t, cluster("clusters", "edge", "env: prod")), testbed.MemberCluster("capi.clusters.edge")
	hub.PatchStatus(edge, initialized)
	hub.Await(registered, testbed.NotReady(v1.ReasonSecretMissing, "clusters/edge-kubeconfig"), testbed.Has("metadata: {labels: {env: prod}}"))
	for _, name := range []string{"capi.elsewhere.edge", "capi.clusters.opted-out", "capi.clusters.unborn"} {
		hub.VerifyAbsent(testbed.MemberCluster(name))
	}

	credentials := func(account string) string {
		token, err := member.ServiceAccountToken(t.Context(), "default", account)
		require.NoError(t, err)
		in.Apply(fmt.Sprintf(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: %[1]s},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin},
  subjects: [{kind: ServiceAccount, namespace: default, name: %[1]s}]}`+"\n", account))
		return secret("clusters", "edge-kubeconfig", "", map[string]string{"value": string(member.Kubeconfig(token))})
	}
	apply(t, credentials("first"))
	in.Await(config, value(registered.Name))

	hub.Apply(credentials("second"))
	in.Delete(testbed.Ref{APIVersion: "rbac.authorization.k8s.io/v1", Kind: "ClusterRoleBinding", Name: "first"})
	enforces(t, member, config, registered.Name)

	hub.Patch(edge, "spec: {paused: true}")
	hub.Await(policy, testbed.NotReady(v1.ReasonSuspended))
	in.Patch(config, "data: {value: drifted}")
	hub.Patch(edge, "spec: {paused: false}")
	kept := in.Await(config, value(registered.Name))

	// clusterctl move pauses a Cluster, makes it paused and without status on the target, and deletes the original.
	hub.Patch(edge, "spec: {paused: true}")
	hub.Delete(edge)
	hub.AwaitGone(registered)
	hub.Await(policy, testbed.Ready, testbed.Has("status: {members: 0}"))
	in.Verify(config, testbed.Unchanged(kept))
	hub.Apply(cluster("clusters", "edge", "env: prod"))
	hub.PatchStatus(edge, initialized)
	hub.Await(policy, testbed.Ready, testbed.Has("status: {members: 1, downstreams: 1}"))
	in.Verify(config, testbed.Unchanged(kept))
}

func TestArgoCDSecretBecomesAMember(t *testing.T) {
	member, hub := fleet.Members[1], fleet.HubCluster.For(t)
	argo := func(name, config string) testbed.Ref {
		apply(t, secret("argocd", name, "argocd.argoproj.io/secret-type: cluster, env: prod", map[string]string{"name": name, "server": member.URL, "config": config}))
		return testbed.MemberCluster("argocd." + name)
	}
	apply(t, settings("from-argocd", "cluster.name", "clusterSelector: {matchLabels: {env: prod}}"))
	own := argo("in-cluster", `{"tlsClientConfig": {"insecure": false}}`)
	hub.Await(argo("malformed", `{"bearerToken": `), testbed.NotReady(v1.ReasonInvalidCredentials, "config", "JSON"))
	hub.Await(argo("eks", `{"awsAuthConfig": {"clusterName": "eks"}}`), testbed.NotReady(v1.ReasonInvalidCredentials, "--allow-exec=aws"))

	config, err := json.Marshal(map[string]any{"bearerToken": member.Token(testbed.HubUser), "tlsClientConfig": map[string]any{"caData": member.CA}})
	require.NoError(t, err)
	hub.Await(argo("shop", string(config)), testbed.Ready)
	member.For(t).Await(testbed.ConfigMap("default", "from-argocd"), value("argocd.shop"))
	hub.VerifyAbsent(own)
}

func TestHandWrittenMemberAndNamesThatWouldCollide(t *testing.T) {
	member, hub := fleet.Members[2], fleet.HubCluster.For(t)
	kubeconfig := map[string]string{"kubeconfig": string(member.HubKubeconfig())}
	written := func(name, secretRef string) testbed.Ref {
		return apply(t, fmt.Sprintf("\napiVersion: fleetgen.io/v1\nkind: MemberCluster\nmetadata: {name: %s}\nspec: {secretRef: %s}", name, secretRef))
	}
	apply(t, secret("elsewhere", "stray", "", kubeconfig))
	hub.Await(written("stray", "{namespace: elsewhere, name: stray}"), testbed.NotReady(v1.ReasonInvalidCredentials, "must be in"))

	apply(t, secret(testbed.HubNamespace, "plain", "", kubeconfig))
	mine := written("mine", "{name: plain}")
	apply(t, settings("by-hand", "cluster.name"))
	member.For(t).Await(testbed.ConfigMap("default", "by-hand"), value("mine"))

	for name, reason := range map[string]string{"mine": "NameTaken", "capi.clusters.other": "NameReserved"} {
		apply(t, secret(testbed.HubNamespace, name, `fleetgen.io/member: "true"`, kubeconfig))
		testbed.Eventually(t, func() error { return hasEvent(t.Context(), name, reason) })
	}
	hub.Verify(mine, testbed.Has("spec: {secretRef: {name: plain}}"), testbed.Condition(v1.ConditionReady, metav1.ConditionTrue, ""))
	hub.VerifyAbsent(testbed.MemberCluster("capi.clusters.other"))
}

func hasEvent(ctx context.Context, name, reason string) error {
	var events corev1.EventList
	err := fleet.HubCluster.Client.List(ctx, &events, client.MatchingFields{"involvedObject.name": name, "reason": reason})
	if err == nil && len(events.Items) == 0 {
		return fmt.Errorf("%s has no Event %s", name, reason)
	}
	return err
}

func TestMemberIsSelectedByTrackingLabelsThatItDoesNotCarry(t *testing.T) {
	member, hub := fleet.Members[0], fleet.HubCluster.For(t)
	register(t, member, map[string]string{"app.kubernetes.io/instance": "clusters", "env": "prod"})
	hub.Verify(testbed.MemberCluster(member.Name), testbed.Has(`metadata: {labels: {env: prod, app.kubernetes.io/instance: null}}`))
	apply(t, settings("tracked", `cluster.labels["app.kubernetes.io/instance"]`, "clusterSelector: {matchLabels: {app.kubernetes.io/instance: clusters}}"))
	member.For(t).Await(testbed.ConfigMap("default", "tracked"), value("clusters"))
}
