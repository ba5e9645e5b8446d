package seeing

import (
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgen/fleetgen/internal/cli/ask"
	"github.com/fleetgen/fleetgen/test/scene"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// served is the scene with a server, and someone in each role.
type served struct {
	server
	viewer, previewer person
}

func TestServer(t *testing.T) {
	s := served{installRoles(t, true), personWith(t, "fleetgen-viewer"), personWith(t, "fleetgen-previewer")}
	t.Run("a viewer gets the answers that an admin does", s.viewerAnswers)
	t.Run("a viewer uses the whole page", s.viewerBrowses)
	t.Run("neither role gets more than it is meant to", s.rolesAreNarrow)
	t.Run("a previewer gets the diff that an admin does", s.previewerDiffs)
	t.Run("no preview depends on a Secret's value", s.previewsCarryNothingOut)
	t.Run("a hub trigger is shown member by member", s.hubTrigger)
	t.Run("a flood is refused, and leaves room", s.flood)
	t.Run("slow or down, it disturbs nobody", s.slowOrDown)
}

func (s served) viewerAnswers(t *testing.T) {
	apply(t, registryLogin(password))
	fleet.HubCluster.For(t).Await(apply(t, cloning("pull", "regcred")), testbed.Ready)
	for line, says := range map[string]string{
		"status deny-egress --all":                                    "Conflict (1)",
		"inventory --policy deny-egress --state missing":              "search",
		"inventory --source fleetgen-sources/regcred --state in-sync": "regcred",
		"inventory --state exempt -o json":                            "batch-migration",
		"inventory --search RESOURCEQUOTA/p*":                         "pod-quota",
		"explain --member member-1 quota/pods -n search":              "policy:   pod-quota",
		"explain --member member-2 netpol/deny-egress -n search":      "writers:",
	} {
		answer := s.viewer.runs(t, 0, line)
		assert.Contains(t, answer, says)
		assert.Equal(t, admin().runs(t, 0, line+" --via members"), answer, line)
	}
	assert.Contains(t, s.viewer.runs(t, 1, "inventory --member nowhere"), "there is no member nowhere")
}

func (s served) viewerBrowses(t *testing.T) {
	b := browse(t, fleet.HubCluster.Kubeconfig(s.viewer.token))
	b.sees("Member edge-1", "Conflict Policy deny-egress")
	b.await(`document.getElementById("pulse").innerText.trim() === ""`)
	b.follow("What it changes")
	b.sees(`"80"`, `"50"`)
	b.look("edit")
	for _, view := range []string{"Policies", "Members", "Exceptions"} {
		b.follow(view)
		b.await(`document.querySelectorAll("tbody tr[id]").length > 0`)
	}
	b.search("checkout")
	b.follow("checkout/deny-egress")
	b.sees("in sync for policy deny-egress", "Where it comes from")
}

func (s served) rolesAreNarrow(t *testing.T) {
	assert.Contains(t, s.viewer.runs(t, 2, "diff --delete pod-quota"), "ask for the ClusterRole fleetgen-previewer")
	for _, p := range []person{s.viewer, s.previewer} {
		c, err := client.New(fleet.HubCluster.Config(p.token), client.Options{})
		require.NoError(t, err)
		for _, list := range []client.ObjectList{&corev1.SecretList{}, &appsv1.ControllerRevisionList{}} {
			assert.True(t, apierrors.IsForbidden(c.List(t.Context(), list, client.InNamespace(testbed.HubNamespace))))
		}
		assert.Contains(t, p.runs(t, 1, "suspend pod-quota"), "forbidden")
		assert.Contains(t, p.runs(t, 1, "explain --member member-1 --on-hub secret/member-1 -n "+testbed.HubNamespace), "no policy sees it")
	}
	const reading = `{apiVersion: v1, kind: ConfigMap, metadata: {name: "(( hub.get('v1', 'secrets', 'fleetgen-system', 'member-1').type ))"}}`
	assert.Contains(t, s.previewer.runs(t, 2, "diff -f -", scene.Policy("reading", reading)), "outside the hub's --source-namespaces")

	// Whoever reaches the server itself cannot speak for a user.
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "https://"+s.address+ask.Topic{Resource: ask.Questions, Name: "inventory"}.Path()+"?q={}", nil)
	require.NoError(t, err)
	request.Header = http.Header{"X-Remote-User": {testbed.AdminUser}, "X-Remote-Group": {"system:masters"}}
	direct := &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	defer direct.CloseIdleConnections()
	response, err := direct.RoundTrip(request)
	require.NoError(t, err)
	defer response.Body.Close()
	assert.Equal(t, http.StatusUnauthorized, response.StatusCode)
}

