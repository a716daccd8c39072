// Package shadow keeps the tokens of each sequence of a KV cache, for what must know the text behind a row of logits.
package shadow

import (
	"context"
	"fmt"

	"chatie-local/engine"
)

// Backend passes everything on to another back end, and shows each row of logits to Inspect.
type Backend struct {
	engine.Backend
	// Inspect may change the row. It must not keep either slice.
	Inspect   func(history []int32, row []float32)
	sequences map[int32][]int32
}

// New shadows a back end whose cache is empty.
func New(inner engine.Backend, inspect func(history []int32, row []float32)) *Backend {
	return &Backend{inner, inspect, map[int32][]int32{}}
}

// Share implements kvcache.Memory.
func (b *Backend) Share(source, target, from int32) {
	b.sequences[target] = append(b.sequences[target], b.sequences[source][from:]...)
	b.Backend.Share(source, target, from)
}

// Trim implements kvcache.Memory.
func (b *Backend) Trim(sequence, from int32) {
	b.sequences[sequence] = b.sequences[sequence][:min(int(from), len(b.sequences[sequence]))]
	b.Backend.Trim(sequence, from)
}

// Decode implements engine.Backend. Like llama.cpp, it refuses a token that does not follow its sequence's last.
func (b *Backend) Decode(ctx context.Context, batch []engine.Entry) ([][]float32, error) {
	rows, err := b.Backend.Decode(ctx, batch)
	if err != nil {
		return nil, err
	}
	next := rows
	for _, entry := range batch {
		history := append(b.sequences[entry.Sequence], entry.Token) //nolint:gocritic // It is stored on the next line.
		if b.sequences[entry.Sequence] = history; int(entry.Position) != len(history)-1 {
			return nil, fmt.Errorf("sequence %d has %d tokens but was given position %d", entry.Sequence, len(history)-1, entry.Position)
		}
		if entry.WantsLogits {
			b.Inspect(history, next[0])
			next = next[1:]
		}
	}
	return rows, nil
}
