package decide

import "time"

const (
	// A member that has deletions to offer shows them, or shows that it is behind, within Patience.
	fleetSilence = Patience + time.Second
	// shortestCount lets a hold cover most members from the start.
	shortestCount = time.Second
	// longestCount is when members that are still busy become latecomers.
	longestCount = time.Minute
)

// FleetCount is what the reachable members say of the deletions of one change.
type FleetCount struct {
	// Passed have gone ahead already. Waiting are on offer, or held.
	Passed, Waiting int
	// Exceeded is true if the change has been found over the limit before.
	Exceeded bool
	// Busy members are at work, and Silent ones seem to have nothing to delete. Either may yet.
	Busy, Silent int
	// Waited is the time since the first offer.
	Waited time.Duration
}

// FleetBrake decides on the deletions that members have offered: Go, Hold, or Wait for others.
func FleetBrake(limit int, c FleetCount) Signal {
	complete := c.Busy+c.Silent == 0
	over := c.Exceeded || c.Passed+c.Waiting > limit
	switch {
	case limit == 0:
		return Go
	case over && (complete || c.Busy == 0 && c.Waited >= shortestCount || c.Waited >= fleetSilence):
		return Hold
	case !over && (complete || c.Busy == 0 && c.Waited >= fleetSilence || c.Waited >= longestCount):
		return Go
	}
	return Wait
}
