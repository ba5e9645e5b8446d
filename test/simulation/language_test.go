package simulation

import (
	"fmt"
	"strings"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/world"
)

// This file has the few things that the simulation's policies can say. Each is given twice, side by side: as the CEL that
// the hub runs, and as the outputs that it means.

// Each member has these namespaces beside those of its tenants.
const (
	commons = "commons"
	vault   = "vault"
)

var (
	registryKey = at(configMaps, commons, "registry")
	listEntries = []string{"l0", "l1", "l2"}
)

// shape is what a policy does for each trigger.
type shape string

const (
	// These make objects.
	ownObject    shape = "an object for each trigger"
	sharedObject shape = "an object for each team"
	hubClone     shape = "a clone from the hub"
	memberClone  shape = "a clone from the member"
	listClones   shape = "clones of a list on the hub"

	// These patch.
	labelPatch      shape = "a patch of the trigger's labels"
	clockPatch      shape = "a patch of the time onto the trigger"
	floorPatch      shape = "a patch of a label that the trigger's namespace lacks"
	annotationPatch shape = "a patch that hands the trigger's annotations on"
	registryPatch   shape = "a patch of one object by all triggers"
	mirrorPatch     shape = "a patch of the trigger's image"
	podPatch        shape = "a patch of a variable and a quantity"
)

func (s shape) patches() bool { return strings.HasPrefix(string(s), "a patch") }
func (s shape) clones() bool  { return s == hubClone || s == memberClone || s == listClones }

// hasParts reports whether a policy can have either or both of the parts x and y. Otherwise it has x alone.
func (s shape) hasParts() bool {
	return s == ownObject || s == sharedObject || s == labelPatch || s == podPatch
}

// family is a policy with all that it is renamed to and split into. No two families concern the same object or field.
type family struct {
	name  string
	shape shape
	// triggerKind is configMaps for triggers on the hub.
	triggerKind string

	generateExisting, oneShot, adopts, serverSide, legacy, waves, stagesSources bool
	// hasModes lets its policies observe or protect, and adoptsIdentical has them adopt what is as they want it.
	hasModes, adoptsIdentical bool
	// disagrees has each trigger of a shared object want it otherwise.
	disagrees         bool
	limit, fleetLimit int

	// named counts the names that have been given out.
	named int
	// legacyPolicy names the ClusterPolicy that has the family's rules, if there is one.
	legacyPolicy string
	// abandoned is true once patched fields may have been left as they are for good.
	abandoned bool
}

func (f *family) triggersOnHub() bool { return f.triggerKind == configMaps }

// version is what an edit can change.
type version struct {
	// stamp is new with each revision, and shows in what is generated.
	stamp string
	parts []string
	// skipped names a trigger that a condition excludes.
	skipped string
	// tier is that of the members that are selected, or empty for all.
	tier string
	mode v1.Mode
}

// selects reports false for nil, which stands for a policy that does not exist.
func (v *version) selects(tier string) bool { return v != nil && (v.tier == "" || v.tier == tier) }

// takesFromSecret tells the versions of a podPatch whose variable comes from a Secret.
func (v *version) takesFromSecret() bool { return v.stamp[len(v.stamp)-1]%2 == 0 }

// isShort tells the versions that are written in the short form, as far as that goes. So edits switch between the forms.
func (v *version) isShort() bool { return v.stamp[len(v.stamp)-1] < '5' }

// patchedLabel returns the label that one part of a labelPatch sets, as an entry of a map in CEL or JSON.
func (v *version) patchedLabel(part string) string {
	return map[string]string{"x": `"level": "restricted"`, "y": fmt.Sprintf(`"stamp": %q`, v.stamp)}[part]
}

// output is one object or patch that a trigger asks for.
type output struct {
	target key
	fields fields
	// input, if it has a kind, is another object on which the output depends. derive returns its fields, or nil for no output.
	input  key
	derive func(input *object) fields
}

