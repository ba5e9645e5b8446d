package faults

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// marker is a valid name, key and label value, so that only what a case adds to it makes it invalid.
const marker = "zq7marker7qz"

// echoes are policies that would have the marker quoted back. In them $ is the marker as read from a Secret.
var echoes = map[string]struct{ objects, reason string }{
	"conversion":       {output("ConfigMap", `"data": {"a": string(int($))}`), v1.ReasonEvaluationFailed},
	"missing-key":      {output("ConfigMap", `"data": {"a": {"b": "c"}[$]}`), v1.ReasonEvaluationFailed},
	"timestamp":        {output("ConfigMap", `"data": {"a": string(timestamp($))}`), v1.ReasonEvaluationFailed},
	"pattern":          {output("ConfigMap", `"data": {"a": string("a".matches("(" + $))}`), v1.ReasonEvaluationFailed},
	"yaml":             {output("ConfigMap", `"data": yaml.parse("a: *" + $)`), v1.ReasonEvaluationFailed},
	"unknown-kind":     {`{"apiVersion": "v1", "kind": $, "metadata": {"name": "a"}}`, v1.ReasonKindMissing},
	"missing-read":     {`resource.get("v1", "configmaps", object.metadata.namespace, $)`, v1.ReasonWaiting},
	"failed-read":      {`resource.get("v1", "services", object.metadata.namespace, $)`, v1.ReasonRequestFailed},
	"failed-discovery": {`{"apiVersion": $ + "/v1", "kind": "Widget", "metadata": {"name": "a"}}`, v1.ReasonRequestFailed},
	"invalid-name":     {`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": $ + "!"}}`, v1.ReasonRequestFailed},
	"invalid-label":    {`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "labelled", "labels": {"a": $ + "!"}}}`, v1.ReasonRequestFailed},
	"invalid-key":      {output("Secret", `"stringData": {$ + "!": "a"}`), v1.ReasonRequestFailed},
	"invalid-enum":     {output("Service", `"spec": {"type": $}`), v1.ReasonRequestFailed},
	"undecodable":      {output("Secret", `"immutable": $`), v1.ReasonRequestFailed},
	"denied":           {`{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "denied"}, "stringData": {"value": $}}`, v1.ReasonRequestFailed},
	"warned":           {`{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "warned"}, "stringData": {"value": $}}`, v1.ReasonEnforced},
	"unknown-field":    {`{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "unknown-field"}, $: "a"}`, v1.ReasonUnknownField},
}

func TestSecretValuesAppearInNoLogEventStatusOrMetric(t *testing.T) {
	s := begin(t, "--verbose")
	m := s.join(east, "east")
	s.putSource("source", marker)
	m.admitLoudly("warned", admissionv1.Warn)
	m.admitLoudly("denied", admissionv1.Deny)
	testbed.Eventually(t, func() error {
		probe := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.id, Name: "denied"}, StringData: map[string]string{"value": marker}}
		if err := east.Client.Create(t.Context(), probe, client.DryRunAll); err == nil || !strings.Contains(err.Error(), encoded(marker)) {
			return fmt.Errorf("the denial does not echo the value: %v", err) //nolint:errorlint // it may be nil
		}
		return nil
	})

	m.proxy.Inject(func(r *http.Request) bool {
		return strings.Contains(r.URL.String(), marker) && !strings.Contains(r.URL.Path, "/configmaps")
	}, testbed.Fail(http.StatusInternalServerError))

	read := `string(base64.decode(` + hubSource("source") + `.data.value))`
	for name, echo := range echoes {
		s.policy = testbed.Policy(name)
		s.enforce(applying(strings.ReplaceAll(echo.objects, "$", read)), func(spec *v1.PolicySpec) {
			spec.AuditAnnotations = []admissionv1.AuditAnnotation{{Key: "value", ValueExpression: read}}
		})
	}
	m.put("a", "first")
	for name, echo := range echoes {
		s.policy = testbed.Policy(name)
		if echo.reason == v1.ReasonEnforced {
			s.await(testbed.Ready, hasStatus("downstreams: 1"))
		} else {
			s.await(testbed.Problem(echo.reason))
		}
	}
	warned := testbed.Secret(s.id, "warned")
	m.Patch(warned, value(encoded(marker+marker)))
	m.Await(warned, hasValue(encoded(marker)))

	for name, kubeconfig := range map[string]string{
		"bad-token": string(m.proxy.Kubeconfig(marker + "\n")),
		"bad-yaml":  "users: *" + marker,
		"bad-type":  "{apiVersion: v1, kind: Config, users: " + marker + "}",
		"bad-kind":  "{apiVersion: v1, kind: " + marker + "}",
		"refused":   string(m.proxy.Kubeconfig(marker)),
	} {
		require.NoError(t, s.Register(t.Context(), name, []byte(kubeconfig), nil))
		s.hub.Await(testbed.MemberCluster(name), testbed.Condition(v1.ConditionCredentialsValid, metav1.ConditionFalse, ""))
	}
	awaitTrue(t, "the Events are stored", func() bool {
		onHub := dump(t, s.HubCluster, &corev1.EventList{})
		return strings.Contains(onHub, "UnknownField") && strings.Contains(onHub, "refused") &&
			strings.Contains(dump(t, east, &corev1.EventList{}, client.InNamespace(s.id)), "Repaired")
	})

	for place, text := range map[string]string{
		"log":           s.Hub.Log(),
		"metrics":       fmt.Sprint(s.metrics(s.Hub)),
		"hub Events":    dump(t, s.HubCluster, &corev1.EventList{}),
		"member Events": dump(t, east, &corev1.EventList{}, client.InNamespace(s.id)),
		"policies":      dump(t, s.HubCluster, &v1.GeneratingPolicyList{}),
		"assignments":   dump(t, s.HubCluster, &v1.PolicyAssignmentList{}),
		"members":       dump(t, s.HubCluster, &v1.MemberClusterList{}),
	} {
		assert.Empty(t, slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
			return !strings.Contains(line, marker) && !strings.Contains(line, encoded(marker))
		}), place)
	}
}

// admitLoudly has the API server object to the scenario's Secret of one name, and quote its value.
func (m *member) admitLoudly(name string, action admissionv1.ValidationAction) {
	m.s.t.Helper()
	m.Apply(fmt.Sprintf(`
		apiVersion: admissionregistration.k8s.io/v1
		kind: ValidatingAdmissionPolicy
		metadata: {name: %[1]s-%[2]s}
		spec:
		  matchConstraints:
		    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
		    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [secrets], operations: [CREATE, UPDATE]}]
		  validations: [{expression: 'object.metadata.name != "%[2]s"', messageExpression: '"found " + string(object.data.value)'}]
		---
		apiVersion: admissionregistration.k8s.io/v1
		kind: ValidatingAdmissionPolicyBinding
		metadata: {name: %[1]s-%[2]s}
		spec: {policyName: %[1]s-%[2]s, validationActions: [%[3]s]}`, m.s.id, name, action))
}

// dump returns a list of objects with one field to a line.
func dump(t *testing.T, cluster *testbed.Cluster, list client.ObjectList, options ...client.ListOption) string {
	t.Helper()
	require.NoError(t, cluster.Client.List(t.Context(), list, options...))
	text, err := json.MarshalIndent(list, "", "")
	require.NoError(t, err)
	return string(text)
}
