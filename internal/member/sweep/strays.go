// Package sweep deletes and releases strays: synchronized downstreams that no trigger claims, or that must be replaced.
// Nothing else does. An overwrite that needs approval takes the same way, and so does a patch that is withdrawn.
//
// A stray is judged only once all that was due when it appeared has been evaluated, so that nobody is about to claim
// it. It is then judged from live reads, passed through the brake, and deleted at the very version that was judged.
//
//	strays.go   the Table, and what changes it between sweeps
//	judge.go    what to look at, and what follows from what was seen
//	count.go    which deletions lack a permit
//	brake.go    the permits, and the report that asks for them
//	requests.go the work, which needs no Table
//
// A Table never blocks, and is not safe for concurrent use.
package sweep

import (
	"cmp"
	"fmt"
	"maps"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
)

// Target names one object, or one patch.
type Target struct {
	Key      downstream.Key
	Resource schema.GroupVersionResource
	UID      types.UID
}

func (t Target) kind() outputs.Kind { return outputs.KindOf(t.Resource, t.Key) }

// stray is a Target, and how far the sweep has come with it.
type stray struct {
	Target
	need decide.Need
	// found is true if it was met without a claim, and false if a trigger gave it up.
	found bool
	// appeared is when it became a stray under the present plan, and due when it last came to need work.
	appeared, due time.Time

	// sighting is the last look at it, or nil. outdated is true if it or its trigger has changed since.
	sighting *Sighting
	outdated bool
	decision decide.Decision
	// reopened is true from a change of its trigger that finds it at rest, until the next look.
	reopened bool
	// permit covers it, or is nil. held is true if it lacks one while deletions wait for a person.
	permit *v1.Permit
	held   bool

	// failures counts the tries in a row that ended in a problem, or in doubt, which is no problem.
	failures int
	retryAt  time.Time
	problem  *health.Problem
}

// Table is the strays of one policy in one member.
type Table struct {
	report health.Reporter
	strays map[downstream.Key]*stray
	// changed are the triggers that have run or gone since the last sweep began, each with the time of the cause.
	changed map[downstream.Key]time.Time
	// replanned is when the present plan came into force.
	replanned time.Time
}

// NewTable returns a Table with no strays.
func NewTable(report health.Reporter) *Table {
	return &Table{report: report, strays: map[downstream.Key]*stray{}, changed: map[downstream.Key]time.Time{}}
}

// Len returns the number of strays.
func (t *Table) Len() int { return len(t.strays) }

// Abandoned enters an object that its last trigger has just given up. changed is when the cause came, or zero.
func (t *Table) Abandoned(target Target, changed time.Time) {
	now := time.Now()
	t.strays[target.Key] = &stray{Target: target, appeared: now, due: cmp.Or(changed, now)}
}

// Seen enters an object on which there is no claim, or notes that it has changed.
func (t *Table) Seen(target Target) {
	s := t.strays[target.Key]
	if s == nil || s.UID != target.UID {
		t.Abandoned(target, time.Time{})
		t.strays[target.Key].found = true
		return
	}
	s.outdate()
}

// Endangered enters a claimed object that cannot be made as wanted without a loss.
func (t *Table) Endangered(target Target, need decide.Need) {
	if s := t.strays[target.Key]; s != nil && s.need == need && s.UID == target.UID {
		s.outdate()
		return
	}
	t.Abandoned(target, time.Time{})
	t.strays[target.Key].need = need
}

// Follow makes the table's strays exactly these objects, each of which has its version. Those that have changed since
// they were looked at get another look.
func (t *Table) Follow(versions map[Target]string) {
	maps.DeleteFunc(t.strays, func(_ downstream.Key, s *stray) bool { return versions[s.Target] == "" })
	for target, version := range versions {
		if s := t.strays[target.Key]; s == nil || s.sighting != nil && s.sighting.Version != version {
			t.Seen(target)
		}
	}
}

// Claimed forgets an object that a trigger wants, unless that has found it Endangered.
func (t *Table) Claimed(key downstream.Key) {
	if s := t.strays[key]; s != nil && s.need == decide.Removal {
		delete(t.strays, key)
	}
}

