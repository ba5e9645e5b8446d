package faults

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"sigs.k8s.io/yaml"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// patching patches one object, given in CEL, in the trigger's namespace.
func patching(object string) change {
	return func(spec *v1.PolicySpec) {
		spec.Generate = []v1.Generation{{Expression: `generator.patch(object.metadata.namespace, [` + object + `])`}}
	}
}

func patchingAccount(fields string) change {
	return patching(`{"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "app"}, ` + fields + `}`)
}

var pullSecret = patchingAccount(`"imagePullSecrets": [{"name": "ours"}]`)

func (m *member) putAccount(fields string) testbed.Ref {
	m.s.t.Helper()
	return testbed.RefOf(m.Apply(fmt.Sprintf(`{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: %s, name: app}, %s}`, m.s.id, fields)))
}

func pulls(names ...string) testbed.Check {
	return testbed.Has(`imagePullSecrets: [{name: ` + strings.Join(names, "}, {name: ") + `}]`)
}

var unmarked = testbed.Has(`metadata: {annotations: null}`)

func TestOwnPullSecretSurvivesOursBeingAddedRepairedAndWithdrawn(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	var bodies atomic.Int32
	m.proxy.Inject(func(r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, "/serviceaccounts") && !strings.Contains(r.Header.Get("Accept"), "PartialObjectMetadata") {
			bodies.Add(1)
		}
		return false
	}, nil)
	s.enforce(pullSecret)
	m.put("a", "first")
	s.await(testbed.Problem(v1.ReasonWaiting, "serviceaccounts "+s.id+"/app"))

	account := m.putAccount(`imagePullSecrets: [{name: own}]`)
	original := m.Await(account, pulls("own", "ours"))
	s.await(testbed.Ready, hasStatus("patches: 1, downstreams: 0"))
	s.crash(nothing)
	s.awaitNewPass(testbed.Ready)
	assert.Len(t, m.requests().Resource("serviceaccounts").WriteAttempts(), 1)

	m.Patch(account, `imagePullSecrets: [{name: own}, {name: later}]`)
	m.Await(account, pulls("own", "later", "ours"))
	s.crash(func() { m.Delete(m.trigger("a")) })
	m.Await(account, pulls("own", "later"), testbed.SameAs(original), unmarked)

	m.put("a", "first")
	m.Await(account, pulls("own", "later", "ours"))
	m.Delete(account)
	inPlace := m.Verify(m.putAccount(`imagePullSecrets: [{name: ours}]`))
	s.awaitNewPass(testbed.Ready)
	s.hub.Delete(s.policy)
	s.hub.AwaitGone(s.policy)
	m.verifyUnchanged([]*testbed.Object{inPlace})
	assert.Zero(t, bodies.Load(), "lists and watches of whole accounts")
}

func TestEditOfTheOwnerDuringAPatchIsKept(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	account := m.putAccount(`imagePullSecrets: [{name: own}]`)
	s.enforce(pullSecret)
	var writing atomic.Bool
	heal := m.proxy.Inject(func(r *http.Request) bool { return r.Method == http.MethodPut && !writing.Swap(true) }, testbed.Hang)
	m.put("a", "first")
	awaitTrue(t, "the hub writes", writing.Load)
	m.Patch(account, `imagePullSecrets: [{name: own}, {name: meanwhile}]`)
	heal()
	m.Await(account, pulls("own", "meanwhile", "ours"))
}

