package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/controller/fleet"
	"github.com/fleetgen/fleetgen/internal/decide/rollout"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// card says what has happened, since when, and what can be done about it.
type card struct {
	// ID stays the same from one update to the next.
	ID    string
	Badge badge
	// Kind and Name say what it is about, and Link leads there.
	Kind, Name, Link string
	Since            time.Time
	// Says has paragraphs, in which backticks mark code.
	Says   []string
	Causes few[cause]
	Holds  few[placement]
	Links  []link
	// Steps has the safe ones first.
	Steps []step
}

type link struct{ Text, URL string }

// step is a command, and when to run it.
type step struct {
	Says, Command string
	// Effect has no Word if the command only looks.
	Effect badge
}

var (
	changes = badge{"busy", "changes something"}
	risks   = badge{"bad", "cannot be taken back"}
)

// memberCard is for a member that is not Ready.
func (s *Server) memberCard(reading *Reading, m report.MemberStatus) card {
	c := card{
		ID: "member:" + m.Name, Badge: badge{m.Tone(), m.Word()}, Kind: "Member", Name: m.Name, Link: s.link("/member", "name", m.Name),
		Since: m.Since, Says: []string{m.Message},
	}
	registered, _ := reading.Member(m.Name) // The status was made from it.
	var unenforced string
	if len(m.Assignments) > 0 {
		unenforced = " Until then " + plural(len(m.Assignments), "policy is", "policies are") + " not enforced there."
	}
	switch {
	case m.Reason == v1.ReasonSuspended:
		c.Says = []string{"Nothing is generated, repaired or deleted in it until it is resumed." + unenforced}
		if len(m.Assignments) > 0 {
			c.Since = m.Assignments[0].Since
		}
		if registered.Spec.Suspend {
			c.Steps = []step{{"Once the reason for suspending it has passed:", s.command("hub", "resume", "--member", m.Name), changes}}
		} else {
			c.Says = append(c.Says, "What has registered it says to pause; `hub check` tells more.")
		}
	case m.Reason == v1.ReasonShardDown:
		c.Steps = []step{{Says: "See which process is missing:", Command: s.command("hub", "check", "--namespace", reading.HubNamespace())}}
	case m.Tone() == "bad":
		c.Says = append(c.Says, "Nothing is deleted in it, and it catches up by itself once the cause has gone."+unenforced)
		c.Steps = []step{{Says: "See its address, and its Events:", Command: s.command("kubectl", "describe", "memberclusters.fleetgen.io", m.Name)}}
		secret := fleet.SecretOf(registered, reading.HubNamespace())
		if isJoined := secret.Name == m.Name && secret.Namespace == reading.HubNamespace(); isJoined && m.Reason != v1.ReasonDuplicate {
			c.Steps = append(c.Steps, step{
				"If its address or its credentials have changed, join it again, with the flags that it was joined with:",
				s.command("hub", "join", m.Name, "--member-context", "CONTEXT"), changes,
			})
		}
	}
	return c
}

// policyCards are what one policy needs of whoever is on call. A trouble that is only the echo of a member's has no card.
// all has the policy's members, and places bounds the list under each cause.
func (s *Server) policyCards(reading *Reading, all report.Status, p report.PolicyStatus, places int) (cards []card) {
	ref, stored := reading.refer(p.Group, p.Name), reading.stored(p.Group, p.Name)
	blank := card{Kind: "Policy", Name: ref, Link: s.link("/policy", "name", ref), Since: p.Since, Badge: badge{p.Tone(), p.Word()}}
	if stored.Spec.Suspend {
		c := blank
		c.ID, c.Badge, c.Says = "suspended:"+ref, badge{"busy", v1.ReasonSuspended}, []string{"It generates, repairs and deletes nothing, in any member."}
		c.Steps = []step{{"Once the reason for suspending it has passed:", s.command("hub", "resume", ref), changes}}
		cards = append(cards, c)
	}
	if p.Ready {
		return cards
	}
	causes := s.causesOf(all, p, places)
	if holds := holdsOf(all, p, ref); len(holds) > 0 {
		cards = append(cards, s.holdCard(blank, holds))
	}
	c := blank
	c.ID, c.Causes = "policy:"+ref, first(places, causes)
	switch {
	case p.Rollout != nil:
		s.tellOfRollout(&c, reading, stored, all)
	case len(causes) > 0 && p.Reason != v1.ReasonInvalid:
		c.Badge = badge{"bad", causes[0].Reason}
	case stored.Spec.Suspend, slices.Contains([]string{v1.ReasonMemberNotReady, v1.ReasonDeletionsHeld, v1.ReasonShardDown, v1.ReasonSuspended}, p.Reason):
		return cards
	default:
		c.Says = []string{p.Message}
	}
	if p.Rollout == nil && c.Badge.Tone == "bad" {
		c.Steps = append([]step{{Says: "See every problem:", Command: s.command("hub", "status", ref, "--all")}}, s.conflictSteps(reading, stored, causes)...)
	}
	return append(cards, c)
}

