//go:build portable

package installed

import (
	"os"
	"path/filepath"
)

// Lib is the folder of llama.cpp's libraries.
func Lib() string { return underPrefix("lib/chatie-local") }

// Converter is the folder of llama.cpp's convert_lora_to_gguf.py and convert_hf_to_gguf.py, and of what they import.
func Converter() string { return underPrefix("share/chatie-local/converter") }

// underPrefix is always absolute, so that the current directory cannot stand in for the installation.
func underPrefix(name string) string {
	executable, _ := os.Executable() // The loader has read the same link in /proc to find our libraries.
	return filepath.Join("/", executable, "..", "..", name)
}
