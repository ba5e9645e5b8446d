package scripted

import (
	"testing"
	"time"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

func panicOn(verb, name string) func(memory.Request) memory.Treatment {
	return func(request memory.Request) memory.Treatment {
		if request.Verb == verb && request.Name == name {
			panic("a bug")
		}
		return memory.Treatment{}
	}
}

func TestPanicInAWriteFailsOnlyItsTriggerAndIsRetried(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("unlucky", "true", 0)
		s.apply("other", "true", 0)
		s.inject(panicOn("create", "a"))
		s.addTriggers("unlucky", "a", "b")
		s.addTriggers("other", "c")
		s.requireOutputs("b", "c")
		s.requireReason("unlucky", v1.ReasonInternalError)
		s.requireReason("other", v1.ReasonEnforced)

		s.heal()
		time.Sleep(15 * time.Second)
		s.requireOutputs("a", "b", "c")
		s.requireReason("unlucky", v1.ReasonEnforced)
	})
}

func TestPanicInADeletionFailsOnlyThatOneAndIsRetried(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 0)
		s.addTriggers("policy", "a", "b", "c")
		s.inject(panicOn("delete", "a"))
		s.deleteConfigMaps("a", "b")
		s.requireOutputs("a", "c")
		s.requireReason("policy", v1.ReasonInternalError)

		s.heal()
		time.Sleep(15 * time.Second)
		s.requireOutputs("c")
		s.requireReason("policy", v1.ReasonEnforced)
	})
}

// The last look at a kind that the policy is done with belongs to no one object, so nobody can tell what its panic left undone.
func TestPanicOutsideAnyStepStopsDeletionsUntilAllIsCheckedAgain(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 0)
		s.addTriggers("policy", "a", "b")
		s.inject(func(request memory.Request) memory.Treatment {
			if request.Verb == "list" && request.Resource.Resource == "secrets" {
				panic("a bug")
			}
			return memory.Treatment{}
		})
		s.apply("policy", "false", 0)
		s.heal()
		s.apply("policy", "true", 0)
		s.deleteConfigMaps("a")
		s.addTriggers("policy", "c")
		s.requireOutputs("a", "b", "c")
		s.requireReason("policy", v1.ReasonInternalError)

		time.Sleep(15 * time.Second)
		s.requireOutputs("b", "c")
		s.requireReason("policy", v1.ReasonEnforced)
	})
}
