package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// progressInterval is how often the line is written, and how long a command runs before it is first.
const progressInterval = 500 * time.Millisecond

func errorsGoToTerminal(cmd *cobra.Command) bool {
	file, ok := cmd.ErrOrStderr().(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// showProgress returns an inspect.Hub's Progress. It keeps one line up to date, and wipes that before any other output.
func showProgress(terminal io.Writer) func(done, members int) (end func()) {
	began := time.Now()
	return func(done, members int) func() {
		waiting, stop := context.WithCancel(context.Background())
		wiped := make(chan struct{})
		go func() {
			defer close(wiped)
			for pause := time.Until(began.Add(progressInterval)); ; pause = progressInterval {
				select {
				case <-time.After(pause):
					fmt.Fprintf(terminal, "\rLooked into %d of %d members in %s", done, members, time.Since(began).Truncate(time.Second))
				case <-waiting.Done():
					fmt.Fprint(terminal, "\r\x1b[K")
					return
				}
			}
		}()
		return func() {
			stop()
			<-wiped
		}
	}
}
