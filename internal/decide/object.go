package decide

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// Policy is what the decision for an object must know of a policy in a member.
type Policy struct {
	Reference v1.PolicyReference
	// Created is in Unix seconds.
	Created int64
	Spec    *v1.PolicySpec
	// Leaving is empty unless the policy has been told to leave the member, and has any permit that it needs for that.
	Leaving v1.Removal
	// Asking is how it is to leave, while it lacks that permit. Until then it enforces in full.
	Asking v1.Removal
}

// Synchronized reports whether the policy repairs, updates and prunes its downstreams.
func (p *Policy) Synchronized() bool { return p.Spec.Synchronizes() }

// Observes reports whether the policy only compares the objects that it wants.
func (p *Policy) Observes() bool { return p.Spec.Mode == v1.ModeObserve }

// Protects reports whether the policy has the member refuse other people's changes of its objects.
func (p *Policy) Protects() bool { return p.Spec.Mode == v1.ModeProtect }

// IsPeerOf reports whether objects may pass between two policies. They never pass across kinds or namespaces, so that no
// tenant can catch another's objects, or hold up their deletion.
func (p *Policy) IsPeerOf(other *Policy) bool {
	own, theirs := p.Reference, other.Reference
	return own != theirs && own.Kind == theirs.Kind && own.Namespace == theirs.Namespace
}

// Replaces reports whether the policy is the successor of another.
func (p *Policy) Replaces(other *Policy) bool {
	return p.IsPeerOf(other) && slices.Contains(p.Spec.Replaces, other.Reference.Name)
}

// Ownership is how a live object stands to one policy.
type Ownership uint8

const (
	// NotOwned objects are missing, were not made by this hub, or are no policy's to prune.
	NotOwned Ownership = iota
	// OwnedByOther objects have the marks of another policy.
	OwnedByOther
	// Tampered objects were last written by the policy, and their marks no longer say so. It also looks like that when a
	// successor has taken one over.
	Tampered
	// Lost objects were Owned, and have gone out of sight without a request of the hub's. Someone has deleted them, or
	// taken their marks off.
	Lost
	// Owned objects have the marks of the policy.
	Owned
)

// Claim is all that ties one policy to the whole of an object, or to its patches.
type Claim struct {
	Policy *Policy
	Wishes Wishes

	// Patches is true if the Wishes are for patches. Recorded then has the IDs of the policy's patches in the live object.
	Patches  bool
	Recorded []uint64

	// Ownership is that of the live object, for a claim on the whole.
	Ownership Ownership
	// TakesUp is true if the live object counts as the policy's own earlier work, by WrittenBy.
	TakesUp bool
	// Early is true if another trigger, which has yet to be evaluated, may turn out to want the object.
	Early bool
	// Outdated is true if several triggers have wanted the object, and some wishes may be those of an earlier revision.
	Outdated bool
	// Protected is true if the object is Owned, and marked as protected. Exempt is true if no trigger wishes for it, and
	// an exception keeps it.
	Protected, Exempt bool
}

// Step is what is to be done for a Claim.
type Step uint8

const (
	// Leave writes nothing.
	Leave Step = iota
	// Write creates or updates the object, or takes it over from a policy that this one replaces.
	Write
	// Merge sets the fields of some patches.
	Merge
	// Compare only finds out whether the object, or the fields of some patches, are as wanted.
	Compare
	// Yield leaves the object to another policy, which owns it, or its patches to a successor. That is a conflict.
	Yield
	// Wait puts the write off until every trigger has been evaluated.
	Wait
	// Recover looks for a Lost object that nothing is about to write, so that none is left behind in silence.
	Recover
	// TakeUpTriggers has the policy act for triggers that had no event, since they want an object that is its own.
	TakeUpTriggers
)

