package testbed

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// NewCluster starts a cluster that lasts as long as the test.
func NewCluster(t testing.TB, options ClusterOptions) *Cluster {
	t.Helper()
	cluster, err := StartCluster(t.Context(), options)
	require.NoError(t, err)
	t.Cleanup(cluster.Stop)
	return cluster
}

// NewFleet starts a fleet that lasts as long as the test, and fails it if the hub crashes or has a data race.
func NewFleet(t testing.TB, options FleetOptions) *Fleet {
	t.Helper()
	fleet, err := StartFleet(t.Context(), options)
	require.NoError(t, err)
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the hub's log ends:\n%s", fleet.Hub.dir.logTail())
		}
		require.NoError(t, fleet.Stop())
	})
	return fleet
}

// Long leaves a test that takes 20 seconds or so to `make test FULL=true`, which CI runs. It must not be the only test of a
// promise on real API servers.
func Long(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("a long test")
	}
}

// NeedControllerManager skips the test where kube-controller-manager is not installed. In CI it fails it.
func NeedControllerManager(t testing.TB) {
	t.Helper()
	need(t, controllerManager, HasControllerManager())
}

// NeedTool is like NeedControllerManager for a program in bin or on the PATH, whose path it returns.
func NeedTool(t testing.TB, name string) string {
	t.Helper()
	root, err := Root()
	require.NoError(t, err)
	own, _ := exec.LookPath(filepath.Join(root, "bin", name))
	installed, _ := exec.LookPath(name)
	need(t, name, own+installed != "")
	return cmp.Or(own, installed)
}

func need(t testing.TB, program string, installed bool) {
	t.Helper()
	if !installed {
		require.NotEqual(t, "true", os.Getenv("CI"), "CI must have %s", program)
		t.Skipf("SKIPPED: this test needs %s, which is not installed", program)
	}
}

// Eventually is Until for a test.
func Eventually(t testing.TB, try func() error) {
	t.Helper()
	require.NoError(t, Until(t.Context(), try))
}

// Driver is a Cluster in the hands of a test: its methods are the Cluster's, and fail the test on an error.
type Driver struct {
	Cluster *Cluster
	t       testing.TB
}

// For returns the cluster's Driver for a test.
func (c *Cluster) For(t testing.TB) Driver { return Driver{c, t} }

// Apply applies YAML documents and returns the last object as stored.
func (d Driver) Apply(documents string) *Object {
	d.t.Helper()
	objects, err := Decode(documents)
	require.NoError(d.t, err)
	require.NotEmpty(d.t, objects)
	require.NoError(d.t, d.Cluster.ApplyObjects(d.t.Context(), objects...))
	return objects[len(objects)-1]
}

// Patch edits an object with a merge patch and returns the result.
func (d Driver) Patch(ref Ref, patch string) *Object {
	d.t.Helper()
	object, err := d.Cluster.Patch(d.t.Context(), ref, patch)
	require.NoError(d.t, err)
	return object
}

// PatchStatus edits an object's status with a merge patch.
func (d Driver) PatchStatus(ref Ref, patch string) {
	d.t.Helper()
	require.NoError(d.t, d.Cluster.PatchStatus(d.t.Context(), ref, patch))
}

// Delete deletes an object.
func (d Driver) Delete(ref Ref) {
	d.t.Helper()
	require.NoError(d.t, d.Cluster.Delete(d.t.Context(), ref))
}

// Verify returns an object, which must pass the checks now.
func (d Driver) Verify(ref Ref, checks ...Check) *Object {
	d.t.Helper()
	object, err := d.Cluster.Verify(d.t.Context(), ref, checks...)
	require.NoError(d.t, err)
	return object
}

// VerifyAbsent requires that an object does not exist now.
func (d Driver) VerifyAbsent(ref Ref) {
	d.t.Helper()
	require.NoError(d.t, d.Cluster.VerifyAbsent(d.t.Context(), ref))
}

// Await waits until an object exists and passes the checks, and returns it.
func (d Driver) Await(ref Ref, checks ...Check) *Object {
	d.t.Helper()
	object, err := d.Cluster.Await(d.t.Context(), ref, checks...)
	require.NoError(d.t, err)
	return object
}

// AwaitGone waits until an object does not exist.
func (d Driver) AwaitGone(ref Ref) {
	d.t.Helper()
	require.NoError(d.t, d.Cluster.AwaitGone(d.t.Context(), ref))
}

// Requests returns the audit log so far.
func (d Driver) Requests() Requests {
	d.t.Helper()
	requests, err := d.Cluster.Audit.Requests()
	require.NoError(d.t, err)
	return requests
}
