package decide

import "time"

const (
	// hearingLag is how much later than one policy another may hear of the same change, since each has its own watches.
	hearingLag = 250 * time.Millisecond
	// A slow policy holds up the deletions of one that it does not replace for at most waitForPass, while either is coming,
	// going or being edited. At any other time it has only the same event to catch up with, for at most waitForEvent.
	waitForPass  = 30 * time.Second
	waitForEvent = time.Second
)

// Peer is another policy in the member that could come to want an object which has just been given up.
type Peer struct {
	Name string
	// Successor is true if it replaces the policy that has given the object up.
	Successor bool
	// Began is when it last started to go over all its triggers.
	Began time.Time
	// InPass is true if it has yet to finish that, or if the other policy is leaving the member.
	InPass bool
	// DueSince is when its oldest unfinished work fell due. It is zero if there is none.
	DueSince time.Time
	// Blind is true if it is suspended, or has problems that hide what it wants.
	Blind bool
}

// PeerWait says whether a removal must wait for other policies. Of several answers, the greatest counts.
type PeerWait uint8

const (
	// NoPeerWait lets the removal go ahead.
	NoPeerWait PeerWait = iota
	// PeerIsBusy puts it off for a moment.
	PeerIsBusy
	// SuccessorIsBlind puts it off until that policy's problem is solved. A rename with a typo must not delete everything.
	SuccessorIsBlind
)

// WaitFor decides whether an object that was given up at some time must still wait for a peer.
func WaitFor(peer Peer, givenUp, now time.Time) PeerWait {
	concerned := givenUp.Add(hearingLag)
	if peer.Began.After(concerned) {
		concerned = peer.Began
	}
	behind := !peer.DueSince.IsZero() && !peer.DueSince.After(concerned)
	longest := waitForEvent
	if peer.InPass {
		longest = waitForPass
	}
	switch {
	case peer.Blind && peer.Successor:
		return SuccessorIsBlind
	case peer.Blind:
		return NoPeerWait
	case now.Before(concerned), behind && peer.Successor, behind && now.Sub(concerned) < longest:
		return PeerIsBusy
	}
	return NoPeerWait
}
