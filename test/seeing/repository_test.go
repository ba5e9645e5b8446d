package seeing

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// shortPolicy runs in the members that have a label, and belongs to the repository.
func shortPolicy(name, memberLabel, rest string) string {
	return fmt.Sprintf(`{apiVersion: fleetgen.io/v1, kind: GeneratingPolicy, metadata: {name: %s, labels: {repo: platform}},
  spec: {clusterSelector: {matchLabels: {%s}}, %s}}`, name, memberLabel, rest)
}

func eachShelf(name, color string) string {
	return fmt.Sprintf(`eachNamespace: {matchLabels: {shelf: books}}, generate: [{object: {apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {color: %q}}}]`, name, color)
}

// writesSince gives the hub's writes in the members as "member verb resource namespace/name", but for the first so many requests of each.
func writesSince(t *testing.T, earlier []int) (writes []string, now []int) {
	for i, m := range fleet.Members {
		requests := m.For(t).Requests()
		for _, r := range requests[earlier[i]:].ButEvents().Writes() {
			writes = append(writes, fmt.Sprintf("%s %s %s %s/%s", m.Name, r.Verb, r.Resource, r.Namespace, r.Name))
		}
		now = append(now, len(requests))
	}
	return writes, now
}

func TestRepositoryChangesJustWhatItsPreviewShows(t *testing.T) {
	const (
		exception = `{apiVersion: fleetgen.io/v1, kind: PolicyException, metadata: {namespace: fleetgen-system, name: %s, labels: {repo: platform}},
  spec: {policyRefs: [{kind: GeneratingPolicy, name: %[1]s}], matchConditions: [{name: a, expression: 'object.metadata.name == "shelf-a"'}]}}`
		perClass = `triggerSource: Hub, evaluation: {synchronize: {enabled: true}},
  matchConstraints: {objectSelector: {matchLabels: {shelf: books}}, resourceRules: [{apiGroups: [scheduling.k8s.io], apiVersions: [v1], resources: [priorityclasses], operations: [CREATE]}]},
  generate: [{object: {apiVersion: v1, kind: ConfigMap, metadata: {namespace: shelf-a, name: per-class}}}]`
		source = `{apiVersion: v1, kind: Secret, metadata: {namespace: fleetgen-sources, name: copied}, stringData: {password: %s}}`
		canary = "stage: canary"
	)
	onHub, dir := fleet.HubCluster.For(t), t.TempDir()
	for _, m := range fleet.Members {
		for _, name := range []string{"shelf-a", "shelf-b"} {
			m.For(t).Apply(`{apiVersion: v1, kind: Namespace, metadata: {name: ` + name + `, labels: {shelf: books}}}`)
		}
	}
	save := func(name, text string) {
		// The files are as an editor on Windows leaves them.
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")), 0o600))
	}
	for _, file := range [][2]string{
		{"source", fmt.Sprintf(source, "old")}, {"removed", shortPolicy("removed", canary, eachShelf("removed", "red"))},
		{"edited", shortPolicy("edited", canary, eachShelf("edited", "red"))}, {"zoned", shortPolicy("zoned", "zone: north", eachShelf("zoned", "red"))},
		{"ended", fmt.Sprintf(exception, "resumed")}, {"resumed", shortPolicy("resumed", canary, eachShelf("resumed", "red"))},
		{"per-class", shortPolicy("per-class", canary, perClass)},
		{"copied", shortPolicy("copied", canary, `eachNamespace: {matchLabels: {shelf: books}}, generate: [{copy: {kind: Secret, name: copied}}]`)},
	} {
		save(file[0]+".yaml", file[1])
		if ref := apply(t, file[1]); strings.HasSuffix(ref.Kind, "Policy") {
			onHub.Await(ref, testbed.Ready)
		}
	}
	save("kustomization.yaml", "resources: [edited.yaml]")
	save("other.yaml", `{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {namespace: argocd, name: other}}`)
	diff := "diff -f " + dir + " --prune-selector repo=platform"
	require.Empty(t, hub(t, 0, diff))

	require.NoError(t, os.Remove(filepath.Join(dir, "removed.yaml")))
	require.NoError(t, os.Remove(filepath.Join(dir, "ended.yaml")))
	require.Empty(t, hub(t, 0, "diff -f "+dir), "without the selector nothing counts as removed")
	added := []string{
		fmt.Sprintf(exception, "edited"), `{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: books, labels: {shelf: books}}, value: 1}`,
	}
	const hostile = "```\n</details><img src=x> @everyone"
	edited := []string{shortPolicy("edited", canary, eachShelf("edited", hostile)), fmt.Sprintf(source, password)}
	save("added.yaml", strings.Join(added, "\n---\n"))
	save("edited.yaml", edited[0])
	save("source.yaml", edited[1])
	save("member.yaml", `{apiVersion: v1, kind: Secret, metadata: {namespace: fleetgen-system, name: member-2,
  labels: {fleetgen.io/member: "true", testbed/name: member-2, stage: prod, zone: north}}}`)

	var diffs []inspect.MemberDiff
	require.NoError(t, json.Unmarshal([]byte(hub(t, 1, diff+" -o json")), &diffs))
	var shown []string
	for _, d := range diffs {
		for _, change := range d.Changes {
			if strings.Contains(change.Object, " shelf-") { // The scene has changes of its own that wait in member-2.
				shown = append(shown, fmt.Sprintf("%s %s %s", d.Member, change.Action, change.Object))
			}
		}
	}
	require.ElementsMatch(t, []string{
		"member-1 delete configmaps shelf-a/removed", "member-1 delete configmaps shelf-b/removed", "member-1 update configmaps shelf-b/edited",
		"member-1 create configmaps shelf-a/resumed", "member-1 create configmaps shelf-a/per-class",
		"member-1 update secrets shelf-a/copied", "member-1 update secrets shelf-b/copied",
		"member-2 create configmaps shelf-a/zoned", "member-2 create configmaps shelf-b/zoned",
	}, shown)
	comment := hub(t, 1, diff+" -o markdown")
	assert.Regexp(t, "(?s)^### fleetgen: .* to delete.*```text\npolicy removed\nexception fleetgen-system/resumed\n```.*````diff\n.*<img src=x>.*\n````\n\n</details>\n$", comment)
	assert.NotContains(t, comment, password)

	_, earlier := writesSince(t, []int{0, 0})
	onHub.Await(apply(t, added[0]), testbed.Condition("Accepted", "True", ""))
	onHub.Await(testbed.Policy("edited"), testbed.Has("status: {exemptTriggers: 1}"))
	apply(t, added[1])
	onHub.Apply(strings.Join(edited, "\n---\n"))
	onHub.Delete(testbed.Ref{APIVersion: "fleetgen.io/v1", Kind: "PolicyException", Namespace: testbed.HubNamespace, Name: "resumed"})
	registration := testbed.Secret(testbed.HubNamespace, "member-2")
	onHub.Patch(registration, "metadata: {labels: {zone: north}}")
	t.Cleanup(func() {
		_, err := fleet.HubCluster.Patch(context.Background(), registration, "metadata: {labels: {zone: null}}")
		require.NoError(t, err)
	})
	onHub.Delete(testbed.Policy("removed"))
	onHub.AwaitGone(testbed.Policy("removed"))
	for name, count := range map[string]int{"edited": 2, "resumed": 2, "per-class": 1, "copied": 2, "zoned": 2} {
		onHub.Await(testbed.Policy(name), testbed.Ready, testbed.Has(fmt.Sprintf("status: {downstreams: %d}", count)))
	}
	writes, _ := writesSince(t, earlier)
	require.ElementsMatch(t, shown, writes)
}

