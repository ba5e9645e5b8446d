package report

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// Cause is problems that differ only in where they are.
type Cause struct {
	Reason string `json:"reason"`
	// Message has * where the problems have the names of their own triggers or members.
	Message  string       `json:"message"`
	Problems []v1.Problem `json:"problems"`
}

var name = regexp.MustCompile(`\w([\w.-]*\w)?`)

// Group sorts problems by their causes, the commonest first.
func Group(problems []v1.Problem) (causes []Cause) {
	places := map[[2]string]int{}
	for _, p := range problems {
		_, trigger, _ := strings.Cut(p.Trigger, " ")
		own := append(strings.Split(trigger, "/"), p.Member)
		general := name.ReplaceAllStringFunc(p.Message, func(word string) string {
			if slices.Contains(own, word) {
				return "*"
			}
			return word
		})
		at, known := places[[2]string{p.Reason, general}]
		if !known {
			at, places[[2]string{p.Reason, general}] = len(causes), len(causes)
			causes = append(causes, Cause{Reason: p.Reason, Message: p.Message})
		}
		if causes[at].Message != p.Message {
			causes[at].Message = general
		}
		causes[at].Problems = append(causes[at].Problems, p)
	}
	slices.SortStableFunc(causes, func(a, b Cause) int { return cmp.Compare(len(b.Problems), len(a.Problems)) })
	return causes
}

// problems are those that a member's status has. It has at least one if it is failing.
func (a AssignmentStatus) problems(member string) []v1.Problem {
	problems := slices.Clone(a.Problems)
	if len(problems) == 0 && a.rank() == failing {
		problems = []v1.Problem{{Reason: a.Reason, Message: a.Message}}
	}
	for i := range problems {
		problems[i].Member = member
	}
	return problems
}

// Problems returns a policy's, and the members that have more than their status holds.
func (s Status) Problems(p PolicyStatus) (problems []v1.Problem, haveMore []string) {
	for _, m := range s.Members {
		for _, a := range m.Assignments {
			if a.Policy != p.Name || a.Group != p.Group {
				continue
			}
			problems = append(problems, a.problems(m.Name)...)
			ofTriggers := slices.DeleteFunc(slices.Clone(a.Problems), func(p v1.Problem) bool { return p.Trigger == "" })
			if a.Reason != v1.ReasonMemberNotReady && int(a.FailedTriggers+a.WaitingTriggers) > len(ofTriggers) {
				haveMore = append(haveMore, m.Name)
			}
		}
	}
	return problems, haveMore
}

// Merge adds to the problems that status has those of other triggers.
func Merge(stored, found []v1.Problem) []v1.Problem {
	known := sets.New[[2]string]()
	for _, p := range stored {
		known.Insert([2]string{p.Member, p.Trigger})
	}
	return slices.Concat(stored, slices.DeleteFunc(found, func(p v1.Problem) bool { return p.Trigger != "" && known.Has([2]string{p.Member, p.Trigger}) }))
}

func causesText(causes []Cause, style Style) string {
	var out strings.Builder
	for _, cause := range causes {
		fmt.Fprintf(&out, "%s (%d): %s\n", style.Paint("bad", cause.Reason), len(cause.Problems), words.Printable(cause.Message))
		for _, p := range cause.Problems {
			fmt.Fprintf(&out, "  %s\n", words.Printable(strings.TrimSuffix(p.Member+": "+p.Trigger, ": ")))
		}
	}
	return out.String()
}
