package ui

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/controller/registration"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
)

const (
	cardsShown    = 10
	membersOnPage = 100
)

// concern is what one policy needs of whoever is on call.
type concern struct {
	policyRef
	report.PolicyStatus
	Causes few[cause]
}

type nowView struct {
	Members, ReadyMembers, Policies, ReadyPolicies, Objects, Held int

	Down                               few[report.MemberStatus]
	Holding, Failing, Going, Observing few[concern]
	Expiring                           few[exceptionRow]
	// Calm is true only if all is known to be well.
	Calm bool
}

func (s *Server) now(_ *http.Request, p *page) (any, error) {
	p.Title = "Now"
	all := p.Reading.Status
	v := nowView{Members: len(all.Members), Policies: len(all.Policies)}
	var down []report.MemberStatus
	for _, m := range all.Members {
		switch {
		case m.Ready:
			v.ReadyMembers++
		case m.Tone() == "bad":
			down = append(down, m)
		}
	}
	var holding, failing, going, observing []concern
	for _, policy := range all.Policies {
		c := concern{policyRef: p.Reading.refer(policy.Group, policy.Name), PolicyStatus: policy}
		v.Objects, v.Held = v.Objects+int(policy.Downstreams+policy.Patches), v.Held+int(policy.HeldDeletions)
		if policy.Tone() == "bad" && len(failing) < cardsShown {
			c.Causes = first(3, causesOf(all, policy, 4, v1.ReasonMemberNotReady, v1.ReasonDeletionsHeld))
		}
		// What is only the echo of a member that is down, or of a hold, has that one's card.
		echo := slices.Contains([]string{v1.ReasonMemberNotReady, v1.ReasonDeletionsHeld, v1.ReasonShardDown}, policy.Reason) && len(c.Causes.Items) == 0
		if policy.HeldDeletions > 0 {
			holding = append(holding, c)
		}
		if policy.Observed != nil {
			observing = append(observing, c)
		}
		switch {
		case policy.Ready && policy.Observed != nil: // It enforces nothing.
		case policy.Ready:
			v.ReadyPolicies++
		case policy.Tone() == "bad" && !echo:
			failing = append(failing, c)
		case policy.Tone() == "busy" || policy.Rollout != nil:
			going = append(going, c)
		}
	}
	v.Down, v.Holding, v.Failing, v.Going = first(cardsShown, down), first(cardsShown, holding), first(cardsShown, failing), first(cardsShown, going)
	v.Observing = first(cardsShown, observing)
	v.Expiring = first(cardsShown, slices.DeleteFunc(exceptionsOf(p.Reading), func(e exceptionRow) bool {
		return !e.Ready || e.Expiry.IsZero() || time.Until(e.Expiry) > 7*24*time.Hour
	}))
	v.Calm = !all.Failing() && p.Reading.Failure == "" && !p.Reading.Partial && all.Hub.State == report.HubRunning
	return v, nil
}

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
	found := slices.DeleteFunc(slices.Clone(p.Reading.Status.Members), func(m report.MemberStatus) bool { return !strings.Contains(m.Name, v.Filter) })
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
	Labels    map[string]string
	Suspended bool
	Policies  []placement
}

func (s *Server) member(r *http.Request, p *page) (any, error) {
	p.Title = r.FormValue("name")
	registered, err := p.Reading.Member(p.Title)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNotFound, err)
	}
	all := p.Reading.Status.Members
	m := all[slices.IndexFunc(all, func(m report.MemberStatus) bool { return m.Name == registered.Name })]
	v := memberView{MemberStatus: m, Labels: registration.Labels(registered), Suspended: registered.Spec.Suspend}
	for _, a := range m.Assignments {
		v.Policies = append(v.Policies, placement{p.Reading.refer(a.Group, a.Policy), m.Name, a})
	}
	slices.SortStableFunc(v.Policies, worstFirst)
	return v, nil
}

type exceptionRow struct {
	Name string
	report.State
	// Expiry is zero for one that never ends.
	Expiry time.Time
	Spec   v1.PolicyExceptionSpec
	// Selector picks its members.
	Selector string
}

// exceptionsOf puts those first that end soonest.
func exceptionsOf(reading *Reading) (rows []exceptionRow) {
	for i := range reading.Exceptions {
		e, _ := optional.DecodeReadable[v1.PolicyException](&reading.Exceptions[i]) // its status says what cannot be read
		ready := status.Current(e.Status.Conditions, e, v1.ConditionReady)
		row := exceptionRow{
			Name: client.ObjectKeyFromObject(e).String(), Spec: e.Spec,
			State: report.State{Ready: ready.Status == metav1.ConditionTrue, Reason: cmp.Or(ready.Reason, v1.ReasonProgressing), Message: ready.Message},
		}
		if selector, err := e.Spec.ClusterSelector.Selector(); err == nil {
			row.Selector = selector.String()
		}
		if e.Spec.ExpiresAt != nil {
			row.Expiry = e.Spec.ExpiresAt.Time
		}
		rows = append(rows, row)
	}
	never := time.Now().AddDate(1000, 0, 0)
	slices.SortFunc(rows, func(a, b exceptionRow) int {
		return cmp.Or(cmp.Or(a.Expiry, never).Compare(cmp.Or(b.Expiry, never)), cmp.Compare(a.Name, b.Name))
	})
	return rows
}

func (s *Server) exceptions(_ *http.Request, p *page) (any, error) {
	p.Title = "Exceptions"
	return exceptionsOf(p.Reading), nil
}
