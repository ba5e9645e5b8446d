package simulation

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/test/simulation/memory"
	"github.com/fleetgen/fleetgen/test/simulation/model"
)

// A round begins at a quiet point, and ends with no fault in force and the hub running.
type round func(*run) error

var rounds = slices.Concat(
	slices.Repeat([]round{(*run).oneOperation}, 100),
	slices.Repeat([]round{(*run).approval, (*run).oneOperationUnderFault}, 14),
	slices.Repeat([]round{(*run).storm}, 10),
	slices.Repeat([]round{(*run).oneOperationAroundRestart, (*run).burst}, 6),
	slices.Repeat([]round{(*run).burstOfTriggers, (*run).trickle}, 3),
	slices.Repeat([]round{(*run).idle}, 3),
	[]round{(*run).busySource, (*run).slowNeighbour},
)

func (r *run) oneOperation() error {
	r.operate(pick(r, mix...))
	return nil
}

// approval is sometimes overtaken by another change, or by a restart.
func (r *run) approval() error {
	r.answer()
	r.pause(r.upTo(100 * time.Millisecond))
	switch r.random.IntN(8) {
	case 0:
		r.operate(pick(r, mix...))
	case 1:
		r.stopHub()()
	}
	return nil
}

func (r *run) oneOperationUnderFault() error {
	heal := r.strike(pick(r, faults...))
	r.pause(r.upTo(time.Second))
	r.operate(pick(r, pick(r, mix...), (*run).editPolicy, (*run).changeSource))
	if r.chance(6) {
		r.stopHub()()
	}
	r.pause(rest + r.upTo(rest))
	heal()
	return nil
}

// oneOperationAroundRestart has it happen during the downtime, or just before.
func (r *run) oneOperationAroundRestart() error {
	operation := pick(r, pick(r, mix...), pick(r, mix...), (*run).editPolicy)
	if r.chance(3) {
		r.operate(operation)
		r.pause(r.upTo(300 * time.Millisecond))
		r.stopHub()()
		return nil
	}
	start := r.stopHub()
	r.operate(operation)
	r.pause(r.upTo(3 * time.Second))
	start()
	return nil
}

func (r *run) burst() error {
	r.operateMany(mix, 2+r.random.IntN(10))
	return nil
}

func (r *run) burstOfTriggers() error {
	r.operateMany(ofTriggers, 5+r.random.IntN(15))
	return nil
}

// operateMany has the hub meet some changes one by one, some halfway through another, and some in a heap.
func (r *run) operateMany(operations []operation, count int) {
	for range count {
		r.operate(pick(r, operations...))
		r.pause(r.upTo(pick(r, 1, 20*time.Millisecond, 20*time.Millisecond, 200*time.Millisecond, 2*time.Second)))
	}
}

// storm is many operations amid faults and restarts that overlap.
func (r *run) storm() error {
	r.operateMany(mix, r.random.IntN(4))
	heal := r.strike(pick(r, faults...))
	r.operateMany(mix, 2+r.random.IntN(8))
	switch r.random.IntN(4) {
	case 0:
		start := r.stopHub()
		r.operateMany(mix, r.random.IntN(8))
		start()
	case 1:
		healOther := r.strike(pick(r, faults...))
		r.operateMany(mix, 2+r.random.IntN(8))
		r.pause(r.upTo(2 * rest))
		healOther()
	}
	r.operateMany(mix, r.random.IntN(8))
	r.pause(r.upTo(2 * rest))
	heal()
	r.operateMany(mix, r.random.IntN(4))
	return nil
}

// trickle takes sources away one by one, each too small a change to be held by itself.
func (r *run) trickle() error {
	for i, name := range sourceNames {
		r.operate(func(r *run) {
			if slices.Contains(r.roles, model.Lister) {
				r.remove(r.listed(), model.Key{Kind: model.Secret, Namespace: model.Sources, Name: name})
			} else {
				r.putSettings(mostCopies-1-i, "old")
			}
		})
		r.pause(r.upTo(4 * time.Second))
	}
	return nil
}

// idle lasts through a resync, in which nothing may be written, and renews every budget.
func (r *run) idle() error {
	r.history.note("nothing happens")
	r.pause(15 * time.Minute)
	return nil
}

// busySource changes the Copier's source faster than it can be evaluated for. A deleted trigger's copies must go all the same.
func (r *run) busySource() error {
	if !slices.Contains(r.roles, model.Copier) {
		return nil
	}
	r.history.note("a source is busy")
	trigger := model.Key{Kind: model.Order, Namespace: pick(r, namespaces...), Name: pick(r, orderNames...)}
	slow := func(c call) bool { return c.to == toMember && c.Writes() }
	heal := r.inject("writes are slow", model.Fault{}, slow, 1, func(_ call, _ *rand.Rand, t *memory.Treatment) { t.Back += time.Second })
	defer heal()
	for tick := range 16 {
		r.operate(func(r *run) {
			r.edit(model.Settings, "restamp", func(o *unstructured.Unstructured) { o.Object["data"].(map[string]any)["stamp"] = strconv.Itoa(tick) })
		})
		if tick == 2 {
			r.operate(func(r *run) { r.remove(r.member, trigger) })
		}
		r.pause(700 * time.Millisecond)
	}
	return r.model.LeftBehind(model.Copier, trigger)
}

// slowNeighbour gives the Copier more hanging writes than the member has workers. The other policy must not wait for them.
func (r *run) slowNeighbour() error {
	other := slices.IndexFunc(r.roles, func(role model.Role) bool { return role.TriggerKind() == model.Namespace })
	if !slices.Contains(r.roles, model.Copier) || other < 0 {
		return nil
	}
	const crowded = "crowded"
	r.put(r.member, memory.Namespaces.New("", crowded))
	heal := r.strike(func(r *run) func() {
		return r.inject("the Copier's writes hang", model.Fault{}, func(c call) bool { return c.Namespace == crowded && c.Writes() }, 1, hang)
	})
	for i := range 20 {
		order := orders.New(crowded, strconv.Itoa(i))
		order.SetLabels(map[string]string{"tier": "gold", "zone": "near", "copies": "1", "value": "crowd"})
		r.operate(func(r *run) { r.put(r.member, order) })
	}
	r.pause(time.Second)
	r.operate(func(r *run) { r.putTriggerAt(model.Key{Kind: model.Namespace, Name: pick(r, namespaces...)}) })
	r.pause(rest)
	if err := r.model.Differences(r.roles[other]); err != nil {
		return fmt.Errorf("%s waits for a slow policy: %w", r.roles[other], err)
	}
	r.remove(r.member, model.Key{Kind: model.Namespace, Name: crowded})
	heal()
	return nil
}
