package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/yaml"
)

// tree has the content of files by their paths. A directory's path ends in a slash.
type tree map[string][]byte

// add takes in files and directories of the source, under a prefix.
func (t tree) add(prefix string, from fs.FS, roots ...string) (err error) {
	for _, root := range roots {
		err = errors.Join(err, fs.WalkDir(from, root, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				t[path.Join(prefix, name)], err = fs.ReadFile(from, name)
			}
			return err
		}))
	}
	return err
}

// pack makes a .tar.gz that depends on no clock, owner or umask.
func (t tree) pack() ([]byte, error) {
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	archive := tar.NewWriter(zipped)
	for _, name := range slices.Sorted(maps.Keys(t)) {
		header := &tar.Header{Name: name, Size: int64(len(t[name])), Mode: 0o644, ModTime: time.Unix(0, 0)}
		if path.Base(name) == "hub" || strings.HasSuffix(name, "/") {
			header.Mode = 0o755
		}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(t[name]); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), zipped.Close())
	return out.Bytes(), err
}

func (r *release) archiveName(p platform) string {
	return fmt.Sprintf("fleetgen_%s_%s_%s", r.version, p.os, p.arch)
}

func (r *release) addArchive(p platform, program []byte) (err error) {
	name := r.archiveName(p)
	content := tree{name + "/hub": program, name + "/" + schemaFile: r.files[schemaFile]}
	if err := content.add(name, os.DirFS("."), "LICENSE", "README.md", "docs", "examples"); err != nil {
		return err
	}
	r.files[name+".tar.gz"], err = content.pack()
	return err
}

type krewPlatform struct {
	Selector struct {
		MatchLabels map[string]string `json:"matchLabels"`
	} `json:"selector"`
	URI    string              `json:"uri"`
	SHA256 string              `json:"sha256"`
	Files  []map[string]string `json:"files"`
	Bin    string              `json:"bin"`
}

// addKrewManifest offers the program as `kubectl fleetgen`.
func (r *release) addKrewManifest() (err error) {
	var platforms []krewPlatform
	for _, p := range r.platforms {
		name := r.archiveName(p)
		offer := krewPlatform{
			URI: strings.TrimSuffix(r.downloads, "/") + "/" + name + ".tar.gz", SHA256: fmt.Sprintf("%x", sha256.Sum256(r.files[name+".tar.gz"])),
			Files: []map[string]string{{"from": name + "/hub", "to": "."}, {"from": name + "/LICENSE", "to": "."}}, Bin: "hub",
		}
		offer.Selector.MatchLabels = map[string]string{"os": p.os, "arch": p.arch}
		platforms = append(platforms, offer)
	}
	r.files["fleetgen.yaml"], err = yaml.Marshal(map[string]any{
		"apiVersion": "krew.googlecontainertools.github.com/v1alpha2", "kind": "Plugin", "metadata": map[string]string{"name": "fleetgen"},
		"spec": map[string]any{
			"version": "v" + r.version, "homepage": homepage, "shortDescription": "Generate objects in many clusters from one policy", "platforms": platforms,
		},
	})
	return err
}
