package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"sigs.k8s.io/yaml"
)

// format is the value of --output. It is empty for text.
type format string

// newFormat adds --output. The command itself must print any further formats, in place of its text.
func newFormat(cmd *cobra.Command, further ...string) *format {
	flag := formatFlag{new(format), slices.Concat(further, []string{"json", "yaml"})}
	cmd.Flags().VarP(flag, "output", "o", flag.choices()+", in place of text")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(flag.allowed, cobra.ShellCompDirectiveNoFileComp)))
	return flag.value
}

// formatFlag implements pflag.Value.
type formatFlag struct {
	value   *format
	allowed []string
}

func (f formatFlag) String() string { return string(*f.value) }
func (formatFlag) Type() string     { return "format" }

func (f formatFlag) Set(value string) error {
	if !slices.Contains(f.allowed, value) {
		return fmt.Errorf("it is %s, not %q", f.choices(), value)
	}
	*f.value = format(value)
	return nil
}

func (f formatFlag) choices() string {
	last := len(f.allowed) - 1
	return strings.Join(f.allowed[:last], ", ") + " or " + f.allowed[last]
}

// encode returns a result in the format that was asked for.
func encode[T any](f *format, result T, text func() string) (string, error) {
	switch *f {
	case "json":
		encoded, err := json.MarshalIndent(result, "", "  ")
		return string(encoded) + "\n", err
	case "yaml":
		encoded, err := yaml.Marshal(result)
		return string(encoded), err
	}
	return text(), nil
}

func show[T any](cmd *cobra.Command, f *format, result T, text func() string) error {
	encoded, err := encode(f, result, text)
	if err == nil {
		_, err = io.WriteString(cmd.OutOrStdout(), encoded)
	}
	return err
}

func onTerminal(cmd *cobra.Command) bool {
	file, ok := cmd.OutOrStdout().(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// painter colours text only on a terminal. Every code has two digits, so that columns stay aligned.
func painter(cmd *cobra.Command) func(kind, text string) string {
	if !onTerminal(cmd) || os.Getenv("NO_COLOR") != "" {
		return func(_, text string) string { return text }
	}
	codes := map[string]string{"bad": "31", "good": "32", "busy": "33", "": "39"}
	return func(kind, text string) string { return "\x1b[" + codes[kind] + "m" + text + "\x1b[0m" }
}
