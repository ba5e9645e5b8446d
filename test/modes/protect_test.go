package modes

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

var (
	protected   = testbed.Has("metadata: {labels: {fleetgen.io/protected: whole}}")
	unprotected = testbed.Has("metadata: {labels: {fleetgen.io/protected: null}, annotations: {fleetgen.io/protection: null}}")
)

// tenantOf makes a trigger in the canary, in which a tenant may do anything. It returns the start of that tenant's commands.
func tenantOf(t *testing.T, name, policy string) string {
	namespace(t, canary, name, policy,
		`{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: all}, rules: [{apiGroups: ["*"], resources: ["*"], verbs: ["*"]}]}`,
		`{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: all}, roleRef: {kind: Role, name: all}, subjects: [{kind: User, name: tenant}]}`)
	return "kubectl --context canary --as tenant -n " + name + " "
}

func refusalOf(policy string) string { return "the fleetgen policy " + policy + " of hub " }

const opening = `patch networkpolicy deny --type merge -p '{"spec": {"ingress": [{}]}}'`

func TestTenantIsRefusedWhileNoHubRunsAndAllowedUnderAnException(t *testing.T) {
	hub, member := fleet.HubCluster.For(t), canary.For(t)
	text := policy("guard", v1.ModeProtect, []string{denyAll})
	tenant, other := tenantOf(t, "guard-a", "guard"), tenantOf(t, "guard-b", "guard")
	join(t, canary, "--protect", text)
	guard := apply(t, text)
	hub.Await(guard, testbed.Ready)
	before := member.Verify(networkPolicy("guard-a"), protected)
	require.Contains(t, shell(t, "hub explain networkpolicy/deny -n guard-a --member canary"), "protected from edits and deletion")

	require.NoError(t, fleet.Hub.Stop())
	edited := func(edit string) string {
		return tenant + "get networkpolicy deny -o json | sed '" + edit + "' | " + tenant
	}
	for _, line := range []string{
		tenant + opening,
		tenant + `patch networkpolicy deny -p '{"spec": {"podSelector": {"matchLabels": {"a": "b"}}}}'`,
		tenant + `patch networkpolicy deny --type json -p '[{"op": "replace", "path": "/spec/policyTypes/0", "value": "Egress"}]'`,
		tenant + `patch networkpolicy deny --type merge -p '{"metadata": {"labels": null, "annotations": null}}'`,
		tenant + `patch networkpolicy deny --type merge -p '{"metadata": {"ownerReferences": [{"apiVersion": "v1", "kind": "Pod", "name": "none", "uid": "0"}]}}'`,
		tenant + opening + " --field-manager fleetgen",
		edited(`s/"Ingress"/"Egress"/`) + "replace -f -",
		edited(`s/"Ingress"/"Egress"/`) + "apply -f -",
		edited(`s/"Ingress"/"Egress"/`) + "apply --server-side --force-conflicts -f -",
		tenant + "delete networkpolicy deny",
		tenant + "delete networkpolicy deny --cascade orphan",
		tenant + "delete networkpolicy deny --force --grace-period 0",
		tenant + "delete --raw /apis/networking.k8s.io/v1/namespaces/guard-a/networkpolicies",
		tenant + "label networkpolicy deny fleetgen.io/protected-",
		tenant + "label networkpolicy deny fleetgen.io/protected=marks --overwrite",
		tenant + "label networkpolicy deny app.kubernetes.io/managed-by-",
		tenant + "label networkpolicy deny audit=no --overwrite",
		tenant + "label networkpolicy deny fleetgen.io/other=1",
		tenant + "annotate networkpolicy deny fleetgen.io/seed=1",
		tenant + "annotate networkpolicy deny fleetgen.io/protection-",
		tenant + "annotate networkpolicy deny fleetgen.io/owner={} --overwrite",
	} {
		assert.Contains(t, fails(t, line), refusalOf("guard"), line)
	}
	member.Verify(networkPolicy("guard-a"), testbed.Unchanged(before))
	for _, edit := range []string{"label networkpolicy deny labels=mine", "label networkpolicy deny labels-", "annotate networkpolicy deny audit=no", "annotate networkpolicy deny audit-"} {
		shell(t, tenant+edit)
	}
	require.NoError(t, fleet.Hub.Start())

	excepted := apply(t, exception("guard", "guard-a"))
	member.Await(networkPolicy("guard-a"), unprotected)
	shell(t, tenant+opening)
	require.Contains(t, fails(t, other+opening), refusalOf("guard"))
	hub.Await(guard, testbed.Ready, testbed.Has("status: {exemptTriggers: 1}"))
	member.Verify(networkPolicy("guard-a"), testbed.Has("spec: {ingress: [{}]}"))
	hub.Delete(excepted)
	member.Await(networkPolicy("guard-a"), protected, testbed.Has("spec: {ingress: null}"))

	t.Log("another mode lifts the protection, and so does a release")
	for _, mode := range []v1.Mode{v1.ModeRepair, v1.ModeObserve} {
		hub.Await(guard, testbed.Ready)
		preview, _ := try(t, "hub diff --summary -f -", policy("guard", mode, []string{denyAll}))
		require.Contains(t, preview, "2 to unprotect")
		hub.Apply(policy("guard", mode, []string{denyAll}))
		hub.Await(guard, testbed.Ready)
		member.Verify(networkPolicy("guard-b"), unprotected)
		hub.Apply(text)
		member.Await(networkPolicy("guard-b"), protected)
	}
	hub.Patch(guard, "spec: {evaluation: {orphanDownstreamOnPolicyDelete: {enabled: true}}}")
	hub.Await(guard, testbed.Ready)
	require.NoError(t, fleet.HubCluster.Remove(t.Context(), guard))
	shell(t, other+"delete networkpolicy deny")
}

