package manifest

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	// maxAliased bounds what a file's aliases expand to, in bytes. Each value counts for aliasedValue more than its text.
	maxAliased, aliasedValue = 32 << 20, 32
	maxDepth                 = 1000
)

// oldBools are booleans in YAML 1.1, by which kubectl goes.
var oldBools = map[string]bool{
	"y": true, "Y": true, "yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true,
	"n": false, "N": false, "no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false,
}

// converter turns the nodes of one file into the values that kubectl would send. Its errors quote no value.
type converter struct {
	// path leads to the present node, and aliases counts those that it goes through.
	path    []string
	aliases int
	aliased int
}

func (c *converter) value(n *yaml.Node) (any, error) {
	if c.aliases > 0 {
		c.aliased += aliasedValue + len(n.Value)
	}
	switch {
	case c.aliased > maxAliased, len(c.path)+c.aliases > maxDepth:
		return nil, fmt.Errorf("line %d: the YAML nests too deeply, or its aliases expand too far", n.Line)
	case n.Kind == yaml.AliasNode:
		c.aliases++
		defer func() { c.aliases-- }()
		return c.value(n.Alias)
	case n.Kind == yaml.MappingNode:
		return c.mapping(n)
	case n.Kind == yaml.SequenceNode:
		return c.sequence(n)
	}
	return scalar(n)
}

func (c *converter) inner(step string, n *yaml.Node) (any, error) {
	c.path = append(c.path, step)
	defer func() { c.path = c.path[:len(c.path)-1] }()
	return c.value(n)
}

func (c *converter) sequence(n *yaml.Node) (list []any, err error) {
	list = make([]any, len(n.Content))
	for i := 0; i < len(list) && err == nil; i++ {
		list[i], err = c.inner(fmt.Sprintf("[%d]", i), n.Content[i])
	}
	return list, err
}

func (c *converter) mapping(n *yaml.Node) (map[string]any, error) {
	own := make(map[string]any, len(n.Content)/2)
	var merged []any
	for pair := range slices.Chunk(n.Content, 2) {
		if pair[0].Kind == yaml.MappingNode || pair[0].Kind == yaml.SequenceNode {
			return nil, fmt.Errorf("line %d: a key cannot be a mapping; put quotes around a value that begins with {{", pair[0].Line)
		}
		name, keyErr := c.value(pair[0])
		key := fmt.Sprint(name)
		value, err := c.inner("."+key, pair[1])
		list, isList := value.([]any)
		switch _, isKnown := own[key]; {
		case keyErr != nil || err != nil:
			return nil, errors.Join(keyErr, err)
		case pair[0].ShortTag() == "!!merge" && isList:
			merged = append(merged, list...)
		case pair[0].ShortTag() == "!!merge":
			merged = append(merged, value)
		case isKnown:
			return nil, fmt.Errorf("line %d: duplicate field %q", pair[0].Line, strings.TrimPrefix(strings.Join(c.path, "")+"."+key, "."))
		default:
			own[key] = value
		}
	}
	for _, source := range merged { // What comes first wins.
		fields, isMapping := source.(map[string]any)
		if !isMapping {
			return nil, fmt.Errorf("line %d: << takes a mapping or a list of mappings", n.Line)
		}
		maps.Copy(fields, own)
		own = fields
	}
	return own, nil
}

func scalar(n *yaml.Node) (value any, err error) {
	if truth, isBool := oldBools[n.Value]; isBool && n.Style == 0 {
		return truth, nil
	}
	if !slices.Contains([]string{"!!null", "!!bool", "!!int", "!!float", "!!binary"}, n.ShortTag()) {
		return n.Value, nil // A date stays as it is written.
	}
	if n.Decode(&value) != nil {
		return nil, fmt.Errorf("line %d: the value does not fit its tag", n.Line)
	}
	switch number := value.(type) {
	case int:
		return int64(number), nil
	case uint64:
		return float64(number), nil
	case float64:
		if math.IsInf(number, 0) || math.IsNaN(number) {
			return nil, fmt.Errorf("line %d: the number is not finite", n.Line)
		}
		if whole := int64(number); float64(whole) == number { // JSON does not tell 1.0 from 1.
			return whole, nil
		}
	}
	return value, nil
}
