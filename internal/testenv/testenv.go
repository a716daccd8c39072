// Package testenv finds what "make test" provides: llama.cpp's source, small models and labelled data.
package testenv

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Source is the path of a file in llama.cpp's source.
func Source(name string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(here), "..", "..", "third_party", "llama.cpp", name)
}

// Model is the path of a small real model. Without one, the test is skipped.
func Model(t testing.TB) string { return variable(t, "CHATIE_TEST_MODEL") }

// TinyModels is the folder of a random Gemma 2 with a short sliding window, whole and split in parts.
func TinyModels(t testing.TB) string { return variable(t, "CHATIE_TINY_MODELS") }

// Data is the folder of the public labelled sets, which are not ours to distribute.
func Data(t testing.TB) string { return variable(t, "CHATIE_TEST_DATA") }

func variable(t testing.TB, name string) string {
	t.Helper()
	if os.Getenv(name) == "" {
		t.Skip(name + " is not set; see CONTRIBUTING.md")
	}
	return os.Getenv(name)
}

// Read is a file's text.
func Read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
