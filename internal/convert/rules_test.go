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
		`match: {resources: {kinds: [Pod/status]}}`:                                                                                                  "pod-a pod-b",
		`match: {resources: {kinds: [Pod], name: "*-a"}}`:                                                                                            "pod-a",
		`match: {resources: {kinds: [Pod, Namespace], namespaces: ["pr?d"]}}`:                                                                        "pod-b prod",
		`match: {resources: {kinds: [Namespace], annotations: {"example.com/*": "o*"}}}`:                                                             "prod",
		`match: {resources: {kinds: [Pod, Deployment], selector: {matchLabels: {app: "*"}}}}`:                                                        "pod-a web",
		`match: {resources: {kinds: [Pod], selector: {matchLabels: {app: a}}}}`:                                                                      "pod-a",
		`match: {resources: {kinds: [Pod], namespaceSelector: {matchLabels: {env: prod}}}}`:                                                          "pod-b",
		`match: {resources: {kinds: [Pod, Namespace, StorageClass], namespaceSelector: {matchLabels: {env: prod}}}}`:                                 "pod-b",
		`match: {resources: {kinds: ["*"], namespaceSelector: {matchLabels: {env: prod}}}}`:                                                          "pod-b web",
		`match: {any: [{resources: {kinds: [Pod], namespaces: [dev]}}, {resources: {kinds: [Namespace], names: [prod, x]}}]}`:                        "pod-a prod",
		`match: {any: [{resources: {kinds: [Pod], selector: {matchLabels: {app: a}}}}, {resources: {kinds: [Deployment]}}]}`:                         "pod-a web",
		`match: {all: [{resources: {kinds: [Pod, Deployment]}}, {resources: {namespaces: [prod]}}]}`:                                                 "pod-b web",
		`match: {resources: {kinds: ["*"], namespaces: [prod]}};exclude: {resources: {kinds: [Pod]}}`:                                                "prod web",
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
	out, _ := evaluate(t, legacy(onPods, `generate: {kind: Secret, name: b, namespace: out, clone: {namespace: x, name: a}}`), pod, false)
	assert.ErrorContains(t, errors.Join(out.Problems...), "waits for a source")
}

func TestLifecycleFieldsAreCarriedOver(t *testing.T) {
	out := run(t, legacy(onPods, "skipBackgroundRequests: false", "reportProperties: {who: '{{request.name}}'}",
		strings.Replace(marker, "{", "{synchronize: true, orphanDownstreamOnPolicyDelete: true, ", 1))+`
  admission: false
  generateExisting: true
  useServerSideApply: true
  webhookConfiguration: {matchConditions: [{name: c, expression: "object.spec.x"}]}`)
	require.Len(t, out.Policies, 1)
	spec := out.Policies[0].Object["spec"].(map[string]any)
	delete(spec, "generate")
	delete(spec, "matchConstraints")
	got, err := yaml.Marshal(spec)
	require.NoError(t, err)
	assert.YAMLEq(t, `{adopt: Kyverno, useServerSideApply: true, auditAnnotations: [{key: who, valueExpression: request.name}],
  matchConditions: [{name: c, expression: object.spec.x}], evaluation: {admission: {enabled: false}, generateExisting: {enabled: true},
  synchronize: {enabled: true}, orphanDownstreamOnPolicyDelete: {enabled: true}, skipBackgroundRequests: false}}`, string(got))
}

