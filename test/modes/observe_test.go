package modes

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

var observing = testbed.Condition(v1.ConditionReady, metav1.ConditionTrue, v1.ReasonObserving)

func counts(compliant, missing, different int) testbed.Check {
	return testbed.Has(fmt.Sprintf("status: {observed: {compliant: %d, missing: %d, different: %d}}", compliant, missing, different))
}

func compliant(status metav1.ConditionStatus, mentions ...string) testbed.Check {
	return testbed.Condition(v1.ConditionCompliant, status, "", mentions...)
}

// requireOnlyReads requires that the hub has made no request since some earlier ones that could write, not even as a dry run.
func requireOnlyReads(t *testing.T, m *testbed.Member, earlier testbed.Requests) {
	t.Helper()
	requests := byHub(t, m)[len(earlier):]
	require.NotEmpty(t, requests.Verb("watch"))
	require.Empty(t, requests.Where(func(r testbed.Request) bool {
		return r.Verb != "get" && r.Verb != "list" && r.Verb != "watch" && !strings.HasPrefix(r.Resource, "selfsubject") || r.Code == http.StatusForbidden
	}))
}

func TestFleetIsObservedWithReadOnlyCredentials(t *testing.T) {
	hub, text := fleet.HubCluster.For(t), policy("audit", v1.ModeObserve, []string{denyAll})
	earlier := map[*testbed.Member]testbed.Requests{}
	for _, m := range fleet.Members {
		namespace(t, m, "audit-same", "audit", denyAll)
		namespace(t, m, "audit-none", "audit")
		earlier[m] = byHub(t, m)
		join(t, m, "", text)
		require.Equal(t, "no\n", fails(t, "kubectl auth can-i create networkpolicies --as system:serviceaccount:fleetgen-system:fleetgen-hub --context "+m.Name))
	}
	namespace(t, prod, "audit-open", "audit", allowAll)
	require.NotRegexp(t, "create|update|patch|delete", shell(t, "hub rbac -f -", text))
	preview, _ := try(t, "hub diff -f -", text)
	require.Contains(t, preview, "Only observed: 2 compliant, 2 missing, 1 different.")

	audit := apply(t, text)
	hub.Await(audit, observing, counts(2, 2, 1), compliant(metav1.ConditionFalse, "canary", "prod"))
	t.Run("every view has the counts", everyViewHasTheCounts)

	t.Log("the counts follow the members")
	prod.For(t).Patch(networkPolicy("audit-same"), `metadata: {labels: {audit: null}}`)
	hub.Await(audit, observing, counts(1, 2, 2))
	prod.For(t).Delete(networkPolicy("audit-open"))
	hub.Await(audit, observing, counts(1, 3, 1))
	for _, m := range fleet.Members {
		namespace(t, m, "audit-same", "audit", denyAll)
		namespace(t, m, "audit-none", "audit", denyAll)
	}
	hub.Await(audit, observing, counts(4, 1, 0), compliant(metav1.ConditionFalse, "prod"))
	apply(t, exception("audit", "audit-open"))
	hub.Await(audit, observing, counts(4, 0, 0), compliant(metav1.ConditionTrue), testbed.Has("status: {exemptTriggers: 1}"))

	t.Log("a policy that cannot see is neither Ready nor compliant")
	hub.Apply(policy("audit", v1.ModeObserve, []string{denyAll, `{apiVersion: v1, kind: LimitRange, metadata: {name: unseen}, spec: {limits: []}}`}))
	hub.Await(audit, testbed.Problem(v1.ReasonForbidden, "limitranges"), compliant(metav1.ConditionUnknown))

	require.NoError(t, fleet.HubCluster.Remove(t.Context(), audit))
	for _, m := range fleet.Members {
		m.For(t).Verify(networkPolicy("audit-same"))
		require.Empty(t, byHub(t, m)[len(earlier[m]):].Verb("create", "update", "patch", "delete").Where(func(r testbed.Request) bool {
			return !strings.HasPrefix(r.Resource, "selfsubject")
		}))
	}
}