func TestTenantCannotProtectAnObject(t *testing.T) {
	text := policy("lock", v1.ModeProtect, []string{denyAll})
	tenant := tenantOf(t, "lock", "lock")
	join(t, canary, "--protect", text)
	fleet.HubCluster.For(t).Await(apply(t, text), testbed.Ready)
	marked := func(name, protection string) string {
		return fmt.Sprintf(`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {%s, "labels": {"fleetgen.io/protected": "whole"},
			"annotations": {"fleetgen.io/protection": "lock %s"}}}`, name, protection)
	}
	const refusal = "only a fleetgen hub may protect an object"

	require.Contains(t, fails(t, tenant+"create -f -", marked(`"name": "mine"`, "ConfigMap/lock/mine")), refusal)
	shell(t, tenant+"create configmap mine")
	require.Contains(t, fails(t, tenant+"apply -f -", marked(`"name": "mine"`, "ConfigMap/lock/mine")), refusal)
	shell(t, tenant+"label configmap mine fleetgen.io/protected=whole")
	require.Contains(t, fails(t, tenant+"annotate configmap mine 'fleetgen.io/protection=lock ConfigMap/lock/mine'"), refusal)
	shell(t, tenant+"delete configmap mine")

	t.Log("a copy of a protected object is not protected")
	shell(t, tenant+`get networkpolicy deny -o yaml | sed 's/^  name: deny/  name: copy/' | `+tenant+"create -f -")
	shell(t, tenant+"delete networkpolicy copy --ignore-not-found")
}

