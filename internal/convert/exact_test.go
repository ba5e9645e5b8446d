package convert_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/cli/render"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

func TestWhereJMESPathDiffersFromCEL(t *testing.T) {
	for source, want := range map[string]string{
		`[$s.containers[5].name, $s.hostname.x, $s.hostname[0], $s.absent[*].x, $m.name < ´1´]`:                    `[null, null, null, null, null]`,
		`[$s.absent || "", $s.absent || '', $s.absent == null, $s.hostNetwork == false]`:                           `[null, "", true, false]`,
		`[divide(´10´, ´2´) == $s.priority, to_number($m.labels.count) == ´3.0´]`:                                  `[true, true]`,
		`items($s.nodeSelector, 'k', 'v')[?k == 'disk'].join('=', [k, v])`:                                         `["disk=ssd"]`,
		`[$s.containers[::-1].name, sort_by($s.containers, &image)[0].name]`:                                       `[["proxy", "app"], "proxy"]`,
		`[add($m.annotations.memory, '1Gi'), multiply('1h', ´1.5´), divide('1Gi', '512Mi')]`:                       `["2Gi", "1h30m0s", 2]`,
		`[semver_compare($m.annotations.version, '>1.9.0 <2.0.0'), to_upper('ü')]`:                                 `[true, "Ü"]`,
		`[time_add('2030-01-01T23:00:00+01:00', '2h'), time_diff('2030-01-01T00:00:00Z', '2030-01-01T00:01:30Z')]`: `["2030-01-02T01:00:00+01:00", "1m30s"]`,
		`[images.containers.app.registry, images.containers.proxy.referenceWithTag]`:                               `["registry.example", "docker.io/envoy:latest"]`,
		`to_string('{{$m.annotations.odd}}')`:                                                                      `"(( 1 )) {{ a }} \"q\""`,
	} {
		t.Run(source, func(t *testing.T) { assertValue(t, "{{ "+expand(source)+" }}", want) })
	}
}

func TestAnErrorIsNeitherAResultNorAMismatch(t *testing.T) {
	const broken, never = `{key: "{{$s.absent}}", operator: Equals, value: x}`, `{key: "{{$m.name}}", operator: Equals, value: x}`
	uses := func(entry string) string {
		return `context: [{name: c, ` + entry + `}];preconditions: [{key: "{{c || 'x'}}", operator: Equals, value: y}]`
	}
	for _, rule := range []string{
		`preconditions: [` + broken + `, ` + never + `]`,
		`preconditions: {any: [` + broken + `], all: [` + never + `]}`,
		`preconditions: [{key: "{{length($s.absent)}}", operator: NotEquals, value: 1}]`,
		uses(`configMap: {namespace: shop, name: absent}`),
		uses(`apiCall: {urlPath: /api/v1/namespaces/shop/secrets/absent}`),
		uses(`variable: {jmesPath: "$s.containers[9]"}`),
		uses(`variable: {value: "{{$s.absent}}", jmesPath: a, default: d}`),
		uses(`variable: {jmesPath: "$s.{{$s.absent}}", default: d}`),
	} {
		out, printed := evaluate(t, legacy(append(strings.Split(expand(rule), ";"), onPods, marker)...), pod, false)
		assert.Empty(t, out.Objects, printed)
		assert.Len(t, out.Problems, 1, printed)
	}
	for _, operator := range []string{"Equals", "NotEquals", "AnyNotIn", "AllNotIn", "NotIn", "LessThan"} {
		nullKey := expand(`preconditions: [{key: "{{$s.containers[9]}}", operator: ` + operator + `, value: x}]`)
		assert.Empty(t, generated(t, legacy(onPods, nullKey, marker), pod), operator)
	}
}

