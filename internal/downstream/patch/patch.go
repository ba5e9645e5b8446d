package patch

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/gotype"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// mostCopies bounds the entries that one policy's triggers leave for the same edits.
const mostCopies = 8

// ErrRecordFull refuses a patch that would make an object's record too large.
var ErrRecordFull = errors.New("the record of its patches would take more than half of its room for annotations (128 KiB); " +
	"patch fewer fields of this object, or spread them over several")

// Patch is a partial object, and whose it is. Merging does not modify it.
type Patch struct {
	Key    downstream.Key
	Fields *unstructured.Unstructured
	// Taint is as in an engine.Desired.
	Taint *engine.Taint
	// Entry has no Edits.
	Entry Entry
	// ListKeys is as in clusters.Discovery, for the object's kind.
	ListKeys func(fields []string) (map[string]any, error)
	// HoldBlanks keeps a value that was computed from a hub list which is empty now.
	HoldBlanks bool
	// Replaces is the policy's spec.replaces. The entries of those policies count as its own earlier ones.
	Replaces []string
	// Base is the Stamp of the object as the evaluation read it, or 0 if that did not read it.
	Base uint64
	// Alone has the patch written even if that leaves edits in its trigger's earlier entry which the Change does not withdraw.
	Alone bool
}

// Merged is what came of merging one patch.
type Merged struct {
	// Changed are the fields that were not in place.
	Changed []Path
	// Conflict names a field that was left to another patch, if there is one.
	Conflict error
	// HeldBack is true if the patch may be written only along with the withdrawal of its trigger's earlier entry.
	HeldBack bool
	// lacking are those of Changed that no API server would leave out.
	lacking []Path
	// readds is true if an element that had been added was not found.
	readds bool
}

// follows reports whether an entry is one that the patch's policy has left for the same trigger.
func (p *Patch) follows(other *Entry) bool {
	own := &p.Entry
	return other.Trigger.Name == own.Trigger.Name && other.Trigger.Key() == own.Trigger.Key() && other.IsOf(own.Owner, p.Replaces)
}

// earlier returns the entries that a patch follows.
func (s *Sheet) earlier(p *Patch) (entries []*Entry) {
	for _, entry := range s.genuine {
		if p.follows(entry) && entry.keepsAny() {
			entries = append(entries, entry)
		}
	}
	return entries
}

// since returns the age of a patch. A policy stays as old as its earlier entries say, and so keeps the fields that it has won.
func (p *Patch) since(earlier []*Entry) [2]int64 {
	since := p.Entry.Since
	for _, entry := range earlier {
		since[0] = min(since[0], entry.Since[0])
	}
	return since
}

// Merge sets a patch's fields in the sheet's Object, and enters that. After an error the sheet is as it was.
func (s *Sheet) Merge(p *Patch) (Merged, error) {
	sizeBefore := s.size()
	m, err := s.begin(p)
	if err == nil {
		err = m.enter(sizeBefore)
	}
	if err != nil {
		m.rollBack()
		return Merged{}, err
	}
	return m.Merged, nil
}

// begin sets a patch's fields. The caller must follow it with enter or, also after an error of either, with rollBack.
func (s *Sheet) begin(p *Patch) (*merger, error) {
	m := &merger{
		sheet: s, patch: p, entry: new(p.Entry), earlier: s.earlier(p), own: map[string]int{},
		root: gotype.Of(p.Fields.GroupVersionKind()),
	}
	if err := m.check(); err != nil {
		return m, err
	}
	m.entry.Since = p.since(m.earlier)
	for _, same := range m.earlier {
		if same.ID != p.Entry.ID || same.Trigger != p.Entry.Trigger {
			continue
		}
		m.entry.Moment, m.entry.EmptyLists = same.Moment, same.EmptyLists // these alone are worth no write
		if m.entry.Secrecy != downstream.Secret {
			m.entry.Secrecy = same.Secrecy
		}
	}
	body := maps.Clone(p.Fields.Object)
	delete(body, "apiVersion")
	delete(body, "kind")
	err := m.mergeMap(nil, s.Object.Object, m.root.Respell(body).(map[string]any))
	m.carryOver()
	return m, err
}

func (m *merger) check() error {
	object, own := m.sheet.Object, m.entry
	if marks := downstream.MarksOf(object); marks != nil && !marks.Released && !downstream.Applied(object) {
		return &downstream.ConflictError{Key: m.sheet.key, Holder: "is a downstream whose whole body policy " + marks.PolicyName() +
			" keeps, so it cannot be patched; declare the fields in that policy, or give it useServerSideApply"}
	}
	for _, other := range m.sheet.others {
		if m.patch.follows(other) && other.Random != "" && own.Random != "" && other.Random != own.Random {
			return fmt.Errorf("%s: %w", m.sheet.key, downstream.ErrRandomChanged)
		}
	}
	return nil
}

// carryOver takes the edits that are left in an earlier entry of the very same patch, as when another hub has won a
// field. The patch is still wanted, so nobody would withdraw that entry.
func (m *merger) carryOver() {
	for _, same := range m.earlier {
		if same.ID != m.entry.ID {
			continue
		}
		for i, edit := range same.Edits {
			if !edit.dropped {
				m.keep(edit.Path.key(), &edit)
				m.drop(holding{same, &same.Edits[i]})
				m.inherited = true
			}
		}
	}
}

// leavesEarlierEdits reports whether an earlier entry that is not being withdrawn has edits that the patch does not want.
// A one-shot patch's entry is never withdrawn, so nothing waits for that.
func (m *merger) leavesEarlierEdits() bool {
	return slices.ContainsFunc(m.earlier, func(e *Entry) bool { return !e.leaving && !e.OneShot && e.keepsAny() })
}

// enter adds the patch's entry to the sheet, unless the record has no room for it. A record that is too large already
// may stay so, but not grow.
func (m *merger) enter(sizeBefore int) error {
	s, size := m.sheet, m.sheet.size()
	m.entry.Edits = m.entry.kept()
	leavesEntry := m.leavesEntry()
	if leavesEntry {
		size += len(s.textOf(m.entry)) + len(",")
	}
	switch {
	case size > largestRecord && size > sizeBefore:
		return fmt.Errorf("%s is not patched: %w", s.key, ErrRecordFull)
	case leavesEntry:
		s.add(m.entry)
	case len(m.Changed) > 0:
		s.noteSecrecy(m.entry)
	}
	return nil
}

func (m *merger) leavesEntry() bool {
	switch {
	case len(m.entry.Edits) == 0:
		return false
	case m.entry.OneShot: // only the trigger's own next evaluation has a use for it
		return m.entry.Moment != nil
	case m.inherited || len(m.Changed) > 0:
		return true
	}
	return m.copies() < mostCopies
}

// copies counts the policy's entries that have all of this patch's edits.
func (m *merger) copies() (count int) {
	shared := map[*Entry]int{}
	for key := range m.own {
		for _, h := range m.sheet.edits[key] {
			if !h.inForce() || h.entry.Owner != m.entry.Owner {
				continue
			}
			shared[h.entry]++
			if shared[h.entry] == len(m.own) {
				count++
			}
		}
	}
	return count
}
