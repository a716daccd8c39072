package models

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"chatie-local/engine"
	"chatie-local/internal/llama"
	"chatie-local/internal/testenv"
)

// lastNorm is in the second part of the split model.
const lastNorm = "blk.3.ffn_norm.weight"

// adapterFor describes an adapter of the tiny model, whose norms it has moved by a factor.
func adapterFor(t *testing.T, factor float32) map[string]string {
	t.Helper()
	header, err := llama.ReadHeader(filepath.Join(testenv.TinyModels(t), "gemma2.gguf"))
	if err != nil {
		t.Fatal(err)
	}
	defer header.Close()
	norms := map[string][]float32{}
	for _, name := range []string{"blk.0.attn_norm.weight", lastNorm} {
		if norms[name], err = header.Floats(name, 16); err != nil || len(norms[name]) != 16 {
			t.Fatal(name, norms[name], err)
		}
	}
	norms[lastNorm][15] *= factor
	base, _ := json.Marshal(map[string]any{"name": "Tiny", "norms": norms})
	return map[string]string{
		"general.type": "adapter", "adapter.type": "lora", "general.architecture": "gemma2", "chatie.manifest": "{}", "chatie.base": string(base),
	}
}

// writeAdapter writes a GGUF of rank 1 that adds to one projection of the tiny model.
func writeAdapter(t *testing.T, keys map[string]string, strength float32) string {
	t.Helper()
	const typeF32, typeString, inputs, outputs = uint32(6), uint32(8), 128, 64
	var file bytes.Buffer
	put := func(values ...any) {
		for _, value := range values {
			if text, isText := value.(string); isText {
				value = append(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text...)
			}
			if err := binary.Write(&file, binary.LittleEndian, value); err != nil {
				t.Fatal(err)
			}
		}
	}
	put([]byte("GGUF"), uint32(3), uint64(2), uint64(len(keys)+1), "adapter.lora.alpha", typeF32, float32(1))
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		put(key, typeString, keys[key])
	}
	put("blk.0.ffn_down.weight.lora_a", uint32(2), []uint64{inputs, 1}, uint32(0), uint64(0))
	put("blk.0.ffn_down.weight.lora_b", uint32(2), []uint64{1, outputs}, uint32(0), uint64(4*inputs))
	put(make([]byte, -file.Len()&31), slices.Repeat([]float32{1}, inputs), slices.Repeat([]float32{strength}, outputs))
	path := filepath.Join(t.TempDir(), "tuned.gguf")
	if err := os.WriteFile(path, file.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAnAdapterChangesLogitsAndIdentity(t *testing.T) {
	run := func(name, adapter string) (*Model, []float32) {
		model, err := Open(t.Context(), filepath.Join(testenv.TinyModels(t), name), Options{GPU: CPU, Context: MinContext, Adapter: adapter})
		if err != nil {
			t.Fatal(err)
		}
		defer model.Close()
		rows, err := model.Backends[0].Decode(t.Context(), []engine.Entry{{Token: 500, WantsLogits: true}})
		if err != nil {
			t.Fatal(err)
		}
		return model, slices.Clone(rows[0])
	}
	rounded := adapterFor(t, 1+1.0/512)
	strong := writeAdapter(t, rounded, 1)
	base, plain := run("gemma2.gguf", "")
	idle, unmoved := run("gemma2.gguf", writeAdapter(t, rounded, 0))
	tuned, moved := run("gemma2.gguf", strong)
	if !slices.Equal(plain, unmoved) || slices.Equal(plain, moved) {
		t.Error("only an adapter that is not zero must move the logits")
	}
	if _, fromParts := run("split-00001-of-00002.gguf", strong); !slices.Equal(moved, fromParts) {
		t.Error("the split model computes something else")
	}
	if base.Digest == idle.Digest || idle.Digest == tuned.Digest || tuned.Name != "gemma2.gguf + tuned.gguf" {
		t.Errorf("digests %s, %s and %s; name %q", base.Digest, idle.Digest, tuned.Digest, tuned.Name)
	}
}

func TestWrongAdaptersAreRefused(t *testing.T) {
	model := filepath.Join(testenv.TinyModels(t), "gemma2.gguf")
	with := func(key, value string) string {
		keys := adapterFor(t, 1)
		keys[key] = value
		return writeAdapter(t, keys, 1)
	}
	cut := writeAdapter(t, adapterFor(t, 1), 1)
	if err := os.Truncate(cut, int64(len(testenv.Read(t, cut))-8)); err != nil {
		t.Fatal(err)
	}
	for want, adapter := range map[string]string{
		"trained on Tiny, and gemma2.gguf is another model: it has other weights in " + lastNorm: writeAdapter(t, adapterFor(t, 1+1.0/128), 1),

		"has no tensor blk.9.ffn_norm.weight": with("chatie.base", `{"name": "Deeper", "norms": {"blk.9.ffn_norm.weight": [1]}}`),
		"does not say which model":            with("chatie.base", `{"name": "Any"}`),
		"'train run' did not make it":         with("chatie.manifest", ""),
		"arch mismatch":                       with("general.architecture", "llama"),
		"truncated or damaged":                cut,
		"a model goes after -m":               model,
		"it is not a file":                    t.TempDir(),
		"no such file":                        "missing.gguf",
	} {
		if _, err := Open(t.Context(), model, Options{GPU: CPU, Adapter: adapter}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
