package access

import (
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"k8s.io/client-go/kubernetes/scheme"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Inquiry gathers evidence on strays from the API servers, never from a cache. It evaluates each trigger once, and is
// safe for concurrent use.
type Inquiry struct {
	view     *View
	live     *Live
	triggers once[downstream.Reference, testimony]
	// owners has the result of findOwners for each namespace, and ownerReferences those of each owner on the way.
	owners          once[string, map[types.UID]string]
	ownerReferences once[types.UID, []metav1.OwnerReference]
}

// testimony is what one trigger's place holds now.
type testimony struct {
	// uid is empty if it holds nothing.
	uid types.UID
	// outlived is true if the trigger's downstreams stay when it is deleted.
	outlived bool
	// kindRemade is as in decide.Evidence.
	kindRemade bool
	outline    decide.Outline
}

// Inquire returns an Inquiry that knows nothing yet.
func (v *View) Inquire() *Inquiry { return &Inquiry{view: v, live: v.Live()} }

// Evidence reads a stray's trigger, and evaluates the policy for it again.
func (i *Inquiry) Evidence(ctx context.Context, key downstream.Key, marks *downstream.Marks) (*decide.Evidence, error) {
	t, err := i.triggers.get(marks.Trigger, func() (testimony, error) { return i.hear(ctx, marks.Trigger) })
	if err != nil {
		return nil, err
	}
	evidence := t.outline.About(key, marks)
	evidence.NamesDelete, evidence.KindRemade = t.outlived, t.kindRemade
	switch t.uid {
	case marks.Trigger.UID:
		evidence.Trigger = decide.Present
	case "":
		evidence.Trigger = decide.Gone
	default:
		evidence.Trigger = decide.Remade
	}
	if evidence.NeedsSource(marks) {
		evidence.Source, err = i.presence(ctx, *marks.Source)
	}
	if err != nil {
		return nil, err
	}
	return &evidence, nil
}

func (i *Inquiry) hear(ctx context.Context, reference downstream.Reference) (testimony, error) {
	var trigger Trigger
	t := testimony{uid: reference.UID}
	if reference.Hub != i.view.HubTriggers() {
		t.outline = decide.OutlineOf(decide.Unmatched, engine.Result{Skipped: "triggerSource has changed"}, "")
		return t, nil
	}
	if reference.Key() != (downstream.Key{}) {
		var err error
		trigger, err = i.fetch(ctx, reference)
		if err == nil && trigger.Object == nil && reference.Hub {
			t.kindRemade, err = i.kindRemade(ctx, reference)
		}
		if err != nil {
			return testimony{}, i.view.AtTriggers(err)
		}
		t.outlived = i.view.Revision.Policy.Operations(trigger.Resource, reference.Name).Delete ||
			i.view.Revision.Spec.Evaluation.OrphanDownstreamOnTriggerDelete.OnFor(trigger.Resource.Kind)
		if trigger.Object == nil {
			t.uid = ""
			return t, nil
		}
		t.uid = trigger.Object.GetUID()
	}
	evaluation, standing, err := i.view.find(ctx, trigger, i.live)
	t.outline = decide.OutlineOf(standing, evaluation.Result, evaluation.Marks.Random)
	return t, err
}

// fetch fails for a kind that is no longer served: that is no proof that its objects are gone.
func (i *Inquiry) fetch(ctx context.Context, reference downstream.Reference) (Trigger, error) {
	resource, err := i.servedVersion(ctx, reference.GVR())
	if err != nil {
		return Trigger{}, err
	}
	var object *unstructured.Unstructured
	if reference.GVR() == Namespaces && !reference.Hub {
		object, err = i.live.Namespace(ctx, reference.Name)
	} else {
		object, err = request.Get(ctx, i.view.TriggerCluster().Dynamic(i.view.User()), resource.GroupVersionResource, reference.Key().Name)
	}
	if apierrors.IsNotFound(err) { // discovery may remember a version that has been retired since
		_, _ = i.view.TriggerCluster().Discovery().Resources(ctx, resource.GroupVersion()) // the retry meets any failure again
	}
	return Trigger{Resource: forEngine(resource), Object: object}, err
}

var definitions = schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}

// kindRemade is for a trigger on the hub that has gone. It fails while that is only because its CRD is going: the API
// server deletes the objects first.
func (i *Inquiry) kindRemade(ctx context.Context, trigger downstream.Reference) (bool, error) {
	if scheme.Scheme.IsGroupRegistered(trigger.Group) {
		return false, nil
	}
	name := types.NamespacedName{Name: trigger.Key().Resource.String()}
	definition, err := request.Get(ctx, i.view.Hub.Dynamic(""), definitions, name)
	switch {
	case err != nil:
		return false, err
	case definition == nil: // it has just gone, or the API is an aggregated one, of whose past nothing is known
		return true, nil
	case definition.GetDeletionTimestamp() != nil:
		return false, fmt.Errorf("the CRD %s is being deleted, so nothing is deleted for its objects: it %w", name.Name, clusters.ErrNotServed)
	}
	return definition.GetCreationTimestamp().Unix() > trigger.Created, nil
}

// servedVersion returns a resource or, if its version has been retired, another of its kind: one that the rules name, if any.
func (i *Inquiry) servedVersion(ctx context.Context, recorded schema.GroupVersionResource) (clusters.Resource, error) {
	discovery := i.view.TriggerCluster().Discovery()
	resource, notServed := discovery.ByResource(ctx, recorded)
	if !errors.Is(notServed, clusters.ErrNotServed) {
		return resource, notServed
	}
	versions, err := discovery.Versions(ctx, recorded.Group)
	if err != nil {
		return resource, err
	}
	var served []clusters.Resource
	for _, version := range versions {
		other, err := discovery.ByResource(ctx, version.WithResource(recorded.Resource))
		switch {
		case errors.Is(err, clusters.ErrNotServed):
		case err != nil, i.view.Revision.Policy.Operations(forEngine(other), "") != engine.Operations{}:
			return other, err
		default:
			served = append(served, other)
		}
	}
	if len(served) == 0 {
		return resource, notServed
	}
	return served[0], nil
}

func (i *Inquiry) presence(ctx context.Context, source downstream.Reference) (decide.Presence, error) {
	read, refused := reader{View: i.view}.allow(ctx, decide.ReadOf(source))
	if refused != nil {
		return decide.Unreadable, nil
	}
	found, err := reader{i.view, i.live}.fetch(ctx, read)
	failed := request.Cause(err)
	switch {
	case errors.Is(err, errNotPinned): // the policy has stopped reading it, so it is not why the clone goes
		return decide.Present, nil
	case failed != nil && failed.Permission() != "":
		return decide.Unreadable, nil
	case err != nil:
		return decide.Unreadable, err
	case len(found) == 0:
		return decide.Gone, nil
	}
	return decide.Present, nil
}
