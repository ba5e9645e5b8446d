package convergence

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgen/fleetgen/test/testbed"
)

// An operation changes a cluster and the model alike. It returns false if there is nothing for it to act on. What it
// draws from the random source depends on the model alone, never on what the hub has done.
type operation func(*run) bool

var mix = slices.Concat(
	slices.Repeat([]operation{(*run).putTrigger}, 12),
	slices.Repeat([]operation{(*run).deleteTrigger, (*run).putSource, (*run).editDownstream, (*run).deleteDownstream}, 4),
	slices.Repeat([]operation{(*run).editPolicy, (*run).deleteSource, (*run).dismissGreeting, (*run).deleteForeign}, 2),
	[]operation{(*run).stripDownstream, (*run).copyDownstream, (*run).takeName, (*run).retirePolicy},
)

func (r *run) operate() {
	for !pick(r, mix...)(r) {
	}
	r.operations++
}

// fresh returns a number that this run has not used.
func (r *run) fresh() int {
	r.serial++
	return r.serial
}

// choose picks one of the keys that accept takes.
func (r *run) choose(keys iter.Seq[key], accept func(key) bool) (key, bool) {
	sorted := slices.SortedFunc(keys, func(a, b key) int { return cmp.Compare(a.String(), b.String()) })
	sorted = slices.DeleteFunc(sorted, func(k key) bool { return !accept(k) })
	if len(sorted) == 0 {
		return key{}, false
	}
	return pick(r, sorted...), true
}

func anyKey(key) bool { return true }

func (r *run) chooseSynchronized() (key, bool) {
	return r.choose(maps.Keys(r.required()), func(k key) bool { return r.greetings[k] == nil })
}

// put applies an object that the hub must never write.
func (r *run) put(at key, object *testbed.Object) {
	require.NoError(r.t, r.sites[at.member].Cluster.ApplyObjects(r.t.Context(), object))
	r.beginTenure(at)
}

// remove deletes an object if it exists.
func (r *run) remove(at key) {
	r.note("delete %s", at)
	r.endTenure(at)
	require.NoError(r.t, client.IgnoreNotFound(r.sites[at.member].Cluster.Delete(r.t.Context(), at.ref())))
}

// patch edits an object if it exists.
func (r *run) patch(at key, patch string) {
	r.note("patch %s: %s", at, patch)
	_, err := r.sites[at.member].Cluster.Patch(r.t.Context(), at.ref(), patch)
	require.NoError(r.t, client.IgnoreNotFound(err))
}

func (r *run) putTrigger() bool {
	at := key{pick(r, members...), configMap, pick(r, namespaces...), pick(r, triggerNames...)}
	old, exists := r.triggers[at]
	t := trigger{
		serial: cmp.Or(old.serial, r.fresh()), copies: r.random.IntN(maxCopies + 1), value: fmt.Sprint("v", r.fresh()),
		matching: r.random.IntN(6) > 0, poisoned: r.random.IntN(6) == 0,
	}
	r.triggers[at] = t
	if !exists {
		r.greetings[greetingOf(at, t)] = &greeting{}
	}
	r.note("put %s: %+v", at, t)
	r.put(at, t.object(at))
	return true
}

func (r *run) deleteTrigger() bool {
	at, found := r.choose(maps.Keys(r.triggers), anyKey)
	if found {
		g := r.greetings[greetingOf(at, r.triggers[at])]
		g.missable = g.rounds == 0
		delete(r.triggers, at)
		r.remove(at)
	}
	return found
}

func (r *run) putSource() bool {
	value := fmt.Sprint("s", r.fresh())
	if r.random.IntN(4) == 0 {
		r.onHub = value
		r.note("put the hub's source: %s", value)
		require.NoError(r.t, r.HubCluster.ApplyObjects(r.t.Context(), onHub.object(value)))
		return true
	}
	at := key{pick(r, members...), secret, sources, pick(r, sourceNames...)}
	r.sources[at] = value
	r.note("put %s: %s", at, value)
	r.put(at, at.object(value))
	return true
}

var onHub = key{"the hub", secret, testbed.SourceNamespace, hubSource}

func (r *run) deleteHubSource() bool {
	if r.onHub == "" {
		return false
	}
	r.onHub = ""
	r.note("delete the hub's source")
	r.HubCluster.For(r.t).Delete(onHub.ref())
	return true
}

