package faults

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// storedPolicy writes the scenario's policy to a file, so that its diff is of no edit.
func (s *scenario) storedPolicy() string {
	s.t.Helper()
	object := s.policy.Object()
	object.Object["spec"] = s.hub.Verify(s.policy).Object["spec"]
	text, err := object.MarshalJSON()
	require.NoError(s.t, err)
	return s.file(string(text))
}

// sourceFile writes a Secret of the hub's source namespace to a file.
func (s *scenario) sourceFile() string {
	return s.file(`{apiVersion: v1, kind: Secret, metadata: {namespace: fleetgen-sources, name: ID}, stringData: {value: new}}`)
}

func TestPreviewThatMissesMembersSaysSo(t *testing.T) {
	s := begin(t)
	s.join(east, "east")
	away := s.join(west, "west")
	s.enforce()
	policy := s.storedPolicy()
	assert.Equal(t, "Summary: no changes\n", s.command("diff", "--summary", "-f", policy))
	away.leave()

	assert.Regexp(t, `\(incomplete\)\nSkipped as unreachable: west`, s.command("diff", "--skip-unreachable", "-f", policy))
	var summary inspect.Summary
	require.NoError(t, json.Unmarshal([]byte(s.command("diff", "--skip-unreachable", "--summary", "-o", "json", "-f", policy)), &summary))
	assert.False(t, summary.Complete)

	for _, arguments := range [][]string{{"-f", policy}, {"-f", policy, "--summary"}, {"-f", policy, "-o", "json"}, {"--delete", s.id}} {
		printed, err := s.try(append([]string{"diff", "--skip-unreachable", "--member=west"}, arguments...)...)
		require.ErrorContains(t, err, "exit status 2", arguments)
		assert.NotContains(t, printed, "no changes")
	}
}

func TestPreviewCountsConflictsAndErrors(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce(generating("ConfigMap", fmt.Sprintf(`"data": {"value": object.data.value + %s.data.value}`, hubSource(s.id))))
	m.Apply(fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {namespace: %[1]s, name: broken, labels: {trigger: %[1]s}}}`, s.id))
	s.await(testbed.Problem(v1.ReasonEvaluationFailed))
	printed, err := s.try("diff", "--summary", "-f", s.sourceFile())
	require.ErrorContains(t, err, "exit status 2", "the trigger fails before it reads the source, and may need it")
	assert.Contains(t, printed, "Summary: nothing found to change, 1 error (incomplete)")

	m.Delete(m.trigger("broken"))
	m.Apply(fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {namespace: %s, name: a-out}}`, s.id))
	m.put("a", "x")
	s.submit()
	s.await(testbed.Problem(v1.ReasonConflict))
	assert.Equal(t, "Summary: nothing found to change, 1 conflict\n", s.command("diff", "--summary", "-f", s.storedPolicy()))
}

func TestPreviewOfASourceShowsWhatThatTriggers(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce(s.perTenant, fromTheHub("", "secrets"))
	printed := s.diffOf("-f", s.sourceFile())
	assert.Contains(t, printed, "create configmaps "+s.id+"/"+s.id+"-out\n")
	assert.NotContains(t, printed, "incomplete")
	m.VerifyAbsent(m.output(s.id))
}
