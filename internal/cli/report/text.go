package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/legacy"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

const (
	// membersShown keeps a large fleet to one screen, since failures come first.
	membersShown = 20
	// With more policies than this, the matrix has numbers for headings and signs for cells.
	widePolicies = 5
	maxCell      = 110
)

// Style says how to show a Status.
type Style struct {
	// Paint colours text by its kind: "bad", "busy" or "good". All results must gain the same length.
	Paint func(kind, text string) string
	// All shows every member.
	All bool
}

func (style Style) state(s State, text string) string {
	return style.Paint(s.Tone(), text)
}

// Word is the state in one word.
func (s State) Word() string {
	if s.Ready && s.Reason != v1.ReasonSkipped && s.Reason != v1.ReasonNoMembers && s.Reason != v1.ReasonObserving {
		return "Ready"
	}
	return s.Reason
}

// sinceText ends a line about a failure.
func (s State) sinceText() string {
	return noteIf(s.rank() == failing && !s.Since.IsZero(), "not Ready since "+s.Since.Format(time.RFC3339))
}

// cell is the state in a matrix: a word if there is room, or else a sign.
func (s State) cell(wide bool) string {
	if wide {
		return s.Word()
	}
	return []string{failing: "X", pending: "~", fine: "."}[s.rank()]
}

func (s Status) banner(style Style) string {
	if s.Hub.State != HubDown {
		return ""
	}
	return fmt.Sprintf("%s in %s: %s\n\n", style.Paint("bad", "The hub is not running"), s.Hub.Namespace, s.Hub.Message)
}

// table aligns rows of cells.
func table(out *strings.Builder, rows [][]string) {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(w, strings.TrimRight(strings.Join(row, "\t"), "\t"))
	}
	_ = w.Flush() // a Builder does not fail
}

func oneLine(message string) string {
	return words.Printable(words.Clip(strings.Join(strings.Fields(message), " "), maxCell))
}

// Overview shows the policies, and then members by policies.
func (s Status) Overview(style Style) string {
	var out strings.Builder
	out.WriteString(s.banner(style))
	plain := func(text string) string { return style.Paint("", text) }
	wide := len(s.Policies) <= widePolicies
	rows, heading := [][]string{{"#", "POLICY", plain("STATE"), "MEMBERS", "DOWNSTREAMS", "MESSAGE"}}, []string{"MEMBER", plain("STATE")}
	for i, p := range s.Policies {
		rows = append(rows, []string{fmt.Sprint(i + 1), p.Name, style.state(p.State, p.Word()), fmt.Sprintf("%d/%d", p.ReadyMembers, p.Members), outputs(p.Downstreams, p.Patches), oneLine(p.Message)})
		column := p.Name
		if !wide {
			column = fmt.Sprint(i + 1)
		}
		if p.Group != legacy.Group { // its rules' policies have the columns
			heading = append(heading, plain(column))
		}
	}
	if len(s.Policies) == 0 {
		rows = [][]string{{"No policies."}}
	}
	table(&out, rows)
	out.WriteString("\n")

	rows = [][]string{heading}
	for _, m := range s.shown(style) {
		row := []string{m.Name, style.state(m.State, m.Word())}
		for _, p := range s.Policies {
			if p.Group == legacy.Group {
				continue
			}
			cell := plain("-")
			if i := slices.IndexFunc(m.Assignments, func(a AssignmentStatus) bool { return a.Policy == p.Name && a.Group == p.Group }); i >= 0 {
				a := m.Assignments[i]
				cell = style.state(a.State, a.cell(wide))
			}
			row = append(row, cell)
		}
		if m.rank() == failing {
			row = append(row, oneLine(m.Message)+m.sinceText())
		}
		rows = append(rows, row)
	}
	if len(s.Members) == 0 {
		return out.String() + "No members. Add one with `hub join`.\n"
	}
	table(&out, rows)
	if !wide {
		out.WriteString("\nX failing   ~ pending   . Ready   - not selected\n")
	}
	return out.String() + s.rest(style)
}

func (s Status) shown(style Style) []MemberStatus {
	if style.All {
		return s.Members
	}
	return s.Members[:min(len(s.Members), membersShown)]
}

