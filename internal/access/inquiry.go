package access

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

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
	definitions     once[schema.GroupResource, definition]
}

// testimony is what one trigger's place holds now.
type testimony struct {
	// uid is empty if it holds nothing.
	uid types.UID
	// outlived is true if the trigger's downstreams stay when it is deleted.
	outlived bool
	outline  decide.Outline
	// hubLists are those that its evaluation has read.
	hubLists []engine.Read
}

// Inquire returns an Inquiry that knows nothing yet.
func (v *View) Inquire() *Inquiry { return &Inquiry{view: v, live: v.Live()} }

// Evidence reads a stray's trigger, and evaluates the policy for it again.
func (i *Inquiry) Evidence(ctx context.Context, key downstream.Key, marks *downstream.Marks, object metav1.Object) (*decide.Evidence, error) {
	t, err := i.triggers.get(marks.Trigger, func() (testimony, error) { return i.hear(ctx, marks.Trigger) })
	if err != nil {
		return nil, err
	}
	evidence := t.outline.About(key, marks)
	evidence.Outlived = t.outlived
	switch t.uid {
	case marks.Trigger.UID:
		evidence.Trigger = decide.Present
	case "":
		evidence.Trigger = decide.Gone
	default:
		evidence.Trigger = decide.Remade
	}
	if evidence.Trigger != decide.Present {
		evidence.KindInDoubt, err = i.kindInDoubt(ctx, marks.Trigger, object)
	}
	if err == nil && evidence.NeedsSource(marks) {
		evidence.Source, err = i.presence(ctx, *marks.Source, object.GetLabels(), t.hubLists)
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
	for _, read := range evaluation.Reads {
		if read.Hub && read.Name == "" {
			t.hubLists = append(t.hubLists, read)
		}
	}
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
