package app

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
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

// randomKey is the key of a running hub. It is safe for concurrent use.
type randomKey struct {
	cached    client.Client
	live      client.Reader
	namespace string
	// last is nil until the key has been read.
	last atomic.Pointer[[]byte]
}

// get makes the key when a policy first needs one. If its Secret is lost, it stores again the one that it last read,
// since another key would give other values.
func (r *randomKey) get(ctx context.Context) ([]byte, error) {
	key, err := ReadRandomKey(ctx, r.cached, r.namespace)
	if apierrors.IsNotFound(err) {
		key, err = r.store(ctx)
	}
	if err == nil {
		r.last.Store(&key)
	}
	return key, err
}

func (r *randomKey) store(ctx context.Context) ([]byte, error) {
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: r.namespace, Name: RandomKeySecret},
		Data:       map[string][]byte{randomKeyEntry: ptr.Deref(r.last.Load(), []byte(rand.Text()+rand.Text()))},
	}
	if err := client.IgnoreAlreadyExists(r.cached.Create(ctx, secret)); err != nil {
		return nil, request.Failed("create", corev1.SchemeGroupVersion.WithResource("secrets"), client.ObjectKeyFromObject(secret), err)
	}
	return ReadRandomKey(ctx, r.live, r.namespace)
}

// keep stores a lost key again before any policy asks for it, which may not happen before the process ends.
func (r *randomKey) keep(ctx context.Context) error {
	if r.last.Load() == nil {
		return nil
	}
	_, err := r.get(ctx)
	return err
}
