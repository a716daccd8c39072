package engine

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"chatie-local/kvcache"
)

// Engine owns one back end. Its methods are safe for concurrent use, and concurrent runs share batches.
type Engine struct {
	backend Backend
	store   PrefixStore // Nil unless prefixes are saved.
	limits  Limits
	// awake counts the branches that are not waiting.
	awake    sync.WaitGroup
	arrivals chan *run
	closing  context.Context
	close    context.CancelFunc
	stopped  chan struct{}

	// The rest belongs to the engine's goroutine.
	cache    *kvcache.Cache
	runs     []*run
	jobs     []*branch // In the order of their rounds.
	round    int       // The latest in which a job entered the cache.
	prefixes []*branch // Each is the root of the jobs that start with its prompt.
}

// New starts an engine on a back end whose cache is empty.
func New(backend Backend, limits Limits) *Engine { return newEngine(backend, storeOf(backend), limits) }

func newEngine(backend Backend, store PrefixStore, limits Limits) *Engine {
	e := &Engine{
		backend: backend, store: store, limits: limits, arrivals: make(chan *run), stopped: make(chan struct{}),
		cache: kvcache.New(backend, limits.Sequences, limits.Cells, limits.SlidingWindow),
	}
	e.closing, e.close = context.WithCancel(context.Background())
	go e.loop()
	return e
}

// Close ends all runs, empties the cache, and reports any id or cell that leaked.
func (e *Engine) Close() error {
	e.close()
	<-e.stopped
	return e.cache.CheckEmpty()
}

func (e *Engine) loop() {
	runtime.LockOSThread() // OpenMP keeps a team of threads for each thread that calls it.
	defer close(e.stopped)
	for e.receiveRuns() {
		e.step()
	}
	e.evictAll()
}

func (e *Engine) step() {
	e.awake.Wait()
	e.retire()
	if e.interrupt() {
		return
	}
	batch := e.schedule()
	started := e.admit() // New jobs tokenize their text while the model computes.
	switch {
	case len(batch.entries) > 0:
		e.decode(batch)
	case batch.blocked != nil:
		e.makeRoom(batch.blocked)
	case started == 0:
		e.awaitWork()
	}
}

// decode feeds a batch and wakes the branches whose logits it gave.
func (e *Engine) decode(batch *batch) {
	ctx := e.closing
	if lone := e.loneRun(); lone != nil { // Breaking off evicts every job, which only a lone run may do.
		ctx = lone.ctx
	}
	began := time.Now()
	rows, err := e.backend.Decode(ctx, batch.entries)
	if err == nil {
		e.save(batch)
	}
	batch.account(time.Since(began))
	if err != nil {
		// Part of the batch may be in the cache. Runs that had no share in it will feed their tokens again.
		e.awake.Wait()
		for _, r := range batch.runs {
			r.cancel(err)
		}
		if ctx.Err() != nil {
			e.evictBrokenOff(batch)
		} else {
			e.evictAll() // After a fault, no cell is trusted.
		}
		return
	}
	for i, b := range batch.readers {
		b.rows = append(b.rows, rows[i])
	}
	for _, b := range batch.answered {
		b.mayDraft = len(batch.entries)-batch.drafted < e.limits.ThinTokens && !e.limits.SlidingWindow
		b.resume(nil)
	}
}

// retire frees what finished since the last step, and settles that step's drafts.
func (e *Engine) retire() {
	e.jobs = e.prune(e.jobs)
	e.runs = slices.DeleteFunc(e.runs, func(r *run) bool {
		ended := r.exhausted && r.live == 0
		if ended {
			close(r.done)
		}
		return ended
	})
}

func (e *Engine) prune(branches []*branch) []*branch {
	return slices.DeleteFunc(branches, func(b *branch) bool {
		b.children = e.prune(b.children)
		e.settleDraft(b)
		if b.finished {
			e.release(b)
			if b.parent.run == nil {
				b.run.live--
			}
		}
		return b.finished
	})
}

// settleDraft keeps the drafted tokens that the branch went on to write, and frees the others.
func (e *Engine) settleDraft(b *branch) {
	right := b.draftedRight()
	if wrong := len(b.draft) - right; wrong > 0 {
		e.cache.Shrink(b.sequence, wrong)
		b.run.stats.WrongDrafts += wrong
	}
	b.fed, b.draft, b.rows = b.fed+right, nil, b.rows[:0]
}

func (e *Engine) release(b *branch) {
	if b.sequence != nil {
		e.cache.Release(b.sequence)
	}
	b.sequence, b.fed, b.draft = nil, 0, nil
}

// interrupt fails the questions of runs that have ended, and reports whether there were any.
func (e *Engine) interrupt() bool {
	if !slices.ContainsFunc(e.runs, func(r *run) bool { return r.ctx.Err() != nil }) {
		return false
	}
	var doomed []*branch
	visit(e.jobs, func(b *branch) {
		if b.waiting && b.run.ctx.Err() != nil {
			doomed = append(doomed, b)
		}
	})
	for _, b := range doomed {
		b.resume(context.Cause(b.run.ctx))
	}
	return len(doomed) > 0
}

// visit goes through trees of branches, last first and children before their parent: the reverse of their priority.
func visit(branches []*branch, do func(*branch)) {
	for _, b := range slices.Backward(branches) {
		visit(b.children, do)
		do(b)
	}
}
