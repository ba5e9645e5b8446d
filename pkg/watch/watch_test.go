package watch_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/watch"
	"github.com/fleetgen/fleetgen/test/testbed"
)

var configMaps = schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}

// bench is one test's namespace, behind a proxy of its own.
type bench struct {
	*testing.T
	testbed.Driver
	proxy   *testbed.Proxy
	manager *watch.Manager[string]
	scope   watch.Scope
	// watches, if set, answers them in place of the proxy.
	watches atomic.Pointer[roundTripper]

	mu     sync.Mutex
	events []string
}

func TestManager(t *testing.T) {
	cluster := testbed.NewCluster(t, testbed.ClusterOptions{})
	for name, test := range map[string]struct {
		cache int64
		run   func(*bench)
	}{
		"holders-share-a-watcher-that-stops-with-the-last": {1 << 20, holdersShare},
		"a-miss-is-a-request":                              {0, missIsARequest},
		"a-hit-is-a-copy":                                  {1 << 20, hitIsACopy},
		"a-shared-object-follows-changes":                  {1 << 20, sharedFollows},
		"a-failed-page-leaves-the-index-whole":             {1 << 20, failedPage},
		"a-watch-that-never-begins-is-an-error":            {1 << 20, failingWatches(hangUp, "closes before")},
		"a-watch-that-keeps-breaking-is-an-error":          {1 << 20, failingWatches(garble, "keeps breaking")},
		"a-relist-reports-what-the-watch-missed":           {1 << 20, relistReports},
		"observed-writes-never-outlive-their-object":       {1 << 20, observedWrites},
		"metadata-only-fetches-bodies-on-demand":           {1 << 20, metadataOnly},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			proxy, err := testbed.StartProxy(cluster.Endpoint)
			require.NoError(t, err)
			t.Cleanup(proxy.Stop)
			b := &bench{T: t, Driver: cluster.For(t), proxy: proxy, scope: watch.Scope{Resource: configMaps, Namespace: name}}
			config := proxy.Config(cluster.Token(testbed.HubUser))
			config.Wrap(func(next http.RoundTripper) http.RoundTripper {
				return roundTripper(func(r *http.Request) (*http.Response, error) {
					if answer := b.watches.Load(); answer != nil && testbed.Watches(r) {
						return answer.RoundTrip(r)
					}
					return next.RoundTrip(r)
				})
			})
			connection, err := clusters.Connect(t.Context(), config)
			require.NoError(t, err)
			t.Cleanup(connection.Close)
			require.NoError(t, cluster.ApplyObjects(t.Context(), testbed.Namespace(name).Object()))
			b.manager = watch.NewManager(t.Context(), connection, watch.Options[string]{Cache: watch.NewCache(test.cache), Summarize: color})
			test.run(b)
		})
	}
}

func color(object *unstructured.Unstructured) string { return testbed.Text(object, "data", "color") }

func (b *bench) name(name string) types.NamespacedName {
	return types.NamespacedName{Namespace: b.scope.Namespace, Name: name}
}

func (b *bench) put(name, color string) *unstructured.Unstructured {
	return b.Apply(fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {namespace: %s, name: %s}, data: {color: %s}}", b.scope.Namespace, name, color))
}

func (b *bench) hold() (*watch.Holder[string], *watch.Watcher[string]) {
	holder := b.manager.NewHolder(func(e watch.Event[string]) {
		summary := func(entry *watch.Entry[string]) string {
			if entry == nil {
				return "-"
			}
			return entry.Summary
		}
		b.mu.Lock()
		defer b.mu.Unlock()
		if e.Old != nil || e.New != nil {
			b.events = append(b.events, e.Name.Name+":"+summary(e.Old)+">"+summary(e.New))
		}
	})
	watcher := holder.Hold(b.scope)[b.scope]
	testbed.Eventually(b, watcher.Err)
	return holder, watcher
}

func (b *bench) await(what string, holds func() bool) {
	b.Helper()
	require.Eventually(b, holds, time.Minute, 5*time.Millisecond, what)
}

func (b *bench) awaitEvents(want ...string) {
	b.Helper()
	testbed.Eventually(b, func() error {
		b.mu.Lock()
		defer b.mu.Unlock()
		if !slices.Equal(slices.Sorted(slices.Values(b.events)), slices.Sorted(slices.Values(want))) {
			return fmt.Errorf("events are %q, want %q", b.events, want)
		}
		return nil
	})
}

func (b *bench) get(watcher *watch.Watcher[string], name string) *unstructured.Unstructured {
	object, err := watcher.Get(b.Context(), b.name(name))
	require.NoError(b, err)
	return object
}

