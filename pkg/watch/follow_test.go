package watch_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/kube/decode"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	apiwatch "k8s.io/apimachinery/pkg/watch"

	"github.com/fleetgen/fleetgen/pkg/watch"
)

// bubble is one watcher of a server in memory, on a fake clock. The server begins with a=red at version 1, then b=red,
// and then a=blue at version 3.
type bubble struct {
	*bench
	server  *server
	watcher *watch.Watcher[string]
	// errChanges counts the events about Err since the watcher became current.
	errChanges atomic.Int32
}

func inBubble(t *testing.T, test func(*bubble)) {
	synctest.Test(t, func(t *testing.T) {
		b := &bubble{bench: &bench{T: t}, server: &server{watches: map[*apiwatch.RaceFreeFakeWatcher]int{}}}
		b.server.put("a", "red")
		b.server.put("b", "red")
		b.server.put("a", "blue")
		b.manager = watch.NewManager(t.Context(), b.server, watch.Options[string]{
			Cache: watch.NewCache(1 << 20), Summarize: color, Group: func(color string) any { return color },
		})
		_, b.watcher = b.hold()
		b.pass(20 * time.Second)
		b.manager.NewHolder(func(e watch.Event[string]) {
			if e.Old == nil && e.New == nil {
				b.errChanges.Add(1)
			}
		}).Hold(b.scope)
		test(b)
	})
}

func (*bubble) pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// requireCurrent checks the events so far, and that the index and the cached bodies are what the server has.
func (b *bubble) requireCurrent(events ...string) {
	b.Helper()
	require.NoError(b, b.watcher.Err())
	b.mu.Lock()
	defer b.mu.Unlock()
	require.ElementsMatch(b, events, b.events)
	objects, _ := b.server.state()
	require.Len(b, b.watcher.All(), len(objects))
	for name, object := range objects {
		require.Equal(b, object, b.get(b.watcher, name))
	}
	for _, group := range []string{"red", "blue", "green"} {
		require.Len(b, b.watcher.Names(func(e *watch.Entry[string]) bool { return e.Summary == group }), b.watcher.Count(group), group)
	}
}

func end(watches []*apiwatch.RaceFreeFakeWatcher) {
	for _, watch := range watches {
		watch.Stop()
	}
}

// outage ends the watches, and refuses new ones for a second.
func outage(refusal error) func(*bubble, []*apiwatch.RaceFreeFakeWatcher) {
	return func(b *bubble, watches []*apiwatch.RaceFreeFakeWatcher) {
		b.server.set(func() { b.server.refusal = refusal })
		end(watches)
		b.pass(time.Second)
		require.Error(b, b.watcher.Err())
		b.server.set(func() { b.server.refusal = nil })
	}
}

func TestWatchesThatEndOnTimeCostNoListAndNoFlap(t *testing.T) {
	inBubble(t, func(b *bubble) {
		b.pass(time.Hour)
		b.watcher.Observe(b.server.put("b", "blue"))
		b.pass(time.Hour)
		b.requireCurrent("b:red>blue")
		require.Equal(b, listCounts{whole: 1}, b.server.listed())
		require.Zero(b, b.errChanges.Load())
	})
}

func TestSilentWatchIsReplacedWithinTwoMinutesFromWhereItWas(t *testing.T) {
	inBubble(t, func(b *bubble) {
		b.server.silence()
		b.server.put("a", "green")
		b.server.put("a", "black")
		b.server.record(apiwatch.Deleted, "b", "red")
		b.pass(time.Minute)
		require.Equal(b, "blue", b.watcher.Entry(b.name("a")).Summary, "the watch is not silent")
		b.pass(time.Minute)
		b.requireCurrent("a:blue>green", "a:green>black", "b:red>-")
		require.Equal(b, 1, b.server.listed().whole)
	})
}

func TestSilentWatchOfARestoredServerIsReplacedWithinTwoMinutes(t *testing.T) {
	inBubble(t, func(b *bubble) {
		b.server.restore(1)
		b.pass(2 * time.Minute)
		b.requireCurrent("a:blue>red", "b:red>-")
	})
}

