package model

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// Model follows one member and the hub's sources. Its methods may be called from any goroutine, and call nothing else.
type Model struct {
	mu sync.Mutex
	world
	assignments map[Role]*assignment
	conditions  conditions
	// userWrites are those since the last quiet point, and lastWrite is the time of the hub's latest.
	userWrites []Key
	lastWrite  time.Time
	violations []error
	tally      Tally
}

// Tally counts what the model has seen and checked, so that a run can show that it met each kind of case.
type Tally map[string]int

// New returns the model of two empty clusters, and of a hub that is running.
func New() *Model {
	return &Model{
		world:       world{member: map[Key]*object{}, hub: map[Key]*object{}},
		assignments: map[Role]*assignment{}, tally: Tally{},
	}
}

// Violations returns all that the hub has done and must not, or nil.
func (m *Model) Violations() error {
	defer m.event()()
	return errors.Join(m.violations...)
}

// Tally returns the counts. Nothing more must happen after that.
func (m *Model) Tally() Tally {
	defer m.event()()
	return m.tally
}

// event locks the model, and first checks the state that has lasted until now.
func (m *Model) event() (end func()) {
	m.mu.Lock()
	for _, a := range m.assignments {
		m.blame(a.Role, a.checkReady(m.conditions))
	}
	return m.mu.Unlock
}

func (m *Model) blame(role Role, violation error) {
	if violation != nil && len(m.violations) < 5 {
		m.violations = append(m.violations, fmt.Errorf("%s %s: %w", time.Now().UTC().Format("15:04:05.000"), role, violation))
	}
}

// SetPolicy is told of a policy that comes to the member, or changes.
func (m *Model) SetPolicy(policy Policy) {
	defer m.event()()
	a := m.assignments[policy.Role]
	if a == nil {
		a = newAssignment(m.world, policy, m.tally)
		// The watches that it shares with other policies may not have seen those yet.
		a.window.inputs, a.heardLate = 1+len(m.userWrites), m.userWrites
		m.assignments[policy.Role] = a
	}
	a.told = policy
	a.follow(m.conditions)
}

// Policy returns what a policy was last set to, and false if it has left the member.
func (m *Model) Policy(role Role) (Policy, bool) {
	defer m.event()()
	if a := m.assignments[role]; a != nil {
		return a.told, true
	}
	return Policy{}, false
}

// Answer is told that the deletions which were held at the last quiet point are approved, or kept.
func (m *Model) Answer(role Role, answer v1.PermitType) {
	defer m.event()()
	a := m.assignments[role]
	a.answer(answer)
	a.takeInput(m.conditions)
	m.tally["answers: "+string(answer)]++
}

// Stored is told of each change of an assignment's generation, budget or status.
func (m *Model) Stored(role Role, generation int64, budget v1.Budget, status v1.PolicyAssignmentStatus) {
	defer m.event()()
	a := m.assignments[role]
	known := a.status.Held
	a.generation, a.status = generation, status
	a.noteBudget(budget)
	if a.told.inEffect(budget.Permits) != a.Policy {
		a.follow(m.conditions)
	}
	wasHeld, isHeld := known != nil && !known.Counting, status.Held != nil && !status.Held.Counting && status.Held.Count > 0
	if a.ready() && isHeld {
		m.blame(role, fmt.Errorf("is Ready, though it holds %q", status.Held.Objects))
	}
	if wasHeld && !isHeld {
		a.endHold()
	}
	if isHeld && (!wasHeld || known.ID != status.Held.ID) {
		m.blame(role, a.checkHold(status.Held))
		m.tally["holds"]++
	}
}

// Removed is told that the hub has found a policy to have left the member.
func (m *Model) Removed(role Role) {
	defer m.event()()
	for _, flaw := range m.assignments[role].outlook.flaws {
		m.blame(role, fmt.Errorf("was reported as removed, but %s", flaw))
	}
	delete(m.assignments, role)
	m.tally["removals"]++
}

// UserWrote is told of a write by anyone but the hub's process. before is nil for a creation, and after for a deletion.
func (m *Model) UserWrote(onHub bool, before, after *unstructured.Unstructured) {
	defer m.event()()
	objects := m.member
	if onHub {
		objects = m.hub
	}
	key := keyOf(cmp.Or(after, before))
	m.userWrites = append(m.userWrites, key)
	old := objects[key]
	put(objects, key, read(after, old))
	for _, a := range m.assignments {
		switch {
		case a.reads(onHub, key):
			a.window.inputs++
		case onHub:
			continue
		case key.Kind == a.Role.TriggerKind():
			a.noteTrigger(old, objects[key])
		case old.belongsTo(a.Role) || a.window.claimed[key]:
			a.window.noteTampering(key)
		default:
			continue
		}
		a.takeInput(m.conditions)
	}
}

// HubWrote is told of a write by the hub's process to the member.
func (m *Model) HubWrote(before, after *unstructured.Unstructured) {
	defer m.event()()
	key := keyOf(cmp.Or(after, before))
	old := m.member[key]
	next := read(after, old)
	if old != nil && old.lostMarks != nil && next != nil { // it may be repaired, but not deleted
		remembered := *old
		remembered.marks = old.lostMarks
		old = &remembered
		if next.marks == nil && maps.Equal(old.data, next.data) { // Only managedFields are readied for the repair.
			put(m.member, key, next)
			return
		}
	}
	m.lastWrite = time.Now()
	m.tally["writes"]++
	a, err := m.author(old, next)
	if err != nil {
		m.blame("the hub", err)
		put(m.member, key, next)
		return
	}
	m.blame(a.Role, a.checkWrite(old, next))
	put(m.member, key, next)
	a.takeWrite(key, m.conditions)
}

// author finds the policy behind a write, which must own the object both before and after.
func (m *Model) author(old, next *object) (*assignment, error) {
	o := cmp.Or(old, next)
	if o.marks == nil {
		return nil, fmt.Errorf("wrote %s, which is no downstream", o.Key)
	}
	role := Role(o.marks.Policy)
	if next != nil && !next.belongsTo(role) {
		return nil, fmt.Errorf("took %s from the policy %s", o.Key, role)
	}
	if m.assignments[role] == nil {
		return nil, fmt.Errorf("wrote %s of the policy %s, which has left the member", o.Key, role)
	}
	return m.assignments[role], nil
}

func put(objects map[Key]*object, key Key, o *object) {
	if o == nil {
		delete(objects, key)
	} else {
		objects[key] = o
	}
}
