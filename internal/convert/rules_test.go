package convert_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

const triggers = `
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: dev, labels: {env: dev}}}
- {apiVersion: v1, kind: Namespace, metadata: {name: prod, labels: {env: prod}, annotations: {example.com/a: "on"}}}
- {apiVersion: v1, kind: Pod, metadata: {name: pod-a, namespace: dev, labels: {app: a}}}
- {apiVersion: v1, kind: Pod, metadata: {name: pod-b, namespace: prod}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: prod, labels: {app: web}}}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}}
- {apiVersion: example.com/v1, kind: Gateway, metadata: {name: gate, namespace: dev}}
`

func TestMatchAndExclude(t *testing.T) {
	for rule, want := range map[string]string{
		`match: {resources: {kinds: [Pod, apps/v1/Deployment, v1/Namespace, example.com/v1/Gateway]}}`:                                               "dev gate pod-a pod-b prod web",
		`match: {resources: {kinds: [Gateway, "Stor*"]}}`:                                                                                            "fast gate",
		`match: {any: [{resources: {kinds: ["*.k8s.io/*/*"]}}, {resources: {kinds: [Pod, Pod.status], names: [pod-a]}}]}`:                            "fast pod-a",
		`match: {resources: {kinds: [Namespace], namespaceSelector: {matchLabels: {env: dev}}}}`:                                                     "",
		`match: {resources: {kinds: [Pod/status]}}`:                                                                                                  "pod-a pod-b",
		`match: {resources: {kinds: [Pod], name: "*-a"}}`:                                                                                            "pod-a",
		`match: {resources: {kinds: [Pod, Namespace], namespaces: ["pr?d"]}}`:                                                                        "pod-b prod",
		`match: {resources: {kinds: [Namespace], annotations: {"example.com/*": "o*"}}}`:                                                             "prod",
		`match: {resources: {kinds: [Pod, Deployment], selector: {matchLabels: {app: "*"}}}}`:                                                        "pod-a web",
		`match: {resources: {kinds: [Pod], selector: {matchLabels: {app: a}}}}`:                                                                      "pod-a",
		`match: {resources: {kinds: [Pod], namespaceSelector: {matchLabels: {env: prod}}}}`:                                                          "pod-b",
		`match: {resources: {kinds: [Pod, Namespace, StorageClass], namespaceSelector: {matchLabels: {env: prod}}}}`:                                 "pod-b",
		`match: {resources: {kinds: ["*/v1/*"], namespaceSelector: {matchLabels: {env: prod}}}}`:                                                     "pod-b web",
		`match: {any: [{resources: {kinds: [Pod], namespaces: [dev]}}, {resources: {kinds: [Namespace], names: [prod, x]}}]}`:                        "pod-a prod",
		`match: {any: [{resources: {kinds: [Pod], selector: {matchLabels: {app: a}}}}, {resources: {kinds: [Deployment]}}]}`:                         "pod-a web",
		`match: {all: [{resources: {kinds: [Pod, Deployment]}}, {resources: {namespaces: [prod]}}]}`:                                                 "pod-b web",
		`match: {resources: {kinds: ["?*"], namespaces: [prod]}};exclude: {resources: {kinds: [Pod]}}`:                                               "prod web",
		onPods + `;exclude: {any: [{resources: {}}]}`:                                                                                                "pod-a pod-b",
		onPods + `;exclude: {all: [{resources: {names: ["pod*"]}}, {resources: {namespaces: [dev]}}]}`:                                               "pod-b",
		onPods + `;exclude: {resources: {selector: {matchExpressions: [{key: app, operator: DoesNotExist}]}}}`:                                       "pod-a",
		onPods + `;exclude: {resources: {namespaceSelector: {matchExpressions: [{key: env, operator: In, values: [dev]}]}}}`:                         "pod-b",
		onPods + `;celPreconditions: [{name: c, expression: "object.metadata.name == 'pod-b'"}]`:                                                     "pod-b",
		onPods + `;preconditions: {any: [{key: "{{request.name}}", operator: Equals, value: pod-a}, {key: 1, operator: Equals, value: 2}], all: []}`: "pod-a",
	} {
		t.Run(rule, func(t *testing.T) {
			assert.Equal(t, want, names(generated(t, legacy(append(strings.Split(rule, ";"), marker)...), triggers)))
		})
	}
}

