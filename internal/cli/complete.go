package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

func (t *target) completePolicy(cmd *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if _, snapshot, err := t.read(cmd); err == nil && len(args) == 0 {
		for _, p := range slices.Concat(snapshot.Policies, snapshot.Legacy) {
			names = append(names, words.PolicyName(policy.ReferenceTo(&p)))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (t *target) completeMember(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if _, snapshot, err := t.read(cmd); err == nil {
		for i := range snapshot.Members {
			names = append(names, snapshot.Members[i].Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// memberFlag adds --member.
func (t *target) memberFlag(cmd *cobra.Command, usage string) *string {
	member := cmd.Flags().String("member", "", usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("member", t.completeMember))
	return member
}

// policyArgument completes a command's policy, and adds the flag for its namespace.
func (t *target) policyArgument(cmd *cobra.Command) (namespace *string) {
	cmd.ValidArgsFunction = t.completePolicy
	return cmd.Flags().StringP("namespace", "n", "", "namespace of a NamespacedGeneratingPolicy; NAMESPACE/POLICY does the same")
}
