package app

import (
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
)

func TestRunningHubStoresALostRandomKeyAgain(t *testing.T) {
	hub := fake.NewClientBuilder().Build()
	key := &randomKey{cached: hub, live: hub, namespace: DefaultNamespace}
	require.NoError(t, key.keep(t.Context()))
	_, err := ReadRandomKey(t.Context(), hub, DefaultNamespace)
	require.True(t, apierrors.IsNotFound(err), "no policy has needed a key")

	first, err := key.get(t.Context())
	require.NoError(t, err)
	require.NoError(t, hub.Delete(t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: DefaultNamespace, Name: RandomKeySecret}}))
	require.NoError(t, key.keep(t.Context()))
	again, err := ReadRandomKey(t.Context(), hub, DefaultNamespace)
	require.NoError(t, err)
	require.Equal(t, first, again)
}
