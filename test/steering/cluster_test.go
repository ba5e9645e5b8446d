package steering

import (
	"testing"

	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/controller/registration"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestMemberLabelsSelectAndReevaluate(t *testing.T) {
	member := fleet.Members[0]
	register(t, member, map[string]string{"env": "dev", "region": "north"})
	hub, in, config := fleet.HubCluster.For(t), member.For(t), testbed.ConfigMap("default", "regional")
	policy := apply(t, settings("regional", "cluster.labels.region", "clusterSelector: {matchLabels: {env: prod}}"))
	hub.Await(policy, testbed.Ready, testbed.Has("status: {members: 0}"))

	register(t, member, map[string]string{"env": "prod", "region": "north"})
	first := in.Await(config, value("north"))
	register(t, member, map[string]string{"env": "prod", "region": "south"})
	in.Await(config, value("south"), testbed.SameAs(first))

	// A label put on the MemberCluster itself outlasts a change of the Secret.
	hub.Patch(testbed.MemberCluster(member.Name), "metadata: {labels: {owner: platform}}")
	register(t, member, map[string]string{"region": "south"})
	in.AwaitGone(config)
	hub.Await(policy, testbed.Ready, testbed.Has("status: {members: 0}"))
	hub.Verify(testbed.MemberCluster(member.Name), testbed.Has("metadata: {labels: {owner: platform, env: null}}"))
}

func TestSourcesLabelThatIsEditedOnTheMemberHasNoEffectAndIsToldOf(t *testing.T) {
	member, hub := fleet.Members[1], fleet.HubCluster.For(t)
	register(t, member, map[string]string{"env": "prod"})
	registered, config := testbed.MemberCluster(member.Name), testbed.ConfigMap("default", "relabelled")
	apply(t, settings("relabelled", "cluster.labels.env", "clusterSelector: {matchLabels: {env: prod}}"))
	made := member.For(t).Await(config, value("prod"))

	for _, edit := range []string{"staging", "null"} {
		edited, err := optional.Decode[v1.MemberCluster](hub.Patch(registered, "metadata: {labels: {env: "+edit+"}}"))
		require.NoError(t, err)
		require.Equal(t, "prod", registration.Labels(edited)["env"])
		require.Contains(t, registration.LabelWarning(edited), "env=prod from the Secret fleetgen-system/"+member.Name)
		hub.Await(registered, testbed.Has("metadata: {labels: {env: prod}}"))
	}
	testbed.Eventually(t, func() error { return hasEvent(t.Context(), member.Name, v1.ReasonLabelReverted) })
	member.For(t).Verify(config, testbed.Unchanged(made))
}

func TestOncePerClusterWritesNamespacesAndCRDsBeforeWhatNeedsThem(t *testing.T) {
	member := fleet.Members[0]
	register(t, member, nil)
	policy := apply(t, `
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: platform}
spec:
  oncePerCluster: true
  evaluation: {synchronize: {enabled: true}}
  generate:
    - template:
        interpolate: cel
        value: |
          {apiVersion: example.com/v1, kind: Widget, metadata: {name: first, namespace: platform}}
          ---
          {apiVersion: v1, kind: ConfigMap, metadata: {name: about, namespace: platform}, data: {value: "(( cluster.name ))"}}
          ---
          {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: platform}, value: 1000}
          ---
          apiVersion: apiextensions.k8s.io/v1
          kind: CustomResourceDefinition
          metadata: {name: widgets.example.com}
          spec:
            group: example.com
            scope: Namespaced
            names: {kind: Widget, plural: widgets}
            versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
          ---
          {apiVersion: v1, kind: Namespace, metadata: {name: platform}}`)
	in := member.For(t)
	fleet.HubCluster.For(t).Await(policy, testbed.Ready, testbed.Has("status: {triggers: 1, downstreams: 5}"))
	in.Verify(testbed.ConfigMap("platform", "about"), value(member.Name))
	in.Verify(testbed.Ref{APIVersion: "example.com/v1", Kind: "Widget", Namespace: "platform", Name: "first"})

	class := testbed.Ref{APIVersion: "scheduling.k8s.io/v1", Kind: "PriorityClass", Name: "platform"}
	in.Delete(class)
	in.Await(class)
	require.Len(t, in.Requests().Resource("configmaps").Verb("create").Where(func(r testbed.Request) bool { return r.Namespace == "platform" }), 1)
}
