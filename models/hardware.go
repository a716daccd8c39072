package models

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/ebitengine/purego"

	"chatie-local/internal/llama"
)

// pickGPU returns the card that a device name means, or nil for the CPU.
func pickGPU(device string) (*llama.GPU, error) {
	if device == CPU {
		return nil, nil
	}
	gpus := llama.GPUs()
	if device == "" {
		if len(gpus) == 0 {
			return nil, nil
		}
		return &gpus[0], nil
	}
	number, err := strconv.Atoi(device)
	if err != nil || number < 0 || number >= len(gpus) {
		return nil, fmt.Errorf("%w: there is no GPU %q; this build can use %d, numbered from 0, or %q for the CPU", ErrOption, device, len(gpus), CPU)
	}
	return &gpus[number], nil
}

// idleNVIDIACard asks the driver's management library, which needs no CUDA in our build, for the first card's name.
func idleNVIDIACard(library string) string {
	handle, err := purego.Dlopen(library, purego.RTLD_NOW)
	if err != nil {
		return ""
	}
	defer purego.Dlclose(handle)
	var (
		start, stop func() int32
		find        func(index uint32, card *uintptr) int32
		readName    func(card uintptr, name *byte, size uint32) int32
	)
	for symbol, function := range map[string]any{
		"nvmlInit_v2": &start, "nvmlShutdown": &stop, "nvmlDeviceGetHandleByIndex_v2": &find, "nvmlDeviceGetName": &readName,
	} {
		address, err := purego.Dlsym(handle, symbol)
		if err != nil {
			return ""
		}
		purego.RegisterFunc(function, address)
	}
	if start() != 0 {
		return ""
	}
	defer stop()
	var card uintptr
	name := make([]byte, 96)
	if find(0, &card) != 0 || readName(card, &name[0], uint32(len(name))) != 0 {
		return ""
	}
	text, _, _ := strings.Cut(string(name), "\x00")
	return text
}

var availableLine = regexp.MustCompile(`MemAvailable:\s+(\d+) kB`)

// freeMemory is what this process can still take: the least of what the machine and its container allow.
func freeMemory() int64 {
	free := int64(math.MaxInt64)
	info, _ := os.ReadFile("/proc/meminfo")
	if match := availableLine.FindSubmatch(info); match != nil {
		kilobytes, _ := strconv.ParseInt(string(match[1]), 10, 64)
		free = kilobytes << 10
	}
	text, _ := os.ReadFile("/sys/fs/cgroup/memory.max")
	if limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
		free = min(free, limit)
	}
	return free
}
