package models

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"

	"chatie-local/internal/llama"
)

// Adapter is a LoRA adapter that 'train run' made.
type Adapter struct {
	// Manifest is that of the folder that it was trained on.
	Manifest []byte
	path     string
	bytes    int64
	digest   []byte
	base     Identity
}

// ReadAdapter reads what an adapter says of itself, and none of its weights.
func ReadAdapter(path string) (*Adapter, error) {
	a := &Adapter{path: path}
	if err := a.read(); err != nil {
		return nil, fmt.Errorf("%w: cannot use %s as an adapter: %w", ErrOption, path, err)
	}
	return a, nil
}

func (a *Adapter) read() (err error) {
	const wanted = "give --lora the .gguf file that 'train run' wrote"
	if info, err := os.Stat(a.path); err != nil {
		return fmt.Errorf("%w; %s", errors.Unwrap(err), wanted)
	} else if !info.Mode().IsRegular() {
		return errors.New("it is not a file; " + wanted)
	}
	header, err := llama.ReadHeader(a.path)
	if err != nil {
		return fmt.Errorf("it is not a whole GGUF file; %s: %w", wanted, err)
	}
	defer header.Close()
	if !header.IsAdapter() {
		return errors.New("it is not a LoRA adapter; a model goes after -m")
	}
	if a.Manifest = []byte(header.Text("chatie.manifest")); len(a.Manifest) == 0 {
		return errors.New("'train run' did not make it, so neither its model nor its prompt is known; merge it into its model with llama-export-lora, and give that to -m")
	}
	if json.Unmarshal([]byte(header.Text("chatie.base")), &a.base) != nil || len(a.base.Norms) == 0 {
		return errors.New("it does not say which model it is for; copy it again")
	}
	digest := sha256.New()
	digest.Write(a.Manifest)
	a.bytes, err = sample(digest, a.path)
	a.digest = digest.Sum(nil)
	return err
}

// adopt checks an adapter against the model's files, and makes it part of the model's identity and size. An empty path is none.
func (m *Model) adopt(path string, base *files) (err error) {
	if path == "" {
		return nil
	}
	if m.Adapter, err = ReadAdapter(path); err != nil {
		return err
	}
	if err := m.Adapter.checkBase(base.paths); err != nil {
		return err
	}
	base.bytes += m.Adapter.bytes
	m.Name += " + " + filepath.Base(path)
	m.Digest = fmt.Sprintf("%.8x", sha256.Sum256(append([]byte(m.Digest), m.Adapter.digest...)))
	return nil
}

// checkBase refuses another model. llama.cpp compares only shapes, and would give nonsense without a word.
func (a *Adapter) checkBase(parts []string) error {
	found, err := a.base.readNorms(parts)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(a.base.Norms)) {
		reason := "has other weights in"
		if found[name] == nil {
			reason = "has no tensor"
		} else if slices.EqualFunc(a.base.Norms[name], found[name], sameWeight) {
			continue
		}
		return fmt.Errorf("%w: %s was trained on %s, and %s is another model: it %s %s; give -m a GGUF of that model, in any quantization, or train on this one",
			ErrOption, a.path, a.base.Name, filepath.Base(parts[0]), reason, name)
	}
	return nil
}

// sameWeight allows for rounding to bfloat16 or float16, which is less than one step of bfloat16.
func sameWeight(trained float64, stored float32) bool {
	const relative, absolute = 1.0 / 256, 1e-7
	return math.Abs(trained-float64(stored)) <= relative*max(math.Abs(trained), math.Abs(float64(stored)))+absolute
}

// loadAdapter comes before any context, whose graph is sized for the adapters that its model has.
func (m *Model) loadAdapter() error {
	if m.Adapter == nil {
		return nil
	}
	if err := m.weights.Adapt(m.Adapter.path); err != nil {
		return fmt.Errorf("its adapter %s cannot be loaded; if it is truncated or damaged, copy it again: %w", m.Adapter.path, err)
	}
	return nil
}
