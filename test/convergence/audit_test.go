package convergence

import (
	"maps"
	"slices"
	"time"

	"github.com/fleetgen/fleetgen/test/testbed"
)

// tenure is a span in which an object was certainly a user's. until is zero while it lasts.
type tenure struct{ from, until time.Time }

func (r *run) heldByUser(at key) bool {
	tenures := r.tenures[at]
	return len(tenures) > 0 && tenures[len(tenures)-1].until.IsZero()
}

func (r *run) beginTenure(at key) {
	if !r.heldByUser(at) {
		r.tenures[at] = append(r.tenures[at], tenure{from: time.Now()})
	}
}

func (r *run) endTenure(at key) {
	if r.heldByUser(at) {
		r.tenures[at][len(r.tenures[at])-1].until = time.Now()
	}
}

func (r *run) dropUnsteadyClaims() {
	now := r.claims()
	maps.DeleteFunc(r.steady, func(c claim, _ string) bool { return now[c] == "" })
}

// stayedWanted reports whether one trigger has wanted a downstream all through this round and the one before, in which
// the hub may have decided on a deletion that was still on its way.
func (r *run) stayedWanted(at key) bool {
	return r.greetings[at] != nil || slices.ContainsFunc(triggerNames, func(trigger string) bool {
		return r.steady[claim{at, trigger}] != "" && r.before[claim{at, trigger}] != ""
	})
}

// audit checks the writes that the members have recorded since the last call.
func (r *run) audit() {
	kinds := map[string]string{"configmaps": configMap, "secrets": secret}
	for member, site := range r.sites {
		requests := site.Requests()
		for _, write := range requests[site.audited:].Writes().Where(func(w testbed.Request) bool { return w.Resource != "events" }) {
			at := key{member, kinds[write.Resource], write.Namespace, write.Name}
			during := func(t tenure) bool {
				return write.Time.After(t.from) && (t.until.IsZero() || write.Time.Before(t.until))
			}
			switch when := write.Time.Local().Format("15:04:05.000"); {
			case !slices.Contains(namespaces, at.namespace) || at.kind == "":
				r.t.Errorf("%s: the hub wrote where no policy generates, in %s: %s", when, member, write)
			case write.Verb != "create" && slices.ContainsFunc(r.tenures[at], during):
				r.t.Errorf("%s: the hub wrote to a user's object, %s: %s", when, at, write.Verb)
			case write.Verb == "delete" && r.stayedWanted(at):
				r.t.Errorf("%s: the hub deleted %s, which stayed wanted", when, at)
			}
			if r.writes++; write.Verb == "delete" {
				r.deletions++
			}
		}
		site.audited = len(requests)
	}
	if r.t.Failed() {
		r.t.FailNow()
	}
}
