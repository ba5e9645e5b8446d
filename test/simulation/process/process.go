// Package process plays the hub's process around the real member loop, for one member that is held in memory. It does
// what the controllers do: it starts and configures assignments, stores their status, settles their budgets, and deletes
// an assignment whose policy has left. It is meant to run under testing/synctest.
//
//	p := process.New(process.Options{Member: member, Hub: hub})
//	p.Start()
//	defer p.Stop()
//	p.Set("quota", process.Spec{Revision: revision})
//	time.Sleep(time.Second)
//	status := p.Stored("quota").Status
package process

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/go-logr/logr"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/member"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/pkg/watch"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

// The names of the hub and the member.
const (
	HubName    = "hub"
	MemberName = "member"
)

// Options configure a Process. Only Member and Hub are required.
type Options struct {
	Member, Hub *memory.Server
	// TreatMember, TreatHub and TreatSave stand for the network: to the member, to the hub's sources, and to the stored
	// status of a policy.
	TreatMember, TreatHub func(memory.Request) memory.Treatment
	TreatSave             func(policy string) memory.Treatment
	// SourceNamespaces and SourceKinds are those of the hub that policies may read.
	SourceNamespaces []string
	SourceKinds      []string
	// CacheSize is in bytes.
	CacheSize int64
	Log       logr.Logger
	// OnStored sees every change of a Record, in order, and nil when one is deleted. It must not call the Process.
	OnStored func(policy string, record *Record)
}

// Process is a hub that can be stopped and started any number of times. What is stored outlives each run.
type Process struct {
	options Options
	records *records

	// turn guards the rest. It is a channel since it is held while an assignment stops, which may take fake time.
	turn        chan struct{}
	unreachable bool
	labels      map[string]string
	// revisions has every one that was ever Set, by name.
	revisions map[string]*access.Revision
	// run is nil while the process is down.
	run *run
}

// run is all that a crash loses.
type run struct {
	ctx         context.Context
	cancel      context.CancelFunc
	member, hub *memory.Link
	loop        *member.Loop
	hosts       map[string]*host
	// reacting has the policies that are to be looked at again though nothing happens.
	reacting map[string]bool
}

// New returns a Process that is down.
func New(options Options) *Process {
	if options.TreatSave == nil {
		options.TreatSave = func(string) memory.Treatment { return memory.Treatment{} }
	}
	return &Process{
		options: options, records: &records{byPolicy: map[string]Record{}, see: options.OnStored},
		turn: make(chan struct{}, 1), revisions: map[string]*access.Revision{},
	}
}

// Trust returns how far the process's policies reach.
func (p *Process) Trust() *access.Trust {
	return &access.Trust{
		HubName: HubName, HubNamespace: "fleetgen-system", HubID: p.options.Hub.Connect(nil).ID(),
		SourceNamespaces: p.options.SourceNamespaces, SourceKinds: p.options.SourceKinds, MaxTriggerKinds: 64, Prune: pruneDefaults,
	}
}

// Cluster returns the member as CEL sees it.
func (p *Process) Cluster() engine.Cluster {
	return engine.Cluster{Name: MemberName, ID: string(p.options.Member.Connect(nil).ID()), Labels: p.labels}
}

// Reference returns the reference to the GeneratingPolicy of a name.
func Reference(policy string) v1.PolicyReference {
	return v1.PolicyReference{Group: v1.Group, Kind: "GeneratingPolicy", Name: policy}
}

// RandomKey is the hub's key for random().
func RandomKey(context.Context) ([]byte, error) { return []byte("0123456789abcdef"), nil }

func (p *Process) lock() (unlock func()) {
	p.turn <- struct{}{}
	return func() { <-p.turn }
}

// Start begins a run from what is stored. The process must be down.
func (p *Process) Start() {
	defer p.lock()()
	o := p.options
	r := &run{member: o.Member.Connect(o.TreatMember), hub: o.Hub.Connect(o.TreatHub), hosts: map[string]*host{}, reacting: map[string]bool{}}
	r.ctx, r.cancel = context.WithCancel(logr.NewContext(context.Background(), o.Log))
	hub := member.NewHub(r.ctx, member.HubOptions{
		Trust: p.Trust(), Connection: r.hub, RandomKey: RandomKey, Cache: watch.NewCache(cmp.Or(o.CacheSize, 64<<20)), Resync: 10 * time.Minute,
	})
	r.loop = hub.NewLoop(r.ctx, r.member)
	r.loop.SetReachable(!p.unreachable)
	p.run = r
	for _, policy := range p.records.policies() {
		p.reconcile(policy)
	}
}

