package models

import (
	"os"
	"regexp"
	"runtime"
	"slices"

	"golang.org/x/sys/cpu"

	"chatie-local/internal/llama"
)

// Machine is what this build finds to run a model on.
type Machine struct {
	CPU     string
	Threads int
	// FreeBytes is the memory that a model on the CPU may take.
	FreeBytes int64
	// BackEnds are those of llama.cpp that loaded, and Instructions what the CPU's was compiled to use.
	BackEnds, Instructions []string
	// GPUs are the usable cards, by their number.
	GPUs []Card
	// Driver is the version of NVIDIA's, or empty.
	Driver string
	// Fault is why no model can run, and Advice what keeps one from its full speed.
	Fault  error
	Advice []string
}

// Card is a GPU.
type Card struct {
	Name      string
	FreeBytes int64
}

var cpuNameLine = regexp.MustCompile(`(?m)^model name\s*: (.+)`)

// Inspect looks at the machine, and loads no model.
func Inspect() Machine {
	driver := askDriver(managementLibrary)
	m := Machine{
		CPU: runtime.GOARCH, Threads: runtime.GOMAXPROCS(0), FreeBytes: freeMemory(), Driver: driver.version,
		BackEnds: llama.BackEnds(), Instructions: llama.CPUFeatures(), Fault: llama.CheckBackEnds(),
	}
	info, _ := os.ReadFile("/proc/cpuinfo")
	if match := cpuNameLine.FindSubmatch(info); match != nil {
		m.CPU = string(match[1])
	}
	for _, gpu := range llama.GPUs() {
		m.GPUs = append(m.GPUs, Card{gpu.Name, gpu.FreeBytes()})
	}
	m.Advice = m.advise(driver, hasNVIDIACard("/sys/bus/pci/devices"), cpu.X86.HasAVX2)
	return m
}

func (m Machine) advise(driver nvidiaDriver, hasCard, hasAVX2 bool) (advice []string) {
	if m.Fault != nil || len(m.GPUs) > 0 {
		return nil
	}
	if len(driver.cards) > 0 {
		advice = append(advice, unusedCardWarning(driver))
	} else if hasCard {
		advice = append(advice, "The machine has an NVIDIA card, but no driver answers. Install NVIDIA's driver and restart; in a container, pass the GPU in.")
	}
	if hasAVX2 && !slices.Contains(m.Instructions, "AVX2") {
		advice = append(advice, "The CPU has AVX2 and this build does not use it, so it runs far slower than it could. Install one made with the default CPU_VARIANTS.")
	}
	return advice
}

// Fit estimates whether weights of this size, with the smallest cache, fit the first card and the CPU's memory.
func (m Machine) Fit(bytes int64) (onGPU, onCPU bool) {
	const smallestCache = 2 * MinContext * 384 << 10 // A 9B model's cache takes up to 336 kB a token.
	need := bytes + smallestCache
	return len(m.GPUs) > 0 && gpuProfile.checkFits("", need, m.GPUs[0].FreeBytes) == nil, cpuProfile.checkFits("", need, m.FreeBytes) == nil
}
