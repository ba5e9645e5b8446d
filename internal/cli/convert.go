package cli

import (
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/convert"
	"github.com/fleetgen/fleetgen/internal/manifest/kinds"
	"github.com/fleetgen/fleetgen/pkg/clusters"
)

func newConvert() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "convert -f FILE",
		Short: "Turn the generate rules of Kyverno's ClusterPolicy and Policy into GeneratingPolicies",
		Long: "Prints one policy for each generate rule. A rule that cannot be carried over faithfully is not printed:\n" +
			"standard error names it with the reason, and the exit code is 1. Warnings go there too.",
		Example: "  hub convert -f add-quota.yaml > quota.yaml\n" +
			"  kubectl --context prod-1 get clusterpolicies -o yaml | hub convert -f - --member-context prod-1\n" +
			"  hub convert -f legacy/ | hub render -f - --objects namespaces.yaml",
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
	}
	files := manifestFlag(cmd, "filename", "f", "legacy policies and exceptions, and the CRDs of their kinds")
	output := manifestFormat(cmd)
	byRule := cmd.Flags().Bool("name-by-rule", true, "name every policy POLICY-RULE, so that adding or removing a rule renames no other; if false, a policy's only rule is named POLICY")
	member := &target{rules: clientcmd.NewDefaultClientConfigLoadingRules()}
	cmd.Flags().StringVar(&member.overrides.CurrentContext, "member-context", "", "kubeconfig context of a member to look kinds up in; without it no cluster is asked")
	cmd.Flags().StringVar(&member.rules.ExplicitPath, "kubeconfig", "", "kubeconfig file for --member-context (default $KUBECONFIG or ~/.kube/config)")
	_ = cmd.MarkFlagRequired("filename")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		documents, err := readRepository(cmd, *files)
		if err != nil {
			return err
		}
		var discovery access.Discovery
		discovery, err = kinds.NewTable(documents)
		if err != nil {
			return err
		}
		if context := member.overrides.CurrentContext; context != "" {
			config, err := member.config()
			if err != nil {
				return fmt.Errorf("--member-context %s: %w", context, err)
			}
			connection, err := clusters.Connect(cmd.Context(), config)
			if err != nil {
				return fmt.Errorf("--member-context %s: %w", context, err)
			}
			defer connection.Close()
			discovery = connection.Discovery()
		}
		naming := convert.ByRuleIfSeveral
		if *byRule {
			naming = convert.ByRule
		}
		out := convert.Convert(cmd.Context(), documents, discovery, naming)
		if err := printManifests(cmd.OutOrStdout(), output, out.Objects, convert.Marshal); err != nil {
			return err
		}
		return conclude(cmd, out.Warnings, out.Problems)
	}
	return cmd
}
