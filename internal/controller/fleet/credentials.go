package fleet

import (
	"cmp"
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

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
			"the Secret must be in %s or in a namespace of --discover-cluster-api or --discover-argocd, not in %s", trust.HubNamespace, key.Namespace)}
	}
	if err := hub.Get(ctx, key, secret); apierrors.IsNotFound(err) {
		return nil, refusal{v1.ReasonSecretMissing, fmt.Errorf("there is no Secret %s", key)}
	} else if err != nil {
		return nil, err
	}
	return secret, nil
}

// ParseSecret reads a member's credentials.
func ParseSecret(credentials clusters.Credentials, member *v1.MemberCluster, secret *corev1.Secret) (*rest.Config, error) {
	parse := credentials.FromKubeconfig
	if member.Spec.SecretRef.Format == v1.FormatArgoCD {
		parse = credentials.FromArgoCD
	}
	config, err := parse(secret.Data)
	if err != nil {
		return nil, refusal{v1.ReasonInvalidCredentials, fmt.Errorf("in Secret %s: %w", client.ObjectKeyFromObject(secret), err)}
	}
	return config, nil
}
