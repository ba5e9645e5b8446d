package faults

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1beta1 "k8s.io/api/admissionregistration/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

const (
	forgery = `"victim" ""`
	// creatorIsAdmin is for the namespaces whose names begin with the scenario's ID and a dash.
	creatorIsAdmin = `{name: owner, match: {any: [{resources: {kinds: [Namespace], names: ["ID-*"]}}]},
		exclude: {any: [{subjects: [{kind: Group, name: robots}]}]},
		generate: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, name: owner, namespace: "{{request.object.metadata.name}}", synchronize: true,
			data: {roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: admin}, subjects: [{kind: User, name: "{{request.userInfo.username}}"}]}}}`
)

func needAdmissionPolicies(t *testing.T) {
	t.Helper()
	if !testbed.HasAdmissionPolicies() {
		t.Skip("before Kubernetes 1.34 a member cannot stamp, which TestMemberThatCannotStampSaysSo covers")
	}
}

// as returns a client of a user who may do anything.
func (m *member) as(user string, groups ...string) client.Client {
	m.s.t.Helper()
	config := m.Cluster.Config(m.Cluster.Token(testbed.AdminUser))
	config.Impersonate.UserName, config.Impersonate.Groups = user, append(groups, "system:masters")
	c, err := client.New(config, client.Options{FieldOwner: "person"})
	require.NoError(m.s.t, err)
	return c
}

func (m *member) setRequester(value string) {
	m.s.t.Helper()
	m.s.hub.Patch(testbed.Secret(testbed.HubNamespace, m.name), `metadata: {annotations: {fleetgen.io/requester: "`+value+`"}}`)
}

func (m *member) stampKey() string { return v1.AnnotationRequesterPrefix + m.s.id }

// stamps returns the hub's admission policies.
func (m *member) stamps() []admissionv1beta1.MutatingAdmissionPolicy {
	m.s.t.Helper()
	var list admissionv1beta1.MutatingAdmissionPolicyList
	require.NoError(m.s.t, m.Cluster.Client.List(m.s.t.Context(), &list, client.MatchingLabels{v1.LabelRequesterOf: m.s.id}))
	return list.Items
}

func (m *member) namespace(suffix string, annotations map[string]string) *corev1.Namespace {
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: m.s.id + "-" + suffix, Annotations: maps.Clone(annotations)}}
}

func (m *member) owner(suffix string) testbed.Ref {
	return testbed.Ref{APIVersion: "rbac.authorization.k8s.io/v1", Kind: "RoleBinding", Namespace: m.s.id + "-" + suffix, Name: "owner"}
}

func grants(user string) testbed.Check {
	return testbed.Has(fmt.Sprintf(`subjects: [{name: %q}]`, user))
}

