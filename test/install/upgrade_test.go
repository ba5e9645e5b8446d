//go:build upgrade

package install

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/test/testbed"
)

var from = flag.String("from", "", "the commit of the release to upgrade from")

const staged = `
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: staged}
spec:
  oncePerCluster: true
  evaluation: {synchronize: {enabled: true}}
  generate: [{template: {value: "{apiVersion: v1, kind: ConfigMap, metadata: {name: staged, namespace: shop}, data: {value: %s}}"}}]
  %s`

const dropped = `
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: dropped}
spec:
  evaluation: {synchronize: {enabled: true}, generateExisting: {enabled: true}}
  prune: {limit: 1}
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE]}]
    objectSelector: {matchExpressions: [{key: team, operator: Exists}]}
  generate: [{expression: 'generator.apply(object.metadata.name, [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "dropped"}}])'}]`

// It builds the release from the repository's history, which a copy of the source may lack. `make upgrade` runs it.
func TestUpgradeInMidRolloutWithDeletionsHeld(t *testing.T) {
	testbed.NeedControllerManager(t)
	s := newSite(t)
	hub, east, west := s.cluster.For(t), s.east.For(t), s.west.For(t)
	s.runRelease(t)
	stagedMap := testbed.ConfigMap("shop", "staged")
	hub.Apply(fmt.Sprintf(staged, "old", ""))
	hub.Await(testbed.Policy("staged"), testbed.Ready)
	hub.Apply(fmt.Sprintf(staged, "new", "rollout: {waves: [{name: canary, clusterSelector: {matchLabels: {name: east}}, soak: 1h}]}"))
	hub.Patch(testbed.Policy("renamed"), `spec: {variables: [{name: name, expression: '"after"'}]}`)
	hub.Apply(dropped)
	hub.Await(testbed.Policy("dropped"), testbed.Ready, testbed.Has("status: {downstreams: 4}"))
	hub.Patch(testbed.Policy("dropped"), `spec: {clusterSelector: {matchLabels: {name: east}}}`)
	hub.Await(testbed.Policy("dropped"), testbed.Has("status: {heldDeletions: 2}"))
	west.Delete(testbed.ConfigMap("mail", "dropped")) // The one that is left would pass, if it were counted anew.
	hub.Await(testbed.Policy("dropped"), testbed.Has("status: {heldDeletions: 1}"))
	standing := func() {
		hub.Await(testbed.Policy("staged"), testbed.Has("status: {rollout: {wave: canary, updatedMembers: 1}}"))
		hub.Await(testbed.Policy("renamed"), testbed.NotReady(v1.ReasonDeletionsHeld), testbed.Has("status: {heldDeletions: 4}"))
		east.Verify(stagedMap, testbed.Has("data: {value: new}"))
		west.Verify(stagedMap, testbed.Has("data: {value: old}"))
	}
	standing()
	eastWrites, westWrites := writesFromNowOn(t, east), writesFromNowOn(t, west)

	s.helm(t, "upgrade", "fleetgen", "charts/fleetgen", "--reset-then-reuse-values")
	require.NoError(t, s.hub.Stop())
	s.pull, s.hub.Program = nil, ""
	s.startHub(t)

	// A repair shows that the new hub has taken the members up, and which revision it has each of them run.
	for member, value := range map[testbed.Driver]string{east: "new", west: "old"} {
		member.Delete(stagedMap)
		member.Await(stagedMap, testbed.Has("data: {value: "+value+"}"))
	}
	require.Contains(t, s.command(t, 0, "", "inventory --policy renamed --state held"), "before")
	// A policy whose leaving is held is enforced again.
	hub.Await(testbed.Policy("dropped"), testbed.NotReady(v1.ReasonDeletionsHeld), testbed.Has("status: {heldDeletions: 2}"))
	standing()
	repair := []string{"create configmaps shop/staged"}
	require.Equal(t, repair, eastWrites())
	require.ElementsMatch(t, append(repair, "create configmaps mail/dropped"), westWrites())

	s.command(t, 0, "", "approve renamed --yes")
	s.command(t, 0, "", "approve dropped --yes")
	s.command(t, 0, "", "rollout promote staged --full")
	for _, policy := range []string{"staged", "renamed", "dropped", "registry", "password", "settings", "welcome", "priority"} {
		hub.Await(testbed.Policy(policy), testbed.Ready)
	}
	approved := append(repair, "delete configmaps mail/before", "delete configmaps shop/before")
	require.ElementsMatch(t, approved, eastWrites())
	require.ElementsMatch(t, append(approved, "update configmaps shop/staged",
		"create configmaps mail/dropped", "delete configmaps mail/dropped", "delete configmaps shop/dropped"), westWrites())
	require.Empty(t, hub.Requests().Where(func(r testbed.Request) bool { return r.Code == 403 }), "the chart's rights suffice")
}

