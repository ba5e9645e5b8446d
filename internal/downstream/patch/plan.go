package patch

import (
	"cmp"
	"errors"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/downstream"
)

// ErrAwaitsPatch says that an entry was not withdrawn because the patch that follows it was not written.
var ErrAwaitsPatch = errors.New("the earlier patch stays until the one that follows it can be written")

// Withdrawal removes the entry of one patch.
type Withdrawal struct {
	Owner downstream.Owner
	ID    uint64
	// Extent is Nothing to release the fields, and Fields to take them back.
	Extent Extent
	// Heir, unless it is zero, has the entry signed anew as that owner's. No field changes.
	Heir downstream.Owner
}

// Change is all that is to be done to one object.
type Change struct {
	Patches     []*Patch
	Withdrawals []Withdrawal
}

// Result is what came of one patch.
type Result struct {
	Merged
	// Outdated is true if the patch was not written because it would change a field, and the object is no longer its Base.
	// Its trigger has to be evaluated again.
	Outdated bool
	// Undone is true if the object lacked a field of the patch.
	Undone bool
	// Dropped are the fields that the API server did not keep.
	Dropped []Path
	// Err says why this patch alone could not be merged, or was refused.
	Err error
}

// Report is what came of a Change.
type Report struct {
	// Before and After are nil if there is no such object. If nothing was changed they are the same pointer.
	Before, After *unstructured.Unstructured
	// Results has one element for each of the Patches.
	Results []Result
	// Withdrawn has one for each of the Withdrawals: nil if that was carried out or its entry is not there. If the patch that
	// follows the entry was not written, it is that patch's Err, or else ErrAwaitsPatch.
	Withdrawn []error
}

// Written reports whether a change was stored or, for a plan or a dry run, would be.
func (r Report) Written() bool { return r.After != r.Before }

// Plan returns what Write would send as the report's After, and asks nothing of the API server but the kind's schema.
func (w Writer) Plan(key downstream.Key, change Change, live *unstructured.Unstructured) Report {
	p := w.newPlanner(key, change, live)
	return p.plan(p.parts)
}

// part is what is written together or not at all: a patch with the withdrawals that undo its trigger's earlier entries, or
// one other withdrawal. It refers to them by their places in the Change.
type part struct {
	// patch is noPatch for a withdrawal alone.
	patch       int
	withdrawals []int
	// wholeMaps has Fields withdrawn as Maps.
	wholeMaps bool
}

const noPatch = -1

// planner works out what any selection of a Change's parts does to one version of an object.
type planner struct {
	Writer
	key    downstream.Key
	change Change
	live   *unstructured.Unstructured
	// parts are in the order in which to merge them: the oldest patch first, and the withdrawals last.
	parts []part
	// unused is a sheet that was opened and has not been changed, or nil.
	unused *Sheet
}

func (w Writer) newPlanner(key downstream.Key, change Change, live *unstructured.Unstructured) *planner {
	p := &planner{Writer: w, key: key.Whole(), change: change, live: live}
	if live == nil {
		return p
	}
	sheet := Open(key, live, w.Secret)
	p.unused = sheet
	ages := make([][2]int64, len(change.Patches))
	for i, patch := range change.Patches {
		ages[i] = patch.since(sheet.earlier(patch))
		p.parts = append(p.parts, part{patch: i})
	}
	slices.SortStableFunc(p.parts, func(a, b part) int {
		first, second := &change.Patches[a.patch].Entry, &change.Patches[b.patch].Entry
		return cmp.Or(slices.Compare(ages[a.patch][:], ages[b.patch][:]), cmp.Compare(first.Policy, second.Policy), cmp.Compare(first.ID, second.ID))
	})
	for i, withdrawal := range change.Withdrawals {
		entry, at := sheet.Entry(withdrawal.Owner, withdrawal.ID), -1
		if entry != nil && withdrawal.Extent != Nothing {
			at = slices.IndexFunc(p.parts[:len(change.Patches)], func(other part) bool { return change.Patches[other.patch].follows(entry) })
		}
		if at < 0 {
			at, p.parts = len(p.parts), append(p.parts, part{patch: noPatch})
		}
		p.parts[at].withdrawals = append(p.parts[at].withdrawals, i)
	}
	return p
}

