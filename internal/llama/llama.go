// Package llama is a thin binding to llama.cpp. It checks whatever would make llama.cpp abort, and
// holds all of the project's cgo.
package llama

/*
#cgo CPPFLAGS: -I${SRCDIR}/../../third_party/llama.cpp/include -I${SRCDIR}/../../third_party/llama.cpp/ggml/include
#cgo CXXFLAGS: -std=c++17 -O3
#cgo !portable LDFLAGS: -L${SRCDIR}/../../third_party/lib -Wl,-rpath,${SRCDIR}/../../third_party/lib
#cgo LDFLAGS: -lllama -lggml -lggml-base
#include "shim.h"
*/
import "C"

import (
	"context"
	"strings"
	"unsafe"
)

// loggedError returns and forgets the reason that llama.cpp logged for a failure.
func loggedError() string {
	var text [512]C.char
	C.shim_take_error(&text[0], C.size_t(len(text)))
	return strings.TrimSpace(C.GoString(&text[0]))
}

// raiseOnCancel keeps flag in step with ctx until the returned function is called.
func raiseOnCancel(ctx context.Context, flag *C.shim_flag) func() {
	C.shim_flag_set(flag, false)
	raised := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		C.shim_flag_set(flag, true)
		close(raised)
	})
	return func() {
		if !stop() {
			<-raised
		}
	}
}

// GPU is a card that this build can compute on.
type GPU struct {
	Name   string
	device C.ggml_backend_dev_t
}

// GPUs lists the usable cards.
func GPUs() []GPU {
	initialize()
	var gpus []GPU
	for i := range C.ggml_backend_dev_count() {
		device := C.ggml_backend_dev_get(i)
		if kind := C.ggml_backend_dev_type(device); kind == C.GGML_BACKEND_DEVICE_TYPE_GPU || kind == C.GGML_BACKEND_DEVICE_TYPE_IGPU {
			gpus = append(gpus, GPU{C.GoString(C.ggml_backend_dev_description(device)), device})
		}
	}
	return gpus
}

// FreeBytes is the card's unused memory.
func (g *GPU) FreeBytes() int64 {
	var free, total C.size_t
	C.ggml_backend_dev_memory(g.device, &free, &total)
	return int64(free)
}

// LogSumExp is the logarithm of a row's softmax denominator. It is safe for concurrent use.
func LogSumExp(row []float32) float32 {
	return float32(C.shim_log_sum_exp((*C.float)(unsafe.SliceData(row)), C.int32_t(len(row))))
}
