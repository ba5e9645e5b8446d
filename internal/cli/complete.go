package cli

import (
	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgen/fleetgen/internal/policy"
	"github.com/fleetgen/fleetgen/internal/report"
)

// read connects to the hub and takes a snapshot.
func (t *target) read(cmd *cobra.Command) (client.Client, *report.Snapshot, error) {
	hub, err := t.client()
	if err != nil {
		return nil, nil, err
	}
	snapshot, err := report.Read(cmd.Context(), hub)
	return hub, snapshot, err
}

func (t *target) completePolicy(cmd *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if _, snapshot, err := t.read(cmd); err == nil && len(args) == 0 {
		for i := range snapshot.Policies {
			names = append(names, report.Name(policy.ReferenceTo(&snapshot.Policies[i])))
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

// memberAccess is a way to a member from the user's own kubeconfig.
type memberAccess struct {
	hub           *target
	file, context string
}

func (t *target) memberAccessFlags(cmd *cobra.Command, usage string) *memberAccess {
	m := &memberAccess{hub: t}
	cmd.Flags().StringVar(&m.context, "member-context", "", usage)
	cmd.Flags().StringVar(&m.file, "member-kubeconfig", "", "file that holds the member's context, if not the hub's")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("member-context", func(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
		if config, err := m.target().rules.Load(); err == nil {
			for name := range config.Contexts {
				names = append(names, name)
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}))
	return m
}

func (m *memberAccess) given() bool { return m.file != "" || m.context != "" }

func (m *memberAccess) target() *target {
	member := &target{rules: new(*m.hub.rules)}
	if member.overrides.CurrentContext = m.context; m.file != "" {
		member.rules.ExplicitPath = m.file
	}
	return member
}
