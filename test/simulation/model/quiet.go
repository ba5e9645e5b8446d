package model

import (
	"errors"
	"fmt"
	"slices"
	"time"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// calm is how long the hub has written nothing at a quiet point. The brake has then forgotten the last deletions.
const calm = 6 * time.Second

// Quiet returns how the member and the stored statuses differ from the prediction. If they do not, this is a quiet
// point. The caller must have ended all faults, and have given the hub time to recover from them.
func (m *Model) Quiet() error {
	defer m.event()()
	var differences []error
	for role, a := range m.assignments {
		if err := a.compare(); err != nil {
			differences = append(differences, fmt.Errorf("%s: %w", role, err))
		}
	}
	if time.Since(m.lastWrite) < calm {
		differences = append(differences, errors.New("the hub is still writing"))
	}
	if len(differences) > 0 {
		return errors.Join(differences...)
	}
	m.userWrites = nil
	for _, a := range m.assignments {
		m.tally["quiet points: "+a.reason()]++
		if a.Suspended {
			continue
		}
		if a.window.inputs == 1 {
			m.tally["exact predictions"]++
		}
		if len(a.window.mustHold) > 0 {
			m.tally["holds that were demanded"]++
		}
		a.settleService()
		a.beginWindow(m.conditions)
	}
	return nil
}

// Differences is Quiet for one policy, at any time. It makes no quiet point.
func (m *Model) Differences(role Role) error {
	defer m.event()()
	if a := m.assignments[role]; a != nil {
		return a.compare()
	}
	return nil
}

func (a *assignment) compare() error {
	if a.Suspended {
		return a.expectReason(v1.ReasonSuspended)
	}
	for _, flaw := range a.outlook.flaws {
		if flaw.what != isLeftOver || a.status.Held == nil {
			return fmt.Errorf("%s; the status says %s", flaw, a.describeStatus())
		}
	}
	var reasons []string
	for _, problem := range a.outlook.problems {
		reasons = append(reasons, problem.what)
	}
	if a.status.Held != nil {
		if err := a.compareHeld(a.status.Held); err != nil {
			return err
		}
		reasons = append(reasons, v1.ReasonDeletionsHeld)
	}
	if len(reasons) == 0 && a.Removal != "" {
		return fmt.Errorf("has not left the member; the status says %s", a.describeStatus())
	}
	if len(reasons) == 0 {
		reasons = append(reasons, v1.ReasonEnforced)
	}
	if a.outlook.doubtful {
		reasons = append(reasons, v1.ReasonEvaluationFailed, v1.ReasonWaiting, v1.ReasonConflict, v1.ReasonTriggersDisagree)
	}
	return a.expectReason(reasons...)
}

func (a *assignment) expectReason(reasons ...string) error {
	if !slices.Contains(reasons, a.reason()) || a.ready() != (a.reason() == v1.ReasonEnforced) {
		return fmt.Errorf("want one of the reasons %q; the status says %s", reasons, a.describeStatus())
	}
	return nil
}

// compareHeld requires the held set to be all that is left to prune, and nothing that is to be kept.
func (a *assignment) compareHeld(hold *v1.HeldDeletions) error {
	if a.window.approved && a.window.exact() && !a.window.restarted && !a.window.faulty && !a.window.troubled {
		return fmt.Errorf("still holds %q after their approval", hold.Objects)
	}
	least, names := 0, map[string]bool{}
	for o, fate := range a.outlook.fates {
		mayBeHeld := a.brakable(o) && a.window.mayBrake(o.uid)
		if fate == prune && !mayBeHeld {
			return fmt.Errorf("%s is left over, and its deletion is not braked; the status says %s", o.Key, a.describeStatus())
		}
		if fate == prune {
			least++
		}
		if (fate != keep || a.postponed(o)) && mayBeHeld || a.staysHeld(o) {
			names[o.String()] = true
		}
	}
	unknown := slices.ContainsFunc(hold.Objects, func(name string) bool { return !names[name] })
	if count := int(hold.Count); unknown || count < max(least, 1) || count > len(names) {
		return fmt.Errorf("holds %d deletions, %q; want at least %d, of %v", hold.Count, hold.Objects, least, names)
	}
	return a.checkHold(hold)
}

func (a *assignment) describeStatus() string {
	if len(a.status.Conditions) == 0 {
		return "nothing"
	}
	ready := a.status.Conditions[0]
	return fmt.Sprintf("%s (%s), of generation %d of %d", ready.Reason, ready.Message, ready.ObservedGeneration, a.generation)
}

// LeftBehind names a downstream that is due to be deleted because its trigger was, or returns nil.
func (m *Model) LeftBehind(role Role, trigger Key) error {
	defer m.event()()
	a := m.assignments[role]
	if a == nil || a.Suspended {
		return nil
	}
	for o, fate := range a.outlook.fates {
		if fate == prune && o.marks.Trigger.key() == trigger && !a.brakable(o) {
			return fmt.Errorf("%s: %s outlives its trigger", role, o.Key)
		}
	}
	return nil
}
