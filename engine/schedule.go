package engine

import (
	"fmt"
	"slices"
	"time"
)

// batch is the work of one step.
type batch struct {
	entries []Entry
	// readers has the branch of each entry that wants logits, and answered each of those branches once.
	readers, answered []*branch
	// fed lists the branches with tokens in the batch, and runs the runs that they serve.
	fed                   []*branch
	runs                  []*run
	drafted, prefixTokens int
	// blocked is the first branch that found no id or no cell.
	blocked *branch
}

// schedule fills a batch in the order of the queue, so that jobs finish and free their cells.
func (e *Engine) schedule() *batch {
	e.gather()
	batch, draining := &batch{}, false
	for _, job := range e.jobs {
		if job.sequence == nil && job != e.jobs[0] && (draining || batch.blocked != nil || !e.hasRoomFor(job)) {
			// Jobs that overtook this one would keep its prefix out for ever.
			draining = draining || job.parent.sequence == nil
			continue
		}
		if e.feed(batch, job.parent, job.run) {
			e.feedTree(batch, job)
		}
		if job.sequence != nil {
			e.round = max(e.round, job.round)
		}
	}
	for _, b := range batch.answered {
		e.feedDraft(batch, b)
	}
	return batch
}

func (e *Engine) feedTree(batch *batch, b *branch) {
	if e.feed(batch, b, b.run) {
		for _, child := range b.children {
			e.feedTree(batch, child)
		}
	}
}

// feed adds as many of a branch's unfed tokens as fit, and reports whether it is whole in the cache, ready to be forked.
func (e *Engine) feed(batch *batch, b *branch, r *run) bool {
	room := e.limits.StepTokens - len(batch.entries)
	if b.sequence == nil && (room == 0 || !e.place(batch, b, r)) {
		return false
	}
	if len(b.unfed()) == 0 {
		return b.run != nil || !slices.Contains(batch.fed, b)
	}
	if e.cache.FreeCells() == 0 {
		batch.block(b)
	}
	count := min(len(b.unfed()), room, e.cache.FreeCells())
	if count == 0 {
		return false
	}
	e.add(batch, b, r, b.unfed()[:count])
	if b.fed += count; b.run == nil {
		batch.prefixTokens += count
		r.stats.PrefixTokens += count
	} else if b.waiting && len(b.unfed()) == 0 {
		batch.wantLogits(b, 1)
		batch.answered = append(batch.answered, b)
	}
	return false
}

// place gives a branch an id and its parent's cells.
func (e *Engine) place(batch *batch, b *branch, r *run) bool {
	switch {
	case e.cache.FreeIDs() == 0 || e.cache.FreeCells() < len(b.tokens) && len(batch.entries) > 0:
		batch.block(b)
	case batch.blocked != nil: // What is freed goes to the blocked branch first.
	case b.parent == nil:
		b.sequence = e.cache.Start(nil)
		e.restore(b, r)
	default:
		b.sequence = e.cache.Start(b.parent.sequence)
		r.stats.TokensReused += b.start
	}
	return b.sequence != nil
}

func (e *Engine) feedDraft(batch *batch, b *branch) {
	count := min(len(b.nextDraft), e.limits.ThinTokens-len(batch.entries), e.limits.Sequences-len(batch.readers),
		e.cache.FreeCells(), e.limits.MaxLength-b.sequence.Length())
	if count > 0 {
		b.draft = b.nextDraft[:count]
		e.add(batch, b, b.run, b.draft)
		batch.wantLogits(b, count)
		batch.drafted += count
	}
}

func (e *Engine) add(batch *batch, b *branch, r *run, tokens []int32) {
	for i, token := range tokens {
		batch.entries = append(batch.entries, Entry{Token: token, Position: int32(b.sequence.Length() + i), Sequence: b.sequence.ID()})
	}
	e.cache.Grow(b.sequence, len(tokens))
	r.stats.TokensFed += len(tokens)
	batch.fed = append(batch.fed, b)
	if !slices.Contains(batch.runs, r) {
		batch.runs = append(batch.runs, r)
	}
}

// wantLogits marks the batch's last entries, which are b's.
func (batch *batch) wantLogits(b *branch, count int) {
	for i := len(batch.entries) - count; i < len(batch.entries); i++ {
		batch.entries[i].WantsLogits = true
		batch.readers = append(batch.readers, b)
	}
}

func (batch *batch) block(b *branch) {
	if batch.blocked == nil {
		batch.blocked = b
	}
}

func (batch *batch) account(took time.Duration) {
	for _, r := range batch.runs {
		r.stats.Steps++
		r.stats.ModelTime += took
		r.stats.PrefixTime += took * time.Duration(batch.prefixTokens) / time.Duration(len(batch.entries))
	}
}

// makeRoom runs when nothing can go on. It puts back the last branch that the blocked one does not
// stand on. That branch keeps its tokens, and is fed again when its turn comes.
func (e *Engine) makeRoom(blocked *branch) {
	e.awake.Wait()
	if e.dropIdlePrefix() {
		return
	}
	var victim *branch
	e.visitAll(func(b *branch) {
		if victim == nil && b.sequence != nil && !b.sequence.HasForks() && b != blocked && b != blocked.parent {
			victim = b
		}
	})
	if victim != nil {
		e.evict(victim)
		return
	}
	// Only a prefix larger than the cache, or forks nested deeper than there are ids, can come to this.
	e.jobs[0].run.cancel(fmt.Errorf("%w: the cache has %d cells and %d sequences", ErrTooLong, e.limits.Cells, e.limits.Sequences))
}

func (e *Engine) evict(b *branch) {
	if b.run != nil {
		b.run.stats.TokensRedone += b.fed
	}
	e.release(b)
}

func (e *Engine) evictAll() { e.visitAll(e.evict) }

// evictBrokenOff spares the prefixes that had no token in a cancelled batch.
func (e *Engine) evictBrokenOff(batch *batch) {
	e.visitAll(func(b *branch) {
		if b.run != nil || slices.Contains(batch.fed, b) {
			e.evict(b)
		}
	})
}

func (e *Engine) visitAll(do func(*branch)) {
	visit(e.jobs, do)
	for _, root := range e.prefixes {
		do(root)
	}
}
