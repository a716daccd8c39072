package trainer

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"chatie-local/internal/privatefile"
)

// WorkSuffix is added to an adapter's path to name the folder that lets its run resume.
const WorkSuffix = ".training"

// What a work folder holds. train/chatie_train/job.py knows the same names.
const (
	jobFile          = "job.json"
	keysFile         = "keys.json"
	trainPacks       = "train.packs"
	validationPacks  = "validation.packs"
	convertedFile    = "converted.gguf"
	labelledFile     = "labelled.gguf"
	sourceFolder     = "source"
	cacheFolder      = "cache"
	checkpointFolder = "checkpoints"
	peftFolder       = "peft"
	// wholeFile is added to a folder once all its other files are written.
	wholeFile = "whole"
)

const jobVersion = 1

// job is all that decides an adapter. Job in train/chatie_train/job.py reads it.
type job struct {
	Version int    `json:"version"`
	Base    string `json:"base"`
	// Model and Data are digests.
	Model     string `json:"model"`
	Data      string `json:"data"`
	Recipe    recipe `json:"recipe"`
	CUDA      bool   `json:"cuda"`
	BFloat16  bool   `json:"bfloat16"`
	Processes int    `json:"processes"`
}

// changes names what keeps a job from going on where an earlier one stopped. The base's folder may have moved.
func (j job) changes(earlier job) (changed []string) {
	for name, differs := range map[string]bool{
		"trainer version": j.Version != earlier.Version,
		"model":           j.Model != earlier.Model,
		"data":            j.Data != earlier.Data,
		"settings":        j.Recipe != earlier.Recipe,
		"devices":         j.CUDA != earlier.CUDA || j.BFloat16 != earlier.BFloat16 || j.Processes != earlier.Processes,
	} {
		if differs {
			changed = append(changed, name)
		}
	}
	slices.Sort(changed)
	return changed
}

// work is a locked work folder.
type work struct{ folder *os.File }

func openWork(output string) (work, error) {
	path, err := filepath.Abs(output + WorkSuffix)
	if err != nil {
		return work{}, err
	}
	if strings.ContainsAny(path, ":*?[") { // Python's search path and its data loader give these a meaning.
		return work{}, refusef("the trainer cannot work under a path with : * ? or [ in it; choose another -o than %s", strings.TrimSuffix(path, WorkSuffix))
	}
	if err := os.Mkdir(path, 0o700); err != nil && !errors.Is(err, os.ErrExist) {
		return work{}, fmt.Errorf("cannot keep checkpoints beside the adapter; check that its folder exists and is writable: %w", err)
	}
	folder, err := os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return work{}, err
	}
	w := work{folder}
	if err = syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		err = fmt.Errorf("another run is writing %s; wait for it, or choose another -o: %w", output, err)
	} else if names, _ := folder.Readdirnames(1); len(names) > 0 && !exists(w.path(keysFile)) {
		err = refusef("%s is needed for checkpoints, but holds other files; choose another -o", path)
	} else {
		err = errors.Join(folder.Chmod(0o700), writeLines[any](w.path(keysFile))) // It marks the folder as ours.
	}
	if err != nil {
		folder.Close()
	}
	return w, err
}

func (w work) path(names ...string) string {
	return filepath.Join(append([]string{w.folder.Name()}, names...)...)
}

// writeLines stores each value as a line of JSON.
func writeLines[T any](path string, values ...T) error {
	return privatefile.Write(path, func(to io.Writer) (err error) {
		for i := 0; i < len(values) && err == nil; i++ {
			err = json.NewEncoder(to).Encode(values[i])
		}
		return err
	})
}

func (w work) trained() bool { return exists(w.path(peftFolder, wholeFile)) }

func (w work) holdsProgress() bool {
	checkpoints, _ := filepath.Glob(w.path(checkpointFolder, "*", wholeFile)) // openWork has checked the pattern.
	return len(checkpoints) > 0 || w.trained()
}

// adopt keeps what an earlier run of the same job did. Another job's progress is dropped only if overwrite is set.
func (w work) adopt(next job, overwrite bool) error {
	var earlier job
	text, _ := os.ReadFile(w.path(jobFile))
	_ = json.Unmarshal(text, &earlier) // A missing or damaged job differs from every other.
	if changed := next.changes(earlier); len(changed) > 0 {
		if w.holdsProgress() && !overwrite {
			return refusef("%s holds a run that differs in its %s; repeat that run's command to resume it, or add --overwrite to start again",
				w.path(), strings.Join(changed, " and "))
		}
		if err := errors.Join(os.RemoveAll(w.path(checkpointFolder)), os.RemoveAll(w.path(peftFolder))); err != nil {
			return err
		}
	}
	return errors.Join(os.RemoveAll(w.path(cacheFolder)), writeLines(w.path(jobFile), next))
}

// close removes the folder, unless it holds progress that is to be kept.
func (w work) close(keep bool) error {
	defer w.folder.Close()
	if keep && w.holdsProgress() {
		return nil
	}
	return os.RemoveAll(w.path())
}
