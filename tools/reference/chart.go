package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

func writeChart(p *page) error {
	text, err := os.ReadFile("charts/fleetgen/values.yaml")
	if err != nil {
		return err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return err
	}
	rows, err := values("", document.Content[0])
	if err != nil {
		return err
	}
	p.paragraph("# Chart values")
	p.paragraph("[Install](../install.md) says which of them matter first.")
	p.table([]string{"Value", "Default", "Meaning"}, rows)
	return nil
}

// values returns a row for each key that has a comment. A key may do without one only if its own keys have them.
func values(prefix string, mapping *yaml.Node) (rows [][]string, err error) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, value := pair[0], pair[1]
		name := prefix + key.Value
		meaning := prose(strings.ReplaceAll("\n"+key.HeadComment, "\n#", " "))
		if !isSection(value) {
			if meaning == "" {
				return nil, fmt.Errorf("the value %s has no comment in values.yaml", name)
			}
			value.Style |= yaml.FlowStyle
			preset, err := yaml.Marshal(value)
			if err != nil {
				return nil, err
			}
			rows = append(rows, []string{code(name), code(strings.TrimSpace(string(preset))), meaning})
			continue
		}
		if meaning != "" {
			rows = append(rows, []string{code(name), "", meaning})
		}
		inner, err := values(name+".", value)
		if err != nil {
			return nil, err
		}
		rows = append(rows, inner...)
	}
	return rows, nil
}

func isSection(value *yaml.Node) bool {
	return value.Kind == yaml.MappingNode && slices.ContainsFunc(value.Content, func(key *yaml.Node) bool { return key.HeadComment != "" })
}
