package offline

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGuaranteesNameTestsThatExist(t *testing.T) {
	project := os.DirFS("../..")
	var source strings.Builder
	for _, pattern := range []string{"test/*/*_test.go", "test/*/*/*_test.go", "pkg/*/*_test.go", "internal/*/*_test.go", "internal/*/*/*_test.go"} {
		files, err := fs.Glob(project, pattern)
		require.NoError(t, err)
		for _, file := range files {
			text, err := fs.ReadFile(project, file)
			require.NoError(t, err)
			source.Write(text)
		}
	}
	page, err := fs.ReadFile(project, "CONTRIBUTING.md")
	require.NoError(t, err)
	names := regexp.MustCompile(`Test[A-Z]\w+`).FindAllString(string(page), -1)
	require.NotEmpty(t, names)
	for _, name := range names {
		assert.True(t, strings.Contains(source.String(), "func "+name+"("), name)
	}
}
