// Package manifest reads Kubernetes objects from the files that a command is given.
package manifest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

const (
	// Stdin is the path that stands for standard input.
	Stdin = "-"
	// MaxSize is the most bytes that one file may hold.
	MaxSize = 32 << 20
)

// Extensions are those of the files that are read from a folder.
var Extensions = []string{"yaml", "yml", "json"}

// Document is one object of a file. It has an apiVersion and a kind.
type Document struct {
	Object *unstructured.Unstructured
	// Origin names the file and the place in it, for messages.
	Origin string

	// Lines are those of a policy or a test that was read from YAML. Any other has none.
	Lines *Outline
}

// Read returns the objects in files, in folders at any depth, and on standard input, in order. Lists are replaced by
// their items. A field that is given twice is an error.
func Read(paths []string, stdin io.Reader) ([]Document, error) {
	return readEach(paths, func(path string) (all []Document, err error) {
		files, err := expand(path)
		for i := 0; i < len(files) && err == nil; i++ {
			all, err = appendFile(all, files[i], stdin)
		}
		return all, err
	})
}

func readEach(paths []string, read func(path string) ([]Document, error)) (all []Document, err error) {
	if i := slices.Index(paths, Stdin); i >= 0 && slices.Contains(paths[i+1:], Stdin) {
		return nil, errors.New("standard input can be read only once")
	}
	for _, path := range paths {
		documents, err := read(path)
		if err != nil {
			return nil, err
		}
		all = append(all, documents...)
	}
	return all, nil
}

// ReadMapping reads a file of one YAML mapping, which need have no apiVersion and no kind.
func ReadMapping(path string) (Document, error) {
	found, _, err := parseFile(path, nil)
	if err != nil {
		return Document{}, err
	}
	if len(found) == 1 {
		if fields, isMapping := found[0].value.(map[string]any); isMapping {
			return Document{&unstructured.Unstructured{Object: fields}, path, outlineOf(found[0].node)}, nil
		}
	}
	return Document{}, fmt.Errorf("%s: it must hold just one YAML mapping", path)
}

func appendFile(documents []Document, path string, stdin io.Reader) ([]Document, error) {
	found, _, err := parseFile(path, stdin)
	for i := 0; i < len(found) && err == nil; i++ {
		documents, err = found[i].appendObjects(documents)
	}
	return documents, err
}

func hasExtension(file string) bool {
	return slices.Contains(Extensions, strings.ToLower(strings.TrimPrefix(filepath.Ext(file), ".")))
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return path != Stdin && err == nil && info.IsDir()
}

// expand lists a folder's manifests, but for hidden ones. Any other path stands for itself.
func expand(path string) (files []string, err error) {
	if !isFolder(path) {
		return []string{path}, nil
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		switch hidden := name != "." && strings.HasPrefix(entry.Name(), "."); {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && hasExtension(name):
			files = append(files, filepath.Join(path, name))
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s: the folder holds no .yaml, .yml or .json file", path)
	}
	return files, err
}

// parseFile returns the text too, unless the file could not be read.
func parseFile(path string, stdin io.Reader) (found []parsed, text []byte, err error) {
	name, source := "standard input", stdin
	if path != Stdin {
		file, err := os.Open(path)
		if err != nil {
			return nil, nil, err
		}
		defer file.Close()
		name, source = path, file
	}
	raw, err := io.ReadAll(io.LimitReader(source, MaxSize+1))
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(raw) > MaxSize {
		return nil, raw, fmt.Errorf("%s is larger than %d MiB; split it into several files", name, MaxSize>>20)
	}
	text, _, err = transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), raw)
	if err != nil {
		return nil, raw, fmt.Errorf("%s: %w; save it as UTF-8", name, err)
	}
	found, err = parse(name, text)
	return found, text, err
}
