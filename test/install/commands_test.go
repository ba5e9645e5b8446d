package install

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/test/testbed"
)

var (
	assignments = v1.GroupVersion.WithResource("policyassignments")
	pullSecret  = testbed.Secret("shop", "regcred")
	note        = testbed.ConfigMap("shop", "note")
)

func registry(password string) (document, encoded string) {
	config := `{"auths": {"registry.example": {"password": "` + password + `"}}}`
	return fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {namespace: fleetgen-sources, name: regcred},
		type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: '%s'}}`, config), base64.StdEncoding.EncodeToString([]byte(config))
}

// notes is a policy that puts a ConfigMap in each team's namespace.
func notes(text, evaluation string) string {
	return `apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: notes}
spec:
  evaluation: {generateExisting: {enabled: true}, ` + evaluation + `}
  matchConstraints:
    objectSelector: {matchExpressions: [{key: team, operator: Exists}]}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE]}]
  generate:
    - expression: |
        generator.apply(object.metadata.name, [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "note"}, "data": {"text": "` + text + `"}}])
`
}

const synchronized = "synchronize: {enabled: true}"

// applyNotes applies a version of notes until the test ends.
func (s *site) applyNotes(t *testing.T, policy string) {
	hub := s.cluster.For(t)
	hub.Await(testbed.RefOf(hub.Apply(policy)), testbed.Ready)
	t.Cleanup(func() {
		require.NoError(t, s.cluster.Delete(context.Background(), testbed.Policy("notes")))
		require.NoError(t, s.cluster.AwaitGone(context.Background(), testbed.Policy("notes")))
	})
}

func (s *site) join(t *testing.T) {
	manifests, err := testbed.Decode(s.command(t, 0, "", "join east --dry-run"))
	require.NoError(t, err)
	require.Len(t, manifests, 6)
	s.east.For(t).VerifyAbsent(testbed.Namespace(testbed.HubNamespace))
	require.NotContains(t, fmt.Sprint(manifests), "admission")

	s.command(t, 0, "", "join east --member-context east --label env=prod")
	s.command(t, 0, "", "join east --member-context east --label region=east")
	s.command(t, 0, "", "join west --member-context west")
	if testbed.HasAdmissionPolicies() {
		s.joinWithRequester(t)
	}
	s.cluster.For(t).Verify(testbed.MemberCluster("east"), testbed.Ready, testbed.Has("metadata: {labels: {env: prod, region: east}}"))

	require.Contains(t, s.command(t, 1, "", "join again --member-context east"), "already the member east")
	require.Contains(t, s.command(t, 1, "", "join east --member-context hub"), "another cluster")
	require.Contains(t, s.command(t, 1, "", "join Bad_Name --member-context east"), "Bad_Name")
	require.Contains(t, s.command(t, 0, "", "__complete leave e"), "east")
}

// joinWithRequester tries the role that --requester grants, and leaves the member as it was.
func (s *site) joinWithRequester(t *testing.T) {
	s.command(t, 0, "", "join west --member-context west --requester")
	hub, west := s.cluster.For(t), s.west.For(t)
	policy := testbed.RefOf(hub.Apply(strings.Replace(notes(`" + request.userInfo.username + "`, synchronized), "key: team", "key: mine", 1) +
		"  clusterSelector: {matchExpressions: [{key: env, operator: DoesNotExist}]}\n"))
	hub.Await(policy, testbed.Ready)
	west.Apply(`{apiVersion: v1, kind: Namespace, metadata: {name: mine, labels: {mine: "yes"}}}`)
	west.Await(testbed.ConfigMap("mine", "note"), testbed.Has("data: {text: "+testbed.AdminUser+"}"))
	hub.Delete(policy)
	hub.AwaitGone(policy)
	s.command(t, 0, "", "join west --member-context west --requester=false")
	left, err := s.west.Kubectl("get", "mutatingadmissionpolicies,mutatingadmissionpolicybindings", "-o", "name")
	require.NoError(t, err)
	require.Empty(t, left)
}

func (s *site) mainJob(t *testing.T) {
	hub := s.cluster.For(t)
	source, _ := registry("first")
	hub.Apply(source)
	var policies []testbed.Ref
	for _, example := range []string{"default-deny", "quota", "pull-secret", "team-access"} {
		text, err := os.ReadFile(filepath.Join(s.root, "examples", example+".yaml"))
		require.NoError(t, err)
		policies = append(policies, testbed.RefOf(hub.Apply(string(text))))
	}
	source, rotated := registry("second")
	for _, member := range []testbed.Driver{s.east.For(t), s.west.For(t)} {
		member.Apply(`{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {team: shop}}}`)
		member.Apply(`{apiVersion: v1, kind: Namespace, metadata: {name: plain}}`)
		member.Await(pullSecret)
		member.Delete(pullSecret)
		member.Await(pullSecret)
	}
	hub.Apply(source)
	s.west.For(t).Await(pullSecret, testbed.Has("data: {.dockerconfigjson: "+rotated+"}"))
	for _, policy := range policies {
		hub.Await(policy, testbed.Ready, testbed.Has("status: {readyMembers: 2, downstreams: 2}"))
	}
}

func (s *site) webhook(t *testing.T) {
	err := s.cluster.Apply(t.Context(), strings.Replace(notes("a", ""), "object.metadata.name,", "objekt.metadata.name,", 1))
	require.ErrorContains(t, err, "spec.generate[0].expression: line 1, column 17")
	require.ErrorContains(t, s.cluster.Apply(t.Context(), `{apiVersion: fleetgen.io/v1, kind: PolicyException, metadata: {namespace: default, name: e},
		spec: {policyRefs: [{kind: GeneratingPolicy, name: p}], matchConditions: [{name: c, expression: "1 +"}]}}`), "spec.matchConditions[0].expression")
	require.ErrorContains(t, s.cluster.Apply(t.Context(), notes("a", "")+"  replaces: [notes]\n"), "cannot replace itself")

	kubectl, err := testbed.Program("kubectl")
	require.NoError(t, err)
	typo := notes("a", "") + "  clusterSelector: {matchLabels: {env: prdo}}\n"
	require.Contains(t, s.exits(t, 0, typo, kubectl, "apply", "--dry-run=server", "-f", "-"), "(env=prdo) matches no member")
	relabel := []string{"label", "membercluster", "east", "env=staging", "--overwrite", "--dry-run=server"}
	require.Contains(t, s.exits(t, 0, "", kubectl, relabel...), "env=prod from the Secret fleetgen-system/east")
	s.applyNotes(t, notes("a", synchronized))
	deletion := []string{"delete", "generatingpolicies.fleetgen.io", "notes", "--dry-run=server"}
	require.Contains(t, s.exits(t, 0, "", kubectl, deletion...), "deletes up to 2 objects in 2 members")
	require.NotContains(t, s.exits(t, 0, "", kubectl, append(deletion, "--cascade=orphan")...), "Warning")
}

func (s *site) status(t *testing.T) {
	s.command(t, 0, "", "status --check")
	s.applyNotes(t, notes("a", synchronized))
	s.cluster.For(t).Apply(notes(`" + cluster.labels.region + "`, synchronized))
	s.cluster.For(t).Await(testbed.Policy("notes"), testbed.Has("status: {readyMembers: 1, failedMembers: 1}"))

	overview := s.command(t, 0, "", "status")
	t.Log("\n" + overview)
	require.Regexp(t, `(?s)1 +notes +EvaluationFailed +1/2.*\nwest +Ready +EvaluationFailed.*\neast +Ready`, overview)
	require.Regexp(t, "west: EvaluationFailed: trigger namespaces shop: .*region", s.command(t, 0, "", "status notes"))
	s.command(t, 1, "", "status --check")
	require.Contains(t, s.command(t, 1, "", "status absent"), "no policy absent")

	var status report.Status
	require.NoError(t, json.Unmarshal([]byte(s.command(t, 0, "", "status notes -o json")), &status))
	require.Equal(t, int32(1), status.Members[0].Assignments[0].FailedTriggers)

	s.cluster.For(t).Apply(notes("b", synchronized) + "  rollout: {waves: [{name: first, clusterSelector: {matchLabels: {env: prod}}, soak: 3s}]}\n")
	require.Regexp(t, "(?s)Rollout: wave first.*notes: Ready", s.command(t, 0, "", "status notes --watch"))
}

func (s *site) explain(t *testing.T) {
	for line, findings := range map[string][]string{
		"secret/regcred -n shop":  {"policy:   pull-secret", "trigger:  namespaces shop", "secrets fleetgen-sources/regcred on the hub"},
		"secret/regcred -n plain": {"does not exist", "trigger namespaces plain does not match", "electo"},
		"ns/shop":                 {"as a trigger, it generates secrets shop/regcred"},
		"ns/kube-system":          {"holds no triggers"},
	} {
		explanation := s.command(t, 0, "", "explain --member east "+line)
		for _, finding := range findings {
			require.Contains(t, explanation, finding)
		}
	}
	require.Contains(t, s.command(t, 1, "", "explain --member east gizmo/a"), `no kind "gizmo"`)
	require.Contains(t, s.command(t, 1, "", "explain --member east --member-context west ns/shop"), "the hub knows the member as")
}

func (s *site) diff(t *testing.T) {
	east := s.east.For(t)
	require.Empty(t, s.command(t, 0, "", "diff -f examples/default-deny.yaml -f examples/pull-secret.yaml"))
	require.Regexp(t, `(?s)member east\ncreate configmaps shop/note\n.*\+  text: a\n.*member west`, s.command(t, 1, notes("a", ""), "diff -f -"))
	require.Contains(t, s.command(t, 2, notes("a", "typo: true"), "diff -f -"), "spec.evaluation.typo")
	onlyLater := strings.Replace(notes("a", ""), "generateExisting: {enabled: true}", "generateExisting: {enabled: false}", 1)
	require.Regexp(t, "^Note: 2 triggers match but get nothing, .* generateExisting is off.\n$", s.command(t, 0, onlyLater, "diff -f -"))
	nowhere := notes("a", "") + "  clusterSelector: {matchLabels: {env: typo}}\n"
	require.Equal(t, "Warning: policy notes selects no member\n", s.command(t, 0, nowhere, "diff -f -"))

	s.applyNotes(t, notes("a", ""))
	t.Cleanup(func() { require.NoError(t, s.cluster.Apply(context.Background(), notes("a", synchronized))) })
	east.Patch(note, "data: {text: mine}")
	writes := len(east.Requests().Writes())
	require.Empty(t, s.command(t, 0, notes("b", ""), "diff -f -"), "a trigger is served once")

	var diffs []inspect.MemberDiff
	require.NoError(t, json.Unmarshal([]byte(s.command(t, 1, notes("a", synchronized), "diff -f - -o json")), &diffs))
	require.Equal(t, "overwrites a hand edit by kubectl-edit", diffs[0].Changes[0].Note)
	require.Contains(t, diffs[0].Changes[0].Diff, "-  text: mine\n+  text: a\n")
	require.Empty(t, diffs[1].Changes)

	// One Secret goes and another comes, and a ConfigMap takes a value from it.
	_, secret := registry("second")
	leaky := strings.NewReplacer("name: notes", "name: pull-secret", `"note"`, `"leak"`,
		`"kind": "ConfigMap"`, `"kind": kind`, "generator.apply(", `["Secret", "ConfigMap"].all(kind, generator.apply(`, "}}])", "}}]))").
		Replace(notes(`" + hub.get("v1", "secrets", "fleetgen-sources", "regcred").data[".dockerconfigjson"] + "`, synchronized))
	masked := s.command(t, 1, leaky, "diff -f - --member east")
	require.Regexp(t, `(?s)create secrets shop/leak.*text: '\*\*\*'.*create configmaps shop/leak.*text: '\*\*\*'`, masked)
	require.Contains(t, masked, "delete secrets shop/regcred: its trigger no longer produces it")
	require.NotContains(t, masked, secret)
	require.Len(t, east.Requests().Writes(), writes)
}

func (s *site) suspend(t *testing.T) {
	s.applyNotes(t, notes("a", synchronized))
	for _, what := range []string{"notes", "--member east"} {
		s.command(t, 0, "", "suspend "+what)
		s.cluster.For(t).Await(testbed.Policy("notes"), testbed.NotReady(v1.ReasonSuspended))
		edited := s.east.For(t).Patch(note, "data: {text: mine}")
		require.Contains(t, s.command(t, 0, "", "explain --member east configmap/note -n shop"), "suspended")
		s.east.For(t).Verify(note, testbed.Unchanged(edited))
		s.command(t, 0, "", "resume "+what)
		s.east.For(t).Await(note, testbed.Has("data: {text: a}"))
	}
	s.command(t, 1, "", "suspend")
}

func (s *site) approve(t *testing.T) {
	hub := s.cluster.For(t)
	require.Contains(t, s.command(t, 1, "", "approve pull-secret"), "no held deletions")
	hub.Delete(testbed.Secret(testbed.SourceNamespace, "regcred"))
	hub.Await(testbed.Policy("pull-secret"), testbed.Has("status: {heldDeletions: 2}"))
	require.Contains(t, s.command(t, 0, "", "status pull-secret"), "deletions, held because a source on the hub is gone\n  secrets shop/regcred\n")

	s.command(t, 1, "n\n", "approve pull-secret")
	s.command(t, 0, "y\n", "approve pull-secret --member west")
	s.west.For(t).AwaitGone(pullSecret)
	s.east.For(t).Verify(pullSecret)

	source, _ := registry("second")
	hub.Apply(source)
	hub.Await(testbed.Policy("pull-secret"), testbed.Ready)
}

// stageSource shows that the chart's rights cover the kept copies.
func (s *site) stageSource(t *testing.T) {
	hub, policy := s.cluster.For(t), testbed.Policy("pull-secret")
	hub.Patch(policy, `spec: {rollout: {stage: [Sources], waves: [{name: first, clusterSelector: {matchLabels: {env: prod}}}, {name: rest, manual: true}]}}`)
	hub.Await(policy, testbed.Ready)
	_, old := registry("second")
	source, rotated := registry("third")
	preview := s.command(t, 1, source, "diff -f -")
	require.Regexp(t, `(?s)update secrets shop/regcred.*Summary: 2 to update`, preview)
	require.NotContains(t, preview, rotated)

	hub.Apply(source)
	s.east.For(t).Await(pullSecret, testbed.Has("data: {.dockerconfigjson: "+rotated+"}"))
	require.Regexp(t, `(?s)Paused.*west +rest`, s.command(t, 1, "", "rollout status pull-secret"))
	s.west.For(t).Verify(pullSecret, testbed.Has("data: {.dockerconfigjson: "+old+"}"))
	s.command(t, 0, "", "rollout promote pull-secret")
	s.west.For(t).Await(pullSecret, testbed.Has("data: {.dockerconfigjson: "+rotated+"}"))
	hub.Patch(policy, `spec: {rollout: null}`)
	hub.Await(policy, testbed.Ready)
}

func (s *site) leave(t *testing.T) {
	west := s.west.For(t)
	kept := west.Verify(pullSecret)
	require.Contains(t, s.command(t, 0, "", "leave west --dry-run"), "leave secrets shop/regcred")
	require.Contains(t, s.command(t, 0, "", "leave west --dry-run --prune"), "delete secrets shop/regcred")
	s.cluster.For(t).Verify(testbed.MemberCluster("west"), testbed.Ready, testbed.Has("spec: {drain: null}"))
	s.command(t, 0, "", "leave west")
	s.cluster.For(t).VerifyAbsent(testbed.Secret(testbed.HubNamespace, "west"))
	west.Verify(pullSecret, testbed.Unchanged(kept))

	s.command(t, 0, "", "join west --member-context west")
	s.cluster.For(t).Await(testbed.Policy("pull-secret"), testbed.Ready, testbed.Has("status: {readyMembers: 2}"))
	west.Verify(pullSecret, testbed.Unchanged(kept))
	s.cluster.For(t).Patch(testbed.MemberCluster("west"), "spec: {suspend: true, drain: true}")
	require.Contains(t, s.command(t, 1, "", "diff -f examples/pull-secret.yaml"), "delete secrets shop/regcred", "a drain takes clones too")
	s.command(t, 0, "", "resume --member west")
	s.command(t, 0, "", "leave west --prune")
	west.VerifyAbsent(pullSecret)
	s.command(t, 1, "", "leave west")
}
