package random

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func draw(t *testing.T, pattern string, ordinal uint64) string {
	t.Helper()
	value, err := String([]byte("seed"), Call{Site: "site", Pattern: pattern, Ordinal: ordinal})
	require.NoError(t, err)
	return value
}

// These values are stored in members. If they change, as a new regexp/syntax might make them, every generated
// password does.
func TestValuesArePinnedAndMatch(t *testing.T) {
	for pattern, want := range map[string]string{
		DefaultPattern:          "si52pcki",
		`^[A-Za-z0-9_-]{32}$`:   "M9n114aQsS_kzdAxW096OnbxkXb9C6_a",
		`\d{3}-\w{2,6}\.?`:      "217-diy.",
		`(red|green|grey|x){6}`: "greyxxredxx",
		`[^a-z]{6}.{6}`:         `,/D%'*-^':\r`,
		`(?i)abcdef[Gg]`:        "aBcDefG",
		`a*b+c{2,}`:             "aabbbbbbbbbbbbbbccccccccc",
		`[[:punct:]]{4}[α-ω]`:   "]|[(λ",
	} {
		assert.Equal(t, want, draw(t, pattern, 0), pattern)
		for ordinal := range uint64(50) {
			assert.Regexp(t, "^(?:"+pattern+")$", draw(t, pattern, ordinal))
		}
	}
}

func TestCharactersAreUniform(t *testing.T) {
	counts := map[rune]int{}
	for ordinal := range uint64(36) {
		for _, r := range draw(t, "[0-9a-z]{1000}", ordinal) {
			counts[r]++
		}
	}
	require.Len(t, counts, 36)
	for r, count := range counts {
		assert.InDelta(t, 1000, count, 125, string(r))
	}
}

func TestBadPatterns(t *testing.T) {
	for pattern, want := range map[string]string{
		`[a`:      "invalid pattern: missing closing ]",
		`a{1001}`: "invalid pattern: invalid repeat count",
		`\ba`:     "the pattern has a word boundary, or matches nothing",
		`[^ -~]`:  "a class in the pattern has no printable character",
	} {
		_, err := String([]byte("seed"), Call{Pattern: pattern})
		assert.EqualError(t, err, want, pattern)
	}
}
