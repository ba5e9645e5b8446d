package scripted

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

func TestDeletionsThatCannotYetBeJudgedCountTowardsTheLimit(t *testing.T) {
	for name, treatment := range map[string]memory.Treatment{
		"their reads fail":     {Refusal: apierrors.NewInternalError(errors.New("etcd is away"))},
		"their reads are slow": {Back: 8 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scenario) {
				s.apply("policy", "true", 2)
				s.addTriggers("policy", "a", "b", "c", "d")
				s.inject(func(request memory.Request) memory.Treatment {
					if request.Verb == "get" && request.Name > "b" {
						return treatment
					}
					return memory.Treatment{}
				})
				s.apply("policy", "false", 2)
				time.Sleep(time.Minute)
				s.requireOutputs("a", "b", "c", "d")

				s.heal()
				time.Sleep(time.Minute)
				s.requireOutputs("a", "b", "c", "d")
				s.requireReason("policy", v1.ReasonDeletionsHeld)
				require.EqualValues(s.t, 4, s.process.Stored("policy").Status.Held.Count)
			})
		})
	}
}
