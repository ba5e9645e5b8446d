package simulation

import (
	"fmt"
	"strings"
	"time"
)

// property is one of those that the package's comment lists.
type property string

const (
	noLoss  property = "No loss"
	budget  property = "Budget"
	waves   property = "Waves"
	truth   property = "Truth"
	modes   property = "Modes"
	rest    property = "Rest"
	preview property = "Preview"
	crash   property = "Crash"
)

// violation is why a seed fails.
type violation struct {
	property property
	// policy describes the one that is concerned, if that is known.
	policy, text string
	// history is what led to it.
	history []string
}

func newViolation(broken property, p *policy, format string, values ...any) *violation {
	v := &violation{property: broken, text: fmt.Sprintf(format, values...)}
	if p != nil {
		v.policy = fmt.Sprintf(" [%s: %s]", p.name, p.family)
	}
	return v
}

func (v *violation) String() string {
	shown := v.history[max(len(v.history)-*steps, 0):]
	return fmt.Sprintf("%s: %s%s\n%s", v.property, v.text, v.policy, strings.Join(shown, "\n"))
}

// violate, fail and note are called with the run's mutex held.
func (r *run) violate(broken property, p *policy, format string, values ...any) {
	r.fail(newViolation(broken, p, format, values...))
}

func (r *run) fail(v *violation) {
	if r.violation == nil {
		v.history, r.violation = r.history, v
	}
}

func (r *run) note(format string, values ...any) {
	r.history = append(r.history, fmt.Sprintf("%9.3f  ", time.Since(r.began).Seconds())+fmt.Sprintf(format, values...))
}

func (r *run) say(format string, values ...any) {
	r.locked(func() { r.note(format, values...) })
}

func (r *run) failed() (v *violation) {
	r.locked(func() { v = r.violation })
	return v
}

func (f *family) String() string {
	words := []string{string(f.shape), "triggered by " + f.triggerKind, fmt.Sprintf("limits %d and %d", f.limit, f.fleetLimit)}
	for _, option := range []struct {
		on   bool
		word string
	}{
		{f.generateExisting, "generateExisting"}, {f.oneShot, "one-shot"}, {f.adopts, "adopts"}, {f.adoptsIdentical, "adopts what is identical"},
		{f.serverSide, "server-side"},
		{f.disagrees, "triggers disagree"}, {f.legacy, "legacy"}, {f.waves, "waves"}, {f.stagesSources, "staged sources"},
	} {
		if option.on {
			words = append(words, option.word)
		}
	}
	return strings.Join(words, ", ")
}

// describe says what a write did.
func describe(k key, before, after *object) string {
	switch {
	case after == nil || after.terminating && !before.terminating:
		return fmt.Sprint("deletes ", k)
	case before == nil:
		return fmt.Sprintf("creates %s for %s with %v", k, after.Policy, after.body())
	}
	text := fmt.Sprint("updates ", k)
	for _, name := range before.fields.changed(after.fields) {
		text += fmt.Sprintf(" %s=%s", name, after.fields[name])
	}
	if before.Policy != after.Policy {
		text += ", now of " + after.Policy
	}
	if after.protected != before.protected {
		text += fmt.Sprint(", now protected: ", after.protected)
	}
	if after.Released && !before.Released {
		text += ", now released"
	}
	return text
}
