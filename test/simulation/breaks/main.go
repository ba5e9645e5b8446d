// Command breaks checks that the simulation can fail. It puts each fault of table.go into the product, through an overlay
// that changes no file, and requires the short run to find a violation. Run it from the module's root:
//
//	go run ./test/simulation/breaks [-run TEXT]
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// violation is how the simulation names a seed and the property that it breaks.
var violation = regexp.MustCompile(`seed \d+: (No loss|Budget|Waves|Truth|Rest|Preview|Crash): .*`)

func main() {
	only := flag.String("run", "", "try only the breaks whose names contain this")
	flag.Parse()
	if err := run(context.Background(), *only); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, only string) error {
	if output, err := simulate(ctx); err != nil {
		return fmt.Errorf("the short run must pass with no break: %w\n%s", err, output)
	}
	var failures []error
	for _, b := range breakages {
		if !strings.Contains(b.name, only) {
			continue
		}
		found, err := b.try(ctx)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", b.name, err))
			found = "NOT FOUND"
		}
		fmt.Printf("%s\n    %s\n", b.name, found)
	}
	return errors.Join(failures...)
}

func simulate(ctx context.Context, buildFlags ...string) ([]byte, error) {
	args := append(append([]string{"test"}, buildFlags...), "./test/simulation", "-count=1", "-failures=1", "-steps=0")
	return exec.CommandContext(ctx, "go", args...).CombinedOutput()
}

// apply returns the broken source of the file in a module.
func (b breakage) apply(root string) ([]byte, error) {
	source, err := os.ReadFile(filepath.Join(root, b.file))
	if err != nil {
		return nil, err
	}
	if count := strings.Count(string(source), b.from); count != 1 {
		return nil, fmt.Errorf("%q occurs %d times in %s; bring the table up to date", b.from, count, b.file)
	}
	return []byte(strings.Replace(string(source), b.from, b.to, 1)), nil
}

// try returns the violation that the short run finds. A build that fails is none.
func (b breakage) try(ctx context.Context) (string, error) {
	broken, err := b.apply(".")
	if err != nil {
		return "", err
	}
	folder, err := os.MkdirTemp("", "breaks")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(folder)
	source, overlay := filepath.Join(folder, "broken.go"), filepath.Join(folder, "overlay.json")
	replacements, err := json.Marshal(map[string]map[string]string{"Replace": {b.file: source}})
	if err := errors.Join(err, os.WriteFile(source, broken, 0o600), os.WriteFile(overlay, replacements, 0o600)); err != nil {
		return "", err
	}
	output, _ := simulate(ctx, "-vet=off", "-overlay="+overlay)
	if found := violation.Find(output); found != nil {
		return string(found), nil
	}
	return "", fmt.Errorf("the short run finds no violation:\n%s", output)
}