func TestProtectionWedgesNothing(t *testing.T) {
	member := canary.For(t)
	text := policy("wedge", v1.ModeProtect, []string{
		denyAll,
		`{apiVersion: v1, kind: ResourceQuota, metadata: {name: quota}, spec: {hard: {secrets: "5"}}}`,
		`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], storageClassName: wedge, resources: {requests: {storage: 1Gi}}}}`,
		`{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}`,
		`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 1, selector: {matchLabels: {app: web}},
		  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: none}]}}}}`,
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: owned, ownerReferences: [{apiVersion: v1, kind: Secret, name: owner, uid: "(( object.metadata.annotations.owner ))"}]}}`,
	}, `matchConditions: [{name: has-owner, expression: has(object.metadata.annotations)}]`)
	in := func(apiVersion, kind, name string) testbed.Ref {
		return testbed.Ref{APIVersion: apiVersion, Kind: kind, Namespace: "wedge", Name: name}
	}
	tenant, admin := tenantOf(t, "wedge", "wedge"), "kubectl --context canary --as boss -n wedge "
	owner := member.Apply(`{apiVersion: v1, kind: Secret, metadata: {namespace: wedge, name: owner}}`)
	member.Patch(testbed.Namespace("wedge"), fmt.Sprintf("metadata: {annotations: {owner: %q}}", owner.GetUID()))
	shell(t, "kubectl --context canary create clusterrolebinding boss --clusterrole cluster-admin --user boss")
	join(t, canary, "--protect", text)
	wedge := apply(t, text)
	fleet.HubCluster.For(t).Await(wedge, testbed.Ready)

	t.Log("quotas are counted, volumes bound, and Deployments and Services served")
	shell(t, tenant+"create secret generic second")
	member.Await(in("v1", "ResourceQuota", "quota"), protected, testbed.Has(`status: {used: {secrets: "2"}}`))
	member.Apply(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: wedge}, spec: {accessModes: [ReadWriteOnce], storageClassName: wedge,
		capacity: {storage: 1Gi}, hostPath: {path: /none}}}`)
	member.Await(in("v1", "PersistentVolumeClaim", "data"), testbed.Has("{spec: {volumeName: wedge}, status: {phase: Bound}}"))
	member.Await(in("apps/v1", "Deployment", "web"), protected, testbed.Has(`metadata: {annotations: {deployment.kubernetes.io/revision: "1"}}`))
	member.Await(in("v1", "Endpoints", "web"))
	shell(t, tenant+"delete replicasets,endpoints --all")

	t.Log("a subresource changes neither the body nor the marks for good")
	shell(t, tenant+`patch quota quota --subresource status --type merge -p '{"status": {"used": {"secrets": "2"}}}'`)
	require.Contains(t, fails(t, tenant+`patch quota quota --subresource status --type merge -p '{"metadata": {"labels": null}}'`), refusalOf("wedge"))
	shell(t, tenant+"scale deployment web --replicas 3")
	member.Await(in("apps/v1", "Deployment", "web"), testbed.Has("spec: {replicas: 1}"))
	fleet.HubCluster.For(t).Await(wedge, testbed.Ready)

	t.Log("a cluster admin gets through, and finalizers come off, with no hub to help")
	require.NoError(t, fleet.Hub.Stop())
	defer func() { require.NoError(t, fleet.Hub.Start()) }()
	shell(t, admin+opening)
	shell(t, tenant+`patch networkpolicy deny --type merge -p '{"metadata": {"finalizers": ["example.com/mine"]}}'`)
	shell(t, admin+"delete networkpolicy deny --wait=false")
	require.Contains(t, fails(t, tenant+`patch networkpolicy deny --type merge -p '{"spec": {"egress": [{}]}}'`), refusalOf("wedge"))
	shell(t, tenant+`patch networkpolicy deny --type merge -p '{"metadata": {"finalizers": null}}'`)
	member.AwaitGone(networkPolicy("wedge"))

	t.Log("garbage is collected, and the namespace can be deleted")
	member.Verify(testbed.ConfigMap("wedge", "owned"), protected)
	shell(t, tenant+"delete secret owner")
	member.AwaitGone(testbed.ConfigMap("wedge", "owned"))
	shell(t, tenant+"delete namespace wedge --wait=false")
	member.AwaitGone(testbed.Namespace("wedge"))
}

