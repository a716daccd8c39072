package trainer

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chatie-local/internal/testenv"
	"chatie-local/models"
)

func touch(t *testing.T, path string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestOnlyTheSameJobResumes(t *testing.T) {
	w := must(openWork(filepath.Join(t.TempDir(), "a.gguf")))
	defer w.folder.Close()
	if err := w.adopt(job{Version: 1}, false); err != nil {
		t.Fatal(err)
	}
	touch(t, w.path(checkpointFolder, "checkpoint-1", wholeFile))
	for change, next := range map[string]job{
		"data": {Version: 1, Data: "x"}, "model": {Version: 1, Model: "x"}, "settings": {Version: 1, Recipe: recipe{Steps: 1}},
		"devices": {Version: 1, Processes: 2}, "trainer version": {Version: 2},
	} {
		if err := w.adopt(next, false); !errors.Is(err, ErrRefused) || !strings.Contains(err.Error(), "its "+change+";") {
			t.Errorf("other %s: %v", change, err)
		}
	}
	if err := w.adopt(job{Version: 1, Base: "moved"}, true); err != nil || !w.holdsProgress() {
		t.Errorf("the same job lost its checkpoint: %v", err)
	}
	if err := w.adopt(job{Version: 1, Data: "x"}, true); err != nil || w.holdsProgress() {
		t.Errorf("--overwrite kept another job's checkpoint: %v", err)
	}
}

func TestAWorkFolderHasOneOwner(t *testing.T) {
	output := filepath.Join(t.TempDir(), "a.gguf")
	first := must(openWork(output))
	if _, err := openWork(output); err == nil {
		t.Error("two runs share a folder")
	}
	if err := first.close(true); err != nil || exists(output+WorkSuffix) {
		t.Errorf("a folder with no progress was left: %v", err)
	}
	notes := filepath.Join(output+WorkSuffix, "notes.txt")
	touch(t, notes)
	if _, err := openWork(output); !errors.Is(err, ErrRefused) || !exists(notes) {
		t.Errorf("somebody's own folder was taken: %v", err)
	}
}

func TestTheChosenCardIsCountedAmongTheVisible(t *testing.T) {
	t.Setenv("CUDA_VISIBLE_DEVICES", "4,6")
	for gpu, want := range map[string]string{"": "", "1": "CUDA_VISIBLE_DEVICES=6", "none": "CUDA_VISIBLE_DEVICES=", "2": "refused", "all": "refused"} {
		got, err := cardVariables(gpu)
		if errors.Is(err, ErrRefused) {
			got = []string{"refused"}
		}
		if strings.Join(got, "") != want {
			t.Errorf("--gpu %q gives %q, want %q", gpu, got, want)
		}
	}
}

// Two processes on the CPU take the way that several cards would.
func TestSeveralProcesses(t *testing.T) {
	if os.Getenv("CHATIE_TEST_LAUNCH") == "" {
		t.Skip("CHATIE_TEST_LAUNCH is not set; see CONTRIBUTING.md")
	}
	_, base, model := testenv.Trainer(t)
	var log strings.Builder
	run := must(Start(t.Context(), Options{
		Model: model, Base: base, Output: filepath.Join(t.TempDir(), "a.gguf"), Prepared: prepareAwkward(t, 0.34),
		Settings: Settings{MaxSteps: 2}, GPU: models.CPU, Log: &log,
	}))
	defer run.Close(false)
	run.job.Processes = 2
	if err := run.Train(t.Context()); err != nil || strings.Count(log.String(), "Step 2 of 2") != 1 {
		t.Fatalf("%v:\n%s", err, &log)
	}
	t.Log(&log)
	if !exists(run.work.path(checkpointFolder, "checkpoint-2", "rng_state_1.pth")) {
		t.Error("the second process took no part")
	}
	must(models.ReadAdapter(run.Output))
}
