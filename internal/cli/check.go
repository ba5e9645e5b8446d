package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/discovery"

	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/cli/ask"
	"github.com/fleetgen/fleetgen/internal/cli/checkup"
	"github.com/fleetgen/fleetgen/internal/controller/shard"
)

func newCheck() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "check",
		Short:   "Say whether the installation is sound",
		Long:    "Checks the cluster's version, the CRDs, the hub's processes, its webhook and its settings. The exit code is 1 if a check fails.",
		Example: "  hub check --pre    # before installing\n  hub check",
		Args:    cobra.NoArgs,
	}
	target, output, c := newTarget(cmd), newFormat(cmd), &checkup.Checkup{}
	cmd.Flags().StringVarP(&c.Namespace, "namespace", "n", app.DefaultNamespace, "the hub's own namespace")
	pre := cmd.Flags().Bool("pre", false, "check only what must hold before installing")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		config, err := target.config()
		if err != nil {
			return err
		}
		config.Timeout = 30 * time.Second
		var failed [3]error
		c.Hub, failed[0] = target.client()
		c.Server, failed[1] = discovery.NewDiscoveryClientForConfig(config)
		c.Leases, failed[2] = shard.NewLeases(config)
		if err := errors.Join(failed[:]...); err != nil {
			return err
		}
		c.Probe = func(ctx context.Context) error { return ask.Probe(ctx, config) }
		findings := c.Run(cmd.Context(), *pre)
		err = show(cmd, output, findings, func() string { return findingsText(findings, painter(cmd)) })
		if err == nil && slices.ContainsFunc(findings, func(f checkup.Finding) bool { return f.Result == checkup.Failed }) {
			return errors.New("the installation is not sound")
		}
		return err
	}
	return cmd
}

func findingsText(findings []checkup.Finding, paint func(kind, text string) string) string {
	marks := map[checkup.Result]string{checkup.Passed: paint("good", "✓"), checkup.Warning: paint("busy", "!"), checkup.Failed: paint("bad", "✗")}
	var out strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&out, "%s %-12s %s\n", marks[f.Result], f.Check, f.Message)
	}
	return out.String()
}
