package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/test/testbed"
)

// preview returns all that `hub diff` prints for the scenario's policy with some changes.
func (s *scenario) preview(changes ...string) string {
	s.t.Helper()
	text, err := s.hub.object(s.policy, s.spec(changes...)).MarshalJSON()
	require.NoError(s.t, err)
	file := filepath.Join(s.t.TempDir(), "policy.json")
	require.NoError(s.t, os.WriteFile(file, text, 0o600))
	printed, err := testbed.RunHub("diff", "-f", file, "--kubeconfig", fleet.HubCluster.KubeconfigFile())
	return fmt.Sprintln(printed, err)
}

func TestSecretValueStaysMaskedUnderLaterRevisions(t *testing.T) {
	const password = "Y29ycmVjdC1ob3JzZQ=="
	s := begin(t)
	s.one.put(testbed.Secret(s.id, "db"), `data: {password: `+password+`}`)
	s.enforce(valued(`resource.get("v1", "secrets", "$ID", "db").data.password`))
	s.addTrigger("a")
	s.one.Await(s.output("a"), hasValue(password))

	// This revision reads no Secret, and leaves the password where it is.
	s.enforce(`ignoreFields: [/data/value]`, valued(`"unused"`))
	shown := s.preview(valued(`"plain"`))
	assert.Contains(t, shown, "+  value: plain")
	assert.NotContains(t, shown, password)
}
