package llama

// #include "llama.h"
import "C"

import (
	"errors"
	"unsafe"
)

// llama.cpp catches what these calls throw, so they need no shim.

// State copies out a sequence's cells. Only a context of the same model, build and cache format can read them.
func (c *Context) State(sequence int32) ([]byte, error) {
	state := make([]byte, C.llama_state_seq_get_size(c.context, C.llama_seq_id(sequence)))
	if len(state) == 0 || C.llama_state_seq_get_data(c.context, bytesOf(state), C.size_t(len(state)), C.llama_seq_id(sequence)) == 0 {
		return nil, errors.New(loggedError())
	}
	return state, nil
}

// SetState replaces a sequence's cells with those of a State. If it fails, the sequence is empty.
func (c *Context) SetState(sequence int32, state []byte) bool {
	if C.llama_state_seq_set_data(c.context, bytesOf(state), C.size_t(len(state)), C.llama_seq_id(sequence)) == 0 {
		c.Trim(sequence, 0)
		loggedError()
		return false
	}
	return true
}

func bytesOf(data []byte) *C.uint8_t { return (*C.uint8_t)(unsafe.SliceData(data)) }