func TestCreatorBecomesAdminAndAForgerDoesNot(t *testing.T) {
	needAdmissionPolicies(t)
	s := begin(t)
	m, ctx := s.join(east, "east"), t.Context()
	forged, mallory := map[string]string{m.stampKey(): forgery}, m.as("mallory")
	s.applyRules(testbed.NotReady(v1.ReasonRequesterUnknown, "--requester"), creatorIsAdmin)
	assert.Empty(t, m.stamps())
	early := m.namespace("early", forged)
	require.NoError(t, mallory.Create(ctx, early))

	m.setRequester("true")
	s.hub.Await(s.clusterPolicy(), testbed.Problem(v1.ReasonRequesterUnknown, early.Name, "created before"))
	m.VerifyAbsent(m.owner("early"))
	require.NoError(t, mallory.Delete(ctx, early))
	s.hub.Await(s.clusterPolicy(), testbed.Ready)

	const odd = `al "ice" \ ü`
	require.NoError(t, m.as("robot", "robots").Create(ctx, m.namespace("robot", nil)))
	require.NoError(t, m.as(odd).Create(ctx, m.namespace("alice", nil)))
	require.NoError(t, mallory.Create(ctx, m.namespace("created", forged)))
	applied := testbed.Namespace(s.id + "-applied").Object()
	applied.SetAnnotations(forged)
	require.NoError(t, mallory.Apply(ctx, client.ApplyConfigurationFromUnstructured(applied)))
	m.Await(m.owner("created"), grants("mallory"))
	m.Await(m.owner("applied"), grants("mallory"))
	binding := m.Await(m.owner("alice"), grants(odd))

	genuine := m.Verify(testbed.Namespace(s.id + "-alice")).GetAnnotations()[m.stampKey()]
	for _, annotations := range []map[string]string{forged, nil, {m.stampKey(): ""}} {
		for way, write := range map[string]func(*corev1.Namespace) error{
			"update":   func(n *corev1.Namespace) error { return mallory.Update(ctx, n) },
			"status":   func(n *corev1.Namespace) error { return mallory.Status().Update(ctx, n) },
			"finalize": func(n *corev1.Namespace) error { return mallory.SubResource("finalize").Update(ctx, n) },
			"apply": func(n *corev1.Namespace) error {
				object := testbed.Namespace(n.Name).Object()
				object.SetAnnotations(n.Annotations)
				return mallory.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), client.ForceOwnership)
			},
		} {
			require.NoError(t, write(m.namespace("alice", annotations)), way)
			assert.Equal(t, genuine, m.Verify(testbed.Namespace(s.id + "-alice")).GetAnnotations()[m.stampKey()], way)
		}
	}
	s.hub.Await(s.clusterPolicy(), testbed.Ready, hasStatus("downstreams: 3"))
	m.VerifyAbsent(m.owner("robot"))

	s.crash(func() { m.setRequester("false") })
	awaitTrue(t, "the admission policy is removed", func() bool { return len(m.stamps()) == 0 })
	m.await(hasStatus("requester: null"))
	s.hub.Await(s.clusterPolicy(), testbed.NotReady(v1.ReasonRequesterUnknown))
	testbed.Eventually(t, func() error { // until the API server has dropped the policy
		_, err := m.Cluster.Patch(ctx, testbed.Namespace(s.id+"-alice"), fmt.Sprintf(`metadata: {annotations: {%s: %q}}`, m.stampKey(), forgery))
		require.NoError(t, err)
		_, err = m.Cluster.Verify(ctx, testbed.Namespace(s.id+"-alice"), testbed.Has(fmt.Sprintf(`metadata: {annotations: {%s: %q}}`, m.stampKey(), forgery)))
		return err
	})
	m.setRequester("true")
	s.hub.Await(s.clusterPolicy(), testbed.Problem(v1.ReasonRequesterUnknown, s.id+"-alice", "created before"))
	m.verifyUnchanged([]*testbed.Object{binding})
}

