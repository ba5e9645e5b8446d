package steering

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func save(t *testing.T, text string) string {
	file := filepath.Join(t.TempDir(), "objects.yaml")
	require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
	return file
}

func kubectl(t *testing.T, args ...string) string {
	out, err := fleet.HubCluster.Kubectl(args...)
	require.NoError(t, err, out)
	return out
}

func restore(backup string) (string, error) {
	return testbed.RunHub("restore", "-f", backup, "--kubeconfig", fleet.HubCluster.KubeconfigFile())
}

func TestRestoredMemberKeepsWhatWasPutOnItByHand(t *testing.T) {
	member, hub := fleet.Members[0], fleet.HubCluster.For(t)
	registered, fromSource := testbed.MemberCluster(member.Name), map[string]string{"env": "prod"}
	const byHand = `{metadata: {labels: {tier: gold}, annotations: {owner: shop}}, spec: {suspend: true}}`
	register(t, member, fromSource)
	hub.Patch(registered, byHand)
	saved := kubectl(t, "get", "membercluster", member.Name, "--show-managed-fields", "-o", "yaml")
	backup := save(t, strings.ReplaceAll(saved, `"crd":"`, `"crd":"of-the-old-hub-`))

	for _, sourceFirst := range []bool{true, false} {
		require.NoError(t, fleet.Unregister(t.Context(), member.Name))
		if sourceFirst {
			register(t, member, fromSource)
		}
		_, err := restore(backup)
		require.NoError(t, err)
		restored := hub.Verify(registered)
		if !sourceFirst {
			testbed.Eventually(t, func() error { return hasEvent(t.Context(), member.Name, v1.ReasonSourceMissing) })
		}
		register(t, member, map[string]string{"env": "restored"})
		hub.Await(registered, testbed.SameAs(restored), testbed.Has(byHand), testbed.Has("metadata: {labels: {env: restored}}"))
	}
}

func TestApplyWorksAfterARestoreAsItDidBefore(t *testing.T) {
	hub := fleet.HubCluster.For(t)
	for _, serverSide := range []string{"false", "true"} {
		ref := testbed.ConfigMap("elsewhere", "server-side-"+serverSide)
		applyData := func(data string) {
			text := "apiVersion: v1\nkind: ConfigMap\nmetadata: {namespace: elsewhere, name: " + ref.Name + "}\ndata: " + data
			kubectl(t, "apply", "--server-side="+serverSide, "-f", save(t, text))
		}
		applyData("{changed: before, dropped: before}")
		t.Cleanup(func() { require.NoError(t, fleet.HubCluster.Delete(context.Background(), ref)) })
		hub.Patch(ref, "metadata: {labels: {by: hand}}")
		backup := save(t, kubectl(t, "-n", "elsewhere", "get", "configmap", ref.Name, "--show-managed-fields", "-o", "yaml"))
		hub.Delete(ref)

		for _, done := range []string{"restored", "is left as it is"} {
			out, err := restore(backup)
			require.NoError(t, err)
			require.Contains(t, out, done)
		}
		applyData("{changed: after}")
		hub.Verify(ref, testbed.Has("{metadata: {labels: {by: hand}}, data: {changed: after, dropped: null}}"))
	}

	_, err := restore(save(t, "apiVersion: v1\nkind: ConfigMap\nmetadata: {namespace: fleetgen-system, name: fleetgen-settings}\ndata: {installation: another}"))
	require.ErrorContains(t, err, "a hub has already run here")
}
