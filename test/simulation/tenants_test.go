package simulation

import (
	"slices"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

// The operations in this file are what people do to triggers, sources, downstreams and patched objects.

func (r *run) serverOf(m *member, k key) (server *memory.Server, where string) {
	if k.onHub {
		return r.world.Hub, "hub"
	}
	return m.server, m.name
}

// put creates an object, unless it exists.
func (r *run) put(m *member, k key, content fields) {
	server, where := r.serverOf(m, k)
	if server.Object(kinds[k.kind], k.namespace, k.name) != nil {
		return
	}
	u := kinds[k.kind].New(k.namespace, k.name)
	if k.kind == deployments {
		u.Object["spec"] = map[string]any{"template": map[string]any{"spec": map[string]any{
			"containers": []any{map[string]any{"name": "app"}},
			"volumes":    []any{map[string]any{"name": "scratch", "emptyDir": map[string]any{}}},
		}}}
	}
	for name, value := range content {
		set(u, name, value)
	}
	r.say("%s: a user creates %s with %v", where, k, content)
	require.NoError(r.t, server.Put(u))
}

// edit sets one field, if the object exists.
func (r *run) edit(m *member, k key, name, value string) bool {
	// Removing a label leaves no time in managedFields. So it is an UPDATE only for a hub that sees it, and a crash would tell.
	needsUpdate := func(f *family) bool { return f.legacy && !f.generateExisting }
	if r.twin != nil && value == "" && k.kind == namespaces && slices.ContainsFunc(r.families, needsUpdate) {
		return false
	}
	server, where := r.serverOf(m, k)
	return server.Edit(kinds[k.kind], k.namespace, k.name, func(u *unstructured.Unstructured) {
		r.say("%s: a user sets %s=%s of %s", where, name, value, k)
		set(u, name, value)
	})
}

func (r *run) remove(m *member, k key) {
	server, where := r.serverOf(m, k)
	if server.Object(kinds[k.kind], k.namespace, k.name) != nil {
		r.say("%s: a user deletes %s", where, k)
		server.Remove(kinds[k.kind], k.namespace, k.name)
	}
}

func (r *run) someTrigger() (*member, key) {
	return pick(r, r.members...), triggerKey(pick(r, r.families...).triggerKind, pick(r, r.tenants...))
}

func (r *run) createTrigger() { r.createTriggerAt(r.someTrigger()) }

// createTriggerAt also makes the tenant's namespace and what is patched there.
func (r *run) createTriggerAt(m *member, k key) {
	content := func() fields {
		return fields{"label/on": pick(r, "yes", "yes", "yes", "yes", "no"), "label/value": r.fresh(), "label/team": pick(r, "red", "red", "blue")}
	}
	if k.onHub {
		r.put(m, k, content())
		return
	}
	tenant := k.namespace
	if k.kind == namespaces {
		tenant = k.name
	}
	namespace, deployment := content(), content()
	namespace["annotation/contact"], namespace["label/level"] = r.fresh(), pick(r, "", "restricted", "privileged")
	deployment["image"] = r.fresh()
	r.put(m, at(namespaces, "", tenant), namespace)
	if r.has(annotationPatch) {
		r.put(m, at(accounts, tenant, "app"), nil)
	}
	if r.has(podPatch) || r.has(mirrorPatch) {
		r.put(m, triggerKey(deployments, tenant), deployment)
	}
	r.put(m, k, content())
}

func (r *run) deleteTrigger() { r.remove(r.someTrigger()) }

func (r *run) toggleTrigger() {
	m, k := r.someTrigger()
	r.edit(m, k, "label/on", pick(r, "yes", "yes", "no"))
}

func (r *run) editTrigger() {
	m, k := r.someTrigger()
	switch {
	case r.chance(4):
		r.edit(m, k, "label/team", pick(r, "red", "blue"))
	case k.kind == namespaces && r.chance(3):
		r.edit(m, k, "annotation/contact", r.fresh())
	default:
		r.edit(m, k, "label/value", r.fresh())
	}
}

// breakTrigger takes off a label that policies read, so that their evaluations fail.
func (r *run) breakTrigger() {
	m, k := r.someTrigger()
	r.edit(m, k, "label/value", "")
}

// someObject picks one of a member's objects. It draws the same numbers whether or not there is any.
func (r *run) someObject(admits func(key, *object) bool) (m *member, k key, found bool) {
	m, number := pick(r, r.members...), r.random.Uint32()
	var keys []key
	r.locked(func() {
		keys = slices.DeleteFunc(sortedKeys(m.live), func(k key) bool { return !admits(k, m.live[k]) })
	})
	if len(keys) == 0 {
		return m, key{}, false
	}
	return m, keys[int(number)%len(keys)], true
}

func (r *run) someDownstream() (*member, key, bool) {
	m, k, found := r.someObject(func(_ key, o *object) bool { return o.Policy != "" })
	for _, f := range r.families {
		if found && k.name[:1] == f.name {
			r.meet(f, tampering)
		}
	}
	return m, k, found
}

func (r *run) editDownstream() {
	m, k, found := r.someDownstream()
	switch name := pick(r, "data/value", "data/stamp", "data/added", "label/added", "all labels", "no data"); {
	case !found:
	case name == "all labels":
		r.say("%s: a user strips the labels of %s", m.name, k)
		m.server.Edit(kinds[k.kind], k.namespace, k.name, func(u *unstructured.Unstructured) { u.SetLabels(nil) })
	case name == "no data":
		r.edit(m, k, "data/value", "")
	default:
		r.edit(m, k, name, r.fresh())
	}
}

func (r *run) deleteDownstream() {
	if m, k, found := r.someDownstream(); found {
		r.remove(m, k)
	}
}

// takeName puts an object of someone else's in the place of a downstream. It may have the same content.
func (r *run) takeName() {
	m, k, found := r.someDownstream()
	identical := r.chance(2)
	if !found {
		return
	}
	u, content := kinds[k.kind].New(k.namespace, k.name), fields{"data/own": r.fresh()}
	if original := objectOf(m.server.Object(kinds[k.kind], k.namespace, k.name)); identical && original != nil {
		content = original.body()
	}
	for name, value := range content {
		set(u, name, value)
	}
	r.remove(m, k)
	r.say("%s: a user creates %s", m.name, k)
	_ = m.server.Create(u) // The hub may have been quicker.
}

// copyDownstream copies an object with its marks. Under another name it is nobody's.
func (r *run) copyDownstream() {
	m, k, found := r.someDownstream()
	if !found {
		return
	}
	if original := m.server.Object(kinds[k.kind], k.namespace, k.name); original != nil {
		u := kinds[k.kind].New(k.namespace, "lookalike")
		u.SetLabels(original.GetLabels())
		u.SetAnnotations(original.GetAnnotations())
		set(u, "data/own", r.fresh())
		r.say("%s: a user copies %s", m.name, k)
		_ = m.server.Create(u) // There may be one already.
	}
}

// addFinalizer keeps to the one namespace that is never deleted.
func (r *run) addFinalizer() {
	if m, k, found := r.someObject(func(k key, o *object) bool { return o.Policy != "" && k.namespace == commons }); found {
		r.setFinalizers(m, k, "example.com/keep")
	}
}

func (r *run) removeFinalizer() {
	if m, k, found := r.someObject(func(_ key, o *object) bool { return o.terminating }); found {
		r.setFinalizers(m, k)
	}
}

func (r *run) setFinalizers(m *member, k key, finalizers ...string) {
	r.say("%s: a user gives %s the finalizers %v", m.name, k, finalizers)
	m.server.Edit(kinds[k.kind], k.namespace, k.name, func(u *unstructured.Unstructured) { u.SetFinalizers(finalizers) })
}

// freeName deletes an object that may be in a policy's way.
func (r *run) freeName() {
	m, k, found := r.someObject(func(k key, o *object) bool {
		isHidden := o.Hidden && r.twin == nil // That depends on crashes, and both plays of a twin must pick the same object.
		return o.Released || isHidden || o.Policy == "" && (k.kind == configMaps || k.kind == secrets) && k.namespace != vault && k != registryKey
	})
	if found {
		r.remove(m, k)
	}
}

// disownDownstream removes all marks of an object that is enforced. A running hub must put them back.
func (r *run) disownDownstream() {
	m, k, found := r.someDownstream()
	r.locked(func() {
		found = found && !m.away && slices.ContainsFunc(r.wishesFor(m, k), func(w *wish) bool {
			o := m.live[k]
			return w.policy.name == o.Policy && !o.Released && m.protects(w, k, o.Policy) && !w.mayPause && !w.policy.suspended && !m.mayObserve(w.policy)
		})
	})
	if !found {
		return
	}
	r.say("%s: a user removes the marks of %s", m.name, k)
	m.server.Edit(kinds[k.kind], k.namespace, k.name, func(u *unstructured.Unstructured) {
		u.SetLabels(nil)
		u.SetAnnotations(nil)
	})
	time.Sleep(stillness)
	if u := m.server.Object(kinds[k.kind], k.namespace, k.name); u != nil && objectOf(u).Policy == "" {
		r.locked(func() {
			r.violate(truth, r.policyNamed(m.live[k].Policy), "the marks of %s in %s are not put back", k, m.name)
		})
	}
}

func (r *run) editPatched() { r.editPatchedBy(pick(r, r.families...)) }

// editPatchedBy has an owner change a field that a family's patch sets, or one beside it.
func (r *run) editPatchedBy(f *family) {
	m, tenant := pick(r, r.members...), pick(r, r.tenants...)
	namespace, value := at(namespaces, "", tenant), pick(r, r.fresh(), r.fresh(), "")
	edited := false
	switch f.shape {
	case labelPatch:
		edited = r.edit(m, namespace, pick(r, "label/level", "label/stamp"), value)
	case floorPatch:
		edited = r.edit(m, namespace, "label/floor", value)
	case annotationPatch:
		edited = r.edit(m, at(accounts, tenant, "app"), "annotation/contact", value)
	case registryPatch:
		edited = r.edit(m, registryKey, pick(r, "data/own", "data/"+triggerKey(f.triggerKind, tenant).name), value)
	case mirrorPatch, podPatch:
		edited = r.edit(m, triggerKey(deployments, tenant), "image", r.fresh())
	}
	if edited {
		r.meet(f, ownersEdits)
	}
}

func (r *run) someSource() (m *member, f *family, source key, found bool) {
	m, f = pick(r, r.members...), pick(r, r.families...)
	sources := r.sourcesOf(f)
	if len(sources) == 0 {
		return m, f, key{}, false
	}
	return m, f, pick(r, sources...), true
}

// rotateSource also brings back a source that is gone, or has left its list.
func (r *run) rotateSource() {
	m, f, source, found := r.someSource()
	if !found {
		return
	}
	value := r.fresh()
	r.bar(f, source, value)
	if r.edit(m, source, "data/value", value) {
		r.edit(m, source, "label/list", f.name)
	} else {
		r.put(m, source, fields{"data/value": value, "label/list": f.name})
	}
}

// bar notes that the manual wave must not get a source's new value before a promotion.
func (r *run) bar(f *family, source key, value string) {
	r.change(func() {
		for _, p := range r.policiesOf(f) {
			for _, in := range p.in {
				if in.reads.Has(source) {
					in.barred.Insert(value)
				}
			}
		}
	})
}

func (r *run) dropSource() {
	m, f, source, found := r.someSource()
	switch {
	case found && f.shape == listClones && r.chance(2):
		r.edit(m, source, "label/list", "")
	case found:
		r.remove(m, source)
	}
}

// onboardTenant adds a tenant with sources that no policy has read. Those have no old value, so every wave sees them at once.
func (r *run) onboardTenant() {
	tenant, m := r.fresh(), pick(r, r.members...)
	r.tenants = append(r.tenants, tenant)
	for _, f := range r.families {
		if f.shape == hubClone {
			source := f.source(triggerKey(f.triggerKind, tenant).name)
			r.put(m, source, fields{"data/value": r.fresh()})
			r.change(func() {
				for _, m := range r.members {
					m.inputs[source] = m.inputs[source].settled()
				}
			})
		}
	}
	time.Sleep(time.Second)
	for _, f := range r.families {
		for _, m := range r.members {
			r.createTriggerAt(m, triggerKey(f.triggerKind, tenant))
		}
	}
}
