package main

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"chatie-local/engine"
	"chatie-local/grammar"
)

// tape holds our engine's answers, by all that was said before each. Which questions come next depends on
// probabilities, so only by following the tape does llama-server get the very same prompts.
type tape struct{ answers sync.Map }

// recorder is a Runner whose conversations are taped.
type recorder struct {
	engine.Runner
	tape *tape
}

func (r recorder) Run(ctx context.Context, jobs iter.Seq[engine.Job]) (engine.Stats, error) {
	return r.Runner.Run(ctx, func(yield func(engine.Job) bool) {
		for job := range jobs {
			if talk := job.Talk; talk != nil {
				job.Talk = func(c engine.Conversation) { talk(&taped{Conversation: c, tape: r.tape}) }
			}
			if !yield(job) {
				return
			}
		}
	})
}

// taped records a conversation with our engine, or plays one to the server.
type taped struct {
	engine.Conversation
	tape *tape
	said string
}

func (t *taped) Say(text string) {
	t.said += text
	t.Conversation.Say(text)
}

func (t *taped) Ask(question engine.Question) (*engine.Answer, error) {
	t.said += question.Text
	server, playing := t.Conversation.(*remote)
	if playing {
		recorded, _ := t.tape.answers.Load(t.said)
		if server.recorded, _ = recorded.(*engine.Answer); server.recorded == nil {
			return nil, errors.New("same-prompts needs " + ours + " among the peers")
		}
	}
	answer, err := t.Conversation.Ask(question)
	if err == nil {
		t.tape.answers.Store(t.said, answer)
		t.said += answer.Written
	}
	return answer, err
}

func (t *taped) Fork(count int, talk func(int, engine.Conversation) error) error {
	return t.Conversation.Fork(count, func(i int, branch engine.Conversation) error { return talk(i, &taped{branch, t.tape, t.said}) })
}

// remoteRunner puts our questions to llama-server, token for token and under the same grammars.
// It asks for no probabilities, which spares the server work that we do.
type remoteRunner struct {
	server *server
	warmed *engine.Prompt
	// agreed counts the answers that were the same as ours.
	asked, agreed atomic.Int64
}

func (r *remoteRunner) Run(ctx context.Context, jobs iter.Seq[engine.Job]) (engine.Stats, error) {
	var warmErr error
	err := r.server.onSlots(func(yield func(func(int) error) bool) {
		for job := range jobs {
			if job.Talk == nil {
				continue
			}
			if r.warmed == nil {
				r.warmed, warmErr = job.Prefix, r.server.warm(ctx, job.Prefix.Tokens())
			}
			yield(func(slot int) error {
				job.Talk(&remote{Prompt: job.Prefix.Continue(), before: job.Prefix.Tokens(), ctx: ctx, runner: r, slot: slot})
				return nil
			})
		}
	})
	return engine.Stats{}, errors.Join(err, warmErr)
}

// remote is a conversation on one slot. Its forks take turns there, so that each finds the sentence cached.
type remote struct {
	engine.Prompt
	before []int32
	ctx    context.Context
	runner *remoteRunner
	slot   int
	// recorded is our answer to the next question, with which the conversation goes on.
	recorded *engine.Answer
}

func (r *remote) Ask(question engine.Question) (*engine.Answer, error) {
	if err := r.Pose(question); err != nil {
		return nil, err
	}
	written, err := r.runner.server.complete(r.ctx, r.slot, slices.Concat(r.before, r.Tokens()), r.recorded.Written,
		map[string]any{"grammar": grammar.GBNF(question.Grammar()), "stop": []string{"\n"}, "n_predict": 160})
	if r.runner.asked.Add(1); written == r.recorded.Written || written+"\n" == r.recorded.Written {
		r.runner.agreed.Add(1)
	}
	r.Say(r.recorded.Written)
	return r.recorded, err
}

func (r *remote) Fork(count int, talk func(int, engine.Conversation) error) (err error) {
	r.Settle()
	for i := 0; i < count && err == nil; i++ {
		err = talk(i, &remote{Prompt: r.Continue(), before: slices.Concat(r.before, r.Tokens()), ctx: r.ctx, runner: r.runner, slot: r.slot})
	}
	return err
}
