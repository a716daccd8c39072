package scripted

import (
	"context"
	"errors"
	"fmt"
	"math"

	"chatie-local/engine"
)

// Blank is a back end to which all tokens are alike. It counts cells as a unified cache does, and fails where one would.
type Blank struct {
	limits engine.Limits
	// sequences holds, for each position, the count of its cell's holders.
	sequences [][]*int
	usedCells int
	rows      [][]float32
	size      int
	fault     error
	// OnDecode, if set, sees each batch first and may fail it.
	OnDecode func(ctx context.Context, batch []engine.Entry) error
}

// NewBlank has rows of logits of a given size.
func NewBlank(size int, limits engine.Limits) *Blank {
	return &Blank{limits: limits, sequences: make([][]*int, limits.Sequences), size: size}
}

// Share implements kvcache.Memory.
func (b *Blank) Share(source, target, from int32) {
	if len(b.sequences[target]) != int(from) {
		b.fault = fmt.Errorf("sequence %d was given cells from %d on, but has %d", target, from, len(b.sequences[target]))
	}
	for _, holders := range b.sequences[source][from:] {
		*holders++
	}
	b.sequences[target] = append(b.sequences[target], b.sequences[source][from:]...)
}

// Trim implements kvcache.Memory. Under a sliding window, it stands for a model that cannot be rewound.
func (b *Blank) Trim(sequence, from int32) {
	if from > 0 && b.limits.SlidingWindow {
		b.fault = errors.New("part of a sequence was removed")
	}
	kept := min(int(from), len(b.sequences[sequence]))
	for _, holders := range b.sequences[sequence][kept:] {
		if *holders--; *holders == 0 {
			b.usedCells--
		}
	}
	b.sequences[sequence] = b.sequences[sequence][:kept]
}

// Length implements kvcache.Memory.
func (b *Blank) Length(sequence int32) int32 { return int32(len(b.sequences[sequence])) }

// UsedCells counts the cells that some sequence holds. It may be called from OnDecode.
func (b *Blank) UsedCells() int { return b.usedCells }

// Decode implements engine.Backend.
func (b *Blank) Decode(ctx context.Context, batch []engine.Entry) ([][]float32, error) {
	if b.OnDecode != nil {
		if err := b.OnDecode(ctx, batch); err != nil {
			return nil, err
		}
	}
	holders, wanted := make([]int, len(batch)), 0
	for i, entry := range batch {
		holders[i] = 1
		b.sequences[entry.Sequence] = append(b.sequences[entry.Sequence], &holders[i])
		if entry.WantsLogits {
			if wanted++; wanted > len(b.rows) {
				b.rows = append(b.rows, make([]float32, b.size))
			}
			clear(b.rows[wanted-1])
		}
	}
	if b.usedCells += len(batch); b.usedCells > b.limits.Cells || len(batch) > b.limits.StepTokens || wanted > b.limits.Sequences {
		return nil, fmt.Errorf("a batch of %d tokens and %d rows, making %d cells, is past %+v", len(batch), wanted, b.usedCells, b.limits)
	}
	return b.rows[:wanted], b.fault
}

// LogSumExp implements engine.Backend. It is quick on rows that are mostly zero.
func (*Blank) LogSumExp(row []float32) float32 {
	sum := float64(len(row))
	for _, logit := range row {
		if logit != 0 {
			sum += math.Exp(float64(logit)) - 1
		}
	}
	return float32(math.Log(sum))
}

// NewSampler implements engine.Backend.
func (*Blank) NewSampler(string) (engine.Sampler, error) {
	return nil, errors.New("a scripted model has no GBNF sampler")
}
