package app

import (
	"context"
	"crypto/rand"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgen/fleetgen/internal/kube/request"
)

// The Secret in the hub's namespace, and its entry, from which random() is derived.
const (
	RandomKeySecret = "fleetgen-random-key"
	randomKeyEntry  = "key"
	minRandomKey    = 16
)

// ReadRandomKey returns the key, or a NotFound error.
func ReadRandomKey(ctx context.Context, hub client.Reader, namespace string) ([]byte, error) {
	var secret corev1.Secret
	name := client.ObjectKey{Namespace: namespace, Name: RandomKeySecret}
	err := hub.Get(ctx, name, &secret)
	if err == nil && len(secret.Data[randomKeyEntry]) < minRandomKey {
		err = fmt.Errorf("its entry %q must hold at least %d bytes", randomKeyEntry, minRandomKey)
	}
	return secret.Data[randomKeyEntry], request.Failed("get", corev1.SchemeGroupVersion.WithResource("secrets"), name, err)
}

// randomKey returns the key, which it makes when a policy first needs one.
func randomKey(ctx context.Context, cached client.Client, live client.Reader, namespace string) ([]byte, error) {
	key, err := ReadRandomKey(ctx, cached, namespace)
	if !apierrors.IsNotFound(err) {
		return key, err
	}
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: RandomKeySecret},
		Data:       map[string][]byte{randomKeyEntry: []byte(rand.Text() + rand.Text())},
	}
	if err := client.IgnoreAlreadyExists(cached.Create(ctx, secret)); err != nil {
		return nil, request.Failed("create", corev1.SchemeGroupVersion.WithResource("secrets"), client.ObjectKeyFromObject(secret), err)
	}
	return ReadRandomKey(ctx, live, namespace)
}
