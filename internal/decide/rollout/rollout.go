// Package rollout decides which members get a change, wave by wave. It keeps no state: how far a rollout has come shows
// in what the members have, and in the policy's Promotion.
package rollout

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// LastWave is the name of the wave of members that no wave selects.
const LastWave = "(remaining)"

// Outcome is what has come of a change in a member.
type Outcome uint8

const (
	// Busy members have yet to tell.
	Busy Outcome = iota
	Ready
	// Failed members report a problem that counts, or cannot report at all.
	Failed
	// AsBefore members have only the problems that they had before, and PassedOver ones were away then and still are.
	// Neither holds a wave up, and neither shows that the change works.
	AsBefore
	PassedOver
)

// Member is what a rollout needs to know of one member that the change concerns.
type Member struct {
	Name   string
	Labels labels.Set
	// Updated is true if it has been given the change. The rest means nothing until then.
	Updated bool
	Outcome Outcome
	// ReadySince is when it became Ready.
	ReadySince time.Time
	// TakenUp is true if it has reported on the change, and Away if it cannot be heard from.
	TakenUp, Away bool
}

func (m Member) is(outcome Outcome) bool { return m.Updated && m.Outcome == outcome }

// Strategy is a parsed v1.Rollout.
type Strategy struct {
	waves    []wave
	tolerate *intstr.IntOrString
}

type wave struct {
	name     string
	selector labels.Selector
	soak     time.Duration
	manual   bool
}

// Parse checks a rollout. A nil one is a single wave.
func Parse(spec *v1.Rollout) (Strategy, error) {
	var s Strategy
	if spec != nil {
		s.tolerate = spec.TolerateFailures
		for i, w := range spec.Waves {
			selector, err := w.ClusterSelector.Selector()
			if err != nil {
				return s, fmt.Errorf("spec.rollout.waves[%d].clusterSelector: %w", i, err)
			}
			s.waves = append(s.waves, wave{w.Name, selector, w.Soak.Duration, w.Manual})
		}
	}
	s.waves = append(s.waves, wave{name: LastWave, selector: labels.Everything()})
	if _, err := s.tolerated(0); err != nil {
		return s, fmt.Errorf("spec.rollout.tolerateFailures: %w", err)
	}
	return s, nil
}

func (s Strategy) tolerated(members int) (int, error) {
	return intstr.GetScaledValueFromIntOrPercent(intstr.ValueOrDefault(s.tolerate, intstr.FromInt32(0)), members, false)
}

// WaveOf returns the name of a member's wave.
func (s Strategy) WaveOf(member labels.Set) string { return s.waves[s.indexOf(member)].name }

func (s Strategy) indexOf(member labels.Set) int {
	return slices.IndexFunc(s.waves, func(w wave) bool { return w.selector.Matches(member) })
}

// Change is one rollout.
type Change struct {
	Members []Member
	// SelectsNone is true if a staged selector matches no member.
	SelectsNone bool
	Promotion   Promotion
}

// Step is where a rollout stands.
type Step struct {
	// Reached are the members that are to have the change now.
	Reached map[string]bool
	// Status is nil once every wave is through.
	Status *v1.RolloutStatus
	// Wait, if not zero, is how long the current soak has left.
	Wait time.Duration
}

// Next works out the step. A wave begins when all before it have been Ready for their soak and, if it is manual, it has
// been promoted. One that has begun stays so, and takes in members that join it, unless the rollout is halted before it.
func (s Strategy) Next(change Change, now time.Time) Step {
	waves := make([][]Member, len(s.waves))
	last := -1
	for _, m := range change.Members {
		i := s.indexOf(m.Labels)
		waves[i], last = append(waves[i], m), max(last, i)
	}
	w := walk{promotion: change.Promotion, now: now, step: Step{Reached: map[string]bool{}}}
	w.tolerated, _ = s.tolerated(len(change.Members)) // Parse has tried it
	if change.SelectsNone && len(change.Members) > 0 && !w.promotion.Opens(GateSelector) {
		w.halt(GateSelector, "a fix: clusterSelector matches no member")
	}
	for i, members := range waves {
		if len(members) > 0 {
			w.enter(s.waves[i], members)
			w.leave(s.waves[i], members, i == last)
		}
	}
	if w.status.WaitingFor != "" && !w.promotion.Full {
		w.status.FailedMembers = int32(len(w.failed))
		w.step.Status = &w.status
	}
	return w.step
}

// walk goes through the waves in order.
type walk struct {
	promotion Promotion
	tolerated int
	now       time.Time

	step   Step
	status v1.RolloutStatus
	failed []string
}

func (w *walk) waiting() bool { return w.status.WaitingFor != "" }

func (w *walk) halt(gate, waitingFor string) {
	w.status.Halted, w.status.Gate, w.status.WaitingFor, w.step.Wait = true, gate, waitingFor, 0
}

// enter decides whether a wave has begun, and counts its members.
func (w *walk) enter(wave wave, members []Member) {
	updated := count(members, func(m Member) bool { return m.Updated })
	closed := wave.manual && updated < len(members) && !w.promotion.Opens(GateOf(wave.name))
	if closed && !w.waiting() {
		w.status.Gate, w.status.WaitingFor = GateOf(wave.name), "`hub rollout promote`, to begin wave "+wave.name
	}
	// One member that was relabelled out of an earlier wave does not begin a later one; a majority has.
	begun := !closed && (!w.waiting() || 2*updated > len(members))
	if begun {
		w.status.Wave = wave.name
	}
	forgiven := w.promotion.Opens(GatePast(wave.name))
	for _, m := range members {
		if begun || m.Updated {
			w.step.Reached[m.Name] = true
		}
		switch {
		case m.Updated && m.Away:
			w.status.BehindMembers++
		case m.Updated && m.TakenUp:
			w.status.UpdatedMembers++
		}
		if m.is(Failed) && !forgiven {
			w.failed = append(w.failed, m.Name)
		}
	}
}

// leave decides whether the next wave may begin.
func (w *walk) leave(wave wave, members []Member, last bool) {
	var busy []string
	var soaked time.Time
	for _, m := range members {
		switch {
		case !m.Updated || m.is(Busy):
			busy = append(busy, m.Name)
		case m.is(Ready) && wave.soak > 0 && m.ReadySince.Add(wave.soak+time.Second).After(soaked): // the stored time is rounded down
			soaked = m.ReadySince.Add(wave.soak + time.Second)
		}
	}
	ready, failed := count(members, func(m Member) bool { return m.is(Ready) }), count(members, func(m Member) bool { return m.is(Failed) })
	// In the last wave there is nobody left to protect from a change that is merely untried.
	unproven := len(busy) == 0 && ready == 0 && (failed > 0 || !last) && !w.promotion.Opens(GatePast(wave.name))
	switch {
	case unproven && !w.waiting():
		w.halt(GatePast(wave.name), "a fix: no member of wave "+wave.name+" is Ready")
	case w.status.Halted:
	case len(w.failed) > w.tolerated:
		w.halt("", fmt.Sprintf("a fix: more than %d failed (%s)", w.tolerated, words.Few(w.failed)))
	case w.waiting():
	case len(busy) > 0:
		w.status.WaitingFor = words.Few(busy) + " to be Ready"
	case soaked.After(w.now):
		w.status.WaitingFor = fmt.Sprintf("the soak of wave %s, until %s", wave.name, soaked.UTC().Format(time.RFC3339))
		w.step.Wait = soaked.Sub(w.now)
	}
}

func count(members []Member, test func(Member) bool) (n int) {
	for _, m := range members {
		if test(m) {
			n++
		}
	}
	return n
}
