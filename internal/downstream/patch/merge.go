package patch

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/gotype"
)

// longestWas bounds a replaced value in the annotation.
const longestWas = 4096

// merger merges one patch into a sheet, field by field.
type merger struct {
	Merged
	sheet *Sheet
	patch *Patch
	root  gotype.Place
	// entry is the patch's new one, and own tells by Path.key where each of its edits is.
	entry *Entry
	own   map[string]int
	// earlier are the entries that the patch follows, and inherited is true once it has taken an edit from them.
	earlier   []*Entry
	inherited bool
	// reverts take back, if run from the last to the first, all that has been done to the sheet.
	reverts []func()
}

func (m *merger) rollBack() {
	for _, revert := range slices.Backward(m.reverts) {
		revert()
	}
	m.reverts = nil
}

// set changes a field of the object. nil removes it.
func (m *merger) set(fields map[string]any, key string, value any) {
	was, had := fields[key]
	m.reverts = append(m.reverts, func() {
		fields[key] = was
		if !had {
			delete(fields, key)
		}
	})
	fields[key] = value
	if value == nil {
		delete(fields, key)
	}
}

// rewrite changes an edit of another entry.
func (m *merger) rewrite(h holding, edit Edit) {
	was := *h.edit
	m.reverts = append(m.reverts, func() { *h.edit, h.entry.text = was, "" })
	*h.edit, h.entry.text = edit, ""
}

func (m *merger) drop(h holding) { m.rewrite(h, Edit{Path: h.edit.Path, dropped: true}) }

// inherit returns a copy of the edit that some patch has made at a path, or nil. The trigger's earlier entries give it up.
// unchanged is true if this very patch has made it.
func (m *merger) inherit(key string) (inherited *Edit, unchanged bool) {
	var found Edit
	if at, twice := m.own[key]; twice { // the patch names the element twice
		found, m.entry.Edits[at].dropped = m.entry.Edits[at], true
		delete(m.own, key)
	}
	for _, h := range m.sheet.edits[key] {
		switch {
		case h.edit.dropped:
		case slices.Contains(m.earlier, h.entry):
			found, m.inherited, unchanged = *h.edit, true, h.entry.ID == m.entry.ID
			m.drop(h)
		case !h.entry.OneShot:
			found = *h.edit
		}
	}
	if found.Path == nil {
		return nil, false
	}
	return new(found), unchanged
}

func (m *merger) keep(key string, edit *Edit) {
	if edit != nil {
		m.own[key] = len(m.entry.Edits)
		m.entry.Edits = append(m.entry.Edits, *edit)
	}
}

func (m *merger) mergeMap(path Path, live, wanted map[string]any) error {
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		if err := m.mergeField(path.then(fieldStep+key), live, key, wanted[key]); err != nil {
			return err
		}
	}
	return nil
}

