package llama

// #include <stdlib.h>
// #include "shim.h"
import "C"

import (
	"errors"
	"unsafe"
)

// Adapt loads a LoRA adapter, which every context made afterwards applies. Closing the model frees it.
// The file must be one whose Header.IsAdapter.
func (m *Model) Adapt(path string) error {
	cPath := C.CString(path)
	defer C.free(unsafe.Pointer(cPath))
	loggedError()
	if m.adapter = C.llama_adapter_lora_init(m.model, cPath); m.adapter == nil { // It catches its own exceptions.
		return errors.New(loggedError())
	}
	return nil
}

// applyAdapter is called on a new context, whose cache holds nothing computed without the adapter.
func (m *Model) applyAdapter(context *C.struct_llama_context) {
	if adapter, scale := m.adapter, C.float(1); adapter != nil {
		C.llama_set_adapters_lora(context, &adapter, 1, &scale) //nolint:gocritic // It takes the code that cgo writes for a slip.
	}
}
