package scripted

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

// Only its downstreams could take up a trigger from before the start, and only its evaluation can name them.
func TestOldTriggerCountsAgainstReadyOnlyWhileARequestFailsForIt(t *testing.T) {
	play(t, func(s *scenario) {
		s.addTriggers("policy", "old")
		s.inject(func(request memory.Request) memory.Treatment {
			if request.Resource.Resource == "secrets" {
				return memory.Treatment{Refusal: request.Forbidden()}
			}
			return memory.Treatment{}
		})
		s.apply("policy", `resource.list("v1", "secrets", "shop").items[7].type == ""`, 25)
		s.requireReason("policy", v1.ReasonForbidden)

		s.heal() // its evaluation still fails, for the list is short
		time.Sleep(time.Minute)
		s.requireReason("policy", v1.ReasonEnforced)
	})
}

func TestDriftDuringASlowRunIsOverdueFromWhenItCame(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 25, func(spec *v1.PolicySpec) {
			spec.Generate = []v1.Generation{{Expression: `generator.apply("shop", ["a", "b"].map(name, {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}}))`}}
		})
		s.addTriggers("policy", "trigger")
		slow := s.spoil(memory.Request.Writes, memory.Treatment{Outward: 4 * time.Second})
		require.True(t, s.member.Remove(memory.Secrets, namespace, "b"))
		time.Sleep(100 * time.Millisecond)
		require.EqualValues(t, 1, slow.Load(), "a write is under way")
		require.True(t, s.member.Edit(memory.Secrets, namespace, "a", func(a *unstructured.Unstructured) { a.Object["data"] = map[string]any{"added": "AAAA"} }))

		time.Sleep(6 * time.Second)
		s.requireReason("policy", v1.ReasonProgressing)
		time.Sleep(6 * time.Second)
		s.requireReason("policy", v1.ReasonEnforced)
	})
}

func TestRotationThatHangsShowsAsProgressingAndStarvesNoOtherPolicy(t *testing.T) {
	play(t, func(s *scenario) {
		names := numbered(60) // more than a member has workers
		rotate := func(value string) {
			source := memory.ConfigMaps.New(sources, "source")
			source.Object["data"] = map[string]any{"value": value}
			require.NoError(t, s.hub.Put(source))
		}
		rotate("AAAA")
		s.apply("rotating", "true", 25, generating(`[{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": object.metadata.name},
			"data": hub.get("v1", "configmaps", "sources", "source").data}]`))
		s.apply("other", "true", 25)
		s.addTriggers("rotating", names...)

		s.inject(func(request memory.Request) memory.Treatment {
			if request.Verb == "update" {
				return memory.Treatment{Outward: 30 * time.Second}
			}
			return memory.Treatment{}
		})
		rotate("BBBB")
		time.Sleep(10 * time.Second)
		s.requireReason("rotating", v1.ReasonProgressing)
		s.addTriggers("other", "unhindered")
		s.requireOutputs(append(names, "unhindered")...)

		s.heal()
		time.Sleep(time.Minute)
		s.requireReason("rotating", v1.ReasonEnforced)
		for _, name := range names {
			require.Equal(t, map[string]any{"value": "BBBB"}, s.member.Object(memory.Secrets, namespace, name).Object["data"])
		}
	})
}
