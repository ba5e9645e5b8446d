package scripted

import (
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

// About one seed in a thousand meets any of these races. Each script brings one about, and checks that it has.

var outage = memory.Treatment{Refusal: apierrors.NewInternalError(errors.New("etcd is away"))}

// spoil treats some requests to the member otherwise from now on, and counts them.
func (s *scenario) spoil(concerns func(memory.Request) bool, treatment memory.Treatment) *atomic.Int32 {
	var count atomic.Int32
	s.inject(func(request memory.Request) memory.Treatment {
		if !concerns(request) {
			return memory.Treatment{}
		}
		count.Add(1)
		return treatment
	})
	return &count
}

func ofTriggers(request memory.Request) bool { return request.Selector == "trigger=policy" }

func ofOutputs(request memory.Request) bool {
	return request.Resource == memory.Secrets.GroupVersionResource
}

func ofSources(request memory.Request) bool { return request.Namespace == sources }

// annotated generates one Secret, whose annotation "value" an expression gives.
func annotated(name, value string) func(*v1.PolicySpec) {
	return generating(`[{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": ` + name + `, "annotations": {"value": ` + value + `}}}]`)
}

const (
	ownName     = `object.metadata.name`
	sourceValue = `resource.get("v1", "configmaps", "sources", "source").data.value`
)

func (s *scenario) requireValue(output, want string, why ...any) {
	s.t.Helper()
	object := s.member.Object(memory.Secrets, namespace, output)
	require.NotNil(s.t, object, output)
	require.Equal(s.t, want, object.GetAnnotations()["value"], why...)
}

// putValue stores a ConfigMap in the member. In the scenario's namespace it is a trigger. An empty value is left out.
func (s *scenario) putValue(in, name, value string) {
	object := memory.ConfigMaps.New(in, name)
	if in == namespace {
		object.SetLabels(map[string]string{"trigger": "policy"})
	}
	if value != "" {
		object.Object["data"] = map[string]any{"value": value}
	}
	require.NoError(s.t, s.member.Put(memory.Namespaces.New("", in)))
	require.NoError(s.t, s.member.Put(object))
}

func TestOldestTriggerOfASharedObjectIsMadeAnewUnseenAndFails(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 25, annotated(`"shared"`, `object.data.value`))
		s.putValue(namespace, "a", "of a")
		time.Sleep(2 * time.Second)
		s.putValue(namespace, "b", "of b")
		time.Sleep(2 * time.Second)

		s.member.Disturb(memory.Silence, ofTriggers)
		s.deleteConfigMaps("a")
		s.putValue(namespace, "a", "")
		s.requireValue("shared", "of a", "the hub has not seen the deletion")
		s.member.Disturb(memory.Expire, ofTriggers)

		time.Sleep(time.Minute)
		s.requireValue("shared", "of b")
		s.requireReason("policy", v1.ReasonEvaluationFailed)
	})
}

func TestServedOneShotTriggerEntersTheSelectorJustAfterARestart(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 25, oneShot)
		s.addTriggers("policy", "a")
		time.Sleep(time.Minute)
		s.world.Crash(0)
		require.True(t, s.member.Remove(memory.Secrets, namespace, "a"))
		s.unlabel("a")

		watches := s.spoil(func(r memory.Request) bool { return ofTriggers(r) && r.Verb == "watch" }, memory.Treatment{Outward: 4 * time.Second})
		s.world.Start()
		time.Sleep(2 * time.Second)
		require.EqualValues(t, 1, watches.Load(), "the triggers were listed without it, and their watch is on its way")
		s.putValue(namespace, "a", "")

		time.Sleep(time.Minute)
		s.requireOutputs()
		s.requireReason("policy", v1.ReasonServed)
	})
}

func TestTwoTriggersFailAtOneSharedObjectAtOnce(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 25, annotated(`"shared"`, `"same"`))
		refused := s.spoil(func(r memory.Request) bool { return ofOutputs(r) && r.Writes() }, memory.Treatment{Outward: time.Second, Refusal: outage.Refusal})
		s.addTriggers("policy", "a", "b")
		time.Sleep(10 * time.Second)
		require.Greater(t, refused.Load(), int32(1))
		s.requireReason("policy", v1.ReasonRequestFailed)

		s.deleteConfigMaps("a")
		time.Sleep(10 * time.Second)
		s.requireReason("policy", v1.ReasonRequestFailed)
		s.heal()
		time.Sleep(time.Minute)
		s.requireValue("shared", "same")
		s.requireReason("policy", v1.ReasonEnforced)
	})
}

