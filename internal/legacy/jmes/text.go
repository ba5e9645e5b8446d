package jmes

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/blang/semver/v4"

	"github.com/fleetgen/fleetgen/internal/legacy/operator"
)

func quote(text string) string {
	encoded, _ := json.Marshal(text) // a string always encodes
	return string(encoded)
}

var texts = map[string]function{
	"compare":       pure("s s", func(a arguments) float64 { return float64(strings.Compare(a.text(0), a.text(1))) }),
	"equal_fold":    pure("s s", func(a arguments) bool { return strings.EqualFold(a.text(0), a.text(1)) }),
	"to_upper":      pure("s", func(a arguments) string { return strings.ToUpper(a.text(0)) }),
	"to_lower":      pure("s", func(a arguments) string { return strings.ToLower(a.text(0)) }),
	"trim_prefix":   pure("s s", func(a arguments) string { return strings.TrimPrefix(a.text(0), a.text(1)) }),
	"base64_encode": pure("s", func(a arguments) string { return base64.StdEncoding.EncodeToString([]byte(a.text(0))) }),
	"md5":           pure("s", func(a arguments) string { return fmt.Sprintf("%x", md5.Sum([]byte(a.text(0)))) }),
	"sha1":          pure("s", func(a arguments) string { return fmt.Sprintf("%x", sha1.Sum([]byte(a.text(0)))) }),
	"sha256":        pure("s", func(a arguments) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(a.text(0)))) }),
	"truncate": pure("s n", func(a arguments) string {
		characters := []rune(a.text(0))
		return string(characters[:min(max(a.whole(1), 0), len(characters))])
	}),
	"path_canonicalize": pure("s", func(a arguments) string {
		if a.text(0) == "" {
			return ""
		}
		return path.Clean(a.text(0))
	}),

	"trim":          pairwise("s s", func(a arguments) any { return strings.Trim(a.text(0), a.text(1)) }),
	"pattern_match": pairwise("s sn", func(a arguments) any { return operator.Glob(a.text(0), a.text(1)) }),
	"split": {"s s", func(host Host, a arguments) (any, error) {
		host.SpendAs("split", a.text(0), a.text(1))
		return listOf(strings.Split(a.text(0), a.text(1))), nil
	}},
	"replace":     {"s s s n", func(host Host, a arguments) (any, error) { return replace(host, a, a.whole(3)), nil }},
	"replace_all": {"s s s", func(host Host, a arguments) (any, error) { return replace(host, a, -1), nil }},

	"regex_match": {"s sn", func(host Host, a arguments) (any, error) {
		host.SpendAs("matches", a.text(1), a.text(0))
		return regexp.MatchString(a.text(0), a.text(1))
	}},
	"regex_replace_all":         replaceMatches((*regexp.Regexp).ReplaceAllString),
	"regex_replace_all_literal": replaceMatches((*regexp.Regexp).ReplaceAllLiteralString),

	"to_boolean": {"s", func(_ Host, a arguments) (any, error) {
		if text := strings.ToLower(a.text(0)); text == "true" || text == "false" {
			return text == "true", nil
		}
		return nil, errors.New("the text is neither true nor false")
	}},
	"base64_decode": {"s", func(_ Host, a arguments) (any, error) {
		decoded, err := base64.StdEncoding.DecodeString(a.text(0))
		return string(decoded), err
	}},
	"parse_json": {"s", func(host Host, a arguments) (parsed any, err error) {
		host.SpendAs("json.unmarshal", a.text(0))
		err = json.Unmarshal([]byte(a.text(0)), &parsed)
		return parsed, err
	}},
	"parse_yaml":  hosted("yaml.parse"),
	"x509_decode": hosted("x509.decode"),
	"random": {"s", func(host Host, a arguments) (any, error) {
		if a.text(0) == "" {
			return nil, errors.New("the pattern is empty")
		}
		return hosted("random").run(host, a)
	}},
	"semver_compare": {"s s", func(host Host, a arguments) (any, error) {
		host.Spend(10 * uint64(len(a.text(1))))
		version, badVersion := semver.Parse(a.text(0))
		within, badRange := semver.ParseRange(a.text(1))
		if err := errors.Join(badVersion, badRange); err != nil {
			return nil, err
		}
		return within(version), nil
	}},
	"image_normalize": {"s", func(_ Host, a arguments) (any, error) {
		image, err := ParseImage(a.text(0))
		return image.Reference, err
	}},
	"is_external_url": {"s", func(Host, arguments) (any, error) { return nil, ErrAsksDNS }},
}

// ErrAsksDNS refuses is_external_url.
var ErrAsksDNS = errors.New("is_external_url is not supported: it asks DNS, which cannot be watched; compare the host with a list in a ConfigMap")

// pairwise declares a function whose time may be the product of two lengths.
func pairwise(signature string, run func(arguments) any) function {
	return function{signature, func(host Host, a arguments) (any, error) {
		host.Spend(uint64(len(a.text(0))) * uint64(len(a.text(1))) / 20)
		return run(a), nil
	}}
}

func replace(host Host, a arguments, times int) string {
	host.SpendAs("replace", a.text(0), a.text(1), a.text(2))
	return strings.Replace(a.text(0), a.text(1), a.text(2), times)
}

func replaceMatches(replace func(*regexp.Regexp, string, string) string) function {
	return function{"s sn sn", func(host Host, a arguments) (any, error) {
		host.SpendAs("regex.replace", a.text(1), a.text(0), a.text(2))
		pattern, err := regexp.Compile(a.text(0))
		if err != nil {
			return nil, err
		}
		return replace(pattern, a.text(1), a.text(2)), nil
	}}
}

func hosted(name string) function {
	return function{"s", func(host Host, a arguments) (any, error) {
		host.SpendAs(name, a.text(0))
		result, err := host.Call(name, a.text(0))
		if err != nil {
			return nil, err
		}
		return Copy(host, result)
	}}
}
