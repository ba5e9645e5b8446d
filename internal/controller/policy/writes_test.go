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

func TestWritesThatHangAreReportedHoldUpNoOtherAndMayStillLand(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ws, answer := newWrites(t.Context()), make(chan struct{})
		hang := func(context.Context) error { <-answer; return nil }
		for i := range writesAtOnce {
			ws.start(fmt.Sprint("hang ", i), "", hang)
		}
		synctest.Wait()
		other := ws.start("other", "", func(context.Context) error { return nil })
		require.ErrorIs(t, ws.do("hang 0", "", hang), errUnderWay)

		time.Sleep(overdue)
		require.NoError(t, other.outcome())
		require.ErrorContains(t, ws.do("hang 0", "changed", nil), "cannot hang 0: no answer")
		close(answer)
		synctest.Wait()
		require.Positive(t, ws.endPass(), "a pass must follow the late success")
		require.Zero(t, ws.endPass())
	})
}

func TestRefusedWriteBacksOffUnlessItsContentChanges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ws, attempts := newWrites(t.Context()), make(chan struct{}, 100)
		pass := func(content string) time.Duration {
			require.NotNil(t, failure(ws.do("it", content, func(context.Context) error {
				attempts <- struct{}{}
				return errors.New("no")
			})))
			synctest.Wait()
			return ws.endPass()
		}
		for range 10 {
			time.Sleep(pass("same"))
		}
		require.Equal(t, lastRetry, pass("same"))
		pass("same")
		require.Len(t, attempts, 11)
		pass("changed")
		require.Len(t, attempts, 12)
	})
}
