package revision

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

func TestRevisionThatCannotBeReadIsNotTakenForLost(t *testing.T) {
	replaces, err := (&Store{Client: fake.NewFakeClient()}).Replaced(t.Context(), v1.PolicyReference{}, "lost")
	require.NoError(t, err)
	require.Empty(t, replaces)

	away := errors.New("away")
	failing := interceptor.NewClient(fake.NewFakeClient(), interceptor.Funcs{
		Get: func(context.Context, client.WithWatch, client.ObjectKey, client.Object, ...client.GetOption) error {
			return away
		},
	})
	_, err = (&Store{Client: failing}).Replaced(t.Context(), v1.PolicyReference{}, "stored")
	require.ErrorIs(t, err, away)
}
