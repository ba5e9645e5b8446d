// Package template parses YAML that has (( … )) placeholders in its scalars, and fills them in. The YAML is parsed
// before any value is known, so a value cannot change its structure and is never scanned. It knows nothing of CEL.
package template

import (
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/fleetgen/fleetgen/pkg/engine/internal/plain"
)

// Template is a parsed template. It is safe to share.
type Template struct {
	// Placeholders are in the order in which they are written.
	Placeholders []*Placeholder
	// Words are the keys, and the values that have no placeholder.
	Words     []string
	documents []document
}

// Placeholder is one (( … )).
type Placeholder struct {
	Expression string
	// Site names the field by its document's kind and name, as written, and its path. It is part of the stored
	// format of random(), and survives the moving of documents and fields.
	Site string

	index    int
	template string
	scalar   *yaml.Node
	offset   int
}

type document struct {
	root  node
	start *yaml.Node
}

type parser struct {
	*Template
	text        string
	interpolate bool
	// anchors holds what aliases stand for, so that they share their anchor's placeholders.
	anchors map[*yaml.Node]node
	// size counts the values so far, each with the length of its path.
	size int
}

const (
	// maxSize allows for about 100,000 values.
	maxSize   = 32 << 20
	valueSize = 256
)

// unquotedColon finds a placeholder in a plain scalar that YAML takes for a key and its value.
var unquotedColon = regexp.MustCompile(`(?m)^[^'"#\n]*\(\(.*: .*\)\)`)

// Parse parses a template. Without interpolate it has no placeholders and no escapes. Errors quote no value.
func Parse(text string, interpolate bool) (*Template, error) {
	roots, err := decode(text)
	if err != nil && interpolate && unquotedColon.MatchString(text) {
		return nil, fmt.Errorf(`%w; put quotes around a value whose placeholder holds ": "`, err)
	}
	if err != nil {
		return nil, err
	}
	p := parser{Template: &Template{}, text: text, interpolate: interpolate, anchors: map[*yaml.Node]node{}}
	for _, start := range roots {
		root, err := p.parse(start, scalarAt(start, "kind")+"/"+scalarAt(start, "metadata", "name"))
		if err != nil {
			return nil, err
		}
		switch root.(type) {
		case mapping, *Placeholder:
			p.documents = append(p.documents, document{root: root, start: start})
		default:
			return nil, errorIn(start, "a document must be a mapping, or one placeholder that gives a map")
		}
	}
	if len(p.documents) == 0 {
		return nil, errors.New("the template has no document")
	}
	return p.Template, nil
}

// decode returns the documents that are not empty.
func decode(text string) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return roots, plain.CheckAliases(roots...)
		case err != nil && strings.Contains(err.Error(), "unknown anchor"):
			// The parser would quote the name, which may be a password.
			return nil, errors.New("invalid YAML: an alias has no anchor; quote a value that starts with *")
		case err != nil:
			return nil, errors.New("invalid YAML: " + strings.TrimPrefix(err.Error(), "yaml: "))
		}
		if len(document.Content) == 1 && document.Content[0].ShortTag() != "!!null" {
			roots = append(roots, document.Content[0])
		}
	}
}

func scalarAt(n *yaml.Node, path ...string) string {
	if len(path) == 0 {
		return n.Value
	}
	for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		if n.Content[i].Value == path[0] {
			return scalarAt(n.Content[i+1], path[1:]...)
		}
	}
	return ""
}

func (p *parser) parse(n *yaml.Node, site string) (parsed node, err error) {
	p.size += valueSize + len(site)
	if p.size > maxSize {
		return nil, errorIn(n, "the template has too many values; split the policy")
	}
	if known, ok := p.anchors[n]; ok {
		return known, nil
	}
	switch n.Kind {
	case yaml.AliasNode:
		return p.parse(n.Alias, site)
	case yaml.MappingNode:
		parsed, err = p.mapping(n, site)
	case yaml.SequenceNode:
		parsed, err = p.sequence(n, site)
	default:
		parsed, err = p.scalar(n, site)
	}
	if n.Anchor != "" {
		p.anchors[n] = parsed
	}
	return parsed, err
}

