package patch

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

const (
	// longestWas bounds a replaced value in the annotation.
	longestWas = 4096
	// mostCopies bounds the entries that one policy's triggers leave for the same edits.
	mostCopies = 8
)

// Patch is a partial object, and whose it is.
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
}

// Merged is what came of Sheet.Merge.
type Merged struct {
	// Changed are the fields that were not in place.
	Changed []Path
	// Conflict names a field that was left to another patch, if there is one.
	Conflict error
	// HeldBack is true if nothing may be written until the trigger's earlier patch has been withdrawn.
	HeldBack bool
	// lacking are those of Changed that no API server would leave out.
	lacking []Path
	// readds is true if an element that had been added was not found.
	readds bool
}

// merger is one call of Merge.
type merger struct {
	Merged
	sheet *Sheet
	patch *Patch
	entry *Entry
	// inherited is true once it has taken an edit from the trigger's earlier entries.
	inherited bool
}

// Merge sets a patch's fields in the sheet's Object, and enters that. After an error the sheet is of no use.
func (s *Sheet) Merge(p *Patch) (Merged, error) {
	m := &merger{sheet: s, patch: p, entry: new(p.Entry)}
	if err := m.check(); err != nil {
		return Merged{}, err
	}
	if same := s.Entry(p.Entry.Owner, p.Entry.ID); same != nil && same.Trigger == p.Entry.Trigger { // these alone are worth no write
		m.entry.Moment, m.entry.EmptyLists = same.Moment, same.EmptyLists
		if m.entry.Secrecy != downstream.Secret {
			m.entry.Secrecy = same.Secrecy
		}
	}
	body := maps.Clone(p.Fields.Object)
	delete(body, "apiVersion")
	delete(body, "kind")
	if err := m.mergeMap(nil, s.Object.Object, body); err != nil {
		return Merged{}, err
	}
	if m.leavesEntry() {
		s.genuine = append(s.genuine, m.entry)
	} else if len(m.Changed) > 0 {
		s.noteSecrecy(m.entry)
	}
	return m.Merged, nil
}

func (m *merger) check() error {
	object, own := m.sheet.Object, m.entry
	if marks := downstream.MarksOf(object); marks != nil && !marks.Released && !downstream.Applied(object) {
		return &downstream.ConflictError{Key: m.sheet.key, Holder: "is a downstream whose whole body policy " + marks.PolicyName() +
			" keeps, so it cannot be patched; declare the fields in that policy, or give it useServerSideApply"}
	}
	for _, other := range m.sheet.others {
		if m.isEarlier(other) && other.Random != "" && own.Random != "" && other.Random != own.Random {
			return fmt.Errorf("%s: %w", m.sheet.key, downstream.ErrRandomChanged)
		}
	}
	return nil
}

func (m *merger) leavesEntry() bool {
	switch {
	case m.entry.OneShot: // only the trigger's own next evaluation has a use for it
		return m.entry.Moment != nil
	case m.inherited || len(m.Changed) > 0:
		return true
	}
	copies := 0
	for _, other := range m.sheet.genuine {
		lacks := func(edit Edit) bool { return other.edit(edit.Path) == nil }
		if other.Owner == m.entry.Owner && !slices.ContainsFunc(m.entry.Edits, lacks) {
			copies++
		}
	}
	return copies < mostCopies
}

// isEarlier reports whether an entry is of the same policy and trigger.
func (m *merger) isEarlier(other *Entry) bool {
	return other.SamePolicy(m.entry.Owner) && other.Trigger.Key() == m.entry.Trigger.Key()
}

// inherit returns the edit that some patch has made at a path, or nil. The trigger's earlier entries give it up.
func (m *merger) inherit(path Path) (inherited *Edit) {
	if own := m.entry.edit(path); own != nil { // the patch names the element twice
		inherited = new(*own)
		m.entry.drop(path)
	}
	for _, other := range m.sheet.genuine {
		edit := other.edit(path)
		if edit == nil {
			continue
		}
		if other.OneShot && !m.isEarlier(other) {
			continue
		}
		inherited = new(*edit)
		if m.isEarlier(other) {
			m.inherited = true
			other.drop(path)
		}
	}
	return inherited
}

func (m *merger) keep(edit *Edit) {
	if edit != nil {
		m.entry.Edits = append(m.entry.Edits, *edit)
	}
}

func (m *merger) mergeMap(path Path, live, wanted map[string]any) error {
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		merged, err := m.mergeValue(path.then(fieldStep+key), live[key], wanted[key])
		if err != nil {
			return err
		}
		if merged != nil {
			live[key] = merged
		}
	}
	return nil
}

