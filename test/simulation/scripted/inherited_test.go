package scripted

import (
	"errors"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
	"github.com/fleetgen/fleetgen/test/simulation/process"
)

// rebuildHub replaces the process with one that has nothing stored.
func (s *scenario) rebuildHub() {
	s.process.Stop()
	time.Sleep(time.Minute)
	s.process = process.New(process.Options{
		Member: s.member, Hub: s.hub, TreatMember: func(r memory.Request) memory.Treatment { return (*s.fault.Load())(r) },
	})
	s.process.Start()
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
			s.process.Crash()
			s.heal()
			s.process.Start()
		},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scenario) {
				s.apply("policy", "true", 25)
				s.addTriggers("policy", "a", "b", "c")
				s.rebuildHub()
				defer s.process.Stop()

				start(s)
				time.Sleep(time.Minute)
				s.requireOutputs("a", "b", "c")
				s.requireReason("policy", v1.ReasonDeletionsHeld, "earlier policy")

				s.process.Approve("policy")
				time.Sleep(time.Minute)
				s.requireOutputs("c")

				// The one that it has wanted is its own by now.
				s.process.Crash()
				s.apply("policy", "false", 25, forExisting)
				s.process.Start()
				time.Sleep(time.Minute)
				s.requireOutputs()
			})
		})
	}
}
