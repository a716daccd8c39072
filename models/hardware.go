package models

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"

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