func TestDroppedFieldIsPreviewedAndBraked(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	account := m.putAccount(`automountServiceAccountToken: true`)
	always := func(spec *v1.PolicySpec) { spec.Prune.Approval = v1.ApprovalAlways }
	s.enforce(always, patchingAccount(`"imagePullSecrets": [{"name": "old"}], "automountServiceAccountToken": false`))
	m.put("a", "first")
	m.Await(account, pulls("old"), testbed.Has(`automountServiceAccountToken: false`))
	s.await(testbed.Ready, hasStatus("patches: 1"))

	edited := s.hub.Verify(s.policy)
	edited.Object["spec"].(map[string]any)["generate"] = []any{map[string]any{"patch": true, "template": map[string]any{
		"value": `{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: ` + s.id + `, name: app}, imagePullSecrets: [{name: ours}]}`,
	}}}
	text, err := yaml.Marshal(edited)
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "policy.yaml")
	require.NoError(t, os.WriteFile(file, text, 0o600))
	preview, err := s.try("diff", "-f", file)
	require.ErrorContains(t, err, "exit status 1")
	assert.Regexp(t, `(?s)patch serviceaccounts.*\+- name: ours.*withdraw serviceaccounts.*Summary: 1 to patch, 1 to withdraw`, preview)

	s.submit(always, pullSecret)
	s.awaitHeld(1)
	m.Verify(account, pulls("old", "ours"))
	s.approve()
	m.Await(account, pulls("ours"), testbed.Has(`automountServiceAccountToken: true`))
	s.enforce(always, pullSecret, orphaning)
	s.hub.Delete(s.policy)
	m.Await(account, pulls("ours"), unmarked)
}

func TestPoliciesShareAnObjectAndTheOlderWinsAField(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	m := s.join(east, "east")
	account, younger := m.putAccount(`secrets: []`), testbed.Policy("a-younger-one")
	s.enforce(above("b"), patchingAccount(`"imagePullSecrets": [{"name": "ours"}], "automountServiceAccountToken": false`))
	testbed.NextSecond()
	s.submitAs(younger, patchingAccount(`"imagePullSecrets": [{"name": "ours"}, {"name": object.metadata.name}], "automountServiceAccountToken": true`))
	s.hub.Await(younger, testbed.Ready)
	m.put("a", "first")
	m.Await(account, pulls("ours", "a"), testbed.Has(`automountServiceAccountToken: true`))

	m.put("c", "first")
	m.Await(account, pulls("ours", "a", "c"), testbed.Has(`automountServiceAccountToken: false`))
	s.hub.Await(younger, testbed.Problem(v1.ReasonConflict, "automountServiceAccountToken", s.id))
	s.await(testbed.Ready)
	s.hub.Delete(s.policy)
	s.hub.Await(younger, testbed.Ready)
	m.Verify(account, pulls("ours", "a", "c"), testbed.Has(`automountServiceAccountToken: true`))
	s.hub.Delete(younger)
	m.Await(account, testbed.Has(`{imagePullSecrets: null, automountServiceAccountToken: null}`), unmarked)
}

func TestOlderPolicyWinsAFieldThatTheOwnerHadAlreadySet(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	account, younger := m.putAccount(`automountServiceAccountToken: false`), testbed.Policy("a-younger-one")
	s.enforce(patchingAccount(`"automountServiceAccountToken": false`))
	m.put("a", "first")
	s.await(testbed.Ready, hasStatus("triggers: 1"))
	testbed.NextSecond()
	s.submitAs(younger, patchingAccount(`"automountServiceAccountToken": true`))
	m.put("b", "first")
	s.hub.Await(younger, testbed.Problem(v1.ReasonConflict, "automountServiceAccountToken", s.id))
	m.Verify(account, testbed.Has(`automountServiceAccountToken: false`), unmarked)
}

func TestPolicyPatchesItsOwnTriggerWithoutLooping(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce(patching(`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": object.metadata.name, "labels": {"seen": "yes"}},
		"data": {"value": object.data.value + "!", "at": string(time.now()), "version": object.metadata.resourceVersion}}`),
		func(spec *v1.PolicySpec) {
			spec.MatchConditions = []admissionv1.MatchCondition{{Name: "new", Expression: `!("seen" in object.metadata.labels)`}}
		})
	m.put("a", "first")
	patched := m.Await(m.trigger("a"), hasValue("first!"))
	s.crash(nothing)
	s.awaitNewPass(testbed.Ready, hasStatus("patches: 1"))
	m.verifyUnchanged([]*testbed.Object{patched})
	s.hub.Delete(s.policy)
	m.Await(m.trigger("a"), testbed.Has(`{data: {value: first, at: null}, metadata: {labels: {seen: null}}}`), unmarked)
}

