package engine_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"chatie-local/engine"
	"chatie-local/grammar"
	"chatie-local/internal/scripted"
)

var chat = scripted.NewChat()

// echo answers "N:" with the sentence's Nth word, so a branch that saw the wrong cells gives a wrong answer.
func echo(turn, line string) []string {
	var lines []string
	for i, word := range strings.Fields(scripted.Sentence(turn)) {
		lines = append(lines, fmt.Sprintf("%d: [%q]\n", i, word))
	}
	return scripted.Complete(lines, line)
}

// start checks, when the test ends, that no id or cell leaked.
func start(t *testing.T, limits engine.Limits, script scripted.Script) (*engine.Engine, *scripted.Blank) {
	t.Helper()
	e, blank := scripted.NewEngine(chat, limits, script)
	t.Cleanup(func() {
		if err := e.Close(); err != nil {
			t.Error(err)
		}
	})
	return e, blank
}

func newPrefix(t *testing.T, instructions string) *engine.Prompt {
	t.Helper()
	prefix, err := chat.Prefix(instructions + "\nText:")
	if err != nil {
		t.Fatal(err)
	}
	return prefix
}

func sentences(count, words int) (texts []string) {
	for i := range count {
		var text []string
		for j := range words {
			text = append(text, fmt.Sprintf("w%dx%dyz", i, j))
		}
		texts = append(texts, strings.Join(text, " "))
	}
	return texts
}

// repeatBack has the model repeat each text: its first word on the trunk, and each other on a fork of a fork.
func repeatBack(ctx context.Context, e engine.Runner, prefixes []*engine.Prompt, texts []string) ([]string, engine.Stats, error) {
	repeated, errs := make([]string, len(texts)), make([]error, len(texts))
	stats, err := e.Run(ctx, func(yield func(engine.Job) bool) {
		for i, text := range texts {
			if !yield(engine.Job{Prefix: prefixes[i%len(prefixes)], Talk: func(c engine.Conversation) { repeated[i], errs[i] = repeat(c, text) }}) {
				return
			}
		}
	})
	return repeated, stats, errors.Join(err, errors.Join(errs...))
}

func repeat(c engine.Conversation, text string) (string, error) {
	words := make([]string, len(strings.Fields(text)))
	ask := func(i int, c engine.Conversation) error {
		for range rand.IntN(3) {
			runtime.Gosched()
		}
		answer, err := c.Ask(engine.Question{Text: fmt.Sprint(i, ":"), Shape: grammar.List(grammar.Span(grammar.NewSource(text)), 9)})
		if err == nil && len(answer.Items()) == 1 {
			words[i] = answer.Items()[0].Text()
		}
		return err
	}
	c.Say(" " + text)
	c.EndTurn()
	err := errors.Join(ask(0, c), c.Fork(len(words)-1, func(i int, branch engine.Conversation) error {
		return branch.Fork(1, func(_ int, twig engine.Conversation) error { return ask(i+1, twig) })
	}))
	return strings.Join(words, " "), err
}

func mustRepeat(t *testing.T, e engine.Runner, prefixes []*engine.Prompt, texts []string) engine.Stats {
	t.Helper()
	got, stats, err := repeatBack(t.Context(), e, prefixes, texts)
	if err != nil || !slices.Equal(got, texts) {
		t.Errorf("got %q, %v; want %q", got, err, texts)
	}
	return stats
}

func TestPrefixAndSentencesAreFedOnce(t *testing.T) {
	limits := scripted.Limits
	limits.ThinTokens = 0
	e, blank := start(t, limits, echo)
	var fed strings.Builder
	tokens := 0
	blank.OnDecode = func(_ context.Context, batch []engine.Entry) error {
		for _, entry := range batch {
			fed.WriteString(chat.Vocabulary.Piece(entry.Token))
		}
		tokens += len(batch)
		return nil
	}
	prefix, texts := newPrefix(t, "INSTRUCTIONS"), sentences(20, 4)
	stats := mustRepeat(t, e, []*engine.Prompt{prefix}, texts[:10])
	again := mustRepeat(t, e, []*engine.Prompt{prefix}, texts[10:])
	for _, once := range append(texts, "INSTRUCTIONS") {
		if count := strings.Count(fed.String(), once); count != 1 {
			t.Errorf("%q was fed %d times", once, count)
		}
	}
	if stats.PrefixTokens != len(prefix.Tokens()) || again.PrefixTokens != 0 || stats.TokensFed+again.TokensFed != tokens {
		t.Errorf("counted %+v and %+v for %d tokens", stats, again, tokens)
	}
	if alone := mustRepeat(t, e, []*engine.Prompt{prefix}, texts[:1]); again.Steps > 2*alone.Steps {
		t.Errorf("ten sentences took %d steps and one took %d", again.Steps, alone.Steps)
	}
}

