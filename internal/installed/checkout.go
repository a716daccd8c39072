//go:build !portable

// Package installed finds the files that come with the program: beside the executable in a portable
// build (the build tag "portable"), and otherwise in the checkout that it was built from.
package installed

import (
	"path/filepath"
	"runtime"
)

// Lib is the folder of llama.cpp's libraries.
func Lib() string { return thirdParty("lib") }

// Converter is the folder of llama.cpp's convert_lora_to_gguf.py and convert_hf_to_gguf.py, and of what they import.
func Converter() string { return thirdParty("llama.cpp") }

func thirdParty(name string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join("/", filepath.Dir(here), "..", "..", "third_party", name) // Absolute even under -trimpath.
}
