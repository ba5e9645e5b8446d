package testbed

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// leash becomes a program, beside a loop that kills it and removes its workspace once its parent is gone. Unlike a
// signal handler, that also covers a panic, a test timeout and kill -9.
const leash = `#!/bin/sh
(while kill -0 $$; do
	kill -0 $PPID || { kill -9 $$; rm -rf %s; }
	sleep 5
done) >/dev/null 2>&1 &
exec %s "$@"
`

// workspace is a temporary directory for some programs' files and logs.
type workspace string

func newWorkspace() (workspace, error) {
	dir, err := os.MkdirTemp("", "fleetgen-testbed-")
	return workspace(dir), err
}

func (w workspace) path(name string) string { return filepath.Join(string(w), name) }

func (w workspace) write(name string, content []byte) error {
	return os.WriteFile(w.path(name), content, 0o600)
}

func (w workspace) remove() { _ = os.RemoveAll(string(w)) }

// leashed returns the path of a script that runs program on the leash.
func (w workspace) leashed(program string) (string, error) {
	// A process forked while the script is open for writing would keep it from being run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	path := w.path(filepath.Base(program) + ".sh")
	return path, os.WriteFile(path, fmt.Appendf(nil, leash, quote(string(w)), quote(program)), 0o700)
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func (w workspace) openLog() (*os.File, error) {
	return os.OpenFile(w.path("log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
}

// log returns all that the workspace's programs have printed.
func (w workspace) log() string {
	text, _ := os.ReadFile(w.path("log")) // missing until a program starts
	return string(text)
}

func (w workspace) logTail() string {
	lines := strings.Split(w.log(), "\n")
	return strings.Join(lines[max(0, len(lines)-40):], "\n")
}

// process is a running program.
type process struct {
	*os.Process
	done chan struct{}
	err  error // set before done is closed
}

func (w workspace) start(program string, env []string, args ...string) (*process, error) {
	script, err := w.leashed(program)
	if err != nil {
		return nil, err
	}
	log, err := w.openLog()
	if err != nil {
		return nil, err
	}
	defer log.Close()
	command := exec.Command(script, args...)
	command.Stdout, command.Stderr, command.Env = log, log, append(os.Environ(), env...)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ctrl-C is for the parent, which stops things in order
	if err := command.Start(); err != nil {
		return nil, err
	}
	p := &process{Process: command.Process, done: make(chan struct{})}
	go func() {
		p.err = command.Wait()
		close(p.done)
	}()
	return p, nil
}

func (p *process) exited() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

func (p *process) kill() {
	_ = p.Kill() // it fails only if the process has ended
	<-p.done
}

// terminate sends SIGTERM, and fails unless the process then exits with status 0.
func (p *process) terminate() error {
	_ = p.Signal(syscall.SIGTERM) // as in kill
	select {
	case <-p.done:
		return p.err
	case <-time.After(Patience):
		p.kill()
		return errors.New("SIGTERM did not stop it")
	}
}
