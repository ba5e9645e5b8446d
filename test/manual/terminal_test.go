package manual

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/test/testbed"
)

// shellDir is where `make playground` leaves its script, from the root of a checkout.
const shellDir = "bin/playground"

var (
	fileName = regexp.MustCompile(`^# (\S+\.yaml)\n`)
	// looking commands change nothing, so they are repeated until the hub has caught up with the page.
	looking = regexp.MustCompile(`^(kubectl( --context \S+)?( -n \S+)? get|hub (status|explain|diff|inventory|check|rollout (status|history)))\b`)
)

// terminal is a reader's, in a directory that looks like a checkout.
type terminal struct {
	dir string
	env []string
	// installed stands in for the kubelet, after `helm install`.
	installed func()
}

func newTerminal(t *testing.T) *terminal {
	dir := t.TempDir()
	for _, name := range []string{"examples", "charts"} {
		require.NoError(t, os.CopyFS(filepath.Join(dir, name), os.DirFS(filepath.Join(root(t), name))))
	}
	return &terminal{dir: dir, env: append(os.Environ(), "HOME="+dir)}
}

// follow saves each file of a page, and runs each of its commands.
func (term *terminal) follow(t *testing.T, page string) {
	for _, b := range blocksOf(t, page) {
		place := fmt.Sprintf("%s:%d", page, b.line)
		switch b.language {
		case "yaml":
			if name := fileName.FindStringSubmatch(b.text); name != nil {
				require.NoError(t, os.WriteFile(filepath.Join(term.dir, name[1]), []byte(b.text), 0o600))
			}
		case "console":
			for _, s := range stepsOf(b.text) {
				require.NoError(t, term.take(t.Context(), s), place)
				if strings.HasPrefix(s.command, "helm install") {
					term.installed()
				}
			}
		default:
			require.Equal(t, "make playground\n", b.text, "%s: commands go in a console block, which is run", place)
		}
	}
}

// step is a command, and what a page shows below it.
type step struct{ command, shown string }

func stepsOf(console string) (steps []step) {
	joined := strings.ReplaceAll(console, "\\\n", "")
	for _, text := range strings.Split("\n"+joined, "\n$ ")[1:] {
		command, shown, _ := strings.Cut(text, "\n")
		steps = append(steps, step{command, strings.TrimSpace(shown)})
	}
	return steps
}

func (term *terminal) take(ctx context.Context, s step) error {
	try := func() error { return s.judge(term.run(ctx, s.command)) }
	if looking.MatchString(s.command) {
		return testbed.Until(ctx, try)
	}
	return try()
}

func (term *terminal) run(ctx context.Context, command string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*testbed.Patience)
	defer cancel()
	shell := exec.CommandContext(ctx, "bash", "-euo", "pipefail", "-c", "source "+shellDir+"/env\n"+command)
	shell.Dir, shell.Env, shell.WaitDelay = term.dir, term.env, testbed.Patience
	printed, err := shell.CombinedOutput()
	return string(printed), err
}

// judge requires what the page shows, in which "…" stands for any text. Where it shows nothing, the command must succeed.
func (s step) judge(printed string, failure error) error {
	if s.shown == "" {
		if failure != nil {
			return fmt.Errorf("$ %s\n%s%w", s.command, printed, failure)
		}
		return nil
	}
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	pattern := regexp.MustCompile(` ?… ?`).ReplaceAllString(regexp.QuoteMeta(squeezed(s.shown)), ".*")
	if !regexp.MustCompile("^" + pattern + "$").MatchString(squeezed(printed)) {
		return fmt.Errorf("$ %s\n%s\nbut the page shows\n%s", s.command, printed, s.shown)
	}
	return nil
}

func TestStepIsJudgedByWhatThePageShows(t *testing.T) {
	steps := stepsOf("$ quiet \\\n  --flag\n$ loud\nNAME  AGE\nshop  …\n")
	require.Equal(t, []step{{"quiet   --flag", ""}, {"loud", "NAME  AGE\nshop  …"}}, steps)
	assert.NoError(t, steps[0].judge("anything", nil))
	assert.ErrorIs(t, steps[0].judge("", os.ErrNotExist), os.ErrNotExist)
	assert.NoError(t, steps[1].judge("NAME AGE\nshop 3s\n", nil))
	assert.Error(t, steps[1].judge("NAME AGE\nblog 3s\n", nil))
	assert.Error(t, steps[1].judge("Warning\nNAME AGE\nshop 3s\n", nil))
}
