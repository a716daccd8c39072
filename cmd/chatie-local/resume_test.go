package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"chatie-local/internal/testenv"
)

// writeInputs makes short documents and one of many sentences.
func writeInputs(t testing.TB, documents, sentences int) (folder string) {
	t.Helper()
	folder = t.TempDir()
	var short, long bytes.Buffer
	for i := range documents {
		fmt.Fprintf(&short, `{"id": "d%d", "text": "On day %d of the trial, Ada Renwick met the clerk."}`+"\n", i, i)
	}
	for i := range sentences {
		fmt.Fprintf(&long, "In clause %d of the lease, the tenant and the guarantor each promise that the rent, the insurance and the service charge will be paid on time to Olu Brandt.\n\n", i)
	}
	for name, text := range map[string][]byte{"short.jsonl": short.Bytes(), "long.txt": long.Bytes()} {
		if err := os.WriteFile(filepath.Join(folder, name), text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func nerCommand(folder, model, output string) *exec.Cmd {
	command := exec.Command("scripted", "-m", model, "ner", "--types", "person", "long.txt", "short.jsonl", "-o", output, "--stats", "stats.json")
	command.Dir, command.Stderr = folder, new(strings.Builder)
	return command
}

func mustRun(t testing.TB, command *exec.Cmd) {
	t.Helper()
	if err := command.Run(); err != nil {
		t.Fatal(err, command.Stderr)
	}
}

// startUntil starts a run, and returns once its journal has grown by so many bytes.
func startUntil(t *testing.T, folder string, growth int64) *exec.Cmd {
	t.Helper()
	size := func() int64 {
		if info, err := os.Stat(filepath.Join(folder, "out.jsonl.journal")); err == nil {
			return info.Size()
		}
		return 0
	}
	before, command := size(), nerCommand(folder, "slow", "out.jsonl")
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); size() < before+growth; time.Sleep(200 * time.Microsecond) {
		if time.Now().After(deadline) {
			t.Fatal("the journal does not grow:", command.Process.Kill(), command.Wait(), command.Stderr)
		}
	}
	return command
}

// finish runs to the end, and checks that earlier work was kept and that the result is that of one whole run.
func finish(t *testing.T, folder string, windows int64) {
	t.Helper()
	mustRun(t, nerCommand(folder, "quick", "out.jsonl"))
	read := func(name string) string { return testenv.Read(t, filepath.Join(folder, name)) }
	if redone := gjson.Get(read("stats.json"), "windows").Int(); redone >= windows {
		t.Errorf("all %d windows were done again", redone)
	}
	mustRun(t, nerCommand(folder, "quick", "whole.jsonl"))
	if got, want := read("out.jsonl"), read("whole.jsonl"); got != want || int64(strings.Count(want, `"type":"person"`)) != windows {
		t.Errorf("the resumed run wrote %d bytes, and the whole one %d", len(got), len(want))
	}
	if files, _ := os.ReadDir(folder); len(files) != 5 {
		t.Errorf("files were left behind: %v", files)
	}
}

func TestKilledRunsEndWithTheUninterruptedResult(t *testing.T) {
	folder, random := writeInputs(t, 900, 100), rand.New(rand.NewPCG(4, 4))
	for range 20 {
		command := startUntil(t, folder, random.Int64N(6000))
		time.Sleep(time.Duration(random.IntN(5000)) * time.Microsecond)
		if command.Process.Kill() != nil || command.Wait() == nil {
			t.Fatal("the run ended before it was killed")
		}
	}
	finish(t, folder, 1000)
}

func TestAnInterruptedRunKeepsItsWorkAndASecondIsRefused(t *testing.T) {
	folder := writeInputs(t, 2000, 100)
	first, second := startUntil(t, folder, 3000), nerCommand(folder, "quick", "out.jsonl")
	if second.Run() == nil || !strings.Contains(fmt.Sprint(second.Stderr), "another run is writing") {
		t.Errorf("a second run said: %v", second.Stderr)
	}
	if first.Process.Signal(os.Interrupt) != nil || first.Wait() == nil || first.ProcessState.ExitCode() != exitInterrupted {
		t.Errorf("Ctrl-C gave %v: %v", first.ProcessState, first.Stderr)
	}
	finish(t, folder, 2100)
}

// A limit on file size fails writes part-way, as a full disk does.
func TestAFullDiskLosesNothing(t *testing.T) {
	folder := writeInputs(t, 200, 100)
	for _, blocks := range []int{10, 60, 130} {
		plain := nerCommand(folder, "quick", "out.jsonl")
		limited := exec.Command("sh", append([]string{"-c", fmt.Sprintf(`trap '' XFSZ; ulimit -f %d; exec "$@"`, blocks), "sh"}, plain.Args...)...)
		limited.Dir = folder
		if output, err := limited.CombinedOutput(); err == nil || limited.ProcessState.ExitCode() != exitFailed {
			t.Fatalf("with room for %d blocks: %v, %s", blocks, err, output)
		}
	}
	finish(t, folder, 300)
}

// The whole command, with a model that takes no time: 100,000 documents and 50 MB of text, and a tenth of each.
func BenchmarkCommand(b *testing.B) {
	for _, size := range [][2]int{{10_000, 0}, {100_000, 0}, {0, 31_000}, {0, 310_000}} {
		b.Run(fmt.Sprintf("documents=%d/sentences=%d", size[0], size[1]), func(b *testing.B) {
			folder := writeInputs(b, size[0], size[1])
			for i := 0; b.Loop(); i++ {
				command := nerCommand(folder, "quick", fmt.Sprint(i, ".jsonl"))
				mustRun(b, command)
				b.ReportMetric(float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss>>10), "peak-MB")
			}
		})
	}
}
