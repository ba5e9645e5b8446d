package queue

import (
	"sync"
	"time"
)

const (
	// entrySpacing is the time in which one who has entered begins to show in the crowd.
	entrySpacing = 2 * time.Millisecond
	// longestAtDoor is how long the first in line waits for room, so that a crowd which never ends keeps nobody out.
	longestAtDoor = 250 * time.Millisecond
)

// Door keeps new backlogs from beginning while those under way fill the CPU. More would end no sooner, and each takes
// memory and writes of status until it ends. A slow member makes no crowd, and so keeps nobody waiting.
type Door struct {
	crowded func() bool

	mu sync.Mutex
	// line begins with the next to enter. A goroutine runs while it is not empty.
	line []func()
}

// NewDoor returns a Door to a Pool.
func NewDoor(pool *Pool) *Door { return &Door{crowded: pool.crowded} }

// Knock reports whether there is room now. If not, enter is called once there is. That must not block.
func (d *Door) Knock(enter func()) (open bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.line) == 0 && !d.crowded() {
		return true
	}
	d.line = append(d.line, enter)
	if len(d.line) == 1 {
		go d.admit(enter)
	}
	return false
}

func (d *Door) admit(enter func()) {
	for ; enter != nil; enter = d.next() {
		deadline := time.Now().Add(longestAtDoor)
		for d.crowded() && time.Now().Before(deadline) {
			time.Sleep(entrySpacing)
		}
		enter()
		time.Sleep(entrySpacing)
	}
}

// next drops the one who has entered, and returns nil if nobody is left.
func (d *Door) next() func() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.line = d.line[1:]
	if len(d.line) == 0 {
		d.line = nil
		return nil
	}
	return d.line[0]
}
