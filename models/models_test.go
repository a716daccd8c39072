package models

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chatie-local/internal/llama"
	"chatie-local/internal/selftest"
	"chatie-local/internal/testenv"
)

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestBadModelsGetOneClearMessage(t *testing.T) {
	whole, folder := testenv.Read(t, filepath.Join(testenv.TinyModels(t), "gemma2.gguf")), t.TempDir()
	for name, test := range map[string]struct{ content, want string }{
		"empty.gguf":             {"", "not a GGUF file"},
		"page.gguf":              {"<html>", "not a GGUF file"},
		"header.gguf":            {whole[:100], "truncated"},
		"short.gguf":             {whole[:len(whole)-1000], "truncated"},
		"base.gguf":              {strings.Replace(whole, "tokenizer.chat_template", "tokenizer.chat_templatX", 1), "no chat template"},
		"a-00001-of-00002.gguf":  {whole, "a-00002-of-00002.gguf is missing"},
		"only-a-vocabulary.gguf": {testenv.Read(t, vocabularyFile("llama-spm")), "cannot load"},
	} {
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, []byte(test.content), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := Open(t.Context(), path, Options{})
		wantError(t, err, test.want)
	}
	_, err := Open(t.Context(), filepath.Join(folder, "absent.gguf"), Options{})
	wantError(t, err, "there is no model at")
	for _, options := range []Options{{GPU: "99"}, {GPU: "fast"}, {Context: 5}} {
		if _, err := Open(t.Context(), "any.gguf", options); !errors.Is(err, ErrOption) {
			t.Errorf("%+v: got %v", options, err)
		}
	}
}

func TestAModelTooLargeForMemoryIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.gguf")
	if err := errors.Join(os.WriteFile(path, []byte("GGUF"), 0o600), os.Truncate(path, 1<<41)); err != nil {
		t.Fatal(err)
	}
	_, err := Open(t.Context(), path, Options{})
	wantError(t, err, "huge.gguf needs 2")
}

func TestShortMemoryGivesASmallerCacheOrAMessage(t *testing.T) {
	const cell = 336 << 10 // Gemma-2-9B's.
	for free, want := range map[int64][2]int{20 << 30: {gpuProfile.lanes, gpuProfile.cells}, gpuProfile.reserve + 3000*cell: {1, 2816}} {
		limits, lanes, err := gpuProfile.limits(llama.Shape{TrainedLength: 8192}, cell, free, 0)
		if err != nil || [2]int{lanes, limits.Cells} != want || limits.MaxLength != min(want[1], 8192) {
			t.Errorf("with %d bytes free: %+v, %v", free, limits, err)
		}
	}
	_, _, err := gpuProfile.limits(llama.Shape{}, cell, gpuProfile.reserve, 0)
	wantError(t, err, "--gpu none")
}

func TestHybridModelsAreRefusedByName(t *testing.T) {
	for _, architecture := range []string{"jamba", "mamba"} {
		path := filepath.Join(t.TempDir(), "model.gguf")
		if err := os.WriteFile(path, []byte(strings.Replace(testenv.Read(t, vocabularyFile("llama-spm")), "llama", architecture, 1)), 0o600); err != nil {
			t.Fatal(err)
		}
		model, _ := loadTokenizer(t, path)
		wantError(t, checkArchitecture(model), architecture)
	}
}

// The model's window is far shorter than its conversations, and the small cache makes it reuse cells that have left the window.
func TestSlidingWindowGivesTheSameLogitsAsWithNoReuse(t *testing.T) {
	for _, name := range []string{"gemma2.gguf", "split-00002-of-00002.gguf"} {
		model, err := Open(t.Context(), filepath.Join(testenv.TinyModels(t), name), Options{Context: MinContext})
		if err != nil {
			t.Fatal(err)
		}
		defer model.Close()
		if !breaksFlashAttention(model.weights) {
			t.Error("its heads are 64 wide, which CUDA has no capped kernel for")
		}
		result, err := selftest.Run(t.Context(), model.Backends[0], model.Chat, model.Limits)
		if err != nil || !model.Limits.SlidingWindow || !result.OK() || result.Rows < 4 || !(result.Worst < 0.02) || result.Control < 0.3 {
			t.Errorf("%s: %+v, %v", name, result, err)
		}
	}
}
