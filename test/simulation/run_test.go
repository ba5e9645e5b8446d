package simulation

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
	"github.com/fleetgen/fleetgen/test/simulation/world"
)

// run is one seed's hub, members and users.
type run struct {
	t      *testing.T
	seed   uint64
	random *rand.Rand
	world  *world.World
	shards int
	began  time.Time

	families []*family
	// tenants are the names that the members' namespaces can have.
	tenants []string
	// operations are those that this seed draws from. Each leaves some out, so that the others come more often.
	operations []operation
	exceptions []*exception
	// serial makes values that no object has had.
	serial int
	// twin is nil unless the seed is played twice: see crash_test.go.
	twin *twin

	// mu guards what follows, with all that it points to. The servers call in with their own mutexes held, so nobody may
	// call them while holding it. Only the goroutine that plays the seed changes the policies.
	mu       sync.Mutex
	members  []*member
	policies []*policy
	network  network
	// crashed is true if a process has ended in the round.
	crashed                    bool
	lastWrite, lastMemberWrite written
	history                    []string
	violation                  *violation
	tally                      tally
	// features are those of the round: of each family, and under nil those of the whole fleet.
	features map[*family]sets.Set[feature]
}

// written is a write of the hub.
type written struct {
	what string
	at   time.Time
	memory.Write
}

func newRun(t *testing.T, seed uint64, counts tally, twin *twin) *run {
	r := &run{t: t, seed: seed, random: rand.New(rand.NewPCG(seed, 0)), began: time.Now(), tally: counts, twin: twin}
	playing.Store(r)
	r.features = map[*family]sets.Set[feature]{}
	r.shards = pick(r, 1, 1, 1, 2)
	r.network.latency = pick(r, 0, 2*time.Millisecond, 40*time.Millisecond)
	log := logr.Discard()
	if *showAll {
		log = funcr.New(func(_, text string) { r.locked(func() { r.note("    log: %s", text) }) }, funcr.Options{})
	}
	r.world = world.New(t, world.Options{
		Members: pick(r, 1, 2, 2, 2, 3), Shards: r.shards, Treat: r.treat, Log: log,
		Kinds: []memory.Kind{kinds[accounts], kinds[orders], kinds[deployments]},
		Flags: []string{"--cache-size=" + pick(r, "128Mi", "128Mi", "4Ki")},
	})
	r.world.Hub.OnWrite(r.seeHubWrite)
	for i, server := range r.world.Members {
		r.addMember(world.MemberName(i), server, i > 0)
	}
	r.drawFamilies()
	r.drawTenants()
	r.drawOperations()
	return r
}

func (r *run) addMember(name string, server *memory.Server, late bool) {
	m := &member{
		name: name, server: server, late: late, opened: time.Now(), tiers: states[string]{"gold"},
		live: map[key]*object{}, inputs: map[key]states[*object]{}, exceptions: map[string]states[*exception]{},
		unreleased: sets.Set[*family]{},
		touched:    sets.Set[key]{}, arrived: sets.Set[key]{}, patchedBy: map[key]map[string]*policy{}, writes: map[key]int{},
	}
	r.members = append(r.members, m)
	require.NoError(r.t, server.Put(kinds[orders].Definition()))
	server.OnWrite(func(write memory.Write) { r.seeMemberWrite(m, write) })
	r.put(m, at(namespaces, "", commons), nil)
	r.put(m, at(namespaces, "", vault), nil)
	r.put(m, registryKey, fields{"data/own": "first"})
	r.register(m)
}

// play makes some operations, in rounds, and returns the first violation or nil.
func (r *run) play(operations int) *violation {
	r.populate()
	r.world.Start()
	r.awaitQuiet()
	for _, f := range r.families {
		r.createPolicy(f)
		r.restorePolicy(f) // A legacy policy may get a second rule.
	}
	r.endRound(several)
	if !r.chance(4) {
		r.answerAll()
	}
	r.createSomeTriggers()
	r.endRound(several)
	if r.has(mirrorPatch) && r.twin == nil { // Only this shape computes from the field that it patches, and few seeds have it.
		r.editWhileTriggersAreUnseen()
	}
	if r.chance(8) && r.twin == nil {
		r.toggleAbsence()
		r.endRound(several)
	}
	for done := 0; done < operations && r.failed() == nil; {
		count := r.playRound(operations - done)
		done += count
		r.locked(func() { r.tally["operations"] += count })
		if r.twin == nil {
			r.endRound(count)
		}
	}
	if r.failed() == nil {
		r.finish()
	}
	return r.failed()
}

