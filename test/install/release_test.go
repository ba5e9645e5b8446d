package install

import (
	"archive/tar"
	"crypto/x509"
	"errors"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	ociregistry "github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/test/testbed"
)

// TestReleasedChartAndImageDoTheMainJob builds for this machine alone: each other platform takes minutes.
func TestReleasedChartAndImageDoTheMainJob(t *testing.T) {
	testbed.Long(t)
	testbed.NeedControllerManager(t)
	s := newSite(t)
	server := httptest.NewServer(ociregistry.New(ociregistry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	place := server.Listener.Addr().String() + "/team"
	release := func() (dist, checksums string) {
		dist = t.TempDir()
		s.exits(t, 0, "", "go", "run", "./tools/release", "-version=1.2.3+build", "-platforms=linux/"+runtime.GOARCH, "-registry="+place, "-dist="+dist)
		text, err := os.ReadFile(filepath.Join(dist, "checksums.txt"))
		require.NoError(t, err)
		return dist, string(text)
	}
	dist, checksums := release()
	_, again := release()
	require.Contains(t, checksums, "fleetgen.schema.json")
	require.Equal(t, checksums, again, "the chart among them has the image's digest")
	for _, file := range []string{"fleetgen-1.2.3+build.tgz", "fleetgen.yaml", "fleetgen_1.2.3+build.cdx.json", "fleetgen_1.2.3+build_linux_" + runtime.GOARCH + ".tar.gz"} {
		assert.Contains(t, checksums, file)
	}
	sbom, err := os.ReadFile(filepath.Join(dist, "fleetgen_1.2.3+build.cdx.json"))
	require.NoError(t, err)
	assert.Contains(t, string(sbom), `"specVersion": "1.6"`)
	assert.FileExists(t, filepath.Join(dist, "image", "index.json"))

	s.chart = []string{"oci://" + place + "/charts/fleetgen", "--version=1.2.3+build", "--plain-http"}
	s.pull = func(reference string) string {
		require.True(t, strings.HasPrefix(reference, place+"/fleetgen@sha256:"), reference)
		root, config := unpack(t, reference)
		assert.Equal(t, "65532:65532", config.User)
		program := filepath.Join(root, config.Entrypoint[0])
		assert.Equal(t, "fleetgen 1.2.3+build\n", s.exits(t, 0, "", program, "version"))
		hasZonesAndRoots(t, root, config.Entrypoint[0])
		return program
	}
	s.install(t)
	s.command(t, 0, "", "join east --member-context east")
	s.command(t, 0, "", "join west --member-context west --rotate")
	s.mainJob(t)
	require.Empty(t, s.cluster.For(t).Requests().Where(func(r testbed.Request) bool { return r.Code == 403 }))
}

func unpack(t *testing.T, reference string) (root string, config v1.Config) {
	parsed, err := name.ParseReference(reference)
	require.NoError(t, err)
	image, err := remote.Image(parsed, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: runtime.GOARCH}))
	require.NoError(t, err)
	file, err := image.ConfigFile()
	require.NoError(t, err)
	root = t.TempDir()
	for files := tar.NewReader(mutate.Extract(image)); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return root, file.Config
		}
		require.NoError(t, err)
		content, err := io.ReadAll(files)
		require.NoError(t, err)
		if path := filepath.Join(root, header.Name); header.Typeflag == tar.TypeDir {
			require.NoError(t, os.MkdirAll(path, 0o755))
		} else {
			require.NoError(t, os.WriteFile(path, content, header.FileInfo().Mode()))
		}
	}
}

// hasZonesAndRoots confines the program to the image if this user may. Otherwise it would find the machine's time zones.
func hasZonesAndRoots(t *testing.T, root, entrypoint string) {
	bundle, err := os.ReadFile(filepath.Join(root, "etc/ssl/certs/ca-certificates.crt"))
	require.NoError(t, err)
	assert.True(t, x509.NewCertPool().AppendCertsFromPEM(bundle))
	assert.Greater(t, strings.Count(string(bundle), "BEGIN CERTIFICATE"), 50)

	program, err := os.ReadFile(filepath.Join(root, entrypoint))
	require.NoError(t, err)
	assert.True(t, strings.Contains(string(program), "Asia/Tokyo"), "the program has time zones")
	command := exec.CommandContext(t.Context(), filepath.Join(root, entrypoint), "render", "-f", "-")
	if os.Geteuid() == 0 {
		command.Path, command.Dir, command.SysProcAttr = entrypoint, "/", &syscall.SysProcAttr{Chroot: root}
	}
	command.Stdin = strings.NewReader(`{apiVersion: fleetgen.io/v1, kind: GeneratingPolicy, metadata: {name: p}, spec: {oncePerCluster: true, generate: [{template: {interpolate: cel,
  value: "{apiVersion: v1, kind: Namespace, metadata: {name: 'hour-(( timestamp(0).getHours(\"Asia/Tokyo\") ))'}}"}}]}}`)
	out, err := command.CombinedOutput()
	require.NoError(t, err, string(out))
	assert.Contains(t, string(out), "hour-9")
}
