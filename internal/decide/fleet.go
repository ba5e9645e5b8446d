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
	over := c.Exceeded || c.Passed+c.Waiting > limit
	switch {
	case limit == 0:
		return Go
	case over && c.ended(shortestCount, fleetSilence):
		return Hold
	case !over && c.ended(fleetSilence, longestCount):
		return Go
	}
	return Wait
}

// ended reports whether the count waits for nobody any more. The arguments are how long it waits for each sort of member.
func (c FleetCount) ended(forSilent, forBusy time.Duration) bool {
	switch {
	case c.Busy > 0:
		return c.Waited >= forBusy
	case c.Silent > 0:
		return c.Waited >= forSilent
	}
	return true
}
