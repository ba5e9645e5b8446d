// Package scripted plays, on fake time, single cases that the seeded runs do not come to.
package scripted

import (
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/controller/revision"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
	"github.com/fleetgen/fleetgen/test/simulation/process"
)

const namespace, sources = "shop", "sources"

// scenario is a running hub and one member. A policy's triggers are the ConfigMaps labelled trigger=POLICY, and for each
// it generates the Secret of the same name.
type scenario struct {
	t       *testing.T
	member  *memory.Server
	hub     *memory.Server
	process *process.Process
	fault   atomic.Pointer[func(memory.Request) memory.Treatment]
}

func play(t *testing.T, script func(*scenario)) { playWith(t, process.Options{}, script) }

// playWith is play for a hub with another cache size or network to its own cluster.
func playWith(t *testing.T, options process.Options, script func(*scenario)) {
	synctest.Test(t, func(t *testing.T) {
		s := &scenario{t: t, member: newMember(t), hub: memory.NewServer("hub", memory.ConfigMaps)}
		require.NoError(t, s.hub.Put(memory.Namespaces.New("", sources)))
		s.heal()
		options.Member, options.Hub, options.SourceNamespaces = s.member, s.hub, []string{sources}
		options.TreatMember = func(request memory.Request) memory.Treatment { return (*s.fault.Load())(request) }
		s.process = process.New(options)
		s.process.Start()
		defer s.process.Stop()
		script(s)
	})
}

func newMember(t *testing.T) *memory.Server {
	member := memory.NewServer("member", memory.ConfigMaps, memory.Secrets, memory.Definitions, orders)
	require.NoError(t, member.Put(memory.Namespaces.New("", namespace)))
	return member
}

func (s *scenario) inject(fault func(memory.Request) memory.Treatment) { s.fault.Store(&fault) }

func (s *scenario) heal() {
	s.inject(func(memory.Request) memory.Treatment { return memory.Treatment{} })
}

// compile returns the revision of a policy that matches where a condition holds.
func compile(t *testing.T, policy, condition string, limit int32, changes ...func(*v1.PolicySpec)) *access.Revision {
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
	compiled, err := revision.Compile(process.Reference(policy), spec, engine.Limits{})
	require.NoError(t, err)
	return compiled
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
	s.process.Set(policy, process.Spec{Revision: compile(s.t, policy, condition, limit, changes...)})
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
	ready := meta.FindStatusCondition(s.process.Stored(policy).Status.Conditions, v1.ConditionReady)
	require.Equal(s.t, reason, ready.Reason, ready.Message)
	for _, mention := range mentions {
		require.Contains(s.t, ready.Message, mention)
	}
}
