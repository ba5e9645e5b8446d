package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/report"
)

type statusCommand struct {
	namespace         *string
	format            *format
	all, watch, check bool
}

func newStatus() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status [POLICY]",
		Short: "Show members and policies, failures first",
		Example: "  hub status\n  hub status pull-secret          # with errors and held deletions\n" +
			"  hub status pull-secret --watch  # follow a rollout to its end",
		Args: cobra.MaximumNArgs(1),
	}
	target := newTarget(cmd)
	c := &statusCommand{namespace: target.policyArgument(cmd), format: newFormat(cmd)}
	cmd.Flags().BoolVar(&c.all, "all", false, "show every member, not only the first 20")
	cmd.Flags().BoolVarP(&c.watch, "watch", "w", false, "show each change; for one policy, until it is Ready, invalid or halted")
	cmd.Flags().BoolVar(&c.check, "check", false, "exit with 1 if a policy or member is failing")
	cmd.MarkFlagsMutuallyExclusive("watch", "check")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		hub, err := target.client()
		if err != nil {
			return err
		}
		return c.run(cmd, hub, args)
	}
	return cmd
}

func (c *statusCommand) run(cmd *cobra.Command, hub client.Reader, args []string) error {
	for shown := ""; ; {
		status, text, err := c.read(cmd, hub, args)
		if err != nil && (shown == "" || cmd.Context().Err() == nil) {
			return err
		}
		if err == nil && text != shown {
			fmt.Fprint(cmd.OutOrStdout(), c.separator(cmd, shown == "")+text)
			shown = text
		}
		switch following := c.watch && len(args) == 1 && err == nil; {
		case c.check && status.Failing():
			return errors.New("a policy or a member is failing")
		case !c.watch, following && status.Policies[0].Ready:
			return nil
		case following && (status.Policies[0].Reason == v1.ReasonInvalid || status.Policies[0].Reason == v1.ReasonRolloutHalted):
			return errors.New(status.Policies[0].Message)
		}
		select {
		case <-cmd.Context().Done():
			if len(args) == 1 {
				return fmt.Errorf("interrupted before policy %s was Ready", args[0])
			}
			return nil
		case <-time.After(time.Second):
		}
	}
}

func (c *statusCommand) separator(cmd *cobra.Command, first bool) string {
	switch {
	case c.watch && *c.format == "" && onTerminal(cmd):
		return "\x1b[H\x1b[2J"
	case first || *c.format == "json":
		return ""
	}
	return "---\n"
}

func (c *statusCommand) read(cmd *cobra.Command, hub client.Reader, args []string) (status report.Status, text string, err error) {
	snapshot, err := report.Read(cmd.Context(), hub)
	if err != nil {
		return status, "", err
	}
	var only *v1.GeneratingPolicy
	render := report.Status.Overview
	if len(args) == 1 {
		if only, err = snapshot.Policy(args[0], *c.namespace); err != nil {
			return status, "", err
		}
		render = report.Status.Detail
	}
	status = snapshot.Status(only)
	text, err = encode(c.format, status, func() string { return render(status, report.Style{Paint: painter(cmd), All: c.all}) })
	return status, text, err
}
