package main

import (
	"context"
	"errors"
	"iter"
	"slices"

	"chatie-local/engine"
	"chatie-local/grammar"
	"chatie-local/internal/scripted"
)

// remoteRunner holds our own conversations with llama-server, token for token and under the same grammars.
// It asks for no probabilities, which spares the server work that we do.
type remoteRunner struct {
	server *server
	script scripted.Script
	warmed *engine.Prompt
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
				job.Talk(&remote{job.Prefix.Continue(), job.Prefix.Tokens(), ctx, r, slot})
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
}

func (r *remote) Ask(question engine.Question) (*engine.Answer, error) {
	if err := r.Pose(question); err != nil {
		return nil, err
	}
	prompt, right := slices.Concat(r.before, r.Tokens()), ""
	if r.runner.server.replay {
		wanted := r.runner.script(scripted.Locate(r.runner.server.chat(), prompt))
		if i := slices.IndexFunc(wanted, func(text string) bool { return engine.ParseAnswer(text, question.Shape).Conforms }); i >= 0 {
			right = wanted[i]
		}
	}
	written, err := r.runner.server.complete(r.ctx, r.slot, prompt, right, map[string]any{"grammar": grammar.GBNF(question.Grammar()), "stop": []string{"\n"}, "n_predict": 160})
	answer := engine.ParseAnswer(written, question.Shape)
	if r.Say(written); right == "" {
		r.Say("\n") // The server leaves out what it stopped at.
	}
	return answer, err
}

func (r *remote) Fork(count int, talk func(int, engine.Conversation) error) (err error) {
	r.Settle()
	for i := 0; i < count && err == nil; i++ {
		err = talk(i, &remote{r.Continue(), slices.Concat(r.before, r.Tokens()), r.ctx, r.runner, r.slot})
	}
	return err
}
