package seeing

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/scene"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestPageLeadsFromWhatIsWrongToOneObject(t *testing.T) {
	b := browse(t, asAdmin(fleet.HubCluster.Endpoint))
	b.sees("Unreachable Member edge-1 since", "hub join edge-1", "hub approve old-proxy", "Conflict Policy deny-egress", "hub rollout promote pod-quota --wave prod", "batch-migration ends")
	b.await(inOrder("hub keep old-proxy", "hub approve old-proxy"))
	b.look("now")
	b.follow("pod-quota")
	b.sees("canary", "1 of 1 enforce the change", "0 of 1 enforce the change · manual", "AwaitingWave", "behind", "History", "kind: ResourceQuota")
	b.look("policy")
	b.follow("Policies")
	b.look("policies")
	b.follow("old-proxy")
	b.sees("In member-2, 3 objects wait", "configmaps search/old-proxy")
	b.follow("Members")
	b.sees("edge-1", "v1.")
	b.look("members")
	b.follow("member-2")
	b.sees("stage=prod", "hub approve old-proxy --member member-2")
	b.look("member")
	b.follow("Exceptions")
	b.sees("batch-migration", expiry.Format("2 Jan 2006 15:04"))
	b.look("exceptions")

	b.search("search")
	b.sees("search/deny-egress", "missing", "stale", "held", "in sync")
	b.look("search")
	b.follow("search/pods")
	b.sees("in sync for policy pod-quota", "Where it comes from", "trigger namespaces search produces it")
	b.do(chromedp.Reload())
	b.look("object")
}

func TestPageUpdatesLiveAndSaysWhenItCannot(t *testing.T) {
	testbed.Long(t)
	proxy, err := testbed.StartProxy(fleet.HubCluster.Endpoint)
	require.NoError(t, err)
	defer proxy.Stop()
	b := browse(t, asAdmin(proxy.Endpoint))
	b.follow("Policies")
	b.await("window.stayed = true")
	b.await(`(document.querySelector("main a").focus(), document.activeElement.textContent === "deny-egress")`)
	apply(t, scene.Policy("newcomer", `{apiVersion: v1, kind: ConfigMap, metadata: {name: newcomer}}`))
	b.sees("newcomer")
	b.await(`document.activeElement.textContent === "deny-egress"`)

	heal := proxy.Cut()
	b.sees("This data is old", "newcomer")
	heal()
	b.await("!" + says("This data is old"))
	require.NoError(t, b.page.Stop())
	b.sees("does not answer")
	b.await(`window.stayed && document.title.includes("Old data")`)

	address, err := url.Parse(b.page.URL)
	require.NoError(t, err)
	again, err := testbed.StartPage(t.Context(), asAdmin(proxy.Endpoint), "--port", address.Port())
	require.NoError(t, err)
	defer func() { require.NoError(t, again.Stop()) }()
	b.sees("has been started again")
}

func TestHostileNamesStayTextAndSecretsStayAway(t *testing.T) {
	const hostile = `<img src=x onerror=window.pwned=1>'$(id)` + "\x1b[2J"
	fleet.Members[0].For(t).Apply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: ` + strconv.Quote(hostile) + `, labels: {tier: x}}}`)
	forRoles := strings.NewReplacer(`apiGroups: [""]`, `apiGroups: [rbac.authorization.k8s.io]`, "[namespaces]", "[clusterroles]", "(( object.metadata.name ))", "batch")
	apply(t, registryLogin(password))
	for _, policy := range []string{
		forRoles.Replace(scene.Policy("hostile", `{apiVersion: v1, kind: ConfigMap, metadata: {name: hostile}}`)), cloning("cloned", "regcred"),
		scene.Policy("written", `{apiVersion: v1, kind: Secret, metadata: {name: written}, stringData: {password: `+password+`}}`),
	} {
		fleet.HubCluster.For(t).Await(apply(t, policy), testbed.Ready)
	}
	shown := strings.Replace(hostile, "\x1b", `\x1b`, 1)
	assert.Contains(t, hub(t, 0, "explain --member member-1 configmap/hostile -n batch"), shown)
	assert.Contains(t, hub(t, 0, "inventory --policy hostile -o csv"), shown)

	b := browse(t, asAdmin(fleet.HubCluster.Endpoint))
	isClean := `!window.pwned && !document.querySelector("main img") && !/` + password + "|" + base64.RawStdEncoding.EncodeToString([]byte(password)) +
		`/.test(document.documentElement.outerHTML)`
	for _, object := range []string{"hostile", "regcred", "written"} {
		b.search("batch/")
		b.await(isClean)
		b.follow("batch/" + object)
		b.sees("in sync")
		b.await(isClean)
		if object == "hostile" {
			b.follow("clusterroles.rbac.authorization.k8s.io " + shown)
			b.sees("as a trigger, it", `'clusterroles.rbac.authorization.k8s.io/<img src=x onerror=window.pwned=1>'\''$(id)`)
			b.await(isClean)
		}
	}
	b.follow("written")
	b.sees("are not shown")
	b.await(isClean)

	before, _, _ := strings.Cut(scene.Policy("written", ""), "  generate:")
	unquoted := apply(t, before+`  generate: [{expression: 'generator.apply("a", [{"kind": "Secret", "stringdata" : {"a": unquotedvalue}}])'}]`)
	fleet.HubCluster.For(t).Await(unquoted, testbed.NotReady(v1.ReasonInvalid, "unquotedvalue"))
	b.sees("the rest is withheld")
	b.await("!" + says("unquotedvalue"))
	assert.NotContains(t, hub(t, 0, "status")+hub(t, 0, "explain --member member-1 namespace/batch"), "unquotedvalue")
}

func TestPageNeedsItsTokenAndALoopbackHost(t *testing.T) {
	page, err := testbed.StartPage(t.Context(), asAdmin(fleet.HubCluster.Endpoint))
	require.NoError(t, err)
	defer func() { require.NoError(t, page.Stop()) }()
	root, token, _ := strings.Cut(page.URL, "?")
	require.True(t, strings.HasPrefix(root, "http://127.0.0.1:"))
	for _, c := range []struct {
		method, path, host string
		code               int
	}{
		{"GET", "?" + token, "", 200}, {"GET", "?" + token, "localhost:9", 200}, {"GET", "?" + token, "rebound.example", 403},
		{"GET", "", "", 401}, {"GET", "static/page.js", "", 401}, {"GET", "?" + token + "x", "", 401},
		{"POST", "?" + token, "", 405}, {"GET", "policy?name=none&" + token, "", 404}, {"GET", "members?from=-5&" + token, "", 200},
	} {
		request, err := http.NewRequestWithContext(t.Context(), c.method, root+c.path, nil)
		require.NoError(t, err)
		request.Host = c.host
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, c.code, response.StatusCode, c)
		assert.Contains(t, response.Header.Get("Content-Security-Policy"), "default-src 'none'")
	}
}
