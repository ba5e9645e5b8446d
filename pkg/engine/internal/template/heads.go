package template

// Head is what a document says of its kind, as it is written.
type Head struct {
	APIVersion, Kind string
	// Role is roleRef.name.
	Role string
	// Whole is nil unless the document is one placeholder.
	Whole *Placeholder
}

// Heads returns each document's.
func (t *Template) Heads() (heads []Head) {
	for _, d := range t.documents {
		whole, _ := d.root.(*Placeholder)
		heads = append(heads, Head{scalarAt(d.start, "apiVersion"), scalarAt(d.start, "kind"), scalarAt(d.start, "roleRef", "name"), whole})
	}
	return heads
}
