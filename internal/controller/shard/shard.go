// Package shard spreads members over processes, and tells which of those are alive. A dead process cannot say so itself:
// each shard's leader renews a Lease, which shard 0 and `hub status` read.
package shard

import (
	"strconv"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
)

// Shard is one of Count parts of the fleet, numbered from 0.
type Shard struct{ Index, Count int }

// Has reports whether a member is in the shard.
func (s Shard) Has(member *v1.MemberCluster) bool { return Of(member, s.Count) == s.Index }

// Of returns a member's shard. A pin to a shard that does not exist is passed over, so that no member is ever left
// without one. Otherwise the shard with the highest hash wins, so that a change of count moves as few members as it can.
func Of(member *v1.MemberCluster, count int) int {
	if pinned, err := strconv.Atoi(member.Labels[v1.LabelShard]); err == nil && pinned >= 0 && pinned < count {
		return pinned
	}
	winner, highest := 0, ""
	for i := range count {
		if hash := digest.Stable(16, member.Name, strconv.Itoa(i)); hash > highest {
			winner, highest = i, hash
		}
	}
	return winner
}
