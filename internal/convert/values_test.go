package convert_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const context = `context: [
      {name: settings, configMap: {name: settings, namespace: "{{request.namespace}}"}},
      {name: o, variable: {jmesPath: request.object}},
      {name: table, variable: {value: {web: {port: 80}}, jmesPath: "{{request.object.metadata.labels.app}}.port"}},
      {name: zone, variable: {jmesPath: request.object.metadata.labels.zone, default: none}},
      {name: zone, variable: {value: "{{zone}}!"}},
      {name: maps, apiCall: {urlPath: "/api/v1/configmaps?labelSelector=role in (settings),!x", jmesPath: "items[].metadata.name"}},
      {name: absent, apiCall: {urlPath: "/api/v1/namespaces/{{request.namespace}}/secrets/x", jmesPath: data.key, default: d}},
      {name: unused, imageRegistry: {reference: x}}]`

var expand = strings.NewReplacer("$m", "request.object.metadata", "$s", "request.object.spec", "´", "`").Replace

// assertValue checks a value both in a template and in the expression that a foreach becomes.
func assertValue(t *testing.T, value any, want string) {
	t.Helper()
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	target := `apiVersion: example.com/v1, kind: Thing, name: x, namespace: out, data: {spec: ` + string(encoded) + `}`
	for _, generate := range []string{"generate: {" + target + "}", "generate: {foreach: [{list: \"`[1]`\", " + target + "}]}"} {
		objects := generated(t, legacy(onPods, context, generate), pod)
		require.Len(t, objects, 1)
		got, err := json.Marshal(objects[0].Object["spec"])
		require.NoError(t, err)
		assert.JSONEq(t, want, string(got))
	}
}

