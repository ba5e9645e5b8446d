package process

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// pruneDefaults are those of `hub run`.
var pruneDefaults = decide.PruneDefaults{BrakePolicyDeletion: true, FleetLimit: 100}

// Spec is what a policy is to do in the member.
type Spec struct {
	Revision  *access.Revision
	Removal   v1.Removal
	Suspended bool
	Pins      *access.Pins
	// Exceptions are no part of a PolicyAssignment, so a change of them makes no new generation.
	Exceptions []*engine.Exception
}

// Record stands for a PolicyAssignment.
type Record struct {
	Spec
	Generation int64
	Start      time.Time
	Prune      v1.Prune
	Budget     v1.Budget
	Status     v1.PolicyAssignmentStatus
}

// records is what the hub's API server holds.
type records struct {
	see func(policy string, record *Record)

	mu       sync.Mutex
	byPolicy map[string]Record
}

func (r *records) get(policy string) *Record {
	r.mu.Lock()
	defer r.mu.Unlock()
	record, exists := r.byPolicy[policy]
	if !exists {
		return nil
	}
	return &record
}

func (r *records) policies() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Sorted(maps.Keys(r.byPolicy))
}

func (r *records) set(policy string, spec Spec) {
	r.mu.Lock()
	defer r.mu.Unlock()
	record, exists := r.byPolicy[policy]
	if !exists {
		record.Start = time.Now()
	}
	if !exists || record.Pins.Name() != spec.Pins.Name() || record.Revision.Name != spec.Revision.Name || record.Removal != spec.Removal || record.Suspended != spec.Suspended {
		record.Generation++
	}
	prune := pruneDefaults.Fill(spec.Revision.Spec).Prune
	if exists {
		record.Budget = budget.Under(prune, &v1.PolicyAssignment{Spec: v1.PolicyAssignmentSpec{Prune: &record.Prune, Budget: record.Budget}})
	}
	record.Spec, record.Prune = spec, prune
	if exists && spec.Removal == "" {
		record.Budget, _ = settled(record, false)
	}
	r.store(policy, &record)
}

func (r *records) remove(policy string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.store(policy, nil)
}

func (r *records) answer(policy string, answer v1.PermitType, set *v1.HeldDeletions) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if record, exists := r.byPolicy[policy]; exists {
		record.Budget = budget.WithPermit(record.Budget, answer, set)
		record.Generation++
		r.store(policy, &record)
	}
}

// setStatus stores nothing once the host's context has ended, which it has if the record is no longer the host's.
func (r *records) setStatus(host context.Context, policy string, status v1.PolicyAssignmentStatus) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	record, exists := r.byPolicy[policy]
	if !exists || host.Err() != nil {
		return context.Canceled
	}
	record.Status = status
	r.store(policy, &record)
	return nil
}

// tidy deletes an assignment that is done, or settles its budget as in a fleet of one. It reports whether it has changed
// anything, and how soon to call it again, or 0.
func (r *records) tidy(policy string) (changed bool, again time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	record, exists := r.byPolicy[policy]
	if !exists {
		return false, 0
	}
	current := record.Status.ObservedGeneration == record.Generation
	ready := meta.FindStatusCondition(record.Status.Conditions, v1.ConditionReady)
	if current && record.Removal != "" && ready != nil && ready.Reason == v1.ReasonRemoved {
		r.store(policy, nil)
		return true, 0
	}
	next, again := settled(record, current)
	if equality.Semantic.DeepEqual(next, record.Budget) {
		return false, again
	}
	record.Budget = next
	record.Generation++
	r.store(policy, &record)
	return true, again
}

func settled(record Record, current bool) (v1.Budget, time.Duration) {
	account := &budget.Account{Budget: record.Budget, Status: &record.Status, Current: current, Leaving: record.Removal != "", Activity: budget.Idle}
	if !current || record.Status.Surveying {
		account.Activity = budget.Busy
	}
	again := budget.Settle(record.Prune, []*budget.Account{account}, 0, time.Now())
	return account.Budget, again
}

// store deletes the record if it is nil. The caller holds r.mu.
func (r *records) store(policy string, record *Record) {
	if record == nil {
		delete(r.byPolicy, policy)
	} else {
		r.byPolicy[policy] = *record
	}
	if r.see != nil {
		r.see(policy, record)
	}
}
