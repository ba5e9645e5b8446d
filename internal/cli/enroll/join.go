// Package enroll adds a cluster to a hub's fleet, and takes it out again.
package enroll

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"k8s.io/utils/ptr"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/controller/registration"
	"github.com/fleetgen/fleetgen/internal/manifest"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
)

//go:embed requester.yaml
var requesterManifests string

// MemberManifests is what joining always puts in a member.
//
//go:embed member.yaml
var MemberManifests string

var tokenSecret = client.ObjectKey{Namespace: "fleetgen-system", Name: "fleetgen-hub-token"}

// Manifests returns all that joining puts in the member.
func (j *Joining) Manifests() string {
	if ptr.Deref(j.Requester, false) {
		return MemberManifests + requesterManifests
	}
	return MemberManifests
}

// Objects returns Manifests as objects.
func (j *Joining) Objects() (objects []*unstructured.Unstructured, err error) {
	documents, err := manifest.Read([]string{"-"}, strings.NewReader(j.Manifests()))
	for _, document := range documents {
		objects = append(objects, document.Object)
	}
	return objects, err
}

// Joining is a cluster to add.
type Joining struct {
	Name   string
	Labels map[string]string
	// Admin reaches the cluster with the right to grant roles.
	Admin *rest.Config
	// Server is the cluster's address as the hub sees it, if that is not Admin's.
	Server string
	// Requester, unless it is nil, says whether the member is to record who creates triggers.
	Requester *bool
}

// Validate checks the name and the labels.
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
	token, err := j.grant(ctx, member)
	if err != nil {
		return fmt.Errorf("in the member: %w", err)
	}
	f.Progress("the member has the ServiceAccount fleetgen-system/fleetgen-hub, its ClusterRole and its token")
	kubeconfig, err := j.kubeconfig(token)
	if err != nil {
		return err
	}
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: f.Namespace, Name: j.Name}}
	if _, err := controllerutil.CreateOrPatch(ctx, f.Hub, secret, func() error {
		if secret.UID != "" && secret.Labels[v1.LabelMember] != "true" {
			return fmt.Errorf("the hub has a Secret %s/%s that registers no member; choose another name", f.Namespace, j.Name)
		}
		secret.Labels = labels.Merge(labels.Merge(secret.Labels, j.Labels), labels.Set{v1.LabelMember: "true"})
		if j.Requester != nil {
			metav1.SetMetaDataAnnotation(&secret.ObjectMeta, v1.AnnotationRequester, strconv.FormatBool(*j.Requester))
		}
		secret.Data = map[string][]byte{"kubeconfig": kubeconfig}
		return nil
	}); err != nil {
		return err
	}
	f.Progress("the hub has the Secret " + f.Namespace + "/" + j.Name)
	return f.awaitReady(ctx, j)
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

// grant returns the token's Secret once the member's controllers have filled it in.
func (j *Joining) grant(ctx context.Context, member client.Client) (*corev1.Secret, error) {
	objects, err := j.Objects()
	if err != nil {
		return nil, err
	}
	for _, object := range objects {
		if err := member.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), client.ForceOwnership); err != nil {
			return nil, fmt.Errorf("apply %s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}
	token := &corev1.Secret{}
	return token, Await(ctx, func(ctx context.Context) (string, error) {
		if err := member.Get(ctx, tokenSecret, token); err != nil || len(token.Data[corev1.ServiceAccountTokenKey]) > 0 {
			return "", err
		}
		return "kube-controller-manager to issue the token", nil
	})
}

func (j *Joining) kubeconfig(token *corev1.Secret) ([]byte, error) {
	admin := rest.CopyConfig(j.Admin)
	if err := rest.LoadTLSFiles(admin); err != nil {
		return nil, err
	}
	cluster := &clientcmdapi.Cluster{Server: cmp.Or(j.Server, admin.Host), CertificateAuthorityData: admin.CAData, TLSServerName: admin.ServerName}
	if admin.Insecure {
		cluster.CertificateAuthorityData = token.Data[corev1.ServiceAccountRootCAKey]
	}
	return clientcmd.Write(clientcmdapi.Config{
		CurrentContext: j.Name,
		Contexts:       map[string]*clientcmdapi.Context{j.Name: {Cluster: j.Name, AuthInfo: "fleetgen-hub"}},
		Clusters:       map[string]*clientcmdapi.Cluster{j.Name: cluster},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"fleetgen-hub": {Token: string(token.Data[corev1.ServiceAccountTokenKey])}},
	})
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
		if j.Requester != nil && m.Status.Requester != *j.Requester {
			return "the member's status.requester to be " + strconv.FormatBool(*j.Requester), nil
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
