package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/cli/serve"
)

func newServe() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Answer the commands' questions from the hub",
		Long: "Runs the aggregated API through which explain, inventory, diff, status and the page look into members for users who\n" +
			"hold no credentials of those. The chart runs it with server.enabled.",
		Args: cobra.NoArgs,
	}
	i, server, memory := &inspection{target: newTarget(cmd)}, &serve.Server{}, resource.QuantityValue{Quantity: resource.MustParse("700Mi")}
	i.login.AddFlags(cmd.Flags())
	cmd.Flags().StringVarP(&i.hubNamespace, "namespace", "n", app.DefaultNamespace, "the hub's own namespace")
	address := cmd.Flags().String("bind-address", ":9443", "where to serve HTTPS")
	cmd.Flags().DurationVar(&server.MaxTime, "max-time", 10*time.Minute, "longest that a question may take")
	cmd.Flags().Var(&memory, "max-memory", "live heap at which the questions under way are ended")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if server.MaxTime <= 0 || memory.Sign() <= 0 {
			return errors.New("--max-time and --max-memory must be above 0")
		}
		server.MaxMemory = uint64(memory.Value())
		if server.Hub, err = i.options(); err != nil {
			return err
		}
		startLogging(cmd, false).Info("Starting fleetgen's server", "version", currentVersion())
		return server.Run(cmd.Context(), *address)
	}
	return cmd
}
