package testbed

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"

	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// Mutation changes an object that is being created or, if created is false, updated.
type Mutation func(object *Object, created bool)

// Mutate puts a mutating webhook before all writes in one namespace, for as long as the test runs. It returns once the
// webhook is in force.
func (d Driver) Mutate(namespace string, mutate Mutation) {
	d.t.Helper()
	probe := ConfigMap(namespace, "webhook-probe")
	var probed atomic.Bool
	server := httptest.NewTLSServer(admit(func(object *Object, created bool) {
		if RefOf(object) == probe {
			probed.Store(true)
		} else {
			mutate(object, created)
		}
	}))
	d.t.Cleanup(server.Close)
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	d.Apply(fmt.Sprintf(`
		apiVersion: admissionregistration.k8s.io/v1
		kind: MutatingWebhookConfiguration
		metadata: {name: %[1]s}
		webhooks:
		- name: mutate.example.com
		  admissionReviewVersions: [v1]
		  sideEffects: None
		  clientConfig: {url: %[2]q, caBundle: %[3]q}
		  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
		  rules: [{apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], scope: Namespaced, operations: [CREATE, UPDATE]}]`,
		namespace, server.URL, base64.StdEncoding.EncodeToString(ca)))
	require.NoError(d.t, Until(d.t.Context(), func() error {
		err := d.Cluster.Client.Create(d.t.Context(), probe.Object(), client.DryRunAll)
		if err == nil && !probed.Load() {
			return errors.New("the webhook is not called")
		}
		return err
	}))
}

func admit(mutate Mutation) http.Handler {
	return &admission.Webhook{Handler: admission.HandlerFunc(func(_ context.Context, request admission.Request) admission.Response {
		object := &Object{}
		if err := object.UnmarshalJSON(request.Object.Raw); err != nil {
			return admission.Errored(http.StatusBadRequest, err)
		}
		mutate(object, request.Operation == admissionv1.Create)
		mutated, _ := json.Marshal(object) // it was decoded from JSON
		return admission.PatchResponseFromRaw(request.Object.Raw, mutated)
	})}
}
