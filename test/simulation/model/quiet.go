package model

import (
	"errors"
	"fmt"
	"slices"
	"time"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// calm is how long the hub has written nothing at a quiet point.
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
		if a.Asking {
			m.tally["quiet points at which a policy is enforced while it waits to leave"]++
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
	if a.status.Held == nil && (a.Asking || len(reasons) == 0 && a.Removal != "") {
		return fmt.Errorf("has not left the member; the status says %s", a.describeStatus())
	}
	if len(reasons) == 0 {
		reasons = append(reasons, a.readyReason())
	}
	if a.outlook.doubtful {
		reasons = append(reasons, v1.ReasonEvaluationFailed, v1.ReasonWaiting, v1.ReasonConflict, v1.ReasonTriggersDisagree)
	}
	return a.expectReason(reasons...)
}

func (a *assignment) readyReason() string {
	if a.Role == Greeter {
		return v1.ReasonServed
	}
	return v1.ReasonEnforced
}

func (a *assignment) expectReason(reasons ...string) error {
	if !slices.Contains(reasons, a.reason()) || a.ready() != (a.reason() == a.readyReason()) {
		return fmt.Errorf("want one of the reasons %q; the status says %s", reasons, a.describeStatus())
	}
	return nil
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
