package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fleetgen/fleetgen/internal/cli/inspect"
)

func TestCommentIsBoundedAndKeepsTheDeletions(t *testing.T) {
	var diffs []*inspect.MemberDiff
	var removed []string
	for i := range 3000 {
		name := fmt.Sprint("member-", i)
		change := inspect.Change{Action: inspect.Update, Object: "configmaps a/b", Diff: "+" + strings.Repeat("`\x1b", 500) + "\n " + strings.Repeat("`", 1000) + "\n"}
		diffs, removed = append(diffs, &inspect.MemberDiff{Policy: "p", Member: name, Changes: []inspect.Change{change}}), append(removed, "policy "+name)
	}
	diffs = append(diffs, &inspect.MemberDiff{Policy: "p", Member: "last", Changes: []inspect.Change{{Action: inspect.Delete, Object: "secrets a/lost"}}})

	comment := diffMarkdown(removed, diffs, inspect.Summarize(diffs))
	assert.Less(t, len(comment), 65536)
	assert.Contains(t, comment, "3000 to update, 1 to delete")
	assert.Contains(t, comment, "delete secrets a/lost")
	assert.Equal(t, 3, strings.Count(comment, "more lines"))
	assert.NotContains(t, comment, "\x1b")
	assert.Equal(t, 2, strings.Count(comment, strings.Repeat("`", lineSize)), "only the fence is as long as that")
}
