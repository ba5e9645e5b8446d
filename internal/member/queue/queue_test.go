package queue

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// gauge makes tasks that take a fixed time, and follows how many run.
type gauge struct {
	mu                  sync.Mutex
	running, most, done int
}

func (g *gauge) task(length time.Duration) *Task {
	return &Task{Run: func() {
		g.mu.Lock()
		g.running++
		g.most = max(g.most, g.running)
		g.mu.Unlock()
		time.Sleep(length)
		g.mu.Lock()
		g.running--
		g.done++
		g.mu.Unlock()
	}}
}

func (g *gauge) fill(f *Flow, priority Priority, count int, length time.Duration) {
	for range count {
		f.Add(g.task(length), priority)
	}
}

// after lets time pass, and returns how many tasks are done by then.
func (g *gauge) after(wait time.Duration) int {
	time.Sleep(wait)
	synctest.Wait()
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.done
}

// peak returns the most tasks that have run at once.
func (g *gauge) peak() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.most
}

// inBubble runs a test with a queue that is not paused, and lets all its tasks end.
func inBubble(t *testing.T, test func(*testing.T, *Queue)) {
	synctest.Test(t, func(t *testing.T) {
		q := new(Pool).NewQueue()
		q.SetPaused(false)
		defer time.Sleep(24 * time.Hour)
		test(t, q)
	})
}

func TestAPromotedTaskRunsOnceAndFirst(t *testing.T) {
	inBubble(t, func(t *testing.T, q *Queue) {
		f, backlog, promoted := q.NewFlow(), &gauge{}, &gauge{}
		backlog.fill(f, Backlog, 10*workers, time.Second)
		task := promoted.task(time.Millisecond)
		f.Add(task, Backlog)
		f.Add(task, Backlog)
		require.Equal(t, 9*workers+1, q.Len())

		f.Add(task, Urgent)
		assert.Equal(t, 1, promoted.after(time.Millisecond))
		assert.Equal(t, 1, promoted.after(time.Hour), "its place in the backlog is gone")
	})
}

func TestATaskThatIsAddedWhileItRunsRunsOnceMoreAndNeverBesideItself(t *testing.T) {
	inBubble(t, func(t *testing.T, q *Queue) {
		f, g := q.NewFlow(), &gauge{}
		task := g.task(time.Second)
		f.Add(task, Backlog)
		g.after(time.Millisecond)
		for _, priority := range []Priority{Backlog, Urgent, Backlog} {
			f.Add(task, priority)
		}
		assert.Equal(t, 2, g.after(time.Hour))
		assert.Equal(t, 1, g.peak())
	})
}

func TestSlowPoliciesHoldUpNoOther(t *testing.T) {
	for _, slowPolicies := range []int{1, 10} {
		inBubble(t, func(t *testing.T, q *Queue) {
			slow, quick := &gauge{}, &gauge{}
			for range slowPolicies {
				f := q.NewFlow()
				slow.fill(f, Backlog, 100, 30*time.Second)
				slow.fill(f, Urgent, 100, 30*time.Second)
			}
			quick.fill(q.NewFlow(), Backlog, 200, 5*time.Millisecond)
			assert.Equal(t, 200, quick.after(time.Second))
		})
	}
}

func TestEveryPolicyGetsTurnsWhenThereAreMoreThanWorkers(t *testing.T) {
	inBubble(t, func(t *testing.T, q *Queue) {
		slow, late := &gauge{}, &gauge{}
		for range 2 * reserve * workers {
			slow.fill(q.NewFlow(), Urgent, 100, time.Second)
		}
		late.fill(q.NewFlow(), Backlog, 1, time.Second)
		assert.Equal(t, 1, late.after(3*time.Second))
		assert.Equal(t, reserve*workers, slow.peak())
	})
}

func TestUrgentWorkDoesNotStarveItsOwnBacklog(t *testing.T) {
	inBubble(t, func(t *testing.T, q *Queue) {
		f, backlog := q.NewFlow(), &gauge{}
		new(gauge).fill(f, Urgent, 10_000, time.Second)
		backlog.fill(f, Backlog, 10, time.Second)
		assert.Equal(t, 10, backlog.after(10*time.Second))
	})
}

func TestBusyMembersShareTheBacklogWorkers(t *testing.T) {
	for others, share := range map[int64]int{0: workers, backlogWorkers/4 - 1: 4, 10 * backlogWorkers: 1} {
		inBubble(t, func(t *testing.T, q *Queue) {
			q.pool.busy.Store(others)
			g := &gauge{}
			g.fill(q.NewFlow(), Backlog, 100, time.Second)
			g.after(time.Hour)
			assert.Equal(t, share, g.peak())
			assert.Equal(t, others, q.pool.busy.Load())
		})
	}
}

func TestTheSoonerOfTwoDelaysCountsAndAddingCancelsIt(t *testing.T) {
	inBubble(t, func(t *testing.T, q *Queue) {
		f, g := q.NewFlow(), &gauge{}
		task := g.task(0)
		for _, wait := range []time.Duration{time.Minute, time.Second, time.Hour} {
			f.AddAfter(task, Backlog, wait)
		}
		assert.Equal(t, 1, g.after(time.Second))
		f.AddAfter(task, Backlog, time.Minute)
		f.Add(task, Backlog)
		assert.Equal(t, 2, g.after(2*time.Hour))
	})
}

func TestPausedTasksWaitAndClosedOnesAreDropped(t *testing.T) {
	inBubble(t, func(t *testing.T, q *Queue) {
		var runs atomic.Int32
		f, task := q.NewFlow(), &Task{Run: func() { runs.Add(1) }}
		for _, pause := range []func(bool){f.SetPaused, q.SetPaused} {
			before := runs.Load()
			pause(true)
			f.Add(task, Urgent)
			time.Sleep(time.Hour)
			require.Equal(t, before, runs.Load())
			pause(false)
			synctest.Wait()
			require.Equal(t, before+1, runs.Load())
		}
		f.AddAfter(task, Urgent, time.Second)
		f.Close()
		f.Add(task, Urgent)
		time.Sleep(time.Hour)
		assert.EqualValues(t, 2, runs.Load())
	})
}
