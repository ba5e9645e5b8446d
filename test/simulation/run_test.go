package simulation

import (
	"cmp"
	"fmt"
	globalrand "math/rand"
	"math/rand/v2"
	"testing/synctest"
	"time"

	"github.com/fleetgen/fleetgen/test/simulation/memory"
	"github.com/fleetgen/fleetgen/test/simulation/model"
	"github.com/fleetgen/fleetgen/test/simulation/process"
)

const (
	// rest is how long the hub gets for what meets no fault. It is longer than a false Ready may last.
	rest = 8 * time.Second
	// recovery covers a request that hangs to its deadline, and the longest backoff after it.
	recovery = 50 * time.Second
	// patience is how much longer the hub may take to agree with the model, after a fault.
	patience = 40 * time.Second
)

// run is one seed's test. Only the test's own goroutine uses it, but for what the hooks in newRun do.
type run struct {
	seed        uint64
	random      *rand.Rand
	member, hub *memory.Server
	network     *network
	process     *process.Process
	model       *model.Model
	history     *history

	// roles are the policies of this run, and fromHub says where its Lister reads.
	roles   []model.Role
	fromHub bool
	// recovered is when the last fault will have had its last effect.
	recovered time.Time
	serial    int
	// changes counts all that users have stored, and operations those operations that stored anything.
	changes, operations int
}

func newRun(seed uint64) *run {
	r := &run{
		seed: seed, random: rand.New(rand.NewPCG(seed, 0)), model: model.New(), history: &history{},
		member: memory.NewServer("member", memory.ConfigMaps, memory.Secrets, memory.Definitions, orders, gadgets), hub: memory.NewServer("hub", memory.Secrets),
	}
	r.network = newNetwork(seed, r.history)
	r.member.OnWrite(func(write memory.Write) {
		if write.Remote {
			r.history.wrote(write)
			r.model.HubWrote(write.Before, write.After)
		} else {
			r.model.UserWrote(false, write.Before, write.After)
		}
	})
	r.hub.OnWrite(func(write memory.Write) { r.model.UserWrote(true, write.Before, write.After) })
	r.process = process.New(process.Options{
		Member: r.member, Hub: r.hub, SourceNamespaces: []string{model.Sources, model.Vault},
		TreatMember: r.network.to(toMember), TreatHub: r.network.to(toHub), TreatSave: r.network.treatSave,
		CacheSize: pick[int64](r, 0, 0, 2<<10), Log: r.history.logger(), OnStored: r.stored,
	})
	return r
}

func (r *run) stored(policy string, record *process.Record) {
	r.history.stored(policy, record)
	if record == nil {
		r.model.Removed(model.Role(policy))
	} else {
		r.model.Stored(model.Role(policy), record.Generation, record.Budget, record.Status)
	}
}

// play returns the first thing that went wrong, with the steps that led to it.
func (r *run) play(operations int) error {
	defer func() {
		r.process.Crash()
		time.Sleep(recovery) // for requests that no context ends
	}()
	err := r.playRound(0, (*run).populate)
	for number := uint64(1); err == nil && r.operations < operations; number++ {
		err = r.playRound(number, func(r *run) error { return pick(r, rounds...)(r) })
	}
	if err != nil {
		return fmt.Errorf("%w\nthe last steps:\n%s", err, r.history.tail(*steps))
	}
	return nil
}

// playRound gives each round random sources of its own, so that a replay which has strayed finds its way back.
func (r *run) playRound(number uint64, play round) error {
	r.random = rand.New(rand.NewPCG(r.seed, number+1))
	r.network.beginRound(number)
	globalrand.Seed(r.random.Int64()) //nolint:staticcheck // the hub's jitter draws from this source
	failure := play(r)
	if failure == nil {
		failure = r.awaitQuiet()
	}
	return cmp.Or(r.model.Violations(), failure)
}

func (r *run) awaitQuiet() error {
	deadline := time.Now().Add(2 * rest)
	if r.recovered.After(time.Now()) {
		deadline = r.recovered.Add(patience)
	}
	r.pause(max(rest, time.Until(r.recovered)))
	for {
		differences := r.model.Quiet()
		if differences == nil {
			r.history.note("quiet")
			return nil
		}
		if !time.Now().Before(deadline) {
			return fmt.Errorf("the hub does not come to agree with the model: %w", differences)
		}
		r.pause(rest)
	}
}

// pause returns once the hub has done all that is due by then.
func (r *run) pause(length time.Duration) {
	time.Sleep(length)
	synctest.Wait()
}

// populate makes a small world, some of it older than the policies.
func (r *run) populate() error {
	all := []model.Role{model.Copier, model.Fetcher, model.Sharer, model.Lister, model.Greeter}
	first := int(r.seed % uint64(len(all)))
	r.roles = []model.Role{all[first], all[(first+1+r.random.IntN(len(all)-1))%len(all)]}
	r.fromHub = r.chance(3)
	r.history.note("policies %s; the lister reads the hub: %t", r.roles, r.fromHub)
	r.makeWorld()
	r.pause(2 * time.Second)
	r.process.Start()
	for _, role := range r.roles {
		r.setPolicy(model.Policy{Spec: r.newSpec(role)})
	}
	return nil
}

func pick[T any](r *run, choices ...T) T { return choices[r.random.IntN(len(choices))] }

// chance is true once in so many times.
func (r *run) chance(in int) bool { return r.random.IntN(in) == 0 }

func (r *run) upTo(longest time.Duration) time.Duration {
	return time.Duration(r.random.Int64N(int64(longest)))
}

// fresh returns a value that is not in use, and is valid base64.
func (r *run) fresh() string {
	r.serial++
	return fmt.Sprintf("%04d", r.serial%10000)
}
