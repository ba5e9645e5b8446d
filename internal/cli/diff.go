package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/convert"
	"github.com/fleetgen/fleetgen/internal/legacy"
	"github.com/fleetgen/fleetgen/internal/manifest"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// errDiffers is no failure: it only sets the exit code.
var errDiffers = errors.New("there are differences")

type diffCommand struct {
	*inspection
	files, deleted []string
	namespace      string
	summary, skip  bool
}

func newDiff() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff (-f FILE | --delete POLICY)",
		Short: "Show what applying or deleting a policy, or changing a source, would do",
		Long: "Shows, member by member and without writing, what would be created, changed and deleted once the rollout has ended.\n" +
			"A file holds policies, or the new values of sources on the hub. Secrets' values are masked.\n" +
			"The exit code is 0 for no change, 1 for changes, and 2 for an error, or if no member could be seen.",
		Example: "  hub diff -f quota.yaml\n  hub diff -f policies/ --member prod-1 -o json\n  hub diff -f regcred.yaml --summary\n" +
			"  hub diff -f quota-v2.yaml --delete quota",
		Args: cobra.NoArgs,
	}
	c := &diffCommand{inspection: newInspection(cmd, "look only at this member")}
	cmd.Flags().StringArrayVarP(&c.files, "filename", "f", nil, "file or folder of policies and hub sources, or - for standard input; repeatable")
	cmd.Flags().StringArrayVar(&c.deleted, "delete", nil, "policy whose deletion to preview; repeatable")
	cmd.Flags().StringVarP(&c.namespace, "namespace", "n", "", "namespace for a NamespacedGeneratingPolicy or a source that names none")
	cmd.Flags().BoolVar(&c.summary, "summary", false, "print only the summary")
	cmd.Flags().BoolVar(&c.skip, "skip-unreachable", false, "go on past a member that cannot be reached, and name it")
	cmd.MarkFlagsOneRequired("filename", "delete")
	cobra.CheckErr(cmd.MarkFlagFilename("filename", "yaml", "yml", "json"))
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return c.run(cmd) }
	return cmd
}

func (c *diffCommand) run(cmd *cobra.Command) error {
	documents, err := manifest.Read(c.files, cmd.InOrStdin())
	if err != nil {
		return err
	} else if len(documents) == 0 && len(c.files) > 0 {
		return errors.New("the files hold no policy")
	}
	h, err := c.open(cmd)
	if err != nil {
		return err
	}
	defer h.Close()
	h.SkipUnreachable = c.skip
	diffs, err := c.diff(cmd.Context(), h, documents, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	summary := inspect.Summarize(diffs)
	if c.summary {
		err = show(cmd, c.format, summary, summary.String)
	} else {
		err = show(cmd, c.format, diffs, func() string {
			if text := diffText(diffs, painter(cmd)); text != "" {
				return text + "\n" + summary.String()
			}
			if !summary.Complete {
				return summary.String()
			}
			return ""
		})
	}
	idle := 0
	for _, d := range diffs {
		idle += d.Idle
	}
	noteIdle(cmd.ErrOrStderr(), idle)
	if err := cmp.Or(err, incomplete(summary)); err != nil || summary.Total == 0 {
		return err
	}
	return errDiffers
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

// changes are those that a diff is of.
type changes struct {
	applied, deleted []*v1.GeneratingPolicy
	// origins are the files of the applied ones.
	origins []string
}

func (c *changes) apply(h *inspect.Hub, origin string, policies ...*v1.GeneratingPolicy) {
	for _, policy := range policies {
		h.Assume(policy)
		c.applied, c.origins = append(c.applied, policy), append(c.origins, origin)
	}
}

func (c *changes) delete(h *inspect.Hub, policies []v1.GeneratingPolicy) {
	for _, stored := range policies {
		stored.DeletionTimestamp = new(metav1.Now())
		h.Assume(&stored)
		c.deleted = append(c.deleted, &stored)
	}
}

// diff first assumes all the changes, since each may bear on the others.
func (c *diffCommand) diff(ctx context.Context, h *inspect.Hub, documents []manifest.Document, warnings io.Writer) ([]*inspect.MemberDiff, error) {
	var changed changes
	for _, document := range documents {
		if err := c.assume(ctx, h, document, &changed); err != nil {
			return nil, err
		}
	}
	for _, name := range c.deleted {
		named, err := h.Find(name, c.namespace)
		if err != nil {
			return nil, err
		}
		changed.delete(h, named.Policies)
	}
	for i, policy := range changed.applied {
		if err := h.Check(policy); err != nil {
			return nil, fmt.Errorf("%s: %w", changed.origins[i], err)
		}
	}
	diffs := h.Diff(ctx, slices.Concat(changed.applied, changed.deleted), *c.member)
	for _, applied := range changed.applied {
		name := words.PolicyName(policy.ReferenceTo(applied))
		if *c.member == "" && !slices.ContainsFunc(diffs, func(d *inspect.MemberDiff) bool { return d.Policy == name }) {
			fmt.Fprintf(warnings, "Warning: policy %s selects no member\n", applied.Name)
		}
	}
	return diffs, ctx.Err()
}

func (c *diffCommand) assume(ctx context.Context, h *inspect.Hub, document manifest.Document, changed *changes) error {
	object := document.Object
	clusterScoped := object.GetKind() == v1.KindGeneratingPolicy || object.GroupVersionKind().GroupKind() == legacy.ClusterPolicy.GroupKind()
	if !clusterScoped && object.GetNamespace() == "" {
		object.SetNamespace(c.namespace)
	}
	switch {
	case h.IsSource(object):
		if err := h.AssumeSource(ctx, object); err != nil {
			return fmt.Errorf("%s: %w", document.Origin, err)
		}
		return nil
	case legacy.IsPolicy(object.GroupVersionKind()):
		return assumeLegacy(ctx, h, document, changed)
	}
	policy, err := manifest.Policy(document)
	if err != nil && !strings.HasSuffix(object.GetKind(), v1.KindGeneratingPolicy) {
		return fmt.Errorf("%w; nor is it a source, which must be in one of the hub's --source-namespaces", err)
	} else if err != nil {
		return err
	}
	changed.apply(h, document.Origin, policy)
	return nil
}

// assumeLegacy applies the policies of a legacy one's rules, and deletes those of the rules that it no longer has.
func assumeLegacy(ctx context.Context, h *inspect.Hub, document manifest.Document, changed *changes) error {
	object := document.Object
	if object.GetKind() == legacy.Policy.Kind && object.GetNamespace() == "" {
		return fmt.Errorf("%s: a Policy needs a namespace; give it one, or pass --namespace", document.Origin)
	}
	policies, _, err := convert.HostedWhole(ctx, document)
	if err != nil {
		return err
	}
	changed.delete(h, slices.DeleteFunc(h.RulesOf(object.GetNamespace(), object.GetName()), func(stored v1.GeneratingPolicy) bool {
		return slices.ContainsFunc(policies, func(kept *v1.GeneratingPolicy) bool { return kept.Name == stored.Name })
	}))
	changed.apply(h, document.Origin, policies...)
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
