package serve

import (
	"context"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/authentication/request/headerrequest"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/ask"
)

// This file has the server and the hub's API server come to trust each other, and checks each caller.

const certificateSecret = "fleetgen-server-tls"

// publish gives the APIService the certificate for the Service that it names.
func (s *Server) publish(ctx context.Context) error {
	registration := &unstructured.Unstructured{}
	registration.SetGroupVersionKind(schema.GroupVersionKind{Group: "apiregistration.k8s.io", Version: "v1", Kind: "APIService"})
	if err := s.Hub.Client.Get(ctx, client.ObjectKey{Name: "v1." + v1.AskGroup}, registration); err != nil {
		return err
	}
	spec := func(path ...string) string {
		text, _, _ := unstructured.NestedString(registration.Object, append([]string{"spec"}, path...)...)
		return text
	}
	host := spec("service", "name") + "." + spec("service", "namespace") + ".svc"
	bundle, err := s.certificate.Ensure(ctx, s.Hub.Client, client.ObjectKey{Namespace: s.Hub.Namespace, Name: certificateSecret}, host)
	encoded := base64.StdEncoding.EncodeToString(bundle)
	if err != nil || encoded == spec("caBundle") {
		return err
	}
	if err := unstructured.SetNestedField(registration.Object, encoded, "spec", "caBundle"); err != nil {
		return err
	}
	return s.Hub.Client.Update(ctx, registration)
}

// readFrontProxy reads how the API server identifies itself, and its users, to the servers that it passes requests to.
func (s *Server) readFrontProxy(ctx context.Context) error {
	var published corev1.ConfigMap
	if err := s.Hub.Client.Get(ctx, client.ObjectKey{Namespace: metav1.NamespaceSystem, Name: "extension-apiserver-authentication"}, &published); err != nil {
		return err
	}
	roots, err := cert.NewPoolFromBytes([]byte(published.Data["requestheader-client-ca-file"]))
	if err != nil {
		return fmt.Errorf("the API server has no --requestheader-client-ca-file, and so serves no aggregated API: %w", err)
	}
	list := func(name string) (values headerrequest.StaticStringSlice) {
		if text := published.Data["requestheader-"+name]; text != "" {
			err = errors.Join(err, json.Unmarshal([]byte(text), &values))
		}
		return values
	}
	options := x509.VerifyOptions{Roots: roots, KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}}
	frontProxy := headerrequest.NewDynamicVerifyOptionsSecure(func() (x509.VerifyOptions, bool) { return options, true },
		list("allowed-names"), list("username-headers"), list("uid-headers"), list("group-headers"), list("extra-headers-prefix"))
	if err == nil {
		s.frontProxy.Store(&frontProxy)
	}
	return err
}

// admit returns the name of the user for whom the API server has passed a request on, if RBAC allows them the topic.
func (s *Server) admit(r *http.Request, topic ask.Topic) (string, *apierrors.StatusError) {
	frontProxy := s.frontProxy.Load()
	if frontProxy == nil {
		return "", apierrors.NewServiceUnavailable("the server is starting")
	}
	caller, isKnown, err := (*frontProxy).AuthenticateRequest(r)
	if err != nil || !isKnown {
		return "", apierrors.NewUnauthorized("questions are taken only from the hub's API server")
	}
	user := caller.User
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: user.GetName(), UID: user.GetUID(), Groups: user.GetGroups(), Extra: map[string]authorizationv1.ExtraValue{},
		ResourceAttributes: &authorizationv1.ResourceAttributes{
			Verb: topic.Resource.Verb(), Group: v1.AskGroup, Version: "v1", Resource: string(topic.Resource), Subresource: ask.Subresource, Name: topic.Name,
		},
	}}
	for key, values := range user.GetExtra() {
		review.Spec.Extra[key] = values
	}
	switch err := s.Hub.Client.Create(r.Context(), review); {
	case err != nil:
		return "", apierrors.NewInternalError(err)
	case !review.Status.Allowed:
		return "", apierrors.NewForbidden(schema.GroupResource{Group: v1.AskGroup, Resource: string(topic.Resource)}, topic.Name, errors.New("RBAC does not allow it"))
	}
	return user.GetName(), nil
}
