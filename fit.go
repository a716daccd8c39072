package chatie

import (
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"chatie-local/internal/checksum"
	"chatie-local/internal/privatefile"
	"chatie-local/tasks"
)

// storedFit is a fit in the user's cache folder. Anything wrong with the file only means fitting again.
type storedFit struct {
	Fit tasks.Fit
	// Whole says that it used all the examples.
	Whole bool
}

// fit gives a plan that learns its fit, from the cache if possible, and returns how many sentences went into it.
func (t *Task) fit(ctx context.Context, plan *tasks.Plan) (sentences int, err error) {
	if !plan.Learns() {
		return 0, nil
	}
	if given, adopted := t.request.fits[plan.Language]; adopted {
		plan.Use(given)
		return given.Sentences, nil
	}
	began := time.Now()
	settings := plan.Settings
	settings.MinConfidence = nil
	folder, folderErr := os.UserCacheDir()
	path := filepath.Join(folder, "chatie-local", "fits", checksum.Of(tasks.Revision, t.x.model.Digest, settings, plan.Prompts())+".gob")
	stored, err := loadFit(path)
	if folderErr != nil || err != nil || t.request.FitAll && !stored.Whole {
		if stored, err = t.fitAnew(ctx, plan, began); err != nil {
			return 0, err
		}
		if folderErr == nil {
			folderErr = saveFit(path, stored)
		}
		if folderErr != nil {
			t.warn(fmt.Sprintf("the fit cannot be cached, so the next run will repeat it; set XDG_CACHE_HOME to a writable folder: %v", folderErr))
		}
	}
	t.fits[plan.Language] = stored.Fit
	if plan.Use(stored.Fit); !plan.Fitted() {
		t.warn("the examples gave too few right and wrong answers to fit on, so confidences are the model's own; add more examples")
	}
	return stored.Fit.Sentences, nil
}

func (t *Task) fitAnew(ctx context.Context, plan *tasks.Plan, began time.Time) (storedFit, error) {
	limit, progress := tasks.FitSample, t.request.OnFit
	if t.request.FitAll {
		limit = 0
	}
	if progress == nil {
		progress = func(int, int) {}
	}
	fitted, work, err := plan.Fit(ctx, t.x.model.Runner, limit, progress)
	t.count(func(s *Stats) {
		s.FitTokens += work.TokensFed - work.PrefixTokens
		s.FitSeconds += s.countPrefix(work, time.Since(began))
	})
	return storedFit{fitted, t.request.FitAll}, err
}

func (t *Task) warn(warning string) {
	if t.request.OnWarning != nil {
		t.request.OnWarning(warning)
	}
}

func loadFit(path string) (stored storedFit, err error) {
	file, err := os.Open(path)
	if err != nil {
		return stored, err
	}
	defer file.Close()
	err = gob.NewDecoder(file).Decode(&stored)
	return stored, err
}

func saveFit(path string, stored storedFit) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return privatefile.Write(path, func(w io.Writer) error { return gob.NewEncoder(w).Encode(stored) })
}
