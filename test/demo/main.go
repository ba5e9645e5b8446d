// Command demo starts a hub and two members on loopback, shows the policies of examples/ at work, and checks what it
// shows. With -playground it then leaves the fleet running.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/fleetgen/fleetgen/test/testbed"
)

func main() {
	playground := flag.Bool("playground", false, "leave the fleet running until Ctrl-C")
	flag.Parse()
	if err := run(*playground); err != nil {
		fmt.Fprintln(os.Stderr, "FAILED:", err)
		os.Exit(1)
	}
}

func run(playground bool) (err error) {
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
		invite(fleet)
		<-ctx.Done()
	}
	return nil
}

func invite(fleet *testbed.Fleet) {
	kubectl, err := testbed.Program("kubectl")
	if err != nil {
		kubectl = "kubectl"
	}
	fmt.Println("\nThe fleet runs until Ctrl-C. In another terminal:")
	fmt.Printf("\n  alias hub-kubectl='%s --kubeconfig %s'\n", kubectl, fleet.HubCluster.KubeconfigFile())
	for _, member := range fleet.Members {
		fmt.Printf("  alias %s='%s --kubeconfig %s'\n", member.Name, kubectl, member.KubeconfigFile())
	}
	fmt.Printf(`
  hub-kubectl get fleetgen
  %[1]s create namespace blog
  %[1]s label namespace blog team=web
  %[1]s -n blog get networkpolicies,resourcequotas,secrets
`, fleet.Members[0].Name)
}
