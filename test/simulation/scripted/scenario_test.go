// Package scripted plays, with the whole hub on fake time, single cases that the seeded runs do not come to.
package scripted

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr/funcr"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
	"github.com/fleetgen/fleetgen/test/simulation/world"
)

const namespace, sources = "shop", "sources"

// scenario is a running hub and one member. A policy's triggers are the ConfigMaps labelled trigger=POLICY, and for each
// it generates the Secret of the same name.
type scenario struct {
	t           *testing.T
	world       *world.World
	member, hub *memory.Server
	// fault is what becomes of each request to the member.
	fault atomic.Pointer[func(memory.Request) memory.Treatment]
}

// setting is how a scenario differs from the usual one.
type setting struct {
	// tinyCache has the hub read every object anew.
	tinyCache bool
	// log, if set, is given each line of the hub's log, which has every warning.
	log func(line string)
	// treatSources, if set, is what becomes of each request for the hub's sources.
	treatSources func(memory.Request) memory.Treatment
}

func play(t *testing.T, script func(*scenario)) { playWith(t, setting{}, script) }

func playWith(t *testing.T, setting setting, script func(*scenario)) {
	world.InBubble(t, func(t *testing.T) {
		s := &scenario{t: t}
		s.heal()
		options := world.Options{Members: 1, Kinds: []memory.Kind{orders, settings}, Flags: []string{"--source-namespaces=" + sources}}
		if setting.tinyCache {
			options.Flags = append(options.Flags, "--cache-size=1")
		}
		if setting.log != nil {
			options.Log = funcr.New(func(_, line string) { setting.log(line) }, funcr.Options{})
		}
		options.Treat = func(call world.Call) memory.Treatment {
			switch {
			case call.Cluster != world.HubName:
				return (*s.fault.Load())(call.Request)
			case call.Namespace == sources && setting.treatSources != nil:
				return setting.treatSources(call.Request)
			}
			return memory.Treatment{}
		}
		s.world = world.New(t, options)
		s.member, s.hub = s.world.Members[0], s.world.Hub
		require.NoError(t, s.member.Put(memory.Namespaces.New("", namespace)))
		require.NoError(t, s.hub.Put(memory.Namespaces.New("", sources)))
		s.world.Register(world.MemberName(0), nil)
		s.world.Start()
		time.Sleep(time.Second)
		script(s)
	})
}

// set stores a policy.
func (s *scenario) set(policy string, spec *v1.PolicySpec) {
	manifest := world.Policies.New("", policy)
	manifest.Object["spec"] = world.Unstructured(spec).Object
	s.world.Apply(world.Policies, manifest)
}

// exempt stores an exception from the policy "policy", for the triggers of which a condition holds.
func (s *scenario) exempt(condition string) {
	manifest := world.Exceptions.New(world.HubNamespace, "exception")
	manifest.Object["spec"] = world.Unstructured(&v1.PolicyExceptionSpec{
		PolicyRefs:      []v1.ExceptedPolicy{{Kind: v1.KindGeneratingPolicy, Name: "policy"}},
		MatchConditions: []admissionv1.MatchCondition{{Name: "condition", Expression: condition}},
	}).Object
	s.world.Apply(world.Exceptions, manifest)
	time.Sleep(2 * time.Second)
}

func (s *scenario) endException() {
	s.hub.Remove(world.Exceptions, world.HubNamespace, "exception")
	time.Sleep(2 * time.Second)
}

// assignment returns a policy's, or nil.
func (s *scenario) assignment(policy string) *v1.PolicyAssignment {
	for _, stored := range s.hub.Objects(world.Assignments) {
		if a := world.Typed[v1.PolicyAssignment](stored); a.Spec.Policy.Name == policy {
			return a
		}
	}
	return nil
}

