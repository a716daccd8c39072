package engine

import (
	"context"
	"time"

	"chatie-local/kvcache"
)

// Entry is one token of a batch.
type Entry = struct {
	Token, Position, Sequence int32
	WantsLogits               bool
}

// Backend computes a model over one KV cache.
type Backend interface {
	kvcache.Memory
	// Decode feeds a batch and returns a row of logits for each entry that wants one, valid until the next Decode.
	Decode(ctx context.Context, batch []Entry) ([][]float32, error)
	// LogSumExp is the logarithm of a row's softmax denominator. It and NewSampler are safe for concurrent use.
	LogSumExp(row []float32) float32
	NewSampler(gbnf string) (Sampler, error)
}

// Sampler masks tokens by a GBNF grammar.
type Sampler interface {
	Allowed() ([]int32, error)
	Accept(token int32) error
	Close()
}

// Limits describe a back end.
type Limits struct {
	// Sequences bounds both the live branches and the rows of logits in a step.
	Sequences, Cells int
	// MaxLength is the most tokens in one branch, from the start of its prefix. It is at most Cells.
	MaxLength int
	// StepTokens is the size of a full batch. Below ThinTokens a step costs the same with more tokens, so drafts are free.
	StepTokens, ThinTokens int
	SlidingWindow          bool
}

// Stats count a run's work.
type Stats struct {
	// TokensFed includes PrefixTokens, wrong drafts and TokensRedone, which were put back when the cache was full.
	TokensFed, PrefixTokens, WrongDrafts, TokensRedone int
	// TokensReused counts, for each branch, the tokens that it found in the cache.
	TokensReused int
	Steps        int
	// ModelTime is spent in Decode, and PrefixTime is the prefixes' share of it.
	ModelTime, PrefixTime time.Duration
}

// Add counts other's work too.
func (s *Stats) Add(other Stats) {
	s.TokensFed += other.TokensFed
	s.PrefixTokens += other.PrefixTokens
	s.WrongDrafts += other.WrongDrafts
	s.TokensRedone += other.TokensRedone
	s.TokensReused += other.TokensReused
	s.Steps += other.Steps
	s.ModelTime += other.ModelTime
	s.PrefixTime += other.PrefixTime
}
