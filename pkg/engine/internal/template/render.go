package template

import (
	"fmt"
	"strings"

	"github.com/fleetgen/fleetgen/pkg/engine/internal/plain"
)

// Render returns the documents, given a JSON value for each of the Placeholders. A document that is one placeholder
// is nil if that is null. The documents may share structure with the values and with each other. The text that is
// put together counts against the budget.
func (t *Template) Render(values []any, budget *plain.Budget) ([]any, error) {
	r := renderer{values: values, budget: budget}
	out := make([]any, len(t.documents))
	for i, d := range t.documents {
		var err error
		out[i], err = d.root.render(r)
		if err != nil {
			return nil, err
		}
		if _, ok := out[i].(map[string]any); !ok && out[i] != nil {
			return nil, errorIn(d.start, "a document must be a map, not "+plain.TypeName(out[i]))
		}
	}
	return out, nil
}

type renderer struct {
	values []any
	budget *plain.Budget
}

type node interface {
	render(renderer) (any, error)
}

type (
	constant struct{ value any }
	sequence []node
	// mapping may repeat a key after a merge. The last wins.
	mapping []field
	field   struct {
		key   string
		value node
	}
	// text is a scalar that has more than one placeholder's worth in it.
	text []node
)

func (c constant) render(renderer) (any, error) { return c.value, nil }

func (p *Placeholder) render(r renderer) (any, error) { return r.values[p.index], nil }

func (s sequence) render(r renderer) (any, error) {
	out := make([]any, len(s))
	for i, element := range s {
		var err error
		out[i], err = element.render(r)
		if err != nil {
			return nil, err
		}
	}
	return out, nil
}

func (m mapping) render(r renderer) (any, error) {
	out := make(map[string]any, len(m))
	for _, f := range m {
		var err error
		out[f.key], err = f.value.render(r)
		if err != nil {
			return nil, err
		}
	}
	return out, nil
}

func (t text) render(r renderer) (any, error) {
	var out strings.Builder
	for _, part := range t {
		value, err := part.render(r)
		if err != nil {
			return nil, err
		}
		if p, ok := part.(*Placeholder); ok && !isScalar(value) {
			line, column := p.Locate(1, 1)
			return nil, errorAt(line, column,
				"a placeholder within text must give a string, a number or a bool, not "+plain.TypeName(value))
		}
		if _, err := r.budget.Copy(value); err != nil {
			return nil, err
		}
		fmt.Fprint(&out, value)
	}
	return out.String(), nil
}

func isScalar(value any) bool {
	switch value.(type) {
	case string, bool, int64, float64:
		return true
	}
	return false
}