func (s served) previewerDiffs(t *testing.T) {
	const note = `{apiVersion: v1, kind: ConfigMap, metadata: {name: note}, data: {text: %s}}`
	withNote := func(text string) string {
		return strings.TrimSuffix(cloning("pull", "regcred"), "]") + ", {object: " + fmt.Sprintf(note, text) + "}]"
	}
	same := func(code int, says string, line string, documents ...string) {
		t.Helper()
		answer := s.previewer.runs(t, code, line, documents...)
		assert.Contains(t, answer, says)
		assert.Equal(t, admin().runs(t, code, line, documents...), answer)
	}
	apply(t, registryLogin(password))
	same(1, "12 to create", "diff -f -", withNote("first"))
	pull := apply(t, withNote("first"))
	fleet.HubCluster.For(t).Await(pull, testbed.Ready)
	same(0, "no changes", "diff -f - --summary", withNote("first"))
	same(1, "+  text: second", "diff -f -", withNote("second"))
	same(1, "12 to delete", "diff --delete pull --summary")
	same(2, "standard input, document 1, line 10", "diff -f -", scene.Policy("broken", `{apiVersion: v1, kind: ConfigMap, metadata: {name: "(( nothing ))"}}`))
	same(1, "6 to create", "diff -f - --summary", scene.Policy("drawn", `{apiVersion: v1, kind: Secret, metadata: {name: drawn}, stringData: {a: "(( random() ))"}}`))
	assert.Contains(t, s.previewer.runs(t, 1, "diff -f - --summary", registryLogin("other")), "6 unknown (incomplete)")

	admin().runs(t, 0, "suspend pull")
	apply(t, registryLogin("rotated"))
	same(1, "6 to update", "diff -f - --summary", withNote("first"))
	admin().runs(t, 0, "resume pull")
}

// previewsCarryNothingOut has each of some policies try to tell whether a Secret has one value. With another it must get the same answer.
func (s served) previewsCarryNothingOut(t *testing.T) {
	const source = `hub.get('v1', 'secrets', 'fleetgen-sources', 'regcred')`
	guess := base64.StdEncoding.EncodeToString([]byte(password))
	isGuess := source + `.data.password == '` + guess + `'`
	named := func(expression string) string {
		return scene.Policy("probe", `{apiVersion: v1, kind: ConfigMap, metadata: {name: "(( `+expression+` ))"}}`)
	}
	writing := func(name string, spec ...string) string {
		return scene.Policy("probe", `{apiVersion: v1, kind: Secret, metadata: {name: `+name+`}, data: {password: `+guess+`}}`, spec...)
	}
	probes := []string{
		named(`string(base64.decode(` + source + `.data.password))`),
		named(`string(base64.decode(resource.get('v1', 'secrets', 'batch', 'own').data.password))`),
		named(`resource.get('v1', 'secrets', 'batch', 'own').metadata.annotations.copy`),
		named(`sha256(json.marshal(resource.get('v1', 'configmaps', 'batch', 'derived')))`),
		named(`string(1 / (` + isGuess + ` ? 0 : 1))`),
		named(isGuess + ` ? string(lists.range(9000).map(a, lists.range(9000)).size()) : 'cheap'`),
		scene.Policy("probe", `{apiVersion: v1, kind: ConfigMap, metadata: {name: counted}}`, `matchConditions: [{name: a, expression: "`+isGuess+`"}]`),
		writing("own", "adopt: Identical"),
		writing("regcred", "replaces: [pull]"),
		strings.Replace(writing("regcred"), "name: probe", "name: pull", 1),
		strings.Replace(writing("own"), "}}]", "}, patch: true}]", 1),
		scene.Policy("derived", `{apiVersion: v1, kind: ConfigMap, metadata: {name: derived}, data: {password: `+guess+`}}`),
		registryLogin(password),
	}
	policies := []testbed.Ref{
		apply(t, cloning("pull", "regcred")),
		apply(t, scene.Policy("derived", `{apiVersion: v1, kind: ConfigMap, metadata: {name: derived}, data: {password: "(( `+source+`.data.password ))"}}`)),
	}
	member := fleet.Members[0]
	t.Cleanup(func() { require.NoError(t, member.Remove(context.Background(), testbed.Secret("batch", "own"))) })
	var answers [2][]string
	for i, value := range []string{password, "another-value"} {
		apply(t, registryLogin(value))
		member.For(t).Apply(`{apiVersion: v1, kind: Secret, metadata: {namespace: batch, name: own, annotations: {copy: ` + value + `}}, stringData: {password: ` + value + `}}`)
		holds := testbed.Has(`data: {password: ` + base64.StdEncoding.EncodeToString([]byte(value)) + `}`)
		for _, namespace := range []string{"batch", "checkout", "search"} {
			member.For(t).Await(testbed.Secret(namespace, "regcred"), holds)
			member.For(t).Await(testbed.Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: namespace, Name: "derived"}, holds)
		}
		for _, policy := range policies {
			fleet.HubCluster.For(t).Await(policy, testbed.Ready)
		}
		for _, probe := range probes {
			answers[i] = append(answers[i], s.previewer.runs(t, 1, "diff --member member-1 -f -", probe))
		}
	}
	for i, answer := range answers[0] {
		assert.Equal(t, answer, answers[1][i], probes[i])
		assert.NotContains(t, answer, password)
		assert.NotContains(t, answer, guess)
		if !strings.Contains(probes[i], "replaces") { // Whatever the values are, that one takes the objects over.
			assert.Contains(t, answer, "unknown", probes[i])
		}
	}
}