func TestPolicyThatIsRewrittenInTheShortFormWritesNothing(t *testing.T) {
	const long = `evaluation: {synchronize: {enabled: true}, generateExisting: {enabled: true}},
  matchConstraints: {objectSelector: {matchLabels: {tier: web}}, resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE, UPDATE]}]},
  generate: [{expression: 'generator.apply(object.metadata.name, [hub.get("v1", "secrets", "fleetgen-sources", "regcred")])'},
    {template: {interpolate: cel, value: '{apiVersion: v1, kind: ConfigMap, metadata: {name: plain, namespace: "(( object.metadata.name ))"}, data: {a: b}}'}},
    {patch: true, template: {interpolate: cel, value: '{apiVersion: v1, kind: Namespace, metadata: {name: "(( object.metadata.name ))", annotations: {a: b}}}'}}]`
	const short = `eachNamespace: {matchLabels: {tier: web}}, generate: [{copy: {kind: Secret, name: regcred}},
    {object: {apiVersion: v1, kind: ConfigMap, metadata: {name: plain}, data: {a: b}}},
    {patch: true, object: {apiVersion: v1, kind: Namespace, metadata: {annotations: {a: b}}}}]`
	onHub := fleet.HubCluster.For(t)
	apply(t, registryLogin(password))
	rewritten := apply(t, shortPolicy("rewritten", "stage: canary", "prune: {clones: true}, "+long))
	onHub.Await(rewritten, testbed.Ready, testbed.Has("status: {downstreams: 6, patches: 3}"))
	_, earlier := writesSince(t, []int{0, 0})

	onHub.Apply(shortPolicy("rewritten", "stage: canary", "prune: {clones: true}, "+short))
	onHub.Await(rewritten, testbed.Condition("Ready", "True", "Enforced"), testbed.Has("status: {downstreams: 6, patches: 3}"))
	writes, _ := writesSince(t, earlier)
	require.Empty(t, writes)

	assert.Contains(t, hub(t, 0, "explain --member member-1 secret/regcred -n search"), "fleetgen-sources/regcred")
	member := fleet.Members[0].For(t)
	member.Patch(testbed.ConfigMap("search", "plain"), "data: {a: edited}")
	member.Await(testbed.ConfigMap("search", "plain"), testbed.Has("data: {a: b}"))
}
