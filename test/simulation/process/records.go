package process

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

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
	Generation          int64
	Start               time.Time
	Approved, FleetHeld string
	Status              v1.PolicyAssignmentStatus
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
	record.Spec = spec
	r.store(policy, &record)
}

func (r *records) approve(policy, id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	record, exists := r.byPolicy[policy]
	if exists && record.Approved != id {
		record.Approved = id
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

// tidy deletes an assignment that is done, answers its offer as in a fleet of one, or uses up its approval. It reports
// whether it did any of that.
func (r *records) tidy(policy string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	record, exists := r.byPolicy[policy]
	if !exists || record.Status.ObservedGeneration != record.Generation {
		return false
	}
	ready, held := meta.FindStatusCondition(record.Status.Conditions, v1.ConditionReady), record.Status.Held
	switch {
	case record.Removal != "" && ready != nil && ready.Reason == v1.ReasonRemoved:
		r.store(policy, nil)
	case held != nil && held.Counting && held.ID != record.Approved && held.ID != record.FleetHeld:
		if decide.FleetBrake(decide.FleetLimit(record.Revision.Spec), decide.FleetCount{Waiting: int(held.Count)}) == decide.Go {
			record.Approved = held.ID
		} else {
			record.FleetHeld = held.ID
		}
		record.Generation++
		r.store(policy, &record)
	case record.Approved != "" && (held == nil || held.ID != record.Approved):
		record.Approved = ""
		record.Generation++
		r.store(policy, &record)
	default:
		return false
	}
	return true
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