func (p *parser) sequence(n *yaml.Node, site string) (node, error) {
	out := make(sequence, len(n.Content))
	for i, element := range n.Content {
		var err error
		out[i], err = p.parse(element, site+"/"+strconv.Itoa(i))
		if err != nil {
			return nil, err
		}
	}
	return out, nil
}

func (p *parser) mapping(n *yaml.Node, site string) (node, error) {
	var own, merged mapping
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		key, err := p.key(pair[0])
		if err != nil {
			return nil, err
		}
		if seen[key] {
			return nil, errorIn(pair[0], "this key is already in the mapping")
		}
		seen[key] = true
		value, err := p.parse(pair[1], site+"/"+key)
		if err != nil {
			return nil, err
		}
		if pair[0].ShortTag() != "!!merge" {
			own = append(own, field{key: key, value: value})
			continue
		}
		merged, err = merge(value, pair[1])
		if err != nil {
			return nil, err
		}
	}
	return append(merged, own...), nil
}

// merge returns the fields that a << key brings in, with those that win last.
func merge(value node, at *yaml.Node) (mapping, error) {
	sources, ok := value.(sequence)
	if !ok {
		sources = sequence{value}
	}
	var fields mapping
	for _, source := range slices.Backward(sources) {
		m, ok := source.(mapping)
		if !ok {
			return nil, errorIn(at, "<< takes a mapping or a list of mappings")
		}
		fields = append(fields, m...)
	}
	return fields, nil
}

func (p *parser) key(n *yaml.Node) (string, error) {
	key := n
	if n.Kind == yaml.AliasNode {
		key = n.Alias
	}
	if key.Kind != yaml.ScalarNode {
		return "", errorIn(n, "a key must be a scalar")
	}
	if p.interpolate && strings.Contains(strings.ReplaceAll(key.Value, escape, " "), opening) {
		return "", errorIn(n, `a key cannot hold a placeholder; compute the whole mapping, or quote a placeholder that holds ": "`)
	}
	p.Words = append(p.Words, key.Value)
	return key.Value, nil
}

func (p *parser) scalar(n *yaml.Node, site string) (node, error) {
	if !p.interpolate || !strings.Contains(n.Value, opening) {
		p.Words = append(p.Words, n.Value)
		return constantOf(n)
	}
	segments, fault := scan(n.Value)
	if fault != nil {
		line, column := locate(p.text, n, fault.offset)
		return nil, errorAt(line, column, fault.reason)
	}
	parts := make(text, len(segments))
	for i, s := range segments {
		if !s.placeholder {
			parts[i] = constant{s.text}
			continue
		}
		placeholder := &Placeholder{
			Expression: s.text, Site: site, index: len(p.Placeholders), template: p.text, scalar: n, offset: s.offset,
		}
		parts[i], p.Placeholders = placeholder, append(p.Placeholders, placeholder)
	}
	if len(parts) == 1 {
		return parts[0], nil
	}
	return parts, nil
}

func constantOf(n *yaml.Node) (node, error) {
	switch n.ShortTag() {
	case "!!null", "!!bool", "!!int", "!!float":
	case "!!binary":
		return constant{strings.Join(strings.Fields(n.Value), "")}, nil
	default: // A date stays as it is written.
		return constant{n.Value}, nil
	}
	var value any
	if n.Decode(&value) != nil {
		return nil, errorIn(n, "the value does not fit its tag")
	}
	switch v := value.(type) {
	case int:
		value = int64(v)
	case uint64:
		return nil, errorIn(n, "the number is too large; quote it")
	case float64:
		if math.IsInf(v, 0) || math.IsNaN(v) {
			return nil, errorIn(n, "the number is not finite")
		}
	}
	return constant{value}, nil
}
