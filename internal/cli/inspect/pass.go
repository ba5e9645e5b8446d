package inspect

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/strays"
	"github.com/fleetgen/fleetgen/internal/member/write"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// pass goes over a member once, as its loop would, and leaves findings in the runs.
type pass struct {
	runs []*run
	// picks says for which findings of the asked policies requests are made. If it is nil, they are made for all.
	picks func(*finding) bool
	// comparesOneShot has the objects of a policy that does not synchronize compared as if it did.
	comparesOneShot bool

	// listings are by the user that a policy acts as.
	listings map[string]listings
	claims   map[downstream.Key][]*claim
	// holders are the owners of the objects that some policy wants.
	holders sets.Set[downstream.Owner]
}

// claim is all that ties one policy to the whole of an object, or to its patches.
type claim struct {
	decide.Claim
	run      *run
	key      downstream.Key
	kind     outputs.Kind
	findings []*finding
	// dormant are the triggers that would want the whole object, and are NotTakenUp.
	dormant []*trigger
	// live is the object as the policy would find it, once it has been read. It is nil if that is missing.
	live *unstructured.Unstructured
}

// finding is what one policy would make of one object or patch.
type finding struct {
	claim *claim
	key   downstream.Key
	// desired is nil unless a trigger wants it. Otherwise trigger is the one that its marks name, or nil if that is not there.
	desired *engine.Desired
	trigger *trigger
	// stored is zero unless the member has it, with the policy's marks.
	stored stored
	// writes is true if it is to be made as desired.
	writes bool

	// before is the object as it is, or nil. after is nil unless the dry run would store the finding, or its withdrawal.
	before, after *unstructured.Unstructured
	// sent is all that this write declares.
	sent []engine.Desired
	// adopts is true if the object is someone else's until then, and unseen if it could not be read.
	adopts, unseen bool
	problem        *health.Problem
	refusal        decide.Refusal
	// stray is nil unless the object would be lost, or lose its content. heir is another policy that wants it, or nil.
	stray *strays.Stray
	heir  *run
}

// exception names the one that covers the finding, or is empty.
func (f *finding) exception() string {
	switch {
	case f.trigger == nil:
		return ""
	case f.trigger.ExemptBy != "":
		return f.trigger.ExemptBy
	case f.desired != nil:
		return f.trigger.ExemptionOf(*f.desired)
	}
	return f.trigger.Exemptions.Of(f.stored.marks.Kind(), f.key.Name.Name)
}

// failure returns the problem, unless the hub would not report that.
func (f *finding) failure() *health.Problem {
	if f.refusal == decide.NamespaceEnding || f.desired != nil && f.trigger.Standing == decide.ServedOnce {
		return nil
	}
	return f.problem
}

// look makes the pass. If that shows a trigger to be taken up after all, it is made again with that trigger's wishes.
func (p *pass) look(ctx context.Context) {
	p.runs = slices.DeleteFunc(slices.Clone(p.runs), func(r *run) bool { return r.Plan == nil })
	p.listings = map[string]listings{}
	for again := true; again; {
		p.claims, p.holders = map[downstream.Key][]*claim{}, sets.New[downstream.Owner]()
		for _, r := range p.runs {
			if r.asked {
				p.enter(ctx, r)
			}
		}
		picked := p.picked()
		for _, other := range p.concerned(picked) {
			p.enter(ctx, other)
		}
		p.reconcile(ctx, picked)
		again = p.takeUp(ctx)
	}
}

// takeUp assesses the triggers again that have turned out to have an object, and reports whether there were any.
func (p *pass) takeUp(ctx context.Context) (found bool) {
	for _, r := range p.runs {
		for i, t := range r.triggers {
			if t.hasObject {
				r.triggers[i], found = r.assess(ctx, t.object, ledger.Unserved), true
			}
		}
	}
	return found
}

// reconcile works out what becomes of some objects. Within each loop, the objects do not depend on each other.
func (p *pass) reconcile(ctx context.Context, picked []downstream.Key) {
	// What replaces a stray is tried before that is judged, as the hub writes before it deletes.
	var withStrays []downstream.Key
	for _, key := range picked {
		if hasProposals := p.decide(key); !hasProposals {
			p.write(ctx, key)
		} else {
			withStrays = append(withStrays, key)
		}
	}
	for _, key := range withStrays {
		p.judge(ctx, key)
		p.write(ctx, key)
	}
	for _, key := range picked { // A write may have found that its object must be replaced or emptied.
		p.judge(ctx, key)
		p.wakeDormant(key)
	}
}

