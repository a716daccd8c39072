package models

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"chatie-local/internal/privatefile"
)

func TestThePrefixFolderKeepsOnlyTheLatestAndWhatIsNotOurs(t *testing.T) {
	s, stays := savingBackend{folder: t.TempDir()}, map[string]bool{}
	put := func(path string, age time.Duration, kept bool) {
		if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, time.Time{}, time.Now().Add(-age))); err != nil {
			t.Fatal(err)
		}
		stays[path] = kept
	}
	for i, age := range []time.Duration{0, time.Hour} {
		var unfinished []string
		path := s.path([]int32{-1, int32(i)})
		err := privatefile.Write(path, func(io.Writer) error {
			unfinished, _ = filepath.Glob(filepath.Join(s.folder, "."+filepath.Base(path)+"*"))
			return io.ErrShortWrite
		})
		if len(unfinished) != 1 {
			t.Fatal(unfinished, err)
		}
		put(unfinished[0], age, age == 0)
	}
	for i := range 20 {
		put(s.path([]int32{int32(i)}), time.Duration(i)*time.Hour, i < 16)
	}
	put(filepath.Join(s.folder, ".notes2024"), 100*time.Hour, true)

	if s.Restore(0, []int32{99}) {
		t.Error("a prefix that was never saved was restored")
	}
	if err := s.deleteOldest(); err != nil {
		t.Error(err)
	}
	for path, want := range stays {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: should stay: %t; got %v", filepath.Base(path), want, err)
		}
	}
}
