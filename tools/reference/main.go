// Command reference writes the pages of docs/reference from the CRDs, the commands and the chart's values. It runs at
// the root of the repository.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	log.SetFlags(0)
	for name, write := range map[string]func(*page) error{"api.md": writeAPI, "commands.md": writeCommands, "chart.md": writeChart} {
		var p page
		p.paragraph("<!-- Written by `make generate`. Edit the code, not this page. -->")
		if err := write(&p); err != nil {
			log.Fatalf("%s: %v", name, err)
		}
		if err := os.WriteFile(filepath.Join("docs", "reference", name), []byte(strings.TrimSpace(p.String())+"\n"), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// page is Markdown in the making.
type page struct{ strings.Builder }

func (p *page) paragraph(text string) { p.WriteString(text + "\n\n") }

// table takes cells in Markdown. It writes nothing if there are no rows.
func (p *page) table(header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(p, "| %s |\n%s|\n", strings.Join(header, " | "), strings.Repeat("|---", len(header)))
	for _, row := range rows {
		for _, cell := range row {
			fmt.Fprintf(p, "| %s ", strings.ReplaceAll(cell, "|", `\|`))
		}
		p.WriteString("|\n")
	}
	p.WriteString("\n")
}

// prose turns a comment or a help text into one line of Markdown. What it has in backquotes stays code.
func prose(text string) string {
	parts := strings.Split(strings.Join(strings.Fields(text), " "), "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.NewReplacer("*", `\*`, "<", `\<`).Replace(parts[i])
	}
	return strings.Join(parts, "`")
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}
