package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fleetgen/fleetgen/internal/cli/ask"
	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/internal/cli/listing"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

type inventoryCommand struct {
	*inspection
	question ask.Inventory
	states   []string
	output   string
}

func newInventory() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inventory",
		Short: "List what the policies keep in the members, and what they lack",
		Long: "Compares each member with the latest policies and sources. An object is in sync, stale, exempt, held or missing, or\n" +
			"undecided if its policy only observes. " +
			"What cannot be looked at is listed as unknown, and the exit code is then 1.",
		Example: "  hub inventory --policy default-deny --state missing\n  hub inventory --source fleetgen-sources/regcred --state stale\n" +
			"  hub inventory --state exempt -o csv",
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
	}
	c, flags := &inventoryCommand{inspection: &inspection{target: newTarget(cmd)}}, cmd.Flags()
	c.addMemberFlags(cmd, "only this member")
	flags.StringSliceVar(&c.question.PolicyNames, "policy", nil, "only these policies, as NAME or NAMESPACE/NAME")
	flags.StringSliceVar(&c.states, "state", nil, "only these states: in-sync, stale, exempt, held, missing, undecided")
	flags.StringVar(&c.question.Kind, "kind", "", "only this kind, such as NetworkPolicy or networkpolicies")
	flags.StringVarP(&c.question.Namespace, "namespace", "n", "", "only this namespace")
	flags.StringVar(&c.question.Name, "name", "", "only objects of this name")
	flags.StringVar(&c.question.Source, "source", "", "only what is made from this source, as NAME or NAMESPACE/NAME")
	flags.StringVar(&c.question.Text, "search", "", "only what has this name, or is in a member, policy or namespace of it; also KIND/NAME; * is any text")
	flags.StringVarP(&c.output, "output", "o", "table", "table, json, yaml or csv")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		out, err := listing.New(c.output, cmd.OutOrStdout())
		if err := errors.Join(err, c.readStates()); err != nil {
			return err
		}
		to, err := c.route(cmd)
		if err != nil {
			return err
		}
		c.question.Members = strings.Fields(*c.member)
		return c.list(cmd, to, out)
	}
	return cmd
}

func (c *inventoryCommand) readStates() error {
	for _, text := range c.states {
		state := inspect.State(strings.ReplaceAll(strings.ToLower(text), "-", " "))
		if !slices.Contains(inspect.States, state) {
			return fmt.Errorf("--state is in-sync, stale, exempt, held, missing or undecided, not %q", text)
		}
		c.question.States = append(c.question.States, state)
	}
	return nil
}

func (c *inventoryCommand) list(cmd *cobra.Command, to *ask.Hub, out listing.Writer) error {
	var incomplete []string
	idle := 0
	err := ask.Stream(cmd.Context(), to, c.question, func(stock inspect.Stock) error {
		idle += stock.Idle
		if slices.ContainsFunc(stock.Items, func(i inspect.Item) bool { return i.State == inspect.Unknown }) {
			incomplete = append(incomplete, stock.Member)
		}
		return out.Write(stock.Items)
	})
	if err != nil {
		return err
	}
	if err := out.Close(); err != nil {
		return err
	}
	noteIdle(cmd.ErrOrStderr(), idle)
	if len(incomplete) > 0 {
		return fmt.Errorf("the list is incomplete for %s", words.Few(incomplete))
	}
	return nil
}
