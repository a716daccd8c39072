package llama

// #include <stdlib.h>
// #include "shim.h"
import "C"

import (
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"chatie-local/internal/installed"
)

// initialize loads the back ends, and returns the first error that one of them logged.
var initialize = sync.OnceValue(func() string {
	folder := C.CString(installed.Lib())
	defer C.free(unsafe.Pointer(folder))
	C.shim_init(folder)
	return loggedError()
})

// StartError is why a back end that loaded found no device, if it said so.
func StartError() string { return initialize() }

// BackEnds names those that loaded, such as "CPU" and "CUDA".
func BackEnds() []string {
	initialize()
	var names []string
	for i := range C.ggml_backend_reg_count() {
		names = append(names, C.GoString(C.ggml_backend_reg_name(C.ggml_backend_reg_get(i))))
	}
	return names
}

// CheckBackEnds fails without the CPU's back end, which even a model on a GPU needs.
func CheckBackEnds() error {
	if slices.Contains(BackEnds(), "CPU") {
		return nil
	}
	return fmt.Errorf("no libggml-cpu library in %s suits this CPU; install the program again, with x64 among its CPU_VARIANTS", installed.Lib())
}

// CPUFeatures names what the CPU's back end was compiled to use, such as "AVX2".
func CPUFeatures() []string {
	initialize()
	var names []string
	for i := C.int(0); C.shim_cpu_feature(i) != nil; i++ {
		names = append(names, C.GoString(C.shim_cpu_feature(i)))
	}
	return names
}
