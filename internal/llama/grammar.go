package llama

// #include <stdlib.h>
// #include "shim.h"
import "C"

import (
	"errors"
	"unsafe"
)

// Grammar is llama.cpp's GBNF sampler.
type Grammar struct {
	sampler *C.struct_llama_sampler
	model   *Model
}

// NewGrammar must be given well-formed GBNF: llama.cpp prints any other straight to stderr.
func (m *Model) NewGrammar(gbnf string) (*Grammar, error) {
	text := C.CString(gbnf)
	defer C.free(unsafe.Pointer(text))
	sampler := C.shim_new_grammar(m.vocab, text)
	if sampler == nil {
		loggedError()
		return nil, errors.New("llama.cpp refused the grammar")
	}
	return &Grammar{sampler, m}, nil
}

// Allowed lists the tokens that may come next.
func (g *Grammar) Allowed() ([]int32, error) {
	tokens := make([]int32, g.model.size())
	count := C.shim_grammar_allowed(g.sampler, (*C.llama_token)(&tokens[0]), C.int32_t(len(tokens)))
	if count == C.SHIM_THREW {
		return nil, errors.New("llama.cpp could not apply the grammar")
	}
	return tokens[:count], nil
}

// Accept advances past a token. After an error the grammar can only be closed.
func (g *Grammar) Accept(token int32) error {
	// llama.cpp aborts when the end of a turn comes early.
	if token < 0 || int(token) >= g.model.size() || C.llama_vocab_is_eog(g.model.vocab, C.llama_token(token)) ||
		C.shim_grammar_accept(g.sampler, C.llama_token(token)) == C.SHIM_THREW {
		return errors.New("llama.cpp's grammar refused a token")
	}
	return nil
}

// Close frees the grammar.
func (g *Grammar) Close() { C.llama_sampler_free(g.sampler) }
