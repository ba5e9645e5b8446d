package simulation

import (
	"context"
	"errors"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/fleetgen/fleetgen/test/simulation/memory"
	"github.com/fleetgen/fleetgen/test/simulation/world"
)

const (
	// requestDeadline is how long a request hangs.
	requestDeadline = 30 * time.Second
	// recovery outlasts a request that hangs, and the pause before it is tried again.
	recovery = 60 * time.Second
	// longestRecovery is the time in which the hub replaces a silent watch, and then recovers.
	longestRecovery = 2*time.Minute + recovery
)

var (
	errServer  = apierrors.NewInternalError(errors.New("etcd is unwell"))
	errRefused = errors.New("connection refused")
	errReset   = errors.New("connection reset by peer")
)

// network is what lies between the hub's processes and all clusters.
type network struct {
	// latency is the longest that a request takes each way without a fault.
	latency time.Duration
	// fault, if set, can change what becomes of a request. Each has a random source of its own.
	fault func(world.Call, *rand.Rand, *memory.Treatment)
	// crashIn, if it is above 0, counts down the requests until their process crashes, to stay down for downtime.
	crashIn  int
	downtime time.Duration
	// recovered is when the hub has had the time to get over all faults.
	recovered time.Time
	// burst counts the requests since the time last moved, which it did at instant.
	burst   int
	instant time.Time
}

// latencyNow slows down a hub that never stops asking, under which time would stand still.
func (n *network) latencyNow() time.Duration {
	if now := time.Now(); !now.Equal(n.instant) {
		n.instant, n.burst = now, 0
	}
	if n.burst++; n.burst > 1000 {
		n.latency = max(n.latency, 10*time.Millisecond)
	}
	return n.latency
}

func (n *network) allow(length time.Duration) {
	if end := time.Now().Add(length); end.After(n.recovered) {
		n.recovered = end
	}
}

// treat draws from the request and the time, so that the order in which goroutines run changes as little as it can.
func (r *run) treat(call world.Call) (treatment memory.Treatment) {
	hash := fnv.New64a()
	hash.Write([]byte(call.Cluster + call.Verb + call.Resource.Resource + call.Namespace + call.Name))
	random := rand.New(rand.NewPCG(hash.Sum64()^r.seed, uint64(time.Now().UnixNano())))
	r.mu.Lock()
	defer r.mu.Unlock()
	n := &r.network
	if latency := n.latencyNow(); latency > 0 {
		treatment.Outward, treatment.Back = time.Duration(random.Int64N(int64(latency))), time.Duration(random.Int64N(int64(latency)))
	}
	for _, m := range r.members {
		switch {
		case m.name != call.Cluster:
		case m.away:
			treatment.Refusal = errRefused
		case call.Name == probeName && !m.unguarded:
			treatment.Refusal = errProtected
		}
	}
	if n.fault != nil {
		n.fault(call, random, &treatment)
	}
	if routine := call.Resource == world.Leases.GroupVersionResource || call.Name == "kube-system" || call.Name == probeName; n.crashIn > 0 && !routine {
		if n.crashIn--; n.crashIn == 0 {
			r.crashDuring(call, random.IntN(2) == 0, &treatment)
		}
	}
	return treatment
}

// crashDuring ends a process just before one of its requests is carried out, or just after. The caller holds the mutex.
func (r *run) crashDuring(call world.Call, carriedOut bool, treatment *memory.Treatment) {
	r.note("shard %d CRASHES at %s %s %s in %s; it is carried out: %t", call.Shard, call.Verb, call.Resource.Resource, call.Name, call.Cluster, carriedOut)
	r.crashed = true
	r.addFeature(nil, crashes)
	downtime := r.network.downtime
	r.network.allow(downtime + 2*stillness)
	*treatment = memory.Treatment{Outward: time.Millisecond}
	if carriedOut {
		*treatment = memory.Treatment{Back: time.Millisecond}
	}
	time.AfterFunc(time.Microsecond, func() {
		r.world.Crash(call.Shard)
		time.Sleep(downtime)
		r.say("the hub STARTS")
		r.world.Start()
	})
}

// A fault lasts until heal is called.
type fault func(*run) (heal func())

var faults = []fault{
	(*run).failRequests, (*run).delayRequests, (*run).hangRequests, (*run).loseAnswers, (*run).expireWatches, (*run).silenceWatches,
	(*run).crashAtSomeStep, (*run).crashAtSomeStep, (*run).stopHub, (*run).cutOff,
}

