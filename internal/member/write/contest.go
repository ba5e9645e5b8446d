package write

import (
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
)

const (
	// A repair that is undone within contestWindow adds to a streak. Ten such edits in a row, or fifty deletions, make
	// the object contested.
	contestWindow   = 5 * time.Second
	contestLimit    = 50
	editWeight      = 5
	deletionWeight  = 1
	maxContestPause = time.Minute
)

// Contest follows the repairs of one downstream. A nil one has had none. It is never modified.
type Contest struct {
	streak   int
	repaired time.Time
	// undone is true once the latest repair has been counted as undone.
	undone bool
	rival  string
	// Announced is when the member's users were last told of a repair.
	Announced time.Time
}

// Undone returns the contest after the object was found to need a repair. live is nil if it was deleted.
func (c *Contest) Undone(live *unstructured.Unstructured, now time.Time) *Contest {
	if c == nil || c.undone {
		return c
	}
	next := *c
	next.undone = true
	switch {
	case now.Sub(c.repaired) > contestWindow:
		next.streak = 0
	case live == nil:
		next.streak, next.rival = c.streak+deletionWeight, "a client that deletes it"
	default:
		next.streak, next.rival = c.streak+editWeight, downstream.LastEditor(live)
	}
	return &next
}

// Repaired returns the contest after a repair. The result is the caller's own until it is stored.
func (c *Contest) Repaired(now time.Time) *Contest {
	var next Contest
	if c != nil {
		next = *c
	}
	next.repaired, next.undone = now, false
	return &next
}

// Pause returns a problem if the next repair must wait.
func (c *Contest) Pause(key downstream.Key, now time.Time) *health.Problem {
	if c == nil {
		return nil
	}
	doublings := min(max(c.streak-contestLimit, 0)/editWeight, 10)
	return c.problem(key, c.repaired.Add(min(time.Second<<doublings, maxContestPause)).Sub(now))
}

// Lingering returns a problem until a repair of a contested object has lasted.
func (c *Contest) Lingering(key downstream.Key, now time.Time) *health.Problem {
	if c == nil {
		return nil
	}
	return c.problem(key, c.repaired.Add(contestWindow).Sub(now))
}

func (c *Contest) problem(key downstream.Key, left time.Duration) *health.Problem {
	if c.streak < contestLimit || left <= 0 {
		return nil
	}
	advice := "list its fields in ignoreFields"
	if key.Patch != 0 {
		advice = "have it set the fields itself"
	}
	return health.Paused(v1.ReasonContested, left,
		fmt.Sprintf("%s keeps undoing the repair of %s, so repairs are slowed; stop it, or %s", c.rival, key, advice))
}
