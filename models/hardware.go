package models

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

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

var (
	availableLine = regexp.MustCompile(`MemAvailable:\s+(\d+) kB`)
	fileCacheLine = regexp.MustCompile(`(?m)^(?:in)?active_file (\d+)$`)
	onlyNumber    = regexp.MustCompile(`^(\d+)`)
)

// freeMemory is what this process can still take: the least of what the machine and its container have left.
func freeMemory() int64 { return freeMemoryUnder("/") }

func freeMemoryUnder(root string) int64 {
	sum := func(file string, numbers *regexp.Regexp) (total int64, found bool) {
		text, _ := os.ReadFile(filepath.Join(root, file))
		for _, match := range numbers.FindAllSubmatch(text, -1) {
			number, _ := strconv.ParseInt(string(match[1]), 10, 64)
			total, found = total+number, true
		}
		return total, found
	}
	free := int64(math.MaxInt64)
	if kilobytes, found := sum("proc/meminfo", availableLine); found {
		free = kilobytes << 10
	}
	if limit, found := sum("sys/fs/cgroup/memory.max", onlyNumber); found {
		used, _ := sum("sys/fs/cgroup/memory.current", onlyNumber)
		cached, _ := sum("sys/fs/cgroup/memory.stat", fileCacheLine) // The kernel gives these up when asked for more.
		free = min(free, max(0, limit-used+cached))
	}
	return free
}
