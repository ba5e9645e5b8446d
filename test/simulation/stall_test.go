package simulation

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"time"
)

// longestRound is in real time.
const longestRound = 40 * time.Second

// progress counts the rounds.
var progress atomic.Int64

// playing is the run under way.
var playing atomic.Pointer[run]

// watchForStall ends the program if fake time stands still, and shows the goroutines that hold it up.
func watchForStall(seed uint64) (stop func()) {
	done := make(chan struct{})
	go func() {
		for last := int64(-1); progress.Load() != last; {
			last = progress.Load()
			select {
			case <-done:
				return
			case <-time.After(longestRound):
			}
		}
		fmt.Printf("seed %d: fake time stands still. A goroutine spins, or waits for a mutex that is held across a request:\n\n", seed)
		r := playing.Load()
		r.locked(func() { fmt.Print(strings.Join(r.history[max(len(r.history)-*steps, 0):], "\n"), "\n\n") })
		stacks := make([]byte, 64<<20)
		for stack := range strings.SplitSeq(string(stacks[:runtime.Stack(stacks, true)]), "\n\n") {
			if state, _, _ := strings.Cut(stack, "\n"); strings.Contains(state, "bubble") && !strings.Contains(state, "durable") {
				fmt.Print(stack, "\n\n")
			}
		}
		os.Exit(1)
	}()
	return func() { close(done) }
}
