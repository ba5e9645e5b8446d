package access_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

func asItIs(*fixture) {}

func TestWhatAPolicyMayRead(t *testing.T) {
	for name, test := range map[string]struct {
		where         func(*fixture)
		read, refusal string
	}{
		"a source namespace of the hub":      {asItIs, `hub.list("v1", "secrets", "sources")`, ""},
		"another namespace of the hub":       {asItIs, `hub.list("v1", "secrets", "shop")`, "outside the hub's --source-namespaces"},
		"a cluster-scoped kind of the hub":   {asItIs, `hub.list("v1", "namespaces", "sources")`, "is cluster-scoped"},
		"the hub's namespace in a member":    {asItIs, `resource.list("v1", "secrets", "system")`, ""},
		"the hub's namespace in its cluster": {(*fixture).onTheHubsOwnCluster, `resource.list("v1", "secrets", "system")`, "protected"},
		"other credentials in its cluster":   {(*fixture).onTheHubsOwnCluster, `resource.list("v1", "secrets", "argocd")`, "protected"},
		"what lies beside credentials":       {(*fixture).onTheHubsOwnCluster, `resource.list("v1", "configmaps", "argocd")`, ""},
		"the hub's Leases":                   {(*fixture).onTheHubsOwnCluster, `resource.list("coordination.k8s.io/v1", "leases", "system")`, "protected"},
		"a tenant, its own namespace":        {(*fixture).namespaced, `resource.list("v1", "secrets")`, ""},
		"a tenant, a cluster-scoped kind":    {(*fixture).namespaced, `resource.list("v1", "namespaces")`, "reads only its own namespace"},
		"a kind that is not served":          {asItIs, `resource.list("v1", "pods", "shop")`, clusters.ErrNotServed.Error()},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			test.where(f)
			f.revise(f.generating(`{"count": string(size(` + test.read + `.items))}`))
			e, err := f.evaluate(f.addTrigger("shop"))
			if test.refusal != "" {
				require.ErrorContains(t, err, test.refusal)
				return
			}
			require.NoError(t, err)
			assert.Len(t, e.Objects, 1)
		})
	}
}

func TestListsLeaveOutCredentialsAndThePolicysOwnDownstreams(t *testing.T) {
	f := newFixture(t)
	f.onTheHubsOwnCluster()
	trigger := f.addTrigger("shop")
	f.generate(trigger)
	registration := memory.Secrets.New("shop", "registration")
	registration.SetLabels(map[string]string{v1.LabelMember: "true"})
	f.put(f.hub, memory.Secrets, registration)
	f.put(f.hub, memory.Secrets, memory.Secrets.New("system", "kubeconfig"))
	f.put(f.hub, memory.Secrets, memory.Secrets.New("shop", "visible"))

	f.revise(applying(`"shop"`, `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "names"},
		"data": {"names": resource.list("v1", "secrets", "").items.map(s, s.metadata.name).join(",")}}`))
	e, err := f.evaluate(trigger)
	require.NoError(t, err)
	assert.Equal(t, map[string]any{"names": "visible"}, e.Objects[0].Object.Object["data"])
}

func TestNothingIsWrittenAmongTheHubsCredentials(t *testing.T) {
	f := newFixture(t)
	f.revise(applying(`"system"`, secret(`{}`)))
	_, err := f.evaluate(f.addTrigger("shop"))
	require.NoError(t, err, "in another cluster that is a namespace like any other")

	f.onTheHubsOwnCluster()
	_, err = f.evaluate(f.addTrigger("shop"))
	require.ErrorContains(t, err, "protected")
}

