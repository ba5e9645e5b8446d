package main

import (
	"bytes"
	"encoding/pem"
	"io"
	"os"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"golang.org/x/crypto/x509roots/fallback/bundle"
)

const homepage = "https://github.com/fleetgen/fleetgen"

// image has one for each platform of linux.
func (r *release) image(programs map[platform][]byte) (v1.ImageIndex, error) {
	var index v1.ImageIndex = empty.Index
	for _, p := range r.platforms {
		if p.os != "linux" {
			continue
		}
		image, err := r.imageFor(p, programs[p])
		if err != nil {
			return nil, err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: p.os, Architecture: p.arch}}})
	}
	return index, nil
}

func (r *release) imageFor(p platform, program []byte) (v1.Image, error) {
	license, err := os.ReadFile("LICENSE")
	if err != nil {
		return nil, err
	}
	packed, err := tree{
		"hub": program, "LICENSE": license, "etc/": nil, "etc/ssl/": nil, "etc/ssl/certs/": nil, "etc/ssl/certs/ca-certificates.crt": roots(),
	}.pack()
	if err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(packed)), nil }
	layer, err := tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer))
	if err != nil {
		return nil, err
	}
	base, err := mutate.ConfigFile(mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON), &v1.ConfigFile{
		OS: p.os, Architecture: p.arch, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			User: "65532:65532", Entrypoint: []string{"/hub"}, // by number, so that a kubelet can tell that it is not root
			Labels: map[string]string{"org.opencontainers.image.source": homepage, "org.opencontainers.image.version": r.version},
		},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, layer)
}

// roots are Mozilla's, for cloud logins, login programs and members with public certificates. One that is trusted only in part
// cannot be said in a bundle, and is left out.
func roots() (bundled []byte) {
	for root := range bundle.Roots() {
		if root.Constraint == nil {
			bundled = append(bundled, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return bundled
}

// indexOf is the top of an OCI layout that has one tag.
func indexOf(content mutate.Appendable, tag string) v1.ImageIndex {
	named := v1.Descriptor{Annotations: map[string]string{"org.opencontainers.image.ref.name": tag}}
	return mutate.AppendManifests(empty.Index, mutate.IndexAddendum{Add: content, Descriptor: named})
}
