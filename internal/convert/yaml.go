package convert

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// leading are the keys that people write first, in their order.
var leading = []string{
	"apiVersion", "kind", "metadata", "name", "namespace", "adopt", "evaluation", "matchConstraints", "matchConditions", "variables",
	"resourceRules", "apiGroups", "apiVersions", "resources", "key", "operator",
}

func ordered[V any](fields map[string]V) []string {
	rank := func(key string) uint { return uint(slices.Index(leading, key)) } // -1 becomes the greatest
	return slices.SortedFunc(maps.Keys(fields), func(a, b string) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b)) })
}

// Marshal writes decoded JSON as a person would write a manifest: the usual keys first, and short lists on one line.
func Marshal(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(layout(value)), encoder.Close())
	return out.Bytes(), err
}

func layout(value any) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode}
	switch v := value.(type) {
	case map[string]any:
		n.Kind = yaml.MappingNode
		for _, key := range ordered(v) {
			n.Content = append(n.Content, layout(key), layout(v[key]))
		}
		if len(v) == 1 && v["enabled"] != nil {
			n.Style = yaml.FlowStyle
		}
	case []any:
		n.Kind, n.Content = yaml.SequenceNode, each(v, layout)
		if len(marshal(v)) < 60 && !slices.ContainsFunc(n.Content, func(n *yaml.Node) bool { return n.Kind != yaml.ScalarNode }) {
			n.Style = yaml.FlowStyle
		}
	case string:
		// The encoder would garble a block that begins with white space, and leave bare what YAML 1.1 reads otherwise.
		n.Tag, n.Value = "!!str", v
		if v != strings.TrimLeft(v, " \t\r\n") || strings.ContainsAny(v, "\u0085\u2028\u2029") || slices.Contains(special, strings.ToLower(v)) {
			n.Style = yaml.DoubleQuotedStyle
		}
	default:
		n.Value = marshal(v)
	}
	return n
}

var special = []string{"y", "n", "yes", "no", "on", "off", "<<", "="}
