package engine_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

func TestExpressions(t *testing.T) {
	digest := "sha256:" + strings.Repeat("a", 64)
	for expression, want := range map[string]any{
		`[cluster.name, cluster.id, cluster.kubernetesVersion, cluster.labels.env, size(cluster.annotations)]`: []any{"east", "1234", "v1.34.3", "prod", int64(0)},

		`[request.name, request.namespace, request.kind.kind, request.resource.resource]`: []any{"team", "team", "Namespace", "namespaces"},
		`namespaceObject == request.object && exceptions.allowedImages == []`:             true,

		`[{"a": 1}.?a.orValue(2), {"a": 1}.?b.orValue("x"), [1].orValue([])]`: []any{int64(1), "x", []any{int64(1)}},
		`optional.none().or(optional.of(1)).value() < 1.5`:                    true,
		`cel.bind(x, 2, x * x)`:                                                      int64(4),
		`{"d": 1, "b": 2, "a": 3, "c": 4}.map(k, k).join()`:                          "abcd",
		`{3: "c", 1: "a", 10: "d", 2: "b"}.transformList(k, v, v).join()`:            "abcd",
		`object.metadata.labels.transformMap(k, v, v.upperAscii())`:                  map[string]any{"tier": "GOLD"},
		`[3, 1, 2].sortBy(x, -x) + lists.range(2) + [[7]].flatten()`:                 []any{int64(3), int64(2), int64(1), int64(0), int64(1), int64(7)},
		`"%s-%d".format(["a,b".split(",")[1], ["x", "y"].indexOf("y")])`:             "b-1",
		`dyn("abc").indexOf("c") + size(dyn("ab"))`:                                  int64(4),
		`"abc".matches("^a") && !matches("abc", "^" + "b") && "a1".find("\\d") > ""`: true,
		`regex.replace("a1b22", "\\d+", "#")`:                                        "a#b#",
		`string(base64.decode(base64.encode(b"hi")))`:                                "hi",
		`json.encode({"b": 1, "a": [true]})`:                                         `{"a":[true],"b":1}`,
		`sets.contains([1, 2], [2]) && [1].includes(math.least(1, 2))`:               true,
		`timestamp("2024-03-03T10:20:30Z").getHours()`:                               int64(10),

		`cidr("10.0.0.0/8").containsIP(ip("10.1.1.1")) && url("https://a.example/x").getHost() == "a.example"`: true,
		`quantity("1Gi").isGreaterThan(quantity("1G")) && semver("v1.34", true).minor() == 34`:                 true,
		`format.dns1123Label().validate("A").hasValue()`:                                                       true,

		`cel.bind(i, image("redis"), [i.registry(), i.repository(), i.tag(), i.digest(), i.identifierWithSeparator()])`: []any{"index.docker.io", "library/redis", "latest", "", ":latest"},

		`cel.bind(i, parseImageReference("r.example/a:1@` + digest + `"), [i.tag(), i.identifier(), i.containsDigest()])`: []any{"", digest, true},

		`isImage("a:1") && !isImage("A B") && image("redis") == image("docker.io/library/redis:latest")`: true,

		`[md5("a"), hash.sha1("a"), sha256("a").substring(0, 8)]`:          []any{"0cc175b9c0f1b6a831c399e269772661", "86f7e437faa5a7fce15d1ddcb9eaeaea377667b8", "ca978112"},
		`[math.round(1.256, 2), math.round(-150.0, -2), math.round(2.5)]`:  []any{1.26, int64(-200), int64(3)},
		`type(json.unmarshal('{"a": 1}').a) == double`:                     true,
		`json.marshal({"b": null, "a": [1, 2.5]})`:                         `{"a":[1,2.5],"b":null}`,
		`yaml.parse("---\na: b\n---\n# nothing").a`:                        "b",
		`yaml.parse("a: &x [1]\nb: *x").b`:                                 []any{int64(1)},
		`gzip.decompress(gzip.compress("text"))`:                           "text",
		`time.truncate(timestamp("2024-03-03T10:20:30Z"), duration("1h"))`: "2024-03-03T10:00:00Z",
		`time.toCron(timestamp("2024-03-03T12:20:30+02:00"))`:              "20 10 3 3 0",
		`time.now() == time.now() && time.now() > timestamp(1700000000)`:   true,

		`transform.listObjToMap([{"k": "a"}, {"k": "b"}], [{"v": 1}, {}], "k", "v") == {"a": 1, "b": null}`: true,

		`[b"hi", 2.0, 2.5, 3u, 9007199254740993, duration("90s"), optional.of(1), null]`: []any{"aGk=", int64(2), 2.5, int64(3), int64(9007199254740993), "90s", int64(1), nil},
		`{"a": null, "b": [{"c": null}], ?"d": optional.none()}`:                         map[string]any{"b": []any{map[string]any{}}},
	} {
		t.Run(expression, func(t *testing.T) {
			result, err := new(world).evaluate(t, computing(t, expression))
			assert.Equal(t, want, computed(t, result, err))
		})
	}
}

