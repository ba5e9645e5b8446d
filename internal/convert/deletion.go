package convert

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// outlivedKinds returns the kinds of trigger whose objects stay when the trigger is deleted.
//
// Kyverno cleans up after a trigger only if the rule matches the request that deletes it. A deleted trigger cannot be
// tested any more, so if the rule misses the deletion of some objects of a kind, the objects of all of them stay.
func (r *rule) outlivedKinds(kinds []watched) v1.KindsToggle {
	var outlived []string
	everyKind := true
	for _, kind := range kinds {
		if r.missesDeletions(kind) {
			outlived = appendOnce(outlived, kind.Kind)
		} else {
			everyKind = false
		}
	}
	switch {
	case len(outlived) == 0:
		return v1.KindsToggle{}
	case everyKind, slices.ContainsFunc(outlived, hasWildcard):
		return v1.KindsToggle{Enabled: true}
	}
	return v1.KindsToggle{Enabled: true, Kinds: outlived}
}

// missesDeletions reports whether the rule matches some object of a kind, but not that object's deletion.
func (r *rule) missesDeletions(kind watched) bool {
	matches, all := r.blocksFor(kind, r.Match)
	excludes, _ := r.blocksFor(kind, r.Exclude)
	leavesOut := slices.ContainsFunc(matches, func(b block) bool { return !b.covers(admissionv1.Delete) })
	if leavesOut && !all && slices.ContainsFunc(matches, func(b block) bool { return len(b.Resources.Operations) == 0 }) {
		r.warn("its objects stay when any %s is deleted, since one of its blocks leaves out DELETE; give that block a rule of its own", kind.Kind)
	}
	return leavesOut || slices.ContainsFunc(excludes, func(b block) bool {
		everyOperation := b.covers(admissionv1.Create) && b.covers(admissionv1.Update)
		return b.covers(admissionv1.Delete) && !everyOperation
	})
}

// blocksFor is blocks without those that are only for other kinds.
func (r *rule) blocksFor(kind watched, of match) (blocks []block, all bool) {
	m := matcher{&scope{rule: r}, event{watched: kind}}
	blocks, all = r.blocks(of)
	return slices.DeleteFunc(slices.Clone(blocks), func(b block) bool { return anyOf(b.Resources.Kinds, m.isKind).is(false) }), all
}

// covers reports whether a block holds for an operation. One that lists none holds for all.
func (b block) covers(operation admissionv1.OperationType) bool {
	listed := b.Resources.Operations
	return len(listed) == 0 || slices.Contains(listed, operation) || slices.Contains(listed, admissionv1.OperationAll)
}
