package clusters

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/connrotation"

	kuberequest "github.com/fleetgen/fleetgen/internal/kube/request"
)

// requestTimeout bounds a request, or a watch until its headers arrive.
const requestTimeout = 30 * time.Second

var errTimeout = fmt.Errorf("no answer within %s: %w", requestTimeout, context.DeadlineExceeded)

// route is one set of credentials on its own pool of connections. client-go's transport cache is not used, since
// nothing could then close a departed member's connections.
type route struct {
	http.RoundTripper
	pool *http.Transport
}

func newRoute(config *rest.Config, dialer *connrotation.Dialer) (*route, error) {
	tls, err := rest.TLSConfigFor(config)
	if err != nil {
		return nil, err
	}
	pool := utilnet.SetTransportDefaults(&http.Transport{
		TLSClientConfig: tls, DialContext: dialer.DialContext, Proxy: config.Proxy,
		DisableCompression: config.DisableCompression, MaxIdleConnsPerHost: 32,
	})
	authenticated, err := rest.HTTPWrappersForConfig(config, pool)
	if err != nil {
		return nil, err
	}
	if config.ExecProvider != nil {
		authenticated = impatient{authenticated}
	}
	return &route{authenticated, pool}, nil
}

// impatient returns when a request's context ends. client-go waits for a login program however long it takes.
type impatient struct{ http.RoundTripper }

func (i impatient) RoundTrip(request *http.Request) (*http.Response, error) {
	var response *http.Response
	done := make(chan error, 1)
	go func() {
		var err error
		response, err = i.RoundTripper.RoundTrip(request) //nolint:bodyclose // the caller closes it, or the context has
		done <- err
	}()
	select {
	case err := <-done:
		return response, err
	case <-request.Context().Done():
		return nil, context.Cause(request.Context())
	}
}

func newDialer() *connrotation.Dialer {
	return connrotation.NewDialer((&net.Dialer{Timeout: 10 * time.Second, KeepAlive: 30 * time.Second}).DialContext)
}

// switchboard sends each request over the current route, gives it a deadline, bounds its answer, and reads the server's clock.
type switchboard struct {
	route atomic.Pointer[route]
	clock Clock
}

func (s *switchboard) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	deadline := time.AfterFunc(requestTimeout, func() { cancel(errTimeout) })
	done := func() {
		deadline.Stop()
		cancel(nil)
	}
	sent := time.Now()
	response, err := s.route.Load().RoundTrip(request.WithContext(ctx))
	if err != nil {
		defer done()
		if cause := context.Cause(ctx); cause != nil {
			return nil, cause
		}
		return nil, err
	}
	if date, err := http.ParseTime(response.Header.Get("Date")); err == nil {
		s.clock.observe(sent, date, time.Now())
	}
	watch := request.URL.RawQuery != "" && request.URL.Query().Get("watch") == "true"
	if watch {
		deadline.Stop()
	}
	// The transport has undone any compression.
	response.Body = closingBody{kuberequest.Bounded(ctx, response.Body, watch), response.Body, done}
	return response, nil
}

type closingBody struct {
	io.Reader
	body   io.Closer
	closed func()
}

func (b closingBody) Close() error {
	defer b.closed()
	return b.body.Close()
}
