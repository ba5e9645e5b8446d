package convert

import (
	"strings"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// template writes an object as YAML with placeholders.
func (s *scope) template(object map[string]any) *v1.Template {
	value, err := Marshal(s.placeholders(object))
	if err != nil {
		s.refuse("%v", err)
	}
	return &v1.Template{Interpolate: v1.InterpolateCEL, Value: string(value)}
}

func (s *scope) placeholders(value any) any {
	switch v := value.(type) {
	case expr:
		if v.constant && v.shape != text {
			return v.value
		}
		return interpolated(v)
	case string:
		return interpolated(s.text(v))
	case []any:
		return each(v, s.placeholders)
	case map[string]any:
		fields := map[string]any{}
		for _, key := range ordered(v) {
			// A template's keys cannot be computed, so their mapping is.
			if strings.Contains(key, "{{") || strings.Contains(key, "((") || key == "<<" {
				return interpolated(s.value(v))
			}
			fields[key] = s.placeholders(v[key])
		}
		return fields
	}
	return value
}

func interpolated(e expr) string {
	escape := strings.NewReplacer("((", `\((`).Replace
	if literal, is := e.asString(); is {
		return escape(literal)
	}
	if e.parts == nil {
		return "(( " + e.code + " ))"
	}
	var out strings.Builder
	for i, part := range e.parts {
		literal, is := part.asString()
		switch safe := strings.TrimRight(literal, `(\`); {
		case !is && part.shape == number, !is && part.shape == boolean:
			out.WriteString(interpolated(part))
		case !is:
			out.WriteString(interpolated(part.asText()))
		case safe != literal && i < len(e.parts)-1: // these would join the (( that follows
			out.WriteString(escape(safe) + "(( " + constant(literal[len(safe):]).code + " ))")
		default:
			out.WriteString(escape(literal))
		}
	}
	return out.String()
}
