package world

import (
	"fmt"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"testing/synctest"
)

// bubbleName ends the first line of a goroutine's stack.
var bubbleName = regexp.MustCompile(`synctest bubble \d+\]`)

// InBubble is synctest.Test, which panics if a goroutine outlives the test. It forgives only one: controller-runtime passes
// watches of metadata through apimachinery's watch.Filter, which blocks for ever if it is stopped with an event in hand.
func InBubble(t *testing.T, test func(*testing.T)) {
	var bubble string
	defer func() {
		if p := recover(); p != nil && (!strings.Contains(fmt.Sprint(p), "blocked goroutines remain") || !onlyFiltersRemain(bubble)) {
			panic(p)
		}
	}()
	synctest.Test(t, func(t *testing.T) {
		bubble = bubbleName.FindString(string(debug.Stack()))
		test(t)
	})
}

func onlyFiltersRemain(bubble string) bool {
	stacks := make([]byte, 16<<20)
	for goroutine := range strings.SplitSeq(string(stacks[:runtime.Stack(stacks, true)]), "\n\n") {
		if strings.Contains(goroutine, bubble) && !strings.Contains(goroutine, "watch.(*filteredWatch).loop") {
			return false
		}
	}
	return true
}
