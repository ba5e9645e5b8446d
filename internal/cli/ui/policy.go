package ui

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/ask"
	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/controller/registration"
	"github.com/fleetgen/fleetgen/internal/decide/rollout"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// refer returns a policy's name as commands take it. That has its group only where another has the same name.
func (r *Reading) refer(group, name string) string {
	if len(r.named[name]) > 1 {
		return group + ":" + name
	}
	return name
}

func (r *Reading) referTo(p *v1.GeneratingPolicy) string {
	reference := policy.ReferenceTo(p)
	return r.refer(reference.Group, words.PolicyName(reference))
}

// stored returns the policy of one of the Reading's statuses.
func (r *Reading) stored(group, name string) *v1.GeneratingPolicy {
	named := r.named[name]
	return named[slices.IndexFunc(named, func(p *v1.GeneratingPolicy) bool { return policy.ReferenceTo(p).Group == group })]
}

type policyRow struct {
	Ref string
	report.PolicyStatus
}

// placement is one policy in one member. Wave is set only for a policy that has waves.
type placement struct {
	Ref, Member, Wave string
	report.AssignmentStatus
}

func worstFirst(a, b placement) int {
	return cmp.Compare(a.Tone(), b.Tone()) // Bad, busy and good are in the alphabet's order.
}

func (s *Server) policies(_ *http.Request, p *page) (any, error) {
	p.Title = "Policies"
	var rows []policyRow
	for _, one := range p.Reading.Status.Policies {
		rows = append(rows, policyRow{p.Reading.refer(one.Group, one.Name), one})
	}
	return rows, nil
}

type policyView struct {
	// Choices are set if several groups have the name, and nothing else is.
	Choices []string

	policyRow
	Cards []card
	// Rules are set for a legacy policy, and nothing further is.
	Rules      []report.PolicyStatus
	Stored     *v1.GeneratingPolicy
	Progress   report.Rollout
	Waves      []wave
	Placements few[placement]
	// History has the latest first. FirstNumber is that of its earliest edit, which has nothing to be compared with.
	History     []report.Event
	FirstNumber int64
	Source      string
	Withheld    bool
}

type wave struct {
	v1.Wave
	Members, Updated int
}

func (s *Server) policy(r *http.Request, p *page) (any, error) {
	reading, v := p.Reading, policyView{}
	p.Title = r.FormValue("name")
	if choices := reading.named[p.Title]; len(choices) > 1 {
		for _, choice := range choices {
			v.Choices = append(v.Choices, reading.referTo(choice))
		}
		return v, nil
	}
	named, err := reading.Find(p.Title, "")
	if err != nil {
		return nil, fmt.Errorf("%w: %w; if it was deleted, it has left every member", errNotFound, err)
	}
	all := reading.Snapshot.Status(&named)
	own := all.Policies[0]
	v.policyRow = policyRow{reading.refer(own.Group, own.Name), own}
	if named.Legacy != nil {
		v.Rules = all.Policies[1:]
		return v, nil
	}
	v.Stored = &named.Policies[0]
	v.Cards, v.Progress = s.policyCards(reading, all, own, cardsShown), reading.Rollout(v.Stored)
	var placements []placement
	for _, m := range all.Members {
		placements = append(placements, placement{Ref: v.Ref, Member: m.Name, AssignmentStatus: m.Assignments[0]})
	}
	slices.SortStableFunc(placements, worstFirst)
	v.Waves, v.Placements = wavesOf(reading, v.Stored, v.Progress, placements), first(membersOnPage, placements)
	v.History = report.History(v.Stored)
	slices.Reverse(v.History)
	if edits := policy.HistoryOf(v.Stored); len(edits) > 0 {
		v.FirstNumber = edits[0].Number
	}
	texts, withheld := inspect.SpecsAsText(&v.Stored.Spec)
	v.Source, v.Withheld = fmt.Sprintf("# the spec of %s %s\n%s", v.Stored.Kind, own.Name, texts[0]), withheld
	return v, nil
}

// wavesOf ends with a wave for the members that are in none, if there are any. It also gives each placement its Wave.
func wavesOf(reading *Reading, p *v1.GeneratingPolicy, progress report.Rollout, placements []placement) (waves []wave) {
	strategy, err := rollout.Parse(p.Spec.Rollout)
	if err != nil || p.Spec.Rollout == nil {
		return nil
	}
	behind, waveOf, tally := map[string]bool{}, map[string]string{}, map[string]wave{}
	for _, b := range progress.Behind {
		behind[b.Member] = true
	}
	for i := range reading.Members {
		m := &reading.Members[i]
		waveOf[m.Name] = strategy.WaveOf(registration.Labels(m))
		counted := tally[waveOf[m.Name]]
		switch {
		case behind[m.Name]:
			counted.Members++
		case reading.Assignment(policy.ReferenceTo(p), m.Name) != nil:
			counted.Members++
			counted.Updated++
		}
		tally[waveOf[m.Name]] = counted
	}
	for i := range placements {
		placements[i].Wave = waveOf[placements[i].Member]
	}
	declared := p.Spec.Rollout.Waves
	if tally[rollout.LastWave].Members > 0 {
		declared = append(slices.Clip(declared), v1.Wave{Name: rollout.LastWave})
	}
	for _, one := range declared {
		waves = append(waves, wave{one, tally[one.Name].Members, tally[one.Name].Updated})
	}
	return waves
}

type editView struct {
	Ref string
	*inspect.Edit
}

func (s *Server) edit(r *http.Request, p *page) (_ any, err error) {
	v := editView{Ref: r.FormValue("name")}
	p.Title, p.Every = v.Ref, 0
	number, _ := strconv.ParseInt(r.FormValue("number"), 10, 64) // No revision has the number 0.
	v.Edit, err = ask.Once(r.Context(), s.Questions, ask.Edit{Policy: v.Ref, Number: number})
	return v, err
}
