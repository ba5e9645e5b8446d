package stamp

import (
	"context"
	"errors"
	"fmt"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/clusters"
)

// ErrUnknown marks every reason why an object's creator cannot be known.
var ErrUnknown = errors.New("the requester is not known")

// Discovery tells which kinds a member serves.
type Discovery interface {
	ByResource(context.Context, schema.GroupVersionResource) (clusters.Resource, error)
}

// Member is one that can stamp.
type Member struct {
	client  dynamic.Interface
	version schema.GroupVersion
}

// In finds the version in which a member serves admission policies. The client must be the hub's own.
func In(ctx context.Context, client dynamic.Interface, discovery Discovery) (Member, error) {
	for _, name := range []string{"v1", "v1beta1"} {
		version := schema.GroupVersion{Group: admissionv1.GroupName, Version: name}
		if _, err := discovery.ByResource(ctx, version.WithResource(parts[0].resource)); !errors.Is(err, clusters.ErrNotServed) {
			return Member{client, version}, err
		}
	}
	return Member{}, fmt.Errorf("%w: the member does not serve MutatingAdmissionPolicy; it does from Kubernetes 1.36, and from 1.34 with "+
		"--feature-gates=MutatingAdmissionPolicy=true and --runtime-config=admissionregistration.k8s.io/v1beta1=true", ErrUnknown)
}

// Since returns the time, on the member's clock, from which a stamp has been in force, or will be. It is zero if there is none.
func (m Member) Since(ctx context.Context, s Stamp) (time.Time, error) {
	return m.latest(ctx, s, func(part, *unstructured.Unstructured) (*unstructured.Unstructured, error) { return nil, nil })
}

// Keep is Since, but first makes anew whatever is missing or has been changed.
func (m Member) Keep(ctx context.Context, s Stamp) (time.Time, error) {
	if s.Kind.Group == admissionv1.GroupName {
		return time.Time{}, fmt.Errorf("%w: admission policies do not apply to %s", ErrUnknown, s.Kind)
	}
	return m.latest(ctx, s, func(p part, stored *unstructured.Unstructured) (*unstructured.Unstructured, error) {
		resource, name := m.version.WithResource(p.resource), types.NamespacedName{Name: s.name()}
		if stored != nil && !labels.SelectorFromSet(labelsOf(s.Hub)).Matches(labels.Set(stored.GetLabels())) {
			return nil, fmt.Errorf("%w: the %s %s is not the hub's; delete it", ErrUnknown, p.kind, s.name())
		}
		if stored != nil {
			if err := m.delete(ctx, resource, stored); err != nil {
				return nil, err
			}
		}
		made, err := m.client.Resource(resource).Create(ctx, s.object(p, m.version), metav1.CreateOptions{FieldManager: v1.ManagedBy})
		if apierrors.IsAlreadyExists(err) { // another policy needs the same
			return request.Get(ctx, m.client, resource, name)
		}
		return made, request.Failed("create", resource, name, err)
	})
}

// latest goes over the parts. mend is given each that is not intact, and returns what is there afterwards.
func (m Member) latest(ctx context.Context, s Stamp, mend func(part, *unstructured.Unstructured) (*unstructured.Unstructured, error)) (time.Time, error) {
	var since time.Time
	for _, p := range parts {
		stored, err := request.Get(ctx, m.client, m.version.WithResource(p.resource), types.NamespacedName{Name: s.name()})
		if err == nil && !s.intact(p, stored) {
			stored, err = mend(p, stored)
		}
		if err != nil || !s.intact(p, stored) {
			return time.Time{}, err
		}
		if inForce := stored.GetCreationTimestamp().Add(Delay); inForce.After(since) {
			since = inForce
		}
	}
	return since, nil
}

func (m Member) delete(ctx context.Context, resource schema.GroupVersionResource, object *unstructured.Unstructured) error {
	err := m.client.Resource(resource).Delete(ctx, object.GetName(), *metav1.NewPreconditionDeleteOptions(string(object.GetUID())))
	if request.Gone(err, object.GetName()) {
		return nil
	}
	return request.Failed("delete", resource, types.NamespacedName{Name: object.GetName()}, err)
}

// RemoveAll deletes a hub's stamps, and reports whether there were any. Objects keep their annotations.
func (m Member) RemoveAll(ctx context.Context, hub string) (found bool, err error) {
	return m.remove(ctx, metav1.ListOptions{LabelSelector: labels.FormatLabels(labelsOf(hub))})
}

// Void deletes a hub's stamps but for its probe. Were they left in a member that does not apply them, an annotation that someone
// writes now would be believed once it does.
func (m Member) Void(ctx context.Context, hub string) error {
	_, err := m.remove(ctx, metav1.ListOptions{LabelSelector: labels.FormatLabels(labelsOf(hub)), FieldSelector: "metadata.name!=" + Probe(hub).name()})
	return err
}

func (m Member) remove(ctx context.Context, which metav1.ListOptions) (found bool, err error) {
	for _, p := range parts {
		resource := m.version.WithResource(p.resource)
		stored, err := request.List(ctx, m.client, resource, "", which)
		for _, object := range stored {
			found, err = true, errors.Join(err, m.delete(ctx, resource, object))
		}
		if err != nil {
			return found, err
		}
	}
	return found, nil
}
