package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/enroll"
	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

func newLeave() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "leave NAME",
		Short: "Take a cluster out of the fleet",
		Long: "Removes the member's credentials from the hub. What was generated in it stays, unless --prune is given.\n" +
			"So do the hub's account and token, unless --revoke is.\n" +
			"What --prune deletes does not pass the brake, so on a terminal it asks first.",
		Example: "  hub leave prod-1\n  hub leave prod-1 --prune --dry-run\n  hub leave prod-1 --prune --revoke --member-context prod-1",
		Args:    cobra.ExactArgs(1),
	}
	enrolment := newEnrolment(cmd)
	cmd.ValidArgsFunction = enrolment.completeMember
	prune := cmd.Flags().Bool("prune", false, "first delete its synchronized downstreams, clones too, unless their policy orphans them")
	revoke := cmd.Flags().Bool("revoke", false, "then remove from the cluster what join made; needs --member-context with admin rights")
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask before pruning")
	dryRun := cmd.Flags().Bool("dry-run", false, "only show what would be deleted, and what would be left")
	inspection := &inspection{target: enrolment.target, member: new(string), format: newFormat(cmd)}
	inspection.addAccessFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *dryRun {
			inspection.hubNamespace, *inspection.member = enrolment.namespace, args[0]
			return previewLeaving(cmd, inspection, *prune)
		}
		switch {
		case *inspection.format != "":
			return errors.New("--output needs --dry-run")
		case *revoke != inspection.access.given():
			return errors.New("--revoke needs --member-context, and that needs --revoke or --dry-run")
		}
		if *prune && !*yes && canAsk(cmd) {
			if err := confirmPruning(cmd, enrolment.target, args[0]); err != nil {
				return err
			}
		}
		return enrolment.run(cmd, func(ctx context.Context, f *enroll.Fleet) error {
			if !*revoke {
				return f.Leave(ctx, args[0], *prune)
			}
			admin, err := inspection.access.target().config()
			if err != nil {
				return err
			}
			return f.LeaveAndRevoke(ctx, args[0], *prune, admin)
		}, "member "+args[0]+" has left")
	}
	return cmd
}

// confirmPruning goes by the hub's status, so that it needs no access to the member.
func confirmPruning(cmd *cobra.Command, hub *target, member string) error {
	_, snapshot, err := hub.read(cmd)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(snapshot.Members, func(m v1.MemberCluster) bool { return m.Name == member }) {
		return nil // There is nothing to prune. Leaving reports that, or goes on to revoke.
	}
	for i := range snapshot.Policies {
		reference := policy.ReferenceTo(&snapshot.Policies[i])
		if a := snapshot.Assignment(reference, member); a != nil {
			fmt.Fprintf(cmd.ErrOrStderr(), "policy %s: %d downstreams, %d patches\n", words.PolicyName(reference), a.Status.Downstreams, a.Status.Patches)
		}
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "All that are synchronized and not orphaned go at once, without the brake. --dry-run lists them.")
	if !confirmed(cmd, "Prune member "+member+", and take it out of the fleet?") {
		return errors.New("nothing was deleted, and the member stays; answer y, or pass --yes")
	}
	return nil
}

func previewLeaving(cmd *cobra.Command, inspection *inspection, prune bool) error {
	h, err := inspection.open(cmd)
	if err != nil {
		return err
	}
	defer h.Close()
	if h.LostExceptions != "" {
		cmd.PrintErrln("Warning:", h.LostExceptions)
	}
	diffs, err := h.DiffLeaving(cmd.Context(), *inspection.member, prune)
	if err != nil {
		return err
	}
	summary := inspect.Summarize(diffs)
	text := func() string { return diffText(diffs, painter(cmd)) + summary.String() }
	return cmp.Or(show(cmd, inspection.format, diffs, text), incomplete(summary))
}
