package ui

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/controller/registration"
)

const membersOnPage = 100

type memberRow struct {
	report.MemberStatus
	Enforcing int
	// Failing names its policies that are.
	Failing few[report.AssignmentStatus]
}

type membersView struct {
	Rows           []memberRow
	Filter         string
	Total          int
	Previous, Next string
}

func (s *Server) members(r *http.Request, p *page) (any, error) {
	p.Title = "Members"
	v := membersView{Filter: r.FormValue("q")}
	found := slices.DeleteFunc(slices.Clone(p.Reading.Status.Members), func(m report.MemberStatus) bool {
		return !strings.Contains(m.Name, strings.ToLower(strings.TrimSpace(v.Filter)))
	})
	from, _ := strconv.Atoi(r.FormValue("from")) // what is no number is the beginning
	from, v.Total = min(max(from, 0), len(found)), len(found)
	shown := first(membersOnPage, found[from:])
	if from > 0 {
		v.Previous = s.link("/members", "q", v.Filter, "from", strconv.Itoa(max(from-membersOnPage, 0)))
	}
	if shown.More > 0 {
		v.Next = s.link("/members", "q", v.Filter, "from", strconv.Itoa(from+membersOnPage))
	}
	for _, m := range shown.Items {
		row, failing := memberRow{MemberStatus: m}, []report.AssignmentStatus{}
		for _, a := range m.Assignments {
			if a.Ready && !a.Observes() {
				row.Enforcing++
			} else if a.Tone() == "bad" && a.Reason != v1.ReasonMemberNotReady {
				failing = append(failing, a)
			}
		}
		row.Failing = first(3, failing)
		v.Rows = append(v.Rows, row)
	}
	return v, nil
}

type memberView struct {
	report.MemberStatus
	Labels   map[string]string
	Cards    []card
	Policies []placement
}

func (s *Server) member(r *http.Request, p *page) (any, error) {
	p.Title = r.FormValue("name")
	registered, err := p.Reading.Member(p.Title)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNotFound, err)
	}
	all := p.Reading.Status.Members
	m := all[slices.IndexFunc(all, func(m report.MemberStatus) bool { return m.Name == registered.Name })]
	v := memberView{MemberStatus: m, Labels: registration.Labels(registered)}
	if !m.Ready {
		v.Cards = []card{s.memberCard(p.Reading, m)}
	}
	for _, a := range m.Assignments {
		v.Policies = append(v.Policies, placement{Ref: p.Reading.refer(a.Group, a.Policy), Member: m.Name, AssignmentStatus: a})
	}
	slices.SortStableFunc(v.Policies, worstFirst)
	for _, a := range v.Policies {
		if len(a.Problems) > 0 || a.Held != nil { // The card is that of a policy which has only this member.
			policy := report.PolicyStatus{Name: a.Policy, Group: a.Group, State: a.State}
			if a.Held != nil {
				policy.HeldDeletions = a.Held.Count
			}
			v.Cards = append(v.Cards, s.policyCards(p.Reading, report.Status{Members: []report.MemberStatus{m}}, policy, cardsShown)...)
		}
	}
	return v, nil
}
