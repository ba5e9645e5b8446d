package member

import (
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// maxOutputKinds bounds status and watchers where triggers choose the kind.
const maxOutputKinds = 64

// output is a resource that holds, or may come to hold, the policy's downstreams.
type output struct {
	watcher *watcher
	scanned bool
	// recorded puts it in Status, and saved says that such a status is stored. Only then may it be written, since after
	// a restart nothing else would tell where to look for strays.
	recorded, saved bool
}

func (o *output) failing() bool {
	return o.watcher != nil && o.watcher.Err() != nil && !errors.Is(o.watcher.Err(), watch.ErrListing)
}

// unused is true for a kind that cannot be watched, and so was never written.
func (o *output) unused() bool { return !o.recorded && o.failing() }

func (a *Assignment) outputScope(resource schema.GroupVersionResource) watch.Scope {
	return watch.Scope{Resource: resource, Namespace: a.policy.Namespace, Selector: downstream.Selector(a.loop.hub.trust.HubName), User: a.plan.User()}
}

func (a *Assignment) holdOutputs() {
	var scopes []watch.Scope
	for resource := range a.outputs {
		scopes = append(scopes, a.outputScope(resource))
	}
	for scope, w := range a.outputHolder.Hold(scopes...) {
		if out := a.outputs[scope.Resource]; out.watcher == nil {
			out.watcher = w
		}
	}
}

// watchOutput returns an output whose index is current.
func (a *Assignment) watchOutput(p *plan, resource schema.GroupVersionResource) (out *output, err error) {
	if a.outputs[resource] == nil { // its CRD may be among the evaluation's objects, and not yet established
		if a.unlocked(func() { _, err = a.loop.connection.Discovery().ByResource(a.ctx, resource) }); err != nil {
			return nil, err
		}
	}
	if !a.active(p) {
		return nil, errSuperseded
	}
	if a.outputs[resource] == nil {
		if len(a.outputs) == maxOutputKinds {
			return nil, fmt.Errorf("a policy may generate at most %d kinds", maxOutputKinds)
		}
		a.outputs[resource] = &output{}
		a.setup.done = nil
		a.loop.queue.add(&a.setup.task, true)
	}
	if out = a.outputs[resource]; out.watcher == nil {
		a.holdOutputs()
	}
	if err = out.watcher.Err(); errors.Is(err, watch.ErrListing) {
		a.unlocked(func() { err = out.watcher.Wait(a.ctx) })
	}
	return out, err
}

// record returns once an output is in the stored status.
func (a *Assignment) record(out *output) (err error) {
	if out.recorded = true; out.saved {
		return nil
	}
	a.unlocked(a.saving.Lock)
	defer a.saving.Unlock()
	if !out.saved {
		a.unlocked(func() { err = a.host.Save(a.ctx) })
		out.saved = err == nil
	}
	return err
}

// unprovenOutputs are those whose watchers fail, perhaps because their version or their kind is no longer served.
func (a *Assignment) unprovenOutputs() (resources []schema.GroupVersionResource) {
	for resource, out := range a.outputs {
		if out.failing() {
			resources = append(resources, resource)
		}
	}
	return resources
}

func (a *Assignment) moveOutputs(moved map[schema.GroupVersionResource]schema.GroupVersionResource) {
	for from, to := range moved {
		if out := a.outputs[from]; out != nil && !to.Empty() && a.outputs[to] == nil {
			a.outputs[to] = &output{recorded: out.recorded}
		}
		delete(a.outputs, from)
	}
}

// finishedOutputs are the kinds that the policy is done with: all if it is leaving, and otherwise those that it neither
// has nor wants any object of.
func (a *Assignment) finishedOutputs(p *plan) (resources []schema.GroupVersionResource) {
	used := map[schema.GroupVersionResource]bool{}
	for _, c := range a.claims {
		used[c.resource] = true
	}
	for resource, out := range a.outputs {
		if out.recorded && (p.removal != "" || p.synchronized() && !used[resource] && a.countDownstreams(out) == 0) {
			resources = append(resources, resource)
		}
	}
	return resources
}

// catchUp enters in an output's index all that the API server has of the policy. A write whose answer was lost is in
// no index until the watch tells of it, and once the policy is done with a kind nothing would look again.
func (a *Assignment) catchUp(p *plan, resource schema.GroupVersionResource) (err error) {
	out := a.outputs[resource]
	if out == nil {
		return nil
	}
	w, list := out.watcher, p.Client().Resource(resource).Namespace(a.policy.Namespace).List
	options := metav1.ListOptions{LabelSelector: downstream.PolicySelector(a.loop.hub.trust.HubName, a.policy.Name)}
	a.unlocked(func() {
		for page, failure := range request.Pages(a.ctx, list, options) {
			if failure != nil {
				err = request.Failed("list", resource, types.NamespacedName{Namespace: a.policy.Namespace}, failure)
				return
			}
			for i := range page.Items {
				if w.Observe(&page.Items[i]); w.Entry(downstream.NameOf(&page.Items[i])) == nil {
					err = errDoubt
				}
			}
		}
	})
	return err
}

// dropOutputs stops watching those of some kinds that are still finished, and hold nothing of the policy's.
func (a *Assignment) dropOutputs(p *plan, resources []schema.GroupVersionResource) {
	for _, resource := range a.finishedOutputs(p) {
		if slices.Contains(resources, resource) && a.countDownstreams(a.outputs[resource]) == 0 {
			delete(a.outputs, resource)
		}
	}
	a.holdOutputs()
}

func (a *Assignment) countDownstreams(out *output) (count int32) {
	if out.watcher == nil {
		return 0
	}
	for _, e := range out.watcher.All() {
		if e.Summary.owner == a.owner {
			count++
		}
	}
	return count
}

func (a *Assignment) scanOutput(resource schema.GroupVersionResource, out *output) {
	out.scanned = true
	for name, e := range out.watcher.All() {
		if e.Summary.owner == a.owner {
			out.recorded = true
			a.noteStray(resource, name, 0)
		}
	}
}

func (a *Assignment) onOutput(e event) {
	if a.outputs[e.Scope.Resource] == nil {
		return
	}
	key := downstream.Key{Resource: e.Scope.Resource.GroupResource(), Name: e.Name}
	c := a.claims[key]
	switch {
	case c != nil && c.resource == e.Scope.Resource:
		c.stirred = true
		a.mark(c.winner(), causeDownstream)
	case c == nil && (e.Old != nil && e.Old.Summary.owner == a.owner || e.New != nil && e.New.Summary.owner == a.owner):
		a.noteStray(e.Scope.Resource, e.Name, 0)
		a.settle()
	}
}

// entryOf returns what the index has of a downstream, or nil.
func (a *Assignment) entryOf(resource schema.GroupVersionResource, name types.NamespacedName) *entry {
	if out := a.outputs[resource]; out != nil && out.watcher != nil {
		return out.watcher.Entry(name)
	}
	return nil
}