// playRound returns how many operations it has made.
func (r *run) playRound(most int) int {
	if r.twin != nil {
		r.twin.playRound(r)
		return 1
	}
	if r.chance(5) {
		pick(r, soloOperations...)(r)
		return 1
	}
	count := min(pick(r, 1, 1, 2, 4, 8, 16, 32, 64), most)
	var heals []func()
	faultsAt := map[int]int{}
	for range pick(r, 0, 0, 0, 0, 1, 1, 2) {
		faultsAt[r.random.IntN(count)]++
	}
	for i := range count {
		for range faultsAt[i] {
			heals = append(heals, pick(r, faults...)(r))
		}
		r.operate()
		time.Sleep(pick(r, 0, 0, 0, r.upTo(10*time.Millisecond), r.upTo(200*time.Millisecond), r.upTo(time.Second)))
	}
	for _, heal := range heals {
		heal()
	}
	return count
}

const (
	// stillness is how long the hub must write nothing for a quiet point. It outlasts the 6 seconds for which the hub counts.
	stillness = 7 * time.Second
	// patience is how long the hub then has for what waits on purpose, such as a deleted policy or a retry.
	patience = 100 * time.Second
	// restlessness is how long the hub may go on writing.
	restlessness = 3 * time.Minute
)

// awaitQuiet returns once the hub has seen all that has happened.
func (r *run) awaitQuiet() {
	progress.Add(1)
	began := time.Now()
	for time.Sleep(stillness); r.failed() == nil; {
		var last written
		var due time.Time
		r.locked(func() { last, due = r.lastWrite, r.network.recovered })
		if quiet := last.at.Add(stillness); quiet.After(due) {
			due = quiet
		}
		if !due.After(time.Now()) {
			return
		}
		if last.at.Sub(began) > restlessness+longestRecovery {
			r.locked(func() { r.violate(rest, nil, "the hub does not stop writing; the last was %s", last.what) })
		}
		time.Sleep(min(time.Until(due), stillness))
	}
}

// several stands for any number of operations above one.
const several = 2

// endRound waits for a quiet point, and judges the fleet there.
func (r *run) endRound(operations int) {
	r.awaitQuiet()
	r.locked(func() { r.network.crashIn = 0 })
	for deadline := time.Now().Add(patience); r.failed() == nil; r.awaitQuiet() {
		told := r.readStatuses()
		var wrong *violation
		r.locked(func() { wrong = r.judgeQuietPoint(told, operations, time.Now().After(deadline)) })
		if wrong == nil {
			break
		}
	}
}

// judgeQuietPoint returns what is still wrong. That is a violation once the hub has had its time, and a false Ready at once.
func (r *run) judgeQuietPoint(told *statuses, operations int, overdue bool) *violation {
	for _, p := range r.policies {
		if told.rolloutFinished(p) {
			r.promoted(p)
		}
	}
	for _, m := range r.members {
		if !m.away {
			m.closeWindow(r.policies, told, r.crashed)
		}
	}
	found := r.inspect(told)
	wrong := cmp.Or(found.falseReady, found.flaw)
	if wrong != nil && (overdue || found.falseReady != nil) {
		r.fail(wrong)
	}
	if wrong == nil {
		r.note("quiet")
		if operations == 1 {
			r.judgeCost()
		}
		r.countPairs()
		r.beginRound(found)
	}
	return wrong
}

// beginRound forgets what concerned only the round that has ended.
func (r *run) beginRound(found *inspection) {
	for _, m := range r.members {
		if m.away {
			continue
		}
		m.opened, m.touched, m.arrived, m.writes = time.Now(), sets.Set[key]{}, sets.Set[key]{}, map[key]int{}
		for _, p := range r.policies {
			if in := p.in[m]; !found.unfinished[m].Has(p) && !p.suspended && !p.deleted {
				mayKeepLeftovers := m.mayObserve(p) || m.unreleased.Has(p.family) && !m.surelyRuns(p) || p.family.shape.patches() && m.mayBePaused(p, nil)
				in.approved, in.kept, in.triggerWent = false, false, in.triggerWent && mayKeepLeftovers
			}
			r.followReads(m, p, found.told)
			p.in[m].mayOrphan = p.latest.observes() || p.in[m].mayOrphan && found.unfinished[m].Has(p)
		}
	}
	r.crashed = r.crashed && r.anyAway()
	if !r.anyAway() {
		r.policies = slices.DeleteFunc(r.policies, func(p *policy) bool { return p.deleted && found.told.policies[p.name] == nil })
		for _, p := range r.policies {
			p.putBack = false
		}
	}
}

