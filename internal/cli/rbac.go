package cli

import (
	"github.com/spf13/cobra"

	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/cli/render"
	"github.com/fleetgen/fleetgen/internal/convert"
)

func newRBAC() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rbac -f POLICY",
		Short: "Print the least role that policies need in a member",
		Long: "Goes by the policies' text, and needs no cluster. Where a kind or a role's name is computed, a warning says so.\n" +
			"Applied in a member, the role adds to the hub's rights. Given to `hub join --role`, it is all of them.",
		Example: "  hub rbac -f policies/ > role.yaml && hub join prod-1 --member-context prod-1 --role role.yaml\n" +
			"  hub rbac -f storage.yaml --name fleetgen-storage | kubectl --context prod-1 apply -f -",
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
	}
	in := render.Input{Settings: app.DefaultSettings(), AnySource: true}
	files, output := manifestFlag(cmd, "filename", "f", "policies, and the CRDs of their kinds"), manifestFormat(cmd)
	name := cmd.Flags().String("name", "fleetgen-policies", "the ClusterRole's name")
	cmd.Flags().StringVarP(&in.Namespace, "namespace", "n", "default", "namespace of the namespaced policies that name none")
	_ = cmd.MarkFlagRequired("filename")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		in.Policies, err = readRepository(cmd, *files)
		if err != nil {
			return err
		}
		out, err := render.Roles(cmd.Context(), in, *name)
		if err != nil {
			return err
		}
		if err := printManifests(cmd.OutOrStdout(), output, out.Objects, convert.Marshal); err != nil {
			return err
		}
		return conclude(cmd, out.Notes, nil)
	}
	return cmd
}
