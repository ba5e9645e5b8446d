package member

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// cause is a set of reasons to look at a trigger.
type cause uint8

const (
	causeTrigger cause = 1 << iota
	causeNew
	causePolicy
	causeSource
	causeHubSourceGone
	causeDownstream
	causeClaims
	causeRetry

	// unsettling causes may change what many triggers want, or stand for a trigger whose wants are unknown.
	unsettling = causeNew | causePolicy | causeSource | causeHubSourceGone
)

// trigger is the state of one object that may be a trigger.
type trigger struct {
	task
	key     downstream.Key
	uid     types.UID
	created int64

	// due is when the latest event happened, and events counts them, so that a run can tell if it served the latest.
	due    int64
	events uint32
	debt   ledger.Debt
	// takenUp is true once the policy has generated for it, and matched while it still does or is trying to.
	takenUp, matched bool
	// exempt is true while an exception covers it, and ending while it is a namespace that is being deleted.
	exempt, ending bool

	// causes have come since the latest run began, and blame since the latest that succeeded.
	causes, blame cause
	marked        time.Time
	unsettled     bool
	serving       bool
	runs          uint32

	problem      *problem
	failures     int
	claims       []*claim
	dependencies []*dependency
}

// older orders triggers by age. It depends on nothing that a restart forgets.
func older(a, b *trigger) int {
	return cmp.Or(cmp.Compare(a.created, b.created), cmp.Compare(a.key.Name.Namespace, b.key.Name.Namespace),
		cmp.Compare(a.key.Name.Name, b.key.Name.Name), cmp.Compare(a.key.Resource.Resource, b.key.Resource.Resource),
		cmp.Compare(a.key.Resource.Group, b.key.Resource.Group))
}

// mark queues a trigger. What someone just did to one object overtakes what concerns many.
func (a *Assignment) mark(t *trigger, why cause) {
	if t.causes == 0 {
		t.marked = time.Now()
	}
	t.causes |= why
	if why&unsettling != 0 && !t.unsettled {
		t.unsettled = true
		a.unsettled++
	}
	a.loop.queue.add(&t.task, why&(causeTrigger|causeDownstream) != 0)
}

// locateTrigger returns the kind of a trigger, which is nil for the cluster itself, and whether the plan still has it.
func (a *Assignment) locateTrigger(p *plan, key downstream.Key) (kind *triggerKind, watched bool) {
	if key == (downstream.Key{}) {
		return nil, p.spec.OncePerCluster && p.removal == ""
	}
	kind = a.kinds[key.Resource]
	return kind, kind != nil && p.removal == ""
}

func (a *Assignment) onTrigger(e event) {
	kind := a.kinds[e.Scope.Resource.GroupResource()]
	if kind == nil || kind.scope != e.Scope {
		return
	}
	key := downstream.Key{Resource: kind.resource.GroupResource(), Name: e.Name}
	operations := a.plan.Revision.Policy.Operations(kind.resource, e.Name.Name)
	if e.Last != nil && operations.Delete && !a.plan.spec.Evaluation.Admission.Off() {
		a.onDeletion(kind, e.Last)
	}
	if e.Old != nil && e.New != nil && e.Old.Digest == e.New.Digest && e.Old.StatusDigest == e.New.StatusDigest {
		return
	}
	t := a.triggers[key]
	if current := kind.watcher.Entry(e.Name); current != nil {
		t = a.notice(key, current, operations)
		if t != nil && e.New != nil && e.New.UID == t.uid && a.witnessed(e, operations) {
			a.owe(t, max(a.due(current, operations), a.loaded.Start.Unix()))
		}
	}
	if t != nil {
		a.mark(t, causeTrigger)
	}
}

// witnessed reports whether an event that the watch saw is one that the rules name. Timestamps may not show it.
func (a *Assignment) witnessed(e event, operations engine.Operations) bool {
	switch {
	case a.plan.spec.Evaluation.Admission.Off() || e.New.Summary.terminating:
		return false
	case e.Old != nil:
		return operations.Update && e.Old.Digest != e.New.Digest || operations.Status && e.Old.StatusDigest != e.New.StatusDigest
	case e.Scope.Selector == "":
		return operations.Create
	}
	// It was created, or relabelled into the selector.
	_, returned := a.departed[e.New.UID]
	if returned || e.New.Summary.Created < a.loaded.Start.Unix() {
		return operations.Update
	}
	return operations.Create
}

func (a *Assignment) due(current *entry, operations engine.Operations) int64 {
	return ledger.Due(current.Summary.Times, operations, a.plan.spec.Evaluation, a.loaded.Start.Unix())
}

func (a *Assignment) owe(t *trigger, due int64) {
	t.due, t.debt = due, ledger.Owed
	t.events++
}

// scanTriggers queues the oldest first, which lets the ledger's mark follow a backfill.
func (a *Assignment) scanTriggers(kind *triggerKind) {
	index := kind.watcher.All()
	for _, name := range slices.SortedFunc(maps.Keys(index), func(x, y types.NamespacedName) int {
		return cmp.Compare(index[x].Summary.Created, index[y].Summary.Created)
	}) {
		key := downstream.Key{Resource: kind.resource.GroupResource(), Name: name}
		if t := a.notice(key, index[name], a.plan.Revision.Policy.Operations(kind.resource, name.Name)); t != nil {
			a.mark(t, causePolicy)
		}
	}
}

// notice brings a trigger's state in line with its entry. It returns nil for an object that cannot be a trigger.
func (a *Assignment) notice(key downstream.Key, current *entry, operations engine.Operations) *trigger {
	if a.triggers[key] == nil && (!ledger.Live(operations) || a.plan.Excluded(key) != "") {
		return nil
	}
	return a.enter(key, current.UID, current.Summary.Created, a.due(current, operations))
}

func (a *Assignment) noticeCluster() {
	if a.triggers[downstream.Key{}] == nil {
		a.enter(downstream.Key{}, a.loop.connection.ID(), 0, a.loaded.Start.Unix())
	}
}

func (a *Assignment) enter(key downstream.Key, uid types.UID, created, due int64) *trigger {
	t := a.triggers[key]
	if t == nil {
		t = &trigger{key: key}
		t.run = a.guarded(func(p *plan) { a.serve(p, t) })
		a.triggers[key] = t
	}
	if t.uid != uid {
		t.uid, t.created, t.debt, t.takenUp = uid, created, ledger.None, false
		t.events++
		a.mark(t, causeNew)
		if _, returned := a.departed[uid]; returned {
			t.due, t.debt = due, ledger.Served
		}
	}
	if t.debt != ledger.None {
		t.due = max(t.due, due) // the time at which a restart will find it due
		return t
	}
	switch ledger.Recall(&a.loaded, uid, due) {
	case ledger.Served:
		t.due, t.debt = due, ledger.Served
	case ledger.Owed:
		a.owe(t, cmp.Or(due, a.loaded.Start.Unix()))
	}
	return t
}
