package engine_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// patient leaves time for the race detector on a busy machine.
var patient = engine.Options{Limits: engine.Limits{Timeout: 30 * time.Second}}

// doubled returns an expression that applies a step to x, starting from first, so many times.
func doubled(first, step string, times int) string {
	return "[" + first + "]" + strings.Repeat(".map(x, "+step+")", times) + "[0]"
}

func manyConfigMaps(count string) string {
	return `lists.range(` + count + `).all(i, generator.apply("team", [` + configMap(`"c" + string(i)`) + `]))`
}

func TestLimitsNameTheirFlag(t *testing.T) {
	tree, text := doubled("1", "[x, x]", 50), doubled(`"a"`, "x + x", 16)
	limits := engine.Limits{Cost: 200_000, Objects: 10, Bytes: 100_000, Timeout: time.Minute}
	for name, c := range map[string]struct{ expression, want string }{
		"nested loops":  {`lists.range(999).all(a, lists.range(999).all(b, true)) || true`, "--max-cel-cost"},
		"long string":   {doubled(`"a"`, "x + x", 50), "--max-cel-cost"},
		"long list":     {doubled(`[1]`, "x + x", 50), "--max-cel-cost"},
		"range":         {`lists.range(9000000000000000000)`, "--max-cel-cost"},
		"comparing":     {tree + " == " + tree, "--max-cel-cost"},
		"encoding":      {"json.encode(" + tree + ")", "--max-cel-cost"},
		"replacing":     {`cel.bind(s, ` + text + `, s.replace("", s))`, "--max-cel-cost"},
		"joining":       {`cel.bind(s, ` + text + `, s.split("").join(s))`, "--max-cel-cost"},
		"regex":         {text + `.matches("(a?){1000}b")`, "--max-cel-cost"},
		"pairs":         {`lists.range(50000).distinct()`, "--max-cel-cost"},
		"exponent":      {`isQuantity("1e-999999999")`, "--max-cel-cost"},
		"objects":       {manyConfigMaps("11") + " || true", "--max-objects"},
		"shared output": {tree, "--max-output-size"},
		"long output":   {doubled(`"a"`, "x + x", 17), "--max-output-size"},
		"random":        {`random("((((((a+)+)+)+)+)+)+")`, "too long a string"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := evaluateWith(t, computing(t, c.expression), engine.Options{Limits: limits}, new(world).input(team()))
			assert.ErrorContains(t, err, c.want)
		})
	}
	_, err := evaluateWith(t, templating(t, "a: &a (( "+text+" ))\nb: *a"), engine.Options{Limits: limits}, new(world).input(team()))
	assert.ErrorContains(t, err, "--max-output-size")
}

func TestCostIsForTheWholeEvaluation(t *testing.T) {
	spec, opts := generating(t, `size(lists.range(600)) > 0`), engine.Options{Limits: engine.Limits{Cost: 1000}}
	_, err := evaluateWith(t, spec, opts, new(world).input(team()))
	require.NoError(t, err)

	spec.Generate = append(spec.Generate, v1.Generation{Expression: spec.Generate[0].Expression})
	_, err = evaluateWith(t, spec, opts, new(world).input(team()))
	assert.ErrorContains(t, err, "spec.generate[1].expression: line 1, column 17: the evaluation costs more than 1000")
}

func TestTimeout(t *testing.T) {
	opts := engine.Options{Limits: engine.Limits{Timeout: 20 * time.Millisecond, Cost: 1 << 50}}
	w := &world{fail: func(ctx context.Context, _ engine.Read) error {
		<-ctx.Done()
		return errUnknownKind
	}}
	_, err := evaluateWith(t, computing(t, `resource.get("v1", "configmaps", "a", "b")`), opts, w.input(team()))
	require.ErrorContains(t, err, "--evaluation-timeout")
	require.ErrorIs(t, err, errUnknownKind)

	_, err = evaluateWith(t, computing(t, `lists.range(99999).all(a, lists.range(99999).all(b, true))`), opts, w.input(team()))
	require.ErrorContains(t, err, "--evaluation-timeout")
	require.ErrorIs(t, err, context.DeadlineExceeded)
}

func TestDecompressionIsBounded(t *testing.T) {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write(make([]byte, 17<<20))
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	_, err = new(world).evaluate(t, computing(t, `gzip.decompress(base64.decode("`+base64.StdEncoding.EncodeToString(packed.Bytes())+`"))`))
	assert.ErrorContains(t, err, "larger than 16 MiB")
}

func TestTheDefaultsAllowTheMostObjects(t *testing.T) {
	result, err := evaluateWith(t, generating(t, manyConfigMaps("5000")), patient, new(world).input(team()))
	require.NoError(t, err)
	assert.Len(t, result.Objects, 5000)
}

func TestALongComprehensionTakesLinearTime(t *testing.T) {
	// Quadratic work on so many elements would run into the timeout.
	spec := computing(t, `size(lists.range(100000).map(i, i + 1).filter(i, i % 2 == 0))`)
	result, err := evaluateWith(t, spec, patient, new(world).input(team()))
	assert.Equal(t, int64(50000), computed(t, result, err))
}

func TestDivisorSaysWhenMoreWouldHelp(t *testing.T) {
	for expression, outgrows := range map[string]bool{
		`true`:                             false,
		`1 / 0 == 1`:                       false,
		`lists.range(50000) == [] || true`: true,
		`generator.apply("team", [` + configMap(`"a"`) + `].map(o, {"data": {"a": ` + doubled(`"a"`, "[x, x]", 16) + `}}))`: true,
	} {
		in := new(world).input(team())
		in.LimitDivisor = 256
		policy, err := engine.Compile(generating(t, expression), patient)
		require.NoError(t, err)
		result, _ := policy.Evaluate(t.Context(), in)
		assert.Equal(t, outgrows, result.Outgrew, expression)
	}
}
