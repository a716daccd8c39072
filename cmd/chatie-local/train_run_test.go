package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/urfave/cli/v2"

	"chatie-local/internal/eval"
	"chatie-local/internal/llama"
	"chatie-local/internal/testenv"
	"chatie-local/internal/trainer"
)

func TestVerdict(t *testing.T) {
	measure := func(f1, margin float64) eval.Measure {
		return eval.Measure{F1: f1, F1Interval: eval.Interval{Low: f1 - margin, High: f1 + margin}}
	}
	for want, after := range map[string]eval.Measure{
		"Tuning made extraction better. F1 went from 50.0 to 80.0.":                                                                measure(0.8, 0.1),
		"Tuning made extraction better. F1 went from 50.0 to 60.0. The two intervals overlap, so chance may explain it.":           measure(0.6, 0.1),
		"Tuning made extraction WORSE. F1 went from 50.0 to 21.0. Do not use this adapter; docs/fine-tuning.md lists what to try.": measure(0.21, 0.1),
		"Tuning did not help. F1 stayed at 50.0.":                                                                                  measure(0.5, 0.2),
	} {
		if got := verdict(measure(0.5, 0.1), after); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestScoringTakesItsRecordsAndADeviceThatThisBuildHas(t *testing.T) {
	prepared, err := trainer.ReadPrepared(prepareVisits(t, t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	for flags, records := range map[string]int{"--limit 0": 1, "--no-score": 0, "--gpu 99": 1} {
		command := trainRunCommand()
		command.Action = func(c *cli.Context) error {
			m, err := newComparison(c, prepared)
			if err == nil && (len(m.gold) != records || m.options.GPU != "") {
				t.Errorf("%s scores %d records on the GPU %q", flags, len(m.gold), m.options.GPU)
			}
			return err
		}
		if err := (&cli.App{Commands: []*cli.Command{command}}).Run(strings.Fields("train run " + flags)); err != nil {
			t.Error(flags, err)
		}
	}
}

// TestTrainRun follows one run on a real model: refused, interrupted, resumed, converted and scored.
func TestTrainRun(t *testing.T) {
	python, base, model := testenv.Trainer(t)
	folder := t.TempDir()
	adapter, prepared := filepath.Join(folder, "my adapter.gguf"), prepareVisits(t, folder)
	work := adapter + trainer.WorkSuffix
	train := func(more ...string) *exec.Cmd {
		return exec.CommandContext(t.Context(), "chatie-local", slices.Concat([]string{"train", "run", "--gpu", "none", "--base", base, "-o", adapter, prepared}, more)...)
	}
	usual := []string{"-m", model, "--max-steps", "3", "--epochs", "9", "--learning-rate", "1e-3", "--limit", "1", "--keep-work"}

	wantOutput(t, train("-m", testenv.Model(t)), exitUsage, "is not the model of")
	interruptAfterFirstStep(t, train(usual...), filepath.Join(work, "checkpoints", "checkpoint-1", "whole"))
	if err := os.MkdirAll(filepath.Join(work, "checkpoints", "checkpoint-3"), 0o700); err != nil { // As a kill while saving leaves it.
		t.Fatal(err)
	}
	wantOutput(t, train(append(usual, "--rank", "4")...), exitUsage, "differs in its settings")
	wantOutput(t, train(usual...), 0, "Resuming after step", "Step 3 of 3", "validation loss", "Scoring on 1 of the", "untuned", "\nTuning ")

	err := filepath.Walk(folder, func(path string, info fs.FileInfo, err error) error {
		if err == nil && (path == work || path == adapter || strings.HasSuffix(path, ".safetensors")) && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	checkLogitsMoved(t, exec.CommandContext(t.Context(), python, "../../train/testdata/logits.py", base, work), model, adapter)
}

func prepareVisits(t *testing.T, folder string) string {
	t.Helper()
	var lines strings.Builder
	for i, name := range []string{"Ada Okoro", "Bo Lund", "Cy Ames", "Di Novak"} {
		fmt.Fprintf(&lines, `{"id":"%d","text":"We met %s.","entities":[{"text":"%[2]s","type":"person"}]}`+"\n", i, name)
	}
	prepared := filepath.Join(folder, "prepared")
	records := prepared + ".jsonl"
	if err := os.WriteFile(records, []byte(lines.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	wantOutput(t, exec.CommandContext(t.Context(), "chatie-local", "train", "prepare", "--task", "ner", "--types", "person", "--validation", "0.25", "-o", prepared, records), 0)
	return prepared
}

func wantOutput(t *testing.T, cmd *exec.Cmd, status int, phrases ...string) {
	t.Helper()
	output, err := cmd.CombinedOutput()
	t.Logf("%s", output)
	if cmd.ProcessState.ExitCode() != status {
		t.Fatalf("want status %d, got %v", status, err)
	}
	for _, phrase := range phrases {
		if !strings.Contains(string(output), phrase) {
			t.Fatalf("the output lacks %q", phrase)
		}
	}
}

// interruptAfterFirstStep relies on a step taking longer than a signal.
func interruptAfterFirstStep(t *testing.T, cmd *exec.Cmd, checkpoint string) {
	t.Helper()
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if t.Log(lines.Text()); strings.HasPrefix(lines.Text(), "Step 1 ") {
			waitForFile(t, checkpoint)
			_ = cmd.Process.Signal(os.Interrupt) // The status below shows whether it arrived.
		}
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitInterrupted {
		t.Fatalf("want an interruption, got %v", err)
	}
}

func waitForFile(t *testing.T, path string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if _, err := os.Stat(path); err == nil {
			return
		}
	}
	t.Fatalf("%s never appeared", path)
}

// checkLogitsMoved compares what the adapter adds to the logits in llama.cpp with what it adds in PyTorch.
func checkLogitsMoved(t *testing.T, script *exec.Cmd, model, adapter string) {
	t.Helper()
	var torch struct {
		Tokens        []int32
		Before, After []float64
	}
	script.Env = append(os.Environ(), "HF_HUB_OFFLINE=1")
	output, err := script.Output()
	if err == nil {
		err = json.Unmarshal(output, &torch)
	}
	if err != nil {
		t.Fatal(err)
	}
	before, after := lastLogits(t, model, "", torch.Tokens), lastLogits(t, model, adapter, torch.Tokens)
	var moved, missed float64
	for i := range before {
		want := torch.After[i] - torch.Before[i]
		miss := float64(after[i]-before[i]) - want
		moved, missed = moved+want*want, missed+miss*miss
	}
	moved, missed = math.Sqrt(moved/float64(len(before))), math.Sqrt(missed/float64(len(before)))
	t.Logf("the logits moved by %.3f in PyTorch, and llama.cpp's move differs by %.3f (root mean square)", moved, missed)
	if agrees := moved > 0.2 && missed < 0.05*moved; !agrees {
		t.Error("the adapter does not do in llama.cpp what it does in PyTorch")
	}
}

func lastLogits(t *testing.T, path, adapter string, tokens []int32) []float32 {
	t.Helper()
	model, err := llama.Load(t.Context(), path, nil)
	if err == nil && adapter != "" {
		err = model.Adapt(adapter)
	}
	if err != nil {
		t.Fatal(err)
	}
	defer model.Close()
	cache, err := model.NewContext(llama.ContextOptions{Cells: 512, Batch: 512, Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer cache.Close()
	batch := make([]llama.Entry, len(tokens))
	for i, token := range tokens {
		batch[i] = llama.Entry{Token: token, Position: int32(i), WantsLogits: i == len(tokens)-1}
	}
	rows, err := cache.Decode(t.Context(), batch)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Clone(rows[0])
}
