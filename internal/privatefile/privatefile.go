// Package privatefile writes files that hold users' text: whole or not at all, and for their owner only.
package privatefile

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/renameio/v2"
)

// Write replaces the file at path with what fill writes. If fill fails, the old file stays.
func Write(path string, fill func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return writeDevice(path, fill)
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithStaticPermissions(0o600))
	if err != nil {
		return fmt.Errorf("cannot write %s; check that its folder exists and is writable: %w", path, err)
	}
	defer file.Cleanup() //nolint:errcheck // After the rename there is nothing to clean up.
	if err := buffered(file, fill); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// JSON fills a file with a value, indented for people to read.
func JSON(value any) func(io.Writer) error {
	return func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	}
}

// writeDevice serves /dev/null and pipes, which a rename would destroy.
func writeDevice(path string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	return buffered(file, fill)
}

func buffered(w io.Writer, fill func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(w, 1<<16)
	if err := fill(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// StagePrefix starts the name of the folder, inside an output folder, in which its files are first written.
const StagePrefix = ".unfinished-"

// Stage lends work a hidden folder inside folder, from which to move files once all are whole.
// It makes folder if need be, and then removes it again if it stays empty.
func Stage(folder string, work func(stage string) error) error {
	switch err := os.Mkdir(folder, 0o700); {
	case err == nil:
		defer os.Remove(folder)
	case !errors.Is(err, fs.ErrExist):
		return err
	}
	stage, err := os.MkdirTemp(folder, StagePrefix)
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w", folder, err)
	}
	defer os.RemoveAll(stage)
	return work(stage)
}

// RemoveLeftovers deletes the unfinished copies of path that killed processes left. No Write to it may be running.
func RemoveLeftovers(path string) error {
	entries, err := os.ReadDir(filepath.Dir(path))
	leftover := regexp.MustCompile(`^\.` + regexp.QuoteMeta(filepath.Base(path)) + `\d{10,}$`) // As renameio names them.
	for _, entry := range entries {
		if leftover.MatchString(entry.Name()) {
			err = errors.Join(err, os.Remove(filepath.Join(filepath.Dir(path), entry.Name())))
		}
	}
	inside, _ := os.ReadDir(path) // A file has nothing inside.
	for _, entry := range inside {
		if strings.HasPrefix(entry.Name(), StagePrefix) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(path, entry.Name())))
		}
	}
	return err
}
