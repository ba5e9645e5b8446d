package clusters

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/connrotation"

	kuberequest "github.com/fleetgen/fleetgen/internal/kube/request"
)

const (
	// readTimeout bounds a read, or a watch until its headers arrive.
	readTimeout = 30 * time.Second
	// writeTimeout outlasts the API server's own 34 s, so that its error is seen, which names a slow webhook.
	writeTimeout = 40 * time.Second
	// renewalSeparation bounds how often a route is made anew.
	renewalSeparation = time.Second
)

// route is one set of credentials on its own pool of connections. client-go's transport cache is not used, since
// nothing could then close a departed member's connections.
type route struct {
	http.RoundTripper
	pool   *http.Transport
	config *rest.Config
	dialer *connrotation.Dialer
	made   time.Time
}

// outdated reports whether a result may be due to what was settled when the route was made: a CA that is read from a file,
// or the client certificate that a login program gave when a connection was opened.
func (r *route) outdated(response *http.Response, err error) bool {
	if err != nil {
		return r.config.CAFile != "" && errors.As(err, new(*tls.CertificateVerificationError))
	}
	return r.config.ExecProvider != nil && response.StatusCode == http.StatusUnauthorized
}

func newRoute(config *rest.Config, dialer *connrotation.Dialer) (*route, error) {
	settings, err := rest.TLSConfigFor(config)
	if err != nil {
		return nil, err
	}
	pool := utilnet.SetTransportDefaults(&http.Transport{
		TLSClientConfig: settings, DialContext: dialer.DialContext, Proxy: config.Proxy,
		DisableCompression: config.DisableCompression, MaxIdleConnsPerHost: 32,
		// No two answers have the same Audit-Id, so a larger table would only fill with those, in each of thousands of connections.
		// Nor have two writes the same path. The table that is sent has room for the headers that do repeat.
		HTTP2: &http.HTTP2Config{MaxDecoderHeaderTableSize: 512, MaxEncoderHeaderTableSize: 2048},
	})
	authenticated, err := rest.HTTPWrappersForConfig(config, cmp.Or[http.RoundTripper](config.Transport, pool))
	if err != nil {
		return nil, err
	}
	if config.ExecProvider != nil || config.WrapTransport != nil {
		authenticated = impatient{authenticated}
	}
	return &route{authenticated, pool, config, dialer, time.Now()}, nil
}

// impatient returns when a request's context ends. client-go waits for a login however long it takes.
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
	// used has an element if any request has been made since that was last taken, but for a watch that began as it should.
	used chan struct{}
}

func (s *switchboard) noteUse() {
	select {
	case s.used <- struct{}{}:
	default:
	}
}

func (s *switchboard) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	timeout := writeTimeout
	if request.Method == http.MethodGet {
		timeout = readTimeout
	}
	deadline := time.AfterFunc(timeout, func() { cancel(fmt.Errorf("no answer within %s: %w", timeout, context.DeadlineExceeded)) })
	done := func() {
		deadline.Stop()
		cancel(nil)
	}
	watch := strings.Contains("&"+request.URL.RawQuery+"&", "&watch=true&")
	if !watch {
		s.noteUse()
	}
	sent := time.Now()
	current := s.route.Load()
	response, err := current.RoundTrip(request.WithContext(ctx))
	if err != nil || response.StatusCode >= http.StatusBadRequest {
		s.noteUse()
	}
	if current.outdated(response, err) {
		s.renew(current)
	}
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
	if watch {
		deadline.Stop()
	}
	// The transport has undone any compression.
	response.Body = closingBody{kuberequest.Bounded(ctx, response.Body, watch), response.Body, done}
	return response, nil
}

// renew puts later requests on new connections. Those under way, watches among them, finish on the old.
func (s *switchboard) renew(old *route) {
	if time.Since(old.made) < renewalSeparation {
		return
	}
	next, err := newRoute(old.config, old.dialer)
	if err == nil && s.route.CompareAndSwap(old, next) { // after an error, such as a file half written, the next request tries again
		old.pool.CloseIdleConnections()
	}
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
