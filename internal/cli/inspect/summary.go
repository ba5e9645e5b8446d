package inspect

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// Tally counts changes by their action.
type Tally map[Action]int

// Summary counts the changes of some diffs.
type Summary struct {
	Total    int              `json:"total"`
	ByAction Tally            `json:"byAction"`
	ByKind   map[string]Tally `json:"byKind"`
	ByMember map[string]Tally `json:"byMember"`
	// Held counts the members in which deletions would wait for approval.
	Held int `json:"held,omitempty"`
	// Skipped are the members that could not be reached.
	Skipped []string `json:"skipped,omitempty"`
	// Errors make the summary incomplete.
	Errors []string `json:"errors,omitempty"`
}

// Summarize adds diffs up.
func Summarize(diffs []*MemberDiff) Summary {
	s := Summary{ByAction: Tally{}, ByKind: map[string]Tally{}, ByMember: map[string]Tally{}}
	add := func(by map[string]Tally, key string, action Action) {
		if by[key] == nil {
			by[key] = Tally{}
		}
		by[key][action]++
	}
	for _, d := range diffs {
		for _, change := range d.Changes {
			kind, _, _ := strings.Cut(change.Object, " ")
			s.Total++
			s.ByAction[change.Action]++
			add(s.ByKind, kind, change.Action)
			add(s.ByMember, d.Member, change.Action)
		}
		if d.held {
			s.Held++
		}
		if d.Skipped && !slices.Contains(s.Skipped, d.Member) {
			s.Skipped = append(s.Skipped, d.Member)
		}
		for _, failure := range d.Errors {
			s.Errors = append(s.Errors, v1.Problem{Member: d.Member, Message: failure}.String())
		}
	}
	return s
}

func (t Tally) String() string {
	var parts []string
	for _, action := range []Action{Create, Update, Adopt, Replace, Patch, Withdraw, Delete, Release, Leave} {
		if t[action] > 0 {
			parts = append(parts, fmt.Sprintf("%d to %s", t[action], action))
		}
	}
	return strings.Join(parts, ", ")
}

func (s Summary) String() string {
	var out strings.Builder
	if s.Total == 0 {
		out.WriteString("Summary: no changes\n")
	} else {
		fmt.Fprintf(&out, "Summary: %s\n", s.ByAction)
	}
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, kind := range slices.Sorted(maps.Keys(s.ByKind)) {
		fmt.Fprintf(table, "  kind\t%s\t%s\n", kind, s.ByKind[kind])
	}
	for _, member := range slices.Sorted(maps.Keys(s.ByMember)) {
		fmt.Fprintf(table, "  member\t%s\t%s\n", member, s.ByMember[member])
	}
	_ = table.Flush() // a Builder does not fail
	if s.Held > 0 {
		fmt.Fprintf(&out, "Deletions in %d members would be held until `hub approve`.\n", s.Held)
	}
	if len(s.Skipped) > 0 {
		fmt.Fprintf(&out, "Skipped as unreachable: %s\n", strings.Join(s.Skipped, ", "))
	}
	if len(s.Errors) > 0 {
		fmt.Fprintf(&out, "Incomplete, with %d errors. The first: %s\n", len(s.Errors), s.Errors[0])
	}
	return out.String()
}
