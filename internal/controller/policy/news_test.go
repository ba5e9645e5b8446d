package policy

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestNewsIsGatheredLongerOnlyInALargeFleet(t *testing.T) {
	for assignments, want := range map[int64]time.Duration{1: coalesce, 400: coalesce, 2000: 500 * time.Millisecond, 1_000_000: 2 * time.Second} {
		assert.Equal(t, want, gatherTime(assignments), assignments)
	}
}
