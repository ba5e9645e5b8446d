package inspect

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/inspect/redact"
	"github.com/fleetgen/fleetgen/internal/downstream"
)

// addUnsure enters the objects whose findings may be wrong since they were redacted, and returns the other findings.
func (d *MemberDiff) addUnsure(r *run, findings []*finding) []*finding {
	if r.redacted == nil || r.View == nil {
		return findings
	}
	unsure := sets.New[downstream.Key]()
	add := func(key downstream.Key) {
		if !unsure.Has(key) {
			unsure.Insert(key)
			d.Changes = append(d.Changes, Change{Action: Unsure, Object: key.String(), Note: "whether it changes depends on values that this preview may not see"})
		}
	}
	for _, key := range r.redacted.PatchedBy(r.View.Owner()) {
		add(key)
	}
	for _, f := range findings {
		if r.redacted.Redacted(f.key.Whole()) && r.restsOnValues(f) {
			add(f.key.Whole())
		}
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f *finding) bool { return unsure.Has(f.key.Whole()) })
}

// restsOnValues reports whether a finding has come from comparing a redacted object with what is wanted.
func (r *run) restsOnValues(f *finding) bool {
	switch action := f.change(r.View).Action; {
	case f.comparison != nil:
		return f.comparison.Likeness != downstream.Compliant
	case f.Problem != nil && f.Problem.Reason == v1.ReasonConflict:
		return r.revision.Spec.Adopt == v1.AdoptIdentical
	case action == Update || action == Patch:
		return len(downstream.ChangedPaths(f.before, f.after, true)) > 0 && !redact.SurelyDiffers(f.before, f.after)
	}
	return false
}
