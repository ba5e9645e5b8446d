package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/ask"
	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/controller/shard"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

type statusCommand struct {
	namespace         *string
	format            *format
	inspection        *inspection
	all, watch, check bool
	wait              bool
	timeout           time.Duration

	hub    client.Reader
	leases *shard.Leases
}

func newStatus() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status [POLICY | KIND/NAME]",
		Short: "Show members and policies, failures first",
		Long:  "With KIND/NAME it shows an object of the hub that triggers policies, member by member.",
		Example: "  hub status\n  hub status pull-secret          # with errors and held deletions\n" +
			"  hub status pull-secret --watch  # follow a rollout to its end\n  hub status tenant/acme --wait   # until every member that wants it has its objects",
		Args: cobra.MaximumNArgs(1),
	}
	target := newTarget(cmd)
	c := &statusCommand{namespace: target.policyArgument(cmd), format: newFormat(cmd), inspection: &inspection{target: target}}
	c.inspection.addViaFlag(cmd)
	c.inspection.login.AddFlags(cmd.Flags())
	cmd.Flags().BoolVar(&c.all, "all", false, "show every member, not only the first 20; for one policy, every problem too, by cause")
	cmd.Flags().BoolVarP(&c.watch, "watch", "w", false, "show each change; for one policy, until it is Ready, invalid or halted")
	cmd.Flags().BoolVar(&c.check, "check", false, "exit with 1 if the hub is not running, or a policy or member is failing")
	cmd.Flags().StringVar(&c.inspection.hubNamespace, "hub-namespace", "", "the hub's own namespace, where its heartbeats are (default: look for them)")
	cmd.Flags().BoolVar(&c.wait, "wait", false, "for a hub trigger, return once it is served everywhere, or with 1 if no member wants it")
	cmd.Flags().DurationVar(&c.timeout, "timeout", 0, "how long to --wait, or 0 for any time")
	cmd.MarkFlagsMutuallyExclusive("watch", "check", "wait")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := c.connect(target); err != nil {
			return err
		}
		switch isTrigger, err := c.namesTrigger(cmd, args); {
		case err != nil:
			return err
		case isTrigger:
			return c.followTrigger(cmd, args[0])
		case c.wait:
			return errors.New("--wait is for a hub trigger, given as KIND/NAME; --watch follows a policy")
		}
		return c.run(cmd, args)
	}
	return cmd
}

func (c *statusCommand) connect(target *target) error {
	config, err := target.config()
	if err != nil {
		return err
	}
	c.leases, err = shard.NewLeases(config)
	if err != nil {
		return err
	}
	c.hub, err = target.client()
	return err
}

func (c *statusCommand) run(cmd *cobra.Command, args []string) error {
	for shown := ""; ; {
		status, text, err := c.read(cmd, args)
		if err != nil {
			if shown != "" && cmd.Context().Err() != nil {
				return interrupted(args)
			}
			return err
		}
		if shown == "" && *c.format == "" && status.Hub.State == report.HubUnknown {
			fmt.Fprintln(cmd.ErrOrStderr(), "Cannot tell whether a hub runs:", status.Hub.Message)
		}
		if text != shown {
			fmt.Fprint(cmd.OutOrStdout(), c.separator(cmd, shown == "")+text)
			shown = text
		}
		if done, err := c.verdict(status, len(args) == 1); done {
			return err
		}
		select {
		case <-cmd.Context().Done():
			return interrupted(args)
		case <-time.After(time.Second):
		}
	}
}

// verdict reports whether the command ends on this status, and how.
func (c *statusCommand) verdict(status report.Status, onePolicy bool) (done bool, err error) {
	switch {
	case c.check && status.Hub.State == report.HubDown:
		return true, errors.New("the hub is not running")
	case c.check && status.Failing():
		return true, errors.New("a policy or a member is failing")
	case !c.watch:
		return true, nil
	case !onePolicy:
		return false, nil
	}
	followed := status.Policies[0]
	if followed.Reason == v1.ReasonInvalid || followed.Reason == v1.ReasonRolloutHalted {
		return true, errors.New(followed.Message)
	}
	return followed.Ready, nil
}

func interrupted(args []string) error {
	if len(args) == 1 {
		return fmt.Errorf("interrupted before policy %s was Ready", args[0])
	}
	return nil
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

func (c *statusCommand) read(cmd *cobra.Command, args []string) (status report.Status, text string, err error) {
	snapshot, err := report.Read(cmd.Context(), c.hub)
	if err != nil {
		return status, "", err
	}
	if err := snapshot.ReadHeartbeats(cmd.Context(), c.leases, c.inspection.hubNamespace); err != nil {
		return status, "", err
	}
	c.inspection.tellPassedOver(cmd, snapshot)
	var only *report.Named
	render := report.Status.Overview
	if len(args) == 1 {
		named, err := snapshot.Find(args[0], *c.namespace)
		if err != nil {
			return status, "", err
		}
		only, render = &named, report.Status.Detail
	}
	status = snapshot.Status(only)
	if only != nil && c.all {
		c.addCauses(cmd, snapshot, status)
	}
	text, err = encode(c.format, status, func() string { return render(status, report.Style{Paint: painter(cmd), All: c.all}) })
	return status, text, err
}

// addCauses asks the members for what their status has had to leave out, unless that would be done every second.
func (c *statusCommand) addCauses(cmd *cobra.Command, snapshot *report.Snapshot, status report.Status) {
	for i, p := range status.Policies {
		problems, haveMore := status.Problems(p)
		if len(haveMore) > 0 && !c.watch {
			found, err := c.lookInto(cmd, snapshot, p, haveMore)
			if err != nil {
				fmt.Fprintf(cmd.ErrOrStderr(), "Warning: %s have more problems, which cannot be listed from here: %v\n", words.Few(haveMore), err)
			}
			problems = report.Merge(problems, found)
		}
		status.Policies[i].Causes = report.Group(problems)
	}
}

func (c *statusCommand) lookInto(cmd *cobra.Command, snapshot *report.Snapshot, p report.PolicyStatus, members []string) ([]v1.Problem, error) {
	to, err := c.inspection.routeTo(func(ctx context.Context) (*inspect.Hub, error) { return c.inspection.openOn(ctx, snapshot) })
	if err != nil {
		return nil, err
	}
	return ask.Once(cmd.Context(), to, ask.Problems{Policy: p.Group + ":" + p.Name, Members: members})
}
