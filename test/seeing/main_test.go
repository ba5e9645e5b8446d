// Package seeing tests what shows the fleet: the inventory, the audit log, Events, reports and the page.
package seeing

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/test/scene"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// The tests share one scene, and leave it as they found it.
var (
	fleet  *testbed.Fleet
	expiry = time.Now().Add(72 * time.Hour).UTC().Truncate(time.Second)
)

func TestMain(m *testing.M) {
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(m *testing.M) (err error) {
	ctx := context.Background()
	fleet, err = testbed.StartFleet(ctx, testbed.FleetOptions{
		ClusterOptions: testbed.ClusterOptions{ExternalNames: true}, Members: 2, Metrics: true,
		Flags: []string{"--audit-log=-", "--openreports", "--source-kinds=priorityclasses.scheduling.k8s.io"},
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, fleet.Stop()) }()
	if err := scene.Stage(ctx, fleet, expiry); err != nil {
		return err
	}
	m.Run()
	return nil
}

// hub runs a command, requires its exit code, and returns its standard output.
func hub(t *testing.T, code int, line string) string {
	t.Helper()
	binary, err := testbed.HubBinary()
	require.NoError(t, err)
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), binary, append(strings.Fields(line), "--kubeconfig", fleet.HubCluster.KubeconfigFile())...)
	command.Stdout, command.Stderr = &stdout, &stderr
	_ = command.Run()
	require.Equal(t, code, command.ProcessState.ExitCode(), "%s\n%s%s", line, &stdout, &stderr)
	return stdout.String()
}

func inventory(t *testing.T, code int, flags string) (items []inspect.Item) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(hub(t, code, "inventory -o json "+flags)), &items))
	return items
}

// places gives each item as "member namespace/name state".
func places(items []inspect.Item) (all []string) {
	for _, i := range items {
		all = append(all, fmt.Sprintf("%s %s/%s %s", i.Member, i.Namespace, i.Name, i.State))
	}
	return all
}

// apply applies an object on the hub until the test ends.
func apply(t *testing.T, document string) testbed.Ref {
	t.Helper()
	ref := testbed.RefOf(fleet.HubCluster.For(t).Apply(document))
	t.Cleanup(func() { require.NoError(t, fleet.HubCluster.Remove(context.Background(), ref)) })
	return ref
}

const password = "correct-horse"

func registryLogin(value string) string {
	return `{apiVersion: v1, kind: Secret, metadata: {namespace: fleetgen-sources, name: regcred}, stringData: {password: ` + value + `}}`
}

// cloning is a policy that copies a Secret of the hub.
func cloning(name, source string) string {
	before, _, _ := strings.Cut(scene.Policy(name, ""), "  generate:")
	return before + `  prune: {clones: true}
  generate: [{expression: 'generator.apply(object.metadata.name, [hub.get("v1", "secrets", "fleetgen-sources", "` + source + `")])'}]`
}
