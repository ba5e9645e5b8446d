// Package login logs in to EKS, GKE and AKS with the hub's own workload identity, in place of the vendors' programs that
// members' credentials name.
//
// Whoever writes a member's Secret chooses the server, and so who receives the token. So each cloud is off until the
// operator lists its servers, and a Secret chooses no token endpoint, file or proxy.
package login

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/pflag"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/transport"
)

// Clouds implements clusters.Logins. Its zero value logs in nowhere. It is safe for concurrent use.
type Clouds struct {
	// These are the patterns of servers that may receive each cloud's tokens.
	EKS, GKE, AKS []string
	// Roles are the patterns of the IAM roles that may be assumed for EKS.
	Roles []string

	// shared holds, by a name, each source of tokens or credentials that serves many members.
	shared sync.Map
}

// AddFlags adds those that fill the Clouds in.
func (c *Clouds) AddFlags(flags *pflag.FlagSet) {
	const usage = "servers, as HOST[:PORT] with * for any text, to log in to with the hub's own %s identity"
	flags.StringSliceVar(&c.EKS, "eks-servers", nil, fmt.Sprintf(usage, "AWS"))
	flags.StringSliceVar(&c.GKE, "gke-servers", nil, fmt.Sprintf(usage, "Google"))
	flags.StringSliceVar(&c.AKS, "aks-servers", nil, fmt.Sprintf(usage, "Entra"))
	flags.StringSliceVar(&c.Roles, "eks-roles", nil, "IAM roles that members' credentials may have the hub assume, with * for any text but /")
}

// Validate checks the patterns.
func (c *Clouds) Validate() (err error) {
	for _, pattern := range slices.Concat(c.EKS, c.GKE, c.AKS, c.Roles) {
		if _, bad := path.Match(pattern, ""); bad != nil || strings.Contains(pattern, "://") {
			err = errors.Join(err, fmt.Errorf("%q is not a pattern of servers or roles, such as *.eks.amazonaws.com", pattern))
		}
	}
	return err
}

// For implements clusters.Logins.
func (c *Clouds) For(cluster *clientcmdapi.Cluster, exec *clientcmdapi.ExecConfig) (transport.WrapperFunc, error) {
	wanted := recognize(exec)
	if wanted.cloud == "" {
		return nil, nil
	}
	server, err := url.Parse(cluster.Server)
	if err != nil {
		return nil, errors.New("server is not a URL")
	}
	place := strings.TrimSuffix(strings.ToLower(server.Host), ":443") + strings.TrimSuffix(server.EscapedPath(), "/")
	allowed := map[cloud][]string{eks: c.EKS, gke: c.GKE, aks: c.AKS}[wanted.cloud]
	switch {
	case !matchesAny(allowed, place):
		return nil, fmt.Errorf("for the hub to log in there by itself, pass --%s-servers=%s", wanted.cloud, place)
	case server.Scheme != "https" || cluster.ProxyURL != "" || cluster.TLSServerName != "" || cluster.InsecureSkipTLSVerify:
		return nil, errors.New("the hub's own cloud token goes only straight to a verified server: remove proxy-url, tls-server-name and insecure-skip-tls-verify")
	}
	if err := wanted.checkSettings(); err != nil {
		return nil, err
	}
	var source *tokens
	switch wanted.cloud {
	case eks:
		source, err = c.eksTokens(wanted, server.Hostname())
	case gke:
		source = share(c, "gke", func() *tokens { return &tokens{fetch: googleToken} })
	case aks:
		source, err = c.aksTokens(wanted)
	}
	if err != nil {
		return nil, err
	}
	return func(next http.RoundTripper) http.RoundTripper { return &bearer{wanted.cloud, source, next} }, nil
}

func matchesAny(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(strings.ToLower(strings.TrimSuffix(pattern, ":443")), strings.ToLower(text)) // Validate has checked it
		return matches
	})
}

func share[T any](c *Clouds, name string, build func() T) T {
	shared, _ := c.shared.LoadOrStore(name, build())
	return shared.(T)
}

// client follows no redirect, which would carry the hub's identity elsewhere.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

type tokens = renewing[string]

// bearer adds a cloud's token to each request. client-go's own wrapper would log in under a lock that every request needs,
// and discard the token for all members when one of them refuses it.
type bearer struct {
	cloud  cloud
	tokens *tokens
	next   http.RoundTripper
}

func (b *bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	token, err := b.tokens.get(request.Context())
	if err != nil {
		if request.Body != nil {
			_ = request.Body.Close() // A RoundTripper must, and the login's error says more.
		}
		return nil, fmt.Errorf("log in for %s: %w", strings.ToUpper(string(b.cloud)), err)
	}
	response, err := transport.NewBearerAuthRoundTripper(token, b.next).RoundTrip(request)
	if err == nil && response.StatusCode == http.StatusUnauthorized {
		b.tokens.refused()
	}
	return response, err
}

// WrappedRoundTripper lets client-go reach the connections.
func (b *bearer) WrappedRoundTripper() http.RoundTripper { return b.next }
