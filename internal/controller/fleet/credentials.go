package fleet

import (
	"cmp"
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/pkg/clusters"
)

// SecretOf returns where a member's credentials are.
func SecretOf(member *v1.MemberCluster, hubNamespace string) client.ObjectKey {
	return client.ObjectKey{Namespace: cmp.Or(member.Spec.SecretRef.Namespace, hubNamespace), Name: member.Spec.SecretRef.Name}
}

// refusal is a reason why a member has no usable credentials.
type refusal struct {
	reason string
	error
}

// ReadSecret returns the Secret that holds a member's credentials.
func ReadSecret(ctx context.Context, hub client.Reader, trust *access.Trust, member *v1.MemberCluster) (*corev1.Secret, error) {
	key, secret := SecretOf(member, trust.HubNamespace), &corev1.Secret{}
	if !trust.HoldsCredentials(key.Namespace) {
		return nil, refusal{v1.ReasonInvalidCredentials, fmt.Errorf(
			"the Secret must be in %s or in a namespace of discovery, not in %s", trust.HubNamespace, key.Namespace)}
	}
	switch err := hub.Get(ctx, key, secret); {
	case !apierrors.IsNotFound(err):
		return secret, err
	case member.Spec.SecretRef.Format == v1.FormatClusterProfile: // a login program may stand in for it
		return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}, nil
	}
	return nil, refusal{v1.ReasonSecretMissing, fmt.Errorf("there is no Secret %s", key)}
}

// ParseSecret reads a member's credentials.
func ParseSecret(credentials clusters.Credentials, member *v1.MemberCluster, secret *corev1.Secret) (config *rest.Config, err error) {
	switch member.Spec.SecretRef.Format {
	case v1.FormatArgoCD:
		config, err = credentials.FromArgoCD(secret.Data)
	case v1.FormatClusterProfile:
		config, err = credentials.FromClusterProfile(member.Spec.AccessProviders, secret.Data)
	default:
		config, err = credentials.FromKubeconfig(secret.Data)
	}
	if err != nil {
		return nil, refusal{v1.ReasonInvalidCredentials, fmt.Errorf("in Secret %s: %w", client.ObjectKeyFromObject(secret), err)}
	}
	return config, nil
}
