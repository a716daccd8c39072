package engine_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"chatie-local/engine"
	"chatie-local/internal/scripted"
)

// narrow is like a CPU: a step holds about one sentence.
var narrow = engine.Limits{Sequences: 64, Cells: 2000, MaxLength: 2000, StepTokens: 32}

// paced makes each step take a second of a synctest bubble's clock, in which all else comes to rest. So seconds count steps.
func paced(context.Context, []engine.Entry) error {
	time.Sleep(time.Second)
	return nil
}

func stepsOf(work func()) int {
	began := time.Now()
	work()
	return int(time.Since(began) / time.Second)
}

func TestALongRunCannotStarveAShortOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, blank := start(t, narrow, echo)
		blank.OnDecode = paced
		prefixes := []*engine.Prompt{newPrefix(t, "go")}
		short := func() { mustRepeat(t, e, prefixes, sentences(1, 4)) }
		alone := stepsOf(short)
		var long sync.WaitGroup
		long.Go(func() { mustRepeat(t, e, prefixes, sentences(300, 4)) })
		time.Sleep(50 * time.Second)
		beside := stepsOf(short)
		if t.Logf("%d steps alone, %d beside a long run", alone, beside); beside > 2*alone {
			t.Error("the short run waited behind the long one")
		}
		long.Wait()
	})
}

func TestShortRunsCannotStarveALongOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, blank := start(t, narrow, echo)
		blank.OnDecode = paced
		prefixes := []*engine.Prompt{newPrefix(t, "go")}
		const clients, length = 16, 10
		var stop atomic.Bool
		var served atomic.Int32
		var shorts sync.WaitGroup
		for range clients {
			shorts.Go(func() {
				for !stop.Load() && served.Add(1) < 4*clients*length {
					mustRepeat(t, e, prefixes, sentences(1, 4))
				}
			})
		}
		mustRepeat(t, e, prefixes, sentences(length, 4))
		if stop.Store(true); served.Load() > 2*clients*length {
			t.Errorf("%d short runs went before the last of %d jobs", served.Load(), length)
		}
		shorts.Wait()
	})
}

func TestAStalledInputHoldsUpNoOtherRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, _ := start(t, narrow, echo)
		resume := make(chan struct{})
		var stalled sync.WaitGroup
		stalled.Go(func() {
			if _, err := e.Run(t.Context(), func(func(engine.Job) bool) { <-resume }); err != nil {
				t.Error(err)
			}
		})
		synctest.Wait()
		if waited := stepsOf(func() { mustRepeat(t, e, []*engine.Prompt{newPrefix(t, "go")}, sentences(60, 2)) }); waited > 0 {
			t.Errorf("a model that takes no time took %d s", waited)
		}
		close(resume)
		stalled.Wait()
	})
}

func TestMorePrefixesThanTheCacheHolds(t *testing.T) {
	for _, load := range []struct{ runs, jobs, mostEncodings int }{{60, 4, 70}, {3, 100, 30}} {
		synctest.Test(t, func(t *testing.T) {
			e, blank := start(t, narrow, echo)
			blank.OnDecode = paced
			const length = 900 // Two fit.
			var prefixTokens atomic.Int64
			var runs sync.WaitGroup
			for i := range load.runs {
				prefixes := []*engine.Prompt{newPrefix(t, fmt.Sprint(i, strings.Repeat("p", length-20)))}
				runs.Go(func() { prefixTokens.Add(int64(mustRepeat(t, e, prefixes, sentences(load.jobs, 3)).PrefixTokens)) })
			}
			runs.Wait()
			encodings := int(prefixTokens.Load()) / length
			if t.Logf("%+v: %d encodings", load, encodings); encodings > load.mostEncodings {
				t.Error("prefixes were encoded too often")
			}
		})
	}
}

func TestARunThatLeavesCostsOthersNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, blank := start(t, narrow, echo)
		blank.OnDecode = func(ctx context.Context, _ []engine.Entry) error {
			time.Sleep(time.Second)
			return ctx.Err()
		}
		prefixes := []*engine.Prompt{newPrefix(t, "go")}
		var staying sync.WaitGroup
		staying.Go(func() {
			if stats := mustRepeat(t, e, prefixes, sentences(60, 12)); stats.TokensRedone > 0 || stats.PrefixTokens > len(prefixes[0].Tokens()) {
				t.Errorf("tokens were fed again: %+v", stats)
			}
		})
		synctest.Wait()
		for steps := range 30 {
			own := []*engine.Prompt{newPrefix(t, fmt.Sprint(steps, strings.Repeat("p", 900)))} // It fills whole steps.
			ctx, cancel := context.WithTimeout(t.Context(), time.Duration(steps)*time.Second+time.Second/2)
			if _, _, err := repeatBack(ctx, e, own, sentences(50, 12)); err == nil {
				t.Error("the run did not leave")
			}
			cancel()
		}
		staying.Wait()
	})
}

func TestSmallRunsSpreadOverLanesAndALoneOneTakesTheFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var backends []engine.Backend
		fed := make([]int, 2)
		for lane := range fed {
			blank := scripted.NewBlank(chat.Vocabulary.Size(), narrow)
			blank.OnDecode = func(ctx context.Context, batch []engine.Entry) error {
				fed[lane] += len(batch)
				return paced(ctx, batch)
			}
			backends = append(backends, scripted.Follow(blank, chat, echo))
		}
		lanes := engine.NewLanes(backends, narrow)
		prefixes := []*engine.Prompt{newPrefix(t, "go")}
		for range 3 {
			mustRepeat(t, lanes, prefixes, sentences(2, 3))
		}
		if fed[1] > 0 {
			t.Errorf("lone runs fed %v", fed)
		}
		clear(fed)
		var runs sync.WaitGroup
		for range 8 {
			runs.Go(func() { mustRepeat(t, lanes, prefixes, sentences(2, 3)) })
		}
		if runs.Wait(); slices.Min(fed) < slices.Max(fed)*9/10 {
			t.Errorf("eight runs fed %v", fed)
		}
		if err := lanes.Close(); err != nil {
			t.Error(err)
		}
	})
}
