package engine

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync"
	"time"
)

// jobsPerTurn is how many jobs in a row go to one lane. A small run stays on one, and encodes its prefix once.
const jobsPerTurn = 16

// Lanes is several engines on one model, each with a cache of its own. While one prepares a batch or
// reads its logits, another's batch keeps the GPU busy. Jobs are dealt in a fixed order, so results stay repeatable.
type Lanes struct {
	engines []*Engine
	clock   busyClock

	mutex sync.Mutex
	// firstLanes has the lane that each live run's first job went to.
	firstLanes map[context.Context]int
}

// NewLanes starts an engine on each back end.
func NewLanes(backends []Backend, limits Limits) *Lanes {
	l := &Lanes{firstLanes: map[context.Context]int{}}
	for _, backend := range backends {
		l.engines = append(l.engines, newEngine(timed{backend, &l.clock}, storeOf(backend), limits))
	}
	return l
}

// Close closes every engine.
func (l *Lanes) Close() (err error) {
	for _, e := range l.engines {
		err = errors.Join(err, e.Close())
	}
	return err
}

// Run implements Runner.
func (l *Lanes) Run(ctx context.Context, jobs iter.Seq[Job]) (total Stats, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer l.leave(ctx)
	defer cancel(nil)
	before, stats := l.clock.read(), make([]Stats, len(l.engines))
	queues := make([]chan Job, len(l.engines))
	var lanes sync.WaitGroup
	for i, e := range l.engines {
		queues[i] = make(chan Job, 4*readAhead)
		lanes.Go(func() {
			var err error
			if stats[i], err = e.runQueue(ctx, queues[i]); err != nil {
				cancel(err)
			}
		})
	}
	go deal(ctx, jobs, queues, sync.OnceValue(func() int { return l.join(ctx) }))
	lanes.Wait()
	for _, lane := range stats {
		total.Add(lane)
	}
	// The lanes' times overlap.
	busy := l.clock.read() - before
	if total.ModelTime > 0 {
		total.PrefixTime = time.Duration(float64(busy) * float64(total.PrefixTime) / float64(total.ModelTime))
		total.ModelTime = busy
	}
	return total, context.Cause(ctx)
}

// join picks the lane on which the fewest live runs began. For a lone run, that is always the first.
func (l *Lanes) join(run context.Context) int {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	runs := make([]int, len(l.engines))
	for _, lane := range l.firstLanes {
		runs[lane]++
	}
	lane := slices.Index(runs, slices.Min(runs))
	if run.Err() == nil { // Otherwise it may have left already.
		l.firstLanes[run] = lane
	}
	return lane
}

func (l *Lanes) leave(run context.Context) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	delete(l.firstLanes, run)
}

// deal hands out jobs in turns from the first queue on, and a pause to every queue. It closes the queues when the jobs or ctx end.
func deal(ctx context.Context, jobs iter.Seq[Job], queues []chan Job, first func() int) {
	defer func() {
		for _, queue := range queues {
			close(queue)
		}
	}()
	dealt := 0
	for job := range jobs {
		takers := queues
		if job.Talk != nil {
			takers = queues[(first()+dealt/jobsPerTurn)%len(queues):][:1]
			dealt++
		}
		for _, queue := range takers {
			select {
			case queue <- job:
			case <-ctx.Done():
				return
			}
		}
	}
}

// busyClock runs while any lane is computing.
type busyClock struct {
	mutex sync.Mutex
	busy  int
	since time.Time
	total time.Duration
}

func (c *busyClock) change(by int) time.Duration {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	now := time.Now()
	if c.busy > 0 {
		c.total += now.Sub(c.since)
	}
	c.busy, c.since = c.busy+by, now
	return c.total
}

func (c *busyClock) read() time.Duration { return c.change(0) }

type timed struct {
	Backend
	clock *busyClock
}

func (t timed) Decode(ctx context.Context, batch []Entry) ([][]float32, error) {
	t.clock.change(1)
	defer t.clock.change(-1)
	return t.Backend.Decode(ctx, batch)
}
