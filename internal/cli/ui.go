package cli

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/internal/cli/ui"
	"github.com/fleetgen/fleetgen/internal/controller/shard"
)

func newUI() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "ui",
		Short:   "Show the fleet in a browser",
		Long:    "Serves a read-only page on loopback, with your own access to the hub, and prints its URL. Whoever has that URL sees what you may.",
		Example: "  hub ui\n  hub ui --port 8080",
		Args:    cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
	}
	i := &inspection{target: newTarget(cmd)}
	i.addViaFlag(cmd)
	i.login.AddFlags(cmd.Flags())
	cmd.Flags().StringVar(&i.hubNamespace, "hub-namespace", "", "the hub's own namespace (default: look for its heartbeats)")
	port := cmd.Flags().Uint16("port", 0, "port of 127.0.0.1 to listen on (default any that is free)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctrl.SetLogger(logr.Discard()) // the page tells of failures
		klog.SetLogger(logr.Discard())
		feed, err := startFeed(cmd.Context(), i)
		if err != nil {
			return err
		}
		listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", *port))
		if err != nil {
			return err
		}
		page := &ui.Server{Feed: feed, Token: rand.Text()}
		page.Questions, err = i.routeTo(func(ctx context.Context) (*inspect.Hub, error) { return i.openOn(ctx, feed.Latest().Snapshot) })
		if err != nil {
			return errors.Join(err, listener.Close())
		}
		for _, name := range []string{"kubeconfig", "context"} {
			if flag := cmd.Flag(name); flag.Changed {
				page.Flags = append(page.Flags, "--"+name, flag.Value.String())
			}
		}
		server := &http.Server{Handler: page.Handler(), ReadHeaderTimeout: 10 * time.Second}
		defer context.AfterFunc(cmd.Context(), func() { _ = server.Close() })()
		fmt.Fprintf(cmd.OutOrStdout(), "http://%s/?token=%s\n", listener.Addr(), page.Token)
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	}
	return cmd
}

func startFeed(ctx context.Context, i *inspection) (feed *ui.Feed, err error) {
	feed = &ui.Feed{HubNamespace: i.hubNamespace}
	feed.Config, err = i.config()
	if err != nil {
		return nil, err
	}
	var failed [3]error
	feed.Client, failed[0] = i.client()
	feed.Leases, failed[1] = shard.NewLeases(feed.Config)
	_, failed[2] = i.login.Credentials()
	if err := errors.Join(failed[:]...); err != nil {
		return nil, err
	}
	return feed, feed.Start(ctx)
}
