package seeing

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/scene"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// These tests leave lines in the hub's log, and so come after those that count its lines.

const inWaves = `rollout: {waves: [{name: canary, soak: 0s, clusterSelector: {matchLabels: {stage: canary}}}]}`

func TestPageOffersTheSafeWayOutOfAHalt(t *testing.T) {
	testbed.Long(t)
	version := func(text string) string {
		return scene.Policy("staged", `{apiVersion: v1, kind: ConfigMap, metadata: {name: staged}, data: {text: "`+text+`"}}`, inWaves)
	}
	staged := apply(t, version("first"))
	fleet.HubCluster.For(t).Await(staged, testbed.Ready)
	b := browse(t, asAdmin(fleet.HubCluster.Endpoint))
	b.follow("Policies")
	b.follow("staged")
	b.sees("(remaining)")
	b.await("!" + says("undo"))

	hub(t, 0, "suspend --member member-1")
	apply(t, version("good"))
	b.sees("RolloutHalted", "has not failed anywhere", "hub resume --member member-1")
	b.await("!" + says("rollout undo"))
	b.follow("Now")
	b.sees("Suspended Member member-1")
	hub(t, 0, "resume --member member-1")
	fleet.HubCluster.For(t).Await(staged, testbed.Ready)

	apply(t, version("(( object.nothing ))"))
	b.sees("RolloutHalted Policy staged since", "goes past a halt")
	b.await(inOrder("hub rollout undo staged", "hub rollout promote staged --wave canary"))
	b.look("halted")

	b.follow("staged")
	require.NoError(t, fleet.HubCluster.Remove(t.Context(), staged))
	b.sees("This is gone from the hub", "History")
}

func TestPageListsJustWhatIsHeldInAMemberThatWaitsForItsWave(t *testing.T) {
	const manual = "\n  rollout: {waves: [{name: canary, clusterSelector: {matchLabels: {stage: canary}}}, {name: prod, manual: true}]}"
	first := strings.TrimSuffix(cloning("held", "regcred"), "]") + ", {object: {apiVersion: v1, kind: ConfigMap, metadata: {name: note}}}]"
	source := apply(t, registryLogin(password))
	held := apply(t, first)
	fleet.HubCluster.For(t).Await(held, testbed.Ready)
	apply(t, scene.Policy("held", `{apiVersion: v1, kind: Secret, metadata: {name: regcred}}`)+manual)
	fleet.HubCluster.For(t).Await(held, testbed.Has("status: {rollout: {gate: wave/prod}}"))
	fleet.HubCluster.For(t).Delete(source)
	fleet.HubCluster.For(t).Await(held, testbed.Has("status: {heldDeletions: 3}"))

	b := browse(t, asAdmin(fleet.HubCluster.Endpoint))
	b.follow("held")
	b.sees("Held: 3 deletions", "a source on the hub is gone", "put back the source", "secrets fleetgen-sources/regcred")
	b.await(inOrder("hub keep held --member member-2", "hub approve held --member member-2"))
	b.follow("All that is held")
	b.await(`[...document.querySelectorAll("tbody .name a")].map(a => a.textContent).join() === "batch/regcred,checkout/regcred,search/regcred"`)
	hub(t, 0, "approve held --yes")
}

func TestPageMendsAConflictAndTellsOfBrokenExceptions(t *testing.T) {
	const spec = `spec: {policyRefs: [{kind: GeneratingPolicy, name: %s}], properties: {note: %s}}`
	exception := func(namespace, name, policy string) string {
		return fmt.Sprintf(`{apiVersion: fleetgen.io/v1, kind: PolicyException, metadata: {namespace: %s, name: %s}, `+spec+`}`, namespace, name, policy, strings.Repeat("long ", 28))
	}
	apply(t, exception(testbed.HubNamespace, "misspelt", "deny-egres"))
	apply(t, exception("default", "misplaced", "deny-egress"))
	b := browse(t, asAdmin(fleet.HubCluster.Endpoint))
	b.sees("NoPolicy Exception fleetgen-system/misspelt", "Invalid Exception default/misplaced")

	command, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`[...document.querySelectorAll(".command code")].find(c => c.textContent.includes("EOF")).textContent`))
	require.NoError(t, err)
	b.follow("networkpolicies.networking.k8s.io search/deny-egress")
	b.sees("Whose it is", "Written by", "nothing to do with it")
	b.look("conflict")
	b.follow("Exceptions")
	b.sees("deny-egres (not on this hub)")
	b.await(inOrder("misspelt", "batch-migration"))
	b.look("broken-exceptions")

	t.Cleanup(func() {
		_, err := fleet.HubCluster.Await(context.Background(), testbed.Policy("deny-egress"), testbed.NotReady(v1.ReasonConflict))
		require.NoError(t, err)
	})
	apply(t, strings.TrimSuffix(strings.TrimPrefix(command, "kubectl apply -f - <<'EOF'\n"), "EOF"))
	fleet.HubCluster.For(t).Await(testbed.Policy("deny-egress"), testbed.Ready, testbed.Has("status: {exemptTriggers: 3}"))
}

