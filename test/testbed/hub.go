package testbed

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
)

// The hub's own namespace, and the one that policies may read.
const (
	HubNamespace    = "fleetgen-system"
	SourceNamespace = "fleetgen-sources"
)

// crash matches what the Go runtime prints, and what controller-runtime logs when it recovers from a panic.
var crash = regexp.MustCompile(`(?m)WARNING: DATA RACE|^panic: |^fatal error: |Observed a panic`)

// Hub is `hub run` as a process. Its methods are not for concurrent use, but for Log and Err.
type Hub struct {
	// Flags come after the standard ones, and so override them. A change counts from the next Start.
	Flags []string
	// Serves makes it `hub serve`.
	Serves bool
	// Program, if set, runs in place of HubBinary. Env adds to its environment.
	Program string
	Env     []string
	// MetricsAddress is where to serve metrics, such as a FreeAddress. If it is empty, no port is opened.
	MetricsAddress string

	dir     workspace
	process *process
}

// NewHub prepares a hub that reaches its cluster by kubeconfig. The caller must Start and Close it.
func NewHub(kubeconfig []byte, flags ...string) (*Hub, error) {
	dir, err := newWorkspace()
	if err != nil {
		return nil, err
	}
	if err := dir.write("kubeconfig", kubeconfig); err != nil {
		dir.remove()
		return nil, err
	}
	return &Hub{Flags: flags, dir: dir}, nil
}

// Start starts the process, and does not wait for it to do anything.
func (h *Hub) Start() error {
	if h.process != nil {
		return errors.New("the hub has been started already")
	}
	binary, err := HubBinary()
	if err != nil {
		return err
	}
	command := []string{"run", "--leader-elect=false", "--metrics-bind-address=" + cmp.Or(h.MetricsAddress, "0"), "--health-probe-bind-address=0"}
	if h.Serves {
		command = []string{"serve"}
	}
	common := []string{"--kubeconfig=" + h.dir.path("kubeconfig"), "--namespace=" + HubNamespace}
	h.process, err = h.dir.start(cmp.Or(h.Program, binary), h.Env, slices.Concat(command, common, h.Flags)...)
	return err
}

// PID returns the ID of the started process.
func (h *Hub) PID() int { return h.process.Pid }

// Kill ends the process with SIGKILL.
func (h *Hub) Kill() {
	if h.process != nil {
		h.process.kill()
		h.process = nil
	}
}

// Stop ends the process with SIGTERM, and fails unless it exits cleanly.
func (h *Hub) Stop() error {
	if h.process == nil {
		return nil
	}
	err := h.process.terminate()
	h.process = nil
	if err != nil {
		return fmt.Errorf("stop the hub: %w\n%s", err, h.dir.logTail())
	}
	return nil
}

// Log returns what the hub has printed, over all its starts.
func (h *Hub) Log() string { return h.dir.log() }

// Err reports a data race or panic in the log, or that the process has ended by itself.
func (h *Hub) Err() error {
	log := h.Log()
	if at := crash.FindStringIndex(log); at != nil {
		return fmt.Errorf("the hub's log has a data race or a panic:\n%.8000s", log[at[0]:])
	}
	if h.process != nil && h.process.exited() {
		return fmt.Errorf("the hub has exited with %v:\n%s", h.process.err, h.dir.logTail()) //nolint:errorlint // it may be nil
	}
	return nil
}

// Close stops the hub, removes its files, and reports what Stop or Err would.
func (h *Hub) Close() error {
	defer h.dir.remove()
	stopped := h.Stop()
	return cmp.Or(h.Err(), stopped)
}
