// Package strays follows what a policy is about to lose: an object or a patch that it no longer wants, or an object that
// it cannot write without a loss.
//
// A stray is judged only once all that was due when it appeared has been evaluated, so that no trigger is about to want
// it. It is then judged from live reads, passed through the brake, and removed at the very version that was judged.
//
//	stray.go  one stray, and how far its judgement has come
//	count.go  which deletions lack a permit
//	brake.go  the permits, and the report that asks for them
//
// Nothing here blocks or is safe for concurrent use.
package strays

import (
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/queue"
)

// ErrDoubt says that the API server and an index disagree. Nothing is done until the watch has caught up.
var ErrDoubt = errors.New("the index is behind")

// Stray is one object or patch, and how far its judgement has come.
type Stray struct {
	// The embedded Stray has the facts. Its Marks are nil until it has been inspected. The caller keeps those up to date
	// that are not of the Inspection.
	decide.Stray
	UID types.UID
	// Successor names the policy that it waits for, while its Peers are SuccessorIsBlind.
	Successor string
	// Found is true if no trigger has wished for it since the assignment began.
	Found bool
	// Appeared is when it became a stray under the present plan, and Due when it last came to need work.
	Appeared time.Time
	Due      queue.Horizon
	Stage    Stage
	// Inquiry is set from when it is queued for an inspection until that has ended.
	Inquiry *access.Inquiry

	Decision decide.Decision
	// counted is the decision that the brake reports on. While the policy asks to leave, that is what would then become of it.
	counted decide.Decision
	// permit covers it, or is nil. held is true if it lacks one while deletions wait for a person.
	permit *v1.Permit
	held   bool
	// outdated is true if it or its trigger has changed since its inspection.
	outdated, dismissed bool
	fingerprint         budget.Fingerprint

	// failures counts the tries in a row that ended in a problem, or in doubt, which is no problem.
	failures int
	retryAt  time.Time
	problem  *health.Problem
}

// Stage says how far the work has come that was due when a stray appeared.
type Stage uint8

const (
	// Unevaluated work may yet want the stray.
	Unevaluated Stage = iota
	// Unwritten work may yet make what replaces it, or give up more objects.
	Unwritten
	// Finished work does neither.
	Finished
)

// New returns a stray that has just appeared, for a change that has been due for some time.
func New(key downstream.Key, uid types.UID, need decide.Need, due queue.Horizon) *Stray {
	s := &Stray{Stray: decide.Stray{Key: key, Need: need}, UID: uid, Appeared: time.Now(), Due: due.Earlier(queue.Now())}
	s.fingerprint = budget.FingerprintOf(s.identity())
	return s
}

// Reset forgets every judgement, as a new plan must.
func (s *Stray) Reset() {
	fresh := New(s.Key, s.UID, s.Need, queue.Horizon{})
	if !s.AtRest() {
		fresh.Due = s.Due
	}
	fresh.Found, fresh.Heir = s.Found, s.Heir
	*s = *fresh
}

// Outdate has the stray inspected again, for a change that has been due for some time.
func (s *Stray) Outdate(due queue.Horizon) {
	if s.AtRest() {
		s.Due = due.Earlier(queue.Now())
	}
	s.outdated, s.dismissed = true, false
	if s.problem == nil { // Any doubt may be over.
		s.retryAt = time.Time{}
	}
}

// TriggerEvaluated says that the stray's trigger may have changed. One that keeps failing spares its strays an inspection
// at each retry. They get one once it recovers.
func (s *Stray) TriggerEvaluated(due queue.Horizon) {
	switch {
	case s.Need == decide.IfLeaving:
	case s.Substitutes == decide.Unwritten:
		s.Evidence = nil
	default:
		s.Outdate(due)
	}
}

// Judge brings the Decision in line with the facts, and finds the permit that it may need. due, unless it is clear, is
// when the facts changed.
func (s *Stray) Judge(p *decide.Policy, brake *Brake, due queue.Horizon) {
	wasAtRest := s.AtRest()
	awaitsSubstitutes := s.Stage == Unwritten && s.Trigger != decide.Unevaluated
	switch {
	case p.Leaving == "" && (!p.Synchronized() || s.Need == decide.IfLeaving):
		s.Decision = decide.Decision{Action: decide.Keep}
	case s.Marks == nil || s.Stage == Unevaluated || awaitsSubstitutes:
		s.Decision = decide.Decision{Action: decide.Investigate}
	default:
		s.Decision = decide.ForStray(p.Spec, p.Leaving, s.Stray)
	}
	if s.counted = s.Decision; p.Asking != "" {
		s.counted = decide.Decision{Action: decide.Investigate}
	}
	if p.Asking != "" && s.Marks != nil {
		s.counted = decide.ForStray(p.Spec, p.Asking, s.Stray)
	}

	// What a person has kept stays, even if its deletion is free by now.
	s.permit, s.held = nil, false
	if needsPermit := s.outlook(s.Decision) != free; needsPermit || s.Decision.Destroys() {
		s.permit = brake.permitFor(s, p.Spec.Prune)
		s.held = needsPermit && s.permit == nil && (brake.holds() || p.Asking != "")
	}
	if s.permit != nil && s.permit.Type == v1.PermitKeep && s.Decision.Destroys() {
		s.Decision = decide.Decision{Action: decide.Release, Why: s.Decision.Why + ", and `hub keep` has kept it"}
	}
	if wasAtRest && !s.AtRest() {
		s.Due = due.Earlier(queue.Now())
	}
}