func TestConditionsOnTheOperationBecomeOperations(t *testing.T) {
	for rule, want := range map[string]string{
		onPods: "[CREATE, UPDATE]",
		onPods + `;exclude: {resources: {operations: [UPDATE]}}`:                                   "[CREATE]",
		onPods + `;preconditions: [{key: "{{request.operation}}", operator: In, value: [UPDATE]}]`: "[UPDATE]",
	} {
		_, printed := evaluate(t, legacy(append(strings.Split(rule, ";"), marker)...), triggers, false)
		assert.Contains(t, printed, "operations: "+want)
		assert.NotContains(t, printed, "matchConditions")
	}
}

func TestOnDeletionTheObjectIsTheOldOne(t *testing.T) {
	for _, c := range []struct{ match, live, deleted string }{
		{`{resources: {kinds: [Pod], operations: [DELETE], selector: {matchLabels: {app: "?"}}}}`, "", "pod-a"},
		{`{any: [{resources: {kinds: [Pod], operations: [DELETE], selector: {matchLabels: {app: "?"}}}}, {resources: {kinds: [Pod], names: [pod-b]}}]}`, "pod-b", "pod-a"},
	} {
		for deleted, want := range map[bool]string{false: c.live, true: c.deleted} {
			out, printed := evaluate(t, legacy("match: "+c.match, marker), triggers, deleted)
			require.Empty(t, out.Problems, printed)
			assert.Equal(t, want, names(out.Objects), printed)
		}
	}
}

func TestAMissingSourceOfARenamedCloneIsWaitedFor(t *testing.T) {
	out, _ := evaluate(t, legacy(onPods, `generate: {apiVersion: v1, kind: Secret, name: b, namespace: out, clone: {namespace: x, name: a}}`), pod, false)
	assert.ErrorContains(t, errors.Join(out.Problems...), "waits for a source")
}

func TestLifecycleFieldsAreCarriedOver(t *testing.T) {
	out := run(t, legacy(onPods, "skipBackgroundRequests: false", "reportProperties: {who: '{{request.name}}'}",
		strings.Replace(marker, "{", "{synchronize: true, orphanDownstreamOnPolicyDelete: true, ", 1))+`
  admission: false
  generateExisting: true
  useServerSideApply: true
  webhookConfiguration: {matchConditions: [{name: c, expression: "object.spec.x"}]}`)
	require.Len(t, out.Objects, 1)
	spec := out.Objects[0].Object["spec"].(map[string]any)
	delete(spec, "generate")
	delete(spec, "matchConstraints")
	got, err := yaml.Marshal(spec)
	require.NoError(t, err)
	assert.YAMLEq(t, `{adopt: Kyverno, useServerSideApply: true, auditAnnotations: [{key: who, valueExpression: request.name}],
  matchConditions: [{name: c, expression: object.spec.x}], evaluation: {admission: {enabled: false}, generateExisting: {enabled: true},
  synchronize: {enabled: true}, orphanDownstreamOnPolicyDelete: {enabled: true}, skipBackgroundRequests: false}}`, string(got))
}