// Stop ends the run in good order: each assignment's last status gets one try at being stored.
func (p *Process) Stop() {
	defer p.lock()()
	if p.run == nil {
		return
	}
	for _, policy := range slices.Sorted(maps.Keys(p.run.hosts)) {
		h := p.run.hosts[policy]
		h.work.Stop()
		_ = h.Save(p.run.ctx) // a process that is ending cannot try again
	}
	p.end()
}

// Crash ends the run at once: nothing more is written or stored.
func (p *Process) Crash() {
	defer p.lock()()
	if p.run != nil {
		p.end()
	}
}

func (p *Process) end() {
	p.run.member.Close()
	p.run.hub.Close()
	p.run.cancel()
	for _, h := range p.run.hosts {
		h.work.Stop()
	}
	p.run = nil
}

// SetReachable tells what the member's prober has found.
func (p *Process) SetReachable(reachable bool) {
	defer p.lock()()
	p.unreachable = !reachable
	if p.run != nil {
		p.run.loop.SetReachable(reachable)
	}
}

// Set stores the spec of a policy's assignment. A new one starts now.
func (p *Process) Set(policy string, spec Spec) {
	defer p.lock()()
	p.revisions[spec.Revision.Name] = spec.Revision
	p.records.set(policy, spec)
	p.reconcile(policy)
}

// Unassign deletes a policy's assignment at once, which deletes nothing in the member.
func (p *Process) Unassign(policy string) {
	defer p.lock()()
	p.records.remove(policy)
	p.reconcile(policy)
}

// Answer does what `hub approve` or `hub keep` does, for a set of held deletions.
func (p *Process) Answer(policy string, answer v1.PermitType, set *v1.HeldDeletions) {
	defer p.lock()()
	p.records.answer(policy, answer, set)
	p.reconcile(policy)
}

// Approve approves what a policy holds now.
func (p *Process) Approve(policy string) {
	p.Answer(policy, v1.PermitApprove, p.Stored(policy).Status.Held)
}

// SetLabels gives the member those labels.
func (p *Process) SetLabels(labels map[string]string) {
	defer p.lock()()
	p.labels = labels
	for _, policy := range p.records.policies() {
		p.reconcile(policy)
	}
}

// Stored returns a policy's assignment, or nil. It must not be modified.
func (p *Process) Stored(policy string) *Record { return p.records.get(policy) }

// react is the policy controller's answer to a status that a run has stored.
func (p *Process) react(r *run, policy string) {
	defer p.lock()()
	if p.run != r {
		return
	}
	changed, again := p.records.tidy(policy)
	if changed {
		p.reconcile(policy)
	}
	if again > 0 && !r.reacting[policy] {
		r.reacting[policy] = true
		time.AfterFunc(again, func() { p.reactAgain(r, policy) })
	}
}

func (p *Process) reactAgain(r *run, policy string) {
	unlock := p.lock()
	delete(r.reacting, policy)
	unlock()
	p.react(r, policy)
}

// reconcile brings the work in line with a record. The caller has the turn.
func (p *Process) reconcile(policy string) {
	if p.run == nil {
		return
	}
	record, h := p.records.get(policy), p.run.hosts[policy]
	switch {
	case record == nil && h != nil:
		h.cancel()
		h.work.Stop()
		delete(p.run.hosts, policy)
	case record == nil:
	case h != nil:
		h.work.Configure(p.config(record))
	default:
		p.run.hosts[policy] = p.assign(policy, record)
	}
}

func (p *Process) config(record *Record) member.Config {
	return member.Config{
		Generation: record.Generation, Revision: record.Revision, Exceptions: record.Exceptions, Cluster: p.Cluster(),
		Removal: record.Removal, Suspended: record.Suspended, Pins: record.Pins, Prune: &record.Prune, Budget: record.Budget,
		Created: record.Start,
	}
}

func (p *Process) assign(policy string, record *Record) *host {
	r, status := p.run, *record.Status.DeepCopy()
	if status.ClusterID == "" {
		status = v1.PolicyAssignmentStatus{ClusterID: string(r.member.ID()), FirstPass: true, Ledger: v1.Ledger{Start: r.loop.Start(record.Start, record.Revision)}}
	}
	h := newHost(p, r, policy, record.Status)
	config := p.config(record)
	h.work = r.loop.Assign(Reference(policy), status, config, h)
	h.begin()
	return h
}