func holdersShare(b *bench) {
	first, watcher := b.hold()
	second, same := b.hold()
	require.Same(b, watcher, same)
	first.Hold(b.scope, b.scope)
	b.put("a", "red")
	b.awaitEvents("a:->red", "a:->red")
	require.Equal(b, 1, b.proxy.OpenWatches())

	first.Hold()
	first.Hold()
	b.put("a", "blue")
	b.awaitEvents("a:->red", "a:->red", "a:red>blue")
	second.Hold()
	require.Zero(b, b.manager.Len())
	b.await("the watch ends", func() bool { return b.proxy.OpenWatches() == 0 })
}

func missIsARequest(b *bench) {
	b.put("a", "red")
	_, watcher := b.hold()
	require.Equal(b, "red", color(b.get(watcher, "a")))
	all, err := watcher.List(b.Context())
	require.NoError(b, err)
	require.Len(b, all, 1)

	// Not even a 404 means "deleted", unless the API server says it of this object.
	for _, code := range []int{http.StatusInternalServerError, http.StatusNotFound} {
		heal := b.proxy.Inject(testbed.Everything, testbed.Fail(code))
		_, err = watcher.Get(b.Context(), b.name("a"))
		require.Error(b, err)
		heal()
	}
}

func hitIsACopy(b *bench) {
	b.put("a", "red")
	_, watcher := b.hold()
	b.proxy.Inject(testbed.Everything, testbed.Fail(http.StatusInternalServerError))
	b.get(watcher, "a").Object["data"] = nil
	require.Equal(b, "red", color(b.get(watcher, "a")))
	require.Nil(b, b.get(watcher, "absent"))
}

func sharedFollows(b *bench) {
	b.put("a", "red")
	b.put("b", "green")
	_, watcher := b.hold()
	shared := func(name string) *unstructured.Unstructured {
		return must(watcher.GetShared(b.Context(), b.name(name)))
	}
	first := shared("a")
	require.Same(b, first, shared("a"))
	require.Equal(b, "green", color(shared("b")))
	require.Nil(b, shared("absent"))

	require.Equal(b, "red", color(shared("a")))
	watcher.Observe(b.put("a", "blue"))
	require.Equal(b, "blue", color(shared("a")))
	require.Equal(b, "red", color(first))
}

func failedPage(b *bench) {
	const count = 260
	for i := range count {
		b.put(fmt.Sprint("n", i), "red")
	}
	_, watcher := b.hold()
	for _, code := range []int{http.StatusInternalServerError, http.StatusGone} {
		heal := b.proxy.Inject(testbed.LaterPages, testbed.Fail(code))
		b.manager.Resync()
		b.await("the list fails", func() bool { return watcher.Err() != nil })
		require.Len(b, watcher.All(), count)
		heal()
		testbed.Eventually(b, watcher.Err)
		require.Len(b, watcher.All(), count)
	}
	b.awaitEvents()
}

// failingWatches has lists succeed, and every watch end in a way of which client-go makes no error.
func failingWatches(answer roundTripper, want string) func(*bench) {
	return func(b *bench) {
		_, watcher := b.hold()
		b.watches.Store(&answer)
		b.manager.Resync()
		b.await(want, func() bool { return strings.Contains(fmt.Sprint(watcher.Err()), want) })
		b.watches.Store(nil)
		testbed.Eventually(b, watcher.Err)
	}
}

func hangUp(*http.Request) (*http.Response, error) { return nil, io.EOF }

func garble(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(strings.NewReader("<html>"))}, nil
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func relistReports(b *bench) {
	for _, name := range []string{"changed", "deleted", "remade", "same"} {
		b.put(name, "red")
	}
	b.hold()
	b.proxy.SilenceWatches()
	b.put("changed", "blue")
	b.Delete(testbed.ConfigMap(b.scope.Namespace, "deleted"))
	b.Delete(testbed.ConfigMap(b.scope.Namespace, "remade"))
	b.put("remade", "blue")
	b.manager.Resync()
	b.awaitEvents("changed:red>blue", "deleted:red>-", "remade:red>-", "remade:->blue")
}

func observedWrites(b *bench) {
	_, watcher := b.hold()
	stale := b.put("late", "red")
	b.Delete(testbed.RefOf(stale))
	b.awaitEvents("late:->red", "late:red>-")
	watcher.Observe(stale)
	require.Nil(b, watcher.Entry(b.name("late")))

	b.proxy.SilenceWatches()
	older, newer := b.put("early", "red"), b.put("early", "blue")
	watcher.Observe(newer)
	watcher.Observe(older)
	require.Equal(b, "blue", color(b.get(watcher, "early")))
}

func metadataOnly(b *bench) {
	b.put("a", strings.Repeat("red", 100))
	b.scope.MetadataOnly = true
	_, watcher := b.hold()
	require.Empty(b, watcher.Entry(b.name("a")).Summary)
	require.Len(b, color(b.get(watcher, "a")), 300)
	b.put("a", "blue")
	b.awaitEvents("a:>")
	require.Equal(b, "blue", color(b.get(watcher, "a")))
}
