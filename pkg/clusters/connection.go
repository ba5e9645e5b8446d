package clusters

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport"
	"k8s.io/client-go/util/connrotation"

	"github.com/fleetgen/fleetgen/internal/kube/request"
)

// ErrOtherCluster says that a Connection's address or credentials now lead to another cluster.
var ErrOtherCluster = errors.New("another cluster answers")

// Connection reaches one cluster at one address. Its clients have no rate limit of their own, honour Retry-After, and
// give every request but a watch a deadline.
type Connection struct {
	id          types.UID
	host        string
	dialer      *connrotation.Dialer
	switchboard *switchboard
	// window measures the requests of own, since one user's refusals must not slow down the others.
	window    *window
	own       *clients
	discovery *Discovery

	mu    sync.Mutex
	users map[string]*clients
}

type clients struct {
	rest     rest.Interface
	dynamic  dynamic.Interface
	metadata metadata.Interface
}

// Connect reaches a cluster and learns its identity. The caller must Close the result.
func Connect(ctx context.Context, config *rest.Config) (*Connection, error) {
	c := &Connection{host: config.Host, dialer: newDialer(), switchboard: &switchboard{used: make(chan struct{}, 1)}, users: map[string]*clients{}}
	route, err := newRoute(onNetwork(ctx, config), c.dialer)
	if err != nil {
		return nil, err
	}
	c.switchboard.route.Store(route)
	c.window = newWindow(c.switchboard)
	c.own, err = newClients(c.host, c.window)
	if err != nil {
		return nil, err
	}
	c.id, err = c.own.identity(ctx)
	if err != nil {
		c.Close()
		return nil, err
	}
	c.discovery = newDiscovery(c.own)
	return c, nil
}

func newClients(host string, roundTripper http.RoundTripper) (*clients, error) {
	config := dynamic.ConfigFor(&rest.Config{Host: host, QPS: -1, UserAgent: "fleetgen", WarningHandlerWithContext: request.Warnings{}})
	client := &http.Client{Transport: transport.NewUserAgentRoundTripper(config.UserAgent, roundTripper), CheckRedirect: noRedirect}
	raw, err := rest.UnversionedRESTClientForConfigAndClient(config, client)
	if err != nil {
		return nil, err
	}
	partial, err := metadata.NewForConfigAndClient(config, client)
	if err != nil {
		return nil, err
	}
	return &clients{rest: raw, dynamic: objects{rest: raw}, metadata: partial}, nil
}

// noRedirect keeps credentials, which are added beneath the http.Client, from following a redirect to another host.
func noRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

func (c *clients) identity(ctx context.Context) (types.UID, error) {
	namespaces, name := corev1.SchemeGroupVersion.WithResource("namespaces"), metav1.NamespaceSystem
	var namespace struct {
		Metadata struct{ UID types.UID }
	}
	err := c.get(ctx, "/api/v1/namespaces/"+name, &namespace)
	if err == nil && namespace.Metadata.UID == "" {
		err = errors.New("the answer is not that of a Kubernetes API server")
	}
	return namespace.Metadata.UID, request.Failed("get", namespaces, types.NamespacedName{Name: name}, err)
}

func (c *clients) get(ctx context.Context, path string, into any) error {
	result := c.rest.Get().AbsPath(path).Do(ctx)
	if err := result.Error(); err != nil {
		return err
	}
	body, _ := result.Raw()
	return json.Unmarshal(body, into)
}

// ID returns the cluster's identity: the UID of its kube-system namespace.
func (c *Connection) ID() types.UID { return c.id }

// Clock returns the API server's clock.
func (c *Connection) Clock() *Clock { return &c.switchboard.clock }

// Window returns how many requests the cluster takes at once without slowing down. That changes with every answer.
func (c *Connection) Window() int { return c.window.current() }

// Discovery returns the cluster's kinds.
func (c *Connection) Discovery() *Discovery { return c.discovery }

// Dynamic returns a client that impersonates user or, if that is empty, acts as the credentials' own. Where the cluster
// does not take it for that user, its requests fail without being sent. Its watches deliver each object as a decode.Lazy.
func (c *Connection) Dynamic(user string) dynamic.Interface { return c.as(user).dynamic }

// Metadata is like Dynamic, for objects' metadata alone.
func (c *Connection) Metadata(user string) metadata.Interface { return c.as(user).metadata }

func (c *Connection) as(user string) *clients {
	if user == "" {
		return c.own
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.users[user] == nil {
		reviews := c.own.rest.Post().AbsPath("/apis/authentication.k8s.io/v1/selfsubjectreviews").URL().String()
		c.users[user], _ = newClients(c.host, newImpersonator(user, reviews, c.switchboard)) // it fails only on the host, which Connect has tried
	}
	return c.users[user]
}

// Verify checks that the cluster answers and is still the same one.
func (c *Connection) Verify(ctx context.Context) error { return c.verify(ctx, c.own) }

func (c *Connection) verify(ctx context.Context, through *clients) error {
	id, err := through.identity(ctx)
	if err == nil && id != c.id {
		return fmt.Errorf("%w: its ID is %s, not %s", ErrOtherCluster, id, c.id)
	}
	return err
}

func (c *Connection) serverVersion(ctx context.Context) (string, error) {
	var info version.Info
	if err := c.own.get(ctx, "/version", &info); err != nil {
		return "", fmt.Errorf("get /version: %w", err)
	}
	return info.GitVersion, nil
}

// rotate puts new credentials for the same address beneath the clients, if they work. Requests under way, watches among
// them, finish on the old.
func (c *Connection) rotate(ctx context.Context, config *rest.Config) error {
	next, err := newRoute(onNetwork(ctx, config), c.dialer)
	if err != nil {
		return err
	}
	trial, err := newClients(c.host, next)
	if err == nil {
		err = c.verify(ctx, trial)
	}
	unused := next
	if err == nil {
		unused = c.switchboard.route.Swap(next)
	}
	unused.pool.CloseIdleConnections()
	return err
}

// Close ends every request under way and closes the network connections.
func (c *Connection) Close() { c.dialer.CloseAll() }
