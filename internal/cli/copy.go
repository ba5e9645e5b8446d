package cli

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"
)

// newCopyProgram is for the chart, which gets login programs out of images that have no cp.
func newCopyProgram() *cobra.Command {
	return &cobra.Command{
		Use: "copy-program FROM TO", Short: "Copy a program", Hidden: true, Args: cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			from, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer from.Close()
			to, err := os.OpenFile(args[1], os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o755) //nolint:gosec // Another container must run it.
			if err != nil {
				return err
			}
			_, err = io.Copy(to, from)
			return errors.Join(err, to.Close())
		},
	}
}
