package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"sigs.k8s.io/yaml"
)

// format is the value of --output. It is empty for text.
type format string

func newFormat(cmd *cobra.Command) *format {
	f := new(format)
	cmd.Flags().VarP(f, "output", "o", "json or yaml, in place of text")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions([]string{"json", "yaml"}, cobra.ShellCompDirectiveNoFileComp)))
	return f
}

func (f *format) String() string { return string(*f) }
func (*format) Type() string     { return "format" }

func (f *format) Set(value string) error {
	if value != "json" && value != "yaml" {
		return fmt.Errorf("it is json or yaml, not %q", value)
	}
	*f = format(value)
	return nil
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
