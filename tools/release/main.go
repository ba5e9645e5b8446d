// Command release writes all that a release consists of, the same bytes for the same source and Go, and may push it. It
// runs at the module's root, and needs no Docker.
package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/fleetgen/fleetgen/internal/manifest/crds"
)

// schemaFile is for editors. It is in each archive too.
const schemaFile = "fleetgen.schema.json"

type release struct {
	version, registry, downloads, dist string
	platforms                          []platform
	// files are those of dist that are not directories, by name.
	files map[string][]byte
}

type platform struct{ os, arch string }

func main() {
	r := &release{files: map[string][]byte{}}
	flag.StringVar(&r.version, "version", "", "the release's version, such as 1.2.3")
	flag.StringVar(&r.registry, "registry", "", "HOST[/PATH] to push to; the image becomes fleetgen there, and the chart charts/fleetgen")
	flag.StringVar(&r.downloads, "downloads", "", "URL under which the archives will be published, for the krew manifest")
	flag.StringVar(&r.dist, "dist", "dist", "directory to write, which must be empty")
	platforms := flag.String("platforms", "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64", "what to build for")
	flag.Parse()
	for text := range strings.FieldsSeq(*platforms) {
		system, arch, _ := strings.Cut(text, "/")
		r.platforms = append(r.platforms, platform{system, arch})
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := r.run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func (r *release) run(ctx context.Context) error {
	repository, err := r.check()
	if err != nil {
		return err
	}
	definitions, err := crds.All(false)
	if err == nil {
		r.files[schemaFile], err = crds.JSONSchema(definitions)
	}
	if err != nil {
		return err
	}
	programs := map[platform][]byte{}
	for _, p := range r.platforms {
		programs[p], err = r.build(ctx, p)
		if err == nil {
			err = r.addArchive(p, programs[p])
		}
		if err != nil {
			return fmt.Errorf("%s/%s: %w", p.os, p.arch, err)
		}
	}
	image, err := r.image(programs)
	if err != nil {
		return err
	}
	digest, err := image.Digest()
	if err != nil {
		return err
	}
	chart, err := r.chart(repository.Name(), digest.String())
	if err != nil {
		return err
	}
	if err := cmp.Or(r.addSBOM(programs), r.addKrewManifest(), r.write()); err != nil {
		return err
	}
	_, imageErr := layout.Write(filepath.Join(r.dist, "image"), indexOf(image, r.tag()))
	_, chartErr := layout.Write(filepath.Join(r.dist, "chart"), indexOf(chart, r.tag()))
	if err := cmp.Or(imageErr, chartErr); err != nil {
		return err
	}
	fmt.Println("Image:", repository.Digest(digest.String()))
	if r.registry == "" {
		return nil
	}
	options := []remote.Option{remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain)}
	if err := remote.WriteIndex(repository.Tag(r.tag()), image, options...); err != nil { // first, so that no chart names an image that is missing
		return fmt.Errorf("push the image: %w", err)
	}
	charts := repository.Repo(strings.TrimSuffix(repository.RepositoryStr(), "fleetgen"), "charts", "fleetgen")
	if err := remote.Write(charts.Tag(r.tag()), chart, options...); err != nil {
		return fmt.Errorf("push the chart: %w", err)
	}
	fmt.Printf("Chart: oci://%s --version %s\n", charts, r.version)
	return nil
}

// check returns the image's repository.
func (r *release) check() (name.Repository, error) {
	left, _ := os.ReadDir(r.dist) // it need not exist
	switch _, err := semver.Parse(r.version); {
	case err != nil:
		return name.Repository{}, fmt.Errorf("the version %q is not such as 1.2.3: %w", r.version, err)
	case len(left) > 0:
		return name.Repository{}, fmt.Errorf("%s is not empty", r.dist)
	case !slices.ContainsFunc(r.platforms, func(p platform) bool { return p.os == "linux" }):
		return name.Repository{}, errors.New("the image needs a platform of linux")
	}
	repository, err := name.NewRepository(cmp.Or(strings.TrimSuffix(r.registry, "/"), "localhost")+"/fleetgen", name.StrictValidation)
	if err != nil {
		return repository, fmt.Errorf("the registry %q is not HOST[/PATH]: %w", r.registry, err)
	}
	return repository, os.MkdirAll(r.dist, 0o755)
}

// tag is the version as a registry takes it.
func (r *release) tag() string { return strings.ReplaceAll(r.version, "+", "_") }

func (r *release) build(ctx context.Context, p platform) ([]byte, error) {
	path := filepath.Join(r.dist, "hub")
	defer os.Remove(path)
	command := exec.CommandContext(ctx, "go", "build", "-trimpath", "-buildvcs=false", "-o", path,
		"-ldflags=-s -w -X github.com/fleetgen/fleetgen/internal/cli.version="+r.version, "./cmd/hub")
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+p.os, "GOARCH="+p.arch, "GOAMD64=v1", "GOARM64=v8.0", "GOFLAGS=-mod=readonly")
	command.Stderr = os.Stderr
	if err := command.Run(); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// write stores the files and their checksums.
func (r *release) write() error {
	var checksums []byte
	for _, file := range slices.Sorted(maps.Keys(r.files)) {
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(r.files[file]), file)
		if err := os.WriteFile(filepath.Join(r.dist, file), r.files[file], 0o644); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(r.dist, "checksums.txt"), checksums, 0o644)
}
