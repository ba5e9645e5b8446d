package faults

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/fleetgen/fleetgen/internal/cli"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// terminalWith returns a terminal at which a line has been typed.
func terminalWith(t *testing.T, line string) *os.File {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	t.Cleanup(func() { keyboard.Close() })
	require.NoError(t, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetUint32(int(keyboard.Fd()), unix.TIOCGPTN)
	require.NoError(t, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	t.Cleanup(func() { terminal.Close() })
	_, err = fmt.Fprintln(keyboard, line)
	require.NoError(t, err)
	return terminal
}

// answering runs a command on a terminal, and returns all that it has printed.
func (s *scenario) answering(answer string, args ...string) (string, error) {
	var printed strings.Builder
	cmd := cli.New()
	cmd.SetArgs(append(args, "--kubeconfig="+s.HubCluster.KubeconfigFile()))
	cmd.SetIn(terminalWith(s.t, answer))
	cmd.SetOut(&printed)
	cmd.SetErr(&printed)
	err := cmd.ExecuteContext(s.t.Context())
	return printed.String(), err
}

func TestPromotingPastAHaltAsksOnATerminal(t *testing.T) {
	s := begin(t)
	canary := s.join(east, "east")
	s.join(west, "west")
	s.enforceInWaves(canaryThenProd())
	canary.serve("a")
	s.submit(canaryThenProd(), valued(`object.misspelt`))
	s.awaitGate("past/canary")
	printed, err := s.answering("", "rollout", "promote", s.id)
	require.ErrorContains(t, err, "it stays halted")
	assert.Contains(t, printed, "past the halt? [y/N]")
	_, err = s.answering("y", "rollout", "promote", s.id)
	require.NoError(t, err)

	s.awaitGate("wave/prod")
	printed, err = s.answering("n", "rollout", "promote", s.id)
	require.NoError(t, err)
	assert.NotContains(t, printed, "[y/N]")
}

func TestLeavingWithPruneAsksOnATerminal(t *testing.T) {
	s := begin(t)
	first, second := s.join(east, "east"), s.join(west, "west")
	s.enforce()
	kept := first.serve("a", "b")
	second.serve("a")
	s.await(hasStatus("downstreams: 3"))
	leave := func(answer string, args ...string) (string, error) {
		return s.answering(answer, append([]string{"leave", "--prune"}, args...)...)
	}

	printed, err := leave("", "east")
	require.ErrorContains(t, err, "--yes")
	assert.Contains(t, printed, s.id+": 2 downstreams")
	s.hub.Verify(testbed.MemberCluster("east"), testbed.Has(`spec: {drain: null}`))
	first.verifyUnchanged(kept)

	_, err = leave("y", "east")
	require.NoError(t, err)
	first.VerifyAbsent(first.output("a"))

	printed, err = leave("n", "west", "--yes")
	require.NoError(t, err)
	assert.NotContains(t, printed, "[y/N]")
	second.VerifyAbsent(second.output("a"))
}
