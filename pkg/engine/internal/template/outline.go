package template

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Outline is what a document's text tells of it.
type Outline struct {
	// Fields are its maps, lists, strings and each false, with an empty string for what has a placeholder or lies too deep.
	Fields any
	// Whole is nil unless the document is one placeholder.
	Whole *Placeholder
}

// Outlines returns each document's, to some levels of maps and lists.
func (t *Template) Outlines(depth int) (outlines []Outline) {
	for _, d := range t.documents {
		whole, _ := d.root.(*Placeholder)
		outlines = append(outlines, Outline{Fields: outline(d.start, depth), Whole: whole})
	}
	return outlines
}

func outline(n *yaml.Node, depth int) any {
	switch {
	case n.Kind == yaml.AliasNode:
		return outline(n.Alias, depth)
	case n.Kind == yaml.MappingNode && depth > 0:
		fields := map[string]any{}
		for pair := range slices.Chunk(n.Content, 2) {
			fields[pair[0].Value] = outline(pair[1], depth-1)
		}
		return fields
	case n.Kind == yaml.SequenceNode && depth > 0:
		var elements []any
		for _, element := range n.Content {
			elements = append(elements, outline(element, depth-1))
		}
		return elements
	case n.Value == "false":
		return false
	case strings.Contains(n.Value, "(("):
		return ""
	}
	return n.Value
}
