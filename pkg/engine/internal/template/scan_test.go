package template

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sketch writes segments with their placeholders in angle brackets.
func sketch(segments []segment) string {
	var out strings.Builder
	for _, s := range segments {
		if s.placeholder {
			out.WriteString("‹" + s.text + "›")
		} else {
			out.WriteString(s.text)
		}
	}
	return out.String()
}

var scanCases = map[string]string{
	`a (b) c))`:           `a (b) c))`,
	`x-(( a ))((b))-y`:    `x-‹a›‹b›-y`,
	`(((1+2)*3))`:         `‹(1+2)*3›`,
	`(( f(g(a)))))`:       `‹f(g(a))›)`,
	`(( "))" + '\'((' ))`: `‹"))" + '\'(('›`,
	`$\((n+1))`:           `$((n+1))`,
	`\\(( a ))`:           `\(( a ))`,
	`\( it's (( a ))`:     `\( it's ‹a›`,
}

func TestScan(t *testing.T) {
	for scalar, want := range scanCases {
		segments, err := scan(scalar)
		require.Nil(t, err, scalar)
		assert.Equal(t, want, sketch(segments))
	}
}

func pick(r *rand.Rand, most int, pieces ...string) string {
	var out strings.Builder
	for range r.IntN(most + 1) {
		out.WriteString(pieces[r.IntN(len(pieces))])
	}
	return out.String()
}

func randomExpression(r *rand.Rand, depth int) string {
	switch r.IntN(min(depth, 4) + 1) {
	case 1:
		return `"` + pick(r, 4, "((", "))", ")", "'", `\"`, `\\`, "é") + `"`
	case 2:
		return "'" + pick(r, 4, "((", "))", "(", `"`, `\'`, `\\`) + "'"
	case 3:
		return "(" + randomExpression(r, depth-1) + ")"
	case 4:
		return randomExpression(r, depth-1) + " + f(" + randomExpression(r, depth-1) + ")"
	}
	return "a"
}

func TestScanRecoversWhatWasWritten(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var scalar, want string
		for range r.IntN(4) {
			// Text cannot end in ( or \ right before a placeholder, so a letter follows it.
			text := pick(r, 6, "(", ")", `\`, `"`, "'", " ", "\n", "é") + "t"
			expression := randomExpression(r, 6)
			scalar += strings.ReplaceAll(text, opening, escape) + opening + pick(r, 2, " ", "\n") + expression + pick(r, 2, " ") + closing
			want += text + "‹" + expression + "›"
		}
		segments, err := scan(scalar)
		require.Nil(t, err, scalar)
		require.Equal(t, want, sketch(segments), scalar)
	}
}

func TestScanHoldsOnNoise(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		checkScan(t, pick(r, 12, "((", "))", "(", ")", `\`, `"`, "'", " ", "a"))
	}
}

func FuzzScan(f *testing.F) {
	for scalar := range scanCases {
		f.Add(scalar)
	}
	f.Fuzz(checkScan)
}

func checkScan(t *testing.T, scalar string) {
	escaped, err := scan(strings.ReplaceAll(scalar, opening, escape))
	require.Nil(t, err)
	require.Equal(t, scalar, sketch(escaped), "any text can be escaped")

	segments, err := scan(scalar)
	if err != nil {
		require.Less(t, err.offset, len(scalar))
	}
	for _, s := range segments {
		require.NotEmpty(t, s.text)
		if s.placeholder {
			require.True(t, strings.HasPrefix(scalar[s.offset:], s.text), "the offset finds the expression")
			alone, err := scan("(( " + s.text + " ))")
			require.Nil(t, err)
			require.Equal(t, []segment{{text: s.text, placeholder: true, offset: 3}}, alone, "context does not matter")
		}
	}
}
