package fleet

import (
	"strconv"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
)

// Shard is one of Count parts of the fleet, numbered from 0.
type Shard struct{ Index, Count int }

// Has reports whether a member is in the shard. A pin to a shard that does not exist is passed over, so that no member
// is ever left without one. Otherwise the shard with the highest hash wins, so that a change of Count moves as few
// members as it can.
func (s Shard) Has(member *v1.MemberCluster) bool {
	if pinned, err := strconv.Atoi(member.Labels[v1.LabelShard]); err == nil && pinned >= 0 && pinned < s.Count {
		return pinned == s.Index
	}
	winner, highest := 0, ""
	for i := range s.Count {
		if hash := digest.Stable(16, member.Name, strconv.Itoa(i)); hash > highest {
			winner, highest = i, hash
		}
	}
	return winner == s.Index
}
