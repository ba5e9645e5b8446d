// Package enroll adds a cluster to a hub's fleet, and takes it out again.
package enroll

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/client-go/dynamic"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/controller/registration"
	"github.com/fleetgen/fleetgen/internal/login/rotation"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
)

// Joining is a cluster to add.
type Joining struct {
	Name   string
	Labels map[string]string
	// Admin reaches the cluster with the right to grant roles.
	Admin *rest.Config
	Route
	Grant
	// TokenLifetime goes with Rotate.
	TokenLifetime time.Duration
	// Stated says which parts of the Grant were. Joining again leaves the others as they are.
	Stated struct{ Role, Rotate, Requester, Protect bool }
}

// Validate checks what needs no cluster.
func (j *Joining) Validate() error {
	if problems := validation.IsDNS1123Subdomain(j.Name); len(problems) > 0 {
		return fmt.Errorf("name %q: %s", j.Name, problems[0])
	}
	if registration.Reserved(j.Name) {
		return errors.New("names that begin with capi. or argocd. are kept for discovered members")
	}
	if _, set := j.Labels[v1.LabelMember]; set {
		return fmt.Errorf("the label %s is the hub's own", v1.LabelMember)
	}
	if proxy, err := url.Parse(j.ProxyURL); j.ProxyURL != "" && (err != nil || !slices.Contains([]string{"http", "https", "socks5"}, proxy.Scheme)) {
		return errors.New("--proxy-url is not an http, https or socks5 URL")
	}
	if j.TokenLifetime < rotation.Shortest {
		return fmt.Errorf("--token-lifetime must be at least %s", rotation.Shortest)
	}
	return metavalidation.ValidateLabels(j.Labels, field.NewPath("--label")).ToAggregate()
}

// Fleet is the hub that members join and leave.
type Fleet struct {
	Hub       client.Client
	Namespace string
	// Progress is told of each finished step.
	Progress func(step string)
}

// Join adds a cluster, and waits until it is Ready or ctx ends. It only adds to the labels of one that has joined before,
// since losing a label can take policies off a member.
func (f *Fleet) Join(ctx context.Context, j *Joining) error {
	member, err := client.New(j.Admin, client.Options{FieldOwner: v1.ManagedBy + "-cli"})
	if err != nil {
		return err
	}
	if err := f.checkIdentity(ctx, member, j.Name); err != nil {
		return err
	}
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: f.Namespace, Name: j.Name}}
	if err := f.keepUnstated(ctx, member, j, secret); err != nil {
		return err
	}
	if err := j.apply(ctx, member); err != nil {
		return fmt.Errorf("in the member: %w", err)
	}
	token, err := j.token(ctx, member)
	if err != nil {
		return fmt.Errorf("in the member: %w", err)
	}
	f.Progress("the member has the ServiceAccount " + rotation.Account.String() + ", its ClusterRole and its token")
	if j.Protect {
		f.Progress("it has the admission policy " + protectionBinding + ", which refuses changes of protected objects")
	}
	kubeconfig, tried, err := j.kubeconfig(ctx, member, token.Value)
	if err != nil {
		return err
	}
	if !tried {
		f.Progress("the hub's way to the member cannot be tried from here, and is left to the hub")
	}
	if _, err := controllerutil.CreateOrPatch(ctx, f.Hub, secret, func() error { return j.fill(secret, kubeconfig, token) }); err != nil {
		return err
	}
	f.Progress("the hub has the Secret " + f.Namespace + "/" + j.Name)
	if err := f.awaitReady(ctx, j); err != nil {
		return err
	}
	made, err := j.objects()
	if err != nil {
		return err
	}
	return removeOthers(ctx, member, made) // only now, since the hub needs the old rights to stop using them
}

// keepUnstated takes what was not stated from an earlier join, whose Secret it reads.
func (f *Fleet) keepUnstated(ctx context.Context, member client.Reader, j *Joining, secret *corev1.Secret) (err error) {
	if err := f.Hub.Get(ctx, client.ObjectKeyFromObject(secret), secret); client.IgnoreNotFound(err) != nil {
		return err
	}
	if secret.UID != "" && secret.Labels[v1.LabelMember] != "true" {
		return fmt.Errorf("the hub has a Secret %s/%s that registers no member; choose another name", f.Namespace, j.Name)
	}
	if lifetime := rotation.ScheduleOf(secret).Lifetime; !j.Stated.Rotate && lifetime > 0 {
		j.Rotate, j.TokenLifetime = true, lifetime
	}
	if !j.Stated.Requester { // it may be on by the MemberCluster, or for another hub
		j.Requester, err = hasRole(ctx, member, requesterRole)
	}
	if err == nil && !j.Stated.Protect {
		j.Protect, err = hasRole(ctx, member, overrideRole)
	}
	if err == nil && !j.Stated.Role {
		j.Role, j.Rules, err = boundRole(ctx, member)
	}
	return err
}