// Verdict is the decision for one Claim.
type Verdict struct {
	Step Step
	// Wishes are those that the Step is for. For a whole object, Write, Compare, Yield and Wait are for just one.
	Wishes Wishes
	// Owner is the policy to Yield to.
	Owner *Policy
	// Unprotect is true if the object's protection is to be taken off too. It is the one write that a policy which observes makes.
	Unprotect bool
	// Proposals are for what the policy has there and may have to give up. Each is judged by ForStray.
	Proposals []Proposal
}

// Proposal makes a stray of an object or a patch.
type Proposal struct {
	// Patch is the ID of a patch, or 0 for the whole object.
	Patch uint64
	// Need is Unwanted or IfLeaving.
	Need Need
	// Heir is another policy that wants it, or nil.
	Heir *Policy
}

// ForObject decides what becomes of one object, given the claims of all the policies in its member. It returns a Verdict
// for each claim.
func ForObject(claims []Claim) []Verdict {
	verdicts := make([]Verdict, len(claims))
	for i, claim := range claims {
		if claim.Patches {
			verdicts[i] = forPatches(claim, claims)
		} else {
			verdicts[i] = forWhole(claim, claims)
		}
		verdicts[i].Proposals, verdicts[i].Unprotect = proposals(claim, claims), claim.unprotects(verdicts[i].Step)
	}
	return verdicts
}

// wishes returns none for a policy that is leaving, whatever its triggers last asked for.
func (c Claim) wishes() Wishes {
	if c.Policy.Leaving != "" {
		return nil
	}
	return c.Wishes
}

// writes reports whether the claim has its object written now. A policy that does not synchronize writes only while it
// serves a trigger.
func (c Claim) writes(wish Wish) bool {
	return wish.asksForWrite() && c.Policy.Synchronized() && !c.Policy.Observes()
}

// compares is to a policy that observes what writes is to any other.
func (c Claim) compares(wish Wish) bool { return wish.asksForWrite() && c.Policy.Observes() }

// unprotects reports whether an object has a protection that it is not to have, and that no other write will take off.
// One whose trigger only fails stays protected.
func (c Claim) unprotects(step Step) bool {
	switch {
	case !c.Protected || step == Write || step == Wait:
		return false
	case c.Policy.Leaving != "": // Any other policy deletes, releases or hands over all that it has.
		return c.Policy.Observes()
	}
	return !c.Policy.Protects() || c.Exempt || slices.ContainsFunc(c.Wishes, Wish.isExempt)
}

// repairs reports whether the policy is about to put back an object that was Lost. No other may take that meanwhile.
func (c Claim) repairs() bool {
	winner, found := c.wishes().Winner()
	return c.Ownership == Lost && found && c.writes(winner)
}

func forWhole(c Claim, all []Claim) Verdict {
	if c.TakesUp && slices.ContainsFunc(c.wishes(), Wish.IsDormant) {
		return Verdict{Step: TakeUpTriggers}
	}
	// A dormant wish does nothing for an object that is out of sight, and takes its trigger up once that is back.
	isAwake := func(wish Wish) bool { return !wish.IsDormant() }
	if c.Ownership == Lost && !slices.ContainsFunc(c.wishes(), isAwake) && !c.Policy.Observes() {
		return Verdict{Step: Recover}
	}
	winner, found := c.wishes().Winner()
	if found && c.compares(winner) {
		return Verdict{Step: Compare, Wishes: Wishes{winner}}
	}
	// Whether it stays protected depends on what all its triggers want.
	if !found && c.Outdated && c.Protected && c.Policy.Protects() && c.Policy.Leaving == "" {
		return Verdict{Step: Wait}
	}
	if !found || !c.writes(winner) {
		return Verdict{}
	}
	owner, repairer := slices.IndexFunc(all, func(other Claim) bool { return other.Ownership == Owned }), slices.IndexFunc(all, Claim.repairs)
	switch {
	case repairer >= 0 && c.Ownership == NotOwned && !c.Policy.Replaces(all[repairer].Policy):
		return Verdict{Step: Yield, Wishes: Wishes{winner}, Owner: all[repairer].Policy}
	case owner >= 0 && all[owner].Policy.Replaces(c.Policy), owner >= 0 && c.Ownership == OwnedByOther && !c.Policy.Replaces(all[owner].Policy):
		return Verdict{Step: Yield, Wishes: Wishes{winner}, Owner: all[owner].Policy}
	case c.Early:
		return Verdict{Step: Wait, Wishes: Wishes{winner}}
	}
	return Verdict{Step: Write, Wishes: Wishes{winner}}
}