func everyViewHasTheCounts(t *testing.T) {
	const all = "2 compliant, 2 missing, 1 different"
	assert.Equal(t, []string{
		"canary audit-none/deny missing", "canary audit-same/deny in sync",
		"prod audit-none/deny missing", "prod audit-open/deny stale", "prod audit-same/deny in sync",
	}, inventory(t, "audit"))
	assert.Contains(t, shell(t, "hub status audit"), "Compliant: False, with "+all)
	assert.Contains(t, shell(t, "hub explain networkpolicy/deny -n audit-open --member prod"), "only observes: it differs in spec.ingress")
	checked, _ := try(t, "hub check")
	assert.Contains(t, checked, "policy audit only observes, and counts "+all)

	metrics, err := fleet.Hub.Metrics(t.Context())
	require.NoError(t, err)
	for state, count := range map[string]float64{"compliant": 2, "missing": 2, "different": 1} {
		assert.InDelta(t, count, metrics[`fleetgen_policy_observed_objects{group="fleetgen.io",policy="audit",state="`+state+`"}`], 0, state)
	}

	page, err := testbed.StartPage(t.Context(), fleet.HubCluster.Kubeconfig(fleet.HubCluster.Token(testbed.AdminUser)))
	require.NoError(t, err)
	defer func() { require.NoError(t, page.Stop()) }()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, page.URL, nil)
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	front, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	assert.Regexp(t, `(?s)Only observed.*audit.*2 compliant.*2 missing.*1 different`, string(front))

	module, err := testbed.Go("list", "-m", "-f", "{{.Dir}}", "github.com/openreports/reports-api")
	require.NoError(t, err)
	definitions, err := os.ReadFile(filepath.Join(strings.TrimSpace(module), "config", "install.yaml"))
	require.NoError(t, err)
	fleet.HubCluster.For(t).Apply(string(definitions))
	testbed.Eventually(t, func() error {
		results, _ := try(t, `kubectl get clusterreports -o jsonpath='{range .items[*].results[*]}{.resources[0].name} {.result}: {.message};{end}'`)
		if !strings.Contains(results, "prod fail: 1 compliant, 1 missing, 1 different") {
			return fmt.Errorf("the reports have %s", results)
		}
		return nil
	})
}

