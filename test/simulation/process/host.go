package process

import (
	"context"
	"reflect"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/member"
)

const (
	// As in the fleet's controller, a status is gathered for gatherTime, and stored at most once per saveSeparation.
	gatherTime     = 50 * time.Millisecond
	saveSeparation = 500 * time.Millisecond
	// reactionTime is how long the policy controller takes to see a status.
	reactionTime = 20 * time.Millisecond
)

// host is the member.Host of one assignment in one run.
type host struct {
	process *Process
	run     *run
	policy  string
	ctx     context.Context
	cancel  context.CancelFunc
	work    *member.Assignment
	changed chan struct{}
	savedAt atomic.Int64

	// turn keeps saves in order, and guards stored. It is taken until work is set.
	turn   chan struct{}
	stored v1.PolicyAssignmentStatus
}

func newHost(p *Process, r *run, policy string, stored v1.PolicyAssignmentStatus) *host {
	h := &host{process: p, run: r, policy: policy, stored: stored, changed: make(chan struct{}, 1), turn: make(chan struct{}, 1)}
	h.ctx, h.cancel = context.WithCancel(r.ctx)
	h.turn <- struct{}{}
	return h
}

// begin lets saves go ahead. A process that starts also reacts to the status that it finds.
func (h *host) begin() {
	<-h.turn
	go h.keepSaving()
	h.reactSoon()
}

func (h *host) reactSoon() {
	time.AfterFunc(reactionTime, func() { h.process.react(h.run, h.policy) })
}

func (h *host) keepSaving() {
	for {
		select {
		case <-h.changed:
		case <-h.ctx.Done():
			return
		}
		select {
		case <-time.After(max(gatherTime, saveSeparation-time.Since(time.Unix(0, h.savedAt.Load())))):
		case <-h.ctx.Done():
			return
		}
		if h.Save(h.ctx) != nil {
			h.Changed()
		}
	}
}

func (h *host) Changed() {
	select {
	case h.changed <- struct{}{}:
	default:
	}
}

func (h *host) Save(ctx context.Context) error {
	h.turn <- struct{}{}
	defer func() { <-h.turn }()
	status := h.work.Status()
	if reflect.DeepEqual(status, h.stored) {
		return h.ctx.Err()
	}
	h.savedAt.Store(time.Now().UnixNano())
	h.stored = v1.PolicyAssignmentStatus{} // after an error it may have been stored all the same
	err := h.process.options.TreatSave(h.policy).Carry(ctx, func() error {
		h.reactSoon()
		return h.process.records.setStatus(h.ctx, h.policy, *status.DeepCopy())
	})
	if err == nil {
		h.stored = status
	}
	return request.Failed("patch", v1.GroupVersion.WithResource("policyassignments/status"), types.NamespacedName{Name: h.policy}, err)
}

func (h *host) Event(eventType, reason, message string) {
	h.process.options.Log.Info("Event", "policy", h.policy, "type", eventType, "reason", reason, "message", message)
}

func (h *host) ExceptionFailed(name, message string) {
	h.Event("Warning", "ExceptionFailed", name+": "+message)
}
