package inspect

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// Tally counts changes by their action.
type Tally map[Action]int

// Summary counts the changes of some diffs.
type Summary struct {
	// Complete is false if anything could not be seen. Then there may be more changes than are counted.
	Complete bool `json:"complete"`
	// Seen counts the members that could be reached.
	Seen     int              `json:"seen"`
	Total    int              `json:"total"`
	ByAction Tally            `json:"byAction"`
	ByKind   map[string]Tally `json:"byKind"`
	ByMember map[string]Tally `json:"byMember"`
	// Conflicts and Waiting are the sums of those in the diffs.
	Conflicts int `json:"conflicts"`
	Waiting   int `json:"waiting,omitempty"`
	// Observed is the sum over the policies that would observe, if there are any.
	Observed *v1.Observed `json:"observed,omitempty"`
	// Held counts the members in which deletions would wait for approval.
	Held int `json:"held,omitempty"`
	// Skipped are the members that could not be reached.
	Skipped []string `json:"skipped,omitempty"`
	// Errors make the summary incomplete.
	Errors []string `json:"errors,omitempty"`
}

// Summarize adds diffs up.
func Summarize(diffs []*MemberDiff) Summary {
	s := Summary{Complete: true, ByAction: Tally{}, ByKind: map[string]Tally{}, ByMember: map[string]Tally{}}
	add := func(by map[string]Tally, key string, action Action) {
		if by[key] == nil {
			by[key] = Tally{}
		}
		by[key][action]++
	}
	seen := sets.New[string]()
	for _, d := range diffs {
		s.Complete = s.Complete && d.complete()
		s.Conflicts += d.Conflicts
		s.Waiting += d.Waiting
		if !d.unreached {
			seen.Insert(d.Member)
		}
		for _, change := range d.Changes {
			kind, _, _ := strings.Cut(change.Object, " ")
			s.Total++
			s.ByAction[change.Action]++
			add(s.ByKind, kind, change.Action)
			add(s.ByMember, d.Member, change.Action)
		}
		if d.Observed != nil {
			s.Observed = new(d.Observed.Plus(ptr.Deref(s.Observed, v1.Observed{})))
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
	s.Seen = seen.Len()
	return s
}

// SawNoMember reports whether some members are concerned, and none of them could be reached.
func (s Summary) SawNoMember() bool { return !s.Complete && s.Seen == 0 }

// Headline says "no changes" only if everything was seen, and is as the policies want it.
func (s Summary) Headline() string {
	switch {
	case s.SawNoMember():
		return "unknown, since no member could be seen"
	case s.Seen == 0:
		return "no changes, since no member is concerned"
	case s.Complete && s.Total+s.Conflicts+s.Waiting == 0:
		return "no changes"
	}
	text := cmp.Or(s.ByAction.String(), "nothing found to change")
	text += counted(s.Conflicts, "conflict", "conflicts") + counted(s.Waiting, "waiting", "waiting") + counted(len(s.Errors), "error", "errors")
	if !s.Complete {
		text += " (incomplete)"
	}
	return text
}

// counted returns a further item of a list, or nothing for a count of 0.
func counted(count int, one, several string) string {
	switch count {
	case 0:
		return ""
	case 1:
		return ", 1 " + one
	}
	return fmt.Sprintf(", %d %s", count, several)
}

func (t Tally) String() string {
	var parts []string
	for _, action := range []Action{Create, Update, Adopt, Replace, Patch, Withdraw, Delete, Release, Protect, Unprotect, Leave} {
		if t[action] > 0 {
			parts = append(parts, fmt.Sprintf("%d to %s", t[action], action))
		}
	}
	if t[Unsure] > 0 {
		parts = append(parts, fmt.Sprintf("%d %s", t[Unsure], Unsure))
	}
	return strings.Join(parts, ", ")
}

func (s Summary) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "Summary: %s\n", s.Headline())
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, kind := range slices.Sorted(maps.Keys(s.ByKind)) {
		fmt.Fprintf(table, "  kind\t%s\t%s\n", kind, s.ByKind[kind])
	}
	for _, member := range slices.Sorted(maps.Keys(s.ByMember)) {
		fmt.Fprintf(table, "  member\t%s\t%s\n", member, s.ByMember[member])
	}
	_ = table.Flush() // a Builder does not fail
	if s.Observed != nil {
		fmt.Fprintf(&out, "Only observed: %s.\n", s.Observed)
	}
	if s.Held > 0 {
		fmt.Fprintf(&out, "Deletions in %d members would be held until `hub approve`.\n", s.Held)
	}
	if len(s.Skipped) > 0 {
		fmt.Fprintf(&out, "Skipped as unreachable: %s\n", strings.Join(s.Skipped, ", "))
	}
	if len(s.Errors) > 0 {
		fmt.Fprintf(&out, "The first error: %s\n", s.Errors[0])
	}
	return out.String()
}
