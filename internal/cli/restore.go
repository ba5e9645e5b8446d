package cli

import (
	"github.com/spf13/cobra"

	"github.com/fleetgen/fleetgen/internal/cli/restore"
)

func newRestore() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "restore -f FILE",
		Short: "Put the objects of a backup on a new hub",
		Long: "Takes what `kubectl get --show-managed-fields -o yaml` printed, and creates it, policies last, so that a later\n" +
			"`kubectl apply` works as it did. A MemberCluster that the hub has made already gets the backup's labels,\n" +
			"annotations and spec. Any other object that exists is left as it is, and one that was being deleted is left out.\n" +
			"An empty file is refused. It stops at the first failure, and may be run again.",
		Example: "  hub restore -f secrets.yaml -f settings.yaml\n  hub restore -f members.yaml -f exceptions.yaml -f policies.yaml",
		Args:    cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
	}
	t, files := newTarget(cmd), manifestFlag(cmd, "filename", "f", "objects of the old hub")
	_ = cmd.MarkFlagRequired("filename")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		documents, err := restore.Read(*files, cmd.InOrStdin())
		if err != nil {
			return err
		}
		hub, err := t.client()
		if err != nil {
			return err
		}
		return restore.All(cmd.Context(), hub, documents, cmd.OutOrStdout())
	}
	return cmd
}
