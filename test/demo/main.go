// Command demo starts a hub and two members on loopback, shows the policies of examples/ at work, and checks what it
// shows. With -playground it then gives the fleet some trouble, and leaves it running with its page.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/fleetgen/fleetgen/test/scene"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func main() {
	playground := flag.Bool("playground", false, "leave the fleet running until Ctrl-C")
	shell := flag.String("shell", "bin/playground", "directory that gets what a shell needs to reach the playground")
	flag.Parse()
	if err := run(*playground, *shell); err != nil {
		fmt.Fprintln(os.Stderr, "FAILED:", err)
		os.Exit(1)
	}
}

func run(playground bool, shell string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	fmt.Println("Building the hub, and starting three control planes on loopback...")
	fleet, err := testbed.StartFleet(ctx, testbed.FleetOptions{
		Members: 2, ClusterOptions: testbed.ClusterOptions{ControllerManager: playground}, Flags: []string{"--source-kinds=tenants.example.com"},
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, fleet.Stop()) }()

	if err := (tour{fleet}).give(ctx); err != nil {
		return fmt.Errorf("%w\nThe hub's log:\n%s", err, fleet.Hub.Log())
	}
	if playground {
		return play(ctx, fleet, shell)
	}
	return nil
}

func play(ctx context.Context, fleet *testbed.Fleet, shell string) error {
	fmt.Println("\nAdding a rollout, a conflict, a held deletion, an exception and a member that is down...")
	if err := scene.Stage(ctx, fleet, time.Now().Add(72*time.Hour)); err != nil {
		return err
	}
	script, err := fleet.WriteShell(shell)
	if err != nil {
		return err
	}
	page, err := testbed.StartPage(ctx, fleet.HubCluster.Kubeconfig(fleet.HubCluster.Token(testbed.AdminUser)))
	if err != nil {
		return err
	}
	fmt.Printf(invitation, page.URL, script)
	<-ctx.Done()
	return page.Stop()
}

const invitation = `
The fleet runs until Ctrl-C. Its page is %s
In another terminal:

  source %s
  hub status
  kubectl get fleetgen
  kubectl --context member-1 -n shop get networkpolicies,resourcequotas,secrets

docs/tutorial.md goes on from here.
`
