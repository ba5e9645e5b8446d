package cli

import (
	"log/slog"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/fleetgen/fleetgen/internal/app"
)

func newRun() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "run",
		Short:   "Run the controller",
		Example: "  hub run --kubeconfig hub.yaml --leader-elect=false",
		Args:    cobra.NoArgs,
	}
	target, options := newTarget(cmd), app.NewOptions(cmd.Flags())
	cmd.Flags().StringVarP(&options.Namespace, "namespace", "n", app.DefaultNamespace, "the hub's own namespace")
	verbose := cmd.Flags().Bool("verbose", false, "log every write, not only deletions")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		config, err := target.config()
		if err != nil {
			return err
		}
		log := startLogging(cmd, *verbose)
		log.Info("Starting fleetgen", "version", currentVersion())
		return app.Run(logr.NewContext(cmd.Context(), log), config, options)
	}
	return cmd
}

func startLogging(cmd *cobra.Command, verbose bool) logr.Logger {
	// The libraries log request bodies at higher levels, so there is no way to turn those on.
	level := slog.LevelInfo
	if verbose {
		level--
	}
	log := logr.FromSlogHandler(slog.NewJSONHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: level}))
	ctrl.SetLogger(log)
	klog.SetLogger(log)
	return log
}
