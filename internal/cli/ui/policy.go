package ui

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"

	"sigs.k8s.io/yaml"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/controller/registration"
	"github.com/fleetgen/fleetgen/internal/decide/rollout"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// policyRef has a policy's name as commands take it.
type policyRef struct{ Ref string }

// refer names the group only where that is needed.
func (r *Reading) refer(group, name string) policyRef {
	if slices.ContainsFunc(r.Status.Policies, func(p report.PolicyStatus) bool { return p.Name == name && p.Group != group }) {
		return policyRef{group + ":" + name}
	}
	return policyRef{name}
}

// placement is one policy in one member.
type placement struct {
	policyRef
	Member string
	report.AssignmentStatus
}

func worstFirst(a, b placement) int {
	return cmp.Compare(a.Tone(), b.Tone()) // bad, busy and good are in the alphabet's order
}

// cause is a report.Cause with only a few of its places.
type cause struct {
	report.Cause
	Places few[v1.Problem]
}

func causesOf(all report.Status, p report.PolicyStatus, places int, without ...string) (causes []cause) {
	problems, _ := all.Problems(p)
	for _, c := range report.Group(slices.DeleteFunc(problems, func(p v1.Problem) bool { return slices.Contains(without, p.Reason) })) {
		causes = append(causes, cause{c, first(places, c.Problems)})
	}
	return causes
}

func (s *Server) policies(_ *http.Request, p *page) (any, error) {
	p.Title = "Policies"
	var rows []concern
	for _, one := range p.Reading.Status.Policies {
		rows = append(rows, concern{policyRef: p.Reading.refer(one.Group, one.Name), PolicyStatus: one})
	}
	return rows, nil
}

type policyView struct {
	concern
	// Rules are set for a legacy policy, and nothing further is.
	Rules      []report.PolicyStatus
	Stored     *v1.GeneratingPolicy
	Progress   report.Rollout
	Waves      []wave
	Placements few[placement]
	Holds      few[placement]
	History    []v1.HistoryEntry
	Source     string
	Withheld   bool
}

type wave struct {
	v1.Wave
	Members, Updated int
}

func (s *Server) policy(r *http.Request, p *page) (any, error) {
	named, err := p.Reading.Find(r.FormValue("name"), "")
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNotFound, err)
	}
	all := p.Reading.Snapshot.Status(&named)
	own := all.Policies[0]
	p.Title = own.Name
	v := policyView{concern: concern{policyRef: p.Reading.refer(own.Group, own.Name), PolicyStatus: own}}
	if named.Legacy != nil {
		v.Rules = all.Policies[1:]
		return v, nil
	}
	v.Stored = &named.Policies[0]
	v.Causes, v.Progress = first(cardsShown, causesOf(all, own, cardsShown, v1.ReasonDeletionsHeld)), p.Reading.Rollout(v.Stored)
	var placements, holds []placement
	for _, m := range all.Members {
		at := placement{v.policyRef, m.Name, m.Assignments[0]}
		placements = append(placements, at)
		if at.Held != nil {
			holds = append(holds, at)
		}
	}
	slices.SortStableFunc(placements, worstFirst)
	v.Placements, v.Holds, v.Waves = first(membersOnPage, placements), first(cardsShown, holds), wavesOf(p.Reading, v.Stored, v.Progress)
	v.History = slices.Clone(policy.HistoryOf(v.Stored))
	slices.Reverse(v.History)
	v.Source, v.Withheld = sourceOf(v.Stored)
	return v, nil
}

func wavesOf(reading *Reading, p *v1.GeneratingPolicy, progress report.Rollout) (waves []wave) {
	strategy, err := rollout.Parse(p.Spec.Rollout)
	if err != nil || p.Spec.Rollout == nil {
		return nil
	}
	behind, tally := map[string]bool{}, map[string]wave{}
	for _, b := range progress.Behind {
		behind[b.Member] = true
	}
	for i := range reading.Members {
		m := &reading.Members[i]
		name := strategy.WaveOf(registration.Labels(m))
		counted := tally[name]
		switch {
		case behind[m.Name]:
			counted.Members++
		case reading.Assignment(policy.ReferenceTo(p), m.Name) != nil:
			counted.Members++
			counted.Updated++
		}
		tally[name] = counted
	}
	for _, declared := range p.Spec.Rollout.Waves {
		waves = append(waves, wave{declared, tally[declared.Name].Members, tally[declared.Name].Updated})
	}
	return waves
}

var (
	secretKind = regexp.MustCompile(`(?i)\bsecrets?\b`)
	secretData = regexp.MustCompile(`(\b|\\n)(stringD|d)ata\W{0,6}:`)
)

// sourceOf leaves out what a policy generates, and its variables, if a Secret's value may be written there.
func sourceOf(p *v1.GeneratingPolicy) (source string, withheld bool) {
	spec := p.Spec.DeepCopy()
	text, _ := json.Marshal(spec) // API types always encode
	withheld = secretKind.Match(text) && secretData.Match(text)
	if withheld {
		spec.Generate, spec.Variables = nil, nil
	}
	text, _ = yaml.Marshal(spec) // likewise
	return fmt.Sprintf("# the spec of %s %s\n%s", p.Kind, words.PolicyName(policy.ReferenceTo(p)), text), withheld
}
