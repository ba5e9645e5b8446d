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

func TestLeavingWithPruneAsksOnATerminal(t *testing.T) {
	s := begin(t)
	first, second := s.join(east, "east"), s.join(west, "west")
	s.enforce()
	kept := first.serve("a", "b")
	second.serve("a")
	s.await(hasStatus("downstreams: 3"))
	leave := func(answer string, args ...string) (string, error) {
		var printed strings.Builder
		cmd := cli.New()
		cmd.SetArgs(append([]string{"leave", "--prune", "--kubeconfig=" + s.HubCluster.KubeconfigFile()}, args...))
		cmd.SetIn(terminalWith(t, answer))
		cmd.SetOut(&printed)
		cmd.SetErr(&printed)
		err := cmd.ExecuteContext(t.Context())
		return printed.String(), err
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
