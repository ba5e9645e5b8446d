package manifest

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// fieldPath finds a path, such as spec.generate[0].copy, where a message names one.
var fieldPath = regexp.MustCompile(`(?:^|[ "\[])(\w+(?:\.\w+|\[\d+\])*)[:"]`)

// Fault has an error, which may be nil, begin with the document's origin, and the line of the first field that it names.
func (d Document) Fault(err error) error {
	if err == nil {
		return nil
	}
	for _, found := range fieldPath.FindAllStringSubmatch(err.Error(), -1) {
		if line := d.Lines.lineOf(found[1]); line > 0 {
			return fmt.Errorf("%s, line %d: %w", d.Origin, line, err)
		}
	}
	return fmt.Errorf("%s: %w", d.Origin, err)
}

// Outline has the line on which each key or index of a value begins. It holds none of the value's scalars.
type Outline struct {
	Line   int                 `json:"line,omitempty"`
	Within map[string]*Outline `json:"within,omitempty"`
}

// outlineOf takes a node that may be nil.
func outlineOf(node *yaml.Node) *Outline {
	outline := &Outline{Within: map[string]*Outline{}}
	for step, entry := range entriesOf(node) {
		outline.Within[step] = outlineOf(entry.value)
		outline.Within[step].Line = entry.start.Line
	}
	return outline
}

// lineOf returns the line of as much of a path as an outline, which may be nil, has. That is 0 if it has none of it.
func (o *Outline) lineOf(path string) (line int) {
	for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		if o == nil || o.Within[step] == nil {
			break
		}
		o = o.Within[step]
		line = o.Line
	}
	return line
}

// entry is where a key or an index begins, and its value.
type entry struct{ start, value *yaml.Node }

// entriesOf returns the entries of a node, which may be nil, by their keys or indexes.
func entriesOf(node *yaml.Node) map[string]entry {
	entries := map[string]entry{}
	switch {
	case node == nil:
	case node.Kind == yaml.SequenceNode:
		for i, element := range node.Content {
			entries[strconv.Itoa(i)] = entry{element, element}
		}
	case node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			entries[pair[0].Value] = entry{pair[0], pair[1]}
		}
	}
	return entries
}
