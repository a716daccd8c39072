package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"chatie-local/kvcache"
)

// branch is a node of the conversation tree: a prefix, a job or a fork. Its own goroutine touches it
// while it runs, and the engine while it waits.
type branch struct {
	Prompt
	engine *Engine
	run    *run // Nil for a prefix, which runs share.
	parent *branch
	round  int // A job's place in the queue.
	// start is the position of the branch's first own token.
	start    int
	children []*branch
	// unfinished counts the children that Fork still waits for.
	unfinished atomic.Int32
	finished   bool
	wake       chan error

	// waiting says that the branch needs the logits after its last token.
	waiting bool
	// draft is the guess that the last step fed, and rows[i] the logits after its first i tokens.
	draft []int32
	rows  [][]float32
	// nextDraft is the guess on offer for the next step, made only when the last one had room.
	nextDraft []int32
	mayDraft  bool

	// sequence is nil while the branch is not in the cache. It holds the first fed own tokens, then the draft's.
	sequence *kvcache.Sequence
	fed      int
}

func (b *branch) newChild(r *run) *branch {
	return &branch{
		Prompt: b.Continue(), engine: b.engine, run: r, parent: b,
		start: b.start + len(b.tokens), wake: make(chan error, 1),
	}
}

func (b *branch) unfed() []int32 { return b.tokens[b.fed:] }

// draftedRight counts the unfed tokens that the last step's draft has already put in the cache.
func (b *branch) draftedRight() (right int) {
	for right < min(len(b.draft), len(b.unfed())) && b.draft[right] == b.unfed()[right] {
		right++
	}
	return right
}

// lend takes the last few unfed tokens off the branch, for each of its children to feed. While batches
// are thin that costs nothing, and saves the step in which the children would wait for them.
func (b *branch) lend() (tail []int32) {
	const maxTail = 3 // The end of an answer.
	if cached := b.fed + b.draftedRight(); b.mayDraft && len(b.tokens)-cached <= maxTail {
		b.tokens, tail = b.tokens[:cached], slices.Clone(b.tokens[cached:])
	}
	return tail
}

// Fork implements Conversation.
func (b *branch) Fork(count int, talk func(int, Conversation) error) error {
	if count == 0 {
		return nil
	}
	b.Settle()
	tail := b.lend()
	errs := make([]error, count)
	b.unfinished.Store(int32(count))
	b.engine.awake.Add(count)
	for i := range count {
		child := b.newChild(b.run)
		child.tokens = slices.Clone(tail)
		b.children = append(b.children, child)
		go func() {
			errs[i] = talk(i, child)
			child.finished = true
			if b.unfinished.Add(-1) == 0 {
				b.resume(nil)
			}
			b.engine.awake.Done()
		}()
	}
	b.engine.awake.Done()
	<-b.wake
	b.tokens = append(b.tokens, tail...)
	if failed := slices.IndexFunc(errs, func(err error) bool { return err != nil }); failed >= 0 {
		return errs[failed]
	}
	return nil
}

func (b *branch) resume(err error) {
	b.waiting = false
	b.engine.awake.Add(1)
	b.wake <- err
}

// logits returns the model's row after the branch's last token. It waits for a step, unless a draft guessed right.
func (b *branch) logits(guess func() []int32) ([]float32, error) {
	if ahead := b.unfed(); len(ahead) < len(b.rows) && slices.Equal(ahead, b.draft[:len(ahead)]) {
		return b.rows[len(ahead)], nil
	}
	if b.run.ctx.Err() != nil {
		return nil, context.Cause(b.run.ctx)
	}
	if len(b.unfed()) == 0 {
		return nil, errors.New("a question must follow something that its own branch said")
	}
	if length, limit := b.start+len(b.tokens), b.engine.limits.MaxLength; length > limit {
		return nil, fmt.Errorf("%w: it needs %d tokens and has %d; raise --context", ErrTooLong, length, limit)
	}
	b.nextDraft = nil
	if b.mayDraft {
		b.nextDraft = guess()
	}
	b.waiting = true
	b.engine.awake.Done()
	if err := <-b.wake; err != nil {
		return nil, err
	}
	return b.rows[0], nil
}
