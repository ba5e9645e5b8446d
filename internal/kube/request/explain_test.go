package request

import (
	"errors"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

var secrets = schema.GroupVersionResource{Version: "v1", Resource: "secrets"}

func TestOnlyTheObjectsOwnAbsenceIsGone(t *testing.T) {
	require.True(t, Gone(apierrors.NewNotFound(secrets.GroupResource(), "a"), "a"))
	require.False(t, Gone(apierrors.NewNotFound(schema.GroupResource{Resource: "namespaces"}, "b"), "a"))
	require.False(t, Gone(apierrors.NewGenericServerResponse(http.StatusNotFound, "get", secrets.GroupResource(), "a", "404 page not found", 0, true), "a"))
}

func TestSensitiveRefusalsKeepTheirCauseAndLoseTheirValues(t *testing.T) {
	invalid := func(path *field.Path) error {
		return apierrors.NewInvalid(schema.GroupKind{}, "x", field.ErrorList{field.Invalid(path, "MARKER", "bad")})
	}
	for kept, c := range map[string]struct {
		name string
		err  error
	}{
		"data[…]: FieldValueInvalid":  {"x", invalid(field.NewPath("data").Key("MARKER"))},
		"metadata.name":               {"MARKER", invalid(field.NewPath("metadata", "name"))},
		`admission webhook "guard"`:   {"x", apierrors.NewBadRequest(`admission webhook "guard" denied the request: MARKER`)},
		"verbs: [create]":             {"x", apierrors.NewForbidden(secrets.GroupResource(), "x", errors.New(`User "u" cannot create resource "secrets" in API group ""`))},
		"verbs: [impersonate]":        {"x", apierrors.NewForbidden(secrets.GroupResource(), "x", errors.New(`User "u" cannot impersonate-on:serviceaccount:create resource "secrets" in API group ""`))},
		"the request failed (details": {"x", errors.New("MARKER")},
	} {
		text := Cause(Failed("create", secrets, types.NamespacedName{Name: c.name}, c.err)).Explain(true)
		require.Contains(t, text, kept)
		require.NotContains(t, text, "MARKER")
	}
}

func TestRefusalsOfGKEWardenGetNoAdviceOnRoles(t *testing.T) {
	for says, message := range map[string]string{
		"--excluded-namespaces": `User "u" cannot create resource "secrets" in API group "" in the namespace "kube-system": ` +
			`GKE Warden authz [denied by managed-namespaces-limitation]: the namespace "kube-system" is managed`,
		"GKE Warden rejected the request": `GKE Warden rejected the request because it violates one or more constraints.`,
	} {
		refusal := apierrors.NewForbidden(secrets.GroupResource(), "x", errors.New(message))
		text := Cause(Failed("create", secrets, types.NamespacedName{Name: "x"}, refusal)).Explain(true)
		require.Contains(t, text, says)
		require.NotContains(t, text, "verbs:")
	}
}
