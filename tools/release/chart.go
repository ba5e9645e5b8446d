package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/partial"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"sigs.k8s.io/yaml"
)

// chart packages the chart so that it names an image, and returns it as an OCI artifact.
func (r *release) chart(repository, digest string) (v1.Image, error) {
	const metadata, values = "fleetgen/Chart.yaml", "fleetgen/values.yaml"
	content := tree{}
	if err := content.add("", os.DirFS("charts"), "fleetgen"); err != nil {
		return nil, err
	}
	err := errors.Join(content.set(metadata, "version", r.version), content.set(metadata, "appVersion", r.version),
		content.set(values, "  repository", repository), content.set(values, "  digest", digest))
	packed, packErr := content.pack()
	config, configErr := yaml.YAMLToJSON(content[metadata])
	if err := errors.Join(err, packErr, configErr); err != nil {
		return nil, err
	}
	r.files["fleetgen-"+r.version+".tgz"] = packed
	return partial.CompressedToImage(artifact{
		config: static.NewLayer(config, "application/vnd.cncf.helm.config.v1+json"), rawConfig: config,
		content: static.NewLayer(packed, "application/vnd.cncf.helm.chart.content.v1.tar+gzip"),
	})
}

// set replaces the value on the one line of a YAML file that begins with a key, and so keeps the comments.
func (t tree) set(file, key, value string) error {
	line := regexp.MustCompile(`(?m)^` + key + `: .*$`)
	if count := len(line.FindAll(t[file], -1)); count != 1 {
		return fmt.Errorf("%s has %d lines for %s", file, count, key)
	}
	t[file] = line.ReplaceAllLiteral(t[file], fmt.Appendf(nil, "%s: %q", key, value))
	return nil
}

// artifact is a partial.CompressedImageCore whose configuration is not an image's.
type artifact struct {
	config, content v1.Layer
	rawConfig       []byte
}

func (a artifact) RawConfigFile() ([]byte, error)    { return a.rawConfig, nil }
func (artifact) MediaType() (types.MediaType, error) { return types.OCIManifestSchema1, nil }

func (a artifact) LayerByDigest(wanted v1.Hash) (partial.CompressedLayer, error) {
	if digest, err := a.config.Digest(); err != nil || digest == wanted {
		return a.config, err
	}
	return a.content, nil
}

func (a artifact) RawManifest() ([]byte, error) {
	config, configErr := partial.Descriptor(a.config)
	content, contentErr := partial.Descriptor(a.content)
	if err := errors.Join(configErr, contentErr); err != nil {
		return nil, err
	}
	return json.Marshal(v1.Manifest{SchemaVersion: 2, MediaType: types.OCIManifestSchema1, Config: *config, Layers: []v1.Descriptor{*content}})
}
