package compat

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// This file plays modes.yaml, and shows that what it has left goes on working. The samples have it from 0.3.0 on.

var dial = testbed.Ref{APIVersion: "example.com/v1", Kind: "Dial", Namespace: "shop", Name: "dial"}

func prepareMember(t *testing.T, member testbed.Driver) {
	member.Apply(`
		apiVersion: apiextensions.k8s.io/v1
		kind: CustomResourceDefinition
		metadata: {name: dials.example.com}
		spec:
		  group: example.com
		  scope: Namespaced
		  names: {kind: Dial, plural: dials}
		  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
		---
		apiVersion: rbac.authorization.k8s.io/v1
		kind: RoleBinding
		metadata: {name: fleetgen, namespace: shop}
		roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
		subjects: [{kind: ServiceAccount, name: fleetgen, namespace: shop}]`)
	text, err := testbed.RunHub("join", "member-1", "--dry-run", "--protect")
	require.NoError(t, err)
	joining, err := testbed.Decode(text)
	require.NoError(t, err)
	protection := slices.DeleteFunc(joining, func(object *testbed.Object) bool { return !strings.Contains(object.GetKind(), "AdmissionPolicy") })
	require.NoError(t, member.Cluster.ApplyObjects(t.Context(), protection...))
}

func playModes(t *testing.T, hub, member testbed.Driver) {
	prepareMember(t, member)
	hub.Patch(testbed.Secret(testbed.HubNamespace, "member-1"), `metadata: {annotations: {fleetgen.io/requester: "true"}}`)
	hub.Apply(`{apiVersion: v1, kind: Namespace, metadata: {name: shop}}`)
	applyAndAwait(t, hub, load(t, "testdata/modes.yaml"))
	member.Apply(`{apiVersion: v1, kind: Namespace, metadata: {name: mine, labels: {requested: "yes"}}}`)
	member.Await(testbed.ConfigMap("mine", "creator"))

	successor := testbed.Policy("successor").Object()
	successor.Object["spec"] = hub.Verify(testbed.Policy("former")).Object["spec"]
	successor.Object["spec"].(map[string]any)["replaces"] = []any{"former"}
	applyAndAwait(t, hub, []*testbed.Object{successor})
	hub.Delete(testbed.Policy("former"))
	hub.AwaitGone(testbed.Policy("former"))

	waitingWith := func(value string) string {
		return `generate: [{object: {apiVersion: v1, kind: ConfigMap, metadata: {name: waiting}, data: {value: ` + value + `}}}]`
	}
	hub.Patch(testbed.Policy("waiting"), `spec: {`+waitingWith("old")+`}`)
	hub.Await(testbed.Policy("waiting"), testbed.Ready, testbed.Has(`status: {downstreams: 1, pruned: {count: 1}}`))
	hub.Patch(testbed.Policy("waiting"), `spec: {rollout: {waves: [{name: all, manual: true}]}, `+waitingWith("new")+`}`)
	hub.Await(testbed.Policy("waiting"), testbed.NotReady(v1.ReasonProgressing), testbed.Has(`status: {rollout: {gate: wave/all}}`))
}

func verifyModes(t *testing.T, hub, member testbed.Driver) {
	for _, ref := range []testbed.Ref{
		testbed.ConfigMap("shop", "protected"), testbed.ConfigMap("shop", "tenant"), testbed.ConfigMap("shop", "waiting"),
		testbed.ConfigMap("mine", "creator"), testbed.Secret("shop", "inherited"), dial,
	} {
		before := member.Verify(ref)
		member.Delete(ref)
		after := member.Await(ref)
		require.NotEqual(t, before.GetUID(), after.GetUID())
		require.Equal(t, []any{before.Object["data"], before.Object["status"], before.GetLabels()}, []any{after.Object["data"], after.Object["status"], after.GetLabels()}, ref)
	}
	hub.Await(testbed.Policy("protected"), testbed.Ready)
	hub.Await(testbed.Policy("observed"), testbed.Ready, testbed.Has(`status: {observed: {missing: 1}}`))
	member.VerifyAbsent(testbed.ConfigMap("shop", "observed"))

	hub.Patch(testbed.ConfigMap(testbed.SourceNamespace, "order"), `data: {size: large}`)
	member.Await(testbed.ConfigMap("shop", "ordered"), testbed.Has(`data: {size: large}`))
	_, err := testbed.RunHub("rollout", "promote", "waiting", "--kubeconfig", hub.Cluster.KubeconfigFile())
	require.NoError(t, err)
	member.Await(testbed.ConfigMap("shop", "waiting"), testbed.Has(`data: {value: new}`))
}
