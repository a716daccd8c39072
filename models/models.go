// Package models loads a GGUF onto the best device, and presents it to the engine.
package models

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"

	"chatie-local/engine"
	"chatie-local/internal/llama"
)

// CPU is the Options.GPU that uses no card.
const CPU = "none"

// ErrOption marks an error in Options, as opposed to one in the model.
var ErrOption = errors.New("wrong option")

// Options say where a model runs. The zero value suits most uses.
type Options struct {
	// GPU is a card's number, or CPU. Empty means the first card, if there is one.
	GPU string
	// Context is the cache's size in tokens. Zero sizes it to the device.
	Context int
	// Adapter, if set, is the path of a LoRA adapter from 'train run'. It fixes the task and the schema.
	Adapter string
	// PrefixCache, if set, is a folder that keeps encoded prompts, examples included, so that later runs start sooner.
	PrefixCache string
}

// Check finds what is wrong with the context and the card without loading a model.
func (o Options) Check() error {
	_, err := o.device()
	return err
}

func (o Options) device() (*llama.GPU, error) {
	if o.Context != 0 && (o.Context < MinContext || o.Context > 1<<20) {
		return nil, fmt.Errorf("%w: a context must have from %d to %d tokens", ErrOption, MinContext, 1<<20)
	}
	if err := llama.CheckBackEnds(); err != nil {
		return nil, err
	}
	return pickGPU(o.GPU)
}

// Model is a loaded model with its cache.
type Model struct {
	// Name is the file's name, and Digest tells its contents from another's.
	Name, Digest string
	// Device says what the model runs on, and Warning why that is not an NVIDIA card that the machine has.
	Device, Warning string
	Chat            *engine.Chat
	// Adapter is nil for a model that has none. Otherwise Name and Digest cover it too.
	Adapter *Adapter
	// Backends each have a cache within Limits.
	Backends []engine.Backend
	Limits   engine.Limits
	weights  *llama.Model
	contexts []*llama.Context
	// free measures the device's unused memory, and freeBefore is what it was before the model loaded.
	free       func() int64
	freeBefore int64
}

// Open loads the GGUF at path. The caller must Close it.
func Open(ctx context.Context, path string, options Options) (*Model, error) {
	gpu, err := options.device()
	if err != nil {
		return nil, err
	}
	files, err := findFiles(path)
	if err != nil {
		return nil, err
	}
	m := &Model{Name: filepath.Base(files.paths[0]), Digest: files.digest}
	if err := m.adopt(options.Adapter, &files); err != nil {
		return nil, err
	}
	profile, free := cpuProfile, freeMemory
	profile.bfloat16 = slices.Contains(llama.CPUFeatures(), "AVX512_BF16")
	m.Device = fmt.Sprintf("CPU (%d threads)", runtime.GOMAXPROCS(0))
	if gpu != nil {
		profile, free, m.Device = gpuProfile, gpu.FreeBytes, gpu.Name
	} else if options.GPU == "" {
		m.Warning = unusedCardWarning(askDriver(managementLibrary))
	}
	m.free, m.freeBefore = free, free()
	if err := profile.checkFits(m.Name, files.bytes, m.freeBefore); err != nil {
		return nil, err
	}
	if m.weights, err = llama.Load(ctx, files.paths[0], gpu); err != nil {
		return nil, fmt.Errorf("cannot load %s; if it is truncated or damaged, copy it again: %w", path, err)
	}
	if err = m.loadAdapter(); err == nil {
		err = m.prepare(profile, free(), options.Context)
	}
	if err != nil {
		m.Close()
		return nil, fmt.Errorf("cannot use %s: %w", path, err)
	}
	if err := m.savePrefixesIn(options.PrefixCache, profile); err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

func (m *Model) prepare(profile profile, free int64, cells int) (err error) {
	if err := checkArchitecture(m.weights); err != nil {
		return err
	}
	if m.Chat, err = newChat(m.weights, m.weights.ChatTemplate()); err != nil {
		return err
	}
	var lanes int
	if m.Limits, lanes, err = profile.limits(m.weights.Shape(), bytesPerCell(m.weights), free, cells); err != nil {
		return err
	}
	for range lanes {
		lane, err := m.weights.NewContext(llama.ContextOptions{
			Cells: m.Limits.Cells, Batch: max(m.Limits.StepTokens, llama.MaxSequences),
			Threads: runtime.GOMAXPROCS(0), BFloat16: profile.bfloat16, PlainAttention: profile.bfloat16 || breaksFlashAttention(m.weights),
		})
		if err != nil {
			return fmt.Errorf("there is no room for a context of %d tokens; lower --context, or %s: %w", m.Limits.Cells, profile.advice, err)
		}
		m.contexts, m.Backends = append(m.contexts, lane), append(m.Backends, backend{lane, m.weights})
	}
	return nil
}

func checkArchitecture(model *llama.Model) error {
	if model.IsPlainDecoder() {
		return nil
	}
	return fmt.Errorf("its architecture, %s, keeps state that cannot be forked for each question; "+
		"use a plain transformer such as Qwen2.5, Qwen3, Llama 3.1, Mistral or Gemma 2", model.Metadata("general.architecture"))
}

// breaksFlashAttention is true of a model that caps its attention logits and has heads of an unusual width.
// llama.cpp accepts it for flash attention on CUDA, but compiles no such kernel, and aborts.
func breaksFlashAttention(model *llama.Model) bool {
	architecture := model.Metadata("general.architecture")
	capped := architecture == "gemma2" || model.Metadata(architecture+".attn_logit_softcapping") != ""
	return capped && !slices.Contains([]int{128, 256, 512}, headWidth(model, "key"))
}

// Offloaded counts the layers on the GPU, and all layers. Both are 0 on the CPU.
func (m *Model) Offloaded() (offloaded, layers int) {
	return m.weights.OffloadedLayers, m.weights.AllLayers
}

// UsedBytes is how much less memory the device has free than before the model loaded.
func (m *Model) UsedBytes() int64 { return m.freeBefore - m.free() }

// Close frees the model, once no engine uses it.
func (m *Model) Close() {
	for _, lane := range m.contexts {
		lane.Close()
	}
	m.weights.Close()
}

type backend struct {
	*llama.Context
	weights *llama.Model
}

func (backend) LogSumExp(row []float32) float32 { return llama.LogSumExp(row) }

func (b backend) NewSampler(gbnf string) (engine.Sampler, error) { return b.weights.NewGrammar(gbnf) }
