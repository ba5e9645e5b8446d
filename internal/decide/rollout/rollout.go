// Package rollout decides which members get a new revision, wave by wave. It keeps no state: how far a rollout has come
// shows in the revisions that the members have.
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

// Member is what a rollout needs to know of one selected member.
type Member struct {
	Name   string
	Labels labels.Set
	// Updated is true if it has been given the new revision.
	Updated bool
	// Failed is true if it reports a problem, or cannot report at all.
	Failed bool
	// ReadySince is when it became Ready on the revision that it has, and zero if it is not.
	ReadySince time.Time
}

// Strategy is a parsed v1.Rollout.
type Strategy struct {
	waves    []wave
	tolerate *intstr.IntOrString
}

type wave struct {
	name     string
	selector labels.Selector
	soak     time.Duration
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
			s.waves = append(s.waves, wave{w.Name, selector, w.Soak.Duration})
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

// Step is where a rollout stands.
type Step struct {
	// Reached are the members that are to have the new revision now.
	Reached map[string]bool
	// Status is nil once every wave is through.
	Status *v1.RolloutStatus
	// Wait, if not zero, is how long the current soak has left.
	Wait time.Duration
}

// Next works out the step. A wave begins when all before it have been Ready for their soak. One that has begun stays so,
// and takes in members that join it, unless the rollout is halted before it.
func (s Strategy) Next(members []Member, now time.Time) Step {
	waves := make([][]Member, len(s.waves))
	for _, m := range members {
		i := slices.IndexFunc(s.waves, func(w wave) bool { return w.selector.Matches(m.Labels) })
		waves[i] = append(waves[i], m)
	}
	tolerated, _ := s.tolerated(len(members)) // Parse has tried it
	step, progress := Step{Reached: map[string]bool{}}, &v1.RolloutStatus{}
	var failed []string
	for i, wave := range waves {
		updated := 0
		for _, m := range wave {
			if m.Updated {
				updated++
			}
		}
		// One member that was relabelled out of an earlier wave does not begin a later one; a majority has.
		open := progress.WaitingFor == "" || 2*updated > len(wave)
		for _, m := range wave {
			if open || m.Updated {
				step.Reached[m.Name] = true
				if m.Failed {
					failed = append(failed, m.Name)
				}
			}
		}
		if open && len(wave) > 0 {
			progress.Wave = s.waves[i].name
		}
		if progress.WaitingFor == "" {
			progress.WaitingFor, step.Wait = s.waves[i].waitingFor(wave, now)
		}
		progress.Halted = len(failed) > tolerated
		if progress.Halted {
			progress.WaitingFor, step.Wait = fmt.Sprintf("a fix: more than %d failed (%s)", tolerated, words.Few(failed)), 0
		}
	}
	if progress.WaitingFor != "" {
		progress.UpdatedMembers, progress.FailedMembers = int32(len(step.Reached)), int32(len(failed))
		step.Status = progress
	}
	return step
}

func (w wave) waitingFor(members []Member, now time.Time) (what string, wait time.Duration) {
	var busy []string
	var soaked time.Time
	for _, m := range members {
		switch {
		case m.Failed && m.Updated:
		case !m.Updated || m.ReadySince.IsZero():
			busy = append(busy, m.Name)
		case w.soak > 0 && m.ReadySince.Add(w.soak+time.Second).After(soaked): // the stored time is rounded down
			soaked = m.ReadySince.Add(w.soak + time.Second)
		}
	}
	switch {
	case len(busy) > 0:
		return words.Few(busy) + " to be Ready", 0
	case soaked.After(now):
		return fmt.Sprintf("the soak of wave %s, until %s", w.name, soaked.UTC().Format(time.RFC3339)), soaked.Sub(now)
	}
	return "", 0
}