// expression returns the CEL for one part.
func (f *family) expression(v *version, part string) string {
	home := map[string]string{namespaces: "object.metadata.name", configMaps: `"commons"`}[f.triggerKind]
	if home == "" {
		home = "object.metadata.namespace"
	}
	call := func(function, namespace, kind, rest string, values ...any) string {
		gvk := fmt.Sprintf(`"apiVersion": %q, "kind": %q`, kinds[kind].GroupVersion(), kinds[kind].Kind)
		return fmt.Sprintf(`generator.%s(%s, [{%s, %s}])`, function, namespace, gvk, fmt.Sprintf(rest, values...))
	}
	const pod = `"metadata": {"name": "web"}, "spec": {"template": {"spec": %s}}`
	name := f.name + part
	switch f.shape {
	case ownObject:
		return call("apply", home, configMaps,
			`"metadata": {"name": "%s-" + object.metadata.name}, "data": {"stamp": %q, "value": object.metadata.labels.value}`, name, v.stamp)
	case sharedObject:
		return call("apply", `"commons"`, configMaps,
			`"metadata": {"name": "%s-" + object.metadata.labels.team}, "data": {"stamp": %q, "value": %t ? object.metadata.name : "all"}`, name, v.stamp, f.disagrees)
	case hubClone:
		return fmt.Sprintf(`generator.apply(%s, [hub.get("v1", "secrets", %q, "%s-" + object.metadata.name)])`, home, world.SourceNamespace, f.name)
	case memberClone:
		return fmt.Sprintf(`generator.apply(%s, [resource.get("v1", "secrets", %q, %q)])`, home, vault, f.name)
	case listClones:
		return fmt.Sprintf(`generator.apply(%s, [hub.list("v1", "secrets", %q, {"list": %q})])`, home, world.SourceNamespace, f.name)
	case labelPatch:
		return call("patch", `""`, namespaces, `"metadata": {"name": object.metadata.name, "labels": {%s}}`, v.patchedLabel(part))
	case clockPatch:
		return call("patch", `""`, namespaces, `"metadata": {"name": object.metadata.name, "annotations": {%q: string(time.now())}}`, clockPrefix+f.name)
	case floorPatch:
		return call("patch", `""`, namespaces, `"metadata": {"name": object.metadata.namespace, "labels": {"floor": "baseline"}}`)
	case annotationPatch:
		return call("patch", home, accounts, `"metadata": {"name": "app", "annotations": object.metadata.annotations}`)
	case registryPatch:
		return call("patch", `"commons"`, configMaps, `"metadata": {"name": "registry"}, "data": {object.metadata.name: %q}`, v.stamp)
	case mirrorPatch:
		return call("patch", home, deployments, pod, `{"containers": object.spec.template.spec.containers.map(c,
			{"name": c.name, "image": c.image.startsWith("mirror/") ? c.image : "mirror/" + c.image})}`)
	}
	if part == "y" {
		return call("patch", home, deployments, pod, `{"volumes": [{"name": "scratch", "emptyDir": {"sizeLimit": "1024Mi"}}]}`)
	}
	value := fmt.Sprintf(`"value": %q`, v.stamp)
	if v.takesFromSecret() {
		value = fmt.Sprintf(`"valueFrom": {"secretKeyRef": {"name": %q, "key": "url"}}`, v.stamp)
	}
	return call("patch", home, deployments, pod, `{"containers": [{"name": "app", "env": [{"name": "PROXY", `+value+`}]}]}`)
}

// outputs returns what one part asks for. The trigger is as its owner wrote it, without any patch.
func (f *family) outputs(v *version, part string, trigger key, t *object) []output {
	home := map[string]string{namespaces: trigger.name, configMaps: commons}[f.triggerKind]
	if home == "" {
		home = trigger.namespace
	}
	one := func(target key, want fields) []output { return []output{{target: target, fields: want}} }
	cloneOf := func(source key) output {
		return output{target: at(secrets, home, source.name), input: source, derive: func(s *object) fields {
			if s == nil || f.shape == listClones && s.fields["label/list"] != f.name {
				return nil
			}
			return s.body()
		}}
	}
	name, namespace, web := f.name+part, at(namespaces, "", home), at(deployments, home, "web")
	switch f.shape {
	case ownObject:
		return one(at(configMaps, home, name+"-"+trigger.name), fields{"data/stamp": v.stamp, "data/value": t.fields["label/value"]})
	case sharedObject:
		value := map[bool]string{true: trigger.name, false: "all"}[f.disagrees]
		return one(at(configMaps, commons, name+"-"+t.fields["label/team"]), fields{"data/stamp": v.stamp, "data/value": value})
	case hubClone:
		return []output{cloneOf(f.source(trigger.name))}
	case memberClone:
		return []output{cloneOf(f.source(""))}
	case listClones:
		var clones []output
		for _, entry := range listEntries {
			clones = append(clones, cloneOf(f.source(entry)))
		}
		return clones
	case labelPatch:
		return one(namespace, map[string]fields{"x": {"label/level": "restricted"}, "y": {"label/stamp": v.stamp}}[part])
	case clockPatch:
		return one(namespace, fields{"annotation/" + clockPrefix + f.name: "set"})
	case floorPatch:
		return []output{{target: namespace, input: namespace, derive: func(n *object) fields {
			if n == nil || n.fields["label/floor"] != "" {
				return nil
			}
			return fields{"label/floor": "baseline"}
		}}}
	case annotationPatch:
		return one(at(accounts, home, "app"), fields{"annotation/contact": t.fields["annotation/contact"]})
	case registryPatch:
		return one(registryKey, fields{"data/" + trigger.name: v.stamp})
	case mirrorPatch:
		return one(web, fields{"image": "mirror/" + t.fields["image"]})
	}
	switch {
	case part == "y":
		return one(web, fields{"size": "1Gi"})
	case v.takesFromSecret():
		return one(web, fields{"variableFrom": v.stamp})
	}
	return one(web, fields{"variable": v.stamp})
}

// source returns the Secret that is cloned for a trigger, or for an entry of a list.
func (f *family) source(name string) key {
	if f.shape == memberClone {
		return at(secrets, vault, f.name)
	}
	return key{onHub: true, kind: secrets, namespace: world.SourceNamespace, name: f.name + "-" + name}
}

// matches reports whether an object, which may be nil, is a trigger.
func (v *version) matches(trigger key, t *object) bool {
	return t != nil && t.fields["label/on"] == "yes" && trigger.name != v.skipped
}

// failsFor reports whether the evaluation for a trigger fails.
func (f *family) failsFor(t *object) bool {
	return f.shape == ownObject && t != nil && t.fields["label/value"] == ""
}
