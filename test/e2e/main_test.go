// Package e2e tests the hub program from outside, on real control planes.
//
// All tests share one hub and two members, and each keeps to the names of its own scenario. Most run in parallel.
// Those that restart the hub or disturb a member run alone, before the others.
package e2e

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"testing"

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
	// The tests mostly wait, so more of them can run than there are cores. -parallel still overrides this.
	if err := flag.Set("test.parallel", "8"); err != nil {
		return err
	}
	ctx := context.Background()
	fleet, err = testbed.StartFleet(ctx, testbed.FleetOptions{
		Members: 2, Metrics: true, ClusterOptions: testbed.ClusterOptions{ControllerManager: true},
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, fleet.Stop()) }()
	for _, member := range fleet.Members {
		if err := member.ApplyObjects(ctx, testbed.Namespace(memberSources).Object(), testbed.Namespace(sentinels).Object()); err != nil {
			return err
		}
	}
	if err := installSentinel(ctx); err != nil {
		return err
	}
	m.Run()
	return nil
}
