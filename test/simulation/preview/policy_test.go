package preview

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/controller/revision"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/test/simulation/process"
)

const policyName = "policy"

// policy is a choice for each part of a spec. Its triggers are ConfigMaps with the label "tier".
type policy struct {
	synchronize, generateExisting, serverSide, adopt bool
	operations                                       []admissionv1.OperationType
	tiers                                            []string
	// below is the least size that does not match.
	below int
	// Each trigger makes size objects with this suffix, and shares one with the others in its namespace if shared is set.
	suffix  string
	shared  bool
	clones  bool
	version int
	limit   int32
}

// edits each change one choice.
var edits = []func(*policy, *rand.Rand){
	func(p *policy, r *rand.Rand) { p.synchronize = r.IntN(3) > 0 },
	func(p *policy, r *rand.Rand) { p.generateExisting = r.IntN(2) > 0 },
	func(p *policy, r *rand.Rand) { p.serverSide = r.IntN(3) == 0 },
	func(p *policy, r *rand.Rand) { p.adopt = r.IntN(4) == 0 },
	func(p *policy, r *rand.Rand) {
		p.operations = pick(r, []admissionv1.OperationType{"CREATE"}, []admissionv1.OperationType{"CREATE", "UPDATE"}, []admissionv1.OperationType{"UPDATE"})
	},
	func(p *policy, r *rand.Rand) { p.tiers = pick(r, tiers, tiers[:1], tiers[:2], tiers[1:]) },
	func(p *policy, r *rand.Rand) { p.below = 2 + r.IntN(2) },
	func(p *policy, r *rand.Rand) { p.suffix = pick(r, "x", "y") },
	func(p *policy, r *rand.Rand) { p.shared = r.IntN(2) > 0 },
	func(p *policy, r *rand.Rand) { p.clones = r.IntN(2) > 0 },
	func(p *policy, r *rand.Rand) { p.limit = pick[int32](r, 0, 3, 25) },
}

func (p policy) matchesLike(other policy) bool {
	return slices.Equal(p.tiers, other.tiers) && slices.Equal(p.operations, other.operations) && p.below == other.below &&
		p.generateExisting == other.generateExisting
}

func (p policy) spec() *v1.PolicySpec {
	configMap := func(name, value string) string {
		return fmt.Sprintf(`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": %s}, "data": {"value": %s}}`, name, value)
	}
	own := configMap(fmt.Sprintf(`object.metadata.name + "-%s" + string(i)`, p.suffix), fmt.Sprintf(`"v%d"`, p.version/3))
	lists := []string{`[0, 1].filter(i, i < int(object.data.size)).map(i, ` + own + `)`}
	// Triggers that are served once write in no order, so only synchronized ones may disagree.
	if p.shared && p.synchronize {
		lists = append(lists, "["+configMap(`"shared"`, `object.metadata.name`)+"]")
	} else if p.shared {
		lists = append(lists, "["+configMap(`"shared"`, `"same"`)+"]")
	}
	if p.clones {
		lists = append(lists, `[resource.get("v1", "secrets", "`+sources+`", "source")]`)
	}
	spec := &v1.PolicySpec{
		MatchConstraints: &admissionv1.MatchResources{
			ObjectSelector: &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "tier", Operator: "In", Values: p.tiers}}},
			ResourceRules: []admissionv1.NamedRuleWithOperations{{RuleWithOperations: admissionv1.RuleWithOperations{
				Operations: p.operations, Rule: admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"configmaps"}},
			}}},
		},
		MatchConditions:    []admissionv1.MatchCondition{{Name: "small", Expression: fmt.Sprintf(`int(object.data.size) < %d`, p.below)}},
		Evaluation:         v1.Evaluation{Synchronize: v1.Toggle{Enabled: &p.synchronize}, GenerateExisting: v1.Toggle{Enabled: &p.generateExisting}},
		UseServerSideApply: p.serverSide, Prune: v1.Prune{Limit: &p.limit},
		// Every version is a revision of its own.
		Variables: []v1.Variable{{Name: "version", Expression: fmt.Sprint(p.version)}},
	}
	if p.adopt {
		spec.Adopt = v1.AdoptAlways
	}
	for _, list := range lists {
		spec.Generate = append(spec.Generate, v1.Generation{Expression: `generator.apply(object.data.target, ` + list + `)`})
	}
	return spec
}

func (r *run) compile(p policy) *access.Revision {
	compiled, err := revision.Compile(process.Reference(policyName), p.spec(), engine.Limits{})
	require.NoError(r.t, err)
	r.revisions[compiled.Name] = compiled
	return compiled
}

func (r *run) exception() *engine.Exception {
	conditions := []admissionv1.MatchCondition{{Name: "exempt", Expression: `has(object.data.exempt)`}}
	exception, err := engine.CompileException("exempt", &v1.PolicyExceptionSpec{MatchConditions: conditions}, engine.Limits{})
	require.NoError(r.t, err)
	return exception
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }
