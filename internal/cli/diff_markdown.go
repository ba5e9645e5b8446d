package cli

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// The blocks of a comment are cut at these sizes, in bytes. Together they stay below the 65,536 that GitHub takes.
const (
	removedSize, summarySize, detailsSize = 4 << 10, 8 << 10, 44 << 10
	lineSize                              = 400
)

// diffMarkdown returns a comment for a pull request. All that comes from a file or a cluster is in code blocks, where it stays text.
func diffMarkdown(removed []string, diffs []*inspect.MemberDiff, summary inspect.Summary) string {
	var out strings.Builder
	fmt.Fprintf(&out, "### fleetgen: %s\n\n", summary.Headline())
	if summary.Held > 0 {
		fmt.Fprintf(&out, "**Deletions in %d members would be held until `hub approve`.**\n\n", summary.Held)
	}
	if len(removed) > 0 {
		fmt.Fprintf(&out, "Deleted on the hub:\n\n%s\n", codeBlock("text", strings.Join(removed, "\n"), removedSize))
	}
	if _, table, _ := strings.Cut(summary.String(), "\n"); table != "" {
		fmt.Fprintln(&out, codeBlock("text", table, summarySize))
	}
	// What is cut off should matter least.
	worstFirst := slices.SortedStableFunc(slices.Values(diffs), func(a, b *inspect.MemberDiff) int { return cmp.Compare(gravity(b), gravity(a)) })
	if details := diffText(worstFirst, func(_, text string) string { return text }); details != "" {
		details = strings.ReplaceAll(details, "\n  ", "\n") // A line of a diff gets its colour by its first sign.
		fmt.Fprintf(&out, "<details><summary>Each object</summary>\n\n%s\n</details>\n", codeBlock("diff", details, detailsSize))
	}
	return out.String()
}

func gravity(d *inspect.MemberDiff) int {
	loses := func(c inspect.Change) bool {
		return c.Action == inspect.Delete || c.Action == inspect.Replace || c.Action == inspect.Withdraw
	}
	switch {
	case slices.ContainsFunc(d.Changes, loses):
		return 2
	case len(d.Errors)+d.Conflicts > 0:
		return 1
	}
	return 0
}

var backticks = regexp.MustCompile("`+")

// codeBlock has a fence that nothing in the text can close. It keeps the lines that fit into a size, and counts the rest.
func codeBlock(language, text string, size int) string {
	var kept strings.Builder
	fence, left := "```", 0
	for line := range strings.Lines(text) {
		if left > 0 || kept.Len()+lineSize > size {
			left++
			continue
		}
		if line = words.Printable(strings.TrimSuffix(line, "\n")); len(line) > lineSize {
			line = strings.ToValidUTF8(line[:lineSize], "") + "…"
		}
		for _, run := range backticks.FindAllString(line, -1) {
			fence = max(fence, run+"`")
		}
		kept.WriteString(line + "\n")
	}
	if left > 0 {
		fmt.Fprintf(&kept, "… and %d more lines; `hub diff` without -o markdown prints all\n", left)
	}
	return fence + language + "\n" + kept.String() + fence + "\n"
}
