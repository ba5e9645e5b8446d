package seeing

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/test/testbed"
)

var screenshots = flag.String("screenshots", "", "directory that gets a picture of each view")

// browser is a tab of Chromium on a page.
type browser struct {
	t    *testing.T
	ctx  context.Context
	page *testbed.Page
}

// browse starts both. The browser can resolve no name, and so stays on loopback.
func browse(t *testing.T, kubeconfig []byte) *browser {
	program := testbed.NeedTool(t, "chromium")
	page, err := testbed.StartPage(t.Context(), kubeconfig)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, page.Stop()) })
	ctx, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.NoSandbox, chromedp.WindowSize(1200, 900), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	require.NoError(t, chromedp.Do(ctx, chromedp.Navigate(page.URL)))
	return &browser{t, ctx, page}
}

func asAdmin(endpoint testbed.Endpoint) []byte {
	return endpoint.Kubeconfig(fleet.HubCluster.Token(testbed.AdminUser))
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, testbed.Patience)
	defer cancel()
	require.NoError(b.t, chromedp.Do(ctx, steps...))
}

// await waits until a script's expression is true.
func (b *browser) await(expression string) {
	b.t.Helper()
	testbed.Eventually(b.t, func() error {
		holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](expression))
		if err == nil && !holds {
			text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
			err = fmt.Errorf("%s is false of:\n%s", expression, text)
		}
		return err
	})
}

// says is true of a page that shows a text, in any case.
func says(text string) string {
	return "document.body.innerText.toLowerCase().includes(" + strconv.Quote(strings.ToLower(text)) + ")"
}

// inOrder is true of a page that shows one text, and the other only after it.
func inOrder(first, second string) string {
	return fmt.Sprintf(`(text => text.includes(%q) && text.indexOf(%[1]q) < text.indexOf(%q))(document.body.innerText)`, first, second)
}

func (b *browser) sees(texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		b.await(says(text))
	}
}

// follow goes to the first link with a text, by keyboard.
func (b *browser) follow(text string) {
	b.t.Helper()
	b.await(`(link => (link?.focus(), link === document.activeElement))([...document.links].find(a => a.textContent === ` + strconv.Quote(text) + `))`)
	b.leave("\r")
}

// search uses its key. Unlike a keyboard, the driver types that even though the page has taken it.
func (b *browser) search(text string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent("/"))
	b.await(`document.activeElement.id === "search" && (document.activeElement.value = "", true)`)
	b.leave(text + "\r")
}

// leave types keys, and waits for the page that they lead to.
func (b *browser) leave(keys string) {
	b.t.Helper()
	b.await("window.before = true")
	b.do(chromedp.KeyEvent(keys))
	b.await(`!window.before && document.readyState === "complete"`)
}

// look checks that a view fits a wide window and a narrow, dark one.
func (b *browser) look(name string) {
	b.t.Helper()
	for _, window := range []struct {
		width  int64
		scheme string
	}{{360, "dark"}, {1200, "light"}} {
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: window.scheme}},
		})
		require.NoError(b.t, err)
		b.do(chromedp.EmulateViewport(window.width, 600))
		b.await(`document.documentElement.scrollWidth <= innerWidth && [...document.querySelectorAll(".table")].every(t => t.scrollWidth <= t.clientWidth)`)
		b.await(fmt.Sprintf(`(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128) === %t`, window.scheme == "dark"))
		if *screenshots != "" {
			picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			require.NoError(b.t, err)
			require.NoError(b.t, os.WriteFile(filepath.Join(*screenshots, name+"-"+window.scheme+".png"), picture, 0o644))
		}
	}
}