func TestObjectsOutliveTheTriggersWhoseDeletionTheRuleDoesNotSee(t *testing.T) {
	const creating = "{resources: {kinds: [Pod], operations: [CREATE]}}"
	const changing = "{resources: {kinds: [Pod], operations: [CREATE, UPDATE]}}"
	synchronized := strings.Replace(marker, "{", "{synchronize: true, ", 1)
	for name, test := range map[string]struct {
		rule          []string
		want, warning string
	}{
		"no operations":     {rule: []string{onPods, synchronized}, want: "null"},
		"CREATE":            {rule: []string{"match: " + creating, synchronized}, want: "{enabled: true}"},
		"not synchronized":  {rule: []string{"match: " + creating, marker}, want: "null"},
		"CREATE and UPDATE": {rule: []string{"match: {any: [" + changing + "]}", synchronized}, want: "{enabled: true}"},
		"DELETE, which releases by itself": {
			rule: []string{"match: {resources: {kinds: [Pod], operations: [DELETE]}}", synchronized}, want: "null",
		},
		"one block of all": {rule: []string{"match: {all: [{resources: {kinds: [Pod]}}, " + creating + "]}", synchronized}, want: "{enabled: true}"},
		"DELETE is excluded": {
			rule: []string{onPods, "exclude: {any: [{resources: {operations: [DELETE]}}]}", synchronized}, want: "{enabled: true}",
		},
		"a name is excluded": {rule: []string{onPods, "exclude: {resources: {names: [a]}}", synchronized}, want: "null"},
		"one kind of two": {
			rule: []string{"match: {any: [{resources: {kinds: [Secret]}}, " + creating + "]}", synchronized}, want: "{enabled: true, kinds: [Pod]}",
		},
		"some objects of a kind": {
			rule: []string{"match: {any: [{resources: {kinds: [Pod], names: [a]}}, " + changing + "]}", synchronized}, want: "{enabled: true}",
			warning: "stay when any Pod is deleted",
		},
	} {
		t.Run(name, func(t *testing.T) {
			out := run(t, legacy(test.rule...))
			require.Empty(t, out.Problems)
			evaluation, _ := out.Objects[0].Object["spec"].(map[string]any)["evaluation"].(map[string]any)
			got, err := yaml.Marshal(evaluation["orphanDownstreamOnTriggerDelete"])
			require.NoError(t, err)
			assert.YAMLEq(t, test.want, string(got))
			assert.Contains(t, strings.Join(out.Warnings, "\n"), test.warning)
		})
	}
}