func TestTriggerIsReadBeforeTheEventOfItsChangeHasCome(t *testing.T) {
	playWith(t, setting{tinyCache: true}, func(s *scenario) {
		s.spoil(func(r memory.Request) bool { return ofTriggers(r) && r.Verb == "watch" }, memory.Treatment{Back: 4 * time.Second})
		s.putValue(sources, "source", "1")
		s.apply("policy", "true", 25, annotated(ownName, `object.data.value + `+sourceValue))
		s.putValue(namespace, "a", "old")
		time.Sleep(time.Minute)

		s.putValue(namespace, "a", "new")
		s.putValue(sources, "source", "2")
		time.Sleep(time.Second)
		s.requireValue("a", "new2", "the trigger was read ahead of its event")
		s.putValue(namespace, "a", "old")

		time.Sleep(time.Minute)
		s.requireValue("a", "old2")
		s.requireReason("policy", v1.ReasonEnforced)
	})
}

func TestRequestFailsForATriggerThatOnlyItsDownstreamsTakeUp(t *testing.T) {
	play(t, func(s *scenario) {
		s.putValue(sources, "source", "1")
		s.addTriggers("policy", "a")
		s.apply("policy", "true", 25, annotated(ownName, sourceValue), forExisting)
		s.apply("policy", "true", 25, annotated(ownName, sourceValue))

		s.world.Crash(0)
		s.putValue(sources, "source", "2")
		refused := s.spoil(ofSources, outage)
		s.world.Start()
		time.Sleep(time.Minute)
		require.Positive(t, refused.Load())
		s.requireValue("a", "1")
		s.requireReason("policy", v1.ReasonRequestFailed)

		s.heal()
		time.Sleep(time.Minute)
		s.requireValue("a", "2")
	})
}

func TestSourceIsReadInAStateThatItsSilentWatchNeverTellsOf(t *testing.T) {
	playWith(t, setting{tinyCache: true}, func(s *scenario) {
		s.putValue(sources, "source", "1")
		s.apply("policy", "true", 25, annotated(ownName, sourceValue))
		s.addTriggers("policy", "a")

		s.member.Disturb(memory.Silence, ofSources)
		s.putValue(sources, "source", "2")
		s.addTriggers("policy", "b")
		s.requireValue("a", "1", "the watch is silent")
		s.requireValue("b", "2", "the source was read past it")
		s.putValue(sources, "source", "1")
		s.member.Disturb(memory.Expire, ofSources)

		time.Sleep(time.Minute)
		s.requireValue("b", "1")
	})
}

func TestDeletionHangsWhileAnExemptObjectComesToBeUnwanted(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 25, annotated(`object.data.value`, `""`))
		s.putValue(namespace, "a", "first")
		s.putValue(namespace, "b", "kept")
		time.Sleep(2 * time.Second)
		s.exempt(`object.metadata.name == "b"`)
		s.putValue(namespace, "b", "renamed")

		hung := s.spoil(func(r memory.Request) bool { return r.Verb == "delete" && r.Name == "first" }, memory.Treatment{Outward: 20 * time.Second})
		s.deleteConfigMaps("a")
		require.EqualValues(t, 1, hung.Load())
		s.requireOutputs("first", "kept")
		s.endException()

		time.Sleep(time.Minute)
		s.requireOutputs("renamed")
		s.requireReason("policy", v1.ReasonEnforced)
	})
}

func TestReadFailsForAnExemptTriggerThatSharesAnObject(t *testing.T) {
	play(t, func(s *scenario) {
		s.putValue(sources, "source", "1")
		s.apply("policy", "true", 25, annotated(`"shared"`, sourceValue))
		s.addTriggers("policy", "a", "b")
		s.exempt(`object.metadata.name == "b"`)

		s.world.Crash(0)
		s.deleteConfigMaps("a")
		refused := s.spoil(ofSources, outage)
		s.world.Start()
		time.Sleep(time.Minute)
		require.Positive(t, refused.Load())
		require.Less(t, int(refused.Load()), 100, "it is tried again, but not without pause")
		s.requireOutputs("shared")

		s.heal()
		time.Sleep(time.Minute)
		s.requireOutputs("shared")
		s.deleteConfigMaps("b")
		s.requireOutputs()
	})
}

func TestOneShotTriggersObjectIsDeletedWhileItsWatchIsSilent(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 25, oneShot)
		s.addTriggers("policy", "first")
		silenced := 0
		s.member.Disturb(memory.Silence, func(r memory.Request) bool {
			silenced++
			return true
		})
		require.Positive(t, silenced)
		s.member.Disturb(memory.Cut, ofTriggers)
		s.addTriggers("policy", "a")
		s.requireOutputs("a", "first")
		require.True(t, s.member.Remove(memory.Secrets, namespace, "a"))
		s.member.Edit(memory.ConfigMaps, namespace, "a", func(a *unstructured.Unstructured) { a.SetAnnotations(map[string]string{"edit": "1"}) })

		time.Sleep(5 * time.Minute)
		s.requireOutputs("first")
		s.requireReason("policy", v1.ReasonServed)
	})
}