func (s served) hubTrigger(t *testing.T) {
	class := func(name, member string) {
		apply(t, `{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: `+name+`, labels: {member: `+member+`}}, value: 1}`)
	}
	policy := apply(t, `{apiVersion: fleetgen.io/v1, kind: GeneratingPolicy, metadata: {name: classes}, spec: {triggerSource: Hub,
		evaluation: {synchronize: {enabled: true}, generateExisting: {enabled: true}},
		matchConstraints: {objectSelector: {matchExpressions: [{key: member, operator: Exists}]},
			resourceRules: [{apiGroups: [scheduling.k8s.io], apiVersions: [v1], resources: [priorityclasses], operations: [CREATE, UPDATE]}]},
		clusterSelector: {matchExpressions: [{key: stage, operator: Exists}]},
		matchConditions: [{name: member, expression: "object.metadata.labels.member == cluster.name"}],
		generate: [{template: {interpolate: cel, value: '{apiVersion: v1, kind: ConfigMap, metadata: {namespace: batch, name: "(( object.metadata.name ))"}}'}}]}}`)
	fleet.HubCluster.For(t).Await(policy, testbed.Ready)
	admin().runs(t, 0, "suspend classes")
	class("gold", "member-2")
	class("lost", "membre-2")
	assert.Regexp(t, `not yet served(?s:.*)member-2 +classes +pending .*suspended(?s:.*)member-1 +classes +not wanted`, s.viewer.runs(t, 0, "status priorityclass/gold"))
	assert.Contains(t, s.viewer.runs(t, 1, "status priorityclass/gold --wait --timeout 1s"), "gave up")
	assert.Contains(t, s.viewer.runs(t, 1, "status priorityclass/lost --wait"), "no member wants it")
	assert.Contains(t, s.viewer.runs(t, 1, "status priorityclass/none"), "does not exist on the hub")
	assert.Contains(t, s.viewer.runs(t, 1, "status team-a/none"), "there is no policy team-a/none")

	waiting := s.viewer.command(t, "status priorityclass/gold --wait")
	require.NoError(t, waiting.Start())
	admin().runs(t, 0, "resume classes")
	require.NoError(t, waiting.Wait())
	fleet.Members[1].For(t).Verify(testbed.Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: "batch", Name: "gold"})
	assert.Regexp(t, `member-2 +classes +served +configmaps batch/gold`, admin().runs(t, 0, "status priorityclass/gold --via members"))

	b := browse(t, fleet.HubCluster.Kubeconfig(s.viewer.token))
	b.search("configmap/gold")
	b.follow("batch/gold")
	b.follow("priorityclasses.scheduling.k8s.io gold on the hub")
	b.sees("On the hub, for member member-2", "as a trigger, it generates", "--on-hub")
}

// flood takes all of one user's seats with previews that are never sent to their end.
func (s served) flood(t *testing.T) {
	c, err := rest.HTTPClientFor(fleet.HubCluster.Config(s.previewer.token))
	require.NoError(t, err)
	codes := make(chan int, 20)
	for range cap(codes) {
		body, sender := io.Pipe()
		defer sender.Close()
		go func() {
			request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, fleet.HubCluster.URL+ask.Topic{Resource: ask.Previews, Name: "diff"}.Path(), body)
			if response, err := c.Do(request); err == nil {
				codes <- response.StatusCode
				_ = response.Body.Close()
			}
		}()
	}
	for range cap(codes) - 2 {
		require.Equal(t, http.StatusTooManyRequests, <-codes)
	}
	assert.Contains(t, s.viewer.runs(t, 0, "inventory --policy pod-quota"), "in sync")
	assert.Contains(t, admin().runs(t, 1, "diff --via server --delete pod-quota --summary"), "6 to delete")
	fleet.HubCluster.For(t).Await(apply(t, scene.Policy("meanwhile", `{apiVersion: v1, kind: ConfigMap, metadata: {name: meanwhile}}`)), testbed.Ready)
}

func (s served) slowOrDown(t *testing.T) {
	require.NoError(t, s.Stop())
	assert.Contains(t, s.viewer.runs(t, 1, "inventory"), "the hub's server does not answer")
	assert.Contains(t, admin().runs(t, 0, "inventory --policy pod-quota"), "in sync")
	fleet.HubCluster.For(t).Await(apply(t, scene.Policy("meanwhile", `{apiVersion: v1, kind: ConfigMap, metadata: {name: meanwhile}}`)), testbed.Ready)

	s.Flags = append(s.Flags, "--max-time=1ns")
	s.start(t)
	assert.Contains(t, s.viewer.runs(t, 1, "inventory"), "longer than the server's --max-time")
}
