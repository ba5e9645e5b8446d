// Package hostile gives the engine policies that are made to exhaust it. They run one at a time, so `make test` spares
// them the race detector, which makes them several times as slow.
package hostile

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

const (
	tooCostly = "--max-cel-cost"
	tooLarge  = "too large to compile"
	isServed  = ""
)

// hostile is a policy that would take minutes or gigabytes if nothing bounded it, and what becomes of it.
type hostile struct {
	spec func() *v1.PolicySpec
	want string
}

func generating(expression string) *v1.PolicySpec {
	return &v1.PolicySpec{OncePerCluster: true, Generate: []v1.Generation{{Expression: expression}}}
}

func costly(expression, want string) hostile {
	return hostile{func() *v1.PolicySpec { return generating("[" + expression + "].size() == 1") }, want}
}

func costlyTemplate(text, want string) hostile {
	return hostile{func() *v1.PolicySpec {
		spec := generating("true")
		spec.Generate = []v1.Generation{{Template: &v1.Template{Value: text, Interpolate: v1.InterpolateCEL}}}
		return spec
	}, want}
}

// chained defines variables v0, v1 and so on. In each but the first, $ is the one before.
func chained(first, next string, count int, want string) hostile {
	return hostile{func() *v1.PolicySpec {
		spec := generating("true")
		spec.Variables = []v1.Variable{{Name: "v0", Expression: first}}
		for i := range count {
			spec.Variables = append(spec.Variables, v1.Variable{Name: fmt.Sprint("v", i+1), Expression: strings.ReplaceAll(next, "$", fmt.Sprint("v", i))})
		}
		return spec
	}, want}
}

// repeated is an expression for a text of 1,000 times thousands pieces.
func repeated(piece string, thousands int) string {
	return fmt.Sprintf(`cel.bind(row, lists.range(1000).map(i, %q).join(""), lists.range(%d).map(i, row).join(""))`, piece, thousands)
}

func numbered(format string, count int, separator string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = strings.NewReplacer("#", fmt.Sprint(i), "$", fmt.Sprint(i+1)).Replace(format)
	}
	return strings.Join(parts, separator)
}

// unified binds 41 names to values of an open type, and then makes each one's type twice the next's.
func unified(open string) string {
	return numbered("cel.bind(a#, "+open+", ", 41, "") + "true || " + numbered("a# == [{a$: a$}]", 40, " || ") + strings.Repeat(")", 41)
}

