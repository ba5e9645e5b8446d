package restore

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fleetgen/fleetgen/internal/manifest"
)

var errEmpty = errors.New("is empty, as when the kubectl get that was to fill it has failed; nothing is restored; make it again, or leave it out")

// Read is manifest.Read, but refuses a file with nothing in it. Without its exceptions a policy would write what they
// forbid. If there are no objects of a kind, kubectl prints an empty List.
func Read(paths []string, stdin io.Reader) ([]manifest.Document, error) {
	buffered := bufio.NewReader(stdin)
	for _, path := range paths {
		if err := checkFilled(path, buffered); err != nil {
			return nil, err
		}
	}
	return manifest.Read(paths, buffered)
}

// checkFilled leaves it to manifest.Read to report what cannot be read.
func checkFilled(path string, stdin *bufio.Reader) error {
	if path == manifest.Stdin {
		if _, err := stdin.Peek(1); errors.Is(err, io.EOF) {
			return fmt.Errorf("standard input %w", errEmpty)
		}
		return nil
	}
	return filepath.WalkDir(path, func(file string, _ fs.DirEntry, _ error) error {
		isRead := file == path || slices.Contains(manifest.Extensions, strings.ToLower(strings.TrimPrefix(filepath.Ext(file), ".")))
		if info, err := os.Stat(file); err == nil && isRead && info.Mode().IsRegular() && info.Size() == 0 {
			return fmt.Errorf("%s %w", file, errEmpty)
		}
		return nil
	})
}
