package steering

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// definition serves a namespaced kind in one version, and stores it in that.
func definition(group, kind, plural, version string) string {
	return fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[3]s.%[1]s, annotations: {api-approved.kubernetes.io: unapproved}}
spec:
  group: %[1]s
  scope: Namespaced
  names: {kind: %[2]s, plural: %[3]s}
  versions: [{name: %[4]s, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]`,
		group, kind, plural, version)
}

// define applies the CRD of a kind of source until the test ends, and its members are unregistered. They would outlast
// sources that went with it.
func define(t *testing.T, document string) testbed.Ref {
	crd := apply(t, document)
	t.Cleanup(func() {
		require.NoError(t, testbed.Until(context.Background(), func() error {
			var members v1.MemberClusterList
			err := fleet.HubCluster.Client.List(context.Background(), &members)
			if err == nil && len(members.Items) > 0 {
				return fmt.Errorf("%s is still a member", members.Items[0].Name)
			}
			return err
		}))
	})
	return crd
}

func TestMemberOutlastsTheCRDOfItsSourceButNotItsDeletion(t *testing.T) {
	hub, registered := fleet.HubCluster.For(t), testbed.MemberCluster("capi.clusters.kept")
	crd := definition("cluster.x-k8s.io", "Cluster", "clusters", "v1beta2")
	first := define(t, crd)
	hub.Apply(cluster("clusters", "kept", "") + "\n" + initialized)
	hub.Await(registered)
	byHand := hub.Patch(registered, "{metadata: {labels: {tier: gold}}, spec: {suspend: true}}")

	hub.Delete(first)
	hub.AwaitGone(first)
	testbed.Eventually(t, func() error { return hasEvent(t.Context(), registered.Name, v1.ReasonSourceMissing) })
	hub.Apply(crd)
	back := hub.Apply(cluster("clusters", "kept", "env: prod"))
	hub.Await(registered, testbed.SameAs(byHand), testbed.Has("{metadata: {labels: {tier: gold, env: prod}}, spec: {suspend: true}}"))

	hub.Delete(testbed.RefOf(back))
	hub.AwaitGone(registered)
}

func TestClusterProfileBecomesAMemberInEitherVersion(t *testing.T) {
	member, hub := fleet.Members[0], fleet.HubCluster.For(t)
	profile := func(version, field, provider string) string {
		return fmt.Sprintf(`
apiVersion: multicluster.x-k8s.io/%s
kind: ClusterProfile
metadata: {namespace: clusters, name: edge, labels: {env: profiled}}
status: {%s: [{name: %s, cluster: {server: %q, certificate-authority-data: %s}}]}`, version, field, provider, member.URL, base64.StdEncoding.EncodeToString(member.CA))
	}
	registered := testbed.MemberCluster("profile.clusters.edge")
	t.Run("both, with a token", func(t *testing.T) {
		const pruning = `}, {name: v1alpha2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {status: {type: object,
		  properties: {accessProviders: {x-kubernetes-preserve-unknown-fields: true}}}}}}}]`
		define(t, strings.TrimSuffix(definition("multicluster.x-k8s.io", "ClusterProfile", "clusterprofiles", "v1alpha1"), "}]")+strings.ReplaceAll(pruning, "\t", " "))
		hub.Apply(`{apiVersion: multicluster.x-k8s.io/v1alpha1, kind: ClusterProfile, metadata: {namespace: clusters, name: edge}}`)
		testbed.Eventually(t, func() error { return hasEvent(t.Context(), "edge", v1.ReasonNoAccessProvider) })
		hub.VerifyAbsent(registered)
		apply(t, profile("v1alpha1", "credentialProviders", "unknown"))
		hub.Await(registered, testbed.NotReady(v1.ReasonInvalidCredentials, "token", "--cluster-profile-providers"))
		apply(t, secret("clusters", "edge", "", map[string]string{"token": member.Token(testbed.HubUser)}))
		hub.Await(registered, testbed.Ready, testbed.Has("metadata: {labels: {env: profiled}}"))
	})
	hub.AwaitGone(registered)
	t.Run("v1alpha2, with a program", func(t *testing.T) {
		define(t, definition("multicluster.x-k8s.io", "ClusterProfile", "clusterprofiles", "v1alpha2"))
		apply(t, settings("from-profile", "cluster.name", "clusterSelector: {matchLabels: {env: profiled}}"))
		apply(t, profile("v1alpha2", "accessProviders", "echo"))
		member.For(t).Await(testbed.ConfigMap("default", "from-profile"), value(registered.Name))
	})
	hub.AwaitGone(registered)
}

func TestClusterOfV1beta1BecomesAMember(t *testing.T) {
	hub := fleet.HubCluster.For(t)
	define(t, definition("cluster.x-k8s.io", "Cluster", "clusters", "v1beta1"))
	for name, status := range map[string]string{"ready": "controlPlaneReady: true", "unborn": "controlPlaneReady: false"} {
		apply(t, fmt.Sprintf("\napiVersion: cluster.x-k8s.io/v1beta1\nkind: Cluster\nmetadata: {namespace: clusters, name: %s}\nstatus: {%s}", name, status))
	}
	hub.Await(testbed.MemberCluster("capi.clusters.ready"), testbed.NotReady(v1.ReasonSecretMissing))
	hub.VerifyAbsent(testbed.MemberCluster("capi.clusters.unborn"))
}

func TestClusterOfAnArgoCDProjectIsAMemberOnlyIfThatIsNamed(t *testing.T) {
	hub, registered := fleet.HubCluster.For(t), testbed.MemberCluster("argocd.scoped")
	keptFor := func(project string) {
		apply(t, secret("argocd", "scoped", "argocd.argoproj.io/secret-type: cluster",
			map[string]string{"server": "https://127.0.0.1:1", "project": project, "config": `{"bearerToken": "t"}`}))
	}
	keptFor("shop")
	testbed.Eventually(t, func() error { return hasEvent(t.Context(), "scoped", v1.ReasonScopedInArgoCD) })
	hub.VerifyAbsent(registered)

	// This is the member that 0.2.0 has made of it.
	earlier := hub.Apply(`
		apiVersion: fleetgen.io/v1
		kind: MemberCluster
		metadata:
		  name: argocd.scoped
		  labels: {fleetgen.io/argocd-project: shop, tier: gold}
		  annotations: {fleetgen.io/registration: '{"from":"argocd","namespace":"argocd","name":"scoped","labels":["fleetgen.io/argocd-project"]}'}
		spec: {secretRef: {namespace: argocd, name: scoped, format: ArgoCD}}`)
	hub.Await(registered, testbed.Has("spec: {paused: true}"))
	keptFor("platform")
	hub.Await(registered, testbed.SameAs(earlier), testbed.Has("{metadata: {labels: {fleetgen.io/argocd-project: platform, tier: gold}}, spec: {paused: null}}"))

	keptFor("shop")
	hub.AwaitGone(registered)
}
