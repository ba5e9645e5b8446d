package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	authorizationv1 "k8s.io/api/authorization/v1"

	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/cli/ask"
	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/login"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// The values of --via.
const (
	viaServer  = "server"
	viaMembers = "members"
)

// inspection has the flags of the commands that look into members.
type inspection struct {
	*target
	hubNamespace, via string
	// member and access are nil for a command that has no such flags.
	member *string
	access *memberAccess
	login  login.Options
	format *format
}

func newInspection(cmd *cobra.Command, memberUsage string, formats ...string) *inspection {
	i := &inspection{target: newTarget(cmd), format: newFormat(cmd, formats...)}
	i.addMemberFlags(cmd, memberUsage)
	return i
}

func (i *inspection) addMemberFlags(cmd *cobra.Command, memberUsage string) {
	i.member = i.memberFlag(cmd, memberUsage)
	cmd.Flags().StringVar(&i.hubNamespace, "hub-namespace", app.DefaultNamespace, "the hub's own namespace")
	i.addAccessFlags(cmd)
	i.addViaFlag(cmd)
}

func (i *inspection) addAccessFlags(cmd *cobra.Command) {
	i.access = i.memberAccessFlags(cmd, "reach the one member through this kubeconfig context, not with its Secret on the hub")
	i.login.AddFlags(cmd.Flags())
}

func (i *inspection) addViaFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&i.via, "via", "", "server to have the hub look into the members, or members to do so from here (default whichever works)")
}

// options are for looking into the members from this process.
func (i *inspection) options() (o inspect.Options, err error) {
	o.Namespace = i.hubNamespace
	if o.Config, err = i.config(); err != nil {
		return o, err
	}
	if o.Client, err = i.client(); err != nil {
		return o, err
	}
	o.Credentials, err = i.login.Credentials()
	return o, err
}

// openOn opens the hub of a snapshot, with the members' own credentials.
func (i *inspection) openOn(ctx context.Context, snapshot *report.Snapshot) (*inspect.Hub, error) {
	options, err := i.options()
	if err != nil {
		return nil, err
	}
	options.Namespace = cmp.Or(options.Namespace, snapshot.HubNamespace(), app.DefaultNamespace)
	return inspect.Open(ctx, options, snapshot)
}

func (i *inspection) open(cmd *cobra.Command) (*inspect.Hub, error) {
	_, snapshot, err := i.read(cmd)
	if err != nil {
		return nil, err
	}
	h, err := i.openOn(cmd.Context(), snapshot)
	if err != nil || !i.access.given() {
		return h, err
	}
	if h.Direct, err = i.access.target().config(); err != nil {
		h.Close()
		return nil, err
	}
	return h, nil
}

// routeTo says where questions go. open is for those that are answered here.
func (i *inspection) routeTo(open func(context.Context) (*inspect.Hub, error)) (*ask.Hub, error) {
	config, err := i.config()
	direct := i.access != nil && i.access.given()
	switch {
	case direct && *i.member == "":
		return nil, errors.New("--member-context needs --member")
	case direct && i.via == viaServer:
		return nil, errors.New("the hub's server cannot use your --member-context")
	case i.via == viaServer:
		return &ask.Hub{Server: config}, err
	case i.via == viaMembers || direct && i.via == "":
		return &ask.Hub{Open: open}, err
	case i.via != "":
		return nil, fmt.Errorf("--via is server or members, not %q", i.via)
	}
	return &ask.Hub{Server: config, Open: open}, err
}

// route is routeTo for a command that tells of notes and progress on standard error.
func (i *inspection) route(cmd *cobra.Command) (*ask.Hub, error) {
	to, err := i.routeTo(func(context.Context) (*inspect.Hub, error) { return i.open(cmd) })
	if err != nil {
		return nil, err
	}
	to.Say = func(line string) { cmd.PrintErrln(words.Printable(line)) }
	if errorsGoToTerminal(cmd) {
		to.Progress = showProgress(cmd.ErrOrStderr())
	}
	return to, nil
}

// holdsCredentials reports whether the user may read the Secrets of the hub's namespace.
func (i *inspection) holdsCredentials(ctx context.Context) bool {
	review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{
		ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: "get", Resource: "secrets", Namespace: i.hubNamespace},
	}}
	hub, err := i.client()
	return err == nil && hub.Create(ctx, review) == nil && review.Status.Allowed
}
