package model

import (
	"fmt"
	"slices"
	"time"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

const (
	// overdue is how long something may be wrong under a status that says Ready.
	overdue = 5 * time.Second
	// slack is for an event to reach the hub, and for the status, which is stored twice a second at most, to be stored.
	slack = 1500 * time.Millisecond
)

// reason is that of the Ready condition, or "" if the status is not of the current generation.
func (a *assignment) reason() string {
	for _, condition := range a.status.Conditions {
		if condition.Type == v1.ConditionReady && condition.ObservedGeneration == a.generation {
			return condition.Reason
		}
	}
	return ""
}

func (a *assignment) ready() bool {
	for _, condition := range a.status.Conditions {
		if condition.Type == v1.ConditionReady && condition.ObservedGeneration == a.generation {
			return condition.Status == "True"
		}
	}
	return false
}

// followWrongs starts the clock for what has become wrong, and stops it for what no longer is.
func (a *assignment) followWrongs(c conditions) {
	wrongs := slices.Concat(a.outlook.flaws, a.outlook.problems)
	for _, refused := range c.refused {
		if a.dependsOn(refused) {
			wrongs = append(wrongs, flaw{Key{Kind: refused.Kind}, fmt.Sprintf("the watch %+v is refused", refused)})
		}
	}
	for known := range a.wrongSince {
		if !slices.Contains(wrongs, known) {
			delete(a.wrongSince, known)
		}
	}
	for _, wrong := range wrongs {
		if a.wrongSince[wrong].IsZero() {
			a.wrongSince[wrong] = time.Now().Add(c.lag())
		}
	}
}

// endHold starts the clock anew for deletions, which were not due while they were held.
func (a *assignment) endHold() {
	for wrong := range a.wrongSince {
		if wrong.what == isLeftOver {
			a.wrongSince[wrong] = time.Now()
		}
	}
}

// dependsOn reports whether the policy surely needs a watch.
func (a *assignment) dependsOn(watched Watched) bool {
	if !watched.Sources && watched.Kind == a.Role.TriggerKind() {
		return a.Removal == ""
	}
	for _, o := range a.outcomes {
		if !o.claims() || o.takenUp != yes || a.Role == Greeter {
			continue
		}
		if watched.Sources {
			return slices.ContainsFunc([]Key{Settings, Fetched, {Kind: Secret, Namespace: Sources}}, func(source Key) bool {
				return source.Kind == watched.Kind && a.reads(watched.OnHub, source)
			})
		}
		for key := range o.wants {
			if key.Kind == watched.Kind {
				return true
			}
		}
	}
	return false
}

// checkReady judges the status that has stood until now.
func (a *assignment) checkReady(c conditions) error {
	catchingUp := overdue + slack
	if c.delays > 0 { // The list that restores the hub's sight is slow too.
		catchingUp += LongestDelay
	}
	if c.down || c.blinds > 0 || time.Since(c.sighted) <= catchingUp || !a.ready() {
		return nil
	}
	for wrong, since := range a.wrongSince {
		if time.Since(since) > overdue+slack {
			delete(a.wrongSince, wrong)
			return fmt.Errorf("is Ready, though for %s %s", time.Since(since).Round(time.Millisecond), wrong)
		}
	}
	return nil
}
