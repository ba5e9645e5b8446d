package webhook

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	runtimewebhook "sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/fleetgen/fleetgen/internal/app/selfsigned"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

const certificateSecret = "fleetgen-webhook-tls"

// Server serves the webhook in every replica. They share one self-signed certificate through a Secret.
type Server struct {
	// Client must not read from a cache.
	Client    client.Client
	Namespace string
	// Configuration names the ValidatingWebhookConfiguration, which says what name the certificate is for.
	Configuration string

	certificate selfsigned.Certificate
}

// Register adds the server, and its readiness, to a manager.
func (s *Server) Register(manager ctrl.Manager, address string, limits engine.Limits, prune decide.PruneDefaults) error {
	host, portText, err := net.SplitHostPort(address)
	port, portErr := strconv.Atoi(portText)
	if err != nil || portErr != nil {
		return fmt.Errorf("--webhook-bind-address %q is not HOST:PORT", address)
	}
	server := runtimewebhook.NewServer(runtimewebhook.Options{Host: host, Port: port, TLSOpts: []func(*tls.Config){func(config *tls.Config) {
		config.GetCertificate = s.certificate.Get
	}}})
	server.Register("/validate", &admission.Webhook{Handler: validator{s.Client, limits, prune}})
	return errors.Join(manager.Add(server), manager.Add(s), manager.AddReadyzCheck("webhook", s.certificate.Ready))
}

// NeedLeaderElection implements manager.LeaderElectionRunnable.
func (*Server) NeedLeaderElection() bool { return false }

// Start keeps the certificate and the configuration's caBundle current.
func (s *Server) Start(ctx context.Context) error {
	s.certificate.Keep(ctx, s.publish)
	return nil
}

func (s *Server) publish(ctx context.Context) error {
	var configuration admissionv1.ValidatingWebhookConfiguration
	if err := s.Client.Get(ctx, client.ObjectKey{Name: s.Configuration}, &configuration); err != nil {
		return err
	}
	host, err := hostOf(&configuration)
	if err != nil {
		return err
	}
	bundle, err := s.certificate.Ensure(ctx, s.Client, client.ObjectKey{Namespace: s.Namespace, Name: certificateSecret}, host)
	if err != nil {
		return err
	}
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
