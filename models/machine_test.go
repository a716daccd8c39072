package models

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func compileLibrary(t *testing.T, path, source string) string {
	t.Helper()
	compile := exec.CommandContext(t.Context(), "cc", "-shared", "-fPIC", "-xc", "-", "-o", path)
	compile.Stdin = strings.NewReader(source)
	if output, err := compile.CombinedOutput(); err != nil {
		t.Fatal(err, string(output))
	}
	return path
}

func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestAnIdleCardIsNoticed(t *testing.T) {
	driver := askDriver(compileLibrary(t, filepath.Join(t.TempDir(), "nvml.so"), `#include <string.h>
		int nvmlInit_v2(void) { return 0; }
		int nvmlShutdown(void) { return 0; }
		int nvmlSystemGetDriverVersion(char *text, unsigned size) { strcpy(text, "550.54.14"); return 0; }
		int nvmlDeviceGetHandleByIndex_v2(unsigned index, long *card) { *card = index; return index < 2 ? 0 : 2; }
		int nvmlDeviceGetName(long card, char *name, unsigned size) { strcpy(name, card ? "T4" : "GeForce RTX 3090"); return 0; }`))
	if driver.version != "550.54.14" || !slices.Equal(driver.cards, []string{"GeForce RTX 3090", "T4"}) {
		t.Errorf("got %+v", driver)
	}
	if warning := unusedCardWarning(driver); !strings.Contains(warning, "GeForce RTX 3090, so") || unusedCardWarning(askDriver("absent.so")) != "" {
		t.Errorf("got %q", warning)
	}
}

func TestTheReasonForNoCUDA(t *testing.T) {
	if slices.Contains(Inspect().BackEnds, "CUDA") {
		t.Skip("this build has CUDA")
	}
	folder := t.TempDir()
	if reason := whyNoCUDA(folder); !strings.Contains(reason, "nvcc") {
		t.Error(reason)
	}
	compileLibrary(t, filepath.Join(folder, "libggml-cuda.so"), "int cuInit(int); int start(void) { return cuInit(0); }")
	if reason := whyNoCUDA(folder); !strings.Contains(reason, "cuInit") {
		t.Error(reason)
	}
}

func TestAdvice(t *testing.T) {
	bridge := map[string]string{"a/vendor": "0x10de\n", "a/class": "0x060400\n", "b/vendor": "0x8086\n", "b/class": "0x030000\n"}
	card := map[string]string{"a/vendor": "0x10de\n", "a/class": "0x030200\n"}
	if hasNVIDIACard(writeFiles(t, bridge)) || !hasNVIDIACard(writeFiles(t, card)) {
		t.Error("only NVIDIA's display and 3D controllers are cards")
	}
	advice := Machine{}.advise(nvidiaDriver{}, true, true)
	if len(advice) != 2 || !strings.Contains(advice[0], "no driver") || !strings.Contains(advice[1], "AVX2") {
		t.Error(advice)
	}
	if advice := (Machine{Instructions: []string{"AVX2"}}).advise(nvidiaDriver{}, false, true); advice != nil {
		t.Error(advice)
	}
}

func TestFit(t *testing.T) {
	machine := Machine{FreeBytes: 16e9, GPUs: []Card{{FreeBytes: 8e9}}}
	for bytes, want := range map[int64][2]bool{5e9: {true, true}, 6e9: {false, true}, 15.5e9: {false, false}} {
		if onGPU, onCPU := machine.Fit(bytes); [2]bool{onGPU, onCPU} != want {
			t.Error(bytes, onGPU, onCPU)
		}
	}
}

func TestFreeMemoryInAContainerIsWhatItHasLeft(t *testing.T) {
	for limit, want := range map[string]int64{"8000\n": 3500, "4000\n": 0, "max\n": 10240, "90000\n": 10240} {
		got := freeMemoryUnder(writeFiles(t, map[string]string{
			"proc/meminfo":                 "MemFree: 1 kB\nMemAvailable:   10 kB\n",
			"sys/fs/cgroup/memory.max":     limit,
			"sys/fs/cgroup/memory.current": "6000\n",
			"sys/fs/cgroup/memory.stat":    "anon 4400\nfile 1600\nshmem 100\ninactive_file 1000\nactive_file 500\n",
		}))
		if got != want {
			t.Errorf("under a limit of %q, %d bytes are free, want %d", limit, got, want)
		}
	}
}
