package simulation

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

// destination is where a request goes.
type destination string

const (
	toMember destination = "member"
	toHub    destination = "hub"
	toStatus destination = "status"
)

// network decides each request's latency and decision. They follow from the seed, the round, what is asked and how often
// that has been asked in the round, and not from the order of other requests.
type network struct {
	seed    uint64
	history *history

	mu    sync.Mutex
	round uint64
	asked map[call]uint64
	rules []*rule
}

type call struct {
	to destination
	memory.Request
}

// rule changes the treatment of the calls that it concerns.
type rule func(c call, random *rand.Rand, treatment *memory.Treatment)

func newNetwork(seed uint64, history *history) *network {
	return &network{seed: seed, history: history, asked: map[call]uint64{}}
}

func (n *network) beginRound(number uint64) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.round = number
	clear(n.asked)
}

func (n *network) impose(r rule) (lift func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.rules = append(n.rules, &r)
	return func() {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.rules = slices.DeleteFunc(n.rules, func(other *rule) bool { return other == &r })
	}
}

func (n *network) to(to destination) func(memory.Request) memory.Treatment {
	return func(request memory.Request) memory.Treatment { return n.treat(call{to, request}) }
}

func (n *network) treatSave(policy string) memory.Treatment {
	return n.treat(call{toStatus, memory.Request{Verb: "patch", Name: policy}})
}

func (n *network) treat(c call) memory.Treatment {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.asked[c]++
	identity := fnv.New64a()
	for _, part := range []string{string(c.to), c.Verb, c.Resource.Resource, c.Namespace, c.Name, c.Selector} {
		identity.Write([]byte(part))
	}
	random := rand.New(rand.NewPCG(identity.Sum64()+n.asked[c]*0x9e3779b97f4a7c15, n.seed<<20+n.round))
	treatment := memory.Treatment{Outward: latency(random), Back: latency(random)}
	for _, rule := range n.rules {
		(*rule)(c, random, &treatment)
	}
	if *hubLog {
		n.history.note("        %s: %s %s %s/%s%s %v", c.to, c.Verb, c.Resource.Resource, c.Namespace, c.Name, c.Selector, treatment)
	}
	return treatment
}

// latency is mostly short, and now and then long enough for much to happen meanwhile.
func latency(random *rand.Rand) time.Duration {
	longest := 10 * time.Millisecond
	if random.IntN(8) == 0 {
		longest = 120 * time.Millisecond
	}
	return time.Duration(1 + random.Int64N(int64(longest)))
}