// mergeValue returns what is to stand in place of live, which may be nil.
func (m *merger) mergeValue(path Path, live, wanted any) (any, error) {
	if live != nil && formOf(live) != formOf(wanted) {
		return nil, fmt.Errorf("%s: the patch has %s for %s, where the object has %s", m.sheet.key, formOf(wanted), path, formOf(live))
	}
	if formOf(wanted) == scalar {
		return m.mergeScalar(path, live, wanted), nil
	}
	edit := m.inherit(path)
	if live == nil {
		edit = &Edit{Path: path}
		m.Changed = append(m.Changed, path)
	}
	m.keep(edit)
	if elements, isList := wanted.([]any); isList {
		list, _ := live.([]any)
		return m.mergeList(path, append([]any{}, list...), elements)
	}
	fields, _ := live.(map[string]any)
	if fields == nil {
		fields = map[string]any{}
	}
	return fields, m.mergeMap(path, fields, wanted.(map[string]any))
}

const scalar = "a scalar"

func formOf(value any) string {
	switch value.(type) {
	case map[string]any:
		return "a map"
	case []any:
		return "a list"
	}
	return scalar
}

func (m *merger) mergeList(path Path, live, wanted []any) (_ []any, err error) {
	var keys map[string]any
	if slices.ContainsFunc(wanted, func(element any) bool { return formOf(element) != scalar }) {
		keys, err = m.patch.ListKeys(path.fields())
	}
	if err != nil {
		return nil, err
	}
	for _, element := range wanted {
		place := path.then(stepTo(element, keys))
		edit := m.inherit(place)
		at := find(live, place.last(), edit)
		if at < 0 {
			m.readds = m.readds || edit != nil
			edit, at = &Edit{Path: place, Beside: lookalikes(live, element)}, len(live)
			live = append(live, patternOf(place.last()))
			m.Changed, m.lacking = append(m.Changed, place), append(m.lacking, place)
		}
		m.keep(edit)
		if strings.HasPrefix(place.last(), keyStep) {
			err = m.mergeMap(place, live[at].(map[string]any), element.(map[string]any))
		}
		if err != nil {
			return nil, err
		}
	}
	return live, nil
}

func lookalikes(list []any, element any) (digests []string) {
	for _, other := range list {
		if contains(other, element) {
			digests = append(digests, digestOf(other))
		}
	}
	return digests
}

func (m *merger) mergeScalar(path Path, live, wanted any) any {
	value := valueOf(path, wanted)
	if rival := m.rival(path, value); rival != nil {
		m.Conflict = &downstream.ConflictError{Key: m.sheet.key, Holder: fmt.Sprintf(
			"an older patch wants %s otherwise, and wins: that of policy %s of hub %s, for trigger %s", path, rival.PolicyName(), rival.Hub, rival.Trigger.Key())}
		return live
	}
	inPlace := live != nil && valueOf(path, live) == value
	m.HeldBack = m.HeldBack || !inPlace && m.blanks(path)
	edit := m.inherit(path)
	for _, loser := range m.sheet.holders(path) {
		if loser.edit(path).Value != value {
			loser.drop(path)
		}
	}
	if !inPlace {
		m.Changed = append(m.Changed, path)
	}
	if !inPlace && (live != nil || !isZero(wanted)) {
		m.lacking = append(m.lacking, path)
	}
	if !inPlace && edit == nil {
		edit = m.replacing(path, live)
	}
	if edit != nil {
		edit.Value = value
	}
	m.keep(edit)
	if inPlace {
		return live
	}
	return wanted
}

// replacing keeps no value of a Secret, since annotations are shown where data is not.
func (m *merger) replacing(path Path, was any) *Edit {
	text := encode(was)
	switch {
	case was == nil:
		return &Edit{Path: path}
	case len(text) > longestWas, m.sheet.key.Resource.String() == "secrets" && path[0] != fieldStep+"metadata":
		return &Edit{Path: path, Stays: true}
	}
	return &Edit{Path: path, Was: json.RawMessage(text)}
}

// rival returns a patch that wants another value, and is not to give way. Between two of one age, the one in place stays.
func (m *merger) rival(path Path, value string) *Entry {
	strangers := slices.DeleteFunc(slices.Clone(m.sheet.others), func(e *Entry) bool { return e.Hub == m.entry.Hub || e.OneShot })
	for _, other := range append(m.sheet.holders(path), strangers...) {
		edit := other.edit(path)
		younger := slices.Compare(other.Since[:], m.entry.Since[:]) > 0
		if other.Policy != m.entry.Policy {
			younger = other.Since[0] > m.entry.Since[0]
		}
		if edit != nil && edit.Value != value && !m.isEarlier(other) && (!younger || m.entry.OneShot) {
			return other
		}
	}
	return nil
}

func (m *merger) blanks(path Path) bool {
	return m.patch.HoldBlanks && slices.ContainsFunc(m.sheet.holders(path), func(other *Entry) bool {
		return m.isEarlier(other) && other.Owner == m.entry.Owner && other.Marks(m.sheet.Object).LacksAnyOf(m.entry.EmptyLists) && other.ID != m.entry.ID
	})
}