func TestWhatCannotBeCarriedOverIsNamedAndNotEmitted(t *testing.T) {
	uses := func(variable string, more ...string) string {
		return legacy(append(more, onPods, `preconditions: [{key: "{{`+variable+`}}", operator: Equals, value: x}]`, marker)...)
	}
	for policy, want := range map[string]string{
		legacy(`match: {resources: {kinds: [Pod]}, subjects: [{kind: User, name: a}]}`, marker):              "does not see who",
		legacy(onPods, `exclude: {any: [{clusterRoles: [cluster-admin]}]}`, marker):                          "does not see who",
		legacy(`match: {resources: {kinds: [Pod/exec]}}`, marker):                                            "Pod/exec",
		legacy(`match: {resources: {kinds: [Widget]}}`, marker):                                              "--member-context",
		legacy(`match: {resources: {kinds: [apps/v1/Pod]}}`, marker):                                         "is not served",
		legacy(`match: {resources: {kinds: [pods]}}`, marker):                                                "not of the form",
		legacy(`match: {resources: {kinds: ["*", Pod]}}`, marker):                                            "overlap",
		legacy(`match: {resources: {kinds: [Pod], operations: [create]}}`, marker):                           `"create"`,
		legacy(`match: {resources: {kinds: [Namespace], namespaceSelector: {matchLabels: {a: b}}}}`, marker): "never fire",
		legacy(`match: {resources: {kinds: [Pod], namespace: a}}`, marker):                                   `unknown field "spec.rules[0].match.resources.namespace"`,
		legacy(marker): "names no kinds",
		legacy(onPods, `exclude: {resources: {names: [a], operations: [UPDATE]}}`, marker):   "creating and for updating",
		legacy(onPods, `preconditions: [{key: a, operator: Like, value: a}]`, marker):        `"Like"`,
		legacy(onPods, `celPreconditions: [{name: a, expression: authorizer.x}]`, marker):    "the hub would refuse",
		legacy(onPods, strings.Replace(marker, "object.metadata.name", "operation", 1)):      "request.operation",
		legacy(onPods, strings.Replace(marker, "data: {}", "data: {}, clone: {name: a}", 1)): "more than one",
		legacy(onPods, strings.Replace(marker, "data: {}", "data: {a: $(./../b)}", 1)):       "names no field",
		uses("request.userInfo.username"):                                                    "does not see who",
		uses("serviceAccountName"):                                                           "does not see who",
		uses("request.oldObject.spec.x"):                                                     "oldObject",
		uses("images.containers"):                                                            "variable images",
		uses(strings.Repeat("request.object.a || ", 40) + "'x'"):                             "beyond 64 KiB",
		strings.Replace(uses("request.name"), "ClusterPolicy", "clusterpolicy", 1):           "has generate rules",
		uses("time_now()"):       "time_now()",
		uses("request.object.["): "not JMESPath",
		uses("c", `context: [{name: c, globalReference: {name: g}}]`):                                            "globalReference",
		uses("c", `context: [{name: c, apiCall: {service: {url: x}}}]`):                                          "calls a service",
		uses("c", `context: [{name: c, apiCall: {urlPath: /version}}]`):                                          "not a get or a list",
		uses("c", `context: [{name: c, apiCall: {urlPath: "/api/v1/pods?a=b"}}]`):                                "only a labelSelector",
		strings.Replace(uses("c", `context: [{name: c, configMap: {name: a, namespace: b}}]`), "Cluster", "", 1): "only its own namespace",
		"{apiVersion: kyverno.io/v2, kind: PolicyException, metadata: {name: e}}":                                "exempts nothing",
		legacy(onPods, "validate: {}", "generate: {clone: {}}"):                                                  "no generate rule",
	} {
		out := run(t, policy)
		assert.Empty(t, out.Policies, policy)
		assert.ErrorContains(t, errors.Join(out.Problems...), want, policy)
	}
}

func TestALaterRuleIsRefusedIfItsNameIsTakenOrOnlyOneApplies(t *testing.T) {
	two := legacy(onPods, marker) + "  - name: R\n    " + onPods + "\n    " + marker + "\n"
	for policy, want := range map[string]string{two: "has become the policy p-r", two + "  applyRules: One": "applyRules"} {
		out := run(t, policy)
		assert.Equal(t, "p-r", names(out.Policies))
		assert.ErrorContains(t, errors.Join(out.Problems...), want)
	}
}