// runRelease installs the release's chart, and has its program join both members and enforce its sample.
func (s *site) runRelease(t *testing.T) {
	dir := t.TempDir()
	archive, program := filepath.Join(dir, "source.tar"), filepath.Join(dir, "hub")
	s.exits(t, 0, "", "git", "archive", "--output", archive, *from)
	s.exits(t, 0, "", "tar", "-x", "-f", archive, "-C", dir)
	s.exits(t, 0, "", "go", "build", "-C", dir, "-o", program, "./cmd/hub")
	s.chart = []string{filepath.Join(dir, "charts/fleetgen"), "--set", "crds.kyverno=true"}
	s.pull = func(string) string { return program }
	s.install(t)
	for name, member := range map[string]*testbed.Cluster{"east": s.east, "west": s.west} {
		s.exits(t, 0, "", program, "join", name, "--member-context", name, "--label", "name="+name)
		member.For(t).Apply(`
			{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {team: a}}}
			---
			{apiVersion: v1, kind: Namespace, metadata: {name: mail, labels: {team: b}}}
			---
			{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: priorities, labels: {rbac.fleetgen.io/aggregate-to-hub: "true"}},
			  rules: [{apiGroups: [scheduling.k8s.io], resources: [priorityclasses], verbs: ["*"]}]}`)
	}
	text, err := os.ReadFile(filepath.Join(dir, "test/compat/testdata/sample.yaml"))
	require.NoError(t, err)
	testbed.Eventually(t, func() error { return s.cluster.Apply(t.Context(), string(text)) })
	sample, err := testbed.Decode(string(text))
	require.NoError(t, err)
	for _, object := range sample {
		if object.GetKind() == v1.KindGeneratingPolicy {
			s.cluster.For(t).Await(testbed.RefOf(object), testbed.Ready, testbed.Has("status: {readyMembers: 2}"))
		}
	}
}

// writesFromNowOn returns a function that lists a member's writes, but for one to each object that has corrected its marks.
func writesFromNowOn(t *testing.T, member testbed.Driver) func() []string {
	earlier, before := len(member.Requests()), map[string]*testbed.Object{}
	for _, kind := range []string{
		"v1/ConfigMap", "v1/Secret", "v1/ServiceAccount", "v1/Namespace", "scheduling.k8s.io/v1/PriorityClass", "networking.k8s.io/v1/NetworkPolicy",
	} {
		at := strings.LastIndexByte(kind, '/')
		list := &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": kind[:at], "kind": kind[at+1:] + "List"}}
		require.NoError(t, member.Cluster.Client.List(t.Context(), list))
		for _, object := range list.Items {
			resource, _ := meta.UnsafeGuessKindToResource(object.GroupVersionKind())
			before[fmt.Sprintf("%s %s/%s", resource.Resource, object.GetNamespace(), object.GetName())] = &object
		}
	}
	corrections := map[int]bool{}
	return func() (writes []string) {
		for i, r := range member.Requests()[earlier:].Writes().ButEvents() {
			name := fmt.Sprintf("%s %s/%s", r.Resource, r.Namespace, r.Name)
			if was := before[name]; was != nil && (r.Verb == "update" || r.Verb == "patch") {
				corrections[i] = onlyMarksDiffer(member, was)
			}
			delete(before, name)
			if !corrections[i] {
				writes = append(writes, r.Verb+" "+name)
			}
		}
		return writes
	}
}

func onlyMarksDiffer(member testbed.Driver, was *testbed.Object) bool {
	now := member.Verify(testbed.RefOf(was))
	return !downstream.Overwrites(was, now) && !maps.Equal(was.GetAnnotations(), now.GetAnnotations())
}
