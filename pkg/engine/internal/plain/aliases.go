package plain

import (
	"errors"

	"go.yaml.in/yaml/v3"
)

const (
	maxAliasBytes = 4 << 20
	maxDepth      = 1000
)

// CheckAliases refuses YAML documents whose aliases contain themselves or expand beyond reason.
func CheckAliases(documents ...*yaml.Node) error {
	budget := Budget(maxAliasBytes)
	for _, document := range documents {
		if err := budget.expand(document, 0, false); err != nil {
			return err
		}
	}
	return nil
}

func (b *Budget) expand(node *yaml.Node, depth int, aliased bool) error {
	switch {
	case depth > maxDepth:
		return errors.New("the YAML nests too deeply, or an anchor contains itself")
	case aliased && b.spend(len(node.Value)) != nil:
		return errors.New("the YAML's aliases expand to more than 4 MiB")
	case node.Kind == yaml.AliasNode:
		return b.expand(node.Alias, depth+1, true)
	}
	for _, child := range node.Content {
		if err := b.expand(child, depth+1, aliased); err != nil {
			return err
		}
	}
	return nil
}