func TestAnswersDoNotDependOnLimits(t *testing.T) {
	random, redone := rand.New(rand.NewPCG(1, 2)), 0
	for range 150 {
		cells := 150 + random.IntN(400)
		limits := engine.Limits{
			Sequences: 4 + random.IntN(12), Cells: cells, MaxLength: cells, StepTokens: 8 + random.IntN(100),
			ThinTokens: random.IntN(9), SlidingWindow: random.IntN(2) == 0,
		}
		t.Run(fmt.Sprint(limits), func(t *testing.T) {
			e, _ := start(t, limits, echo)
			prefixes := []*engine.Prompt{newPrefix(t, strings.Repeat("a", 40)), newPrefix(t, "b")}[:1+random.IntN(2)]
			redone += mustRepeat(t, e, prefixes, sentences(1+random.IntN(8), 1+random.IntN(7))).TokensRedone
		})
	}
	if redone == 0 {
		t.Error("the cache was never full")
	}
}

func TestBatchesDoNotDependOnTiming(t *testing.T) {
	batches := func() (all [][]engine.Entry) {
		e, blank := start(t, engine.Limits{Sequences: 16, Cells: 900, MaxLength: 900, StepTokens: 64, ThinTokens: 8}, echo)
		blank.OnDecode = func(_ context.Context, batch []engine.Entry) error {
			all = append(all, slices.Clone(batch))
			return nil
		}
		mustRepeat(t, e, []*engine.Prompt{newPrefix(t, "go")}, sentences(70, 4))
		return all
	}
	first := batches()
	for range 3 {
		if !slices.EqualFunc(first, batches(), slices.Equal) {
			t.Fatal("two runs filled their batches differently")
		}
	}
}

func TestDraftsSaveSteps(t *testing.T) {
	steps := func(thinTokens int) int {
		limits := scripted.Limits
		limits.ThinTokens = thinTokens
		e, _ := start(t, limits, scripted.BySentence(map[string][]string{"a b c d e f g h": {"0: [\"b c d e f\"]\n"}}))
		got, stats, err := repeatBack(t.Context(), e, []*engine.Prompt{newPrefix(t, "go")}, []string{"a b c d e f g h"})
		if err != nil || strings.TrimSpace(got[0]) != "b c d e f" {
			t.Fatalf("got %q, %v", got, err)
		}
		return stats.Steps
	}
	if with, without := steps(64), steps(0); with >= without {
		t.Errorf("%d steps with drafts, %d without", with, without)
	}
}

func TestConcurrentRunsKeepToTheirOwnText(t *testing.T) {
	e, _ := start(t, engine.Limits{Sequences: 32, Cells: 1000, MaxLength: 1000, StepTokens: 64}, echo)
	prefixes, texts := []*engine.Prompt{newPrefix(t, "one"), newPrefix(t, "two")}, sentences(40, 3)
	var runs sync.WaitGroup
	for own := range slices.Chunk(texts, 5) {
		runs.Go(func() { mustRepeat(t, e, prefixes, own) })
	}
	runs.Wait()
}

func TestEngineOutlivesACancelledOrFailedRun(t *testing.T) {
	broken := errors.New("broken")
	for step := 1; step < 30; step++ {
		e, blank := start(t, engine.Limits{Sequences: 16, Cells: 900, MaxLength: 900, StepTokens: 32, ThinTokens: 8}, echo)
		ctx, cancel := context.WithCancel(t.Context())
		want, steps := []error{context.Canceled, broken}[step%2], 0
		blank.OnDecode = func(context.Context, []engine.Entry) error {
			if steps++; steps == step && step%2 == 1 {
				return broken
			} else if steps == step {
				cancel()
			}
			return nil
		}
		prefixes := []*engine.Prompt{newPrefix(t, "go")}
		if _, _, err := repeatBack(ctx, e, prefixes, sentences(200, 3)); !errors.Is(err, want) {
			t.Fatalf("stopped at step %d with %v, want %v", step, err, want)
		}
		cancel()
		mustRepeat(t, e, prefixes, sentences(3, 3))
	}
}

func TestATooLongConversationFailsAlone(t *testing.T) {
	e, _ := start(t, engine.Limits{Sequences: 8, Cells: 200, MaxLength: 200, StepTokens: 64}, echo)
	got, _, err := repeatBack(t.Context(), e, []*engine.Prompt{newPrefix(t, "go")}, []string{strings.Repeat("long", 60), "short one"})
	if !errors.Is(err, engine.ErrTooLong) || got[1] != "short one" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestClosedEngineRefusesRuns(t *testing.T) {
	e, _ := start(t, scripted.Limits, echo)
	if err := e.Close(); err != nil {
		t.Fatal(err)
	}
	if _, _, err := repeatBack(t.Context(), e, []*engine.Prompt{newPrefix(t, "go")}, sentences(1, 1)); !errors.Is(err, engine.ErrClosed) {
		t.Errorf("got %v", err)
	}
}
