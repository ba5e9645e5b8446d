package cli

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestProgressShowsOnlyAfterAMomentAndIsWiped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const wipe = "\r\x1b[K"
		var terminal strings.Builder
		progress := showProgress(&terminal)
		for done, wait := range []time.Duration{400 * time.Millisecond, 700 * time.Millisecond} {
			end := progress(done, 2)
			time.Sleep(wait)
			end()
		}
		require.Equal(t, wipe+"\rLooked into 1 of 2 members in 0s\rLooked into 1 of 2 members in 1s"+wipe, terminal.String())
	})
}