func TestVariablesGiveWhatJMESPathWould(t *testing.T) {
	for source, want := range map[string]string{
		`$m.labels."example.com/tier"`:                                `"front"`,
		`$s.priority`:                                                 `5`,
		`$s.nodeSelector`:                                             `{"disk": "ssd"}`,
		`request.kind.kind`:                                           `"Pod"`,
		`$m.labels.none || 'x'`:                                       `"x"`,
		`$m.labels.blank || $m.labels.app`:                            `"web"`,
		`$s.a.b || $s.c || 'x'`:                                       `"x"`,
		`$s.hostNetwork || 'x'`:                                       `"x"`,
		`$s.tolerations || ''`:                                        `""`,
		`$s.priority || ´1´`:                                          `5`,
		`$s.hostname && $m.name`:                                      `"web-1"`,
		`!($s.none)`:                                                  `true`,
		`$s.priority > ´4´ && $m.name != 'x'`:                         `true`,
		`$s.containers[0].name`:                                       `"app"`,
		`$s.containers[-1].name`:                                      `"proxy"`,
		`$s.containers[7].name || 'x'`:                                `"x"`,
		`$s.containers[1:].name`:                                      `["proxy"]`,
		`$s.containers[:-1].name`:                                     `["app"]`,
		`$s.containers[].ports[].containerPort`:                       `[80, 443]`,
		`$s.initContainers[].name || ´[]´`:                            `[]`,
		`$s.containers[].name || ´[]´`:                                `["app", "proxy"]`,
		`$s.containers[?ports].{n: name}`:                             `[{"n": "app"}]`,
		`$s.[initContainers, containers][].name`:                      `["app", "proxy"]`,
		`$s.containers[?name=='proxy'] | [0].image`:                   `"envoy"`,
		`$s.containers[?name!='{{$m.name}}'] | length(@)`:             `2`,
		`$s.nodeSelector.*`:                                           `["ssd"]`,
		`split($m.name, '-')[0] | to_upper(@)`:                        `"WEB"`,
		`join('+', sort(keys($m.labels))[:2])`:                        `"app+blank"`,
		`replace_all(to_lower($m.annotations.owners), ',', ' ')`:      `"ann bob"`,
		`replace('aaa', 'a', 'b', ´2´)`:                               `"bba"`,
		`[contains($s.hostname, 'h'), contains($s.tolerations, 'h')]`: `[true, false]`,
		`[starts_with($m.name, 'web'), ends_with($m.name, 'web')]`:    `[true, false]`,
		`[base64_encode($m.name), base64_decode('aGk=')]`:             `["d2ViLTE=", "hi"]`,
		`[truncate($m.name, ´3´), truncate($m.name, ´9´)]`:            `["web", "web-1"]`,
		`[trim('--a-b]', '-]'), trim_prefix($m.name, 'web-')]`:        `["a-b", "1"]`,
		`regex_replace_all('(\w+)-(\d)', $m.name, '${2}.$1')`:         `"1.web"`,
		`regex_replace_all_literal('\d', $m.name, '$1\x')`:            `"web-$1\\x"`,
		`[regex_match('^w', $m.name), pattern_match('x*', $m.name)]`:  `[true, false]`,
		`[to_string($s.priority), to_number($m.labels.count)]`:        `["5", 3]`,
		`[multiply(´{{$m.labels.count}}´, ´2´), divide(´3´, ´2´)]`:    `[6, 1.5]`,
		`[add($s.priority, ´1´), modulo($s.priority, ´2´)]`:           `[6, 1]`,
		`[max(´[1,3]´), min(´[1,3]´), sum(´[1,3]´), avg(´[1,3]´)]`:    `[3, 1, 4, 2]`,
		`[abs(´-1´), ceil(´1.2´), floor(´1.2´), round(´1.26´, ´1´)]`:  `[1, 2, 1, 1.3]`,
		`not_null($s.none, $m.labels.blank, 'x')`:                     `""`,
		`merge($s.nodeSelector, {disk: 'hdd', a: ´1´})`:               `{"disk": "hdd", "a": 1}`,
		`items($s.nodeSelector, 'k', 'v')`:                            `[{"k": "disk", "v": "ssd"}]`,
		`[lookup($s.nodeSelector, 'disk'), parse_yaml('a: 1').a]`:     `["ssd", 1]`,
		`[to_boolean('True'), equal_fold('a', 'A'), to_array('a')]`:   `[true, true, ["a"]]`,
		`[length(random('[a-z]{6}')), length(sha256('a'))]`:           `[6, 64]`,
		`parse_json(settings.data.allowed)[0]`:                        `"db"`,
		`settings.data.{{ $m.labels.app }}`:                           `"blue"`,
		`[table, zone, maps, absent, o.spec.hostname]`:                `[80, "none!", ["settings"], "d", "h"]`,
	} {
		t.Run(source, func(t *testing.T) { assertValue(t, "{{ "+expand(source)+" }}", want) })
	}
}

func TestVariablesWithinTextAndKeys(t *testing.T) {
	assertValue(t, expand(`{{$m.name}}{{$s.priority}} {{$s.hostname}} {{$s.nodeSelector}} {{- $s.hostNetwork }}`), `"web-15 h {\"disk\":\"ssd\"} false"`)
	assertValue(t, expand(`f({{$m.name}}) (({{$m.name}})) \{{$m.name}} a\{{ {{$m.name}} }}`),
		`"f(web-1) ((web-1)) {{request.object.metadata.name}} a{{ web-1 }}"`)
	assertValue(t, expand(`{{$m.annotations.odd}}`), `"(( 1 )) {{ a }} \"q\""`)
	assertValue(t, map[string]any{expand("{{$m.name}}.txt"): "a", "x((k))": []any{1, true}, "<<": "b"}, `{"web-1.txt": "a", "x((k))": [1, true], "<<": "b"}`)
	assertValue(t, map[string]any{"a": "1", "b": "$(./../a)", "c": `$(./../a) \$(HOME) $(ls -l)`}, `{"a": "1", "b": "1", "c": "1 $(HOME) $(ls -l)"}`)
}

