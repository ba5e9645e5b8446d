package inspect

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/strays"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// add puts a policy's findings in its diff.
func (d *MemberDiff) add(r *run) {
	d.addProblem(r, "", r.skipped)
	for _, t := range r.triggers {
		d.addProblem(r, t.party.Key.String(), t.problem)
	}
	// All patches of an object are one write, whose diff is shown once.
	shown := sets.New[downstream.Key]()
	for _, f := range r.findings {
		change := f.change()
		if change.Action == Patch && shown.Has(f.key.Whole()) {
			change.Action = ""
		}
		if change.Action != "" && change.Action != Release && f.after != nil && !shown.Has(f.key.Whole()) {
			shown.Insert(f.key.Whole())
			change.Diff = maskOf(f.sent...).diff(f.before, f.after)
		}
		if change.Action != "" && (change.Action != Update || change.Diff != "") {
			d.Changes = append(d.Changes, change)
		}
		switch problem := f.failure(); {
		case problem != nil && problem.Reason == v1.ReasonIncomplete && f.after != nil: // It is written all the same.
			d.Notes = append(d.Notes, problem.Message)
		case f.desired != nil:
			d.addProblem(r, f.trigger.party.Key.String(), problem)
		default:
			d.addProblem(r, "", problem)
		}
	}
	d.addProblem(r, "", r.fault)
	d.Idle, d.account = r.idle(), r.account()
}

// change has no Action if nothing would happen, and no Diff yet.
func (f *finding) change() Change {
	change := Change{Object: f.key.Whole().String()}
	switch {
	case f.stray != nil && f.stray.Need == decide.Unwanted:
		change.Action, change.Note = f.removal()
	case f.after == nil, f.stray != nil && !f.stray.Decision.Destroys():
	case f.key.Patch != 0:
		change.Action = Patch
	case f.before == nil:
		change.Action = Create
	case f.refusal.Replaces():
		change.Action = Replace
	case f.adopts:
		change.Action = Adopt
	case downstream.Edited(f.before):
		change.Action, change.Note = Update, "overwrites a hand edit by "+downstream.LastEditor(f.before)
	default:
		change.Action = Update
	}
	return change
}

func (f *finding) removal() (action Action, note string) {
	switch decision := f.stray.Decision; {
	case !decision.Writes():
		return "", ""
	case decision.Destroys() && f.key.Patch != 0:
		return Withdraw, decision.Why
	case decision.Destroys():
		return Delete, decision.Why
	case f.key.Patch != 0:
		return Release, decision.Why + "; the patch's fields stay"
	default:
		return Release, decision.Why + "; the object stays"
	}
}

// addProblem enters a problem, which may be nil. trigger is empty if it concerns none.
func (d *MemberDiff) addProblem(r *run, trigger string, problem *health.Problem) {
	addOnce := func(note string) {
		if !slices.Contains(d.Notes, note) {
			d.Notes = append(d.Notes, note)
		}
	}
	switch {
	case problem == nil:
	case r.Skips(problem):
		addOnce("skipped, as onKindMissing allows: " + problem.Message)
	case problem.Reason == v1.ReasonConflict:
		d.Conflicts, d.Notes = d.Conflicts+1, append(d.Notes, "conflict: "+problem.Message)
	case problem.Reason == v1.ReasonWaiting && trigger == "":
		d.Waiting++
		addOnce("the policy would wait" + strings.TrimPrefix(problem.Message, "waiting"))
	case problem.Reason == v1.ReasonWaiting:
		d.Waiting, d.Notes = d.Waiting+1, append(d.Notes, "trigger "+trigger+" would wait"+strings.TrimPrefix(problem.Message, "waiting"))
	default:
		d.Errors = append(d.Errors, v1.Problem{Trigger: trigger, Message: problem.Message}.String())
	}
}

// idle counts the triggers that match, and are not taken up.
func (r *run) idle() (count int) {
	for _, t := range r.triggers {
		if t.Standing == decide.NotTakenUp {
			count++
		}
	}
	return count
}

// account returns the member's part in the policy's budget, with the report that its brake would make.
func (r *run) account() *budget.Account {
	var all []*strays.Stray
	for _, f := range r.findings {
		if f.stray != nil {
			all = append(all, f.stray)
		}
	}
	status := &v1.PolicyAssignmentStatus{}
	if len(all) > 0 {
		r.brake.Count(r.Plan, all, 0, false)
		status.Held, status.Remainders = r.brake.Report(), r.brake.Remainders()
	}
	return &budget.Account{Budget: r.assignment.Spec.Budget, Status: status, Current: true, Leaving: r.assignment.Spec.Removal != ""}
}

// noteHolds says in a policy's diffs which losses would wait for a person. pruned is what it has spent over all members.
func noteHolds(diffs []*MemberDiff, prune v1.Prune, pruned *v1.PruneCount, now time.Time) {
	diffs = slices.DeleteFunc(slices.Clone(diffs), func(d *MemberDiff) bool { return d.account == nil })
	var accounts []*budget.Account
	elsewhere := ptr.Deref(pruned, v1.PruneCount{}).Count
	for _, d := range diffs {
		accounts, elsewhere = append(accounts, d.account), elsewhere-budget.Spent(d.account.Budget, now).Count
	}
	budget.Settle(prune, accounts, int(max(elsewhere, 0)), now)
	for _, d := range diffs {
		report, answer := d.account.Status.Held, d.account.Budget
		if report == nil || report.Count == 0 || budget.Answered(answer, report) || report.Counting && !answer.Hold.InForce() {
			continue
		}
		cause := report.Cause
		if report.Counting {
			cause = answer.Hold.Cause
		}
		d.held, d.Notes = true, append(d.Notes, fmt.Sprintf("%s would be held until `hub approve`: %s", words.Losses(report.Count, report.Overwrites), cause))
	}
}
