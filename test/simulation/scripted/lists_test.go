package scripted

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
	"github.com/fleetgen/fleetgen/test/simulation/process"
)

// names fails before it lists while the trigger's label is "fail", and does not list while a source that it waits for is missing.
const names = `(object.metadata.labels.state == "fail" ? [object.missing] :
	object.metadata.labels.state == "wait" && generator.apply("shop", [hub.get("v1", "configmaps", "sources", "missing")]) ? ["listed"] :
	hub.list("v1", "configmaps", "sources").items.map(item, item.metadata.name))`

func TestHubListThatEmptiesWhileItsReaderIsOutOfActionIsHeld(t *testing.T) {
	uses := map[string]string{
		"deletion":  names + `.map(name, {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}})`,
		"overwrite": `[{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "listed"}, "type": "t", "data": {"names": base64.encode(bytes(` + names + `.join(",")))}}]`,
	}
	for use, objects := range uses {
		for _, state := range []string{"fail", "wait", "exempt", "exempt and fail"} {
			t.Run(use+"/"+state, func(t *testing.T) {
				play(t, func(s *scenario) {
					revision := compile(t, "policy", "true", 25, func(spec *v1.PolicySpec) {
						spec.Generate = []v1.Generation{{Expression: `generator.apply("shop", ` + objects + `)`}}
					})
					require.NoError(t, s.hub.Put(memory.ConfigMaps.New(sources, "listed")))
					s.process.Set("policy", process.Spec{Revision: revision})
					s.addTriggers("policy", "trigger")
					s.label("ok")
					before := s.member.Objects(memory.Secrets)
					require.Len(t, before, 1)

					label := map[string]string{"exempt": "ok", "exempt and fail": "fail"}[state]
					if label == "" {
						label = state
					} else {
						all, err := engine.CompileException("all", &v1.PolicyExceptionSpec{}, engine.Limits{})
						require.NoError(t, err)
						s.process.Set("policy", process.Spec{Revision: revision, Exceptions: []*engine.Exception{all}})
					}
					s.label(label)
					require.True(t, s.hub.Remove(memory.ConfigMaps, sources, "listed"))
					time.Sleep(time.Minute)
					s.label("ok")
					s.process.Set("policy", process.Spec{Revision: revision})
					time.Sleep(time.Minute)

					require.Equal(t, before, s.member.Objects(memory.Secrets))
					s.requireReason("policy", v1.ReasonDeletionsHeld)
				})
			})
		}
	}
}

func TestSourceThatIsReadAheadOfItsEventIsNotTakenForTheTriggersChange(t *testing.T) {
	lateEvents := func(request memory.Request) memory.Treatment {
		if request.Verb == "watch" {
			return memory.Treatment{Back: time.Second}
		}
		return memory.Treatment{}
	}
	source := memory.ConfigMaps.New(sources, "listed")
	source.Object["data"] = map[string]any{"key": "value"}
	for read, names := range map[string]string{
		"list": `hub.list("v1", "configmaps", "sources").items.map(item, item.metadata.name)`,
		"get":  `["listed"].filter(name, hub.get("v1", "configmaps", "sources", name) != null)`,
	} {
		// begin leaves one Secret for each of the names, and one for the trigger's label.
		begin := func(s *scenario) {
			revision := compile(s.t, "policy", "true", 25, func(spec *v1.PolicySpec) {
				spec.Generate = []v1.Generation{{Expression: `generator.apply("shop", (` + names + ` + [object.metadata.?labels.state.orValue("none")])
					.map(name, {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}}))`}}
			})
			require.NoError(s.t, s.hub.Put(source.DeepCopy()))
			s.process.Set("policy", process.Spec{Revision: revision})
			s.addTriggers("policy", "trigger")
			time.Sleep(time.Minute)
			s.requireOutputs("listed", "none")
		}
		uncached := process.Options{CacheSize: 1, TreatHub: lateEvents}

		t.Run(read+" has changed", func(t *testing.T) {
			playWith(t, uncached, func(s *scenario) {
				begin(s)
				require.True(t, s.hub.Remove(memory.ConfigMaps, sources, "listed"))
				s.label("new")
				time.Sleep(time.Minute)
				s.requireOutputs("listed", "new", "none")
				s.requireReason("policy", v1.ReasonDeletionsHeld)
			})
		})
		t.Run(read+" has only another manager", func(t *testing.T) {
			playWith(t, uncached, func(s *scenario) {
				begin(s)
				client := s.hub.Connect(nil).Dynamic("").Resource(memory.ConfigMaps.GroupVersionResource).Namespace(sources)
				_, err := client.Apply(s.t.Context(), "listed", source.DeepCopy(), metav1.ApplyOptions{FieldManager: "flux"})
				require.NoError(t, err)
				time.Sleep(2 * time.Second)
				s.label("new")
				s.requireOutputs("listed", "new")
				s.requireReason("policy", v1.ReasonEnforced)
			})
		})
	}
}

func (s *scenario) label(state string) {
	require.True(s.t, s.member.Edit(memory.ConfigMaps, namespace, "trigger", func(trigger *unstructured.Unstructured) {
		trigger.SetLabels(map[string]string{"trigger": "policy", "state": state})
	}))
	time.Sleep(2 * time.Second)
}
