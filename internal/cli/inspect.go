package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/login"
)

// inspection has the flags of the commands that look into members.
type inspection struct {
	*target
	hubNamespace string
	member       *string
	access       *memberAccess
	login        login.Options
	format       *format
}

func newInspection(cmd *cobra.Command, memberUsage string, formats ...string) *inspection {
	i := &inspection{target: newTarget(cmd), format: newFormat(cmd, formats...)}
	i.member = i.memberFlag(cmd, memberUsage)
	cmd.Flags().StringVar(&i.hubNamespace, "hub-namespace", app.DefaultNamespace, "the hub's own namespace")
	i.addAccessFlags(cmd)
	return i
}

func (i *inspection) addAccessFlags(cmd *cobra.Command) {
	i.access = i.memberAccessFlags(cmd, "reach the one member through this kubeconfig context, not with its Secret on the hub")
	i.login.AddFlags(cmd.Flags())
}

// openOn opens the hub of a snapshot, with the members' own credentials.
func (i *inspection) openOn(ctx context.Context, snapshot *report.Snapshot) (*inspect.Hub, error) {
	config, err := i.config()
	if err != nil {
		return nil, err
	}
	c, err := i.client()
	if err != nil {
		return nil, err
	}
	credentials, err := i.login.Credentials()
	if err != nil {
		return nil, err
	}
	h, err := inspect.Open(ctx, config, c, cmp.Or(i.hubNamespace, snapshot.HubNamespace(), app.DefaultNamespace), snapshot)
	if err != nil {
		return nil, err
	}
	h.Credentials = credentials
	return h, nil
}

func (i *inspection) open(cmd *cobra.Command) (*inspect.Hub, error) {
	_, snapshot, err := i.read(cmd)
	if err != nil {
		return nil, err
	}
	h, err := i.openOn(cmd.Context(), snapshot)
	if err != nil {
		return nil, err
	}
	if errorsGoToTerminal(cmd) {
		h.Progress = showProgress(cmd.ErrOrStderr())
	}
	if h.LostExceptions != "" {
		cmd.PrintErrln("Warning:", h.LostExceptions)
	}
	if *i.member != "" {
		_, err = h.Member(*i.member)
	} else if i.access.given() {
		err = errors.New("--member-context needs --member")
	}
	if err == nil && i.access.given() {
		h.Direct, err = i.access.target().config()
	}
	if err != nil {
		h.Close()
		return nil, err
	}
	return h, nil
}
