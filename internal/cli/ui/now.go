package ui

import (
	"net/http"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/legacy"
)

const (
	cardsShown = 10
	// placesOnNow bounds the causes of a card there, and the places of each.
	placesOnNow = 4
)

type nowView struct {
	Members, ReadyMembers, Policies, ReadyPolicies, Objects, Held int
	// Echoes counts the policies that are not enforced only because the members in Away are down or suspended.
	Echoes int
	Away   []string

	// Attention has the cards of members, of policies and of exceptions.
	Attention []cardList
	Going     cardList
	Observing few[policyRow]
	Expiring  few[exceptionRow]
	// Calm is true only if all is known to be well.
	Calm bool
}

// cardList is some cards, and the view that has the rest.
type cardList struct {
	few[card]
	Rest string
}

func (s *Server) now(_ *http.Request, p *page) (any, error) {
	p.Title = "Now"
	reading, all := p.Reading, p.Reading.Status
	v := nowView{Members: len(all.Members)}
	var members, policies, exceptions, going []card
	for _, m := range all.Members {
		if m.Ready {
			v.ReadyMembers++
		} else {
			members = append(members, s.memberCard(reading, m))
		}
	}
	var observing []policyRow
	for _, policy := range all.Policies {
		if policy.Group == legacy.Group && policy.Reason != v1.ReasonInvalid {
			continue // Its rules' policies have the cards.
		}
		v.count(policy)
		if policy.Observed != nil {
			observing = append(observing, policyRow{reading.refer(policy.Group, policy.Name), policy})
		}
		for _, c := range s.policyCards(reading, all, policy, placesOnNow) {
			if c.Badge.Tone == "bad" || reading.stored(policy.Group, policy.Name).Spec.Suspend {
				policies = append(policies, c)
			} else {
				going = append(going, c)
			}
		}
	}
	var expiring []exceptionRow
	for _, e := range exceptionsOf(reading) {
		if e.Badge.Tone == "bad" {
			exceptions = append(exceptions, s.exceptionCard(e))
		} else if e.Ready && !e.Expiry.IsZero() && time.Until(e.Expiry) < 7*24*time.Hour {
			expiring = append(expiring, e)
		}
	}
	for _, list := range []struct {
		cards []card
		path  string
	}{{members, "/members"}, {policies, "/policies"}, {exceptions, "/exceptions"}} {
		if len(list.cards) > 0 {
			v.Attention = append(v.Attention, cardList{first(cardsShown, list.cards), s.link(list.path)})
		}
	}
	v.Going, v.Observing, v.Expiring = cardList{first(cardsShown, going), s.link("/policies")}, first(cardsShown, observing), first(cardsShown, expiring)
	v.Echoes, v.Away = echoesIn(all)
	isKnown := reading.Failure == "" && !reading.Partial && len(reading.PassedOver) == 0 && all.Hub.State == report.HubRunning
	v.Calm = isKnown && !all.Failing() && len(v.Attention) == 0
	return v, nil
}

// count leaves out a legacy policy, since the policies of its rules are counted.
func (v *nowView) count(policy report.PolicyStatus) {
	if policy.Group == legacy.Group {
		return
	}
	v.Policies, v.Objects, v.Held = v.Policies+1, v.Objects+int(policy.Downstreams+policy.Patches), v.Held+int(policy.HeldDeletions)
	if policy.Ready && policy.Observed == nil {
		v.ReadyPolicies++
	}
}

// echoesIn counts the policies that do well in every member but those that are away, and names those members.
func echoesIn(all report.Status) (echoes int, away []string) {
	missed, troubled := sets.New[[2]string](), sets.New[[2]string]()
	for _, m := range all.Members {
		for _, a := range m.Assignments {
			switch policy := [2]string{a.Group, a.Policy}; {
			case a.Ready:
			case m.Ready:
				troubled.Insert(policy)
			default:
				missed.Insert(policy)
				away = append(away, m.Name)
			}
		}
	}
	return missed.Difference(troubled).Len(), slices.Compact(away)
}
