package testbed

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/version"
)

const controllerManager = "kube-controller-manager"

// Root returns the root directory of the repository.
var Root = sync.OnceValues(func() (string, error) {
	dir, err := output(exec.Command("go", "list", "-m", "-f", "{{.Dir}}"))
	return strings.TrimSpace(dir), err
})

// No process of a test may ask a cloud's metadata address. Google's library does unless it is given another, here one that refuses.
func init() { _ = os.Setenv("GCE_METADATA_HOST", "127.0.0.1:1") }

// HubBinary builds the hub once, and returns its path. It has the race detector if this program has, or if TESTBED_RACE
// is true.
var HubBinary = sync.OnceValues(func() (string, error) { return buildHub(racing() || os.Getenv("TESTBED_RACE") == "true") })

// commandBinary is for short commands, most of whose time the race detector's start would take. TESTBED_RACE does not
// count for it: the tests of the commands themselves run HubBinary.
var commandBinary = sync.OnceValues(func() (string, error) { return buildHub(racing()) })

func buildHub(race bool) (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	path := filepath.Join(root, "bin", "hub")
	if race {
		path += "-race"
	}
	_, err = output(exec.Command("go", "build", "-C", root, fmt.Sprintf("-race=%t", race), "-o", path, "./cmd/hub"))
	return path, err
}

// Go runs a verb of the go command at the Root. It passes on the race detector, and so finds its packages compiled.
func Go(verb string, args ...string) (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	return output(exec.Command("go", append([]string{verb, "-C", root, fmt.Sprintf("-race=%t", racing())}, args...)...))
}

func racing() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// RunHub runs a hub command, such as crds or approve, to its end and returns what it printed.
func RunHub(args ...string) (string, error) {
	path, err := commandBinary()
	if err != nil {
		return "", err
	}
	return output(exec.Command(path, args...))
}

// Kubectl runs that program as AdminUser, and returns what it printed.
func (c *Cluster) Kubectl(args ...string) (string, error) {
	path, err := Program("kubectl")
	if err != nil {
		return "", err
	}
	return output(exec.Command(path, append(args, "--kubeconfig="+c.KubeconfigFile(), "--cache-dir="+c.dir.path("kubectl"))...))
}

// HasAdmissionPolicies reports whether the installed API server can serve MutatingAdmissionPolicy.
var HasAdmissionPolicies = sync.OnceValue(func() bool {
	program, _ := Program("kube-apiserver") // Without it no cluster starts, which says more.
	printed, _ := output(exec.Command(program, "--version"))
	installed, err := version.ParseGeneric(strings.TrimSpace(strings.TrimPrefix(printed, "Kubernetes ")))
	return err != nil || installed.AtLeast(version.MajorMinor(1, 34))
})

// HasControllerManager reports whether kube-controller-manager is installed. setup-envtest does not supply it.
func HasControllerManager() bool {
	_, err := Program(controllerManager)
	return err == nil
}

// Program returns the path of a Kubernetes program, such as kubectl.
func Program(name string) (string, error) {
	dir := os.Getenv("KUBEBUILDER_ASSETS")
	if dir == "" {
		root, err := Root()
		if err != nil {
			return "", err
		}
		dir = filepath.Join(root, "bin", "k8s")
	}
	path, err := exec.LookPath(filepath.Join(dir, name))
	if err != nil {
		return "", fmt.Errorf("%w: run `make control-plane`, or set KUBEBUILDER_ASSETS", err)
	}
	return path, nil
}

func output(command *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", command, err, &stderr)
	}
	return string(stdout), err
}
