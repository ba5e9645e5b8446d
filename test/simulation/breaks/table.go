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
	{"exceptions do not apply", "internal/controller/exception/exception.go", "if !e.names(policy) ||", "if true || !e.names(policy) ||"},
	{"a suspended policy goes on writing", "internal/controller/fleet/inputs.go", "Suspended: a.Spec.Suspend ||", "Suspended: false ||"},
}
