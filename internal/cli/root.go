// Package cli is the hub command and its subcommands.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/hub"
)

// Main runs the command line, and returns the exit code.
func Main(ctx context.Context) int {
	cmd, err := New().ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errDiffers):
		return 1
	}
	fmt.Fprintln(os.Stderr, "Error:", err)
	if cmd.Name() == "diff" {
		return 2
	}
	return 1
}

// New returns the root command.
func New() *cobra.Command {
	root := &cobra.Command{
		Use:   "hub",
		Short: "Generate objects in many clusters from one policy, and keep them in sync",

		SilenceUsage: true, SilenceErrors: true,
	}
	root.AddCommand(newRun(), newCRDs(), newVersion(), newApprove(),
		newJoin(), newLeave(), newStatus(), newExplain(), newDiff(), newSuspend(), newResume(), newRender(), newConvert())
	return root
}

// target is the hub cluster, as the usual flags name it.
type target struct {
	rules     *clientcmd.ClientConfigLoadingRules
	overrides clientcmd.ConfigOverrides
}

func newTarget(cmd *cobra.Command) *target {
	t := &target{rules: clientcmd.NewDefaultClientConfigLoadingRules()}
	cmd.Flags().StringVar(&t.rules.ExplicitPath, "kubeconfig", "", "kubeconfig file (default $KUBECONFIG, ~/.kube/config, or the pod's own credentials)")
	cmd.Flags().StringVar(&t.overrides.CurrentContext, "context", "", "kubeconfig context of the hub cluster")
	return t
}

func (t *target) config() (*rest.Config, error) {
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(t.rules, &t.overrides).ClientConfig()
	if err != nil {
		return nil, err
	}
	config.QPS = -1 // the API server's priority and fairness does the limiting
	return config, nil
}

func (t *target) client() (client.Client, error) {
	config, err := t.config()
	if err != nil {
		return nil, err
	}
	config.Timeout, config.WarningHandler = time.Minute, rest.NewWarningWriter(os.Stderr, rest.WarningWriterOptions{Deduplicate: true})
	return client.New(config, client.Options{Scheme: hub.Scheme(), FieldOwner: v1.ManagedBy + "-cli"})
}