// holdsOf returns a policy's part in each member in which something waits for a person.
func holdsOf(all report.Status, p report.PolicyStatus, ref string) (holds []placement) {
	if p.HeldDeletions == 0 {
		return nil
	}
	for _, m := range all.Members {
		for _, a := range m.Assignments {
			if a.Policy == p.Name && a.Group == p.Group && a.Held != nil {
				holds = append(holds, placement{Ref: ref, Member: m.Name, AssignmentStatus: a})
			}
		}
	}
	return holds
}

// holdCard completes a policy's card. If there is one hold, its commands name that member.
func (s *Server) holdCard(c card, holds []placement) card {
	var count, overwrites int32
	leaving := false
	for _, hold := range holds {
		count, overwrites, leaving = count+hold.Held.Count, overwrites+hold.Held.Overwrites, leaving || hold.Held.Leaving
		if since := hold.Held.Since.Time; !since.IsZero() && (c.Since.IsZero() || since.Before(c.Since)) {
			c.Since = since
		}
	}
	what, member := []string{c.Name}, ""
	if len(holds) == 1 {
		member = holds[0].Member
		what = append(what, "--member", member)
	}
	c.ID, c.Badge, c.Holds = "held:"+c.Name, badge{"bad", "Held: " + words.Losses(count, overwrites)}, first(3, holds)
	c.Links = []link{{"All that is held", s.link("/search", "policy", c.Name, "member", member, "state", "held")}}
	c.Says = []string{"Nothing is lost until someone approves."}
	if !leaving {
		c.Says[0] += " If this was a mistake, put back the source, the label or the edit that has caused it, and the hold ends by itself."
	}
	c.Steps = []step{
		{"To keep the objects as they are, and have the policy let go of them:", s.command(slices.Concat([]string{"hub", "keep"}, what)...), changes},
		{"Only if it is meant; this lists them, and asks:", s.command(slices.Concat([]string{"hub", "approve"}, what)...), risks},
	}
	return c
}

// tellOfRollout completes the card of a policy that has one under way.
func (s *Server) tellOfRollout(c *card, reading *Reading, p *v1.GeneratingPolicy, all report.Status) {
	r, history := p.Status.Rollout, report.History(p)
	c.Badge = badge{"busy", "Rolling out"}
	c.Says = []string{fmt.Sprintf("%d of %d members have the change. It waits for %s.", r.UpdatedMembers, p.Status.Members, r.WaitingFor)}
	var undo []step
	if len(history) > 1 {
		latest := history[len(history)-1]
		c.Since, undo = latest.Time.Time, []step{{"To take the change back:", s.command("hub", "rollout", "undo", c.Name), changes}}
		if latest.Number == 0 {
			c.Says = append(c.Says, "The change is the "+latest.Cause+".")
		} else {
			c.Links = []link{{"What it changes", s.link("/edit", "name", c.Name, "number", fmt.Sprint(latest.Number))}}
		}
	}
	promote := []string{"hub", "rollout", "promote", c.Name}
	_, wave, hasWave := strings.Cut(r.Gate, "/")
	if hasWave {
		promote = append(promote, "--wave", wave)
	}
	if !r.Halted {
		if r.Gate != "" {
			c.Steps = append([]step{{"To begin wave " + wave + ":", s.command(promote...), changes}}, undo...)
		}
		return
	}

	c.Badge, c.Steps = badge{"bad", v1.ReasonRolloutHalted}, undo
	if away := awayMembers(all, reading.Rollout(p)); len(away) > 0 && len(c.Causes.Items) == 0 {
		c.Steps = nil
		c.Says = append(c.Says, "The change has not failed anywhere. It could not be tried in "+words.Few(away)+", and goes on once that can be done.")
		if member, _ := reading.Member(away[0]); member.Spec.Suspend {
			c.Steps = []step{{"Member " + away[0] + " is suspended. Once the reason for that has passed:", s.command("hub", "resume", "--member", away[0]), changes}}
		}
	}
	switch r.Gate {
	case "":
	case rollout.GateRetry:
		c.Steps = []step{{"It has been undone. Change the source or, to try the same values again:", s.command(promote...), changes}}
	default:
		c.Steps = append(c.Steps, step{"To send it on past the halt, though it has not been seen to work:", s.command(promote...), badge{"bad", "goes past a halt"}})
	}
}

// awayMembers names those that hold a rollout up by being down or suspended.
func awayMembers(all report.Status, progress report.Rollout) (away []string) {
	for _, m := range all.Members {
		if !m.Ready && slices.ContainsFunc(progress.Behind, func(b report.Behind) bool { return b.Member == m.Name && b.Reason != report.ReasonAwaitingWave }) {
			away = append(away, m.Name)
		}
	}
	return away
}

// exceptionCard is for one that is not in force, and has not expired.
func (s *Server) exceptionCard(e exceptionRow) card {
	namespace, name, _ := strings.Cut(e.Name, "/")
	return card{
		ID: "exception:" + e.Group + ":" + e.Name, Badge: e.Badge, Kind: "Exception", Name: e.Name, Link: s.link("/exceptions"), Since: e.Since,
		Says:  []string{e.Message, "What it was meant to cover may be enforced all the same."},
		Steps: []step{{"To correct it, unless it is in the wrong namespace:", s.command("kubectl", "edit", "policyexceptions."+cmp.Or(e.Group, v1.Group), name, "-n", namespace), changes}},
	}
}
