package models

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"

	"chatie-local/internal/installed"
	"chatie-local/internal/llama"
)

// managementLibrary comes with NVIDIA's driver, and needs no CUDA in our build.
const managementLibrary = "libnvidia-ml.so.1"

// nvidiaDriver is what the driver says of itself. It is zero if there is none.
type nvidiaDriver struct {
	version string
	cards   []string
}

func askDriver(library string) (driver nvidiaDriver) {
	handle, err := purego.Dlopen(library, purego.RTLD_NOW)
	if err != nil {
		return driver
	}
	defer purego.Dlclose(handle)
	var (
		start, stop func() int32
		readVersion func(text *byte, size uint32) int32
		find        func(index uint32, card *uintptr) int32
		readName    func(card uintptr, text *byte, size uint32) int32
	)
	for symbol, function := range map[string]any{
		"nvmlInit_v2": &start, "nvmlShutdown": &stop, "nvmlSystemGetDriverVersion": &readVersion,
		"nvmlDeviceGetHandleByIndex_v2": &find, "nvmlDeviceGetName": &readName,
	} {
		address, err := purego.Dlsym(handle, symbol)
		if err != nil {
			return driver
		}
		purego.RegisterFunc(function, address)
	}
	if start() != 0 {
		return driver
	}
	defer stop()
	const size = 96
	text := make([]byte, size)
	if readVersion(&text[0], size) == 0 {
		driver.version = unix.ByteSliceToString(text)
	}
	var card uintptr
	for index := uint32(0); find(index, &card) == 0 && readName(card, &text[0], size) == 0; index++ {
		driver.cards = append(driver.cards, unix.ByteSliceToString(text))
	}
	return driver
}

// unusedCardWarning is for a run that found no GPU to use.
func unusedCardWarning(driver nvidiaDriver) string {
	if len(driver.cards) == 0 {
		return ""
	}
	return "This build cannot use the machine's " + driver.cards[0] + ", so it runs far slower than it could. " + whyNoCUDA(installed.Lib())
}

func whyNoCUDA(libraries string) string {
	if slices.Contains(llama.BackEnds(), "CUDA") {
		return fmt.Sprintf("Update the NVIDIA driver, and check CUDA_VISIBLE_DEVICES (%s).", cmp.Or(llama.StartError(), "CUDA sees no card"))
	}
	module := filepath.Join(libraries, "libggml-cuda.so")
	if _, err := os.Stat(module); err != nil {
		return "It has no CUDA back end: build it with CUDA's nvcc on the PATH."
	}
	handle, err := purego.Dlopen(module, purego.RTLD_NOW) // llama.cpp passes over a module that does not load, and keeps the reason to itself.
	if err != nil {
		return fmt.Sprintf("Its CUDA back end does not load (%v): install the NVIDIA driver's libcuda, or this program again.", err)
	}
	_ = purego.Dlclose(handle)
	return "Its CUDA back end is from another build: install this program again."
}

// hasNVIDIACard reads the PCI devices in a folder of sysfs, where a card shows even with no driver.
func hasNVIDIACard(devices string) bool {
	const nvidia, display = "0x10de", "0x03"
	entries, _ := os.ReadDir(devices)
	return slices.ContainsFunc(entries, func(device os.DirEntry) bool {
		vendor, _ := os.ReadFile(filepath.Join(devices, device.Name(), "vendor"))
		class, _ := os.ReadFile(filepath.Join(devices, device.Name(), "class"))
		return strings.HasPrefix(string(vendor), nvidia) && strings.HasPrefix(string(class), display)
	})
}
