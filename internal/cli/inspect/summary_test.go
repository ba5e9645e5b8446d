package inspect

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSummarySaysNoChangesOnlyIfItSawEverything(t *testing.T) {
	quiet := &MemberDiff{Member: "east"}
	changed := &MemberDiff{Member: "east", Changes: []Change{{Action: Create, Object: "secrets a/b"}}, Conflicts: 2}
	skipped := &MemberDiff{Member: "west", Skipped: true, unreached: true}
	down := &MemberDiff{Member: "west", Errors: []string{"refused"}, unreached: true}
	for _, test := range []struct {
		diffs    []*MemberDiff
		Headline string
		complete bool
	}{
		{[]*MemberDiff{quiet}, "no changes", true},
		{nil, "no changes, since no member is concerned", true},
		{[]*MemberDiff{changed}, "1 to create, 2 conflicts", true},
		{[]*MemberDiff{{Conflicts: 1}}, "nothing found to change, 1 conflict", true},
		{[]*MemberDiff{{Waiting: 3}}, "nothing found to change, 3 waiting", true},
		{[]*MemberDiff{{Errors: []string{"forbidden", "no such key"}}}, "nothing found to change, 2 errors (incomplete)", false},
		{[]*MemberDiff{quiet, skipped}, "nothing found to change (incomplete)", false},
		{[]*MemberDiff{changed, down}, "1 to create, 2 conflicts, 1 error (incomplete)", false},
		{[]*MemberDiff{skipped}, "unknown, since no member could be seen", false},
		{[]*MemberDiff{down}, "unknown, since no member could be seen", false},
	} {
		summary := Summarize(test.diffs)
		Headline, _, _ := strings.Cut(summary.String(), "\n")
		assert.Equal(t, "Summary: "+test.Headline, Headline)
		assert.Equal(t, test.complete, summary.Complete, test.Headline)
	}
}