const widgets = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}, spec: {
  group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true,
  schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}, color: {type: string, default: red}}}}}}}]}}`

func TestObserverTellsDefaultsFromDifferencesOrSaysThatItCannot(t *testing.T) {
	const (
		widget  = `{apiVersion: example.com/v1, kind: Widget, metadata: {name: widget}, spec: {size: 1}}`
		service = `{apiVersion: v1, kind: Service, metadata: {name: service}, spec: {type: ExternalName, externalName: localhost}}`
		quota   = `{apiVersion: v1, kind: ResourceQuota, metadata: {name: quota}, spec: {hard: {memory: 1024Mi}}}`
		binding = `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: binding}, roleRef: {kind: ClusterRole, name: view}, subjects: [{kind: Group, name: a}]}`
		account = `{apiVersion: v1, kind: ServiceAccount, metadata: {name: patched}, imagePullSecrets: [{name: regcred}]}`
	)
	prod.For(t).Apply(widgets)
	namespace(t, prod, "kinds-same", "kinds", widget, service, quota, binding, strings.Replace(account, "}]", "}, {name: own}]", 1))
	namespace(t, prod, "kinds-other", "kinds", strings.Replace(widget, "size: 1", "size: 1, color: blue", 1), strings.Replace(service, "localhost", "other.localhost", 1),
		strings.Replace(quota, "1024Mi", "1024Mi, pods: 1", 1), strings.Replace(binding, "}]", "}, {kind: User, name: b}]", 1), strings.Replace(account, "regcred", "own", 1))
	text, earlier := policy("kinds", v1.ModeObserve, []string{widget, service, quota, binding, "patch " + account}), byHub(t, prod)
	join(t, prod, "", widgets, text)

	kinds := apply(t, text)
	fleet.HubCluster.For(t).Await(kinds, observing, counts(4, 0, 5), testbed.Has("status: {observed: {undecided: 1}}"))
	require.ElementsMatch(t, []string{
		"prod kinds-same/widget in sync", "prod kinds-same/quota in sync", "prod kinds-same/binding in sync", "prod kinds-same/patched in sync", "prod kinds-same/service undecided",
		"prod kinds-other/widget stale", "prod kinds-other/quota stale", "prod kinds-other/binding stale", "prod kinds-other/patched stale", "prod kinds-other/service stale",
	}, inventory(t, "kinds"))

	prod.For(t).Patch(testbed.Namespace("kinds-other"), "metadata: {labels: {for: null}}")
	fleet.HubCluster.For(t).Await(kinds, observing, counts(4, 0, 0), compliant(metav1.ConditionUnknown, "only a dry run could tell"))
	requireOnlyReads(t, prod, earlier)
}

func TestEveryKindOfPolicyObserves(t *testing.T) {
	hub := fleet.HubCluster.For(t)
	const (
		settings = `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {color: red}}`
		legacy   = `{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: old, annotations: {fleetgen.io/mode: Observe}}, spec: {rules: [{name: settings,
  match: {any: [{resources: {kinds: [Namespace], selector: {matchLabels: {for: every}}}}]}, generate: {generateExisting: true, synchronize: true,
  apiVersion: v1, kind: ConfigMap, name: settings, namespace: "{{request.object.metadata.name}}", data: {data: {color: red}}}}]}}`
		onHub = `{apiVersion: fleetgen.io/v1, kind: GeneratingPolicy, metadata: {name: on-hub}, spec: {mode: Observe, triggerSource: Hub,
  evaluation: {synchronize: {enabled: true}, generateExisting: {enabled: true}},
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE, UPDATE]}], objectSelector: {matchLabels: {for: every}}},
  generate: [{expression: 'generator.apply(object.metadata.name, [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}, "data": object.data}])'}]}}`
		namespaced = `{apiVersion: fleetgen.io/v1, kind: NamespacedGeneratingPolicy, metadata: {namespace: every-a, name: own}, spec: {mode: Observe, oncePerCluster: true,
  evaluation: {synchronize: {enabled: true}}, generate: [{template: {value: "` + settings + `"}}]}}`
	)
	namespace(t, prod, "every-a", "every", settings, `{apiVersion: v1, kind: ServiceAccount, metadata: {name: fleetgen}}`,
		`{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: fleetgen}, roleRef: {kind: ClusterRole, name: view},
		  subjects: [{kind: ServiceAccount, name: fleetgen, namespace: every-a}]}`)
	namespace(t, prod, "every-b", "every")
	hub.Apply(`{apiVersion: v1, kind: Namespace, metadata: {name: every-a}}`)
	apply(t, `{apiVersion: v1, kind: ConfigMap, metadata: {namespace: fleetgen-sources, name: every-a, labels: {for: every}}, data: {color: blue}}`)
	earlier := byHub(t, prod)
	testbed.NeedControllerManager(t)
	shell(t, "hub join prod --member-context prod --role=")
	t.Cleanup(func() { require.NoError(t, fleet.Unregister(context.Background(), prod.Name)) })

	old := apply(t, legacy)
	hub.Await(old, observing, counts(1, 1, 0), compliant(metav1.ConditionFalse, "rule settings"))
	hub.Await(apply(t, onHub), observing, counts(0, 0, 1))
	hub.Await(apply(t, namespaced), observing, counts(1, 0, 0), compliant(metav1.ConditionTrue))
	requireOnlyReads(t, prod, earlier)

	t.Log("the annotation alone changes a legacy policy's mode")
	hub.Patch(old, "metadata: {annotations: {fleetgen.io/mode: observe}}")
	hub.Await(old, testbed.NotReady(v1.ReasonInvalid, "not Observe, Repair or Protect"))
	hub.Patch(old, "metadata: {annotations: {fleetgen.io/mode: Repair}}")
	prod.For(t).Await(testbed.ConfigMap("every-b", "settings"))
}

func TestCanaryRepairsWhileProductionObserves(t *testing.T) {
	hub := fleet.HubCluster.For(t)
	const waves = `rollout: {haltOn: NewProblems, waves: [{name: canary, clusterSelector: {matchLabels: {stage: canary}}}, {name: prod, manual: true}]}`
	observe, repair := policy("waves", v1.ModeObserve, []string{denyAll}), policy("waves", v1.ModeRepair, []string{denyAll}, "adopt: Identical", waves)
	for _, m := range fleet.Members {
		namespace(t, m, "waves-same", "waves", denyAll)
		namespace(t, m, "waves-none", "waves")
	}
	namespace(t, prod, "waves-open", "waves", allowAll)
	same, open, earlier := canary.For(t).Verify(networkPolicy("waves-same")), prod.For(t).Verify(networkPolicy("waves-open")), byHub(t, prod)
	join(t, canary, "", repair)
	join(t, prod, "", repair)
	waving := apply(t, observe)
	hub.Await(waving, observing, counts(2, 2, 1))

	hub.Apply(repair)
	hub.Await(waving, testbed.NotReady(""), counts(1, 1, 1), testbed.Has("status: {downstreams: 2, rollout: {gate: wave/prod, updatedMembers: 1}}"))
	canary.For(t).Verify(networkPolicy("waves-same"), testbed.SameAs(same), testbed.Has("metadata: {generation: 1, labels: {app.kubernetes.io/managed-by: fleetgen}}"))
	canary.For(t).Patch(networkPolicy("waves-none"), "spec: {ingress: [{}]}")
	prod.For(t).Patch(networkPolicy("waves-same"), "spec: {ingress: [{}]}")
	canary.For(t).Await(networkPolicy("waves-none"), testbed.Has("spec: {ingress: null}"))
	hub.Await(waving, counts(0, 1, 2))
	require.Equal(t, []string{
		"canary waves-none/deny in sync", "canary waves-same/deny in sync", "prod waves-none/deny missing", "prod waves-open/deny stale", "prod waves-same/deny stale",
	}, inventory(t, "waves"))
	requireOnlyReads(t, prod, earlier)

	t.Log("what differs is not adopted, until it agrees")
	shell(t, "hub rollout promote waves")
	hub.Await(waving, testbed.Problem(v1.ReasonConflict, "waves-open", "adopt: Identical", "spec.ingress"))
	prod.For(t).Verify(networkPolicy("waves-open"), testbed.Unchanged(open))
	prod.For(t).Patch(networkPolicy("waves-open"), "spec: {ingress: null}")
	prod.For(t).Patch(networkPolicy("waves-same"), "spec: {ingress: null}")
	hub.Await(waving, testbed.Ready, testbed.Has("status: {downstreams: 5, observed: null}"))

	t.Log("going back to Observe deletes nothing, nor does deleting the policy then")
	hub.Apply(policy("waves", v1.ModeObserve, []string{strings.Replace(denyAll, "name: deny", "name: other", 1)}))
	hub.Await(waving, observing, counts(0, 5, 0))
	earlier = byHub(t, prod)
	hub.Delete(waving)
	hub.AwaitGone(waving)
	require.Empty(t, byHub(t, prod)[len(earlier):].WriteAttempts())
	prod.For(t).Verify(networkPolicy("waves-none"))
}

func TestObserverKeepsNothingThatAnotherPolicyGivesUp(t *testing.T) {
	hub, maker := fleet.HubCluster.For(t), policy("maker", v1.ModeRepair, []string{denyAll})
	namespace(t, prod, "made", "maker")
	join(t, prod, "", maker)
	making, watching := apply(t, maker), apply(t, strings.Replace(policy("maker", v1.ModeObserve, []string{denyAll}), "{name: maker}", "{name: watcher}", 1))
	hub.Await(making, testbed.Ready)
	hub.Await(watching, observing, counts(1, 0, 0))

	require.NoError(t, fleet.HubCluster.Remove(t.Context(), making))
	prod.For(t).VerifyAbsent(networkPolicy("made"))
	hub.Await(watching, observing, counts(0, 1, 0))
}

func TestIdenticalObjectIsAdoptedOnlyIfNothingButMarksWouldChange(t *testing.T) {
	const service = `{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}`
	namespace(t, prod, "adopt-same", "adopt", service)
	namespace(t, prod, "adopt-more", "adopt", strings.Replace(service, "ports:", "sessionAffinity: ClientIP, ports:", 1))
	namespace(t, prod, "adopt-helm", "adopt", strings.Replace(service, "name: web", "name: web, labels: {app.kubernetes.io/managed-by: Helm}", 1))
	owner := prod.For(t).Verify(testbed.Namespace("default")).GetUID()
	namespace(t, prod, "adopt-owned", "adopt",
		strings.Replace(service, "name: web", fmt.Sprintf("name: web, ownerReferences: [{apiVersion: v1, kind: Namespace, name: default, uid: %q}]", owner), 1))
	same, more := testbed.Ref{APIVersion: "v1", Kind: "Service", Namespace: "adopt-same", Name: "web"}, testbed.Ref{APIVersion: "v1", Kind: "Service", Namespace: "adopt-more", Name: "web"}
	sameBefore, moreBefore := prod.For(t).Verify(same), prod.For(t).Verify(more)
	text := policy("adopt", v1.ModeRepair, []string{service}, "adopt: Identical")
	join(t, prod, "", text)

	fleet.HubCluster.For(t).Await(apply(t, text), testbed.Problem(v1.ReasonConflict, "adopt-more", "holds more"),
		testbed.Problem(v1.ReasonConflict, "adopt-helm", `kept by "Helm"`), testbed.Problem(v1.ReasonConflict, "adopt-owned", "kept by a Namespace"),
		testbed.Has("status: {downstreams: 1}"))
	require.Equal(t, sameBefore.Object["spec"], prod.For(t).Verify(same, testbed.SameAs(sameBefore)).Object["spec"])
	prod.For(t).Verify(more, testbed.Unchanged(moreBefore))
}

func TestObjectThatAgreesOnlyThroughAPatchIsNotAdopted(t *testing.T) {
	const wanted = `{apiVersion: v1, kind: ConfigMap, metadata: {name: theirs}, data: {a: ours}}`
	namespace(t, prod, "patched", "patched", strings.Replace(wanted, "ours", "original", 1))
	whole := policy("patched", v1.ModeRepair, []string{wanted}, "adopt: Identical")
	join(t, prod, "", whole)
	hub, object := fleet.HubCluster.For(t), testbed.ConfigMap("patched", "theirs")
	ref := apply(t, whole)
	hub.Patch(ref, `spec: {generate: [{patch: true, object: `+wanted+`}]}`)
	prod.For(t).Await(object, testbed.Has("data: {a: ours}"))

	hub.Patch(ref, `spec: {generate: [{object: `+wanted+`}]}`)
	hub.Await(ref, testbed.NotReady(v1.ReasonConflict))
	hub.Delete(ref)
	prod.For(t).Await(object, testbed.Has("{data: {a: original}, metadata: {labels: null}}"))
}

func TestModesThatCannotWorkAreRefused(t *testing.T) {
	oneShot := func(mode v1.Mode) string {
		return strings.Replace(policy("refused", mode, []string{denyAll}), "synchronize: {enabled: true}, ", "", 1)
	}
	for text, message := range map[string]string{
		oneShot(v1.ModeObserve): "evaluation.synchronize.enabled: true",
		oneShot(v1.ModeProtect): "evaluation.synchronize.enabled: true",
		`{apiVersion: fleetgen.io/v1, kind: NamespacedGeneratingPolicy, metadata: {namespace: default, name: refused}, spec: {mode: Protect, oncePerCluster: true,
		  evaluation: {synchronize: {enabled: true}}, generate: [{expression: "true"}]}}`: "a namespaced policy cannot have mode Protect",
	} {
		require.ErrorContains(t, fleet.HubCluster.Apply(t.Context(), text), message)
		require.Contains(t, fails(t, "hub rbac -f -", "# flow\n"+text), message)
	}
}
