package testbed

import (
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"k8s.io/client-go/rest"
)

// Proxy stands in front of an API server and injects faults. It has its own certificate and passes bearer tokens
// through. So that it can read the answers, it asks the server for JSON whatever the client prefers.
type Proxy struct {
	Endpoint

	server   *httptest.Server
	upstream *http.Transport

	down, dropping    atomic.Bool
	anonymizing       atomic.Bool
	connections, skew atomic.Int64
	identity          atomic.Pointer[string]
	namespace         atomic.Pointer[string]
	gate              atomic.Pointer[Gate]
	unanswered        atomic.Pointer[Match]

	mu         sync.Mutex
	injections []*injection
	watches    map[*watchStream]struct{}
}

// StartProxy starts a proxy, with no fault yet, in front of target. The caller must Stop it.
func StartProxy(target Endpoint) (*Proxy, error) {
	address, err := url.Parse(target.URL)
	if err != nil {
		return nil, err
	}
	tls, err := rest.TLSConfigFor(target.Config(""))
	if err != nil {
		return nil, err
	}
	p := &Proxy{
		upstream: &http.Transport{TLSClientConfig: tls, ForceAttemptHTTP2: true, DisableCompression: true},
		watches:  map[*watchStream]struct{}{},
	}
	quiet := log.New(io.Discard, "", 0) // broken connections are the point
	p.server = httptest.NewUnstartedServer(p.withFaults(p.withIdentity(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(address)
			askForPlainJSON(r.Out.Header)
			if p.anonymizing.Load() {
				r.Out.Header.Del("Impersonate-User")
			}
		},
		Transport: roundTripper(p.forward), FlushInterval: -1, ErrorLog: quiet,
	})))
	p.server.EnableHTTP2 = true
	p.server.Config.ErrorLog, p.server.Config.ConnState = quiet, p.track
	p.server.StartTLS()
	p.URL, p.CA = p.server.URL, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: p.server.Certificate().Raw})
	return p, nil
}

// Stop closes the proxy and its connections.
func (p *Proxy) Stop() {
	p.Cut()
	p.server.Close()
	p.upstream.CloseIdleConnections()
}

// Cut closes every connection, and each new one until heal is called.
func (p *Proxy) Cut() (heal func()) {
	p.down.Store(true)
	p.server.CloseClientConnections()
	return func() { p.down.Store(false) }
}

// Connections counts the clients' open connections.
func (p *Proxy) Connections() int { return int(p.connections.Load()) }

func (p *Proxy) track(connection net.Conn, state http.ConnState) {
	switch state {
	case http.StateNew:
		p.connections.Add(1)
		if p.down.Load() {
			_ = connection.Close()
		}
	case http.StateClosed, http.StateHijacked:
		p.connections.Add(-1)
	}
}

func askForPlainJSON(header http.Header) {
	accepted := slices.DeleteFunc(strings.Split(header.Get("Accept"), ","), func(kind string) bool {
		return !strings.HasPrefix(strings.TrimSpace(kind), "application/json")
	})
	header.Set("Accept", strings.Join(append(accepted, "application/json"), ","))
	header.Del("Accept-Encoding")
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func (p *Proxy) forward(request *http.Request) (response *http.Response, err error) {
	skew := p.clockSkew()
	request.Body, request.ContentLength, err = (-skew).body(request.Body, request.ContentLength)
	if err != nil {
		return nil, err
	}
	response, err = p.upstream.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if lose := p.unanswered.Load(); lose != nil && (*lose)(request) {
		return nil, errors.Join(errors.New("the answer is lost"), response.Body.Close())
	}
	skew.date(response.Header)
	if Watches(request) && response.StatusCode == http.StatusOK {
		response.Body = p.relay(response.Body)
		return response, nil
	}
	response.Header.Del("Content-Length")
	response.Body, response.ContentLength, err = skew.body(response.Body, response.ContentLength)
	if err != nil {
		return nil, err
	}
	return response, nil
}