// mergeField merges what is wanted for one name in a map of the object. path leads to that name.
func (m *merger) mergeField(path Path, parent map[string]any, name string, wanted any) error {
	live := parent[name]
	if live != nil && formOf(live) != formOf(wanted) {
		return fmt.Errorf("%s: the patch has %s for %s, where the object has %s", m.sheet.key, formOf(wanted), path, formOf(live))
	}
	notStored := isZero(wanted) && m.root.Below(path.fields()...).OmitsEmpty
	if formOf(wanted) == scalar {
		if notStored {
			wanted = nil
		}
		if m.mergeScalar(path, live, wanted) {
			m.set(parent, name, wanted)
		}
		return nil
	}
	key := path.key()
	edit, _ := m.inherit(key)
	if live == nil && notStored {
		return nil
	}
	if live == nil {
		edit = &Edit{Path: path}
		m.Changed = append(m.Changed, path)
	}
	m.keep(key, edit)
	if elements, isList := wanted.([]any); isList {
		list, _ := live.([]any)
		list, err := m.mergeList(path, append([]any{}, list...), elements)
		m.set(parent, name, list)
		return err
	}
	if live == nil {
		live = map[string]any{}
		m.set(parent, name, live)
	}
	return m.mergeMap(path, live.(map[string]any), wanted.(map[string]any))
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
		key := place.key()
		edit, _ := m.inherit(key)
		at := find(live, place.last(), edit)
		if at < 0 {
			m.readds = m.readds || edit != nil
			edit, at = &Edit{Path: place, Beside: lookalikes(live, element)}, len(live)
			live = append(live, patternOf(place.last()))
			m.Changed, m.lacking = append(m.Changed, place), append(m.lacking, place)
		}
		m.keep(key, edit)
		if fields, isMap := live[at].(map[string]any); isMap && strings.HasPrefix(place.last(), keyStep) {
			err = m.mergeMap(place, fields, element.(map[string]any))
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

// mergeScalar enters the edit of one scalar, and reports whether it has to be set. nil stands for one that is absent.
func (m *merger) mergeScalar(path Path, live, wanted any) bool {
	key, value := path.key(), digestOf(wanted)
	if rival := m.rival(key, value); rival != nil {
		m.Conflict = &downstream.ConflictError{Key: m.sheet.key, Holder: fmt.Sprintf(
			"an older patch wants %s otherwise, and wins: that of policy %s of hub %s, for trigger %s", path, rival.PolicyName(), rival.Hub, rival.Trigger.Key())}
		return false
	}
	m.want(key, value)
	inPlace := sameScalar(live, wanted)
	m.HeldBack = m.HeldBack || !inPlace && m.blanks(key)
	edit, unchanged := m.inherit(key)
	switch {
	case inPlace && edit != nil && edit.Value != value && !unchanged: // the owner has set what is wanted, so it is the owner's
		edit = nil
	case !inPlace && (edit == nil || edit.Value != digestOf(live)): // no patch has set what is there, so that is the base
		edit = m.replacing(path, live)
	}
	if edit != nil {
		edit.Value = value
	}
	m.keep(key, edit)
	m.alignCopies(key, edit, inPlace)
	if !inPlace {
		m.Changed = append(m.Changed, path)
	}
	if !inPlace && (live != nil || !isZero(wanted)) {
		m.lacking = append(m.lacking, path)
	}
	return !inPlace
}

// want tells the patches that are merged later what this one has for a scalar.
func (m *merger) want(key, value string) {
	before := m.sheet.wanted[key]
	m.reverts = append(m.reverts, func() { m.sheet.wanted[key] = before })
	m.sheet.wanted[key] = append(before, holding{m.entry, &Edit{Value: value}})
}

// alignCopies takes a scalar from the entries that want it otherwise, and gives the rest the same base as the patch's own
// edit. That is nil if the scalar is the owner's.
func (m *merger) alignCopies(key string, own *Edit, inPlace bool) {
	for _, h := range m.sheet.edits[key] {
		switch {
		case h.edit.dropped || h.entry.OneShot:
		case own == nil || h.edit.Value != own.Value:
			m.drop(h)
		case !inPlace:
			m.rewrite(h, *own)
		}
	}
}

// replacing keeps no value of a Secret, since annotations are shown where data is not.
func (m *merger) replacing(path Path, was any) *Edit {
	if was == nil {
		return &Edit{Path: path}
	}
	text := encode(was)
	if len(text) > longestWas || m.sheet.key.Resource.String() == "secrets" && path[0] != fieldStep+"metadata" {
		return &Edit{Path: path, Stays: true}
	}
	return &Edit{Path: path, Was: json.RawMessage(text)}
}

// rival returns a patch that wants another value, and is not to give way. Between two of one age, the one in place stays.
func (m *merger) rival(key, value string) *Entry {
	wins := func(h holding) bool {
		return h.inForce() && h.edit.Value != value && !m.patch.follows(h.entry) && (m.entry.OneShot || !m.olderThan(h.entry))
	}
	for _, h := range slices.Concat(m.sheet.edits[key], m.sheet.wanted[key]) {
		if wins(h) {
			return h.entry
		}
	}
	for _, h := range m.sheet.strangers[key] {
		if h.entry.Hub != m.entry.Hub && wins(h) {
			return h.entry
		}
	}
	return nil
}

// olderThan compares the triggers within one policy, and otherwise the policies.
func (m *merger) olderThan(other *Entry) bool {
	if other.IsOf(m.entry.Owner, m.patch.Replaces) {
		return m.entry.Since[1] < other.Since[1]
	}
	return m.entry.Since[0] < other.Since[0]
}

// blanks reports whether the trigger's earlier patch has set a scalar from a hub list that is empty now.
func (m *merger) blanks(key string) bool {
	return m.patch.HoldBlanks && slices.ContainsFunc(m.sheet.edits[key], func(h holding) bool {
		return h.inForce() && slices.Contains(m.earlier, h.entry) && h.entry.ClusterID == m.entry.ClusterID && h.entry.ID != m.entry.ID &&
			h.entry.Marks(m.sheet.Object).LacksAnyOf(m.entry.EmptyLists)
	})
}