func TestTextStaysText(t *testing.T) {
	for _, text := range []string{
		`"a" 'b' \n \`, "$(( n+1 )) (((x))) \\(( y", "a: b # c", "line\n  more\n\n", "  lead\nx", "\nx", "\tx\ny \n", "a\r\nb", "yes", "no", "007", "1e3",
		"1:30", "1_000", "2024-01-01", "null", "~", "", "*", "grüß 🙂 \u2028", "---\nx", `{"a":{"b":1}}`, "qzz0x", "(",
	} {
		t.Run(text, func(t *testing.T) {
			want, _ := json.Marshal([]any{text, text + " web-1" + text, map[string]any{"k" + text: 1}})
			assertValue(t, []any{text, text + " {{request.name}}" + text, map[string]any{"k" + text: 1}}, string(want))
		})
	}
}

func TestAMissingPathIsAnError(t *testing.T) {
	out, _ := evaluate(t, legacy(onPods, strings.Replace(marker, "metadata.name", "metadata.labels.none", 1)), pod, false)
	assert.Empty(t, out.Objects)
	require.Len(t, out.Problems, 1)
	assert.ErrorContains(t, out.Problems[0], "no such key: none")
}

func TestPreconditions(t *testing.T) {
	for _, c := range []struct{ key, operator, holds, fails string }{
		{"$m.name", "Equals", "web-1", "web"},
		{"$m.name", "Equal", "'w?b*'", "'w.b*'"},
		{"$m.name", "Equals", "'{{settings.data.pattern}}'", "'{{settings.data.dotted}}'"},
		{"$m.name", "NotEquals", "'*-2'", "'*eb*'"},
		{"$m.labels.none || ''", "NotEqual", "'?*'", "''"},
		{"$s.hostname", "Equals", "'h*'", "true"},
		{"$s.hostNetwork", "Equals", "false", "'*'"},
		{"$s.priority", "Equals", "5", "6"},
		{"$s.priority", "Equals", "'5'", "'five'"},
		{"length($m.name)", "Equals", "'5'", "'x'"},
		{"$s.nodeSelector", "Equals", "{disk: ssd}", "{disk: hdd}"},
		{"$m.annotations.memory", "Equals", "1Gi", "1G"},
		{"$m.annotations.age", "Equals", "1.5h", "1h"},
		{"$s.priority", "GreaterThan", "4", "5"},
		{"$m.labels.count", "GreaterThanOrEquals", "3", "10"},
		{"$m.labels.count", "LessThan", "'{{$s.priority}}'", "'{{$m.labels.count}}'"},
		{"$m.annotations.memory", "LessThan", "2Gi", "1Gi"},
		{"$m.annotations.version", "LessThanOrEquals", "1.10.0", "1.9.0"},
		{"$m.annotations.age", "GreaterThan", "1h", "2h"},
		{"$m.annotations.age", "DurationGreaterThan", "3600", "5400"},
		{"$m.annotations.age", "DurationGreaterThanOrEquals", "5400", "2h"},
		{"$s.priority", "DurationLessThan", "1m", "5s"},
		{"$s.priority", "DurationLessThanOrEquals", "5s", "4"},
		{"$m.name", "In", "[a, 'web-*']", "[a, b]"},
		{"$m.name", "NotIn", "[a, b]", "web-1"},
		{"$s.priority", "AnyIn", "[4, 5]", "['6']"},
		{"$s.priority", "AnyIn", "1-5", "1!-5"},
		{"request.namespace", "AnyIn", "'{{settings.data.allowed}}'", "'{{settings.data.web}}'"},
		{"'pro*'", "AnyIn", "'{{$s.containers[].name}}'", "'{{$s.containers[].image}}'"},
		{"$s.containers[].name", "AnyIn", `'["app", "x"]'`, "[x]"},
		{"$s.containers[].name", "AllIn", "[app, 'p*']", "[app]"},
		{"$s.containers[].name", "AnyNotIn", "[app]", "[app, proxy]"},
		{"$s.containers[].name", "AllNotIn", "[x]", "[app]"},
	} {
		for value, want := range map[string]string{c.holds: "web-1", c.fails: ""} {
			t.Run(c.key+" "+c.operator+" "+value, func(t *testing.T) {
				condition := expand(`preconditions: [{key: "{{` + c.key + `}}", operator: ` + c.operator + `, value: ` + value + `}]`)
				assert.Equal(t, want, names(generated(t, legacy(onPods, context, condition, marker), pod)))
			})
		}
	}
}
