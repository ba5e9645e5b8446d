package manifest

import (
	"bytes"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
)

// TestFiles are the names of the files that hold tests of policies.
var TestFiles = []string{"kyverno-test.yaml", "kyverno-test.yml"}

// ReadRepository is Read for folders that hold more than what is applied. It passes over the files in those that are no
// manifests, Helm's templates, and tests with their fixtures. There is a note for each.
func ReadRepository(paths []string, stdin io.Reader) (all []Document, notes []string, err error) {
	all, err = readEach(paths, func(path string) ([]Document, error) {
		if !isFolder(path) {
			return appendFile(nil, path, stdin)
		}
		files, err := expand(path)
		folder := &repository{unapplied: unappliedAmong(files), notes: sets.New[string]()}
		for i := 0; i < len(files) && err == nil; i++ {
			err = folder.read(files[i])
		}
		notes = append(notes, sets.List(folder.notes)...)
		return folder.documents, err
	})
	return all, notes, err
}

// repository is a folder that is being read.
type repository struct {
	// unapplied has the note for each file and folder that is not read.
	unapplied map[string]string
	documents []Document
	notes     sets.Set[string]
}

func passedOver(place, why string) string { return place + ": passed over, since " + why }

// read fails for a file that is meant as a manifest and is none, so that no mistake in it goes unseen.
func (r *repository) read(file string) error {
	for path := file; path != filepath.Dir(path); path = filepath.Dir(path) {
		if note := r.unapplied[path]; note != "" {
			r.notes.Insert(note)
			return nil
		}
	}
	found, text, err := parseFile(file, nil)
	if err != nil && text != nil && !bytes.Contains(text, []byte("apiVersion")) {
		r.notes.Insert(passedOver(file, "it is no manifest"))
		return nil
	}
	for i := 0; i < len(found) && err == nil; i++ {
		if isMeantAsObject(found[i].value) {
			r.documents, err = found[i].appendObjects(r.documents)
		} else {
			r.notes.Insert(passedOver(file, "it holds something that is no Kubernetes object"))
		}
	}
	return err
}

// isMeantAsObject reports whether a value has two of an object's three marks, or is a list with such a value.
func isMeantAsObject(value any) bool {
	if list, isList := value.([]any); isList {
		return slices.ContainsFunc(list, isMeantAsObject)
	}
	fields, _ := value.(map[string]any)
	return len(slices.DeleteFunc([]string{"apiVersion", "kind", "metadata"}, func(name string) bool { return fields[name] == nil })) >= 2
}

// unappliedAmong finds the paths that some files show not to be applied as they are, and says why.
func unappliedAmong(files []string) map[string]string {
	unapplied := map[string]string{}
	for _, file := range files {
		folder, name := filepath.Dir(file), filepath.Base(file)
		switch {
		case name == "Chart.yaml":
			templates := filepath.Join(folder, "templates")
			unapplied[templates] = passedOver(templates, "it has Helm's templates; give what `helm template` makes of them with -f -")
		case strings.HasPrefix(name, "kustomization."):
			unapplied[file] = passedOver(file, "it is for Kustomize; if it changes the other files, give what `kustomize build` makes of them with -f -")
		case slices.Contains(TestFiles, name):
			for _, part := range append(fixturesOf(file), name) {
				unapplied[filepath.Join(folder, part)] = passedOver(file, "it is a test; so are its fixtures")
			}
		}
	}
	return unapplied
}

// fixturesOf returns the paths in a test's own folder that it names, but for those of its policies.
func fixturesOf(test string) (paths []string) {
	document, err := ReadMapping(test)
	if err != nil { // `hub test` reports that.
		return nil
	}
	var collect func(value any)
	collect = func(value any) {
		switch value := value.(type) {
		case map[string]any:
			for _, inner := range value {
				collect(inner)
			}
		case []any:
			for _, inner := range value {
				collect(inner)
			}
		case string:
			if filepath.IsLocal(value) && hasExtension(value) {
				paths = append(paths, value)
			}
		}
	}
	policies, _ := document.Object.Object["policies"].([]any)
	collect(document.Object.Object)
	return slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(policies, any(path)) })
}
