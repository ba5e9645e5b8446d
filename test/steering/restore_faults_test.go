package steering

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	restoring "github.com/fleetgen/fleetgen/internal/cli/restore"
	"github.com/fleetgen/fleetgen/internal/manifest"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestRestoreRefusesAnEmptyFileAndNotAnEmptyList(t *testing.T) {
	empty := save(t, "")
	for _, path := range []string{empty, filepath.Dir(empty), manifest.Stdin} {
		_, err := restore(path)
		require.ErrorContains(t, err, "is empty", path)
	}
	_, err := restore(save(t, "apiVersion: v1\nkind: List\nitems: []"))
	require.NoError(t, err)
}

func TestRestoreKeepsANamespacesLabelsAndLeavesOutWhatWasBeingDeleted(t *testing.T) {
	out, err := restore(save(t, `---
{apiVersion: v1, kind: ConfigMap, metadata: {namespace: listed-last, name: kept}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {namespace: listed-last, name: going, deletionTimestamp: "2020-01-01T00:00:00Z"}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: listed-last, labels: {tier: gold}}}`))
	require.NoError(t, err)
	hub := fleet.HubCluster.For(t)
	hub.Verify(testbed.Namespace("listed-last"), testbed.Has("metadata: {labels: {tier: gold}}"))
	hub.Verify(testbed.ConfigMap("listed-last", "kept"))
	hub.VerifyAbsent(testbed.ConfigMap("listed-last", "going"))
	require.Contains(t, out, "listed-last/going was being deleted")
}

var errCutOff = errors.New("the connection is lost")

type cutOffAtPatch struct{ client.Client }

func (cutOffAtPatch) Patch(context.Context, client.Object, client.Patch, ...client.PatchOption) error {
	return errCutOff
}

func TestRestoreThatIsRunAgainRestoresTheManagers(t *testing.T) {
	backup := save(t, `---
{apiVersion: v1, kind: ConfigMap, data: {a: b}, metadata: {namespace: cut-off, name: managed, managedFields: [
  {manager: theirs, operation: Apply, apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {"f:data": {"f:a": {}}}}]}}`)
	documents, err := manifest.Read([]string{backup}, nil)
	require.NoError(t, err)
	require.ErrorIs(t, restoring.All(t.Context(), cutOffAtPatch{fleet.HubCluster.Client}, documents, io.Discard), errCutOff)

	_, err = restore(backup)
	require.NoError(t, err)
	managers := fleet.HubCluster.For(t).Verify(testbed.ConfigMap("cut-off", "managed")).GetManagedFields()
	require.Len(t, managers, 1)
	require.Equal(t, "theirs", managers[0].Manager)
}
