package export

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"chatie-local/internal/checksum"
	"chatie-local/internal/privatefile"
)

// manifestName is a file in each exported folder that lists what was written, with checksums. It
// lets the next export tell its own files from those that somebody added or corrected.
const manifestName = ".chatie-local-export.json"

// folder collects files out of sight until all of them are whole.
type folder struct {
	stage     string
	checksums map[string]string
}

func (f *folder) write(name string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(filepath.Join(f.stage, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	hash := sha256.New()
	buffer := bufio.NewWriter(io.MultiWriter(file, hash))
	err = fill(buffer)
	if err == nil {
		err = buffer.Flush()
	}
	f.checksums[name] = hex.EncodeToString(hash.Sum(nil))
	return errors.Join(err, file.Close())
}

func (f *folder) writeText(name, text string) error {
	return f.write(name, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

// writeFolder fills a new or empty folder, or replaces an earlier export that nobody has touched.
func writeFolder(path string, fill func(*folder) error) error {
	return privatefile.Stage(path, func(stage string) error {
		out := &folder{stage, map[string]string{}}
		if err := fill(out); err != nil {
			return err
		}
		return out.publish(path)
	})
}

func (f *folder) publish(path string) error {
	earlier, err := earlierExport(path) // The folder may have changed during a long run.
	if err != nil {
		return err
	}
	for _, name := range earlier {
		if err := os.Remove(filepath.Join(path, name)); err != nil {
			return err
		}
	}
	err = privatefile.Write(filepath.Join(path, manifestName), func(w io.Writer) error { return json.NewEncoder(w).Encode(f.checksums) })
	if err != nil {
		return err
	}
	for name := range f.checksums {
		if err := os.Rename(filepath.Join(f.stage, name), filepath.Join(path, name)); err != nil {
			return err
		}
	}
	return nil
}

// earlierExport lists the files in a folder, and fails unless each is as an export left it.
// Hidden files, which no format writes, are left alone.
func earlierExport(path string) ([]string, error) {
	entries, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("this format is a folder of files; give -o a new or empty folder: %w", err)
	}
	var checksums map[string]string
	if err := readJSONIfPresent(filepath.Join(path, manifestName), &checksums); err != nil {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") {
			continue
		}
		if checksums[name] == "" || !entry.Type().IsRegular() {
			return nil, fmt.Errorf("%s holds %q, which no export wrote; give -o a new or empty folder", path, name)
		}
		sum, err := checksum.File(context.Background(), filepath.Join(path, name))
		if err != nil {
			return nil, err
		}
		if sum != checksums[name] {
			return nil, fmt.Errorf("%q in %s has been edited since it was exported; give -o a new or empty folder", name, path)
		}
		names = append(names, name)
	}
	return names, nil
}

func readJSONIfPresent(path string, into any) error {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && json.Unmarshal(content, into) != nil {
		return fmt.Errorf("%s is damaged; restore it, or export again to a new folder", path)
	}
	return err
}
