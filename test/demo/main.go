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
		return play(ctx, fleet)
	}
	return nil
}

func play(ctx context.Context, fleet *testbed.Fleet) error {
	fmt.Println("\nAdding a rollout, a conflict, a held deletion, an exception and a member that is down...")
	if err := scene.Stage(ctx, fleet, time.Now().Add(72*time.Hour)); err != nil {
		return err
	}
	page, err := testbed.StartPage(ctx, fleet.HubCluster.Kubeconfig(fleet.HubCluster.Token(testbed.AdminUser)))
	if err != nil {
		return err
	}
	invite(fleet, page)
	<-ctx.Done()
	return page.Stop()
}

func invite(fleet *testbed.Fleet, page *testbed.Page) {
	kubectl, err := testbed.Program("kubectl")
	if err != nil {
		kubectl = "kubectl"
	}
	hub, _ := testbed.HubBinary() // it runs
	fmt.Printf("\nThe fleet runs until Ctrl-C. Its page is %s\nIn another terminal:\n", page.URL)
	fmt.Printf("\n  alias hub='KUBECONFIG=%s %s'", fleet.HubCluster.KubeconfigFile(), hub)
	fmt.Printf("\n  alias hub-kubectl='%s --kubeconfig %s'\n", kubectl, fleet.HubCluster.KubeconfigFile())
	for _, member := range fleet.Members {
		fmt.Printf("  alias %s='%s --kubeconfig %s'\n", member.Name, kubectl, member.KubeconfigFile())
	}
	fmt.Printf(`
  hub status
  hub-kubectl get fleetgen
  %[1]s create namespace blog
  %[1]s label namespace blog team=web
  %[1]s -n blog get networkpolicies,resourcequotas,secrets
`, fleet.Members[0].Name)
}
