package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/urfave/cli/v2"
	"golang.org/x/term"
)

// newBar draws on stderr if that is a terminal. A total of 0 is unknown.
func newBar(c *cli.Context, description string, total int64, options ...progressbar.Option) *progressbar.ProgressBar {
	if total == 0 {
		total = -1
	}
	return progressbar.NewOptions64(total, append(options,
		progressbar.OptionSetWriter(c.App.ErrWriter), progressbar.OptionSetDescription(description),
		progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd())) && !c.Bool("trace")),
		progressbar.OptionSetWidth(24), progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())...)
}

// fitProgress explains the wait once, then draws a bar for each pass over the examples.
func fitProgress(c *cli.Context) func(done, total int) {
	var mutex sync.Mutex
	var bar *progressbar.ProgressBar
	explain := sync.OnceFunc(func() {
		fmt.Fprintln(c.App.ErrWriter, "Fitting confidences on the examples. Later runs reuse the fit; --no-fit skips it.")
	})
	return func(_, total int) {
		mutex.Lock()
		defer mutex.Unlock()
		if explain(); bar == nil || bar.IsFinished() {
			bar = newBar(c, "Fitting", int64(total), progressbar.OptionShowCount())
		}
		_ = bar.Add(1) // A bar that cannot be drawn must not stop the work.
	}
}
