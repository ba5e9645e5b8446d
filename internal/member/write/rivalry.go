package write

import (
	"fmt"
	"time"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
)

// rivalryShown is how long another hub's write of an object of ours is reported.
const rivalryShown = 10 * time.Minute

// Rivalry is what is known of another installation, with the same hub name, that has written an object. That is either
// this hub's own past, before it was rebuilt, or a second hub that is running. It is never modified, and may be nil.
type Rivalry struct {
	// Installation is the other's.
	Installation string
	// Struck is when it overwrote our own write, which only a running hub can do. It is zero if it has not.
	Struck time.Time
}

// Overwritten returns the Rivalry after we have written over an installation. wasOurs says that we had written before it.
func Overwritten(installation string, wasOurs bool, now time.Time) *Rivalry {
	if wasOurs {
		return &Rivalry{Installation: installation, Struck: now}
	}
	return &Rivalry{Installation: installation}
}

// Yield is the problem of an object that the rival has taken back. The two would otherwise take turns for ever.
func (r *Rivalry) Yield(key downstream.Key) *health.Problem {
	return health.New(v1.ReasonConflict, health.OnEvent, r.describe(key)+", and is left to it"+renameAdvice+
		", and remove the object's annotation "+v1.AnnotationInstallation)
}

// Lingering returns a problem for as long as the rival's last strike is recent.
func (r *Rivalry) Lingering(key downstream.Key, now time.Time) *health.Problem {
	if r == nil || now.Sub(r.Struck) >= rivalryShown {
		return nil
	}
	return health.Paused(v1.ReasonConflict, r.Struck.Add(rivalryShown).Sub(now), r.describe(key)+renameAdvice)
}

const renameAdvice = "; give one of the two another --hub-name"

func (r *Rivalry) describe(key downstream.Key) string {
	return fmt.Sprintf("%s is also written by another hub of this name (installation %.40q)", key, r.Installation)
}
