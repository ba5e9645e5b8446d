// Package modes tests policies that observe and that protect, on members that have only the rights which `hub join` grants.
package modes

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// The tests share one fleet, and run one after another. Each joins the members as it needs them.
var (
	fleet        *testbed.Fleet
	canary, prod *testbed.Member
	shellScript  string
)

func TestMain(m *testing.M) {
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(m *testing.M) (err error) {
	dir, err := os.MkdirTemp("", "modes")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	fleet, err = testbed.StartFleet(context.Background(), testbed.FleetOptions{
		Members: 2, Unregistered: true, Metrics: true, Flags: []string{"--openreports"},
		ClusterOptions: testbed.ClusterOptions{ControllerManager: true, ControllerAccounts: true},
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, fleet.Stop()) }()
	canary, prod = fleet.Members[0], fleet.Members[1]
	canary.Name, prod.Name = "canary", "prod"
	shellScript, err = fleet.WriteShell(dir)
	if err == nil {
		m.Run()
	}
	return err
}

// try runs a line of an admin's shell with some input, and returns all that it printed.
func try(t *testing.T, line string, input ...string) (string, error) {
	command := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", "source "+shellScript+"\n"+line)
	command.Stdin = strings.NewReader(strings.Join(input, "\n---\n"))
	printed, err := command.CombinedOutput()
	return string(printed), err
}

// shell is try for a line that must succeed.
func shell(t *testing.T, line string, input ...string) string {
	t.Helper()
	printed, err := try(t, line, input...)
	require.NoError(t, err, "%s\n%s", line, printed)
	return printed
}

// fails is try for a line that must not.
func fails(t *testing.T, line string, input ...string) string {
	t.Helper()
	printed, err := try(t, line, input...)
	require.Error(t, err, "%s\n%s", line, printed)
	return printed
}

// join has a member in the fleet until the test ends. Its role is what `hub rbac` prints for some policies.
func join(t *testing.T, m *testbed.Member, flags string, policies ...string) {
	t.Helper()
	testbed.NeedControllerManager(t)
	role := shell(t, "hub rbac -f - 2>/dev/null", policies...)
	shell(t, fmt.Sprintf("hub join %s --member-context %[1]s --label stage=%[1]s --role - %s", m.Name, flags), role)
	t.Cleanup(func() { require.NoError(t, client.IgnoreNotFound(fleet.Unregister(context.Background(), m.Name))) })
}

// apply has an object on the hub until the test ends.
func apply(t *testing.T, document string) testbed.Ref {
	t.Helper()
	ref := testbed.RefOf(fleet.HubCluster.For(t).Apply(document))
	t.Cleanup(func() { require.NoError(t, fleet.HubCluster.Remove(context.Background(), ref)) })
	return ref
}

// policy returns one that wants some objects, given in YAML, in each namespace whose label "for" has its name.
func policy(name string, mode v1.Mode, objects []string, spec ...string) string {
	var entries []string
	for _, object := range objects {
		object, isPatch := strings.CutPrefix(object, "patch ")
		object = strings.Replace(object, "metadata: {", `metadata: {namespace: "(( object.metadata.name ))", `, 1)
		entries = append(entries, fmt.Sprintf("{patch: %t, template: {interpolate: cel, value: %q}}", isPatch, object))
	}
	return fmt.Sprintf(`apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: %s}
spec:
  mode: %s
  evaluation: {synchronize: {enabled: true}, generateExisting: {enabled: true}}
  matchConstraints:
    objectSelector: {matchLabels: {for: %[1]s}}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE, UPDATE]}]
  generate: [%[3]s]
  %s
`, name, mode, strings.Join(entries, ", "), strings.Join(spec, "\n  "))
}

// namespace makes a trigger of a policy, with some objects in it.
func namespace(t *testing.T, m *testbed.Member, name, policy string, objects ...string) {
	t.Helper()
	m.For(t).Apply(fmt.Sprintf(`{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {for: %s}}}`, name, policy))
	for _, object := range objects {
		m.For(t).Apply(strings.Replace(object, "metadata: {", "metadata: {namespace: "+name+", ", 1))
	}
}

func exception(policy, namespace string) string {
	return fmt.Sprintf(`{apiVersion: fleetgen.io/v1, kind: PolicyException, metadata: {namespace: fleetgen-system, name: %s}, spec: {
		policyRefs: [{kind: GeneratingPolicy, name: %[1]s}], matchConditions: [{name: one, expression: 'object.metadata.name == %q'}]}}`, policy, namespace)
}

// denyAll leaves policyTypes to the API server's default.
const (
	denyAll  = `{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: deny, labels: {audit: "yes"}}, spec: {podSelector: {}}}`
	allowAll = `{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: deny, labels: {audit: "yes"}}, spec: {podSelector: {}, ingress: [{}]}}`
)

func networkPolicy(namespace string) testbed.Ref {
	return testbed.Ref{APIVersion: "networking.k8s.io/v1", Kind: "NetworkPolicy", Namespace: namespace, Name: "deny"}
}

// byHub returns what the hub's account has asked of a member.
func byHub(t *testing.T, m *testbed.Member) testbed.Requests {
	return m.For(t).Requests().Where(func(r testbed.Request) bool { return r.User == "system:serviceaccount:fleetgen-system:fleetgen-hub" })
}

// inventory gives each item of a policy as "member namespace/name state".
func inventory(t *testing.T, policy string) (places []string) {
	t.Helper()
	var items []inspect.Item
	require.NoError(t, json.Unmarshal([]byte(shell(t, "hub inventory -o json --policy "+policy)), &items))
	for _, i := range items {
		places = append(places, fmt.Sprintf("%s %s/%s %s", i.Member, i.Namespace, i.Name, i.State))
	}
	return places
}
