package ask

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/internal/cli/inspect/redact"
	"github.com/fleetgen/fleetgen/internal/manifest"
)

// Diff asks what applying some documents, and deleting some policies, would do. It runs the caller's own expressions.
type Diff struct {
	Documents []manifest.Document
	Deleted   []string
	// PruneSelector, unless it is empty, picks the policies and exceptions that count as deleted if the documents lack them.
	PruneSelector string
	// Namespace is for the documents that name none. Member, unless it is empty, is the only one to look at.
	Namespace, Member string
	SkipUnreachable   bool
}

// Preview is the answer to a Diff.
type Preview struct {
	Diffs   []*inspect.MemberDiff
	Summary inspect.Summary
	// Removed names the policies and exceptions that count as deleted.
	Removed []string
	// Idle is the sum over the Diffs.
	Idle int
}

// Topic implements Question.
func (Diff) Topic() Topic { return Topic{Previews, "diff"} }

// withoutSecrets returns the question as it may be sent.
func (q Diff) withoutSecrets() Diff {
	q.Documents = slices.Clone(q.Documents)
	for i := range q.Documents {
		q.Documents[i].Object = q.Documents[i].Object.DeepCopy()
		redact.Blank(q.Documents[i].Object)
	}
	return q
}

// Answer implements Question.
func (q Diff) Answer(ctx context.Context, h *inspect.Hub, out Output[Preview]) (err error) {
	pruned := labels.Nothing()
	if q.PruneSelector != "" {
		if pruned, err = labels.Parse(q.PruneSelector); err != nil {
			return fmt.Errorf("--prune-selector: %w", err)
		}
	}
	if slices.ContainsFunc(q.Documents, func(d manifest.Document) bool { return d.Object == nil }) {
		return errors.New("a document has no object")
	}
	if _, err := h.Member(q.Member); err != nil && q.Member != "" {
		return err
	}
	h.SkipUnreachable = q.SkipUnreachable
	changed := &changes{hub: h, namespace: q.Namespace, origins: map[string]string{}}
	err = changed.assume(ctx, q.Documents, q.Deleted, pruned)
	for _, note := range changed.notes {
		out.say("Note: " + note)
	}
	if err != nil {
		return err
	}
	preview := Preview{Diffs: changed.diff(ctx, q.Member, out.say), Removed: changed.removed}
	preview.Summary = inspect.Summarize(preview.Diffs)
	for _, d := range preview.Diffs {
		preview.Idle += d.Idle
	}
	return out.part(preview)
}
