package simulation

import (
	"fmt"
	"hash/fnv"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/test/simulation/model"
	"github.com/fleetgen/fleetgen/test/simulation/process"
)

// What has been compiled is kept for all seeds, which run one after another.
var (
	compiled   = map[string]*engine.Policy{}
	exceptions = map[string][]*engine.Exception{"": nil}
)

// specOf says in the hub's terms what the model's policy means.
func specOf(policy model.Policy) process.Spec {
	spec := &v1.PolicySpec{
		MatchConstraints: matchOf(policy.Spec), UseServerSideApply: policy.ServerSide,
		Evaluation: v1.Evaluation{
			Synchronize: v1.Toggle{Enabled: new(policy.Role != model.Greeter)}, GenerateExisting: v1.Toggle{Enabled: &policy.GenerateExisting},
			OrphanDownstreamOnPolicyDelete: v1.Toggle{Enabled: &policy.Orphan},
		},
		Prune: v1.Prune{Clones: policy.PruneClones, Limit: new(int32(policy.Limit))},
	}
	if policy.Always {
		spec.Prune.Approval = v1.ApprovalAlways
	}
	if !policy.BrakeDeletion {
		spec.Prune.OnPolicyDelete = v1.PolicyDeleteDelete
	}
	if policy.Counted {
		spec.Prune.FleetLimit = new(int32(1000))
	}
	if !policy.WideCondition {
		spec.MatchConditions = []admissionv1.MatchCondition{{Name: "near", Expression: `object.metadata.labels.zone != "far"`}}
	}
	for _, expression := range expressionsOf(policy.Spec) {
		spec.Generate = append(spec.Generate, v1.Generation{Expression: expression})
	}
	program := fmt.Sprint(spec.Generate, policy.WideCondition, policy.WideSelector, policy.OnUpdate)
	if compiled[program] == nil {
		compiled[program] = must(engine.Compile(spec, engine.Options{}))
	}
	name := fnv.New64a()
	fmt.Fprint(name, policy.Spec)
	return process.Spec{
		Revision: &access.Revision{Name: fmt.Sprintf("%s-%x", policy.Role, name.Sum64()), Spec: spec, Policy: compiled[program]},
		Removal:  policy.Removal, Suspended: policy.Suspended, Exceptions: exceptionsFor(policy.Exempt),
	}
}

func matchOf(spec model.Spec) *admissionv1.MatchResources {
	kind, tiers := kinds[spec.Role.TriggerKind()], []string{"gold"}
	if spec.WideSelector {
		tiers = append(tiers, "silver")
	}
	rule := admissionv1.RuleWithOperations{
		Operations: []admissionv1.OperationType{admissionv1.Create},
		Rule:       admissionv1.Rule{APIGroups: []string{kind.Group}, APIVersions: []string{kind.Version}, Resources: []string{kind.GroupResource().Resource}},
	}
	if spec.OnUpdate {
		rule.Operations = append(rule.Operations, admissionv1.Update)
	}
	return &admissionv1.MatchResources{
		ResourceRules:  []admissionv1.NamedRuleWithOperations{{RuleWithOperations: rule}},
		ObjectSelector: &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "tier", Operator: "In", Values: tiers}}},
	}
}

func expressionsOf(spec model.Spec) []string {
	const (
		labels = "object.metadata.labels"
		beside = "generator.apply(object.metadata.namespace, %s)"
		inside = "generator.apply(object.metadata.name, %s)"
	)
	object := func(name, data string) string {
		return fmt.Sprintf(`{"apiVersion": %q, "kind": %q, "metadata": {"name": %s}, "data": {"version": "%d", %s}}`,
			kinds[spec.Kind].GroupVersion(), spec.Kind, name, spec.Version, data)
	}
	numbers := fmt.Sprintf("lists.range(int(%s.copies)).filter(i, i < %d)", labels, spec.Most)
	switch spec.Role {
	case model.Copier:
		copies := fmt.Sprintf("%s.filter(i, i < int(settings.most)).map(i, %s)", numbers,
			object(`object.metadata.name + "-copy-" + string(i)`, `"stamp": settings.stamp, "value": `+labels+".value"))
		return []string{fmt.Sprintf(`[resource.get("v1", "configmaps", %q, %q).data].all(settings, `+beside+")",
			model.Settings.Namespace, model.Settings.Name, copies)}
	case model.Fetcher:
		return []string{
			fmt.Sprintf(inside, numbers+".map(i, "+object(`"part-" + string(i)`, `"value": `+labels+".value")+")"),
			fmt.Sprintf(inside, fmt.Sprintf(`[hub.get("v1", "secrets", %q, %q)]`, model.Fetched.Namespace, model.Fetched.Name)),
		}
	case model.Sharer:
		return []string{fmt.Sprintf("generator.apply(%q, [int(%s.copies)].map(i, %s))", model.Commons, labels,
			object(`"team-" + `+labels+".team", `"value": `+labels+".shade"))}
	case model.Lister:
		cluster := "resource"
		if spec.FromHub {
			cluster = "hub"
		}
		return []string{fmt.Sprintf(beside, fmt.Sprintf(`[%s.list("v1", "secrets", %q)]`, cluster, model.Sources))}
	}
	return []string{fmt.Sprintf(beside,
		`[{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "greeting-" + `+labels+`.serial}, "data": {"value": "hello"}}]`)}
}

func exceptionsFor(name string) []*engine.Exception {
	if _, known := exceptions[name]; !known {
		spec := &v1.PolicyExceptionSpec{MatchConditions: []admissionv1.MatchCondition{{Name: "named", Expression: fmt.Sprintf("object.metadata.name == %q", name)}}}
		exceptions[name] = []*engine.Exception{must(engine.CompileException(name, spec, engine.Limits{}))}
	}
	return exceptions[name]
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
