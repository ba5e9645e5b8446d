package world

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/watch"
)

func TestBubbleForgivesOnlyAFilterThatIsStuck(t *testing.T) {
	assert.NotPanics(t, func() {
		InBubble(t, func(*testing.T) {
			events := watch.NewFake()
			filtered := watch.Filter(events, func(e watch.Event) (watch.Event, bool) { return e, true })
			events.Add(nil)
			filtered.Stop()
		})
	})
	assert.Panics(t, func() { InBubble(t, func(*testing.T) { go func() { <-make(chan int) }() }) })
}
