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
)

func newApprove() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "approve POLICY",
		Short: "Let held deletions go ahead",
		Long: "Shows the deletions that the brake holds for a policy, and approves exactly those.\n" +
			"If the set has changed by the time the hub acts, nothing is deleted and it is held anew.",
		Example: "  hub approve pull-secret\n  hub approve team-a/defaults --member prod-1 --yes",
		Args:    cobra.ExactArgs(1),
	}
	target := newTarget(cmd)
	member := cmd.Flags().String("member", "", "approve only in this member")
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		hub, err := target.client()
		if err != nil {
			return err
		}
		var all v1.PolicyAssignmentList
		if err := hub.List(cmd.Context(), &all); err != nil {
			return err
		}
		held := slices.DeleteFunc(all.Items, func(a v1.PolicyAssignment) bool {
			name := strings.TrimPrefix(a.Spec.Policy.Namespace+"/"+a.Spec.Policy.Name, "/")
			return a.Status.Held == nil || name != args[0] || *member != "" && a.Spec.Member != *member
		})
		if len(held) == 0 {
			return fmt.Errorf("policy %s has no held deletions", args[0])
		}
		out, total := cmd.OutOrStdout(), int32(0)
		for _, a := range held {
			total += a.Status.Held.Count
			fmt.Fprintf(out, "%s: %d deletions, held because %s\n", a.Spec.Member, a.Status.Held.Count, a.Status.Held.Cause)
			for _, object := range a.Status.Held.Objects {
				fmt.Fprintln(out, " ", object)
			}
			if more := int(a.Status.Held.Count) - len(a.Status.Held.Objects); more > 0 {
				fmt.Fprintf(out, "  and %d more\n", more)
			}
		}
		if !*yes {
			fmt.Fprintf(out, "Delete these %d objects? [y/N] ", total)
			answer, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n') // no answer is a no
			if !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
				return errors.New("nothing was approved; answer y, or pass --yes")
			}
		}
		for _, a := range held {
			approved := a.DeepCopy()
			approved.Spec.Approved = a.Status.Held.ID
			if err := hub.Patch(cmd.Context(), approved, client.MergeFrom(&a)); err != nil {
				return fmt.Errorf("approve in member %s: %w", a.Spec.Member, err)
			}
		}
		fmt.Fprintf(out, "Approved %d deletions.\n", total)
		return nil
	}
	return cmd
}