func (w Withdrawal) handsOn() bool { return w.Heir != downstream.Owner{} }

// plan carries out some of the parts on a copy of the object.
//
// All patches are merged before any edit is undone. So a field that passes from a withdrawn entry to a patch is never taken
// back, and keeps the value that it first replaced.
func (p *planner) plan(parts []part) Report {
	report := Report{Before: p.live, After: p.live, Results: make([]Result, len(p.change.Patches)), Withdrawn: make([]error, len(p.change.Withdrawals))}
	if p.live == nil {
		return report
	}
	sheet := p.unused
	if sheet == nil {
		sheet = Open(p.key, p.live, p.Secret)
	}
	p.unused = nil
	p.handOn(sheet, parts)
	leaving := map[*Entry]Extent{}
	for _, part := range parts {
		if part.patch == noPatch {
			maps.Copy(leaving, p.markLeaving(sheet, part))
		}
	}
	stamp := Stamp(p.live)
	for _, part := range parts {
		if part.patch == noPatch {
			continue
		}
		result, withdrawn := p.merge(sheet, part, stamp)
		maps.Copy(leaving, withdrawn)
		report.setResult(part, result)
	}
	sheet.withdraw(leaving)
	if next := sheet.Close(); !reflect.DeepEqual(next, p.live) {
		report.After = next
	}
	return report
}

func (r Result) merged() bool { return r.Err == nil && !r.Outdated && !r.HeldBack }

// setResult also says why the part's withdrawals were not carried out, if its patch was not merged.
func (r Report) setResult(part part, result Result) {
	if part.patch != noPatch {
		r.Results[part.patch] = result
	}
	if result.merged() && len(result.Dropped) == 0 {
		return
	}
	for _, i := range part.withdrawals {
		r.Withdrawn[i] = cmp.Or(result.Err, ErrAwaitsPatch)
	}
}

func (p *planner) handOn(sheet *Sheet, parts []part) {
	for _, part := range parts {
		for _, i := range part.withdrawals {
			withdrawal := p.change.Withdrawals[i]
			if entry := sheet.Entry(withdrawal.Owner, withdrawal.ID); entry != nil && withdrawal.handsOn() {
				entry.Owner, entry.text = withdrawal.Heir, ""
			}
		}
	}
}

// markLeaving returns the entries that a part withdraws. A patch has two if one was handed on to a policy that had its own.
func (p *planner) markLeaving(sheet *Sheet, part part) map[*Entry]Extent {
	leaving := map[*Entry]Extent{}
	for _, i := range part.withdrawals {
		withdrawal := p.change.Withdrawals[i]
		if withdrawal.Extent == Fields && part.wholeMaps {
			withdrawal.Extent = Maps
		}
		for _, entry := range sheet.genuine {
			if entry.ID == withdrawal.ID && entry.Owner == withdrawal.Owner && !withdrawal.handsOn() {
				entry.leaving, leaving[entry] = true, withdrawal.Extent
			}
		}
	}
	return leaving
}

// merge merges a part's patch and returns the entries to withdraw with it, or leaves the sheet as it was.
func (p *planner) merge(sheet *Sheet, part part, stamp uint64) (result Result, leaving map[*Entry]Extent) {
	patch := p.change.Patches[part.patch]
	if p.Allow != nil {
		if err := p.Allow(p.live); err != nil {
			return Result{Err: err}, nil
		}
	}
	sizeBefore := sheet.size()
	leaving = p.markLeaving(sheet, part)
	m, err := sheet.begin(patch)
	if err == nil {
		result = Result{Merged: m.Merged, Undone: len(m.lacking) > 0}
		result.Outdated = len(m.Changed) > 0 && patch.Base != 0 && patch.Base != stamp
		result.HeldBack = !result.Outdated && (m.HeldBack || !patch.Alone && m.leavesEarlierEdits())
	}
	if err == nil && result.merged() {
		err = m.enter(sizeBefore)
	}
	result.Err = err
	if result.merged() {
		return result, leaving
	}
	m.rollBack()
	for entry := range leaving {
		entry.leaving = false
	}
	return result, nil
}