func TestListElementsAreKnownByTheMembersSchema(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	const pod = `{selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {
		containers: [{name: app, image: none, ports: [{containerPort: 53, protocol: UDP}, {containerPort: 80}]}]}}}`
	original := m.Apply(fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: %s, name: app}, spec: %s}`, s.id, pod))
	deployment := testbed.RefOf(original)
	s.enforce(patching(`{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "app"}, "spec": {"template": {"spec": {
		"tolerations": [{"key": "spot", "operator": "Exists"}],
		"containers": [{"name": "app", "ports": [{"containerPort": 53}, {"containerPort": 80, "name": "web"}],
			"resources": {"limits": {"cpu": "0.5"}}, "livenessProbe": {"httpGet": {"port": 80}}}]}}}}`))
	m.put("a", "first")
	m.Await(deployment, testbed.Has(`spec: {template: {spec: {containers: [{resources: {limits: {cpu: 500m}},
		ports: [{containerPort: 53, protocol: UDP}, {containerPort: 80, name: web}, {containerPort: 53, protocol: TCP}]}]}}}`))
	s.await(testbed.Ready, hasStatus("patches: 1"))
	m.Delete(m.trigger("a"))
	assert.Equal(t, original.Object["spec"], m.Await(deployment, unmarked).Object["spec"])
}

func TestPatchThatCannotHoldIsReported(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	account := m.putAccount(`secrets: []`)
	s.submitAs(testbed.Policy("whole"))
	s.enforce(patching(`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a-out"}, "data": {"more": "x"}}`))
	s.hub.Await(testbed.Policy("whole"), testbed.Ready)
	downstreams := m.serve("a")
	s.await(testbed.Problem(v1.ReasonConflict, "whole body policy whole"))
	m.verifyUnchanged(downstreams)

	s.submit(patchingAccount(`"misspelt": "x"`))
	s.await(testbed.Problem(v1.ReasonUnknownField, "misspelt"))

	s.enforce(pullSecret)
	testbed.Eventually(t, func() error {
		m.Patch(account, `imagePullSecrets: null`)
		_, err := s.HubCluster.Verify(t.Context(), s.policy, testbed.Problem(v1.ReasonContested, "the patch of"))
		return err
	})
	m.Await(account, pulls("ours"))

	m.Apply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: ` + s.id + `},
		rules: [{apiGroups: [""], resources: ["*"], verbs: [get, list, watch]}]}`)
	m.useAccount("reader", s.id)
	s.crash(m.register)
	s.submit(patchingAccount(`"imagePullSecrets": [{"name": "other"}]`))
	s.await(testbed.Problem(v1.ReasonForbidden, "serviceaccounts"))
}

func TestHubsOwnCredentialsCannotBePatched(t *testing.T) {
	s := begin(t)
	m := s.join(s.HubCluster, "self")
	astray := m.Apply(`{apiVersion: v1, kind: Secret, metadata: {namespace: ` + s.id + `, name: astray, labels: {fleetgen.io/member: "true"}}}`)
	s.enforce()
	m.put("a", "first")
	for _, target := range []testbed.Ref{testbed.Secret(testbed.HubNamespace, "self"), testbed.RefOf(astray)} {
		s.submit(func(spec *v1.PolicySpec) {
			spec.Generate[0].Expression = fmt.Sprintf(
				`generator.patch(%q, [{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": %q, "labels": {"env": "prod"}}}])`, target.Namespace, target.Name)
		})
		s.await(testbed.NotReady(v1.ReasonEvaluationFailed, "out of every policy's reach"))
		m.Verify(target, testbed.Has(`metadata: {labels: {env: null}}`))
	}
}
