package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/fleetgen/fleetgen/internal/cli/ask"
	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// namesTrigger reports whether the argument is KIND/NAME. A namespaced policy that it could name comes first.
func (c *statusCommand) namesTrigger(cmd *cobra.Command, args []string) (bool, error) {
	if len(args) == 0 || !strings.Contains(args[0], "/") || strings.Contains(args[0], ":") {
		return false, nil
	}
	snapshot, err := report.Read(cmd.Context(), c.hub)
	if err != nil {
		return false, err
	}
	_, err = snapshot.Find(args[0], *c.namespace)
	return errors.Is(err, report.ErrNoPolicy), nil
}

func (c *statusCommand) followTrigger(cmd *cobra.Command, argument string) error {
	to, err := c.inspection.routeTo(func(ctx context.Context) (*inspect.Hub, error) {
		snapshot, err := report.Read(ctx, c.hub)
		if err == nil {
			err = snapshot.ReadHeartbeats(ctx, c.leases, c.inspection.hubNamespace)
		}
		if err != nil {
			return nil, err
		}
		return c.inspection.openOn(ctx, snapshot)
	})
	if err != nil {
		return err
	}
	kind, name, _ := strings.Cut(argument, "/")
	question := ask.Trigger{Address: inspect.Address{Kind: kind, Namespace: cmp.Or(*c.namespace, "default"), Name: name}}
	ctx, cancel := context.WithCancel(cmd.Context())
	defer cancel()
	if c.timeout > 0 {
		defer time.AfterFunc(c.timeout, cancel).Stop()
	}
	for shown := ""; ; {
		began := time.Now()
		status, err := ask.Once(ctx, to, question)
		switch {
		case ctx.Err() != nil:
			return fmt.Errorf("gave up before %s was served everywhere", argument)
		case err != nil:
			return err
		}
		text, err := encode(c.format, status, func() string { return triggerText(status, painter(cmd), c.all) })
		if text != shown {
			fmt.Fprint(cmd.OutOrStdout(), c.separator(cmd, shown == "")+text)
			shown = text
		}
		switch {
		case err != nil || status.Served || !c.wait && !c.watch && !c.check:
			return err
		case !status.Wanted:
			return fmt.Errorf("no member wants %s", status.Trigger)
		case c.check:
			return fmt.Errorf("%s is not served everywhere", status.Trigger)
		}
		select {
		case <-ctx.Done():
		case <-time.After(max(time.Second, time.Since(began))): // A large fleet is looked into at most half of the time.
		}
	}
}

// worstProgressFirst orders the rows of a hub trigger.
var worstProgressFirst = []inspect.Progress{inspect.Failing, inspect.Unseen, inspect.Pending, inspect.Excepted, inspect.Served, inspect.Unwanted}

func triggerText(status *inspect.TriggerStatus, paint func(kind, text string) string, all bool) string {
	const rowsShown = 20
	var out strings.Builder
	switch {
	case len(status.Members) == 0:
		return fmt.Sprintf("%s: %s: no policy that selects a member takes its kind for a hub trigger\n", words.Printable(status.Trigger), paint("bad", "no member wants it"))
	case !status.Wanted:
		fmt.Fprintf(&out, "%s: %s; check the names and labels of members in it\n\n", words.Printable(status.Trigger), paint("bad", "no member wants it"))
	case status.Served:
		fmt.Fprintf(&out, "%s: %s in every member that wants it\n\n", words.Printable(status.Trigger), paint("good", "served"))
	default:
		fmt.Fprintf(&out, "%s: %s in every member that wants it\n\n", words.Printable(status.Trigger), paint("busy", "not yet served"))
	}
	rows := slices.SortedStableFunc(slices.Values(status.Members), func(a, b inspect.Serving) int {
		return slices.Index(worstProgressFirst, a.State) - slices.Index(worstProgressFirst, b.State)
	})
	if !all {
		rows = rows[:min(len(rows), rowsShown)]
	}
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "MEMBER\tPOLICY\tSTATE\tDETAIL")
	for _, row := range rows {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", row.Member, row.Policy, row.State, words.Printable(row.Detail))
	}
	_ = table.Flush() // A Builder does not fail.
	if more := len(status.Members) - len(rows); more > 0 {
		fmt.Fprintf(&out, "and %d more, which do no worse (--all shows them)\n", more)
	}
	return out.String()
}
