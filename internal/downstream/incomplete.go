package downstream

import (
	"fmt"
	"slices"
	"strings"
)

// maxFieldsNamed keeps the advice at the end of a message from being clipped.
const maxFieldsNamed = 5

// IncompleteError says that the API server accepted an object, but does not store just what the policy declares.
type IncompleteError struct {
	Key Key
	// Fields are the paths of what the stored object lacks, or holds another value for. They hold no values.
	Fields []string
	// Unexplained are the paths of what it holds besides, and may have from admission or from a hidden edit.
	Unexplained []string
	// Unadopted says that the object is someone else's, and has been left as it is for this reason.
	Unadopted bool

	// sensitive is true if the object may hold a Secret's values, whatever the caller of Explain knows.
	sensitive bool
}

func (e *IncompleteError) Error() string { return e.Explain(false) }

// Explain describes the problem for status and logs. If the object may hold a Secret's values, so may any name that
// the policy chose, such as a map's key. Then each path ends before the first such name.
func (e *IncompleteError) Explain(sensitive bool) string {
	sensitive = sensitive || e.sensitive
	lacks := "does not hold"
	if e.Unadopted {
		lacks = "exists and is left as it is: if adopted, it would not hold"
	}
	if len(e.Fields) == 0 {
		return fmt.Sprintf("%s holds %s, which the policy does not declare, nobody is recorded to have set, and admission is not seen to set so now; "+
			"declare it, list it in ignoreFields, or remove it from the object", e.Key, nameFields(e.Unexplained, sensitive))
	}
	return fmt.Sprintf("%s %s %s as declared: the member's schema or admission drops or changes it; "+
		"check its spelling in the policy, upgrade the CRD, exempt the object from that admission rule, or list the field in ignoreFields",
		e.Key, lacks, nameFields(e.Fields, sensitive))
}

func nameFields(fields []string, sensitive bool) string {
	fields = slices.Clone(fields)
	if sensitive {
		for i, field := range fields {
			fields[i] = discreetPath(field)
		}
	}
	slices.Sort(fields)
	fields = slices.Compact(fields)
	named := strings.Join(fields[:min(len(fields), maxFieldsNamed)], ", ")
	if len(fields) > maxFieldsNamed {
		named += fmt.Sprintf(" and %d more", len(fields)-maxFieldsNamed)
	}
	return named
}

// wellKnownFields are named by Kubernetes, so they tell nothing of a Secret.
var wellKnownFields = []string{
	"metadata.labels", "metadata.annotations", "metadata.finalizers", "metadata.ownerReferences",
	"spec", "data", "stringData", "binaryData", "type", "rules", "subjects",
}

func discreetPath(field string) string {
	for _, known := range wellKnownFields {
		if field == known {
			return field
		}
		if strings.HasPrefix(field, known+".") || strings.HasPrefix(field, known+"[") {
			return known + "[…]"
		}
	}
	return "a field (withheld: its name may hold a Secret's value)"
}
