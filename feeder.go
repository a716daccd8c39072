package chatie

import (
	"cmp"
	"context"
	"iter"
	"sync/atomic"

	"chatie-local/document"
	"chatie-local/engine"
	"chatie-local/tasks"
)

const (
	// maxAhead bounds the pieces between reading and writing.
	maxAhead = 2048
	// passagesPerPart is how many passages one part of a split schema asks about before the next takes over, since
	// the cache may not hold two of their prefixes.
	passagesPerPart = 256
)

// piece is a passage of a document or, if last, the document's end.
type piece struct {
	document *document.Document
	plan     *tasks.Plan
	number   int
	last     bool
	// err is why the document failed.
	err            error
	inputBytesDone int64

	// finished is nil when there is nothing to ask. It is closed when all parts of reading have talked, or a delegate has answered.
	reading    *tasks.Reading
	windows    int
	unfinished atomic.Int32
	finished   chan struct{}
	traces     []*tasks.Trace
	found      tasks.Findings

	// reached, if set, makes the piece a barrier. It is closed when all before it are finished.
	reached chan struct{}
}

// feeder turns documents into jobs for the model, and into pieces that put the answers back in order.
type feeder struct {
	task *Task
	// ctx is a child of caller, and so ends a moment after it.
	caller context.Context
	ctx    context.Context
	cancel context.CancelCauseFunc
	hooks  Hooks
	pieces chan *piece
	// held are pieces whose jobs have not been handed over yet.
	held  []*piece
	yield func(engine.Job) bool
	// delegate, if set, takes the passages in place of the task's own model.
	delegate func(*piece, tasks.Passage) bool
}

func (t *Task) newFeeder(ctx context.Context, hooks Hooks, ahead int) *feeder {
	f := &feeder{task: t, caller: ctx, hooks: hooks, pieces: make(chan *piece, ahead)}
	f.ctx, f.cancel = context.WithCancelCause(ctx)
	return f
}

func (f *feeder) jobs(documents iter.Seq[*document.Document]) iter.Seq[engine.Job] {
	return func(yield func(engine.Job) bool) {
		f.yield = yield
		for d := range documents {
			if !f.feed(d) {
				return
			}
		}
		if f.caller.Err() != nil { // The documents may have stopped short because of it.
			f.cancel(context.Cause(f.caller))
		} else if f.handOver() {
			close(f.pieces)
		}
	}
}

// feed, like all that it calls, returns false when the run has ended.
func (f *feeder) feed(d *document.Document) bool {
	language := f.task.request.Language
	if language == "" {
		language = document.Language(d.Text)
	}
	plan, err := f.task.plans[language]()
	end := &piece{document: d, plan: plan, last: true, inputBytesDone: d.InputBytes, err: cmp.Or(d.Err, err)}
	if end.err != nil {
		end.plan = f.task.main
		return f.send(end)
	}
	var done []tasks.Findings
	if f.hooks.Journal != nil {
		var whole bool
		if done, whole = f.hooks.Journal.Done(d); whole {
			end.found = done[0]
			return f.send(end)
		}
	}
	read, number := 0, 0
	for passage := range plan.Passages(d) {
		for _, window := range passage {
			read = min(len(d.Text), read+len(window.Text)+1)
		}
		next := &piece{document: d, plan: plan, number: number, windows: len(passage), inputBytesDone: d.InputBytes * int64(read) / int64(len(d.Text))}
		if number++; len(done) > 0 {
			next.found, done = done[0], done[1:]
		} else if !f.ask(next, passage) {
			return false
		}
		if (plan.Parts() == 1 || len(f.held) == passagesPerPart) && !f.handOver() || !f.send(next) {
			return false
		}
	}
	return f.send(end)
}

// ask starts on a passage that needs a model.
func (f *feeder) ask(p *piece, passage tasks.Passage) bool {
	if p.finished = make(chan struct{}); f.delegate != nil {
		return f.delegate(p, passage)
	}
	if !f.ready(p.plan) {
		return false
	}
	p.reading = p.plan.Read(passage)
	p.unfinished.Store(int32(p.plan.Parts()))
	f.held = append(f.held, p)
	return true
}

// ready lets a plan ask its own first questions, in a run beside this one.
func (f *feeder) ready(plan *tasks.Plan) bool {
	if _, done := f.task.readied.Load(plan); done {
		return true
	}
	// They wait for what is under way, or timing would decide which batches they share.
	barrier := &piece{reached: make(chan struct{})}
	if !f.send(barrier) || !f.handOver() || !f.yield(engine.Pause) {
		return false
	}
	select {
	case <-barrier.reached:
	case <-f.ctx.Done():
		return false
	}
	work, err := plan.Ready(f.ctx, f.task.x.model.Runner)
	work.ModelTime = 0 // This run's clock is running too.
	if f.task.count(func(s *Stats) { s.countExtraction(work, 0) }); err != nil {
		f.cancel(err)
		return false
	}
	f.task.readied.Store(plan, true)
	return true
}

func (f *feeder) send(next *piece) bool {
	select {
	case f.pieces <- next:
		return true
	default:
	}
	// The piece at the head of the queue may be waiting for jobs that are held, or for the engine to stop waiting for us.
	if !f.handOver() || !f.yield(engine.Pause) {
		return false
	}
	select {
	case f.pieces <- next:
		return true
	case <-f.ctx.Done():
		return false
	}
}

// handOver yields the jobs of the held pieces, one part of the schema at a time.
func (f *feeder) handOver() bool {
	for part, more := 0, true; more; part++ {
		more = false
		for _, held := range f.held {
			if part < held.plan.Parts() {
				if more = true; !f.yield(f.job(held, part)) {
					return false
				}
			}
		}
	}
	f.held = nil
	return true
}

func (f *feeder) job(p *piece, part int) engine.Job {
	var trace *tasks.Trace
	if f.hooks.Trace != nil {
		trace = &tasks.Trace{}
		p.traces = append(p.traces, trace)
	}
	return engine.Job{Prefix: p.reading.Prefix(part), Talk: func(c engine.Conversation) {
		if trace != nil {
			trace.Conversation, c = c, trace
		}
		if err := p.reading.Talk(part, c); err != nil {
			f.cancel(err)
		}
		if p.unfinished.Add(-1) == 0 {
			close(p.finished)
		}
	}}
}
