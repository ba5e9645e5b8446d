package sweep

import (
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/plan"
	"github.com/fleetgen/fleetgen/internal/member/triggers"
)

// Situation is the rest of an assignment, as far as a judgement depends on it.
type Situation struct {
	Plan  *plan.Plan
	Brake *Brake
	// Asking is true if the Plan is one for leaving, and the policy has no permit for that yet. Nothing is carried out.
	Asking bool
	// ReadsHub is as in v1.HeldDeletions.
	ReadsHub bool
	// Outage counts the objects whose triggers may give them up as soon as an outage ends.
	Outage int32
	// Began is when the latest pass did.
	Began time.Time
	// Inherited are the kinds in which the policy found objects of its name, and has yet to deal with them.
	Inherited sets.Set[outputs.Kind]
	// Unevaluated and Unfinished are the horizons of the triggers' work.
	Unevaluated, Unfinished health.Horizon
	Others                  decide.Others
	Triggers                Triggers
}

// Triggers is what the sweep asks of a triggers.Table.
type Triggers interface {
	Producer(trigger, stray downstream.Key) triggers.Producer
	TakeUp(downstream.Key)
}

// NoTriggers are those of a policy that has left.
type NoTriggers struct{}

// Producer implements Triggers.
func (NoTriggers) Producer(_, _ downstream.Key) triggers.Producer { return triggers.Producer{} }

// TakeUp implements Triggers.
func (NoTriggers) TakeUp(downstream.Key) {}

// Job is a stray on its way through one sweep.
type Job struct {
	Target
	// stray tells whether the table still has the same one. Only the Table reads it.
	stray *stray
	// givenUp is when the policy stopped wanting the object. It is zero for one that it still does.
	givenUp time.Time
	// Sighting and Err are set by Look, and Decision by Judge.
	Sighting *Sighting
	Err      error
	Decision decide.Decision
}

// Begin starts a sweep, and returns the strays that need a look.
func (t *Table) Begin(in Situation) (jobs []*Job) {
	now := time.Now()
	for _, s := range t.strays {
		if s.sighting != nil && !t.changed[s.trigger()].IsZero() {
			s.triggerChanged(in, t.changed[s.trigger()])
		}
		s.judge(in)
		if s.needsLook(in) && !now.Before(s.retryAt) {
			s.outdated = false
			jobs = append(jobs, s.job())
		}
	}
	clear(t.changed)
	return jobs
}

func (s *stray) job() *Job {
	job := &Job{Target: s.Target, stray: s}
	if s.need == decide.Removal {
		job.givenUp = s.appeared
	}
	return job
}

func (s *stray) trigger() downstream.Key { return s.sighting.Marks.Trigger.Key() }

func (s *stray) producer(in Situation) triggers.Producer {
	return in.Triggers.Producer(s.trigger(), s.Key)
}

// triggerChanged spares the strays of a failing trigger a look at each retry. They get one once it recovers.
func (s *stray) triggerChanged(in Situation, at time.Time) {
	if s.producer(in).Successors == decide.Unwritten {
		unproven := *s.sighting
		unproven.Evidence = nil
		s.sighting = &unproven
		return
	}
	if s.atRest() && s.problem == nil {
		s.reopened, s.due = true, at
	}
	s.outdate()
}

// ripe reports whether every trigger has had its say on a stray, and its own has written whatever replaces it.
func (s *stray) ripe(in Situation) bool {
	if !in.Unevaluated.Passed(s.appeared) {
		return false
	}
	return s.sighting == nil || s.producer(in).Unfinished.Passed(s.appeared)
}

func (s *stray) needsLook(in Situation) bool {
	if !prunes(in.Plan) || !s.ripe(in) {
		return false
	}
	return s.outdated || s.problem != nil || s.decision.Action == decide.Investigate || s.mayGo(in)
}

func prunes(p *plan.Plan) bool { return p.View.Synchronized() || p.Removal != "" }

func (s *stray) mayGo(in Situation) bool {
	return !in.Asking && s.decision.Writes() && (s.decision.Braking == decide.Unbraked || s.permit != nil)
}