func TestRestoreIsNoticedHoweverTheWatchEnds(t *testing.T) {
	for ending, interrupt := range map[string]func(*bubble, []*apiwatch.RaceFreeFakeWatcher){
		"cleanly":   func(_ *bubble, watches []*apiwatch.RaceFreeFakeWatcher) { end(watches) },
		"refused":   outage(syscall.ECONNREFUSED),
		"throttled": outage(apierrors.NewTooManyRequests("busy", 1)),
		"in error": func(_ *bubble, watches []*apiwatch.RaceFreeFakeWatcher) {
			watches[0].Error(&metav1.Status{Code: http.StatusInternalServerError})
		},
	} {
		for _, laterWrites := range []int{0, 5} {
			t.Run(fmt.Sprint(ending, " with writes ", laterWrites), func(t *testing.T) {
				inBubble(t, func(b *bubble) {
					watches := b.server.restore(1)
					for range laterWrites {
						b.server.record(apiwatch.Deleted, "other", "")
					}
					interrupt(b, watches)
					b.pass(5 * time.Second)
					b.requireCurrent("a:blue>red", "b:red>-")

					b.watcher.Observe(b.server.put("a", "green"))
					require.Equal(b, "green", b.watcher.Entry(b.name("a")).Summary)
					b.server.record(apiwatch.Deleted, "a", "green")
					b.pass(0)
					b.requireCurrent("a:blue>red", "b:red>-", "a:red>green", "a:green>-")
				})
			})
		}
	}
}

func TestRelistTrustsNoKnownVersion(t *testing.T) {
	inBubble(t, func(b *bubble) {
		watches := b.server.restore(2)
		b.server.put("a", "green") // version 3 again
		outage(syscall.ECONNREFUSED)(b, watches)
		b.pass(5 * time.Second)
		b.requireCurrent("a:blue>green")
	})
}

func TestOwnWriteRevealsARestoreToAllWatchers(t *testing.T) {
	inBubble(t, func(b *bubble) {
		scope := watch.Scope{Resource: configMaps}
		other := b.manager.NewHolder(func(watch.Event[string]) {}).Hold(scope)[scope]
		b.pass(time.Second)
		b.server.restore(1)
		b.watcher.Observe(b.server.put("a", "green"))
		b.pass(time.Second)
		b.requireCurrent("a:blue>green", "b:red>-")
		require.Len(b, other.All(), 1)
	})
}

func TestProxyThatCutsEveryWatchCostsOneAuditAndHidesNoRestore(t *testing.T) {
	inBubble(t, func(b *bubble) {
		b.server.set(func() { b.server.lifetime = time.Minute })
		b.pass(time.Hour)
		lists := b.server.listed()
		require.Equal(b, []int{1, 1}, []int{lists.whole, lists.metadata})
		require.Zero(b, b.errChanges.Load())

		end(b.server.restore(1))
		b.pass(15 * time.Second)
		b.requireCurrent("a:blue>red", "b:red>-")
	})
}

func TestErrShowsOnlyASlowRelist(t *testing.T) {
	inBubble(t, func(b *bubble) {
		expire := func() { b.server.silence()[0].Error(&metav1.Status{Code: http.StatusGone}) }
		expire()
		b.pass(time.Minute)
		require.Zero(b, b.errChanges.Load())

		b.server.set(func() { b.server.listTime = 10 * time.Second })
		expire()
		b.pass(4 * time.Second)
		require.ErrorIs(b, b.watcher.Err(), watch.ErrListing)
		b.pass(10 * time.Second)
		b.requireCurrent()
	})
}

func TestErrStaysWhileEveryWatchFailsAfterItOpens(t *testing.T) {
	for _, code := range []int32{http.StatusTooManyRequests, http.StatusInternalServerError, http.StatusGatewayTimeout} {
		t.Run(fmt.Sprint(code), func(t *testing.T) {
			inBubble(t, func(b *bubble) {
				b.server.set(func() { b.server.greeting = &metav1.Status{Code: code} })
				end(b.server.silence())
				b.pass(10 * time.Minute)
				require.Error(b, b.watcher.Err())
				require.EqualValues(b, 1, b.errChanges.Load())

				b.server.set(func() { b.server.greeting = nil })
				b.pass(20 * time.Second)
				b.requireCurrent()
			})
		})
	}
}

func TestEchoOfAWriteWaitsOnlyAMomentForItsAnswer(t *testing.T) {
	inBubble(t, func(b *bubble) {
		// The stream's copy has another color, so that the index shows which of the two was decoded.
		echo := func(version string) {
			for watch := range b.server.watches {
				watch.Modify(decode.Peek([]byte(`{"kind": "A", "metadata": {"name": "a", "uid": "a", "resourceVersion": "` + version + `"}, "data": {"color": "echo"}}`)))
			}
			b.pass(time.Millisecond)
		}
		name := types.NamespacedName{Name: "a"}
		answer := b.get(b.watcher, "a")
		answer.SetResourceVersion("4")
		done := b.watcher.Expect(name)
		echo("4")
		b.watcher.Observe(answer)
		done()
		b.pass(time.Second)
		require.Equal(t, "4", b.watcher.Entry(name).ResourceVersion)
		require.Equal(t, "blue", b.watcher.Entry(name).Summary)

		defer b.watcher.Expect(name)()
		echo("5")
		b.pass(100 * time.Millisecond)
		require.Equal(t, "echo", b.watcher.Entry(name).Summary, "a write that hangs hides no change")
	})
}