// onAssignment has see called for each version of an assignment that is stored from now on.
func (s *scenario) onAssignment(see func(*v1.PolicyAssignment)) {
	s.hub.OnWrite(func(write memory.Write) {
		if write.Resource == world.Assignments.GroupVersionResource && write.After != nil {
			see(world.Typed[v1.PolicyAssignment](write.After))
		}
	})
}

// answer runs `hub approve` or `hub keep`.
func (s *scenario) answer(verb, policy string) {
	s.t.Helper()
	_, err := s.world.Command("", verb, policy, "--yes")
	require.NoError(s.t, err)
}

func (s *scenario) inject(fault func(memory.Request) memory.Treatment) { s.fault.Store(&fault) }

func (s *scenario) heal() {
	s.inject(func(memory.Request) memory.Treatment { return memory.Treatment{} })
}

// specOf returns that of a policy which matches where a condition holds.
func specOf(policy, condition string, limit int32, changes ...func(*v1.PolicySpec)) *v1.PolicySpec {
	spec := &v1.PolicySpec{
		MatchConstraints: &admissionv1.MatchResources{
			ObjectSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"trigger": policy}},
			ResourceRules: []admissionv1.NamedRuleWithOperations{{RuleWithOperations: admissionv1.RuleWithOperations{
				Operations: []admissionv1.OperationType{admissionv1.Create},
				Rule:       admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"configmaps"}},
			}}},
		},
		MatchConditions: []admissionv1.MatchCondition{{Name: "condition", Expression: condition}},
		Evaluation:      v1.Evaluation{Synchronize: v1.Toggle{Enabled: new(true)}},
		Prune:           v1.Prune{Limit: &limit},
		Generate: []v1.Generation{{Expression: fmt.Sprintf(
			`generator.apply(%q, [{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": object.metadata.name}}])`, namespace)}},
	}
	for _, change := range changes {
		change(spec)
	}
	return spec
}

// generating has a policy generate other objects, which are a list in CEL.
func generating(objects string) func(*v1.PolicySpec) {
	return func(spec *v1.PolicySpec) {
		spec.Generate = []v1.Generation{{Expression: fmt.Sprintf("generator.apply(%q, %s)", namespace, objects)}}
	}
}

func numbered(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprintf("t%04d", i)
	}
	return names
}

// apply, like the other changes, gives the hub two seconds.
func (s *scenario) apply(policy, condition string, limit int32, changes ...func(*v1.PolicySpec)) {
	s.set(policy, specOf(policy, condition, limit, changes...))
	time.Sleep(2 * time.Second)
}

func (s *scenario) addTriggers(policy string, names ...string) {
	for _, name := range names {
		trigger := memory.ConfigMaps.New(namespace, name)
		trigger.SetLabels(map[string]string{"trigger": policy})
		require.NoError(s.t, s.member.Put(trigger))
	}
	time.Sleep(2 * time.Second)
}

func (s *scenario) deleteConfigMaps(names ...string) {
	for _, name := range names {
		require.True(s.t, s.member.Remove(memory.ConfigMaps, namespace, name))
	}
	time.Sleep(2 * time.Second)
}

// countWrites counts the writes of the hub that the member stores from now on.
func (s *scenario) countWrites() *atomic.Int32 {
	var writes atomic.Int32
	s.member.OnWrite(func(write memory.Write) {
		if write.Remote {
			writes.Add(1)
		}
	})
	return &writes
}

func (s *scenario) requireOutputs(want ...string) {
	s.t.Helper()
	var names []string
	for _, object := range s.member.Objects(memory.Secrets) {
		names = append(names, object.GetName())
	}
	require.Equal(s.t, want, names)
}

func (s *scenario) requireReason(policy, reason string, mentions ...string) {
	s.t.Helper()
	ready := meta.FindStatusCondition(s.assignment(policy).Status.Conditions, v1.ConditionReady)
	require.Equal(s.t, reason, ready.Reason, ready.Message)
	for _, mention := range mentions {
		require.Contains(s.t, ready.Message, mention)
	}
}
