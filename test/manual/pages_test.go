package manual

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/test/testbed"
)

var (
	fenced  = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	link    = regexp.MustCompile(`\]\(([^)#]*)#?([^)]*)\)`)
	inline  = regexp.MustCompile("`[^`\n]*`")
	heading = regexp.MustCompile(`(?m)^#+ (.*)$`)
)

// block is a fenced block of a page.
type block struct {
	language, text string
	line           int
}

func root(t *testing.T) string {
	dir, err := testbed.Root()
	require.NoError(t, err)
	return dir
}

func read(t *testing.T, page string) string {
	text, err := fs.ReadFile(os.DirFS(root(t)), page)
	require.NoError(t, err)
	return string(text)
}

func glob(t *testing.T, patterns ...string) (pages []string) {
	for _, pattern := range patterns {
		found, err := fs.Glob(os.DirFS(root(t)), pattern)
		require.NoError(t, err)
		require.NotEmpty(t, found, pattern)
		pages = append(pages, found...)
	}
	return pages
}

func allPages(t *testing.T) []string { return glob(t, "*.md", "docs/*.md", "docs/*/*.md") }

func blocksOf(t *testing.T, page string) (blocks []block) {
	text := read(t, page)
	for _, at := range fenced.FindAllStringSubmatchIndex(text, -1) {
		blocks = append(blocks, block{language: text[at[2]:at[3]], text: text[at[4]:at[5]], line: 1 + strings.Count(text[:at[0]], "\n")})
	}
	require.Equal(t, 2*len(blocks), strings.Count(text, "```"), "%s has a block that is indented or left open, and would not be tested", page)
	return blocks
}

// anchorsOf returns those that GitHub gives a page's headings.
func anchorsOf(t *testing.T, page string) (anchors []string) {
	dropped := regexp.MustCompile(`[^\w -]`)
	for _, found := range heading.FindAllStringSubmatch(fenced.ReplaceAllString(read(t, page), ""), -1) {
		anchors = append(anchors, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return anchors
}

func TestEveryLinkLeadsSomewhereAndEveryPageIsLinkedFromTheREADME(t *testing.T) {
	unlisted := glob(t, "docs/*.md", "docs/*/*.md")
	for _, page := range allPages(t) {
		prose := inline.ReplaceAllString(fenced.ReplaceAllString(read(t, page), ""), "")
		for _, found := range link.FindAllStringSubmatch(prose, -1) {
			file, anchor := found[1], found[2]
			if strings.HasPrefix(file, "https://") {
				continue
			}
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			_, err := fs.Stat(os.DirFS(root(t)), target)
			if assert.NoError(t, err, "a link in %s", page) && anchor != "" {
				assert.Contains(t, anchorsOf(t, target), anchor, "a link in %s to %s", page, target)
			}
			if page == "README.md" {
				unlisted = slices.DeleteFunc(unlisted, func(other string) bool { return other == target })
			}
		}
	}
	assert.Empty(t, unlisted)
}