func TestLabelsAreTextAndDataMayBeOneVariable(t *testing.T) {
	for data, want := range map[string]map[string]string{
		`{metadata: {labels: {a: 1, b: "{{$s.priority}}", c: "{{$s.hostNetwork}}"}}}`: {"a": "1", "b": "5", "c": "false"},
		`{metadata: {labels: "{{$s.{p: priority} }}"}}`:                               {"p": "5"},
		`{metadata: "{{$s.{labels: nodeSelector} }}"}`:                                {"disk": "ssd"},
		`"{{whole}}"`: {"a": "b"},
	} {
		const whole = `context: [{name: whole, variable: {value: {metadata: {labels: {a: b}}}}}]`
		objects := generated(t, legacy(onPods, whole, strings.Replace(marker, "data: {}", "data: "+expand(data), 1)), pod)
		require.Len(t, objects, 1, data)
		assert.Equal(t, want, objects[0].GetLabels())
		assert.Equal(t, "out", objects[0].GetNamespace())
	}
}

func TestAnEmptyAnyNeverHolds(t *testing.T) {
	inLoop := func(preconditions string) string {
		return `generate: {foreach: [{list: "request.object.spec.containers", preconditions: ` + preconditions +
			`, apiVersion: v1, kind: ConfigMap, name: "{{element.name}}", namespace: out, data: {}}]}`
	}
	for preconditions, holds := range map[string]bool{"{any: []}": false, "{any: [], all: []}": false, "{all: []}": true, "{any: null}": true, "[]": true} {
		assert.Equal(t, holds, len(asHosted(t, legacy(onPods, "preconditions: "+preconditions, marker), pod, engine.User{}).Objects) > 0, preconditions)
		assert.Equal(t, holds, len(generated(t, legacy(onPods, inLoop(preconditions)), pod)) > 0, preconditions)
	}
}

func TestAListHasTheKindOfItsItems(t *testing.T) {
	for path, want := range map[string]string{
		"/api/v1/namespaces/shop/configmaps":                           "v1 ConfigMapList",
		"/api/v1/namespaces/shop/configmaps?labelSelector=role!=other": "v1 ConfigMapList",
		"/apis/apps/v1/deployments":                                    "apps/v1 DeploymentList",
	} {
		context := `context: [{name: found, apiCall: {urlPath: "` + path + `"}}]`
		objects := generated(t, legacy(onPods, context, strings.Replace(marker, "data: {}", `data: {data: {a: "{{found.apiVersion}} {{found.kind}}"}}`, 1)), pod)
		require.Len(t, objects, 1, path)
		assert.Equal(t, map[string]any{"a": want}, objects[0].Object["data"])
	}
}

func TestStatusIsGeneratedOnlyForACustomKindWithoutThatSubresource(t *testing.T) {
	const definition = `---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: results.example.com}, spec: {group: example.com, scope: Namespaced,
  names: {kind: Result, plural: results}, versions: [{name: plain}, {name: divided, subresources: {status: {}}}]}}`
	for _, c := range []struct {
		apiVersion, kind, status string
		want                     any
	}{
		{"example.com/plain", "Result", "{state: open}", map[string]any{"state": "open"}},
		{"example.com/plain", "Result", "{}", nil},
		{"example.com/divided", "Result", "{state: open}", nil},
		{"v1", "ConfigMap", "{state: open}", nil},
	} {
		generate := "generate: {apiVersion: " + c.apiVersion + ", kind: " + c.kind + ", name: a, namespace: out, data: {status: " + c.status + "}}"
		objects := generated(t, legacy(onPods, generate), pod+definition)
		require.Len(t, objects, 1, c)
		assert.Equal(t, c.want, objects[0].Object["status"], c)
	}
}

func TestCloneListOfClusterScopedKindsMayHaveATargetNamespace(t *testing.T) {
	converted := run(t, legacy(onPods, "generate: {namespace: out, cloneList: {kinds: [rbac.authorization.k8s.io/v1/ClusterRole]}}"))
	assert.Empty(t, converted.Problems)
	assert.Len(t, converted.Objects, 1)
}