func (r *run) deleteSource() bool {
	if r.random.IntN(4) == 0 && r.deleteHubSource() {
		return true
	}
	at, found := r.choose(maps.Keys(r.sources), anyKey)
	if found {
		delete(r.sources, at)
		r.remove(at)
	}
	return found
}

func (r *run) editDownstream() bool {
	at, found := r.chooseSynchronized()
	if found {
		r.patch(at, pick(r, `data: {value: ZWRpdGVk}`, `data: {added: YWRkZWQ=}`, `data: null`))
	}
	return found
}

func (r *run) stripDownstream() bool {
	at, found := r.chooseSynchronized()
	if found {
		r.stripped[at] = true
		r.patch(at, `metadata: {labels: null}`)
	}
	return found
}

func (r *run) deleteDownstream() bool {
	at, found := r.chooseSynchronized()
	if found {
		r.remove(at)
	}
	return found
}

// dismissGreeting passes over recent ones, since what was served just before a crash may be served again.
func (r *run) dismissGreeting() bool {
	at, found := r.choose(maps.Keys(r.greetings), func(k key) bool { return r.greetings[k].rounds > 2 && !r.greetings[k].dismissed })
	if found {
		r.greetings[at].dismissed = true
		r.remove(at)
	}
	return found
}

// copyDownstream makes a foreign object that has a downstream's labels and annotations, if the hub has made that yet.
func (r *run) copyDownstream() bool {
	original, found := r.chooseSynchronized()
	if !found {
		return false
	}
	at := original.beside(original.kind, fmt.Sprint("lookalike-", r.fresh()))
	object := at.object("foreign")
	live, err := r.sites[at.member].Cluster.Get(r.t.Context(), original.ref())
	require.NoError(r.t, client.IgnoreNotFound(err))
	object.SetLabels(live.GetLabels())
	object.SetAnnotations(live.GetAnnotations())
	r.foreign[at] = true
	r.note("copy %s to %s", original, at.name)
	r.put(at, object)
	return true
}

// takeName puts a foreign object in a downstream's place, which the hub races to fill.
func (r *run) takeName() bool {
	at, found := r.chooseSynchronized()
	if !found {
		return false
	}
	testbed.Eventually(r.t, func() error {
		r.remove(at)
		return r.sites[at.member].Cluster.Client.Create(r.t.Context(), at.object("foreign"))
	})
	r.foreign[at] = true
	r.note("take the name of %s", at)
	r.beginTenure(at)
	return true
}

func (r *run) deleteForeign() bool {
	at, found := r.choose(maps.Keys(r.foreign), anyKey)
	if found {
		delete(r.foreign, at)
		r.remove(at)
	}
	return found
}

func (r *run) putPolicy(name string, p policy) {
	r.policies[name], r.edited[name] = p, true
	r.note("put policy %s: %+v", name, p)
	require.NoError(r.t, r.HubCluster.PutPolicy(r.t.Context(), name, p.spec(name)))
}

// editPolicy creates a policy that is missing, unless its deletion may still be under way, or else changes one.
func (r *run) editPolicy() bool {
	name := pick(r, copier, copier, lister, fetcher)
	for _, missing := range []string{lister, fetcher, copier} {
		if _, exists := r.policies[missing]; !exists && !r.edited[missing] {
			name = missing
		}
	}
	old, exists := r.policies[name]
	if !exists && r.edited[name] {
		return false
	}
	kind := cmp.Or(pick(r, old.kind, old.kind, configMap, secret), configMap)
	r.putPolicy(name, policy{version: r.fresh(), kind: kind, only: pick(r, "", "", "", pick(r, members...))})
	return true
}

// changeKind has the copier drop all that it has made.
func (r *run) changeKind() bool {
	p, exists := r.policies[copier]
	if exists {
		other := map[string]string{configMap: secret, secret: configMap}[p.kind]
		r.putPolicy(copier, policy{version: r.fresh(), kind: other, only: p.only})
	}
	return exists
}

// retirePolicy deletes a policy, or breaks one whose last good spec the hub is known to have seen.
func (r *run) retirePolicy() bool {
	name := pick(r, copier, lister, fetcher)
	p, exists := r.policies[name]
	switch breaking := r.random.IntN(2) == 0; {
	case !exists || breaking && r.edited[name]:
		return false
	case breaking:
		p.broken = true
		r.putPolicy(name, p)
	default:
		delete(r.policies, name)
		r.edited[name] = true
		r.note("delete policy %s", name)
		r.HubCluster.For(r.t).Delete(testbed.Policy(name))
	}
	return true
}
