package engine_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"chatie-local/engine"
	"chatie-local/internal/scripted"
)

var errFull = errors.New("the disk is full")

// storing is a PrefixStore that counts the saves of each prefix, and has no room for one of them.
type storing struct {
	engine.Backend
	saves     map[string]int
	unsavable []int32
}

func (s storing) Restore(sequence int32, tokens []int32) bool {
	if s.saves[fmt.Sprint(tokens)] == 0 {
		return false
	}
	var batch []engine.Entry
	for i, token := range tokens {
		batch = append(batch, engine.Entry{Token: token, Position: int32(i), Sequence: sequence})
	}
	_, err := s.Decode(context.Background(), batch)
	return err == nil
}

func (s storing) Save(sequence int32, tokens []int32) error {
	if slices.Equal(tokens, s.unsavable) || int(s.Length(sequence)) != len(tokens) {
		return errFull
	}
	s.saves[fmt.Sprint(tokens)]++
	return nil
}

func (s storing) start(t *testing.T, limits engine.Limits) (*engine.Engine, *scripted.Blank) {
	blank := scripted.NewBlank(chat.Vocabulary.Size(), limits)
	s.Backend = scripted.Follow(blank, chat, echo)
	e := engine.New(s, limits)
	t.Cleanup(func() {
		if err := e.Close(); err != nil {
			t.Error(err)
		}
	})
	return e, blank
}

func TestAPrefixIsSavedOnceAndThenRestored(t *testing.T) {
	store, prefixes := storing{saves: map[string]int{}}, []*engine.Prompt{newPrefix(t, strings.Repeat("p", 100))}
	first, _ := store.start(t, narrow) // The prefix takes several of its steps.
	second, _ := store.start(t, scripted.Limits)
	var fed []int
	for _, e := range []*engine.Engine{first, first, second} {
		fed = append(fed, mustRepeat(t, e, prefixes, sentences(3, 3)).PrefixTokens)
	}
	if tokens := prefixes[0].Tokens(); !slices.Equal(fed, []int{len(tokens), 0, 0}) || len(store.saves) != 1 || store.saves[fmt.Sprint(tokens)] != 1 {
		t.Errorf("fed %v prefix tokens, and saved %v", fed, store.saves)
	}
}

func TestAFailedSaveEndsOnlyThatPrefixsRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		good, bad := []*engine.Prompt{newPrefix(t, "good")}, []*engine.Prompt{newPrefix(t, "bad")}
		e, blank := storing{saves: map[string]int{}, unsavable: bad[0].Tokens()}.start(t, scripted.Limits)
		blank.OnDecode = paced
		var staying sync.WaitGroup
		staying.Go(func() {
			if stats := mustRepeat(t, e, good, sentences(300, 4)); stats.TokensRedone > 0 {
				t.Errorf("tokens were fed again: %+v", stats)
			}
		})
		time.Sleep(2500 * time.Millisecond)
		if _, _, err := repeatBack(t.Context(), e, bad, sentences(2, 2)); !errors.Is(err, errFull) {
			t.Errorf("got %v", err)
		}
		staying.Wait()
	})
}

func TestACancelledStepCostsOnlyThePrefixesInIt(t *testing.T) {
	for _, slidingWindow := range []bool{false, true} {
		for step := 1; step < 12; step++ {
			limits := narrow
			limits.SlidingWindow = slidingWindow
			e, blank := start(t, limits, echo)
			idle, own := []*engine.Prompt{newPrefix(t, "idle")}, []*engine.Prompt{newPrefix(t, strings.Repeat("p", 100))}
			mustRepeat(t, e, idle, sentences(1, 2))
			ctx, cancel := context.WithCancel(t.Context())
			steps, lost := 0, 0
			blank.OnDecode = func(ctx context.Context, batch []engine.Entry) error {
				if steps++; steps == step {
					if cancel(); int(batch[0].Position) < len(own[0].Tokens()) {
						lost = len(own[0].Tokens())
					}
				}
				return ctx.Err()
			}
			if _, _, err := repeatBack(ctx, e, own, sentences(50, 3)); !errors.Is(err, context.Canceled) {
				t.Fatal(err)
			}
			cancel()
			if fed := mustRepeat(t, e, append(idle, own...), sentences(4, 3)).PrefixTokens; fed != lost {
				t.Errorf("after a cancellation in step %d, %d prefix tokens were fed, want %d", step, fed, lost)
			}
		}
	}
}

func TestPrefixesAreMatchedByContent(t *testing.T) {
	e, _ := start(t, scripted.Limits, echo)
	fed := func(prefix *engine.Prompt) int {
		return mustRepeat(t, e, []*engine.Prompt{prefix}, sentences(1, 2)).PrefixTokens
	}
	spaced := newPrefix(t, "one")
	spaced.Say(" ") // It has the same tokens, and text that waits.
	if got := []int{fed(newPrefix(t, "one")), fed(newPrefix(t, "one")), fed(newPrefix(t, "two")), fed(spaced)}; got[0] == 0 || !slices.Equal(got[1:], []int{0, got[0], got[0]}) {
		t.Errorf("fed %v prefix tokens", got)
	}
}
