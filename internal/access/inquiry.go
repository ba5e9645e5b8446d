package access

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
)

// Inquiry gathers evidence on strays from the API servers, never from a cache. It evaluates each trigger once, and is
// safe for concurrent use.
type Inquiry struct {
	view     *View
	live     *Live
	triggers once[downstream.Reference, testimony]
}

// testimony is what one trigger's place holds now.
type testimony struct {
	// uid is empty if it holds nothing.
	uid         types.UID
	namesDelete bool
	outline     decide.Outline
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
	evidence.NamesDelete = t.namesDelete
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
	if reference.Key() != (downstream.Key{}) {
		var err error
		trigger, err = i.fetch(ctx, reference)
		if err != nil {
			return testimony{}, err
		}
		t.namesDelete = i.view.Revision.Policy.Operations(trigger.Resource, reference.Name).Delete
		if trigger.Object == nil {
			return testimony{namesDelete: t.namesDelete}, nil
		}
		t.uid = trigger.Object.GetUID()
	}
	evaluation, standing, err := i.view.find(ctx, trigger, i.live)
	t.outline = decide.OutlineOf(standing, evaluation.Result, evaluation.Marks.Random)
	return t, err
}

// fetch fails for a kind that is no longer served: that is no proof that its objects are gone.
func (i *Inquiry) fetch(ctx context.Context, reference downstream.Reference) (Trigger, error) {
	resource, err := i.view.Member.Discovery().ByResource(ctx, reference.GVR())
	if err != nil {
		return Trigger{}, err
	}
	var object *unstructured.Unstructured
	if reference.GVR() == Namespaces {
		object, err = i.live.Namespace(ctx, reference.Name)
	} else {
		object, err = request.Get(ctx, i.view.Client(), reference.GVR(), reference.Key().Name)
	}
	return Trigger{Resource: forEngine(resource), Object: object}, err
}

func (i *Inquiry) presence(ctx context.Context, source downstream.Reference) (decide.Presence, error) {
	read, refused := reader{View: i.view}.allow(ctx, decide.ReadOf(source))
	if refused != nil {
		return decide.Unreadable, nil
	}
	found, err := i.live.Read(ctx, read)
	failed := request.Cause(err)
	switch {
	case failed != nil && failed.Permission() != "":
		return decide.Unreadable, nil
	case err != nil:
		return decide.Unreadable, err
	case len(found) == 0:
		return decide.Gone, nil
	}
	return decide.Present, nil
}
