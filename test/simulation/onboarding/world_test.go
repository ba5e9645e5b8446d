package onboarding

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/revision"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
	"github.com/fleetgen/fleetgen/test/simulation/process"
)

const namespace = "shop"

var (
	// Tenants are of a built-in group, since the hub in memory has no CRDs.
	tenants = memory.Kind{Resource: clusters.Resource{
		GroupVersionResource: schema.GroupVersionResource{Version: "v1", Resource: "tenants"}, Kind: "Tenant", Watchable: true,
	}}
	accounts = memory.Namespaced(schema.GroupVersionResource{Version: "v1", Resource: "serviceaccounts"}, "ServiceAccount")

	policies     = []string{"older", "younger"}
	tenantNames  = []string{"t0", "t1", "t2", "t3", "t4"}
	accountNames = []string{"a0", "a1", "a2"}
)

// edition is what a policy is told to do. For each Tenant that is "here" it makes a ConfigMap, and patches the account that
// the Tenant names: with the pull secrets "common" and POLICY-TENANT-SUFFIX, and with the label mode=POLICY if it has one.
type edition struct {
	suffix, limit int
	hasMode       bool
	suspended     bool
	// exempt is a Tenant that an exception covers, or "".
	exempt string
}

type world struct {
	*testing.T
	random      *rand.Rand
	hub, member *memory.Server
	process     *process.Process
	editions    map[string]edition

	// mu guards the rest.
	mu      sync.Mutex
	network *rand.Rand
	faulty  bool
	// own has what each account's owner has put in it, and not taken out.
	own        map[string]ownership
	writes     int
	violations []error
}

func newWorld(t *testing.T, seed uint64) *world {
	w := &world{
		T: t, random: rand.New(rand.NewPCG(seed, 0)), network: rand.New(rand.NewPCG(seed, 1)), editions: map[string]edition{}, own: map[string]ownership{},
		hub: memory.NewServer("hub", tenants), member: memory.NewServer("member", memory.ConfigMaps, accounts),
	}
	require.NoError(t, w.member.Put(memory.Namespaces.New("", namespace)))
	w.member.OnWrite(w.see)
	w.process = process.New(process.Options{Member: w.member, Hub: w.hub, TreatMember: w.treat, TreatHub: w.treat, SourceKinds: []string{"tenants"}})
	w.process.Start()
	for _, policy := range policies {
		w.set(policy, edition{limit: 2, hasMode: true})
		time.Sleep(2 * time.Second)
	}
	return w
}

func (w *world) treat(memory.Request) memory.Treatment {
	w.mu.Lock()
	defer w.mu.Unlock()
	delay := func() time.Duration { return time.Duration(w.network.IntN(40)) * time.Millisecond }
	treatment := memory.Treatment{Outward: delay(), Back: delay()}
	switch draw := w.network.IntN(10); {
	case w.faulty && draw == 0:
		treatment.Refusal = errors.New("connection refused")
	case w.faulty && draw == 1:
		treatment.Loss = errors.New("connection reset")
	}
	return treatment
}

func (w *world) set(policy string, e edition) {
	labels := "{}"
	if e.hasMode {
		labels = fmt.Sprintf(`{"mode": %q}`, policy)
	}
	compiled, err := revision.Compile(process.Reference(policy), &v1.PolicySpec{
		TriggerSource: v1.TriggerSourceHub, Prune: v1.Prune{Limit: new(int32(e.limit))},
		Evaluation: v1.Evaluation{Synchronize: v1.Toggle{Enabled: new(true)}},
		MatchConstraints: &admissionv1.MatchResources{ResourceRules: []admissionv1.NamedRuleWithOperations{{RuleWithOperations: admissionv1.RuleWithOperations{
			Operations: []admissionv1.OperationType{admissionv1.Create},
			Rule:       admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"tenants"}},
		}}}},
		MatchConditions: []admissionv1.MatchCondition{{Name: "here", Expression: `object.metadata.labels.cluster == cluster.name`}},
		Variables:       []v1.Variable{{Name: "name", Expression: fmt.Sprintf(`"%s-" + object.metadata.name`, policy)}},
		Generate: []v1.Generation{
			{Expression: `generator.apply("shop", [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": variables.name}}])`},
			{Expression: fmt.Sprintf(`generator.patch("shop", [{"apiVersion": "v1", "kind": "ServiceAccount",
				"metadata": {"name": object.metadata.labels.account, "labels": %s},
				"imagePullSecrets": [{"name": "common"}, {"name": variables.name + "-%d"}]}])`, labels, e.suffix)},
		},
	}, engine.Limits{})
	require.NoError(w, err)
	exception, err := engine.CompileException("e", &v1.PolicyExceptionSpec{
		MatchConditions: []admissionv1.MatchCondition{{Name: "one", Expression: fmt.Sprintf("object.metadata.name == %q", e.exempt)}},
	}, engine.Limits{})
	require.NoError(w, err)
	w.editions[policy] = e
	w.process.Set(policy, process.Spec{Revision: compiled, Suspended: e.suspended, Exceptions: []*engine.Exception{exception}})
}

func pick[T any](w *world, from ...T) T { return from[w.random.IntN(len(from))] }

func (w *world) operate(serial int) {
	switch draw := w.random.IntN(20); {
	case draw < 6:
		tenant := tenants.New("", pick(w, tenantNames...))
		tenant.SetLabels(map[string]string{"account": pick(w, accountNames...), "cluster": pick(w, process.MemberName, process.MemberName, "other")})
		require.NoError(w, w.hub.Put(tenant))
	case draw < 8:
		w.hub.Remove(tenants, "", pick(w, tenantNames...))
	case draw < 11:
		w.remakeAccount(pick(w, accountNames...))
	case draw < 15:
		w.member.Edit(accounts, namespace, pick(w, accountNames...), func(account *unstructured.Unstructured) {
			secrets, _ := account.Object["imagePullSecrets"].([]any)
			if len(secrets) > 0 {
				at := w.random.IntN(len(secrets))
				secrets = append(secrets[:at], secrets[at+1:]...)
			}
			account.Object["imagePullSecrets"] = append(secrets, map[string]any{"name": fmt.Sprint("own-", serial)})
		})
	case draw < 18:
		w.set(pick(w, policies...), edition{
			suffix: w.random.IntN(2), limit: pick(w, 0, 2, 25), hasMode: w.random.IntN(3) > 0, suspended: w.random.IntN(5) == 0, exempt: pick(w, "", "", "t0"),
		})
	default:
		w.process.Crash()
		w.process.Start()
	}
}

func (w *world) remakeAccount(name string) {
	w.member.Remove(accounts, namespace, name)
	account := accounts.New(namespace, name)
	account.SetLabels(pick(w, nil, map[string]string{"mode": "owners"}))
	account.Object["imagePullSecrets"] = []any{map[string]any{"name": pick(w, "own", "common")}}
	if w.random.IntN(6) > 0 {
		require.NoError(w, w.member.Put(account))
	}
}
