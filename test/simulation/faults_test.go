package simulation

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/fleetgen/fleetgen/test/simulation/memory"
	"github.com/fleetgen/fleetgen/test/simulation/model"
)

// deadline is that of a connection's requests.
const deadline = 30 * time.Second

var (
	errServer = apierrors.NewInternalError(errors.New("etcd is unwell"))
	errReset  = errors.New("connection reset by peer")
)

// A fault lasts until heal is called.
type fault func(*run) (heal func())

var faults = []fault{
	(*run).failRequests, (*run).failRequests, (*run).delayRequests, (*run).hangRequests, (*run).loseAnswers,
	(*run).breakWatches, (*run).silenceWatches, (*run).withdrawReading, (*run).withdrawReading, (*run).withdrawWriting,
	(*run).failSaves, (*run).cutOff,
}

// strike begins a fault.
func (r *run) strike(f fault) (heal func()) {
	end := f(r)
	return func() {
		end()
		r.history.note("the fault ends")
		r.recovered = time.Now().Add(recovery)
	}
}

// inject treats one in so many of some requests otherwise.
func (r *run) inject(what string, known model.Fault, concerns func(call) bool, oneIn int, treat func(call, *rand.Rand, *memory.Treatment)) (heal func()) {
	r.history.note("FAULT: %s, one in %d", what, oneIn)
	end := r.model.Begin(known)
	lift := r.network.impose(func(c call, random *rand.Rand, treatment *memory.Treatment) {
		if concerns(c) && random.IntN(oneIn) == 0 {
			treat(c, random, treatment)
		}
	})
	return func() {
		lift()
		end()
	}
}

// someRequests picks the requests that a fault concerns. It leaves out the opening of watches, since one that hangs is
// a silent watch.
func (r *run) someRequests() (string, func(call) bool) {
	verb := pick(r, "", "", "get", "list", "delete", "write")
	return verb + " requests", func(c call) bool {
		return c.to != toStatus && c.Verb != "watch" && (verb == "" || verb == c.Verb || verb == "write" && c.Writes())
	}
}

func (r *run) failRequests() func() {
	which, concerns := r.someRequests()
	refusal := pick[error](r, errServer, errReset, apierrors.NewTooManyRequests("slow down", 1))
	return r.inject(which+" fail", model.Fault{}, concerns, pick(r, 1, 2, 4), func(_ call, _ *rand.Rand, t *memory.Treatment) { t.Refusal = refusal })
}

func (r *run) delayRequests() func() {
	which, concerns := r.someRequests()
	return r.inject(which+" are slow", model.Fault{Delaying: true}, concerns, pick(r, 1, 2), func(_ call, random *rand.Rand, t *memory.Treatment) {
		t.Outward += time.Duration(random.Int64N(int64(model.LongestDelay - time.Second)))
		t.Back += time.Duration(random.Int64N(int64(time.Second)))
	})
}

func (r *run) hangRequests() func() {
	which, concerns := r.someRequests()
	return r.inject(which+" hang", model.Fault{}, concerns, pick(r, 1, 3), hang)
}

func hang(_ call, _ *rand.Rand, t *memory.Treatment) {
	t.Outward, t.Refusal = t.Outward+deadline, context.DeadlineExceeded
}

func (r *run) loseAnswers() func() {
	wait := pick(r, 0, 0, deadline)
	writes := func(c call) bool { return c.to == toMember && c.Writes() }
	return r.inject("answers to writes are lost", model.Fault{}, writes, pick(r, 1, 2), func(_ call, _ *rand.Rand, t *memory.Treatment) {
		t.Back, t.Loss = t.Back+wait, errReset
	})
}

func (r *run) disturb(mishap memory.Mishap, concerns func(call) bool) {
	r.member.Disturb(mishap, func(request memory.Request) bool { return concerns(call{toMember, request}) })
	r.hub.Disturb(mishap, func(request memory.Request) bool { return concerns(call{toHub, request}) })
}

func anyCall(call) bool { return true }