// MayGo reports whether the Decision is a request to the member that needs nothing more.
func (s *Stray) MayGo() bool {
	return s.Decision.Writes() && (s.Decision.Braking == decide.Unbraked || s.permit != nil)
}

// NeedsInspection reports whether the stray is to be queued now. One that MayGo is inspected once more, since nothing is
// removed on old evidence.
func (s *Stray) NeedsInspection(p *decide.Policy, now time.Time) bool {
	lacksEvidence := s.Decision.Action == decide.Investigate && s.Evidence == nil && s.Stage == Finished
	switch {
	case s.Inquiry != nil || now.Before(s.retryAt):
		return false
	case p.Asking != "" && (s.Marks == nil || s.outdated):
		return true
	case s.Stage == Unevaluated || p.Leaving == "" && !p.Synchronized():
		return false
	}
	return s.Marks == nil || s.outdated || lacksEvidence || s.Decision.Action == decide.Doubt || s.MayGo()
}

// Queue is called as the stray is queued for an inspection. A change from then on leaves it outdated.
func (s *Stray) Queue(inquiry *access.Inquiry) { s.Inquiry, s.outdated = inquiry, false }

// NeedsEvidence reports false if the stray could go only because its policy leaves.
func (s *Stray) NeedsEvidence(p *decide.Policy) bool {
	return p.Leaving == "" && p.Synchronized() && s.Need != decide.IfLeaving && s.Stage != Unevaluated
}

// IsExempt reports whether an exception is known to keep the stray, which may be nil.
func (s *Stray) IsExempt() bool {
	return s != nil && (s.Evidence != nil && s.Evidence.Exempts() || s.Trigger == decide.ExemptAndFailing)
}

// AwaitsRetry reports whether the stray would have gone by now, had its last try not ended in a problem or in doubt.
func (s *Stray) AwaitsRetry() bool { return s.failures > 0 && s.Marks != nil && s.MayGo() }

// Inspected takes in what an inspection has seen. One that failed does not replace one that did not, since a passing
// error should not change what is held.
func (s *Stray) Inspected(found decide.Inspection, err error) {
	if found.Marks != nil && (err == nil || s.Marks == nil) {
		s.Inspection = found
	}
}

// Conclude ends a try, and returns its problem if it has one. The stray must have been judged since its inspection.
func (s *Stray) Conclude(err error, strays int) (now, before *health.Problem) {
	before, s.problem, s.Inquiry = s.problem, nil, nil
	staysAnyway := s.Marks != nil && s.Evidence == nil && s.Decision.Action == decide.Postpone
	if err == nil && s.Decision.Action == decide.Doubt {
		err = ErrDoubt
	}
	if err == nil || staysAnyway {
		s.failures = 0
		return nil, before
	}
	s.failures++
	s.outdated, s.retryAt = true, time.Now().Add(health.Backoff(s.failures, strays))
	if !errors.Is(err, ErrDoubt) && !errors.Is(err, health.ErrSuperseded) {
		s.problem = health.Explain(err, true) // A refusal may quote the object, and nobody knows any more what that was made from.
	}
	return s.problem, before
}

// Dismiss is for a stray that has been removed, or turned out to be none. It counts for nothing until the object or the plan
// changes. As a rule the next event ends it.
func (s *Stray) Dismiss() {
	s.Inspection, s.Inquiry, s.problem, s.dismissed = decide.Inspection{}, nil, nil, !s.outdated
}

// Dismissed reports whether it counts for nothing.
func (s *Stray) Dismissed() bool { return s.dismissed }

// Retrying reports whether time alone may change what becomes of the stray.
func (s *Stray) Retrying() bool {
	return s.problem != nil || s.counted.Action == decide.AwaitSuccessor
}

// AtRest reports whether nothing is to be done about a stray until something changes, or its failure is reported.
func (s *Stray) AtRest() bool {
	switch action := s.Decision.Action; {
	case s.problem != nil || s.dismissed:
		return true
	case action == decide.Keep && (s.Need == decide.IfLeaving || s.Marks == nil):
		return true
	case s.outdated || s.Inquiry != nil:
		return false
	case action == decide.Keep, action == decide.Report, action == decide.Postpone, action == decide.AwaitSuccessor:
		return true
	}
	return s.Decision.Destroys() && s.held
}

// Judging reports whether the stray is about to be judged, as one that the brake counts.
func (s *Stray) Judging() bool {
	action := s.counted.Action
	return s.problem == nil && (action == decide.Investigate || action == decide.AwaitPeers)
}

// Problem returns what status is to say of the stray, or nil.
func (s *Stray) Problem() *health.Problem {
	switch decision := s.counted; {
	case s.problem != nil:
		return s.problem
	case decision.Action == decide.AwaitSuccessor:
		return health.Waiting(health.OnEvent, "policy "+s.Successor+", which replaces this one, to be able to tell what it wants; `hub explain` says why it cannot")
	case decision.Action == decide.Report:
		return health.New(v1.ReasonConflict, health.OnEvent, fmt.Sprintf(
			"%s is left as it is, since another installation of this hub name wrote it, though %s; if that hub runs, give one of "+
				"the two another --hub-name, and if not, remove the object's annotation %s; `hub keep` lets a policy leave without it",
			s.Key, decision.Why, v1.AnnotationInstallation))
	}
	return nil
}