// asHosted renders legacy objects as they are.
func asHosted(t *testing.T, policies, objects string, requester engine.User) *render.Output {
	t.Helper()
	out, err := render.Render(t.Context(), render.Input{
		Policies: read(t, policies), Objects: read(t, objects), Namespace: "default", Settings: app.DefaultSettings(), Requester: requester,
	})
	require.NoError(t, err)
	return out
}

func TestTheRequesterIsMatchedByNameAndByRole(t *testing.T) {
	const bindings = `
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: a}, roleRef: {kind: ClusterRole, name: ops}, subjects: [{kind: Group, name: sre}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: b}, roleRef: {kind: ClusterRole, name: nobody}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: c, namespace: ci}, roleRef: {kind: Role, name: deploy}, subjects: [{kind: ServiceAccount, name: bot}]}`
	ann, bot := engine.User{Username: "ann", Groups: []string{"sre"}}, engine.User{Username: "system:serviceaccount:ci:bot"}
	for rule, who := range map[string]string{
		`exclude: {subjects: [{kind: User, name: "a*"}]}`:                                                               bot.Username,
		`exclude: {subjects: [{kind: Group, name: sre}]}`:                                                               bot.Username,
		`exclude: {subjects: [{kind: ServiceAccount, namespace: ci, name: bot}]}`:                                       "ann",
		`exclude: {clusterRoles: [nobody, ops]}`:                                                                        bot.Username,
		`exclude: {roles: ["ci:deploy"]}`:                                                                               "ann",
		`preconditions: [{key: "{{serviceAccountNamespace}}/{{serviceAccountName}}", operator: Equals, value: ci/bot}]`: bot.Username,
		`preconditions: [{key: ops, operator: AnyIn, value: "{{request.clusterRoles}}"}]`:                               "ann",
	} {
		policy := legacy(onPods, rule, marker) + "  background: false"
		for _, user := range []engine.User{ann, bot} {
			out := asHosted(t, policy, pod+bindings, user)
			require.Empty(t, out.Problems, rule)
			assert.Equal(t, user.Username == who, len(out.Objects) == 1, "%s for %s", rule, user.Username)
		}
		assert.ErrorContains(t, errors.Join(asHosted(t, policy, pod+bindings, engine.User{}).Problems...), "--requester", rule)
	}
}

func TestExceptionsMeanTheSameConvertedAndHosted(t *testing.T) {
	exception := func(spec string) string {
		return "---\n{apiVersion: kyverno.io/v2, kind: PolicyException, metadata: {name: e, namespace: x}, spec: {" + spec + "}}\n"
	}
	const forRule = `exceptions: [{policyName: p, ruleNames: ["*"]}], `
	for spec, want := range map[string]string{
		forRule + `match: {any: [{resources: {kinds: [Pod], namespaces: [dev]}}]}`:                                                              "pod-b",
		forRule + `match: {all: [{resources: {kinds: [Deployment]}}]}`:                                                                          "pod-a pod-b",
		forRule + `match: {any: [{resources: {namespaceSelector: {matchLabels: {env: prod}}}}]}`:                                                "pod-a",
		forRule + `match: {any: [{resources: {kinds: [Pod]}}]}, conditions: {any: [{key: "{{request.name}}", operator: Equals, value: "*-a"}]}`: "pod-b",
	} {
		both := legacy(onPods, marker) + exception(spec)
		assert.Equal(t, want, names(generated(t, both, triggers)), spec)
		assert.Equal(t, want, names(asHosted(t, both, triggers, engine.User{}).Objects), spec)
	}
	ofAnother := exception(`exceptions: [{policyName: dev/p, ruleNames: [r]}, {policyName: p, ruleNames: [q]}], match: {any: [{resources: {kinds: [Pod]}}]}`)
	assert.Len(t, asHosted(t, legacy(onPods, marker)+ofAnother, triggers, engine.User{}).Objects, 2)
}
