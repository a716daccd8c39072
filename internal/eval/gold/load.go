// Package gold reads labelled texts, as records or in the formats that public data sets and labelling tools use.
package gold

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"chatie-local/internal/export"
	"chatie-local/internal/textfile"
	"chatie-local/record"
)

// maxBytes bounds a file, which is held in memory whole.
const maxBytes = 1 << 30

const formatsHint = "docs/scoring.md lists the formats"

// Load reads a file, or a folder with one file for each document, and tells the format from the content.
// A record with no id of its own gets its position, from 1. Errors never quote the text.
func Load(path string) ([]record.Record, error) {
	records, err := loadPath(path)
	if err != nil {
		return nil, err
	}
	if len(records) == 0 {
		return nil, fmt.Errorf("%s holds no records; %s", path, formatsHint)
	}
	if !slices.ContainsFunc(records, hasLabels) {
		return nil, fmt.Errorf(`%s holds texts but no "entities", "relations" or "events"; %s`, path, formatsHint)
	}
	for i := range records {
		if records[i].ID == "" {
			records[i].ID = strconv.Itoa(i + 1)
		}
		unwrap(&records[i])
	}
	return records, nil
}

// hasLabels accepts a failed result too: it is a prediction of nothing.
func hasLabels(r record.Record) bool {
	return r.Entities != nil || r.Relations != nil || r.Events != nil || r.Status == record.Failed
}

func loadPath(path string) ([]record.Record, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return loadFolder(path)
	case info.Size() > maxBytes:
		return nil, tooLarge(path)
	case hasExtension(path, ".ann"):
		return export.ReadBrat(path)
	}
	return loadFile(path)
}

// holdsBrat leaves any fault in reading the folder to the reader that follows.
func holdsBrat(folder string) bool {
	found := false
	_ = fs.WalkDir(os.DirFS(folder), ".", func(path string, _ fs.DirEntry, _ error) error {
		if found = hasExtension(path, ".ann"); found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

func loadFolder(path string) ([]record.Record, error) {
	if holdsBrat(path) {
		return export.ReadBrat(path)
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	var records []record.Record
	for _, entry := range entries {
		if entry.IsDir() || strings.HasPrefix(entry.Name(), ".") || !hasExtension(entry.Name(), ".json") {
			continue
		}
		some, err := loadPath(filepath.Join(path, entry.Name()))
		if err != nil {
			return nil, err
		}
		records = append(records, some...)
	}
	if len(records) == 0 {
		return nil, fmt.Errorf("the folder %s has no .ann or .json documents; name the gold file itself", path)
	}
	return records, nil
}

func hasExtension(name, extension string) bool {
	return strings.EqualFold(filepath.Ext(name), extension)
}

func tooLarge(path string) error {
	return fmt.Errorf("%s is over the limit of 1 GiB; use a sample of it", path)
}

func loadFile(path string) ([]record.Record, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var content strings.Builder
	size, err := io.Copy(&content, io.LimitReader(textfile.NewReader(file), maxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read %s; unpack it if it is compressed, and save it as UTF-8: %w", path, err)
	}
	if size > maxBytes {
		return nil, tooLarge(path)
	}
	records, err := parse(content.String())
	if at, ok := errors.AsType[lineError](err); ok {
		return nil, fmt.Errorf("%s:%d: %w", path, at.line, at.error)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return records, nil
}

// lineError is a fault on one line of a file.
type lineError struct {
	error
	line int
}

func parse(content string) ([]record.Record, error) {
	switch {
	case strings.TrimSpace(content) == "":
		return nil, nil
	case strings.Contains(content, "\x00"):
		return nil, errors.New("not text, or UTF-16 with no byte order mark; save it as UTF-8")
	case jsonStart.MatchString(content):
		return parseJSON(content)
	}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content), "\n")
	if pubTatorStart.MatchString(content) {
		return parsePubTator(lines)
	}
	return parseColumns(lines)
}
