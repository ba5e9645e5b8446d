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
		"commandOf": func(line []string) string { return s.command(line...) }, "int": func(n int32) int { return int(n) },
		"text": words.Printable, "spans": spans, "when": when, "plural": plural,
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

// objectLink takes an object as messages name it. It returns "" for what is none.
func (s *Server) objectLink(member, described string) string {
	resource, name, isObject := strings.Cut(strings.TrimPrefix(described, "the patch of "), " ")
	if !isObject {
		return ""
	}
	namespace, bare, namespaced := strings.Cut(strings.TrimSuffix(name, " on the hub"), "/")
	if !namespaced {
		namespace, bare = "", namespace
	}
	return s.link("/object", "member", member, "kind", resource, "namespace", namespace, "name", bare)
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
		return fmt.Sprintf("%s (in %s)", text, duration.ShortHumanDuration(away))
	case away < 0:
		return fmt.Sprintf("%s (%s ago)", text, duration.ShortHumanDuration(-away))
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
