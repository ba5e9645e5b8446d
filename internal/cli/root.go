// Package cli is the hub command and its subcommands.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

// Main runs the command line, and returns the exit code.
func Main(ctx context.Context) int {
	cmd, err := New().ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errDiffers):
		return 1
	}
	fmt.Fprintln(os.Stderr, "Error:", err)
	if cmd.Name() == "diff" {
		return 2
	}
	return 1
}

// New returns the root command.
func New() *cobra.Command {
	root := &cobra.Command{
		Use:   "hub",
		Short: "Generate objects in many clusters from one policy, and keep them in sync",

		SilenceUsage: true, SilenceErrors: true,
	}
	root.AddCommand(newRun(), newServe(), newCRDs(), newVersion(), newApprove(), newKeep(),
		newJoin(), newLeave(), newStatus(), newExplain(), newDiff(), newSuspend(), newResume(), newRollout(), newRender(), newTest(), newConvert(),
		newRBAC(), newCheck(), newInventory(), newUI(), newRestore(), newCopyProgram())
	return root
}