// forPatches merges every patch that is wanted. Where two want one field, the record in the object decides between them.
// A policy leaves the object to a successor that patches it, since that takes its entries in the record for its own.
func forPatches(c Claim, all []Claim) (verdict Verdict) {
	for _, wish := range c.wishes() {
		if c.writes(wish) {
			verdict.Step, verdict.Wishes = Merge, append(verdict.Wishes, wish)
		} else if c.compares(wish) {
			verdict.Step, verdict.Wishes = Compare, append(verdict.Wishes, wish)
		}
	}
	for _, other := range all {
		if verdict.Step == Merge && other.Patches && other.Policy.Replaces(c.Policy) && slices.ContainsFunc(other.wishes(), other.writes) {
			verdict.Step, verdict.Owner = Yield, other.Policy
		}
	}
	return verdict
}

// proposals returns what a policy has in an object and does not want. For one that asks to leave it returns the rest too.
func proposals(c Claim, all []Claim) (found []Proposal) {
	if c.Policy.Observes() {
		return nil
	}
	propose := func(patch uint64, wanted bool) {
		if !wanted {
			found = append(found, Proposal{patch, Unwanted, heirTo(c, patch, all)})
		} else if c.Policy.Asking != "" {
			found = append(found, Proposal{patch, IfLeaving, heirTo(c, patch, staying(all))})
		}
	}
	if c.Ownership == Owned {
		propose(0, len(c.wishes()) > 0)
	}
	if len(c.Recorded) > 0 {
		wanted := sets.New[uint64]()
		for _, wish := range c.wishes() {
			wanted.Insert(wish.Content)
		}
		for _, id := range c.Recorded {
			propose(id, wanted.Has(id))
		}
	}
	return found
}

// staying leaves out the claims of policies that ask to leave. Two of those that counted on each other as heirs would
// both be let go, find no heir, be held, and ask again for ever.
func staying(all []Claim) []Claim {
	return slices.DeleteFunc(slices.Clone(all), func(c Claim) bool { return c.Policy.Asking != "" })
}

// heirTo returns the policy that is to have an object, or one patch of it, once the giver no longer wants that. A
// successor comes before any other policy, and then the oldest. It returns nil if nobody wants it. A policy that observes
// inherits only as a successor, since it is not to keep anything in a member by looking at it.
func heirTo(giver Claim, patch uint64, all []Claim) (heir *Policy) {
	for _, other := range all {
		candidate := other.Policy
		if other.Patches != giver.Patches || !candidate.IsPeerOf(giver.Policy) {
			continue
		}
		succeeds := candidate.Replaces(giver.Policy)
		// A successor gets a patch that it wants otherwise too, and exchanges that for its own as it would after an edit.
		wants := func(w Wish) bool { return patch == 0 || w.Content == patch || succeeds }
		switch {
		case !slices.ContainsFunc(other.wishes(), wants), candidate.Observes() && !succeeds:
		case heir == nil:
			heir = candidate
		case succeeds != heir.Replaces(giver.Policy):
			if succeeds {
				heir = candidate
			}
		case candidate.isOlderThan(heir):
			heir = candidate
		}
	}
	return heir
}

func (p *Policy) isOlderThan(other *Policy) bool {
	if p.Created != other.Created {
		return p.Created < other.Created
	}
	return p.Reference.String() < other.Reference.String()
}