// Reconsider has an object looked at again, and reports whether it is a stray.
func (t *Table) Reconsider(key downstream.Key) bool {
	s := t.strays[key]
	if s != nil {
		s.outdate()
	}
	return s != nil
}

// Forget forgets an object that has gone, or need not.
func (t *Table) Forget(key downstream.Key) { delete(t.strays, key) }

// TriggerChanged has a trigger's strays looked at again. changed is when the cause came, or zero.
func (t *Table) TriggerChanged(key downstream.Key, changed time.Time) {
	if len(t.strays) > 0 {
		t.changed[key] = cmp.Or(t.changed[key], changed, time.Now())
	}
}

// Replan forgets every judgement.
func (t *Table) Replan() {
	t.replanned = time.Now()
	for key, s := range t.strays {
		if s.atRest() {
			s.due = t.replanned
		}
		t.strays[key] = &stray{Target: s.Target, need: s.need, found: s.found, appeared: t.replanned, due: s.due}
	}
}

func (s *stray) outdate() {
	s.outdated = true
	if s.problem == nil { // any doubt may be over
		s.retryAt = time.Time{}
	}
}

// atRest reports whether nothing is to be done about a stray until something changes, or its failure is reported.
func (s *stray) atRest() bool {
	if s.problem != nil {
		return true
	}
	waitsForApproval := s.decision.Destroys() && s.held
	stays := s.isKept() || s.decision.Action == decide.Postpone || waitsForApproval
	return stays && !s.reopened
}

func (s *stray) isKept() bool {
	return s.decision.Action == decide.Keep || s.decision.Action == decide.Report
}

// shown returns what status is to say of a stray, or nil.
func (s *stray) shown() *health.Problem {
	if s.problem != nil || s.decision.Action != decide.Report {
		return s.problem
	}
	return health.New(v1.ReasonConflict, health.OnEvent, fmt.Sprintf(
		"%s is left as it is, since another installation of this hub name wrote it, though %s; if that hub runs, give one of "+
			"the two another --hub-name, and if not, remove the object's annotation %s; `hub keep` lets a policy leave without it", s.Key, s.decision.Why, v1.AnnotationInstallation))
}

// Unfinished is the horizon of the strays that are not at rest, and first the one that has been due longest.
func (t *Table) Unfinished() (horizon health.Horizon, first downstream.Key) {
	for _, s := range t.strays {
		if s.atRest() {
			continue
		}
		tied := time.Time(horizon).Equal(s.due) && s.Key.String() < first.String()
		if horizon.Passed(s.due) || tied {
			horizon, first = health.Horizon(s.due), s.Key
		}
	}
	return horizon, first
}

// Judging reports whether some stray is about to be judged.
func (t *Table) Judging() bool {
	for _, s := range t.strays {
		if s.decision.Action == decide.Investigate && s.problem == nil {
			return true
		}
	}
	return false
}

// NextRetry returns the time until some stray is to be tried again, if any is. began is when the last sweep did: it
// passed over the strays whose time came while it ran.
func (t *Table) NextRetry(began time.Time) (wait time.Duration, found bool) {
	var next health.Horizon
	for _, s := range t.strays {
		if s.retryAt.After(began) {
			next = next.Earlier(health.Horizon(s.retryAt))
		}
	}
	return time.Until(time.Time(next)), !next.Clear()
}

// Problem returns one of the strays' problems, always the same of the same, or nil.
func (t *Table) Problem() (first *health.Problem) {
	for _, s := range t.strays {
		if problem := s.shown(); problem != nil && (first == nil || problem.Message < first.Message) {
			first = problem
		}
	}
	return first
}

// Resources returns the kinds that have strays.
func (t *Table) Resources() sets.Set[outputs.Kind] {
	resources := sets.New[outputs.Kind]()
	for _, s := range t.strays {
		resources.Insert(s.kind())
	}
	return resources
}

// FoundIn reports whether a kind has strays that were met without a claim.
func (t *Table) FoundIn(kind outputs.Kind) bool {
	for _, s := range t.strays {
		if s.found && s.kind() == kind {
			return true
		}
	}
	return false
}
