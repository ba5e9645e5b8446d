package testbed

import (
	"encoding/base64"
	"fmt"

	"k8s.io/client-go/rest"
)

// Endpoint is where an API server is reached: directly, or through a Proxy.
type Endpoint struct {
	URL string
	CA  []byte
}

// Kubeconfig returns a self-contained kubeconfig for a bearer token.
func (e Endpoint) Kubeconfig(token string) []byte {
	return fmt.Appendf(nil, `apiVersion: v1
kind: Config
current-context: testbed
contexts: [{name: testbed, context: {cluster: testbed, user: testbed}}]
clusters: [{name: testbed, cluster: {server: %q, certificate-authority-data: %q}}]
users: [{name: testbed, user: {token: %q}}]
`, e.URL, base64.StdEncoding.EncodeToString(e.CA), token)
}

// Config returns a client configuration for a bearer token, with no rate limit.
func (e Endpoint) Config(token string) *rest.Config {
	return &rest.Config{
		Host: e.URL, BearerToken: token, TLSClientConfig: rest.TLSClientConfig{CAData: e.CA},
		QPS: -1, WarningHandler: rest.NoWarnings{},
	}
}
