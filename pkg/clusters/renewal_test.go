package clusters_test

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"

	"github.com/fleetgen/fleetgen/pkg/clusters"
)

// guarded is a server that says who it is to those that admit lets in, with the certificate that is current.
func guarded(t *testing.T, current *atomic.Pointer[tls.Certificate], admit func(*http.Request) bool) *httptest.Server {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !admit(r) {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, `{"metadata": {"uid": "one"}}`)
	}))
	server.EnableHTTP2, server.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	server.TLS = &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
		return &tls.Config{Certificates: []tls.Certificate{*current.Load()}, ClientAuth: tls.RequestClientCert, NextProtos: []string{"h2"}}, nil
	}}
	server.StartTLS()
	t.Cleanup(server.Close)
	return server
}

// issue makes a certificate of a new CA the current one, and writes it to a file.
func issue(t *testing.T, current *atomic.Pointer[tls.Certificate], file string) {
	chain, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	require.NoError(t, err)
	pair, err := tls.X509KeyPair(chain, key)
	require.NoError(t, err)
	current.Store(&pair)
	require.NoError(t, os.WriteFile(file, chain, 0o600))
}

func awaitAnswer(t *testing.T, connection *clusters.Connection) {
	require.Eventually(t, func() bool { return connection.Verify(t.Context()) == nil }, 30*time.Second, 100*time.Millisecond)
}

func TestNewCAInAFileIsPickedUp(t *testing.T) {
	var current atomic.Pointer[tls.Certificate]
	file := filepath.Join(t.TempDir(), "ca.crt")
	issue(t, &current, file)
	server := guarded(t, &current, func(*http.Request) bool { return true })
	connection, err := clusters.Connect(t.Context(), &rest.Config{Host: server.URL, TLSClientConfig: rest.TLSClientConfig{CAFile: file}})
	require.NoError(t, err)
	defer connection.Close()

	issue(t, &current, file)
	server.CloseClientConnections()
	awaitAnswer(t, connection)
}

func TestNewClientCertificateOfALoginProgramIsPickedUp(t *testing.T) {
	var current atomic.Pointer[tls.Certificate]
	var valid atomic.Value
	ca, credential := filepath.Join(t.TempDir(), "ca.crt"), filepath.Join(t.TempDir(), "credential.json")
	issue(t, &current, ca)
	login := func(user string) {
		chain, key, err := cert.GenerateSelfSignedCertKey(user, nil, nil)
		require.NoError(t, err)
		text, err := json.Marshal(map[string]any{
			"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential",
			"status": map[string]string{"clientCertificateData": string(chain), "clientKeyData": string(key)},
		})
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(credential, text, 0o600))
		valid.Store(user)
	}
	login("first")
	server := guarded(t, &current, func(r *http.Request) bool { return r.TLS.PeerCertificates[0].DNSNames[0] == valid.Load() })
	connection, err := clusters.Connect(t.Context(), &rest.Config{
		Host: server.URL, TLSClientConfig: rest.TLSClientConfig{CAFile: ca},
		ExecProvider: &clientcmdapi.ExecConfig{
			APIVersion: "client.authentication.k8s.io/v1", Command: "cat", Args: []string{credential}, InteractiveMode: clientcmdapi.NeverExecInteractiveMode,
		},
	})
	require.NoError(t, err)
	defer connection.Close()

	login("second")
	awaitAnswer(t, connection)
}
