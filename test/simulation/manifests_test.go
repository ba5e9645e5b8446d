package simulation

import (
	"fmt"
	"slices"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/world"
)

// manualWave follows the canary, which is the first member.
const manualWave = "rest"

func selecting(label, value string) *v1.ClusterSelector {
	return &v1.ClusterSelector{MatchLabels: map[string]v1.LabelValue{label: v1.LabelValue(value)}}
}

// manifest returns the GeneratingPolicy with a version.
func (p *policy) manifest(v *version) *unstructured.Unstructured {
	f, kind := p.family, kinds[p.family.triggerKind]
	spec := v1.PolicySpec{
		MatchConstraints: &admissionv1.MatchResources{
			ObjectSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"on": "yes"}},
			ResourceRules: []admissionv1.NamedRuleWithOperations{{RuleWithOperations: admissionv1.RuleWithOperations{
				Operations: []admissionv1.OperationType{admissionv1.Create},
				Rule:       admissionv1.Rule{APIGroups: []string{kind.Group}, APIVersions: []string{kind.Version}, Resources: []string{kind.Resource.Resource}},
			}}},
		},
		MatchConditions:    []admissionv1.MatchCondition{{Name: "skip", Expression: fmt.Sprintf("object.metadata.name != %q", v.skipped)}},
		Variables:          []v1.Variable{{Name: "stamp", Expression: fmt.Sprintf("%q", v.stamp)}},
		Evaluation:         v1.Evaluation{Synchronize: v1.Toggle{Enabled: new(!f.oneShot)}, GenerateExisting: v1.Toggle{Enabled: &f.generateExisting}},
		Prune:              v1.Prune{Limit: new(int32(f.limit)), FleetLimit: new(int32(f.fleetLimit))},
		Mode:               v.mode,
		UseServerSideApply: f.serverSide,
		Suspend:            p.suspended,
	}
	for _, part := range v.parts {
		spec.Generate = append(spec.Generate, f.generation(v, part))
	}
	// The defaults that eachNamespace brings would change what the other families do.
	if v.isShort() && f.triggerKind == namespaces && f.generateExisting && !f.oneShot {
		spec.EachNamespace, spec.MatchConstraints, spec.Evaluation = spec.MatchConstraints.ObjectSelector, nil, v1.Evaluation{}
	}
	if v.tier != "" {
		spec.ClusterSelector = selecting("tier", v.tier)
	}
	if f.triggersOnHub() {
		spec.TriggerSource = v1.TriggerSourceHub
	}
	if f.shape == floorPatch {
		spec.MatchConstraints.NamespaceSelector = &metav1.LabelSelector{
			MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "floor", Operator: metav1.LabelSelectorOpDoesNotExist}},
		}
	}
	if f.adopts {
		spec.Adopt = v1.AdoptAlways
	}
	if f.adoptsIdentical {
		spec.Adopt = v1.AdoptIdentical
	}
	if p.replaces != nil {
		spec.Replaces = []string{p.replaces.name}
	}
	if f.waves {
		spec.Rollout = &v1.Rollout{Waves: []v1.Wave{{Name: "canary", ClusterSelector: selecting("wave", "canary")}, {Name: manualWave, Manual: true}}}
	}
	if f.stagesSources {
		spec.Rollout.Stage = []v1.Stage{v1.StageSources}
	}
	manifest := world.Policies.New("", p.name)
	manifest.Object["spec"] = world.Unstructured(&spec).Object
	return manifest
}

// generation returns the entry of spec.generate for one part, without CEL if the version is short and the shape needs none.
func (f *family) generation(v *version, part string) v1.Generation {
	patch := func(format string, values ...any) v1.Generation {
		return v1.Generation{Patch: true, Object: &runtime.RawExtension{Raw: fmt.Appendf(nil, format, values...)}}
	}
	switch {
	case v.isShort() && f.shape == listClones:
		copies := &v1.Copy{Kind: "Secret", Labels: map[string]string{"list": f.name}}
		if f.triggersOnHub() {
			copies.ToNamespace = commons
		}
		return v1.Generation{Copy: copies}
	case v.isShort() && f.shape == labelPatch:
		return patch(`{"apiVersion": "v1", "kind": "Namespace", "metadata": {"labels": {%s}}}`, v.patchedLabel(part))
	}
	return v1.Generation{Expression: f.expression(v, part)}
}

// legacyManifest returns the ClusterPolicy that has some rules.
func legacyManifest(name string, rules []*policy) *unstructured.Unstructured {
	var list []any
	for _, p := range rules {
		f := p.family
		generate := map[string]any{
			"apiVersion": "v1", "namespace": "{{request.object.metadata.name}}", "synchronize": true, "generateExisting": f.generateExisting,
		}
		if f.shape == memberClone {
			generate["kind"], generate["name"] = "Secret", f.name
			generate["clone"] = map[string]any{"namespace": vault, "name": f.name}
		} else {
			generate["kind"], generate["name"] = "ConfigMap", f.name+p.latest.parts[0]+"-{{request.object.metadata.name}}"
			generate["data"] = map[string]any{"data": map[string]any{"stamp": p.latest.stamp, "value": "{{request.object.metadata.labels.value}}"}}
		}
		resources := map[string]any{"kinds": []any{"Namespace"}, "selector": map[string]any{"matchLabels": map[string]any{"on": "yes"}}}
		list = append(list, map[string]any{"name": p.rule, "match": map[string]any{"any": []any{map[string]any{"resources": resources}}}, "generate": generate})
	}
	manifest := world.ClusterPolicies.New("", name)
	manifest.Object["spec"] = map[string]any{"rules": list}
	if rules[0].family.hasModes {
		manifest.SetAnnotations(map[string]string{v1.AnnotationMode: string(rules[0].latest.mode)})
	}
	return manifest
}

// exception exempts the triggers of one name from some policies.
type exception struct {
	name, trigger string
	policies      []string
}

// covers reports false for nil, which stands for an exception that is not in force.
func (e *exception) covers(p *policy, trigger string) bool {
	if e == nil || e.trigger != trigger {
		return false
	}
	return slices.Contains(e.policies, p.name) || !p.family.legacy && slices.ContainsFunc(e.policies, p.is)
}

// manifest returns the PolicyException. It never expires if the time is zero.
func (e *exception) manifest(expires time.Time) *unstructured.Unstructured {
	spec := v1.PolicyExceptionSpec{
		MatchConditions: []admissionv1.MatchCondition{{Name: "one", Expression: fmt.Sprintf("object.metadata.name == %q", e.trigger)}},
	}
	for _, name := range e.policies {
		spec.PolicyRefs = append(spec.PolicyRefs, v1.ExceptedPolicy{Kind: v1.KindGeneratingPolicy, Name: name})
	}
	if !expires.IsZero() {
		spec.ExpiresAt = &metav1.Time{Time: expires}
	}
	manifest := world.Exceptions.New(world.HubNamespace, e.name)
	manifest.Object["spec"] = world.Unstructured(&spec).Object
	return manifest
}
