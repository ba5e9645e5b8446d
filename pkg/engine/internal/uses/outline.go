package uses

import (
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// An outline is an object as a policy's text has it: decoded JSON, with an empty string for each value that is computed.

// OutlineDepth is how many levels of maps and lists an outline needs. They reach the fields of an owner reference.
const OutlineDepth = 4

// OfOutline returns the kind of an object, and notes the owners whose deletion it may block.
func (s *Survey) OfOutline(outline any) Kinds {
	kind := kindOf(outline)
	if kind == (Kind{}) {
		return computed
	}
	kind.Role, _ = field(outline, "roleRef", "name").(string)
	kind.RoleKind, _ = field(outline, "roleRef", "kind").(string)
	references := field(outline, "metadata", "ownerReferences")
	kind.Owned = references != nil
	owners, spelt := references.([]any)
	if kind.Owned && !spelt {
		s.Blocks = s.Blocks.With(computed)
	}
	for _, owner := range owners {
		blocks := field(owner, "blockOwnerDeletion")
		if owner == "" || blocks != nil && blocks != false {
			s.Blocks = s.Blocks.With(Kinds{kindOf(owner)})
		}
	}
	return Kinds{kind}
}

func kindOf(outline any) Kind {
	apiVersion, _ := field(outline, "apiVersion").(string)
	kind, _ := field(outline, "kind").(string)
	if apiVersion == "" || kind == "" || kind == "List" {
		return Kind{}
	}
	return Kind{APIVersion: apiVersion, Kind: kind}
}

func field(outline any, path ...string) any {
	fields, _ := outline.(map[string]any)
	value, _, _ := unstructured.NestedFieldNoCopy(fields, path...) // What is no map has no field.
	return value
}

// outline returns that of an expression.
func outline(e ast.Expr, depth int) any {
	switch e = undyn(e); {
	case e.AsLiteral() == types.False:
		return false
	case e.Kind() == ast.MapKind && depth > 0:
		fields := map[string]any{}
		for _, entry := range e.AsMap().Entries() {
			fields[text(entry.AsMapEntry().Key())] = outline(entry.AsMapEntry().Value(), depth-1)
		}
		return fields
	case e.Kind() == ast.ListKind && depth > 0:
		var elements []any
		for _, element := range e.AsList().Elements() {
			elements = append(elements, outline(element, depth-1))
		}
		return elements
	}
	return text(e)
}
