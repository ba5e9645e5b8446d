package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/fleetgen/fleetgen/internal/cli/policytest"
)

func newTest() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test PATH...",
		Short: "Run tests of policies, from files alone",
		Long: "Runs each kyverno-test.yaml in the folders, at any depth, and each file that is named. It needs no cluster.\n" +
			"Results for rules that validate or mutate count as not run. The exit code is 1 if a case fails, or if none was run.",
		Example: "  hub test policies/\n  hub test policies/ --update\n  hub test . -o junit > report.xml",
		Args:    cobra.MinimumNArgs(1),
	}
	output := newFormat(cmd, "junit")
	update := cmd.Flags().Bool("update", false, "write what is generated to each result's generatedResource, where that differs")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		report, err := policytest.Run(cmd.Context(), paths, *update)
		if err != nil {
			return err
		}
		text := report.Text(painter(cmd))
		if *output == "junit" {
			text, err = report.JUnit()
		}
		return cmp.Or(err, show(cmd, output, report, func() string { return text }), report.Err())
	}
	return cmd
}
