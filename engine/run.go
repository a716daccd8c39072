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
	// patience is how long a step waits for a run's next job. Waiting keeps batches the same from one
	// run to the next; giving up keeps a paused input from holding back what it has already sent.
	patience = 5 * time.Second
	// idlePoll is how often an engine with nothing to compute looks at paused inputs.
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
	paused    bool
	exhausted bool
	stats     Stats
}

// Run implements Runner. It reads jobs on a goroutine of its own, which it does not wait for once ctx ends.
func (e *Engine) Run(ctx context.Context, jobs iter.Seq[Job]) (Stats, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	queue := make(chan Job, readAhead)
	go deal(ctx, jobs, []chan Job{queue})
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

// admit starts jobs until each run has its share of readAhead waiting, so that a long run cannot starve a short one.
func (e *Engine) admit() (started int) {
	for _, r := range e.runs {
		waiting := 0
		for _, job := range e.jobs {
			if job.run == r && job.sequence == nil {
				waiting++
			}
		}
		for ; waiting < max(1, readAhead/len(e.runs)); waiting++ {
			job, ok := r.next()
			if !ok {
				break
			}
			e.start(r, job)
			started++
		}
	}
	return started
}

func (r *run) next() (job Job, ok bool) {
	if r.exhausted = r.exhausted || r.ctx.Err() != nil; r.exhausted {
		return job, false
	}
	wait := patience
	if r.paused {
		wait = 0
	}
	select {
	case job, ok = <-r.jobs:
		r.paused, r.exhausted = job.Talk == nil, !ok
	case <-r.ctx.Done():
	case <-time.After(wait):
		r.paused = true
	}
	return job, job.Talk != nil
}

func (e *Engine) start(r *run, job Job) {
	b := e.rootOf(job.Prefix).newChild(r)
	e.jobs = append(e.jobs, b)
	r.live++
	e.awake.Go(func() {
		job.Talk(b)
		b.finished = true
	})
}

func (e *Engine) rootOf(prompt *Prompt) *branch {
	if i := slices.IndexFunc(e.prefixes, func(p prefix) bool { return p.prompt == prompt }); i >= 0 {
		return e.prefixes[i].root
	}
	// Idle prefixes are worth keeping for a later run, but every live cell slows every token.
	for e.cache.FreeCells() < e.limits.Cells*3/4 || len(e.prefixes) > e.limits.Sequences/8 {
		if !e.dropIdlePrefix() {
			break
		}
	}
	root := &branch{Prompt: *prompt, engine: e}
	e.prefixes = append(e.prefixes, prefix{prompt, root})
	return root
}

// dropIdlePrefix forgets the oldest prefix that no job uses, if there is one.
func (e *Engine) dropIdlePrefix() bool {
	i := slices.IndexFunc(e.prefixes, func(p prefix) bool {
		return !slices.ContainsFunc(e.jobs, func(job *branch) bool { return job.parent == p.root })
	})
	if i >= 0 {
		e.release(e.prefixes[i].root)
		e.prefixes = slices.Delete(e.prefixes, i, i+1)
	}
	return i >= 0
}
