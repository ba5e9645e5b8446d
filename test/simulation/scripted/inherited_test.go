package scripted

import (
	"errors"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
	"github.com/fleetgen/fleetgen/test/simulation/world"
)

// rebuildHub has the hub start again with no policy, and nothing stored of any.
func (s *scenario) rebuildHub() {
	s.world.Stop(0)
	for _, kind := range []memory.Kind{world.Policies, world.Assignments, world.Records} {
		for _, object := range s.hub.Objects(kind) {
			s.hub.Edit(kind, object.GetNamespace(), object.GetName(), func(stored *unstructured.Unstructured) { stored.SetFinalizers(nil) })
			s.hub.Remove(kind, object.GetNamespace(), object.GetName())
		}
	}
	time.Sleep(time.Minute)
	s.world.Start()
	time.Sleep(time.Second)
}

func forExisting(spec *v1.PolicySpec) { spec.Evaluation.GenerateExisting.Enabled = new(true) }

func TestWhatAPolicyFindsAndHasNeverWantedNeedsApproval(t *testing.T) {
	for name, start := range map[string]func(*scenario){
		"at once": func(s *scenario) { s.apply("policy", `object.metadata.name == "c"`, 25, forExisting) },
		"in a kind that it opens late": func(s *scenario) {
			s.apply("policy", "false", 25, forExisting)
			time.Sleep(time.Minute)
			s.apply("policy", `object.metadata.name == "c"`, 25, forExisting)
		},
		"after failed reads and a restart": func(s *scenario) {
			s.inject(func(r memory.Request) memory.Treatment {
				if r.Verb == "get" && (r.Name == "a" || r.Name == "b") {
					return memory.Treatment{Refusal: apierrors.NewInternalError(errors.New("etcd is away"))}
				}
				return memory.Treatment{}
			})
			s.apply("policy", `object.metadata.name == "c"`, 25, forExisting)
			time.Sleep(time.Minute)
			s.world.Crash(0)
			s.heal()
			s.world.Start()
		},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scenario) {
				s.apply("policy", "true", 25)
				s.addTriggers("policy", "a", "b", "c")
				s.rebuildHub()

				start(s)
				time.Sleep(time.Minute)
				s.requireOutputs("a", "b", "c")
				s.requireReason("policy", v1.ReasonDeletionsHeld, "earlier policy")

				s.answer("approve", "policy")
				time.Sleep(time.Minute)
				s.requireOutputs("c")

				// The one that it has wanted is its own by now.
				s.world.Crash(0)
				s.apply("policy", "false", 25, forExisting)
				s.world.Start()
				time.Sleep(time.Minute)
				s.requireOutputs()
			})
		})
	}
}
