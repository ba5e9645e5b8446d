package access

import (
	"cmp"
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/downstream/patch"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Inquiry gathers evidence on strays from the API servers, never from a cache. It evaluates each trigger once, and is
// safe for concurrent use.
type Inquiry struct {
	view  *View
	rules TriggerRules
	live  *Live
	// reader confines the reads of live.
	reader *reader

	triggers once[downstream.Reference, triggerNow]
	// owners has the result of findOwners for each namespace.
	owners      once[string, map[types.UID]string]
	definitions once[schema.GroupResource, definition]
	verified    once[struct{}, struct{}]
}

// triggerNow is what a live read finds under a trigger's name, and what the policy wants for that.
type triggerNow struct {
	// uid is empty if there is no such object.
	uid types.UID
	// outlived is true if the trigger's downstreams stay when it is deleted.
	outlived bool
	outline  decide.Outline
	// hubLists are the lists on the hub that its evaluation has read.
	hubLists []engine.Read
}

// Inquire returns an Inquiry that knows nothing yet.
func (v *View) Inquire() *Inquiry {
	live := v.Live()
	return &Inquiry{view: v, rules: v.Triggers(), live: live, reader: &reader{view: v, source: live}}
}

// Verify checks that the cluster which answers is still the member.
func (i *Inquiry) Verify(ctx context.Context) error {
	_, err := i.verified.get(struct{}{}, func() (struct{}, error) { return struct{}{}, i.view.Member.Verify(ctx) })
	return err
}

// Inspect returns what an object shows of some strays, which are either the object itself or patches in it. An
// inspection has no Marks if that stray is not the policy's to prune, and never has Evidence yet. givenUp are the patches
// that any policy no longer wants there. They keep no field, or two could each leave one to the other.
func (i *Inquiry) Inspect(ctx context.Context, object *unstructured.Unstructured, strays []downstream.Key, givenUp []patch.Withdrawal,
) (found []decide.Inspection, err error) {
	found = make([]decide.Inspection, len(strays))
	if strays[0].Patch == 0 {
		found[0].Marks, found[0].Foreign = i.view.Prunable(object), i.view.ByAnother(object)
		if found[0].Marks != nil {
			found[0].State, err = i.StateOf(ctx, object)
		}
		return found, err
	}
	secret, err := i.view.RandomKey(ctx)
	sheet, owner := patch.Open(strays[0], object, secret), i.view.Owner()
	entries := make([]*patch.Entry, len(strays))
	for at, key := range strays {
		entry := cmp.Or(sheet.Entry(owner, key.Patch), sheet.Replaced(owner, i.view.Departed, key.Patch))
		if entry != nil && !entry.OneShot {
			entries[at] = entry
			sheet.Withdraw(entry, patch.Nothing) // Patches that go together cannot keep each other's fields.
		}
	}
	for _, other := range givenUp {
		sheet.Withdraw(sheet.Entry(other.Owner, other.ID), patch.Nothing)
	}
	for at, entry := range entries {
		if entry != nil {
			found[at].Marks, found[at].Keeper = entry.Marks(object), sheet.Keeper(entry)
		}
	}
	return found, err
}

// Exemption is Evidence for a policy that leaves the member. It returns nil unless an exception covers the stray. A
// trigger that cannot be evaluated must not keep a policy from leaving, so only a request that may yet succeed is an error.
func (i *Inquiry) Exemption(ctx context.Context, key downstream.Key, marks *downstream.Marks) (*decide.Evidence, error) {
	if len(i.view.Exceptions) == 0 {
		return nil, nil
	}
	t, err := i.triggers.get(marks.Trigger, func() (triggerNow, error) { return i.readTrigger(ctx, marks.Trigger) })
	if evidence := t.outline.About(key, marks); evidence.Exempts() {
		return &evidence, nil
	}
	if failed := request.Cause(err); failed == nil || failed.Permission() != "" || apierrors.IsNotFound(err) {
		return nil, nil
	}
	return nil, err
}

// Evidence reads a stray's trigger, and evaluates the policy for it again.
func (i *Inquiry) Evidence(ctx context.Context, key downstream.Key, marks *downstream.Marks, object metav1.Object) (*decide.Evidence, error) {
	t, err := i.triggers.get(marks.Trigger, func() (triggerNow, error) { return i.readTrigger(ctx, marks.Trigger) })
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

// readTrigger reads a trigger from the API server, and evaluates the policy for it.
func (i *Inquiry) readTrigger(ctx context.Context, reference downstream.Reference) (triggerNow, error) {
	var trigger Trigger
	t := triggerNow{uid: reference.UID}
	if reference.Hub != i.view.HubTriggers() {
		t.outline = decide.OutlineOf(decide.Unmatched, engine.Result{Skipped: "triggerSource has changed"}, "")
		return t, nil
	}
	if reference.Key() != (downstream.Key{}) {
		var err error
		trigger, err = i.fetch(ctx, reference)
		if err != nil {
			return triggerNow{}, i.rules.Failed(err)
		}
		t.outlived = i.view.Revision.Policy.Operations(trigger.Resource, reference.Name).Delete ||
			i.view.Revision.Spec.Evaluation.OrphanDownstreamOnTriggerDelete.OnFor(trigger.Resource.Kind)
		if trigger.Object == nil {
			t.uid = ""
			return t, nil
		}
		t.uid = trigger.Object.GetUID()
	}
	evaluation, standing, err := newEvaluator(i.view, trigger, i.live).find(ctx)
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
		object, err = request.Get(ctx, i.rules.Cluster.Dynamic(i.view.User()), resource.GroupVersionResource, reference.Key().Name)
	}
	if apierrors.IsNotFound(err) { // Discovery may remember a version that has been retired since.
		_, _ = i.rules.Cluster.Discovery().Resources(ctx, resource.GroupVersion()) // The retry meets any failure again.
	}
	return Trigger{Resource: ForEngine(resource), Object: object}, err
}

// servedVersion returns a resource or, if its version has been retired, another of its kind. It prefers one that the rules name.
func (i *Inquiry) servedVersion(ctx context.Context, recorded schema.GroupVersionResource) (clusters.Resource, error) {
	resource, notServed := i.rules.Cluster.Discovery().ByResource(ctx, recorded)
	if !errors.Is(notServed, clusters.ErrNotServed) {
		return resource, notServed
	}
	served, err := ServedVersions(ctx, i.rules.Cluster.Discovery(), recorded)
	if err != nil || len(served) == 0 {
		return resource, cmp.Or(err, notServed)
	}
	isNamed := func(r clusters.Resource) bool {
		return i.view.Revision.Policy.Operations(ForEngine(r), "") != engine.Operations{}
	}
	return served[max(slices.IndexFunc(served, isNamed), 0)], nil
}
