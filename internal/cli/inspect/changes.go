package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/write"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// add puts a policy's findings in its diff. runs are all of the member's.
func (d *MemberDiff) add(r *run, runs []*run, findings []*finding) {
	for _, t := range r.triggers() {
		d.addProblem(t.Key.String(), r.problemOf(t))
	}
	// All patches of an object are one write, whose diff is shown once.
	sent, shown := map[downstream.Key][]engine.Desired{}, sets.New[downstream.Key]()
	first, last := map[downstream.Key]*unstructured.Unstructured{}, map[downstream.Key]*unstructured.Unstructured{}
	for _, change := range r.Changes {
		object := change.Key.Whole()
		if first[object], last[object] = cmp.Or(first[object], change.Before), change.After; change.Desired.Object != nil {
			sent[object] = append(sent[object], change.Desired)
		}
	}
	for _, f := range d.addUnsure(r, findings) {
		change, object := f.change(r.View), f.key.Whole()
		switch {
		case change.Action == Create || change.Action == Replace: // The diff of a new object shows no defaults.
			change.Diff = maskOf(*f.desired).diff(f.before, f.desired.Object)
		case change.Action == Patch && shown.Has(object):
			change.Action = ""
		case change.Action != "" && change.Action != Release && last[object] != nil && !shown.Has(object):
			shown.Insert(object)
			change.Diff = maskOf(sent[object]...).diff(first[object], last[object])
		}
		if change.Action == "" || change.Action == Update && change.Diff == "" {
			change = Change{Action: f.protectionChange(), Object: change.Object}
		}
		if change.Action != "" {
			d.Changes = append(d.Changes, change)
		}
		switch {
		case f.Problem == nil || f.Problem.LacksKind && change.Action == Create:
		case f.Problem.Reason == v1.ReasonUnprotected, f.Problem.Reason == v1.ReasonIncomplete && f.after != nil: // It is written all the same.
			d.Notes = append(d.Notes, f.Problem.Message)
		case f.desired != nil:
			d.addProblem(f.trigger.Key.String(), f.Problem)
		default:
			d.addProblem("", f.Problem)
		}
	}
	d.addSuccessions(r, runs)
	if r.View != nil && r.View.Observes() && r.assignment.Spec.Removal == "" {
		d.Observed, d.Notes = &r.Observed, append(d.Notes, "it only observes, and would count "+r.Observed.String())
	}
	if r.Unprotected != nil {
		d.Notes = append(d.Notes, "unprotected: "+r.Unprotected.Message)
	}
	for _, problem := range r.Skipped {
		d.addOnce("skipped, as onKindMissing allows: " + problem.Message)
	}
	for _, fault := range r.Faults {
		d.addProblem("", fault)
	}
	d.Idle = r.idle()
	d.account = &budget.Account{Budget: r.assignment.Spec.Budget, Status: &r.Asked, Current: true, Leaving: r.assignment.Spec.Removal != ""}
}

// addSuccessions shows the objects that a successor takes from a policy which leaves, before that can hand them over.
func (d *MemberDiff) addSuccessions(r *run, runs []*run) {
	for _, other := range runs {
		if other == r || other.Preview == nil || r.View == nil || r.assignment.Spec.Removal == "" {
			continue
		}
		for _, f := range other.findings() {
			if marks := marksOf(f.before); marks != nil && f.key.Patch == 0 && marks.Owner == r.View.Owner() && !marks.Released {
				d.Changes = append(d.Changes, Change{Action: Release, Object: f.key.String(), Note: "it passes to policy " + other.name() + "; the object stays"})
			}
		}
	}
}

// marksOf takes an object that may be nil.
func marksOf(object *unstructured.Unstructured) *downstream.Marks {
	return downstream.MarksOf(cmp.Or(object, &unstructured.Unstructured{}))
}

// change has no Action if nothing would happen, and no Diff yet.
func (f *finding) change(view *access.View) Change {
	change, marks := Change{Object: f.key.Whole().String()}, marksOf(f.before)
	switch {
	case f.removal != nil && f.removal.Need == decide.Unwanted && f.before != nil:
		change.Action, change.Note = actionOf(f.removal)
	case f.desired != nil && f.key.Patch == 0 && f.Problem != nil && f.Problem.LacksKind && !view.Observes(): // The policy may be about to generate its CRD.
		change.Action = Create
	case f.after == nil || f.desired == nil:
	case f.key.Patch != 0:
		change.Action = Patch
	case f.before == nil:
		change.Action = Create
	case f.replaced():
		change.Action = Replace
	case marks == nil || !view.Owner().SamePolicy(marks.Owner) || marks.ToReplace || marks.Released && !marks.OneShot:
		change.Action = Adopt
	case downstream.Edited(f.before):
		change.Action, change.Note = Update, "overwrites a hand edit by "+downstream.LastEditor(f.before)
	default:
		change.Action = Update
	}
	return change
}

func actionOf(removal *write.Removal) (action Action, note string) {
	switch decision := removal.Decision; {
	case decision.Destroys() && removal.Key.Patch != 0:
		return Withdraw, decision.Why
	case decision.Destroys():
		return Delete, decision.Why
	case removal.Key.Patch != 0:
		return Release, decision.Why + "; the patch's fields stay"
	default:
		return Release, decision.Why + "; the object stays"
	}
}

func (d *MemberDiff) addOnce(note string) {
	if !slices.Contains(d.Notes, note) {
		d.Notes = append(d.Notes, note)
	}
}

// addProblem enters a problem, which may be nil. trigger is empty if it concerns none.
func (d *MemberDiff) addProblem(trigger string, problem *health.Problem) {
	switch {
	case problem == nil:
	case problem.Reason == health.ReasonRedacted:
		d.Changes = append(d.Changes, Change{Action: Unsure, Object: "trigger " + trigger, Note: problem.Message})
	case problem.Reason == v1.ReasonConflict:
		d.Conflicts, d.Notes = d.Conflicts+1, append(d.Notes, "conflict: "+problem.Message)
	case problem.Reason == v1.ReasonWaiting && trigger == "":
		d.Waiting++
		d.addOnce("the policy would wait" + strings.TrimPrefix(problem.Message, "waiting"))
	case problem.Reason == v1.ReasonWaiting:
		d.Waiting, d.Notes = d.Waiting+1, append(d.Notes, "trigger "+trigger+" would wait"+strings.TrimPrefix(problem.Message, "waiting"))
	default:
		d.Errors = append(d.Errors, v1.Problem{Trigger: trigger, Message: problem.Message}.String())
	}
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