func (r *run) crashSoon(random *rand.Rand) {
	r.locked(func() {
		r.network.crashIn = 1 + random.IntN(1<<(1+random.IntN(5)))
		r.network.downtime = time.Millisecond + time.Duration(random.Int64N(int64(time.Second)<<random.IntN(7)))
	})
}

func (r *run) crashAtSomeStep() func() {
	r.crashSoon(r.random)
	return func() {}
}

func (r *run) stopHub() func() {
	shard, downtime := r.random.IntN(r.shards), r.upTo(time.Minute)
	r.locked(func() {
		r.note("shard %d STOPS", shard)
		r.crashed = true
		r.addFeature(nil, crashes)
	})
	r.world.Stop(shard)
	return func() {
		time.Sleep(downtime)
		r.say("the hub STARTS")
		r.world.Start()
	}
}

// trouble begins a fault of the network. The hub has some time to recover after its end.
func (r *run) trouble(what string, kind feature, toRecover time.Duration) (end func()) {
	r.locked(func() {
		r.note("FAULT: %s", what)
		r.addFeature(nil, kind)
		for _, m := range r.members {
			m.troubled = true
		}
	})
	lasts := pick(r, 0, r.upTo(2*time.Second), r.upTo(20*time.Second))
	return func() {
		time.Sleep(lasts)
		r.locked(func() {
			r.note("the fault ends")
			r.network.fault = nil
			r.network.allow(toRecover)
		})
	}
}

// someCluster returns the name of a member or of the hub.
func (r *run) someCluster() (string, *memory.Server) {
	if m := pick(r, r.members...); !r.chance(3) {
		return m.name, m.server
	}
	return world.HubName, r.world.Hub
}

// spoil treats some requests to one cluster otherwise.
func (r *run) spoil(what, verb string, treat func(*rand.Rand, *memory.Treatment)) (heal func()) {
	cluster, _ := r.someCluster()
	oneIn := pick(r, 1, 2, 4)
	heal = r.trouble(verb+" requests to "+cluster+" "+what, failingRequests, recovery)
	r.locked(func() {
		r.network.fault = func(call world.Call, random *rand.Rand, treatment *memory.Treatment) {
			concerned := verb == "all" || verb == call.Verb || verb == "write" && call.Writes()
			if call.Cluster == cluster && concerned && random.IntN(oneIn) == 0 {
				treat(random, treatment)
			}
		}
	})
	return heal
}

func (r *run) someVerb() string { return pick(r, "all", "all", "get", "list", "delete", "write") }

func (r *run) failRequests() func() {
	refusal := pick[error](r, errServer, errReset, apierrors.NewTooManyRequests("slow down", 1), memory.Request{}.Forbidden())
	return r.spoil("fail", r.someVerb(), func(_ *rand.Rand, t *memory.Treatment) { t.Refusal = refusal })
}

// delayRequests leaves watches alone, since each of their events would be late for as long as they last.
func (r *run) delayRequests() func() {
	return r.spoil("are slow", pick(r, "get", "list", "delete", "write"), func(random *rand.Rand, t *memory.Treatment) {
		t.Outward += time.Duration(random.Int64N(int64(7 * time.Second)))
		t.Back += time.Duration(random.Int64N(int64(time.Second)))
	})
}

func (r *run) hangRequests() func() {
	return r.spoil("hang", r.someVerb(), func(_ *rand.Rand, t *memory.Treatment) {
		t.Outward, t.Refusal = requestDeadline, context.DeadlineExceeded
	})
}

func (r *run) loseAnswers() func() {
	wait := pick(r, 0, 0, requestDeadline)
	return r.spoil("lose their answers", "write", func(_ *rand.Rand, t *memory.Treatment) { t.Back, t.Loss = t.Back+wait, errReset })
}

func anyWatch(memory.Request) bool { return true }

func (r *run) expireWatches() func() {
	cluster, server := r.someCluster()
	end := r.trouble("the watches of "+cluster+" expire", brokenWatches, recovery)
	server.Disturb(memory.Expire, anyWatch)
	return func() {
		server.Disturb(memory.Cut, anyWatch)
		end()
	}
}

// silenceWatches ends with a 410, or leaves it to the hub to replace a member's watches.
func (r *run) silenceWatches() func() {
	m, kind, leftAlone := pick(r, r.members...), pick(r, namespaces, configMaps, secrets, orders, deployments), r.chance(4)
	server, where := r.serverOf(m, key{onHub: (kind == configMaps || kind == secrets) && r.chance(3)})
	concerns := func(watch memory.Request) bool {
		return watch.Resource == kinds[kind].GroupVersionResource && watch.Namespace != world.HubNamespace
	}
	toRecover := recovery
	if leftAlone {
		toRecover = longestRecovery
	}
	end := r.trouble("the watches of "+kind+" in "+where+" fall silent", brokenWatches, toRecover)
	server.Disturb(memory.Silence, concerns)
	return func() {
		end()
		if !leftAlone {
			server.Disturb(memory.Expire, concerns)
		}
	}
}

