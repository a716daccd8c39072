package kvcache_test

import (
	"context"
	"testing"

	"chatie-local/engine"
	"chatie-local/internal/scripted"
	"chatie-local/kvcache"
)

// counting notes how many positions were shared.
type counting struct {
	*scripted.Blank
	shared int32
}

func (c *counting) Share(source, target, from int32) {
	c.shared += c.Length(source) - from
	c.Blank.Share(source, target, from)
}

func newCache(slidingWindow bool) (*kvcache.Cache, *counting, func(*kvcache.Sequence, int)) {
	memory := &counting{Blank: scripted.NewBlank(1, engine.Limits{Sequences: 3, Cells: 100, StepTokens: 100})}
	cache := kvcache.New(memory, 3, 100, slidingWindow)
	return cache, memory, func(s *kvcache.Sequence, tokens int) {
		cache.Grow(s, tokens)
		for range tokens {
			if _, err := memory.Decode(context.Background(), []engine.Entry{{Sequence: s.ID()}}); err != nil {
				panic(err)
			}
		}
	}
}

func TestForksCostOnlyTheirOwnCells(t *testing.T) {
	for slidingWindow, wantShared := range map[bool]int32{false: 40 + 50 + 10, true: 40 + 50 + 50} {
		cache, memory, feed := newCache(slidingWindow)
		prefix := cache.Start(nil)
		feed(prefix, 40)
		sentence := cache.Start(prefix)
		feed(sentence, 10)
		for range 2 {
			question := cache.Start(sentence)
			feed(question, 5)
			cache.Shrink(question, 2)
			if cache.FreeCells() != 47 || cache.FreeIDs() != 0 || memory.Length(question.ID()) != 53 {
				t.Fatalf("%d cells and %d ids free, length %d", cache.FreeCells(), cache.FreeIDs(), memory.Length(question.ID()))
			}
			cache.Release(question)
		}
		if memory.shared != wantShared {
			t.Errorf("sliding window %v: shared %d positions, want %d", slidingWindow, memory.shared, wantShared)
		}
		cache.Release(sentence)
		if cache.CheckEmpty() == nil {
			t.Error("the prefix is still held, but the cache passes for empty")
		}
		cache.Release(prefix)
		if err := cache.CheckEmpty(); err != nil {
			t.Error(err)
		}
	}
}

func TestAnIDForgetsAnotherPrefix(t *testing.T) {
	cache, memory, feed := newCache(false)
	first, second := cache.Start(nil), cache.Start(nil)
	feed(first, 30)
	feed(second, 7)
	cache.Release(cache.Start(first))
	if fork := cache.Start(second); memory.Length(fork.ID()) != 7 {
		t.Errorf("the fork has %d cells, want 7", memory.Length(fork.ID()))
	}
}
