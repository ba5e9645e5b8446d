package memory

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"

	authorizationv1 "k8s.io/api/authorization/v1"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/clusters"
)

// Request is what a client asks.
type Request struct {
	// Verb is get, list, watch, create, update, patch or delete.
	Verb string
	// User is who the client acts as, or empty for itself.
	User     string
	Resource schema.GroupVersionResource
	// Name is that of the object. A list or a watch has Selector instead: its label selector and its field selector.
	Namespace, Name, Selector string
	// Subresource is "status" or empty.
	Subresource string
	// LaterPage is true for each page of a list but the first.
	LaterPage bool
}

// Writes reports whether the request would change something.
func (r Request) Writes() bool { return r.Verb != "get" && r.Verb != "list" && r.Verb != "watch" }

// Forbidden returns the error with which RBAC refuses the request.
func (r Request) Forbidden() error {
	return apierrors.NewForbidden(r.Resource.GroupResource(), r.Name,
		fmt.Errorf("User %q cannot %s resource %q in API group %q", r.User, r.Verb, r.Resource.Resource, r.Resource.Group)) //nolint:staticcheck // the authorizer's words
}

// Treatment is what the network does to one request. The zero value has it answered at once.
type Treatment struct {
	// Outward is how long the request is on its way, and Back how long the answer, or each event of a watch, is.
	Outward, Back time.Duration
	// Refusal, if set, is the answer, and the request is not carried out.
	Refusal error
	// Loss, if set, takes the place of the answer to a request that was carried out.
	Loss error
}

// Carry does a request's work as the treatment has it. Once ctx has ended the work is not begun.
func (t Treatment) Carry(ctx context.Context, work func() error) error {
	if err := sleep(ctx, t.Outward); err != nil {
		return err
	}
	if t.Refusal != nil {
		return t.Refusal
	}
	answer := work()
	if err := sleep(ctx, t.Back); err != nil {
		return err
	}
	if t.Loss != nil {
		return t.Loss
	}
	return answer
}

func sleep(ctx context.Context, length time.Duration) error {
	if length > 0 {
		select {
		case <-time.After(length):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// Link is a connection to a Server.
type Link struct {
	server *Server
	treat  func(Request) Treatment
	clock  clusters.Clock
	closed atomic.Bool
}

var _ access.Cluster = (*Link)(nil)

var errClosed = errors.New("the link is closed")

// Connect returns a Link. treat, which may be nil, is asked about each request, from any goroutine.
func (s *Server) Connect(treat func(Request) Treatment) *Link {
	if treat == nil {
		treat = func(Request) Treatment { return Treatment{} }
	}
	return &Link{server: s, treat: treat}
}

// Close has no further request carried out, whatever its context.
func (l *Link) Close() { l.closed.Store(true) }

// ID implements access.Cluster.
func (l *Link) ID() types.UID { return l.server.id }

// Clock implements access.Cluster. The Server's is the local one.
func (l *Link) Clock() *clusters.Clock { return &l.clock }

// Discovery implements access.Cluster.
func (l *Link) Discovery() access.Discovery { return discovery(l.server.kinds) }

// Dynamic implements access.Cluster.
func (l *Link) Dynamic(user string) dynamic.Interface { return dynamicClient{link: l, user: user} }

// Metadata implements access.Cluster.
func (l *Link) Metadata(user string) metadata.Interface {
	return metadataClient{whole: dynamicClient{link: l, user: user}}
}

// Verify implements access.Cluster, as a get of the namespace kube-system, which need not exist.
func (l *Link) Verify(ctx context.Context) error {
	get := Request{Verb: "get", Resource: Namespaces.GroupVersionResource, Name: "kube-system"}
	err := l.do(ctx, get, l.treat(get), func(*table) error { return nil })
	return request.Failed(get.Verb, get.Resource, types.NamespacedName{Name: get.Name}, err)
}

// Allows implements access.Cluster. There is no RBAC.
func (l *Link) Allows(context.Context, string, authorizationv1.ResourceAttributes) (bool, error) {
	return true, nil
}

// MayUse implements access.Cluster. There is no RBAC.
func (l *Link) MayUse(context.Context, string, string, string) (bool, error) { return true, nil }

// do runs work with the Server's mutex held.
func (l *Link) do(ctx context.Context, request Request, treatment Treatment, work func(*table) error) error {
	return treatment.Carry(ctx, func() error {
		l.server.mu.Lock()
		defer l.server.mu.Unlock()
		t := l.server.tables[request.Resource]
		switch {
		case l.closed.Load():
			return errClosed
		case t == nil:
			return apierrors.NewGenericServerResponse(http.StatusNotFound, request.Verb, request.Resource.GroupResource(), request.Name, "", 0, true)
		}
		return work(t)
	})
}

// Window implements access.Cluster.
func (l *Link) Window() int { return clusters.FirstWindow }
