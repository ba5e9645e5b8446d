package scripted

import (
	"testing"

	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

func TestPasswordStaysWhenACallIsPutBeforeItInOneObject(t *testing.T) {
	play(t, func(s *scenario) {
		apply := func(fields string) any {
			s.apply("p", "true", 25, generating(`[{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "db"}, "stringData": {`+fields+`}}]`))
			return s.member.Object(memory.Secrets, namespace, "db").Object["data"]
		}
		s.apply("p", "true", 25, generating(`[]`))
		s.addTriggers("p", "a")
		before := apply(`"password": random()`)
		require.Equal(t, before, apply(`"admin": random(), "password": random()`))
		s.requireReason("p", v1.ReasonRandomChanged)
		require.Subset(t, apply(`"password": random(), "admin": random()`), before)
		s.requireReason("p", v1.ReasonEnforced)
	})
}