func TestStampOutlastsEverySubresourceAndIsNotBelievedOnceItsPolicyWasChanged(t *testing.T) {
	needAdmissionPolicies(t)
	s := begin(t)
	m, ctx := s.join(east, "east"), t.Context()
	s.hub.Patch(testbed.MemberCluster("east"), `spec: {requester: true}`)
	m.Apply(`{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: ` + s.id + `, name: default}}`)
	crd := m.Apply(fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: jars.%[1]s.example.com},
		spec: {group: %[1]s.example.com, scope: Namespaced, names: {kind: Jar, plural: jars}, versions: [{name: v1, served: true, storage: true,
			subresources: {status: {}, scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}},
			schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`, s.id))
	t.Cleanup(func() { assert.NoError(t, east.Delete(context.Background(), testbed.RefOf(crd))) })
	s.enforce(generating("ConfigMap", `"data": {"value": request.userInfo.username}`), func(spec *v1.PolicySpec) {
		rule := &spec.MatchConstraints.ResourceRules[0]
		rule.APIGroups, rule.Resources = []string{"", s.id + ".example.com"}, []string{"pods", "jars"}
	})
	objects, err := testbed.Decode(strings.ReplaceAll(`
		{apiVersion: v1, kind: Pod, metadata: {namespace: ID, name: bound, labels: {trigger: ID}}, spec: {containers: [{name: a, image: none}]}}
		---
		{apiVersion: v1, kind: Pod, metadata: {namespace: ID, name: old-way, labels: {trigger: ID}}, spec: {containers: [{name: a, image: none}]}}
		---
		{apiVersion: ID.example.com/v1, kind: Jar, metadata: {namespace: ID, name: jar, labels: {trigger: ID}, annotations: null}, spec: {replicas: 1}}`, "ID", s.id))
	require.NoError(t, err)
	for _, object := range objects {
		testbed.Eventually(t, func() error { return m.as("alice").Create(ctx, object) }) // admission learns of a new kind a little later
	}

	mallory, pod, jar := m.as("mallory"), objects[0], objects[2]
	forged := func(name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: s.id, Name: name, Annotations: map[string]string{m.stampKey(): forgery}}
	}
	node := corev1.ObjectReference{Name: "node"}
	require.NoError(t, mallory.SubResource("binding").Create(ctx, &corev1.Pod{ObjectMeta: forged("bound")}, &corev1.Binding{ObjectMeta: forged("bound"), Target: node}))
	require.NoError(t, mallory.Create(ctx, &corev1.Binding{ObjectMeta: forged("old-way"), Target: node}))
	patch := client.RawPatch("application/merge-patch+json", fmt.Appendf(nil, `{"metadata": {"annotations": {%q: %q}}}`, m.stampKey(), forgery))
	for subresource, of := range map[string][]*testbed.Object{"status": {pod, jar}, "ephemeralcontainers": {pod}, "resize": {pod}} {
		for _, object := range of {
			require.NoError(t, mallory.SubResource(subresource).Patch(ctx, object.DeepCopy(), patch), subresource)
		}
	}
	require.NoError(t, mallory.Patch(ctx, jar.DeepCopy(), patch))
	_, err = east.Kubectl("scale", "-n", s.id, "jars."+s.id+".example.com/jar", "--replicas=2")
	require.NoError(t, err, "the stamp stands in the way of no write")
	for _, object := range objects {
		assert.True(t, strings.HasPrefix(m.Verify(testbed.RefOf(object)).GetAnnotations()[m.stampKey()], `"alice" `), object.GetName())
		m.Await(m.output(object.GetName()), hasValue("alice"))
	}

	for _, stamp := range m.stamps() {
		stamp.Spec.MatchConditions[0].Expression = "false"
		require.NoError(t, east.Client.Update(ctx, &stamp))
	}
	testbed.Eventually(t, func() error {
		require.NoError(t, mallory.Patch(ctx, jar, patch))
		m.Patch(testbed.RefOf(jar), `metadata: {labels: {edited: "`+jar.GetResourceVersion()+`"}}`)
		_, err := s.HubCluster.Verify(ctx, s.policy, testbed.Problem(v1.ReasonRequesterUnknown, "/jar"))
		return err
	})
	m.Verify(m.output("jar"), hasValue("alice"))
}

func TestMemberThatCannotStampSaysSo(t *testing.T) {
	s := begin(t)
	m := s.join(west, "west")
	m.setRequester("true")
	s.submit(generating("ConfigMap", `"data": {"value": request.userInfo.username}`))
	m.put("a", "first")
	s.await(testbed.NotReady(v1.ReasonRequesterUnknown, "--feature-gates"), hasStatus("failedTriggers: 1"))
	m.VerifyAbsent(m.output("a"))
	m.setRequester("false")
	m.await(hasStatus("requester: null"))
}

func TestForgeryIsNotBelievedWhereAdmissionPoliciesAreOnlyStored(t *testing.T) {
	needAdmissionPolicies(t)
	s := begin(t)
	m := s.join(testbed.NewCluster(t, testbed.ClusterOptions{Flags: map[string]string{"runtime-config": "admissionregistration.k8s.io/v1beta1=true"}}), "east")
	m.setRequester("true")
	// This stands for a stamp that was made while the feature was on.
	m.Apply(`{apiVersion: admissionregistration.k8s.io/v1beta1, kind: MutatingAdmissionPolicyBinding, spec: {policyName: earlier},
		metadata: {name: earlier, labels: {` + v1.LabelRequesterOf + `: ` + s.id + `}}}`)
	s.applyRules(testbed.NotReady(v1.ReasonRequesterUnknown, "does not apply them"), creatorIsAdmin)
	m.VerifyAbsent(testbed.Ref{APIVersion: "admissionregistration.k8s.io/v1beta1", Kind: "MutatingAdmissionPolicyBinding", Name: "earlier"})
	assert.Len(t, m.stamps(), 1, "only the probe is there, so a stamp's time begins when the member applies it")

	forged := m.namespace("forged", map[string]string{m.stampKey(): forgery})
	require.NoError(t, m.as("mallory").Create(t.Context(), forged))
	s.hub.Await(s.clusterPolicy(), testbed.Problem(v1.ReasonRequesterUnknown, forged.Name, "does not apply them"))
	m.VerifyAbsent(m.owner("forged"))
}
