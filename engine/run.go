package engine

import (
	"context"
	"iter"
	"slices"
	"time"
)

const (
	// readAhead is how many jobs wait, tokenized, for a place in the cache.
	readAhead = 48
	// leastAhead is a run's smallest share of those, so that a prefix once encoded serves several jobs.
	leastAhead = 4
	// patience is how long a step waits for a lone run's next job. Waiting keeps batches the same from one
	// run to the next; giving up keeps a paused input from holding back what it has already sent.
	patience = 5 * time.Second
	// idlePoll is how often a waiting engine looks for new runs and jobs.
	idlePoll = 2 * time.Millisecond
)

// run is one call of Run.
type run struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	jobs   <-chan Job
	done   chan struct{}

	// The rest belongs to the engine's goroutine until done.
	live      int
	round     int // That of its latest job.
	paused    bool
	exhausted bool
	stats     Stats
}

// Run implements Runner. It reads jobs on a goroutine of its own, which it does not wait for once ctx ends.
func (e *Engine) Run(ctx context.Context, jobs iter.Seq[Job]) (Stats, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	queue := make(chan Job, readAhead)
	go deal(ctx, jobs, []chan Job{queue}, func() int { return 0 })
	return e.runQueue(ctx, queue)
}

func (e *Engine) runQueue(ctx context.Context, jobs <-chan Job) (Stats, error) {
	r := &run{jobs: jobs, done: make(chan struct{})}
	r.ctx, r.cancel = context.WithCancelCause(ctx)
	defer r.cancel(nil)
	defer context.AfterFunc(e.closing, func() { r.cancel(ErrClosed) })()
	select {
	case e.arrivals <- r:
		<-r.done
	case <-r.ctx.Done():
	}
	return r.stats, context.Cause(r.ctx)
}

// receiveRuns takes in new runs, waiting for one if there is none. It returns false once the engine is closed and idle.
func (e *Engine) receiveRuns() bool {
	if len(e.runs) == 0 {
		select {
		case r := <-e.arrivals:
			e.runs = append(e.runs, r)
		case <-e.closing.Done():
			return false
		}
	}
	for {
		select {
		case r := <-e.arrivals:
			e.runs = append(e.runs, r)
		default:
			return true
		}
	}
}

func (e *Engine) awaitWork() {
	if slices.ContainsFunc(e.runs, func(r *run) bool { return !r.exhausted }) {
		time.Sleep(idlePoll)
	}
}

// admit starts the jobs that runs have ready. It waits for more only while that holds up no other run.
func (e *Engine) admit() (started int) {
	for heard := time.Now(); ; e.receiveRuns() {
		for _, r := range e.runs {
			for wanted := e.wanted(r); wanted > 0 && e.take(r, 0); wanted-- {
				started, heard = started+1, time.Now()
			}
		}
		lone := e.loneRun()
		if lone == nil || lone.paused || lone.exhausted || e.wanted(lone) <= 0 {
			return started
		}
		if e.take(lone, idlePoll) {
			started, heard = started+1, time.Now()
		} else if time.Since(heard) > patience {
			lone.paused = true
		}
	}
}

// wanted is how many jobs a run lacks of its share of readAhead.
func (e *Engine) wanted(r *run) int {
	wanted := max(leastAhead, readAhead/len(e.runs))
	for _, job := range e.jobs {
		if job.run == r && job.sequence == nil {
			wanted--
		}
	}
	return wanted
}

// loneRun is the one run that needs the engine, if there is only one.
func (e *Engine) loneRun() (lone *run) {
	for _, r := range e.runs {
		if r.live > 0 || r.exhausted || !r.paused {
			if lone != nil {
				return nil
			}
			lone = r
		}
	}
	return lone
}

// take starts a run's next job, if one comes in time.
func (e *Engine) take(r *run, wait time.Duration) bool {
	if r.exhausted = r.exhausted || r.ctx.Err() != nil; r.exhausted {
		return false
	}
	var job Job
	var open bool
	select {
	case job, open = <-r.jobs:
	default:
		if wait == 0 {
			return false
		}
		select {
		case job, open = <-r.jobs:
		case <-time.After(wait):
			return false
		}
	}
	if r.paused, r.exhausted = job.Talk == nil, !open; job.Talk != nil {
		e.start(r, job)
	}
	return job.Talk != nil || open && e.take(r, 0) // A pause that jobs have followed is over.
}

func (e *Engine) start(r *run, job Job) {
	b := e.rootOf(job.Prefix).newChild(r)
	e.enqueue(b)
	r.live++
	e.awake.Go(func() {
		job.Talk(b)
		b.finished = true
	})
}

func (e *Engine) rootOf(prompt *Prompt) *branch {
	if i := slices.IndexFunc(e.prefixes, func(root *branch) bool { return root.equal(prompt) }); i >= 0 {
		return e.prefixes[i]
	}
	// Idle prefixes are worth keeping for a later run, but every live cell slows every token.
	for e.cache.FreeCells() < e.limits.Cells*3/4 || len(e.prefixes) > e.limits.Sequences/8 {
		if !e.dropIdlePrefix() {
			break
		}
	}
	root := &branch{Prompt: *prompt, engine: e}
	e.prefixes = append(e.prefixes, root)
	return root
}

// dropIdlePrefix forgets the oldest prefix that no job uses, if there is one.
func (e *Engine) dropIdlePrefix() bool {
	i := slices.IndexFunc(e.prefixes, func(root *branch) bool {
		return !slices.ContainsFunc(e.jobs, func(job *branch) bool { return job.parent == root })
	})
	if i >= 0 {
		e.release(e.prefixes[i])
		e.prefixes = slices.Delete(e.prefixes, i, i+1)
	}
	return i >= 0
}