// editWhileTriggersAreUnseen has owners edit what is patched while the hub hears of that, and not of what it means for triggers.
func (r *run) editWhileTriggersAreUnseen() {
	if !slices.ContainsFunc(r.families, func(f *family) bool { return f.shape.patches() }) {
		return
	}
	ofTriggers := func(watch memory.Request) bool { return strings.HasPrefix(watch.Selector, "on=yes") }
	end := r.trouble("the watches of triggers fall silent", brokenWatches, recovery)
	for _, m := range r.members {
		m.server.Disturb(memory.Silence, ofTriggers)
	}
	for _, f := range r.families {
		for range 6 {
			r.editPatchedBy(f)
		}
	}
	end()
	for _, m := range r.members {
		m.server.Disturb(memory.Expire, ofTriggers)
	}
	r.endRound(several)
}

// cutOff is an outage of a member that ends within the round.
func (r *run) cutOff() func() {
	m, lasts := pick(r, r.members...), r.upTo(40*time.Second)
	if m.away {
		return func() {}
	}
	r.takeAway(m)
	return func() {
		time.Sleep(lasts)
		r.bringBack(m)
	}
}

// toggleAbsence takes a member away for some rounds, or brings one back.
func (r *run) toggleAbsence() {
	m := pick(r, r.members...)
	if !r.anyAway() {
		r.takeAway(m)
		return
	}
	for _, m := range r.members {
		r.bringBack(m)
	}
}

func (r *run) takeAway(m *member) {
	r.locked(func() {
		r.note("FAULT: %s is away", m.name)
		m.away, m.troubled = true, true
		r.addFeature(nil, absentMembers)
		r.network.allow(recovery)
	})
	m.server.Disturb(memory.Cut, anyWatch)
}

func (r *run) bringBack(m *member) {
	r.locked(func() {
		if m.away {
			r.note("%s is back", m.name)
			m.away = false
			r.network.allow(recovery)
		}
	})
}

// checkReadyWhileWritesFail has users tamper while the hub can see that and not mend it.
func (r *run) checkReadyWhileWritesFail() {
	wait := pick(r, 0, requestDeadline)
	heal := r.trouble("no write to a member succeeds", failingRequests, recovery)
	r.locked(func() {
		r.network.fault = func(call world.Call, _ *rand.Rand, t *memory.Treatment) {
			if call.Cluster != world.HubName && call.Writes() {
				t.Outward, t.Refusal = wait, errServer
			}
		}
	})
	time.Sleep(time.Second) // Writes that were on their way end.
	pick(r, (*run).editDownstream, (*run).deleteDownstream, (*run).editPatched)(r)
	time.Sleep(readyLag)
	told := r.readStatuses()
	r.locked(func() {
		if found := r.inspect(told); found.falseReady != nil {
			r.fail(found.falseReady)
		}
	})
	heal()
}

// checkReadyWhileAWatchIsRefused takes away the right to watch a family's triggers.
func (r *run) checkReadyWhileAWatchIsRefused() {
	m, f := pick(r, r.members...), pick(r, r.families...)
	server, cluster := r.serverOf(m, key{onHub: f.triggersOnHub()})
	concerns := func(request memory.Request) bool {
		return request.Verb == "watch" && request.Resource == kinds[f.triggerKind].GroupVersionResource
	}
	heal := r.trouble("watches of "+f.triggerKind+" in "+cluster+" are forbidden", brokenWatches, recovery)
	r.locked(func() {
		r.network.fault = func(call world.Call, _ *rand.Rand, t *memory.Treatment) {
			if call.Cluster == cluster && concerns(call.Request) {
				t.Refusal = call.Forbidden()
			}
		}
	})
	time.Sleep(time.Second) // Watches that were on their way begin.
	server.Disturb(memory.Cut, concerns)
	time.Sleep(readyLag)
	told := r.readStatuses()
	r.locked(func() {
		for _, p := range r.policiesOf(f) {
			if ready, _ := told.ready(p); ready && m.surelyRuns(p) {
				r.violate(truth, p, "the policy is Ready, though it may not watch its triggers for %s", m.name)
			}
		}
	})
	heal()
}

// readyLag is the 5 seconds for which a write may be due, and the time for status to be stored and added up.
const readyLag = 7 * time.Second