// wakeDormant is for an object that a policy would own once it is written. That takes up the older triggers which want it.
func (p *pass) wakeDormant(key downstream.Key) {
	for _, c := range p.claims[key] {
		for _, t := range c.dormant {
			t.hasObject = t.hasObject || c.findings[0].after != nil
		}
	}
}

// picked returns the objects that the command needs to know about.
func (p *pass) picked() (keys []downstream.Key) {
	seen := sets.New[downstream.Key]()
	for _, r := range p.runs {
		for _, f := range r.findings {
			if key := f.key.Whole(); r.asked && !seen.Has(key) && (p.picks == nil || p.picks(f)) {
				seen.Insert(key)
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// concerned returns the other policies that have a say: those that hold what an asked one wants, and those that may
// want what it gives up in some objects. Evaluating the rest would change no finding.
func (p *pass) concerned(keys []downstream.Key) (others []*run) {
	givenUp := map[outputs.Kind][]*finding{}
	for _, key := range keys {
		for _, c := range p.claims[key] {
			for _, f := range c.findings {
				isFirst := !slices.ContainsFunc(givenUp[c.kind], func(other *finding) bool { return other.claim.run == c.run })
				if isFirst && f.stored.marks != nil && c.run.owns(f.stored) && (f.desired == nil || c.run.Asking != "") {
					givenUp[c.kind] = append(givenUp[c.kind], f)
				}
			}
		}
	}
	for _, other := range p.runs {
		hasSay := slices.ContainsFunc(p.holders.UnsortedList(), other.View.AnswersFor)
		for _, findings := range givenUp {
			hasSay = hasSay || slices.ContainsFunc(findings, other.mayInherit)
		}
		if hasSay && !other.asked {
			others = append(others, other)
		}
	}
	return others
}

// mayInherit reports whether the policy could come to want what another has stored.
func (r *run) mayInherit(f *finding) bool {
	giver := &f.claim.run.Policy
	mayWrite := r.View.Revision.Policy.MayWrite(f.stored.marks.Kind(), f.key.Resource.Resource)
	return r.Leaving == "" && (r.Replaces(giver) || r.IsPeerOf(giver) && mayWrite)
}

// start evaluates a policy, with the start and the served triggers of any that it replaces.
func (p *pass) start(ctx context.Context, r *run) {
	if p.listings[r.View.User()] == nil {
		p.listings[r.View.User()] = listings{}
	}
	r.listings = p.listings[r.View.User()]
	for _, other := range p.runs {
		if own := &r.assignment.Status.Ledger; r.GoesOnFrom(other.Plan) {
			*own = ledger.Merge(*own, other.assignment.Status.Ledger)
		}
	}
	if r.fault = health.Explain(r.evaluate(ctx), false); r.Skips(r.fault) {
		r.fault, r.skipped = nil, r.fault
	}
}

// enter makes a policy's claims.
func (p *pass) enter(ctx context.Context, r *run) {
	if r.listings == nil {
		p.start(ctx, r)
	}
	byKey := map[downstream.Key]*trigger{}
	r.findings, r.others = nil, decide.Others{}
	for _, t := range r.triggers {
		byKey[t.party.Key], t.findings, t.overruled = t, nil, nil
		r.others.Add(t.Standing, t.WaitsFor != "" && len(t.Objects) == 0)
		r.others.Failing = r.others.Failing || t.fails()
		for i, desired := range t.Objects {
			if t.Standing == decide.Wanting || t.Standing == decide.Exempt || t.Standing == decide.ServedOnce {
				r.list(ctx, kindOf(desired)) // The dry run of the object meets any error again.
				p.enterWish(r, t, &t.Objects[i])
			}
		}
	}
	for _, t := range r.triggers {
		for _, desired := range t.Objects {
			c := p.find(r, kindOf(desired), downstream.KeyOf(desired))
			if c != nil && !c.Patches && t.Standing == decide.NotTakenUp && r.View.Synchronized() {
				c.dormant = append(c.dormant, t)
			}
		}
	}
	for _, kind := range r.kinds {
		for _, s := range r.list(ctx, kind).marked {
			p.enterStored(r, kind, s, byKey[s.marks.Trigger.Key()])
		}
	}
}

// enterWish is called for the oldest trigger first. One that has been served once has findings, and no wishes.
func (p *pass) enterWish(r *run, t *trigger, desired *engine.Desired) {
	f := p.open(r, kindOf(*desired), downstream.KeyOf(*desired))
	if t.Standing != decide.ServedOnce {
		f.claim.Wishes = append(f.claim.Wishes, decide.Wish{Trigger: t.party, Content: decide.ContentOf(*desired), Passive: t.ExemptionOf(*desired) != ""})
	}
	if winner, _ := f.claim.Wishes.Winner(); f.trigger == nil || winner.Trigger == t.party {
		f.trigger, f.desired = t, desired
	} else if t.Standing == decide.Wanting && winner.Content != decide.ContentOf(*desired) && desired.Patch == 0 {
		t.overruled = health.New(v1.ReasonTriggersDisagree, health.OnEvent, decide.Disagreement(f.key, winner.Trigger.Key))
	}
	t.findings = append(t.findings, f)
}

// enterStored is given each marked object in the policy's kinds, with the policy's trigger that it names, or nil.
func (p *pass) enterStored(r *run, kind outputs.Kind, s stored, named *trigger) {
	c, isOwn := p.find(r, kind, s.key), r.View.AnswersFor(s.marks.Owner) || r.View.Owner().SamePolicy(s.marks.Owner)
	if c != nil && !isOwn && !s.marks.Released {
		p.holders.Insert(s.marks.Owner)
	}
	if !isOwn || c == nil && r.fault != nil { // What the unseen triggers want would pass for unwanted.
		return
	}
	f := p.open(r, kind, s.key)
	if f.stored = s; f.desired == nil {
		f.trigger = named
	}
	if named != nil {
		named.findings = append(named.findings, f)
	}
	switch c = f.claim; {
	case !r.owns(s) || r.fault != nil:
	case c.Patches:
		c.Recorded = append(c.Recorded, s.key.Patch)
	case s.marks.Shared && len(c.Wishes) > 0 && named != nil && named.Standing == decide.Failing: // It may want the object still.
		c.Ownership, c.Wishes = decide.Owned, c.Wishes.With(named.party, decide.Wish{Trigger: named.party, Passive: true})
	default:
		c.Ownership = decide.Owned
	}
}

// find returns a policy's claim on an object or its patches, or nil.
func (p *pass) find(r *run, kind outputs.Kind, key downstream.Key) *claim {
	for _, c := range p.claims[key.Whole()] {
		if c.run == r && c.Patches == kind.Patched {
			return c
		}
	}
	return nil
}

// open returns a policy's finding for an object or a patch, and makes it if need be.
func (p *pass) open(r *run, kind outputs.Kind, key downstream.Key) *finding {
	c := p.find(r, kind, key)
	if c == nil {
		c = &claim{Claim: decide.Claim{Policy: &r.Policy, Patches: kind.Patched}, run: r, key: key.Whole(), kind: kind}
		p.claims[c.key] = append(p.claims[c.key], c)
	}
	if at := slices.IndexFunc(c.findings, func(f *finding) bool { return f.key == key }); at >= 0 {
		return c.findings[at]
	}
	f := &finding{claim: c, key: key}
	c.findings, r.findings = append(c.findings, f), append(r.findings, f)
	return f
}

// decide enters decide.ForObject's verdicts in the findings of one object, and reports whether those make any strays.
func (p *pass) decide(key downstream.Key) (hasProposals bool) {
	var facts []decide.Claim
	for _, c := range p.claims[key] {
		facts = append(facts, c.Claim)
	}
	for i, verdict := range decide.ForObject(facts) {
		c := p.claims[key][i]
		for _, f := range c.findings {
			isFor := func(wish decide.Wish) bool { return !c.Patches || wish.Content == f.key.Patch }
			f.writes = slices.ContainsFunc(verdict.Wishes, isFor) || p.writesOnce(f)
			if f.writes && c.Patches && verdict.Step == decide.Yield {
				f.writes, f.problem = false, write.Superseded(key, verdict.Owner)
			}
		}
		for _, proposal := range verdict.Proposals {
			f := c.findings[slices.IndexFunc(c.findings, func(f *finding) bool { return f.key.Patch == proposal.Patch })]
			f.stray, hasProposals = strays.New(f.key, f.stored.object.GetUID(), proposal.Need, health.Horizon{}), true
			if at := slices.IndexFunc(p.runs, func(r *run) bool { return &r.Policy == proposal.Heir }); at >= 0 {
				f.heir, f.stray.Heir = p.runs[at], p.runs[at].name()
			}
		}
	}
	return hasProposals
}

// writesOnce is for a policy that does not synchronize. It writes while it serves a trigger, whatever other triggers wish.
func (p *pass) writesOnce(f *finding) bool {
	isWanted := f.desired != nil && f.exception() == "" && !f.claim.run.View.Synchronized()
	return isWanted && (f.trigger.Standing == decide.Wanting || p.comparesOneShot)
}
