package scripted

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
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
					listing := specOf("policy", "true", 25, func(spec *v1.PolicySpec) {
						spec.Generate = []v1.Generation{{Expression: `generator.apply("shop", ` + objects + `)`}}
					})
					require.NoError(t, s.hub.Put(memory.ConfigMaps.New(sources, "listed")))
					s.set("policy", listing)
					s.addTriggers("policy", "trigger")
					s.label("ok")
					before := s.member.Objects(memory.Secrets)
					require.Len(t, before, 1)

					label := map[string]string{"exempt": "ok", "exempt and fail": "fail"}[state]
					if label == "" {
						label = state
					} else {
						s.exempt("true")
					}
					s.label(label)
					require.True(t, s.hub.Remove(memory.ConfigMaps, sources, "listed"))
					time.Sleep(time.Minute)
					s.label("ok")
					s.endException()
					time.Sleep(time.Minute)

					require.Equal(t, before, s.member.Objects(memory.Secrets))
					s.requireReason("policy", v1.ReasonDeletionsHeld)
				})
			})
		}
	}
}

func TestSourceThatIsReadAheadOfItsEventStillNeedsApproval(t *testing.T) {
	lateEvents := func(request memory.Request) memory.Treatment {
		if request.Verb == "watch" {
			return memory.Treatment{Back: time.Second}
		}
		return memory.Treatment{}
	}
	for read, names := range map[string]string{
		"list": `hub.list("v1", "configmaps", "sources").items.map(item, item.metadata.name)`,
		"get":  `["listed"].filter(name, hub.get("v1", "configmaps", "sources", name) != null)`,
	} {
		t.Run(read, func(t *testing.T) {
			playWith(t, setting{tinyCache: true, treatSources: lateEvents}, func(s *scenario) {
				require.NoError(t, s.hub.Put(memory.ConfigMaps.New(sources, "listed")))
				s.apply("policy", "true", 25, generating(`(`+names+` + [object.metadata.?labels.state.orValue("none")])
					.map(name, {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}})`))
				s.addTriggers("policy", "trigger")
				time.Sleep(time.Minute)
				s.requireOutputs("listed", "none")

				require.True(t, s.hub.Remove(memory.ConfigMaps, sources, "listed"))
				s.label("new")
				time.Sleep(time.Minute)
				s.requireOutputs("listed", "new", "none")
				s.requireReason("policy", v1.ReasonDeletionsHeld)
			})
		})
	}
}

func TestCloneNeedsApprovalOnlyIfItsSourceMayHaveLeftTheList(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*scenario)
		held   bool
	}{
		"the source loses its label":    {func(s *scenario) { s.putSource(nil) }, true},
		"the source is relabelled":      {func(s *scenario) { s.putSource(map[string]string{"team": "b"}) }, true},
		"the source is deleted":         {func(s *scenario) { s.hub.Remove(memory.ConfigMaps, sources, "shared") }, true},
		"the trigger asks another list": {func(s *scenario) { s.label("b") }, false},
	} {
		for _, staged := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", staged: ", staged), func(t *testing.T) {
				play(t, func(s *scenario) {
					s.putSource(map[string]string{"team": "a"})
					s.apply("policy", "true", 25,
						generating(`[hub.list("v1", "configmaps", "sources", {"team": object.metadata.?labels.state.orValue("a")})]`),
						func(spec *v1.PolicySpec) {
							if staged {
								spec.Rollout = &v1.Rollout{Waves: []v1.Wave{{Name: "all"}}, Stage: []v1.Stage{v1.StageSources}}
							}
						})
					s.addTriggers("policy", "trigger")
					time.Sleep(time.Minute)
					require.NotNil(t, s.member.Object(memory.ConfigMaps, namespace, "shared"))

					c.change(s)
					time.Sleep(time.Minute)
					require.Equal(t, c.held, s.member.Object(memory.ConfigMaps, namespace, "shared") != nil)
					require.Equal(t, c.held, s.assignment("policy").Status.Held != nil)
				})
			})
		}
	}
}

func (s *scenario) putSource(labels map[string]string) {
	source := memory.ConfigMaps.New(sources, "shared")
	source.SetLabels(labels)
	require.NoError(s.t, s.hub.Put(source))
}

func (s *scenario) label(state string) {
	require.True(s.t, s.member.Edit(memory.ConfigMaps, namespace, "trigger", func(trigger *unstructured.Unstructured) {
		trigger.SetLabels(map[string]string{"trigger": "policy", "state": state})
	}))
	time.Sleep(2 * time.Second)
}