func TestRuntimeErrorsSayWhere(t *testing.T) {
	const variable, apply = "spec.variables[0].expression: ", "spec.generate[0].expression: line 1, column 16: generator.apply: "
	for expression, want := range map[string]string{
		"1 +\n  object.metadata.nope":           variable + "line 2, column 18: no such key: nope",
		`1 / (size(object.kind) - 9)`:           variable + "line 1, column 3: operator /: division by zero",
		`[1].map(x, image("A B"))`:              variable + "line 1, column 17: image: could not parse reference: A B",
		`object.kind + dyn(1)`:                  variable + "line 1, column 13: operator +: no such overload",
		`x509.decode("")`:                       variable + "line 1, column 12: x509.decode: no PEM block found",
		`listObjToMap([{}], [], "k", "v")`:      variable + "line 1, column 13: listObjToMap: want two lists of the same length",
		`dyn(1).orValue(object.nope)`:           variable + "line 1, column 22: no such key: nope",
		`dyn(variables).x`:                      variable + "line 1, column 15: a variable depends on itself",
		`optional.none()`:                       apply + "an optional is empty; give a default with orValue()",
		`18446744073709551615u`:                 apply + "an unsigned integer is too large for an int64",
		`{1: 2}`:                                apply + "a map key is of type int, and must be a string",
		`0.0 / 0.0`:                             apply + "a number is not finite",
		`image("redis")`:                        apply + "a value of type fleetgen.Image has no JSON form",
		`json.marshal({"a": quantity("1Gi")})`:  variable + "line 1, column 13: json.marshal: a value of type kubernetes.Quantity has no JSON form",
		`yaml.parse("a: b\n---\nc: d")`:         variable + `line 1, column 11: yaml.parse: the text has more than one document; split it at "\n---\n", and parse each part`,
		`yaml.parse("{a: b}\n{c: d}")`:          variable + "line 1, column 11: yaml.parse: yaml: line 1: did not find expected <document start>",
		`yaml.parse("a: &a [*a]")`:              variable + "line 1, column 11: yaml.parse: the YAML nests too deeply, or an anchor contains itself",
		`resource.get("v1", "pods", "a", "")`:   variable + "line 1, column 13: resource.get: the name is empty",
		`resource.list("v1", "pods", dyn(1.5))`: variable + "line 1, column 14: resource.list: an argument is of type double, and must be a string",
	} {
		t.Run(expression, func(t *testing.T) {
			_, err := new(world).evaluate(t, computing(t, expression))
			assert.EqualError(t, err, want)
		})
	}
}

func TestVariablesAreLazy(t *testing.T) {
	spec := computing(t, `has(variables.broken) && variables.?twice.orValue("") == variables.twice`)
	spec.Variables = append([]v1.Variable{{Name: "broken", Expression: "object.nope"}, {Name: "twice", Expression: "random()"}}, spec.Variables...)
	result, err := new(world).evaluate(t, spec)
	assert.Equal(t, true, computed(t, result, err))
}

func TestCertificatesAreDecoded(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 1024)
	require.NoError(t, err)
	subject, names := pkix.Name{CommonName: "ca"}, []string{"a.example"}
	fields := &x509.Certificate{SerialNumber: big.NewInt(7), Subject: subject, DNSNames: names, NotAfter: time.Unix(2e9, 0)}
	certificate, err := x509.CreateCertificate(rand.Reader, fields, fields, key.Public(), key)
	require.NoError(t, err)
	request, err := x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{Subject: subject, DNSNames: names}, key)
	require.NoError(t, err)

	spec := computing(t, `cel.bind(c, x509.decode(object.data.a), [c.Subject.CommonName, c.DNSNames[0], c.PublicKey.N, c.?NotAfter.orValue("")])`)
	for block, notAfter := range map[*pem.Block]string{
		{Type: "CERTIFICATE", Bytes: certificate}:     "2033-05-18T03:33:20Z",
		{Type: "CERTIFICATE REQUEST", Bytes: request}: "",
	} {
		trigger := settings()
		trigger.Object["data"] = map[string]any{"a": string(pem.EncodeToMemory(block))}
		result, err := evaluateWith(t, spec, engine.Options{}, new(world).input(trigger))
		assert.Equal(t, []any{"ca", "a.example", key.N.String(), notAfter}, computed(t, result, err))
	}
}
