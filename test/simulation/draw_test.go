package simulation

import (
	"fmt"
	"slices"

	"github.com/fleetgen/fleetgen/test/simulation/world"
)

// This file draws what a seed has: its families, its operations, and the objects that are there at first.

var shapes = []shape{
	ownObject, ownObject, ownObject, ownObject, ownObject, sharedObject, sharedObject, sharedObject, hubClone, hubClone, memberClone, listClones, listClones,
	labelPatch, labelPatch, clockPatch, floorPatch, annotationPatch, registryPatch, registryPatch, mirrorPatch, mirrorPatch, podPatch,
}

func (r *run) drawFamilies() {
	for _, name := range []string{"a", "b", "c", "d"}[:pick(r, 1, 2, 2, 3, 4)] {
		drawn := pick(r, shapes...)
		if len(r.families) > 0 && r.families[0].shape == clockPatch && r.chance(2) {
			drawn = pick(r, clockPatch, annotationPatch) // Each of these sees what the first has patched.
		}
		if len(r.families) > 0 && (r.families[0].oneShot || r.families[0].legacy) && r.chance(3) {
			drawn = listClones // These are rare, and can meet only in two families.
		}
		if drawn.patches() && drawn != clockPatch && r.has(drawn) {
			drawn = ownObject
		}
		r.families = append(r.families, r.drawFamily(name, drawn))
	}
}

// drawTenants draws many where their number is likely to matter.
func (r *run) drawTenants() {
	count := pick(r, 2, 3, 3, 4, 4, 4, 4, 8)
	if (r.has(hubClone) || r.has(registryPatch)) && r.chance(3) {
		count = 14
	}
	for i := range count {
		r.tenants = append(r.tenants, fmt.Sprint("n", i))
	}
}

func (r *run) has(s shape) bool {
	return slices.ContainsFunc(r.families, func(f *family) bool { return f.shape == s })
}

func (r *run) drawFamily(name string, s shape) *family {
	f := &family{name: name, shape: s, triggerKind: namespaces, generateExisting: r.chance(2), limit: 25, fleetLimit: 100}
	if s == ownObject && r.chance(4) || s == memberClone && r.chance(2) {
		f.legacy, f.hasModes = true, r.chance(2)
		return f
	}
	switch s {
	case ownObject, sharedObject, registryPatch, hubClone:
		f.triggerKind = pick(r, namespaces, namespaces, orders, configMaps)
	case listClones, memberClone:
		f.triggerKind = pick(r, namespaces, orders)
	case floorPatch:
		f.triggerKind = orders
	case mirrorPatch:
		f.triggerKind = deployments
	}
	f.oneShot = s == ownObject && r.chance(3)
	f.adopts = !s.patches() && !f.oneShot && r.chance(5)
	f.adoptsIdentical = !s.patches() && !f.oneShot && !f.adopts && r.chance(4)
	f.hasModes = !f.oneShot && r.chance(2)
	f.serverSide = !s.patches() && !f.oneShot && r.chance(6)
	f.disagrees = s == sharedObject && r.chance(4)
	f.waves = len(r.members) > 1 && (r.chance(3) || s.clones() && r.chance(3))
	f.stagesSources = f.waves && (s == hubClone || s == listClones) && !r.chance(4)
	f.limit, f.fleetLimit = pick(r, 1, 3, 25, 25), pick(r, 0, 4, 100, 100)
	return f
}

// operation is one thing that a user does.
type operation struct {
	weight int
	do     func(*run)
}

var allOperations = []operation{
	{12, (*run).createTrigger}, {4, (*run).deleteTrigger}, {8, (*run).toggleTrigger}, {20, (*run).editTrigger}, {1, (*run).breakTrigger},
	{20, (*run).editDownstream}, {10, (*run).deleteDownstream}, {1, (*run).takeName}, {3, (*run).freeName}, {12, (*run).editPatched},
	{1, (*run).copyDownstream}, {1, (*run).addFinalizer}, {3, (*run).removeFinalizer},
	{8, (*run).rotateSource}, {2, (*run).dropSource},
	{3, onFamily((*run).editPolicy)}, {1, onFamily((*run).editSelector)}, {1, onFamily((*run).deletePolicy)}, {3, onFamily((*run).restorePolicy)},
	{2, onFamily((*run).renamePolicy)}, {3, onFamily((*run).splitPolicy)}, {1, onFamily((*run).toggleSuspension)},
	{2, (*run).addException}, {1, (*run).endException}, {1, (*run).relabelMember}, {3, onFamily((*run).editMode)},
}

func onFamily(do func(*run, *family)) func(*run) {
	return func(r *run) { do(r, pick(r, r.families...)) }
}

// soloOperations have a round to themselves.
var soloOperations = []func(*run){
	(*run).answerSome, (*run).answerSome, (*run).answerSome, (*run).answerSome, onFamily((*run).checkPreview), onFamily((*run).checkPreview), (*run).checkRest,
	(*run).disownDownstream, (*run).onboardTenant, (*run).onboardTenant, (*run).toggleAbsence, (*run).toggleAbsence,
	(*run).checkReadyWhileWritesFail, (*run).checkReadyWhileAWatchIsRefused, (*run).toggleAdmissionPolicy,
	(*run).editWhileTriggersAreUnseen, (*run).deleteUnderAnException,
}

// drawOperations leaves some out, and makes some of the rare ones common, so that they meet.
func (r *run) drawOperations() {
	for i, op := range allOperations {
		times := op.weight
		switch {
		case i > 0 && r.chance(4):
			times = 0
		case times <= 3 && r.chance(6):
			times *= 4
		}
		r.operations = append(r.operations, slices.Repeat([]operation{op}, times)...)
	}
}

func (r *run) operate() { pick(r, r.operations...).do(r) }

// populate makes the sources, and the triggers that are older than the policies.
func (r *run) populate() {
	for _, f := range r.families {
		for _, source := range r.sourcesOf(f) {
			for _, m := range r.members {
				r.put(m, source, fields{"data/value": r.fresh(), "label/list": f.name})
			}
		}
	}
	r.createSomeTriggers()
}

func (r *run) createSomeTriggers() {
	for _, tenant := range r.tenants {
		for _, m := range r.members {
			if kind := pick(r, r.families...).triggerKind; r.chance(2) {
				r.createTriggerAt(m, triggerKey(kind, tenant))
			}
		}
	}
}

// sourcesOf returns all that a family may clone.
func (r *run) sourcesOf(f *family) (sources []key) {
	switch f.shape {
	case memberClone:
		return []key{f.source("")}
	case listClones:
		for _, entry := range listEntries {
			sources = append(sources, f.source(entry))
		}
	case hubClone:
		for _, tenant := range r.tenants {
			sources = append(sources, f.source(triggerKey(f.triggerKind, tenant).name))
		}
	}
	return sources
}

// triggerKey names a tenant's trigger of a kind.
func triggerKey(kind, tenant string) key {
	switch kind {
	case namespaces:
		return at(kind, "", tenant)
	case orders:
		return at(kind, tenant, "order-"+tenant)
	case deployments:
		return at(kind, tenant, "web")
	}
	return key{onHub: true, kind: configMaps, namespace: world.SourceNamespace, name: "team-" + tenant}
}
