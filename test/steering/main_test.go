// Package steering tests how operators direct a fleet: discovery, staged rollouts, suspension and shards.
//
// The tests share one hub and three members, and run in turn. Each registers the members that it needs.
package steering

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

var fleet *testbed.Fleet

func TestMain(m *testing.M) {
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(m *testing.M) (err error) {
	ctx := context.Background()
	fleet, err = testbed.StartFleet(ctx, testbed.FleetOptions{Members: 3, Unregistered: true, Flags: []string{
		"--discover-cluster-api=clusters,more-clusters", "--discover-argocd=argocd", "--discover-argocd-projects=platform", "--discover-selector=!unmanaged",
	}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, fleet.Stop()) }()
	if err := addProfiles(); err != nil {
		return err
	}
	for _, namespace := range []string{"clusters", "more-clusters", "argocd", "elsewhere"} {
		if err := fleet.HubCluster.ApplyObjects(ctx, testbed.Namespace(namespace).Object()); err != nil {
			return err
		}
	}
	if err := awaitHub(ctx); err != nil {
		return err
	}
	m.Run()
	return nil
}

// awaitHub waits until the hub is at work. It cannot stop cleanly before, and is stopped at once if no test is selected.
func awaitHub(ctx context.Context) error {
	member := fleet.Members[0]
	if err := fleet.Register(ctx, member.Name, member.HubKubeconfig(), nil); err != nil {
		return err
	}
	if _, err := fleet.HubCluster.Await(ctx, testbed.MemberCluster(member.Name), testbed.Ready); err != nil {
		return err
	}
	return fleet.Unregister(ctx, member.Name)
}

// addProfiles has the hub discover ClusterProfiles, with the access provider "echo" for the first member.
func addProfiles() error {
	credential := fmt.Sprintf(`{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": %q}}`, fleet.Members[0].Token(testbed.HubUser))
	file := fleet.HubCluster.KubeconfigFile() + "-providers.json"
	providers := fmt.Appendf(nil, `{"providers": [{"name": "echo", "execConfig": {"apiVersion": "client.authentication.k8s.io/v1", "command": "echo", "args": [%q]}}]}`, credential)
	fleet.Hub.Kill()
	fleet.Hub.Flags = append(fleet.Hub.Flags, "--discover-cluster-profiles=clusters", "--cluster-profile-providers="+file)
	return errors.Join(os.WriteFile(file, providers, 0o600), fleet.Hub.Start())
}

// register registers or relabels a member until the test ends.
func register(t *testing.T, member *testbed.Member, labels map[string]string) {
	t.Helper()
	require.NoError(t, fleet.Register(t.Context(), member.Name, member.HubKubeconfig(), labels))
	t.Cleanup(func() { require.NoError(t, client.IgnoreNotFound(fleet.Unregister(context.Background(), member.Name))) })
	fleet.HubCluster.For(t).Await(testbed.MemberCluster(member.Name), testbed.Ready)
}

// apply applies an object on the hub until the test ends.
func apply(t *testing.T, document string) testbed.Ref {
	t.Helper()
	ref := testbed.RefOf(fleet.HubCluster.For(t).Apply(document))
	t.Cleanup(func() { require.NoError(t, fleet.HubCluster.Remove(context.Background(), ref)) })
	return ref
}

// settings is a policy that keeps one ConfigMap of its own name in each member, with a value given as CEL.
func settings(name, value string, spec ...string) string {
	return fmt.Sprintf(`
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: %[1]s}
spec:
  oncePerCluster: true
  evaluation: {synchronize: {enabled: true}}
  generate:
    - expression: |
        generator.apply("default", [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "%[1]s"}, "data": {"value": %[2]s}}])
  %[3]s`, name, value, strings.Join(spec, "\n  "))
}

func value(text string) testbed.Check { return testbed.Has(fmt.Sprintf("data: {value: %q}", text)) }

// enforces shows that a member's ConfigMap is kept at a value, by editing it.
func enforces(t *testing.T, member *testbed.Member, ref testbed.Ref, text string) {
	t.Helper()
	edited := member.For(t).Patch(ref, "data: {value: drifted}")
	member.For(t).Await(ref, value(text), testbed.SameAs(edited))
}

func assignmentOf(t *testing.T, policy, member string) (found v1.PolicyAssignment) {
	t.Helper()
	testbed.Eventually(t, func() error {
		var list v1.PolicyAssignmentList
		if err := fleet.HubCluster.Client.List(t.Context(), &list); err != nil {
			return err
		}
		i := slices.IndexFunc(list.Items, func(a v1.PolicyAssignment) bool { return a.Spec.Policy.Name == policy && a.Spec.Member == member })
		if i < 0 {
			return fmt.Errorf("%s has no assignment in %s", policy, member)
		}
		found = list.Items[i]
		return nil
	})
	return found
}
