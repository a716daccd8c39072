package models

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"chatie-local/internal/llama"
)

// IdentityValues is how many weights of each layer an Identity holds.
const IdentityValues = 16

// Identity tells a model from others of its shape, by the first weights of some normalisation layers.
// Quantization leaves those as they are.
type Identity struct {
	Name  string               `json:"name"`
	Norms map[string][]float64 `json:"norms"`
}

// Identify reads the Identity of a model, and none of its other weights.
func Identify(model string) (Identity, error) {
	found, err := findFiles(model)
	if err != nil {
		return Identity{}, err
	}
	metadata, err := llama.LoadVocabulary(found.paths[0])
	if err != nil {
		return Identity{}, fmt.Errorf("cannot load %s; if it is truncated or damaged, copy it again: %w", model, err)
	}
	defer metadata.Close()
	wanted := Identity{Norms: map[string][]float64{"output_norm.weight": make([]float64, IdentityValues)}}
	blocks, _ := strconv.Atoi(metadata.Metadata(metadata.Metadata("general.architecture") + ".block_count"))
	for _, block := range []int{0, blocks / 2, blocks - 1} {
		for _, layer := range []string{"attn_norm", "ffn_norm"} {
			wanted.Norms[fmt.Sprintf("blk.%d.%s.weight", block, layer)] = make([]float64, IdentityValues)
		}
	}
	norms, err := wanted.readNorms(found.paths)
	if err != nil {
		return Identity{}, err
	}
	identity := Identity{Name: cmp.Or(metadata.Metadata("general.name"), filepath.Base(found.paths[0])), Norms: map[string][]float64{}}
	for name, values := range norms {
		for _, value := range values {
			identity.Norms[name] = append(identity.Norms[name], float64(value))
		}
	}
	if len(identity.Norms) == 0 {
		return identity, fmt.Errorf("%s has no normalisation weights by which an adapter could know it; tune a model such as Qwen3 or Llama 3.1", model)
	}
	return identity, nil
}

// readNorms finds the weights that stand where the Identity's do in another model's parts.
func (id Identity) readNorms(parts []string) (map[string][]float32, error) {
	found := map[string][]float32{}
	for _, part := range parts {
		if err := id.readPart(part, found); err != nil {
			return nil, fmt.Errorf("cannot load %s; if it is truncated or damaged, copy it again: %w", part, err)
		}
	}
	return found, nil
}

func (id Identity) readPart(part string, found map[string][]float32) error {
	header, err := llama.ReadHeader(part)
	if err != nil {
		return err
	}
	defer header.Close()
	for name, values := range id.Norms {
		if found[name] == nil {
			if found[name], err = header.Floats(name, len(values)); err != nil {
				return err
			}
		}
	}
	return nil
}

// ConvertedFrom reports whether each layer of the Identity is among those of a model in Hugging Face's format,
// where families name them differently. The converter adds 1 to Gemma's.
func (id Identity) ConvertedFrom(norms [][]float32) bool {
	for _, values := range id.Norms {
		if !slices.ContainsFunc(norms, func(source []float32) bool {
			return slices.EqualFunc(values, source, sameWeight) ||
				slices.EqualFunc(values, source, func(value float64, source float32) bool { return sameWeight(value, source+1) })
		}) {
			return false
		}
	}
	return true
}
