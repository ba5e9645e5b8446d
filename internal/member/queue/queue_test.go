package queue

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// lock is that of every queue. A test holds it except while it lets time pass.
var lock sync.Mutex

const workers = 16

func usualWindow() int { return workers }

func sleep(wait time.Duration) {
	lock.Unlock()
	defer lock.Lock()
	time.Sleep(wait)
}

// gauge makes tasks that take a fixed time, and follows how many run.
type gauge struct{ running, most, done int }

func (g *gauge) task(length time.Duration) *Task {
	return &Task{Run: func() {
		g.running++
		g.most = max(g.most, g.running)
		sleep(length)
		g.running--
		g.done++
	}}
}

func (g *gauge) fill(f *Flow, priority Priority, count int, length time.Duration) {
	for range count {
		f.Add(g.task(length), priority, Horizon{})
	}
}

// after lets time pass, and returns how many tasks are done by then.
func (g *gauge) after(wait time.Duration) int {
	sleep(wait + time.Nanosecond)
	return g.done
}

func openFlow(q *Queue) *Flow {
	f := q.NewFlow()
	f.SetPaused(false)
	return f
}

// inBubble runs a test with a queue that is not paused, and lets all its tasks end.
func inBubble(t *testing.T, test func(*testing.T, *Queue)) {
	synctest.Test(t, func(t *testing.T) {
		lock.Lock()
		defer lock.Unlock()
		q := NewPool().NewQueue(&lock, usualWindow)
		q.SetPaused(false)
		defer sleep(24 * time.Hour)
		test(t, q)
	})
}

func TestAPromotedTaskRunsOnceAndFirst(t *testing.T) {
	inBubble(t, func(t *testing.T, q *Queue) {
		f, backlog, promoted := openFlow(q), &gauge{}, &gauge{}
		backlog.fill(f, Backlog, 10*workers, time.Second)
		task := promoted.task(time.Millisecond)
		f.Add(task, Backlog, Horizon{})
		f.Add(task, Backlog, Horizon{})
		require.Equal(t, 9*workers+1, q.Len())

		f.Add(task, Urgent, Horizon{})
		assert.Equal(t, 1, promoted.after(time.Millisecond))
		assert.Equal(t, 1, promoted.after(time.Hour), "its place in the backlog is gone")
	})
}

func TestATaskThatIsAddedWhileItRunsRunsOnceMoreAndNeverBesideItself(t *testing.T) {
	inBubble(t, func(t *testing.T, q *Queue) {
		f, g := openFlow(q), &gauge{}
		task := g.task(time.Second)
		f.Add(task, Backlog, Horizon{})
		g.after(time.Millisecond)
		for _, priority := range []Priority{Backlog, Urgent, Backlog} {
			f.Add(task, priority, Horizon{})
		}
		assert.Equal(t, 2, g.after(time.Hour))
		assert.Equal(t, 1, g.most)
	})
}

func TestSlowPoliciesHoldUpNoOther(t *testing.T) {
	for _, slowPolicies := range []int{1, 10} {
		inBubble(t, func(t *testing.T, q *Queue) {
			slow, quick := &gauge{}, &gauge{}
			for range slowPolicies {
				f := openFlow(q)
				slow.fill(f, Backlog, 100, 30*time.Second)
				slow.fill(f, Urgent, 100, 30*time.Second)
			}
			quick.fill(openFlow(q), Backlog, 200, 5*time.Millisecond)
			assert.Equal(t, 200, quick.after(time.Second))
		})
	}
}

func TestEveryPolicyGetsTurnsWhenThereAreMoreThanWorkers(t *testing.T) {
	inBubble(t, func(t *testing.T, q *Queue) {
		slow, late := &gauge{}, &gauge{}
		for range 2 * lanesAtOnce {
			slow.fill(openFlow(q), Urgent, 100, time.Second)
		}
		late.fill(openFlow(q), Backlog, 1, time.Second)
		assert.Equal(t, 1, late.after(3*time.Second))
		assert.Equal(t, workers+lanesAtOnce-1, slow.most, "the first lane fills the window")
	})
}

func TestUrgentWorkDoesNotStarveItsOwnBacklog(t *testing.T) {
	inBubble(t, func(t *testing.T, q *Queue) {
		f, backlog := openFlow(q), &gauge{}
		new(gauge).fill(f, Urgent, 10_000, time.Second)
		backlog.fill(f, Backlog, 10, time.Second)
		assert.Equal(t, 10, backlog.after(10*time.Second))
	})
}

// member returns a flow of another queue in the same pool.
func member(q *Queue) *Flow {
	other := q.pool.NewQueue(&lock, usualWindow)
	other.SetPaused(false)
	return openFlow(other)
}

