// Package selfsigned gives the replicas of a server one certificate, which they share through a Secret.
package selfsigned

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/fleetgen/fleetgen/internal/telemetry/status"
)

const (
	lifetime    = 10 * 365 * 24 * time.Hour
	renewBefore = 365 * 24 * time.Hour
	// checkInterval is how soon a caBundle that an upgrade wiped is put back.
	checkInterval = 10 * time.Second
)

// Certificate is a server's. The zero value has none yet, and is safe for concurrent use.
type Certificate struct {
	current atomic.Pointer[tls.Certificate]
}

// Get is for a tls.Config.
func (c *Certificate) Get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	return c.current.Load(), nil
}

// Ready is a readiness check.
func (c *Certificate) Ready(*http.Request) error {
	if c.current.Load() == nil {
		return errors.New("no certificate yet")
	}
	return nil
}

// Keep calls publish until ctx ends. That is to call Ensure, and to tell the API server what it returns.
func (c *Certificate) Keep(ctx context.Context, publish func(context.Context) error) {
	for {
		pause := checkInterval
		brief, cancel := context.WithTimeout(ctx, checkInterval)
		if err := publish(brief); err != nil && ctx.Err() == nil {
			pause = time.Second
			if raced := status.IgnoreStale(client.IgnoreAlreadyExists(err)) == nil; !raced || c.current.Load() == nil {
				ctrl.LoggerFrom(ctx).Error(err, "Cannot set up the serving certificate; retrying")
			}
		}
		cancel()
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

// Ensure serves the certificate in a Secret, after replacing one that will not do for a host. It returns the bundle by which
// a client is to trust that. The client must not read from a cache.
func (c *Certificate) Ensure(ctx context.Context, live client.Client, name client.ObjectKey, host string) (bundle []byte, err error) {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: name.Namespace, Name: name.Name}}
	var pair tls.Certificate
	if _, err := controllerutil.CreateOrUpdate(ctx, live, secret, func() (err error) {
		pair, err = renew(secret, host)
		return err
	}); err != nil {
		return nil, err
	}
	c.current.Store(&pair)
	return secret.Data[corev1.TLSCertKey], nil
}

// renew returns the Secret's certificate, after replacing one that will not do.
func renew(secret *corev1.Secret, host string) (tls.Certificate, error) {
	pair, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
	if err == nil && pair.Leaf.VerifyHostname(host) == nil && time.Until(pair.Leaf.NotAfter) > renewBefore {
		return pair, nil
	}
	chain, key, err := cert.GenerateSelfSignedCertKeyWithOptions(cert.SelfSignedCertKeyOptions{Host: host, MaxAge: lifetime})
	if err != nil {
		return pair, err
	}
	secret.Data = map[string][]byte{corev1.TLSCertKey: chain, corev1.TLSPrivateKeyKey: key}
	return tls.X509KeyPair(chain, key)
}
