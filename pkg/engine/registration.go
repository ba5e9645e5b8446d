package engine

// ReadsRegistration reports whether the policy may look at a member's labels or annotations, which a new registration
// of the member can lack.
func (p *Policy) ReadsRegistration() bool {
	for path := range p.cluster {
		if path.Field == "" || path.Field == "labels" || path.Field == "annotations" {
			return true
		}
	}
	return false
}