func TestWhatIsNoTrigger(t *testing.T) {
	generatedBy := func(policy string, changes ...string) func(*fixture) access.Trigger {
		return func(f *fixture) access.Trigger {
			f.Policy.Name = policy
			generated := f.generate(f.addTrigger("shop"))
			f.Policy.Name = "policy"
			f.revise(append(changes, matching(`[""]`, `[secrets]`))...)
			return asTrigger(memory.Secrets, generated)
		}
	}
	const chaining = `evaluation: {skipBackgroundRequests: false}`
	for name, test := range map[string]struct {
		trigger func(*fixture) access.Trigger
		why     string
	}{
		"in the hub's namespace":        {func(f *fixture) access.Trigger { return f.addTrigger("system") }, "namespace system holds no triggers"},
		"in an excluded namespace":      {func(f *fixture) access.Trigger { return f.addTrigger("excluded") }, "namespace excluded holds no triggers"},
		"the cluster":                   {func(*fixture) access.Trigger { return access.Trigger{} }, "oncePerCluster decides whether the cluster or its objects are the triggers"},
		"its own downstream":            {generatedBy("policy", chaining), "a downstream never triggers its own policy"},
		"another's downstream":          {generatedBy("other"), "the hub generated it, and skipBackgroundRequests is not false"},
		"another's downstream, chained": {generatedBy("other", chaining), ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			e, err := f.evaluate(test.trigger(f))
			require.NoError(t, err)
			assert.Equal(t, test.why, e.Skipped)
		})
	}
}

func TestWhatWasMadeForAHubTriggerIsATriggerUntilItLoops(t *testing.T) {
	f := newFixture(t)
	f.onTheHubsOwnCluster()
	// feed makes the fixture's policy one that generates a Secret of its own name for each Secret on the hub.
	feed := func(policy string) {
		f.Policy.Name = policy
		f.revise(`triggerSource: Hub`, matching(`[""]`, `[secrets]`),
			applying(`"sources"`, `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "`+policy+`"}}`))
	}
	feed("first")
	byFirst := asTrigger(memory.Secrets, f.generate(asTrigger(memory.Secrets, f.put(f.hub, memory.Secrets, memory.Secrets.New("sources", "asked")))))
	e, err := f.evaluate(byFirst)
	require.NoError(t, err)
	assert.Equal(t, "a downstream never triggers its own policy", e.Skipped)

	feed("second")
	bySecond := asTrigger(memory.Secrets, f.generate(byFirst))
	feed("first")
	_, err = f.evaluate(bySecond)
	require.ErrorContains(t, err, "policies feed each other (first, second, and first again)")
}

func TestNamespacedPolicyReadsAsItsServiceAccount(t *testing.T) {
	f := newFixture(t)
	f.namespaced()
	f.revise(f.generating(`{"count": string(size(resource.list("v1", "secrets").items))}`))
	var users []string
	f.Member = f.member.Connect(func(request memory.Request) memory.Treatment {
		users = append(users, request.User)
		return memory.Treatment{}
	})
	_, err := f.evaluate(f.addTrigger("shop"))
	require.NoError(t, err)
	assert.Equal(t, []string{"system:serviceaccount:shop:fleetgen"}, users)
}

func TestTriggerKinds(t *testing.T) {
	for name, test := range map[string]struct {
		rule    string
		limit   int
		want    []string
		problem error
		open    bool
	}{
		"named":                 {rule: matching(`[""]`, `[secrets, configmaps]`), limit: 2, want: []string{"configmaps", "secrets"}},
		"one is missing":        {rule: matching(`[""]`, `[secrets, pods]`), limit: 2, want: []string{"secrets"}, problem: clusters.ErrNotServed},
		"noisy kinds, wildcard": {rule: matching(`["*"]`, `["*"]`), limit: 4, want: []string{"configmaps", "namespaces", "secrets", "widgets"}, open: true},
		"noisy kinds, by name":  {rule: matching(`[coordination.k8s.io]`, `[leases]`), limit: 1, want: []string{"leases"}},
		"too many":              {rule: matching(`["*"]`, `["*"]`), limit: 3, problem: access.ErrTooManyKinds},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.Trust.MaxTriggerKinds = test.limit
			f.revise(test.rule)
			kinds := f.Triggers().Kinds(t.Context())
			var names []string
			for _, resource := range kinds.Resources {
				names = append(names, resource.Resource)
			}
			assert.ElementsMatch(t, test.want, names)
			assert.Equal(t, test.open, kinds.Open)
			assert.ErrorIs(t, errors.Join(kinds.Problems...), test.problem)
		})
	}
}
