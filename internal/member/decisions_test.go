package member

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/downstream"
)

func strays(count int) (all []*stray) {
	for i := range count {
		all = append(all, &stray{uid: types.UID(fmt.Sprint(i)), verdict: &verdict{}})
	}
	return all
}

func TestBrake(t *testing.T) {
	require.Nil(t, hold(strays(25), 0, 25, nil))
	require.Nil(t, hold(strays(1000), 0, 0, nil), "0 turns it off")
	require.NotNil(t, hold(strays(20), 6, 25, nil), "what will follow counts")

	held := hold(strays(26), 0, 25, nil)
	require.Equal(t, int32(26), held.Count)
	require.Len(t, held.Objects, heldShown)
	require.NotEqual(t, held.ID, hold(strays(27), 0, 25, held).ID)
	require.NotNil(t, hold(strays(2), 0, 25, held), "a set that shrinks stays held")
	require.Nil(t, hold(nil, 0, 25, held))

	one := strays(1)
	one[0].verdict.needsApproval = true
	require.Contains(t, hold(one, 0, 25, nil).Cause, "hub")
}

func TestContestNeedsAStreakOfQuickUndoings(t *testing.T) {
	repairs := func(separation time.Duration, live *unstructured.Unstructured) int {
		now := time.Unix(0, 0)
		c := &contest{repaired: now}
		for i := 1; i <= 100; i++ {
			if now = now.Add(separation); c.hold(downstream.Key{}, live, now) != nil {
				return i
			}
			c.repaired, c.undone = now, false
		}
		return 0
	}
	require.Equal(t, 10, repairs(100*time.Millisecond, &unstructured.Unstructured{}))
	require.Equal(t, 50, repairs(100*time.Millisecond, nil))
	require.Zero(t, repairs(10*time.Second, &unstructured.Unstructured{}))
}

func TestUrgentTasksOvertakeAndNoneRunsTwice(t *testing.T) {
	q := &queue{paused: true, busy: new(atomic.Int64)}
	tasks := []*task{{}, {}, {}}
	for _, task := range tasks {
		q.add(task, false)
	}
	q.add(tasks[0], false)
	q.add(tasks[2], true)
	require.Equal(t, 3, q.len())

	q.paused, q.active = false, workers // the test is the only worker
	require.Same(t, tasks[2], q.next(nil))
	q.add(tasks[2], true)
	require.Same(t, tasks[0], q.next(nil), "a running task is not handed out again")
	require.Same(t, tasks[2], q.next(tasks[2]))
	require.Same(t, tasks[1], q.next(tasks[2]))
	require.Nil(t, q.next(tasks[1]))
}

func TestQueueBoundsItsWorkersAndAlwaysHasOneForWhatIsUrgent(t *testing.T) {
	for others, share := range map[int64]int{0: workers, backlogWorkers/4 - 1: 4, 10 * backlogWorkers: 1} {
		q := queue{busy: new(atomic.Int64)}
		q.busy.Store(others)
		var done sync.WaitGroup
		started, release := make(chan struct{}, 100), make(chan struct{})
		for range 100 {
			done.Add(1)
			q.add(&task{run: func() { started <- struct{}{}; <-release; done.Done() }}, false)
		}
		for range share {
			<-started
		}
		require.Equal(t, 100-share, q.len())
		if share < workers {
			q.add(&task{run: func() { close(release) }}, true)
		} else {
			close(release)
		}
		done.Wait()
	}
}
