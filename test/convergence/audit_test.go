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

// round is what the audit needs to know of the claims in one round.
type round struct {
	// steady claims have stood all through it, and current ones stand now.
	steady, current map[claim]string
	// dropped downstreams have lost a claim in it.
	dropped map[key]bool
}

func newRound(claims map[claim]string) round {
	return round{maps.Clone(claims), claims, map[key]bool{}}
}

func (r *round) follow(claims map[claim]string) {
	for c := range r.current {
		if claims[c] == "" {
			delete(r.steady, c)
			r.dropped[c.downstream] = true
		}
	}
	r.current = claims
}

// stayedWanted reports whether one trigger has wanted a downstream all through this round. If it was dropped in the
// round before, a deletion may have been on its way since then.
func (r *run) stayedWanted(at key) bool {
	steady := slices.ContainsFunc(triggerNames, func(trigger string) bool { return r.round.steady[claim{at, trigger}] != "" })
	return r.greetings[at] != nil || steady && !r.previous.dropped[at]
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
			case write.Verb == "delete" && r.awaitsApproval(at):
				r.t.Errorf("%s: the hub deleted %s, which it had to hold", when, at)
			}
			r.writes++
			if write.Verb == "delete" {
				r.deletions++
			}
		}
		site.audited = len(requests)
	}
	if r.t.Failed() {
		r.t.FailNow()
	}
}
