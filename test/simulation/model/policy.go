package model

import (
	"cmp"
	"slices"
	"strconv"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// Role is the name of a policy, and says what it generates. Triggers steer it by their labels.
type Role string

const (
	// Copier makes as many objects beside an Order as its label "copies" says. One that is no number fails.
	Copier Role = "copier"
	// Fetcher makes such copies in a Namespace, and clones Fetched into it.
	Fetcher Role = "fetcher"
	// Sharer makes one object for all Namespaces of a "team", which holds their "shade". It fails as the Copier does.
	Sharer Role = "sharer"
	// Lister clones all Secrets of Sources beside an Order, so that the Orders of a namespace share them.
	Lister Role = "lister"
	// Greeter is one-shot. It makes one object beside an Order, named by its "serial".
	Greeter Role = "greeter"
)

// TriggerKind returns the kind that the policy matches.
func (r Role) TriggerKind() string {
	if r == Fetcher || r == Sharer {
		return Namespace
	}
	return Order
}

// shares reports whether several triggers can want one object.
func (r Role) shares() bool { return r == Sharer || r == Lister }

// Spec is one revision of a policy.
type Spec struct {
	Role Role
	// Version is put in what is not a clone.
	Version int
	// Kind is that of the copies, and Most caps their number.
	Kind string
	Most int
	// The selector takes the "tier" gold, and if it is wide silver too. The condition refuses the "zone" far unless it is wide.
	WideSelector, WideCondition bool
	// FromHub has the Lister read the hub.
	FromHub bool

	GenerateExisting, OnUpdate, ServerSide, Orphan, PruneClones bool
	Limit                                                       int
	// Always asks for approval of every braked deletion, and BrakeDeletion brakes those of the policy's own deletion.
	Always, BrakeDeletion bool
	// Counted has each set of deletions counted over the fleet, under a limit that is never reached. Staged has hub
	// sources reach the member through a rollout that never waits. Neither may change any outcome.
	Counted, Staged bool
}

// Policy is all that the hub is told about one policy in the member.
type Policy struct {
	Spec
	// Exempt is the name of the triggers that an exception covers, if any.
	Exempt    string
	Suspended bool
	Removal   v1.Removal
	// Asking is set by the model, in place of a Removal that lacks its permit.
	Asking bool
}

// brakesRemoval reports whether the policy needs a permit to leave as it is told.
func (p Policy) brakesRemoval() bool {
	brakes := p.limit() != unlimited || p.Counted
	return brakes && (p.Removal == v1.RemovalDeselected || p.Removal == v1.RemovalPolicyDeleted && p.BrakeDeletion)
}

// inEffect returns the policy as the member runs it, under the stored permits. Without the one that it needs to leave, it
// is enforced in full.
func (p Policy) inEffect(permits []v1.Permit) Policy {
	at := slices.IndexFunc(permits, func(permit v1.Permit) bool { return permit.Leaving })
	switch {
	case p.Removal != "" && at >= 0 && permits[at].Type == v1.PermitKeep:
		p.Removal = v1.RemovalOrphan
	case at < 0 && p.brakesRemoval():
		p.Removal, p.Asking = "", true
	}
	return p
}

// reads reports whether an object is among the policy's sources.
func (s Spec) reads(onHub bool, key Key) bool {
	switch s.Role {
	case Copier:
		return !onHub && key == Settings
	case Fetcher:
		return onHub && key == Fetched
	case Lister:
		return onHub == s.FromHub && key.Kind == Secret && key.Namespace == Sources
	}
	return false
}

func (s Spec) selects(trigger *object) bool {
	tier := trigger.label("tier")
	return tier == "gold" || tier == "silver" && s.WideSelector
}

// state is how a trigger stands with a policy.
type state int

const (
	skipped state = iota
	// ending is a Namespace that is Terminating.
	ending
	exempt
	failed
	// waiting lacks a source, and wants the rest.
	waiting
	served
)

// certainty is an answer that may depend on what the model cannot see.
type certainty int

const (
	no certainty = iota
	perhaps
	yes
)

// outcome is a policy's evaluation for one trigger.
type outcome struct {
	*object
	state   state
	takenUp certainty
	// wants is, for an exempt trigger, what it would want.
	wants map[Key]content
}

// claims reports whether the hub may act on what the trigger wants.
func (o *outcome) claims() bool { return o.takenUp != no && (o.state == served || o.state == waiting) }

// evaluateAll returns an outcome for each object of the policy's trigger kind, the oldest first.
func (p Policy) evaluateAll(w world) []*outcome {
	var outcomes []*outcome
	for key, o := range w.member {
		if key.Kind == p.Role.TriggerKind() && p.Removal == "" {
			state, wants := p.evaluate(w, o)
			outcomes = append(outcomes, &outcome{object: o, state: state, wants: wants})
		}
	}
	slices.SortFunc(outcomes, func(a, b *outcome) int {
		return cmp.Or(cmp.Compare(a.created, b.created), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return outcomes
}

func (p Policy) evaluate(w world, trigger *object) (state, map[Key]content) {
	switch {
	case trigger.terminating:
		return ending, nil
	case !p.selects(trigger):
		return skipped, nil
	}
	state, wants := p.generate(w, trigger)
	if trigger.Name == p.Exempt {
		return exempt, wants
	}
	return state, wants
}

func (s Spec) generate(w world, trigger *object) (state, map[Key]content) {
	if trigger.label("zone") == "far" && !s.WideCondition {
		return skipped, nil
	}
	copies, err := strconv.Atoi(trigger.label("copies"))
	if err != nil && s.Role != Lister && s.Role != Greeter {
		return failed, nil
	}
	wants := map[Key]content{}
	value, version := trigger.label("value"), strconv.Itoa(s.Version)
	switch s.Role {
	case Copier:
		settings := w.member[Settings]
		most, _ := strconv.Atoi(settings.field("most"))
		for i := range min(copies, s.Most, most) {
			wants[Key{s.Kind, trigger.Namespace, trigger.Name + "-copy-" + strconv.Itoa(i)}] = content{value, version, settings.field("stamp")}
		}
	case Fetcher:
		for i := range min(copies, s.Most) {
			wants[Key{s.Kind, trigger.Name, "part-" + strconv.Itoa(i)}] = content{value: value, version: version}
		}
		if w.hub[Fetched] == nil {
			return waiting, wants
		}
		wants[Key{Secret, trigger.Name, Fetched.Name}] = w.hub[Fetched].content()
	case Sharer:
		wants[Key{s.Kind, Commons, "team-" + trigger.label("team")}] = content{value: trigger.label("shade"), version: version}
	case Lister:
		sources := w.member
		if s.FromHub {
			sources = w.hub
		}
		for key, source := range sources {
			if s.reads(s.FromHub, key) {
				wants[Key{Secret, trigger.Namespace, key.Name}] = source.content()
			}
		}
	case Greeter:
		wants[Key{ConfigMap, trigger.Namespace, "greeting-" + trigger.label("serial")}] = content{value: "hello"}
	}
	return served, wants
}