func TestBusyMembersTakeTurnsWithTheirWholeWindows(t *testing.T) {
	inBubble(t, func(t *testing.T, q *Queue) {
		const rounds, length = 4, 100 * time.Millisecond
		gauges, short := make([]gauge, rounds*membersInBulk), &gauge{}
		var last *Flow
		for i := range gauges {
			last = member(q)
			last.SetPaused(true)
			gauges[i].fill(last, Backlog, 1000, length)
			last.SetPaused(false)
			sleep(time.Microsecond)
		}
		assert.Zero(t, gauges[len(gauges)-1].most)
		short.fill(openFlow(last.queue), Backlog, 2, time.Millisecond)
		assert.Equal(t, 2, short.after(3*length), "a short backlog does not wait for its member's turn")

		sleep(rounds * longestHold)
		for _, g := range gauges {
			assert.Equal(t, workers, g.most)
			assert.InDelta(t, workers*int(longestHold/length), g.done, 4*workers)
		}
		sleep(time.Hour)
		assert.Empty(t, q.pool.turns)
	})
}

func TestTheSoonerOfTwoDelaysCountsAndAddingCancelsIt(t *testing.T) {
	inBubble(t, func(t *testing.T, q *Queue) {
		f, g := openFlow(q), &gauge{}
		task := g.task(0)
		for _, wait := range []time.Duration{time.Minute, time.Second, time.Hour} {
			f.AddAfter(task, Backlog, wait)
		}
		assert.Equal(t, 1, g.after(time.Second))
		f.AddAfter(task, Backlog, time.Minute)
		f.Add(task, Backlog, Horizon{})
		assert.Equal(t, 2, g.after(2*time.Hour))
	})
}

func TestPausedTasksWaitAndClosedOnesAreDropped(t *testing.T) {
	inBubble(t, func(t *testing.T, q *Queue) {
		runs := 0
		f, task := openFlow(q), &Task{Run: func() { runs++ }}
		for _, pause := range []func(bool){f.SetPaused, q.SetPaused} {
			before := runs
			pause(true)
			f.Add(task, Urgent, Horizon{})
			sleep(time.Hour)
			require.Equal(t, before, runs)
			pause(false)
			sleep(time.Nanosecond)
			require.Equal(t, before+1, runs)
		}
		f.AddAfter(task, Urgent, time.Second)
		f.Close()
		f.Add(task, Urgent, Horizon{})
		sleep(time.Hour)
		assert.Equal(t, 2, runs)
	})
}

func TestWorkIsDueFromItsFirstCauseUntilItsRunHasEnded(t *testing.T) {
	inBubble(t, func(t *testing.T, q *Queue) {
		f, first := openFlow(q), Now()
		task := &Task{Job: Evaluate}
		task.Run = func() {
			sleep(time.Second)
			f.Advance(task, Write, f.HorizonsOf(task).All)
			sleep(time.Second)
		}
		f.Add(task, Backlog, first)
		sleep(time.Millisecond)
		assert.Equal(t, Horizons{first, first, first}, f.Horizons())
		sleep(time.Second)
		assert.Equal(t, Horizons{Unwritten: first, All: first}, f.Horizons())

		second := Now()
		f.Add(task, Backlog, second)
		assert.Equal(t, Horizons{second, first, first}, f.Horizons())
		sleep(time.Second)
		assert.Equal(t, Horizons{second, second, second}, f.Horizons())
		sleep(time.Hour)
		assert.Zero(t, f.Horizons())

		f.Add(task, Backlog, Horizon{})
		assert.Zero(t, f.Horizons(), "a retry is not due")
	})
}

func TestAStalledTaskStaysDueAndMissesNoWakeUp(t *testing.T) {
	inBubble(t, func(t *testing.T, q *Queue) {
		f, since, runs := openFlow(q), Now(), 0
		task := &Task{Job: Write}
		task.Run = func() {
			sleep(time.Second)
			if runs++; runs < 4 {
				f.Stall(task, f.HorizonsOf(task).All, time.Hour)
			}
		}
		f.Add(task, Backlog, since)
		sleep(time.Minute)
		assert.Equal(t, 1, runs)
		assert.Equal(t, since, f.Horizons().Unwritten)

		f.Wake()
		sleep(time.Millisecond)
		f.Wake() // This comes while it runs, before it stalls.
		sleep(time.Minute)
		assert.Equal(t, 3, runs)

		sleep(time.Hour)
		assert.Equal(t, 4, runs)
		assert.Zero(t, f.Horizons())
	})
}

func TestBacklogsInFlightAreBoundedOverAllMembersButForThoseThatHang(t *testing.T) {
	inBubble(t, func(t *testing.T, q *Queue) {
		fill := func(g *gauge, members int, length time.Duration) {
			for range members {
				g.fill(member(q), Backlog, 2, length)
			}
		}
		busy, hanging, last, urgent := &gauge{}, &gauge{}, &gauge{}, &gauge{}
		fill(busy, 4*backlogWorkers, 100*time.Millisecond)
		urgent.fill(openFlow(q), Urgent, 1, time.Millisecond)
		assert.Equal(t, 1, urgent.after(time.Millisecond))
		assert.Equal(t, 8*backlogWorkers, busy.after(time.Second))
		assert.Equal(t, backlogWorkers, busy.most)

		fill(hanging, backlogWorkers/2, time.Hour)
		sleep(time.Millisecond)
		fill(last, 1, time.Millisecond)
		assert.Equal(t, 2, last.after(longestHold+time.Second/10))
	})
}
