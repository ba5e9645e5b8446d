package decide

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Presence is what an API server says of a stray's trigger or source.
type Presence uint8

const (
	// Present is also for a source that nobody needed to ask after.
	Present Presence = iota
	Gone
	// Remade says that another object has the name.
	Remade
	// Unreadable says that the policy may no longer read it.
	Unreadable
	// Unlisted says that a source is not in a list on the hub that it may have been cloned from.
	Unlisted
)

// Evidence is what live reads, and a fresh evaluation of its trigger, say of one stray.
type Evidence struct {
	Trigger, Source Presence
	// Standing is Unmatched, Ending, Exempt or Wanting, or Unevaluated if the trigger is Gone.
	Standing Standing
	// Skipped says why it is Unmatched.
	Skipped string
	// Outlived is true if a rule names the deletion of the trigger, or orphanDownstreamOnTriggerDelete holds for it.
	Outlived bool
	// KindInDoubt is true if the trigger may have gone only because its CRD was deleted.
	KindInDoubt bool

	// Wanted is true if the trigger produces the object, and Read if it reads it.
	Wanted, Read bool
	// Excepted is true if an exception for the trigger names the object.
	Excepted bool
	// Incomplete is true if a part of the evaluation failed, or it waits for a source, other than the one that the object is a clone of.
	Incomplete bool
	// OtherRandom is true if the object was made with another random key, which may have named it otherwise.
	OtherRandom bool
	// HubRead is true if the trigger reads the hub, HubMiss if it misses an object there, and HubList if it lists some.
	HubRead, HubMiss, HubList bool
	// EmptyLists are as in downstream.Marks.
	EmptyLists []string
}

// Outline is an evaluation without its objects' bodies. It serves all the strays of one trigger.
type Outline struct {
	common        Evidence
	waits, failed bool
	random        string
	exemptions    engine.Exemptions
	wanted, read  sets.Set[downstream.Key]
	missing       sets.Set[place]
	skippedKinds  sets.Set[string]
}

// place is where an object is, in the member or on the hub.
type place struct {
	hub bool
	key downstream.Key
}

// OutlineOf reduces an evaluation. random identifies the key behind its random values.
func OutlineOf(standing Standing, result engine.Result, random string) Outline {
	o := Outline{
		waits: result.WaitsFor != "", failed: result.Failed != nil, random: random, exemptions: result.Exemptions, skippedKinds: result.SkippedKinds,
		wanted: sets.New[downstream.Key](), read: sets.New[downstream.Key](), missing: sets.New[place](),
		common: Evidence{
			Standing: standing, Skipped: result.Skipped, EmptyLists: downstream.EmptyListsOf(result.Empty),
			HubRead: slices.ContainsFunc(result.Reads, func(read engine.Read) bool { return read.Hub }),
			HubMiss: slices.ContainsFunc(result.Missing, func(read engine.Read) bool { return read.Hub }),
			HubList: slices.ContainsFunc(result.Reads, func(read engine.Read) bool { return read.Hub && read.Name == "" }),
		},
	}
	for _, desired := range result.Objects {
		o.wanted.Insert(downstream.KeyOf(desired))
	}
	for _, read := range result.Reads {
		if !read.Hub {
			o.read.Insert(KeyOfRead(read))
		}
	}
	for _, read := range result.Missing {
		o.missing.Insert(place{read.Hub, KeyOfRead(read)})
	}
	return o
}

// KeyOfRead returns the place that a read asks for.
func KeyOfRead(read engine.Read) downstream.Key {
	return downstream.Key{Resource: read.Resource.GroupResource(), Name: downstream.NameOfRead(read)}
}

// About returns what the evaluation says of one stray. The caller adds Trigger, Source and Outlived.
func (o Outline) About(key downstream.Key, marks *downstream.Marks) Evidence {
	e := o.common
	sourceMissing := marks.Source != nil && o.missing.Has(place{marks.Source.Hub, marks.Source.Key()})
	e.Wanted = o.wanted.Has(key)
	e.Read = o.read.Has(key)
	e.Excepted = o.exemptions.Of(marks.Kind(), key.Name.Name) != ""
	// A skipped object of its kind may be this very one, in a version that the member lacks.
	e.Incomplete = o.failed || o.skippedKinds.Has(marks.Kind()) || o.waits && !sourceMissing
	e.OtherRandom = marks.Random != "" && o.random != "" && marks.Random != o.random
	return e
}

// NeedsSource reports whether the decision of a clone depends on its source's Presence. A condition may have missed the
// source, and other triggers may be waiting for it.
func (e *Evidence) NeedsSource(marks *downstream.Marks) bool {
	if marks.Source == nil || e.Wanted || e.protects() || e.releases() {
		return false
	}
	mayMissIt := e.Trigger != Gone && (e.Standing == Wanting || e.HubRead)
	return mayMissIt || marks.Shared
}

// protects covers an object that its own trigger reads: a policy that generates one only while it finds none would
// otherwise create and delete it for ever.
func (e *Evidence) protects() bool {
	return e.Exempts() || e.Standing == Ending || e.Read || e.OtherRandom
}

// Exempts reports whether an exception covers the stray.
func (e *Evidence) Exempts() bool { return e.Standing == Exempt || e.Excepted }

func (e *Evidence) releases() bool { return e.Trigger != Present && e.Outlived }

func (e *Evidence) why(marks *downstream.Marks) string {
	switch {
	case e.Source == Gone:
		return "its source " + ReadOf(*marks.Source).String() + " was deleted"
	case e.Source == Unlisted:
		return "its source " + ReadOf(*marks.Source).String() + " is no longer in the list"
	case e.Trigger == Gone:
		return "its trigger was deleted"
	case e.Trigger == Remade:
		return "its trigger was deleted and made anew"
	case e.Standing == Unmatched:
		return "its trigger no longer matches: " + e.Skipped
	}
	return "its trigger no longer produces it"
}

// ReadOf returns the read that finds a trigger or a source.
func ReadOf(r downstream.Reference) engine.Read {
	return engine.Read{Hub: r.Hub, Resource: r.GVR(), Namespace: r.Namespace, Name: r.Name}
}
