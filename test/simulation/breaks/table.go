package main

// breakage is a fault that is put into the product on purpose.
type breakage struct {
	name string
	// from must occur once in the file, whose path begins at the module's root.
	file, from, to string
}

var breakages = []breakage{
	{"the budget forgets what was spent", "internal/decide/budget/budget.go", "left := max(limit-spent, 0)", "left := limit"},
	{"a manual wave needs no promotion", "internal/decide/rollout/rollout.go", "closed := wave.manual &&", "closed := false && wave.manual &&"},
	{"exceptions do not apply", "internal/controller/exception/exception.go", "if !e.Covers(policy, replaces) ||", "if true ||"},
	{"a suspended policy goes on writing", "internal/controller/fleet/inputs.go", "Suspended: a.Spec.Suspend ||", "Suspended: false ||"},
	{"staged sources are read live", "internal/member/assignment.go", "view.HubSources = config.Pins", "view.HubSources = nil"},
	{"someone else's object is taken over", "internal/downstream/marks.go", "case rules.adopt == v1.AdoptAlways,", "case true,"},
	{"no object passes to an heir", "internal/decide/stray.go", `case mayPass && s.Heir != "":`, "case false:"},
	{"a policy that leaves deletes exempt objects", "internal/decide/stray.go", "case s.Evidence != nil && s.Evidence.Exempts():", "case false:"},
	{"a patch is put back over its owner's edit", "internal/downstream/patch/plan.go", "result.Outdated = len(m.Changed) > 0 &&", "result.Outdated = false &&"},
	{"a patch of the time sets itself off", "internal/downstream/patch/unpatched.go", "[]any{object.GetUID(),", "[]any{object.GetResourceVersion(),"},
	{"an edit passes for the echo of a write", "internal/member/claim.go", "&& entry.Summary.Content == c.memory.Writer.Live", ""},
	{"problems do not count against Ready", "internal/decide/readiness.go", "case len(h.Problems) > 0:", "case false:"},
	{"a successor does not get the ledger", "internal/member/assignment.go", "if !to.plan.GoesOnFrom(from.plan) {", "if true {"},
	{"served triggers are not stored", "internal/member/triggers/past.go", "next.Triggers, tb.full = record.Encode(),", "next.Triggers, tb.full = nil,"},
	{"a policy that observes writes", "internal/member/write/object.go", "if o.Plan.Observes() {", "if false {"},
	{"what is observed is always compliant", "internal/downstream/compare.go", "case len(different) > 0:", "case false:"},
	{"exempt objects stay protected", "internal/decide/object.go", " || c.Exempt || slices.ContainsFunc(c.Wishes, Wish.isExempt)", ""},
	{"a member that refuses nothing passes for protected", "internal/access/protection.go", "return ErrUnprotected", "return nil"},
	{"a preview leaves out removals", "internal/cli/inspect/changes.go", "case f.removal != nil && f.removal.Need == decide.Unwanted", "case false && f.removal.Need == decide.Unwanted"},
}