func TestWhatCannotBeCarriedOverIsNamedAndNotEmitted(t *testing.T) {
	uses := func(variable string, more ...string) string {
		return legacy(append(more, onPods, `preconditions: [{key: "{{`+variable+`}}", operator: Equals, value: x}]`, marker)...)
	}
	for policy, want := range map[string]string{
		legacy(`match: {resources: {kinds: [Pod]}, subjects: [{kind: User, name: a}]}`, marker): "background: false",
		legacy(onPods, `exclude: {any: [{clusterRoles: [cluster-admin]}]}`, marker):             "background: false",
		legacy(`match: {resources: {kinds: [Pod/exec]}}`, marker):                               "Pod/exec",
		legacy(`match: {resources: {kinds: [apps/v1/Pod]}}`, marker):                            "is not served",
		legacy(`match: {resources: {kinds: [pods]}}`, marker):                                   "not of the form",
		legacy(`match: {resources: {kinds: [Pod], operations: [create]}}`, marker):              `"create"`,
		legacy(`match: {resources: {kinds: [Pod], namespace: a}}`, marker):                      `unknown field "match.resources.namespace"`,
		legacy(marker): "names no kinds",
		legacy(onPods, `exclude: {resources: {names: [a], operations: [UPDATE]}}`, marker):   "creating and for updating",
		legacy(onPods, `preconditions: [{key: a, operator: Like, value: a}]`, marker):        `"Like"`,
		legacy(onPods, `celPreconditions: [{name: a, expression: authorizer.x}]`, marker):    "the hub would refuse",
		legacy(onPods, strings.Replace(marker, "object.metadata.name", "operation", 1)):      "request.operation",
		legacy(onPods, strings.Replace(marker, "data: {}", "data: {}, clone: {name: a}", 1)): "more than one",
		legacy(onPods, strings.Replace(marker, "data: {}", "data: {a: $(./../b)}", 1)):       "names no field",
		uses("request.userInfo.username"):                                                    "background: false",
		uses("serviceAccountName"):                                                           "background: false",
		uses("request.oldObject.spec.x"):                                                     "oldObject",
		strings.Replace(uses("request.name"), "ClusterPolicy", "clusterpolicy", 1):           "has generate rules",
		uses("request.object.["):                                                             "not JMESPath",
		uses("c", `context: [{name: c, globalReference: {name: g}}]`):                        "globalReference",
		uses("c", `context: [{name: c, apiCall: {service: {url: x}}}]`):                      "calls a service",
		uses("c", `context: [{name: c, apiCall: {urlPath: /version}}]`):                      "not a get or a list",
		uses("c", `context: [{name: c, apiCall: {urlPath: "/api/v1/pods?a=b"}}]`):            "only a labelSelector",
		strings.NewReplacer("Cluster", "", "{name: p}", "{name: p, namespace: out}").Replace(uses("c", `context: [{name: c, configMap: {name: a, namespace: b}}]`)): "only its own namespace",
		"{apiVersion: kyverno.io/v2, kind: PolicyException, metadata: {name: e}, spec: {exceptions: [{policyName: p}], match: {resources: {kinds: [Pod]}}}}":        "exempts nothing",
		legacy(onPods, "validate: {}", "generate: {clone: {}}"):                           "no generate rule",
		legacy(`match: {resources: {kinds: ["*"]}}`, marker):                              "the kind *",
		legacy(`match: {resources: {kinds: [Pod], operations: [CONNECT]}}`, marker):       "CONNECT",
		legacy(`match: {resources: {kinds: [Pod], name: a, names: [b]}}`, marker):         "name and names",
		legacy(`match: {resources: {kinds: [Pod], names: ["{{request.name}}"]}}`, marker): "cannot hold variables",
		legacy(`match: {resources: {kinds: [Pod], selector: {}}}`, marker):                "selector is empty",
		legacy(onPods, marker, "mutate: {patchesJson6902: x}"):                            "beside validate",
		legacy(onPods, marker) + "  generateExisitng: true":                               "spec.generateExisitng",
		legacy(onPods, strings.Replace(marker, "apiVersion: v1, ", "", 1)):                "needs an apiVersion",
		legacy(onPods, strings.Replace(marker, "namespace: out, ", "", 1)):                "no namespace is given",
		legacy(onPods, strings.Replace(marker, "ConfigMap", "Namespace", 1)):              "a namespace is given",
		legacy(onPods, strings.Replace(marker, "data: {}", "data: {=(a): b}", 1)):         "anchor",
		legacy(onPods, strings.Replace(marker, "data: {}", "data: {a: $(POD_NAME)}", 1)):  `write \$(POD_NAME)`,
		uses("is_external_url('https://example.com')"):                                    "is_external_url",
		uses("element.name"): "outside a foreach",
		uses(".Values.x"):    "not JMESPath",
		uses("Values.x"):     "names no variable",
		uses("request.name", `context: [{name: unused, variable: {jmesPath: "a.["}}]`): "not JMESPath",
		uses("request.name", `context: [{name: images, variable: {value: 1}}]`):        "cannot have the name",
	} {
		out := run(t, policy)
		assert.Empty(t, out.Objects, policy)
		assert.ErrorContains(t, errors.Join(out.Problems...), want, policy)
	}
}

func TestRulesOfOnePolicyGetTheirOwnNamesAndMayExcludeEachOther(t *testing.T) {
	second := strings.NewReplacer("name: r", "name: R", "metadata.name}}", "metadata.name}}-2").Replace(legacy(onPods, marker))
	two := legacy(`match: {resources: {kinds: [Pod], namespaces: [dev]}}`, marker) + second[strings.Index(second, "  - name"):]
	out := run(t, two)
	assert.Regexp(t, `^p-r p-r-\w{8}$`, names(out.Objects))
	for _, policy := range out.Objects {
		assert.Equal(t, []any{"p"}, policy.Object["spec"].(map[string]any)["replaces"])
	}
	assert.Equal(t, "pod-a pod-a-2 pod-b-2", names(generated(t, two, triggers)))
	assert.Equal(t, "pod-a pod-b-2", names(generated(t, two+"  applyRules: One", triggers)))
}
