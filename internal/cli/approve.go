package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/cli/steer"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

func newApprove() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "approve POLICY",
		Short: "Let held deletions go ahead",
		Long: "Shows the deletions that the brake holds for a policy, in one member or over the fleet, and approves those.\n" +
			"An approval is stored, and lasts until its objects are gone or wanted again. Later deletions are counted anew.\n" +
			"For a policy that is deleted, or no longer selects a member, it covers all that the policy then has there.",
		Example: "  hub approve pull-secret\n  hub approve team-a/defaults --member prod-1 --yes",
		Args:    cobra.ExactArgs(1),
	}
	target := newTarget(cmd)
	namespace, member := target.policyArgument(cmd), target.memberFlag(cmd, "approve only in this member")
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		hub, snapshot, err := target.read(cmd)
		if err != nil {
			return err
		}
		named, err := snapshot.Find(args[0], *namespace)
		if err != nil {
			return err
		}
		var holding []*v1.PolicyAssignment
		var total, overwrites int32
		out := cmd.OutOrStdout()
		for i := range named.Policies {
			for _, a := range snapshot.AssignmentsOf(&named.Policies[i], *member) {
				if held := budget.Awaiting(a); held != nil {
					holding, total, overwrites = append(holding, a), total+held.Count, overwrites+held.Overwrites
					fmt.Fprint(out, report.Held(a.Spec.Member, held))
				}
			}
		}
		if len(holding) == 0 {
			return fmt.Errorf("policy %s has no held deletions", args[0])
		}
		if !*yes && !confirmed(cmd, "Go ahead with these "+words.Losses(total, overwrites)+"?") {
			return errors.New("nothing was approved; answer y, or pass --yes")
		}
		for _, a := range holding {
			if err := steer.Answer(cmd.Context(), hub, a, v1.PermitApprove, a.Status.Held); err != nil {
				return fmt.Errorf("approve in member %s: %w", a.Spec.Member, err)
			}
		}
		fmt.Fprintf(out, "Approved %s.\n", words.Losses(total, overwrites))
		return nil
	}
	return cmd
}
