package cli

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

func newApprove() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "approve POLICY",
		Short: "Let held deletions go ahead",
		Long: "Shows the deletions that the brake holds for a policy, in one member or over the fleet, and approves exactly those.\n" +
			"That covers a policy that has been deleted, and waits for this. " +
			"If a set has changed by the time the hub acts,\nnothing is deleted and it is held anew.",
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
		var holds []hold
		var total, overwrites int32
		out := cmd.OutOrStdout()
		for i := range named.Policies {
			for _, h := range holdsOf(snapshot, &named.Policies[i], *member) {
				holds, total, overwrites = append(holds, h), total+h.Status.Held.Count, overwrites+h.Status.Held.Overwrites
				fmt.Fprint(out, report.Held(h.Spec.Member, h.Status.Held))
			}
		}
		if len(holds) == 0 {
			return fmt.Errorf("policy %s has no held deletions", args[0])
		}
		if !*yes {
			fmt.Fprintf(out, "Go ahead with these %s? [y/N] ", words.Losses(total, overwrites))
			answer, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n') // no answer is a no
			if !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
				return errors.New("nothing was approved; answer y, or pass --yes")
			}
		}
		for _, h := range holds {
			approved := h.DeepCopy()
			approved.Spec.Approved, approved.Spec.Pruned = h.Status.Held.ID, h.pruned
			if err := hub.Patch(cmd.Context(), approved, client.MergeFrom(h.PolicyAssignment)); err != nil {
				return fmt.Errorf("approve in member %s: %w", h.Spec.Member, err)
			}
		}
		fmt.Fprintf(out, "Approved %s.\n", words.Losses(total, overwrites))
		return nil
	}
	return cmd
}

// hold is an assignment that awaits approval.
type hold struct {
	*v1.PolicyAssignment
	// pruned, unless it is nil, is its policy's count over the fleet once all holds are approved. Latecomers are counted with it.
	pruned *v1.PruneCount
}

// holdsOf returns those of a policy in one member, or if that is empty in all.
func holdsOf(snapshot *report.Snapshot, p *v1.GeneratingPolicy, member string) (holds []hold) {
	pruned := p.Status.Pruned.DeepCopy()
	for _, m := range snapshot.Members {
		a := snapshot.Assignment(policy.ReferenceTo(p), m.Name)
		asked := member == "" || m.Name == member
		if !asked || a == nil || policy.Awaiting(a) == nil {
			continue
		}
		holds = append(holds, hold{a, pruned})
		if pruned != nil {
			pruned.Count += a.Status.Held.Count - a.Status.Held.Overwrites
		}
	}
	return holds
}
