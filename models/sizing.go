package models

import (
	"cmp"
	"fmt"
	"strconv"

	"chatie-local/engine"
	"chatie-local/internal/llama"
)

// MinContext is the smallest cache, in tokens.
const MinContext = 512

// profile is how a kind of device is best used. docs/performance.md has the measurements.
type profile struct {
	// lanes is how many caches take turns on the device.
	lanes int
	// cells is the working set of each. More would slow every fork, which scans the whole cache.
	cells                  int
	stepTokens, thinTokens int
	// reserve is left for each lane's compute buffers. CUDA takes some of its own in mid-run, and aborts if it cannot.
	reserve int64
	// bfloat16, with plain attention, beats llama.cpp's flash attention on a CPU whose back end multiplies that format natively.
	bfloat16 bool
	// memory and advice word the refusal of a model that does not fit.
	memory, advice string
}

var (
	cpuProfile = profile{
		lanes: 1, cells: 4096, stepTokens: 64, thinTokens: 4, reserve: 300 << 20,
		memory: "memory", advice: "close other programs, or use a smaller model or quantization",
	}
	gpuProfile = profile{
		lanes: 2, cells: 12288, stepTokens: 1024, thinTokens: 128, reserve: 2 << 30,
		memory: "GPU memory", advice: "free the GPU, use a smaller model or quantization, or run on the CPU with --gpu none",
	}
)

// checkFits refuses a need of more bytes than are free.
func (p profile) checkFits(what string, need, free int64) error {
	if need+p.reserve <= free {
		return nil
	}
	return fmt.Errorf("%s needs %.1f GB of %s and %.1f GB are free; %s", what, float64(need+p.reserve)/1e9, p.memory, float64(free)/1e9, p.advice)
}

// limits sizes the cache: as asked for, or else to the working set, less if memory is short. Lanes come second to that.
func (p profile) limits(shape llama.Shape, bytesPerCell, free int64, asked int) (limits engine.Limits, lanes int, err error) {
	const granule = 256 // llama.cpp rounds the cache up to this.
	cells := asked
	if asked == 0 {
		cells = max(2*MinContext, int(min(int64(p.cells), (free-p.reserve)/bytesPerCell))/granule*granule)
	}
	lanes = int(max(1, min(int64(p.lanes), free/(int64(cells)*bytesPerCell+p.reserve))))
	err = p.checkFits(fmt.Sprintf("beside the model, a context of %d tokens", cells), int64(cells)*bytesPerCell, free)
	return engine.Limits{
		Sequences: llama.MaxSequences, Cells: cells, MaxLength: min(cells, cmp.Or(shape.TrainedLength, cells)),
		StepTokens: min(p.stepTokens, cells), ThinTokens: p.thinTokens, SlidingWindow: shape.SlidingWindow,
	}, lanes, err
}

// bytesPerCell is one token's keys and values, in half precision.
func bytesPerCell(model *llama.Model) int64 {
	shape := model.Shape()
	return max(1, int64(shape.Layers*shape.KVHeads*(headWidth(model, "key")+headWidth(model, "value"))*2))
}

func headWidth(model *llama.Model, kind string) int {
	stated, _ := strconv.Atoi(model.Metadata(model.Metadata("general.architecture") + ".attention." + kind + "_length"))
	return cmp.Or(stated, model.Shape().Width/max(1, model.Shape().Heads))
}