var hostiles = map[string]hostile{
	"types doubled by a loop":        costly("[1]"+strings.Repeat(".map(x,{x:x})", 60), isServed),
	"types doubled by a binding":     costly("cel.bind(a0, 1, "+numbered("cel.bind(a$, {a#: a#}, ", 60, "")+"true"+strings.Repeat(")", 61), isServed),
	"types doubled by two variables": costly("[1]"+strings.Repeat(".transformList(i, x, {x:x})", 60), isServed),
	"types doubled by a map's entry": costly("{1:1}"+strings.Repeat(".transformMapEntry(k, v, {k: {v:v}})", 60), isServed),
	"types doubled by an optional":   costly("optional.of(1)"+strings.Repeat(".optMap(x, {x:x})", 40), isServed),
	"types doubled by variables":     chained("1", "{variables.$: variables.$}", 200, isServed),
	"types doubled under an alias":   chained("1", "cel.bind(v, variables, {v.?$: v.?$})", 200, isServed),
	"types deepened by variables":    chained("1", "[[[[[variables.$]]]]]", 1000, isServed),
	"types doubled by inference":     costly(unified("[]"), isServed),
	"types inferred from a function": costly(unified("dyn([]).distinct()"), isServed),
	"many comparisons":               costly(numbered("1==#", 8000, "||"), tooLarge),
	"most comparisons":               costly(numbered("1==#", 800, "||"), isServed),
	"most sums":                      costly("["+numbered("[]+[]", 580, ",")+"]", isServed),
	"most empty maps":                costly("["+numbered("{}", 1800, ",")+"]", isServed),
	"empty and constant elements":    costly("["+numbered("{}", 900, ",")+","+numbered("1", 20000, ",")+"]", tooLarge),
	"long lists":                     chained("1", "["+numbered("1", 20000, ",")+"]", 30, tooLarge),
	"many variables":                 chained("1", "1", 40000, tooLarge),
	"many names":                     chained("["+numbered("object.a#", 5000, ",")+"]", "variables.$", 5000, tooLarge),
	"deep parentheses":               chained("1", strings.Repeat("(", 200)+"1"+strings.Repeat(")", 200), 3000, tooLarge),
	"deep lists":                     chained("1", strings.Repeat("[{1:", 100)+"1"+strings.Repeat("}]", 100), 2000, tooLarge),
	"unended strings":                costly(strings.Repeat(`\"`, 45000), tooLarge),

	"many placeholders": costlyTemplate("a: x"+strings.Repeat("((1))", 200_000), tooLarge),
	"many values":       costlyTemplate("a: ["+strings.Repeat("1,", 600_000)+"]", "too many values"),
	"long paths":        costlyTemplate("kind: "+strings.Repeat("k", 700_000)+"\na: ["+strings.Repeat("((1)),", 100_000)+"]", "too many values"),

	"repeated literals":  costly(numbered(`"".matches("(?:`+strings.Repeat("a", 3000)+`#){1000}")`, 12, "||"), tooCostly),
	"literals to find":   costly(numbered(`"".find("(?:`+strings.Repeat("a", 3000)+`#){1000}") == "b"`, 12, "||"), tooCostly),
	"literals to gather": costly(numbered(`"".findAll("(?:`+strings.Repeat("a", 3000)+`#){1000}") == []`, 12, "||"), tooCostly),
	"many tables":        costly(`"".matches(`+repeated(`\pL`, 30)+`)`, tooCostly),
	"repeated tables":    costly(numbered(`"".matches("^\\pL{900}#$")`, 300, "||"), tooCostly),
	"folded ranges":      costly(`"".matches("(?i)" + `+repeated(`[B-\x{1e900}]`, 1)+`)`, tooCostly),
	"random tables":      costly(`random(`+repeated(`\pL`, 30)+`)`, tooCostly),
	"many groups":        costly(`regex.replace("aaaaaaaaaa", `+repeated("(a?)", 10)+`, "")`, tooCostly),
	"most groups":        costly(`regex.replace("aaaaaaaaaa", lists.range(1600).map(i, "(a?)").join(""), "")`, isServed),
	"quadratic search":   costly(repeated("a", 300)+`.findAll("a*b|a")`, tooCostly),
	"hidden quadratic":   costly(`regex.replace(`+repeated("a", 300)+`, "^a|a*b|a", "")`, tooCostly),
	"linear search":      costly(repeated("ab  cd ", 30)+`.findAll("(\\w+)|(\\d+)")`, isServed),

	"yaml maps":      costly(`yaml.parse("[" + `+repeated("{a},", 2000)+` + "]")`, tooCostly),
	"yaml scalars":   costly(`yaml.parse(`+repeated("- a\n", 2000)+`)`, tooCostly),
	"most yaml":      costly(`yaml.parse(`+repeated("- a: b\n", 65)+`)`, isServed),
	"yaml aliases":   costly(`lists.range(9999).map(i, yaml.parse("a: &a [1,1,1,1,1,1,1,1,1]\nb: &b [*a,*a,*a,*a,*a,*a,*a,*a]\nc: [*b,*b,*b,*b]"))`, tooCostly),
	"json maps":      costly(`json.unmarshal("[" + `+repeated(`{"a":0},`, 1400)+` + "0]")`, tooCostly),
	"most json":      costly(`json.unmarshal("[" + `+repeated(`{"a":0},`, 200)+` + "0]")`, isServed),
	"long numbers":   costly(`cel.bind(l, lists.range(1000).map(i, 1e308), "%s".format([lists.range(3000).map(i, l)]))`, tooCostly),
	"long ranges":    costly(`lists.range(20).map(i, lists.range(1000000))`, tooCostly),
	"many maps":      costly(`lists.range(1000000).map(i, {"a": i})`, tooCostly),
	"many pieces":    costly(repeated("a", 7000)+`.split("")`, isServed),
	"certificate":    costly(`x509.decode("-----BEGIN CERTIFICATE-----\n" + `+repeated("AAAA", 2000)+` + "\n-----END CERTIFICATE-----\n")`, "larger than 128 KiB"),
	"queries":        costly(`cel.bind(u, url("/?" + lists.range(9000).map(i, string(i)).join("&")), lists.range(9999).map(i, u.getQuery()))`, tooCostly),
	"shared objects": costly(`generator.apply("team", [{"a": cel.bind(l, lists.range(1000).map(i, {"a": i}), lists.range(9999).map(i, l))}])`, "--max-output-size"),
}

func evaluate(ctx context.Context, spec *v1.PolicySpec, timeout time.Duration) error {
	policy, err := engine.Compile(spec, engine.Options{Limits: engine.Limits{Timeout: timeout}})
	if err != nil {
		return err
	}
	_, err = policy.Evaluate(ctx, engine.Input{Seed: func(context.Context) ([]byte, error) { return []byte("seed"), nil }})
	return err
}

func (h hostile) run(t testing.TB, spec *v1.PolicySpec) {
	err := evaluate(t.Context(), spec, time.Hour) // the timeout must not be what stops it
	if h.want == isServed {
		assert.NoError(t, err)
	} else {
		assert.ErrorContains(t, err, h.want)
	}
}

func TestHostilePoliciesAreRefusedOrServedInBoundedMemory(t *testing.T) {
	for name, h := range hostiles {
		t.Run(name, func(t *testing.T) {
			spec := h.spec()
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			h.run(t, spec)
			runtime.ReadMemStats(&after)
			assert.Less(t, (after.TotalAlloc-before.TotalAlloc)>>20, uint64(1024), "MiB allocated, garbage included")
		})
	}
}

func BenchmarkHostile(b *testing.B) {
	for name, h := range hostiles {
		b.Run(name, func(b *testing.B) {
			spec := h.spec()
			b.ReportAllocs()
			for b.Loop() {
				h.run(b, spec)
			}
		})
	}
}

func TestLoopWithoutACallEndsAtTheTimeout(t *testing.T) {
	spec := generating(`cel.bind(key, ` + repeated("a", 9000) + `, cel.bind(m, {key: false}, lists.range(1000000).filter(i, m[key]) == []))`)
	assert.ErrorContains(t, evaluate(t.Context(), spec, 500*time.Millisecond), "--evaluation-timeout")
}