func (s Status) rest(style Style) string {
	var counts [fine + 1]int
	hidden := s.Members[len(s.shown(style)):]
	for _, m := range hidden {
		counts[m.worst()]++
	}
	if len(hidden) == 0 {
		return ""
	}
	return fmt.Sprintf("and %d more members: %d failing, %d pending, %d Ready (--all shows them)\n", len(hidden), counts[failing], counts[pending], counts[fine])
}

func noteIf(holds bool, note string) string {
	if !holds {
		return ""
	}
	return " (" + note + ")"
}

func outputs(downstreams, patches int32) string {
	if patches == 0 {
		return fmt.Sprint(downstreams)
	}
	return fmt.Sprintf("%d+%d patched", downstreams, patches)
}

// Detail shows each policy of a Status with its rollout, errors and held deletions.
func (s Status) Detail(style Style) string {
	var parts []string
	for _, p := range s.Policies {
		text := fmt.Sprintf("%s: %s, %s%s\n", p.Name, style.state(p.State, p.Word()), words.Printable(p.Message), p.sinceText())
		if p.Group != legacy.Group {
			text += s.narrowedTo(p).detail(p, style)
		}
		parts = append(parts, text)
	}
	return s.banner(style) + strings.Join(parts, "\n")
}

// narrowedTo returns the members of one policy, each with only its assignment.
func (s Status) narrowedTo(p PolicyStatus) (narrowed Status) {
	for _, m := range s.Members {
		m.Assignments = slices.DeleteFunc(slices.Clone(m.Assignments), func(a AssignmentStatus) bool { return a.Policy != p.Name })
		if len(m.Assignments) > 0 {
			narrowed.Members = append(narrowed.Members, m)
		}
	}
	return narrowed
}

func (s Status) detail(p PolicyStatus, style Style) string {
	var out, trouble strings.Builder
	if r := p.Rollout; r != nil {
		fmt.Fprintf(&out, "Rollout: wave %s, %d of %d members updated, %d failed; waiting for %s\n", cmp.Or(r.Wave, "(none yet)"), r.UpdatedMembers, p.Members, r.FailedMembers, r.WaitingFor)
	}
	if p.Observed != nil {
		fmt.Fprintf(&out, "Compliant: %s, with %s\n", p.Compliant, p.Observed)
	}
	trouble.WriteString(causesText(p.Causes, style))
	rows := [][]string{{"MEMBER", style.Paint("", "STATE"), "TRIGGERS", "FAILED", "WAITING", "DOWNSTREAMS", "REVISION", "EXEMPT", "SKIPPED"}}
	if p.Observed != nil {
		rows[0] = append(rows[0], "OBSERVED")
	}
	for _, m := range s.shown(style) {
		a := m.Assignments[0]
		rows = append(rows, []string{
			m.Name, style.state(a.State, a.Word()), fmt.Sprint(a.Triggers), fmt.Sprint(a.FailedTriggers), fmt.Sprint(a.WaitingTriggers),
			outputs(a.Downstreams, a.Patches) + noteIf(a.Old, "old"), cmp.Or(a.Revision, "-") + noteIf(a.Behind && a.Revision != "", "behind"),
			fmt.Sprint(a.ExemptTriggers), fmt.Sprint(a.SkippedTriggers),
		})
		if a.Observes() {
			rows[len(rows)-1] = append(rows[len(rows)-1], a.Observed.String())
		}
		if p.Causes == nil {
			for _, problem := range a.problems("") {
				fmt.Fprintf(&trouble, "%s: %s: %s\n", m.Name, style.Paint("bad", problem.Reason), words.Printable(problem.String()))
			}
		}
		trouble.WriteString(Held(m.Name, a.Held))
	}
	out.WriteString("\n")
	table(&out, rows)
	out.WriteString(s.rest(style))
	if trouble.Len() > 0 {
		out.WriteString("\n" + trouble.String())
	}
	return out.String()
}

// Held lists a member's held deletions, one on a line, under their cause.
func Held(member string, held *v1.HeldDeletions) string {
	if held == nil {
		return ""
	}
	text := fmt.Sprintf("%s: %s, held because %s\n", member, words.Losses(held.Count, held.Overwrites), held.Cause)
	for _, object := range held.Objects {
		text += "  " + words.Printable(object) + "\n"
	}
	if more := int(held.Count) - len(held.Objects); more > 0 {
		text += fmt.Sprintf("  and %d more\n", more)
	}
	return text
}
