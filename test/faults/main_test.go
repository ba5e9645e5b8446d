// Package faults tests the hub program through crashes, outages and mistakes, on real control planes.
//
// Each test has a hub process and a hub cluster to itself, and reaches two shared member clusters through its own
// proxies, under its own hub name, namespace and account. Tests that mostly wait run in parallel. Those that load the
// machine run alone, before the others.
package faults

import (
	"context"
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/test/testbed"
)

var (
	east, west *testbed.Cluster
	// spare holds the hub clusters that no test is using.
	spare = make(chan *testbed.Cluster, 64)
)

func TestMain(m *testing.M) {
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(m *testing.M) error {
	// Each costs a control plane. -parallel still overrides this.
	if err := flag.Set("test.parallel", "5"); err != nil {
		return err
	}
	var err error
	east, err = testbed.StartCluster(context.Background(), testbed.ClusterOptions{AdmissionPolicies: true})
	if err != nil {
		return err
	}
	defer east.Stop()
	west, err = testbed.StartCluster(context.Background(), testbed.ClusterOptions{})
	if err != nil {
		return err
	}
	defer west.Stop()
	m.Run()
	close(spare)
	for cluster := range spare {
		cluster.Stop()
	}
	return nil
}

// borrowHubCluster returns an empty hub cluster for as long as the test runs.
func borrowHubCluster(t *testing.T) (cluster *testbed.Cluster) {
	t.Helper()
	select {
	case cluster = <-spare:
	default:
		var err error
		cluster, err = testbed.StartCluster(t.Context(), testbed.ClusterOptions{})
		require.NoError(t, err)
		assert.NoError(t, cluster.InstallHub(t.Context()))
	}
	t.Cleanup(func() {
		if !t.Failed() && assert.NoError(t, cluster.ClearHub(context.Background())) {
			spare <- cluster
		} else {
			cluster.Stop()
		}
	})
	return cluster
}