// followReads notes which staged sources a member of the manual wave reads, so that their next values must wait for it.
func (r *run) followReads(m *member, p *policy, told *statuses) {
	if !p.family.stagesSources || !m.late {
		return
	}
	in, reads := p.in[m], sets.Set[key]{}
	ready, _ := told.ready(p)
	for k, wishes := range r.allWishes(m) {
		for _, w := range wishes {
			served := m.live[k] != nil && m.live[k].Policy == p.name && w.asked && !w.mayPause && m.surelyRuns(p)
			if w.policy == p && served && (ready || in.reads.Has(w.input)) {
				reads.Insert(w.input)
			}
		}
	}
	if !reads.IsSuperset(in.reads) {
		in.barred = sets.Set[string]{}
	}
	in.reads = reads
}

// finish takes away every reason to wait that a user can, and so leaves status few excuses.
func (r *run) finish() {
	r.say("the users clear up")
	for _, m := range r.members {
		r.bringBack(m)
		r.setAdmissionPolicy(m, true)
	}
	for _, p := range slices.Clone(r.policies) {
		r.suspend(p, false)
	}
	r.endRound(several)
	for _, f := range r.families {
		r.checkPreview(f)
	}
	r.answerAll()
}

// awaitDepartures lets deleted policies wait for the others as long as they may. A quiet point can come before that, if they
// have some other reason to stay.
func (r *run) awaitDepartures() {
	if slices.ContainsFunc(r.policies, func(p *policy) bool { return p.deleted }) {
		time.Sleep(45 * time.Second)
		r.endRound(several)
	}
}

// answerAll promotes and approves until nothing waits for either.
func (r *run) answerAll() {
	var last *policy
	for range 8 {
		told, answers := r.readStatuses(), 0
		for _, p := range r.policies {
			if told.gate(p) != "" && r.promote(p) || told.holds(p) && r.answer(p, "approve") {
				answers, last = answers+1, p
			}
		}
		if answers == 0 || r.failed() != nil {
			return
		}
		r.endRound(answers)
	}
	_, says := r.readStatuses().ready(last)
	r.locked(func() { r.violate(truth, last, "the policy waits however often it is answered, and says %s", says) })
}

func (r *run) readStatuses() *statuses {
	told := &statuses{policies: map[string]*v1.GeneratingPolicy{}, assignments: map[[2]string]*v1.PolicyAssignment{}}
	for _, stored := range r.world.Hub.Objects(world.Policies) {
		told.policies[stored.GetName()] = world.Typed[v1.GeneratingPolicy](stored)
	}
	for _, stored := range r.world.Hub.Objects(world.Assignments) {
		a := world.Typed[v1.PolicyAssignment](stored)
		// One that has left its member may be kept until the rollout ends.
		if ready := meta.FindStatusCondition(a.Status.Conditions, v1.ConditionReady); ready == nil || ready.Reason != v1.ReasonRemoved {
			told.assignments[[2]string{a.Spec.Policy.Name, a.Spec.Member}] = a
		}
	}
	return told
}

func (r *run) policyNamed(name string) *policy {
	for _, p := range r.policies {
		if p.name == name {
			return p
		}
	}
	return nil
}

func (r *run) policiesOf(f *family) []*policy {
	return slices.DeleteFunc(slices.Clone(r.policies), func(p *policy) bool { return p.family != f })
}

// living returns the family's policies that have not been deleted.
func (r *run) living(f *family) []*policy {
	return slices.DeleteFunc(r.policiesOf(f), func(p *policy) bool { return p.deleted })
}

func (r *run) anyAway() bool {
	return slices.ContainsFunc(r.members, func(m *member) bool { return m.away })
}

func (r *run) locked(do func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do()
}

// change is locked for something that alters what is wanted.
func (r *run) change(do func()) {
	r.locked(func() {
		do()
		for _, m := range r.members {
			m.wishes = nil
		}
	})
}

func pick[T any](r *run, choices ...T) T { return choices[r.random.IntN(len(choices))] }

// chance is true one time in so many.
func (r *run) chance(oneIn int) bool { return r.random.IntN(oneIn) == 0 }

func (r *run) upTo(longest time.Duration) time.Duration {
	return time.Duration(r.random.Int64N(int64(longest)))
}

// fresh returns a value that has not been used. It is valid as a label, and as base64.
func (r *run) fresh() string {
	r.serial++
	return fmt.Sprintf("v%07d", r.serial)
}