func TestSearchSaysWhatItCouldNotSee(t *testing.T) {
	apply(t, `{apiVersion: fleetgen.io/v1, kind: GeneratingPolicy, metadata: {name: everywhere}, spec: {eachNamespace: {matchLabels: {no: such}},
		generate: [{object: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}}]}}`)
	b := browse(t, asAdmin(fleet.HubCluster.Endpoint))
	b.sees("1 policy is enforced in every member but edge-1")
	b.search("earch")
	b.sees("could not be searched", scene.Down, "Nothing matched in what could be searched", "hub inventory --search earch")
	b.await(`!document.querySelector("tbody")`)
	b.look("no-match")
	for text, rows := range map[string]int{"*EARCH": 6, "Pod-Quota": 6, "member-1": 9, "networkpolicy/deny-egress": 6} {
		b.search(text)
		b.await(fmt.Sprintf(`document.querySelectorAll("tbody tr").length === %d`, rows))
	}
	b.await(`(document.querySelector("main [name=member]").focus(), true)`)
	b.leave("nowhere\r")
	b.sees("there is no member nowhere")
	b.await(`document.querySelector("main [name=member]").value === "nowhere"`)
}

func TestPageKeepsTheReadersPlaceAmongManyMembers(t *testing.T) {
	add := func(name string) {
		fleet.HubCluster.For(t).Apply(`{apiVersion: fleetgen.io/v1, kind: MemberCluster, metadata: {name: ` + name + `, labels: {many: "yes"}}, spec: {secretRef: {name: none}}}`)
	}
	t.Cleanup(func() {
		require.NoError(t, fleet.HubCluster.Client.DeleteAllOf(context.Background(), &v1.MemberCluster{}, client.MatchingLabels{"many": "yes"}))
	})
	for i := range 110 {
		add(fmt.Sprint("many-", 100+i))
	}
	fleet.HubCluster.For(t).Await(testbed.MemberCluster("many-209"), testbed.NotReady(v1.ReasonSecretMissing))
	b := browse(t, asAdmin(fleet.HubCluster.Endpoint))
	b.sees("and 101 more")
	b.follow("Members")
	b.await(`(document.querySelector("main [name=q]").focus(), true)`)
	b.do(chromedp.KeyEvent("MANY-20"))
	add("a-first")
	b.sees("a-first")
	b.await(`document.activeElement.value === "MANY-20"`)

	b.await(`(window.link = document.getElementById("row:many-150").querySelector("a"), link.focus(), window.place = link.getBoundingClientRect().top, scrollY > 0)`)
	add("a-second")
	b.sees("a-second")
	b.await(`document.activeElement === link && Math.abs(link.getBoundingClientRect().top - place) < 2`)

	b.await(`(document.querySelector("main [name=q]").focus(), true)`)
	b.leave("\r")
	b.await(`document.querySelectorAll("tbody tr").length === 10`)
	b.follow("Members")
	b.follow("Next →")
	b.sees("member-2")
}

func TestPageShowsLegacyAndNamespacedPoliciesAndNamesInTwoGroups(t *testing.T) {
	apply(t, `{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: pod-quota, annotations: {fleetgen.io/cluster-selector: stage}},
		spec: {rules: [{name: old, match: {resources: {kinds: [Namespace], names: [batch]}},
			generate: {apiVersion: v1, kind: ConfigMap, name: old, namespace: batch, synchronize: true, generateExisting: true, data: {data: {a: b}}}}]}}`)
	apply(t, `{apiVersion: fleetgen.io/v1, kind: NamespacedGeneratingPolicy, metadata: {namespace: default, name: own}, spec: {oncePerCluster: true,
		clusterSelector: {matchLabels: {stage: canary}}, generate: [{object: {apiVersion: v1, kind: ConfigMap, metadata: {name: own}}}]}}`)
	b := browse(t, asAdmin(fleet.HubCluster.Endpoint))
	b.sees("Forbidden Policy default/own", "has not opted in", "hub rollout promote fleetgen.io:pod-quota")
	b.follow("default/own")
	b.sees("the spec of NamespacedGeneratingPolicy default/own")
	b.do(chromedp.Navigate(strings.Replace(b.page.URL, "/?", "/policy?name=pod-quota&", 1)))
	b.sees("Several API groups")
	b.follow("kyverno.io:pod-quota")
	b.sees("Its rules run as")
	b.follow("all")
	b.sees("batch/old", "in sync")
}

func TestPageKeepsTheLastStateOfAHubThatIsDownAndNamesAMissingShard(t *testing.T) {
	testbed.Long(t)
	b, flags := browse(t, asAdmin(fleet.HubCluster.Endpoint)), fleet.Hub.Flags
	restart := func(further ...string) {
		require.NoError(t, fleet.Hub.Stop())
		fleet.Hub.Flags = slices.Concat(flags, further)
		require.NoError(t, fleet.Hub.Start())
	}
	defer func() {
		restart()
		b.sees("2 of 3", "Conflict Policy deny-egress", "hub approve old-proxy", "hub rollout promote pod-quota")
		b.await("!" + says("ShardDown"))
	}()
	require.NoError(t, fleet.Hub.Stop())
	b.sees("The hub is not running", "2 of 3", "Conflict Policy deny-egress")
	b.await(`(scrollTo(0, 9999), scrollY > 0 && document.getElementById("pulse").getBoundingClientRect().top >= 0 && document.title.includes("Hub down"))`)
	b.await("(scrollTo(0, 0), true)")
	b.look("hub-down")

	restart("--shards=2")
	b.sees("ShardDown Member", "shard 1 has never left a heartbeat", "hub check --namespace fleetgen-system")
	b.await(`!document.title.includes("Hub down")`)
}
