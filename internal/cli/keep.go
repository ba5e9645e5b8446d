package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/cli/steer"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
)

func newKeep() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "keep POLICY",
		Short: "Keep the objects whose deletion is held",
		Long: "The opposite of `hub approve`: the objects are released, so they stay as they are and the policy no longer manages them.\n" +
			"A policy that is deleted, or no longer selects a member, then leaves without deleting anything.\n" +
			"Overwrites and replacements stay held, since the policy still wants those objects.",
		Example: "  hub keep default-deny\n  hub keep team-a/defaults --member prod-1",
		Args:    cobra.ExactArgs(1),
	}
	target := newTarget(cmd)
	namespace, member := target.policyArgument(cmd), target.memberFlag(cmd, "keep only in this member")
	cmd.Flags().BoolP("yes", "y", false, "has no effect: nothing is deleted, so nothing is asked")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		hub, snapshot, err := target.read(cmd)
		if err != nil {
			return err
		}
		named, err := snapshot.Find(args[0], *namespace)
		if err != nil {
			return err
		}
		k := keeper{hub: hub, out: cmd.OutOrStdout()}
		for i := range named.Policies {
			if err := k.keep(cmd.Context(), snapshot, &named.Policies[i], *member); err != nil {
				return err
			}
		}
		switch {
		case k.stillWanted > 0:
			return fmt.Errorf("%d overwrites and replacements stay held, since the policy still wants their objects; "+
				"undo the change, exempt them with a PolicyException, or approve them", k.stillWanted)
		case !k.keptAny:
			return fmt.Errorf("policy %s has no held deletions", args[0])
		}
		return nil
	}
	return cmd
}

// keeper is one run of `hub keep`.
type keeper struct {
	hub client.Client
	out io.Writer

	keptAny bool
	// stillWanted counts the held objects that cannot be released.
	stillWanted int32
}

// keep answers a policy's holds in one member, or if that is empty in all.
func (k *keeper) keep(ctx context.Context, snapshot *report.Snapshot, p *v1.GeneratingPolicy, member string) error {
	if p.DeletionTimestamp != nil && member == "" { // This also ends the wait for members that are away.
		if err := steer.Orphan(ctx, k.hub, p); err != nil {
			return err
		}
		k.keptAny = true
		fmt.Fprintf(k.out, "Policy %s goes, and its objects stay.\n", p.Name)
		return nil
	}
	for _, a := range snapshot.AssignmentsOf(p, member) {
		var done string
		set := budget.Awaiting(a)
		switch {
		case a.Spec.Removal != "":
			set, done = &v1.HeldDeletions{ID: "all", Leaving: true}, "the policy leaves, and its objects stay"
		case set == nil:
			continue
		default:
			wanted := set.Overwrites + set.Replacements
			k.stillWanted += wanted
			if wanted == set.Count {
				continue
			}
			done = fmt.Sprintf("%d objects are released, and stay", set.Count-wanted)
		}
		if err := steer.Answer(ctx, k.hub, a, v1.PermitKeep, set); err != nil {
			return fmt.Errorf("keep in member %s: %w", a.Spec.Member, err)
		}
		k.keptAny = true
		fmt.Fprintf(k.out, "%s: %s.\n", a.Spec.Member, done)
	}
	return nil
}
