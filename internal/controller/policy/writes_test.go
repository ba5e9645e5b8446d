package policy

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

// watchedWriter returns a writer, and the waits after which it asks for passes.
func watchedWriter(t *testing.T) (*writer, chan time.Duration) {
	passes := make(chan time.Duration, 100)
	return newWriter(t.Context(), func(wait time.Duration) { passes <- wait }), passes
}

func TestWritesThatHangAreReportedHoldUpNoOtherAndMayStillLand(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, passes := watchedWriter(t)
		answer := make(chan struct{})
		var hanging []write
		for i := range writesAtOnce {
			hanging = append(hanging, write{fmt.Sprint("hang ", i), "", func(context.Context) error { <-answer; return nil }})
		}
		require.ErrorIs(t, w.doAll(hanging)[0], errUnderWay)
		require.NoError(t, w.do("other", "", func(context.Context) error { return nil }))
		require.Empty(t, passes)

		time.Sleep(overdue)
		require.Len(t, passes, writesAtOnce, "a pass must report them")
		require.ErrorContains(t, w.do("hang 0", "changed", nil), "cannot hang 0: no answer")
		require.False(t, w.endPass())
		close(answer)
		synctest.Wait()
		require.Len(t, passes, 2*writesAtOnce, "a pass must follow each late success")
		require.True(t, w.endPass())
	})
}

func TestRefusedWriteBacksOffUnlessItsContentChanges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, passes := watchedWriter(t)
		attempts := make(chan struct{}, 100)
		pass := func(content string) time.Duration {
			require.NotNil(t, failure(w.do("it", content, func(context.Context) error {
				attempts <- struct{}{}
				return errors.New("no")
			})))
			w.endPass()
			return <-passes
		}
		for range 10 {
			time.Sleep(pass("same"))
		}
		require.Equal(t, lastRetry, pass("same"))
		require.Equal(t, lastRetry, pass("same"))
		require.Len(t, attempts, 11)
		pass("changed")
		require.Len(t, attempts, 12)
	})
}
