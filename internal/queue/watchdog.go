package queue

import (
	"context"
	"iter"
	"sync/atomic"
	"time"

	"chatie-local/engine"
)

// watchdog is a Runner that notices when its model has work but finishes none.
type watchdog struct {
	engine.Runner
	runs, quietTicks atomic.Int32
}

// Run implements engine.Runner.
func (w *watchdog) Run(ctx context.Context, jobs iter.Seq[engine.Job]) (engine.Stats, error) {
	w.runs.Add(1)
	defer w.runs.Add(-1)
	return w.Runner.Run(ctx, func(yield func(engine.Job) bool) {
		for job := range jobs {
			if talk := job.Talk; talk != nil {
				job.Talk = func(c engine.Conversation) {
					talk(c)
					w.quietTicks.Store(0)
				}
			}
			if !yield(job) {
				return
			}
		}
	})
}

// stalls returns true after a quiet spell, or false when ctx ends. It counts ticks, so time spent suspended does not count.
func (w *watchdog) stalls(ctx context.Context, patience time.Duration) bool {
	const ticks = 20
	for ticked := time.Tick(patience / ticks); ; {
		select {
		case <-ctx.Done():
			return false
		case <-ticked:
		}
		if w.runs.Load() == 0 {
			w.quietTicks.Store(0)
		} else if w.quietTicks.Add(1) > ticks {
			return true
		}
	}
}
