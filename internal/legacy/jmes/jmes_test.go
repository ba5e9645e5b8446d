package jmes_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/internal/legacy/jmes"
)

// host has no functions, and ends a search that costs more than it has left.
type host struct{ left uint64 }

var errSpent = errors.New("spent")

func (h *host) Spend(cost uint64) {
	if cost > h.left {
		panic(errSpent)
	}
	h.left -= cost
}

func (h *host) SpendAs(_ string, args ...string) {
	size := uint64(len(strings.Join(args, "")))
	h.Spend(size * size)
}

func (h *host) Call(string, ...string) (any, error) { return nil, errors.ErrUnsupported }

func search(source string) (result any, err error) {
	defer func() {
		if failure := recover(); failure == errSpent { //nolint:errorlint // it is the very value
			err = errSpent
		} else if failure != nil {
			panic(failure)
		}
	}()
	var value any
	const document = `{"s": "Kube", "n": 4, "z": null, "m": {"y": 2, "x": 1}, "l": [{"k": "b"}, {}, {"k": "a"}], "t": "2031-05-06T07:08:09-03:00"}`
	expression, err := jmes.Parse(strings.ReplaceAll(source, "´", "`"))
	if err := errors.Join(err, json.Unmarshal([]byte(document), &value)); err != nil {
		return nil, err
	}
	h := &host{left: 1_000_000}
	result, err = expression.Search(h, value)
	if err != nil {
		return nil, err
	}
	return jmes.Copy(h, result)
}

var results = map[string]string{
	`[z.a, s.a, s[0], l[7], gone, gone[].k, m[0:1], s[0:1], s > n]`:                   `[null, null, null, null, null, null, null, null, null]`,
	`[l[].k, l[*].[k], m.*, keys(m), l[?k].k | [-1], l[::-2].k]`:                      `[["b", "a"], [["b"], [null], ["a"]], [1, 2], ["x", "y"], "a", ["a", "b"]]`,
	`[´0´ || s, '' || s, ´{}´ || s, gone || "", z && s, !m]`:                          `[0, "Kube", "Kube", null, null, false]`,
	`[to_string(m), to_string(´1e6´), to_string('<'), to_string(['<'])]`:              `["{\"x\":1,\"y\":2}", "1000000", "<", "[\"\\u003c\"]"]`,
	`[compare('a', 'b'), equal_fold('Ä', 'ä'), trim('xyaxy', 'yx'), split('', 'a')]`:  `[-1, true, "a", [""]]`,
	`[truncate('äöü', ´2.5´), replace('aaa', 'a', '', ´-2´), pattern_match('4*', n)]`: `["äö", "", true]`,
	`[regex_replace_all('(u)', s, '<$1>'), regex_replace_all_literal('u', s, '$1')]`:  `["K<u>be", "K$1be"]`,
	`[lookup(m, 'q'), lookup(l, ´0´), items(m, 'k', 'v')[1], label_match(m, m)]`:      `[null, {"k": "b"}, {"k": "y", "v": 2}, true]`,
	`object_from_lists([n, s], [t][:0])`:                                              `{"4": null, "Kube": null}`,
	`[path_canonicalize('a/./b/..'), image_normalize('a/b'), to_boolean('fALSE')]`:    `["a", "docker.io/a/b:latest", false]`,
	`[semver_compare('3.1.0', '<2.0.0 || 3.x'), semver_compare('1.0.0', '!=1.0.0')]`:  `[true, false]`,
	`[subtract('1Gi', '1Mi'), add('1s', '2h'), divide('7', ´2´), modulo(´-5´, n)]`:    `["1023Mi", "2h0m1s", "3", -1]`,
	`[multiply(n, '250m'), sum([n, n]), round(´0.5´, ´0´), divide('2h', '30s')]`:      `["1", 8, 1, 240]`,
	`[time_utc(t), time_to_cron(t), time_add(t, '-8h'), time_parse('0', '60')]`:       `["2031-05-06T10:08:09Z", "8 7 6 5 2", "2031-05-05T23:08:09-03:00", "1970-01-01T00:01:00Z"]`,
	`[time_between(t, t, t), time_truncate(t, '1m'), z && unknown(s)]`:                `[false, "2031-05-06T07:08:00-03:00", null]`,
}

func TestResults(t *testing.T) {
	for source, want := range results {
		result, err := search(source)
		require.NoError(t, err, source)
		got, err := json.Marshal(result)
		require.NoError(t, err)
		assert.JSONEq(t, want, string(got), source)
	}
}

func TestErrors(t *testing.T) {
	for _, source := range []string{
		`gone`, `m.gone`, `l[1].k`, `s && gone`, `length(z)`, `to_lower(n)`, `split(s)`, `unknown(s)`, `sum(´[]´)`, `add('1', n)`, `add('1h', '5m')`,
		`divide(n, ´0´)`, `modulo(´1.5´, n)`, `lookup(l, ´0.5´)`, `round(n, ´-1´)`, `semver_compare('v1.0.0', '>0.0.0')`, `time_utc(s)`,
		`n + n`, `let $a = n in $a`, `$`, `m.`, `a-b`, `group_by(l, &k)`, `&s`,
	} {
		_, err := search(source)
		assert.Error(t, err, source)
	}
}

func FuzzSearch(f *testing.F) {
	for source := range results {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if result, err := search(source); err == nil {
			_, err = json.Marshal(result)
			require.NoError(t, err)
		}
	})
}
