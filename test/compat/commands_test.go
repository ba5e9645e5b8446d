package compat

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/fleetgen/fleetgen/internal/cli"
	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/internal/cli/report"
)

func TestCommandsAndFlagsAreKept(t *testing.T) {
	var offered []string
	for _, command := range commandsUnder(cli.New()) {
		offered = append(offered, command.CommandPath())
		command.Flags().VisitAll(func(f *pflag.Flag) {
			offered = append(offered, line(command.CommandPath(), "--"+f.Name, f.Value.Type(), "default="+f.DefValue))
			if f.Shorthand != "" {
				offered = append(offered, line(command.CommandPath(), "-"+f.Shorthand, "is --"+f.Name))
			}
		})
	}
	offered = append(offered, jsonFields("hub status prints ", reflect.TypeFor[report.Status]())...)
	offered = append(offered, jsonFields("hub explain prints ", reflect.TypeFor[inspect.Explanation]())...)
	offered = append(offered, jsonFields("hub diff prints ", reflect.TypeFor[[]inspect.MemberDiff]())...)
	offered = append(offered, jsonFields("hub diff --summary prints ", reflect.TypeFor[inspect.Summary]())...)
	offered = append(offered, jsonFields("hub inventory prints ", reflect.TypeFor[[]inspect.Item]())...)
	offered = append(offered, jsonFields("hub rollout status prints ", reflect.TypeFor[report.Rollout]())...)
	keep(t, "commands", offered)
}

func commandsUnder(parent *cobra.Command) (all []*cobra.Command) {
	for _, command := range parent.Commands() {
		all = append(append(all, command), commandsUnder(command)...)
	}
	return all
}

func jsonFields(path string, t reflect.Type) (lines []string) {
	switch t.Kind() {
	case reflect.Pointer:
		return jsonFields(path, t.Elem())
	case reflect.Slice:
		return jsonFields(path+"[]", t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
			case name == "-":
			case name != "":
				lines = append(lines, jsonFields(path+"."+name, field.Type)...)
			case field.Anonymous:
				lines = append(lines, jsonFields(path, field.Type)...)
			}
		}
		return lines
	}
	return []string{line(path, t.Kind().String())}
}

func TestChartValuesAreKept(t *testing.T) {
	text, err := os.ReadFile("../../charts/fleetgen/values.yaml")
	require.NoError(t, err)
	var values map[string]any
	require.NoError(t, yaml.Unmarshal(text, &values))
	keep(t, "chart", keys("", values))
}

func keys(prefix string, values map[string]any) (paths []string) {
	for key, value := range values {
		inner, _ := value.(map[string]any)
		paths = append(append(paths, prefix+key), keys(prefix+key+".", inner)...)
	}
	return paths
}