func hasRole(ctx context.Context, member client.Reader, name string) (bool, error) {
	err := member.Get(ctx, client.ObjectKey{Name: name}, &rbacv1.ClusterRole{})
	return err == nil, client.IgnoreNotFound(err)
}

func (j *Joining) token(ctx context.Context, member client.Client) (token rotation.Token, err error) {
	if !j.Rotate {
		token.Value, err = j.lastingToken(ctx, member)
		return token, err
	}
	admin, err := dynamic.NewForConfig(j.Admin)
	if err != nil {
		return token, err
	}
	return rotation.Request(ctx, admin, j.TokenLifetime)
}

func (j *Joining) fill(secret *corev1.Secret, kubeconfig []byte, token rotation.Token) error {
	secret.Labels = labels.Merge(labels.Merge(secret.Labels, j.Labels), labels.Set{v1.LabelMember: "true"})
	secret.Data = map[string][]byte{"kubeconfig": kubeconfig}
	if j.Stated.Requester {
		metav1.SetMetaDataAnnotation(&secret.ObjectMeta, v1.AnnotationRequester, strconv.FormatBool(j.Requester))
	}
	if j.Rotate {
		return token.StoreIn(secret, time.Now())
	}
	delete(secret.Annotations, v1.AnnotationTokenLifetime)
	delete(secret.Annotations, v1.AnnotationTokenRenewal)
	return nil
}

// checkIdentity refuses to give one cluster two names, or one name to another cluster.
func (f *Fleet) checkIdentity(ctx context.Context, member client.Reader, name string) error {
	snapshot, err := report.Read(ctx, f.Hub)
	if err != nil {
		return err
	}
	var system corev1.Namespace
	if err := member.Get(ctx, client.ObjectKey{Name: metav1.NamespaceSystem}, &system); err != nil {
		return fmt.Errorf("in the member: %w", err)
	}
	for _, m := range snapshot.Members {
		switch same := m.Status.ClusterID == string(system.UID); {
		case same && m.Name != name && status.Health(&m).Reason != v1.ReasonDuplicate:
			return fmt.Errorf("this cluster is already the member %s", m.Name)
		case m.Name == name && !same && m.Status.ClusterID != "":
			return fmt.Errorf("member %s is another cluster; run `hub leave %[1]s` first", name)
		case m.Name == name && !registration.BySecret(&m):
			return fmt.Errorf("member %s was written by hand; choose another name", name)
		}
	}
	return nil
}

func (f *Fleet) awaitReady(ctx context.Context, j *Joining) error {
	return Await(ctx, func(ctx context.Context) (string, error) {
		var m v1.MemberCluster
		if err := f.Hub.Get(ctx, client.ObjectKey{Name: j.Name}, &m); err != nil {
			return "the hub to register the member; is it running in namespace " + f.Namespace + "?", client.IgnoreNotFound(err)
		}
		if m.Spec.Drain { // a `hub leave --prune` was broken off
			return "the member to stop draining", f.drain(ctx, &m, false)
		}
		if health := status.Health(&m); health.Status != metav1.ConditionTrue {
			return "the member to be Ready: " + health.Reason + ": " + health.Message, nil
		}
		if has := registration.Labels(&m); !maps.Equal(has, labels.Merge(has, j.Labels)) {
			return "the member to get its labels", nil
		}
		if valid := status.Current(m.Status.Conditions, &m, v1.ConditionCredentialsValid); valid.Status == metav1.ConditionFalse {
			return "the new credentials to work: " + valid.Message, nil
		}
		if j.Stated.Requester && m.Status.Requester != j.Requester {
			return "the member's status.requester to be " + strconv.FormatBool(j.Requester), nil
		}
		return "", nil
	})
}

// Await polls until check has nothing left to wait for. If ctx ends first, the error says what that was.
func Await(ctx context.Context, check func(context.Context) (waitingFor string, err error)) error {
	last := "an answer"
	err := wait.PollUntilContextCancel(ctx, 200*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		waitingFor, err := check(ctx)
		if err == nil {
			last = waitingFor
		}
		return waitingFor == "", err
	})
	if err != nil && ctx.Err() != nil {
		return errors.New("gave up waiting for " + last)
	}
	return err
}
