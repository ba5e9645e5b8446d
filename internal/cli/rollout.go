package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/cli/steer"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/controller/revision"
	"github.com/fleetgen/fleetgen/internal/controller/shard"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

func newRollout() *cobra.Command {
	cmd := &cobra.Command{
		Use: "rollout", Short: "Follow, promote and undo the changes of a policy",
		Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newRolloutStatus(), newRolloutHistory(), newPromote(), newUndo())
	return cmd
}

// policyTarget is the policy that a command's first argument names.
type policyTarget struct {
	*target
	namespace *string
}

func newPolicyTarget(cmd *cobra.Command) policyTarget {
	t := newTarget(cmd)
	return policyTarget{t, t.policyArgument(cmd)}
}

func (t policyTarget) find(cmd *cobra.Command, name string) (client.Client, *report.Snapshot, *v1.GeneratingPolicy, error) {
	hub, snapshot, err := t.read(cmd)
	if err != nil {
		return nil, nil, nil, err
	}
	p, err := snapshot.Policy(name, *t.namespace)
	return hub, snapshot, p, err
}

// change does something to the policy as it is now, and again if its status was written meanwhile.
func (t policyTarget) change(cmd *cobra.Command, name string, do func(client.Client, *v1.GeneratingPolicy) (string, error)) error {
	var first *v1.GeneratingPolicy
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		hub, _, p, err := t.find(cmd, name)
		if err != nil {
			return err
		}
		if first == nil {
			first = p
		}
		if p.Generation != first.Generation || p.Status.Sources != first.Status.Sources {
			return fmt.Errorf("policy %s has just been changed by someone else; look again", name)
		}
		done, err := do(hub, p)
		if err != nil {
			return fmt.Errorf("policy %s: %w", name, err)
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "policy %s: %s\n", name, done)
		return err
	})
}

func newRolloutStatus() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status POLICY",
		Short: "Show how far the latest change has come, and which members are behind",
		Long: "Follows the rollout, and exits with 0 once it is complete, or with 1 once it halts or waits for a promotion.\n" +
			"With --watch=false or --output it shows the state once, and exits with 0.",
		Args: cobra.ExactArgs(1),
	}
	t, format := newPolicyTarget(cmd), newFormat(cmd)
	watch := cmd.Flags().BoolP("watch", "w", true, "follow the rollout to its end")
	timeout := cmd.Flags().Duration("timeout", 0, "how long to follow it, or 0 for any time")
	all := cmd.Flags().Bool("all", false, "show every member that is behind, not only the first 20")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		follows := *watch && (*format == "" || cmd.Flags().Changed("watch"))
		ctx, cancel := context.WithCancel(cmd.Context())
		defer cancel()
		if *timeout > 0 {
			defer time.AfterFunc(*timeout, cancel).Stop()
		}
		for shown := ""; ; {
			r, err := t.rollout(cmd, args[0])
			if err != nil {
				return err
			}
			text, err := encode(format, r, func() string { return r.Text(report.Style{Paint: painter(cmd), All: *all}) })
			if text != shown {
				fmt.Fprint(cmd.OutOrStdout(), text)
				shown = text
			}
			switch {
			case err != nil || !follows || r.Phase == report.Complete:
				return err
			case r.Phase != report.Progressing:
				return errors.New(r.Message)
			}
			select {
			case <-ctx.Done():
				return fmt.Errorf("the rollout of policy %s is not complete: %s", args[0], r.Message)
			case <-time.After(time.Second):
			}
		}
	}
	return cmd
}

func (t policyTarget) rollout(cmd *cobra.Command, name string) (report.Rollout, error) {
	_, snapshot, p, err := t.find(cmd, name)
	if err != nil {
		return report.Rollout{}, err
	}
	config, err := t.config()
	if err != nil {
		return report.Rollout{}, err
	}
	leases, err := shard.NewLeases(config)
	if err == nil {
		err = snapshot.ReadHeartbeats(cmd.Context(), leases, "")
	}
	return snapshot.Rollout(p), err
}

func newRolloutHistory() *cobra.Command {
	cmd := &cobra.Command{Use: "history POLICY", Short: "Show the last ten revisions, and rotations of staged sources", Args: cobra.ExactArgs(1)}
	t, format := newPolicyTarget(cmd), newFormat(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		_, _, p, err := t.find(cmd, args[0])
		if err != nil {
			return err
		}
		return show(cmd, format, append([]v1.HistoryEntry{}, policy.HistoryOf(p)...), func() string { return report.HistoryText(p) })
	}
	return cmd
}

func newPromote() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "promote POLICY",
		Short:   "Begin the manual wave that is waiting, or go on past a wave in which no member is Ready",
		Example: "  hub rollout promote quota\n  hub rollout promote quota --wave prod\n  hub rollout promote quota --full",
		Args:    cobra.ExactArgs(1),
	}
	t := newPolicyTarget(cmd)
	wave := cmd.Flags().String("wave", "", "promote only if the rollout waits at this wave")
	full := cmd.Flags().Bool("full", false, "give the change to every member now, past all soaks, waves and failures")
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask before going on past a halt")
	cmd.MarkFlagsMutuallyExclusive("wave", "full")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return t.change(cmd, args[0], func(hub client.Client, p *v1.GeneratingPolicy) (string, error) {
			if r := p.Status.Rollout; r != nil && r.Halted && (r.Gate != "" || *full) && !*yes && canAsk(cmd) {
				cmd.PrintErrf("The rollout has halted, and waits for %s.\n", words.Printable(r.WaitingFor))
				if *yes = confirmed(cmd, "Send the change on past the halt?"); !*yes {
					return "", errors.New("it stays halted; `hub rollout undo` takes the change back")
				}
			}
			return steer.Promote(cmd.Context(), hub, p, *wave, *full)
		})
	}
	return cmd
}

func newUndo() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo POLICY",
		Short: "Go back to an earlier revision and selector, or abort the rollout of a source",
		Long: "Writes the earlier spec to the policy; where Git holds the policy, revert it there too.\n" +
			"While staged sources are rolled out, it aborts that instead. It never writes a source.",
		Example: "  hub rollout undo quota\n  hub rollout undo quota --to-revision 3",
		Args:    cobra.ExactArgs(1),
	}
	t := newPolicyTarget(cmd)
	to := cmd.Flags().String("to-revision", "", "number or name in the history (default the one before the current)")
	hubNamespace := cmd.Flags().String("hub-namespace", app.DefaultNamespace, "the hub's own namespace")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *to == "0" { // as in kubectl
			*to = ""
		}
		return t.change(cmd, args[0], func(hub client.Client, p *v1.GeneratingPolicy) (string, error) {
			return steer.Undo(cmd.Context(), hub, &revision.Store{Client: hub, Namespace: *hubNamespace}, p, *to)
		})
	}
	return cmd
}
