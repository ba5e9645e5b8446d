package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/internal/manifest"
)

// errDiffers is no failure: it only sets the exit code.
var errDiffers = errors.New("there are differences")

func newDiff() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff -f POLICY",
		Short: "Show what applying a policy would change",
		Long: "Shows, member by member and without writing, what applying a policy would create, change and delete once its\n" +
			"rollout has ended. Secrets' values are masked. The exit code is 0 for no change, 1 for changes, and 2 for an error.",
		Example: "  hub diff -f quota.yaml\n  hub diff -f policies/ --member prod-1 -o json",
		Args:    cobra.NoArgs,
	}
	inspection := newInspection(cmd, "look only at this member")
	files := cmd.Flags().StringArrayP("filename", "f", nil, "file or folder of policies, or - for standard input; repeatable")
	namespace := cmd.Flags().StringP("namespace", "n", "", "namespace for a NamespacedGeneratingPolicy that names none")
	cobra.CheckErr(errors.Join(cmd.MarkFlagRequired("filename"), cmd.MarkFlagFilename("filename", "yaml", "yml", "json")))
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		documents, err := manifest.Read(*files, cmd.InOrStdin())
		if err != nil {
			return err
		} else if len(documents) == 0 {
			return errors.New("the files hold no policy")
		}
		h, err := inspection.open(cmd)
		if err != nil {
			return err
		}
		defer h.Close()
		diffs := []*inspect.MemberDiff{}
		for _, document := range documents {
			if strings.HasPrefix(document.Object.GetKind(), "Namespaced") && document.Object.GetNamespace() == "" {
				document.Object.SetNamespace(*namespace)
			}
			policy, err := manifest.Policy(document)
			if err != nil {
				return err
			}
			more, err := h.Diff(cmd.Context(), policy, *inspection.member)
			if err != nil {
				return fmt.Errorf("%s: %w", document.Origin, err)
			}
			diffs = append(diffs, more...)
		}
		if err := show(cmd, inspection.format, diffs, func() string { return diffText(diffs, painter(cmd)) }); err != nil {
			return err
		}
		switch {
		case slices.ContainsFunc(diffs, func(d *inspect.MemberDiff) bool { return len(d.Errors) > 0 }):
			return errors.New("the diff is incomplete")
		case slices.ContainsFunc(diffs, func(d *inspect.MemberDiff) bool { return len(d.Changes) > 0 }):
			return errDiffers
		}
		return nil
	}
	return cmd
}

func diffText(diffs []*inspect.MemberDiff, paint func(kind, text string) string) string {
	var out strings.Builder
	for _, d := range diffs {
		if len(d.Changes)+len(d.Notes)+len(d.Errors) == 0 {
			continue
		}
		fmt.Fprintf(&out, "== policy %s in member %s\n", d.Policy, d.Member)
		for _, change := range d.Changes {
			fmt.Fprintln(&out, paint("busy", strings.TrimSuffix(fmt.Sprintf("%s %s: %s", change.Action, change.Object, change.Note), ": ")))
			for line := range strings.Lines(change.Diff) {
				if !strings.HasPrefix(line, "--- ") && !strings.HasPrefix(line, "+++ ") {
					fmt.Fprintln(&out, " ", paint(map[byte]string{'+': "good", '-': "bad"}[line[0]], strings.TrimSuffix(line, "\n")))
				}
			}
		}
		for _, note := range d.Notes {
			fmt.Fprintln(&out, "note:", note)
		}
		for _, failure := range d.Errors {
			fmt.Fprintln(&out, paint("bad", "error:"), failure)
		}
	}
	return out.String()
}
