package world

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

// domain ends every cluster's host name. It is reserved, and no request leaves the process.
const domain = ".invalid"

// network is one process's way to all clusters.
type network struct {
	links map[string]*memory.Link
}

// connect returns a network on which treat, which may be nil, decides what becomes of each request.
func (w *World) connect(treat func(cluster string, request memory.Request) memory.Treatment) *network {
	n := &network{links: map[string]*memory.Link{}}
	for name, server := range w.servers {
		n.links[name] = server.Connect(func(request memory.Request) memory.Treatment {
			if treat == nil {
				return memory.Treatment{}
			}
			return treat(name, request)
		})
	}
	return n
}

func (n *network) RoundTrip(request *http.Request) (*http.Response, error) {
	link := n.links[strings.TrimSuffix(request.URL.Host, domain)]
	if link == nil {
		return nil, fmt.Errorf("there is no host %s", request.URL.Host)
	}
	return link.RoundTrip(request)
}

// close has no further request carried out.
func (n *network) close() {
	published.Delete(n.id())
	for _, link := range n.links {
		link.Close()
	}
}

func kubeconfig(cluster, user string) []byte {
	return fmt.Appendf(nil, `{apiVersion: v1, kind: Config, current-context: c, contexts: [{name: c, context: {cluster: c, user: c}}],
clusters: [{name: c, cluster: {server: "https://%s"}}], users: [{name: c, user: %s}]}`, cluster+domain, user)
}

// A command makes its clients from a kubeconfig file. The one thing in such a file that can replace the transport is an
// auth provider, so a network is registered as one.
const provider = "memory"

// published has the networks that a kubeconfig can name, by their IDs.
var published sync.Map

func init() {
	err := rest.RegisterAuthProviderPlugin(provider, func(_ string, config map[string]string, _ rest.AuthProviderConfigPersister) (rest.AuthProvider, error) {
		n, known := published.Load(config["network"])
		if !known {
			return nil, fmt.Errorf("there is no network %s", config["network"])
		}
		return n.(*network), nil
	})
	if err != nil {
		panic(err) // Nothing else registers that name.
	}
}

func (n *network) id() string { return fmt.Sprintf("%p", n) }

// publish returns the path of a kubeconfig that leads to the hub over this network, until that is closed.
func (n *network) publish(t *testing.T) string {
	published.Store(n.id(), n)
	path := filepath.Join(t.TempDir(), "kubeconfig")
	user := fmt.Sprintf("{auth-provider: {name: %s, config: {network: %q}}}", provider, n.id())
	require.NoError(t, os.WriteFile(path, kubeconfig(HubName, user), 0o600))
	return path
}

// WrapTransport implements rest.AuthProvider.
func (n *network) WrapTransport(http.RoundTripper) http.RoundTripper { return n }

// Login implements rest.AuthProvider.
func (*network) Login() error { return nil }
