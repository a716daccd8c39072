// Package selftest checks that forking and batching do not change what a model computes on this machine.
package selftest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"chatie-local/engine"
	"chatie-local/grammar"
	"chatie-local/internal/shadow"
)

// Result compares rows of logits, by their distance as a share of their spread.
type Result struct {
	Rows int
	// Worst is between a row from a forked batch and the same row computed alone.
	Worst float64
	// Rounding is the worst between two plain computations of a row, in batches of different sizes and one position
	// apart, which rotary embeddings ignore but for rounding. Quantized products amplify any rounding, and on some
	// CPUs the size of a batch alone causes none.
	Rounding float64
	// Control is between rows of different conversations, for scale.
	Control float64
}

// OK reports whether forking moved the logits by no more than rounding does, and far less than another text does.
func (r Result) OK() bool { return r.Worst <= 2*r.Rounding+0.01 && r.Worst < r.Control/2 }

type observation struct {
	history []int32
	row     []float64
}

// Run holds forked conversations on an empty cache, then computes some of their rows again, one sequence at a time.
func Run(ctx context.Context, backend engine.Backend, chat *engine.Chat, limits engine.Limits) (Result, error) {
	const rows = 4
	var seen []observation
	count, stride := 0, 1
	running := engine.New(shadow.New(backend, func(history []int32, row []float32) {
		if count++; count%stride == 0 {
			seen = append(seen, observation{slices.Clone(history), centered(row)})
		}
		if len(seen) == 2*rows { // Keep every other one, so that they stay spread over the run.
			for i := range rows {
				seen[i] = seen[2*i+1]
			}
			seen, stride = seen[:rows], stride*2
		}
	}), limits)
	if err := errors.Join(converse(ctx, running, chat, limits), running.Close()); err != nil {
		return Result{}, err
	}
	result := Result{Rows: len(seen)}
	for i, forked := range seen {
		alone, err := computeAlone(ctx, backend, forked.history, limits.StepTokens, 0)
		if err != nil {
			return result, err
		}
		const fewTokens = 7
		stepwise, err := computeAlone(ctx, backend, forked.history, fewTokens, 1)
		if err != nil {
			return result, err
		}
		result.Rounding = math.Max(result.Rounding, distance(alone, stepwise))
		result.Worst = math.Max(result.Worst, distance(alone, forked.row))
		result.Control += distance(alone, seen[(i+1)%len(seen)].row) / float64(len(seen))
	}
	return result, nil
}

// converse has enough sentences to fill a batch, so that the run also reaches the device's peak memory.
func converse(ctx context.Context, runner engine.Runner, chat *engine.Chat, limits engine.Limits) error {
	prefix, err := chat.Prefix("List the words of the kind that I name. Copy each from the text, exactly as it is written there.\nText:")
	if err != nil {
		return err
	}
	words := strings.Fields("Mara Lisbon Tuesday paid 40 euros to Orla Dunne for the blue boat near Porto")
	errs := make([]error, max(6, limits.StepTokens/16))
	_, err = runner.Run(ctx, func(yield func(engine.Job) bool) {
		for i := range errs {
			text := strings.Join(slices.Concat(words[i%len(words):], words[:i%len(words)]), " ")
			ask := func(c engine.Conversation, kind string) error {
				_, err := c.Ask(engine.Question{Text: kind + ":", Shape: grammar.List(grammar.Span(grammar.NewSource(text)), 2)})
				return err
			}
			if !yield(engine.Job{Prefix: prefix, Talk: func(c engine.Conversation) {
				c.Say(fmt.Sprintf(" %d. %s.", i, text))
				c.EndTurn()
				errs[i] = errors.Join(ask(c, "names"), c.Fork(3, func(k int, branch engine.Conversation) error {
					return ask(branch, []string{"places", "numbers", "days"}[k])
				}))
			}}) {
				return
			}
		}
	})
	return errors.Join(err, errors.Join(errs...))
}

func computeAlone(ctx context.Context, backend engine.Backend, history []int32, step, start int) ([]float64, error) {
	defer backend.Trim(0, 0)
	entries := make([]engine.Entry, len(history))
	for i, token := range history {
		entries[i] = engine.Entry{Token: token, Position: int32(start + i), WantsLogits: i == len(history)-1}
	}
	var rows [][]float32
	for batch := range slices.Chunk(entries, step) {
		var err error
		if rows, err = backend.Decode(ctx, batch); err != nil {
			return nil, err
		}
	}
	return centered(rows[0]), nil
}

// centered takes out the mean, which a softmax ignores.
func centered(row []float32) []float64 {
	values := make([]float64, len(row))
	for i, logit := range row {
		values[i] = float64(logit)
	}
	floats.AddConst(-stat.Mean(values, nil), values)
	return values
}

func distance(a, b []float64) float64 { return floats.Distance(a, b, 2) / floats.Norm(a, 2) }
