package webhook

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	runtimewebhook "sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

const (
	certificateSecret = "fleetgen-webhook-tls"
	lifetime          = 10 * 365 * 24 * time.Hour
	renewBefore       = 365 * 24 * time.Hour
	// checkInterval is how soon a caBundle that an upgrade wiped is put back.
	checkInterval = 10 * time.Second
)

// Server serves the webhook in every replica. They share one self-signed certificate through a Secret.
type Server struct {
	// Client must not read from a cache.
	Client    client.Client
	Namespace string
	// Configuration names the ValidatingWebhookConfiguration, which says what name the certificate is for.
	Configuration string

	certificate atomic.Pointer[tls.Certificate]
}

// Register adds the server, and its readiness, to a manager.
func (s *Server) Register(manager ctrl.Manager, address string, limits engine.Limits, prune decide.PruneDefaults) error {
	host, portText, err := net.SplitHostPort(address)
	port, portErr := strconv.Atoi(portText)
	if err != nil || portErr != nil {
		return fmt.Errorf("--webhook-bind-address %q is not HOST:PORT", address)
	}
	server := runtimewebhook.NewServer(runtimewebhook.Options{Host: host, Port: port, TLSOpts: []func(*tls.Config){func(config *tls.Config) {
		config.GetCertificate = func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return s.certificate.Load(), nil }
	}}})
	server.Register("/validate", &admission.Webhook{Handler: validator{s.Client, limits, prune}})
	return errors.Join(manager.Add(server), manager.Add(s), manager.AddReadyzCheck("webhook", func(*http.Request) error {
		if s.certificate.Load() == nil {
			return errors.New("no certificate yet")
		}
		return nil
	}))
}

// NeedLeaderElection implements manager.LeaderElectionRunnable.
func (*Server) NeedLeaderElection() bool { return false }

// Start keeps the certificate and the configuration's caBundle current.
func (s *Server) Start(ctx context.Context) error {
	for {
		pause := checkInterval
		if err := s.ensure(ctx); err != nil && ctx.Err() == nil {
			pause = time.Second
			if raced := status.IgnoreStale(client.IgnoreAlreadyExists(err)) == nil; !raced || s.certificate.Load() == nil {
				ctrl.LoggerFrom(ctx).Error(err, "Cannot set up the webhook's certificate; retrying")
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pause):
		}
	}
}

func (s *Server) ensure(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, checkInterval)
	defer cancel()
	var configuration admissionv1.ValidatingWebhookConfiguration
	if err := s.Client.Get(ctx, client.ObjectKey{Name: s.Configuration}, &configuration); err != nil {
		return err
	}
	host, err := hostOf(&configuration)
	if err != nil {
		return err
	}
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: certificateSecret}}
	var pair tls.Certificate
	if _, err := controllerutil.CreateOrUpdate(ctx, s.Client, secret, func() (err error) {
		pair, err = renew(secret, host)
		return err
	}); err != nil {
		return err
	}
	s.certificate.Store(&pair)

	bundle := secret.Data[corev1.TLSCertKey]
	lacksBundle := func(hook admissionv1.ValidatingWebhook) bool { return !bytes.Equal(hook.ClientConfig.CABundle, bundle) }
	if !slices.ContainsFunc(configuration.Webhooks, lacksBundle) {
		return nil
	}
	for i := range configuration.Webhooks {
		configuration.Webhooks[i].ClientConfig.CABundle = bundle
	}
	return s.Client.Update(ctx, &configuration)
}

func hostOf(configuration *admissionv1.ValidatingWebhookConfiguration) (string, error) {
	if len(configuration.Webhooks) == 0 {
		return "", fmt.Errorf("ValidatingWebhookConfiguration %s has no webhook", configuration.Name)
	}
	hook := configuration.Webhooks[0].ClientConfig
	if hook.Service != nil {
		return hook.Service.Name + "." + hook.Service.Namespace + ".svc", nil
	}
	address, err := url.Parse(*hook.URL) // the API server demands one of the two
	if err != nil {
		return "", err
	}
	return address.Hostname(), nil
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