func TestOnlyDeletionAndMarksAreRefusedWhereFieldsAreLeftToOthers(t *testing.T) {
	text := policy("shared", v1.ModeProtect, []string{
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {color: red}}`,
		`patch {apiVersion: v1, kind: ServiceAccount, metadata: {name: default}, imagePullSecrets: [{name: regcred}]}`,
	}, "useServerSideApply: true")
	tenant := tenantOf(t, "shared", "shared")
	join(t, canary, "--protect", text)
	fleet.HubCluster.For(t).Await(apply(t, text), testbed.Ready)

	shell(t, tenant+`patch configmap settings -p '{"data": {"color": "blue", "own": "kept"}}'`)
	canary.For(t).Await(testbed.ConfigMap("shared", "settings"), testbed.Has("data: {color: red, own: kept}"))
	require.Contains(t, fails(t, tenant+"delete configmap settings"), refusalOf("shared"))
	require.Contains(t, fails(t, tenant+"label configmap settings fleetgen.io/protected-"), refusalOf("shared"))
	shell(t, tenant+`patch serviceaccount default --type merge -p '{"imagePullSecrets": null}'`)
	canary.For(t).Await(testbed.Ref{APIVersion: "v1", Kind: "ServiceAccount", Namespace: "shared", Name: "default"}, testbed.Has("imagePullSecrets: [{name: regcred}]"))
}

func TestMemberThatDoesNotRefuseIsNeverReady(t *testing.T) {
	hub, text := fleet.HubCluster.For(t), policy("bare", v1.ModeProtect, []string{denyAll})
	tenant := tenantOf(t, "bare", "bare")
	join(t, canary, "--protect=false", text)
	var policies v1.GeneratingPolicyList
	changes, err := fleet.HubCluster.Client.Watch(t.Context(), &policies)
	require.NoError(t, err)
	defer changes.Stop()
	testbed.Eventually(t, func() error { // An admission policy of an earlier test ends a moment after its deletion.
		_, err := try(t, tenant+"create --dry-run=server -f -", `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a",
			"labels": {"fleetgen.io/protected": "whole"}, "annotations": {"fleetgen.io/protection": "bare ConfigMap/bare/a"}}}`)
		return err
	})

	bare := apply(t, text)
	lacking := testbed.Problem(v1.ReasonUnprotected, "--protect")
	hub.Await(bare, lacking, testbed.Has("status: {downstreams: 1}"))
	shell(t, tenant+opening)
	canary.For(t).Await(networkPolicy("bare"), testbed.Has("spec: {ingress: null}"))
	preview, _ := try(t, "hub diff -f -", text)
	require.Contains(t, preview, "unprotected: the member does not refuse")
	last := hub.Patch(bare, "metadata: {annotations: {seen: all}}")
	for change := range changes.ResultChan() {
		seen, _ := change.Object.(*v1.GeneratingPolicy)
		require.Zero(t, seen.Status.ReadyMembers)
		if seen.ResourceVersion == last.GetResourceVersion() {
			break
		}
	}

	t.Log("the printed manifests do as well as a join, and a binding that only warns does not")
	manifests := shell(t, "hub join canary --protect --dry-run")
	shell(t, "kubectl --context canary apply -f -", manifests[strings.Index(manifests, "# Whoever has this role"):])
	hub.Await(bare, testbed.Ready)
	require.Contains(t, fails(t, tenant+opening), refusalOf("bare"))
	shell(t, `kubectl --context canary patch validatingadmissionpolicybinding fleetgen-protection --type merge -p '{"spec": {"validationActions": ["Warn"]}}'`)
	hub.Await(bare, lacking)
	shell(t, "hub join canary --member-context canary")
	hub.Await(bare, testbed.Ready)

	t.Log("a member that leaves stays protected until the hub is revoked")
	require.Regexp(t, "the objects of policy bare stay protected.*--revoke", shell(t, "hub leave canary"))
	require.Contains(t, fails(t, tenant+opening), refusalOf("bare"))
	shell(t, "hub leave canary --revoke --member-context canary")
	require.NotContains(t, shell(t, "kubectl --context canary get validatingadmissionpolicies,validatingadmissionpolicybindings,clusterroles -o name"), "fleetgen")
	testbed.Eventually(t, func() error {
		_, err := try(t, tenant+opening)
		return err
	})
}
