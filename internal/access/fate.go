package access

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Fate is what live reads say of a downstream that seems no longer to be wanted. Unless Wanted, Keep or Release is
// set, it may be deleted.
type Fate struct {
	// Matches is true if its trigger exists and matches, and Wanted if that still produces it.
	Matches, Wanted bool
	Keep, Release   bool
	Why             string

	// Braked is true if a deletion counts towards prune.limit.
	Braked bool

	TriggerGone, SourceGone bool
	// HubSourceGone is true if what it was made from is on the hub no longer. HubSourceUnknown is true if it may have
	// been made from a list on the hub, of which nobody can tell what is missing.
	HubSourceGone, HubSourceUnknown bool
}

// FateOf reads a downstream's trigger from the API server, and evaluates the policy for it again.
func (v *View) FateOf(ctx context.Context, live *Live, key downstream.Key, marks *downstream.Marks) (Fate, error) {
	trigger, gone, err := v.fetchTrigger(ctx, live, marks.Trigger)
	if err != nil {
		return Fate{}, err
	}
	fate := Fate{Why: "its trigger was deleted", TriggerGone: true}
	var readHub bool
	if !gone {
		e, err := v.Evaluate(ctx, trigger, live)
		if err != nil {
			return Fate{}, err
		}
		readHub = slices.ContainsFunc(e.Reads, func(read engine.Read) bool { return read.Hub })
		if fate = e.fateOf(key, marks); marks.Source == nil {
			fate.HubSourceGone = slices.ContainsFunc(e.Missing, func(read engine.Read) bool { return read.Hub })
			fate.HubSourceUnknown = slices.ContainsFunc(e.Reads, func(read engine.Read) bool { return read.Hub && read.Name == "" })
		}
		if trigger.Object != nil && trigger.Object.GetUID() != marks.Trigger.UID {
			fate.Why, fate.TriggerGone = "its trigger was deleted and made anew", true
		}
	}
	fate.Braked = !fate.TriggerGone
	switch source := marks.Source; {
	case fate.Wanted || fate.Keep:
	case fate.TriggerGone && v.Revision.Policy.Operations(trigger.Resource, marks.Trigger.Name).Delete:
		fate.Release, fate.Why = true, fate.Why+", and a rule names DELETE"
	case source != nil && ((fate.Matches || readHub) && !fate.TriggerGone || marks.Shared):
		// A condition may have missed the source, and other triggers may wait for it.
		read := ReadOf(*source)
		if _, refused := (reader{View: v}).allow(ctx, read); refused != nil {
			fate.HubSourceGone = source.Hub // it cannot be told, so a person decides
			break
		}
		found, err := live.Read(ctx, read)
		if err != nil && request.Cause(err).Permission() == "" {
			return Fate{}, err
		}
		if len(found) == 0 {
			fate.HubSourceGone = source.Hub
		}
		if len(found) == 0 && err == nil {
			fate.Why, fate.SourceGone = "its source "+read.String()+" was deleted", true
		}
	}
	return fate, nil
}

// ReadOf returns the read that finds a trigger or a source.
func ReadOf(r downstream.Reference) engine.Read {
	return engine.Read{Hub: r.Hub, Resource: r.GVR(), Namespace: r.Namespace, Name: r.Name}
}

// FateOnRemoval is the fate of a downstream whose policy leaves the member.
func (v *View) FateOnRemoval(removal v1.Removal, marks *downstream.Marks) Fate {
	spec, why := v.Revision.Spec, "the policy left this member"
	if removal == v1.RemovalPolicyDeleted {
		why = "the policy was deleted"
	}
	switch {
	case removal == v1.RemovalOrphan || !spec.Evaluation.Synchronize.On() || spec.Evaluation.OrphanDownstreamOnPolicyDelete.On():
		return Fate{Release: true, Why: why + ", and orphans its downstreams"}
	case marks.Source != nil && !spec.Prune.Clones && removal != v1.RemovalDrained:
		return Fate{Release: true, Why: why + ", and prune.clones is not set"}
	}
	return Fate{Why: why, Braked: removal == v1.RemovalDeselected}
}

// PruneLimit returns how many deletions the brake lets pass, or 0 if it is off.
func (v *View) PruneLimit() int { return int(ptr.Deref(v.Revision.Spec.Prune.Limit, 25)) }

// Brake says why so many deletions must wait for approval, or returns "" if they may go ahead. What was held before
// stays held, however far the set shrinks.
func Brake(count, limit int, hubSourceGone bool, before *v1.HeldDeletions) string {
	switch {
	case count == 0 || limit == 0:
	case hubSourceGone:
		return "a source on the hub is gone"
	case count > limit:
		return fmt.Sprintf("they exceed prune.limit (%d)", limit)
	case before != nil:
		return before.Cause
	}
	return ""
}

// Spares reports whether the policy releases objects of a kind where it would delete others.
func (v *View) Spares(resource schema.GroupResource) bool {
	return downstream.Stateful(resource) && !v.Revision.Spec.Prune.Stateful
}

// fetchTrigger does not take a kind that is no longer served for proof that its objects are gone.
func (v *View) fetchTrigger(ctx context.Context, live *Live, reference downstream.Reference) (trigger Trigger, gone bool, err error) {
	if reference.Key() == (downstream.Key{}) {
		return Trigger{}, false, nil
	}
	resource, err := v.Member.Discovery().ByResource(ctx, reference.GVR())
	if err != nil {
		return trigger, false, err
	}
	trigger.Resource = forEngine(resource)
	if reference.GVR() == Namespaces {
		trigger.Object, err = live.Namespace(ctx, reference.Name)
		return trigger, trigger.Object == nil, err
	}
	var found []*unstructured.Unstructured
	found, err = live.Read(ctx, ReadOf(reference))
	if len(found) > 0 {
		trigger.Object = found[0]
	}
	return trigger, len(found) == 0, err
}

func (e Evaluation) fateOf(key downstream.Key, marks *downstream.Marks) Fate {
	at := func(hub bool, place downstream.Key) func(engine.Read) bool {
		return func(read engine.Read) bool {
			return read.Hub == hub && place == downstream.Key{Resource: read.Resource.GroupResource(), Name: downstream.NameOfRead(read)}
		}
	}
	// A policy that generates an object only while it finds none would otherwise create and delete it for ever.
	isSource := slices.ContainsFunc(e.Reads, at(false, key))
	switch {
	case e.ExemptBy != "":
		return Fate{Keep: true}
	case e.Skipped != "":
		return Fate{Why: "its trigger no longer matches: " + e.Skipped, Keep: isSource}
	}
	sourceMissing := marks.Source != nil && slices.ContainsFunc(e.Missing, at(marks.Source.Hub, marks.Source.Key()))
	return Fate{
		Matches: true, Why: "its trigger no longer produces it",
		Wanted: slices.ContainsFunc(e.Objects, func(d engine.Desired) bool { return downstream.KeyOf(d) == key }),
		// An evaluation that lacks a source is incomplete, and one with another random key may name things otherwise.
		Keep: isSource || e.WaitsFor != "" && !sourceMissing || marks.Random != "" && e.Marks.Random != "" && marks.Random != e.Marks.Random,
	}
}

// IsSecret reports whether a resource is that of Secrets.
func IsSecret(resource schema.GroupResource) bool { return resource == secrets }
