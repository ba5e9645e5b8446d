// Package rotation has the short-lived tokens of `hub join --rotate`: how one is asked for, and how the Secret on the hub says
// when the next is due.
package rotation

import (
	"context"
	"errors"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/clientcmd"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/request"
)

// Account is the hub's ServiceAccount in a member that has joined.
var Account = types.NamespacedName{Namespace: "fleetgen-system", Name: "fleetgen-hub"}

const (
	// Shortest is the least lifetime that the hub goes by. No API server grants less than shortestGranted.
	Shortest        = 2 * time.Second
	shortestGranted = 10 * time.Minute
)

// Schedule is when a token is to be renewed. Its Lifetime is 0 for one that is not.
type Schedule struct {
	Lifetime time.Duration
	Due      time.Time
}

// ScheduleOf reads a Secret's. A time that cannot be read is due now.
func ScheduleOf(secret *corev1.Secret) Schedule {
	lifetime, err := time.ParseDuration(secret.Annotations[v1.AnnotationTokenLifetime])
	if err != nil {
		return Schedule{}
	}
	due, _ := time.Parse(time.RFC3339, secret.Annotations[v1.AnnotationTokenRenewal])
	return Schedule{Lifetime: max(lifetime, Shortest), Due: due.UTC()}
}

// Token is a new one.
type Token struct {
	Value string
	// asked is the lifetime that was, and usable what the member granted of it.
	asked, usable time.Duration
}

// Request asks a member for a token of the Account. A lifetime over the member's cap is shortened, not refused.
func Request(ctx context.Context, member dynamic.Interface, lifetime time.Duration) (Token, error) {
	question := &unstructured.Unstructured{Object: map[string]any{
		"spec": map[string]any{"expirationSeconds": int64(max(lifetime, shortestGranted).Seconds())},
	}}
	question.SetGroupVersionKind(authenticationv1.SchemeGroupVersion.WithKind("TokenRequest"))
	question.SetName(Account.Name)
	accounts := corev1.SchemeGroupVersion.WithResource("serviceaccounts")
	answer, err := member.Resource(accounts).Namespace(Account.Namespace).Create(ctx, question, metav1.CreateOptions{}, "token")
	if err != nil {
		return Token{}, request.Failed("create a token of", accounts, Account, err)
	}
	var granted authenticationv1.TokenRequest
	if runtime.DefaultUnstructuredConverter.FromUnstructured(answer.Object, &granted) != nil || granted.Status.Token == "" {
		return Token{}, errors.New("the member's answer holds no token")
	}
	usable := granted.Status.ExpirationTimestamp.Sub(granted.CreationTimestamp.Time) // both are on the member's clock
	return Token{Value: granted.Status.Token, asked: lifetime, usable: min(lifetime, max(usable, shortestGranted))}, nil
}

// StoreIn puts the token in a Secret's kubeconfig, to be renewed halfway through its life.
func (t Token) StoreIn(secret *corev1.Secret, now time.Time) error {
	config, err := clientcmd.Load(secret.Data["kubeconfig"])
	if err != nil || len(config.AuthInfos) != 1 {
		return errors.New("its Secret does not have the kubeconfig that `hub join` wrote; run that again")
	}
	for _, user := range config.AuthInfos {
		user.Token = t.Value
	}
	metav1.SetMetaDataAnnotation(&secret.ObjectMeta, v1.AnnotationTokenLifetime, t.asked.String())
	metav1.SetMetaDataAnnotation(&secret.ObjectMeta, v1.AnnotationTokenRenewal, now.Add(t.usable/2).UTC().Format(time.RFC3339Nano))
	secret.Data["kubeconfig"], err = clientcmd.Write(*config)
	return err
}
