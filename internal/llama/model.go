package llama

// #include <stdlib.h>
// #include "shim.h"
import "C"

import (
	"context"
	"errors"
	"sync"
	"unsafe"
)

// Model is a loaded GGUF.
type Model struct {
	model *C.struct_llama_model
	vocab *C.struct_llama_vocab
	// adapter is nil until Adapt.
	adapter *C.struct_llama_adapter_lora
	// open is held by Tokenize, the one method that may run during or after Close.
	open sync.RWMutex
	// OffloadedLayers of AllLayers are on the GPU, by llama.cpp's own count. Both are 0 on the CPU.
	OffloadedLayers, AllLayers int
}

// Load reads a model onto gpu, or into memory when gpu is nil. For a split model, path is the first file.
func Load(ctx context.Context, path string, gpu *GPU) (*Model, error) {
	var device C.ggml_backend_dev_t
	if gpu != nil {
		device = gpu.device
	}
	return load(ctx, path, device, false)
}

// LoadVocabulary reads a model's metadata and tokenizer, and no weights.
func LoadVocabulary(path string) (*Model, error) {
	return load(context.Background(), path, nil, true)
}

func load(ctx context.Context, path string, device C.ggml_backend_dev_t, vocabularyOnly bool) (*Model, error) {
	if err := CheckBackEnds(); err != nil {
		return nil, err
	}
	cPath, stop := C.CString(path), C.shim_flag_new()
	defer C.free(unsafe.Pointer(cPath))
	defer C.shim_flag_free(stop)
	defer raiseOnCancel(ctx, stop)()
	loggedError()
	model := C.shim_load(cPath, device, C.bool(vocabularyOnly), stop)
	if model == nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, errors.New(loggedError())
	}
	var offloaded, layers C.int
	if device != nil {
		C.shim_last_offload(&offloaded, &layers)
	}
	return &Model{model: model, vocab: C.llama_model_get_vocab(model), OffloadedLayers: int(offloaded), AllLayers: int(layers)}, nil
}

// Close frees the model. Its contexts and grammars must be closed first.
func (m *Model) Close() {
	m.open.Lock()
	defer m.open.Unlock()
	C.llama_model_free(m.model)
	m.model, m.vocab = nil, nil
}

// Metadata is a GGUF key's value, or "" if it has none.
func (m *Model) Metadata(key string) string {
	cKey := C.CString(key)
	defer C.free(unsafe.Pointer(cKey))
	length := C.llama_model_meta_val_str(m.model, cKey, nil, 0)
	if length <= 0 {
		return ""
	}
	value := make([]C.char, length+1)
	C.llama_model_meta_val_str(m.model, cKey, &value[0], C.size_t(len(value)))
	return C.GoString(&value[0])
}

// ChatTemplate is the model's Jinja template, or "" if it has none.
func (m *Model) ChatTemplate() string {
	return C.GoString(C.llama_model_chat_template(m.model, nil))
}

// IsPlainDecoder reports whether the model's whole state is an attention cache, which can be forked and trimmed.
func (m *Model) IsPlainDecoder() bool {
	return !bool(C.llama_model_is_hybrid(m.model) || C.llama_model_is_recurrent(m.model) ||
		C.llama_model_is_diffusion(m.model) || C.llama_model_has_encoder(m.model))
}

// Shape is what decides the size and behaviour of a model's cache.
type Shape struct {
	Layers, Width, Heads, KVHeads int
	// TrainedLength is the longest text, in tokens, that the model was trained on.
	TrainedLength int
	SlidingWindow bool
}

// Shape needs a model loaded with its weights.
func (m *Model) Shape() Shape {
	return Shape{
		Layers:        int(C.llama_model_n_layer(m.model)),
		Width:         int(C.llama_model_n_embd(m.model)),
		Heads:         int(C.llama_model_n_head(m.model)),
		KVHeads:       int(C.llama_model_n_head_kv(m.model)),
		TrainedLength: int(C.llama_model_n_ctx_train(m.model)),
		SlidingWindow: C.llama_model_n_swa(m.model) > 0,
	}
}
