package llama

// #include "shim.h"
import "C"

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"unsafe"
)

// MaxSequences is llama.cpp's limit on sequence ids.
const MaxSequences = 256

// ContextOptions size a context.
type ContextOptions struct {
	// Cells is the cache's size in tokens, and Batch the most tokens in one Decode.
	Cells, Batch, Threads int
	// PlainAttention uses matrix products in place of flash attention, and BFloat16 keeps the cache in that format.
	PlainAttention, BFloat16 bool
}

// Context is one unified KV cache and the buffers to compute with. It serves one goroutine at a time.
type Context struct {
	context    *C.struct_llama_context
	memory     C.llama_memory_t
	stop       *C.shim_flag
	batch      C.struct_llama_batch
	room       int
	vocabulary int
}

// NewContext allocates the cache, so it fails when memory is short.
func (m *Model) NewContext(options ContextOptions) (*Context, error) {
	if options.Batch < MaxSequences || options.Cells < options.Batch {
		return nil, fmt.Errorf("a batch of %d tokens must lie between %d and the cache's %d", options.Batch, MaxSequences, options.Cells)
	}
	params := C.llama_context_default_params()
	params.n_ctx = C.uint32_t(options.Cells)
	params.n_batch, params.n_ubatch = C.uint32_t(options.Batch), C.uint32_t(options.Batch)
	params.n_seq_max, params.n_outputs_max = MaxSequences, MaxSequences
	params.n_threads, params.n_threads_batch = C.int32_t(options.Threads), C.int32_t(options.Threads)
	params.kv_unified, params.swa_full, params.no_perf = true, true, true
	if options.PlainAttention {
		params.flash_attn_type = C.LLAMA_FLASH_ATTN_TYPE_DISABLED
	}
	if options.BFloat16 {
		params.type_k, params.type_v = C.GGML_TYPE_BF16, C.GGML_TYPE_BF16
	}
	loggedError()
	stop := C.shim_flag_new()
	created := C.shim_new_context(m.model, params, stop)
	if created == nil {
		C.shim_flag_free(stop)
		return nil, errors.New(loggedError())
	}
	m.applyAdapter(created)
	c := &Context{context: created, memory: C.llama_get_memory(created), stop: stop, room: options.Batch, vocabulary: m.size()}
	c.batch = C.llama_batch_init(C.int32_t(options.Batch), 0, 1)
	if c.memory == nil {
		c.Close()
		return nil, errors.New("the model does not generate text")
	}
	return c, nil
}

// Close frees the context.
func (c *Context) Close() {
	C.llama_batch_free(c.batch)
	C.llama_free(c.context)
	C.shim_flag_free(c.stop)
}

// Entry is one token of a batch.
type Entry = struct {
	Token, Position, Sequence int32
	WantsLogits               bool
}

// Decode feeds a batch and returns a row of logits for each entry that wants one, valid until the next Decode.
func (c *Context) Decode(ctx context.Context, entries []Entry) ([][]float32, error) {
	if err := cmp.Or(ctx.Err(), c.fill(entries)); err != nil {
		return nil, err
	}
	defer raiseOnCancel(ctx, c.stop)()
	if status := C.shim_decode(c.context, c.batch); status != 0 {
		reason := loggedError()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, fmt.Errorf("llama.cpp could not compute a batch (status %d) %s", status, reason)
	}
	var rows [][]float32
	for i, entry := range entries {
		if entry.WantsLogits {
			rows = append(rows, unsafe.Slice((*float32)(C.llama_get_logits_ith(c.context, C.int32_t(i))), c.vocabulary))
		}
	}
	return rows, nil
}

// fill copies entries into C memory. llama_decode checks their tokens and ids, but aborts on too many.
func (c *Context) fill(entries []Entry) error {
	if len(entries) > c.room {
		return fmt.Errorf("a batch of %d tokens is over the limit of %d", len(entries), c.room)
	}
	tokens, positions := unsafe.Slice(c.batch.token, c.room), unsafe.Slice(c.batch.pos, c.room)
	counts, sequences := unsafe.Slice(c.batch.n_seq_id, c.room), unsafe.Slice(c.batch.seq_id, c.room)
	flags, rows := unsafe.Slice(c.batch.logits, c.room), 0
	for i, entry := range entries {
		tokens[i], positions[i] = C.llama_token(entry.Token), C.llama_pos(entry.Position)
		counts[i], *sequences[i], flags[i] = 1, C.llama_seq_id(entry.Sequence), 0
		if entry.WantsLogits {
			flags[i] = 1
			rows++
		}
	}
	if rows > MaxSequences {
		return fmt.Errorf("a batch wants %d rows of logits, over the limit of %d", rows, MaxSequences)
	}
	c.batch.n_tokens = C.int32_t(len(entries))
	return nil
}

// Share gives target the cells of source from a position on, without copying them. Ids are below MaxSequences.
func (c *Context) Share(source, target, from int32) {
	C.llama_memory_seq_cp(c.memory, C.llama_seq_id(source), C.llama_seq_id(target), C.llama_pos(from), -1)
}

// Trim takes a sequence's cells from it, from a position on.
func (c *Context) Trim(sequence, from int32) {
	C.llama_memory_seq_rm(c.memory, C.llama_seq_id(sequence), C.llama_pos(from), -1)
}

// Length is the position after a sequence's last cell.
func (c *Context) Length(sequence int32) int32 {
	return int32(C.llama_memory_seq_pos_max(c.memory, C.llama_seq_id(sequence))) + 1
}
