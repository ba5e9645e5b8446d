package inspect

import (
	"context"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/strays"
)

// judge decides on the strays of one object that have yet to be judged.
func (p *pass) judge(ctx context.Context, key downstream.Key) {
	for _, c := range p.claims[key] {
		var findings []*finding
		var keys []downstream.Key
		for _, f := range c.findings {
			if f.stray != nil && f.stray.Stage != strays.Finished {
				f.stray.Stage, findings, keys = strays.Finished, append(findings, f), append(keys, f.key)
			}
		}
		if len(findings) == 0 {
			continue
		}
		found, err := make([]decide.Inspection, len(keys)), c.read(ctx)
		if err == nil && c.live != nil {
			found, err = c.run.inquiry.Inspect(ctx, c.live, keys)
		}
		for i, f := range findings {
			switch {
			case err != nil:
				f.problem = health.Explain(err, true)
			case found[i].Marks == nil: // It has gone, or its record is not genuine.
				f.stray = nil
			default:
				f.stray.Inspection = found[i]
				f.problem = health.Worse(f.problem, p.judgeStray(ctx, f))
			}
		}
	}
}

// judgeStray gathers the facts on an inspected stray, and judges it. It returns what status would say of it, or nil.
func (p *pass) judgeStray(ctx context.Context, f *finding) *health.Problem {
	r, s := f.claim.run, f.stray
	if s.Need == decide.Replacement && s.State != "" {
		return health.New(v1.ReasonImmutable, health.OnEvent, decide.NotReplaced(f.key, s.State))
	}
	s.Others, s.Inherited = r.others, outputs.Inherits(&r.assignment.Status, f.claim.kind)
	if f.trigger != nil {
		s.Trigger, s.Substitutes = f.trigger.Standing, f.trigger.substitutesOf(f.key)
	}
	for _, other := range p.runs {
		// Once the other policies have been evaluated, only a successor that cannot tell what it wants is waited for.
		blind := other.suspended || other.fault != nil || other.others != decide.Others{}
		if blind && other.Leaving == "" && other.Replaces(&r.Policy) {
			s.Peers, s.Successor = decide.SuccessorIsBlind, other.name()
		}
	}
	var err error
	if s.Judge(r.Plan, r.brake, health.Horizon{}); s.Decision.Action == decide.Investigate {
		s.Evidence, err = r.inquiry.Evidence(ctx, f.key, s.Marks, f.claim.live)
	} else if r.Leaving != "" {
		s.Evidence, err = r.inquiry.Exemption(ctx, f.key, s.Marks)
	}
	if err != nil {
		s.Decision = decide.Decision{Action: decide.Postpone}
		return health.Explain(err, true)
	}
	if s.Judge(r.Plan, r.brake, health.Horizon{}); s.Decision.Action == decide.TakeUpTrigger {
		f.trigger.hasObject = true
	}
	return s.Problem(r.Plan)
}

// substitutesOf says how it would stand with what the trigger wants in place of one of its strays.
func (t *trigger) substitutesOf(stray downstream.Key) (substitutes decide.Substitutes) {
	if t.fails() {
		return decide.Unwritten
	}
	for _, f := range t.findings {
		if f.writes && f.trigger == t && (f.failure() != nil || f.refusal == decide.MustMakeRoom) {
			substitutes = max(substitutes, decide.SubstitutesAfter(f.key, f.refusal, stray))
		}
	}
	return substitutes
}
