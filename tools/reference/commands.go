package main

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fleetgen/fleetgen/internal/cli"
)

// sharedFrom is how many commands must have a flag, the same in all, for it to be described only once.
const sharedFrom = 4

// flag is a row of a table of flags.
type flag struct{ name, preset, meaning string }

func writeCommands(p *page) error {
	commands := runnable(cli.New())
	p.paragraph("# Commands and flags")
	p.paragraph("This is what `hub COMMAND --help` prints. [Seeing the fleet](../seeing.md) says which to use.")
	var overview [][]string
	uses := map[flag]int{}
	for _, command := range commands {
		anchor := strings.ReplaceAll(command.CommandPath(), " ", "-")
		overview = append(overview, []string{"[" + code(command.CommandPath()) + "](#" + anchor + ")", prose(command.Short)})
		for _, f := range flagsOf(command) {
			uses[f]++
		}
	}
	p.table([]string{"Command", "Does"}, overview)

	// Whose namespace a flag names differs between commands, so each says it.
	maps.DeleteFunc(uses, func(f flag, count int) bool { return count < sharedFrom || strings.Contains(f.name, "namespace") })
	shared := slices.SortedFunc(maps.Keys(uses), func(a, b flag) int { return cmp.Compare(a.name, b.name) })
	for _, command := range commands {
		writeCommand(p, command, shared)
	}
	p.paragraph("## Shared flags")
	writeFlags(p, shared)
	return nil
}

func writeCommand(p *page, command *cobra.Command, shared []flag) {
	p.paragraph("## " + command.CommandPath())
	p.paragraph(prose(cmp.Or(command.Long, command.Short+".")))
	p.paragraph(strings.TrimSpace("```text\n"+command.UseLine()+"\n\n"+command.Example) + "\n```")
	var own []flag
	var others []string
	for _, f := range flagsOf(command) {
		if slices.Contains(shared, f) {
			others = append(others, f.name)
		} else {
			own = append(own, f)
		}
	}
	writeFlags(p, own)
	if len(others) > 0 {
		p.paragraph("[Shared flags](#shared-flags): " + strings.Join(others, ", ") + ".")
	}
}

func writeFlags(p *page, flags []flag) {
	var rows [][]string
	for _, f := range flags {
		rows = append(rows, []string{f.name, f.preset, f.meaning})
	}
	p.table([]string{"Flag", "Default", "Meaning"}, rows)
}

func runnable(parent *cobra.Command) (commands []*cobra.Command) {
	for _, command := range parent.Commands() {
		if command.HasSubCommands() {
			commands = append(commands, runnable(command)...)
		} else if !command.Hidden {
			commands = append(commands, command)
		}
	}
	return commands
}

func flagsOf(command *cobra.Command) (flags []flag) {
	add := func(f *pflag.Flag) {
		if f.Hidden {
			return
		}
		name := code("--" + f.Name)
		if f.Shorthand != "" {
			name += " (" + code("-"+f.Shorthand) + ")"
		}
		preset := f.DefValue
		if preset == "false" || preset == "[]" {
			preset = ""
		}
		_, usage := pflag.UnquoteUsage(f)
		flags = append(flags, flag{name, code(preset), prose(usage)})
	}
	command.LocalFlags().VisitAll(add)
	command.InheritedFlags().VisitAll(add)
	return flags
}
