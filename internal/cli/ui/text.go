package ui

import (
	"fmt"
	"html/template"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// badge shows a state by a sign and a word as well as by colour.
type badge struct{ Tone, Word string }

func (b badge) Sign() string {
	return map[string]string{"bad": "✕", "busy": "●", "good": "✓", "idle": "–"}[b.Tone]
}

func badgeOfItem(state inspect.State) badge {
	tones := map[inspect.State]string{
		inspect.InSync: "good", inspect.Stale: "busy", inspect.Exempt: "idle", inspect.Held: "bad", inspect.Missing: "bad",
		inspect.Undecided: "idle", inspect.Unknown: "bad",
	}
	return badge{tones[state], string(state)}
}

func (s *Server) functions() template.FuncMap {
	return template.FuncMap{
		"link": s.link, "objectLink": s.objectLink, "command": s.command, "token": func() string { return s.Token },
		"badge": func(tone, word string) badge { return badge{tone, word} }, "itemBadge": badgeOfItem,
		"policyLink": s.policyLink, "triggerLink": s.triggerLink, "int": func(n int32) int { return int(n) },
		"text": words.Printable, "spans": spans, "when": when, "plural": plural, "span": duration.HumanDuration, "few": words.Few,
		"looks": func(line ...string) step { return step{Command: s.command(line...)} }, "lines": strings.Lines, "hasPrefix": strings.HasPrefix,
	}
}

// link takes names and values of the query in turn, and leaves out the empty.
func (s *Server) link(path string, query ...string) string {
	values := url.Values{"token": {s.Token}}
	for pair := range slices.Chunk(query, 2) {
		if pair[1] != "" {
			values.Set(pair[0], pair[1])
		}
	}
	return path + "?" + values.Encode()
}

// policyLink takes a name as commands do. It returns "" if the hub has no such policy.
func (s *Server) policyLink(name string) string {
	if _, bare, hasGroup := strings.Cut(name, ":"); len(s.Feed.Latest().named[name]) == 0 && (!hasGroup || len(s.Feed.Latest().named[bare]) == 0) {
		return ""
	}
	return s.link("/policy", "name", name)
}

const onTheHub = " on the hub"

// triggerLink is objectLink for a trigger of a policy, which is the hub's object if the policy says so.
func (s *Server) triggerLink(member, policy, trigger string) string {
	if named := s.Feed.Latest().named[policy]; trigger != "" && len(named) > 0 && named[0].Spec.TriggerSource == v1.TriggerSourceHub {
		trigger = strings.TrimSuffix(trigger, onTheHub) + onTheHub
	}
	return s.objectLink(member, trigger)
}

// objectLink takes an object as messages name it. It returns "" for what is none.
func (s *Server) objectLink(member, described string) string {
	address, isObject := addressOf(described)
	if !isObject {
		return ""
	}
	where := ""
	if address.OnHub {
		where = "hub"
	}
	return s.link("/object", "member", member, "kind", address.Kind, "namespace", address.Namespace, "name", address.Name, "on", where)
}

func addressOf(described string) (address inspect.Address, isObject bool) {
	described, address.OnHub = strings.CutSuffix(strings.TrimPrefix(described, "the patch of "), onTheHub)
	address.Kind, address.Name, isObject = strings.Cut(described, " ")
	if namespace, name, isNamespaced := strings.Cut(address.Name, "/"); isNamespaced {
		address.Namespace, address.Name = namespace, name
	}
	return address, isObject
}

var plainWord = regexp.MustCompile(`^[\w./:=@,-]+$`)

// command is a line for a POSIX shell, in which each word stays one.
func (s *Server) command(line ...string) string {
	quoted := slices.Concat(line, s.Flags)
	for i, word := range quoted {
		if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(words.Printable(word), "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// spans cuts a message into pairs of plain text and what follows that in backticks.
func spans(message string) [][]string {
	return slices.Collect(slices.Chunk(strings.Split(words.Printable(message), "`"), 2))
}

// when is exact to the minute, so that a page does not change with each second.
func when(at time.Time) string {
	text, away := at.UTC().Format("2 Jan 2006 15:04 MST"), time.Until(at).Round(time.Minute)
	switch {
	case away > 0:
		return fmt.Sprintf("%s (in %s)", text, duration.HumanDuration(away))
	case away < 0:
		return fmt.Sprintf("%s (%s ago)", text, duration.HumanDuration(-away))
	}
	return text
}

func plural(count int, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", count, many)
}

// few is the beginning of a list that may be as long as the fleet is large.
type few[T any] struct {
	Items []T
	More  int
}

func first[T any](limit int, all []T) few[T] {
	shown := min(limit, len(all))
	return few[T]{all[:shown], len(all) - shown}
}