// someWatched picks a part of the clusters that this run's policies are likely to watch.
func (r *run) someWatched() (model.Watched, func(call) bool) {
	role := pick(r, r.roles...)
	source := model.Watched{Sources: true, Kind: model.ConfigMap}
	if role == model.Fetcher || role == model.Lister {
		source = model.Watched{Sources: true, Kind: model.Secret, OnHub: role == model.Fetcher || r.fromHub}
	}
	watched := pick(r, source, model.Watched{Kind: role.TriggerKind()}, model.Watched{Kind: pick(r, model.ConfigMap, model.Gadget, model.Secret)})
	return watched, func(c call) bool {
		ofSources := c.Namespace == model.Sources || c.Namespace == model.Vault
		return c.Resource == kinds[watched.Kind].GroupVersionResource && (c.to == toHub) == watched.OnHub && ofSources == watched.Sources
	}
}

func (r *run) breakWatches() func() {
	r.history.note("FAULT: watches expire")
	end := r.model.Begin(model.Fault{Relisting: true})
	r.disturb(memory.Expire, anyCall)
	return func() {
		r.disturb(memory.Cut, anyCall)
		end()
	}
}

// silenceWatches ends with a 410, or leaves it to the hub to replace the watches, as it must within two minutes.
func (r *run) silenceWatches() func() {
	watched, concerns := r.someWatched()
	leftAlone := r.chance(4)
	r.history.note("FAULT: watches of %+v fall silent", watched)
	end := r.model.Begin(model.Fault{Blinding: true})
	r.disturb(memory.Silence, concerns)
	return func() {
		if leftAlone {
			r.pause(2 * time.Minute)
		} else {
			r.disturb(memory.Expire, concerns)
		}
		end()
	}
}

func forbid(c call, _ *rand.Rand, t *memory.Treatment) { t.Refusal = c.Forbidden() }

// withdrawReading ends the open watches too, as their timeout would.
func (r *run) withdrawReading() func() {
	watched, concerns := r.someWatched()
	onlyWatch := r.chance(3)
	refused := func(c call) bool { return concerns(c) && (c.Verb == "watch" || !onlyWatch && !c.Writes()) }
	r.history.note("the right to read %+v is withdrawn; only that to watch: %t", watched, onlyWatch)
	heal := r.inject("reads are forbidden", model.Fault{}, refused, 1, forbid)
	r.pause(250 * time.Millisecond) // for a watch that was on its way
	r.disturb(memory.Cut, concerns)
	end := r.model.Begin(model.Fault{Refused: &watched})
	return func() {
		end()
		heal()
	}
}

func (r *run) withdrawWriting() func() {
	kind := pick(r, model.ConfigMap, model.Gadget, model.Secret)
	namespace := pick(r, append([]string{"", ""}, namespaces...)...)
	refused := func(c call) bool {
		return c.Writes() && c.Resource == kinds[kind].GroupVersionResource && (namespace == "" || namespace == c.Namespace)
	}
	return r.inject("writes of "+kind+" "+namespace+" are forbidden", model.Fault{}, refused, 1, forbid)
}

func (r *run) failSaves() func() {
	stored := r.chance(3)
	saves := func(c call) bool { return c.to == toStatus }
	return r.inject("saves of status fail", model.Fault{Blinding: true}, saves, pick(r, 1, 2), func(_ call, _ *rand.Rand, t *memory.Treatment) {
		if stored {
			t.Loss = errReset
		} else {
			t.Refusal = errServer
		}
	})
}

// cutOff is an outage of the member. Once the prober has noticed, the member's own condition keeps policies from Ready.
func (r *run) cutOff() func() {
	ofMember := func(c call) bool { return c.to == toMember }
	heal := r.inject("the member is away", model.Fault{Blinding: true}, ofMember, 1, func(_ call, _ *rand.Rand, t *memory.Treatment) { t.Refusal = errReset })
	r.disturb(memory.Cut, ofMember)
	r.pause(r.upTo(time.Second))
	r.process.SetReachable(false)
	return func() {
		heal()
		r.process.SetReachable(true)
	}
}

// stopHub is not among the faults, as it leaves the hub nothing to recover from.
func (r *run) stopHub() (start func()) {
	r.model.Down()
	if r.chance(2) {
		r.history.note("the hub CRASHES")
		r.process.Crash()
	} else {
		r.history.note("the hub STOPS")
		r.process.Stop()
	}
	return func() {
		r.history.note("the hub STARTS")
		r.model.Up()
		r.process.Start()
	}
}
