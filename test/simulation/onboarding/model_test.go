// Package onboarding runs the member loop on fake time with triggers on the hub and with patches, under seeded changes,
// restarts and faults. Its model judges each write to an account, and at quiet points predicts the objects and Ready.
package onboarding

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
	"github.com/fleetgen/fleetgen/test/simulation/process"
)

var seeds = flag.Uint64("seeds", 12, "how many seeds to run")

// ownership is an account as its owner alone would have it.
type ownership struct {
	secrets sets.Set[string]
	mode    string
}

func secretsOf(account *unstructured.Unstructured) (names []string) {
	secrets, _ := account.Object["imagePullSecrets"].([]any)
	for _, secret := range secrets {
		names = append(names, secret.(map[string]any)["name"].(string))
	}
	return names
}

// see follows the owners' writes, and judges the hub's.
func (w *world) see(write memory.Write) {
	w.mu.Lock()
	defer w.mu.Unlock()
	before, after := write.Before, write.After
	if write.Remote {
		w.writes++
	}
	switch {
	case write.Resource != accounts.GroupVersionResource:
	case write.Remote && (before == nil || after == nil):
		w.violations = append(w.violations, errors.New("the hub made or deleted an account"))
	case write.Remote:
		if lost := w.own[after.GetName()].secrets.Difference(sets.New(secretsOf(after)...)); len(lost) > 0 {
			w.violations = append(w.violations, fmt.Errorf("the hub took %v from %s", sets.List(lost), after.GetName()))
		}
	case before == nil:
		w.own[after.GetName()] = ownership{sets.New(secretsOf(after)...), after.GetLabels()["mode"]}
	case after != nil:
		was, is := sets.New(secretsOf(before)...), sets.New(secretsOf(after)...)
		w.own[after.GetName()].secrets.Delete(sets.List(was.Difference(is))...).Insert(sets.List(is.Difference(was))...)
	}
}

// prediction is what is to be once nothing is held, suspended or exempt.
type prediction struct {
	configMaps []string
	accounts   map[string]ownership
	// reasons has those that each policy may give, if it is not Ready.
	reasons map[string][]string
}

func (w *world) predict() prediction {
	p := prediction{accounts: map[string]ownership{}, reasons: map[string][]string{}}
	w.mu.Lock()
	for name, own := range w.own {
		p.accounts[name] = ownership{own.secrets.Clone(), own.mode}
	}
	w.mu.Unlock()
	for _, policy := range policies {
		for _, tenant := range w.hub.Objects(tenants) {
			name, target := policy+"-"+tenant.GetName(), tenant.GetLabels()["account"]
			if tenant.GetLabels()["cluster"] != process.MemberName {
				continue
			}
			p.configMaps = append(p.configMaps, name)
			if w.member.Object(accounts, namespace, target) == nil {
				p.reasons[policy] = append(p.reasons[policy], v1.ReasonWaiting)
				continue
			}
			account := p.accounts[target]
			account.secrets.Insert("common", fmt.Sprint(name, "-", w.editions[policy].suffix))
			switch {
			case !w.editions[policy].hasMode:
			case account.mode == "older" && policy == "younger":
				p.reasons[policy] = append(p.reasons[policy], v1.ReasonConflict)
			default:
				account.mode = policy
			}
			p.accounts[target] = account
		}
	}
	return p
}

// settle heals the network, lifts suspensions and exceptions, and approves what is held.
func (w *world) settle(met map[string]int) {
	w.setFaulty(false)
	for _, policy := range policies {
		if e := w.editions[policy]; e.suspended || e.exempt != "" {
			e.suspended, e.exempt = false, ""
			w.set(policy, e)
		}
	}
	for range 4 {
		time.Sleep(time.Minute)
		for _, policy := range policies {
			if status := w.process.Stored(policy).Status; status.Held != nil {
				require.False(w, meta.IsStatusConditionTrue(status.Conditions, v1.ConditionReady))
				w.process.Approve(policy)
				met["holds"]++
			}
		}
	}
	time.Sleep(time.Minute)
}

func (w *world) setFaulty(faulty bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.faulty = faulty
}

func (w *world) check(met map[string]int) {
	p := w.predict()
	var configMaps []string
	for _, object := range w.member.Objects(memory.ConfigMaps) {
		configMaps = append(configMaps, object.GetName())
	}
	require.ElementsMatch(w, p.configMaps, configMaps)
	if len(p.reasons["older"]) > 0 && len(p.reasons["younger"]) > 0 { // an earlier patch of the older may still have the label
		p.reasons["younger"] = append(p.reasons["younger"], v1.ReasonConflict)
	}
	for _, policy := range policies {
		ready := meta.FindStatusCondition(w.process.Stored(policy).Status.Conditions, v1.ConditionReady)
		if len(p.reasons[policy]) == 0 {
			p.reasons[policy] = []string{v1.ReasonEnforced}
		}
		require.Contains(w, p.reasons[policy], ready.Reason, "%s: %s", policy, ready.Message)
		met[ready.Reason]++
	}
	// As with downstreams, what a patch replaces stays while that cannot be written.
	exact := !slices.ContainsFunc(policies, func(policy string) bool { return p.reasons[policy][0] != v1.ReasonEnforced })
	for _, account := range w.member.Objects(accounts) {
		want, record := p.accounts[account.GetName()], account.GetAnnotations()[v1.AnnotationPatches]
		require.Subset(w, secretsOf(account), sets.List(want.secrets), record)
		if exact {
			require.ElementsMatch(w, sets.List(want.secrets), secretsOf(account), record)
			require.Equal(w, want.mode, account.GetLabels()["mode"], record)
			require.True(w, record == "" || slices.ContainsFunc(secretsOf(account), func(name string) bool { return strings.Contains(name, "er-t") }), record)
			met["exact predictions"]++
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	require.NoError(w, errors.Join(w.violations...))
}

func (w *world) written() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.writes
}

func TestSeededTenantsAndPatchesFollowTheModel(t *testing.T) {
	met := map[string]int{}
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w := newWorld(t, seed)
				defer w.process.Stop()
				for round := range 25 {
					w.setFaulty(w.random.IntN(3) == 0)
					for step := range 1 + w.random.IntN(6) {
						w.operate(10*round + step)
						time.Sleep(pick(w, 0, 30*time.Millisecond, time.Second))
					}
					w.settle(met)
					w.check(met)
				}
				writes := w.written()
				w.process.Crash()
				w.process.Start()
				time.Sleep(time.Minute)
				require.Equal(t, writes, w.written(), "writes after a restart")
			})
		})
	}
	for _, what := range []string{"holds", "exact predictions", v1.ReasonEnforced, v1.ReasonConflict, v1.ReasonWaiting} {
		require.NotZero(t, met[what], what)
	}
}
