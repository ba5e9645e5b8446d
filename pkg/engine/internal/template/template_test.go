package template

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/pkg/engine/internal/plain"
)

// render takes each expression for JSON, and returns the documents as JSON.
func render(text string, interpolate bool) (string, error) {
	parsed, err := Parse(text, interpolate)
	if err != nil {
		return "", err
	}
	values := make([]any, len(parsed.Placeholders))
	for i, p := range parsed.Placeholders {
		p.Locate(2, 2)
		if err := json.Unmarshal([]byte(p.Expression), &values[i]); err != nil {
			return "", err
		}
	}
	budget := plain.Budget(1 << 20)
	documents, err := parsed.Render(values, &budget)
	if err != nil {
		return "", err
	}
	data, err := json.Marshal(documents)
	return string(data), err
}

var renderCases = map[string]string{
	`a: "(( 2 ))"`:                          `[{"a":2}]`,
	"a: (( null ))\nb:\n- (( [1, 2] ))":     `[{"a":null,"b":[[1,2]]}]`,
	`a: (( 1.5 ))(( true ))-(( "((x))" ))`:  `[{"a":"1.5true-((x))"}]`,
	"a: |\n  (( 2 ))\nb: |-\n  (( 2 ))":     `[{"a":"2\n","b":2}]`,
	`\((k)): \(( v )) # (( nope`:            `[{"\\((k))":"(( v ))"}]`,
	"---\n---\na: 1\n---\n# c\n---\n(({}))": `[{"a":1},{}]`,

	`{a: 0644, b: yes, c: 2024-01-01, d: "1", 80: 1e3, e: !!binary aGk=}`: `[{"80":1000,"a":420,"b":"yes","c":"2024-01-01","d":"1","e":"aGk="}]`,
	"a: &a {x: (( 1 )), z: 1}\nb: {z: 2, <<: [*a, {x: 3, w: 3}]}":         `[{"a":{"x":1,"z":1},"b":{"w":3,"x":1,"z":2}}]`,
}

func TestRender(t *testing.T) {
	for text, want := range renderCases {
		got, err := render(text, true)
		require.NoError(t, err, text)
		assert.JSONEq(t, want, got, text)
	}
}

func TestWithoutInterpolationTextIsUntouched(t *testing.T) {
	got, err := render(`(( k )): (( \(( v`, false)
	require.NoError(t, err)
	assert.JSONEq(t, `[{"(( k ))":"(( \\(( v"}]`, got)
}

func TestErrorsSayWhere(t *testing.T) {
	bomb := "a0: &a0 text\n"
	for i := range 30 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{
		"a: b\n c: d":                      "invalid YAML: line 2: ",
		"# nothing":                        "the template has no document",
		"a: b\n---\n- c":                   "line 3, column 1: a document must be a mapping",
		"(( 1 ))":                          "line 1, column 1: a document must be a map, not a number",
		"a: b\nc: é (( ))":                 "line 2, column 6: a placeholder is empty",
		"a: |\n  one\n  two (( 1":          "line 3, column 7: a placeholder is not closed",
		`a: "\" (( 'x ))"`:                 "line 1, column 11: a quote in a placeholder is not closed",
		"a: (( 1) ))":                      "line 1, column 8: a ) in a placeholder closes nothing",
		"a: >\n  x\n  (( null ))":          "line 3, column 6: a placeholder within text must give a string, a number or a bool, not null",
		"a:\n  (( 1 )): b":                 "line 2, column 3: a key cannot hold a placeholder",
		"[a]: b":                           "line 1, column 1: a key must be a scalar",
		"a: 1\na: 2":                       "line 2, column 1: this key is already in the mapping",
		"<<: (( {} ))":                     "line 1, column 5: << takes a mapping",
		"a: .inf":                          "line 1, column 4: the number is not finite",
		"a: 18446744073709551615":          "line 1, column 4: the number is too large",
		"a: &a [*a]":                       "an anchor contains itself",
		bomb:                               "aliases expand to more than 4 MiB",
		"a: b\n---\n\nc: [1, 'x(( [] ))']": "line 4, column 13: a placeholder within text",
	} {
		_, err := render(text, true)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestLocateFollowsAnExpressionOverLines(t *testing.T) {
	parsed, err := Parse("a: |-\n    (( one +\n       two ))", true)
	require.NoError(t, err)
	line, column := parsed.Placeholders[0].Locate(2, 4)
	assert.Equal(t, []int{3, 8}, []int{line, column})
}

func FuzzTemplate(f *testing.F) {
	for text := range renderCases {
		f.Add(text)
	}
	f.Fuzz(checkRender)
}

func TestRenderHoldsOnNoise(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 20000 {
		checkRender(t, pick(r, 14, "a: ", "b: ", "\n", "  ", "- ", "---\n", "(( 1 ))", "((", "))", "&x ", "*x", "<<: ", "|\n", "'", `"`,
			"[", "]", "{", "}", ", ", "? ", "#", "!!int ", "é", "\r", "\u2028", "\xff", "...\n"))
	}
}

// checkRender asks that any text gives a result or an error, and the same each time.
func checkRender(t *testing.T, text string) {
	first, err := render(text, true)
	second, again := render(text, true)
	require.Equal(t, first, second)
	require.Equal(t, fmt.Sprint(err), fmt.Sprint(again))
}
