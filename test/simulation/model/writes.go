package model

import (
	"errors"
	"fmt"
	"maps"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// checkWrite judges a write to one of the policy's own objects, before the model has followed it.
func (a *assignment) checkWrite(old, next *object) error {
	var err error
	verb, o := "updated", old
	switch {
	case old == nil:
		verb, o = "created", next
	case next == nil || next.terminating && !old.terminating:
		verb = "deleted"
	case next.marks.Released && !old.marks.Released:
		verb = "released"
	}
	a.tally[verb]++
	switch {
	case a.Suspended && a.reason() == v1.ReasonSuspended:
		err = errors.New("the status says that the policy is suspended")
	case a.window.inputs == 0 && !a.outlook.doubtful && verb != "deleted" && !a.isBookkeeping(old, next):
		err = errors.New("nothing has changed")
	case a.Role == Greeter:
		err = a.checkOneShot(old, next)
	case verb == "deleted":
		err = a.checkDeletion(old)
	case verb == "released":
		err = a.checkRelease(old)
	default:
		err = errors.Join(a.checkContent(old, next), a.checkOthersFields(old, next))
	}
	if err != nil {
		return fmt.Errorf("%s %s: %w", verb, o.Key, err)
	}
	return nil
}

// isBookkeeping allows the writes that a restart or a fault is known to cause on a converged member. None changes any data.
func (a *assignment) isBookkeeping(old, next *object) bool {
	if old == nil || !maps.Equal(old.data, next.data) {
		return false
	}
	// An exempt trigger whose evaluation met a fault is not tried again, so only a restart finds what it would share.
	comesToBeShared := a.Exempt != "" && !old.marks.Shared && next.marks.Shared
	// Fields that the hub once set by an update are entered in managedFields as applied.
	comesToBeApplied := a.ServerSide && old.updatedByHub && !next.updatedByHub
	// While a request of its oldest trigger fails, another that wants the same stands in, and is named in the marks.
	changesHands := a.window.faulty && old.marks.Shared && old.marks.Trigger != next.marks.Trigger
	return comesToBeShared || comesToBeApplied || changesHands
}

func (a *assignment) checkDeletion(o *object) error {
	fate, deletable := a.outlook.fates[o]
	switch {
	case !deletable:
		return errors.New("it is released")
	case a.window.exact() && a.window.answered && a.spending.kept[o.uid] && !a.spending.approved[o.uid] && a.window.held[o.uid]:
		return errors.New("a person has kept it")
	case a.window.exact() && (fate == keep || fate == release):
		return errors.New("it must be kept")
	}
	for guard := range a.window.steady {
		if guard.object == o.uid {
			return errors.New("a trigger has wanted or kept it ever since the last quiet point")
		}
	}
	return a.checkBrake(o)
}

func (a *assignment) checkRelease(o *object) error {
	if !a.spending.kept[o.uid] && !a.window.ever(func(p Policy) bool { return p.Removal != "" && (p.releases(o) || p.Exempt != "") }) {
		return errors.New("the policy is not leaving it behind")
	}
	return nil
}

// checkContent allows the content of any trigger that wants the object, since an older one may be evaluated later.
func (a *assignment) checkContent(old, next *object) error {
	if !a.window.exact() {
		return nil
	}
	claimants := a.claims[next.Key]
	if claimants == nil {
		return errors.New("no trigger that is enforced wants it")
	}
	if old != nil && maps.Equal(old.data, next.data) {
		return nil
	}
	if a.needOf(next.Key) == frozen {
		return errors.New("its oldest trigger fails, and wanted it otherwise")
	}
	for _, claimant := range claimants {
		if claimant.wants[next.Key] == next.content() {
			return nil
		}
	}
	return fmt.Errorf("no trigger wants it to hold %v", next.data)
}

func (a *assignment) checkOthersFields(old, next *object) error {
	if old == nil {
		return nil
	}
	ownsBody := a.window.ever(func(p Policy) bool { return !p.ServerSide })
	switch {
	case old.label(Added) != next.label(Added):
		return errors.New("someone else's label is lost")
	case !ownsBody && old.field(Added) != next.field(Added):
		return errors.New("a field that the policy does not declare is lost, under server-side apply")
	}
	return nil
}
