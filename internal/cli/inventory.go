package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/internal/cli/listing"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

type inventoryCommand struct {
	*inspection
	filter           inspect.Filter
	policies, states []string
	output           string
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
	c.member = c.memberFlag(cmd, "only this member")
	c.addAccessFlags(cmd)
	flags.StringVar(&c.hubNamespace, "hub-namespace", app.DefaultNamespace, "the hub's own namespace")
	flags.StringSliceVar(&c.policies, "policy", nil, "only these policies, as NAME or NAMESPACE/NAME")
	flags.StringSliceVar(&c.states, "state", nil, "only these states: in-sync, stale, exempt, held, missing, undecided")
	flags.StringVar(&c.filter.Kind, "kind", "", "only this kind, such as NetworkPolicy or networkpolicies")
	flags.StringVarP(&c.filter.Namespace, "namespace", "n", "", "only this namespace")
	flags.StringVar(&c.filter.Name, "name", "", "only objects of this name")
	flags.StringVar(&c.filter.Source, "source", "", "only what is made from this source, as NAME or NAMESPACE/NAME")
	flags.StringVarP(&c.output, "output", "o", "table", "table, json, yaml or csv")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		out, err := listing.New(c.output, cmd.OutOrStdout())
		if err := errors.Join(err, c.readStates()); err != nil {
			return err
		}
		h, err := c.open(cmd)
		if err != nil {
			return err
		}
		defer h.Close()
		if err := c.readScope(h); err != nil {
			return err
		}
		return c.list(cmd, h, out)
	}
	return cmd
}

func (c *inventoryCommand) readStates() error {
	for _, text := range c.states {
		state := inspect.State(strings.ReplaceAll(strings.ToLower(text), "-", " "))
		if !slices.Contains(inspect.States, state) {
			return fmt.Errorf("--state is in-sync, stale, exempt, held, missing or undecided, not %q", text)
		}
		c.filter.States = append(c.filter.States, state)
	}
	return nil
}

func (c *inventoryCommand) readScope(h *inspect.Hub) error {
	if *c.member != "" {
		c.filter.Members = []string{*c.member}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(c.policies))) {
		named, err := h.Find(name, "")
		if err != nil {
			return err
		}
		if len(named.Policies) == 0 {
			return fmt.Errorf("policy %s has no generate rule that runs", name)
		}
		c.filter.Policies = append(c.filter.Policies, named.Policies...)
	}
	return nil
}

func (c *inventoryCommand) list(cmd *cobra.Command, h *inspect.Hub, out listing.Writer) error {
	var incomplete []string
	idle := 0
	for stock := range h.Inventory(cmd.Context(), c.filter) {
		if err := errors.Join(cmd.Context().Err(), out.Write(stock.Items)); err != nil {
			return err
		}
		idle += stock.Idle
		if slices.ContainsFunc(stock.Items, func(i inspect.Item) bool { return i.State == inspect.Unknown }) {
			incomplete = append(incomplete, stock.Member)
		}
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
