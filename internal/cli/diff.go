package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/fleetgen/fleetgen/internal/cli/ask"
	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// errDiffers is no failure: it only sets the exit code.
var errDiffers = errors.New("there are differences")

type diffCommand struct {
	*inspection
	files, deleted           []string
	namespace, pruneSelector string
	summary, skip            bool
}

func newDiff() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff (-f PATH | --delete POLICY)",
		Short: "Show what applying some files, or deleting a policy, would do",
		Long: "Shows, member by member and without writing, what would be created, changed and deleted once the rollout has ended.\n" +
			"Policies, exceptions, hub triggers, sources and members' labels are previewed together, and other files are passed over.\n" +
			"Secrets' values are masked. The exit code is 0 for no change, 1 for changes, and 2 for an error, or if no member could be seen.",
		Example: "  hub diff -f quota.yaml\n  hub diff -f . --prune-selector repo=platform -o markdown\n  hub diff -f regcred.yaml --summary\n" +
			"  hub diff -f quota-v2.yaml --delete quota",
		Args: cobra.NoArgs,
	}
	c := &diffCommand{inspection: newInspection(cmd, "look only at this member", "markdown")}
	cmd.Flags().StringArrayVarP(&c.files, "filename", "f", nil, "file or folder of what is applied to the hub, or - for standard input; repeatable")
	cmd.Flags().StringVar(&c.pruneSelector, "prune-selector", "", "labels of the hub's policies and exceptions that count as deleted unless the files have them")
	cmd.Flags().StringArrayVar(&c.deleted, "delete", nil, "policy whose deletion to preview; repeatable")
	cmd.Flags().StringVarP(&c.namespace, "namespace", "n", "", "namespace for the namespaced objects that name none")
	cmd.Flags().BoolVar(&c.summary, "summary", false, "print only the summary")
	cmd.Flags().BoolVar(&c.skip, "skip-unreachable", false, "go on past a member that cannot be reached, and name it")
	cmd.MarkFlagsOneRequired("filename", "delete")
	cobra.CheckErr(cmd.MarkFlagFilename("filename", "yaml", "yml", "json"))
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return c.run(cmd) }
	return cmd
}

func (c *diffCommand) run(cmd *cobra.Command) error {
	switch pruned, err := labels.Parse(c.pruneSelector); {
	case err != nil:
		return fmt.Errorf("--prune-selector: %w", err)
	case cmd.Flags().Changed("prune-selector") && (pruned.Empty() || len(c.files) == 0):
		return errors.New("--prune-selector needs labels, such as repo=platform, and -f")
	}
	documents, err := readRepository(cmd, c.files)
	if err != nil {
		return err
	}
	if c.via == "" && c.holdsCredentials(cmd.Context()) { // The server could not tell what is computed from Secrets.
		c.via = viaMembers
	}
	to, err := c.route(cmd)
	if err != nil {
		return err
	}
	preview, err := ask.Once(cmd.Context(), to, ask.Diff{
		Documents: documents, Deleted: c.deleted, PruneSelector: c.pruneSelector, Namespace: c.namespace, Member: *c.member, SkipUnreachable: c.skip,
	})
	if err != nil {
		return err
	}
	err = c.show(cmd, preview)
	noteIdle(cmd.ErrOrStderr(), preview.Idle)
	if err := cmp.Or(err, incomplete(preview.Summary)); err != nil || preview.Summary.Total == 0 {
		return err
	}
	return errDiffers
}

func (c *diffCommand) show(cmd *cobra.Command, preview ask.Preview) error {
	diffs, summary := preview.Diffs, preview.Summary
	if c.summary {
		diffs = nil
	}
	text := func() string {
		switch details := diffText(diffs, painter(cmd)); {
		case *c.format == "markdown":
			return diffMarkdown(preview.Removed, diffs, summary)
		case details != "":
			return details + "\n" + summary.String()
		case c.summary || !summary.Complete:
			return summary.String()
		}
		return ""
	}
	if c.summary {
		return show(cmd, c.format, summary, text)
	}
	return show(cmd, c.format, diffs, text)
}

// noteIdle explains an answer that is shorter than a new user expects.
func noteIdle(w io.Writer, triggers int) {
	if triggers > 0 {
		fmt.Fprintf(w, "Note: %d triggers match but get nothing, since they are older than their policy and generateExisting is off.\n", triggers)
	}
}

// incomplete fails for a preview that cannot be relied on. Some members may be skipped, but not all.
func incomplete(summary inspect.Summary) error {
	switch {
	case summary.SawNoMember():
		return errors.New("the diff is incomplete: no member could be seen")
	case len(summary.Errors) > 0:
		return errors.New("the diff is incomplete")
	}
	return nil
}

func diffText(diffs []*inspect.MemberDiff, paint func(kind, text string) string) string {
	var out strings.Builder
	for _, d := range diffs {
		if len(d.Changes)+len(d.Notes)+len(d.Errors) == 0 {
			continue
		}
		fmt.Fprintf(&out, "== policy %s in member %s\n", d.Policy, d.Member)
		for _, change := range d.Changes {
			fmt.Fprintln(&out, paint("busy", words.Printable(strings.TrimSuffix(fmt.Sprintf("%s %s: %s", change.Action, change.Object, change.Note), ": "))))
			for line := range strings.Lines(change.Diff) {
				if !strings.HasPrefix(line, "--- ") && !strings.HasPrefix(line, "+++ ") {
					fmt.Fprintln(&out, " ", paint(map[byte]string{'+': "good", '-': "bad"}[line[0]], strings.TrimSuffix(line, "\n")))
				}
			}
		}
		for _, note := range d.Notes {
			fmt.Fprintln(&out, "note:", words.Printable(note))
		}
		for _, failure := range d.Errors {
			fmt.Fprintln(&out, paint("bad", "error:"), failure)
		}
	}
	return out.String()
}
