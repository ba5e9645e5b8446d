// Package listing prints an inventory while it is being taken. Whatever a cluster has put in a name or a message stays text.
package listing

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"sigs.k8s.io/yaml"

	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// Writer prints each batch at once. Close completes the document.
type Writer interface {
	Write([]inspect.Item) error
	Close() error
}

// New returns the Writer for a format.
func New(format string, out io.Writer) (Writer, error) {
	switch format {
	case "table":
		return &table{out: out}, nil
	case "json":
		return &list{out: out, open: "[\n", between: ",\n", end: "\n]\n", encode: json.Marshal}, nil
	case "yaml":
		return &list{out: out, encode: func(item any) ([]byte, error) { return yaml.Marshal([]any{item}) }}, nil
	case "csv":
		s := &sheet{csv.NewWriter(out)}
		return s, s.out.Write([]string{"member", "policy", "kind", "namespace", "name", "patch", "state", "detail", "trigger", "sources", "exception", "until"})
	}
	return nil, fmt.Errorf("--output is table, json, yaml or csv, not %q", format)
}

// table widens a column when a batch needs it, since earlier rows have been printed.
type table struct {
	out    io.Writer
	widths [7]int
	begun  bool
}

func (t *table) Write(items []inspect.Item) error {
	var rows [][7]string
	if !t.begun && len(items) > 0 {
		rows, t.begun = append(rows, [7]string{"MEMBER", "POLICY", "KIND", "NAMESPACE", "NAME", "STATE", "DETAIL"}), true
	}
	for _, i := range items {
		if i.Patch {
			i.Kind += "(patch)"
		}
		rows = append(rows, [7]string{i.Member, cmp.Or(i.Policy, "-"), cmp.Or(i.Kind, "-"), cmp.Or(i.Namespace, "-"), cmp.Or(i.Name, "-"), string(i.State), i.Detail})
	}
	for r := range rows {
		for c := range rows[r] {
			rows[r][c] = words.Printable(rows[r][c])
			t.widths[c] = max(t.widths[c], utf8.RuneCountInString(rows[r][c]))
		}
	}
	var text strings.Builder
	for _, row := range rows {
		line := ""
		for c, cell := range row[:len(row)-1] {
			line += fmt.Sprintf("%-*s  ", t.widths[c], cell)
		}
		text.WriteString(strings.TrimRight(line+row[len(row)-1], " ") + "\n")
	}
	_, err := io.WriteString(t.out, text.String())
	return err
}

func (t *table) Close() (err error) {
	if !t.begun {
		_, err = io.WriteString(t.out, "No objects.\n")
	}
	return err
}

// list is an array of JSON or YAML.
type list struct {
	out                io.Writer
	open, between, end string
	encode             func(any) ([]byte, error)
	begun              bool
}

func (l *list) Write(items []inspect.Item) error {
	var text []byte
	for _, item := range items {
		encoded, err := l.encode(item)
		if err != nil {
			return err
		}
		before := l.open
		if l.begun {
			before = l.between
		}
		text, l.begun = append(append(text, before...), encoded...), true
	}
	_, err := l.out.Write(text)
	return err
}

func (l *list) Close() error {
	end := "[]\n"
	if l.begun {
		end = l.end
	}
	_, err := io.WriteString(l.out, end)
	return err
}

type sheet struct{ out *csv.Writer }

func (s *sheet) Write(items []inspect.Item) error {
	var rows [][]string
	for _, i := range items {
		until := ""
		if !i.Until.IsZero() {
			until = i.Until.Format(time.RFC3339)
		}
		row := []string{
			i.Member, i.Policy, i.Kind, i.Namespace, i.Name, strconv.FormatBool(i.Patch), string(i.State), i.Detail, i.Trigger, strings.Join(i.Sources, "; "), i.Exception, until,
		}
		for c := range row {
			row[c] = inert(words.Printable(row[c]))
		}
		rows = append(rows, row)
	}
	return s.out.WriteAll(rows)
}

func (s *sheet) Close() error { return s.out.WriteAll(nil) }

// inert keeps a spreadsheet from taking a cell for a formula.
func inert(cell string) string {
	if strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
		return "'" + cell
	}
	return cell
}
