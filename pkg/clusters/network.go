package clusters

import (
	"context"
	"net/http"

	"k8s.io/client-go/rest"
)

type networkKey struct{}

// WithNetwork returns a context under which Connect and NewMember hand every request to network, and open no socket.
// With it a program can be run against clusters that are held in memory.
func WithNetwork(ctx context.Context, network http.RoundTripper) context.Context {
	return context.WithValue(ctx, networkKey{}, network)
}

// onNetwork returns a config that uses the context's network, if that has one.
func onNetwork(ctx context.Context, config *rest.Config) *rest.Config {
	network, replaced := ctx.Value(networkKey{}).(http.RoundTripper)
	if !replaced {
		return config
	}
	config = rest.CopyConfig(config)
	config.Transport = network
	return config
}
