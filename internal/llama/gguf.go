package llama

// #include <stdlib.h>
// #include "gguf.h"
import "C"

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"unsafe"
)

// Header is a GGUF's keys and its list of tensors, read without the weights.
type Header struct {
	header *C.struct_gguf_context
	path   string
}

// ReadHeader opens a GGUF. The caller must Close it.
func ReadHeader(path string) (*Header, error) {
	initialize()
	cPath := C.CString(path)
	defer C.free(unsafe.Pointer(cPath))
	loggedError()
	header := C.gguf_init_from_file(cPath, C.struct_gguf_init_params{no_alloc: true})
	if header == nil {
		return nil, errors.New(loggedError())
	}
	return &Header{header, path}, nil
}

// Close frees the header.
func (h *Header) Close() { C.gguf_free(h.header) }

// find gives the place of a key whose value has the given type. Reading one of another type would abort.
func (h *Header) find(key string, wanted C.enum_gguf_type) (id C.int64_t, found bool) {
	cKey := C.CString(key)
	defer C.free(unsafe.Pointer(cKey))
	id = C.gguf_find_key(h.header, cKey)
	return id, id >= 0 && C.gguf_get_kv_type(h.header, id) == wanted
}

// Text is a key's value, or "" if it has none that is a string.
func (h *Header) Text(key string) string {
	if id, found := h.find(key, C.GGUF_TYPE_STRING); found {
		return C.GoString(C.gguf_get_val_str(h.header, id))
	}
	return ""
}

// IsAdapter reports whether the file has the keys of a LoRA adapter, with the types that llama.cpp takes for granted.
func (h *Header) IsAdapter() bool {
	_, scaled := h.find("adapter.lora.alpha", C.GGUF_TYPE_FLOAT32)
	return scaled && h.Text("general.type") == "adapter" && h.Text("adapter.type") == "lora" && h.Text("general.architecture") != ""
}

// Floats reads up to count values from the start of a tensor. It returns none if the file has no such tensor in F32.
func (h *Header) Floats(tensor string, count int) ([]float32, error) {
	cName := C.CString(tensor)
	defer C.free(unsafe.Pointer(cName))
	id := C.gguf_find_tensor(h.header, cName)
	if id < 0 || C.gguf_get_tensor_type(h.header, id) != C.GGML_TYPE_F32 {
		return nil, nil
	}
	file, err := os.Open(h.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	start, size := int64(C.gguf_get_data_offset(h.header)+C.gguf_get_tensor_offset(h.header, id)), int64(C.gguf_get_tensor_size(h.header, id))
	values := make([]float32, min(int64(count), size/4))
	if err := binary.Read(io.NewSectionReader(file, start, size), binary.LittleEndian, values); err != nil {
		return nil, fmt.Errorf("the file ends before its tensor %s: %w", tensor, err)
	}
	return values, nil
}
