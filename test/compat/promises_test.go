// Package compat holds the product to what its releases have promised: their names, and the objects that they stored.
package compat

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/sets"
)

var record = flag.Bool("record", false, "add what is new to testdata; nothing is ever taken out")

// keep compares what the product offers, a line for each name, with a record. A line says all that a user may rely on,
// so an incompatible change takes a line away.
func keep(t *testing.T, name string, offered []string) {
	t.Helper()
	require.NotEmpty(t, offered)
	path := "testdata/" + name + ".txt"
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	promised, now := sets.New(strings.Split(string(text), "\n")...).Delete(""), sets.New(offered...)

	assert.Empty(t, sets.List(promised.Difference(now)), "%s promises these, and they are gone or changed", path)
	if *record {
		require.NoError(t, os.WriteFile(path, []byte(strings.Join(sets.List(promised.Union(now)), "\n")+"\n"), 0o644))
	} else {
		assert.Empty(t, sets.List(now.Difference(promised)), "these are new; if they are to be kept for good, run `make promises`")
	}
}

func line(words ...string) string {
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}