// judge brings a stray's decision in line with its last sighting and the present state of its trigger.
func (s *stray) judge(in Situation) {
	wasAtRest := s.atRest()
	switch {
	case !prunes(in.Plan):
		s.decision = decide.Decision{Action: decide.Keep}
	case s.sighting == nil || !s.ripe(in):
		s.decision = decide.Decision{Action: decide.Investigate}
	default:
		producer := s.producer(in)
		s.decision = decide.DecisionOn(in.Plan.Spec(), in.Plan.Removal, decide.Stray{
			Key: s.Key, Marks: s.sighting.Marks, Need: s.need, State: s.sighting.State, Foreign: s.sighting.Foreign,
			Heir: s.sighting.Heir, Trigger: producer.Standing, Successors: producer.Successors, Others: in.Others,
			Inherited: s.found && in.Inherited.Has(s.kind()),
		}, s.sighting.Evidence)
	}
	s.consultBrake(in)
	if wasAtRest && !s.atRest() {
		s.due = time.Now()
	}
}

// consultBrake finds a stray's permit, if it may need one. What a person has kept stays even if its deletion is free by now.
func (s *stray) consultBrake(in Situation) {
	s.permit, s.held = nil, false
	needsNone := s.outlook(in) == free
	if needsNone && !s.decision.Destroys() {
		return
	}
	s.permit = in.Brake.permitFor(s, in.Plan.Spec().Prune)
	s.held = !needsNone && s.permit == nil && in.Brake.holds()
	if s.permit != nil && s.permit.Type == v1.PermitKeep && s.decision.Destroys() {
		s.decision = decide.Decision{Action: decide.Release, Why: s.decision.Why + ", and `hub keep` has kept it"}
	}
}

// Drop is for jobs whose looks cannot be used.
func (t *Table) Drop(jobs []*Job) {
	for _, job := range jobs {
		job.stray.outdated = true
	}
}

// Judge takes in what Look has seen, and returns the jobs whose Decision is to be carried out.
func (t *Table) Judge(in Situation, jobs []*Job) (due []*Job) {
	jobs = slices.DeleteFunc(jobs, func(job *Job) bool { return t.strays[job.Key] != job.stray })
	for _, job := range jobs {
		t.takeIn(in, job)
	}
	for _, s := range t.strays {
		s.judge(in)
		if s.decision.Action == decide.TakeUpTrigger {
			in.Triggers.TakeUp(s.trigger())
		}
	}
	for _, job := range jobs {
		if job.Err == nil && t.StillDue(in, job) {
			job.Decision = job.stray.decision
			due = append(due, job)
		}
	}
	return due
}

func (t *Table) takeIn(in Situation, job *Job) {
	s := job.stray
	if job.Sighting == nil && job.Err == nil { // it has gone, or is no longer ours to prune
		delete(t.strays, s.Key)
		return
	}
	// A look that failed does not replace one that did not: a passing error should not change what is held.
	if job.Sighting != nil && (job.Err == nil || s.sighting == nil) {
		s.sighting = job.Sighting
	}
	s.judge(in)
	s.reopened = false
	staysWithoutEvidence := s.sighting != nil && s.sighting.Evidence == nil && s.decision.Action != decide.Investigate && !s.mayGo(in)
	switch {
	case job.Err != nil && !staysWithoutEvidence:
		t.fail(s, job.Err)
	case s.decision.Action == decide.Doubt:
		t.fail(s, ErrDoubt)
	case !s.mayGo(in):
		s.failures, s.problem = 0, nil
	}
}

// StillDue reports whether a job's stray is to be deleted or released, by a judgement that nothing has overtaken.
func (t *Table) StillDue(in Situation, job *Job) bool {
	s := job.stray
	if t.strays[job.Key] != s {
		return false
	}
	s.judge(in)
	sameAction := job.Decision.Action == decide.Investigate || job.Decision.Action == s.decision.Action
	return s.mayGo(in) && sameAction && s.sighting == job.Sighting
}

// Done takes in the result of CarryOut.
func (t *Table) Done(job *Job, err error) {
	switch {
	case t.strays[job.Key] != job.stray || errors.Is(err, health.ErrSuperseded):
	case err != nil:
		t.fail(job.stray, err)
	default:
		delete(t.strays, job.Key)
	}
}

func (t *Table) fail(s *stray, err error) {
	before := s.problem
	s.failures++
	s.outdated, s.problem = true, nil
	s.retryAt = time.Now().Add(health.Backoff(s.failures, len(t.strays)))
	if errors.Is(err, ErrDoubt) {
		return
	}
	s.problem = health.Explain(err, true) // a refusal may quote the object, and nobody knows any more what that was made from
	t.report.Problem(downstream.Key{}, s.problem, before)
}
