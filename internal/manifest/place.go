package manifest

import (
	"fmt"
	"regexp"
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
		if line := d.lineOf(found[1]); line > 0 {
			return fmt.Errorf("%s, line %d: %w", d.Origin, line, err)
		}
	}
	return fmt.Errorf("%s: %w", d.Origin, err)
}

// lineOf returns the line of as much of a path as the document has, or 0.
func (d Document) lineOf(path string) (line int) {
	node := d.node
	for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		start, child := entryOf(node, step)
		if child == nil {
			break
		}
		line, node = start.Line, child
	}
	return line
}

// entryOf returns where a key or an index begins in a node, which may be nil, and its value. Both are nil if it has none.
func entryOf(node *yaml.Node, step string) (start, value *yaml.Node) {
	index, err := strconv.Atoi(step)
	switch {
	case node == nil:
	case node.Kind == yaml.SequenceNode && err == nil && index < len(node.Content):
		return node.Content[index], node.Content[index]
	case node.Kind == yaml.MappingNode:
		for i := 0; i < len(node.Content); i += 2 {
			if node.Content[i].Value == step {
				return node.Content[i], node.Content[i+1]
			}
		}
	}
	return nil, nil
}

func childOf(node *yaml.Node, step string) *yaml.Node {
	_, value := entryOf(node, step)
	return value
}
